"""Encodings of teaching and compression."""

from collections.abc import Callable, Hashable
from functools import cache
from itertools import combinations
from math import comb

from cexsearch.encoders.amounts import Arithmetic, count
from cexsearch.encoders.circuit import Clause
from cexsearch.encoders.registry import AT_MOST, LITERALS, into, listed, shared
from cexsearch.encoders.universes import Listed, Universe, singles, submasks


@shared
def _ambiguous(U: Universe, A: int, p: int) -> int:
    """Two concepts show p on A."""
    return U.c.any(U.c.all([U.seen(A | x, p), U.seen(A | x, p | x)]) for x in U.outside(A))


@into(LITERALS)
def td_min(U: Universe, k: int) -> int:
    U.afford(comb(U.n, k) << k)
    return U.c.every([-U.seen(A, p), _ambiguous(U, A, p)] for A, p in U.samples(k - 1))


@into(LITERALS)
def td(universe: Universe, k: int) -> int:
    U = listed(universe)
    U.afford(len(U.members) * comb(U.n, k - 1))
    sets = U.all_sets(k - 1)
    return U.c.any(U.c.all([member, *(_ambiguous(U, A, h & A) for A in sets)]) for member, h in U.rows)


def _no_clash(U: Listed, k: int, allowed: Callable[[int], int]) -> list[Clause]:
    U.afford(len(U.members) ** 2)
    arithmetic = Arithmetic(U.c)
    teaches = {h: {x: U.c.fresh() for x in singles(allowed(h))} for h in U.members}
    clauses: list[Clause] = [[arithmetic.at_most(count(T.values()), k)] for T in teaches.values()]
    for g, h in combinations(U.members, 2):
        telling = [chosen for c in (g, h) for x, chosen in teaches[c].items() if x & (g ^ h)]
        clauses.append([-U.member(g), -U.member(h), *telling])
    return clauses


@into(AT_MOST)
def nctd(U: Listed, k: int) -> list[Clause]:
    return _no_clash(U, k, lambda h: U.full)


@into(AT_MOST)
def positive_nctd(U: Listed, k: int) -> list[Clause]:
    return _no_clash(U, k, lambda h: h)


def _compresses(U: Listed, k: int, kept: Callable[[int, int], Hashable]) -> list[Clause]:
    U.afford(3**U.n * sum(comb(U.n, i) for i in range(k + 1)) // 4)

    @cache
    def agrees(key: Hashable, A: int, p: int) -> int:
        """The reconstruction from the key shows p on A."""
        if (x := A & -A) != A:
            return U.c.all([agrees(key, x, p & x), agrees(key, A ^ x, p & ~x)])
        return U.c.fresh() if p else -agrees(key, A, A)

    return [
        [-U.seen(A, p), *(agrees(kept(T, p), A, p) for T in submasks(A) if T.bit_count() <= k)]
        for A in range(1, U.full + 1)
        for p in submasks(A)
    ]


@into(AT_MOST)
def unlabeled_compression(U: Listed, k: int) -> list[Clause]:
    return _compresses(U, k, lambda T, p: T)


@into(AT_MOST)
def labeled_compression(U: Listed, k: int) -> list[Clause]:
    return _compresses(U, k, lambda T, p: (T, T & p))
