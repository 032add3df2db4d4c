"""What can be seen on few points, and what does not change when a point is repeated."""

from collections.abc import Callable
from functools import partial

from cexsearch.language.definitions import VALUE, Definition
from cexsearch.language.limits import points_in
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import AllPatterns, Given, Patterns, X
from cexsearch.language.operators.logic import If
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Greatest, Loop, after_loop
from cexsearch.language.operators.numbers import Add, AtMost
from cexsearch.language.operators.sets import Inhabited, Len, OnMembers, Range, Subsets
from cexsearch.language.scope import Scope, arithmetic
from cexsearch.language.tree import FALLS, RISES, TRUE, Const, H, Node, Var, number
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
        case Call() | Python():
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
    return trend(facts, rest, scope.inside(A, Subsets(X)), A) == FALLS and _needs_distinct_points(
        facts, rest, A, 2
    )


def is_largest_set(facts: Facts, node: Node, scope: Scope) -> bool:
    """Whether it is the size of a largest set of points with a hereditary property of its trace."""
    if isinstance(node, Call) and node.args == (H,):
        return is_largest_set(facts, facts.body(node.definition), facts.within(node.definition))
    if (
        not isinstance(node, Greatest)
        or node.body != node.loops[0].variable
        or node.loops[0].condition != TRUE
    ):
        return False
    return _is_a_dimension(facts, node, scope)


def span_of(facts: Facts, definition: Definition, trusted: set[str]) -> Callable[[int], int] | None:
    """For a number that never grows in a trace: how many points suffice to show that it is at least k."""
    if not definition.parameters and is_largest_set(
        facts, Call(H, label=definition), facts.within(definition)
    ):
        return lambda k: k
    if (formula := definition.facts.span) is None:
        return None
    trusted.add(definition.trust("span", formula.place.text))
    return partial(_points_for, formula)


def _points_for(formula: Node, k: int) -> int:
    return int(arithmetic(formula, {VALUE.id: k}))


def span_of_statement(facts: Facts, node: Node, scope: Scope) -> int | None:
    """For `any(... for A in subsets(X, k))` about the trace on A: k, if the statement holds exactly when it does
    of some k points, repeated or not. Likewise for a largest set's being at least k."""
    if not (isinstance(node, Exists) and node.is_closed):
        return None
    first = node.loops[0]
    if isinstance(first.over, Subsets) and isinstance(size := first.over.size, Const):
        if isinstance(size.value, int) and 1 <= size.value <= MAX_TRIED:
            shown = _shown_on_a_set(facts, node, 0, scope)
            return size.value if shown and _needs_distinct_points(facts, *shown, size.value) else None
    match first.condition:
        case AtMost(Const(least), k) if (
            k == first.variable and least >= 1 and _is_a_dimension(facts, node, scope)
        ):
            return int(least)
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
        if node.definition.facts.repeats:
            trusted.add(node.definition.trust("repeats"))
        elif node.definition.is_recursive or not repeats(
            facts, facts.body(node.definition), facts.within(node.definition), trusted
        ):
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
    if (node.type.has_points or isinstance(node, AllPatterns)) and not isinstance(
        node, OnMembers | Collect | If
    ):
        return False
    return all(repeats(facts, arg, scope, trusted) for arg in node.args)
