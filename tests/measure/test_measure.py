"""Every fast evaluator against the plain definition, and its certificate against the class."""

import os
import random
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest

from cexsearch.check.plain import evaluator
from cexsearch.measure import FAST, batches, closure, fast, measure, shattered, stars, teaching
from cexsearch.model.classes import ConceptClass
from cexsearch.model.constructions import cube, hamming_ball, intervals, singletons, thresholds, warmuth
from cexsearch.model.operators import flip, intersections, unions
from cexsearch.model.trees import paths

ROUNDS = int(os.environ.get("CEXSEARCH_MEASURE_ROUNDS", "100"))


def random_class(rng, n, size, p):
    return ConceptClass([[x for x in range(n) if rng.random() < p] for _ in range(size)], n)


def classes(seed, rounds=ROUNDS):
    rng = random.Random(seed)
    yield from (cube(1), cube(3), singletons(1), singletons(4), thresholds(5), intervals(5), warmuth())
    yield from (ConceptClass([[]], 2), ConceptClass([[], [0, 1]]), ConceptClass([[0], [1]]))
    for _ in range(rounds):
        n, size = rng.choice([(1, 2), (2, 3), (3, 8), (4, 20), (5, 30), (6, 30), (7, 16), (9, 6)])
        H = random_class(rng, n, rng.randint(1, size), rng.choice([0.2, 0.5, 0.5, 0.8]))
        if rng.random() < 0.2:
            H = rng.choice([intersections, unions])(H)
        yield flip(H, frozenset({0})) if rng.random() < 0.2 else H


def trace(H, A):
    return {h & A for h in H}


def teaches(T, h, concepts):
    return all((g ^ h) & T for g in concepts if g != h)


def is_star(H, points, centre):
    return all(centre ^ {x} in trace(H, points) for x in points)


def is_gap(H, S):
    return S and S not in H and frozenset.intersection(*(h for h in H if h >= S)) == S


def holds(name, H, d, args, c):
    """Whether the certificate c shows what its sentence says of the value d."""
    match name:
        case "vc" | "closure_vc":
            shown = trace(H if name == "vc" else intersections(H), c["shattered"])
            return len(shown) == 2**d == 2 ** len(c["shattered"])
        case "dual_vc":
            return len({tuple(x in h for h in c["concepts"]) for x in H.domain}) == 2**d
        case "ldim":
            walks = zip(paths(c["tree"]), c["leaves"], strict=True)
            return all(h in H and len(p) == d and all((x in h) == b for x, b in p) for p, h in walks)
        case "threshold":
            pairs = product(enumerate(c["ladder"]), repeat=2)
            return all(h in H and (x in h) == (i <= j) for (i, (x, _)), (j, (_, h)) in pairs)
        case "eluder":
            xs = [x for x, _ in c["sequence"]]
            steps = enumerate(c["sequence"])
            return c["start"] in H and all(
                h in H and (h ^ c["start"]) & set(xs[: i + 1]) == {x} for i, (x, h) in steps
            )
        case "star" | "hollow_star":
            return is_star(H, **c) and (c["centre"] in trace(H, c["points"])) == (name == "star")
        case "td":
            least = evaluator("td")(H).certificate["teaching_sets"]
            sets = c["teaching_sets"]
            smallest = all(teaches(sets[h], h, H) and len(sets[h]) == len(least[h]) for h in H)
            return smallest and len(sets[c["hardest"]]) == d
        case "td_min":
            return teaches(c["points"], c["concept"], H)
        case "rtd":
            order = list(c["order"])
            core = ConceptClass(order[-c["core"] :], H.points)
            taught = all(
                len(T) <= d and teaches(T, h, order[order.index(h) :]) for h, T in c["order"].items()
            )
            return taught and set(order) == H.members and evaluator("td_min")(core).value == d
        case "maximal":
            larger, vc = ConceptClass([*H, c["concept"]], H.points), evaluator("vc")
            return c["concept"] not in H and vc(larger).value == vc(H).value
        case "intersection_closed" | "union_closed":
            return c["a"] in H and c["b"] in H and c["missing"] not in H
        case "singleton_closed":
            return is_gap(H, c["closure"]) and all(h >= c["closure"] for h in H if h >= c["S"])
    if "F" in c:
        small = len(c["F"]) <= (args[0] if args else H.points) and not c["F"] & c["S"]
        return small and is_gap(H, c["S"]) and all(h & c["F"] for h in H if c["S"] <= h)
    if "mass" in c:
        S, chances, weights = c["S"], c["distribution"], c["weights"]
        return (
            is_gap(H, S)
            and sum(chances.values()) == sum(weights.values()) == 1
            and all(h in H and h >= S for h in chances)
            and all(sum(p for h, p in chances.items() if x in h) <= c["mass"] for x in H.domain - S)
            and all(sum(weights.get(x, 0) for x in h - S) >= c["mass"] for h in H if h >= S)
        )
    return c == evaluator(name)(H, *args).certificate


def compare(name, H, args=()):
    plain, quick = evaluator(name)(H, *args), fast(name)(H, *args)
    assert (quick.value, quick.certificate.keys()) == (plain.value, plain.certificate.keys()), H
    assert not quick.certificate or holds(name, H, quick.value, args, quick.certificate), H


@pytest.mark.parametrize("name", FAST)
def test_agrees_with_the_plain_definition(name):
    for H in classes(name):
        compare(name, H)


@pytest.mark.parametrize("name, value", [("fes", 0), ("fes", 2), ("fes", 3), ("des", Fraction(1, 2))])
def test_agrees_with_parameters(name, value):
    for H in classes(str(value), ROUNDS // 2):
        compare(name, H, (value,))


@pytest.mark.parametrize(
    "dense, cells, work, long", [(0, 6, 1 << 16, 9), (0, 1, 8, 9), (1, 6, 500, 0), (1, 2, 8, 99)]
)
def test_every_route_to_vc(monkeypatch, dense, cells, work, long):
    for module, setting, value in [
        (shattered, "DENSE", dense),
        (shattered, "LONG", long),
        (batches, "CELLS", cells),
        (batches, "WORK", work),
    ]:
        monkeypatch.setattr(module, setting, value)
    rng = random.Random(work)
    for _ in range(ROUNDS // 2):
        H = random_class(
            rng, rng.randint(4, 11), rng.choice([8, 20, 70, 300]), rng.choice([0.1, 0.3, 0.5, 0.8])
        )
        compare("vc", H)
        compare("dual_vc", ConceptClass(H.concepts[:12], H.points))


@pytest.mark.parametrize("name", ["star", "hollow_star", "closure_vc"])
@pytest.mark.parametrize("setting", ["NARROW", "PATIENCE"])
def test_every_route_to_stars(monkeypatch, name, setting):
    monkeypatch.setattr(stars, setting, 0)
    for H in classes(setting):
        compare(name, H)


@pytest.mark.parametrize("name", ["td", "td_min", "rtd"])
@pytest.mark.parametrize("setting, value", [("PATIENCE", -(10**9)), ("SCAN", 2)])
def test_every_route_to_teaching(monkeypatch, name, setting, value):
    monkeypatch.setattr(teaching, setting, value)
    for H in classes(setting, ROUNDS // 2):
        compare(name, H)


@pytest.mark.parametrize("name", ["ees", "singleton_closed", "intersection_closed", "union_closed"])
def test_closure_without_masks(monkeypatch, name):
    monkeypatch.setattr(closure, "WIDE", 0)
    for H in classes("wide"):
        compare(name, H)


def test_long_classes_do_not_overflow_the_stack():
    chain, spikes = thresholds(1100), singletons(1100)
    assert [measure(name, chain).value for name in ("threshold", "eluder", "ldim")] == [1100, 1100, 10]
    assert [measure(name, spikes).value for name in ("star", "hollow_star", "ample")] == [1099, 1100, False]


def test_large_structured_classes():
    ball = hamming_ball(16, 3)
    expected = {"vc": 3, "ldim": 3, "rtd": 3, "td": 16, "star": 16, "hollow_star": 4, "maximal": True}
    assert {name: measure(name, ball).value for name in expected} == expected


def test_sparse_vc_builds_no_masks():
    n = 20_000
    wheel = ConceptClass([range(n + 1), *({n, x, (x + 1) % n, (x + 2) % n} for x in range(n))])
    found = measure("vc", wheel)
    assert len(trace(wheel, found.certificate["shattered"])) == 2**found.value == 4
    assert "masks" not in vars(wheel)


def test_small_classes_import_nothing_heavy():
    script = """
import sys
from cexsearch.measure import FAST, measure
from cexsearch.model.constructions import warmuth
for name in FAST:
    measure(name, warmuth())
assert not {"numpy", "z3", "pysat"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
