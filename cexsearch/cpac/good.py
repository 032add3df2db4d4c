"""Theorem 3: the good hypotheses of a k-witness w, and their exact ERM.

A finite h is good when it differs from w on every increasing (k + 1)-tuple of points below its largest
point. The good hypotheses have VC dimension at most k + 1. Every concept that w is a witness for stays good
when cut off at any point, so the best good hypothesis does as well on a sample as any such concept.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, compress
from math import comb
from typing import Literal

from cexsearch.cpac.samples import Sample, Witness, ask, check_tuples, gains, natural, showing, support
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError, InternalError

MAX_POINT = 1000
MAX_WORK = 10**11  # tuples times prefixes
MAX_CLASS = 200_000


def is_good(w: Witness, k: int, h: Iterable[int]) -> bool:
    """Whether the hypothesis with this support is good."""
    held = support(h)
    top = max(held, default=0)
    return not any(ask(w, A) == tuple(x in held for x in A) for A in _tuples(top, natural(k, "k")))


def _tuples(n: int, k: int) -> Iterable[tuple[int, ...]]:
    check_tuples(n, k)
    return combinations(range(n), k + 1) if k < n else ()


def _sauer(n: int, k: int) -> int:
    return sum(comb(n, i) for i in range(min(n, k) + 1))


def _prefixes(w: Witness, k: int, last: int) -> Iterator[list[str]]:
    """For t = 0, ..., last, the labellings of the points below t that differ from w on every tuple.

    Followed by a 1, they are the good hypotheses whose largest point is t. They shatter no k + 1 points, so
    by Sauer's lemma there are O(t^k) of them, whatever w is. Each tuple is tested on all of them at once.
    """
    check_tuples(last, k)
    if max(comb(last, k + 1), 10**5) * _sauer(last, k) > MAX_WORK:
        raise InputError(
            f"with k = {k}, the points up to {last} could carry {_sauer(last + 1, k + 1):,} good hypotheses, "
            'too many to list; use smaller points or a smaller k, or try erm with method="maxsat"'
        )
    prefixes = [""]
    for t in range(last):
        yield prefixes
        joined = "".join(prefixes)
        holders = [int(joined[x::t], 2) for x in range(t)].__getitem__
        everyone = (1 << len(prefixes)) - 1
        barred = [0, 0]  # the prefixes that cannot go on with a 0, and with a 1
        for points in combinations(range(t), min(k, t + 1)):
            pattern = ask(w, (*points, t))
            barred[pattern[-1]] |= showing(holders, everyone, points, pattern)
        prefixes = [
            prefix + label
            for label, mask in zip("01", barred, strict=True)
            for prefix, bar in zip(prefixes, f"{mask:0{len(prefixes)}b}", strict=True)
            if bar == "0"
        ]
        if not prefixes:
            return
    yield prefixes


def _ones(labels: str) -> Iterator[int]:
    x = labels.find("1")
    while x >= 0:
        yield x
        x = labels.find("1", x + 1)


def _check_point(last: int) -> None:
    if last > MAX_POINT:
        raise InputError(
            f"good hypotheses are searched up to point {MAX_POINT:,}, not {last:,}; use smaller points"
        )


def good_class(w: Witness, k: int, points: int) -> ConceptClass:
    """The good hypotheses on the points below a bound. This is also the trace of all good hypotheses."""
    k, points = natural(k, "k"), natural(points, "points", 1)
    _check_point(points - 1)
    good = [""]
    for prefixes in _prefixes(w, k, points - 1):
        good += (prefix + "1" for prefix in prefixes)
        if len(good) > MAX_CLASS:
            raise InputError(f"there are more than {MAX_CLASS:,} good hypotheses; use fewer points")
    return ConceptClass(map(_ones, good), points)


def erm(w: Witness, k: int, sample: Sample, *, method: Literal["prefixes", "maxsat"] = "prefixes") -> Concept:
    """The support of a good hypothesis with the fewest mistakes on the sample.

    Both methods are exact. "prefixes" takes polynomial time for a fixed k, whatever the witness and the
    noise. "maxsat" has no such guarantee, but can reach a larger k.
    """
    if method not in ("prefixes", "maxsat"):
        raise InputError(f'the method is "prefixes" or "maxsat", not {method!r}')
    k, saved = natural(k, "k"), gains(sample)
    last = max(
        +saved, default=0
    )  # cutting a hypothesis off after this point keeps it good, and loses nothing
    _check_point(last)
    gain = [saved[x] for x in range(last + 1)]
    return _by_maxsat(w, k, gain) if method == "maxsat" else _by_prefixes(w, k, gain)


def _by_prefixes(w: Witness, k: int, gain: list[int]) -> Concept:
    def total(labels: str) -> int:
        return sum(map(gain.__getitem__, _ones(labels)))

    best = ""
    for t, prefixes in enumerate(_prefixes(w, k, len(gain) - 1)):
        if gain[t] > 0:
            best = max(best, max(prefixes, key=total) + "1", key=total)
    return frozenset(_ones(best))


def _by_maxsat(w: Witness, k: int, gain: list[int]) -> Concept:
    from pysat.examples.rc2 import RC2Stratified
    from pysat.formula import WCNF

    n = len(gain)
    holds = range(1, n + 1)  # h holds x
    later = range(n + 1, 2 * n + 1)  # h holds a point after x
    formula = WCNF()
    for x in range(1, n):
        formula.extend([[-holds[x], later[x - 1]], [-later[x], later[x - 1]]])
    for points in _tuples(n - 1, k):
        differs = (-holds[x] if label else holds[x] for x, label in zip(points, ask(w, points), strict=True))
        formula.append([-later[points[-1]], *differs])
    for x in compress(range(n), gain):
        formula.append([holds[x] if gain[x] > 0 else -holds[x]], weight=abs(gain[x]))
    if max(gain) <= 0:
        return frozenset()
    with RC2Stratified(formula, adapt=True, exhaust=True, minz=True) as solver:
        model = solver.compute()
    if model is None:
        raise InternalError("the solver found no good hypothesis, though the empty one is good")
    return frozenset(literal - 1 for literal in model if literal in holds)
