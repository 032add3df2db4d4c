"""The symmetries of a class."""


def _is_one_to_one(H, f):
    return all(x == y or f[x] != f[y] for x in X for y in X)


def automorphisms(H) -> int:
    """The number of renamings of the points that map H onto itself."""
    return sum(all({f[x] for x in h} in H for h in H) for f in maps(X, X) if _is_one_to_one(f))


@flips
def automorphisms_with_flips(H) -> int:
    """The number of ways to rename the points, and then flip some, that map H onto itself."""
    return sum(
        all({f[x] for x in h} ^ c in H for h in H)
        for f in maps(X, X)
        if _is_one_to_one(f)
        for c in subsets(X)
    )
