"""The plain models: one Boolean for each possible concept, and direct definitions.

    python benchmarks/plain.py SOLVER MODEL POINTS [NUMBER...]

prints `found`, `none` or a count. Concepts, sets of points and patterns are bit masks. The only use of
symmetry is the one that a proof would start with: where flips are allowed, the empty concept is in the class.
"""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations

from solvers import SOLVERS, Solver


@cache
def submasks(mask: int) -> list[int]:
    return [part for part in range(mask + 1) if part & mask == part]


class Model:
    """A nonempty class on n points."""

    def __init__(self, solver: Solver, n: int) -> None:
        self.solver, self.add, self.n, self.full = solver, solver.add, n, (1 << n) - 1
        self.concepts = range(1 << n)
        self.member = [solver.new() for _ in self.concepts]
        self.shows, self.deep = cache(self._shows), cache(self._deep)
        self.add(self.member)

    def sets(self, *sizes: int) -> list[int]:
        return [points for points in self.concepts if points.bit_count() in sizes]

    def outside(self, points: int) -> list[int]:
        return [1 << x for x in range(self.n) if not points >> x & 1]

    def some(self, literals: Iterable[int]) -> int:
        v, literals = self.solver.new(), list(literals)
        self.add([-v, *literals])
        for literal in literals:
            self.add([v, -literal])
        return v

    def every(self, literals: Iterable[int]) -> int:
        return -self.some(-literal for literal in literals)

    def _shows(self, points: int, pattern: int) -> int:
        """Some concept has this pattern on these points."""
        return self.some(self.member[pattern | rest] for rest in submasks(self.full ^ points))

    def _deep(self, points: int, pattern: int, depth: int) -> int:
        """The concepts with this pattern shatter a tree of this depth."""
        if depth == 0:
            return self.shows(points, pattern)
        return self.some(
            self.every(self.deep(points | x, pattern | label, depth - 1) for label in (0, x))
            for x in self.outside(points)
        )

    def unshattered(self, points: int) -> list[int]:
        return [-self.shows(points, pattern) for pattern in submasks(points)]

    def flip_to_empty(self) -> None:
        self.add([self.member[0]])

    def vc_at_most(self, d: int) -> None:
        for points in self.sets(d + 1):
            self.add(self.unshattered(points))

    def td_min_at_least(self, k: int) -> None:
        """The concepts with a given pattern on k - 1 points, if any, differ at some other point."""
        for points in self.sets(k - 1):
            for p in submasks(points):
                splits = (
                    self.every(self.shows(points | x, p | label) for label in (0, x))
                    for x in self.outside(points)
                )
                self.add([-self.shows(points, p), *splits])

    def forbid_pairs(self, clash: Callable[[int, int], bool]) -> None:
        for a, b in combinations(self.concepts, 2):
            if clash(a, b):
                self.add([-self.member[a], -self.member[b]])

    def closed_under(self, operation: Callable[[int, int], int]) -> None:
        for a, b in combinations(self.concepts, 2):
            if operation(a, b) not in (a, b):
                self.add([-self.member[a], -self.member[b], self.member[operation(a, b)]])

    def answer(self) -> str:
        return "none" if self.solver.solve(self.member) is None else "found"


def teaching(m: Model, d: int, k: int) -> str:
    m.flip_to_empty()
    m.vc_at_most(d)
    m.td_min_at_least(k)
    return m.answer()


def littlestone_teaching(m: Model, d: int, k: int) -> str:
    m.flip_to_empty()
    m.add([-m.deep(0, 0, d + 1)])
    m.td_min_at_least(k)
    return m.answer()


def littlestone_depth(m: Model, d: int, k: int) -> str:
    m.flip_to_empty()
    m.vc_at_most(d)
    m.add([m.deep(0, 0, k)])
    return m.answer()


def corners(m: Model, d: int) -> str:
    """Ample: each shattered set spans a whole subcube. No corner: each subcube's concepts have a way out."""
    m.flip_to_empty()
    m.vc_at_most(d)
    for points in m.sets(*range(d + 1)):
        bases = submasks(m.full ^ points)
        cube = {base: m.every(m.member[base | p] for p in submasks(points)) for base in bases}
        m.add([*m.unshattered(points), *cube.values()])
        for c in m.concepts:
            m.add([-cube[c & ~points], *(m.member[c ^ x] for x in m.outside(points))])
    return m.answer()


def uniform(m: Model, d: int, k: int) -> str:
    for c in m.concepts:
        if c.bit_count() != d + 1:
            m.add([-m.member[c]])
    m.vc_at_most(d)
    m.solver.at_least([m.member[c] for c in m.sets(d + 1)], k)
    return m.answer()


def separability(m: Model, length: int, k: int) -> str:
    """ues(1/length, length) and not fes(k)."""
    failures = []
    for sample in m.concepts[1:]:
        realizable, rest = m.shows(sample, sample), m.outside(sample)
        exterior = {x: m.shows(sample | x, sample) for x in rest}
        # A list of concepts that contain the sample, no two of which cover the same exterior point.
        rows = [{x: m.solver.new() for x in rest} for _ in range(length)]
        for row in rows:
            for more in submasks(m.full ^ sample):
                differs = (-row[x] if x & more else row[x] for x in rest)
                m.add([-realizable, m.member[sample | more], *differs])
        for a, b in combinations(rows, 2):
            for x in rest:
                m.add([-exterior[x], -a[x], -b[x]])
        for F in (F for size in range(2, k + 1) for F in combinations(rest, size)):
            failures.append(m.every([-m.shows(sample | sum(F), sample), *(exterior[x] for x in F)]))
    m.add(failures)
    return m.answer()


def compression(m: Model, d: int, k: int) -> str:
    """By refinement: find a scheme for the candidate, then ask for a concept on which that scheme fails."""
    m.flip_to_empty()
    m.vc_at_most(d)
    # Adding concepts never makes compression easier, so the class may be taken maximal.
    for c in m.concepts:
        completes = (
            m.every(m.shows(points, p) for p in submasks(points) if p != c & points)
            for points in m.sets(d + 1)
        )
        m.add([m.member[c], *completes])
    kept = m.sets(*range(k + 1))
    while (values := m.solver.solve(m.member)) is not None:
        scheme = _scheme(type(m.solver)(), m.n, kept, [c for c in m.concepts if values[c]])
        if scheme is None:
            return "found"
        served = {(points, scheme[T] & points) for points in m.concepts for T in kept if T & points == T}
        m.add([m.member[c] for c in m.concepts if any((A, c & A) not in served for A in m.concepts)])
    return "none"


def _scheme(solver: Solver, n: int, kept: list[int], H: list[int]) -> dict[int, int] | None:
    """An unlabeled compression scheme for H, as what each kept set is decoded to."""
    bits = {(T, x): solver.new() for T in kept for x in range(n)}
    for points, pattern in {(points, c & points) for points in range(1 << n) for c in H}:
        choices = {T: solver.new() for T in kept if T & points == T}
        solver.add(list(choices.values()))
        for T, chosen in choices.items():
            for x in (x for x in range(n) if points >> x & 1):
                solver.add([-chosen, bits[T, x] if pattern >> x & 1 else -bits[T, x]])
    if (values := solver.solve(list(bits.values()))) is None:
        return None
    value = dict(zip(bits, values, strict=True))
    return {T: sum(value[T, x] << x for x in range(n)) for T in kept}


def frankl(m: Model, least: int) -> str:
    m.solver.at_least(m.member, least)
    m.closed_under(int.__or__)
    for x in m.outside(0):
        # More concepts lack x than have it.
        m.solver.at_least(
            [-m.member[c] if c & x else m.member[c] for c in m.concepts], len(m.member) // 2 + 1
        )
    return m.answer()


def sperner(m: Model, k: int) -> str:
    m.forbid_pairs(lambda a, b: a & b == a)
    m.solver.at_least(m.member, k)
    return m.answer()


def code(m: Model, distance: int, k: int) -> str:
    m.flip_to_empty()
    m.forbid_pairs(lambda a, b: (a ^ b).bit_count() < distance)
    m.solver.at_least(m.member, k)
    return m.answer()


def closure_systems(m: Model) -> str:
    m.closed_under(int.__and__)
    m.add([m.member[m.full]])
    return str(m.solver.count(m.member))


if __name__ == "__main__":
    solver, model, points, *numbers = sys.argv[1:]
    print(globals()[model](Model(SOLVERS[solver](), int(points)), *map(int, numbers)))
