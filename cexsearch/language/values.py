"""The values of expressions, where Python has none that fits. Other sets are frozensets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.findings import rank


class Concepts(frozenset[Concept]):
    """A class in the middle of an evaluation: quick to make, and perhaps empty."""

    __slots__ = ("_whole", "points")
    points: int
    _whole: ConceptClass | None

    def __new__(cls, concepts: Iterable[Concept], points: int = 1) -> Concepts:
        self = super().__new__(cls, concepts)
        self.points, self._whole = points, None
        return self

    @staticmethod
    def of(H: ConceptClass) -> Concepts:
        concepts = Concepts(H.concepts, H.points)
        concepts._whole = H
        return concepts

    @property
    def as_class(self) -> ConceptClass:
        if self._whole is None:
            self._whole = ConceptClass(self, self.points)
        return self._whole

    def __eq__(self, other: object) -> bool:
        """As members of a set, or as arguments of a call, classes on different points differ."""
        return frozenset.__eq__(self, other) is True and self.points == getattr(other, "points", self.points)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = frozenset.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return Concepts, (list(self), self.points)


class Map(dict[Any, Any]):
    """A map, an order or a distribution. It is never changed once it is made."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def in_order(items: Iterable[Any]) -> list[Any]:
    """Values of one type, in an order that depends on nothing else."""
    return sorted(items, key=rank)
