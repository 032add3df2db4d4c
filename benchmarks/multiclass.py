"""Definitions for classes of words, as papers state them. They declare nothing."""


def _mixes(H, A, f, g):
    """The two differ all over A, and each mixture of them is shown there."""
    shown = all(any(all(h[x] == (f[x] if x in B else g[x]) for x in A) for h in H) for B in subsets(A))
    return all(f[x] != g[x] for x in A) and shown


def natarajan_by_words(H):
    return max(len(A) for A in subsets(X) for f in H for g in H if _mixes(A, f, g))


def natarajan_by_maps(H):
    return max(len(A) for A in subsets(X) for f in maps(A, Y) for g in maps(A, Y) if _mixes(A, f, g))


def pseudo_cube(H):
    return all(any(g[x] != h[x] and all(g[z] == h[z] for z in X if z != x) for g in H) for h in H for x in X)


def _part(H, x, y):
    return {h for h in H if h[x] == y}


def ldim_by_parts(H):
    splits = {(x, y, z) for x in X for y in Y for z in Y if y != z and _part(x, y) and _part(x, z)}
    return max(
        (1 + min(ldim_by_parts(_part(x, y)), ldim_by_parts(_part(x, z))) for x, y, z in splits), default=0
    )
