"""Statements that are left to refinement, with all that the passes can tell about them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from cexsearch.check.evaluate import Evaluator
from cexsearch.check.instances import Instance, OfClass, Truth, confirm_values
from cexsearch.encoders import wide
from cexsearch.encoders.circuit import FALSE, TRUE, Assignment, Literal, Model, Unencodable
from cexsearch.encoders.refinement import Grow, oracle, with_check
from cexsearch.encoders.universes import Matrix, Universe
from cexsearch.language.extents import of_class
from cexsearch.language.operators.loops import Aggregate, Exists
from cexsearch.language.operators.words import Named
from cexsearch.language.scope import Binding, Scope
from cexsearch.language.tree import RISES, H, Node, Var, number
from cexsearch.language.types import CLASS, NUMBER
from cexsearch.model.errors import InputError
from cexsearch.model.moves import Move, generators
from cexsearch.passes.spans import repeats, span_of_statement
from cexsearch.passes.symmetry import Invariance
from cexsearch.passes.trends import Trend, trend

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Encoder, Env


def variables_of(node: Node) -> list[Var]:
    """Its free variables."""
    return sorted(
        {part for part in node.walk() if isinstance(part, Var) and part.id in node.free}, key=lambda v: v.id
    )


def unknowns_of(encoder: Encoder, node: Node, env: Env) -> list[Var]:
    """The free variables whose values depend on the model."""
    return [
        variable for variable in variables_of(node) if not encoder.is_fixed(variable.type, env[variable.id])
    ]


def plain_values(encoder: Encoder, node: Node, env: Env, besides: Var | None = None) -> Env:
    return {v.id: encoder.plain(v.type, env[v.id]) for v in variables_of(node) if v != besides}


def truth_of(encoder: Encoder, node: Node, env: Env, cls: Var) -> OfClass:
    """The statement as a function of one class, where its other variables are fixed."""
    return OfClass(encoder.setting.evaluator, node, cls, plain_values(encoder, node, env, cls))


def _about_h(encoder: Encoder, node: Node, env: Env, cls: Var) -> Node:
    """With H for the class, and with the numbers written in."""
    numbers: dict[str, Node] = {
        v.id: number(encoder.plain(NUMBER, env[v.id])) for v in variables_of(node) if v.type == NUMBER
    }
    return node.substitute(numbers if cls == H or H.id in node.free else {**numbers, cls.id: H})


def _scope(encoder: Encoder, U: Universe) -> Scope:
    return Scope(encoder.facts.sizes, {H.id: Binding(of_class(int(U.has_a_concept), inf, (U.n, U.n)))}, U.n)


def trend_of(encoder: Encoder, node: Node, env: Env, cls: Var) -> Trend:
    statement = _about_h(encoder, node, env, cls)
    if cls.id in statement.free and cls != H:
        return trend(encoder.facts, statement, Scope(encoder.facts.sizes, {}), cls)
    return trend(encoder.facts, statement, _scope(encoder, env[cls.id]))


def moves_of(encoder: Encoder, node: Node, env: Env, cls: Var) -> Sequence[Move]:
    """Moves of the class that leave the statement unchanged."""
    statement, n = _about_h(encoder, node, env, cls), env[cls.id].n
    if not statement.is_closed or cls.type != CLASS:
        return ()
    # Beside words, the class may be a binary one on their points, whose constants are then not read as those of H.
    if any(isinstance(part, Named) for part in statement.walk()):
        return ()
    return Invariance(encoder.facts, statement, n).generators()


def about_one_class(
    encoder: Encoder, node: Node, env: Env, cls: Var, truth: Truth | None = None, grow: Grow | None = None
) -> Literal:
    statement = truth_of(encoder, node, env, cls)
    return oracle(
        env[cls.id],
        truth or statement,
        trend_of(encoder, node, env, cls),
        partial(moves_of, encoder, node, env, cls),
        grow,
        statement.by,
    )


def refined(encoder: Encoder, node: Node, env: Env) -> Literal:
    """A literal for any statement."""
    unknowns = unknowns_of(encoder, node, env)
    if not unknowns:
        try:
            holds = encoder.setting.evaluator.compiled(node)(plain_values(encoder, node, env))
        except InputError:
            if not node.may_fail:  # past a limit
                raise
            # Undefined or past a limit. Either truth is allowed, so if it matters the checker says which.
            return encoder.c.fresh()
        return TRUE if holds else FALSE
    if unknowns == [H] and isinstance(env[H.id], Matrix) and (literal := _on_few_points(encoder, node, env)):
        return literal
    if len(unknowns) == 1 and unknowns[0].type.holds_concepts:
        return about_one_class(encoder, node, env, unknowns[0])
    return AtValues(encoder, node, env).literal()


@dataclass
class AtValues:
    """A check that excludes the very values that the statement's variables have in a model. An instance gives
    them by the variables of the formula that are `true`, among those that settle them."""

    encoder: Encoder
    node: Node
    env: Env

    def literal(self) -> Literal:
        return with_check(self.encoder.c, self.inputs, self)

    def inputs(self) -> list[Literal]:
        literals = self.encoder.literals
        return [literal for v in variables_of(self.node) for literal in literals(v.type, self.env[v.id])]

    def values(self, model: Model) -> Env:
        return {v.id: self.encoder.read(v.type, self.env[v.id], model) for v in variables_of(self.node)}

    def instance(self, model: Model) -> Instance:
        return {"true": sorted(variable for variable in set(map(abs, self.inputs())) if model[variable])}

    def model(self, instance: Instance) -> Model:
        true = set(instance["true"])
        return Assignment(self.encoder.c, {abs(literal): abs(literal) in true for literal in self.inputs()})

    def objections(self, claim: bool, model: Model) -> list[Instance]:
        with suppress(InputError):  # undefined here, so the query does not look at it
            if self.encoder.setting.evaluator.compiled(self.node)(self.values(model)) != claim:
                return [self.instance(model)]
        return []

    def confirm(self, claim: bool, instance: Instance, checker: Evaluator) -> None:
        confirm_values(checker, self.node, self.values(self.model(instance)), claim)

    def clauses(self, claim: bool, instance: Instance) -> list[list[Literal]]:
        """One of the inputs is otherwise."""
        true = set(instance["true"])
        return [[-variable if variable in true else variable for variable in map(abs, self.inputs())]]


def suits_few_points(encoder: Encoder, number: Node, U: Universe, trusted: set[str]) -> bool:
    """`wide.on_few_points` takes a number that more concepts only raise, and that repeated points leave alone."""
    scope = _scope(encoder, U)
    return trend(encoder.facts, number, scope) == RISES and repeats(encoder.facts, number, scope, trusted)


def _on_few_points(encoder: Encoder, node: Node, env: Env) -> Literal | None:
    U, statement = env[H.id], _about_h(encoder, node, env, H)
    if not isinstance(statement, Exists):
        return None
    scope = Scope(encoder.facts.sizes, {H.id: Binding(of_class(1, inf, (1, inf)))})
    # The number of points may have been written in, as the bound on the sizes.
    if not (
        span := span_of_statement(encoder.facts, statement, _scope(encoder, U))
        or span_of_statement(encoder.facts, statement, scope)
    ):
        return None

    def on(few: Universe) -> Literal:
        with encoder.deeper():
            return encoder.literal(statement, {H.id: few})

    with suppress(Unencodable):
        return wide.on_few_points(U, min(U.n, span), on, truth_of(encoder, node, env, H))
    return None


def set_is_arbitrary(encoder: Encoder, node: Aggregate, position: int, env: Env) -> bool:
    """Whether each move of H's group leaves unchanged what the loops from this one on make of a set of points,
    when that set is moved too. The loop runs over the sets of one size, so no flip changes its variable."""
    U, others = env[H.id], [variable for variable in variables_of(node) if variable != H]
    if not isinstance(node, Exists) or any(variable.type != NUMBER for variable in others):
        return False
    if (key := ("arbitrary", node, position, U)) not in encoder.calls:
        statement = node.substitute({variable.id: number(1) for variable in others})
        invariance = Invariance(encoder.facts, statement, U.n)
        encoder.calls[key] = all(map(invariance.allows, generators(U.n, any(move.flips for move in U.group))))
    return bool(encoder.calls[key])
