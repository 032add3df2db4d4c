"""Proper learners from positive examples. A learner maps a list of points, read as a multiset, to a concept.

All of them return CLOS(S) when it is a concept, where S is the set of the examples. They differ in what they do
when it is not, which on a finite class happens only at a fixed eta.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from cexsearch.infinite.smt.sentences import Sentences
from cexsearch.infinite.smt.separability import beyond_box
from cexsearch.learn.lists import shorten, thinnest
from cexsearch.learn.regions import FamilySpace
from cexsearch.learn.spaces import FiniteSpace, Hypothesis, Point, Points, Space, chance, listed, space_of
from cexsearch.learn.verdicts import require
from cexsearch.learn.windows import Windows, windows_of
from cexsearch.model.errors import InternalError

Learner = Callable[[Iterable[Any]], Hypothesis]


def _learner(space: Space, otherwise: Callable[[Points, list[Point]], Hypothesis | None]) -> Learner:
    def learner(sample: Iterable[Any]) -> Hypothesis:
        examples = list(map(space.point, listed(sample)))
        if (h := space.exact(S) if (S := frozenset(examples)) else space.fit(S)) is None:
            h = otherwise(S, examples)
        if h is None:
            raise InternalError(f"no concept serves the examples {set(S)}, though the class has this learner")
        return h

    return learner


def _windows(space: Space, uniform: bool = True) -> Windows:
    assert isinstance(space, FamilySpace)
    return windows_of(space, uniform)


def closure_learner(H: Any) -> Learner:
    """Returns CLOS(S). It is stable, and has no false positives. Needs `ees`."""
    require(space := space_of(H), "stable")
    return _learner(space, lambda S, examples: None)


def randomized_learner(H: Any, eta: Any = None, *, seed: int = 0) -> Learner:
    """Draws from a `des` distribution, so that each negative point is covered with a chance of at most eta.

    By default eta is 1/n on n examples, which needs `ues`. At a fixed eta a finite class needs only `des(eta)`.
    """
    space, random, eta = space_of(H), Random(seed), None if eta is None else chance("eta", eta)
    require(space, "randomized", eta)
    mixture = lru_cache(4096)(thinnest)

    def draw(S: Points, examples: list[Point]) -> Hypothesis:
        if isinstance(space, FiniteSpace):
            chances = mixture(space, S)
            return random.choices(list(chances), list(chances.values()))[0]
        windows = _windows(space)
        length = math.ceil(windows.overlap / (eta or Fraction(1, len(examples))))
        return windows.concept(S, windows.first(S) + random.randrange(length))

    return _learner(space, draw)


class FewBitsLearner:
    """Picks from a `ues` list at eta = epsilon * delta / 8, by the fewest fair bits that can number it.

    `bits` is the number that the last call drew, and `total_bits` that of all calls.
    """

    def __init__(self, H: Any, epsilon: Any, delta: Any, *, seed: int = 0) -> None:
        self._space, self._random = space_of(H), Random(seed)
        self.eta = chance("epsilon", epsilon) * chance("delta", delta) / 8
        require(self._space, "randomized", self.eta / 2)
        self.bits = self.total_bits = 0
        self._list = lru_cache(4096)(self._fixed_list)

    def __call__(self, sample: Iterable[Any]) -> Hypothesis:
        self.bits = 0
        return _learner(self._space, self._pick)(sample)

    def _fixed_list(self, S: Points) -> list[Hypothesis]:
        """It depends on S alone, and so spends none of the learner's bits."""
        assert isinstance(self._space, FiniteSpace)
        return shorten(self._space, S, thinnest(self._space, S), self.eta, Random(0))

    def _index(self, length: int) -> int:
        """No index has a chance above 2/length."""
        self.bits = (length - 1).bit_length()
        self.total_bits += self.bits
        return self._random.getrandbits(self.bits) % length

    def _pick(self, S: Points, examples: list[Point]) -> Hypothesis:
        if isinstance(self._space, FiniteSpace):
            return self._list(S)[self._index(len(self._list(S)))]
        windows = _windows(self._space)
        return windows.concept(S, windows.first(S) + self._index(math.ceil(windows.overlap / self.eta)))


def few_bits_learner(H: Any, epsilon: Any, delta: Any, *, seed: int = 0) -> FewBitsLearner:
    """Error at most epsilon with a chance of 1 - delta, on enough examples. Needs `ues`, or on a finite class
    `des(epsilon * delta / 16)`."""
    return FewBitsLearner(H, epsilon, delta, seed=seed)


def deterministic_learner(H: Any) -> Learner:
    """Uses the sum of the examples in place of random bits. When one point x fills all but √n of the sample,
    the sum varies too little, and it returns CLOS({x}). Needs `singleton_closed` and `ues`."""
    require(space := space_of(H), "deterministic")

    def by_sum(S: Points, examples: list[Point]) -> Hypothesis | None:
        [(x, copies)] = Counter(sorted(examples)).most_common(1)
        if (len(examples) - copies) ** 2 <= len(examples):
            return space.exact(frozenset({x}))
        return _windows(space).concept(S, sum(map(_number, examples)))

    return _learner(space, by_sum)


def _number(x: Point) -> int:
    """Distinct for distinct points, and at least the sum of the coordinates."""
    return int(math.comb(sum(x) + 1, 2) + x[1] if isinstance(x, tuple) else x)


def nonuniform_learner(H: Any, *, seed: int = 0) -> Learner:
    """Once the sample size n has passed the target's parameters, each negative point is covered with a chance
    of at most 1/n. Needs `nonuniform`."""
    space, random = space_of(H), Random(seed)
    require(space, "nonuniform")

    def draw(S: Points, examples: list[Point]) -> Hypothesis:
        windows, n = _windows(space, uniform=False), len(examples)
        return windows.concept(S, windows.first(S, n) + random.randrange(windows.overlap * n))

    return _learner(space, draw)


def consistent_learner(H: Any) -> Learner:
    """On n examples, returns a concept with no exterior point in box(n), which on N is 0..n. Needs `fes`."""
    require(space := space_of(H), "consistent")

    @lru_cache(4096)
    def clear(S: Points, n: int) -> Hypothesis | None:
        assert isinstance(space, FamilySpace)
        member = beyond_box(Sentences(space.H), space.basis(S), n)
        return None if member is None else space.region(member)

    return _learner(space, lambda S, examples: clear(S, len(examples)))


def first_fit(H: Any) -> Learner:
    """Returns a small concept that contains the examples: a natural learner, and a deterministic ERM."""
    space = space_of(H)
    return _learner(space, lambda S, examples: space.fit(S))


def concept(H: Any, inside: Iterable[Any] = (), outside: Iterable[Any] = ()) -> Hypothesis | None:
    """A small concept that holds the first points and misses the others, or None if there is none."""
    space = space_of(H)
    return space.fit(space.support(inside), space.support(outside))


def closure(H: Any, S: Iterable[Any]) -> Hypothesis:
    """CLOS(S), whether or not it is a concept."""
    space = space_of(H)
    return space.closure(space.support(S))
