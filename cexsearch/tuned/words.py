"""Encodings of shattering for classes of words. Each number has a literal for "at least d", where d >= 1.

In each sense here the parts of a shattered set are shattered too, so the sets of d points are enough.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise, product
from math import comb

from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Clause, Literal, Unencodable
from cexsearch.encoders.sets import subsets_of
from cexsearch.encoders.setting import Override
from cexsearch.encoders.universes import Mask, Universe, singles
from cexsearch.encoders.words import cells, words_on
from cexsearch.model.classes import mask_of
from cexsearch.model.words import Kind
from cexsearch.tuned.sharing import shared

#: Disjoint sets of labels, as masks.
Sides = tuple[Mask, ...]
#: From the number of labels and the name's parameters: the sides that may be chosen at a point.
Splits = Callable[..., list[Sides]]


def _shattered(splits: Splits, k: int, U: Universe, d: int, *parameters: int) -> Literal:
    """Some d points have sides such that a word takes each choice of a side at every point."""
    n = U.n // k
    options = splits(k, *parameters)
    if not options:
        return FALSE
    U.afford(comb(n, d) * (len(options) * len(options[0])) ** d)
    ways = []
    for A in combinations(range(n), d):
        window = cells(k, mask_of(A))
        at_each = [[[side << k * x for side in sides] for sides in options] for x in A]
        for chosen in product(*at_each):
            ways.append(U.c.all([_takes(U, k, window, sum(choice)) for choice in product(*chosen)]))
    return U.c.any(ways)


@shared
def _takes(U: Universe, k: int, window: Mask, allowed: Mask) -> Literal:
    """Some word has one of the allowed cells at each point of the window."""
    for x in range(U.n // k):
        if (here := allowed & cells(k, 1 << x)).bit_count() > 1:
            return U.c.any([_takes(U, k, window, allowed ^ here | cell) for cell in singles(here)])
    return U.seen(window, allowed)


def _single_labels(k: int, more: int = 1) -> list[Sides]:
    if comb(k, more + 1) > Universe.budget:
        raise Unencodable
    return list(combinations(singles((1 << k) - 1), more + 1))


def _one_and_the_rest(k: int) -> list[Sides]:
    everything = (1 << k) - 1
    return [(label, everything ^ label) for label in singles(everything) if k > 1]


def _low_and_high(k: int, gap: int = 1) -> list[Sides]:
    return [(mask_of(range(r + 1)), mask_of(range(r + gap, k))) for r in range(k - gap)]


def _has_a_pseudo_cube(k: int, U: Universe, d: int, neighbours: int = 1) -> Literal:
    """The trace on some d points holds one."""
    n, total = U.n // k, Kind(k)
    U.afford(comb(n, d) * d**2 * k ** (2 * d - 1))  # for each line a round, over all the lines
    ways = []
    for A in subsets_of((1 << n) - 1, d):
        trace = {p: U.seen(cells(k, A), p) for p in words_on(total, A)}
        lines = [
            [rest | cell for cell in singles(cells(k, x))]
            for x in singles(A)
            for rest in words_on(total, A ^ x)
        ]
        chosen, peeled = (partial(way, U.c, trace, lines, neighbours) for way in (_chosen, _peeled))
        ways.append(U.c.ruled(chosen, peeled))
    return U.c.any(ways)


def _are_enough(c: Circuit, line: list[Literal], neighbours: int) -> Literal:
    """The line has a word and that many more."""
    if neighbours >= len(line):
        return FALSE
    at_least = [TRUE, *[FALSE] * (neighbours + 1)]
    for word in line:
        at_least = [TRUE, *(c.any([more, c.all([word, fewer])]) for fewer, more in pairwise(at_least))]
    return at_least[-1]


def _chosen(c: Circuit, trace: dict[Mask, Literal], lines: list[list[Mask]], neighbours: int) -> list[Clause]:
    """A nonempty part of the trace meets each line in no word, or in enough."""
    part = {p: c.fresh() for p in trace}
    clauses: list[Clause] = [list(part.values()), *([-part[p], trace[p]] for p in trace)]
    for line in lines:
        are_enough = _are_enough(c, [part[p] for p in line], neighbours)
        clauses += ([-part[p], are_enough] for p in line)
    return clauses


def _peeled(c: Circuit, trace: dict[Mask, Literal], lines: list[list[Mask]], neighbours: int) -> list[Clause]:
    """No word is left when those on short lines are deleted, round by round. A round that deletes a word empties its
    line, so there are no more rounds than lines."""
    left = trace
    for _ in lines:
        demands = {p: [literal] for p, literal in left.items()}
        for line in lines:
            are_enough = _are_enough(c, [left[p] for p in line], neighbours)
            for p in line:
                demands[p].append(are_enough)
        left = {p: c.all(literals) for p, literals in demands.items()}
    return [[-literal] for literal in left.values()]


ENCODINGS: dict[str, Callable[..., Literal]] = {
    **dict.fromkeys(("vc", "natarajan", "list_natarajan"), partial(_shattered, _single_labels)),
    "graph_dimension": partial(_shattered, _one_and_the_rest),
    **dict.fromkeys(("fat", "pseudo_dimension"), partial(_shattered, _low_and_high)),
    **dict.fromkeys(("ds", "list_ds"), _has_a_pseudo_cube),
}


def override(name: str, labels: int) -> Override:
    return Override(partial(ENCODINGS[name], labels)) if name in ENCODINGS else Override()
