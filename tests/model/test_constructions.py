from inspect import signature
from itertools import combinations

import pytest

from cexsearch.model import constructions as named
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError


def vc(H):
    return max(
        k
        for k in range(len(H).bit_length())
        for A in combinations(range(H.points), k)
        if len({h & frozenset(A) for h in H}) == 2**k
    )


def td_min(H):
    for k in range(H.points + 1):
        for A in map(frozenset, combinations(range(H.points), k)):
            patterns = [h & A for h in H]
            if any(patterns.count(pattern) == 1 for pattern in set(patterns)):
                return k


@pytest.mark.parametrize(
    ("H", "concepts", "points"),
    [
        (named.cube(2), [[], [0], [1], [0, 1]], 2),
        (named.singletons(3), [[0], [1], [2]], 3),
        (named.thresholds(2), [[], [0], [0, 1]], 2),
        (named.intervals(3), [[], [0], [1], [2], [0, 1], [1, 2], [0, 1, 2]], 3),
        (named.hamming_ball(3, 0), [[]], 3),
        (named.hamming_ball(3, 1), [[], [0], [1], [2]], 3),
        (named.hamming_ball(1, 10**30), [[], [0]], 1),
        (named.product(ConceptClass([[0]], 2), named.singletons(2)), [[0, 2], [0, 3]], 4),
    ],
)
def test_small_members(H, concepts, points):
    assert ConceptClass(concepts, points) == H
    assert H.merged == 0


@pytest.mark.parametrize(
    ("H", "values"), [(named.warmuth(), (5, 10, 2, 3)), (named.chen_cheng_tang(), (12, 100, 3, 5))]
)
def test_published_values(H, values):
    assert (H.points, len(H), vc(H), td_min(H)) == values
    assert H.merged == 0


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("cube", [0]),
        ("cube", [200]),
        ("cube", [10**100]),
        ("singletons", [10**6]),
        ("thresholds", [10**5]),
        ("intervals", [500]),
        ("hamming_ball", [10**6, 10**5]),
        ("hamming_ball", [3, -1]),
        ("product", [named.cube(10), named.cube(10)]),
    ],
)
def test_refusals(name, arguments):
    with pytest.raises(InputError, match=name):
        named.CONSTRUCTIONS[name](*arguments)


def test_every_construction_can_be_read_by_the_parser():
    for build in named.CONSTRUCTIONS.values():
        assert build.__doc__.splitlines()[0].endswith(".")
        assert all(p.annotation in (int, ConceptClass) for p in signature(build).parameters.values())
