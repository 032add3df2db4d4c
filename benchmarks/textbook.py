"""Definitions typed as papers state them. `typed.py` times them against the built-in names. Parsed, never run."""


def vc_by_counting(H):
    return max(len(A) for A in subsets(X) if len({h & A for h in H}) == 2 ** len(A))


def vc_by_patterns(H):
    return max(len(A) for A in subsets(X) if all(any(h & A == p for h in H) for p in subsets(A)))


def is_shattered(H, A):
    return {h & A for h in H} == subsets(A)


def vc_by_size(H):
    return max(k for k in range(points + 1) if any(is_shattered(A) for A in subsets(X, k)))


def vc_by_labels(H):
    return max(
        len(A)
        for A in subsets(X)
        if all(any(all((x in h) == (x in p) for x in A) for h in H) for p in subsets(A))
    )


def td_min_by_pairs(H):
    return min(len(A) for h in H for A in subsets(X) if all(g == h or g & A != h & A for g in H))


def teaches(H, A, h):
    return all((g ^ h) & A for g in H if g != h)


def td_min_by_differences(H):
    return min(min(len(A) for A in subsets(X) if teaches(A, h)) for h in H)


def td_min_by_counting(H):
    return min(len(A) for A in subsets(X) for h in H if sum(g & A == h & A for g in H) == 1)


def td_min_by_labels(H):
    return min(
        len(A) for h in H for A in subsets(X) if {g for g in H if all((x in g) == (x in h) for x in A)} == {h}
    )


def ldim_by_given(H):
    splitting = {x for x in X if 0 < sum(x in h for h in H) < size}
    if not splitting:
        return 0
    return 1 + max(
        min(ldim_by_given(given(H, {x}, {})), ldim_by_given(given(H, {x}, {x}))) for x in splitting
    )


def ldim_by_filters(V):
    if size <= 1:
        return 0
    return max(
        1 + min(ldim_by_filters({h for h in V if x in h}), ldim_by_filters({h for h in V if x not in h}))
        for x in X
        if any(x in h for h in V) and not all(x in h for h in V)
    )


def has_tree(H, depth):
    if depth == 0:
        return size > 0
    return any(all(has_tree(given(H, {x}, p), depth - 1) for p in subsets({x})) for x in X)


def no_clash(H, k):
    return any(all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H) for T in maps(H, subsets(X, k)))


def nctd_by_size(H):
    return min(k for k in range(points + 1) if no_clash(k))


def nctd_by_maps(H):
    return min(
        max(len(T[h]) for h in H)
        for T in maps(H, subsets(X))
        if all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H)
    )


def rtd_by_subclasses(H):
    return max(td_min_by_pairs(G) for G in subclasses(H))


def queries(H):
    splitting = {x for x in X if 0 < sum(x in h for h in H) < size}
    if not splitting:
        return 0
    return 1 + min(max(queries(given(H, {x}, {})), queries(given(H, {x}, {x}))) for x in splitting)


def star_by_flips(H):
    return max(
        len(A) for A in subsets(X) for h in H if all(any(g & A == (h ^ {x}) & A for g in H) for x in A)
    )
