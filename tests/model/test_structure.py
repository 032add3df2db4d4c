"""Groups, factors, names and plainest forms, against brute force."""

import random
from itertools import combinations, permutations, product
from math import factorial, prod

import pytest
from brute import all_classes, orbit, samples, up_to_renaming

import cexsearch as cex
from cexsearch.api.options import group_on
from cexsearch.model import constructions
from cexsearch.model.automorphisms import Cells, group
from cexsearch.model.classes import ConceptClass, mask_of
from cexsearch.model.moves import Move, group_of, move_class
from cexsearch.model.operators import trace
from cexsearch.model.plainest import plainest
from cexsearch.model.structure import are_alike, structure_of
from cexsearch.model.words import WordClass

WARMUTH = constructions.warmuth()


def moved(H, move):
    return ConceptClass.from_masks(move_class(H.masks, move), H.points)


def disguised(H, seed, flips=True):
    rng = random.Random(seed)
    return moved(
        H, Move(tuple(rng.sample(range(H.points), H.points)), rng.getrandbits(H.points) if flips else 0)
    )


def symmetric(n, seed):
    """A union of a few orbits of one random move."""
    rng = random.Random(seed)
    members = group_of([Move(tuple(rng.sample(range(n), n)), rng.choice([0, rng.getrandbits(n)]))], 100)
    return ConceptClass.from_masks({g.concept(h) for h in rng.sample(range(1 << n), 2) for g in members}, n)


def read(texts, n):
    return [Move(*each) for each in group_on("; ".join(texts), n)] if texts else [Move(tuple(range(n)))]


CLASSES = [
    *all_classes(2),
    *up_to_renaming(3),
    *samples(25, 4),
    *(symmetric(4 + seed % 2, seed) for seed in range(30)),
]


@pytest.mark.parametrize(("key", "flips"), [("renamings", False), ("with_flips", True)])
def test_the_order_the_generators_and_the_orbits(key, flips):
    for H in CLASSES:
        found, n = structure_of(H)[key], H.points
        assert found["order"] * len(orbit(H, flips)) == factorial(n) * (2**n if flips else 1), H
        members = group_of(read(found["generators"], n), 10**4)
        assert len(members) == found["order"] and all(moved(H, g) == H for g in members), H
        assert flips or not any(g.flips for g in members)
        orbits = [{g.concept(mask_of(each["concept"])) for g in members} for each in found["orbits"]]
        assert list(map(len, orbits)) == [each["size"] for each in found["orbits"]], H
        assert sorted(h for each in orbits for h in each) == list(H.masks), H


def edges(joined, vertices):
    pairs = combinations(enumerate(vertices), 2)
    return ConceptClass(({i, j} for (i, u), (j, v) in pairs if joined(u, v)), len(vertices))


def test_classes_whose_points_all_look_alike():
    grid = list(product(range(4), repeat=2))
    steps = {(0, 1), (1, 0), (1, 1), (0, 3), (3, 0), (3, 3)}
    rook = edges(lambda u, v: u[0] == v[0] or u[1] == v[1], grid)
    shrikhande = edges(lambda u, v: ((u[0] - v[0]) % 4, (u[1] - v[1]) % 4) in steps, grid)
    cycles = ConceptClass(
        [{x, (x + 1) % 6} for x in range(6)] + [{x, x + 1 - 3 * (x % 3 == 2)} for x in range(6, 12)]
    )
    petersen = edges(set.isdisjoint, list(map(set, combinations(range(5), 2))))
    plane = ConceptClass({(i + j) % 13 for j in (0, 1, 3, 9)} for i in range(13))
    for H, order in (
        (rook, 1152),
        (shrikhande, 192),
        (cycles, 6 * 6 * 2 * 12),
        (petersen, 120),
        (plane, 5616),
    ):
        assert group(Cells.of(disguised(H, 1, flips=False), False)).order == order
    assert not are_alike(rook, shrikhande) and are_alike(rook, disguised(rook, 2))


def test_the_factors_are_the_finest():
    for H in [
        *CLASSES,
        *(
            disguised(constructions.product(A, B), 0)
            for A, B in zip(CLASSES[15::3], CLASSES[20::3], strict=False)
        ),
    ]:
        factors = structure_of(H)["factors"]
        assert sorted(x for factor in factors for x in factor["points"]) == list(range(H.points))
        assert prod(factor["size"] for factor in factors) == len(H)
        for factor in factors:
            T = trace(H, frozenset(factor["points"]))
            parts = (frozenset(A) for k in range(1, T.points) for A in combinations(range(T.points), k))
            splits = any(len(trace(T, A)) * len(trace(T, T.domain - A)) == len(T) for A in parts)
            assert len(T) == factor["size"] and (not splits or len(T) in (1, 2**T.points)), H


@pytest.mark.parametrize(
    "name",
    [
        *("warmuth", "chen_cheng_tang", "cube(3)", "singletons(5)", "thresholds(4)", "intervals(5)"),
        *(
            "hamming_ball(5, 2)",
            "product(warmuth, warmuth)",
            "product(product(warmuth, thresholds(3)), cube(2))",
        ),
    ],
)
def test_a_named_class_in_disguise(name):
    H = cex.analyze(name, "size").subject
    assert (structure_of(H)["name"], structure_of(H)["disguise"]) == (name, "")
    for seed, flips in product(range(2), (False, True)):
        found = structure_of(G := disguised(H, seed, flips))
        assert found["name"] == name and (flips or "flip" not in found["disguise"])
        assert moved(H, *read([found["disguise"]] if found["disguise"] else [], H.points)) == G
        assert moved(G, plainest(G, flips)) == H


def test_a_name_is_given_to_no_other_class():
    for H in filter(lambda H: "name" in structure_of(H), CLASSES):
        found = structure_of(H)
        named = eval(found["name"], dict(constructions.CONSTRUCTIONS))
        assert moved(named, *read([found["disguise"]] if found["disguise"] else [], H.points)) == H
    assert "name" not in structure_of(ConceptClass([*WARMUTH.concepts[1:], set()]))


def test_warmuth_is_one_orbit_under_flips_and_two_under_rotation():
    found = structure_of(WARMUTH)
    assert found["renamings"]["generators"][0] == "(0 1 2 3 4)"
    assert [[orbit["size"] for orbit in found[key]["orbits"]] for key in ("renamings", "with_flips")] == [
        [5, 5],
        [10],
    ]


def test_the_plainest_form_needs_the_fewest_flips_and_stays_as_it_is():
    for H in CLASSES:
        assert plainest(H, False).flips == 0
        plain = moved(H, plainest(H, True))
        assert moved(plain, plainest(plain, True)) == plain, H
        if len((found := structure_of(plain))["factors"]) == 1 and "name" not in found:
            flipped = (moved(H, Move(tuple(range(H.points)), c)) for c in range(1 << H.points))
            assert found["renamings"]["order"] == max(group(Cells.of(G, False)).order for G in flipped), H


def test_words_keep_the_cells_of_a_point_together():
    rng = random.Random(0)
    for n, k, values in [(2, 3, (0, 1, 2)), (3, 2, (0, 1, None)), (2, 3, (0, 1, 2, None))] * 8:
        H = WordClass(rng.sample(list(product(values, repeat=n)), rng.randint(1, 6)), k, None in values)
        relabellings = list(product(permutations(range(k)), repeat=n))
        for key, allowed in (("renamings", relabellings[:1]), ("with_flips", relabellings)):
            images = [
                {
                    w: tuple(w[x] if w[x] is None else to[w[x]] for x, to in zip(order, labels, strict=True))
                    for w in H
                }
                for order in permutations(range(n))
                for labels in allowed
            ]
            symmetries = [image for image in images if set(image.values()) == H.members]
            found = structure_of(H)[key]
            assert found["order"] == len(symmetries), H
            assert sum(orbit["size"] for orbit in found["orbits"]) == len(H)
            for each in found["orbits"]:
                assert len({image[tuple(each["word"])] for image in symmetries}) == each["size"], H


def test_what_takes_too_long_is_left_out():
    assert structure_of(constructions.cube(12)) == {}
    found = structure_of(constructions.singletons(100))
    assert found["renamings"]["order"] == factorial(100) and "with_flips" not in found
