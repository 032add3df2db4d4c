"""Groups for a witness to be invariant under."""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise, zip_longest

from cexsearch.model.moves import Move
from cexsearch.passes.symmetry import Invariance
from cexsearch.search import word_groups
from cexsearch.search.rings import distinct, most_alike, ring_groups

MAX_BLOCKS = 3


def small_groups(invariance: Invariance) -> Iterator[tuple[list[Move], int]]:
    """The generators and order of groups that the query allows, plain ones first, and no two with the same
    cycle structure."""
    if invariance.labels:
        generating_sets = word_groups.small_generating_sets(invariance)
    else:
        generating_sets = ring_groups(invariance.n, _alike(invariance), invariance.flips)
    return distinct(moves for moves in generating_sets if all(map(invariance.allows, moves)))


def block_groups(invariance: Invariance) -> Iterator[list[Move]]:
    """Large groups: the points fall into blocks, and each block is renamed freely. There are a few blocks, or one
    with the other points fixed.

    Last come the same with complements, which many questions allow though they allow no other flip.
    """
    if invariance.labels:
        yield from word_groups.large_generating_sets(invariance)
        return
    n, free = invariance.n, _alike(invariance)
    few = [sizes for blocks in range(1, MAX_BLOCKS + 1) for sizes in _partitions(len(free), blocks, 1)]
    one = [(*[1] * fixed, len(free) - fixed) for fixed in range(MAX_BLOCKS, len(free) - 1)]
    layouts = [*few[:2], *filter(None, chain.from_iterable(zip_longest(few[2:], one)))]
    complement = Move(tuple(range(n)), (1 << n) - 1)
    for extra in ([], [complement]):
        for sizes in layouts:
            blocks = (free[start:end] for start, end in pairwise(accumulate(sizes, initial=0)))
            yield [*extra, *(Move.swap(n, x, y) for block in blocks for x, y in pairwise(block))]
    yield [complement]


def _partitions(total: int, parts: int, least: int) -> Iterator[tuple[int, ...]]:
    if parts == 1:
        yield (total,)
        return
    for first in range(least, total // parts + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, parts - 1, first))


def _alike(invariance: Invariance) -> list[int]:
    """The most points that the query treats alike."""
    return most_alike(invariance.n, [move for move in invariance.moves() if not move.flips])
