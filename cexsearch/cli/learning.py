"""`learn`."""

from argparse import Namespace

from cexsearch.cli import terminal
from cexsearch.cli.status import DECIDED, UNKNOWN
from cexsearch.files.replacing import refuse_inputs
from cexsearch.learn import survey
from cexsearch.learn.verdicts import KINDS
from cexsearch.model.errors import Interrupted
from cexsearch.show import plots


def learn(args: Namespace) -> int:
    if args.plot is not None:
        plots.check(args.plot)
        refuse_inputs([args.plot], [args.subject])
    choices = {"format": args.format, "seed": args.seed, "timeout": args.timeout}
    try:
        with terminal.reading(args, {"learners": dict.fromkeys(KINDS)}) as progress:
            found = survey(args.subject, progress=progress, **choices)
    except Interrupted as stop:
        terminal.show(stop.result, args)
        raise
    terminal.show(found, args)
    if args.plot is not None and (found.curves or not found.cause):
        found.plot(args.plot)
    return UNKNOWN if found.cause or None in found.learners.values() else DECIDED
