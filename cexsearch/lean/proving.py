"""Proofs. What is quick is evaluated by Lean; anything else is taken apart, with a value supplied for each `∃`.

Nothing here is trusted: Lean checks each step. A proof must only fit the text that `printing.py` gives its claim.
"""

from __future__ import annotations

from functools import partial
from itertools import count
from math import ceil, floor, inf
from typing import Any, NamedTuple

from cexsearch.check.evaluate import Evaluator, arguments
from cexsearch.check.turns import Env, Nest
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not, negation
from cexsearch.language.operators.loops import Exists, Extreme, Greatest, Loop
from cexsearch.language.operators.numbers import Add, Arithmetic, AtMost, Equal, Larger, Less, Smaller
from cexsearch.language.operators.sets import In, Inhabited, Subsets
from cexsearch.language.operators.spaces import Maps
from cexsearch.language.tree import TRUE, Const, Node, Var, number
from cexsearch.language.types import NUMBER, Type
from cexsearch.lean.costs import KERNEL_SPEED, NATIVE_SPEED, Costs
from cexsearch.lean.definitions import Definitions
from cexsearch.lean.pairs import Pairs
from cexsearch.lean.printing import Quantifier, Scope, halves, quantifier, statement, term
from cexsearch.lean.reading import Implies, body_of, with_default
from cexsearch.lean.shortcuts import SHORTCUTS, reached_at, shortcut
from cexsearch.lean.steps import ALL_SECONDS, KERNEL_SECONDS, KERNEL_STEPS, Steps, TooLong, all_of
from cexsearch.lean.terms import ATOM, FLAG, INT, NAT, RAT, Term, join, literal, order_key
from cexsearch.model.errors import InputError, InternalError

#: What takes no longer than this, in seconds, is evaluated without looking for a better way.
QUICK_FOR_KERNEL, QUICK_FOR_COMPILER = 1, 10
#: The most members of a set that each get a proof of their own.
MAX_CASES = 400
#: The most claims that are looked at in one search for a proof.
MAX_CLAIMS = 3_000
#: The lemma that an inequality of natural numbers stays true in a wider type.
CAST_LEMMAS = {INT: "Int.ofNat_le.mpr", RAT: "Rat.natCast_le_natCast.mpr"}


class Unproved(InputError):
    """The export can state this, but not prove it."""


class Site(NamedTuple):
    """The variables around a claim, as Lean terms and as values."""

    scope: Scope
    env: Env
    #: In the body of a name that is a `max`: where that is reached, if the checker knows.
    hint: Any = None

    def giving(self, variable: Var, written: Term, value: Any) -> Site:
        return Site(self.scope.giving(variable, written), {**self.env, variable.id: value}, self.hint)


class Prover:
    """Each method gives a proof, or raises `TooLong`."""

    def __init__(self, definitions: Definitions, evaluator: Evaluator, steps: Steps) -> None:
        self.definitions, self.evaluator = definitions, evaluator
        self.steps, self.costs = steps, Costs(evaluator)
        self._may_compile, self._claims, self._serial = False, 0, count()

    def prove(self, node: Node, at: Site) -> str:
        """The name of a theorem that states the node. Each conjunct is left to the kernel if that can cope."""
        if isinstance(node, And) and len(node.args) > 1:
            first, rest = (self.prove(half, at) for half in halves(node))
            self.steps.limit = inf
            return self.steps.theorem(statement(node, at.scope).text, f"And.intro {first} {rest}")
        for self._may_compile, self.steps.limit in ((False, KERNEL_SECONDS), (True, ALL_SECONDS)):
            self._claims = 0
            # Whatever the earlier conjuncts took, a quick one needs no compiler.
            self.steps.limit = max(self.steps.limit, self.steps.seconds + 2 * QUICK_FOR_KERNEL)
            if proof := self.steps.attempt(partial(self._show, node, True, at), inf):
                return proof
        raise Unproved(
            f"the Lean export can state `{node.place.text}`, but has no proof of it that Lean would check in minutes:"
            " there are too many cases to run through"
        )

    def _value(self, node: Node, at: Site) -> Any:
        return self.costs.value(node, at.env)

    def _is_quick(self, node: Node, at: Site) -> bool:
        quick = QUICK_FOR_COMPILER * NATIVE_SPEED if self._may_compile else QUICK_FOR_KERNEL * KERNEL_SPEED
        return self.costs.of(node, at.env) <= quick / 2

    def _show(self, node: Node, truth: bool, at: Site) -> str:
        """The name of a theorem that the node has this truth."""
        claim, steps = statement(node, at.scope, truth).text, self.steps
        if claim in steps.proved:
            return steps.proved[claim]
        self._claims += 1
        if self._claims > MAX_CLAIMS:
            raise TooLong
        cost = self.costs.of(node, at.env)
        if cost <= QUICK_FOR_KERNEL * KERNEL_SPEED:
            return steps.theorem(claim, steps.by_kernel(cost))
        if self._may_compile and cost <= QUICK_FOR_COMPILER * NATIVE_SPEED:
            return steps.theorem(claim, steps.by_compiler(cost))
        speed, evaluate = (
            (NATIVE_SPEED, steps.by_compiler) if self._may_compile else (KERNEL_SPEED, steps.by_kernel)
        )
        # Taken apart, it may cost twice as much: that needs less memory.
        proof = steps.attempt(partial(self._take_apart, node, truth, at), 2 * cost / speed)
        return steps.theorem(claim, proof or evaluate(cost))

    def _evaluation(self, cost: float) -> str:
        return (
            self.steps.by_compiler(cost)
            if self._may_compile and cost > KERNEL_STEPS
            else self.steps.by_kernel(cost)
        )

    def _take_apart(self, node: Node, truth: bool, at: Site) -> str:
        if bound := quantifier(node):
            if bound.is_universal == truth:
                proof = self._for_all(bound, truth, at)
                return proof if truth else f"not_exists_of ({proof})"
            proof = self._for_some(bound, truth, at)
            return proof if truth else f"not_forall_of ({proof})"
        match node:
            case Not(Inhabited()):  # printed as an equation, which is only ever evaluated
                raise TooLong
            case Not(part) if truth:
                return self._show(part, False, at)
            case Not(part):
                return f"not_not_intro {self._show(part, True, at)}"
            case Connective([only]):
                return self._take_apart(only, truth, at)
            case Connective():
                return self._connective(node, truth, at)
            case Iff(left, right):
                a, b = (self._show(side, bool(self._value(side, at)), at) for side in (left, right))
                if truth:
                    return f"iff_of_{'true' if self._value(left, at) else 'false'} {a} {b}"
                return (
                    f"fun same => {b} (same.mp {a})"
                    if self._value(left, at)
                    else f"fun same => {a} (same.mpr {b})"
                )
            case If():
                branch, rewrite = self._branch(node, at)
                return f"{rewrite} {self._show(branch, truth, at)}"
            case Call():
                name, body, inner = self._unfolded(node, at)
                proof = self._show(body, truth, inner)
                if inner.scope.owner.printed.gives == FLAG and term(body, inner.scope).kind != FLAG:
                    proof = f"decide_eq_true {proof}" if truth else f"mt of_decide_eq_true {proof}"
                return f"by rewrite [{name}]; exact {proof}"
            case Less() | AtMost():
                return self._inequality(node, truth, at)
            case Equal(left, right) if left.type == NUMBER:
                if truth:
                    below, above = (
                        self._show(AtMost(*sides), True, at) for sides in ((left, right), (right, left))
                    )
                    return f"Linear.antisymm {below} {above}"
                if self._value(Less(right, left), at):
                    return f"ne_of_either (.inl {self._show(AtMost(left, right), False, at)})"
                return f"ne_of_either (.inr {self._show(AtMost(right, left), False, at)})"
            case In():
                return self._by_values(node, at)
        raise TooLong

    def _connective(self, node: Connective, truth: bool, at: Site) -> str:
        left, right = halves(node)
        first = bool(self._value(left, at))
        if isinstance(node, Implies):
            if not first:
                return f"fun given => absurd given {self._show(left, False, at)}"
            if truth:
                return f"fun _ => {self._show(right, True, at)}"
            return f"fun rule => {self._show(right, False, at)} (rule {self._show(left, True, at)})"
        if isinstance(node, And) == truth:
            both = "And.intro" if truth else "not_or_intro"
            return f"{both} {self._show(left, truth, at)} {self._show(right, truth, at)}"
        if first == truth:
            return f"{'Or.inl' if truth else 'not_and_of_not_left _'} {self._show(left, truth, at)}"
        return f"{'Or.inr' if truth else 'not_and_of_not_right _'} {self._show(right, truth, at)}"

    def _branch(self, node: If, at: Site) -> tuple[Node, str]:
        """The one that is taken, and the tactic that passes to it."""
        holds = bool(self._value(node.condition, at))
        lemma = f"{'if_pos' if holds else 'if_neg'} {self._show(node.condition, holds, at)}"
        return node.yes if holds else node.no, f"by rewrite [{lemma}]; exact"

    def _unfolded(self, node: Call, at: Site) -> tuple[str, Node, Site]:
        printed, scope = self.definitions.opened(node, at.scope)
        env = arguments(printed.definition, [self._value(arg, at) for arg in node.args])
        return printed.name, body_of(printed.definition), Site(scope, env)

    def _for_some(self, bound: Quantifier, truth: bool, at: Site) -> str:
        """That the rest has this truth for some member."""
        wanted, over = bound.rest if truth else Not(bound.rest), term(bound.over, at.scope)
        is_member = self.steps.by_kernel(self.costs.of_membership(bound.over, at.env))
        value = self._example(bound.variable, bound.over, wanted, at)
        chosen = self.steps.named(value, over.kind.member)
        proof = self._show(bound.rest, truth, at._replace(hint=None).giving(bound.variable, chosen, value))
        return f"exists_of_test (S := {over.text}) {chosen.within(ATOM)} ({is_member}) {proof}"

    def _example(self, variable: Var, over: Node, wanted: Node, at: Site) -> Any:
        if at.hint is not None:
            return at.hint
        ranges = [over]
        if (
            isinstance(over, Subsets) and over.size is None
        ):  # a size at a time, as all may be too many to list
            ranges = [Subsets(over.part, number(k)) for k in range(len(self._value(over.part, at)) + 1)]
        for each in ranges:
            for turn in Nest(self.evaluator, Exists(wanted, Loop(variable, each, TRUE))).turns(at.env):
                return turn[variable.id]
        raise InternalError(
            f"the checker has no value for `{variable.name}`, though it said that there is one"
        )

    def _for_all(self, bound: Quantifier, truth: bool, at: Site) -> str:
        """That the rest has this truth for every member: case by case, or else by evaluation, a part at a time."""
        if isinstance(bound.over, Maps):
            pairs = Pairs(self.definitions, self.costs, bound.over, at.scope, at.env)
            if proof := self.steps.attempt(partial(pairs.proof, bound, truth, self._evaluation), inf):
                return proof
        listing = self.costs.of(bound.over, at.env)
        if listing == inf:
            raise TooLong
        over, members = term(bound.over, at.scope), self.costs.count(bound.over, at.env)
        exception = negation(bound.rest) if truth else bound.rest
        cost = self.costs.of(Exists(exception, Loop(bound.variable, bound.over, TRUE)), at.env)

        def by_cases() -> str:
            if members > MAX_CASES or (cost < members * QUICK_FOR_KERNEL * KERNEL_SPEED):
                raise TooLong
            are_all = self.steps.by_kernel(listing + members**2)
            cases, proofs = [], []
            for value in sorted(
                self._value(bound.over, at), key=lambda each: order_key(each, over.kind.member)
            ):
                cases.append(case := self.steps.named(value, over.kind.member))
                proofs.append(self._show(bound.rest, truth, at.giving(bound.variable, case, value)))
            listed = ", ".join(case.text for case in cases)
            return f"forall_of_cases (S := {over.text}) [{listed}] ({are_all}) {all_of(proofs)}"

        if proof := self.steps.attempt(by_cases, inf):
            return proof
        name, inner = at.scope.binding(bound.variable, over.kind.member)
        return self.steps.by_hands(
            name, over, statement(bound.rest, inner, truth).text, cost, members, listing
        )

    def _known(self, value: Any, kind: Type, at: Site) -> tuple[Var, Site]:
        """A variable for a number, so that it is printed in this type."""
        variable = Var(f"known#{next(self._serial)}", NUMBER)
        return variable, at.giving(variable, literal(value, kind), value)

    def _inequality(self, node: Less | AtMost, truth: bool, at: Site) -> str:
        """With numbers u and v between its sides, it follows from `low ≤ u` and `v ≤ high`."""
        low, high = node.args if truth else node.args[::-1]
        is_strict = isinstance(node, Less) == truth
        kind = join(*(term(side, at.scope).kind for side in node.args))
        if isinstance(node, AtMost) and truth:
            for side, other, is_upper in ((low, high, True), (high, low, False)):
                if isinstance(other, Var | Const):
                    return self._bound(side, self._value(other, at), kind, is_upper, at)
        is_whole = kind in (NAT, INT)
        if self._is_quick(high, at) and (is_whole or not is_strict):
            v = self._value(high, at)
            u = v - int(is_strict)
        else:
            u = self._value(low, at)
            v = u + int(is_strict) if is_whole or not is_strict else self._value(high, at)
        lemma = {
            (AtMost, True): "le_between",
            (AtMost, False): "not_le_between",
            (Less, True): "lt_between",
            (Less, False): "not_lt_between",
        }[type(node), truth]
        below, above = self._show_bound(low, u, kind, True, at), self._show_bound(high, v, kind, False, at)
        return f"{lemma} {below} ({self.steps.by_kernel(1)}) {above}"

    def _show_bound(self, node: Node, k: Any, kind: Type, is_upper: bool, at: Site) -> str:
        """The name of a theorem that `node ≤ k` or, unless `is_upper`, that `k ≤ node`."""
        known, inner = self._known(k, kind, at)
        return self._show(AtMost(node, known) if is_upper else AtMost(known, node), True, inner)

    def _bound(self, node: Node, k: Any, kind: Type, is_upper: bool, at: Site) -> str:
        """A proof of that, which takes the node apart."""
        own = term(node, at.scope).kind
        known, with_k = self._known(k, kind, at)
        claim = AtMost(node, known) if is_upper else AtMost(known, node)
        if own == NAT and kind in CAST_LEMMAS:
            whole = self._show_bound(node, floor(k) if is_upper else max(0, ceil(k)), NAT, is_upper, at)
            halves = [f"({CAST_LEMMAS[kind]} {whole})", f"({self.steps.by_kernel(1)})"]
            return f"Linear.trans {' '.join(halves if is_upper else halves[::-1])}"
        if own != kind:
            return self._by_values(claim, with_k)
        if (kind, k, is_upper) == (NAT, 0, False):
            return "Nat.zero_le _"
        if parts := with_default(node):
            return self._extreme(*parts, known, is_upper, with_k)
        match node:
            case Call():
                return self._call(node, k, is_upper, at)
            case If():
                branch, rewrite = self._branch(node, at)
                return f"{rewrite} {self._show_bound(branch, k, kind, is_upper, at)}"
            case Larger() | Smaller():
                lemma = f"Linear.{node.symbol}_le.mpr" if is_upper else f"Linear.le_{node.symbol}.mpr"
                if isinstance(node, Larger) == is_upper:
                    left, right = (self._show_bound(side, k, kind, is_upper, at) for side in node.args)
                    return f"{lemma} ⟨{left}, {right}⟩"
                if self._value(claim.replace(node, node.left), with_k):
                    return f"{lemma} (.inl {self._show_bound(node.left, k, kind, is_upper, at)})"
                return f"{lemma} (.inr {self._show_bound(node.right, k, kind, is_upper, at)})"
            case Add(left, right) if kind == NAT:
                u = self._value(left, at) if self._is_quick(left, at) else max(0, k - self._value(right, at))
                a = self._show_bound(left, u, kind, is_upper, at)
                b = self._show_bound(right, max(0, k - u), kind, is_upper, at)
                halves = [f"(Nat.add_le_add {a} {b})", "(by decide)"]
                return f"Nat.le_trans {' '.join(halves if is_upper else halves[::-1])}"
            case Arithmetic():
                return self._by_values(claim, with_k)
        raise TooLong

    def _call(self, node: Call, k: Any, is_upper: bool, at: Site) -> str:
        name, body, inner = self._unfolded(node, at)
        cls = self._value(node.cls, at)
        if (name, is_upper) in SHORTCUTS:
            making = self.costs.of(node.cls, at.env)
            by_lemma = partial(shortcut, self.steps, name, term(node.cls, at.scope), cls, k, making)
            is_a_lesson = name != "_lesson" or self._value(node.args[1], at) in cls
            if is_a_lesson and (proof := self.steps.attempt(by_lemma, inf)):
                return proof
        if not is_upper:
            inner = inner._replace(hint=reached_at(name, cls))
        kind = inner.scope.owner.printed.gives
        return f"by rewrite [{name}]; exact {self._show_bound(body, k, kind, is_upper, inner)}"

    def _extreme(self, node: Extreme, default: Node | None, k: Var, is_upper: bool, at: Site) -> str:
        """A bound on a `min` or `max` is one on some turn of its loops, or on all."""
        name = "greatest" if isinstance(node, Greatest) else "least"
        lemma = f"{name}_le" if is_upper else f"le_{name}"

        def within(side: Node) -> Node:
            return AtMost(side, k) if is_upper else AtMost(k, side)

        def from_loops(claim: Node) -> str:
            return f"(by from_loops {self._show(claim, True, at)})"

        if isinstance(node, Greatest) != is_upper:
            some = Exists(within(node.body), *node.loops)
            if default is not None and not self._value(some, at):
                raise TooLong  # the loops have no turn
            return f"{lemma} {from_loops(some)}"
        every = from_loops(Not(Exists(Not(within(node.body)), *node.loops)))
        if self._value(if_none := within(number(0) if default is None else default), at):
            return f"{lemma} {every} (.inl {self._show(if_none, True, at)})"
        return f"{lemma} {every} (.inr {from_loops(node.has_a_turn)})"

    def _by_values(self, node: Node, at: Site) -> str:
        """Prove the exact value of each slow number in a comparison, and evaluate what is left."""
        equations, left, inner = [], node, at
        for part in dict.fromkeys(self._slow_numbers(node, at)):
            known, inner = self._known(self._value(part, at), term(part, at.scope).kind, inner)
            equations.append(f"↓{self._show(Equal(part, known), True, inner)}")
            left = left.replace(part, known)
        if not equations:
            raise TooLong
        rest = self.steps.by_kernel(self.costs.of(left, inner.env)).removeprefix("by ")
        return f"by simp only [{', '.join(equations)}] <;> {rest}"

    def _slow_numbers(self, node: Node, at: Site) -> list[Node]:
        found = []
        for arg in node.args:
            if isinstance(arg, Arithmetic):
                found += self._slow_numbers(arg, at)
            elif arg.type == NUMBER and self.costs.of(arg, at.env) > QUICK_FOR_KERNEL * KERNEL_SPEED / 2:
                found.append(arg)
        return found
