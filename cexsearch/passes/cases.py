"""Cases for a query in normal form. Every class that satisfies a case satisfies the query, and if the query has a
witness then some case has one. So they serve for existence, and not for counting."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from cexsearch.language.entries import entry
from cexsearch.language.extents import of_class
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import AllPatterns, On, X
from cexsearch.language.operators.logic import And, Connective, If, Not, Or, conjuncts
from cexsearch.language.operators.loops import Exists, Loop, after_loop
from cexsearch.language.operators.numbers import AtMost, Equal, Less
from cexsearch.language.operators.sets import In, Listed, Subsets, Union
from cexsearch.language.operators.spaces import Functions, Space, Subclasses
from cexsearch.language.scope import Binding
from cexsearch.language.tree import FALLS, FALSE, RISES, Const, H, Node, Var, number
from cexsearch.language.types import NUMBER, POINTS
from cexsearch.passes.bounds import SIZE, is_bound, upper_bound
from cexsearch.passes.facts import Facts
from cexsearch.passes.narrow import enough_points
from cexsearch.passes.spans import is_largest_set
from cexsearch.passes.trends import STILL, trend

#: From this many points on, a name with `@easier_given` has its cases by that number.
EASIER_FROM = 6
#: From this many points on, a name with a `@core` is searched by it.
CORE_FROM = 6
#: Up to this many points, saying that no concept can be added costs less than it saves.
MAXIMAL_UP_TO = 7


class Case(NamedTuple):
    query: Node
    #: Where this is fewer than were asked for, a witness is to be widened.
    points: int


def cases(facts: Facts, query: Node, n: int) -> list[Case]:
    branches = query.args if isinstance(query, Or) else [query]
    split = [case for branch in branches for case in by_value(facts, branch, n) if _in_range(facts, case, n)]
    cores = [to_core(facts, case, n) for case in split]
    found = []
    for case in cores:
        points = enough_points(facts, case, n)
        found.append(Case(to_maximal(facts, case, n) if points == n else case, points))
    return found or [Case(FALSE, 1)]


def _in_range(facts: Facts, query: Node, n: int) -> bool:
    """False if a conjunct asks for more of a number than the points and concepts allow."""
    size = upper_bound(query, SIZE)
    bindings = {H.id: Binding(of_class(1, inf if size is None else size, (n, n)))}
    for part in conjuncts(query):
        if isinstance(part, AtMost) and isinstance(least := part.left, Const):
            extent, sentences = facts.declared_extent(part.right, bindings)
            if extent.high < least.value:
                facts.trusted |= sentences
                return False
    return query != FALSE


def by_value(facts: Facts, query: Node, n: int) -> list[Node]:
    """One case for each value of a number that is compared with others: `a > b` becomes `b <= k < a`."""
    if (pivot := _pivot(facts, query, n)) is None:
        return [query]
    extent = facts.on(n).extent(pivot)
    # If a smaller value never hurts, the case for k may take in the classes with less.
    relation = AtMost if trend(facts, query, facts.on(n), pivot) == FALLS else Equal
    values = range(extent.low, min(extent.high, extent.low + n + 1) + 1)
    split: list[Node] = [And(relation(pivot, number(k)), query.replace(pivot, number(k))) for k in values]
    if values[-1] < extent.high:
        split.append(And(Less(number(values[-1]), pivot), query))
    return [facts.simple(case, n) for case in split]


def _pivot(facts: Facts, query: Node, n: int) -> Node | None:
    scope = facts.on(n)
    tangled = [part for part in conjuncts(query) if not is_bound(part)]
    first, small = conjuncts(query)[0], []
    measures = (each for part in tangled for each in _measures(part, guarded=part is not first))
    for node in dict.fromkeys(measures):
        extent = scope.extent(node)
        starts_low = extent.whole and -n <= extent.low <= min(n, extent.high)
        if starts_low and (extent.high <= n + 1 or _recurses(node)):
            small.append(node)
    # A bound on a largest set forbids patterns, and so gives the symmetry order.
    for node in small:
        if is_largest_set(facts, node, scope):
            return node
    if n >= EASIER_FROM:
        for hint in _hints(query):
            if upper_bound(query, hint) is None:
                return hint
    # A recursion, or a loop that is solved, is much cheaper against a constant.
    if any(_solves(part, Space) or _recurses(part, own=True) for part in tangled):
        return next((node for node in small if trend(facts, query, scope, node) == FALLS), None)
    return None


def _hints(query: Node) -> Iterator[Call]:
    """The numbers that its names are declared `@easier_given`."""
    for node in query.walk():
        if isinstance(node, Call) and (name := node.definition.remarked("easier_given")):
            yield Call(H, label=entry(name))


def _measures(node: Node, guarded: bool) -> Iterator[Node]:
    """The numbers about H alone that have a name or a loop of their own, and a value on every class: either
    because nothing in them can fail, or because nothing keeps the query from asking for them."""
    if isinstance(node, Loop) or not node.uses_class:
        return
    has_a_loop = any(isinstance(arg, Loop) for arg in node.args)
    if node.type == NUMBER and node.is_closed and (isinstance(node, Call) or has_a_loop):
        if not (guarded and node.may_fail):
            yield node
        return
    for position, arg in enumerate(node.args):
        may_be_skipped = has_a_loop or (position > 0 and isinstance(node, Connective | If))
        yield from _measures(arg, guarded or may_be_skipped)


def _recurses(node: Node, own: bool = False) -> bool:
    """With `own`, the library's recursions do not count."""
    calls = (part.definition for part in node.walk() if isinstance(part, Call))
    return any(definition.is_recursive and not (own and definition.in_library) for definition in calls)


def _solves(node: Node, space: type[Space]) -> bool:
    """Whether it has a loop over such a space, itself or in the text of a name that it calls."""
    calls = (part.definition for part in node.walk() if isinstance(part, Call))
    return any(
        isinstance(part, space) for root in (node, *(call.body for call in calls)) for part in root.walk()
    )


def to_core(facts: Facts, query: Node, n: int) -> Node:
    """If one conjunct says that some subclass has a property, and all else survives removing concepts, then the
    class may be taken to be that subclass."""
    parts, scope = conjuncts(query), facts.on(n)
    rising = [part for part in parts if trend(facts, part, scope) not in (STILL, FALLS)]
    if not rising:
        return query
    # Of several lower bounds on one number, the greatest says it all.
    strongest = rising[0]
    if len(rising) > 1:
        if not all(is_bound(part) and part.args[1] == strongest.args[-1] for part in rising):
            return query
        if isinstance(strongest.args[-1], Const):
            return query
        strongest = max(rising, key=lambda part: part.args[0].label[1])
    if (core := _of_the_subclass(facts, strongest, n)) is None:
        return query
    return facts.simple(And(*(part for part in parts if part not in rising), core), n)


def _of_the_subclass(facts: Facts, part: Node, n: int) -> Node | None:
    """For `any(P(G) for G in subclasses(H))`, or a name that comes to that: P(H)."""
    if isinstance(part, AtMost) and isinstance(call := part.right, Call) and call.cls == H:
        if (name := call.definition.remarked("core")) and isinstance(part.left, Const) and n >= CORE_FROM:
            facts.trusted.add(call.definition.trust("core", name))
            return And(part, AtMost(part.left, Call(H, label=entry(name))))
        has_subclasses = any(isinstance(each, Subclasses) for each in call.definition.body.walk())
        has_constants = all(isinstance(arg, Const) for arg in call.args[1:])
        if has_subclasses and has_constants and not call.definition.is_recursive:
            part = facts.simple(AtMost(part.left, call.unfolded), n)
    if not (isinstance(part, Exists) and part.loops[0].over == Subclasses(H)):
        return None
    rest = after_loop(part, 0)
    return None if rest.uses_class else rest.substitute({part.loops[0].variable.id: H})


def to_maximal(facts: Facts, query: Node, n: int) -> Node:
    """If all but one conjunct survive adding concepts, the class may be taken so large that adding any more breaks
    that one. That pays where candidates are refuted one by one."""
    if n > MAXIMAL_UP_TO:
        return query
    parts, scope = conjuncts(query), facts.on(n)
    refined = [
        part for part in parts if _solves(part, Functions) or any(isinstance(p, Python) for p in part.walk())
    ]
    if not refined:
        return query
    limits = [part for part in parts if trend(facts, part, scope) not in (STILL, RISES)]
    if len(limits) != 1:
        return query
    (limit,) = limits
    if limit in refined or limit.may_fail or not _is_about_traces(facts, limit):
        return query
    c = Var("c#added", POINTS)
    with_c = limit.substitute({H.id: On(Union(H, Listed(c)), X)})
    return facts.simple(And(query, Not(Exists(with_c, Loop(c, Subsets(X), Not(In(c, H)))))), n)


def _is_about_traces(facts: Facts, part: Node) -> bool:
    """Whether it only forbids a set of points to show all its patterns, which is cheap to say of one more concept."""
    bodies = [facts.body(each.definition) for each in part.walk() if isinstance(each, Call)]
    return any(isinstance(each, AllPatterns) for root in (part, *bodies) for each in root.walk())
