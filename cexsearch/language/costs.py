"""A quick refusal of loops that could never be run."""

from math import inf
from typing import Any

from cexsearch.language.limits import not_for_families
from cexsearch.language.needs import fewest_points
from cexsearch.language.operators.classes import Patterns, X
from cexsearch.language.operators.logic import conjuncts
from cexsearch.language.operators.loops import Aggregate, Exists, Extreme, Loop
from cexsearch.language.operators.sets import Subsets
from cexsearch.language.scope import Binding, Scope, Sizes
from cexsearch.language.tree import H, Node, extent_of
from cexsearch.language.types import CLASS, POINT, Type
from cexsearch.model.family import Family
from cexsearch.model.words import FiniteClass, cells_of, kind_of_class

#: The most steps of loops on one given class, and in the encoding of a search.
MAX_STEPS, MAX_ENCODED_STEPS = 300_000_000, 20_000_000
#: A set with more members than this has subsets past any limit.
MAX_COUNTED_MEMBERS = 64


def check_loops(node: Node, scope: Scope, limit: int, outer: Any = 1) -> None:
    """Refuse loops that would take more than `limit` steps. Those whose length shows only as they run count as
    one step here: the encoder keeps its own count."""
    if not node.is_costly:
        return
    if not isinstance(node, Aggregate):
        for arg in node.args:
            check_loops(arg, scope, limit, outer if not arg.is_closed else 1)
        return
    inner = scope
    for loop, around, inner in scope.through(node):
        check_loops(loop.over, around, limit, outer if not loop.over.is_closed else 1)
        outer *= _turns(node, loop, around)
        if outer > limit:
            raise loop.over.place.error(
                f"on {scope.points} points the loops up to this one are past the limit of {limit:,} steps;"
                " use fewer points, or fewer loops inside one another"
            )
        check_loops(loop.condition, inner, limit, outer if not loop.condition.is_closed else 1)
    check_loops(node.body, inner, limit, outer if not node.body.is_closed else 1)


def _turns(node: Aggregate, loop: Loop, scope: Scope) -> Any:
    is_solved = loop.is_solved and isinstance(node, Exists | Extreme)
    by_size = isinstance(loop.over, Subsets) and loop.over.size is not None and not loop.over.size.is_closed
    if is_solved or by_size or isinstance(loop.over, Patterns) or _is_joined(node, loop):
        return 1
    most = scope.extent(loop.over).high
    if most == inf:
        is_power_set = isinstance(loop.over, Subsets) and loop.over.is_closed and loop.over.size is None
        most = 2**MAX_COUNTED_MEMBERS if is_power_set else 1
    if scope.points is not None and scope.is_within(loop.over, X):
        most = min(most, _most_values(loop.variable.type, scope.points))
    return max(1, most)


def _most_values(kind: Type, points: int) -> Any:
    """How many values of this type can be made of the points. A comprehension may take far more turns."""
    if kind == POINT:
        return points
    if kind.is_set and (members := _most_values(kind.member, points)) <= MAX_COUNTED_MEMBERS:
        return 2**members
    return inf


def _is_joined(node: Aggregate, loop: Loop) -> bool:
    """Whether a quick test on this one's variable and one other may thin it out."""
    ids = {each.variable.id for each in node.loops[: node.loops.index(loop) + 1]}
    statements = [each.condition for each in node.loops] + ([node.body] if isinstance(node, Exists) else [])
    tests = (test for statement in statements for test in conjuncts(statement))
    others = {each.variable.id for each in node.loops} - ids
    return len(ids) > 1 and any(
        loop.variable.id in test.free
        and len(test.free & ids) == 2
        and others.isdisjoint(test.free)
        and not test.is_costly
        for test in tests
    )


def check_class(node: Node, cls: FiniteClass | Family) -> None:
    """Refuse an expression that cannot be evaluated on this class."""
    if isinstance(cls, Family):
        if problem := not_for_families(node):
            raise problem
        return
    fewest_points(node, cls.points, kind_of_class(cls))
    cls = cells_of(cls)
    if any(isinstance(part, Loop) for part in node.walk()):
        check_loops(node, Scope(Sizes(), {H.id: Binding(extent_of(cls, CLASS))}, cls.points), MAX_STEPS)
