"""Symmetries of words: permute the labels at each point, then rename the points. Each is a `Move` of the cells."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from cexsearch.model.moves import Move

Permutation = tuple[int, ...]


class WordMove(NamedTuple):
    #: Where each point goes.
    points: Permutation
    #: For each point, where its labels go.
    labels: tuple[Permutation, ...]

    @property
    def on_cells(self) -> Move:
        k = len(self.labels[0])
        return Move(
            tuple(k * image + y for image, ys in zip(self.points, self.labels, strict=True) for y in ys)
        )

    @staticmethod
    def of(move: Move, k: int) -> "WordMove | None":
        """None unless the move keeps the cells of each point together."""
        blocks = [move.images[first : first + k] for first in range(0, len(move.images), k)]
        if move.flips or any(len({cell // k for cell in block}) > 1 for block in blocks):
            return None
        labels = tuple(tuple(cell % k for cell in block) for block in blocks)
        return WordMove(tuple(block[0] // k for block in blocks), labels)


def renaming(points: Sequence[int], k: int) -> Move:
    return WordMove(tuple(points), (tuple(range(k)),) * len(points)).on_cells


def relabelling(labels: Sequence[int], n: int, at: Sequence[int] | None = None) -> Move:
    """At these points, or else at all."""
    same, chosen = tuple(range(len(labels))), range(n) if at is None else at
    return WordMove(tuple(range(n)), tuple(tuple(labels) if x in chosen else same for x in range(n))).on_cells


def _swaps(count: int) -> list[Permutation]:
    return [Move.swap(count, a, b).images for a, b in combinations(range(count), 2)]


@cache
def point_swaps(n: int, k: int) -> list[Move]:
    return [renaming(swap, k) for swap in _swaps(n)]


@cache
def label_swaps(n: int, k: int, apart: bool) -> list[Move]:
    """Of two labels: at one point, or else at all of them."""
    places = [[x] for x in range(n)] if apart else [list(range(n))]
    return [relabelling(swap, n, at) for at in places for swap in _swaps(k)]
