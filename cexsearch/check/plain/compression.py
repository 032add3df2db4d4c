"""Sample compression, with no side information."""

from collections.abc import Callable, Hashable
from itertools import count

from cexsearch.check.plain.cnf import Cnf, Solve
from cexsearch.check.plain.sets import patterns, subsets
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import Finding

MAX_POINTS = 12


def _compression(H: ConceptClass, kept: Callable[[Concept, Concept], Hashable], solve: Solve) -> Finding:
    """`kept(T, pattern)` is what the reconstruction is given."""
    if H.points > MAX_POINTS:
        raise Undecided(f"compression has a sample for every set of points, and stops at {MAX_POINTS} points")
    traces = {A: sorted(patterns(H, A), key=sorted) for A in subsets(H.domain)}
    for k in count():
        small = {A: list(subsets(A, range(k + 1))) for A in traces}
        # Different patterns on A must be kept differently.
        if any(len({kept(T, p) for T in small[A] for p in traces[T]}) < len(traces[A]) for A in traces):
            continue
        cnf = Cnf()  # (key, x): x is in the reconstruction of the key; (A, p, T): T is kept of p on A
        for A in traces:
            for p in traces[A]:
                cnf.add(*(cnf[A, p, T] for T in small[A]))
                for T in small[A]:
                    choice, key = cnf[A, p, T], kept(T, p)
                    for x in sorted(A):
                        cnf.add(-choice, cnf[key, x] if x in p else -cnf[key, x])
        if (true := solve(cnf.clauses)) is not None:
            keys = [kept(T, p) for T in small[H.domain] for p in traces[T]]
            rho = {key: frozenset(x for x in H.domain if cnf[key, x] in true) for key in keys}
            return Finding(
                k, "this map reconstructs every sample, and no smaller one does", reconstruction=rho
            )
    raise AssertionError


def unlabeled_compression(H: ConceptClass, *, solve: Solve) -> Finding:
    return _compression(H, lambda T, pattern: T, solve)


def labeled_compression(H: ConceptClass, *, solve: Solve) -> Finding:
    return _compression(H, lambda T, pattern: (T, T & pattern), solve)
