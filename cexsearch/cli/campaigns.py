"""`table` and `compare`."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import cexsearch
from cexsearch.cli import terminal
from cexsearch.cli.status import DECIDED, UNKNOWN
from cexsearch.model.errors import Interrupted, NotSaved
from cexsearch.show.text import printable

PASSED_ON = ("points", "out", "timeout", "jobs", "scheduler", "proof", "seed")


def table(args: Namespace) -> int:
    sweep = {
        name: values if ".." in values else _values(values)
        for name, values in terminal.by_name(args.sweep, "d=1..3").items()
    }
    own = {name: getattr(args, name) for name in ("minimize", "maximize", "group", "start", "save")}
    if args.labels is not None:
        args.labels = _values(args.labels) if "," in args.labels else _value(args.labels)
    return _carry_out(args, cexsearch.table, args.query, sweep=sweep, **own)


def compare(args: Namespace) -> int:
    return _carry_out(args, cexsearch.compare, *args.expressions, where=args.where)


def _values(words: str) -> list[int | str]:
    return [_value(word.strip()) for word in words.split(",")]


def _value(word: str) -> int | str:
    try:
        return int(word)
    except ValueError:
        return word


def _carry_out(args: Namespace, call: Callable[..., Any], *words: str, **choices: Any) -> int:
    choices |= {name: getattr(args, name) for name in PASSED_ON} | terminal.names(args) | terminal.kind(args)
    choices["keep_proofs"] = not args.no_proof_files
    try:
        with terminal.progress() as progress:
            done = call(*words, progress=lambda doing: progress(printable(doing)), **choices)
    except (Interrupted, NotSaved) as stop:
        terminal.show(stop.result, args)
        raise
    terminal.show(done, args)
    return DECIDED if done.settled else UNKNOWN
