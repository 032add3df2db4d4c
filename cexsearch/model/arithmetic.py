"""Exact arithmetic on whole numbers and fractions."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

MAX_BITS = 10_000


class TooLarge(ArithmeticError):
    def __init__(self) -> None:
        super().__init__(f"this number is past the limit of {MAX_BITS:,} bits")


def _bits(a: Any) -> int:
    return int(max(a.numerator.bit_length(), a.denominator.bit_length()))


def _power(a: Any, b: Any) -> Any:
    if b.denominator != 1:
        raise ArithmeticError("an exponent must be a whole number, so that the result is exact")
    if (_bits(a) - 1) * abs(b) > MAX_BITS:
        raise TooLarge
    return Fraction(a) ** int(b)


def _comb(a: Any, b: Any) -> int:
    if a.denominator != 1 or b.denominator != 1:
        raise ArithmeticError("comb takes whole numbers")
    if not 0 <= b <= a:
        return 0
    if min(b, a - b) * max(1, _bits(a // max(1, min(b, a - b))) - 1) > MAX_BITS:
        raise TooLarge
    return math.comb(int(a), int(b))


OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "comb": _comb,
    "min": min,
    "max": max,
}


def is_whole(value: Any) -> bool:
    """`inf` counts as whole: it comes after all the others."""
    return isinstance(value, float) or value.denominator == 1


def exact(op: str, a: Any, b: Any) -> Any:
    """`a op b`, as an int where it is whole. Raises ArithmeticError where it has no exact value."""
    if isinstance(a, float) or isinstance(b, float):
        return _with_infinity(op, a, b)
    result = OPERATIONS[op](a, b)
    if type(result) is int and result.bit_length() <= MAX_BITS:
        return result
    if _bits(result) > MAX_BITS:
        raise TooLarge
    return int(result) if result.denominator == 1 else result


class Indeterminate(ArithmeticError):
    def __init__(self) -> None:
        super().__init__("this has no value, since part of it is infinite; test for `inf` first")


def _with_infinity(op: str, a: Any, b: Any) -> Any:
    """The only floats are `inf` and `-inf`."""
    if op in ("min", "max"):
        return OPERATIONS[op](a, b)
    # Beside an infinite number, only the sign of a finite one matters.
    u, v = (x if isinstance(x, float) else (x > 0) - (x < 0) for x in (a, b))
    if op in ("+", "-", "*") and not math.isnan(result := OPERATIONS[op](u, v)):
        return result
    if op in ("/", "//") and not isinstance(b, float):
        return u / v
    if op == "/" and not isinstance(a, float):
        return 0
    if op == "**" and a > 1 and b > 0:
        return math.inf
    raise Indeterminate


def log2(count: int) -> int:
    """Rounded down."""
    return count.bit_length() - 1
