"""Yes-or-no properties of a class as a set system."""

from collections.abc import Callable
from itertools import combinations, permutations
from math import comb

from cexsearch.definitions.registry import register
from cexsearch.definitions.sets import hereditary, patterns, subsets
from cexsearch.definitions.shattering import shattered, vc
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.findings import Finding


@register(flips=True)
def maximum(H: ConceptClass) -> Finding:
    """`size` equals the Sauer bound, the sum of C(n, i) for i <= `vc`."""
    bound = sum(comb(H.points, i) for i in range(vc(H).value + 1))
    return Finding(
        len(H) == bound, "{size} concepts, and the Sauer bound is {bound}", size=len(H), bound=bound
    )


@register(flips=True)
def maximal(H: ConceptClass) -> Finding:
    """Adding any concept raises `vc`; true of the full cube."""
    d = vc(H).value
    nearly = {
        A: shown for A in subsets(H.domain, [d + 1]) if len(shown := patterns(H, A)) == 2 ** (d + 1) - 1
    }
    for c in subsets(H.domain):
        if c not in H.members and all(c & A in shown for A, shown in nearly.items()):
            return Finding(False, "{concept} can be added without raising `vc`", concept=c)
    return Finding(True)


@register(flips=True)
def ample(H: ConceptClass) -> Finding:
    """`size` equals the number of shattered sets (also called extremal or lopsided)."""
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


@register(repeats=True)
def intersection_closed(H: ConceptClass) -> Finding:
    """The intersection of any two concepts is a concept."""
    return _closed(H, frozenset.__and__)


@register(repeats=True)
def union_closed(H: ConceptClass) -> Finding:
    """The union of any two concepts is a concept."""
    return _closed(H, frozenset.__or__)


@register(trend=-1, repeats=True)
def antichain(H: ConceptClass) -> Finding:
    """No concept contains another."""
    for a, b in permutations(H, 2):
        if a < b:
            return Finding(False, "{a} lies inside {b}", a=a, b=b)
    return Finding(True)


@register(parameters=(("k", "count"),), trend=-1)
def uniform(H: ConceptClass, k: int) -> Finding:
    """Every concept has k points."""
    for h in H:
        if len(h) != k:
            return Finding(False, "{concept} has another size", concept=h)
    return Finding(True)


def _inside(small: frozenset[Concept], large: frozenset[Concept], sentence: str) -> Finding:
    if small <= large:
        return Finding(True)
    return Finding(False, sentence, concept=min(small - large, key=sorted))


@register(parameters=(("C", "class"),), flips=True, trend=1)
def contains(H: ConceptClass, C: frozenset[Concept]) -> Finding:
    """Every concept of the class C is in H."""
    return _inside(C, H.members, "{concept} is missing")


@register(parameters=(("C", "class"),), flips=True, trend=-1)
def within(H: ConceptClass, C: frozenset[Concept]) -> Finding:
    """Every concept of H is in the class C."""
    return _inside(H.members, C, "{concept} is not in the given class")
