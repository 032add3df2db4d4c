"""The questions that learners and adversaries ask of a class, and their answers for a finite one."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from cexsearch.api.analysis import binary_class_of
from cexsearch.measure import measured
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.reasons import text_of

#: A natural number, or a pair of them in a family on N².
Point = Any
Points = frozenset[Point]
#: A frozenset on a finite class, and a `Region` on a family.
Hypothesis = Container[Point]

LANDMARKS = 32


class Space(ABC):
    H: ConceptClass | Family

    def __init__(self) -> None:
        #: The properties whose values the checker could not confirm.
        self.unchecked: set[str] = set()
        self._findings: dict[tuple[Any, ...], Finding] = {}
        self.fit = lru_cache(4096)(self._fit)
        self.exact = lru_cache(4096)(self._exact)

    @abstractmethod
    def _finding(self, name: str, *args: Any) -> Finding: ...

    @abstractmethod
    def _fit(self, inside: Points, outside: Points = frozenset()) -> Hypothesis | None:
        """A small concept that holds the first points and misses the others."""

    @abstractmethod
    def _exact(self, S: Points) -> Hypothesis | None:
        """CLOS(S), if it is a concept."""

    @abstractmethod
    def closure(self, S: Points) -> Hypothesis: ...

    @abstractmethod
    def point(self, x: Any) -> Point:
        """A point that the user names."""

    @abstractmethod
    def concept(self, h: Any) -> Hypothesis:
        """A concept that the user names."""

    @abstractmethod
    def most_covered(
        self, S: Points, weights: Mapping[Hypothesis, int], targets: Sequence[Hypothesis] = ()
    ) -> Point | None:
        """An exterior point that lies in the greatest weight of hypotheses, or None if S has no exterior.
        With `targets`, only the points outside one of them count."""

    @abstractmethod
    def landmarks(self, random: Random) -> list[Point]:
        """Points for an experiment. Those of some one concept come first."""

    def finding(self, name: str, *args: Any) -> Finding:
        """The value of a property, with its reason. The value is None if it is undecided."""
        if (key := (name, *args)) not in self._findings:
            try:
                self._findings[key] = self._finding(name, *args)
            except Undecided as why:
                self._findings[key] = Finding(None, str(why))
        return self._findings[key]

    def decided(self, name: str, *args: Any) -> Finding:
        if (finding := self.finding(name, *args)).value is None:
            raise Undecided(f"`{name}` is undecided: {finding.sentence}")
        return finding

    def support(self, sample: Iterable[Any]) -> Points:
        return frozenset(map(self.point, listed(sample)))

    def realizable(self, sample: Iterable[Any]) -> Points:
        if self.fit(S := self.support(sample)) is None:
            raise unrealizable(S)
        return S

    def irredundant(self, S: Points) -> Points:
        """A nonempty part of S with the same closure, from which no point can be dropped."""
        for x in sorted(S, reverse=True):
            if len(S) > 1 and self.fit(S - {x}, frozenset({x})) is None:
                S -= {x}
        return S


class FiniteSpace(Space):
    H: ConceptClass

    def __init__(self, H: ConceptClass) -> None:
        super().__init__()
        self.H = H

    def holding(self, S: Points) -> list[Concept]:
        """H_S."""
        if found := [h for h in self.H if h >= S]:
            return found
        raise unrealizable(S)

    def _finding(self, name: str, *args: Any) -> Finding:
        return measured(name, self.H, args)

    def _fit(self, inside: Points, outside: Points = frozenset()) -> Concept | None:
        return min((h for h in self.H if h >= inside and h.isdisjoint(outside)), key=len, default=None)

    def _exact(self, S: Points) -> Concept | None:
        return closure if (closure := self.closure(S)) in self.H else None

    def closure(self, S: Points) -> Concept:
        return frozenset.intersection(*self.holding(S))

    def point(self, x: Any) -> int:
        if not hasattr(x, "__index__") or not 0 <= x < self.H.points:
            raise InputError(f"{x!r:.60} is not one of the points 0..{self.H.points - 1}")
        return operator.index(x)

    def concept(self, h: Any) -> Concept:
        if (points := self.support(h)) not in self.H:
            raise improper(points)
        return points

    def most_covered(
        self, S: Points, weights: Mapping[Hypothesis, int], targets: Sequence[Hypothesis] = ()
    ) -> int | None:
        exterior = sorted(self.H.domain - self.closure(S))
        allowed = (x for x in exterior if not targets or any(x not in d for d in targets))
        return max(allowed, key=lambda x: covering(x, weights), default=None)

    def landmarks(self, random: Random) -> list[int]:
        largest = max(map(len, self.H))
        h = sorted(random.choice([h for h in self.H if 2 * len(h) >= largest]))
        return random.sample(h, min(len(h), LANDMARKS)) + list(range(min(self.H.points, LANDMARKS)))


def space_of(subject: Any) -> Space:
    """From a class, a file or a class expression."""
    return _space(binary_class_of(subject))


@lru_cache(16)
def _space(H: ConceptClass | Family) -> Space:
    if isinstance(H, ConceptClass):
        return FiniteSpace(H)
    from cexsearch.learn.regions import FamilySpace

    if not H.is_plain:
        raise InputError("a learner takes a family on N or N² that is no dual; truncate any other first")
    return FamilySpace(H)


def covering(x: Point, weights: Mapping[Hypothesis, int]) -> int:
    return sum(weight for h, weight in weights.items() if x in h)


def listed(points: Any) -> list[Any]:
    if isinstance(points, str) or not isinstance(points, Iterable):
        raise InputError(f"expected a list or a set of points, such as [1, 2, 2], not {points!r:.60}")
    return list(points)


def chance(name: str, value: Any) -> Fraction:
    """An exact number in (0, 1]. A float stands for the decimal that it prints as."""
    try:
        if 0 < (exact := Fraction(str(value))) <= 1:
            return exact
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f'{name} must be above 0 and at most 1, such as 0.1 or "1/3", not {value!r:.60}')


def unrealizable(S: Points) -> InputError:
    return InputError(f"no concept contains {text_of(S)}, so these are not positive examples of this class")


def improper(h: Hypothesis) -> InputError:
    return InputError(f"{text_of(h)} is no concept of the class; a proper learner returns only concepts")
