"""Formulas of linear integer arithmetic with congruences. Every variable stands for a natural number."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

#: A linear term: the coefficient of each variable, and the constant under the name "".
Term = Mapping[str, int | Fraction]

MAX_ATOMS = 2_000


class TooManyAtoms(Exception):
    """Removing a variable, `//` or `%` would pass MAX_ATOMS."""


class Atom(NamedTuple):
    """`term >= 0`, `term == 0` or `term != 0`; the last two modulo `modulus`, if that is not 0."""

    relation: str
    coefficients: tuple[tuple[str, int], ...]
    constant: int
    modulus: int

    @property
    def term(self) -> dict[str, int]:
        return {**dict(self.coefficients), "": self.constant}


class Junction(NamedTuple):
    op: str  # "and" or "or"
    parts: tuple[Formula, ...]


class Quantified(NamedTuple):
    """Its variables are free nowhere else, so that a substitution captures nothing."""

    op: str  # "exists" or "forall"
    variables: tuple[str, ...]
    body: Formula


Formula = Atom | Junction | Quantified
TRUE, FALSE = Junction("and", ()), Junction("or", ())


def combine(*scaled: tuple[int | Fraction, Term]) -> Term:
    """The sum of factor * term."""
    total: dict[str, int | Fraction] = {}
    for factor, term in scaled:
        for name, coefficient in term.items():
            total[name] = total.get(name, 0) + factor * coefficient
    return {name: coefficient for name, coefficient in total.items() if coefficient}


def minus(a: Term, b: Term) -> Term:
    return combine((1, a), (-1, b))


def denominator(term: Term) -> int:
    return math.lcm(*(coefficient.denominator for coefficient in term.values()))


def atom(relation: str, term: Term, modulus: int = 0) -> Formula:
    """The atom in lowest terms, or TRUE or FALSE if its variables do not matter."""
    scale = denominator(term)
    modulus *= scale
    whole = {name: int(c * scale) % modulus if modulus else int(c * scale) for name, c in term.items()}
    constant = whole.pop("", 0)
    used = sorted((name, c) for name, c in whole.items() if c)
    if not used:
        return TRUE if holds(Atom(relation, (), constant, modulus), {}) else FALSE
    common = math.gcd(modulus, *whole.values())
    if relation != ">=" and constant % common:
        return FALSE if relation == "==" else TRUE
    return Atom(relation, tuple((v, c // common) for v, c in used), constant // common, modulus // common)


def join(op: str, formulas: Iterable[Formula]) -> Formula:
    parts: dict[Formula, None] = {}
    for formula in formulas:
        if isinstance(formula, Junction) and formula.op == op:
            parts |= dict.fromkeys(formula.parts)
        elif formula in (TRUE, FALSE):
            return formula
        else:
            parts[formula] = None
    return next(iter(parts)) if len(parts) == 1 else Junction(op, tuple(parts))


def both(*formulas: Formula) -> Formula:
    return join("and", formulas)


def either(*formulas: Formula) -> Formula:
    return join("or", formulas)


def iff(a: Formula, b: Formula) -> Formula:
    return either(both(a, b), both(negate(a), negate(b)))


def precedes(p: Sequence[Term], q: Sequence[Term]) -> Formula:
    """In dictionary order."""
    if not p:
        return FALSE
    gap = minus(q[0], p[0])
    return either(atom(">=", minus(gap, {"": 1})), both(atom("==", gap), precedes(p[1:], q[1:])))


def operands(op: str, formula: Formula) -> tuple[Formula, ...]:
    """The formula as an `and`, or an `or`, of these."""
    return formula.parts if isinstance(formula, Junction) and formula.op == op else (formula,)


def exists(names: Iterable[str], *claims: Formula) -> Formula:
    """That some values satisfy all the claims. A variable that an equation fixes is replaced by its value."""
    body, bound = both(*claims), []
    for name in reversed(tuple(names)):
        if _equation(name, body):
            body = next(instances(name, body))
        elif any(name == used for a in atoms(body) for used, _ in a.coefficients):
            bound.append(name)
    return Quantified("exists", tuple(reversed(bound)), body) if bound and body not in (TRUE, FALSE) else body


def never(names: Iterable[str], *claims: Formula) -> Formula:
    """That no values satisfy all the claims."""
    return negate(exists(names, *claims))


def negate(formula: Formula) -> Formula:
    if isinstance(formula, Quantified):
        return Quantified(
            "forall" if formula.op == "exists" else "exists", formula.variables, negate(formula.body)
        )
    if isinstance(formula, Junction):
        return join("or" if formula.op == "and" else "and", map(negate, formula.parts))
    if formula.relation == ">=":
        return Atom(">=", tuple((name, -c) for name, c in formula.coefficients), -1 - formula.constant, 0)
    return formula._replace(relation="!=" if formula.relation == "==" else "==")


def atoms(formula: Formula) -> Iterator[Atom]:
    if isinstance(formula, Atom):
        yield formula
    elif isinstance(formula, Quantified):
        yield from atoms(formula.body)
    else:
        for part in formula.parts:
            yield from atoms(part)


def limited(formula: Formula) -> Formula:
    if any(count == MAX_ATOMS for count, _ in enumerate(atoms(formula))):
        raise TooManyAtoms
    return formula


def holds(formula: Formula, values: Mapping[str, int]) -> bool:
    """Of a formula with no quantifier."""
    assert not isinstance(formula, Quantified)
    if isinstance(formula, Junction):
        return (all if formula.op == "and" else any)(holds(part, values) for part in formula.parts)
    total = formula.constant + sum(c * values[name] for name, c in formula.coefficients)
    if formula.relation == ">=":
        return total >= 0
    return ((total % formula.modulus if formula.modulus else total) == 0) == (formula.relation == "==")


def rewrite(formula: Formula, change: Callable[[Atom], Formula]) -> Formula:
    """With each atom changed."""
    if isinstance(formula, Atom):
        return change(formula)
    if isinstance(formula, Quantified):
        body = rewrite(formula.body, change)
        return body if body in (TRUE, FALSE) else formula._replace(body=body)
    return join(formula.op, (rewrite(part, change) for part in formula.parts))


def substitute(formula: Formula, terms: Mapping[str, Term]) -> Formula:
    """Put terms in place of variables, all at once."""

    def change(old: Atom) -> Formula:
        if not any(name in terms for name, _ in old.coefficients):
            return old
        term = combine(*((c, terms.get(name, {name: 1})) for name, c in old.term.items()))
        return atom(old.relation, term, old.modulus)

    return rewrite(formula, change)


def quantifier_free(formula: Formula) -> Formula:
    """An equivalent formula with no quantifier. Raises TooManyAtoms."""
    if isinstance(formula, Junction):
        return limited(join(formula.op, map(quantifier_free, formula.parts)))
    if isinstance(formula, Atom):
        return tidy(formula)
    if formula.op == "forall":
        return negate(quantifier_free(negate(formula)))
    body = quantifier_free(formula.body)
    for name in reversed(formula.variables):
        body = tidy(eliminate(name, body))
    return body


def _equation(name: str, formula: Formula) -> Atom | None:
    """An equation in this variable that the formula requires."""
    for part in operands("and", formula):
        if isinstance(part, Atom) and part.relation == "==" and not part.modulus and name in part.term:
            return part
    return None


def eliminate(name: str, formula: Formula) -> Formula:
    """A formula without `name` which says that some natural value of it satisfies the given one."""
    if isinstance(formula, Junction) and formula.op == "or":
        return limited(join("or", (eliminate(name, part) for part in formula.parts)))
    return limited(join("or", instances(name, formula)))


def instances(name: str, formula: Formula) -> Iterator[Formula]:
    """The formula at each term that could be the least natural value to satisfy it (Cooper's method).

    An equation gives the value. Otherwise the least value is less than one period past 0 or past a place
    where an equation or inequality changes its truth.
    """

    def root(a: Atom) -> Term:
        return combine((1, {name: 1}), (Fraction(-1, a.term[name]), a.term))

    if equation := _equation(name, formula):
        values = [root(equation)]
    else:
        using = [a for a in atoms(formula) if name in a.term]
        period = math.lcm(*(a.modulus for a in using if a.modulus))
        starts: list[tuple[Term, int, int]] = [({}, 1, period)]
        for a in using:
            step = abs(a.term[name])
            if not a.modulus and (a.relation != ">=" or a.term[name] > 0):
                starts.append((root(a), step, step * period + (a.relation == "!=")))
        if sum(count for *_, count in starts) * sum(1 for _ in atoms(formula)) > 10 * MAX_ATOMS:
            raise TooManyAtoms
        values = [minus(start, {"": Fraction(-j, step)}) for start, step, n in starts for j in range(n)]
    for value in values:
        yield both(tidy(atom(">=", value)), atom("==", value, 1), substitute(formula, {name: value}))


def satisfiable(formula: Formula) -> bool:
    """Whether some naturals satisfy a formula with no quantifier."""
    stack = [formula]
    for _ in range(MAX_ATOMS):
        if not stack or stack[-1] == TRUE:
            return bool(stack)
        formula = stack.pop()
        if isinstance(formula, Junction) and formula.op == "or":
            stack += formula.parts
        else:
            name = next(atoms(formula)).coefficients[0][0]
            stack += [instance for instance in instances(name, formula) if instance != FALSE]
    raise TooManyAtoms


def could_hold(formula: Formula) -> bool:
    """False only if no naturals satisfy it."""
    try:
        return satisfiable(quantifier_free(formula))
    except TooManyAtoms:
        return True


def tidy(formula: Formula) -> Formula:
    """Without the inequalities that all naturals satisfy, or none."""

    def change(a: Atom) -> Formula:
        if a.relation == ">=" and (min(a.term.values()) >= 0 or max(a.term.values()) < 0):
            return TRUE if a.constant >= 0 else FALSE
        return a

    return rewrite(formula, change)
