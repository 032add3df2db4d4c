"""`convert`."""

from argparse import Namespace

import cexsearch
from cexsearch.cli.status import DECIDED


def convert(args: Namespace) -> int:
    cexsearch.save(cexsearch.class_of(args.subject, args.format), args.file)
    return DECIDED
