"""Operations on sets of points, and on classes, that depend on the variables."""

from collections.abc import Callable, Iterable
from itertools import combinations

from cexsearch.encoders.amounts import Arithmetic, Sum, count
from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Literal, Unencodable
from cexsearch.encoders.universes import (
    Bits,
    Derived,
    Listed,
    Mask,
    Matrix,
    Universe,
    bit,
    bits_of,
    collect,
    same,
    submasks,
    width,
)
from cexsearch.language.operators.sets import Difference, Intersection, SetAlgebra, SymmetricDifference, Union
from cexsearch.model.classes import mask_of, points_of

Operator = type[SetAlgebra]
MAX_PATTERNS = 1 << 14

ON_MASKS: dict[Operator, Callable[[Mask, Mask], Mask]] = {
    Intersection: lambda A, B: A & B,
    Union: lambda A, B: A | B,
    SymmetricDifference: lambda A, B: A ^ B,
    Difference: lambda A, B: A & ~B,
}


def holds(c: Circuit, operator: Operator, a: Literal, b: Literal) -> Literal:
    """The result holds a member, given whether each operand does."""
    if operator is Union:
        return c.any([a, b])
    if operator is SymmetricDifference:
        return -c.iff(a, b)
    return c.all([a, b if operator is Intersection else -b])


def combine(c: Circuit, operator: Operator, A: Bits, B: Bits) -> Bits:
    if isinstance(A, int) and isinstance(B, int):
        return ON_MASKS[operator](A, B)
    if operator is Intersection and isinstance(A, int) != isinstance(B, int):
        row, mask = (A, B) if isinstance(B, int) else (B, A)
        assert isinstance(row, tuple) and isinstance(mask, int)
        return bits_of([literal if mask >> x & 1 else FALSE for x, literal in enumerate(row)])
    return bits_of([holds(c, operator, bit(A, x), bit(B, x)) for x in range(width(A, B))])


def joined(c: Circuit, lines: Iterable[tuple[Literal, Bits]]) -> Bits:
    """The union of the sets whose guards hold."""
    union: Bits = 0
    for guard, A in lines:
        part = A if guard == TRUE else bits_of(c.all([guard, bit(A, x)]) for x in range(width(A)))
        union = combine(c, Union, union, part)
    return union


def inhabited(c: Circuit, A: Bits) -> Literal:
    if isinstance(A, int):
        return TRUE if A else FALSE
    return c.any(A)


def meets_either(c: Circuit, window: Bits, A: Bits, B: Bits) -> Literal:
    """The window holds a point of A or of B. A known window takes one gate, and none for the union."""
    if isinstance(window, int) and isinstance(A, tuple) and isinstance(B, tuple):
        return c.any([literal for row in (A, B) for x, literal in enumerate(row) if window >> x & 1])
    return inhabited(c, combine(c, Intersection, window, combine(c, Union, A, B)))


def inside(c: Circuit, A: Bits, B: Bits) -> Literal:
    return -inhabited(c, combine(c, Difference, A, B))


def listed(U: Universe) -> Listed:
    """For encodings that go through the possible concepts."""
    if not isinstance(U, Listed):
        raise Unencodable
    return U


def combine_classes(operator: Operator, U: Universe, V: Universe) -> Universe:
    c, n = U.c, max(U.n, V.n)

    def combined() -> Universe:
        lines = [(holds(c, operator, guard, c.all([guard, V.has(h)])), h) for guard, h in U.rows]
        if operator in (Union, SymmetricDifference):
            lines += [(c.all([guard, -U.has(h)]), h) for guard, h in V.rows]
        return collect(c, n, lines)

    if not (isinstance(U, Listed) and isinstance(V, Listed)):
        return combined()
    if operator is Union and not (U.is_fixed and V.is_fixed):

        def members() -> dict[Mask, Literal]:
            return {h: c.any([U.member(h), V.member(h)]) for h in {**U.members, **V.members}}

        wider = U if U.limit >= V.limit else V
        return Derived(
            wider, n, U.limit + V.limit, lambda A, p: c.any([U.shows(A, p), V.shows(A, p)]), members
        )
    return collect(
        c, n, [(holds(c, operator, U.member(h), V.member(h)), h) for h in {**U.members, **V.members}]
    )


def subclass_of(U: Universe, V: Universe) -> Literal:
    return U.c.every([-guard, V.has(h)] for guard, h in U.rows)


def on(U: Universe, n: int) -> Universe:
    """The same concepts as a class on n points, which must hold them all."""
    if U.n == n:
        return U
    if U.n > n and width(0, *(h for _, h in U.lines)) > n:
        raise Unencodable
    return collect(U.c, n, U.lines, U.limit)


def given(U: Universe, A: Bits, p: Bits) -> Universe:
    """With a fixed sample, it is a key to the trace variables of the whole class, and not a copy of it."""
    c = U.c
    if not (isinstance(A, int) and isinstance(p, int)):
        return collect(c, U.n, _lines_showing(U, A, p), U.limit)
    whole, B, q = U.part_of
    A &= U.full
    if p & ~A or (p ^ q) & A & B:
        return collect(c, U.n, [])
    A, p = A | B, p | q
    if not A:
        return whole
    if (key := (given, A, p)) not in whole.known:
        whole.known[key] = _part(whole, A, p)
        whole.known[key].part_of = whole, A, p
    part: Universe = whole.known[key]
    return part


def _lines_showing(U: Universe, A: Bits, p: Bits) -> list[tuple[Literal, Bits]]:
    c = U.c
    return [(c.all([guard, same(c, combine(c, Intersection, h, A), p)]), h) for guard, h in U.lines]


def _part(U: Universe, A: Mask, p: Mask) -> Universe:
    if not isinstance(U, Listed):
        return Matrix(U.c, U.n, _lines_showing(U, A, p))

    def seen(B: Mask, q: Mask) -> Literal:
        return FALSE if (p ^ q) & A & B else U.seen(A | B, p | q)

    def members() -> dict[Mask, Literal]:
        if U.is_dense and not isinstance(U, Derived):
            return {p | rest: U.member(p | rest) for rest in submasks(U.full ^ A)}
        return {h: literal for h, literal in U.members.items() if h & A == p}

    return Derived(U, U.n, min(U.limit, 1 << U.n - A.bit_count()), seen, members)


def showing(U: Universe, A: Mask, p: Mask) -> Literal:
    """`given(U, A, p)` has a concept."""
    whole, B, q = U.part_of
    if not B:
        return U.shows(A, p)
    return FALSE if (p ^ q) & A & B or p & ~A else whole.shows(A | B, p | q)


def two_show(U: Universe, A: Mask, p: Mask) -> Literal:
    """Two concepts show p on A: some other point splits those that do."""
    key = (two_show, A, p)
    literal: Literal | None = U.known.get(key)
    if literal is None:
        c, seen = U.c, U.seen
        literal = U.known[key] = c.any([c.all((seen(A | x, p), seen(A | x, p | x))) for x in U.outside(A)])
    return literal


def size(U: Universe) -> Sum:
    if size not in U.known:
        U.known[size] = count(guard for guard, _ in U.rows)
    concepts: Sum = U.known[size]
    return concepts


def has_at_least(arithmetic: Arithmetic, U: Universe, k: int) -> Literal:
    """It has k concepts or more. This is what imposes a bound on the size, so it must not rely on `U.limit`."""
    whole, A, p = U.part_of
    if k <= 0:
        return TRUE
    if A and k > 1 << U.n - A.bit_count():
        return FALSE
    if k == 1:
        return whole.seen(A, p)
    if k == 2 and (A or (isinstance(U, Listed) and U.is_dense)) and not whole.is_fixed:
        return two_show(whole, A, p)
    return arithmetic.at_least(size(U), k)


def pattern_rows(U: Universe, A: Bits) -> list[tuple[Literal, Bits]]:
    """Each pattern that may be shown on A, with the literal that it is."""
    if isinstance(A, int):
        A &= U.full
        if isinstance(U, Listed):
            few_patterns = U.is_dense and 1 << A.bit_count() <= MAX_PATTERNS
        else:
            few_patterns = 1 << A.bit_count() <= 4 * len(U.lines)
        if few_patterns:
            return [(showing(U, A, p), p) for p in submasks(A)]
        if isinstance(U, Listed):
            return [(showing(U, A, p), p) for p in sorted({h & A for h in U.members})]
    return list(collect(U.c, U.n, [(guard, combine(U.c, Intersection, h, A)) for guard, h in U.lines]).rows)


def all_patterns(U: Universe, A: Mask) -> Literal:
    """The class shatters A."""
    most_concepts = U.limit if isinstance(U, Derived) else len(U.lines)
    if A & ~U.full or 1 << A.bit_count() > most_concepts:
        return FALSE
    seen = U.seen
    return U.c.all([seen(A, p) for p in submasks(A)])


def trace(U: Universe, A: Mask) -> Universe:
    kept = points_of(A)
    if isinstance(U, Listed) and 1 << len(kept) <= len(U.members) and not A & ~U.full:
        return Listed(U.c, len(kept), {q: U.seen(A, p) for q, p in enumerate(submasks(A))}, U.limit)
    return collect(
        U.c, len(kept), [(guard, bits_of(bit(h, x) for x in kept)) for guard, h in U.rows], U.limit
    )


def flip(U: Universe, A: Bits) -> Universe:
    flipped = combine(U.c, Intersection, A, U.full)
    return collect(
        U.c, U.n, [(guard, combine(U.c, SymmetricDifference, h, flipped)) for guard, h in U.rows], U.limit
    )


def product(U: Listed, V: Listed) -> Listed:
    """A pattern is seen when each factor shows its half."""
    c, n = U.c, U.n

    def seen(A: Mask, p: Mask) -> Literal:
        return c.all([U.seen(A & U.full, p & U.full), V.seen(A >> n, p >> n)])

    def members() -> dict[Mask, Literal]:
        U.afford(len(U.members) * len(V.members) * 20)
        return {
            a | b << n: c.all([in_U, in_V]) for b, in_V in V.members.items() for a, in_U in U.members.items()
        }

    return Derived(V if U.is_dense else U, n + V.n, U.limit * V.limit, seen, members)


def intersections(U: Listed) -> Listed:
    """S is an intersection of concepts when one contains it, and each other point is missed by one that does."""
    possible: set[Mask] = set()
    for h in sorted(U.members, reverse=True):
        if h not in possible:
            possible |= {h, *(h & g for g in possible)}
            U.afford(len(possible) * U.n * 10)
    closed = {S: U.c.all([U.seen(S, S), *(U.seen(S | x, S) for x in U.outside(S))]) for S in sorted(possible)}
    return Listed(U.c, U.n, closed, len(closed))


def unions(U: Universe) -> Universe:
    return flip(intersections(listed(flip(U, U.full))), U.full)


def subsets_of(A: Mask, k: int) -> list[Mask]:
    """Those of k points, in increasing order."""
    return sorted(map(mask_of, combinations(points_of(A), k)))
