"""`convert`."""

from argparse import Namespace

import cexsearch
from cexsearch.api.inputs import files_read
from cexsearch.api.names import Names
from cexsearch.cli import terminal
from cexsearch.cli.status import DECIDED
from cexsearch.files.replacing import refuse_inputs


def convert(args: Namespace) -> int:
    names = Names(None, None)
    H = cexsearch.class_of(args.subject, args.format, names, **terminal.kind(args))
    refuse_inputs([args.file], [args.subject, *files_read(names)])
    cexsearch.save(H, args.file, figure=args.figure)
    return DECIDED
