import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from brute import value_of

from cexsearch import cpac
from cexsearch.cpac import diagonal
from cexsearch.model.classes import ConceptClass
from cexsearch.model.constructions import cube, intervals, thresholds
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family


def value(name, H):
    return value_of(name, H)


def labels(h, points):
    return tuple(int(x in h) for x in points)


def random_witness(rng):
    """From a fixed pattern, which keeps many hypotheses good, to a fresh one for every tuple."""
    usual, noise = [rng.randrange(2) for _ in range(9)], rng.choice([0, 0.05, 0.5])
    return cache(lambda points: tuple(bit ^ (rng.random() < noise) for bit in usual[: len(points)]))


def random_sample(rng, n, m):
    return [(rng.randrange(n), rng.randrange(2)) for _ in range(m)]


def good_by_definition(w, k, n):
    return [
        h for h in cube(n) if all(labels(h, A) != w(A) for A in combinations(range(max(h, default=0)), k + 1))
    ]


def least_error(H, sample):
    return min(cpac.empirical_error(h, sample) for h in H)


def test_witness_or_shatter():
    rng = random.Random(0)
    for _ in range(100):
        H, k = ConceptClass.from_masks(rng.sample(range(32), rng.randint(1, 20)), 5), rng.randrange(4)
        found = cpac.witness_or_shatter(H, k)
        if value("vc", H) > k:
            assert len(found) == k + 1 and len({h & found for h in H}) == 2 ** (k + 1)
        else:
            assert all(labels(h, A) != found(A) for A in combinations(range(7), k + 1) for h in H)
            assert cpac.refute_witness(found, k, H, below=7) is None


def test_witness_or_shatter_on_a_family():
    family = Family("{{x for x in N if a <= x and x <= b} for a in N for b in N}")
    far = Family("{{a, b} for a in N for b in N if a >= 1000 and b >= 1000}")
    assert len(found := cpac.witness_or_shatter(far, 1)) == 2 and min(found) >= 1000
    w = cpac.witness_or_shatter(family, 2)
    assert w((3, 50, 10**9)) == w((3, 50, 60)) == (1, 0, 1)
    assert cpac.refute_witness(lambda A: (1, 0, 1), 2, family, below=8) is None
    points, h = cpac.refute_witness(lambda A: (1, 0, 1) if A[0] < 4 else (0, 1, 0), 2, family, below=8)
    assert (points, h) == ((4, 5, 6), {5})


def test_refutations_are_real_and_none_is_missed():
    rng = random.Random(1)
    for _ in range(200):
        H, k = ConceptClass.from_masks(rng.sample(range(32), 2), 5), rng.randrange(6)
        w = random_witness(rng)
        wrong = {(A, h) for A in combinations(range(5), k + 1) for h in H if labels(h, A) == w(A)}
        found = cpac.refute_witness(w, k, H)
        assert found in wrong if wrong else found is None


def test_the_good_class_and_its_dimension():
    rng = random.Random(2)
    for _ in range(60):
        w, k, n = random_witness(rng), rng.randrange(4), rng.randint(1, 7)
        H = cpac.good_class(w, k, n)
        assert ConceptClass(good_by_definition(w, k, n), n) == H
        assert [h for h in cube(n) if cpac.is_good(w, k, h)] == list(H)
        assert value("vc", H) <= k + 1
    H = cpac.good_class(cpac.witness_or_shatter(intervals(8), 2), 2, 8)
    assert H.members > intervals(8).members and value("vc", H) == 3


@pytest.mark.parametrize("method", ["prefixes", "maxsat"])
def test_erm_is_optimal(method):
    rng = random.Random(3)
    for _ in range(200):
        w, k, n = random_witness(rng), rng.randrange(4), rng.randint(1, 7)
        sample, good = random_sample(rng, n, rng.randrange(25)), good_by_definition(w, k, n)
        h = cpac.erm(w, k, sample, method=method)
        assert h in good and cpac.empirical_error(h, sample) == least_error(good, sample)


def test_erm_on_sixty_points():
    """With (1, 1, 1) missing, the good hypotheses are the sets of at most three points."""
    sample = np.random.default_rng(4).integers(0, (60, 2), (2000, 2))
    gains = sorted(sum(2 * y - 1 for x, y in sample.tolist() if x == point) for point in range(60))
    h = cpac.erm(lambda A: (True, True, True), 2, sample)
    assert len(h) == 3 and cpac.empirical_error(h, sample) * 2000 == sample[:, 1].sum() - sum(gains[-3:])


def test_the_methods_agree_beyond_brute_force():
    rng = random.Random(5)
    for pattern in product((0, 1), repeat=3):
        sample = random_sample(rng, 20, 60)
        found = [cpac.erm(lambda A, p=pattern: p, 2, sample, method=m) for m in ("prefixes", "maxsat")]
        assert cpac.empirical_error(found[0], sample) == cpac.empirical_error(found[1], sample)


def test_erm_learns_a_noisy_interval():
    rng = random.Random(6)
    target = set(range(8, 20))
    sample = [(x, (x in target) != (rng.random() < 0.2)) for x in rng.choices(range(30), k=1500)]
    assert cpac.erm(lambda A: (1, 0, 1), 2, sample) == target


def threshold_learner(sample):
    return range(max((x + 1 for x, label in sample if label), default=0))


def test_a_learner_gives_a_witness():
    """On four points, two examples are enough to learn the empty and the full concept exactly."""
    w = cpac.witness_from_learner(lambda sample: range(9) if sample[0][1] else (), 2)
    assert cpac.refute_witness(w, 3, ConceptClass([(), range(9)]), below=6) is None
    target = list(
        zip((1, 3, 4, 8), cpac.witness_from_learner(threshold_learner, 2)((1, 3, 4, 8)), strict=True)
    )
    errors = [cpac.empirical_error(threshold_learner(drawn), target) for drawn in product(target, repeat=2)]
    assert sum(errors) / len(errors) >= Fraction(1, 4)


def test_asymptotic_erm_repairs_a_learner():
    """One wrong example misleads this learner, but some resample leads it to the best threshold."""
    rng = random.Random(7)
    learn, improved = cpac.asymptotic_erm(threshold_learner), 0
    for _ in range(40):
        sample = [*random_sample(rng, 8, rng.randrange(4)), (rng.randrange(8), 0)]
        h = learn(sample)
        assert h in thresholds(8) and cpac.empirical_error(h, sample) == least_error(thresholds(8), sample)
        improved += cpac.empirical_error(h, sample) < cpac.empirical_error(threshold_learner(sample), sample)
    assert improved


LATE = {1: 0, 4: 1, 3: 40}  # the a with f(a) = k; the value 3 turns up late, and 2 and 5 never


def late(a):
    return next((k for k in LATE if LATE[k] == a), a + 6)


def late_inverse(k):
    return LATE.get(k) if k < 6 else k - 6 if late(k - 6) == k else None


def test_block_class_membership_and_dimension():
    assert [list(cpac.block(k)) for k in (1, 2, 3)] == [[2], [4, 6], [8, 10, 12]]
    blocks = cpac.BlockClass(lambda a: [3, 1][a] if a < 2 else a + 2)
    expected = [set(), {4}, {6}, {8, 10}, {8, 12}, {10, 12}, {1, 8, 10, 12}, {2, 3}]
    assert {h for h in cube(13) if h in blocks} == set(map(frozenset, expected))
    assert blocks.finite_part(3, 10) == ConceptClass(expected)
    assert value("vc", blocks.finite_part(7, 10)) == 2


def test_block_class_erms():
    rng = random.Random(8)
    blocks = cpac.BlockClass(late)
    H = ConceptClass([*blocks.finite_part(5, 41), *map(blocks.hypothesis, range(20))])
    for _ in range(60):
        m = rng.randrange(12)
        sample = [(rng.randrange(rng.choice([13, 31])), rng.random() < 0.75) for _ in range(m)]
        least = least_error(H, sample)
        exact, near = blocks.exact_erm(late_inverse)(sample), blocks.asymptotic_erm(sample)
        assert exact in blocks and cpac.empirical_error(exact, sample) == least
        assert near in blocks and cpac.empirical_error(near, sample) <= least + Fraction(1, 3)
    hidden = [(x, 1) for x in cpac.block(3)]
    assert cpac.empirical_error(blocks.asymptotic_erm(hidden), hidden) == Fraction(1, 3)
    assert blocks.asymptotic_erm(hidden * 14) == blocks.hypothesis(40)


def test_an_exact_erm_decides_the_range():
    blocks = cpac.BlockClass(late)
    assert [k for k in range(1, 10) if cpac.in_range(k, blocks.exact_erm(late_inverse))] == [1, 3, 4, 8, 9]
    assert not cpac.in_range(3, blocks.asymptotic_erm)


def slow(steps, answer):
    def program(points):
        yield from range(steps)
        return answer

    return program


def forever(points):
    while True:
        yield


PROGRAMS = [
    (slow(1, (1, 0)), 1),
    (forever, 0),
    (lambda A: (0,), 0),
    (slow(0, "junk"), 0),
    (slow(900, (1, 1)), 1),
]


def test_diagonal_class_defeats_every_program_that_answers():
    D = cpac.DiagonalClass(PROGRAMS)
    for e, answer in ((0, (1, 0)), (2, (0,)), (4, (1, 1))):
        points, h = D.defeat(e)
        assert h in D and labels(h, points) == answer
    assert D.defeat(3) is None
    for e, steps in ((1, 1000), (4, 899)):
        with pytest.raises(Undecided):
            D.defeat(e, steps)
    assert (len(D.finite_part(899)), len(D.finite_part(900))) == (2, 3)
    assert value("ldim", D.finite_part(900)) == 1


def test_diagonal_class_membership(monkeypatch):
    D = cpac.DiagonalClass(PROGRAMS)
    assert {h for h in cube(14) if h in D} == set(D.hypotheses(10)) == {frozenset({0, 5}), frozenset({7})}
    monkeypatch.setattr(diagonal, "MAX_STEPS", 100)
    assert {2 * diagonal._pair(0, 10**9) + 1} not in D
    with pytest.raises(Undecided):
        D.__contains__({2 * diagonal._pair(1, 10**9) + 1})


def ones(points):
    return (1,) * len(points)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cpac.erm(ones, -1, []), "k must be"),
        (lambda: cpac.erm(ones, 1, [(-1, 1)]), "a point must be"),
        (lambda: cpac.erm(ones, 1, [(1.5, 1)]), "a point must be"),
        (lambda: cpac.erm(ones, 1, [(1, -1)]), "0 or 1"),
        (lambda: cpac.erm(ones, 1, [1, 2]), "pairs"),
        (lambda: cpac.erm(ones, 1, [], method="guess"), "method"),
        (lambda: cpac.erm(lambda A: (1,), 1, [(5, 1)]), "2 bits"),
        (lambda: cpac.erm(lambda A: (1, 2), 1, [(5, 1)]), "2 bits"),
        (lambda: cpac.erm(ones, 2, [(10**12, 1)]), "smaller points"),
        (lambda: cpac.erm(ones, 2, [(500, 1)]), "tuples"),
        (lambda: cpac.erm(ones, 40, [(41, 1)]), "too many to list"),
        (lambda: cpac.is_good(ones, 10**6, {10**9}), "tuples"),
        (lambda: cpac.refute_witness(ones, 1, Family("H_spr")), "below"),
        (lambda: cpac.witness_or_shatter(cube(1), 1)((2, 1)), "increasing"),
        (lambda: cpac.witness_from_learner(threshold_learner, 5), "at most 4"),
        (lambda: cpac.asymptotic_erm(threshold_learner)([(x, 1) for x in range(8)]), "at most 7"),
        (lambda: cpac.BlockClass(lambda a: 1).asymptotic_erm([(2, 1)]), "injective"),
        (lambda: cpac.BlockClass(lambda a: a).hypothesis(0), "from 1 up"),
        (lambda: cpac.BlockClass(late).asymptotic_erm([(10**9, 1)]), "values of f"),
        (lambda: cpac.BlockClass(late).exact_erm(lambda k: 0)([(4, 1)]), "inverse"),
        (lambda: cpac.DiagonalClass([forever]), "pairs"),
        (lambda: cpac.DiagonalClass([(forever, 1)]).finite_part(5), "no program"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
