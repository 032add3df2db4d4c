"""Dimensions that ask for a pattern inside the class: cubes, trees, ladders and stars."""


@allows_empty
def points(H) -> int:
    """The number of points."""
    return len(X)


@allows_empty
def size(H) -> int:
    """The number of concepts."""
    return len(H)


def shatters(H, A: Points) -> bool:
    """The trace on the set A holds all the subsets of A."""
    return len({h & A for h in H}) == 2 ** len(A)


@bound(2**vc <= size)
def vc(H) -> int:
    """The VC dimension: the size of a largest shattered set."""
    return max(len(A) for A in subsets(X) if shatters(A))


@repeats
@span(2**k)
def dual_vc(H) -> int:
    """The largest d with d concepts on which the points show all 2^d membership patterns."""
    return vc(dual(H))


@repeats
@span(k)
@bound(closure_vc < size)
def closure_vc(H) -> int:
    """The VC dimension of the class of all intersections of one or more concepts."""
    return vc(intersections(H))


def shatters_tree(H, T: Tree) -> bool:
    """Some concept reaches each leaf of the tree T, walking down from the root by its labels."""
    return all(any(ones <= h and not zeros & h for h in H) for zeros, ones in _branches(T))


def _splits(H, x):
    """Some concepts hold x, and some do not."""
    return given(H, {x}, {}) and given(H, {x}, {x})


@repeats
@span(2**k - 1)
@bound(2**ldim <= size)
def ldim(H) -> int:
    """The Littlestone dimension: the largest d with a shattered tree whose leaves are all at depth d."""
    depths = {1 + min(ldim(given(H, {x}, {})), ldim(given(H, {x}, {x}))) for x in X if _splits(x)}
    return max(depths, default=0)


def _is_ladder(H, A):
    """In some order of A, the trace holds each nonempty initial segment."""
    return any(all(given(H, A, {y for y in A if r[y] <= r[x]}) for x in A) for r in orders(A))


@repeats
@span(k)
@bound(threshold <= size)
def threshold(H) -> int:
    """The largest d with points x_1..x_d and concepts h_1..h_d such that x_i is in h_j exactly when i <= j."""
    return max(len(A) for A in subsets(X) if _is_ladder(A))


def _surrounds(H, A, p):
    """The trace on A holds every pattern that differs from p at one point."""
    return all(given(H, A, p ^ {x}) for x in A)


@bound(star < size)
def star(H) -> int:
    """The largest d with a pattern on d points that is in the trace, as are its d one-point flips."""
    return max(len(A) for A in subsets(X) for p in subsets(A) if given(H, A, p) and _surrounds(A, p))


@bound(hollow_star <= size)
def hollow_star(H) -> int:
    """The largest d with a pattern on d points that is missing from the trace while its d one-point flips
    are in it (co-VC, dual Helly number); 0 for the full cube."""
    hollow = {len(A) for A in subsets(X) for p in subsets(A) if not given(H, A, p) and _surrounds(A, p)}
    return max(hollow, default=0)


@repeats
@span(k)
@bound(eluder < size and eluder <= points)
def eluder(H) -> int:
    """The largest d with h_0 and (x_1, h_1)..(x_d, h_d) such that h_i differs from h_0 at x_i and agrees
    with it at x_1..x_(i-1)."""
    lengths = {1 + eluder(given(H, {x}, label)) for x in X if _splits(x) for label in subsets({x})}
    return max(lengths, default=0)
