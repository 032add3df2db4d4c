"""Encodings of exterior separability. Only closed sets S that are no concept need a look."""

from fractions import Fraction
from functools import partial
from itertools import combinations
from math import ceil, comb, floor, isqrt

from cexsearch.check.plain.covering import thin_list
from cexsearch.encoders.circuit import FALSE, TRUE, Literal
from cexsearch.encoders.refinement import oracle
from cexsearch.encoders.sets import combine, inhabited, intersections, listed
from cexsearch.encoders.setting import Override
from cexsearch.encoders.universes import Listed, Mask, Universe
from cexsearch.language.operators.sets import Intersection
from cexsearch.language.tree import RISES
from cexsearch.language.values import Concepts
from cexsearch.model.classes import mask_of
from cexsearch.tuned.sharing import shared
from cexsearch.tuned.thinness import Thinness, exterior_parts


@shared
def _gaps(U: Listed) -> list[tuple[Mask, Literal]]:
    """Each nonempty S, with the literal for its being closed and no concept. A closed set that lacks one
    point at most is always a concept."""
    gaps = ((S, U.c.all([closed, -U.member(S)])) for closed, S in intersections(U).rows)
    return [(S, gap) for S, gap in gaps if S and gap != FALSE and len(U.outside(S)) > 1]


def ees(U: Universe) -> Literal:
    """No closed set is a gap. On a matrix: two concepts that meet do so in a concept."""
    if isinstance(U, Listed):
        return U.c.all(-gap for _, gap in _gaps(U))
    U.afford(len(U.rows) ** 2)
    meets = (([-a, -b], combine(U.c, Intersection, g, h)) for (a, g), (b, h) in combinations(U.rows, 2))
    return U.c.every([*absent, U.has(A), -inhabited(U.c, A)] for absent, A in meets)


def fes(universe: Universe, k: int | None = None) -> Literal:
    """For each gap S and any k points outside it, some concept holds S and misses those. That is `ees` once k
    takes in the whole exterior, or a point of it from each concept."""
    if k is None or k >= min(universe.n - 1, universe.limit):
        return ees(universe)
    U = listed(universe)
    U.afford(sum(comb(len(U.outside(S)), k) for S, _ in _gaps(U)))
    return U.c.every(
        [-gap, U.seen(S | sum(F), S)]
        for S, gap in _gaps(U)
        for F in combinations(U.outside(S), min(k, len(U.outside(S))))
    )


def des(universe: Universe, eta: Fraction | None = None) -> Literal:
    """`exterior_mass` is at most eta."""
    return _mass_below(universe, Fraction(eta or 0), strictly=False)


def exterior_mass(U: Universe, least: Fraction) -> Literal:
    """It is at least this."""
    return -_mass_below(U, least, strictly=True)


def masses(U: Universe) -> list[Fraction]:
    """Every value that `exterior_mass` can take. By Cramer's rule its denominator divides the determinant of a
    0/1 matrix of order at most n, and at most one more than the concepts. Hadamard's bound limits that."""
    order = min(U.n, U.limit + 1)
    most = isqrt((order + 1) ** (order + 1)) >> order
    U.afford(most * most * 100)
    return sorted({Fraction(p, q) for q in range(1, most + 1) for p in range(q)})


def _mass_below(universe: Universe, eta: Fraction, *, strictly: bool) -> Literal:
    """`exterior_mass` is at most eta, or below it. Clauses state what follows from that, and a linear program
    checks each gap of a candidate."""
    if eta >= 1:
        return TRUE
    # If the chances of k points add up to less than 1, some concept misses them all.
    if eta == 0:
        k = None
    elif strictly:
        k = floor(1 / eta)
    else:
        k = ceil(1 / eta) - 1
    necessary = fes(universe, k)
    if necessary == ees(universe):  # which is sufficient
        return necessary
    U = listed(universe)
    thin = {S: Thinness(U, S, eta, strictly).literal() for S, _ in _gaps(U)}
    return U.c.all([necessary, U.c.every([-gap, thin[S]] for S, gap in _gaps(U))])


def ues(universe: Universe, eta: Fraction | None = None, M: int = 1) -> Literal:
    """Each gap has a list of M concepts that contain it and cover each other point at most eta·M times. A
    list gives a distribution, so `des` follows. The lists themselves are left to refinement."""
    cap = int((eta or 0) * M)
    if cap >= M:
        return TRUE
    necessary = des(universe, Fraction(cap, M))
    if necessary == ees(universe):  # which is sufficient
        return necessary
    U = listed(universe)

    def has_list(H: Concepts, S: Mask) -> bool:
        masks = sorted(map(mask_of, H))
        return S in masks or (bool(masks) and thin_list(exterior_parts(S, masks), M, cap) is not None)

    def above(S: Mask) -> Listed:
        return Listed(U.c, U.n, {h: member for member, h in U.rows if h & S == S}, U.limit)

    lists = ([-gap, oracle(above(S), partial(has_list, S=S), RISES)] for S, gap in _gaps(U))
    return U.c.all([necessary, U.c.every(lists)])


OVERRIDES = {
    "ees": Override(ees),
    "fes": Override(fes),
    "des": Override(des),
    "ues": Override(ues),
    "exterior_mass": Override(exterior_mass, values=masses),
}
