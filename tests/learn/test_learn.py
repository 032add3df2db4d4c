"""Each learner keeps its guarantee, and each adversary defeats a natural learner."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

from cexsearch import learn
from cexsearch.learn.spaces import space_of
from cexsearch.learn.windows import windows_of
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided

INTERVALS = "{{x for x in N if a <= x <= b} for a in N for b in N if a <= b}"
#: The windows of this family must grow geometrically.
DOUBLES = "{{0}, {1}} | {{0, 1, 4*a + 3, 8*a + 6} for a in N}"
COLUMNS = (
    "{{(0, 0)}, {(0, 1)}} | {{(0, 0), (0, 1)} | {(x, y) for x in N for y in N if x == a + 1} for a in N}"
)
EVEN_TAILS = "{{1} | {x for x in N if x >= 2*a and x % 2 == 0} for a in N}"
THIRDS = "{{0} | {x for x in N if x >= a and x % 3 == a % 3} for a in N if a >= 1}"
CO_POINTS = "{N - {a} for a in N}"
GRID = list(product(range(12), range(3)))


def fan(n):
    """The least eta with `des(eta)` is 1/n."""
    return ConceptClass([{0, a} for a in range(1, n + 1)])


def random_classes(count):
    rng = random.Random(1)
    for _ in range(count):
        yield ConceptClass.from_masks(rng.sample(range(16), rng.randint(1, 7)), 4)


def realizable(H):
    return [set(S) for k in range(1, 5) for S in combinations(range(4), k) if any(h >= set(S) for h in H)]


def hard(H, S, points):
    """A target, and half the mass on S and half on the points that the target lacks."""
    target = learn.concept(H, S)
    negatives = [x for x in points if x not in target]
    return target, dict.fromkeys(S, len(negatives)) | dict.fromkeys(negatives, len(S))


def worst_share(outputs, points):
    copies = Counter(outputs).items()
    return Fraction(max(sum(k for h, k in copies if x in h) for x in points), len(outputs))


def test_finite_classes_have_every_learner_or_a_true_violation():
    makers = [
        learn.closure_learner,
        learn.randomized_learner,
        learn.deterministic_learner,
        learn.nonuniform_learner,
        learn.consistent_learner,
        lambda H: learn.few_bits_learner(H, 0.1, 0.1),
    ]
    seen = set()
    for H in random_classes(60):
        closures = [(S, frozenset.intersection(*(h for h in H if h >= S))) for S in realizable(H)]
        seen.add(closed := all(closure in H for _, closure in closures))
        for make in makers:
            if closed:
                learner = make(H)
                assert all(learner(list(S) * 3) == closure for S, closure in closures if len(S) == 1)
                assert all(learner(list(S) * 9) == closure for S, closure in closures)
                assert learner([]) in H
            else:
                with pytest.raises(learn.NoLearner) as refusal:
                    make(H)
                S = refusal.value.violation.S
                assert frozenset.intersection(*(h for h in H if h >= S)) not in H
    assert seen == {True, False}


@pytest.mark.parametrize("H", ["intervals(30)", INTERVALS])
def test_closure_learner_is_one_sided_stable_and_within_the_bound(H):
    learner, target = learn.closure_learner(H), learn.concept(H, [5, 24])
    n = math.ceil(2 / 0.2 * math.log(2 / 0.1))  # each end then loses 0.1 with a chance below 0.05
    errors = learn.errors(learner, target, dict.fromkeys(range(30), 1), n, trials=60)
    assert sum(errors) > 0 and sum(error > 0.2 for error in errors) <= 6
    h = learner([9, 14, 11])
    assert [x for x in range(30) if x in h] == list(range(9, 15))
    assert str(learner([9, 14, 11, 10, 13])) == str(h)


@pytest.mark.parametrize(
    ("H", "S", "points"),
    [("H_pairs", [1], range(99)), (DOUBLES, [0, 1], range(999)), (COLUMNS, [(0, 0), (0, 1)], GRID)],
)
def test_randomized_learners_cover_each_exterior_point_rarely(H, S, points):
    exterior = [x for x in points if x not in S]
    learner = learn.randomized_learner(H)
    outputs = [learner(S * (10 // len(S))) for _ in range(600)]
    assert all(x in h for x in S for h in outputs)
    assert 0 < worst_share(outputs, exterior) <= 0.1 + 0.04

    few = learn.few_bits_learner(H, 0.4, 0.5)
    errors = learn.errors(few, *hard(H, S, points), 30, trials=40)
    assert sum(error > 0.4 for error in errors) == 0
    bits = math.ceil(math.log2(40 * (2 if H == COLUMNS else 1)))
    assert (few.bits, few.total_bits) == (bits, 40 * bits)
    assert worst_share([few(S) for _ in range(400)], exterior) <= 2 * few.eta + 0.03


def test_finite_classes_are_learned_to_a_fixed_eta():
    learner = learn.randomized_learner(fan(8), "1/8")
    assert worst_share([learner([0]) for _ in range(2000)], range(1, 9)) < 0.15
    with pytest.raises(learn.NoLearner) as refusal:
        learn.randomized_learner(fan(8), "1/9")
    assert refusal.value.violation.certificate["mass"] == Fraction(1, 8)

    few = learn.few_bits_learner(fan(64), 0.5, 0.5)
    assert worst_share([few([0]) for _ in range(1000)], range(1, 65)) <= 2 * few.eta
    assert few.bits == 5
    assert few([0, 7]) == {0, 7} and few.bits == 0


@pytest.mark.parametrize(("H", "S"), [("H_spr", [1, 2]), (DOUBLES, [0, 1]), (COLUMNS, [(0, 0), (0, 1)])])
def test_deterministic_learner_spreads_out_by_itself(H, S):
    learner, (x, y), n = learn.deterministic_learner(H), S, 36
    assert learner([x] * 30 + [y] * 6) == learner([x]) and y not in learner([x])
    assert learner([x, y]) == learner([y, x])
    mixed = [x] * 20 + [y] * 16
    assert learner(mixed) == learner(mixed[::-1]) == learn.deterministic_learner(H)(mixed)
    # The exact law of the output on fair samples, against every exterior point.
    law = Counter()
    for k in range(n + 1):
        law[learner([x] * k + [y] * (n - k))] += math.comb(n, k)
    z = space_of(H).most_covered(frozenset(S), law)
    overlap = 2 if H == COLUMNS else 1
    assert sum(w for h, w in law.items() if z in h) <= overlap * math.comb(n, n // 2) < 0.27 * 2**n
    assert sum(w for h, w in law.items() if x not in h or y not in h) < 0.001 * 2**n


def test_windows_grow_only_as_fast_as_they_must():
    assert windows_of(space_of("H_spr"), True).factor == 1
    assert windows_of(space_of(DOUBLES), True).factor > 1
    with pytest.raises(Undecided, match="geometrically"):
        learn.deterministic_learner(DOUBLES)([0, 1] * 20_000)


@pytest.mark.parametrize(("H", "S"), [("H_tail", [1, 2]), (EVEN_TAILS, [1]), ("H_pairs", [1])])
def test_nonuniform_learner_succeeds_once_the_sample_passes_the_target(H, S):
    target = learn.concept(H, S, [x for x in range(10) if x not in S])
    learner = learn.nonuniform_learner(H)
    outputs = [learner(S * (12 // len(S))) for _ in range(300)]
    assert all(x in h for x in S for h in outputs)
    assert worst_share(outputs, [x for x in range(200) if x not in target]) <= 1 / 12 + 0.05


@pytest.mark.parametrize(("H", "S"), [("H_bin", [1, 2]), (THIRDS, [0]), (COLUMNS, [(0, 0), (0, 1)])])
def test_consistent_learner_reaches_zero_on_a_fixed_distribution(H, S):
    points = GRID if H == COLUMNS else range(20)
    target = learn.concept(H, S, [x for x in points if x not in S])
    learner, distribution = learn.consistent_learner(H), dict.fromkeys(points, 1)
    assert sum(learn.errors(learner, target, distribution, 4, trials=5)) > 0
    assert sum(learn.errors(learner, target, distribution, 24, trials=5)) == 0


@pytest.mark.parametrize(
    ("make", "H", "name"),
    [
        (learn.closure_learner, "H_spr", "ees"),
        (learn.deterministic_learner, "H_pairs", "singleton_closed"),
        (learn.randomized_learner, EVEN_TAILS, "ues"),
        (lambda H: learn.few_bits_learner(H, 0.1, 0.1), "H_tail", "ues"),
        (learn.nonuniform_learner, THIRDS, "nonuniform"),
        (learn.consistent_learner, CO_POINTS, "fes"),
    ],
)
def test_a_learner_that_cannot_exist_is_refused_with_the_violation(make, H, name):
    with pytest.raises(learn.NoLearner, match=name) as refusal:
        make(H)
    found = refusal.value.violation
    assert found.name == name
    assert learn.defeat_stable(found, learn.first_fit(H), trials=5).failure == 1


def test_short_lists_on_finite_classes_pass_a_plain_count():
    rng = random.Random(0)
    for _ in range(10):
        H = ConceptClass([{0, *rng.sample(range(1, 30), 2)} for _ in range(40)])
        mixture = learn.distribution(H, [0], "1/8")
        assert sum(mixture.values()) == 1
        assert all(sum(p for h, p in mixture.items() if x in h) <= Fraction(1, 8) for x in range(1, H.points))
        found = learn.short_list(H, [0], "1/4", mixture)
        assert all(h in H for h in found.concepts)
        assert found.coverage == worst_share(found.concepts, range(1, H.points)) <= Fraction(1, 4)
        assert 4 <= found.length <= found.bound


def test_short_lists_on_families_are_checked_at_every_point():
    found = learn.short_list(COLUMNS, [(0, 0), (0, 1)], "1/4")
    assert found.coverage == worst_share(found.concepts, list(product(range(1, 99), range(3)))) <= 0.25
    assert found.dual_vc == 2 and found.length <= found.bound
    far = {learn.concept("H_tail", [10**9 + a], [10**9 + a - 1]): Fraction(1, 9) for a in range(9)}
    with pytest.raises(InputError, match="with chance 1;"):
        learn.short_list("H_tail", [1], "1/2", far)


def guessing(H, S, points):
    """A randomized learner, which avoids a few of the points."""
    rng, choices = random.Random(0), [learn.concept(H, S, points[:k]) for k in range(len(points))]
    return lambda sample: rng.choice([h for h in choices if h is not None])


def assert_defeats(defeat, learner, least):
    """The reported figures are confirmed on other samples."""
    assert sum(defeat.distribution.values()) == 1
    assert defeat.failure >= least and defeat.error >= defeat.failure * defeat.epsilon > 0
    again = learn.errors(learner, defeat.target, defeat.distribution, defeat.n, trials=200, seed=9)
    assert sum(error >= defeat.epsilon for error in again) >= 200 * least


def test_every_adversary_defeats_first_fit_on_finite_classes():
    adversaries = [learn.defeat_fes, learn.defeat_des, learn.defeat_stable, learn.defeat_nonuniform]
    gaps = [H for H in random_classes(40) if learn.violation(H, "ees")]
    assert len(gaps) > 10
    for H in gaps:
        learner = learn.first_fit(H)
        for adversary in [*adversaries, learn.defeat_erm]:
            defeat = adversary(H, learner, 20, trials=30)
            assert defeat.target in H
            assert_defeats(defeat, learner, 0.1 if adversary is learn.defeat_erm else 0.9)
        if learn.violation(H, "singleton_closed"):
            assert_defeats(learn.defeat_deterministic(H, learner, trials=3), learner, 1)


def test_defeat_fes_keeps_to_the_unavoidable_set():
    for H in (fan(3), CO_POINTS):
        found = learn.violation(H, "fes")
        S, F = found.S, sorted(found.certificate["F"])
        learner = guessing(H, S, F)
        defeat = learn.defeat_fes(found, learner)
        assert set(defeat.distribution) <= {*S, *F}
        assert_defeats(defeat, learner, 0.7 / len(F))


@pytest.mark.parametrize("H", ["H_tail", EVEN_TAILS])
def test_defeat_des_beats_the_nonuniform_learner_at_any_size(H):
    learner = learn.nonuniform_learner(H)
    for n in (5, 20):
        assert_defeats(learn.defeat_des(H, learner, n), learner, 0.9)


def test_defeat_deterministic_covers_both_cases():
    assert learn.defeat_deterministic("H_pairs", lambda sample: {1, len(sample)}, 77).distribution == {
        1: Fraction(1, 2),
        77: Fraction(1, 2),
    }
    H = ConceptClass([{0, 1}, {0, 2}, {3}])
    assert learn.defeat_deterministic(H, lambda sample: {3}).error == 1
    assert learn.defeat_deterministic("H_pairs", learn.randomized_learner("H_pairs", 0.05)).failure < 0.2


@pytest.mark.parametrize("H", ["H_spr", DOUBLES])
def test_defeat_erm_beats_an_erm_that_counts(H):
    def learner(sample):
        a = sample.count(sample[0])
        return {*sample} | (
            set() if len({*sample}) == 1 else {a + 2} if H == "H_spr" else {4 * a + 3, 8 * a + 6}
        )

    assert_defeats(learn.defeat_erm(H, learner, 30), learner, 1 / 4)
    assert learn.defeat_stable(H, learner, 30).failure < 1 / 4
    with pytest.raises(InputError, match="no ERM"):
        learn.defeat_erm(H, learn.deterministic_learner(H), 30)


@pytest.mark.parametrize(("H", "most"), [("H_bin", 2), (THIRDS, 2)])
def test_defeat_nonuniform_uses_the_same_few_targets_at_every_size(H, most):
    learner = learn.consistent_learner(H)
    defeats = [learn.defeat_nonuniform(H, learner, n, trials=10) for n in (10, 11, 12, 500)]
    assert len({defeat.target for defeat in defeats}) <= most
    for defeat in defeats:
        assert_defeats(defeat, learner, 1)


def test_a_hypothesis_on_a_family_may_be_a_text():
    defeat = learn.defeat_des(
        "H_tail", lambda sample: f"{{1, 2}} | {{x for x in N if x >= {len(sample)}}}", 40
    )
    assert defeat.error == Fraction(1, 2) and max(defeat.distribution) >= 40


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: learn.defeat_des("H_tail", set), "no concept of the class"),
        (lambda: learn.defeat_fes(fan(3), set), "no concept of the class"),
        (lambda: learn.defeat_des("H_tail", lambda sample: None), "a hypothesis is"),
        (lambda: learn.defeat_des("H_spr", set), "holds on this class"),
        (lambda: learn.defeat_fes(learn.violation("H_tail", "des"), set), "needs a violation of `fes`"),
        (lambda: learn.defeat_fes(fan(3), set, 0), "n must be"),
        (lambda: learn.closure_learner("thresholds(3)")([7]), "not one of the points"),
        (lambda: learn.closure_learner("singletons(3)")([0, 1]), "no concept contains"),
        (lambda: learn.randomized_learner("H_pairs")([2, 3]), "no concept contains"),
        (lambda: learn.randomized_learner("H_pairs")([(1, 1)]), "not a point"),
        (lambda: learn.few_bits_learner("H_pairs", 0, 0.1), "epsilon must be"),
        (lambda: learn.short_list(fan(3), [0], 1, {frozenset({0, 1}): 0.5}), "add up"),
        (lambda: learn.errors(set, {1}, {2: 1}, 5), "no positive examples"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
