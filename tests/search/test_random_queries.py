"""Seeded random queries over the whole vocabulary, against brute force."""

import random
from itertools import combinations

import pytest
from brute import (
    NUMBERS,
    PINNED,
    all_classes,
    orbit,
    plain,
    queries,
    random_class,
    random_number,
    truths,
    up_to_renaming,
    value,
    value_of,
)
from formulas import agree, listed, literal_of, matrix, models

import cexsearch as cex
from cexsearch.encoders.formula import Formula
from cexsearch.language.context import FIXED_NAMES
from cexsearch.language.entries import entry
from cexsearch.language.parse import parse, parse_query
from cexsearch.model.classes import ConceptClass, points_of
from cexsearch.model.moves import move_class, simple_moves
from cexsearch.model.operators import trace
from cexsearch.passes.cases import cases
from cexsearch.passes.narrow import enough_points, widen
from cexsearch.passes.symmetry import Invariance
from cexsearch.passes.trends import trend
from cexsearch.search.solving import Solving, new_setting

#: Those that are quick on every class on four points.
QUICK = [name for name in NUMBERS if name in FIXED_NAMES and "compression" not in name and "nctd" not in name]
ON_THREE = [*queries(1, 70), *queries(2, 60, pinned=True), *PINNED]


@pytest.mark.parametrize("text", ON_THREE)
def test_every_step_on_three_points(text):
    query = parse_query(text)
    witnesses = {frozenset(H.masks) for H, truth in truths(query, all_classes(3)).items() if truth}

    def holds(H):
        return frozenset(H.masks) in witnesses

    setting = new_setting(plain)
    facts, simple = setting.facts, setting.facts.simple(query, 3)
    for (U, fix), classes in (
        (listed(3, range(8)), all_classes(3)[::3]),
        (matrix(3, 3), [H for H in all_classes(3) if len(H) <= 3][::3]),
    ):
        agree(U, fix, classes, literal_of(query, U, setting), holds)

    for move in filter(Invariance(facts, simple, 3).allows, simple_moves(3, True)):
        assert {move_class(masks, move) for masks in witnesses} == witnesses

    if (direction := trend(facts, simple, facts.on(3))) is not None:
        for masks in witnesses:
            changed = [masks | {h} for h in range(8) if direction >= 0] + [
                masks - {h} for h in masks if direction <= 0
            ]
            assert witnesses.issuperset(filter(None, changed))

    assert cex.count(text, 3, up_to="nothing") == len(witnesses)
    result = cex.find(text, 3, minimize="size")
    assert (result.objective and result.objective.value) == min(map(len, witnesses), default=None)


@pytest.mark.parametrize("seed", range(12))
def test_status_optimum_and_count_on_four_points(seed):
    rng = random.Random(seed)
    text, goal = queries(100 + seed, 1, numbers=QUICK)[0], random_number(rng, seed % 2, QUICK)
    query = parse_query(text)
    witnesses = {H: up_to_renaming(4)[H] for H, truth in truths(query, up_to_renaming(4)).items() if truth}
    for sense, best in (("minimize", min), ("maximize", max)):
        result = cex.find(text, 4, **{sense: goal})
        assert result.status == ("found" if witnesses else "none")
        if witnesses:
            assert (result.objective.value, result.objective.optimal) == (
                best(truths(parse(goal), witnesses).values()),
                True,
            )
    assert cex.count(text, 4) == len(witnesses)
    if seed < 6:
        assert cex.count(text, 4, up_to="nothing") == sum(witnesses.values())


@pytest.mark.parametrize(
    "text",
    [
        *(
            "rtd > vc",
            "rtd >= vc >= 2",
            "vc <= 1 and rtd >= 1 and size <= 3",
            "degeneracy >= 2 and antichain",
        ),
        *("degeneracy >= 2 and vc <= 2", "rtd >= 2 and td_min <= 1", "rtd >= 2 and size >= 9 and vc <= 2"),
        *(
            "nctd >= vc >= 2",
            "vc <= 2 and nctd >= 2",
            "vc <= 2 and nctd >= 2 and size <= 7",
            "rtd >= ldim >= 2",
        ),
        *(
            "vc <= 1 and positive_nctd >= 2",
            "size > 2 ** vc + 6",
            "vc * 3 == size",
            "rtd > vc or td > 3 * vc",
        ),
    ],
)
def test_rewrites_keep_exactly_the_existence_of_a_witness(text):
    query = parse_query(text)
    classes = [H for H in up_to_renaming(4) if "nctd" not in text or plain("vc", H).value <= 2]
    facts, wanted = new_setting(plain).facts, truths(query, classes)
    split = cases(facts, facts.simple(query, 4), 4)
    in_cases = [H for case in split for H, truth in truths(case.query, classes).items() if truth]
    assert all(wanted[H] for H in in_cases)
    assert bool(in_cases) == any(wanted.values())
    assert cex.find(text, 4).status == ("found" if in_cases else "none")


@pytest.mark.parametrize(
    ("text", "n", "flips"),
    [
        ("vc <= 1", 4, True),
        ("vc <= 2", 4, True),
        ("vc <= 2 and dual_vc <= 2", 4, False),
        ("True", 4, True),
        ("vc <= 2", 5, True),
    ],
)
def test_symmetry_breaking_keeps_a_class_of_every_orbit(text, n, flips):
    rng, setting = random.Random(0), new_setting(plain)
    query = setting.facts.simple(parse_query(text), n)
    solving = Solving(Formula(query, n, setting))
    members = solving.formula.U.members
    classes = [H for H in (random_class(rng, n, 11) for _ in range(60 if n == 4 else 14)) if value(query, H)]
    kept = [
        [solving.solve([m if word >> h & 1 else -m for h, m in members.items()]) for word in orbit(H, flips)]
        for H in classes
    ]
    assert all(map(any, kept))
    assert sum(map(sum, kept)) < sum(map(len, kept)) / 4


@pytest.mark.parametrize(
    "text", [*queries(5, 12, depth=1, numbers=QUICK), *queries(6, 10, depth=1, pinned=True, numbers=QUICK)]
)
def test_the_matrix_with_its_symmetry_breaking(text, monkeypatch):
    monkeypatch.setattr("cexsearch.encoders.formula.NARROW_POINTS", 0)
    setting, query, found = new_setting(plain), parse_query(f"size <= 3 and {text}"), set()
    for H in models(Solving(Formula(setting.facts.simple(query, 4), 4, setting))):
        assert value(query, H)
        found |= orbit(H, flips=True)
    rng = random.Random(0)
    for H in (ConceptClass.from_masks(rng.choices(range(16), k=3), 4) for _ in range(200)):
        assert not value(query, H) or sum(1 << h for h in H.masks) in found


@pytest.mark.parametrize("size", [2, 3, 4])
def test_few_concepts_need_few_points(size):
    """Against every set of columns on that many rows, which is every wide class up to repeating points."""
    rng, n = random.Random(size), 1 << size
    words = (
        range(1, 1 << n)
        if size < 4
        else [rng.getrandbits(n) & rng.getrandbits(n) | 1 << rng.randrange(n) for _ in range(150)]
    )
    columns = (points_of(word) for word in words)
    classes = [
        ConceptClass([{x for x, q in enumerate(qs) if q >> i & 1} for i in range(size)], len(qs))
        for qs in columns
    ]
    names = ["size", "vc", *(name for name in NUMBERS if entry(name).facts.repeats)]
    facts, narrowed = new_setting(plain).facts, 0
    for _ in range(40):
        H = rng.choice(classes)
        bounds = [
            f"{name} {rng.choice(['<=', '>=', '=='])} {value_of(name, H)}" for name in rng.sample(names, 3)
        ]
        a, b = rng.sample(names, 2)
        gap = f"{a} - {b} {rng.choice(['<=', '>='])} {value_of(a, H) - value_of(b, H)}"
        query = parse_query(" and ".join([f"size <= {size}", *bounds[: rng.randint(0, 3)], gap]))
        k = enough_points(facts, facts.simple(query, n), n)
        traces = (trace(H, frozenset(A)) for A in combinations(range(H.points), min(k, H.points)))
        assert any(value(query, T) and value(query, widen(T, n)) for T in traces), (H, query)
        narrowed += k < H.points
    assert narrowed
