"""The turns of a loop on H, and on a trace.

An `any` stays true if its good turn can be carried over to the trace. It stays false if each turn on the trace comes
from one on H, and is no better than that one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from cexsearch.language.operators.classes import X
from cexsearch.language.operators.logic import And, conjuncts
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Loop, after_loop
from cexsearch.language.operators.numbers import Add, AtMost, Less
from cexsearch.language.operators.sets import Len, Range, Subsets
from cexsearch.language.operators.spaces import Maps, Orders
from cexsearch.language.tree import FALLS, TRUE, Const, Node, number
from cexsearch.language.types import POINTS
from cexsearch.passes.bounds import lower_bound, upper_bound
from cexsearch.passes.traces.links import CUT, RANKS, SAME, Around, Link, is_plain, times, to_cut
from cexsearch.passes.trends import STILL, trend

if TYPE_CHECKING:
    from cexsearch.passes.traces.rules import Rules


def stays_true(rules: Rules, node: Exists, at: Around) -> Any:
    node = _without_sizes(rules, node, at)
    if (points := _at_the_least_number(rules, node, at)) < inf:
        return points
    rest = after_loop(node, 0)
    return _carried_over(rules, node.loops[0], at, lambda inner: rules.need(rest, True, inner))


def each_turn(rules: Rules, loops: Sequence[Loop], at: Around) -> Any:
    """This many points carry over any one turn that passes its conditions."""

    def of_the_rest(inner: Around) -> Any:
        return rules.need(loops[0].condition, True, inner) + each_turn(rules, loops[1:], inner)

    return _carried_over(rules, loops[0], at, of_the_rest) if loops else 0


def _carried_over(rules: Rules, loop: Loop, at: Around, of_the_rest: Callable[[Around], Any]) -> Any:
    ways = _ways_over(rules, loop.over, upper_bound(loop.condition, Len(loop.variable)), at)
    return min(
        (points + of_the_rest(at.inside(loop, link)) for points, link in ways if points < inf), default=inf
    )


def _at_the_least_number(rules: Rules, node: Exists, at: Around) -> Any:
    """`any(P(d) for d in range(a, b) if k <= d)`, where a smaller d only helps P, says that `k < b` and `P(k)`."""
    d, over, tests = node.loops[0].variable, node.loops[0].over, after_loop(node, 0)
    k = lower_bound(tests, d)
    if not (isinstance(over, Range) and isinstance(over.start, Const)) or k is None or k < over.start.value:
        return inf
    rest = And(*(part for part in conjuncts(tests) if lower_bound(part, d) is None))
    facts = rules.facts
    if trend(facts, rest, at.inside(node.loops[0], SAME).scope, d) not in (STILL, FALLS):
        return inf
    in_range, holds = (
        rules.need(facts.simplify(statement, at.scope), True, at)
        for statement in (Less(number(k), over.stop), rest.substitute({d.id: number(k)}))
    )
    # Where b speaks only of how many points there are, any points will do for it.
    return in_range + holds if over.stop.replace(Len(X), number(0)).free else max(in_range, holds)


def stays_false(rules: Rules, node: Exists, at: Around) -> Any:
    """Each turn on H is a bad one, and may need points of its own to stay so."""
    loop = node.loops[0]
    if (link := _way_back(rules, loop.over, at)) is None:
        return inf
    return times(
        at.scope.extent(loop.over).high, rules.need(after_loop(node, 0), False, at.inside(loop, link))
    )


def _ways_over(rules: Rules, over: Node, most: int | None, at: Around) -> Iterator[tuple[Any, Link]]:
    """The ways to make a member on H into one on the trace: the points that each needs, and the link between the two.
    The member is known to have at most `most` members itself."""
    members = rules.link(over, at)
    if members.covers:
        yield 0 if members.inside else to_cut(over.type.member), members.member
    if members.is_same:
        return
    match over:
        case Subsets(whole) if whole.type == POINTS and rules.link(whole, at).covers:
            if over.size is None or rules.link(over.size, at).is_same:  # all of the set is kept
                yield min(at.scope.extent(over).member.high, inf if most is None else max(0, most)), SAME
        case Orders(keys) if keys.type == POINTS and rules.link(keys, at).is_cut:
            yield 0, RANKS
        case Maps(keys, targets):  # each value is carried over, and no two keys merge
            of_keys = rules.link(keys, at)
            if of_keys.is_same or (of_keys.is_cut and is_plain(keys.type.member)):
                for points, value in _ways_over(rules, targets, None, at):
                    if value.is_cut:
                        yield times(at.scope.extent(keys).high, points), _map_link(of_keys, value)


def _way_back(rules: Rules, over: Node, at: Around) -> Link | None:
    """If each member on the trace comes from one on H, the link between the two."""
    if (members := rules.link(over, at)).covered:
        # A set of kept points comes from itself.
        return SAME if isinstance(over, Subsets) and over.part.type == POINTS else members.member
    match over:
        case Orders(keys) if keys.type == POINTS and rules.link(keys, at).is_cut:
            return RANKS  # the other points may come last
        case Maps(keys, targets) if (of_keys := rules.link(keys, at)).is_same:
            if (value := _way_back(rules, targets, at)) and value.is_cut:
                return _map_link(of_keys, value)
    return None


def _map_link(keys: Link, value: Link) -> Link:
    return SAME if keys.inside and value.inside else CUT


def _without_sizes(rules: Rules, node: Exists, at: Around) -> Exists:
    """`for k in range(a, b) for A in subsets(S, k)` is `for A in subsets(S) if a <= len(A) < b`, with `len(A)` for k.
    So written, A may be cut down."""
    match node.loops[:2]:
        case [Loop(k, Range(start, stop), of_size), Loop(A, Subsets(whole) as sets)] if sets.size == k:
            if k == A or k.id in whole.free or A.id in start.free | stop.free | of_size.free:
                return node
            tests: list[Node] = [AtMost(start, Len(A))]
            if stop != rules.facts.simplify(Add(Len(whole), number(1)), at.scope):
                tests.append(Less(Len(A), stop))
            of_size, rest = (part.substitute({k.id: Len(A)}) for part in (of_size, after_loop(node, 1)))
            return Exists(rest, Loop(A, Subsets(whole), And(*tests, of_size)))
    return node


def are_the_same(rules: Rules, node: Aggregate, at: Around) -> bool:
    """Whether it has the very same turns on both sides, with the same value at each."""
    for loop in node.loops:
        if not rules.link(loop.over, at).is_same:
            return False
        at = at.inside(loop, SAME)
        if not rules.link(loop.condition, at).is_same:
            return False
    return rules.link(node.body, at).is_same


def no_new_turn(rules: Rules, node: Aggregate, at: Around) -> Around | None:
    """If each turn on the trace comes from one on H, with no point kept for it: what is known in the body."""
    for loop in node.loops:
        if (link := _way_back(rules, loop.over, at)) is None:
            return None
        at = at.inside(loop, link)
        if rules.need(loop.condition, False, at) > 0:
            return None
    return at


def _no_lost_turn(rules: Rules, node: Collect, at: Around) -> Around | None:
    """The converse. Where the loop collects its own variable, a member that cannot be cut is dropped anyway."""
    for loop in node.loops:
        members, is_collected = (
            rules.link(loop.over, at),
            node.loops == (loop,) and node.body == loop.variable,
        )
        if not members.covers or not (is_collected or members.inside or to_cut(loop.variable.type) == 0):
            return None
        at = at.inside(loop, members.member)
        if loop.condition != TRUE and rules.need(loop.condition, True, at) > 0:
            return None
    return at


def collected(rules: Rules, node: Collect, at: Around) -> Link:
    def has_its_body_cut(inner: Around | None) -> bool:
        return inner is not None and rules.link(node.body, inner).is_cut

    covers, covered = (
        has_its_body_cut(_no_lost_turn(rules, node, at)),
        has_its_body_cut(no_new_turn(rules, node, at)),
    )
    if len(node.loops) == 1 and node.body == node.loops[0].variable:  # it is a part of what it runs over
        whole = rules.link(node.loops[0].over, at)
        return Link(covers, covered, whole.inside, whole.apart and node.type.holds_concepts)
    return Link(covers, covered)
