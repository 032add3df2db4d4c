"""Telling whether two classes are the same up to renaming, or up to renaming and flips."""

from collections.abc import Iterable
from itertools import permutations

import numpy as np

from cexsearch.model.classes import points_of
from cexsearch.model.moves import Move

#: A class on this many points fits in one machine word.
MAX_TABLE_POINTS = 6

#: A class whose points are partly placed: for each concept, in order, the placed bits and the bits left.
Rows = tuple[tuple[int, int], ...]


class Orbits:
    """The whole group as a table. A class is a word, whose highest bit is for the first concept."""

    def __init__(self, n: int, flips: bool) -> None:
        self.top = (1 << n) - 1
        self.flips = (1 << n) if flips else 1
        self.renamings = list(permutations(range(n)))
        renamed = np.array([[Move(images).set(h) for images in self.renamings] for h in range(1 << n)])
        images = (renamed[:, :, None] ^ np.arange(self.flips)).reshape(1 << n, -1)
        self.bits = np.uint64(1) << (self.top - images).astype(np.uint64)

    def improving(self, masks: list[int]) -> Move | None:
        """A move that takes the greatest class of the orbit to this one, unless this is the greatest."""
        best = int(self.bits[masks].sum(axis=0).argmax())
        if best == 0:
            return None
        images, flips = self.renamings[best // self.flips], best % self.flips
        back = Move(tuple(map(images.index, range(len(images)))))
        return Move(back.images, back.set(flips))

    def words(self, masks: list[int]) -> list[int]:
        """The classes of the orbit."""
        return sorted(set(self.bits[masks].sum(axis=0).tolist()))

    def masks(self, word: int) -> list[int]:
        return [self.top - place for place in points_of(word)]


def canonical(masks: Iterable[int], n: int, flips: bool) -> tuple[int, ...]:
    """The same for two classes exactly when they are equivalent.

    Points are placed one at a time. Only the placements whose sorted rows so far are least go on, and two
    placements that leave the same rows are one.
    """
    states: set[Rows] = {tuple(sorted((0, h) for h in masks))}
    flip_choices = (0, 1) if flips else (0,)
    for left in range(n, 0, -1):
        steps = {
            _place(rows, x, flip)
            for rows in states
            for x in _distinct_points(rows, left)
            for flip in flip_choices
        }
        least = min(map(_placed, steps))
        states = {rows for rows in steps if _placed(rows) == least}
    return _placed(states.pop())


def canonical_words(masks: Iterable[int], n: int, k: int, relabels: bool) -> tuple[int, ...]:
    """The same for words with n cells: up to renaming, and perhaps permuting each point's labels too.

    A point is chosen by bringing its cells to the low end, and they are all placed before the next.
    """
    states: set[Rows] = {tuple(sorted((0, h) for h in masks))}
    for left in range(n, 0, -1):
        if left % k == 0:
            states = {_to_the_front(rows, first, k) for rows in states for first in range(0, left, k)}
        choices = (left - 1) % k + 1 if relabels else 1
        steps = {_place(rows, x, 0) for rows in states for x in _distinct_points(rows, choices)}
        least = min(map(_placed, steps))
        states = {rows for rows in steps if _placed(rows) == least}
    return _placed(states.pop())


def _to_the_front(rows: Rows, first: int, k: int) -> Rows:
    """Move the k bits from `first` on, of what is left of each row, below the others."""
    moved = []
    for placed, rest in rows:
        below, point, above = rest & (1 << first) - 1, rest >> first & (1 << k) - 1, rest >> first + k
        moved.append((placed, above << first + k | below << k | point))
    return tuple(sorted(moved))


def _distinct_points(rows: Rows, left: int) -> Iterable[int]:
    """Of the points that are left, one for each column. Points with equal columns lead to the same rows."""
    by_column = {tuple((rest >> x) & 1 for _, rest in rows): x for x in range(left)}
    return by_column.values()


def _place(rows: Rows, x: int, flip: int) -> Rows:
    """Move bit x of what is left of each row to the end of its placed bits, flipped if `flip` is 1."""
    lower_bits = (1 << x) - 1
    moved = []
    for placed, rest in rows:
        bit = ((rest >> x) & 1) ^ flip
        above, below = rest >> (x + 1), rest & lower_bits
        moved.append((2 * placed + bit, (above << x) | below))
    return tuple(sorted(moved))


def _placed(rows: Rows) -> tuple[int, ...]:
    return tuple([placed for placed, _ in rows])
