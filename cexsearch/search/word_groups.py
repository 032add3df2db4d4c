"""Groups for a class of words to be invariant under. Each is made of a group on the labels, which acts alike at all
the points, and a group on the points."""

from collections.abc import Callable, Iterator
from itertools import combinations, islice, pairwise

from cexsearch.model.moves import Move
from cexsearch.model.word_moves import relabelling, renaming
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.rings import distinct, most_alike, ring_groups

#: The most groups on the labels, and on the points, that are combined.
MAX_FACTORS = 40
#: A group on the points counts as this many places further down its list.
POINTS_LATER = 2

Lift = Callable[[Move], Move]


def _factors(invariance: Invariance) -> list[tuple[int, Lift, list[int]]]:
    """For the labels and for the points: how many there are, how a move of theirs acts on the cells, and those that
    the query treats alike."""
    k = invariance.labels or 1
    n, found = invariance.n // k, []
    lifts: list[Lift] = [lambda move: relabelling(move.images, n), lambda move: renaming(move.images, k)]
    for count, lift in zip((k, n), lifts, strict=True):
        swaps = (Move.swap(count, a, b) for a, b in combinations(range(count), 2))
        found.append(
            (count, lift, most_alike(count, [swap for swap in swaps if invariance.allows(lift(swap))]))
        )
    return found


def small_generating_sets(invariance: Invariance) -> Iterator[list[Move]]:
    """Each factor alone, both side by side, and both with one generator that they share."""
    of_labels, of_points = (
        [
            [],
            *(list(map(lift, moves)) for moves, _ in islice(distinct(ring_groups(count, free)), MAX_FACTORS)),
        ]
        for count, lift, free in _factors(invariance)
    )
    pairs = [(i, j) for i in range(len(of_labels)) for j in range(len(of_points)) if i or j]
    for i, j in sorted(pairs, key=lambda pair: pair[0] + POINTS_LATER * pair[1]):
        labels, points = of_labels[i], of_points[j]
        yield [*labels, *points]
        if labels and points:
            yield [*labels[:-1], labels[-1].then(points[0]), *points[1:]]


def large_generating_sets(invariance: Invariance) -> Iterator[list[Move]]:
    """All renamings, with the labels permuted freely after the first few; and the same without the renamings."""
    (k, lift_labels, labels), (n, lift_points, points) = _factors(invariance)
    renamings = [lift_points(Move.swap(n, a, b)) for a, b in pairwise(points)]
    for with_renamings in (renamings, []):
        for fixed in range(len(labels)):
            if moves := [
                *with_renamings,
                *(lift_labels(Move.swap(k, a, b)) for a, b in pairwise(labels[fixed:])),
            ]:
                yield moves
