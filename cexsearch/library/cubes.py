"""Relatives of the VC dimension: other ways to count the cubes that a class shows, and the stars around a centre."""


def shattered_sets(H) -> int:
    """How many sets are shattered, the empty set included."""
    return sum(shatters(A) for A in subsets(X))


@bound(2**strong_vc <= size)
def strong_vc(H) -> int:
    """The dimension of a largest subcube of H: the size of a largest A such that some concept stays in H when
    any part of A is flipped in it."""
    return max(len(A) for A in subsets(X) if any(all(h ^ B in H for B in subsets(A)) for h in H))


@bound(2**vc_radius <= size)
def vc_radius(H) -> int:
    """The largest k <= `effective_range` such that all sets of k effective points are shattered."""
    return max(
        k
        for k in range(points + 1)
        if k <= effective_range and all(shatters(A) for A in subsets(X, k) if all(_splits(x) for x in A))
    )


def _shifted(H, x):
    """x is dropped from each concept h, unless h − {x} is a concept already."""
    return {h if h - {x} in H else h - {x} for h in H}


def _after_shifts(H, A):
    """The size of the largest set, after one shift at each point of A in the best order."""
    if not A:
        return max(len(h) for h in H)
    return min(_after_shifts(_shifted(x), A - {x}) for x in A)


@flips
@grows
@bound(2**order_vc_min <= size and order_vc_min <= points)
def order_vc_min(H) -> int:
    """The least, over orders of the points, size of the largest set that is left by shifting once at each point.
    A shift at x drops x from each concept h that holds it, unless h − {x} is in the class already."""
    return _after_shifts(X)


@bound(2**shattering_cover_vc <= size)
def shattering_cover_vc(H) -> int:
    """The least `vc` of a trace that shatters at least as many sets as H has concepts, the empty set included."""
    return min(vc(trace(H, A)) for A in subsets(X) if A and sum(shatters(B) for B in subsets(A)) >= size)


@span(k)
@bound(2**antipodal_vc <= 2 * size)
def antipodal_vc(H) -> int:
    """The `vc` of H together with `complement(H)`. It equals the dual sign rank."""
    return vc(H | complement(H))


@flips
@bound(2**dual_antipodal_vc <= 2 * points)
def dual_antipodal_vc(H) -> int:
    """The `antipodal_vc` of `dual(H)`."""
    return antipodal_vc(dual(H))


@bound(ample_extension_vc < size)
@hereditary(X)
def ample_extension_vc(H) -> int:
    """The least `vc` of an ample class on the same points that contains H."""
    return min(vc(G) for G in classes(X) if H <= G and ample(G))


def _star_at(H, c):
    """The size of a largest A whose trace holds c ∩ A and all its one-point flips."""
    return max(len(A) for A in subsets(X) if given(H, A, c & A) and _surrounds(A, c & A))


@bound(star_min < size)
def star_min(H) -> int:
    """The least, over all c ⊆ X, size of a largest A whose trace holds c ∩ A and all its one-point flips."""
    return min(_star_at(c) for c in subsets(X))


@bound(proper_star_min < size)
def proper_star_min(H) -> int:
    """The same as `star_min`, with c a concept."""
    return min(_star_at(c) for c in H)


def _in_hull(H, h):
    """h agrees with these concepts wherever they all agree."""
    return all(given(H, {x}, h & {x}) for x in X)


def _splits_apart(H, G):
    """However G is split into two nonempty parts, their hulls share no concept of H."""
    return not any(_in_hull(P, h) and _in_hull(G - P, h) for P in subclasses(G) for h in H)


@flips
@bound(radon_number <= size and radon_number <= max(2, points))
def radon_number(H) -> int:
    """The most concepts such that, however they are split into two nonempty parts, the two hulls share no
    concept. The hull of some concepts is every concept that agrees with them wherever they all agree."""
    return max(len(G) for G in subclasses(H) if _splits_apart(H, G))
