"""Loops over distributions. What is said of the weights becomes a statement of linear arithmetic."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from cexsearch.check import linear
from cexsearch.check.linear import ALWAYS, NEVER, Formula, both, combined, denial, either, inequality
from cexsearch.check.simplex import Linear, Point, at, maximize
from cexsearch.check.turns import Env
from cexsearch.language.operators import numbers
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not
from cexsearch.language.operators.loops import Aggregate, Exists, Extreme, Greatest, Loop
from cexsearch.language.operators.sets import Apply, In
from cexsearch.language.operators.spaces import Distributions
from cexsearch.language.tree import Const, Node, Var
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.language.values import Map, in_order
from cexsearch.model.arithmetic import exact
from cexsearch.model.errors import Undecided

if TYPE_CHECKING:
    from cexsearch.check.evaluate import Evaluator

MAX_OPTIONS = 100_000
ONE = Const(1, NUMBER)


class Weights(dict[Any, int]):
    """An unknown distribution: the variable for each key."""


class Option(NamedTuple):
    condition: Formula
    value: Number
    #: The weights of the distributions that it is also taken over.
    hidden: tuple[int, ...] = ()


class Best(NamedTuple):
    """The greatest of the options whose conditions hold, or with the sign -1 the least."""

    sign: int
    options: list[Option]


Number = Linear | Best


def distributions_to_try(evaluator: Evaluator, node: Aggregate, env: Env) -> list[Map]:
    """The first loop runs over distributions. For `any`, one that makes it true, if any does. For `min` and `max`,
    one at which it is reached."""
    reader, first = _Reader(evaluator), node.loops[0]
    weights, is_valid = reader.unknown(first.over, env)
    turns = list(reader.turns(node.loops[1:], inner := {**env, first.variable.id: weights}))
    allowed = both(is_valid, reader.truth(first.condition, inner))
    if isinstance(node, Exists):
        wanted = both(allowed, either(*(both(met, reader.truth(node.body, turn)) for met, turn, _ in turns)))
        point = next((point for _, point in linear.regions(wanted)), None)
    else:
        sign = 1 if isinstance(node, Greatest) else -1
        options = [Option(met, reader.scaled(sign, reader.number(node.body, turn))) for met, turn, _ in turns]
        point = reader.summit(allowed, Best(1, options), node)
    if point is None:
        return []
    return [Map((key, exact("+", point.get(variable, Fraction()), 0)) for key, variable in weights.items())]


class _Reader:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self._variables, self._options = evaluator, count(), count()

    def unknown(self, over: Node, env: Env) -> tuple[Weights, Formula]:
        keys = in_order(self.evaluator.compiled(over.args[0])(env))
        weights = Weights(zip(keys, self._variables, strict=False))
        excess: dict[Hashable, int] = {None: -1}
        excess |= dict.fromkeys(weights.values(), 1)
        return weights, both(inequality(excess, False), inequality(combined((-1, excess)), False))

    def _is_known(self, node: Node, env: Env) -> bool:
        return not any(isinstance(env[id], Weights) for id in node.free)

    def turns(self, loops: tuple[Loop, ...], env: Env) -> Iterator[tuple[Formula, Env, tuple[int, ...]]]:
        """Each turn with its condition, and the weights of the distributions that it brings in."""
        if not loops:
            yield ALWAYS, env, ()
            return
        variable, over, condition = loops[0].variable, loops[0].over, loops[0].condition
        if isinstance(over, Distributions):
            weights, is_valid = self.unknown(over, env)
            members, hidden = [weights], tuple(weights.values())
        else:
            members, is_valid, hidden = in_order(self.evaluator.compiled(over)(env)), ALWAYS, ()
        for member in members:
            turn = {**env, variable.id: member}
            if is_valid != NEVER and (met := both(is_valid, self.truth(condition, turn))) != NEVER:
                for more, inner, further in self.turns(loops[1:], turn):
                    yield both(met, more), inner, hidden + further

    def truth(self, node: Node, env: Env) -> Formula:
        if self._is_known(node, env):
            return ALWAYS if self.evaluator.compiled(node)(env) else NEVER
        match node:
            case Not(part):
                return denial(self.truth(part, env))
            case Connective(parts):
                return linear.junction(isinstance(node, And), (self.truth(part, env) for part in parts))
            case Iff(a, b):
                left, right = self.truth(a, env), self.truth(b, env)
                return either(both(left, right), both(denial(left), denial(right)))
            case If(condition, yes, no):
                test = self.truth(condition, env)
                branches = ((test, yes), (denial(test), no))
                return either(
                    *(both(met, self.truth(branch, env)) for met, branch in branches if met != NEVER)
                )
            case In():  # of the keys of a distribution, which are known
                return ALWAYS if self.evaluator.compiled(node)(env) else NEVER
            case numbers.HasNoValue():  # what has a weight in it is finite
                sides = (side if self._is_known(side, env) else ONE for side in node.args)
                return self.truth(node.with_args(sides), env)
            case Exists(body, loops):
                turns = self.turns(loops, env)
                return linear.junction(
                    False, (_some(hidden, both(met, self.truth(body, turn))) for met, turn, hidden in turns)
                )
        low, high = (self.number(side, env) for side in node.args)
        gap = self.added(high, self.scaled(-1, low))
        if isinstance(node, numbers.Equal):
            return both(self.positive(gap, False), denial(self.positive(gap, True)))
        return self.positive(gap, strict=isinstance(node, numbers.Less))

    def positive(self, number: Number, strict: bool) -> Formula:
        """The number is above 0 or, if not `strict`, at least 0."""
        if not isinstance(number, Best):
            return inequality(number, strict)
        if number.sign < 0:
            return denial(self.positive(self.scaled(-1, number), not strict))
        return either(
            *(_some(hidden, both(met, self.positive(value, strict))) for met, value, hidden in number.options)
        )

    def number(self, node: Node, env: Env) -> Number:
        if self._is_known(node, env):
            return combined((1, {None: self.evaluator.compiled(node)(env)}))
        match node:
            case Apply(Var(id), key):
                return {self._weight(node, env[id], key, env): 1}
            case numbers.Add(a, b) | numbers.Subtract(a, b):
                sign = 1 if isinstance(node, numbers.Add) else -1
                return self.added(self.number(a, env), self.scaled(sign, self.number(b, env)))
            case numbers.Multiply(a, b):
                factor, other = (a, b) if self._is_known(a, env) else (b, a)
                return self.scaled(self.evaluator.compiled(factor)(env), self.number(other, env))
            case numbers.Divide(a, b):
                factor = self.evaluator.compiled(node.with_args((ONE, b)))(env)
                return self.scaled(factor, self.number(a, env))
            case numbers.Smaller() | numbers.Larger():
                sign = 1 if isinstance(node, numbers.Larger) else -1
                return Best(sign, [Option(ALWAYS, self.number(arg, env)) for arg in node.args])
            case numbers.Indicator(part):
                return _when(self.truth(part, env), {None: 1}, {})
            case If(condition, yes, no):
                if (test := self.truth(condition, env)) in (ALWAYS, NEVER):
                    return self.number(yes if test == ALWAYS else no, env)
                return _when(test, self.number(yes, env), self.number(no, env))
        assert isinstance(node, Aggregate) and node.type != BOOL
        options = [
            Option(met, self.number(node.body, turn), hidden)
            for met, turn, hidden in self.turns(node.loops, env)
        ]
        if not isinstance(node, Extreme):
            zero: Number = {}
            return reduce(self.added, (_when(met, value, zero) for met, value, _ in options), zero)
        if not options:
            raise node.place.error("this loop has nothing in it, so it has no least or greatest value")
        return Best(1 if isinstance(node, Greatest) else -1, options)

    def _weight(self, node: Node, weights: Weights, key: Node, env: Env) -> int:
        try:
            return weights[self.evaluator.compiled(key)(env)]
        except KeyError:
            raise node.place.error("the distribution has no weight there") from None

    def scaled(self, factor: Any, number: Number) -> Number:
        if abs(factor) == inf:
            raise Undecided("a weight cannot be multiplied by `inf`")
        if not isinstance(number, Best):
            return combined((factor, number)) if factor else {}
        options = [option._replace(value=self.scaled(factor, option.value)) for option in number.options]
        return Best(number.sign if factor >= 0 else -number.sign, options)

    def added(self, a: Number, b: Number) -> Number:
        if isinstance(b, Best) and not isinstance(a, Best):
            a, b = b, a
        if isinstance(a, Best):
            if next(self._options) > MAX_OPTIONS:
                raise Undecided("this sum over a distribution has too many cases")
            return Best(a.sign, [option._replace(value=self.added(option.value, b)) for option in a.options])
        assert not isinstance(b, Best)
        return combined((1, a), (1, b))

    def summit(self, allowed: Formula, number: Best, node: Node) -> Point | None:
        """An allowed point where the number is greatest."""

        def reaching(level: Linear, strict: bool = False) -> Formula:
            return both(allowed, self.positive(self.added(number, combined((-1, level))), strict))

        def some_point(formula: Formula) -> Point | None:
            return next((point for _, point in linear.regions(formula)), None)

        # No finite value is further from 0 than this, as every weight is at most 1.
        reach = _reach(number) + 1
        if (point := some_point(reaching({None: reach}))) is not None:
            return point
        height: Linear = {"height": 1, None: -reach}
        at_height, best = reaching(height), None
        higher: Formula = ALWAYS
        while region := next(linear.regions(both(at_height, higher), every=True), None):
            top = maximize(height, [form for form, _ in region[0]])
            assert top is not None
            best = at(height, top)
            higher = inequality(combined((1, height), (-1, {None: best})), strict=True)
        if best is None:  # the number is -inf wherever it is defined
            return some_point(both(allowed, either(*(option.condition for option in number.options))))
        if (point := some_point(reaching({None: best}))) is None:
            raise node.place.error("the values come ever nearer to a bound that no distribution reaches")
        return point


def _some(hidden: tuple[int, ...], formula: Formula) -> Formula:
    return linear.eliminated(hidden, formula) if hidden else formula


def _when(test: Formula, yes: Number, no: Number) -> Number:
    return yes if test == ALWAYS else Best(1, [Option(test, yes), Option(denial(test), no)])


def _reach(number: Number) -> Any:
    if isinstance(number, Best):
        return max((_reach(option.value) for option in number.options), default=0)
    return sum(abs(k) for k in number.values() if abs(k) != inf)
