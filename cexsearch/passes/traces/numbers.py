"""The points that stop a number from rising, or from falling, in a trace."""

from __future__ import annotations

from math import ceil, floor, inf
from typing import TYPE_CHECKING, Any

from cexsearch.language.extents import Extent
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import If
from cexsearch.language.operators.loops import Extreme, Total
from cexsearch.language.operators.numbers import (
    Add,
    Arithmetic,
    AtMost,
    Comparison,
    Indicator,
    Less,
    Multiply,
)
from cexsearch.language.operators.sets import Apply, Len
from cexsearch.language.tree import FALLS, RISES, Const, Node, Var, number
from cexsearch.language.types import NUMBER
from cexsearch.passes.shapes import shape
from cexsearch.passes.traces import calls, duals, loops
from cexsearch.passes.traces.links import Around, times, to_cut, to_part

if TYPE_CHECKING:
    from cexsearch.passes.traces.rules import Rules

#: The most values of a number that are gone through one by one.
MAX_VALUES = 40


def stays_in_order(rules: Rules, node: Less | AtMost, at: Around) -> Any:
    """`a <= b` stays true if a does not rise, and b does not fall below the most that a can be."""
    match node.args:
        case Apply(Var() as order, x), Apply(other, y) if other == order and at.links[order.id].ranks:
            return 0 if rules.link(x, at).is_same and rules.link(y, at).is_same else inf
        case (Const(), Call()) | (Call(), Const()):
            return calls.of_comparison(rules, node, at)
    if (points := rules.never_rises(node.left, at)) == inf:
        return inf
    cap = max(0, _on_the_witness(node.left, at).high)
    return points + rules.never_falls(node.right, cap + 1 if isinstance(node, Less) else cap, at)


def _on_the_witness(node: Node, at: Around) -> Extent:
    if isinstance(node, Arithmetic):
        extent = node.extent(*(_on_the_witness(arg, at) for arg in node.args))
    else:
        extent = at.scope.extent(node)
    if at.ceilings and node.is_closed:
        return extent._replace(high=max(extent.low, min(extent.high, at.ceilings.get(shape(node), inf))))
    return extent


def never_rises(rules: Rules, node: Node, at: Around) -> Any:
    if rules.link(node, at).is_same:
        return 0
    match node:
        case Indicator(part):
            return rules.need(part, False, at)
        case Len(part):
            return 0 if rules.link(part, at).covered else inf
        case Total(body):  # different turns on the trace come from different ones on H
            inner = loops.no_new_turn(rules, node, at)
            return (
                0
                if inner and inner.scope.extent(body).low >= 0 and rules.never_rises(body, inner) == 0
                else inf
            )
        case Arithmetic():
            return _of_arguments(rules, node, FALLS, inf, at)
    return _by_its_value(rules, node, FALLS, inf, at)


def never_falls(rules: Rules, node: Node, cap: Any, at: Around) -> Any:
    if rules.link(node, at).is_same:
        return 0
    extent = _on_the_witness(node, at)
    cap = min(cap, extent.high)
    if cap <= at.scope.extent(node).low:
        return 0
    if extent.whole and cap < inf:
        cap = ceil(cap)
    match node:
        case Indicator(part):
            return rules.need(part, True, at)
        case Len(part) if (
            members := rules.link(part, at)
        ).covers:  # that many members are kept, and kept apart
            if members.inside or (members.apart and part.type.holds_concepts):
                return 0
            return times(cap, to_cut(part.type.member)) + times(cap - 1, to_part(part.type.member))
        case Total(Const(1), turns):  # and likewise that many turns
            parting = max(to_part(loop.variable.type) for loop in turns)
            return times(cap, loops.each_turn(rules, turns, at)) + times(cap - 1, parting)
        case Add(part, Const(shift)) | Add(Const(shift), part) if abs(shift) < inf:
            return rules.never_falls(part, cap - shift, at)
        case Add() | Multiply() if all(_is_a_count(at.scope.extent(arg)) for arg in node.args):
            # With each of two counts kept up to the cap, so is their sum, and so is their product.
            return _of_arguments(rules, node, RISES, cap, at)
        case Arithmetic():
            return _of_arguments(rules, node, RISES, inf, at)
    return _by_its_value(rules, node, RISES, cap, at)


def _is_a_count(extent: Extent) -> bool:
    return extent.whole and extent.low >= 0


def _of_arguments(rules: Rules, node: Arithmetic, way: int, cap: Any, at: Around) -> Any:
    """Each argument may move only so that the value moves this way."""
    points = 0
    for position, arg in enumerate(node.args):
        allowed = way * node.sign(position, at.scope.extent)
        if allowed != RISES:
            points += rules.never_rises(arg, at)
        if allowed != FALLS:
            points += rules.never_falls(arg, cap, at)
    return points


def _by_its_value(rules: Rules, node: Node, way: int, cap: Any, at: Around) -> Any:
    """Let t be its value on H. It does not rise if `node <= t` stays true, and does not fall if `t <= node` does.
    Either t is left open, or each value that it can have is tried."""
    if isinstance(node, Call) and node.cls != duals.DUAL:
        whatever_it_is = calls.of_number(rules, node, way, at)
    elif isinstance(node, Call | Extreme | If):
        t, extent = Var("t#bound", NUMBER).apart_from(at.links), at.scope.extent(node)
        if way == RISES and extent.whole:  # from its least value it cannot fall
            extent = extent._replace(low=min(extent.low + 1, extent.high))
        whatever_it_is = _keeps_to(rules, node, way, t, at.with_number(t, extent))
    else:
        return inf
    extent = _on_the_witness(node, at)
    most = min(cap, extent.high)
    if whatever_it_is == 0 or not (
        extent.whole and extent.low > -inf and most <= extent.low + MAX_VALUES < inf
    ):
        return whatever_it_is
    values = range(ceil(extent.low), floor(most) + 1)
    return min(whatever_it_is, max((_keeps_to(rules, node, way, number(t), at) for t in values), default=inf))


def _keeps_to(rules: Rules, node: Node, way: int, t: Node, at: Around) -> Any:
    """The normal form moves the bound inside a `min`, `max` or `if`."""
    statement = rules.facts.simplify(AtMost(t, node) if way == RISES else AtMost(node, t), at.scope)
    if isinstance(statement, Comparison) and node in statement.args:  # it has not moved
        if not isinstance(node, Call):
            return inf
        if node.cls == duals.DUAL:
            return duals.need(rules, statement, True, at)
    return rules.need(statement, True, at)
