"""Finite concept classes."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from cexsearch.model import display
from cexsearch.model.errors import InputError

Concept = frozenset[int]

MAX_POINTS = 2_000_000


def mask_of(points: Iterable[int]) -> int:
    """A set of distinct points as a bit mask: bit x stands for point x."""
    return sum(1 << x for x in points)


def points_of(mask: int) -> list[int]:
    """The points of a bit mask, in order."""
    points = []
    while mask:
        lowest = mask & -mask
        points.append(lowest.bit_length() - 1)
        mask ^= lowest
    return points


def set_text(points: Iterable[Any]) -> str:
    return "{" + ", ".join(map(str, sorted(points))) + "}"


class ConceptClass:
    """A nonempty set of distinct subsets (concepts) of the points 0, ..., `points` - 1.

    `concepts` is a tuple of frozensets, in the order of their bit masks. `point_names` and
    `concept_names` are for display, and `merged` counts the repeats that were dropped;
    equality ignores all three.
    """

    def __init__(
        self,
        concepts: Iterable[Iterable[int]],
        points: int | None = None,
        *,
        point_names: Sequence[str] | None = None,
        concept_names: Sequence[str] | None = None,
    ) -> None:
        try:
            rows = [frozenset(map(operator.index, concept)) for concept in concepts]
            points = None if points is None else operator.index(points)
        except TypeError as error:
            raise InputError(
                f"a class is a list of sets of whole numbers, like [{{0}}, {{0, 1}}]: {error}"
            ) from None
        if not rows:
            raise InputError("a class needs at least one concept; {{}} holds just the empty one")
        used = frozenset().union(*rows)
        self.points: int = max(used, default=0) + 1 if points is None else points
        if not 1 <= self.points <= MAX_POINTS:
            raise InputError(f"a class has from 1 to {MAX_POINTS:,} points, not {self.points}")
        if outside := [x for x in used if not 0 <= x < self.points]:
            raise InputError(f"point {min(outside)} is outside the points 0..{self.points - 1}")
        self.concepts: tuple[Concept, ...] = tuple(sorted(set(rows), key=lambda h: sorted(h, reverse=True)))
        self.merged = len(rows) - len(self.concepts)
        self.point_names = None if point_names is None else tuple(point_names)
        self.concept_names: tuple[str, ...] | None = None
        if concept_names is not None:
            first_name = dict(zip(reversed(rows), reversed(concept_names), strict=True))
            self.concept_names = tuple(first_name[h] for h in self.concepts)

    @classmethod
    def from_masks(cls, masks: Iterable[int], points: int) -> ConceptClass:
        return cls(map(points_of, masks), points)

    @cached_property
    def masks(self) -> tuple[int, ...]:
        """The concepts as bit masks, increasing."""
        return tuple(map(mask_of, self.concepts))

    @cached_property
    def words(self) -> tuple[tuple[int, ...], ...]:
        """The concepts as tuples of 0 and 1."""
        return tuple(tuple(int(x in h) for x in range(self.points)) for h in self.concepts)

    @cached_property
    def members(self) -> frozenset[Concept]:
        return frozenset(self.concepts)

    @cached_property
    def domain(self) -> Concept:
        """X, the set of all points."""
        return frozenset(range(self.points))

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    def __len__(self) -> int:
        return len(self.concepts)

    def __contains__(self, concept: Iterable[int]) -> bool:
        return frozenset(concept) in self.members

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConceptClass) and (self.points, self.members) == (
            other.points,
            other.members,
        )

    def __hash__(self) -> int:
        return hash(self.members)

    def __str__(self) -> str:
        """The class as a literal of the query language."""
        return "{" + ", ".join(map(set_text, self.concepts)) + "}"

    def __repr__(self) -> str:
        shown = ", ".join(str(sorted(h)) for h in self.concepts[:50]) + (", ..." if len(self) > 50 else "")
        return f"ConceptClass([{shown}], points={self.points})"

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def to_json(self) -> dict[str, Any]:
        return {"points": self.points, "concepts": [sorted(h) for h in self.concepts]}
