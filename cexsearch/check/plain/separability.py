"""Exterior separability, which decides what can be learned from positive examples.

Each property speaks of every finite nonempty set S that some concept contains. H_S is the concepts that
contain S, and CLOS(S) their intersection. S and CLOS(S) have the same H_S and the same exterior, so it is
enough to take the closed sets: the nonempty intersections of concepts. One that is itself a concept covers
no exterior point, and passes every test.
"""

from collections.abc import Iterator
from fractions import Fraction

from cexsearch.check.plain.covering import thin_list, thinnest_mixture
from cexsearch.check.plain.sets import hitting_set, least_hitting_set
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.model.operators import intersections


def gaps(H: ConceptClass) -> Iterator[tuple[Concept, list[Concept]]]:
    """Each closed set S that is no concept, with the least of the exterior parts h - S of the h in H_S."""
    for S in intersections(H):
        if S and S not in H.members:
            parts = [h - S for h in H if h >= S]
            yield S, [p for p in parts if not any(q < p for q in parts)]


def _unavoidable(S: Concept, F: Concept) -> Finding:
    sentence = "S = {S} is its own closure, and every concept that contains it meets the exterior set F = {F}"
    return Finding(False, sentence, S=S, F=F)


def ees(H: ConceptClass) -> Finding:
    for S, parts in gaps(H):
        return _unavoidable(S, least_hitting_set(parts))
    return Finding(True, "every nonempty intersection of concepts is a concept")


def singleton_closed(H: ConceptClass) -> Finding:
    closures: dict[int, Concept] = {}
    for h in H:
        closures |= {x: closures.get(x, h) & h for x in h}
    for x, closure in closures.items():
        if closure not in H.members:
            return Finding(
                False, "S = {S} has the closure {closure}, which is no concept", S={x}, closure=closure
            )
    return Finding(True)


def fes(H: ConceptClass, k: int | None = None) -> Finding:
    for S, parts in gaps(H):
        if (F := hitting_set(parts, H.points if k is None else k)) is not None:
            return _unavoidable(S, F)
    return Finding(True)


def exterior_mass(H: ConceptClass) -> Finding:
    mixtures = [(S, thinnest_mixture(parts)) for S, parts in gaps(H)]
    if not mixtures:
        return Finding(0, ees(H).sentence)
    S, worst = max(mixtures, key=lambda pair: pair[1].mass)
    return Finding(
        worst.mass,
        "the worst S is {S}: this distribution covers no exterior point with a chance above {mass}, and none"
        " does better, since every concept that contains S has at least that much of these weights",
        S=S,
        mass=worst.mass,
        distribution={S | part: chance for part, chance in worst.chances.items()},
        weights=worst.weights,
    )


def des(H: ConceptClass, eta: Fraction | None = None) -> Finding:
    if eta is None:
        return ees(H)  # otherwise `exterior_mass` is positive
    mass = exterior_mass(H)
    return Finding(mass.value <= eta, mass.sentence, **mass.certificate)


def ues(H: ConceptClass, eta: Fraction | None = None, M: int = 1) -> Finding:
    if eta is None:
        return ees(H)  # between `ees` and `des`
    lists = {}
    for S, parts in gaps(H):
        if (found := thin_list(parts, M, int(eta * M))) is None:
            return Finding(False, "for S = {S}, every list covers an exterior point too often", S=S)
        lists[S] = [(S | part, copies) for part, copies in found.items()]
    if not lists:
        return ees(H)
    return Finding(True, "the (concept, copies) for each closed S that is no concept", lists=lists)


def nonuniform(H: ConceptClass) -> Finding:
    return ees(H)
