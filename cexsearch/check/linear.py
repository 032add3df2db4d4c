"""Statements of linear arithmetic over the nonnegative reals, decided exactly, by cases and linear programs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from cexsearch.check.simplex import Linear, Point, at, maximize
from cexsearch.model.errors import Undecided

MAX_INEQUALITIES = 20_000


class Inequality(NamedTuple):
    """The form is at least 0 or, if `strict`, above 0."""

    form: Linear
    strict: bool


class Junction(NamedTuple):
    """All of the parts hold, or some of them."""

    needs_all: bool
    parts: tuple[Formula, ...]


Formula = Inequality | Junction
ALWAYS, NEVER = Junction(True, ()), Junction(False, ())


def combined(*terms: tuple[Any, Linear]) -> Linear:
    """The sum of some multiples of forms."""
    total: dict[Hashable, Any] = {}
    for factor, form in terms:
        for key, k in form.items():
            total[key] = total.get(key, 0) + factor * k
    return {key: k for key, k in total.items() if k}


def inequality(form: Linear, strict: bool) -> Formula:
    constant = form.get(None, 0)
    if set(form) <= {None} or abs(constant) == inf:
        return ALWAYS if constant > 0 or (constant == 0 and not strict) else NEVER
    return Inequality(form, strict)


def junction(needs_all: bool, parts: Iterable[Formula]) -> Formula:
    flat: list[Formula] = []
    for part in parts:
        if not isinstance(part, Junction):
            flat.append(part)
        elif part.needs_all == needs_all:
            flat += part.parts
        elif not part.parts:
            return part
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else Junction(needs_all, tuple(flat))


def both(*parts: Formula) -> Formula:
    return junction(True, parts)


def either(*parts: Formula) -> Formula:
    return junction(False, parts)


def denial(formula: Formula) -> Formula:
    if isinstance(formula, Junction):
        return junction(not formula.needs_all, map(denial, formula.parts))
    return Inequality(combined((-1, formula.form)), not formula.strict)


def is_true(formula: Formula, point: Point) -> bool:
    if isinstance(formula, Junction):
        return (all if formula.needs_all else any)(is_true(part, point) for part in formula.parts)
    value = at(formula.form, point)
    return bool(value > 0 or (value == 0 and not formula.strict))


def solution(inequalities: list[Inequality]) -> Point | None:
    """The strict ones are given as much room as can be had, up to 1."""
    room: Linear = {"room": 1}
    forms = [combined((1, form), (-1, room)) if strict else form for form, strict in inequalities]
    point = maximize(room, [*forms, {None: 1, "room": -1}])
    return point if point and point.get("room", 0) > 0 else None


def regions(formula: Formula, every: bool = False) -> Iterator[tuple[list[Inequality], Point]]:
    """Convex regions, each with a point of it at which the formula is true; none if there is no such point.
    With `every`, the formula is true throughout each region, and nowhere else."""
    todo: list[tuple[list[Inequality], list[Formula]]] = [([], [formula])]
    while todo:
        inequalities, pending = todo.pop()
        joined = both(*pending)
        parts = joined.parts if isinstance(joined, Junction) and joined.needs_all else (joined,)
        inequalities = inequalities + [part for part in parts if isinstance(part, Inequality)]
        choices = [part for part in parts if isinstance(part, Junction)]
        if NEVER in choices or (point := solution(inequalities)) is None:
            continue
        split = next((choice for choice in choices if every or not is_true(choice, point)), None)
        if split is None:
            yield inequalities, point
        else:
            others = [choice for choice in choices if choice is not split]
            todo += [(inequalities, [option, *others]) for option in reversed(split.parts)]


def eliminated(variables: Iterable[Hashable], formula: Formula) -> Formula:
    """The formula holds for some values of these variables. This is Fourier and Motzkin's method."""
    variables = list(variables)

    def shadow(inequalities: list[Inequality]) -> Formula:
        for variable in variables:
            inequalities = [*inequalities, Inequality({variable: 1}, False)]
            lower = [each for each in inequalities if each.form.get(variable, 0) > 0]
            upper = [each for each in inequalities if each.form.get(variable, 0) < 0]
            if len(lower) * len(upper) > MAX_INEQUALITIES:
                raise Undecided("these distributions inside one another take too many inequalities")
            inequalities = [each for each in inequalities if not each.form.get(variable)] + [
                Inequality(
                    combined((-b.form[variable], a.form), (a.form[variable], b.form)), a.strict or b.strict
                )
                for a in lower
                for b in upper
            ]
            inequalities = list(
                {_key(each): each for each in inequalities if inequality(*each) != ALWAYS}.values()
            )
        return both(*(inequality(*each) for each in inequalities))

    return either(*(shadow(inequalities) for inequalities, _ in regions(formula, every=True)))


def _key(each: Inequality) -> Any:
    """The same for multiples."""
    scale = Fraction(max((abs(k) for k in each.form.values()), default=1))
    return frozenset((key, k / scale) for key, k in each.form.items()), each.strict
