"""The typing rules of loops."""

from collections.abc import Sequence

from cexsearch.language.coercion import condition, expect, member
from cexsearch.language.kinds import choice
from cexsearch.language.operators import numbers
from cexsearch.language.operators.logic import Connective, If, Iff, Not, negation
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Greatest, Least, Loop, Total
from cexsearch.language.operators.sets import Apply, Recast
from cexsearch.language.operators.spaces import Distributions
from cexsearch.language.tree import Const, Node, Var, VarId
from cexsearch.language.types import FAMILY, NUMBER, NUMBERS, POINTS

AGGREGATES = ("all", "any", "sum", "min", "max", "set")
#: Weights may pass through these.
LINEAR = (
    *(numbers.Add, numbers.Subtract, numbers.Smaller, numbers.Larger, numbers.Indicator, numbers.Comparison),
    *(Not, Connective, Iff, If),
)


def aggregate(name: str, body: Node, loops: Sequence[Loop], default: Node | None = None) -> Node:
    """`name` is one of AGGREGATES. `default` is the value of `min` or `max` of nothing."""
    node: Aggregate
    if name in ("all", "any"):
        node = Exists(condition(body) if name == "any" else negation(condition(body)), *loops)
    elif name == "set":
        if body.type == FAMILY:
            raise body.place.error("an infinite class cannot be a member of a set")
        node = Collect(member(body, body.type), *loops)
    else:
        node = {"sum": Total, "min": Least, "max": Greatest}[name](expect(body, NUMBER), *loops)
    for position, loop in enumerate(node.loops):
        node = _over_numbers(node, position)
        if isinstance(loop.over, Distributions):
            if name in ("sum", "set"):
                raise loop.over.place.error("only `any`, `all`, `min` and `max` run over distributions")
            _check_linear(node, frozenset())
    if default is not None:
        return choice(node.has_a_turn, node, expect(default, NUMBER))
    return Not(node) if name == "all" else node


def _over_numbers(node: Aggregate, position: int) -> Aggregate:
    """In `for k in {1, 2}`, k is a point unless it is used as a number throughout."""
    variable, over = node.loops[position].variable, node.loops[position].over
    if not (isinstance(over, Const) and over.type == POINTS):
        return node
    as_number = Var(variable.id, NUMBER, variable.place)
    recast = Recast(variable, label=NUMBER)

    def retyped(part: Node) -> Node:
        return as_number if part == recast else part.map(retyped)

    loops = list(node.loops)
    loops[position] = Loop(as_number, Const(over.value, NUMBERS, over.place), loops[position].condition)
    changed = node.remade(node.body, loops).map(retyped)
    return node if variable in changed.walk() else changed


def _check_linear(node: Node, weights: frozenset[VarId]) -> None:
    """`weights` are the variables that run over distributions."""

    def weighted(part: Node) -> bool:
        return not weights.isdisjoint(part.free)

    if isinstance(node, Aggregate) and not isinstance(node, Collect):
        for loop in node.loops:
            if weighted(loop.over):
                raise loop.over.place.error(
                    "what a loop runs over cannot depend on the weights of a distribution"
                )
            if isinstance(loop.over, Distributions):
                weights |= loop.variable.free
        parts = [node.body, *(loop.condition for loop in node.loops)]
    elif isinstance(node, Apply) and isinstance(node.function, Var) and not weighted(node.key):
        parts = []
    elif isinstance(node, numbers.Multiply) and not all(map(weighted, node.args)):
        parts = list(node.args)
    elif type(node) is numbers.Divide and not weighted(node.right):
        parts = [node.left]
    elif isinstance(node, LINEAR) and all(arg.type.name in ("bool", "number") for arg in node.args):
        parts = list(node.args)
    else:
        raise node.place.error(
            "a weight enters only linearly: it can be added, compared, and multiplied by what has no weight in it"
        )
    for part in filter(weighted, parts):
        _check_linear(part, weights)
