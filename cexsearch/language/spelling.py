"""From sets of cells back to words, for values that are shown."""

from typing import Any, NamedTuple

from cexsearch.language.labels import spelt
from cexsearch.language.operators.words import UNDEFINED
from cexsearch.language.tree import Node, Undefined
from cexsearch.language.types import CLASS, WORD, Type
from cexsearch.language.values import Map
from cexsearch.model.errors import InputError
from cexsearch.model.words import Kind, WordClass, as_kind


class Spelling(NamedTuple):
    #: As the text has it.
    type: Type
    kind: Kind

    def of(self, value: Any, cells: int) -> Any:
        """H has so many cells. A partial word is shown on at least as many points as H has."""
        written, k = self.type, self.kind.labels
        if not written.has_labels:
            return value
        if written.is_label:
            return None if value == UNDEFINED else value
        if written.is_word:
            used = max(value, default=-1) // k + 1
            return self.kind.word(value, used if written == WORD else max(used, cells // k))
        parts = [Spelling(part, self.kind) for part in written.parts]
        if written.is_class and value:
            return WordClass.from_cells(value.as_class, self.kind)
        if written.is_set:
            return frozenset(parts[0].of(member, cells) for member in value)
        if written.name == "map":
            return Map((parts[0].of(key, cells), parts[1].of(image, cells)) for key, image in value.items())
        return tuple(part.of(item, cells) for part, item in zip(parts, value, strict=True))


class Spelt(Node):
    """The value of a whole expression, by the `Spelling` that is its label. X may follow it."""

    total = True

    @property
    def type(self) -> Type:
        written: Type = self.label.type
        return written

    def compute(self, *values: Any) -> Any:
        value, *domain = values
        shown = self.label.of(value, len(domain[0]) if domain else 0)
        return "None" if shown is None else shown  # as a whole value, None would read as undecided


class Gathered(Node):
    """A set of tuples, as a class that has the labels that it uses."""

    __match_args__ = ("part",)
    part: Node

    @property
    def type(self) -> Type:
        return CLASS

    def compute(self, *values: Any) -> Any:
        items = self.part.type.member.parts
        if any(y < 0 for word in values[0] for y, item in zip(word, items, strict=True) if not item.is_label):
            raise Undefined("a label is a whole number from 0; write None where a word is undefined")
        try:
            return as_kind(WordClass(map(spelt, values[0])))
        except InputError as error:
            raise Undefined(str(error)) from None
