"""Statements about the dual of H. Its points are the concepts of H, and its concepts are the columns of H."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from cexsearch.language.needs import meets_infinity
from cexsearch.language.operators.classes import Domain, Dual
from cexsearch.language.operators.sets import Len
from cexsearch.language.scope import Binding, Scope
from cexsearch.language.tree import FALLS, RISES, H, Node, Var, number
from cexsearch.language.types import CLASS, NUMBER
from cexsearch.model.classes import MAX_POINTS
from cexsearch.passes.renaming import pinned
from cexsearch.passes.traces.links import CUT, Around, any_class
from cexsearch.passes.trends import STILL, trend

if TYPE_CHECKING:
    from cexsearch.passes.traces.rules import Rules

DUAL = Dual(H)
#: More concepts than this show too many patterns to be of use.
MAX_CONCEPTS = 64


def need(rules: Rules, node: Node, truth: bool, at: Around) -> Any:
    """For a statement that sees H only through its dual, and otherwise only numbers that stay the same."""
    if (statement := _of_the_dual(rules, node, at)) is None:
        return inf
    bindings = {id: Binding(at.scope.bindings[id].extent) for id in statement.free if id in at.scope.bindings}
    scope = Scope(rules.facts.sizes, bindings | any_class(rules.facts.sizes).bindings)
    there = Around(scope, {**at.links, H.id: CUT}, {})
    concepts = rules.need(statement, truth, there)
    # The dual of a trace is a subclass of a trace of the dual.
    if concepts == 0 and trend(rules.facts, statement, scope) in (STILL, FALLS if truth else RISES):
        return 0
    # Keep one point for each pattern that the needed concepts show, and the dual has the same trace on them. The
    # statement has this truth there. So it has on the whole dual, if the other truth would pass to every trace.
    if concepts <= MAX_CONCEPTS and rules.need(statement, not truth, there) == 0:
        return 2 ** max(1, concepts)
    return inf


def _of_the_dual(rules: Rules, node: Node, at: Around) -> Node | None:
    """The statement with H for the dual. It must have a value on every class, and treat all points alike."""
    if not (H.id in node.free and at.links[H.id].is_cut) or node.may_fail or meets_infinity(node):
        return None
    D = Var("dual#", CLASS)
    statement = node.replace(DUAL, D).replace(Len(H), Len(Domain(D)))
    others = {part for part in node.walk() if isinstance(part, Var) and part.id in node.free} - {H}
    if H.id in statement.free or not all(each.type == NUMBER and at.links[each.id].is_cut for each in others):
        return None
    statement = statement.substitute({D.id: H})
    closed = statement.substitute({each.id: number(1) for each in others})
    return statement if pinned(rules.facts, closed, MAX_POINTS) == set() else None
