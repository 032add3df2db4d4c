"""The worker process. It runs one task at a time.

It sends ("part", item) for each item that a generator yields, and then ("done", value) or ("error", error).
"""

import gc
import importlib
import mmap
import os
import resource
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.workers import caller
from cexsearch.workers.lifeline import die_with_parent


def _limit_memory() -> None:
    default = 0.8 * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cap = int(float(os.environ.get("CEXSEARCH_MEMORY_GB", default)) * 2**30)
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if sys.platform == "linux" and (soft == resource.RLIM_INFINITY or cap < soft):
        resource.setrlimit(resource.RLIMIT_AS, (cap, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _run(pipe: Connection, task: Callable[[], Any]) -> tuple[str, Any]:
    try:
        value = task()
        if isinstance(value, Generator):
            for item in value:
                pipe.send(("part", item))
            value = None
    except (InputError, InternalError, Undecided) as error:
        return "error", error
    except MemoryError:
        return "error", Undecided("a worker ran out of memory")
    except OSError as error:
        return "error", Undecided(f"a worker failed: {error}")
    except Exception:
        if _memory_is_short():  # libraries say so in many ways, such as by failing to load
            return "error", Undecided("a worker ran out of memory")
        import traceback

        return "error", InternalError(traceback.format_exc())
    return "done", value


def _memory_is_short() -> bool:
    try:
        mmap.mmap(-1, 2**27).close()
    except OSError:
        return True
    return False


def serve(tasks: int, lifeline: int, preload: Sequence[str]) -> None:
    """The first two are file descriptors."""
    pipe = caller.pipe = Connection(tasks)
    die_with_parent(lifeline)
    _limit_memory()
    sys.setrecursionlimit(20_000)
    gc.set_threshold(50_000, 5, 5)  # encoders make many objects, and few cycles
    for module in preload:
        with suppress(Exception):  # the task that needs it reports the failure
            importlib.import_module(module)
    while True:
        pipe.send(_run(pipe, pipe.recv()))


if __name__ == "__main__":
    serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
