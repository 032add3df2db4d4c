"""What the commands share: reading names, showing progress, and printing."""

import signal
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cexsearch.cli.streams import note, terminal_size
from cexsearch.files.results import dumps
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.results import FORMAT

#: Seconds before progress is shown, and between updates on a terminal and in a log.
QUIET, LIVE, LOGGED = 1.0, 0.2, 10.0
#: Seconds past its timeout at which the reading of a class is given up.
GRACE = 0.5


def names(args: Namespace) -> dict[str, Any]:
    """`define`, `params` and `use`, from their flags."""
    example = "gap=rtd - vc"
    return {"define": by_name(args.define, example), "params": by_name(args.param, example), "use": args.use}


def kind(args: Namespace) -> dict[str, Any]:
    """`labels` and `partial`, if either is given."""
    is_given = args.labels is not None or args.partial
    return {"labels": args.labels, "partial": args.partial} if is_given else {}


def by_name(pairs: list[str], example: str) -> dict[str, str]:
    """From the texts NAME=MEANING of a repeated flag."""
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f'write a name, `=` and its meaning, as in "{example}", not {pair!r}')
    return {name.strip(): meaning for name, _, meaning in (pair.partition("=") for pair in pairs)}


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """One line on standard error, rewritten in place on a terminal."""
    start, live = time.monotonic(), sys.stderr.isatty()
    due = QUIET

    def update(doing: str) -> None:
        nonlocal due
        if (elapsed := time.monotonic() - start) >= due:
            due, line = elapsed + (LIVE if live else LOGGED), f"[{elapsed:.0f} s] {doing}"
            if live:
                note(f"\r\033[K{line[: terminal_size().columns - 1]}", end="")
            else:
                note(line)

    try:
        yield update
    finally:
        if live and due > QUIET:
            note("\r\033[K", end="")


@contextmanager
def reading(args: Namespace, unanswered: dict[str, Any]) -> Iterator[Callable[[str], None]]:
    """`progress`, for a command that may read a class. Workers keep to the timeout once they report, and an
    alarm does until then. `unanswered` is the JSON for a class that never came."""
    armed = 0 < (args.timeout or 0) < 1e6

    def ring(*_: object) -> None:
        raise Undecided(f"the timeout of {args.timeout:g} s ran out while the class was being read")

    def disarm() -> None:
        if armed:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def report(doing: str) -> None:
        disarm()
        update(doing)

    if armed:
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, args.timeout + GRACE)
    try:
        with progress() as update:
            yield report
    except Undecided as why:
        if args.json:
            print(dumps({"format": FORMAT, **unanswered, "cause": str(why)}), end="")
        raise
    finally:
        disarm()


def show(item: Any, args: Namespace) -> None:
    print(dumps(item.to_json()) if args.json else f"{item!r}\n", end="")
