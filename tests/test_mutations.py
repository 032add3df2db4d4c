"""The brute-force tests have teeth: each passes as it is, and fails once a fault is planted."""

from dataclasses import replace

import pytest
import test_definitions
import test_encodings
import test_random_queries
from brute import plain

from cexsearch.check import evaluate
from cexsearch.definitions import REGISTRY, teaching
from cexsearch.encoders import formula, refinement, shattering, symmetry, trends
from cexsearch.encoders.moves import Move
from cexsearch.encoders.registry import LITERALS
from cexsearch.search import rewrite


@pytest.fixture
def caught(monkeypatch):
    """Takes a test and its arguments, and then what to plant. Faults reach this process only, so the searches
    that a test hands to a worker stay right."""

    def run(test, args, where, name, fault):
        test(*args)
        plain.cache_clear()
        (monkeypatch.setitem if isinstance(where, dict) else monkeypatch.setattr)(where, name, fault)
        with pytest.raises(AssertionError):
            test(*args)

    yield run
    plain.cache_clear()


@pytest.mark.parametrize(
    ("name", "fact", "wrong"),
    [
        ("threshold", "flips", True),
        ("td_min", "trend", 1),
        ("hollow_star", "repeats", True),
        ("ldim", "span", lambda k: k - 1),
        ("star", "most", lambda n, size: min(n, size.bit_length() - 1)),
    ],
)
def test_a_wrong_invariance_or_bound(caught, name, fact, wrong):
    entry = replace(REGISTRY[name], **{fact: wrong})
    caught(test_definitions.test_declared_invariances_and_bounds, [name], REGISTRY, name, entry)


def test_a_wrong_encoding(caught):
    caught(test_encodings.test_encoding, ["star", "cube of 3"], LITERALS, "star", shattering.eluder)


def test_a_refinement_clause_that_excludes_too_much(caught):
    def with_a_smaller_class(U, masks, moves, length):
        return [frozenset(masks), frozenset(sorted(masks)[1:])]

    caught(test_encodings.test_encoding, ["rtd", "cube of 3"], refinement, "_copies", with_a_smaller_class)


def test_a_wrong_trend(caught):
    caught(test_random_queries.test_every_step_on_three_points, ["not antichain"], trends.SIGNS, "not", (1,))


def test_a_move_that_the_query_does_not_allow(caught):
    test = test_random_queries.test_every_step_on_three_points
    caught(test, ["{0} in H"], symmetry.Invariance, "allows", lambda self, move: not move.flips)


def test_a_move_that_takes_samples_to_the_wrong_place(caught):
    def forgetting_the_pattern(move, A, p):
        return move.set(A), p & move.set(A)

    test = test_random_queries.test_symmetry_breaking_keeps_a_class_of_every_orbit
    caught(test, ["vc <= 2", 4, True], Move, "sample", forgetting_the_pattern)


def test_two_orders_in_one_formula(caught):
    def also_from_the_other_end(c, order, image):
        symmetry.lex_leader(c, order, image)
        symmetry.lex_leader(c, order[::-1], image[::-1])

    test = test_random_queries.test_symmetry_breaking_keeps_a_class_of_every_orbit
    caught(test, ["vc <= 2", 4, True], formula, "lex_leader", also_from_the_other_end)


def test_a_rewrite_without_its_condition(caught):
    test = test_random_queries.test_rewrites_keep_exactly_the_existence_of_a_witness
    caught(test, ["vc * 3 == size"], rewrite, "trend", lambda *_: -1)


def test_a_wrong_line_in_a_plain_definition(caught):
    def one_sided(h, concepts):
        return [g - h or h - g for g in concepts if g != h]

    caught(test_definitions.test_definition_word_for_word, ["td"], teaching, "_differences", one_sided)


def test_a_wrong_line_in_the_checker(caught):
    test = test_random_queries.test_every_step_on_three_points
    caught(
        test, ["any(a <= b and a != X for a in H for b in H)"], evaluate.ON_SETS, "subset", frozenset.__lt__
    )
