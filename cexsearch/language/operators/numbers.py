"""Exact numbers, and `inf`."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import comb, floor, inf
from typing import Any, ClassVar

from cexsearch.language.extents import UNKNOWN, Extent, counting
from cexsearch.language.operators.logic import And, Not, Statement
from cexsearch.language.tree import ANYHOW, FALLS, RISES, Const, Node, Undefined, number
from cexsearch.language.types import NUMBER, Type
from cexsearch.model.arithmetic import exact, is_whole

Extents = Callable[[Node], Extent]


class Comparison(Statement):
    __match_args__ = ("left", "right")
    left: Node
    right: Node
    total = renames = True


class Less(Comparison):
    signs = (FALLS, RISES)

    def compute(self, *values: Any) -> bool:
        return bool(values[0] < values[1])


class AtMost(Comparison):
    signs = (FALLS, RISES)

    def compute(self, *values: Any) -> bool:
        return bool(values[0] <= values[1])


class Equal(Comparison):
    """Of two values of any one type. Classes are equal when they have the same concepts."""

    only_compares = commutes = True
    reads_points = False

    def compute(self, *values: Any) -> bool:
        left, right = values
        return frozenset.__eq__(left, right) if isinstance(left, frozenset) else bool(left == right)


class Number(Node):
    """An operator whose value is a number."""

    #: It is a whole number, whatever its arguments are.
    counts: ClassVar[bool] = False

    @property
    def type(self) -> Type:
        return NUMBER


class Indicator(Number):
    """1 for yes, and 0 for no."""

    __match_args__ = ("part",)
    part: Node
    total = renames = counts = True
    signs = (RISES,)

    def compute(self, *values: Any) -> int:
        return int(values[0])

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, 1)


class Arithmetic(Number):
    """Where an argument is infinite it may be undefined, even if it is `total`: see `HasNoValue`."""

    __match_args__ = ("left", "right")
    left: Node
    right: Node
    #: Its key in `model.arithmetic.OPERATIONS`.
    symbol: ClassVar[str]
    renames = True

    def compute(self, *values: Any) -> Any:
        try:
            return exact(self.symbol, *values)
        except ZeroDivisionError:
            raise Undefined(
                "division by zero; test the divisor first, as in `vc > 0 and rtd / vc > 1`"
            ) from None
        except ArithmeticError as error:
            raise Undefined(str(error)) from None


class HasNoValue(Statement):
    """The operation that is its label, such as `Subtract`, is undefined on these two numbers."""

    total = renames = True

    def compute(self, *values: Any) -> bool:
        try:
            exact(self.label.symbol, *values)
        except ArithmeticError:
            return True
        return False


def _between(ends: Iterable[Any], whole: bool) -> Extent:
    """From the least of these to the greatest. One that is `inf - inf` or `0 * inf` could be anything."""
    ends = list(ends)
    if any(end != end for end in ends):
        return Extent(whole=whole)
    return Extent(min(ends), max(ends), whole)


def _sign(extent: Extent) -> int:
    if extent.low >= 0:
        return RISES
    return FALLS if extent.high <= 0 else ANYHOW


def _modest(extent: Extent) -> Extent:
    """Huge ends are given up, since Python cannot add them to an infinite one."""
    huge = 2**256
    low = -inf if extent.low < -huge else min(extent.low, huge)
    high = inf if extent.high > huge else max(extent.high, -huge)
    return Extent(low, high, extent.whole)


class Add(Arithmetic):
    symbol = "+"
    total = commutes = True
    signs = (RISES, RISES)

    def extent(self, *extents: Extent) -> Extent:
        a, b = map(_modest, extents)
        return _between((a.low + b.low, a.high + b.high), a.whole and b.whole)


class Subtract(Arithmetic):
    symbol = "-"
    total = True
    signs = (RISES, FALLS)

    def extent(self, *extents: Extent) -> Extent:
        a, b = map(_modest, extents)
        return _between((a.low - b.high, a.high - b.low), a.whole and b.whole)


class Multiply(Arithmetic):
    symbol = "*"
    total = commutes = True

    def sign(self, position: int, extents: Extents) -> int:
        return _sign(extents(self.args[1 - position]))

    def extent(self, *extents: Extent) -> Extent:
        return product_of(*extents)


def product_of(a: Extent, b: Extent) -> Extent:
    a, b = _modest(a), _modest(b)
    corners = (u * v if u and v else 0 for u in (a.low, a.high) for v in (b.low, b.high))
    return _between(corners, a.whole and b.whole)


class Division(Arithmetic):
    def hazards(self) -> Iterator[Node]:
        if not (isinstance(self.right, Const) and self.right.value):
            yield Equal(self.right, number(0))


class Divide(Division):
    symbol = "/"

    def sign(self, position: int, extents: Extents) -> int:
        return _sign(extents(self.right)) if position == 0 and isinstance(self.right, Const) else ANYHOW

    def extent(self, *extents: Extent) -> Extent:
        return _quotient(*extents)


def _quotient(a: Extent, b: Extent) -> Extent:
    if not (b.is_finite and b.low > 0):
        return Extent(0) if a.low >= 0 and b.low >= 0 else UNKNOWN
    return product_of(a, Extent(1 / Fraction(b.high), 1 / Fraction(b.low)))


class FloorDivide(Divide):
    symbol = "//"

    def extent(self, *extents: Extent) -> Extent:
        quotient = _quotient(*extents)
        low, high = (end if abs(end) == inf else floor(end) for end in (quotient.low, quotient.high))
        return counting(low, high)


class Remainder(Division):
    symbol = "%"

    def extent(self, *extents: Extent) -> Extent:
        a, b = extents
        return Extent(min(0, b.low), max(0, b.high), a.whole and b.whole)


def fractional(node: Node) -> Iterator[Node]:
    """The statement that a number is not whole, unless it plainly is."""
    if not (isinstance(node, Const) and is_whole(node.value)) and not (
        isinstance(node, Number) and node.counts
    ):
        yield Not(IsWhole(node))


class IsWhole(Statement):
    __match_args__ = ("part",)
    part: Node
    total = renames = True

    def compute(self, *values: Any) -> bool:
        return is_whole(values[0])


class Power(Arithmetic):
    symbol = "**"

    def hazards(self) -> Iterator[Node]:
        yield from fractional(self.right)
        nonzero_base = isinstance(self.left, Const) and self.left.value != 0
        natural_exponent = isinstance(self.right, Const) and self.right.value >= 0
        if not (nonzero_base or natural_exponent):
            yield And(Equal(self.left, number(0)), Less(self.right, number(0)))

    def sign(self, position: int, extents: Extents) -> int:
        base, exponent = extents(self.left), extents(self.right)
        if position == 1:
            return RISES if base.low >= 1 else ANYHOW
        return RISES if base.low >= 0 and exponent.low >= 0 else ANYHOW

    def extent(self, *extents: Extent) -> Extent:
        base, exponent = extents
        whole = base.whole and exponent.low >= 0
        if base.low >= 1 and exponent.low >= 0 and exponent.whole:
            small = base.high <= 2**16 and exponent.high <= 256
            if small:
                return Extent(base.low ** int(exponent.low), base.high ** int(exponent.high), whole)
        return Extent(0 if base.low >= 0 else -inf, inf, whole)


class Binomial(Arithmetic):
    symbol = "comb"

    def hazards(self) -> Iterator[Node]:
        for arg in self.args:
            yield from fractional(arg)

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, most_subsets(extents[0].high, extents[1]))


def most_subsets(members: Any, size: Extent) -> Any:
    """The most sets of one such size that there are among at most this many members."""
    if members > 256:
        return comb(int(members), int(size.high)) if members < inf and 0 <= size.high <= 64 else inf
    members = int(max(0, members))
    return max((comb(members, k) for k in range(members + 1) if size.low <= k <= size.high), default=0)


class Smaller(Arithmetic):
    symbol = "min"
    total = commutes = True
    signs = (RISES, RISES)

    def extent(self, *extents: Extent) -> Extent:
        a, b = extents
        return Extent(min(a.low, b.low), min(a.high, b.high), a.whole and b.whole)


class Larger(Arithmetic):
    symbol = "max"
    total = commutes = True
    signs = (RISES, RISES)

    def extent(self, *extents: Extent) -> Extent:
        a, b = extents
        return Extent(max(a.low, b.low), max(a.high, b.high), a.whole and b.whole)


class Checked(Number):
    """A number that must suit a parameter. Its label is (the parameter's name, least, most, whether whole)."""

    __match_args__ = ("part",)
    part: Node
    renames = True
    signs = (RISES,)

    def compute(self, *values: Any) -> Any:
        (value,), (name, least, most, whole) = values, self.label
        if not whole and value < least:
            raise Undefined(f"{name} is a chance, and cannot be negative")
        if whole and not (isinstance(value, int) and least <= value <= most):
            raise Undefined(f"{name} must be a whole number from {least} to {most:,}, not {value}")
        return value

    def hazards(self) -> Iterator[Node]:
        _, least, most, whole = self.label
        yield Less(self.part, number(least))
        if whole:
            yield Less(number(most), self.part)
            yield from fractional(self.part)

    def extent(self, *extents: Extent) -> Extent:
        return extents[0]
