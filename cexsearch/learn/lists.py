"""Distributions on H_S that cover each exterior point rarely, and the step from one to a short list."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, count
from random import Random
from typing import Any, NamedTuple

from cexsearch.check.plain.covering import thinnest_mixture
from cexsearch.learn.regions import FamilySpace
from cexsearch.learn.spaces import FiniteSpace, Hypothesis, Points, Space, chance, covering, space_of
from cexsearch.learn.verdicts import require
from cexsearch.learn.windows import windows_of
from cexsearch.model.errors import InputError
from cexsearch.model.reasons import text_of

Mixture = Mapping[Hypothesis, Fraction]

MAX_WINDOWS = 1000  # in a distribution on a family that is written out
MAX_LIST = 1_000_000


class ShortList(NamedTuple):
    concepts: list[Hypothesis]
    #: The greatest share of the list that holds one exterior point.
    coverage: Fraction
    dual_vc: int
    #: A length that is always enough, for this `dual_vc` and eta.
    bound: int

    @property
    def length(self) -> int:
        return len(self.concepts)

    def __repr__(self) -> str:
        return f"ShortList(length={self.length}, coverage={self.coverage}, dual_vc={self.dual_vc}, bound={self.bound})"


def thinnest(space: FiniteSpace, S: Points) -> Mixture:
    if (exact := space.exact(S)) is not None:
        return {exact: Fraction(1)}
    closure = space.closure(S)
    parts = [h - closure for h in space.holding(S)]
    least = [p for p in parts if not any(q < p for q in parts)]
    return {closure | part: p for part, p in thinnest_mixture(least).chances.items()}


def distribution(H: Any, S: Iterable[Any], eta: Any) -> Mixture:
    """Chances for the concepts that contain S, under which no exterior point is covered more often than eta."""
    space, eta = space_of(H), chance("eta", eta)
    S = _nonempty(space, S)
    if isinstance(space, FiniteSpace):
        if _coverage(space, S, _whole(mixture := thinnest(space, S))) > eta:
            require(space, "randomized", eta)
        return mixture
    assert isinstance(space, FamilySpace)
    if (exact := space.exact(S)) is not None:
        return {exact: Fraction(1)}
    require(space, "randomized")
    windows = windows_of(space, True)
    if (length := math.ceil(windows.overlap / eta)) > MAX_WINDOWS:
        raise InputError(f"eta = {eta} needs more than {MAX_WINDOWS:,} concepts; use a larger one")
    copies = Counter(windows.concept(S, windows.first(S) + j) for j in range(length))
    return {h: Fraction(n, length) for h, n in copies.items()}


def short_list(
    H: Any, S: Iterable[Any], eta: Any, mixture: Mapping[Any, Any] | None = None, *, seed: int = 0
) -> ShortList:
    """A list of concepts that contain S, of which a share of at most eta holds any one exterior point.

    It is drawn from `mixture`, which gives chances to concepts and must cover no exterior point more often
    than eta/2. By default that is `distribution(H, S, eta/2)`.
    """
    space, eta = space_of(H), chance("eta", eta)
    S, chances = _nonempty(space, S), dict[Hypothesis, Fraction]()
    for given, p in (distribution(space.H, S, eta / 2) if mixture is None else mixture).items():
        h = space.concept(given)
        if not all(x in h for x in S):
            raise InputError(f"the concept {text_of(h)} does not contain S = {text_of(S)}")
        chances[h] = chances.get(h, 0) + (chance("a chance", p) if p else Fraction(0))
    if (total := sum(chances.values())) != 1:
        raise InputError(f"the chances must add up to exactly 1, not {total}; give them as fractions")
    if (mass := _coverage(space, S, _whole(chances))) > eta / 2:
        raise InputError(
            f"the distribution covers an exterior point with chance {mass}; use eta >= {2 * mass}"
        )
    concepts, dual_vc = shorten(space, S, chances, eta, Random(seed)), space.decided("dual_vc").value
    return ShortList(concepts, _coverage(space, S, Counter(concepts)), dual_vc, length_bound(dual_vc, eta))


def shorten(space: Space, S: Points, mixture: Mixture, eta: Fraction, random: Random) -> list[Hypothesis]:
    """Draw ever longer lists until one passes. Evenly spaced draws come first, as they repeat less."""
    weights = _whole(mixture)
    concepts, ends = list(weights), list(accumulate(weights.values()))
    for attempt in count():
        length = math.ceil((attempt + 1) ** 2 // 4 / eta) or 1
        if length > MAX_LIST:
            raise InputError(f"a list for eta = {eta} has more than {MAX_LIST:,} concepts; use a larger one")
        offset = random.randrange(ends[-1])
        spaced = [(offset + i * ends[-1]) // length for i in range(length)]
        for places in (spaced, [random.randrange(ends[-1]) for _ in spaced]):
            drawn = [concepts[bisect_right(ends, place)] for place in places]
            if _coverage(space, S, Counter(drawn)) <= eta:
                return drawn
    raise AssertionError


def length_bound(dual_vc: int, eta: Fraction) -> int:
    """A length M at which independent draws pass at least half the time. By the relative deviation bound of
    Vapnik and Chervonenkis, they fail with a chance of at most 4 Sauer(2M, dual_vc) exp(-eta M / 16)."""
    length = 0
    while True:
        patterns = sum(math.comb(2 * length, i) for i in range(dual_vc + 1))
        if (needed := math.ceil(16 * math.log(8 * patterns) / eta)) <= length:
            return length
        length = needed


def _nonempty(space: Space, S: Iterable[Any]) -> Points:
    if not (points := space.realizable(S)):
        raise InputError("S needs at least one point")
    return points


def _whole(mixture: Mixture) -> dict[Hypothesis, int]:
    scale = math.lcm(*(p.denominator for p in mixture.values()))
    return {h: int(p * scale) for h, p in mixture.items()}


def _coverage(space: Space, S: Points, weights: Mapping[Hypothesis, int]) -> Fraction:
    """Exactly, over all the exterior points, of which a family has infinitely many."""
    x = space.most_covered(S, weights)
    return Fraction(0 if x is None else covering(x, weights), sum(weights.values()))
