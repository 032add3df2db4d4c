"""Rules for sets and classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cexsearch.language.operators.classes import (
    AllPatterns,
    Domain,
    Dual,
    Given,
    Nonempty,
    On,
    Patterns,
    Trace,
)
from cexsearch.language.operators.logic import And, Not
from cexsearch.language.operators.loops import Collect, Loop
from cexsearch.language.operators.numbers import AtMost, Equal, Power, Subtract
from cexsearch.language.operators.sets import (
    Apply,
    Difference,
    In,
    Inhabited,
    Intersection,
    Item,
    Keys,
    Len,
    Listed,
    Subset,
    Subsets,
    SurelyApply,
    Tuple,
    Union,
)
from cexsearch.language.operators.spaces import Distributions, Functions, Subclasses
from cexsearch.language.operators.words import NO_LABEL, Cell, Cells, LabelAt, PointsOf
from cexsearch.language.scope import Scope
from cexsearch.language.tree import FALSE, TRUE, Const, Node, number
from cexsearch.language.types import CLASS, POINTS
from cexsearch.passes.shapes import alike

if TYPE_CHECKING:
    from cexsearch.passes.simplify import Simplifier

NO_POINTS = Const(frozenset(), POINTS)


def rule(node: Node, scope: Scope, simplify: Simplifier) -> Node | None:
    match node:
        case Item(Tuple() as items):
            position: int = node.label
            return items.args[position]
        case Keys(function) if isinstance(over := scope.range_of(function), Functions):
            return over.keys
        case Apply(function, key) if not node.total and node.type.has_labels:
            over = scope.range_of(function)
            has_the_key = isinstance(over, Functions) and _is_surely_in(key, over.keys, scope)
            return SurelyApply(function, key) if has_the_key else None
        case Domain(cls):
            return simpler if (simpler := scope.domain(cls)) != node else None
        case On(collection, points) if collection.type == CLASS and scope.domain(collection) == points:
            return collection
        case Nonempty() if scope.extent(node.cls).low >= 1:
            return node.cls
        case Union(a, b) if a == b and a.type == node.type:
            return a
        case Intersection(a, b) if a.type == POINTS and _lies_in(a, b, scope):
            return a
        case Intersection(a, b) if a.type == POINTS and _lies_in(b, a, scope):
            return b
        case AllPatterns(cls, window) if window == NO_POINTS:
            return Inhabited(cls)
        case Difference(whole, part):
            return rest_of(whole, part)
        case Equal(a, b) if alike(a, b):
            return TRUE
        case Equal(LabelAt(a, x), LabelAt(b, y)):
            return Equal(a, b) if x == y else None
        case Equal(LabelAt(word, x) as label, y) | Equal(y, LabelAt(word, x) as label):
            return Equal(word, Cell(x, y, label=label.label))
        case Cell(_, y) if y == NO_LABEL:
            return NO_POINTS
        case Cells(PointsOf(Domain() as cells)):
            return cells
        case Equal(a, b) if a.type.holds_concepts:
            return And(Subset(a, b), Subset(b, a))
        case In(item, container):
            return _membership(item, container, scope)
        case Subset(a, b):
            return _inclusion(a, b, scope)
        case Inhabited(part):
            return _inhabited(part, scope)
        case Len(part):
            return _length(part, scope)
    return None


def filtered(node: Node) -> Loop | None:
    """The loop of `{x for x in S if ...}`."""
    if isinstance(node, Collect) and len(node.loops) == 1 and node.body == node.loops[0].variable:
        return node.loops[0]
    return None


def is_part_of(part: Node, whole: Node) -> bool:
    """Whether it is made by taking members away from the whole."""
    if alike(part, whole):
        return True
    if isinstance(part, Given | Nonempty | Difference):
        return is_part_of(part.args[0], whole)
    if isinstance(part, Intersection):
        return any(is_part_of(side, whole) for side in part.args)
    return (loop := filtered(part)) is not None and is_part_of(loop.over, whole)


def rest_of(whole: Node, part: Node) -> Node | None:
    """`whole - part`, where that can be said directly."""
    if isinstance(part, Given) and part.cls == whole and is_one_label(part):
        return other_label(part)
    if (loop := filtered(part)) and loop.over == whole:
        return Collect(loop.variable, Loop(loop.variable, whole, Not(loop.condition)))
    return None


def is_one_label(node: Given) -> bool:
    """Whether it is `given(C, {x}, {})` or `given(C, {x}, {x})`."""
    window = node.window
    return isinstance(window, Listed) and len(window.args) == 1 and node.pattern in (NO_POINTS, window)


def other_label(node: Given) -> Given:
    """The other one of those two."""
    return Given(node.cls, node.window, node.window if node.pattern == NO_POINTS else NO_POINTS)


def _lies_in(points: Node, window: Node, scope: Scope) -> bool:
    """Whether a variable runs over parts of the window."""
    over = scope.range_of(points)
    if isinstance(over, Patterns):
        return over.window == window
    return isinstance(over, Subsets) and over.part == window


def is_member(item: Node, container: Node, scope: Scope) -> bool:
    """Whether it surely is one."""
    if (over := scope.range_of(item)) is not None and is_part_of(over, container):
        return True
    if isinstance(container, Given) and alike(container.pattern, Intersection(item, container.window)):
        return is_member(item, container.cls, scope)
    return False


def _is_surely_in(x: Node, points: Node, scope: Scope) -> bool:
    """Whether it runs over those points, or over one of their subsets."""
    over = scope.range_of(x)
    outer = over and scope.range_of(over)
    return is_member(x, points, scope) or (isinstance(outer, Subsets) and is_part_of(outer.part, points))


def _membership(item: Node, container: Node, scope: Scope) -> Node | None:
    if is_member(item, container, scope):
        return TRUE
    if isinstance(container, Patterns):
        return Inhabited(Given(container.cls, container.window, item))
    if isinstance(container, Subsets):
        inside = Subset(item, container.part)
        return inside if container.size is None else And(inside, Equal(Len(item), container.size))
    return None


def _inclusion(a: Node, b: Node, scope: Scope) -> Node | None:
    if is_part_of(a, b):
        return TRUE
    if rest := rest_of(a, b):
        return Not(Inhabited(rest))
    match a, b:
        case Patterns(_, window), Subsets(whole) if b.args == (window,):
            return TRUE
        case Subsets(whole), Patterns(cls, window) if a.args == (window,):
            return AllPatterns(cls, whole)
        case Listed([only]), _:
            return In(only, b)
        case _, Listed([only]) if is_member(only, a, scope):
            return AtMost(Len(a), number(1))
    return None


def _inhabited(part: Node, scope: Scope) -> Node | None:
    extent = scope.extent(part)
    if extent.low >= 1:
        return TRUE
    if extent.high < 1:
        return FALSE
    match part:
        case Collect():
            return part.has_a_turn
        case Subclasses(inner) | Distributions(inner) | Patterns(inner, _) | On(inner, _):
            return Inhabited(inner)
        case Difference(whole, Listed([only])) if is_member(only, whole, scope):
            return AtMost(number(2), Len(whole))
        case Difference(a, b):
            return Not(Subset(a, b))
        case Given(cls, window, pattern):
            over = scope.range_of(pattern)
            if over == Patterns(cls, window):
                return TRUE
            if isinstance(pattern, Intersection) and any(is_member(h, part, scope) for h in pattern.args):
                return TRUE
    return None


def _length(part: Node, scope: Scope) -> Node | None:
    if isinstance(over := scope.range_of(part), Subsets) and over.size is not None:
        return over.size
    match part:
        case Trace(cls, window):
            return Len(Patterns(cls, window))
        case Domain(Dual(cls)):
            return Len(cls)
        case On(collection, _):
            return Len(collection)
        case Subsets(whole) if part.size is None:
            return Power(number(2), Len(whole))
        case Difference(whole, Listed([only])) if is_member(only, whole, scope):
            return Subtract(Len(whole), number(1))
    return None
