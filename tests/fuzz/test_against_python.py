"""Random queries have the status, optimum, count and value that Python computes from their text."""

from fractions import Fraction
from functools import cache

import pytest
from comparison import Comparison, Fault, first_fault, report, telling_case
from forms import UNDEFINED
from generator import FORMS, shrink
from plain_python import Class, Program, Undefined, classes

import cexsearch as cex

SEEDS = range(len(FORMS))
case_of = cache(telling_case)


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"{FORMS[seed].topic}-{seed}")
def test_a_random_query_agrees_with_python(seed):
    case = case_of(seed)
    fault, n = first_fault(case)
    if fault:
        pytest.fail(f"{fault.kind}: {fault.heading}\n{report(case, fault, n)}", pytrace=False)
    assert n >= 2, f"too slow for Python:\n{case}"


def test_the_seeds_generate_every_form():
    assert {form for seed in SEEDS for form in case_of(seed).forms()} == set(FORMS)


def test_guarded_queries_are_defined_and_stay_so_when_shrunk():
    for seed in SEEDS[::5]:
        case = case_of(seed)
        if FORMS[seed].topic not in UNDEFINED:
            for smaller in (case, *case.smaller()):
                program = Program(smaller.query.expression(), smaller.definitions(), 10**6, thorough=True)
                assert program(Class([frozenset({0})], range(2))) in (True, False), smaller


def test_shrinking_keeps_only_what_fails():
    case = next(case_of(seed) for seed in SEEDS if FORMS[seed].template.startswith("flip("))
    shrunk = shrink(case, lambda smaller: "flip(" in smaller.query.expression())
    assert any(smallest in shrunk.query.expression() for smallest in ("flip(H, X)", "flip(H, {})"))
    assert shrunk.objective.expression() in ("0", "1", "size")


def test_a_wrong_count_is_noticed(monkeypatch):
    monkeypatch.setattr(cex, "count", lambda *_, **__: -1)
    with pytest.raises(Fault) as caught:
        Comparison(telling_case(0, topics=["operators"]), 2).run()
    assert (caught.value.kind, caught.value.heading) == ("disagreement", "count")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("max(min(sum(w[x] for x in h) for h in H) for w in distributions(X))", Fraction(2, 3)),
        ("sum(1 for f in maps(H, (0, 1))) + sum(1 for r in orders(X))", 8 + 6),
        ("max(size(G) for G in subclasses(H)) / 2 + 0.1", Fraction(8, 5)),
        ("points(given(H, X, {})) + points(product(H, cube(1)))", 3 + 4),
    ],
)
def test_python_on_a_triangle(expression, value):
    triangle = Class(map(frozenset, [{0, 1}, {1, 2}, {0, 2}]), range(3))
    assert Program(expression, {}, 1000)(triangle) == value


@pytest.mark.parametrize(
    "expression",
    ["1 / vc", "min(1 for h in H - H)", "vc(H - H)", "inf - inf", "any(f[X] for f in maps({}, X))"],
)
def test_python_finds_no_value(expression):
    single = next(H for H in classes(frozenset({0})) if len(H) == 1)
    with pytest.raises(Undefined):
        Program(expression, {}, 1000)(single)
