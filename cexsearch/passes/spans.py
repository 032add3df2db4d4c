"""What can be seen on few points, and what does not change when a point is repeated."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from cexsearch.language.definitions import VALUE, Definition
from cexsearch.language.limits import points_in
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import AllPatterns, Given, On, Patterns, X
from cexsearch.language.operators.logic import If
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Greatest, Loop, after_loop
from cexsearch.language.operators.numbers import Add, AtMost
from cexsearch.language.operators.sets import Inhabited, Len, OnMembers, Range, Subsets
from cexsearch.language.scope import Scope, arithmetic, never_falls
from cexsearch.language.tree import FALLS, RISES, TRUE, Const, H, Node, Undefined, Var, number
from cexsearch.language.types import FAMILY, POINT, POINTS
from cexsearch.language.values import Concepts
from cexsearch.model.errors import InputError
from cexsearch.passes.facts import Facts
from cexsearch.passes.trends import trend

#: The largest set of points on which a statement is tried, to see whether a repeated point can help it.
MAX_TRIED = 8


def _is_local(node: Node) -> bool:
    """Whether it sees nothing but the trace of H on its free variables: no other points, and no count of concepts."""
    match node:
        case Inhabited(Given(cls, window, pattern)) if cls == H:
            return _is_local(window) and _is_local(pattern)
        case Patterns(cls, window) | AllPatterns(cls, window) if cls == H:
            return _is_local(window)
        case Const(value):
            return node.type != FAMILY and not any(True for _ in points_in(value, node.type))
        case Var():
            return node != H
        case Call() | Python() | On():  # `On` has all the points up to the largest that it is given
            return False
    return node.renames and all(_is_local(arg) for arg in node.args)


def _needs_distinct_points(facts: Facts, statement: Node, A: Var, k: int) -> bool:
    """Whether a statement about the trace on k points, which more concepts only help, is false when two of the
    points are twins. It is if it is false even of the class of all the concepts that agree on those two."""
    if k < 2:
        return True
    twins = frozenset({0, k - 1})
    sets = Subsets(X).listing(frozenset(range(k)))
    cls = Concepts((h for h in sets if twins <= h or not twins & h), k)
    try:
        return not facts.evaluator.value(statement, cls, {A.id: frozenset(range(k))})
    except InputError:
        return False


def _shown_on_a_set(facts: Facts, node: Aggregate, position: int, scope: Scope) -> tuple[Node, Var] | None:
    """If the loop runs over sets A of points, and the rest is a statement about the trace on A that more concepts
    only help: that statement, and A."""
    loop = node.loops[position]
    if not (isinstance(loop.over, Subsets) and loop.over.part == X):
        return None
    rest, A = after_loop(node if isinstance(node, Exists) else node.has_a_turn, position), loop.variable
    if not rest.free <= {H.id, A.id} or not _is_local(rest):
        return None
    return (rest, A) if trend(facts, rest, scope.inside(A, Subsets(X))) == RISES else None


def _is_a_dimension(facts: Facts, node: Aggregate, scope: Scope) -> bool:
    """Whether its loops are `for k in range(points + 1) for A in subsets(X, k) if ...`, where the parts of such
    an A do too, and no such A has twin points."""
    if len(node.loops) < 2 or not isinstance(sizes := node.loops[0].over, Range):
        return False
    k = node.loops[0].variable
    every_size = facts.simplify(Range(number(0), Add(Len(X), number(1))), scope)
    if facts.simplify(sizes, scope) != every_size or node.loops[1].over != Subsets(X, k):
        return False
    if not (shown := _shown_on_a_set(facts, node, 1, scope)):
        return False
    rest, A = shown
    is_hereditary = trend(facts, rest, scope.inside(A, Subsets(X)), A) == FALLS
    return is_hereditary and _needs_distinct_points(facts, rest, A, 2)


def is_largest_set(facts: Facts, node: Node, scope: Scope) -> bool:
    """Whether it is the size of a largest set of points with a hereditary property of its trace."""
    if isinstance(node, Call) and node.args == (H,) and not node.definition.is_recursive:
        return is_largest_set(facts, facts.body(node.definition), facts.within(node.definition))
    if not isinstance(node, Greatest):
        return False
    sizes = node.loops[0]
    return node.body == sizes.variable and sizes.condition == TRUE and _is_a_dimension(facts, node, scope)


def span_of(facts: Facts, definition: Definition, trusted: set[str]) -> Callable[[int], Any] | None:
    """For a number that never grows in a trace: how many points suffice to show that it is at least k. That never
    falls as k grows from 0."""
    name = Call(H, label=definition)
    if not definition.parameters and is_largest_set(facts, name, facts.within(definition)):
        return lambda k: k
    return declared_span(definition, trusted)


def declared_span(definition: Definition, trusted: set[str]) -> Callable[[int], Any] | None:
    if (formula := definition.facts.span) is None or not never_falls(formula):
        return None
    trusted.add(definition.trust("span", formula.place.text))
    return partial(_points_for, formula)


def _points_for(formula: Node, k: int) -> Any:
    try:
        return max(0, arithmetic(formula, {VALUE.id: k}))
    except Undefined:
        return inf


def span_of_statement(facts: Facts, node: Node, scope: Scope) -> int | None:
    """For `any(... for A in subsets(X, k))` about the trace on A: k, if the statement holds exactly when it does
    of some k points, repeated or not. Likewise for a largest set's being at least k."""
    if not (isinstance(node, Exists) and node.is_closed):
        return None
    first = node.loops[0]
    size = first.over.size if isinstance(first.over, Subsets) else None
    if isinstance(size, Const) and isinstance(size.value, int) and 1 <= size.value <= MAX_TRIED:
        shown = _shown_on_a_set(facts, node, 0, scope)
        return size.value if shown and _needs_distinct_points(facts, *shown, size.value) else None
    match first.condition:
        case AtMost(Const(least), k) if k == first.variable and least >= 1:
            return int(least) if _is_a_dimension(facts, node, scope) else None
    return None


def repeats(facts: Facts, node: Node, scope: Scope, trusted: set[str]) -> bool:
    """Whether it is the same when a point of H is repeated. That holds of whatever is said of whole concepts, by
    set algebra alone, with no word of a single point or of how many points a set has."""
    if isinstance(node, Loop):
        return all(repeats(facts, arg, scope, trusted) for arg in node.args)
    if not node.free and not node.type.has_points:
        return True
    if span_of_statement(facts, node, scope) or is_largest_set(facts, node, scope):
        return True
    if isinstance(node, Call) and node.cls == H and not any(arg.type.has_points for arg in node.args[1:]):
        if not _definition_repeats(facts, node.definition, trusted):
            return False
        return all(repeats(facts, arg, scope, trusted) for arg in node.args[1:])
    if isinstance(node, Var):
        return node.type != POINT
    if isinstance(node, Const):
        return node.type == POINTS and not node.value
    if isinstance(node, Len) and node.part.type == POINTS:
        return False
    if isinstance(node, Call | Python) or not node.renames:
        return False
    treats_points_alike = isinstance(node, OnMembers | Collect | If)
    if isinstance(node, AllPatterns) or (node.type.has_points and not treats_points_alike):
        return False
    return all(repeats(facts, arg, scope, trusted) for arg in node.args)


def _definition_repeats(facts: Facts, definition: Definition, trusted: set[str]) -> bool:
    if definition.facts.repeats:
        trusted.add(definition.trust("repeats"))
        return True
    if definition.is_recursive:
        return False
    return repeats(facts, facts.body(definition), facts.within(definition), trusted)
