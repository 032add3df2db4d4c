"""A name of the registry, on a universe: by its direct encoding where it has one, and else by refinement."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from cexsearch.definitions import REGISTRY
from cexsearch.encoders import separability, shattering, structure, teaching, wide
from cexsearch.encoders.amounts import Amount, Sum
from cexsearch.encoders.circuit import Circuit, Clause, Model, Unencodable
from cexsearch.encoders.moves import generators
from cexsearch.encoders.refinement import Grow, oracle
from cexsearch.encoders.registry import AT_MOST, LARGEST_OF, LITERALS, SUMS, listed, shared
from cexsearch.encoders.universes import Listed, Matrix, Universe
from cexsearch.measure import measure
from cexsearch.model.classes import ConceptClass
from cexsearch.solve.sat import Sat

#: Importing these fills the tables.
TOPICS = (separability, shattering, structure, teaching)
GROWTH_CONFLICTS, DECIDING_CONFLICTS = 300, 10_000


def _refined(U: Universe, name: str, truth: Callable[[ConceptClass], bool], grow: Grow | None = None) -> int:
    entry = REGISTRY[name]
    names_points = any(kind in ("set", "tree", "class") for _, kind in entry.parameters)
    return oracle(U, truth, entry.trend, () if names_points else generators(U.n, entry.flips), grow)


@shared
def holds(U: Universe, name: str, args: tuple[Any, ...]) -> int:
    """A yes-or-no name."""
    if name in LITERALS:
        with suppress(Unencodable):
            return LITERALS[name](U, *args)
    return _refined(U, name, lambda H: measure(name, H, args).value)


@shared
def value(U: Universe, name: str) -> Sum:
    """A number."""
    if name in SUMS:
        with suppress(Unencodable):
            return SUMS[name](U)
    values = separability.masses(U) if name == "exterior_mass" else range(most(name, U.n, U.limit) + 1)
    return Sum.of(Amount(values, partial(_reaches, U, name)))


def most(name: str, n: int, size: int) -> int:
    bound = REGISTRY[name].most
    assert bound
    return bound(n, max(1, size))


def _reaches(U: Universe, name: str, k: Any) -> int:
    def truth(H: ConceptClass) -> bool:
        return bool(measure(name, H).value >= k)

    with suppress(Unencodable):
        if name in LITERALS:
            return LITERALS[name](U, k)
        if name in LARGEST_OF:
            clauses = _has_subclass(U, LARGEST_OF[name], k)
            return U.c.explain(_refined(U, name, truth), lambda: clauses)
        if name in AT_MOST:
            clauses = AT_MOST[name](listed(U), k - 1)
            bounded = _AtMost(listed(U), name, k - 1)
            return -U.c.explain(-_refined(U, name, bounded.exceeded, bounded.grow), lambda: clauses)
    span = REGISTRY[name].span
    if isinstance(U, Matrix) and span and name in LITERALS:
        with suppress(Unencodable):
            return wide.on_few_points(U, min(U.n, span(k)), lambda few: LITERALS[name](few, k), truth)
    return _refined(U, name, truth)


def _has_subclass(U: Universe, name: str, k: int) -> list[Clause]:
    """Some nonempty subclass has this number at least k."""
    assert isinstance(U, Listed | Matrix)
    part = U.subclass()
    inside = [[-guard, U.has(h)] for guard, h in part.rows]
    return [[guard for guard, _ in part.rows], [LITERALS[name](part, k)], *inside]


class _AtMost:
    """Whether a number is at most k on subclasses of a universe, by one solver that keeps what it learns."""

    def __init__(self, U: Listed, name: str, k: int) -> None:
        self.U, self.name, self.k = U, name, k

    @cached_property
    def _formula(self) -> tuple[Listed, Sat]:
        c = Circuit()
        free = Listed(c, self.U.n, {h: c.fresh() for h in self.U.members}, len(self.U.members))
        for clause in AT_MOST[self.name](free, self.k):
            c.add(clause)
        return free, Sat(c.clauses)

    def _solve(self, masks: Iterable[int], conflicts: int) -> bool | None:
        free, solver = self._formula
        return solver.solve([free.member(h) for h in masks], conflicts)

    def exceeded(self, H: ConceptClass) -> bool:
        """The exact value is the last resort, as it also takes showing that no smaller k will do."""
        answer = self._solve(H.masks, DECIDING_CONFLICTS)
        return bool(measure(self.name, H).value > self.k) if answer is None else not answer

    def grow(self, masks: set[int]) -> set[int]:
        """Add concepts while the number stays at most k."""
        free, solver = self._formula
        for h in free.members:
            if h not in masks and self._solve((*masks, h), GROWTH_CONFLICTS):
                masks = set(free.decode(Model(solver.literals())))
        return masks
