"""Sets of points and concepts of a family, written out for people."""

import math
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from cexsearch.model.family import COORDINATES, Family, orthants
from cexsearch.model.formulas import (
    FALSE,
    TRUE,
    Atom,
    Formula,
    Junction,
    Term,
    atom,
    atoms,
    both,
    either,
    holds,
    substitute,
    tidy,
)

MAX_PERIOD = 60
MAX_LISTED = 40
ONCE = "(names of one point count once)"


@dataclass(frozen=True, order=True)
class Member:
    """One concept of a family: the part that it comes from, and the values of that part's parameters."""

    family: Family
    part: int
    values: tuple[int, ...]

    @property
    def formula(self) -> Formula:
        """In the codes of the point."""
        return self._instance(self.family.parts[self.part].member)

    def _instance(self, formula: Formula) -> Formula:
        parameters = self.family.parts[self.part].parameters
        return substitute(formula, {a: {"": v} for a, v in zip(parameters, self.values, strict=True)})

    def __str__(self) -> str:
        shown = self.family.parts[self.part].shown
        if shown is not None and self.family.dimension > 1:
            return points_text(self._instance(shown), self.family.dimension)
        text = codes_text(self.formula, self.family)
        return f"{text} {ONCE}" if self.family.may_repeat else text

    __repr__ = __str__

    def to_json(self) -> dict[str, Any]:
        return {"concept": str(self), "part": self.part, "parameters": list(self.values)}


def formula_text(formula: Formula) -> str:
    if isinstance(formula, Atom):
        return _atom_text(formula)
    assert isinstance(formula, Junction)
    if not formula.parts:
        return str(formula == TRUE)
    texts = (formula_text(p) if isinstance(p, Atom) else f"({formula_text(p)})" for p in formula.parts)
    return f" {formula.op} ".join(texts)


def multiple_text(factor: int, name: str) -> str:
    return name if factor == 1 else f"{factor}*{name}"


def _atom_text(atom: Atom) -> str:
    def side(terms: list[tuple[str, int]]) -> str:
        texts = [multiple_text(c, name.lstrip(".")) if name else str(c) for name, c in terms if c > 0]
        return " + ".join(texts) or "0"

    if atom.modulus:
        left = side(list(atom.coefficients))
        left = left if left.isalnum() else f"({left})"
        return f"{left} % {atom.modulus} {atom.relation} {-atom.constant % atom.modulus}"
    sign = 1 if atom.coefficients[0][1] > 0 else -1
    relation = "<=" if atom.relation == ">=" and sign < 0 else atom.relation
    left, right = (side([(name, s * c) for name, c in atom.term.items()]) for s in (sign, -sign))
    return f"{left} {relation} {right}"


def codes_text(formula: Formula, family: Family) -> str:
    """The points of a family whose codes satisfy a formula."""
    if not any(family.signed):
        return points_text(formula, family.dimension)
    if family.dimension == 1:
        below, above = (_listed(tidy(substitute(formula, {".x": {".x": 2, "": odd}}))) for odd in (1, 0))
        if below is not None and above is not None:
            negative = [-1 - n if isinstance(n, int) else n for n in reversed(below)]
            return "{" + ", ".join(map(str, negative + above)) + "}"
    cases = []
    for negative_at in orthants(family.signed):
        sides = {x: at for x, at, z in zip(family.coordinates, negative_at, family.signed, strict=True) if z}
        codes: dict[str, Term] = {x: {x: -2, "": -1} if at else {x: 2} for x, at in sides.items()}
        signs = (atom(">=", {x: -1, "": -1} if at else {x: 1}) for x, at in sides.items())
        cases.append(both(*signs, substitute(formula, codes)))
    return _set_builder(either(*cases), family.dimension)


def points_text(formula: Formula, dimension: int) -> str:
    """The points that satisfy a formula in their coordinates: `{0, 3, 5, 7, ...}`, or a set-builder."""
    listed = _listed(formula) if dimension == 1 else None
    return _set_builder(formula, dimension) if listed is None else "{" + ", ".join(map(str, listed)) + "}"


def _set_builder(formula: Formula, dimension: int) -> str:
    point = ", ".join(x.lstrip(".") for x in COORDINATES[:dimension])
    return (
        "{}"
        if formula == FALSE
        else f"{{{point if dimension == 1 else f'({point})'} : {formula_text(formula)}}}"
    )


def _listed(formula: Formula) -> list[int | str] | None:
    """The naturals that satisfy it, with "..." for long stretches. None if that is no short list."""
    period = math.lcm(*(a.modulus for a in atoms(formula) if a.modulus))
    if period > MAX_PERIOD:
        return None
    # Between two cuts only the congruences change, so the points repeat with the period.
    roots = {-a.constant // a.coefficients[0][1] for a in atoms(formula) if not a.modulus}
    cuts = sorted({0} | {root + step for root in roots for step in (0, 1) if root + step > 0})
    while cuts[1:] and all(
        holds(formula, {".x": x}) == holds(formula, {".x": x + period * cuts[-1]})
        for x in range(cuts[-2], min(cuts[-1], cuts[-2] + period))
    ):
        cuts.pop()  # the endless stretch starts earlier
    listed: list[int | str] = []
    for start, stop in pairwise([*cuts, cuts[-1] + 4 * period]):
        first = [x for x in range(start, min(stop, start + period)) if holds(formula, {".x": x})]
        endless = start == cuts[-1]
        repeats = (x + period * turn for turn in range(7) for x in first if x + period * turn < stop)
        if first and (endless or stop - start > 6 * period):
            listed += [*islice(repeats, max(3, 2 * len(first))), "..."]
            listed += [] if endless else [max(x + (stop - 1 - x) // period * period for x in first)]
        else:
            listed += repeats
    return listed if len(listed) <= MAX_LISTED else None
