"""Candidates that take no solver: the user's classes, and constructions that suit many questions."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations_with_replacement, product
from math import comb

from cexsearch.encoders.sets import subsets_of
from cexsearch.encoders.universes import Mask
from cexsearch.language.operators.logic import And, conjuncts
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass, mask_of
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.words import BINARY, Kind, WordClass
from cexsearch.search.problem import Outcome, Problem
from cexsearch.search.solving import new_setting

Masks = frozenset[Mask]

#: Besides all the points, a construction may take up to this many and leave the rest unused.
FEW_POINTS = 16
#: Products are tried of constructions on this many points each, at most.
FACTOR_POINTS = 8
#: The effort of building and testing a candidate is taken to be this much for each concept.
EFFORT = 20


def _best_of(query: Node, classes: Iterable[ConceptClass], gain: Node | None) -> ConceptClass | None:
    """Of those that satisfy the query, the first with the greatest gain."""
    setting = new_setting()
    parts = conjuncts(query)
    if not query.may_fail:
        parts = sorted(parts, key=lambda part: part.is_costly)
    query, found = And(*parts), []
    for H in classes:
        with suppress(InputError, Undecided):  # undefined there, or too large
            if setting.evaluator.value(query, H):
                if not gain:
                    return H
                found.append((setting.evaluator.value(gain, H), H))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def padded(H: ConceptClass, n: int, kind: Kind = BINARY) -> Iterator[ConceptClass]:
    """On n points, with new points that are unused, always present, or copies of an old one. Words get the label 0
    there."""
    new = frozenset(range(H.points, n))
    if not new:
        yield H
        return
    if not kind.is_binary:
        yield WordClass.from_cells(H, kind).padded(n // kind.labels).cells
        return
    for holding in (frozenset(), H.members, *({h for h in H if x in h} for x in range(H.points))):
        yield ConceptClass((h | new if h in holding else h for h in H), n)


def from_starts(problem: Problem, starts: Iterable[ConceptClass], gain: Node | None) -> ConceptClass | None:
    plain = (ConceptClass.from_masks(H.masks, H.points) for H in starts)  # without their names
    return _best_of(problem.query, (wider for H in plain for wider in padded(H, problem.n)), gain)


def constructed(problem: Problem, fewest: int, most: int) -> Outcome:
    """Among the constructions with more than `fewest` concepts, and `most` at most."""
    if problem.kind.is_binary:
        found = _binary(problem.n, most)
    else:
        found = set(_of_words(problem.kind, problem.n // problem.kind.labels, most))
    chosen = sorted(
        (sorted(masks) for masks in found if fewest < len(masks) <= most), key=lambda C: (len(C), C)
    )
    classes = (ConceptClass.from_masks(masks, problem.n) for masks in chosen)
    witness = _best_of(problem.query, classes, problem.climb and problem.climb.gain)
    return Outcome(witness, closed=True, effort=EFFORT * sum(map(len, chosen)))


def _of_words(kind: Kind, n: int, most: int) -> Iterator[Masks]:
    """With the first few labels on the first few points: the constant words, and balls up to the whole cube."""
    for points, labels in product(range(1, min(n, FEW_POINTS) + 1), range(1, min(kind.labels, most) + 1)):
        yield frozenset(mask_of(kind.cells((y,) * points + (0,) * (n - points))) for y in range(labels))
        ball = {(0,) * n}
        for _ in range(points):
            ball |= {
                (*word[:x], y, *word[x + 1 :]) for word in ball for x in range(points) for y in range(labels)
            }
            if len(ball) > most:
                break
            yield frozenset(mask_of(kind.cells(word)) for word in ball)


def _binary(n: int, most: int) -> set[Masks]:
    counts = [k for k in range(1, n + 1) if k <= FEW_POINTS or k == n]
    found = {masks for k in counts for masks in _on_points(k, most)}
    for j, k in combinations_with_replacement(range(2, FACTOR_POINTS + 1), 2):
        if j + k == n or (j == k and j + k < n):
            factors = ((A, B) for A in _factors(j) for B in _factors(k) if len(A) * len(B) <= most)
            found |= {frozenset(a | b << j for a in A for b in B) for A, B in factors}
    full = (1 << n) - 1
    return found | {frozenset(full ^ h for h in masks) for masks in found}


def _factors(k: int) -> list[Masks]:
    return [_chain(k), _layers(k, [1]), _layers(k, [0, 1]), _layers(k, range(k + 1))]


def _on_points(k: int, most: int) -> Iterator[Masks]:
    """Thresholds, intervals, the paths of a tree, each layer of the cube, and balls up to the whole cube."""
    yield _chain(k)
    if comb(k + 1, 2) < most:
        yield frozenset(a ^ b for a in _chain(k) for b in _chain(k))
    yield _tree(k)
    for radius in range(k + 1):
        if comb(k, radius) <= most:
            yield _layers(k, [radius])
        if radius <= most.bit_length() and sum(comb(k, size) for size in range(radius + 1)) <= most:
            yield _layers(k, range(radius + 1))


def _chain(k: int) -> Masks:
    return frozenset((1 << size) - 1 for size in range(k + 1))


def _layers(k: int, sizes: Iterable[int]) -> Masks:
    return frozenset(h for size in sizes for h in subsets_of((1 << k) - 1, size))


def _tree(k: int) -> Masks:
    """The paths down from the root of a binary tree, whose other nodes are the points."""
    paths = [0]
    for x in range(k):
        paths.append(paths[x // 2] | 1 << x)
    return frozenset(paths)
