"""Operations on sets and classes that depend on the variables."""

import operator
from collections.abc import Callable

from cexsearch.encoders.circuit import FALSE, Circuit
from cexsearch.encoders.universes import Bits, Listed, Universe, bit, bits_of, collect, submasks, width
from cexsearch.model.classes import points_of

ON_MASKS: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "minus": lambda A, B: A & ~B,
}


def _on_literals(c: Circuit, op: str, a: int, b: int) -> int:
    return c.any([a, b]) if op == "|" else -c.iff(a, b) if op == "^" else c.all([a, b if op == "&" else -b])


def combine(c: Circuit, op: str, A: Bits, B: Bits) -> Bits:
    if isinstance(A, int) and isinstance(B, int):
        return ON_MASKS[op](A, B)
    return bits_of(_on_literals(c, op, bit(A, x), bit(B, x)) for x in range(width(A, B)))


def inside(c: Circuit, A: Bits, B: Bits) -> int:
    rest = combine(c, "minus", A, B)
    return (FALSE if rest else -FALSE) if isinstance(rest, int) else -c.any(rest)


def combine_classes(op: str, U: Universe, V: Universe) -> Universe:
    c = U.c
    lines = [(_on_literals(c, op, guard, c.all([guard, V.has(h)])), h) for guard, h in U.rows]
    if op in ("|", "^"):
        lines += [(c.all([guard, -U.has(h)]), h) for guard, h in V.rows]
    return collect(c, max(U.n, V.n), lines)


def subclass_of(U: Universe, V: Universe) -> int:
    return U.c.every([-guard, V.has(h)] for guard, h in U.rows)


def trace(U: Universe, A: int) -> Universe:
    kept = points_of(A)
    if isinstance(U, Listed) and 1 << len(kept) <= len(U.members) and not A & ~U.full:
        return Listed(U.c, len(kept), {q: U.seen(A, p) for q, p in enumerate(submasks(A))}, U.limit)
    return collect(
        U.c, len(kept), [(guard, bits_of(bit(h, x) for x in kept)) for guard, h in U.rows], U.limit
    )


def flip(U: Universe, A: Bits) -> Universe:
    flipped = combine(U.c, "&", A, U.full)
    return collect(U.c, U.n, [(guard, combine(U.c, "^", h, flipped)) for guard, h in U.rows], U.limit)


def intersections(U: Listed) -> Listed:
    """S is an intersection of concepts when one contains it, and each other point is missed by one that does."""
    possible: set[int] = set()
    for h in sorted(U.members, reverse=True):
        if h not in possible:
            possible |= {h, *(h & g for g in possible)}
            U.afford(len(possible) * U.n * 10)
    closed = {S: U.c.all([U.seen(S, S), *(U.seen(S | x, S) for x in U.outside(S))]) for S in sorted(possible)}
    return Listed(U.c, U.n, closed, len(closed))
