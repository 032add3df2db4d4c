"""The sets that show why a value holds, for when z3 has not supplied them."""

from contextlib import suppress
from typing import Any

from cexsearch.infinite.check.automata import BUDGET
from cexsearch.infinite.check.dimensions import shattering
from cexsearch.infinite.check.sentences import Concept, Point, Sentences
from cexsearch.model.errors import Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding


def with_example(family: Family, name: str, finding: Finding) -> Finding:
    """The checker's finding, with a shattered set for `vc`, and with the set F where `fes` fails."""
    say = Sentences(family, BUDGET)
    with suppress(Undecided):
        if name == "vc":
            A = say.points(finding.value)
            values = shattering(say, A).example()
            shattered = frozenset(say.read(x, values) for x in A)
            return Finding(finding.value, "{shattered} is shattered", shattered=shattered)
        if name == "fes" and "N" in finding.certificate:
            S = finding.certificate["S"]
            F = _unavoidable(say, [family.locate(x) for x in S], finding.certificate["N"])
            sentence = "every concept that contains S = {S} meets the exterior set F = {F}"
            return Finding(False, sentence, S=S, F=F)
    return finding


def _unavoidable(say: Sentences, S: list[Point], N: int) -> frozenset[Any]:
    """A minimal set of exterior points in the box that meets every concept of H_S, given that one does."""
    x, F = say.point("x"), list[Point]()
    exterior = say.both(say.pattern(S, [x]), say.box(x, N))
    for c in say.concepts("c"):
        avoiding = say.all([say.contains(c, S), *(~say.has(c, f) for f in F)])
        while avoiding.satisfiable:
            values = avoiding.example()
            rival = Concept(c.part, tuple(values.get(str(v), 0) for v in c.values))
            covered = say.both(say.has(rival, x), exterior).example()
            F.append(say.family.locate(say.read(x, covered)))
            avoiding = say.both(avoiding, ~say.has(c, F[-1]))
    for f in sorted(F, reverse=True):
        rest = [other for other in F if other != f]
        if not say.pattern(S, rest).satisfiable:
            F = rest
    return frozenset(say.read(f, {}) for f in F)
