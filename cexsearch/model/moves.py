"""Symmetries of the cube: rename the points, then flip some."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import TypeVar

from cexsearch.model.classes import mask_of, points_of

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Move:
    #: Where each point goes.
    images: tuple[int, ...]
    flips: int = 0

    @staticmethod
    def swap(n: int, x: int, y: int, flips: int = 0) -> Move:
        return Move(tuple({x: y, y: x}.get(z, z) for z in range(n)), flips)

    @cached_property
    def set(self) -> Callable[[int], int]:
        """The image of a set of points, which flips leave alone."""
        if len(self.images) > 14:
            return lambda A: mask_of(self.images[x] for x in points_of(A))
        table = [0]
        for image in self.images:
            table += [A | 1 << image for A in table]
        return table.__getitem__

    def concept(self, h: int) -> int:
        return self.set(h) ^ self.flips

    def sample(self, A: int, p: int) -> tuple[int, int]:
        B = self.set(A)
        return B, self.set(p) ^ (B & self.flips)

    def then(self, other: Move) -> Move:
        flips = mask_of(other.images[x] for x in points_of(self.flips)) ^ other.flips
        return Move(tuple(other.images[x] for x in self.images), flips)


@cache
def simple_moves(n: int, flips: bool) -> list[Move]:
    """Each swap of two points; with flips, also each flip, and each swap that flips both its points."""
    moves = [Move.swap(n, x, x, 1 << x) for x in range(n) if flips]
    for x, y in combinations(range(n), 2):
        moves += [Move.swap(n, x, y, both) for both in (0, 1 << x | 1 << y)[: 1 + flips]]
    return moves


@cache
def generators(n: int, flips: bool) -> list[Move]:
    """Three moves at most that generate all renamings, and flips too if asked."""
    rotation = Move(tuple((x + 1) % n for x in range(n)))
    return [rotation, Move.swap(n, 0, min(1, n - 1)), *([Move.swap(n, 0, 0, 1)] if flips else [])]


def orbit(start: T, moves: Sequence[Move], act: Callable[[T, Move], T], limit: int) -> list[T]:
    """The images of `start` under the group that the moves generate, or the first `limit` of them."""
    found, met = [start], {start}
    for item in found:
        for move in moves:
            if (image := act(item, move)) not in met:
                if len(found) == limit:
                    return found
                met.add(image)
                found.append(image)
    return found


def group_of(moves: Sequence[Move], limit: int) -> list[Move]:
    return orbit(Move(tuple(range(len(moves[0].images)))), moves, Move.then, limit)


def move_class(masks: Iterable[int], move: Move) -> frozenset[int]:
    return frozenset(map(move.concept, masks))
