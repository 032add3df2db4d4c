"""An equivalent expression in a normal form: equal in value wherever the original has one.

What does not depend on the concepts becomes a constant, negations move inward, short library entries are written
out, and a loop over concepts that looks at only a few points becomes a statement about the trace there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from cexsearch.check.evaluate import Evaluator
from cexsearch.language.definitions import Definition
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.operators.classes import Domain, On
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not, Or, negation
from cexsearch.language.operators.loops import Aggregate, Exists
from cexsearch.language.operators.numbers import AtMost, Less
from cexsearch.language.operators.sets import Subsets
from cexsearch.language.scope import Scope
from cexsearch.language.tree import FALSE, TRUE, Const, Node, Var
from cexsearch.language.types import BOOL, CLASS, COLLECTION, FAMILY, NUMBER, POINTS
from cexsearch.language.values import Concepts
from cexsearch.model.errors import InputError
from cexsearch.passes import algebra, comparisons, lowering
from cexsearch.passes.shapes import implies, shape

#: Each gives an equivalent node that is nearer to the normal form, or None. Its arguments are in that form.
Rule = Callable[[Node, Scope, "Simplifier"], Node | None]


class Simplifier:
    def __init__(self, evaluator: Evaluator, stays_a_call: Callable[[Definition], bool]) -> None:
        self.evaluator, self._stays_a_call = evaluator, stays_a_call
        self._known: dict[Any, Node] = {}

    def __call__(self, node: Node, scope: Scope) -> Node:
        if isinstance(node, Const | Var):
            return node
        around = scope.about(node.free)
        if (simple := self._known.get((node, around))) is None:
            simple = self._simplified(node, scope)
            self._known[node, around] = self._known[simple, around] = simple
        return simple

    def _simplified(self, node: Node, scope: Scope) -> Node:
        if (value := self._constant(node, scope)) is not None:
            return value
        if isinstance(node, Applied):
            return self(node.part, scope)
        if isinstance(node, Not):
            return self.negated(self(node.part, scope), scope)
        if isinstance(node, Connective):
            return join(type(node), (self(arg, scope) for arg in node.args))
        if isinstance(node, Aggregate):
            return lowering.lowered(node, scope, self)
        original, node = node, node.map(lambda arg: self(arg, scope))
        for rule in (_unfold, _choose, comparisons.rule, algebra.rule):
            if (better := rule(node, scope, self)) is not None:
                return self(better, scope)
        return node if node is original else self._constant(node, scope) or node

    def _constant(self, node: Node, scope: Scope) -> Const | None:
        if node.free and not (node.is_fixed and scope.points):
            return None
        if node.type not in (BOOL, NUMBER, POINTS, COLLECTION, CLASS) or _is_better_unlisted(node):
            return None
        with suppress(InputError):  # undefined, but perhaps never reached
            value = self.evaluator.value(node, Concepts([frozenset()], scope.points or 1))
            if node.type != CLASS:
                return Const(frozenset(value) if node.type == COLLECTION else value, node.type, node.place)
            if value:
                return Const(value.as_class, CLASS, node.place)
        return None

    def negated(self, node: Node, scope: Scope) -> Node:
        """Takes a statement in normal form."""
        match node:
            case Const(value):
                return FALSE if value else TRUE
            case Connective(parts):
                return join(
                    Or if isinstance(node, And) else And, (self.negated(part, scope) for part in parts)
                )
            case Less(a, b):
                return self(AtMost(b, a), scope)
            case AtMost(a, b):
                return self(Less(b, a), scope)
            case If(condition, yes, no):
                return If(condition, self.negated(yes, scope), self.negated(no, scope))
        return negation(node)

    def unfolds(self, definition: Definition) -> bool:
        if not definition.in_library or definition.facts or self._stays_a_call(definition):
            return False
        return (definition.type == BOOL or not definition.body.is_costly) and not definition.is_recursive


def _is_better_unlisted(node: Node) -> bool:
    """X and its subsets stay as they are, since other rules look for them. Beside words, a constant set would not
    show whether it holds points or cells."""
    if node.words and node.type not in (BOOL, NUMBER):
        return True
    if isinstance(node, On):
        return isinstance(node.collection, Subsets)
    return isinstance(node, Subsets) or (isinstance(node, Domain) and bool(node.free))


def _unfold(node: Node, scope: Scope, simplify: Simplifier) -> Node | None:
    if isinstance(node, Call) and node.cls.type != FAMILY and simplify.unfolds(node.definition):
        return node.unfolded
    return None


def _choose(node: Node, scope: Scope, simplify: Simplifier) -> Node | None:
    match node:
        case Iff(Const(value), other) | Iff(other, Const(value)):
            return other if value else Not(other)
        case If(Const(value), yes, no):
            return yes if value else no
        case If(Not(condition), yes, no):
            return If(condition, no, yes)
        case If(condition, yes, no) if node.type == BOOL:
            if isinstance(yes, Const):
                return Or(condition, no) if yes.value else And(Not(condition), no)
            # As with `max(...) if any(...) else 0`: an `any` that implies the condition needs no guard.
            if implies(yes, condition):
                return Or(yes, And(no, Not(condition))) if not no.may_fail else None
            if isinstance(yes, Not) and implies(yes.part, condition):
                return And(yes, Or(no, condition)) if not no.may_fail else None
            if isinstance(no, Const):
                return Or(Not(condition), yes) if no.value else And(condition, yes)
    return None


def join(connective: type[Connective], parts: Iterable[Node]) -> Node:
    """`and` or `or` of statements in normal form. It takes no more of them once one decides it."""
    neutral, decisive = (TRUE, FALSE) if connective is And else (FALSE, TRUE)
    kept: dict[Any, Node] = {}
    for part in parts:
        for inner in part.args if isinstance(part, connective) else [part]:
            if inner == decisive or _key(negation(inner)) in kept:
                return decisive
            if inner != neutral:
                kept.setdefault(_key(inner), inner)
    if len(kept) < 2:
        return next(iter(kept.values()), neutral)
    return connective(*kept.values())


def _key(statement: Node) -> Any:
    if isinstance(statement, Not):
        return Not, _key(statement.part)
    return shape(statement) if isinstance(statement, Exists) else statement
