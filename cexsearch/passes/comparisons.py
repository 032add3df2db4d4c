"""Rules for comparisons of numbers.

A bound moves inward: `max(f(x) for x in S) >= k` becomes `any(f(x) >= k for x in S)`, and so on through `min`, `if`
and sums with a constant. A whole number ends up compared with a constant as `number <= k` or `k <= number`.
"""

from __future__ import annotations

from math import ceil, floor, inf
from typing import TYPE_CHECKING, Any

from cexsearch.language.operators import numbers
from cexsearch.language.operators.classes import AllPatterns, Patterns
from cexsearch.language.operators.logic import And, If, Not, Or
from cexsearch.language.operators.loops import Exists, Extreme, Greatest, Total
from cexsearch.language.operators.numbers import AtMost, Equal, Indicator, IsWhole, Less, Power
from cexsearch.language.operators.sets import Inhabited, Len
from cexsearch.language.scope import Scope
from cexsearch.language.tree import FALSE, TRUE, Const, Node, number
from cexsearch.language.types import NUMBER
from cexsearch.passes.algebra import is_part_of, rest_of

if TYPE_CHECKING:
    from cexsearch.passes.simplify import Simplifier

#: A constant below this moves across a comparison with no risk of a number past the limit.
SMALL = 2**64


def rule(node: Node, scope: Scope, simplify: Simplifier) -> Node | None:
    match node:
        case IsWhole(part) if scope.extent(part).whole:
            return TRUE
        case Equal(a, b) if a.type == NUMBER:
            if a == b:
                return TRUE
            if not (is_rigid(a) and is_rigid(b)) or isinstance(a, Indicator) or isinstance(b, Indicator):
                return And(AtMost(a, b), AtMost(b, a))
            if TRUE in (_decided(Less(a, b), scope), _decided(Less(b, a), scope)):
                return FALSE
        case Less() | AtMost():
            return (
                _decided(node, scope)
                or _of_parts(node)
                or _all_patterns(node, scope, simplify)
                or _inward(node)
                or _with_constant(node, scope)
            )
    return None


def is_rigid(node: Node) -> bool:
    """Whether it is a plain bound: quick to work out, and not about the concepts."""
    return not (node.is_costly or node.uses_class)


def _decided(node: Less | AtMost, scope: Scope) -> Node | None:
    a, b = scope.extent(node.left), scope.extent(node.right)
    if node.compute(a.high, b.low):
        return TRUE
    return None if node.compute(a.low, b.high) else FALSE


def _of_parts(node: Less | AtMost) -> Node | None:
    """A part of a set is smaller exactly when something is left over."""
    match node.left, node.right:
        case Len(part), Len(whole) if is_part_of(part, whole):
            if isinstance(node, AtMost):
                return TRUE
            return Inhabited(rest) if (rest := rest_of(whole, part)) else None
        case Len(whole), Len(part) if is_part_of(part, whole):
            if isinstance(node, Less):
                return FALSE
            return Not(Inhabited(rest)) if (rest := rest_of(whole, part)) else None
    return None


def _all_patterns(node: Less | AtMost, scope: Scope, simplify: Simplifier) -> Node | None:
    """A window of k points has 2**k patterns at most."""
    strict = isinstance(node, Less)
    for count, bound, count_is_below in ((node.left, node.right, True), (node.right, node.left, False)):
        if not (isinstance(count, Len) and isinstance(patterns := count.part, Patterns)):
            continue
        most = simplify(Power(number(2), Len(patterns.window)), scope)
        has_all = AllPatterns(patterns.cls, patterns.window)
        if bound == most:
            if count_is_below:
                return Not(has_all) if strict else TRUE
            return FALSE if strict else has_all
        if isinstance(most, Const) and bound == number(most.value - 1) and count_is_below != strict:
            return Not(has_all) if count_is_below else has_all
    return None


def _inward(node: Less | AtMost) -> Node | None:
    term_is_below = is_rigid(node.right)
    term, bound = node.args if term_is_below else node.args[::-1]
    if not is_rigid(bound) or (is_rigid(term) and not isinstance(bound, Const)):
        return None

    def compared(inner: Node, limit: Node = bound) -> Node:
        return node.with_args((inner, limit) if term_is_below else (limit, inner))

    match term:
        case If(condition, yes, no):
            return If(condition, compared(yes), compared(no))
        case numbers.Smaller(a, b) | numbers.Larger(a, b):
            one_is_enough = isinstance(term, numbers.Smaller) == term_is_below
            return (Or if one_is_enough else And)(compared(a), compared(b))
        case Extreme(body, loops) if bound.free.isdisjoint(loop.variable.id for loop in loops):
            if isinstance(term, Greatest) != term_is_below:
                return Exists(compared(body), *loops)
            return Not(Exists(Not(compared(body)), *loops))
        case numbers.Add(Const() as shift, inner) | numbers.Add(inner, Const() as shift):
            if _is_small(shift.value):
                return compared(inner, numbers.Subtract(bound, shift))
        case numbers.Subtract(inner, Const() as shift):
            if _is_small(shift.value):
                return compared(inner, numbers.Add(bound, shift))
        case numbers.Multiply(Const() as factor, inner) | numbers.Multiply(inner, Const() as factor):
            if factor.value > 0 and _is_small(factor.value):
                return compared(inner, numbers.Divide(bound, factor))
        case numbers.Divide(inner, Const() as factor) if not isinstance(term, numbers.FloorDivide):
            if factor.value > 0 and _is_small(factor.value):
                return compared(inner, numbers.Multiply(bound, factor))
    return None


def _is_small(value: Any) -> bool:
    return bool(abs(value) < SMALL and value.denominator < SMALL)


def _with_constant(node: Less | AtMost, scope: Scope) -> Node | None:
    strict, term_is_below = isinstance(node, Less), isinstance(node.right, Const)
    term, bound = node.args if term_is_below else node.args[::-1]
    if not isinstance(bound, Const) or abs(bound.value) == inf or not scope.extent(term).whole:
        return None
    if term_is_below:
        most = ceil(bound.value) - 1 if strict else floor(bound.value)
        if most == 0 and (positive := _is_positive(term)):
            return Not(positive)
        normal = AtMost(term, number(most))
    else:
        least = floor(bound.value) + 1 if strict else ceil(bound.value)
        if least == 1 and (positive := _is_positive(term)):
            return positive
        normal = AtMost(number(least), term)
    return None if normal == node else normal


def _is_positive(count: Node) -> Node | None:
    """The statement that a count is not 0."""
    match count:
        case Len(part):
            return Inhabited(part)
        case Indicator(part):
            return part
        case Total(Const(1)):
            return count.has_a_turn
    return None
