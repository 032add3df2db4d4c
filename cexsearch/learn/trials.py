"""Running a learner on seeded samples, and its exact error on each."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import Any

from cexsearch.api.options import whole
from cexsearch.learn.spaces import Hypothesis, Point
from cexsearch.model.errors import InputError

#: The weight of each point. Only their ratios matter.
Distribution = Mapping[Point, Fraction]

MAX_EXAMPLES, MAX_TRIALS = 1_000_000, 100_000


def error(h: Hypothesis, target: Hypothesis, distribution: Distribution) -> Fraction:
    """The chance of a point on which h and the target differ."""
    _check(distribution)
    wrong = (weight for x, weight in distribution.items() if (x in h) != (x in target))
    return sum(map(Fraction, wrong)) / sum(map(Fraction, distribution.values()), Fraction(0))


def errors(
    learner: Callable[[list[Point]], Any],
    target: Hypothesis,
    distribution: Distribution,
    n: int,
    *,
    trials: int = 100,
    seed: int = 0,
) -> list[Fraction]:
    """The learner's error on each of some samples of n positive examples."""
    _check(distribution)
    positives = {x: weight for x, weight in distribution.items() if weight and x in target}
    if not positives:
        raise InputError("the distribution gives the target no weight, so there are no positive examples")
    return [error(learner(sample), target, distribution) for sample in samples(positives, n, trials, seed)]


def samples(weights: Distribution, n: int, trials: int, seed: int) -> Iterator[list[Point]]:
    """Each is sorted: a sample is a multiset, and its order must not serve as random bits."""
    n, random = whole("n", n, 1, MAX_EXAMPLES), Random(seed)
    for _ in range(whole("trials", trials, 1, MAX_TRIALS)):
        yield sorted(random.choices(list(weights), list(map(float, weights.values())), k=n))


def _check(distribution: Distribution) -> None:
    try:
        if min(map(Fraction, distribution.values())) >= 0 < sum(distribution.values()):
            return
    except (AttributeError, TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"a distribution gives points weights, as in {{1: 3, 2: 1}}, not {distribution!r:.60}")
