"""How large a value can be."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple


class Extent(NamedTuple):
    """Bounds on a number, or on how many members a set has. False and true count as 0 and 1."""

    low: Any = -inf
    high: Any = inf
    #: Whether each of its finite values is a whole number.
    whole: bool = False
    #: Of a set: the extent of each member. Of a map or a tuple: that of each value in it.
    inner: Extent | None = None
    #: Of a class: the least and the most points that it lives on.
    points: tuple[Any, Any] = (0, inf)

    @property
    def member(self) -> Extent:
        return self.inner or UNKNOWN

    @property
    def length(self) -> Extent:
        """Of a set: the extent of its size."""
        return counting(max(0, self.low), self.high)

    @property
    def is_finite(self) -> bool:
        return bool(-inf < self.low and self.high < inf)


UNKNOWN = Extent()


def counting(low: Any, high: Any, member: Extent | None = None) -> Extent:
    return Extent(low, high, True, member)


def of_class(low: Any, high: Any, points: tuple[Any, Any]) -> Extent:
    return Extent(low, min(high, power_of_two(points[1])), True, counting(0, points[1]), points)


def power_of_two(exponent: Any) -> Any:
    """Infinite where it is too large to be of use as a bound."""
    return 2**exponent if 0 <= exponent <= 4096 else inf


def hull(extents: Iterable[Extent]) -> Extent:
    """An extent that takes in all of these."""
    if not (given := list(extents)):
        return UNKNOWN
    inner = hull(each.member for each in given) if all(each.inner for each in given) else None
    return Extent(
        min(each.low for each in given),
        max(each.high for each in given),
        all(each.whole for each in given),
        inner,
        (min(each.points[0] for each in given), max(each.points[1] for each in given)),
    )
