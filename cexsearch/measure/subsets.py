"""Teaching sets on few points, from a table with one bit for each set of points."""

from collections.abc import Callable

import numpy as np

from cexsearch.measure.table import Table


def teacher(table: Table) -> Callable[[int, int], int]:
    """A function of i and V that gives a smallest set on which no concept of V agrees with concept i."""
    rows, high = np.array(table.rows), max(table.n - 6, 0)
    # The lowest six points of a set choose a bit, and the others a word.
    below = np.array([sum(1 << a for a in range(64) if a & b == a) for b in range(64)], np.uint64)
    layers = [np.uint64(sum(1 << a for a in range(64) if a.bit_count() == k)) for k in range(7)]
    sizes = np.bitwise_count(np.arange(1 << high))

    def teach(i: int, V: int) -> int:
        octets = np.frombuffer(V.to_bytes(table.size // 8 + 1, "little"), np.uint8)
        others = rows[np.flatnonzero(np.unpackbits(octets, bitorder="little"))]
        agree = others ^ rows[i] ^ ((64 << high) - 1)
        fails = np.zeros(1 << high, np.uint64)
        np.bitwise_or.at(fails, agree >> 6, below[agree & 63])
        for _ in range(high):  # close downwards at the top point, then rotate the points
            without, within = fails.reshape(2, -1)
            fails = np.empty_like(fails)
            fails[::2], fails[1::2] = without | within, within
        works, best = ~fails, sizes + 7
        for k in reversed(range(7)):
            np.copyto(best, sizes + k, where=works & layers[k] != 0)
        best[works == 0] = 255
        word = int(best.argmin())
        return word << 6 | int(works[word] & layers[best[word] - sizes[word]]).bit_length() - 1

    return teach
