"""The typed tree of an expression. Each operator is a subclass of `Node`, in `language.operators`.

An operator states its type and its value, and then what else is known of it. Whatever it leaves unsaid is
taken at its safest: it may be undefined, any change of an argument may change it in any way, no renaming or
flip leaves it alone, and its value has no bound.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

from cexsearch.language.extents import UNKNOWN, Extent, counting, hull, of_class
from cexsearch.language.types import BOOL, CLASS, NUMBER, Type
from cexsearch.model.arithmetic import is_whole
from cexsearch.model.errors import Place
from cexsearch.model.words import Kind

#: Tells a variable from all others. It starts with the name that was typed.
VarId = str
#: How a value answers when an argument grows. For yes or no, growing is becoming true; for a set, gaining members.
RISES, FALLS, ANYHOW = 1, -1, 0

NOWHERE = Place("", 0, 0)
Built = TypeVar("Built", bound="Node")


class Undefined(Exception):
    """An operator has no value for these arguments. The evaluator adds the place."""


class Node:
    """Nodes never change, and are equal when they are built alike, wherever they were typed."""

    #: The names of the arguments, unless there may be any number of them.
    __match_args__: ClassVar[tuple[str, ...]] = ("args",)
    #: It has a value whenever its arguments do.
    total: ClassVar[bool] = False
    #: Renaming the points in all its arguments renames them in its value.
    renames: ClassVar[bool] = False
    #: It looks at the points that a class among its arguments lives on, and not only at the concepts.
    reads_points: ClassVar[bool] = True
    #: Its arguments are sets or their members, of which it asks only which are equal.
    only_compares: ClassVar[bool] = False
    #: The order of its arguments does not matter.
    commutes: ClassVar[bool] = False
    #: For each argument in turn: RISES, FALLS or ANYHOW.
    signs: ClassVar[tuple[int, ...]] = ()

    #: Those of `__match_args__` that are simply its first arguments.
    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(name for name in cls.__match_args__ if name != "args" and not hasattr(cls, name))

    def __init__(self, *args: Node, label: Any = None, place: Place = NOWHERE) -> None:
        """`label` is whatever the operator holds besides its arguments."""
        self.args, self.label, self.place = args, label, place
        vars(self).update(zip(self._fields, args, strict=False))
        self._hash = hash((self.__class__.__name__, args, label))

    @property
    def type(self) -> Type:
        raise NotImplementedError

    def compute(self, *values: Any) -> Any:
        """Its value, from those of all its arguments."""
        raise NotImplementedError

    def hazards(self) -> Iterable[Node]:
        """Statements about its arguments, one of which holds whenever it has no value."""
        return () if self.total else (TRUE,)

    def sign(self, position: int, extents: Callable[[Node], Extent]) -> int:
        """How it answers when this argument grows."""
        return self.signs[position] if position < len(self.signs) else ANYHOW

    def extent(self, *extents: Extent) -> Extent:
        """Bounds on its value, from those on its arguments."""
        return counting(0, 1) if self.type == BOOL else UNKNOWN

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Node) or self._hash != other._hash or self.__class__ is not other.__class__:
            return False
        return bool(self.label == other.label and self.args == other.args)

    def __repr__(self) -> str:
        parts = [*map(repr, self.args), *([] if self.label is None else [repr(self.label)])]
        return f"{self.__class__.__name__}({', '.join(parts)})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Hashes differ from one process to the next, so a node is built afresh."""
        return _build, (self.__class__, self.args, self.label, self.place)

    def at(self, place: Place) -> Self:
        return _build(self.__class__, self.args, self.label, place)

    def with_args(self, args: Iterable[Node]) -> Self:
        args = tuple(args)
        if len(args) == len(self.args) and all(new is old for new, old in zip(args, self.args, strict=True)):
            return self
        return _build(self.__class__, args, self.label, self.place)

    def map(self, change: Callable[[Node], Node]) -> Self:
        """The same operator, with each argument changed."""
        return self.with_args(map(change, self.args))

    def walk(self) -> Iterator[Node]:
        """This node and all below it, but not the bodies of the definitions that it calls."""
        stack: list[Node] = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.args)

    def replace(self, old: Node, new: Node) -> Node:
        """With `new` wherever `old` stands. The free variables of both must not be bound in this node."""
        if self == old:
            return new
        return self.map(lambda arg: arg.replace(old, new)) if old.free <= self.free else self

    def substitute(self, values: Mapping[VarId, Node]) -> Node:
        """With expressions in place of free variables."""
        if self.free.isdisjoint(values):
            return self
        return self.map(lambda arg: arg.substitute(values))

    @cached_property
    def free(self) -> frozenset[VarId]:
        """The variables that it uses and does not bind. H is one of them."""
        return frozenset().union(*(arg.free for arg in self.args))

    @cached_property
    def uses_class(self) -> bool:
        """Whether it depends on the concepts of H, and not only on its points."""
        return any(arg.uses_class for arg in self.args)

    @cached_property
    def words(self) -> Kind | None:
        """If some part of it takes sets of points for words: their kind."""
        return next((arg.words for arg in self.args if arg.words), None)

    @property
    def is_closed(self) -> bool:
        """Whether it depends on nothing but H."""
        return self.free <= H.free

    @property
    def is_fixed(self) -> bool:
        """Whether the number of points is enough to know its value."""
        return self.is_closed and not self.uses_class

    @cached_property
    def may_fail(self) -> bool:
        """Whether it or a part of it could be undefined, so that a guard before it must stay before it."""
        return any(arg.may_fail for arg in self.args) or any(True for _ in self.hazards())

    @cached_property
    def bulk(self) -> tuple[int, int]:
        """How many terms it has when written out, and how deeply they are nested."""
        below = [arg.bulk for arg in self.args]
        return 1 + sum(terms for terms, _ in below), 1 + max((depth for _, depth in below), default=0)

    @cached_property
    def is_costly(self) -> bool:
        """Whether it takes more than a few steps, so that its value is worth remembering."""
        return self.type.holds_concepts or any(arg.is_costly for arg in self.args)


def _build(operator: type[Built], args: Sequence[Node], label: Any, place: Place) -> Built:
    node = object.__new__(operator)
    Node.__init__(node, *args, label=label, place=place)
    return node


class Const(Node):
    """A value that was written out. A class is held as a `ConceptClass`, and any other set as a frozenset."""

    __match_args__ = ("value",)
    total = True
    is_costly = False

    def __init__(self, value: Any, kind: Type, place: Place = NOWHERE, labels: int | None = None) -> None:
        """`labels` is for a given class of words, which may have more than it uses."""
        super().__init__(label=(kind, value, labels), place=place)

    @property
    def labels(self) -> int | None:
        labels: int | None = self.label[2]
        return labels

    @property
    def value(self) -> Any:
        return self.label[1]

    @property
    def type(self) -> Type:
        kind: Type = self.label[0]
        return kind

    def __repr__(self) -> str:
        return repr(self.value)

    def extent(self, *extents: Extent) -> Extent:
        return self._extent

    @cached_property
    def _extent(self) -> Extent:
        return extent_of(self.value, self.type)


def extent_of(value: Any, kind: Type) -> Extent:
    if kind in (BOOL, NUMBER):
        return Extent(+value, +value, is_whole(value))
    if kind == CLASS:
        widest = counting(0, max(map(len, value), default=0))
        return of_class(len(value), len(value), (value.points, value.points))._replace(inner=widest)
    if kind.is_set:
        return counting(len(value), len(value), hull(extent_of(item, kind.member) for item in value))
    return UNKNOWN


class Var(Node):
    """A loop's variable, a definition's parameter, or H."""

    __match_args__ = ("id",)
    total = True
    is_costly = False

    def __init__(self, id: VarId, kind: Type, place: Place = NOWHERE, spelling: Any = None) -> None:
        """`spelling` says how to show its values, if there are words or labels in them."""
        super().__init__(label=(id, kind, spelling), place=place)

    @property
    def spelling(self) -> Any:
        return self.label[2]

    @property
    def id(self) -> VarId:
        id: VarId = self.label[0]
        return id

    @property
    def name(self) -> str:
        return self.id.partition("#")[0]

    @property
    def type(self) -> Type:
        kind: Type = self.label[1]
        return kind

    def __repr__(self) -> str:
        return self.id

    @cached_property
    def free(self) -> frozenset[VarId]:
        return frozenset({self.id})

    @cached_property
    def uses_class(self) -> bool:
        return self.id == "H"

    def substitute(self, values: Mapping[VarId, Node]) -> Node:
        return values.get(self.id, self)

    def apart_from(self, taken: Container[VarId]) -> Var:
        """A variable like it, whose id is none of these."""
        id = self.id
        while id in taken:
            id += "'"
        return Var(id, self.type, self.place, self.spelling)


#: The class that a query, or the body of a definition, speaks of.
H = Var("H", CLASS)
TRUE, FALSE = Const(True, BOOL), Const(False, BOOL)


def number(value: Any) -> Const:
    return Const(value, NUMBER)
