"""Operators on classes."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import inf
from typing import Any, ClassVar

from cexsearch.language.extents import Extent, counting, of_class, power_of_two
from cexsearch.language.operators.logic import Not, Statement
from cexsearch.language.operators.sets import Inhabited
from cexsearch.language.tree import FALLS, RISES, H, Node, Undefined
from cexsearch.language.types import CLASS, COLLECTION, POINTS, Type, class_of
from cexsearch.language.values import Concepts
from cexsearch.model import constructions, operators
from cexsearch.model.errors import InputError

NO_CONCEPT = "this has no concept in it, so it is not a class; test `len(...) > 0` first"


class Domain(Node):
    """The points that a class lives on."""

    __match_args__ = ("cls",)
    cls: Node
    total = renames = True

    @property
    def type(self) -> Type:
        return POINTS

    @cached_property
    def uses_class(self) -> bool:
        return self.cls != H and self.cls.uses_class

    @cached_property
    def is_costly(self) -> bool:
        return self.cls.is_costly

    def compute(self, *values: Any) -> Any:
        return _first_points(values[0].points)

    def extent(self, *extents: Extent) -> Extent:
        return counting(*extents[0].points)


@lru_cache(maxsize=64)
def _first_points(n: int) -> frozenset[int]:
    return frozenset(range(n))


X = Domain(H)


class ClassOperator(Node):
    """Makes a class from the one that is its first argument."""

    __match_args__: ClassVar[tuple[str, ...]] = ("cls",)
    cls: Node
    renames = True
    #: Its value lives on the same points as that argument.
    keeps_points: ClassVar[bool] = False
    #: Its value has a concept if that argument has one.
    keeps_a_concept: ClassVar[bool] = False

    @cached_property
    def type(self) -> Type:
        return self.cls.type if self.cls.type.holds_words else CLASS

    def whole(self, function: Any, *values: Any) -> Concepts:
        """The value of a function on `ConceptClass`es."""
        if not all(value for value in values if isinstance(value, Concepts)):
            raise Undefined(NO_CONCEPT)
        try:
            return Concepts.of(function(*(v.as_class if isinstance(v, Concepts) else v for v in values)))
        except InputError as error:
            raise Undefined(str(error)) from None


class Nonempty(ClassOperator):
    """The class itself, where it must have a concept."""

    keeps_points = True
    signs = (RISES,)

    def compute(self, *values: Any) -> Any:
        if not values[0]:
            raise Undefined(NO_CONCEPT)
        return values[0]

    def hazards(self) -> Iterator[Node]:
        yield Not(Inhabited(self.cls))

    def extent(self, *extents: Extent) -> Extent:
        return extents[0]


class On(Node):
    """A collection as a class on the points up to the largest that it, or the second argument, holds."""

    __match_args__ = ("collection", "points")
    collection: Node
    points: Node
    total = renames = True
    reads_points = False

    @property
    def type(self) -> Type:
        return class_of(self.collection.type.member)

    def compute(self, *values: Any) -> Any:
        sets, points = values
        return Concepts(sets, max(points.union(*sets), default=0) + 1)

    def extent(self, *extents: Extent) -> Extent:
        collection, points = extents
        return Extent(
            max(0, collection.low), collection.high, True, collection.inner, (max(1, points.low), inf)
        )


class Given(ClassOperator):
    """The concepts that show a pattern on a window of points."""

    __match_args__ = ("cls", "window", "pattern")
    window: Node
    pattern: Node
    total = keeps_points = True
    signs = (RISES,)

    @cached_property
    def type(self) -> Type:
        return self.cls.type if self.cls.type.is_class else COLLECTION

    def compute(self, *values: Any) -> Any:
        concepts, window, pattern = values
        showing = [h for h in concepts if h & window == pattern]
        return Concepts(showing, concepts.points) if self.cls.type == CLASS else frozenset(showing)

    def extent(self, *extents: Extent) -> Extent:
        return extents[0]._replace(low=0)


class Patterns(Node):
    """What the concepts show on a window of points, under the points' own numbers."""

    __match_args__ = ("cls", "window")
    cls: Node
    window: Node
    total = renames = True
    reads_points = False
    signs = (RISES,)

    @property
    def type(self) -> Type:
        return COLLECTION

    def compute(self, *values: Any) -> Any:
        concepts, window = values
        return frozenset([h & window for h in concepts])

    def extent(self, *extents: Extent) -> Extent:
        concepts, window = extents
        most = min(concepts.high, power_of_two(window.high))
        return counting(min(1, max(0, concepts.low)), most, counting(0, window.high))


class AllPatterns(Statement):
    """The concepts show every pattern on the window. Then they do on each part of it too."""

    __match_args__ = ("cls", "window")
    cls: Node
    window: Node
    total = renames = is_costly = True
    reads_points = False
    signs = (RISES, FALLS)

    def compute(self, *values: Any) -> bool:
        concepts, window = values
        patterns: int = 2 ** len(window)
        return len(concepts) >= patterns and len({h & window for h in concepts}) == patterns


class Renumbering(ClassOperator):
    """Its points are numbered by position. A renaming of H renames them too, but in a way of its own."""


class Trace(Renumbering):
    __match_args__ = ("cls", "window")
    window: Node
    keeps_a_concept = True
    signs = (RISES,)

    def compute(self, *values: Any) -> Any:
        concepts, window = values
        if not window:
            raise Undefined("a trace needs at least one point; add `if len(A) > 0` to the loop")
        return self.whole(operators.trace, *values) if concepts else Concepts((), len(window))

    def hazards(self) -> Iterator[Node]:
        yield Not(Inhabited(self.window))

    def extent(self, *extents: Extent) -> Extent:
        concepts, window = extents
        return of_class(
            min(1, max(0, concepts.low)), concepts.high, (max(1, window.low), max(1, window.high))
        )


class Dual(Renumbering):
    """Its argument has a concept."""

    total = keeps_a_concept = True

    def compute(self, *values: Any) -> Any:
        return self.whole(operators.dual, *values)

    def extent(self, *extents: Extent) -> Extent:
        return of_class(1, extents[0].points[1], (max(1, extents[0].low), max(1, extents[0].high)))


class Product(Renumbering):
    """The points of the second class come after those of the first."""

    __match_args__ = ("cls", "other")
    other: Node
    total = True
    renames = False
    signs = (RISES, RISES)

    def compute(self, *values: Any) -> Any:
        if not all(values):
            return Concepts((), values[0].points + values[1].points)
        return self.whole(constructions.product, *values)

    def extent(self, *extents: Extent) -> Extent:
        a, b = extents
        most = inf if inf in (a.high, b.high) else a.high * b.high
        return of_class(0, most, (a.points[0] + b.points[0], a.points[1] + b.points[1]))


class Flip(ClassOperator):
    __match_args__ = ("cls", "points")
    points: Node
    total = keeps_points = keeps_a_concept = True
    signs = (RISES,)

    def compute(self, *values: Any) -> Any:
        return self.whole(operators.flip, *values) if values[0] else values[0]

    def extent(self, *extents: Extent) -> Extent:
        return of_class(extents[0].low, extents[0].high, extents[0].points)


class Closure(ClassOperator):
    total = keeps_points = keeps_a_concept = True
    signs = (RISES,)

    def extent(self, *extents: Extent) -> Extent:
        return of_class(extents[0].low, power_of_two(extents[0].high), extents[0].points)


class Intersections(Closure):
    def compute(self, *values: Any) -> Any:
        return self.whole(operators.intersections, *values) if values[0] else values[0]


class Unions(Closure):
    def compute(self, *values: Any) -> Any:
        return self.whole(operators.unions, *values) if values[0] else values[0]


class Construct(Node):
    """The named class that is its label, from fixed arguments. A search works it out before anything else."""

    total = True

    @property
    def type(self) -> Type:
        return CLASS

    def compute(self, *values: Any) -> Any:
        try:
            return Concepts.of(constructions.CONSTRUCTIONS[self.label](*values))
        except InputError as error:
            raise Undefined(str(error)) from None


class Truncate(Node):
    """The trace of a family on its first points. The checker works it out."""

    total = True

    @property
    def type(self) -> Type:
        return CLASS


def home(cls: Node) -> Node:
    """The class from which this one has its points."""
    while isinstance(cls, ClassOperator) and cls.keeps_points:
        cls = cls.cls
    return cls
