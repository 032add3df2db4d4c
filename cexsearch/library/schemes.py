"""Compression schemes that are proper, stable, or given by an order.

A sample is a set A of points with a pattern p of the trace on A. A scheme keeps a set T of its points, and a map
turns T, or T with its labels, into the sample's output: a subset of X that fits the sample. The scheme is proper
when every output is a concept. It is stable when dropping points outside T leaves the output the same.
"""


def _size_with_labels(H, rho):
    """Every sample can be kept whole, so a map that cannot serve one may be charged `points` for it."""
    return max(
        min((len(T) for T in subsets(A) if rho[T, p & T] & A == p), default=points) for A, p in _samples_of
    )


@flips
@bound(proper_labeled_compression < size and proper_labeled_compression <= max(3, points - 2))
@relies("a compression scheme keeps different patterns on a set differently")
@hereditary(X)
def proper_labeled_compression(H) -> int:
    """The same as `labeled_compression`, with every output a concept.

    It is at most `proper_stable_labeled_compression`, and so has the same bounds.
    """
    return min(_size_with_labels(rho) for rho in maps(_samples_of, H))


@relies("a compression scheme keeps different patterns on a set differently")
@hereditary(X)
def proper_unlabeled_compression(H) -> int | inf:
    """The same as `unlabeled_compression`, with every output a concept; infinite if there is no such scheme."""
    return min(
        max(min((len(T) for T in subsets(A) if rho[T] & A == p), default=inf) for A, p in _samples_of)
        for rho in maps(subsets(X), H)
    )


def _is_stable_at(H, output, A, p, T):
    """Dropping any points outside T from the sample leaves its output the same."""
    return all(output[A - B, p - B] == output[A, p] for B in subsets(A - T))


def _fits_each_sample(H, output):
    return all(output[A, p] & A == p for A, p in _samples_of)


def _stable_size_with_labels(H, output):
    """The map need not be named: by stability it turns T with its labels into the output of that sample."""
    return max(min(len(T) for T in subsets(A) if _is_stable_at(output, A, p, T)) for A, p in _samples_of)


def _stable_size(H, output, rho, if_none):
    return max(
        min(
            (len(T) for T in subsets(A) if rho[T] == output[A, p] and _is_stable_at(output, A, p, T)),
            default=if_none,
        )
        for A, p in _samples_of
    )


@flips
@bound(2**stable_labeled_compression <= size)
@relies("a stable scheme keeps, for each edge of a trace, the edge's point at one of its ends")
@hereditary(X)
def stable_labeled_compression(H) -> int:
    """The same as `labeled_compression`, for a stable scheme: dropping points that are not kept from a sample
    leaves its output the same on all of X."""
    return min(
        _stable_size_with_labels(output)
        for output in maps(_samples_of, subsets(X))
        if _fits_each_sample(output)
    )


@flips
@bound(2**stable_unlabeled_compression <= size)
@relies("a stable scheme keeps, for each edge of a trace, the edge's point at one of its ends")
@hereditary(X)
def stable_unlabeled_compression(H) -> int:
    """The same as `unlabeled_compression`, for a stable scheme.

    Keeping the points labeled 1 is one, so a map that cannot serve a sample may be charged `points` for it.
    """
    return min(
        _stable_size(output, rho, points)
        for output in maps(_samples_of, subsets(X))
        if _fits_each_sample(output)
        for rho in maps(subsets(X), subsets(X))
    )


@flips
@bound(proper_stable_labeled_compression < size)
@bound(proper_stable_labeled_compression <= max(3, points - 2))
@relies("a stable scheme keeps, for each edge of a trace, the edge's point at one of its ends")
@hereditary(X)
def proper_stable_labeled_compression(H) -> int:
    """The same as `stable_labeled_compression`, with every output a concept.

    On 4 points it is at most 2, as a search shows. Each further point x adds at most 1: a sample keeps x if it has
    it, and for the rest uses a scheme of the concepts with that label, or else of the trace without x.
    """
    return min(
        _stable_size_with_labels(output) for output in maps(_samples_of, H) if _fits_each_sample(output)
    )


@flips
@relies("a stable scheme keeps, for each edge of a trace, the edge's point at one of its ends")
@hereditary(X)
def proper_stable_unlabeled_compression(H) -> int | inf:
    """The same as `stable_unlabeled_compression`, with every output a concept; infinite if there is no such
    scheme."""
    return min(
        _stable_size(output, rho, inf)
        for output in maps(_samples_of, H)
        if _fits_each_sample(output)
        for rho in maps(subsets(X), H)
    )


def _is_first_on(H, listed, r, c, A):
    """Of the listed sets that agree with c on A, none comes before c in the order r."""
    return all(r[c] <= r[d] for d in listed if d & A == c & A)


def _size_of_order(H, listed, r):
    """Each sample is that of its first fitting set c."""
    return max(
        min(len(T) for T in subsets(A) if _is_first_on(listed, r, c, T))
        for c in listed
        for A in subsets(X)
        if given(H, A, c & A) and _is_first_on(listed, r, c, A)
    )


@bound(order_compression < size)
@relies("an order scheme keeps as many points as `rtd` of any trace")
def order_compression(H) -> int:
    """The least k with a listing of all the subsets of X such that each sample has a part of at most k points whose
    first fitting subset is the same as the whole sample's."""
    return min(_size_of_order(subsets(X), r) for r in orders(subsets(X)))


@bound(proper_order_compression < size)
@relies("an order scheme keeps as many points as `rtd` of any trace")
def proper_order_compression(H) -> int:
    """The same as `order_compression`, listing only the concepts."""
    return min(_size_of_order(H, r) for r in orders(H))
