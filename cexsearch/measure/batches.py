"""The search for a shattered set, on many branches at once.

Chosen points cut the concepts into cells. While r more points are needed, a candidate must leave 2^(r-1)
concepts on both sides of every cell, and a child's candidates are its later siblings, as in clique search.
Only the smallest cells are followed, since they fail first, so the caller must check what comes out.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

CELLS = 6  # followed on each branch
WORK = 1 << 16  # array entries handled in one step


class Batch(NamedTuple):
    """Branches with equally many chosen points. Sets of concepts are packed in words of 64 bits."""

    chosen: Array  # [branch, i]: columns
    cells: Array  # [cell, word, branch], the smallest first
    sizes: Array  # [cell, branch]
    branch: Array  # for each candidate, increasing
    column: Array  # for each candidate


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges of these lengths from these starts, one after another."""
    shifts = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    shifts += np.arange(len(shifts))
    return shifts


def pieces(costs: Array) -> Iterator[slice]:
    """Runs of items that cost about `WORK` in all, from the last run to the first."""
    cuts = (np.flatnonzero(np.diff(np.cumsum(costs) // WORK)) + 1).tolist()
    if len(costs):
        yield from reversed(list(map(slice, [0, *cuts], [*cuts, len(costs)])))


def ones(words: Array) -> Array:
    counts: Array = np.bitwise_count(words).sum(-2, dtype=np.int32)
    return counts


def completions(columns: Array, batch: Batch, r: int) -> Iterator[Array]:
    """Sets of columns that add r candidates to a branch, among them all that shatter each of its cells."""
    chosen, cells, sizes, branch, column = batch
    slack = sizes[0][branch]
    for cell, size in zip(cells, sizes, strict=True):
        inside = ones(cell.take(branch, 1) & columns.take(column, 1))
        least = np.minimum(inside, size[branch] - inside)
        kept = np.flatnonzero(least >= 1 << (r - 1))
        kept = kept[np.bincount(branch[kept])[branch[kept]] >= r]
        if not len(kept):
            return
        branch, column = branch[kept], column[kept]
        slack = np.minimum(slack, least)[kept]
    if r == 1:
        yield from np.column_stack([chosen[branch], column])
        return

    # The candidates that leave the smallest cells come first, and so get the most siblings to refute.
    column = column[np.argsort((branch << 32) + slack, kind="stable")]
    later = np.cumsum(np.bincount(branch))[branch] - np.arange(len(branch)) - 1
    children = np.flatnonzero(later >= r - 1)
    for piece in pieces((later[children] + len(cells)) * len(columns)):
        child = children[piece]
        whole = cells.take(branch[child], 2)
        half = whole & columns.take(column[child], 1)
        halves, inside = np.concatenate([half, whole ^ half]), ones(half)
        counts = np.concatenate([inside, sizes[:, branch[child]] - inside])
        order, each = np.argsort(counts, 0)[:CELLS], np.arange(len(child))
        below = Batch(
            np.column_stack([chosen[branch[child]], column[child]]),
            np.ascontiguousarray(halves[order, :, each].transpose(0, 2, 1)),
            counts[order, each],
            np.repeat(each, later[child]),
            column[ranges(child + 1, later[child])],
        )
        yield from completions(columns, below, r - 1)
