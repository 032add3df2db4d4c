"""Operators that make one class from another."""

from collections.abc import Callable

from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError

MAX_CONCEPTS = 1 << 20
#: The sizes of the concepts that an operator makes, added up. Each point of each takes some 60 bytes.
MAX_ONES = 12_000_000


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
    flipped = A & H.domain
    _check_ones(
        sum(len(h) + len(flipped) - 2 * len(h & flipped) for h in H), "with these points flipped, the class"
    )
    return ConceptClass((h ^ flipped for h in H), H.points)


def _check_ones(ones: int, what: str) -> None:
    if ones > MAX_ONES:
        raise InputError(f"{what} is too large: the sizes of its concepts may add up to {MAX_ONES:,}")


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
    _check_ones(sum(map(int.bit_count, closed)), "the closure of this class")
    return ConceptClass.from_masks(closed, H.points)
