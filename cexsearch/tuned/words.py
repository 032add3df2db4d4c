"""Encodings of shattering for classes of words. Each number has a literal for "at least d", where d >= 1.

In each sense, a set is shattered when its points have sides, which are disjoint sets of labels, such that some word
takes each choice of a side at every point. The parts of such a set are shattered too.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from math import comb

from cexsearch.encoders.circuit import FALSE, Literal
from cexsearch.encoders.setting import Override
from cexsearch.encoders.universes import Mask, Universe, singles
from cexsearch.encoders.words import cells
from cexsearch.model.classes import mask_of
from cexsearch.tuned.sharing import shared

#: Disjoint sets of labels, as masks.
Sides = tuple[Mask, ...]
#: From the number of labels and the name's parameters: the sides that may be chosen at a point.
Splits = Callable[..., list[Sides]]


def _shattered(splits: Splits, k: int, U: Universe, d: int, *parameters: int) -> Literal:
    options, n = splits(k, *parameters), U.n // k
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
    return list(combinations(singles((1 << k) - 1), more + 1))


def _one_and_the_rest(k: int) -> list[Sides]:
    everything = (1 << k) - 1
    return [(label, everything ^ label) for label in singles(everything) if k > 1]


def _low_and_high(k: int, gap: int = 1) -> list[Sides]:
    return [(mask_of(range(r + 1)), mask_of(range(r + gap, k))) for r in range(k - gap)]


SPLITS: dict[str, Splits] = {
    **dict.fromkeys(("vc", "natarajan", "list_natarajan"), _single_labels),
    "graph_dimension": _one_and_the_rest,
    **dict.fromkeys(("fat", "pseudo_dimension"), _low_and_high),
}


def override(name: str, labels: int) -> Override:
    return Override(partial(_shattered, SPLITS[name], labels)) if name in SPLITS else Override()
