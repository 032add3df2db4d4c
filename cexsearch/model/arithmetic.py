"""Exact arithmetic on whole numbers and fractions."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from cexsearch.model.errors import Place, Undecided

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
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {"<": operator.lt, "<=": operator.le, "==": operator.eq}


def exact(op: str, a: Any, b: Any) -> Any:
    """`a op b`, as an int where it is whole. Raises ArithmeticError where it has no exact value."""
    result = OPERATIONS[op](a, b)
    if _bits(result) > MAX_BITS:
        raise TooLarge
    return int(result) if result.denominator == 1 else result


def calculate(op: str, a: Any, b: Any, place: Place) -> Any:
    """Like `exact`, with errors that point at the place. A dimension of a family may be infinite."""
    try:
        if math.inf in (abs(a), abs(b)):
            return _with_infinity(op, a, b, place)
        return exact(op, a, b)
    except ZeroDivisionError:
        raise place.error(
            "division by zero; test the divisor first, as in `vc > 0 and rtd / vc > 1`"
        ) from None
    except ArithmeticError as error:
        raise place.error(str(error)) from None


def _with_infinity(op: str, a: Any, b: Any, place: Place) -> Any:
    if op in ("+", "-", "*", "min", "max") and (result := OPERATIONS[op](a, b)) == result:
        return result
    if (op == "**" and ((a > 1 and b > 0) and math.inf in (a, b))) or (op in ("/", "//") and 0 < b < a):
        return math.inf
    raise Undecided(f"`{place.text}` has no value here, since part of it is infinite")
