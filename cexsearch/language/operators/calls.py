"""Calls that stay calls: of the library, of recursive definitions, and of Python functions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from cexsearch.language.extents import Extent
from cexsearch.language.tree import ANYHOW, RISES, TRUE, H, Node
from cexsearch.language.types import Type
from cexsearch.model.words import Kind

if TYPE_CHECKING:
    from cexsearch.language.definitions import Definition


class Call(Node):
    """A definition, which is its label, applied to a class and then to its other arguments."""

    __match_args__ = ("definition", "cls")
    is_costly = True

    @property
    def definition(self) -> Definition:
        definition: Definition = self.label
        return definition

    @property
    def cls(self) -> Node:
        return self.args[0]

    @property
    def type(self) -> Type:
        return self.definition.type

    @cached_property
    def uses_class(self) -> bool:
        """A name such as `points` looks only at the points."""
        if self.definition.in_library and self.args == (H,) and self.definition.allows_empty:
            return self.definition.body.uses_class
        return any(arg.uses_class for arg in self.args)

    @cached_property
    def words(self) -> Kind | None:
        is_about_a_literal = not self.cls.free  # which may be of another kind than H
        if self.definition.kind.is_binary or is_about_a_literal:
            return next((arg.words for arg in self.args if arg.words), None)
        return self.definition.kind

    def hazards(self) -> Iterator[Node]:
        """The library is defined on every class. `passes.hazards` looks inside other definitions."""
        if not self.definition.in_library:
            yield TRUE

    @cached_property
    def unfolded(self) -> Node:
        """The body, with the arguments written in."""
        variables = (variable.id for variable in self.definition.variables)
        return self.definition.body.substitute(dict(zip(variables, self.args, strict=True)))


class Applied(Node):
    """An operator of the library, whose name is its label, written out as its one argument. It only marks the
    place, so that its value can be shown with a reason."""

    __match_args__ = ("part",)
    part: Node
    total = renames = True
    signs = (RISES,)

    @property
    def type(self) -> Type:
        return self.part.type

    def compute(self, *values: Any) -> Any:
        return values[0]

    def extent(self, *extents: Extent) -> Extent:
        return extents[0]


class Predicate(NamedTuple):
    """A Python function in a query, with the invariances that its author declares."""

    name: str
    renaming: bool = False
    flips: bool = False
    #: How its truth answers when concepts are added.
    trend: int = ANYHOW


class Python(Node):
    """A Python function applied to a class. Its label is the `Predicate` and the type that it is read as; and then, for
    a class of words, their kind."""

    __match_args__ = ("cls",)
    cls: Node
    total = is_costly = True

    @cached_property
    def words(self) -> Kind | None:
        return self.label[2] if len(self.label) > 2 else None

    @property
    def predicate(self) -> Predicate:
        predicate: Predicate = self.label[0]
        return predicate

    @property
    def type(self) -> Type:
        kind: Type = self.label[1]
        return kind


def reached(node: Node) -> Iterator[Node]:
    """Every node of an expression, and of the user's definitions that it leads to."""
    met: set[Definition] = set()
    roots = [node]
    while roots:
        for part in roots.pop().walk():
            yield part
            if isinstance(part, Call) and not part.definition.in_library and part.definition not in met:
                met.add(part.definition)
                roots.append(part.definition.body)
