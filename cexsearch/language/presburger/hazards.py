"""Where an expression about infinite sets would have no value. The lowering gives it some value there regardless."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import And, If, Not, Or
from cexsearch.language.operators.loops import Aggregate, Extreme, Loop, inside
from cexsearch.language.operators.sets import Apply, Recast
from cexsearch.language.operators.spaces import Functions
from cexsearch.language.presburger.amounts import NotFirstOrder
from cexsearch.language.presburger.lowering import Lowering
from cexsearch.language.presburger.shapes import dimension, with_default
from cexsearch.language.presburger.values import Env
from cexsearch.language.tree import TRUE, Node
from cexsearch.model.formulas import Formula

NO_VALUE = "it divides by zero, or takes the greatest or least of nothing, or has no concept or no such key"


def undefined(lowering: Lowering, node: Node, env: Env) -> Iterator[tuple[Node, Formula]]:
    """Each step that could have no value, with the formula that evaluation gets there and it has none."""
    for step, statement in _ways(node, {}):
        if dimension(
            step
        ):  # whether a set of any size will do is often not first order; then `max` looks itself
            with suppress(NotFirstOrder):
                yield step, lowering.truth(statement, env)
        else:
            yield step, lowering.truth(statement, env)


def _ways(node: Node, ranges: Mapping[Node, Node], has_default: bool = False) -> Iterator[tuple[Node, Node]]:
    """`ranges` says what each variable runs over."""
    if not node.may_fail:
        return
    if parts := with_default(node):
        yield from _ways(parts[0], ranges, has_default=True)
        yield from ((step, And(Not(node.args[0]), way)) for step, way in _ways(parts[1], ranges))
        return
    if isinstance(node, Aggregate):
        entered: list[Loop] = []
        for loop in node.loops:
            yield from ((step, inside(entered, way)) for step, way in _ways(loop.over, ranges))
            ranges, every_turn = {**ranges, loop.variable: loop.over}, Loop(loop.variable, loop.over, TRUE)
            yield from (
                (step, inside([*entered, every_turn], way)) for step, way in _ways(loop.condition, ranges)
            )
            entered.append(loop)
        yield from ((step, inside(entered, way)) for step, way in _ways(node.body, ranges))
    else:
        for position, arg in enumerate(node.args):
            yield from ((step, And(*_guards(node, position), way)) for step, way in _ways(arg, ranges))
    if isinstance(node, Call):
        if not (node.definition.in_library or node.definition.is_recursive):
            yield from _ways(node.unfolded, ranges)
    elif isinstance(node, Extreme):
        if not has_default:
            found = dimension(node)
            yield node, Not((found.node if found else node).has_a_turn)
    elif not (isinstance(node, Recast) or _has_its_key(node, ranges)):
        yield from ((node, way) for way in node.hazards())


def _guards(node: Node, position: int) -> list[Node]:
    earlier = node.args[:position]
    match node:
        case And():
            return list(earlier)
        case Or():
            return [Not(Or(*earlier))]
        case If(condition) if position:
            return [condition if position == 1 else Not(condition)]
    return []


def _has_its_key(node: Node, ranges: Mapping[Node, Node]) -> bool:
    """For `f[a]`, where a runs over the keys of f."""
    if not isinstance(node, Apply):
        return False
    space = ranges.get(node.function)
    return isinstance(space, Functions) and ranges.get(node.key) == space.keys
