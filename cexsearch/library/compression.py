"""Sample compression, with no side information.

A sample is a set A of points with a pattern p of the trace on A. Keeping the points of p always works, so a map
that cannot reconstruct some sample may be charged `points` for it.
"""


def _samples_of(H):
    return {(A, h & A) for A in subsets(X) for h in H}


@bound(unlabeled_compression < size)
@relies("a compression scheme keeps different patterns on a set differently")
@hereditary(X)
def unlabeled_compression(H) -> int:
    """The least k with a map ρ from sets of at most k points to subsets of X (in H or not) such that, for
    every A and every pattern in the trace on A, some T ⊆ A has ρ(T) ∩ A equal to the pattern."""
    return min(
        max(min((len(T) for T in subsets(A) if rho[T] & A == p), default=points) for A, p in _samples_of)
        for rho in maps(subsets(X), subsets(X))
    )


@flips
@bound(2**labeled_compression <= size)
@relies("a compression scheme keeps different patterns on a set differently")
@hereditary(X)
def labeled_compression(H) -> int:
    """The same as `unlabeled_compression`, with ρ also given the pattern's labels on T."""
    return min(
        max(
            min((len(T) for T in subsets(A) if rho[T, p & T] & A == p), default=points)
            for A, p in _samples_of
        )
        for rho in maps({(T, q) for T in subsets(X) for q in subsets(T)}, subsets(X))
    )
