"""Small classes of words, and their symmetries, by brute force."""

import random
from functools import cache
from itertools import combinations, permutations, product

from formulas import listed

from cexsearch import WordClass
from cexsearch.language.context import Context
from cexsearch.language.parse import parse
from cexsearch.model.classes import mask_of
from cexsearch.model.words import as_kind, cells_of


def all_words(kind, n):
    return list(product([*range(kind.labels), *([None] if kind.partial else [])], repeat=n))


@cache
def all_classes(kind, n):
    words = all_words(kind, n)
    chosen = (some for size in range(1, len(words) + 1) for some in combinations(words, size))
    return [as_kind(WordClass(some, *kind)) for some in chosen]


@cache
def some_classes(kind, n, count, most=9):
    rng, words = random.Random(f"{kind} {n}"), all_words(kind, n)
    sizes = (rng.randint(1, min(most, len(words))) for _ in range(count))
    return [as_kind(WordClass(rng.sample(words, size), *kind)) for size in sizes]


def parsed(text, kind, define=None):
    return parse(text, Context(define, kind=kind))


def universe(kind, n):
    """As `formulas.listed`, for classes of this kind."""
    if kind.is_binary:
        return listed(n, range(1 << n))
    U, fix = listed(kind.labels * n, sorted(mask_of(kind.cells(word)) for word in all_words(kind, n)))
    return U, lambda H: fix(cells_of(H))


def moved(words, images, relabellings):
    """Each point's labels are permuted, and then the point x goes to `images[x]`."""

    def image(word):
        labels = {images[x]: None if y is None else relabellings[x][y] for x, y in enumerate(word)}
        return tuple(labels[x] for x in range(len(word)))

    return frozenset(map(image, words))


def orbit(words, kind, flips):
    n = len(next(iter(words)))
    at_a_point = list(permutations(range(kind.labels))) if flips else [range(kind.labels)]
    return frozenset(
        moved(words, images, each)
        for images in permutations(range(n))
        for each in product(at_a_point, repeat=n)
    )
