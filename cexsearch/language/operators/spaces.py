"""Sets that are too large to list. `any`, `all`, `min` and `max` over these are solved, not expanded."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations, product
from math import factorial, inf
from typing import Any, ClassVar

from cexsearch.language.extents import Extent, counting, of_class, power_of_two
from cexsearch.language.operators.sets import check_members
from cexsearch.language.tree import RISES, Node, Undefined
from cexsearch.language.types import CLASS, NUMBER, Type, map_of, set_of
from cexsearch.language.values import Concepts, Map, in_order


class Space(Node):
    total = renames = is_costly = True

    def count(self, *values: Any) -> Any:
        """How many members it has; `inf` may stand for too many to say."""
        raise NotImplementedError

    def members(self, *values: Any) -> Iterator[Any]:
        raise NotImplementedError

    def listing(self, *values: Any) -> Iterator[Any]:
        check_members(self.count(*values))
        return self.members(*values)

    def compute(self, *values: Any) -> Any:
        return frozenset(self.listing(*values))


class Subclasses(Space):
    """The nonempty subclasses of a class, on its points."""

    __match_args__ = ("cls",)
    cls: Node
    signs = (RISES,)

    @property
    def type(self) -> Type:
        return set_of(self.cls.type if self.cls.type.holds_words else CLASS)

    def count(self, *values: Any) -> Any:
        return power_of_two(len(values[0])) - 1

    def members(self, *values: Any) -> Iterator[Any]:
        concepts = in_order(values[0])
        for size in range(1, len(concepts) + 1):
            for chosen in combinations(concepts, size):
                yield Concepts(chosen, values[0].points)

    def extent(self, *extents: Extent) -> Extent:
        cls = extents[0]
        return counting(min(1, max(0, cls.low)), power_of_two(cls.high), of_class(1, cls.high, cls.points))


class Functions(Space):
    """A set of maps, all defined on the first argument."""

    __match_args__: ClassVar[tuple[str, ...]] = ("keys",)
    keys: Node

    @cached_property
    def type(self) -> Type:
        return set_of(map_of(self.keys.type.member, NUMBER))


class Maps(Functions):
    __match_args__ = ("keys", "targets")
    targets: Node
    reads_points = False

    @cached_property
    def type(self) -> Type:
        return set_of(map_of(self.keys.type.member, self.targets.type.member))

    def count(self, *values: Any) -> Any:
        keys, targets = map(len, values)
        return targets**keys if keys <= 64 or targets <= 1 else inf

    def members(self, *values: Any) -> Iterator[Any]:
        keys, targets = map(in_order, values)
        return (Map(zip(keys, images, strict=True)) for images in product(targets, repeat=len(keys)))

    def extent(self, *extents: Extent) -> Extent:
        targets = extents[1]
        return counting(min(1, max(0, targets.low)), inf, Extent(inner=targets.member))


class Orders(Functions):
    """Each gives every member its place in a listing, from 0."""

    reads_points = False

    def count(self, *values: Any) -> Any:
        return factorial(len(values[0])) if len(values[0]) <= 64 else inf

    def members(self, *values: Any) -> Iterator[Any]:
        for listing in permutations(in_order(values[0])):
            yield Map((key, place) for place, key in enumerate(listing))

    def extent(self, *extents: Extent) -> Extent:
        return counting(1, inf, Extent(inner=counting(0, max(0, extents[0].high - 1))))


class Distributions(Functions):
    reads_points = False

    def count(self, *values: Any) -> Any:
        return inf

    def listing(self, *values: Any) -> Iterator[Any]:
        raise Undefined("distributions cannot be listed; only `any`, `all`, `min` and `max` run over them")

    def extent(self, *extents: Extent) -> Extent:
        return counting(min(1, max(0, extents[0].low)), inf, Extent(inner=Extent(0, 1)))
