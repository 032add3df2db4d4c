"""Loops in a standard shape, so that a dimension is known however it was written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from cexsearch.language.operators.calls import Applied
from cexsearch.language.operators.logic import And, If, conjuncts
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Extreme, Greatest, Loop, Total
from cexsearch.language.operators.numbers import AtMost, Equal, Indicator, Less
from cexsearch.language.operators.sets import Len, Range, Subsets, Tuple
from cexsearch.language.operators.spaces import Subclasses
from cexsearch.language.tree import Node, Var, number

Looping = TypeVar("Looping", bound=Aggregate)


def runs_over_subsets(loop: Loop) -> bool:
    """Of any size."""
    return isinstance(loop.over, Subclasses) or (isinstance(loop.over, Subsets) and loop.over.size is None)


def _ids(node: Node) -> set[str]:
    return {part.id for part in node.walk() if isinstance(part, Var)}


def _apart(node: Looping, taken: set[str]) -> Looping:
    """With the variables of its loops renamed, where they are among these."""
    names: dict[str, Node] = {}
    loops, in_use = [], taken | _ids(node)
    for loop in node.loops:
        over, variable = loop.over.substitute(names), loop.variable
        if variable.id in taken:
            names[variable.id] = variable = variable.apart_from(in_use)
            in_use.add(variable.id)
        loops.append(Loop(variable, over, loop.condition.substitute(names)))
    return node.remade(node.body.substitute(names), loops)


def flattened(node: Looping) -> Looping:
    """For `any`, `min` and `max`: a loop over `{... for ...}` gives way to that set's own loops, and an `any`
    inside an `any` joins it."""
    for position, loop in enumerate(node.loops):
        if isinstance(loop.over, Collect):
            before, after = node.loops[:position], node.loops[position + 1 :]
            others = {each.variable.id for each in node.loops}.union(node.free)
            inner = _apart(loop.over, others)
            value = {loop.variable.id: inner.body}
            *first, last = inner.loops
            last = Loop(last.variable, last.over, And(last.condition, loop.condition.substitute(value)))
            rest = node.remade(node.body, after).substitute(value) if after else None
            body = rest.body if isinstance(rest, Aggregate) else node.body.substitute(value)
            later = rest.loops if isinstance(rest, Aggregate) else ()
            return flattened(node.remade(body, [*before, *first, last, *later]))
    if isinstance(node, Exists) and isinstance(node.body, Exists):
        return flattened(_joined(node, node.body))
    return node


def _joined(outer: Looping, inner: Aggregate) -> Looping:
    inner = _apart(inner, {each.variable.id for each in outer.loops}.union(outer.free))
    return outer.remade(inner.body, [*outer.loops, *inner.loops])


def with_default(node: Node) -> tuple[Extreme, Node] | None:
    """The two parts of `max(..., default=d)`, or of `min`."""
    if isinstance(node, If) and isinstance(node.yes, Extreme) and node.condition == node.yes.has_a_turn:
        return node.yes, node.no
    return None


class Dimension(NamedTuple):
    """`max(len(A) for ...)` or `min(len(A) for ...)`, where one of the loops runs A over subsets."""

    node: Extreme
    #: The place of that loop.
    position: int

    @property
    def variable(self) -> Var:
        return self.node.loops[self.position].variable


def dimension(node: Node) -> Dimension | None:
    if isinstance(node, Applied):
        return dimension(node.part)
    if not isinstance(node, Extreme):
        return None
    node = flattened(node)
    if isinstance(node, Greatest) and isinstance(node.body, Greatest):
        return dimension(_joined(node, node.body))
    for candidate in (node, *_by_subsets(node)):
        for position, loop in enumerate(candidate.loops):
            if runs_over_subsets(loop) and candidate.body == Len(loop.variable):
                return Dimension(candidate, position)
    return None


def _by_subsets(node: Extreme) -> Iterator[Extreme]:
    """`max(d for d in range(a, b) if any(... for A in subsets(S, d)))`, with `len(A)` in place of d."""
    first, *later = node.loops
    if not (node.body == first.variable and isinstance(first.over, Range)):
        return
    tests, loops = [], [*later]
    for test in conjuncts(first.condition):
        if isinstance(test, Exists) and not loops:
            test = _apart(flattened(test), set(node.free))
            *loops, last = test.loops
            loops.append(Loop(last.variable, last.over, And(last.condition, test.body)))
        else:
            tests.append(test)
    for position, loop in enumerate(loops):
        d, own_tests = Len(loop.variable), conjuncts(loop.condition)
        says_the_size = {Equal(d, first.variable), Equal(first.variable, d)}
        if isinstance(loop.over, Subsets) and loop.over.size == first.variable:
            any_size: Node = Subsets(loop.over.part, place=loop.over.place)
        elif runs_over_subsets(loop) and says_the_size.intersection(own_tests):
            any_size = loop.over
        else:
            continue
        if any(first.variable.id in each.free for each in (*loops[:position], any_size)):
            return
        in_range = AtMost(first.over.start, d), Less(d, first.over.stop)
        others = (test for test in (*tests, *own_tests) if test not in says_the_size)
        loops[position] = Loop(loop.variable, any_size, And(*in_range, *others))
        yield node.with_args((d, *(each.substitute({first.variable.id: d}) for each in loops)))
        return


def counted_by(node: Node) -> Node | None:
    """The set whose size it is, for `len(...)` and for a sum of truths."""
    if isinstance(node, Len):
        return node.part
    if not (isinstance(node, Total) and (isinstance(node.body, Indicator) or node.body == number(1))):
        return None
    *first, last = node.loops
    if isinstance(node.body, Indicator):
        last = Loop(last.variable, last.over, And(last.condition, node.body.part))
    turn = Tuple(*(loop.variable for loop in node.loops)) if first else last.variable
    return Collect(turn, *first, last, place=node.place)
