"""`convert`."""

import os
from argparse import Namespace

import cexsearch
from cexsearch.api.inputs import files_read
from cexsearch.api.names import Names
from cexsearch.cli import terminal
from cexsearch.cli.status import DECIDED
from cexsearch.files.replacing import refuse_inputs
from cexsearch.model.errors import InputError


def convert(args: Namespace) -> int:
    if args.file.lower().endswith(".lean"):
        return _to_lean(args)
    names = Names(None, None)
    H = cexsearch.class_of(args.subject, args.format, names, **terminal.kind(args))
    refuse_inputs([args.file], [args.subject, *files_read(names)])
    cexsearch.save(H, args.file, figure=args.figure)
    return DECIDED


def _to_lean(args: Namespace) -> int:
    from cexsearch.api.theorems import to_lean

    if args.format or args.figure or args.labels or args.partial:
        raise InputError("a Lean file is written from a saved result as it stands, and takes no options")
    if not os.path.isfile(args.subject):
        raise InputError(
            f"a Lean file is written from a saved result, and there is no file {args.subject};"
            " save one with `cexsearch find QUERY --save RESULT.json`"
        )
    to_lean(args.subject, args.file)
    return DECIDED
