"""Encodings of the one-inclusion graph, and of the yes-or-no properties of set systems."""

from collections.abc import Iterator
from itertools import combinations, permutations

from cexsearch.encoders.amounts import Arithmetic, Sum, count
from cexsearch.encoders.circuit import FALSE, TRUE
from cexsearch.encoders.registry import LITERALS, SUMS, into, listed, shared
from cexsearch.encoders.sets import combine, inside
from cexsearch.encoders.shattering import shattered, vc
from cexsearch.encoders.universes import Bits, Listed, Universe, bit, singles, submasks


def _degree_reaches(U: Universe, h: Bits, k: int) -> int:
    if isinstance(h, int):
        neighbours = [U.has(h ^ x) for x in singles(U.full)]
    else:
        neighbours = [
            U.c.all([guard, _has_size(U, combine(U.c, "^", g, h), 1)]) for guard, g in U.rows if g != h
        ]
    return Arithmetic(U.c).at_least(count(neighbours), k)


def _has_size(U: Universe, A: Bits, k: int) -> int:
    return Arithmetic(U.c).compare("==", count(bit(A, x) for x in range(U.n)), Sum(k))


@into(LITERALS)
def min_degree(U: Universe, k: int) -> int:
    return U.c.every([-guard, _degree_reaches(U, h, k)] for guard, h in U.rows)


@into(LITERALS)
def max_degree(U: Universe, k: int) -> int:
    return U.c.any(U.c.all([guard, _degree_reaches(U, h, k)]) for guard, h in U.rows)


def _shatterable(U: Universe) -> Iterator[tuple[int, int]]:
    """The sets that are not already known to be unshattered, each with its literal."""
    for k in range(min(U.n + 1, U.limit.bit_length())):
        level = [(A, literal) for A in U.all_sets(k) if (literal := shattered(U, A)) != FALSE]
        if not level:
            return
        yield from level


@shared
def _cube(U: Listed, D: int, base: int) -> int:
    """The subcube in the directions D, from the base, lies in the class."""
    if not D:
        return U.member(base)
    x = D & -D
    return U.c.exact(U.c.all([_cube(U, D ^ x, base), _cube(U, D ^ x, base | x)]))


@into(SUMS)
def corners(universe: Universe) -> Sum:
    U = listed(universe)
    directions = [D for D, _ in _shatterable(U)]
    U.afford(len(directions) * len(U.members))
    # A corner lies in a subcube that holds all its neighbours.
    return count(
        U.c.any(
            U.c.all([cube, *(-U.member(h ^ x) for x in U.outside(D))])
            for D in directions
            if (cube := _cube(U, D, h & ~D)) != FALSE
        )
        for h in U.members
    )


@into(LITERALS)
def ample(universe: Universe) -> int:
    """Equivalently (Bollobás and Radcliffe), every shattered set is the directions of a subcube."""
    U = listed(universe)
    return U.c.every(
        [-literal, *(_cube(U, A, base) for base in U.members if not base & A)]
        for A, literal in _shatterable(U)
    )


@into(LITERALS)
def maximum(U: Universe) -> int:
    """Ample, and whether a set is shattered depends on its size alone."""
    is_ample, sizes = ample(U), {A.bit_count() for A, _ in _shatterable(U)}
    levels = ([-vc(U, k), U.c.all(shattered(U, A) for A in U.sets(k))] for k in sorted(sizes))
    return U.c.all([is_ample, U.c.every(levels)])


@into(LITERALS)
def maximal(universe: Universe) -> int:
    U, c = listed(universe), universe.c
    U.afford(4**U.n // 16)
    clauses = []
    for d in range(U.n):
        if (elsewhere := c.any([-vc(U, d), vc(U, d + 1)])) != TRUE:
            # Where `vc` is d, each missing concept would complete the trace on some d + 1 points.
            sets = U.all_sets(d + 1)
            completes = {
                (A, p): c.all(U.seen(A, q) for q in submasks(A) if q != p) for A in sets for p in submasks(A)
            }
            clauses += [
                [elsewhere, U.member(h), *(completes[A, h & A] for A in sets)] for h in range(U.full + 1)
            ]
    return c.every(clauses)


def pairs_closed(U: Universe, op: str, *, but_empty: bool = False) -> int:
    U.afford(len(U.rows) ** 2)
    results = (([-a, -b], combine(U.c, op, g, h)) for (a, g), (b, h) in combinations(U.rows, 2))
    return U.c.every([*absent, U.has(A), inside(U.c, A, 0) if but_empty else FALSE] for absent, A in results)


@into(LITERALS)
def intersection_closed(U: Universe) -> int:
    return pairs_closed(U, "&")


@into(LITERALS)
def union_closed(U: Universe) -> int:
    return pairs_closed(U, "|")


@into(LITERALS)
def antichain(U: Universe) -> int:
    U.afford(len(U.rows) ** 2 // 8)
    return U.c.every([-a, -b, -inside(U.c, g, h)] for (a, g), (b, h) in permutations(U.rows, 2))


@into(LITERALS)
def uniform(U: Universe, k: int) -> int:
    return U.c.every([-guard, _has_size(U, h, k)] for guard, h in U.rows)
