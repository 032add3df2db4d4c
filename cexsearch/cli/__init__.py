"""The command line. docs/commands.md describes it."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from cexsearch.cli.status import BAD_INPUT, INTERNAL, INTERRUPTED, UNKNOWN
from cexsearch.cli.streams import give_up, note
from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.model.system import require_unix

#: What a command's first worker imports, while this process imports the rest.
PRELOAD = {
    **dict.fromkeys(
        ("find", "refute", "table", "compare"),
        (
            "cexsearch.search.defined",
            "cexsearch.search.complete",
            "cexsearch.search.witness",
            "pysat.solvers",
        ),
    ),
    "analyze": ("cexsearch.search.values",),
    "learn": ("cexsearch.learn.surveys",),
    "enumerate": ("cexsearch.search.enumeration", "pysat.solvers"),
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if argv is None:
            _start_up(sys.argv[1:])
        from cexsearch.cli.arguments import parse

        args = parse(sys.argv[1:] if argv is None else argv)
        require_unix()
        from importlib import import_module

        module, function = args.handler.split(":")
        status: int = getattr(import_module(f"cexsearch.cli.{module}"), function)(args)
        sys.stdout.flush()
    except InputError as error:
        return _fail(f"error: {error}", BAD_INPUT)
    except Undecided as error:
        return _fail(f"unknown: {error}", UNKNOWN)
    except MemoryError:
        return _fail("unknown: out of memory", UNKNOWN)
    except InternalError as error:
        return _fail(f"internal error: {error}", INTERNAL)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except OSError as error:  # the output has nowhere to go
        give_up(sys.stdout)
        return 141 if isinstance(error, BrokenPipeError) else _fail(f"error: {error}", BAD_INPUT)
    except Exception:  # Python's own exit status, 1, would read as a failed expectation
        import traceback

        return _fail(f"internal error: {traceback.format_exc()}", INTERNAL)
    return status


def _start_up(words: Sequence[str]) -> None:
    """For a process that is the command's alone."""
    gc.set_threshold(50_000, 5, 5)  # a large class is many objects, and no cycles
    atexit.register(gc.freeze)  # so that Python does not look for cycles among them as it ends
    if os.name == "posix":
        if words and words[0] in PRELOAD:
            from cexsearch.workers import pool

            pool.release(pool.Worker(*PRELOAD[words[0]], forks=True))
        _stop_as_on_ctrl_c()


def _stop_as_on_ctrl_c() -> None:
    """A scheduler's request to stop, and the closing of the terminal, also save what was settled."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, _hang_up)


def _hang_up(*_: object) -> None:
    # The shell and the kernel may each send one, and the second must not cut the saving short.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    raise KeyboardInterrupt


def _fail(message: str, status: int) -> int:
    note(message)
    return status
