"""`analyze`, `verify` and `properties`."""

from argparse import Namespace

import cexsearch
from cexsearch.cli import terminal
from cexsearch.cli.status import DECIDED, FAILED, UNKNOWN
from cexsearch.files.results import dumps
from cexsearch.model.errors import Interrupted
from cexsearch.show.text import printable


def analyze(args: Namespace) -> int:
    choices = {"format": args.format, "timeout": args.timeout, **terminal.names(args), **terminal.kind(args)}
    try:
        with terminal.reading(args, {"values": dict.fromkeys(args.expressions)}) as progress:
            analysis = cexsearch.analyze(args.subject, *args.expressions, progress=progress, **choices)
    except Interrupted as stop:
        terminal.show(stop.result, args)
        raise
    terminal.show(analysis, args)
    return UNKNOWN if analysis.cause or (args.expressions and None in analysis.values.values()) else DECIDED


def verify(args: Namespace) -> int:
    with terminal.reading(args, {"verified": 0, "failed": 0, "unchecked": 0, "results": {}}) as progress:
        found = cexsearch.verify(*args.paths, search=args.search, timeout=args.timeout, progress=progress)
    data = {
        "verified": len(found.verified),
        "failed": len(found.failed),
        "unchecked": len(found.unchecked),
        "results": {name: verdict._asdict() for name, verdict in found.verdicts.items()},
        "cause": found.cause,
    }
    print(dumps(data) if args.json else printable(f"{found}\n"), end="")
    if found.failed:
        return FAILED
    return UNKNOWN if found.cause else DECIDED


def properties(args: Namespace) -> int:
    from cexsearch.show.reference import listing, sections

    kind = terminal.kind(args)
    print(dumps(dict(sections(*args.words, **kind))) if args.json else listing(*args.words, **kind), end="")
    return DECIDED
