"""Numbers of which a formula can say only that they reach a level: sizes, and `min` and `max` over loops.

Such a number may be infinite. A `max` with no bound is taken to be.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from cexsearch.language.presburger import amounts
from cexsearch.language.presburger.amounts import Amount, NotFirstOrder, fixed
from cexsearch.language.presburger.work import fresh, spend
from cexsearch.model.formulas import (
    FALSE,
    TRUE,
    Formula,
    Term,
    atom,
    both,
    combine,
    either,
    minus,
    negate,
    never,
)

#: The steps of a progression, one for each coordinate or parameter.
Steps = Sequence[Term]
UNBOUNDED = (
    "is not first order: a size or a dimension that has no bound can be compared only with a fixed number"
)


@dataclass(frozen=True)
class Level:
    #: That it is at least this term. Given steps, the formula may ask for more: that the many points or
    #: concepts which make it so large form a progression. That can be said even of a term with variables.
    reaches: Callable[[Term, Steps | None], Formula]
    #: Its finite values are multiples of 1/scale.
    scale: int = 1
    #: It is never negative.
    counts: bool = False
    #: It is one of 0..most, where such a bound is known.
    most: int | None = None
    #: That it is `inf`, where that takes a formula of its own.
    endless: Callable[[], Formula] | None = None

    def at_least(self, t: Term) -> Formula:
        return self.reaches(t, None)

    def above(self, t: Term) -> Formula:
        gap = Fraction(1, math.lcm(self.scale, amounts.linear(t).scale))
        return self.at_least(minus(t, {"": -gap}))

    def is_infinite(self) -> Formula:
        if self.endless:
            return self.endless()
        t = fresh()
        return never([t], negate(self.at_least({t: 1})))


Number = Amount | Level
INFINITY = Level(lambda t, steps: TRUE, counts=True, endless=lambda: TRUE)


def level(a: Number) -> Level:
    if isinstance(a, Level):
        return a
    counts = all(c >= 0 for _, term in a.cases for c in term.values())
    return Level(
        lambda t, steps: amounts.compare(">=", a, amounts.linear(t)), a.scale, counts, endless=lambda: FALSE
    )


def amount(a: Number) -> Amount:
    if isinstance(a, Amount):
        return a
    if a.most is None:
        raise NotFirstOrder(UNBOUNDED)
    reached = [TRUE, *(a.at_least({"": k}) for k in range(1, a.most + 1)), FALSE]
    return amounts.by_cases((both(reached[k], negate(reached[k + 1])), {"": k}) for k in range(a.most + 1))


def _linear_if_bounded(a: Number) -> Number:
    return amount(a) if isinstance(a, Level) and a.most is not None else a


def at_most(a: Number, b: Number) -> Formula:
    if isinstance(a, Level) and isinstance(b, Level):
        a, b = _linear_if_bounded(a), _linear_if_bounded(b)
    if isinstance(a, Amount):
        if isinstance(b, Amount):
            return amounts.compare(">=", b, a)
        return either(*(both(case, b.at_least(term)) for case, term in a.cases))
    if isinstance(b, Amount):
        return either(*(both(case, negate(a.above(term))) for case, term in b.cases))
    if b is INFINITY:
        return TRUE
    if a is INFINITY:
        return b.is_infinite()
    # Every level that a reaches, b reaches too.
    t, step = fresh(), Fraction(1, math.lcm(a.scale, b.scale))
    return both(*(never([t], a.at_least({t: c}), negate(b.at_least({t: c}))) for c in (step, -step)))


def plus(a: Number, b: Number) -> Number:
    a, b = _linear_if_bounded(a), _linear_if_bounded(b)
    if isinstance(a, Amount):
        return amounts.plus(a, b) if isinstance(b, Amount) else _shifted(b, a)
    if isinstance(b, Amount):
        return _shifted(a, b)
    if not (a.counts and b.counts and a.scale == b.scale == 1):
        raise NotFirstOrder(UNBOUNDED)
    first, second = a, b

    def reaches(t: Term, steps: Steps | None) -> Formula:
        if steps:
            return either(first.reaches(t, steps), second.reaches(t, steps))
        k = whole_level(t)
        return either(*(both(first.at_least({"": i}), second.at_least({"": k - i})) for i in range(k + 1)))

    return Level(reaches, counts=True, endless=lambda: either(first.is_infinite(), second.is_infinite()))


def whole_level(t: Term) -> int:
    """The least count that reaches a fixed level."""
    if (value := fixed(t)) is None:
        raise NotFirstOrder(UNBOUNDED)
    return max(0, math.ceil(value))


def _shifted(a: Level, by: Amount) -> Level:
    def reaches(t: Term, steps: Steps | None) -> Formula:
        return either(*(both(case, a.reaches(minus(t, term), steps)) for case, term in by.cases))

    if a is INFINITY:
        return a
    return Level(reaches, math.lcm(a.scale, by.scale), a.counts and level(by).counts, endless=a.is_infinite)


def scaled(factor: Fraction, a: Number) -> Number:
    if isinstance(a := _linear_if_bounded(a), Amount):
        return amounts.scaled(factor, a)
    if not factor:
        raise NotFirstOrder("has no value if the size or dimension in it is infinite")
    old, scale = a, a.scale * factor.denominator
    if factor < 0:
        endless = (lambda: FALSE) if a.counts else None
        return Level(lambda t, steps: negate(old.above(combine((1 / factor, t)))), scale, endless=endless)
    return Level(
        lambda t, steps: old.reaches(combine((1 / factor, t)), steps), scale, a.counts, endless=a.is_infinite
    )


def extreme(sign: int, a: Number, b: Number) -> Number:
    """The larger if the sign is 1, and the smaller if it is -1."""
    a, b = _linear_if_bounded(a), _linear_if_bounded(b)
    if isinstance(a, Amount) and isinstance(b, Amount):
        return amounts.extreme(sign, a, b)
    return _joined(either if sign > 0 else both, level(a), level(b))


def choose(condition: Formula, yes: Number, no: Number) -> Number:
    yes, no = _linear_if_bounded(yes), _linear_if_bounded(no)
    if isinstance(yes, Amount) and isinstance(no, Amount):
        return amounts.choose(condition, yes, no)
    return _joined(lambda p, q: either(both(condition, p), both(negate(condition), q)), level(yes), level(no))


def _joined(join: Callable[[Formula, Formula], Formula], a: Level, b: Level) -> Level:
    return Level(
        lambda t, steps: join(a.reaches(t, steps), b.reaches(t, steps)),
        math.lcm(a.scale, b.scale),
        a.counts and b.counts,
        endless=lambda: join(a.is_infinite(), b.is_infinite()),
    )


def tally(claims: Sequence[Formula]) -> Number:
    """How many of the claims hold."""
    sure, open_claims = claims.count(TRUE), [claim for claim in claims if claim not in (TRUE, FALSE)]
    if not open_claims:
        return amounts.constant(sure)

    def at_least(k: int, rest: Sequence[Formula]) -> Formula:
        if not 0 < k <= len(rest):
            return TRUE if k <= 0 else FALSE
        spend()
        return either(both(rest[0], at_least(k - 1, rest[1:])), at_least(k, rest[1:]))

    def reaches(t: Term, steps: Steps | None) -> Formula:
        if fixed(t) is not None:
            return at_least(whole_level(t) - sure, open_claims)
        counts = range(len(open_claims) + 1)
        return either(*(both(atom(">=", minus({"": sure + k}, t)), at_least(k, open_claims)) for k in counts))

    return Level(reaches, counts=True, most=sure + len(open_claims), endless=lambda: FALSE)
