"""Queries that the encoder once got wrong, and the universes that random queries on three points never reach."""

from itertools import combinations

import pytest

import cexsearch as cex
from cexsearch.api.names import Names
from cexsearch.encoders import formula, joins, loops, quantifiers, universes
from cexsearch.encoders.formula import Formula
from cexsearch.encoders.universes import Matrix
from cexsearch.language.parse import parse_query
from cexsearch.model.classes import ConceptClass
from cexsearch.search.defined import check_defined
from cexsearch.search.enumeration import _models
from cexsearch.search.solving import Solving, new_setting


def solving(text, n, define=None):
    query, setting = parse_query(text, Names(define, None).context), new_setting()
    check_defined(query, n)
    return query, Solving(Formula(setting.facts.simple(query, n), n, setting, None))


def assert_exact(text, define=None):
    """On three points, the models of the formula are just the classes that the evaluator accepts."""
    (query, solver), evaluator = solving(text, 3, define), new_setting().evaluator
    classes = [masks for size in range(1, 9) for masks in combinations(range(8), size)]
    wanted = {masks for masks in classes if evaluator.value(query, ConceptClass.from_masks(masks, 3))}
    assert wanted
    assert set(map(tuple, _models(solver))) == wanted
    return solver.formula


@pytest.mark.parametrize(
    "text",
    ["size % 2 == 0 and fes(size / 2)", "size % 2 == 0 and ues(1/2, size / 2)", "fes(vc / 2 + 1 - vc / 2)"],
)
def test_a_whole_fraction_is_a_whole_parameter(text):
    assert_exact(text)


UNREACHED_CIRCLE = """
def f(H, k):
    if size > 2 + 9 * (1 - k) or td_min > td:
        return any(f(H, 0) and len(h) > 0 for h in H)
    return ample
"""
EACH_CALLS_THE_OTHER = """
def f(H, k):
    if k == 2:
        return f(H, 0) + f(H, 1)
    if (size > 2) == (k == 0):
        return f(H, 1 - k)
    return vc
"""
THROUGH_SUBCLASSES = """
def f(H) -> bool:
    return size == 1 or any(f(G) for G in subclasses(H) if len(G) == size - 1 and ample(G))
"""


@pytest.mark.parametrize(
    ("text", "definition"),
    [
        ("(f(0) or size > 2) and f(1)", UNREACHED_CIRCLE),
        ("f(2) == 2", EACH_CALLS_THE_OTHER),
        ("size <= 3 and f", THROUGH_SUBCLASSES),
    ],
    ids=["unreached circle", "each calls the other", "through subclasses"],
)
def test_recursions_that_end(text, definition):
    assert_exact(text, {"f": definition.strip()})


def test_an_endless_recursion_through_subclasses_is_refused():
    with pytest.raises(cex.InputError, match="cannot be seen to end"):
        solving("f > 5", 2, {"f": "max(f(G) for G in subclasses(H))"})


def test_an_order_with_too_many_keys_is_left_to_the_evaluator(monkeypatch):
    monkeypatch.setattr(quantifiers, "MAX_ORDERED", 4)
    ordered = "any(all(r[g] < r[h] for g in H for h in H if g - h) for r in orders(H))"
    assert_exact(f"size <= 3 and not {ordered}")


@pytest.mark.parametrize(
    "text",
    [
        "ues(1/2, size + 1)",
        "not fes(size - vc)",
        "threshold == 2 and star != 2",
        "dual_vc >= 1 and td_min < 2",
    ],
)
def test_matrices(monkeypatch, text):
    monkeypatch.setattr(formula, "NARROW_POINTS", 0)
    assert isinstance(assert_exact(f"size <= 4 and {text}").U, Matrix)


def test_a_name_whose_text_is_too_large_is_judged_whole(monkeypatch):
    monkeypatch.setattr(formula, "NARROW_POINTS", 0)
    monkeypatch.setattr(universes, "MATRIX_BUDGET", 0)
    assert_exact("size <= 3 and unlabeled_compression <= 1")


@pytest.mark.parametrize(
    "text",
    [
        "min(max(len(a | b) for a in H) for b in H) > 1",
        "not any(a < b < c for a in H for b in H for c in H)",
        "not any(a != b and a ^ b in H for a in H for b in H)",
        "sum(1 for a in H for b in H if len(a) > 3) == 0 and size == 2",
    ],
)
def test_joins(monkeypatch, text):
    monkeypatch.setattr(loops, "JOIN_FROM", 0)
    monkeypatch.setattr(loops, "MIN_JOINED_RANGE", 0)
    monkeypatch.setattr(joins, "MIN_ROWS", 0)
    assert_exact(text)
