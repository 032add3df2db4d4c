"""The symmetries of a class. Their texts would run through every map of the points."""

from cexsearch.model.automorphisms import Cells, group
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import Finding

#: The most bits of a number, and the most entries of a matrix that is written out with its 0s.
MAX_BITS, MAX_ENTRIES = 10_000, 5_000_000


def _order(H: ConceptClass, flips: bool) -> Finding:
    if H.points * (len(H) if flips else 1) > MAX_ENTRIES:
        raise Undecided(f"the class is past the limit of {MAX_ENTRIES:,} entries for counting its symmetries")
    if (order := group(Cells.of(H, flips)).order).bit_length() > MAX_BITS:
        raise Undecided(f"the number of symmetries is past the limit of {MAX_BITS:,} bits")
    return Finding(order)


def automorphisms(H: ConceptClass) -> Finding:
    return _order(H, False)


def automorphisms_with_flips(H: ConceptClass) -> Finding:
    return _order(H, True)
