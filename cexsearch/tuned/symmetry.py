"""Encodings of the numbers of symmetries: a literal for each move, where there are few."""

from collections import Counter
from functools import partial
from itertools import permutations
from math import factorial

from cexsearch.encoders.amounts import Sum, total
from cexsearch.encoders.circuit import Unencodable
from cexsearch.encoders.sets import listed
from cexsearch.encoders.setting import Override
from cexsearch.encoders.universes import Universe
from cexsearch.model.moves import Move

#: With more moves than this, candidates are counted one at a time.
MAX_MOVES = 5_040


def _symmetries(flips: bool, universe: Universe) -> Sum:
    """A move maps the class onto itself when the image of each concept is a concept."""
    U = listed(universe)
    flipped = range(1 << U.n if flips else 1)
    if U.n > 8 or factorial(U.n) * len(flipped) > MAX_MOVES:
        raise Unencodable
    literals = Counter[int]()
    for images in permutations(range(U.n)):
        renamed = [(guard, Move(images).set(h)) for h, guard in U.members.items()]
        literals.update(U.c.every([-guard, U.has(h ^ c)] for guard, h in renamed) for c in flipped)
    return total(Sum.of(literal).times(count) for literal, count in literals.items())


OVERRIDES = {
    "automorphisms": Override(as_sum=partial(_symmetries, False)),
    "automorphisms_with_flips": Override(as_sum=partial(_symmetries, True)),
}
