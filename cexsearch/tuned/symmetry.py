"""Encodings of the numbers of symmetries, with a literal for each move where there are few."""

from collections import defaultdict
from functools import partial
from itertools import permutations
from math import factorial

from cexsearch.encoders.amounts import Arithmetic, Sum, count
from cexsearch.encoders.circuit import TRUE, Literal, Unencodable
from cexsearch.encoders.sets import listed
from cexsearch.encoders.setting import Override
from cexsearch.encoders.universes import Universe
from cexsearch.model.moves import Move

#: The most moves times possible concepts. Past that, candidates are counted one at a time. That comes sooner in a
#: try under a group, whose candidates are few and mostly have just that group.
MAX_CLAUSES, MAX_UNDER_A_GROUP = 200_000, 5_000


def _symmetries(flips: bool, universe: Universe) -> Sum:
    """A move is a symmetry when the image of each concept is a concept. Their number is the product, over the points,
    of the places that a point can go to, flipped or not, under those that leave the points before it alone."""
    U = listed(universe)
    flip_sets = 1 << U.n if flips else 1
    if factorial(U.n) * flip_sets * max(U.n, len(U.members)) > (
        MAX_UNDER_A_GROUP if U.group else MAX_CLAUSES
    ):
        raise Unencodable
    # By the first point that a move changes, and then by what it does with that point.
    moves: list[dict[tuple[int, int], list[Literal]]] = [defaultdict(list) for _ in range(U.n)]
    for images in permutations(range(U.n)):
        rename = Move(images).set
        renamed = [(guard, rename(h)) for h, guard in U.members.items()]
        for flipped in range(flip_sets):
            places = [(image, flipped >> image & 1) for image in images]
            if changed := [x for x, place in enumerate(places) if place != (x, 0)]:
                is_a_symmetry = U.c.every([-guard, U.has(h ^ flipped)] for guard, h in renamed)
                moves[changed[0]][places[changed[0]]].append(is_a_symmetry)
    arithmetic, order = Arithmetic(U.c), Sum(1)
    for of_a_point in moves:
        order = arithmetic.apply("*", order, count([TRUE, *map(U.c.any, of_a_point.values())]))
    return order


OVERRIDES = {
    "automorphisms": Override(as_sum=partial(_symmetries, False)),
    "automorphisms_with_flips": Override(as_sum=partial(_symmetries, True)),
}
