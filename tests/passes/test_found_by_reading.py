"""Side conditions of the passes that random queries do not reach."""

import pytest

import cexsearch as cex
from cexsearch.language.operators.loops import Exists, Loop
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.tree import TRUE, H, Var
from cexsearch.language.types import POINTS
from cexsearch.model.errors import InputError
from cexsearch.search.solving import new_setting

#: A copy at the end never changes it, but a copy in the middle does.
LATE = """@repeats
def late(H):
    return points >= 3 and all((0 in h) == (1 in h) != (2 in h) for h in H)"""
#: The formula is negative at 0.
SPANNED = """@repeats
@span(9 * k - 8)
def zero(H):
    return vc - min(vc, ldim)"""
#: The formula does not grow with k: one point shows a 2, and it takes two to show a 1.
UNEVEN = """@repeats
@span(3 - k)
def uneven(H):
    if any(given(H, {x}, {}) and given(H, {x}, {x}) for x in X):
        return 2
    return 1 if any(h and X - h for h in H) else 0"""
DEFINE = {"late": LATE, "zero": SPANNED, "uneven": UNEVEN}


@pytest.mark.parametrize(
    "query",
    [
        "size <= 1 and late",
        "size <= 2 and any(given(H, A, A) and any(points(G) == 3 for G in classes(A)) for A in subsets(X, 1))",
        "size <= 4 and vc >= 2 and zero >= 0",
        "size <= 1 and uneven % 2 >= 1",
    ],
)
def test_few_concepts_keep_the_points_that_they_need(query):
    assert cex.find(query, 3, define=DEFINE).status == "found"


@pytest.mark.parametrize(
    "query",
    [
        "comb(-inf, vc) == 0",
        "size <= 8 and sum(inf if 0 in h else -inf for h in H) > 0",
        "any(k > 2 for k in range(inf if vc > 1 else 2))",
    ],
)
def test_a_step_with_no_value_at_infinity_is_refused_with_a_class(query):
    with pytest.raises(InputError, match="That happens on the class"):
        cex.find(query, 2)


def test_an_endless_recursion_that_is_never_reached_does_no_harm():
    define = {"ping": "ping({h for h in H})"}
    assert cex.find("size <= 2 and vc >= 1 and td <= 0 and ping", 3, define=define).status == "none"


def test_a_small_move_against_a_declared_trend_is_noticed():
    with pytest.raises(InputError, match="@grows, but"):
        cex.find("f >= 9", 4, define={"f": "@grows\ndef f(H):\n    return td_min"})


def test_a_span_is_checked_below_the_value_too():
    define = {"f": "@span(4 if k >= 2 else 1)\ndef f(H):\n    return 2 if vc >= 2 else 0"}
    with pytest.raises(InputError, match="@span"):
        cex.find("f >= 1", 4, define=define)


def test_a_renamed_loop_variable_captures_nothing():
    h, other, g = (Var(id, POINTS) for id in ("h#0", "h#0'", "g#1"))
    statement = Exists(Equal(g, other), Loop(h, H, TRUE))
    assert statement.substitute({g.id: h}).free == {H.id, h.id, other.id}


def test_a_failed_guess_leaves_the_callers_set_of_trusted_facts_in_use():
    facts = new_setting().facts
    held = facts.trusted
    facts.supposing("key", [True], lambda: facts.trusted.add("under the guess"), False)
    held.add("afterwards")
    assert facts.trusted == {"afterwards"}
