"""What the searches for `left > right` say about the order of some numbers."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from cexsearch.model.results import FORMAT, Displayed, Result
from cexsearch.model.words import Kind

#: What the sentences in `rests_on` start with, for a `none` that follows from two others.
TRANSITIVITY = "transitivity"

#: Expressions that are equal on every class of the scope.
Group = tuple[str, ...]


class Pair(NamedTuple):
    """A search for a class on which the left exceeds the right."""

    left: str
    right: str
    result: Result

    @staticmethod
    def of(result: Result) -> "Pair":
        """From a result of `compare`."""
        return Pair(result.extra["compare"]["left"], result.extra["compare"]["right"], result)

    def to_json(self) -> dict[str, Any]:
        return {"left": self.left, "right": self.right} | self.result.to_json()


class Place(NamedTuple):
    """Where an expression stands. Those above it are at least as large, and not shown to be equal."""

    equals: list[str]
    nearest_above: list[str]
    nearest_below: list[str]
    above: list[str]
    below: list[str]
    incomparable: list[str]


@dataclass(repr=False)
class Comparison(Displayed):
    #: The module of `show` that prints it.
    shown_by = "orders"

    #: As the user gave them. One alone was compared with the library.
    expressions: list[str]
    where: str | None
    searched: list[Pair]
    #: What was kept on the disk, and where.
    notes: list[str] = field(default_factory=list)

    @property
    def pairs(self) -> list[Pair]:
        """Those that were asked for."""
        return [pair for pair in self.searched if self._was_asked(pair)]

    @property
    def between(self) -> list[Pair]:
        """Those of two library names, searched to tell which neighbours are the nearest."""
        return [pair for pair in self.searched if not self._was_asked(pair)]

    def _was_asked(self, pair: Pair) -> bool:
        return pair.left in self.expressions or pair.right in self.expressions

    @property
    def settled(self) -> bool:
        return all(pair.result.settled for pair in self.pairs)

    @cached_property
    def results(self) -> dict[tuple[str, str], Result]:
        return {(left, right): result for left, right, result in self.searched}

    def __getitem__(self, sides: tuple[str, str]) -> Result:
        return self.results[sides]

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.expressions, *(name for sides in self.results for name in sides)]))

    @property
    def points(self) -> list[int]:
        """The scope that every pair has. One that names a point lacks the counts that are too small for it."""
        scopes = [set(result.scope["points"]) for result in self.results.values()]
        return sorted(set.intersection(*scopes))

    @property
    def kind(self) -> Kind:
        return self.searched[0].result.kind

    def _has(self, left: str, right: str, status: str) -> bool:
        return (left, right) in self.results and self.results[left, right].status == status

    @cached_property
    def _at_least(self) -> dict[str, set[str]]:
        """For each name, those that are at least as large throughout the scope."""
        larger = {a: {a} | {b for b in self.names if self._has(a, b, "none")} for a in self.names}
        for middle in self.names:
            for name in self.names:
                if middle in larger[name]:
                    larger[name] |= larger[middle]
        return larger

    def at_most(self, a: str, b: str) -> bool:
        return b in self._at_least[a]

    def _is_below(self, a: str, b: str) -> bool:
        return self.at_most(a, b) and not self.at_most(b, a)

    @cached_property
    def groups(self) -> list[Group]:
        equal = (
            tuple(b for b in self.names if self.at_most(a, b) and self.at_most(b, a)) for a in self.names
        )
        return list(dict.fromkeys(equal))

    @cached_property
    def steps(self) -> list[tuple[Group, Group]]:
        """Each group with each of those just above it: none is known to lie between them."""
        above = {g: [h for h in self.groups if self._is_below(g[0], h[0])] for g in self.groups}
        return [
            (low, high)
            for low in self.groups
            for high in above[low]
            if not any(self._is_below(middle[0], high[0]) for middle in above[low])
        ]

    @cached_property
    def incomparable(self) -> list[tuple[str, str]]:
        """Of the pairs that were asked for, those in which each side exceeds the other on some class."""
        asked = {(pair.left, pair.right) for pair in self.pairs if pair.result.witness}
        return [(a, b) for a, b in combinations(self.names, 2) if {(a, b), (b, a)} <= asked]

    def place(self, name: str) -> Place:
        (own,) = (group for group in self.groups if name in group)
        return Place(
            equals=[other for other in own if other != name],
            nearest_above=[other for low, high in self.steps if low == own for other in high],
            nearest_below=[other for low, high in self.steps if high == own for other in low],
            above=[other for other in self.names if self._is_below(name, other)],
            below=[other for other in self.names if self._is_below(other, name)],
            incomparable=[b if a == name else a for a, b in self.incomparable if name in (a, b)],
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "where": self.where,
            "points": self.points,
            "pairs": [pair.to_json() for pair in self.pairs],
            "places": {name: self.place(name)._asdict() for name in self.expressions},
            "between": [pair.to_json() for pair in self.between],
            "notes": self.notes,
        }
