"""Small searches over sets, for the plain definitions."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations, count

from cexsearch.model.classes import Concept

EMPTY: Concept = frozenset()


def subsets(points: Iterable[int], sizes: Iterable[int] | None = None) -> Iterator[Concept]:
    ordered = sorted(points)
    for k in range(len(ordered) + 1) if sizes is None else sizes:
        yield from map(frozenset, combinations(ordered, k))


def patterns(concepts: Iterable[Concept], points: Concept) -> set[Concept]:
    """The trace on these points, under their own numbers."""
    return {h & points for h in concepts}


def hereditary(n: int, holds: Callable[[Concept], object], start: Concept = EMPTY) -> Iterator[Concept]:
    """The sets of points below n that have a property, given that subsets inherit it."""
    yield start
    for x in range(max(start, default=-1) + 1, n):
        if holds(start | {x}):
            yield from hereditary(n, holds, start | {x})


def largest(sets: Iterable[Concept], limit: int) -> Concept:
    """A largest of the sets, given that none has more than `limit` points."""
    best = EMPTY
    for points in sets:
        best = max(best, points, key=len)
        if len(best) >= limit:
            break
    return best


def hitting_set(sets: Collection[Concept], k: int) -> Concept | None:
    """At most k points that meet every one of the sets, if there are any."""
    if not sets:
        return EMPTY
    if k > 0:
        smallest = min(sets, key=len)
        for x in sorted(smallest):
            rest = hitting_set([s for s in sets if x not in s], k - 1)
            if rest is not None:
                return rest | {x}
    return None


def least_hitting_set(sets: Collection[Concept]) -> Concept:
    """None of the sets may be empty."""
    return next(found for k in count() if (found := hitting_set(sets, k)) is not None)
