"""Sample compression, with no side information."""

from collections.abc import Callable, Hashable
from itertools import count

from cexsearch.definitions.cnf import Cnf, Solve
from cexsearch.definitions.registry import log2, register
from cexsearch.definitions.sets import patterns, subsets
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


@register(most=lambda n, size: min(n, size - 1), flips=True, trend=1, states_cnf=True)
def unlabeled_compression(H: ConceptClass, *, solve: Solve) -> Finding:
    """The least k with a map ρ from sets of at most k points to subsets of X (in H or not) such that, for
    every A and every pattern in the trace on A, some T ⊆ A has ρ(T) ∩ A equal to the pattern."""
    return _compression(H, lambda T, pattern: T, solve)


@register(most=lambda n, size: min(n, log2(size)), flips=True, trend=1, states_cnf=True)
def labeled_compression(H: ConceptClass, *, solve: Solve) -> Finding:
    """The same as `unlabeled_compression`, with ρ also given the pattern's labels on T."""
    return _compression(H, lambda T, pattern: (T, T & pattern), solve)
