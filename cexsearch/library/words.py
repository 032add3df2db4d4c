"""Classes with any number of labels, and partial ones.

A fact that is declared here holds on every such class, unless `@only` restricts the entry. `@flips` then says that
permuting the labels of one point changes nothing. A set is shattered only by words that are defined on all of it.
"""


@allows_empty
def points(H) -> int:
    """The number of points."""
    return len(X)


@allows_empty
def size(H) -> int:
    """The number of words."""
    return len(H)


@allows_empty
def labels(H) -> int:
    """The number of labels, used or not."""
    return len(Y)


def _is_defined(H, h, A):
    return all(h[x] is not None for x in A)


def _trace_on(H, A):
    return {h & A for h in H if _is_defined(h, A)}


def _holds_a_product(H, A, sides):
    return any(
        all(given(H, A, p) for p in words(A) if all(p[x] in L[x] for x in A))
        for L in maps(A, subsets(Y, sides))
    )


@only("classes with at most two labels")
@bound(2**vc <= size)
def vc(H) -> int:
    """The size of a largest set on which each 0/1 pattern is shown by a word that is defined there."""
    return max(len(A) for A in subsets(X) if len(_trace_on(A)) == 2 ** len(A))


@flips
@bound(2**natarajan <= size)
def natarajan(H) -> int:
    """The Natarajan dimension: the size d of a largest set whose trace holds a product of d sets of two labels."""
    return max(len(A) for A in subsets(X) if _holds_a_product(A, 2))


@flips
def list_natarajan(H, l: Count) -> int:
    """The same as `natarajan`, with sets of l + 1 labels."""
    return max(len(A) for A in subsets(X) if _holds_a_product(A, l + 1))


@hereditary(A)
def is_pseudo_cube(H, A: Points, l: Count) -> bool:
    """Every word is defined on A, and in the trace on A each has, at each point, l neighbours that differ from it there
    and nowhere else."""
    has_neighbours = all(len({g & A for g in given(H, A - {x}, h & (A - {x}))}) > l for x in A for h in H)
    return all(_is_defined(h, A) for h in H) and has_neighbours


@flips
@bound(2**ds <= size)
def ds(H) -> int:
    """The Daniely–Shalev-Shwartz dimension: the size of a largest set whose trace holds a pseudo-cube, a nonempty
    set in which each word has, at each point, a neighbour that differs from it there and nowhere else."""
    return max(len(A) for G in subclasses(H) for A in subsets(X) if is_pseudo_cube(G, A, 1))


@flips
def list_ds(H, l: Count) -> int:
    """The same as `ds`, with l such neighbours at each point."""
    return max(len(A) for G in subclasses(H) for A in subsets(X) if is_pseudo_cube(G, A, l))


def _agreements(H, A, f):
    return {{x for x in A if p[x] == f[x]} for p in _trace_on(A)}


@flips
@bound(2**graph_dimension <= size)
def graph_dimension(H) -> int:
    """The size of a largest set A such that, for some word f, the sets of points of A where a word agrees with f are
    all the subsets of A."""
    return max(len(A) for A in subsets(X) for f in words(A) if len(_agreements(A, f)) == 2 ** len(A))


@bound(2**exponential_dimension <= size)
@reason("the trace on {A} has that many words")
def exponential_dimension(H) -> int:
    """The size d of a largest set whose trace has at least 2^d words."""
    return max(len(A) for A in subsets(X) if len(_trace_on(A)) >= 2 ** len(A))


def _is_fat_shattered(H, A, r, g):
    return all(
        any(all(p[x] >= r[x] + g if x in B else p[x] <= r[x] for x in A) for p in _trace_on(A))
        for B in subsets(A)
    )


def fat(H, g: Length) -> int:
    """The fat-shattering dimension with gap g: the size of a largest set A with thresholds r such that each subset B
    has a word with labels at least r[x] + g on B, and at most r[x] on the rest of A."""
    return max(len(A) for A in subsets(X) for r in words(A) if _is_fat_shattered(A, r, g))


@bound(2**pseudo_dimension <= size)
def pseudo_dimension(H) -> int:
    """Pollard's pseudo-dimension: `fat(1)`."""
    return fat(1)


def _part(H, x, y):
    return {h for h in H if h[x] == y}


def _splits(H, x):
    return any(_part(x, y) and _part(x, z) for y in Y for z in Y if y != z)


@bound(2**ldim <= size)
def ldim(H) -> int:
    """The Littlestone dimension: the largest 1 + v, where v is the second greatest `ldim` among the parts into which
    a point's labels split the class; 0 if no point splits it."""
    return list_ldim(1)


@grows
@bound(list_ldim < size)
def list_ldim(H, l: Length) -> int:
    """The same as `ldim`, where v is the (l + 1)-th greatest value among the parts of a point with more than l."""
    depths = {
        1 + min(list_ldim(_part(x, y), l) for y in L)
        for x in X
        for L in subsets(Y, l + 1)
        if all(_part(x, y) for y in L)
    }
    return max(depths, default=0)


@bound(bandit_ldim < size)
def bandit_ldim(H) -> int:
    """The bandit Littlestone dimension: the largest, over points that split the class, of 1 + the least value of the
    class less one of its parts there."""
    depths = {1 + min(bandit_ldim(H - _part(x, y)) for y in Y if _part(x, y)) for x in X if _splits(x)}
    return max(depths, default=0)


def _after_guessing(H, x, guess):
    return max(self_directed_mistakes(_part(x, y)) + (y != guess) for y in Y if _part(x, y))


@bound(2**self_directed_mistakes <= size)
def self_directed_mistakes(H) -> int:
    """The fewest mistakes that a learner can guarantee who picks each next point: the least, over points that split
    the class, of max(v₁, v₂ + 1), where v₁ ≥ v₂ are the greatest values among the parts."""
    return min((_after_guessing(x, guess) for x in X if _splits(x) for guess in Y), default=0)


def _lesson(H, h):
    return min(len(A) for A in subsets(X) if all(g & A != h & A for g in H if g != h))


@only("total classes")
@bound(td < size)
def td(H) -> int:
    """The teaching dimension: the largest, over words, of the fewest points whose labels tell it from all the
    others."""
    return max(_lesson(h) for h in H)


@only("total classes")
@bound(2**td_min <= size)
def td_min(H) -> int:
    """The smallest, over words, of the fewest points whose labels tell it from all the others."""
    return min(_lesson(h) for h in H)


@only("total classes")
def rtd(H) -> int:
    """The recursive teaching dimension: the largest `td_min` of a nonempty subclass."""
    return max(td_min(G) for G in subclasses(H))


@only("total classes")
@bound(nctd < size)
def nctd(H) -> int:
    """The no-clash teaching dimension: the least k with sets T(h) of at most k points such that any two words g and h
    differ on T(g) ∪ T(h)."""
    return min(
        max(len(T[h]) for h in H)
        for T in maps(H, subsets(X))
        if all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H)
    )


@only("total classes")
@bound(labeled_compression < size)
def labeled_compression(H) -> int:
    """The least k with a map ρ from samples of at most k points to words (in H or not) such that, for every A and
    every pattern p in the trace on A, some T ⊆ A has ρ(p on T) equal to p on A."""
    return min(
        max(
            min((len(T) for T in subsets(A) if rho[p & T] & A == p), default=points)
            for A in subsets(X)
            for p in {h & A for h in H}
        )
        for rho in maps({q for T in subsets(X) for q in words(T)}, words(X))
    )


def hyperedge_density(H) -> Fraction:
    """An edge is a maximal set of words that agree everywhere but at one given point. This is the sum, over all points
    and edges, of the edge's size less one, over `size`."""
    return sum(size - len({h & (X - {x}) for h in H}) for x in X) / size


def _extends(G, C):
    """Each word of C has an extension in G."""
    return all(given(G, {x for x in X if h[x] is not None}, h) for h in C)


@only("classes with at most two labels")
@flips
def disambiguation_vc(H) -> int:
    """The least `vc` of a total class in which each word has an extension."""
    return min(vc(G) for G in subclasses(words(X)) if _extends(G, H))


@only("classes with at most two labels")
@flips
def disambiguation_ldim(H) -> int:
    """The least `ldim` of a total class in which each word has an extension."""
    return min(ldim(G) for G in subclasses(words(X)) if _extends(G, H))


@reason(no="{word} is missing")
def contains(H, C: Words) -> bool:
    """Every word of the class C is in H."""
    return all(word in H for word in C)


@reason(no="{word} is not in the given class")
def within(H, C: Words) -> bool:
    """Every word of H is in the class C."""
    return all(word in C for word in H)
