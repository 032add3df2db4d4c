"""Sets of anything, tuples, and maps."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import ceil, comb, inf
from typing import Any

from cexsearch.language.extents import UNKNOWN, Extent, counting, hull, power_of_two
from cexsearch.language.operators.logic import Not, Statement
from cexsearch.language.operators.numbers import Number, most_subsets
from cexsearch.language.tree import ANYHOW, FALLS, RISES, Node, Undefined
from cexsearch.language.types import NUMBER, NUMBERS, POINT, Type, set_of, tuple_of
from cexsearch.language.values import in_order
from cexsearch.model.classes import MAX_POINTS
from cexsearch.model.reasons import text_of
from cexsearch.model.trees import paths

MAX_MEMBERS = 1 << 20


def check_members(count: Any) -> None:
    if count > MAX_MEMBERS:
        raise Undefined(f"this has more members than the limit of {MAX_MEMBERS:,}")


class OnMembers(Node):
    """An operator of set theory, which treats all members alike."""

    total = renames = only_compares = True
    reads_points = False


class SetAlgebra(OnMembers):
    __match_args__ = ("left", "right")
    left: Node
    right: Node

    @cached_property
    def type(self) -> Type:
        return set_of(self.left.type.member)


class Intersection(SetAlgebra):
    commutes = True
    signs = (RISES, RISES)

    def compute(self, *values: Any) -> Any:
        return values[0] & values[1]

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, min(each.high for each in extents), extents[0].inner or extents[1].inner)


class Union(SetAlgebra):
    commutes = True
    signs = (RISES, RISES)

    def compute(self, *values: Any) -> Any:
        return values[0] | values[1]

    def extent(self, *extents: Extent) -> Extent:
        a, b = extents
        return counting(max(0, a.low, b.low), _added(a.high, b.high), hull([a.member, b.member]))


class SymmetricDifference(SetAlgebra):
    commutes = True

    def compute(self, *values: Any) -> Any:
        return values[0] ^ values[1]

    def extent(self, *extents: Extent) -> Extent:
        a, b = extents
        return counting(0, _added(a.high, b.high), hull([a.member, b.member]))


def _added(a: Any, b: Any) -> Any:
    return inf if inf in (a, b) else a + b


class Difference(SetAlgebra):
    signs = (RISES, FALLS)

    def compute(self, *values: Any) -> Any:
        return values[0] - values[1]

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, extents[0].high, extents[0].inner)


class Subset(OnMembers, Statement):
    __match_args__ = ("left", "right")
    left: Node
    right: Node
    signs = (FALLS, RISES)

    def compute(self, *values: Any) -> bool:
        return bool(values[0] <= values[1])


class In(OnMembers, Statement):
    __match_args__ = ("item", "container")
    item: Node
    container: Node
    signs = (ANYHOW, RISES)

    def compute(self, *values: Any) -> bool:
        return values[0] in values[1]


class Inhabited(OnMembers, Statement):
    """The set is not empty."""

    __match_args__ = ("part",)
    part: Node
    signs = (RISES,)

    def compute(self, *values: Any) -> bool:
        return bool(values[0])


class Len(OnMembers, Number):
    __match_args__ = ("part",)
    part: Node
    counts = True
    signs = (RISES,)

    def compute(self, *values: Any) -> int:
        return len(values[0])

    def extent(self, *extents: Extent) -> Extent:
        return extents[0].length


class Listed(OnMembers):
    """The set of its arguments, of which there is at least one."""

    commutes = reads_points = True

    @cached_property
    def type(self) -> Type:
        return set_of(self.args[0].type)

    def compute(self, *values: Any) -> Any:
        return frozenset(values)

    def extent(self, *extents: Extent) -> Extent:
        return counting(1, len(extents), hull(extents))


class Bare(OnMembers):
    """A class as a collection, without its points."""

    __match_args__ = ("part",)
    part: Node
    signs = (RISES,)

    @property
    def type(self) -> Type:
        return set_of(self.part.type.member)

    def compute(self, *values: Any) -> Any:
        return frozenset(values[0])

    def extent(self, *extents: Extent) -> Extent:
        return extents[0]


class Joined(Node):
    """The union of the members of a set of sets."""

    __match_args__ = ("part",)
    part: Node
    total = renames = True
    reads_points = False
    signs = (RISES,)

    @property
    def type(self) -> Type:
        return self.part.type.member

    def compute(self, *values: Any) -> Any:
        return frozenset().union(*values[0])


class Subsets(Node):
    """All subsets of a set or, with a second argument, those of that size."""

    __match_args__ = ("part",)
    part: Node
    total = renames = True
    reads_points = False
    signs = (RISES,)
    is_costly = True

    @property
    def size(self) -> Node | None:
        return self.args[1] if len(self.args) > 1 else None

    @cached_property
    def type(self) -> Type:
        return set_of(set_of(self.part.type.member))

    def listing(self, *values: Any) -> Iterator[frozenset[Any]]:
        """The smallest first."""
        members = in_order(values[0])
        sizes = [k for k in range(len(members) + 1) if self.size is None or k == values[1]]
        check_members(
            power_of_two(len(members)) if self.size is None else sum(comb(len(members), k) for k in sizes)
        )
        for k in sizes:
            yield from map(frozenset, combinations(members, k))

    def compute(self, *values: Any) -> Any:
        return frozenset(self.listing(*values))

    def extent(self, *extents: Extent) -> Extent:
        whole = extents[0].length
        if self.size is None:
            return counting(1, power_of_two(whole.high), counting(0, whole.high, extents[0].inner))
        size = extents[1]
        sizes = (max(0, size.low), min(whole.high, size.high)) if size.whole else (0, whole.high)
        surely_some = size.whole and size.low >= 0 and size.high <= whole.low
        return counting(int(surely_some), most_subsets(whole.high, size), counting(*sizes, extents[0].inner))


class Range(Node):
    """The whole numbers from the first argument on, and below the second."""

    __match_args__ = ("start", "stop")
    start: Node
    stop: Node
    total = renames = True
    signs = (FALLS, RISES)

    @property
    def type(self) -> Type:
        return NUMBERS

    def listing(self, *values: Any) -> range:
        start, stop = values
        if stop <= start:
            return range(0)
        check_members(inf if inf in (stop, -start) else stop - start)
        return range(ceil(start), ceil(stop))

    def compute(self, *values: Any) -> Any:
        return frozenset(self.listing(*values))

    def extent(self, *extents: Extent) -> Extent:
        start, stop = extents
        first = start.low if abs(start.low) == inf else ceil(start.low)
        last = stop.high if abs(stop.high) == inf else ceil(stop.high) - 1
        surely_some = start.whole and start.high < stop.low
        length = inf if inf in (abs(first), abs(last)) else max(0, last - first + 1)
        return counting(int(surely_some), length, counting(first, max(first, last)))


class Tuple(Node):
    total = renames = True

    @cached_property
    def type(self) -> Type:
        return tuple_of(*(arg.type for arg in self.args))

    def compute(self, *values: Any) -> Any:
        return values

    def extent(self, *extents: Extent) -> Extent:
        return Extent(inner=hull(extents))


class Item(Node):
    """The item of a tuple at the position that is its label."""

    __match_args__ = ("part",)
    part: Node
    total = renames = True

    @property
    def type(self) -> Type:
        position: int = self.label
        return self.part.type.parts[position]

    def compute(self, *values: Any) -> Any:
        return values[0][self.label]

    def extent(self, *extents: Extent) -> Extent:
        return extents[0].member


class Keys(Node):
    """What a map is defined on."""

    __match_args__ = ("part",)
    part: Node
    total = renames = True

    @property
    def type(self) -> Type:
        return set_of(self.part.type.parts[0])

    def compute(self, *values: Any) -> Any:
        return frozenset(values[0])


class Apply(Node):
    __match_args__ = ("function", "key")
    function: Node
    key: Node
    renames = True

    @property
    def type(self) -> Type:
        return self.function.type.parts[1]

    def compute(self, *values: Any) -> Any:
        function, key = values
        if key not in function:
            raise Undefined(f"this map has no value at {text_of(key)}")
        return function[key]

    def hazards(self) -> Iterator[Node]:
        yield Not(In(self.key, Keys(self.function)))

    def extent(self, *extents: Extent) -> Extent:
        return extents[0].member


class SurelyApply(Apply):
    """The same, where the key is known to be one of the map's."""

    total = True

    def hazards(self) -> Iterator[Node]:
        return iter(())


class Recast(Node):
    """The same value with points read as numbers, or numbers as points. Its label is the new type."""

    __match_args__ = ("part",)
    part: Node

    @property
    def type(self) -> Type:
        kind: Type = self.label
        return kind

    def compute(self, *values: Any) -> Any:
        _check_points(values[0], self.type)
        return values[0]

    def hazards(self) -> Iterator[Node]:
        if self.type.has_points:
            yield from super().hazards()

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, MAX_POINTS) if self.type == NUMBER else UNKNOWN


def _check_points(value: Any, kind: Type) -> None:
    if kind == POINT and not (isinstance(value, int) and 0 <= value < MAX_POINTS):
        raise Undefined(f"a point is a whole number from 0 to {MAX_POINTS - 1:,}, not {text_of(value)}")
    if kind.is_set:
        for member in value:
            _check_points(member, kind.member)
    elif kind.name == "tuple":
        for item, part in zip(value, kind.parts, strict=True):
            _check_points(item, part)


class Branches(Node):
    """For each leaf of a tree, the points that the way to it labels 0, and those that it labels 1."""

    total = renames = True

    @property
    def type(self) -> Type:
        return set_of(tuple_of(set_of(POINT), set_of(POINT)))

    def compute(self, *values: Any) -> Any:
        return frozenset(
            (frozenset(x for x, label in path if not label), frozenset(x for x, label in path if label))
            for path in paths(values[0])
        )
