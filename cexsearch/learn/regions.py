"""The same questions for a family, answered by z3."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from random import Random
from typing import Any

from cexsearch.infinite.smt.decide import checked
from cexsearch.infinite.smt.sentences import Sentences, Terms, names
from cexsearch.infinite.text import Member, points_text
from cexsearch.learn.spaces import (
    LANDMARKS,
    Hypothesis,
    Point,
    Points,
    Space,
    covering,
    improper,
    unrealizable,
)
from cexsearch.model import formulas
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.solve import smt
from cexsearch.solve.smt import at_most, either, equal, negate, never

MAX_LISTED = 10_000  # points in a hypothesis that is given as a set


@dataclass(frozen=True)
class Region:
    """A set of points of a family's domain, perhaps infinite. Two are equal when they are written alike."""

    family: Family
    formula: formulas.Formula

    def __contains__(self, x: Any) -> bool:
        return formulas.holds(self.formula, _named(self.family, x))

    def __repr__(self) -> str:
        return points_text(self.formula, self.family.dimension)

    to_json = __repr__


def holds(h: Hypothesis, x: Terms) -> str:
    """That the region h holds the point x, in SMT-LIB."""
    assert isinstance(h, Region)
    return smt.instance(h.formula, dict(zip(h.family.coordinates, x, strict=True)))


def _named(family: Family, x: Any) -> dict[str, int]:
    return dict(zip(family.coordinates, x if family.dimension == 2 else (x,), strict=True))


class FamilySpace(Space):
    """Each call starts its own `Sentences`, so that z3 sees the same text whatever was asked before."""

    H: Family

    def __init__(self, H: Family) -> None:
        super().__init__()
        self.H = H
        self._concepts: set[Hypothesis] = set()
        self._closures: list[tuple[Points, Region]] = []

    def region(self, member: Member) -> Region:
        self._concepts.add(h := Region(self.H, member.formula))
        return h

    def _finding(self, name: str, *args: Any) -> Finding:
        finding, confirmed = checked(self.H, name, args)
        self.unchecked |= set() if confirmed else {name}
        return finding

    def _fit(self, inside: Points, outside: Points = frozenset()) -> Region | None:
        say = Sentences(self.H)
        c = say.concept()
        model = smt.least(names(c), names(c), say.fits(c, say.points(inside), say.points(outside)))
        return None if model is None else self.region(say.read_concept(c, model))

    def basis(self, S: Points) -> Points:
        """A few points of a realizable S that have its closure. It keeps the sentences short."""
        if len(S) <= 3:
            return S
        say, kept = Sentences(self.H), {min(S), max(S)}
        c = say.concept()
        misses = either(*(negate(say.has(c, x)) for x in say.points(S)))
        while (model := smt.solve(names(c), say.fits(c, say.points(kept)), misses)) is not None:
            rival = self.region(say.read_concept(c, model))
            kept.add(max(x for x in S if x not in rival))
        return frozenset(kept)

    def _exact(self, S: Points) -> Region | None:
        for basis, closure in self._closures:
            if basis <= S and all(x in closure for x in S):
                return closure
        say, basis = Sentences(self.H), self.basis(S)
        c, x, given = say.concept(), say.point(), say.points(basis)
        model = smt.solve(names(c), say.fits(c, given), never(x, say.has(c, x), say.exterior(given, x)))
        if model is None:
            self.realizable(S)
            return None
        self._closures = [(basis, closure := self.region(say.read_concept(c, model))), *self._closures[:255]]
        return closure

    def closure(self, S: Points) -> Region:
        if self.fit(S) is None:
            raise unrealizable(S)
        try:
            return Region(self.H, Sentences(self.H).closure(self.basis(S)))
        except formulas.TooManyAtoms:
            raise Undecided("the closure has no short formula") from None

    def point(self, x: Any) -> Point:
        try:
            x = tuple(map(operator.index, x)) if self.H.dimension == 2 else operator.index(x)
        except TypeError:
            x = f"{x!r:.60}"
        self.H.locate(x)
        return x

    def concept(self, h: Any) -> Region:
        region = self._read(h)
        if region not in self._concepts:
            say = Sentences(self.H)
            c, x = say.concept(), say.point()
            if (
                smt.solve(names(c), say.fits(c), never(x, negate(equal(say.has(c, x), holds(region, x)))))
                is None
            ):
                raise improper(region)
            self._concepts.add(region)
        return region

    def _read(self, h: Any) -> Region:
        """From a region, a finite set, or a set in the notation of families."""
        if isinstance(h, Region | Member) and h.family.dimension == self.H.dimension:
            return Region(self.H, h.formula)
        if isinstance(h, str):
            (part, *others) = (written := Family(f"{{{h}}}")).parts
            if others or part.parameters or (written.dimension != self.H.dimension and h != "{}"):
                raise InputError(f"{h!r:.60} is not one set of this family's points")
            return Region(self.H, part.member)
        if not isinstance(h, Iterable) or len(given := list(islice(h, MAX_LISTED + 1))) > MAX_LISTED:
            raise InputError(
                f"a hypothesis is a set of at most {MAX_LISTED:,} points, a result of `learn.concept`, or a text"
                f' such as "{{1, 2}} | {{x for x in N if x >= 7}}", not {h!r:.60}'
            )
        points = (_named(self.H, x).items() for x in sorted(self.support(given)))
        each = (formulas.both(*(formulas.atom("==", {v: 1, "": -n}) for v, n in x)) for x in points)
        return Region(self.H, formulas.either(*each))

    def most_covered(
        self, S: Points, weights: Mapping[Hypothesis, int], targets: Sequence[Hypothesis] = ()
    ) -> Point | None:
        say = Sentences(self.H)
        x, d = say.point(), say.concept()
        exterior = [say.fits(d, say.points(S), [x])]
        if targets:
            exterior.append(either(*(negate(holds(target, x)) for target in targets)))
        total = f"(+ 0 0 {' '.join(f'(ite {holds(h, x)} {weight} 0)' for h, weight in weights.items())})"
        best, low, high = None, 0, sum(weights.values())
        while low <= high:  # the greatest weight is that of `best`, or lies in low..high
            wanted = min((low + high + 1) // 2, 2 * low)
            if (model := smt.solve(names(x, d), *exterior, at_most(str(wanted), total))) is None:
                high = wanted - 1
            else:
                low = covering(best := say.read_point(x, model), weights) + 1
        return best

    def landmarks(self, random: Random) -> list[Point]:
        near = list(range(LANDMARKS)) if self.H.dimension == 1 else list[Any](product(range(6), repeat=2))
        say = Sentences(self.H)
        for size in (6, 3, 2, 1):
            c, points = say.concept(), say.points(size)
            distinct = (negate(smt.both(*map(equal, x, y))) for x, y in product(points, points) if x < y)
            if model := smt.least(names(*points), names(c, *points), say.fits(c, points), *distinct):
                return random.sample(sorted(say.read_points(points, model)), size) + near
        return near
