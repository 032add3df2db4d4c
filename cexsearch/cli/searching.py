"""`find`, `refute`, `enumerate` and `export`."""

import json
import sys
from argparse import Namespace
from operator import methodcaller
from pathlib import Path

import cexsearch
from cexsearch.cli import terminal
from cexsearch.cli.arguments import GRAMMAR
from cexsearch.cli.status import DECIDED, FAILED, INTERRUPTED, UNKNOWN
from cexsearch.cli.streams import note
from cexsearch.infinite.grammar import Grammar
from cexsearch.model.errors import InputError, Interrupted, NotSaved, Undecided
from cexsearch.model.results import Result, with_words
from cexsearch.show import text
from cexsearch.solve.answers import read_model

PASSED_ON = (
    "infinite",
    "sketch",
    "minimize",
    "maximize",
    "proof",
    "timeout",
    "jobs",
    "seed",
    "group",
    "start",
    "save",
    "scheduler",
)


def find(args: Namespace) -> int:
    grammar = Grammar(**{name: value for name in GRAMMAR if (value := getattr(args, name)) is not None})
    choices = {name: getattr(args, name) for name in PASSED_ON} | terminal.names(args) | terminal.kind(args)
    choices |= {
        "refute": args.command == "refute",
        "grammar": grammar,
        "keep_proofs": not args.no_proof_files,
    }
    claim = args.query if choices["refute"] else None
    blank = Result(f"not ({claim})" if claim else args.query, claim=claim, scope=terminal.kind(args))
    try:
        with terminal.reading(args, blank.to_json()) as progress:
            result = cexsearch.find(args.query, args.points, progress=progress, **choices)
    except (Interrupted, NotSaved) as stop:
        terminal.show(stop.result, args)
        raise
    terminal.show(result, args)
    if args.expect and result.status not in (args.expect, "unknown"):
        note(f"expected {args.expect}, and the result is {result.status}")
        return FAILED
    return DECIDED if result.settled else UNKNOWN


def enumerate_classes(args: Namespace) -> int:
    status, cause = DECIDED, None
    head = json.dumps({"query": args.query, "up_to": args.up_to, **terminal.kind(args)})[:-1]
    as_json = with_words if terminal.kind(args) else methodcaller("to_json")
    with terminal.reading(args, {"count": 0, "complete": False}) as progress:
        choices = {"up_to": args.up_to, "timeout": args.timeout, "progress": progress, **terminal.names(args)}
        listing = cexsearch.enumerate_classes(args.query, args.points, **choices, **terminal.kind(args))
        written = 0
        try:
            if args.count:
                listing.total()
            for H in () if args.count else listing:
                before = ",\n  " if written else f'{head},\n "classes": [\n  '
                sys.stdout.write(before + json.dumps(as_json(H)) if args.json else f"{H}\n")
                written += 1
        except Undecided as why:
            status, cause = UNKNOWN, str(why)
        except KeyboardInterrupt:
            status, cause = INTERRUPTED, "interrupted"
    count = listing.count if args.count else written
    if args.json:
        tail = {
            "points": int(args.points.split("..")[0]),
            "count": count,
            "complete": listing.complete,
            "cause": cause,
        }
        if written:
            opening = "]"
        elif args.count:
            opening = head
        else:
            opening = head + ', "classes": []'
        print(opening + ",\n " + json.dumps(tail)[1:])
    else:
        ending = "complete" if listing.complete else f"INCOMPLETE: {cause}"
        print(f"{count} {'class' if count == 1 else 'classes'}, up to {args.up_to}; {ending}")
    return status


def export(args: Namespace) -> int:
    choices = {"break_symmetry": not args.all_witnesses, "timeout": args.timeout, **terminal.names(args)}
    with terminal.progress() as progress:
        encoding = cexsearch.encode(
            args.query, args.points, progress=progress, **choices, **terminal.kind(args)
        )
    if args.decode is not None:
        H = encoding.decode(read_model(_read(args.decode)))
        print(f"found: {text.summary(H)}\n\n{text.picture(H)}")
    else:
        sys.stdout.write(encoding.dimacs() if args.format == "dimacs" else encoding.smt2())
    return DECIDED


def _read(path: str) -> str:
    try:
        return Path(path).read_text(errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
