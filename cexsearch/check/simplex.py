"""Linear programs over the nonnegative reals, solved exactly by the simplex method with Bland's rule."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

#: A coefficient for each variable, and under the key None a constant.
Linear = Mapping[Hashable, Any]
Point = dict[Hashable, Fraction]

_SHORTFALL = object()


def maximize(goal: Linear, nonnegative: Sequence[Linear]) -> Point | None:
    """A point where each of the forms is at least 0 and the goal, which must be bounded, is greatest."""
    # Each row gives a basic variable in terms of the others. To begin with, every form may fall short.
    rows: dict[Hashable, dict[Hashable, Any]] = {
        ("slack", i): {**form, _SHORTFALL: 1} for i, form in enumerate(nonnegative)
    }
    rank: dict[Hashable, int] = {_SHORTFALL: 0}
    for variable in (*goal, *(key for form in nonnegative for key in form), *rows):
        rank.setdefault(variable, len(rank))
    goals: list[dict[Hashable, Any]] = [{_SHORTFALL: -1}, dict(goal)]

    def pivot(leaving: Hashable, entering: Hashable) -> None:
        row = rows.pop(leaving)
        scale = Fraction(-1, 1) / row.pop(entering)
        solved = {key: k * scale for key, k in row.items() if k} | {leaving: -scale}
        for form in (*rows.values(), *goals):
            if factor := form.pop(entering, 0):
                for key, k in solved.items():
                    form[key] = form.get(key, 0) + factor * k
        rows[entering] = solved

    def climb(form: dict[Hashable, Any]) -> None:
        while gains := [key for key, k in form.items() if key is not None and k > 0]:
            entering = min(gains, key=rank.__getitem__)
            limits = [
                (Fraction(row.get(None, 0)) / -row[entering], rank[basic], basic)
                for basic, row in rows.items()
                if row.get(entering, 0) < 0
            ]
            pivot(min(limits)[2], entering)

    worst = min(rows, key=lambda basic: rows[basic].get(None, 0), default=None)
    if worst is not None and rows[worst].get(None, 0) < 0:
        pivot(worst, _SHORTFALL)
        climb(goals[0])
        if goals[0].get(None, 0) < 0:
            return None
        if _SHORTFALL in rows:  # basic, at 0
            pivot(_SHORTFALL, next(key for key, k in rows[_SHORTFALL].items() if key is not None and k))
    for form in (*rows.values(), *goals):
        form.pop(_SHORTFALL, None)
    climb(goals[1])
    return {basic: Fraction(row.get(None, 0)) for basic, row in rows.items()}


def at(form: Linear, point: Point) -> Any:
    return sum(k if key is None else k * point.get(key, 0) for key, k in form.items())
