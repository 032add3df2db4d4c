"""Operators that make one class from another."""

from collections.abc import Callable

from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError

MAX_CONCEPTS = 1 << 20


def trace(H: ConceptClass, A: Concept) -> ConceptClass:
    """The trace on A, with the points of A renumbered in order."""
    number = {x: i for i, x in enumerate(sorted(A))}
    return ConceptClass(({number[x] for x in h & A} for h in H), len(A))


def columns(H: ConceptClass) -> list[Concept]:
    """For each point, the positions of the concepts that hold it."""
    holders: list[list[int]] = [[] for _ in range(H.points)]
    for i, h in enumerate(H):
        for x in h:
            holders[x].append(i)
    return list(map(frozenset, holders))


def dual(H: ConceptClass) -> ConceptClass:
    """One point for each concept, and one concept for each distinct column."""
    return ConceptClass(columns(H), len(H))


def flip(H: ConceptClass, A: Concept) -> ConceptClass:
    """H with the labels of the points of A complemented."""
    return ConceptClass((h ^ (A & H.domain) for h in H), H.points)


def intersections(H: ConceptClass) -> ConceptClass:
    """All intersections of one or more concepts."""
    return _closure(H, int.__and__)


def unions(H: ConceptClass) -> ConceptClass:
    """All unions of one or more concepts."""
    return _closure(H, int.__or__)


def _closure(H: ConceptClass, combine: Callable[[int, int], int]) -> ConceptClass:
    closed: set[int] = set()
    for h in H.masks:
        if h not in closed:
            closed |= {h, *(combine(h, g) for g in closed)}
        if len(closed) > MAX_CONCEPTS:
            raise InputError(f"the closure of this class is past the limit of {MAX_CONCEPTS:,} concepts")
    return ConceptClass.from_masks(closed, H.points)


OPERATORS: dict[str, Callable[..., ConceptClass]] = {
    f.__name__: f for f in (trace, dual, flip, intersections, unions)
}
