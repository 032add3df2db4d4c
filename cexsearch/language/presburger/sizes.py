"""The sizes of sets, and the progressions that show a size to have no bound."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from cexsearch.language.presburger import amounts, levels
from cexsearch.language.presburger.levels import Level, Number, Steps
from cexsearch.language.presburger.sets import EMPTY, Concept, Described, Listed, subsets
from cexsearch.language.presburger.values import Branch, Point, Set, Value, equal, some, subset
from cexsearch.language.presburger.work import fresh
from cexsearch.model.formulas import (
    TRUE,
    Formula,
    Term,
    TooManyAtoms,
    atom,
    both,
    combine,
    either,
    minus,
    negate,
    never,
    substitute,
    tidy,
)

#: The largest size that a formula counts up to.
MAX_COUNTED = 200


def size(whole: Set) -> Number:
    if isinstance(whole, Listed) and whole.distinct:
        return amounts.constant(len(whole.values))
    if (candidates := whole.candidates()) is not None:
        return levels.tally(firsts(whole, candidates))

    def reaches(t: Term, steps: Steps | None) -> Formula:
        if steps:
            return some(progressions(whole, t, steps), lambda _: TRUE)
        if (k := levels.whole_level(t)) > MAX_COUNTED:
            raise TooManyAtoms
        return some(subsets(whole, k), lambda _: TRUE)

    return Level(reaches, counts=True, endless=lambda: _is_infinite(whole))


def firsts(whole: Set, candidates: Sequence[Value]) -> list[Formula]:
    """For each candidate, that it is a member, and equals no candidate before it."""
    return [
        both(whole.has(value), *(negate(equal(value, earlier)) for earlier in candidates[:i]))
        for i, value in enumerate(candidates)
    ]


def box(whole: Set, bound: str) -> Set:
    """The members whose variables are within the bound. It is finite, and each finite subset lies in some box."""

    def within(branch: Branch) -> Branch:
        small = (atom(">=", {bound: 1, name: -1}) for name in branch.variables)
        return branch._replace(condition=both(branch.condition, *small))

    return Described(lambda: list(map(within, whole.members())))


def boxes(whole: Set) -> list[Branch]:
    """The empty set, and each box."""
    bound = fresh()
    return [Branch(EMPTY, (), TRUE), Branch(box(whole, bound), (bound,), TRUE)]


def _is_infinite(whole: Set) -> Formula:
    """Some member is outside each box."""
    bound = fresh()
    return never([bound], subset(whole, box(whole, bound)))


@dataclass(frozen=True, eq=False)
class Progression(Set):
    """The members `at(i)`, for the naturals i below `length`. They are distinct."""

    at: Callable[[Term], Value]
    length: Term

    def members(self) -> list[Branch]:
        i = fresh()
        return [Branch(self.at({i: 1}), (i,), _is_below({i: 1}, self.length))]

    def places(self) -> list[Callable[[Value], Value]]:
        """For a progression of points: the place of a member from the start, and from the end."""
        first, second = self.at({}), self.at({"": 1})
        if not (isinstance(first, Point) and isinstance(second, Point)):
            return []
        steps = [amounts.fixed(minus(b, a)) for a, b in zip(first.codes, second.codes, strict=True)]
        axis, step = next(((i, step) for i, step in enumerate(steps) if step), (0, Fraction(1)))
        start = first.codes[axis]

        def place(x: Value) -> Term:
            if not isinstance(x, Point):
                raise amounts.NotFirstOrder("is no point of the progression")
            return combine((1 / step, minus(x.codes[axis], start)))

        last = minus(self.length, {"": 1})
        return [lambda x: amounts.linear(place(x)), lambda x: amounts.linear(minus(last, place(x)))]


def _is_below(i: Term, length: Term) -> Formula:
    return atom(">=", minus(minus(length, i), {"": 1}))


def progressions(whole: Set, least: Term, steps: Steps) -> list[Branch]:
    """The subsets of at least so many points or concepts, whose variables move in these steps.

    The steps or the size must be fixed, or their product would not be linear.
    """
    branches = (each for each in whole.members() if isinstance(each.value, Point | Concept))
    return [_progression(start, least, steps) for start in branches if start.variables]


def _progression(start: Branch, least: Term, steps: Steps) -> Branch:
    def moves(i: Term) -> dict[str, Term]:
        shifts = (amounts.times(amounts.linear(i), amounts.linear(step)).cases[0][1] for step in steps)
        return {
            v: combine((1, {v: 1}), (1, shift)) for v, shift in zip(start.variables, shifts, strict=False)
        }

    def at(i: Term) -> Value:
        return _moved(start.value, moves(i))

    def is_member(i: Term) -> Formula:
        natural = (tidy(atom(">=", term)) for term in moves(i).values())
        return both(*natural, substitute(start.condition, moves(i)))

    if amounts.fixed(least) is not None:
        places = [{"": i} for i in range(levels.whole_level(least))]
        values = tuple(map(at, places))
        apart = (negate(equal(a, b)) for a, b in combinations(values, 2))
        return Branch(Listed(values, distinct=True), start.variables, both(*map(is_member, places), *apart))
    n, i, j = fresh(), fresh(), fresh()
    repeats = both(_is_below({j: 1}, {i: 1}), equal(at({i: 1}), at({j: 1})))
    is_sound = never([i, j], _is_below({i: 1}, {n: 1}), either(negate(is_member({i: 1})), repeats))
    condition = both(atom(">=", minus({n: 1}, least)), is_sound)
    return Branch(Progression(at, {n: 1}), (*start.variables, n), condition)


def _moved(value: Value, moves: Mapping[str, Term]) -> Value:
    def move(term: Term) -> Term:
        return combine(*((c, moves.get(name, {name: 1})) for name, c in term.items()))

    if isinstance(value, Point):
        return Point(value.family, tuple(map(move, value.codes)))
    assert isinstance(value, Concept)
    return replace(value, part=move(value.part), parameters=tuple(map(move, value.parameters)))
