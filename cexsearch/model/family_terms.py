"""Reads the numbers and conditions of a set-builder as linear terms and formulas."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from cexsearch.model import formulas as f
from cexsearch.model.errors import InputError, Place
from cexsearch.model.formulas import FALSE, TRUE, Formula, Term, atom, both, combine, either, minus, negate

MAX_NUMBER = 10**12
LINEAR = "a family is written in linear arithmetic: `+`, `-`, and `*`, `//`, `%` by constants"

#: A number, as the linear term that it equals in each of some exclusive and exhaustive cases.
Cases = list[tuple[Formula, Term]]


@dataclass(frozen=True)
class Terms:
    line: str
    #: What each name in scope stands for.
    names: Mapping[str, Term]

    def error(self, node: ast.expr, message: str) -> InputError:
        """`{}` in the message stands for the text of the node."""
        start, end = (len(self.line.encode()[:at].decode()) for at in (node.col_offset, node.end_col_offset))
        place = Place(self.line, start, end)
        return place.error(message.replace("`{}`", f"`{place.text[:80]}`"))

    def number(self, node: ast.expr) -> Cases:
        cases = self._number(node)
        if any(max(c, -c, c.denominator) > MAX_NUMBER for _, term in cases for c in term.values()):
            raise self.error(node, f"the numbers in a family are at most {MAX_NUMBER:,}")
        if len(cases) > f.MAX_ATOMS:
            raise f.TooManyAtoms
        return [(f.limited(case), term) for case, term in cases]

    def _number(self, node: ast.expr) -> Cases:
        match node:
            case ast.Constant(int(value)) if not isinstance(value, bool):
                return [(TRUE, {"": value})]
            case ast.Constant(float()):
                raise self.error(node, "`{}` is not a whole number; write a fraction, as in `a / 2`")
            case ast.Name(name) if name in self.names:
                return [(TRUE, self.names[name])]
            case ast.Name(name) if name != "N":
                raise self.error(
                    node, f"`{name}` has no value here; add `for {name} in N` before it is needed"
                )
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return _scaled(-1 if isinstance(op, ast.USub) else 1, self.number(operand))
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                sign = 1 if isinstance(op, ast.Add) else -1
                return _plus(self.number(left), _scaled(sign, self.number(right)))
            case ast.BinOp(left, ast.Mult(), right):
                pairs = _pairs(self.number(left), self.number(right))
                if all(_fixed(s) or _fixed(t) for _, s, t in pairs):
                    return [
                        (case, combine((s.get("", 0), t) if _fixed(s) else (t.get("", 0), s)))
                        for case, s, t in pairs
                    ]
            case ast.BinOp(left, ast.Div(), _):
                return _scaled(1 / self._divisor(node), self.number(left))
            case ast.BinOp(left, ast.FloorDiv() | ast.Mod() as op, _):
                return _divided(self.number(left), self._divisor(node), isinstance(op, ast.Mod))
            case ast.BinOp(left, ast.Pow(), right):
                base, power = self.constant(left), self.constant(right)
                if base is not None and power is not None and power in range(64):
                    return [(TRUE, {"": base ** int(power)})]
            case ast.IfExp(test, body, orelse):
                condition = self.condition(test)
                branches = ((condition, body), (negate(condition), orelse))
                return [(both(when, case), t) for when, then in branches for case, t in self.number(then)]
            case ast.Call(ast.Name("abs"), [operand], []):
                cases = self.number(operand)
                return _extreme(1, cases, _scaled(-1, cases))
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
                sign = 1 if name == "max" else -1
                return reduce(lambda a, b: _extreme(sign, a, b), map(self.number, operands))
        raise self.error(node, "`{}` is not a linear term; " + LINEAR)

    def constant(self, node: ast.expr) -> Fraction | None:
        cases = self.number(node)
        return Fraction(cases[0][1].get("", 0)) if len(cases) == 1 and _fixed(cases[0][1]) else None

    def _divisor(self, node: ast.BinOp) -> Fraction:
        divisor = self.constant(node.right)
        if divisor is None:
            raise self.error(node, "`{}` is not a linear term; " + LINEAR)
        if not divisor:
            raise self.error(node, "`{}` divides by zero")
        return divisor

    def condition(
        self, node: ast.expr, member: Callable[[ast.expr, ast.expr], Formula] | None = None
    ) -> Formula:
        """`member` reads `point in set`."""
        match node:
            case ast.Constant(bool(value)):
                return TRUE if value else FALSE
            case ast.BoolOp(op, values):
                join = both if isinstance(op, ast.And) else either
                return f.limited(join(*(self.condition(value, member) for value in values)))
            case ast.UnaryOp(ast.Not(), operand):
                return negate(self.condition(operand, member))
            case ast.Call(ast.Name("implies"), [given, then], []):
                return either(negate(self.condition(given, member)), self.condition(then, member))
            case ast.Compare(point, [ast.In() | ast.NotIn() as test], [points]) if member:
                return member(point, points) if isinstance(test, ast.In) else negate(member(point, points))
            case ast.Compare(left, ops, rest) if all(type(op) in COMPARISONS for op in ops):
                links = zip(ops, pairwise([left, *rest]), strict=True)
                return f.limited(both(*(COMPARISONS[type(op)](self, a, b) for op, (a, b) in links)))
        raise self.error(node, "`{}` is not a condition; join comparisons with `and`, `or` and `not`")

    def equal(self, a: ast.expr, b: ast.expr) -> Formula:
        match a, b:
            case ast.Tuple([s, t]), ast.Tuple([u, v]):
                return both(self.equal(s, u), self.equal(t, v))
            case ast.BinOp(s, ast.Mod()) as first, ast.BinOp(t, ast.Mod()) as second:
                m = self._divisor(first)
                if m == self._divisor(second) and m.denominator == 1:
                    return _compare("==", self.number(s), self.number(t), abs(int(m)))
            case (ast.BinOp(op=ast.FloorDiv()), _) | (_, ast.BinOp(op=ast.FloorDiv())):
                return both(self.at_least(a, b), self.at_least(b, a))
        return _compare("==", self.number(a), self.number(b))

    def at_least(self, a: ast.expr, b: ast.expr) -> Formula:
        # For a whole t, s // m >= t says s / m >= t, and t >= s // m denies s / m >= t + 1.
        for floor, other, shift in ((a, b, 0), (b, a, 1)):
            if isinstance(floor, ast.BinOp) and isinstance(floor.op, ast.FloorDiv) and _whole(other):
                bound = _plus(self.number(other), [(TRUE, {"": shift})])
                if all(f.denominator(term) == 1 for _, term in bound):
                    above = _compare(">=", _scaled(1 / self._divisor(floor), self.number(floor.left)), bound)
                    return negate(above) if shift else above
        return _compare(">=", self.number(a), self.number(b))


COMPARISONS: dict[type[ast.cmpop], Callable[[Terms, ast.expr, ast.expr], Formula]] = {
    ast.Eq: Terms.equal,
    ast.NotEq: lambda read, a, b: negate(read.equal(a, b)),
    ast.GtE: Terms.at_least,
    ast.LtE: lambda read, a, b: read.at_least(b, a),
    ast.Lt: lambda read, a, b: negate(read.at_least(a, b)),
    ast.Gt: lambda read, a, b: negate(read.at_least(b, a)),
}


def _whole(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Div | ast.FloorDiv) for part in ast.walk(node))


def _fixed(term: Term) -> bool:
    return not any(term)


def _pairs(a: Cases, b: Cases) -> list[tuple[Formula, Term, Term]]:
    if len(a) * len(b) > f.MAX_ATOMS:
        raise f.TooManyAtoms
    return [(case, s, t) for p, s in a for q, t in b if (case := both(p, q)) != FALSE]


def _scaled(factor: int | Fraction, a: Cases) -> Cases:
    return [(case, combine((factor, term))) for case, term in a]


def _plus(a: Cases, b: Cases) -> Cases:
    return [(case, combine((1, s), (1, t))) for case, s, t in _pairs(a, b)]


def _extreme(sign: int, a: Cases, b: Cases) -> Cases:
    cases = []
    for case, s, t in _pairs(a, b):
        first = atom(">=", combine((sign, s), (-sign, t)))
        cases += [(both(case, first), s), (both(case, negate(first)), t)]
    return [(case, term) for case, term in cases if case != FALSE]


def _divided(a: Cases, divisor: Fraction, remainder: bool) -> Cases:
    """One case for each value that the fractional part of the exact quotient can have."""
    cases: Cases = []
    for case, quotient in _scaled(1 / divisor, a):
        steps = f.denominator(quotient) if any(quotient) else 1
        if len(cases) + steps > f.MAX_ATOMS:
            raise f.TooManyAtoms
        for j in range(steps):
            part = Fraction(j, steps) if any(quotient) else quotient.get("", 0) % 1
            floor = minus(quotient, {"": part})
            if (when := both(case, atom("==", floor, 1))) != FALSE:
                cases.append((when, {"": part * divisor} if remainder else floor))
    return cases


def _compare(relation: str, a: Cases, b: Cases, modulus: int = 0) -> Formula:
    return f.limited(
        either(*(both(case, atom(relation, minus(s, t), modulus)) for case, s, t in _pairs(a, b)))
    )
