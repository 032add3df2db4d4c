"""The VC dimension, and the names that follow from it."""

from math import comb

from cexsearch.measure.shattered import largest_shattered
from cexsearch.measure.table import holders
from cexsearch.model.classes import ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.solve.sat import Sat


def vc(H: ConceptClass) -> Finding:
    A = frozenset(largest_shattered(H.concepts))
    return Finding(len(A), "{shattered} is shattered", shattered=A)


def dual_vc(H: ConceptClass) -> Finding:
    chosen = [H.concepts[i] for i in sorted(largest_shattered(holders(H)))]
    return Finding(len(chosen), "the points show every pattern on the concepts {concepts}", concepts=chosen)


def _sauer(n: int, d: int) -> int:
    return sum(comb(n, i) for i in range(d + 1))


def maximum(H: ConceptClass) -> Finding:
    bound = _sauer(H.points, vc(H).value)
    sentence = "{size} concepts, and the Sauer bound is {bound}"
    return Finding(len(H) == bound, sentence, size=len(H), bound=bound)


def maximal(H: ConceptClass) -> Finding:
    """Try new concepts. One that completes a shattered set rules out all with the same pattern there."""
    d = vc(H).value
    if len(H) == _sauer(H.points, d):
        return Finding(True)
    solver = Sat()
    solver.prefer([-x - 1 for x in range(H.points)])
    while solver.solve():
        c = frozenset(literal - 1 for literal in solver.literals() if literal > 0)
        A = range(H.points) if c in H.members else largest_shattered([*H, c], d)
        if not A:
            return Finding(False, "{concept} can be added without raising `vc`", concept=c)
        solver.add([[-x - 1 if x in c else x + 1 for x in A]])
    return Finding(True)
