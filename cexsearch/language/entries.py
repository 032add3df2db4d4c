"""The library's entries. Each is read from its text in `cexsearch/library/` when it is first needed."""

from __future__ import annotations

import builtins
import os
from collections.abc import Callable
from functools import cache, cached_property
from math import inf
from typing import Any, NamedTuple

from cexsearch.language.definitions import REMARKS, Declared, Definition
from cexsearch.language.operators.linear import Characteristic
from cexsearch.language.operators.numbers import Checked
from cexsearch.language.tree import Node, Var
from cexsearch.language.types import (
    BOOL,
    COLLECTION,
    NUMBER,
    PARTIAL_WORD,
    POINTS,
    TREE,
    Type,
    erased,
    set_of,
)
from cexsearch.language.written import Decorator, Function, definitions_in
from cexsearch.model.words import BINARY, Kind

FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "library")
#: Each topic is a file. These are listed first, in this order, and any others after them.
_ORDER = "shattering cubes basic teaching lessons compression schemes queries graph algebraic structure separability"
#: The topic whose definitions take a number as a function of the class. They are written out in their place.
OPERATORS = "operators"
#: The topic whose texts are for classes of words. On a binary class, any other topic's text of the name goes first.
WORDS = "words"
#: What `@only` may say of an entry of that topic. Its facts, too, are stated for just those kinds.
RESTRICTIONS: dict[str, Callable[[Kind], bool]] = {
    "total classes": lambda kind: not kind.partial,
    "classes with at most two labels": lambda kind: kind.labels <= 2,
}
MAX_PARAMETER = 10_000


class Parameter(NamedTuple):
    type: Type
    #: For a number: the least, the greatest, and whether it is whole.
    allowed: tuple[Any, Any, bool] | None = None
    #: The operator that holds a number to that.
    check: builtins.type[Checked] = Checked


#: The annotations of parameters.
PARAMETERS = {
    "Count": Parameter(NUMBER, (0, MAX_PARAMETER, True)),
    "Length": Parameter(NUMBER, (1, MAX_PARAMETER, True)),
    "Chance": Parameter(NUMBER, (0, inf, False)),
    "Characteristic": Parameter(NUMBER, (0, MAX_PARAMETER, True), Characteristic),
    "Points": Parameter(POINTS),
    "Tree": Parameter(TREE),
    "Collection": Parameter(COLLECTION),
    "Words": Parameter(set_of(PARTIAL_WORD)),
}
#: The annotations of values.
VALUES = {
    "bool": "yes or no",
    "int": "whole number",
    "Fraction": "fraction",
    "int | inf": "whole number, possibly infinite",
}


class Entry(Definition):
    """A name of the library. One that has a meaning both with and without parameters is two entries."""

    in_library = True

    def __init__(self, written: Function, topic: str, kind: Kind = BINARY) -> None:
        self.written, self.topic, self.kind = written, topic, kind
        self.is_of_words = topic == WORDS
        *notes, self.returns = written.annotations
        self.accepts = [PARAMETERS[note] for note in notes]
        parameters = tuple(
            Var(f"{name}#{written.name}", erased(accepted.type))
            for name, accepted in zip(written.parameters, self.accepts, strict=True)
        )
        self.allows_empty = self.remark("allows_empty") is not None
        self.may_be_infinite = "inf" in self.returns
        key = written.name, len(parameters), kind
        super().__init__(written.name, parameters, BOOL if self.returns == "bool" else NUMBER, key)

    @cached_property
    def body(self) -> Node:  # type: ignore[override]
        from cexsearch.language.parse import parse_entry

        return parse_entry(self)

    @cached_property
    def facts(self) -> Declared:  # type: ignore[override]
        from cexsearch.language.declaring import parse_facts
        from cexsearch.language.names import resolve

        return parse_facts(
            self.name, tuple(d for d in self.written.decorators if d.name not in REMARKS), resolve
        )

    def remark(self, name: str) -> Decorator | None:
        return next((each for each in self.written.decorators if each.name == name), None)

    @property
    def applies(self) -> bool:
        """Whether it has a meaning on classes of its kind."""
        return (only := self.remarked("only")) is None or RESTRICTIONS[only](self.kind)

    def __reduce__(self) -> tuple[Any, ...]:
        return entry, self._key


class Text(NamedTuple):
    topic: str
    text: str


def _sources(folder: str) -> dict[str, str]:
    """The text of each module of a package."""
    found = {}
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py") and name[0].isalpha():
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                found[name.removesuffix(".py")] = file.read()
    return found


@cache
def _texts(of_words: bool) -> dict[str, list[Text]]:
    """The formatter leaves two empty lines around a `def`, so none need be parsed here."""
    found: dict[str, list[Text]] = {}
    sources = _sources(FOLDER)
    for topic in dict.fromkeys([*_ORDER.split(), *sources]):
        if (topic == WORDS) == of_words:
            for text in sources.get(topic, "").split("\n\n\n")[1:]:
                name = text.partition("def ")[2].partition("(")[0]
                found.setdefault(name, []).append(Text(topic, text))
    return found


def texts(of_words: bool = False) -> dict[str, list[Text]]:
    """The text of each name for binary classes, or for classes of words.

    A name that starts with `_` is a helper: only the library uses it, and it is written out in its place.
    """
    return _texts(of_words)


def names(kind: Kind = BINARY) -> list[str]:
    """Those of the entries for this kind of class. The names of words work on binary classes too, but say nothing
    new there, and are not listed."""
    if not kind.is_binary:
        return [name for name in word_names() if all(each.applies for each in forms(name, kind).values())]
    return [name for name, (text, *_) in texts().items() if name[0] != "_" and text.topic != OPERATORS]


def word_names() -> list[str]:
    """Those that have a text for some classes of words."""
    return [name for name in texts(of_words=True) if name[0] != "_"]


def operators() -> list[str]:
    return [name for name, (text, *_) in texts().items() if text.topic == OPERATORS]


def namesakes(folder: str) -> dict[str, str]:
    """For each name that is also a function in a module of this package, that module. Nothing is imported."""
    known, found = set(names()), {}
    for module, source in _sources(folder).items():
        for rest in source.split("\ndef ")[1:]:
            if (name := rest.partition("(")[0]) in known:
                assert name not in found, f"`{name}` is in two modules of {folder}"
                found[name] = module
    return found


def _function(text: Text) -> Function:
    (function,) = definitions_in(text.text)
    assert isinstance(function, Function)
    return function


def _texts_of(name: str, kind: Kind) -> list[Text]:
    return texts(of_words=not (kind.is_binary and name in texts()))[name]


@cache
def written_out(name: str, of_words: bool = False) -> Function:
    """A helper or an operator."""
    return _function(texts(of_words)[name][0])


@cache
def _forms(name: str, kind: Kind) -> dict[int, Entry]:
    found = (Entry(_function(text), text.topic, kind) for text in _texts_of(name, kind))
    return {len(each.parameters): each for each in found}


def forms(name: str, kind: Kind = BINARY) -> dict[int, Entry]:
    """The entries of a name, by how many parameters they take."""
    return _forms(name, kind)


def entry(name: str, parameters: int = 0, kind: Kind = BINARY) -> Entry:
    return forms(name, kind)[parameters]


def entries(kind: Kind = BINARY) -> list[Entry]:
    return [each for name in names(kind) for each in forms(name, kind).values()]
