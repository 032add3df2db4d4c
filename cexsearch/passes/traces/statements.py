"""The points that keep a statement true, or keep it false."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING, Any

from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import AllPatterns
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not, Or
from cexsearch.language.operators.loops import Exists
from cexsearch.language.operators.numbers import AtMost, Equal, Less
from cexsearch.language.operators.sets import In, Inhabited, Subset
from cexsearch.language.tree import Const, Node, Var
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.passes.traces import calls, duals, loops, numbers, sets
from cexsearch.passes.traces.links import Around, Link, never_merge, times, to_cut, to_part

if TYPE_CHECKING:
    from cexsearch.passes.traces.rules import Rules


def need(rules: Rules, node: Node, truth: bool, at: Around) -> Any:
    if isinstance(node, Const):
        return 0
    if isinstance(node, Var):
        return 0 if at.links[node.id].is_cut else inf
    if isinstance(node, Not):
        return rules.need(node.part, not truth, at)
    if isinstance(node, Connective):
        needs = (rules.need(part, truth, at) for part in node.args)
        return _all_of(needs) if isinstance(node, And) == truth else _one_of(needs)
    if sets.sees_the_same(rules, node, at):
        return 0
    if duals.DUAL in node.walk() and (points := duals.need(rules, node, truth, at)) < inf:
        return points
    match node:
        case If(condition, yes, no):
            first, second = (yes, no) if truth else (Not(yes), Not(no))
            return rules.need(Or(And(condition, first), And(Not(condition), second)), True, at)
        case Iff(a, b):
            return rules.need(If(a, b, Not(b)), truth, at)
        case Equal(a, b) if a.type == BOOL:
            return rules.need(Iff(a, b), truth, at)
        case Equal(a, b) if a.type == NUMBER:
            return rules.need(And(AtMost(a, b), AtMost(b, a)), truth, at)
        case AtMost(a, b):
            return numbers.stays_in_order(rules, node if truth else Less(b, a), at)
        case Less(a, b):
            return numbers.stays_in_order(rules, node if truth else AtMost(b, a), at)
        case Exists():
            return (loops.stays_true if truth else loops.stays_false)(rules, node, at)
        case Call():
            return calls.of_statement(rules, node, truth, at)
        case Python():
            return inf
    links = [rules.link(arg, at) for arg in node.args]
    if node.renames and all(each.is_same for each in links):
        return 0
    return _stays_true(node, links) if truth else _stays_false(node, links, at)


def _all_of(needs: Iterable[Any]) -> Any:
    total = 0
    for points in needs:
        if (total := total + points) == inf:
            break
    return total


def _one_of(needs: Iterable[Any]) -> Any:
    """It is not known which of them is wanted."""
    most = 0
    for points in needs:
        if (most := max(most, points)) == inf:
            break
    return most


def _stays_true(node: Node, links: list[Link]) -> Any:
    match node, links:
        case Inhabited(part), [members] if members.covers:
            return 0 if members.inside else to_cut(part.type.member)
        case In(), [item, members] if item.is_cut and members.covers:
            return 0
        case Subset(), [part, whole] if part.covered and whole.covers:
            return 0
        case Equal(), [a, b] if a.is_cut and b.is_cut:
            return 0
        case AllPatterns(), [cls, window] if cls.covers and window.is_cut:
            return 0
    return inf


def _stays_false(node: Node, links: list[Link], at: Around) -> Any:
    def stays_out(item: Link, whole: Node, members: Link) -> Any:
        """Something that is not in the set must stay different from each of its members."""
        if never_merge(whole.type.member, item, members):
            return 0
        return times(at.scope.extent(whole).high, to_part(whole.type.member))

    match node, links:
        case Inhabited(), [members] if members.covered:
            return 0
        case In(_, whole), [item, members] if item.is_cut and members.covered:
            return stays_out(item, whole, members)
        case Subset(_, whole), [part, members] if part.covers and members.covered:
            return (0 if part.inside else to_cut(whole.type.member)) + stays_out(part, whole, members)
        case Equal(value, _), [a, b] if a.is_cut and b.is_cut:
            return 0 if never_merge(value.type, a, b) else to_part(value.type)
        case AllPatterns(), [cls, window] if cls.covered and window.is_same:
            return 0
    return inf
