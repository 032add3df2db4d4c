"""The plain definitions against word-for-word exhaustion, and the facts that the registry declares."""

import random
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

import pytest
from brute import all_classes, plain, random_class, up_to_renaming

from cexsearch import ConceptClass
from cexsearch.definitions import REGISTRY
from cexsearch.definitions.operators import flip, trace
from cexsearch.model.reasons import explain
from cexsearch.model.trees import Tree


def subsets(items, most=99):
    return [frozenset(c) for k in range(min(len(items), most) + 1) for c in combinations(items, k)]


def on(H, A):
    return {h & A for h in H}


def vc(H, X):
    return max(len(A) for A in subsets(X) if len(on(H, A)) == 2 ** len(A))


def teaching(h, H, X):
    return min(len(A) for A in subsets(X) if all(g & A != h & A for g in H if g != h))


def degree(h, H):
    return sum(len(g ^ h) == 1 for g in H)


def ldim(H, X):
    halves = [({h for h in H if x in h}, {h for h in H if x not in h}) for x in X]
    return max((1 + min(ldim(a, X), ldim(b, X)) for a, b in halves if a and b), default=0)


def star(H, X, present):
    fits = (
        A
        for A in subsets(X)
        for p in subsets(A)
        if (p in on(H, A)) == present and all(p ^ {x} in on(H, A) for x in A)
    )
    return max(map(len, fits), default=0)


def longest(X, fits):
    return max(d for d in range(len(X) + 1) if any(fits(xs) for xs in permutations(X, d)))


def no_clash(H, X, positive):
    def extend(chosen, rest, k):
        return not rest or any(
            extend({**chosen, rest[0]: T}, rest[1:], k)
            for T in subsets(rest[0] if positive else X, k)
            if all((g ^ rest[0]) & (T | chosen[g]) for g in chosen)
        )

    return next(k for k in range(len(X) + 1) if extend({}, list(H), k))


def compression(H, X, labeled):
    def extend(rho, samples, k):
        """`rho` holds what is fixed so far of each reconstruction."""
        if not samples:
            return True
        (A, p), rest = samples[0], samples[1:]
        keys = [(T, T & p if labeled else None) for T in subsets(A, k)]
        fitting = [key for key in keys if all(rho.get((key, x), x in p) == (x in p) for x in A)]
        if any(all((key, x) in rho for x in A) for key in fitting):
            return extend(rho, rest, k)
        return any(extend(rho | {(key, x): x in p for x in A}, rest, k) for key in fitting)

    samples = [(A, p) for A in subsets(X)[::-1] for p in on(H, A)]
    return next(k for k in range(len(X) + 1) if extend({}, samples, k))


def corners(H, X):
    cubes = {frozenset(h ^ B for B in subsets(D)) for h in H for D in subsets(X)}
    inside = [cube for cube in cubes if cube <= H]
    return sum(sum(h in c for c in inside if not any(c < d for d in inside)) == 1 for h in H)


def meet(concepts):
    return frozenset.intersection(*concepts)


def for_each_s(H, X, test, most=99):
    above = ([h for h in H if h >= S] for S in subsets(X, most) if S)
    return all(test(HS, X - meet(HS)) for HS in above if HS)


def fes(H, X, k=99):
    return for_each_s(H, X, lambda HS, out: all(any(not h & F for h in HS) for F in subsets(out, k)))


def ues(H, X, eta=Fraction(1, 9), M=8):
    def has_list(HS, out):
        lists = combinations_with_replacement(HS, M)
        return any(all(sum(x in h for h in hs) <= eta * M for x in out) for hs in lists)

    return for_each_s(H, X, has_list)


WORD_FOR_WORD = {
    "points": lambda H, X: len(X),
    "size": lambda H, X: len(H),
    "vc": vc,
    "dual_vc": lambda H, X: max(
        len(G) for G in subsets(H, 2) if len({frozenset(h for h in G if x in h) for x in X}) == 2 ** len(G)
    ),
    "closure_vc": lambda H, X: vc({meet(G) for G in subsets(H, len(X)) if G}, X),
    "ldim": ldim,
    "threshold": lambda H, X: longest(
        X, lambda xs: all(set(xs[: j + 1]) in on(H, frozenset(xs)) for j in range(len(xs)))
    ),
    "star": lambda H, X: star(H, X, True),
    "hollow_star": lambda H, X: star(H, X, False),
    "eluder": lambda H, X: longest(
        X,
        lambda xs: any(
            all(any((g ^ h) & set(xs[: i + 1]) == {x} for g in H) for i, x in enumerate(xs)) for h in H
        ),
    ),
    "td": lambda H, X: max(teaching(h, H, X) for h in H),
    "td_min": lambda H, X: min(teaching(h, H, X) for h in H),
    "rtd": lambda H, X: max(min(teaching(h, G, X) for h in G) for G in subsets(H) if G),
    "nctd": lambda H, X: no_clash(H, X, False),
    "positive_nctd": lambda H, X: no_clash(H, X, True),
    "unlabeled_compression": lambda H, X: compression(H, X, False),
    "labeled_compression": lambda H, X: compression(H, X, True),
    "min_degree": lambda H, X: min(degree(h, H) for h in H),
    "max_degree": lambda H, X: max(degree(h, H) for h in H),
    "degeneracy": lambda H, X: max(min(degree(h, G) for h in G) for G in subsets(H) if G),
    "corners": corners,
    "maximum": lambda H, X: len(H) == len(subsets(X, vc(H, X))),
    "maximal": lambda H, X: all(vc(H | {c}, X) > vc(H, X) for c in subsets(X) if c not in H),
    "ample": lambda H, X: len(H) == sum(len(on(H, A)) == 2 ** len(A) for A in subsets(X)),
    "intersection_closed": lambda H, X: all(a & b in H for a, b in product(H, H)),
    "union_closed": lambda H, X: all(a | b in H for a, b in product(H, H)),
    "antichain": lambda H, X: not any(a < b for a, b in product(H, H)),
    "ees": lambda H, X: for_each_s(H, X, lambda HS, _: meet(HS) in H),
    "singleton_closed": lambda H, X: for_each_s(H, X, lambda HS, _: meet(HS) in H, 1),
    "fes": fes,
    "ues": ues,
}
PARAMETERS = {
    "count": [0, 1, 2],
    "length": [1, 2, 3],
    "fraction": [0, Fraction(1, 3), Fraction(1, 2), Fraction(2, 3), 1],
    "set": [frozenset(), frozenset({1}), frozenset({0, 2})],
    "tree": [None, Tree(1, Tree(0, None, None), None), Tree(0, Tree(0, None, None), None)],
    "class": [frozenset(map(frozenset, C)) for C in ([()], [{0}, {0, 1}, {2}])],
}
#: Every name, with sample parameters.
CALLS = [
    (name, args)
    for name, entry in REGISTRY.items()
    for args in [*product(*(PARAMETERS[kind] for _, kind in entry.parameters)), *[()] * entry.bare]
]
SMALL = [*all_classes(1), *all_classes(2), *up_to_renaming(3)]


def samples(count, n, most=None):
    rng = random.Random(n)
    return [random_class(rng, n, most) for _ in range(count)]


@pytest.mark.parametrize("name", WORD_FOR_WORD)
def test_definition_word_for_word(name):
    for H in [*SMALL, *samples(25, 4, 4 if "compression" in name else 7)]:
        if len(H) <= 6 or "compression" not in name:
            assert plain(name, H).value == WORD_FOR_WORD[name](H.members, H.domain), H


def test_graded_separability_word_for_word():
    for H in [*samples(60, 4, 6), *samples(60, 5, 7)]:
        for k in range(4):
            assert plain("fes", H, (k,)).value == fes(H.members, H.domain, k), H
        for eta, M in product(PARAMETERS["fraction"], PARAMETERS["length"]):
            assert plain("ues", H, (eta, M)).value == ues(H.members, H.domain, eta, M), H


def test_exterior_mass_agrees_with_z3():
    import z3

    def mass(HS, out):
        solver, eta, p = z3.Optimize(), z3.Real("eta"), {h: z3.Real(str(h)) for h in HS}
        solver.add(eta >= 0, z3.Sum(*p.values()) == 1, *(q >= 0 for q in p.values()))
        solver.add(*(z3.Sum(0, *(p[h] for h in HS if x in h)) <= eta for x in out))
        solver.minimize(eta)
        assert solver.check() == z3.sat
        masses.append(solver.model()[eta].as_fraction())
        return True

    for H in samples(20, 5, 9):
        masses = [0]
        for_each_s(H.members, H.domain, mass, 2)
        for_each_s(H.members, H.domain, lambda HS, out, H=H: meet(HS) in H or mass(HS, out))
        assert plain("exterior_mass", H).value == max(masses), H
        assert plain("des", H, (max(masses),)).value


@pytest.mark.parametrize("name", REGISTRY)
def test_declared_invariances_and_bounds(name):
    entry, rng = REGISTRY[name], random.Random(1)
    pins = any(kind in ("set", "tree", "class") for _, kind in entry.parameters)
    larger = [] if entry.states_cnf else samples(25, 5)
    for args in [args for called, args in CALLS if called == name]:
        for H in [*up_to_renaming(3), *samples(30, 4, 9), *larger]:
            n, found = H.points, plain(name, H, args)
            assert "{" not in explain(found).replace("{}", "").translate(
                {ord(c): None for c in "0123456789, "}
            ).replace("{}", "")
            if entry.most:
                assert 0 <= found.value <= entry.most(n, len(H)) <= entry.most(n + 1, len(H) + 1), H
            images = rng.sample(range(n), n)
            if not pins:
                assert (
                    plain(name, ConceptClass([{images[x] for x in h} for h in H], n), args).value
                    == found.value
                )
            if entry.flips and name not in ("contains", "within"):
                assert plain(name, flip(H, frozenset(images[:1])), args).value == found.value, H
            for h in H.concepts[:6] if entry.trend and len(H) > 1 else ():
                smaller = plain(name, ConceptClass(H.members - {h}, n), args).value
                assert entry.trend * (found.value - smaller) >= 0, H
            if entry.repeats:
                assert (
                    plain(
                        name, ConceptClass([h | {n} if images[0] in h else h for h in H], n + 1), args
                    ).value
                    == found.value
                )
            if entry.span:
                k = min(n, max(1, entry.span(found.value)))
                assert (
                    max(plain(name, trace(H, frozenset(A))).value for A in combinations(range(n), k))
                    == found.value
                )
                assert plain(name, trace(H, frozenset(images[1:]))).value <= found.value
