"""A largest shattered set of a large class, dense or sparse."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from cexsearch.measure.batches import WORK, Array, Batch, completions, pieces, ranges

DENSE = 1 / 10  # with a larger share of ones, whole columns are packed
LONG = 1000  # a longer stretch of a row is searched rather than read


def largest_shattered(rows: Sequence[Collection[int]], above: int = 0) -> list[int]:
    """A largest shattered set if it has more than `above` points, and otherwise none. Rows may repeat."""
    matrix = _Matrix(rows)
    best: list[int] = []
    for d in range(above + 1, len(rows).bit_length()):
        found = next(filter(matrix.shatters, matrix.candidates(d)), None)
        if found is None:
            break
        best = matrix.points[found].tolist()
    return best


class _Matrix:
    """The distinct columns, each as the rows on its smaller side, from the lightest to the heaviest."""

    def __init__(self, rows: Sequence[Collection[int]]) -> None:
        self.height = len(rows)
        point = np.fromiter(chain.from_iterable(rows), np.int64)
        row = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        row = (np.sort(point * len(rows) + row) % len(rows)).astype(np.int32)
        distinct: dict[bytes, int] = {}
        for x, (start, end) in enumerate(pairwise([0, *np.cumsum(np.bincount(point)).tolist()])):
            side = row[start:end]
            if 2 * len(side) > len(rows):
                side = np.delete(np.arange(len(rows), dtype=np.int32), side)
            distinct.setdefault(side.tobytes(), x)
        sides = sorted(distinct, key=len)
        self.points = np.array([distinct[side] for side in sides], np.int64)
        self.weight = np.array([len(side) // 4 for side in sides], np.int64)
        self.start = np.r_[0, np.cumsum(self.weight)]
        # The ones, column by column.
        self.row = np.frombuffer(b"".join(sides), np.int32).astype(np.int64)
        self.column = np.repeat(np.arange(len(sides)), self.weight)
        # The ones row by row, where each one stands in that order, and how many follow it in its row.
        codes = self.row * len(sides) + self.column
        order = np.argsort(codes)
        self.codes, self.by_row = codes[order], self.column[order]
        self.place = np.empty_like(order)
        self.place[order] = np.arange(len(order))
        self.length = np.bincount(self.row)
        self.after = np.cumsum(self.length)[self.row] - self.place - 1
        self.open = len(sides)  # no set of the size now sought starts at this column or a later one

    def shatters(self, columns: Array) -> bool:
        patterns = np.zeros(self.height, np.int64)
        for i, x in enumerate(columns.tolist()):
            patterns[self.row[self.start[x] : self.start[x + 1]]] += 1 << i
        return bool(np.count_nonzero(np.bincount(patterns)) == 1 << len(columns))

    def candidates(self, d: int) -> Iterator[Array]:
        """Sets of d columns, among them all the shattered ones. Each call must have a larger d."""
        first = int(np.searchsorted(self.weight, 1 << (d - 1)))
        heavy = np.arange(first, len(self.weight))
        if len(heavy) < d or d == 1:
            yield from heavy[:, None] if d == 1 else ()
        elif self.weight[first:].mean() > DENSE * self.height:
            rest = slice(self.start[first], None)
            columns = _pack(self.column[rest] - first, self.row[rest], len(heavy), self.height)
            root = _roots(np.array([self.height]), np.zeros_like(heavy))
            yield from (found + first for found in completions(columns, root, d))
        else:
            # Two of the columns share 2^(d-2) rows, so they meet even if one row fewer than that is left out.
            longest = np.argsort(-self.length)[: (1 << (d - 2)) - 1]
            reach = np.where(np.isin(self.row, longest) & (self.after > LONG), -1, self.after)
            costs = np.add.reduceat(reach + 2, self.start[first:-1])
            costs[1:] += WORK * np.diff(np.frexp(self.weight[first:] // 64)[1])  # like weights go together
            for piece in pieces(costs[: max(0, self.open - first)]):
                self.open = first + piece.stop
                yield from self._starting(first + piece.start, self.open, d, reach)

    def _starting(self, low: int, high: int, d: int, reach: Array) -> Iterator[Array]:
        """Those whose first column is from `low` up to `high`. The rows of that column, which are few, must
        shatter the others, so only they are packed."""
        shift, width = int(self.weight[high - 1]).bit_length(), len(self.weight)

        def key(one: Array) -> Array:
            """It holds a first column, room for a later one, and a row's number among those of the first."""
            owner = self.column[one]
            keys: Array = ((owner - low) * width << shift) + one - self.start[owner]
            return keys

        one = np.arange(self.start[low], self.start[high])
        one, left_out = one[reach[one] >= 0], one[reach[one] < 0]
        keys = self.by_row[ranges(self.place[one] + 1, reach[one])] << shift
        keys += np.repeat(key(one), reach[one])
        if len(left_out):  # look up in the long rows only the columns that were met
            met = np.sort(keys >> shift)
            met = met[np.diff(met, prepend=-1) != 0]
            begin, end = np.searchsorted(met, (self.column[left_out] - low + [[0], [1]]) * width)
            one, other = np.repeat(left_out, end - begin), met[ranges(begin, end - begin)] % width
            codes = self.row[one] * width + other
            there = self.codes.take(np.searchsorted(self.codes, codes), mode="clip") == codes
            keys = np.r_[keys, key(one[there]) + (other[there] << shift)]
        keys.sort()
        starts = np.flatnonzero(np.diff(keys >> shift, prepend=-1) != 0)
        common = np.diff(starts, append=len(keys))
        root, other = np.divmod(keys[starts] >> shift, width)
        kept = np.flatnonzero(np.minimum(common, self.weight[low + root] - common) >= 1 << (d - 2))
        root, other, common = root[kept], other[kept], common[kept]
        bits = keys[ranges(starts[kept], common)] & ((1 << shift) - 1)
        columns = _pack(np.repeat(np.arange(len(kept)), common), bits, len(kept), self.weight[high - 1])
        for found in completions(columns, _roots(self.weight[low:high], root), d - 1):
            yield np.append(other[found], low + root[found[0]])


def _pack(column: Array, row: Array, width: int, height: int) -> Array:
    words = np.zeros(((height + 63) // 64, width), np.uint64)
    np.add.at(words.reshape(-1), (row >> 6) * width + column, (1 << (row & 63)).view(np.uint64))
    return words


def _roots(sizes: Array, branch: Array) -> Batch:
    """Branches with nothing chosen yet, and one cell of the given size."""
    each = np.arange(len(sizes))
    cells = _pack(np.repeat(each, sizes), ranges(0 * sizes, sizes), len(sizes), sizes.max())
    return Batch(
        np.empty((len(sizes), 0), np.int64), cells[None], sizes[None], branch, np.arange(len(branch))
    )
