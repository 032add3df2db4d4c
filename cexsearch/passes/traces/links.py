"""How a value on H is linked to the value of the same expression on a trace of H.

Let the trace be on a set of points, the *kept* ones. To *cut* a value is to leave out the other points: a set of points
is intersected with the kept ones, a set of sets, a tuple or a map is cut part by part, and a number stays as it is.
A single point, alone or in a tuple, can be cut only if it is kept; a set drops the members that cannot be cut. So the
trace is H cut, and its domain is X cut.

Below, v is a value on H and v' is the value on the trace.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple

from cexsearch.language.extents import Extent, of_class
from cexsearch.language.operators.loops import Loop
from cexsearch.language.scope import Binding, Scope, Sizes
from cexsearch.language.tree import H, Var, VarId
from cexsearch.language.types import CLASS, POINT, POINTS, TREE, Type, set_of


class Link(NamedTuple):
    """What is known. With either of the first two, a class also has its domain cut."""

    #: Of a set: v' holds all of v cut.
    covers: bool = False
    #: Of a set: v' lies within v cut. Any other value has both of these, if v' is v cut, or else neither.
    covered: bool = False
    #: All the points in v are kept, so that cutting leaves it alone. This is never said of a class.
    inside: bool = False
    #: It is a concept of H, or is made of some, and the kept points tell all the concepts of H apart.
    apart: bool = False
    #: It is an order of points, and v' lists those that are kept in the same order.
    ranks: bool = False

    @property
    def is_cut(self) -> bool:
        return self.covers and self.covered

    @property
    def is_same(self) -> bool:
        return self.is_cut and self.inside

    @property
    def member(self) -> Link:
        """Of a member of v, with that member cut."""
        return Link(True, True, self.inside, self.apart)

    def of_type(self, kind: Type) -> Link:
        """With what follows from the type, and without what makes no sense for it."""
        inside = self.inside or not kind.has_points or (kind == POINT and self.is_cut)
        of_concepts = kind in (POINTS, set_of(CLASS)) or kind.holds_concepts
        return self._replace(inside=inside and not _holds_a_class(kind), apart=self.apart and of_concepts)


UNLINKED, CUT, SAME, RANKS = Link(), Link(True, True), Link(True, True, True), Link(ranks=True)


def _holds_a_class(kind: Type) -> bool:
    return kind == CLASS or any(map(_holds_a_class, kind.parts))


def shared(*links: Link) -> Link:
    """What all of them say."""
    return Link(*map(all, zip(*links, strict=True)))


def is_plain(kind: Type) -> bool:
    """Whether cutting leaves such a value alone, if it can be cut at all."""
    if kind.name == "tuple":
        return all(map(is_plain, kind.parts))
    return kind == POINT or not kind.has_points


def never_merge(kind: Type, a: Link, b: Link) -> bool:
    """Whether two different values of this type, or from two sets with such members, are still different when cut."""
    are_concepts = kind == POINTS and a.apart and b.apart
    return is_plain(kind) or are_concepts or (a.inside and b.inside)


def to_cut(kind: Type) -> Any:
    """The points to keep so that a value of this type can be cut."""
    if kind.name == "tuple":
        return sum(map(to_cut, kind.parts))
    if kind == TREE or (kind.name == "map" and kind.has_points):
        return inf
    return int(kind == POINT)


def to_part(kind: Type) -> Any:
    """The points to keep so that two different values of this type stay different. For k values it takes k - 1
    times as many, since each such step splits a group of them that still look alike."""
    if kind.name == "tuple":
        return max(map(to_part, kind.parts))
    if is_plain(kind):
        return 0
    return 1 if kind == POINTS else inf


def times(count: Any, points: Any) -> Any:
    """None of something costs nothing, and so does any amount of what is free."""
    return count * points if count > 0 and points > 0 else 0


def any_class(sizes: Sizes, most: Any = inf) -> Scope:
    """Where H has any number of points, and at most so many concepts. Then so has each of its traces."""
    return Scope(sizes, {H.id: Binding(of_class(1, most, (1, inf)))})


class Around(NamedTuple):
    """What is known of the variables around a node. The scope holds on H and on the trace alike."""

    scope: Scope
    links: Mapping[VarId, Link]
    #: Upper bounds that the query sets on numbers, by their shapes. They hold on the witness, and of H itself.
    ceilings: Mapping[Any, Any]

    def inside(self, loop: Loop, link: Link) -> Around:
        scope = self.scope.inside(loop.variable, loop.over)
        return Around(scope, {**self.links, loop.variable.id: link}, self.ceilings)

    def with_number(self, variable: Var, extent: Extent) -> Around:
        """The variable is new, and has the same value on both sides."""
        scope = Scope(self.scope.sizes, {**self.scope.bindings, variable.id: Binding(extent)})
        return Around(scope, {**self.links, variable.id: SAME}, self.ceilings)
