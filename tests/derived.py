"""What the passes derive of an expression, against its values. `wanted(H)` gives those."""

from itertools import combinations
from math import inf

from brute import all_classes

from cexsearch.language.tree import FALLS, RISES
from cexsearch.model.classes import ConceptClass
from cexsearch.model.moves import move_class, simple_moves
from cexsearch.model.operators import trace
from cexsearch.passes import symmetry, trends


def subclasses_by_one(H):
    return [ConceptClass(H.members - {h}, H.points) for h in H if len(H) > 1]


def moved(H, move):
    return ConceptClass.from_masks(move_class(H.masks, move), H.points)


def repeated(H, x):
    return ConceptClass([h | {H.points} if x in h else h for h in H], H.points + 1)


def traces(H, k):
    return [trace(H, frozenset(A)) for A in combinations(range(H.points), min(max(1, k), H.points))]


def assert_direction(direction, wanted, classes):
    for H in classes if direction is not None else ():
        for G in subclasses_by_one(H):
            assert wanted(G) <= wanted(H) or direction == FALLS, (G, H)
            assert wanted(G) >= wanted(H) or direction == RISES, (G, H)


def assert_unmoved(moves, wanted, classes):
    for move in moves:
        for H in classes:
            assert wanted(moved(H, move)) == wanted(H), (move, H)


def assert_repeats(wanted, classes):
    for i, H in enumerate(classes):
        assert wanted(repeated(H, i % H.points)) == wanted(H), H


def assert_span(span, wanted, classes):
    for H in classes:
        assert max(map(wanted, traces(H, span(wanted(H))))) == wanted(H), H
        assert max(map(wanted, traces(H, H.points - 1))) <= wanted(H), H


def assert_inside(extent, value):
    assert extent.low <= value <= extent.high, (extent, value)
    assert not extent.whole or abs(value) == inf or value == int(value), (extent, value)


def assert_derived(facts, node, wanted, n=3, classes=None):
    """Its trend, its moves and its extent on n points. Gives the words for what was derived."""
    classes, scope, found = classes or all_classes(n), facts.on(n), set()
    simple = facts.simple(node, n)

    direction = trends.trend(facts, simple, scope)
    assert_direction(direction, wanted, classes)
    found |= {RISES: {"grows"}, FALLS: {"shrinks"}}.get(direction, set())

    invariance = symmetry.Invariance(facts, simple, n)
    allowed = list(filter(invariance.allows, simple_moves(n, True)))
    assert set(invariance.moves()) <= set(allowed)
    assert_unmoved(allowed, wanted, classes)
    for word, flips in (("renaming", False), ("flips", True)):
        if set(simple_moves(n, flips)) <= set(allowed):
            found.add(word)

    for H in classes:
        assert_inside(scope.extent(node), wanted(H))
        assert_inside(scope.extent(simple), wanted(H))
    return found
