"""The names for classes of words, word for word, on sets of tuples. Nothing here comes from cexsearch.

Each takes the words and the number of labels. A set is shattered only by words that are defined on all of it.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, count, product

ORACLES = {}


def oracle(function):
    ORACLES[function.__name__] = cache(function)
    return ORACLES[function.__name__]


def subsets(items):
    return [chosen for size in range(len(items) + 1) for chosen in combinations(sorted(items, key=str), size)]


def domain(H):
    return range(len(next(iter(H))))


def on(word, A):
    return tuple(word[x] for x in A)


def trace(H, A):
    return {on(word, A) for word in H if None not in on(word, A)}


def largest(H, is_shattered):
    return max(len(A) for A in subsets(domain(H)) if not A or is_shattered(trace(H, A), len(A)))


@oracle
def points(H, k):
    return len(domain(H))


@oracle
def size(H, k):
    return len(H)


@oracle
def labels(H, k):
    return k


@oracle
def vc(H, k):
    return largest(H, lambda T, d: set(product((0, 1), repeat=d)) <= T)


@oracle
def list_natarajan(H, k, more):
    sides = list(combinations(range(k), more + 1))
    return largest(H, lambda T, d: any(set(product(*box)) <= T for box in product(sides, repeat=d)))


@oracle
def natarajan(H, k):
    return list_natarajan(H, k, 1)


def is_a_pseudo_cube(B, more):
    def neighbours(word, i):
        return sum([j for j in range(len(word)) if word[j] != other[j]] == [i] for other in B)

    return B and all(neighbours(word, i) >= more for word in B for i in range(len(word)))


@oracle
def list_ds(H, k, more):
    return largest(H, lambda T, d: any(is_a_pseudo_cube(B, more) for B in subsets(T)))


@oracle
def ds(H, k):
    return list_ds(H, k, 1)


@oracle
def graph_dimension(H, k):
    def agreements(T, f):
        return {frozenset(i for i, y in enumerate(f) if word[i] == y) for word in T}

    return largest(H, lambda T, d: any(len(agreements(T, f)) == 2**d for f in product(range(k), repeat=d)))


@oracle
def exponential_dimension(H, k):
    return largest(H, lambda T, d: len(T) >= 2**d)


@oracle
def fat(H, k, gap):
    def has(T, r, B):
        return any(all(y >= r[i] + gap if i in B else y <= r[i] for i, y in enumerate(word)) for word in T)

    def is_shattered(T, d):
        return any(all(has(T, r, B) for B in subsets(range(d))) for r in product(range(-1, k), repeat=d))

    return largest(H, is_shattered)


@oracle
def pseudo_dimension(H, k):
    return fat(H, k, 1)


def parts(H, k, x):
    return [part for y in range(k) if (part := frozenset(word for word in H if word[x] == y))]


def splits(H, k, more=1):
    return [parts(H, k, x) for x in domain(H) if len(parts(H, k, x)) > more]


@oracle
def list_ldim(H, k, more):
    values = (sorted((list_ldim(V, k, more) for V in split), reverse=True) for split in splits(H, k, more))
    return max((1 + v[more] for v in values), default=0)


@oracle
def ldim(H, k):
    return list_ldim(H, k, 1)


@oracle
def bandit_ldim(H, k):
    return max((1 + min(bandit_ldim(H - V, k) for V in split) for split in splits(H, k)), default=0)


@oracle
def self_directed_mistakes(H, k):
    values = (sorted((self_directed_mistakes(V, k) for V in split), reverse=True) for split in splits(H, k))
    return min((max(v[0], v[1] + 1) for v in values), default=0)


def lesson(H, h):
    return min(len(A) for A in subsets(domain(H)) if all(on(g, A) != on(h, A) for g in H if g != h))


@oracle
def td(H, k):
    return max(lesson(H, h) for h in H)


@oracle
def td_min(H, k):
    return min(lesson(H, h) for h in H)


@oracle
def rtd(H, k):
    return max(td_min(frozenset(G), k) for G in subsets(H) if G)


@oracle
def nctd(H, k):
    def completes(T, most):
        if (h := next((h for h in H if h not in T), None)) is None:
            return True
        fitting = (
            A
            for A in combinations(domain(H), most)
            if all(on(g, A + B) != on(h, A + B) for g, B in T.items())
        )
        return any(completes(T | {h: A}, most) for A in fitting)

    return next(most for most in count() if completes({}, most))


@oracle
def labeled_compression(H, k):
    samples = sorted({tuple(zip(A, on(h, A), strict=True)) for A in subsets(domain(H)) for h in H}, key=len)

    def completes(left, rho, most):
        """`rho` holds what each kept sample must be reconstructed to, so far."""
        if not left:
            return True
        *rest, sample = left
        kept = [T for T in subsets(sample) if len(T) <= most]
        if any(rho.get(T, {}).items() >= set(sample) for T in kept):
            return completes(rest, rho, most)
        fitting = (T for T in kept if all(rho.get(T, {}).get(x, y) == y for x, y in sample))
        return any(completes(rest, rho | {T: rho.get(T, {}) | dict(sample)}, most) for T in fitting)

    return next(most for most in count() if completes(samples, {}, most))


@oracle
def hyperedge_density(H, k):
    def edge(h, x):
        return frozenset(g for g in H if all(g[z] == h[z] for z in domain(H) if z != x))

    return Fraction(sum(len(each) - 1 for x in domain(H) for each in {edge(h, x) for h in H}), len(H))


def disambiguations(H):
    def extends(g, h):
        return all(y in (None, z) for y, z in zip(h, g, strict=True))

    total = subsets(list(product((0, 1), repeat=len(domain(H)))))
    return [frozenset(G) for G in total if all(any(extends(g, h) for g in G) for h in H)]


@oracle
def disambiguation_vc(H, k):
    return min(vc(G, 2) for G in disambiguations(H))


@oracle
def disambiguation_ldim(H, k):
    return min(ldim(G, 2) for G in disambiguations(H))
