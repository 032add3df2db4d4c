"""Numbers that are linear in the variables, case by case."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from cexsearch.model import formulas as f
from cexsearch.model.errors import Place
from cexsearch.model.formulas import FALSE, TRUE, Formula, Term, atom, both, combine, either, minus, negate

LINEAR = "is not a linear term; the arithmetic here is `+`, `-`, and `*`, `/`, `//`, `%` by constants"


class NotFirstOrder(Exception):
    """Part of an expression has no formula. The message follows the text of that part."""

    #: Of the innermost expression that was being lowered.
    place: Place | None = None


@dataclass(frozen=True)
class Amount:
    """The linear term that a number equals in each of some exclusive and exhaustive cases."""

    cases: tuple[tuple[Formula, Term], ...]

    @property
    def constant(self) -> Fraction | None:
        return fixed(self.cases[0][1]) if len(self.cases) == 1 else None

    @property
    def scale(self) -> int:
        """A common denominator of its values."""
        return math.lcm(*(f.denominator(term) for _, term in self.cases))


def linear(term: Term) -> Amount:
    return Amount(((TRUE, term),))


def constant(value: int | Fraction) -> Amount:
    return linear({"": value})


def by_cases(cases: Iterable[tuple[Formula, Term]]) -> Amount:
    kept = []
    for case, term in cases:
        if case != FALSE:
            kept.append((f.limited(case), term))
        if len(kept) > f.MAX_ATOMS:
            raise f.TooManyAtoms
    return Amount(tuple(kept))


def fixed(term: Term) -> Fraction | None:
    """Its value, if it has no variable."""
    return None if any(term) else Fraction(term.get("", 0))


def choose(condition: Formula, yes: Amount, no: Amount) -> Amount:
    branches = ((condition, yes), (negate(condition), no))
    return by_cases((both(when, case), term) for when, then in branches for case, term in then.cases)


def _pairs(a: Amount, b: Amount) -> Iterator[tuple[Formula, Term, Term]]:
    if len(a.cases) * len(b.cases) > f.MAX_ATOMS:
        raise f.TooManyAtoms
    return ((case, s, t) for p, s in a.cases for q, t in b.cases if (case := both(p, q)) != FALSE)


def scaled(factor: int | Fraction, a: Amount) -> Amount:
    return Amount(tuple((case, combine((factor, term))) for case, term in a.cases))


def plus(a: Amount, b: Amount) -> Amount:
    return by_cases((case, combine((1, s), (1, t))) for case, s, t in _pairs(a, b))


def times(a: Amount, b: Amount) -> Amount:
    def product(s: Term, t: Term) -> Term:
        for factor, term in ((fixed(s), t), (fixed(t), s)):
            if factor is not None:
                return combine((factor, term))
        raise NotFirstOrder(LINEAR)

    return by_cases((case, product(s, t)) for case, s, t in _pairs(a, b))


def extreme(sign: int, a: Amount, b: Amount) -> Amount:
    """The larger if the sign is 1, and the smaller if it is -1."""
    cases = []
    for case, s, t in _pairs(a, b):
        first = atom(">=", combine((sign, s), (-sign, t)))
        cases += [(both(case, first), s), (both(case, negate(first)), t)]
    return by_cases(cases)


def _split(a: Amount) -> Iterator[tuple[Formula, Term, Fraction]]:
    """One case for each value that the fractional part can have: the case, the floor and that part."""
    for case, term in a.cases:
        value, steps = fixed(term), f.denominator(term)
        if value is None and steps > f.MAX_ATOMS:
            raise f.TooManyAtoms
        for part in (Fraction(j, steps) for j in range(steps)) if value is None else [value % 1]:
            whole = minus(term, {"": part})
            yield both(case, atom("==", whole, 1)), whole, part


def floor(a: Amount) -> Amount:
    return by_cases((case, whole) for case, whole, _ in _split(a))


def ceiling(a: Amount) -> Amount:
    return scaled(-1, floor(scaled(-1, a)))


def remainder(a: Amount, divisor: Fraction) -> Amount:
    return by_cases((case, {"": part * divisor}) for case, _, part in _split(scaled(1 / divisor, a)))


def compare(relation: str, a: Amount, b: Amount, modulus: int = 0) -> Formula:
    """`a >= b` or `a == b`; the latter modulo `modulus`, if that is not 0."""
    return f.limited(
        either(*(both(case, atom(relation, minus(s, t), modulus)) for case, s, t in _pairs(a, b)))
    )


def is_whole(a: Amount) -> Formula:
    return compare("==", a, constant(0), 1) if a.scale > 1 else TRUE
