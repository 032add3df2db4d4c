"""The last step of reading a text with words or labels in it: each word becomes the set of its cells.

A class of words is then an ordinary class, whose points are the cells. Wherever the text hands it some of its own
points, it gets their cells. `language.spelling` is the way back, for values that are shown.
"""

from functools import cache
from typing import Any

from cexsearch.language import labels
from cexsearch.language.coercion import items_of
from cexsearch.language.definitions import Declared, Definition
from cexsearch.language.operators.calls import Call, Python, reached
from cexsearch.language.operators.classes import Construct, Domain, Given, On, Trace, Truncate, X
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.sets import Joined, Listed, Recast, Tuple
from cexsearch.language.operators.words import (
    AsLabel,
    Cells,
    Named,
    PointsOf,
    Typed,
    WordOperator,
    Words,
    no_such_label,
)
from cexsearch.language.spelling import Gathered, Spelling, Spelt
from cexsearch.language.tree import Const, H, Node, Undefined, Var
from cexsearch.language.types import CLASS, FAMILY, LABEL, POINT, TREE, Type, erased
from cexsearch.language.values import in_order
from cexsearch.model.errors import Place
from cexsearch.model.words import MAX_LABELS, Kind, Word, WordClass


def finished(root: Node, kind: Kind) -> Node:
    """A value with words or labels in it comes out as the user would write it."""
    if kind.is_binary and not any(map(_speaks_of_labels, reached(root))):
        return root
    node = _Cells(kind).of(root)
    if not root.type.has_labels:
        return node
    points = [X] if H.id in root.free else []
    return Spelt(node, *points, label=Spelling(root.type, kind), place=root.place)


def gathered(tuples: Node, kind: Kind) -> Node:
    """A set of tuples as a class, with the labels that it uses."""
    node = Gathered(_Cells(kind, MAX_LABELS).of(tuples), place=tuples.place)
    if not isinstance(node.part, Const):
        return node
    try:
        return Const(node.compute(node.part.value), CLASS, tuples.place)
    except Undefined as why:
        raise tuples.place.error(str(why)) from None


def _speaks_of_labels(node: Node) -> bool:
    return isinstance(node, Typed | Const | Var) and _has_labels(node.type)


@cache
def _has_labels(kind: Type) -> bool:
    return kind.has_labels


def _has_own_points(kind: Type) -> bool:
    """Other than in its words."""
    return kind in (POINT, TREE) or any(map(_has_own_points, kind.parts))


def _has_words(kind: Type) -> bool:
    return kind.is_word or any(map(_has_words, kind.parts))


def _taken_apart(constant: Const) -> Node:
    """A set or a tuple as an expression, so that no one constant holds both points and cells."""
    if constant.type.is_set:
        return Listed(
            *(Const(each, constant.type.member, constant.place) for each in in_order(constant.value))
        )
    return Tuple(*items_of(constant))


class _Cells:
    def __init__(self, kind: Kind, most_labels: int | None = None) -> None:
        self.kind, self._labels = kind, most_labels or kind.labels
        self._nodes: dict[int, tuple[Node, Node]] = {}
        self._definitions: dict[Definition, Definition] = {}

    def of(self, node: Node) -> Node:
        if id(node) not in self._nodes:  # equal nodes may have different places
            self._nodes[id(node)] = node, self._changed(node)
        return self._nodes[id(node)][1]

    def _changed(self, node: Node) -> Node:
        if self.kind.is_binary and not isinstance(node, Loop) and _has_words(node.type):
            raise node.place.error("a tuple is a word here only with `--labels` or `--partial`")
        if isinstance(node, Const) and self._names_points(node) and _has_words(node.type):
            return self.of(_taken_apart(node))
        if isinstance(node, Const | Construct | Truncate | Recast) and self._names_points(node):
            return Named(self._plainly(node), label=self.kind, place=node.place)
        return self._plainly(node)

    def _names_points(self, node: Node) -> bool:
        is_empty = isinstance(node, Const) and node.type.is_set and not node.value
        return not self.kind.is_binary and _has_own_points(node.type) and not is_empty

    def _plainly(self, node: Node) -> Node:
        match node:
            case Typed(part):
                return self.of(part).at(node.place) if node.place.line else self.of(part)
            case Var():
                return self._variable(node)
            case Const():
                return self._constant(node)
        args = list(map(self.of, node.args))
        match node:
            case Domain(cls) if cls.type.holds_words:
                return PointsOf(Domain(args[0]), label=self.kind, place=node.place)
            case On(collection, Const(points)) if collection.type.holds_words and not points:
                args[1] = self._cells(PointsOf(Joined(args[0]), label=self.kind))
            case Given() | Trace() | On() if node.args[0].type.holds_words:
                args[1] = self._cells(args[1])
            case Cells():
                return self._cells(args[0])
            case Words():
                return Words(*args, label=self.kind._replace(partial=node.label.partial), place=node.place)
            case WordOperator():
                return type(node)(*args, label=self.kind, place=node.place)
            case AsLabel():
                return AsLabel(*args, label=self._labels, place=node.place)
            case Python() if not self.kind.is_binary:
                return Python(*args, label=(*node.label, self.kind), place=node.place)
            case Call(definition) if not definition.in_library:
                return Call(*args, label=self._definition(definition), place=node.place)
        return node.with_args(args)

    def _cells(self, points: Node) -> Node:
        if isinstance(points, PointsOf) and isinstance(points.cells, Domain):
            return points.cells
        return Cells(points, label=self.kind, place=points.place)

    def _variable(self, node: Var) -> Node:
        if node == labels.ALL:
            return Const(frozenset(range(self.kind.labels)), node.type, node.place)
        if node.id == H.id:
            return H.at(node.place)
        spelling = Spelling(node.type, self.kind) if node.type.has_labels else None
        return Var(node.id, erased(node.type), node.place, spelling)

    def _constant(self, node: Const) -> Node:
        if node.type == FAMILY and not self.kind.is_binary:
            raise node.place.error("an infinite class has two labels, so it cannot stand beside words")
        if not node.type.has_labels:
            return node
        return Const(self._value(node.value, node.type, node.place), erased(node.type), node.place)

    def _value(self, value: Any, kind: Type, place: Place) -> Any:
        if kind.is_label:
            if value >= self._labels:
                raise place.error(no_such_label(value, self._labels))
            return value
        if kind.is_word:
            return self.kind.cells(self._word(value, place))
        if kind.is_class and kind.holds_words:
            return WordClass((self._word(word, place) for word in value), self.kind.labels).cells
        if kind.is_set:
            return frozenset(self._value(each, kind.member, place) for each in value)
        if kind.name == "tuple":
            return tuple(self._value(each, part, place) for each, part in zip(value, kind.parts, strict=True))
        return value

    def _word(self, value: tuple[int, ...], place: Place) -> Word:
        return labels.spelt(tuple(self._value(y, LABEL, place) for y in value))

    def _definition(self, written: Definition) -> Definition:
        """What a user declares is checked on binary classes, and so is used on no others."""
        if written not in self._definitions:
            parameters = tuple(
                variable for variable in map(self.of, written.parameters) if isinstance(variable, Var)
            )
            same = self._definitions[written] = Definition(written.name, parameters, erased(written.type))
            same.kind, same.facts = self.kind, written.facts if self.kind.is_binary else Declared()
            same.keeps_the_kind = written.subject == labels.subject(self.kind)
            same.body = self.of(written.body)
        return self._definitions[written]
