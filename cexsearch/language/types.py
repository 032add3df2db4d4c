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
    def is_class(self) -> bool:
        return self.name == "class"

    @property
    def bare(self) -> Type:
        """For a class, that of its collection. Any other type is itself."""
        return set_of(self.member) if self.is_class else self

    @property
    def is_word(self) -> bool:
        return self in (WORD, PARTIAL_WORD)

    @property
    def is_label(self) -> bool:
        return self in (LABEL, LABEL_OR_NONE)

    @property
    def holds_words(self) -> bool:
        return self.is_set and self.member.is_word

    @property
    def has_labels(self) -> bool:
        """Whether such a value has a label or a word in it."""
        return self.is_label or self.is_word or any(part.has_labels for part in self.parts)

    @property
    def holds_concepts(self) -> bool:
        """Whether it is a class, or a collection of sets of points."""
        return self.is_set and self.member == POINTS

    @property
    def has_points(self) -> bool:
        """Whether renaming the points can change such a value."""
        return self in (POINT, TREE, WORD, PARTIAL_WORD) or any(part.has_points for part in self.parts)

    def __str__(self) -> str:
        if self in _WORDS:
            return _WORDS[self]
        if self.holds_words:
            return "a class of words" if self.member == WORD else "a class of partial words"
        if self.is_set:
            return f"a set whose members are each {self.member}"
        return f"a tuple of {len(self.parts)} items" if self.name == "tuple" else "a map"


def set_of(member: Type) -> Type:
    return Type("set", (member,))


def class_of(member: Type) -> Type:
    return Type("class", (member,))


def erased(kind: Type) -> Type:
    """The type that the parser leaves: a word is a set of cells, and None is a label."""
    if kind.is_word:
        return POINTS
    return LABEL if kind.is_label else Type(kind.name, tuple(map(erased, kind.parts)))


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
CLASS = class_of(POINTS)
LABEL = Type("label")
#: Only the parser has these. It leaves a word as a set of cells, and None as one more label: see `language.cells`.
LABEL_OR_NONE, WORD, PARTIAL_WORD = map(Type, ("label or None", "word", "partial word"))

_WORDS = {
    BOOL: "yes or no",
    NUMBER: "a number",
    POINT: "a point",
    LABEL: "a label",
    LABEL_OR_NONE: "a label or None",
    WORD: "a word",
    PARTIAL_WORD: "a partial word",
    TREE: "a tree",
    FAMILY: "an infinite class",
    POINTS: "a set of points",
    NUMBERS: "a set of numbers",
    COLLECTION: "a class",
    CLASS: "a class",
}
