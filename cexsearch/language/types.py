"""The types of expressions."""

from __future__ import annotations

from typing import NamedTuple


class Type(NamedTuple):
    name: str
    #: A set has the type of its members, a tuple those of its items, and a map those of its keys and values.
    parts: tuple[Type, ...] = ()

    @property
    def is_set(self) -> bool:
        """Whether a loop can run over it."""
        return self.name in ("set", "class")

    @property
    def member(self) -> Type:
        return self.parts[0]

    @property
    def holds_concepts(self) -> bool:
        """Whether it is a class, or a collection of sets of points."""
        return self.is_set and self.member == POINTS

    @property
    def has_points(self) -> bool:
        """Whether renaming the points can change such a value."""
        return self in (POINT, TREE) or any(part.has_points for part in self.parts)

    def __str__(self) -> str:
        if self in _WORDS:
            return _WORDS[self]
        if self.is_set:
            return f"a set whose members are each {self.member}"
        return f"a tuple of {len(self.parts)} items" if self.name == "tuple" else "a map"


def set_of(member: Type) -> Type:
    return Type("set", (member,))


def tuple_of(*items: Type) -> Type:
    return Type("tuple", items)


def map_of(key: Type, value: Type) -> Type:
    return Type("map", (key, value))


BOOL, NUMBER, POINT, TREE, FAMILY = map(Type, ("bool", "number", "point", "tree", "family"))
POINTS = set_of(POINT)
NUMBERS = set_of(NUMBER)
#: Sets of points, with no word on what points there are.
COLLECTION = set_of(POINTS)
#: A collection together with the points that it lives on. It may stand wherever a collection does.
CLASS = Type("class", (POINTS,))

_WORDS = {
    BOOL: "yes or no",
    NUMBER: "a number",
    POINT: "a point",
    TREE: "a tree",
    FAMILY: "an infinite class",
    POINTS: "a set of points",
    NUMBERS: "a set of numbers",
    COLLECTION: "a class",
    CLASS: "a class",
}
