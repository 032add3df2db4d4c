"""What can be built from a learner: a witness (Proposition 1) and an asymptotic ERM (Proposition 2)."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product

from cexsearch.cpac.samples import (
    Learner,
    Pattern,
    Points,
    Sample,
    Witness,
    examples,
    gains,
    natural,
    support,
)
from cexsearch.cpac.witnesses import increasing
from cexsearch.model.classes import Concept
from cexsearch.model.errors import InputError

MAX_RESAMPLES = 1_000_000  # enough for every sample of size 7
MAX_WITNESS_SAMPLE = 4


def witness_from_learner(learner: Learner, m: int) -> Witness:
    """A (2m - 1)-witness for every class on which the learner's expected error is below 1/4 at sample size m.

    On 2m points it gives the labelling that the learner does worst on, under the uniform distribution.
    By the no-free-lunch argument the expected error there is at least 1/4, so no such class shows it.
    """
    if (m := natural(m, "m", 1)) > MAX_WITNESS_SAMPLE:
        raise InputError(f"every sample is tried, so m may be at most {MAX_WITNESS_SAMPLE}, not {m}")

    def w(points: Points) -> Pattern:
        points = increasing(points, 2 * m)
        learn = cache(lambda sample: support(learner(list(sample))))

        def mistakes(pattern: Pattern) -> int:
            target = list(zip(points, pattern, strict=True))
            outputs = Counter(map(learn, product(target, repeat=m)))
            return sum(times * sum((x in h) != label for x, label in target) for h, times in outputs.items())

        return max(product((0, 1), repeat=2 * m), key=mistakes)

    return w


def asymptotic_erm(learner: Learner) -> Callable[[Sample], Concept]:
    """An asymptotic ERM for any class that the learner PAC learns properly.

    It runs the learner on every sequence of the sample's length that can be drawn from the sample, and
    keeps the output that does best on the sample itself. An improper learner gives an improper result.
    """

    def learn(sample: Sample) -> Concept:
        pairs = examples(sample)
        distinct, saved = sorted(set(pairs)), gains(pairs)
        if len(distinct) ** min(len(pairs), 64) > MAX_RESAMPLES:
            raise InputError(
                f"a sample of size {len(pairs):,} with {len(distinct):,} distinct examples needs more than "
                f"{MAX_RESAMPLES:,} runs of the learner; any sample of size at most 7 is within the limit"
            )
        outputs = (support(learner(list(drawn))) for drawn in product(distinct, repeat=len(pairs)))
        return max(outputs, key=lambda h: sum(saved[x] for x in h))

    return learn
