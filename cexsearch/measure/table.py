"""A class as bit masks, by rows and by columns, and recursion that cannot overflow."""

from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from cexsearch.model.classes import Concept, ConceptClass, points_of
from cexsearch.model.errors import Undecided

MAX_ENTRIES = 1 << 32

T = TypeVar("T")
#: A recursive function written as a generator: `result = yield call`.
Recursion = Generator[Any, Any, T]


def run(call: Recursion[T]) -> T:
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as stop:
            stack.pop()
            result = stop.value
    value: T = result
    return value


def holders(H: ConceptClass) -> list[list[int]]:
    """For each point, the positions of the concepts that hold it."""
    found: list[list[int]] = [[] for _ in range(H.points)]
    for i, h in enumerate(H):
        for x in h:
            found[x].append(i)
    return found


def pack(places: Iterable[int], width: int) -> int:
    octets = bytearray(width // 8 + 1)
    for i in places:
        octets[i >> 3] |= 1 << (i & 7)
    return int.from_bytes(octets, "little")


class Table:
    """Bit i of a column stands for `concepts[i]`, and bit j of a row for `points[j]`. Of points with equal
    columns only the first is kept."""

    def __init__(self, H: ConceptClass) -> None:
        if H.points * len(H) > MAX_ENTRIES:
            raise Undecided(f"this needs the whole 0/1 matrix, and stops at {MAX_ENTRIES:,} entries")
        first: dict[int, int] = {}
        for x, column in enumerate(holders(H)):
            first.setdefault(pack(column, len(H)), x)
        self.concepts = H.concepts
        self.columns, self.points = list(first), list(first.values())
        self.n, self.size = len(first), len(H)
        self.all_points, self.all_concepts = (1 << self.n) - 1, (1 << self.size) - 1

    @cached_property
    def rows(self) -> list[int]:
        number = {x: j for j, x in enumerate(self.points)}
        return [pack((number[x] for x in h if x in number), self.n) for h in self.concepts]

    @cached_property
    def literals(self) -> list[int]:
        """At j the concepts that hold `points[j]`, and at n + j those that do not."""
        return self.columns + [column ^ self.all_concepts for column in self.columns]

    def named(self, row: int) -> Concept:
        return frozenset(self.points[j] for j in points_of(row))


def top(mask: int) -> int:
    """The place of the highest bit."""
    return mask.bit_length() - 1


def maximal_sets(sets: Iterable[int]) -> Iterator[int]:
    """Those inside no other, the largest first."""
    kept: list[int] = []
    for s in sorted(sets, key=int.bit_count, reverse=True):
        if all(s & other != s for other in kept):
            kept.append(s)
            yield s
