"""Sets of points and concepts of a family, written out for people."""

import math
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from cexsearch.model.family import Family
from cexsearch.model.formulas import FALSE, TRUE, Atom, Formula, atoms, holds, substitute

MAX_PERIOD = 60
MAX_LISTED = 40


@dataclass(frozen=True)
class Member:
    """One concept of a family: the part that it comes from, and the values of that part's parameters."""

    family: Family
    part: int
    values: tuple[int, ...]

    @property
    def formula(self) -> Formula:
        part = self.family.parts[self.part]
        return substitute(
            part.member, {a: {"": v} for a, v in zip(part.parameters, self.values, strict=True)}
        )

    def __str__(self) -> str:
        return points_text(self.formula, self.family.dimension)

    __repr__ = __str__

    def to_json(self) -> dict[str, Any]:
        return {"concept": str(self), "part": self.part, "parameters": list(self.values)}


def formula_text(formula: Formula) -> str:
    if isinstance(formula, Atom):
        return _atom_text(formula)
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


def points_text(formula: Formula, dimension: int) -> str:
    """The points that satisfy a formula in their coordinates: `{0, 3, 5, 7, ...}`, or a set-builder."""
    period = math.lcm(*(a.modulus for a in atoms(formula) if a.modulus))
    if formula == FALSE:
        return "{}"
    if dimension == 2 or period > MAX_PERIOD:
        return f"{{{'x' if dimension == 1 else '(x, y)'} : {formula_text(formula)}}}"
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
    if len(listed) > MAX_LISTED:
        return f"{{x : {formula_text(formula)}}}"
    return "{" + ", ".join(map(str, listed)) + "}"
