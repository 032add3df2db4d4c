"""The oracles of the symmetries."""

from itertools import permutations

from library.oracles import oracle, subsets


def renamed(H, X):
    for images in permutations(X):
        image_of = dict(zip(X, images, strict=True))
        yield {frozenset(image_of[x] for x in h) for h in H}


@oracle
def automorphisms(H, X):
    return sum(G == H for G in renamed(H, X))


@oracle(reach=lambda H, X: len(X) <= 4)
def automorphisms_with_flips(H, X):
    return sum({g ^ flipped for g in G} == H for G in renamed(H, X) for flipped in subsets(X))
