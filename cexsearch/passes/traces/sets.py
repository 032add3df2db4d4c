"""The link between the value of an operator on H and on a trace, from the links of its arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cexsearch.language.limits import points_in
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import Closure, Domain, Flip, Given, Nonempty, On, Patterns, Trace
from cexsearch.language.operators.logic import If
from cexsearch.language.operators.loops import Aggregate, Collect
from cexsearch.language.operators.sets import (
    Apply,
    Bare,
    Difference,
    Intersection,
    Item,
    Len,
    Listed,
    Range,
    SetAlgebra,
    Subsets,
    SymmetricDifference,
    Tuple,
    Union,
)
from cexsearch.language.operators.spaces import Subclasses
from cexsearch.language.tree import Const, Node, Var, VarId
from cexsearch.language.types import BOOL, CLASS, FAMILY, POINTS
from cexsearch.passes.traces import loops
from cexsearch.passes.traces.links import CUT, SAME, UNLINKED, Around, Link, never_merge, shared

if TYPE_CHECKING:
    from cexsearch.passes.traces.rules import Rules


def link(rules: Rules, node: Node, at: Around) -> Link:
    if isinstance(node, Var):
        return at.links[node.id]
    if isinstance(node, Const):
        return _of_constant(rules, node)
    if node.type == BOOL:
        return SAME if rules.need(node, True, at) == 0 and rules.need(node, False, at) == 0 else UNLINKED
    if not node.type.has_points and sees_the_same(rules, node, at):
        return SAME
    if isinstance(node, Aggregate):
        if loops.are_the_same(rules, node, at):
            return SAME
        return loops.collected(rules, node, at) if isinstance(node, Collect) else UNLINKED
    if isinstance(node, Call | Python):
        return UNLINKED
    links = [rules.link(arg, at) for arg in node.args]
    if node.renames and node.type != CLASS and all(each.is_same for each in links):
        return SAME
    if isinstance(node, SetAlgebra):
        return _of_algebra(node, *links)
    return _of_operator(rules, node, links, at)


def _of_constant(rules: Rules, node: Const) -> Link:
    if node.type == FAMILY:
        return UNLINKED
    points = [node.value.points - 1] if node.type == CLASS else list(points_in(node.value, node.type))
    if not all(isinstance(x, int) for x in points):
        return UNLINKED
    rules.named = max([rules.named, *(x + 1 for x in points)])
    return SAME


def sees_the_same(rules: Rules, node: Node, at: Around, own: frozenset[VarId] = frozenset()) -> bool:
    """Whether it looks at nothing but numbers that stay the same, and traces on kept points. Each of those traces is
    the very same class on both sides, so it does not matter what is done with it. `own` has its own variables."""
    match node:
        case Var(id):
            return id in own or (not node.type.has_points and at.links[id].is_cut)
        case Python():
            return False
        case Trace(cls, window) if own.isdisjoint(node.free):
            if rules.link(cls, at).is_cut and rules.link(window, at).is_same:
                return True
        case Aggregate():
            for loop in node.loops:
                if not sees_the_same(rules, loop.over, at, own):
                    return False
                own |= {loop.variable.id}
                if not sees_the_same(rules, loop.condition, at, own):
                    return False
            return sees_the_same(rules, node.body, at, own)
    return all(sees_the_same(rules, arg, at, own) for arg in node.args)


def _of_algebra(node: SetAlgebra, a: Link, b: Link) -> Link:
    """Cutting can make two members equal, which matters wherever one set is looked up in the other."""
    distinct = never_merge(node.type.member, a, b)
    of_concepts = node.type.holds_concepts
    match node:
        case Union():
            return shared(a, b)._replace(apart=of_concepts and a.apart and b.apart)
        case Intersection():
            covered = a.covered and b.covered and distinct
            return Link(
                a.covers and b.covers, covered, a.inside or b.inside, of_concepts and (a.apart or b.apart)
            )
        case Difference():
            covers = a.covers and b.covered and distinct
            return Link(covers, a.covered and b.covers, a.inside, of_concepts and a.apart)
        case SymmetricDifference() if a.is_cut and b.is_cut and distinct:
            return CUT
    return UNLINKED


def _of_operator(rules: Rules, node: Node, links: list[Link], at: Around) -> Link:
    match node, links:
        case Nonempty() | Bare() | Subclasses(), [cls]:
            return cls
        case On(collection, points), [held, domain]:
            return held if domain.is_cut and at.scope.is_within(collection, points) else UNLINKED
        case Domain(), [cls] if cls.covers or cls.covered:
            return CUT
        case Closure(), [cls]:  # cutting commutes with intersections and unions
            return Link(cls.covers, cls.covered)
        case Flip(), [cls, flipped] if flipped.is_cut:
            return Link(cls.covers, cls.covered)
        case Patterns(), [cls, window] if window.is_cut:
            return Link(cls.covers, cls.covered, window.inside)
        case Given(), [cls, window, pattern] if window.is_cut and pattern.is_cut:
            # A concept that shows the pattern still does. Another may come to, unless all of the sample is kept.
            return cls._replace(covered=cls.covered and window.inside and pattern.inside)
        case Subsets(), [whole]:
            return whole._replace(apart=False)
        case Subsets(), [whole, size] if size.is_same:  # a set of that size may lose points
            return Link(False, whole.covered, whole.inside)
        case Range(_, stop), [start, _] if start.is_same:
            return Link(covered=rules.never_rises(stop, at) == 0)
        case Listed(members), _ if all(each.is_cut for each in links):
            return shared(*links)._replace(apart=members[0].type == POINTS and shared(*links).apart)
        case Tuple(), _ if all(each.is_cut for each in links):
            return CUT
        case Item(), [whole] if whole.is_cut:
            return CUT
        case Apply(), [function, key] if function.is_cut and key.is_cut:
            return Link(True, True, function.inside)
        case If(), [condition, yes, no] if condition.is_same:
            return shared(yes, no)
        case Len(part), [members] if members.is_cut and part.type.holds_concepts and members.apart:
            return SAME
    return UNLINKED
