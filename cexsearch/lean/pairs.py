"""That no map has a property, where the property constrains the map's values two at a time, as having no clash does.

Lean then backtracks over the values, by `forall_maps` of `lemmas.lean`, and need not list the maps.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from cexsearch.check.evaluate import arguments
from cexsearch.check.turns import Env
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import And, Connective, Not
from cexsearch.language.operators.loops import Greatest, Loop
from cexsearch.language.operators.numbers import AtMost
from cexsearch.language.operators.spaces import Maps
from cexsearch.language.tree import TRUE, Node, Var
from cexsearch.language.values import Map
from cexsearch.lean.costs import NATIVE_SPEED, TURN, Costs
from cexsearch.lean.definitions import Definitions
from cexsearch.lean.printing import Quantifier, Scope, halves, quantifier, statement, term
from cexsearch.lean.reading import Implies, body_of
from cexsearch.lean.steps import TooLong, all_of
from cexsearch.lean.terms import ATOM, PROP, Term, order_key, stored, type_text
from cexsearch.model.errors import InputError

#: Lean's names for the map, and for two keys and their values. None can be the name of a variable of the query.
MAP, KEYS, VALUES = "someMap", ("keyOne", "keyTwo"), ("valueOne", "valueTwo")
#: The most pairs of a key and a value, and the most steps of the backtracking.
MAX_OPTIONS, MAX_STEPS = 20_000, 3 * NATIVE_SPEED


class Fact(NamedTuple):
    """What is known of a map that is supposed to be an exception."""

    node: Node
    truth: bool
    proof: str
    scope: Scope
    #: The values of the variables, from those of the map and the two keys.
    env: Callable[[Map, tuple[Any, Any]], Env]
    #: How many of the two keys it speaks of.
    keys: int = 0

    def at_a_key(self, variable: Var, key: Term, proof: Callable[[str], str]) -> Fact:
        """With the next key as the variable. `proof` takes the key, with the proof that it is one."""
        name, position, env = KEYS[self.keys], self.keys, self.env
        return self._replace(
            proof=proof(f"{name} {name}Known"),
            scope=self.scope.giving(variable, key._replace(text=name)),
            env=lambda f, keys: {**env(f, keys), variable.id: keys[position]},
            keys=position + 1,
        )


class Pairs:
    def __init__(self, definitions: Definitions, costs: Costs, over: Maps, scope: Scope, env: Env) -> None:
        self.definitions, self.costs, self.over, self.scope, self.env = definitions, costs, over, scope, env
        self.keys, self.targets = stored(term(over.keys, scope)), term(over.targets, scope)

    def proof(self, bound: Quantifier, truth: bool, evaluation: Callable[[float], str]) -> str:
        """That the rest has this truth for every map. `evaluation` gives a proof by so many steps."""
        supposed = Fact(
            bound.rest,
            not truth,
            "fails" if truth else "(Classical.not_not.mp fails)",
            self.scope.giving(bound.variable, Term(MAP, term(self.over, self.scope).kind.member)),
            lambda f, keys: {**self.env, bound.variable.id: f},
        )
        facts = list(self._pairwise(supposed))
        if not facts:
            raise TooLong
        said = " ∧ ".join([*(f"({_of_values(fact)})" for fact in facts), "True"])
        key_type, value_type = (type_text(each.kind.member) for each in (self.keys, self.targets))
        rows = (
            f"({key} : {key_type}) ({value} : {value_type})" for key, value in zip(KEYS, VALUES, strict=True)
        )
        fit = f"fun {' '.join(rows)} => decide ({said} :)"
        keys = " ".join(f"{key} {key}Known" for key in KEYS)
        fits = f"fun {MAP} fails {keys} => decide_eq_true {all_of([fact.proof for fact in facts])}"
        sets = f"{self.keys.within(ATOM)} {self.targets.within(ATOM)}"
        return f"forall_maps {sets} ({fit}) ({evaluation(self._backtracking(facts))}) ({fits})"

    def _pairwise(self, fact: Fact) -> Iterator[Fact]:
        """Those of its consequences that look at the map only at the two keys."""
        if MAP not in _of_values(fact):
            yield fact
        else:
            for consequence in self._consequences(fact):
                yield from self._pairwise(consequence)

    def _consequences(self, fact: Fact) -> Iterator[Fact]:
        node, truth, proof, scope = fact.node, fact.truth, fact.proof, fact.scope
        key = Term("", self.keys.kind.member)

        def are_keys(over: Node) -> bool:
            return fact.keys < len(KEYS) and term(over, scope).text == self.keys.text

        if bound := quantifier(node):
            if bound.is_universal == truth and are_keys(bound.over):
                every = proof if truth else f"(fun x known rest => {proof} ⟨x, known, rest⟩)"
                yield fact.at_a_key(bound.variable, key, lambda k: f"({every} {k})")._replace(node=bound.rest)
            return
        match node:
            case Not(part):
                yield fact._replace(
                    node=part, truth=not truth, proof=proof if truth else f"(Classical.not_not.mp {proof})"
                )
            case Connective([only]):
                yield fact._replace(node=only)
            case Connective() if isinstance(node, And) == truth:
                is_arrow = isinstance(node, Implies)
                both = proof if truth else f"({'Classical.not_imp' if is_arrow else 'not_or'}.mp {proof})"
                left, right = halves(node)
                yield fact._replace(node=left, truth=truth or is_arrow, proof=f"(And.left {both})")
                yield fact._replace(node=right, proof=f"(And.right {both})")
            case Call():
                printed, inner = self.definitions.opened(node, scope)

                def env(f: Map, keys: tuple[Any, Any]) -> Env:
                    values = [self.costs.value(arg, fact.env(f, keys)) for arg in node.args]
                    return arguments(printed.definition, values)

                if printed.gives == PROP:
                    yield fact._replace(node=body_of(printed.definition), scope=inner, env=env)
            case AtMost(Var() as k, Greatest(body, [Loop(variable, over, condition)]) as most) if not truth:
                if condition == TRUE and are_keys(over) and term(k, scope).kind == term(most, scope).kind:
                    reached = "le_greatest (some_each.mpr ⟨x, known, some_one.mpr large⟩)"
                    every = f"(fun x known large => {proof} ({reached}))"
                    yield fact.at_a_key(variable, key, lambda k: f"({every} {k})")._replace(
                        node=AtMost(k, body)
                    )

    def _backtracking(self, facts: list[Fact]) -> float:
        """The steps that `solvable` takes to find that there is no such map."""
        costs, env = self.costs, self.env
        steps = costs.of(self.over.keys, env) + costs.of(self.over.targets, env)
        if (
            steps > MAX_STEPS
            or costs.count(self.over.keys, env) * costs.count(self.over.targets, env) > MAX_OPTIONS
        ):
            raise TooLong
        keys, targets = (
            sorted(costs.value(node, env), key=lambda value: order_key(value, kind))
            for node, kind in (
                (self.over.keys, self.keys.kind.member),
                (self.over.targets, self.targets.kind.member),
            )
        )

        @cache
        def looked_at(g: Any, a: Any, h: Any, b: Any) -> tuple[bool, float]:
            spent: float = TURN
            for fact in facts:
                there = fact.env(Map({g: a, h: b}), (g, h))
                spent += TURN + costs.of(fact.node, there)
                if spent > MAX_STEPS or costs.value(fact.node, there) != fact.truth:
                    return False, spent
            return True, spent

        def fit(*pairs: Any) -> bool:
            nonlocal steps
            fits, spent = looked_at(*pairs)
            steps += spent / 2  # the same pairs come again, and the kernel remembers a part of the work
            if steps > MAX_STEPS:
                raise TooLong
            return fits

        def solvable(rows: list[tuple[Any, list[Any]]]) -> bool:
            if not rows:
                return True
            (g, options), *rest = rows
            for a in options:
                left = [(h, [b for b in others if fit(g, a, h, b) and fit(h, b, g, a)]) for h, others in rest]
                if all(others for _, others in left) and solvable(left):
                    return True
            return False

        try:
            if not solvable([(g, [a for a in targets if fit(g, a, g, a)]) for g in keys]):
                return steps
        except InputError:  # a fact has no value without the conjunct that guarded it
            pass
        raise TooLong


def _of_values(fact: Fact) -> str:
    """Its text, with names for the map's values at the two keys."""
    text = statement(fact.node, fact.scope, fact.truth).text
    for key, value in zip(KEYS, VALUES, strict=True):
        text = text.replace(f"{MAP}⟦{key}⟧", value)
    return text
