"""What is known of the points of a smallest witness."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple


class Bound(NamedTuple):
    #: If the query has a witness, it has one on this many points or fewer. `inf` if no bound is known.
    points: Any
    #: Why, as a clause; or else why no bound is known.
    argument: str
    #: The sentences for the facts that it rests on.
    trusted: frozenset[str] = frozenset()

    def is_covered_by(self, none_on: Iterable[int], least: int) -> bool:
        """`least` is the fewest points on which the query makes sense."""
        counts = {n for n in none_on if least <= n <= self.points}
        return bool(self.points < inf and len(counts) == self.points - least + 1)

    @property
    def sentence(self) -> str:
        return f"a smallest witness would have at most {points_text(self.points)}: {self.argument}"


def points_text(count: int) -> str:
    return "1 point" if count == 1 else f"{count:,} points"
