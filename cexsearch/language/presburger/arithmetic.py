"""The operators of arithmetic, on numbers that are linear or known only by their levels."""

from __future__ import annotations

from fractions import Fraction

from cexsearch.language.operators import numbers
from cexsearch.language.operators.numbers import FloorDivide, Remainder
from cexsearch.language.presburger import amounts, levels
from cexsearch.language.presburger.amounts import LINEAR, Amount, NotFirstOrder
from cexsearch.language.presburger.levels import Number
from cexsearch.language.tree import Undefined


def arithmetic(node: numbers.Arithmetic, a: Number, b: Number) -> Number:
    match node:
        case numbers.Add():
            return levels.plus(a, b)
        case numbers.Subtract():
            return levels.plus(a, levels.scaled(Fraction(-1), b))
        case numbers.Smaller() | numbers.Larger():
            return levels.extreme(1 if isinstance(node, numbers.Larger) else -1, a, b)
    first, second = (n.constant if isinstance(n, Amount) else None for n in (a, b))
    match node:
        case numbers.Multiply() if first is not None:
            return levels.scaled(first, b)
        case numbers.Multiply() if second is not None:
            return levels.scaled(second, a)
        case numbers.Multiply():
            return amounts.times(levels.amount(a), levels.amount(b))
        case numbers.Division() if second == 0:
            return amounts.constant(0)  # whether that is ever reached is asked apart, as a hazard
        case Remainder() if second:
            return amounts.remainder(levels.amount(a), second)
        case FloorDivide() if second:
            return amounts.floor(amounts.scaled(1 / second, levels.amount(a)))
        case numbers.Divide() if second:
            return levels.scaled(1 / second, a)
    if first is None or second is None:
        raise NotFirstOrder(LINEAR if isinstance(a, Amount) and isinstance(b, Amount) else levels.UNBOUNDED)
    try:
        return amounts.constant(node.compute(*(int(n) if n.denominator == 1 else n for n in (first, second))))
    except Undefined as why:
        raise NotFirstOrder(f"has no value: {why}") from None
