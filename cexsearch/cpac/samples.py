"""Samples, hypotheses and witness functions, checked as they come in."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import comb
from typing import Any

from cexsearch.model.classes import Concept
from cexsearch.model.errors import InputError

Sample = Iterable[tuple[int, int]]
Learner = Callable[[list[tuple[int, int]]], Iterable[int]]
Points = tuple[int, ...]
Pattern = tuple[int, ...]
Witness = Callable[[Points], Sequence[int]]

MAX_TUPLES = 2_000_000  # the calls to a witness function that one question may need


def natural(value: Any, what: str, least: int = 0) -> int:
    try:
        if (number := operator.index(value)) >= least:
            return number
    except TypeError:
        pass
    raise InputError(f"{what} must be a whole number from {least} up, not {value!r:.60}")


def support(h: Iterable[int]) -> Concept:
    try:
        return frozenset(natural(x, "a point") for x in h)
    except TypeError:
        raise InputError(f"a hypothesis is the set of the points that it labels 1, not {h!r:.60}") from None


def bits(word: Any, length: int) -> Pattern | None:
    """The word as a tuple of 0s and 1s, if it is one of this length."""
    try:
        if len(word) == length and not isinstance(word, set | frozenset | dict):
            return tuple((0, 1).index(bit) for bit in word)
    except (TypeError, ValueError):
        pass
    return None


def examples(sample: Sample) -> list[tuple[int, int]]:
    try:
        pairs = [(x, label) for x, label in sample]
    except (TypeError, ValueError):
        raise InputError("a sample is a list of (point, label) pairs, like [(3, 1), (5, 0)]") from None
    for x, label in pairs:
        if bits([label], 1) is None:
            raise InputError(f"the label of point {x!r:.60} must be 0 or 1, not {label!r:.60}")
    return [(natural(x, "a point"), int(label)) for x, label in pairs]


def gains(sample: Sample) -> Counter[int]:
    """For each point, the mistakes that a hypothesis saves by holding it. This may be negative."""
    saved: Counter[int] = Counter()
    for x, label in examples(sample):
        saved[x] += 1 if label else -1
    return saved


def empirical_error(h: Iterable[int], sample: Sample) -> Fraction:
    """The share of the sample that h gets wrong; 0 for an empty sample."""
    held, pairs = support(h), examples(sample)
    return Fraction(sum((x in held) != label for x, label in pairs), max(1, len(pairs)))


def ask(w: Witness, points: Points) -> Pattern:
    """The pattern that w claims to be missing on these points."""
    answer = w(points)
    if (pattern := bits(answer, len(points))) is None:
        raise InputError(
            f"the witness gave {answer!r:.60} for {points}; it must give {len(points)} bits, 0 or 1"
        )
    return pattern


def check_tuples(n: int, k: int) -> None:
    """Refuse a question that needs the witness on too many (k + 1)-tuples of the points below n."""
    if min(k + 1, n - k - 1) > 20 or comb(n, k + 1) > MAX_TUPLES:
        raise InputError(
            f"with k = {k}, the points below {n:,} form more than {MAX_TUPLES:,} tuples to ask the witness "
            "about; use smaller points or a smaller k"
        )


def showing(holders: Callable[[int], int], among: int, points: Points, pattern: Pattern) -> int:
    """Those `among` some concepts that label the points by the pattern. Sets of concepts are bit masks."""
    for x, label in zip(points, pattern, strict=False):
        among &= holders(x) if label else ~holders(x)
    return among
