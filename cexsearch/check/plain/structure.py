"""Yes-or-no properties of a class as a set system."""

from collections.abc import Callable
from itertools import combinations
from math import comb

from cexsearch.check.plain.sets import hereditary, patterns, subsets
from cexsearch.check.plain.shattering import shattered, vc
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.findings import Finding


def maximum(H: ConceptClass) -> Finding:
    bound = sum(comb(H.points, i) for i in range(vc(H).value + 1))
    return Finding(
        len(H) == bound, "{size} concepts, and the Sauer bound is {bound}", size=len(H), bound=bound
    )


def maximal(H: ConceptClass) -> Finding:
    d = vc(H).value
    nearly = {
        A: shown for A in subsets(H.domain, [d + 1]) if len(shown := patterns(H, A)) == 2 ** (d + 1) - 1
    }
    for c in subsets(H.domain):
        if c not in H.members and all(c & A in shown for A, shown in nearly.items()):
            return Finding(False, "{concept} can be added without raising `vc`", concept=c)
    return Finding(True)


def ample(H: ConceptClass) -> Finding:
    for count, _ in enumerate(hereditary(H.points, lambda A: shattered(H, A)), 1):
        if count > len(H):
            return Finding(False, "more sets are shattered than there are concepts")
    return Finding(count == len(H), "{count} sets are shattered", count=count)


def _closed(H: ConceptClass, combine: Callable[[Concept, Concept], Concept]) -> Finding:
    for a, b in combinations(H, 2):
        if combine(a, b) not in H.members:
            return Finding(
                False, "{a} and {b} give {missing}, which is missing", a=a, b=b, missing=combine(a, b)
            )
    return Finding(True)


def intersection_closed(H: ConceptClass) -> Finding:
    return _closed(H, frozenset.__and__)


def union_closed(H: ConceptClass) -> Finding:
    return _closed(H, frozenset.__or__)
