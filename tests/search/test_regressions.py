"""Queries that once got a wrong answer or an error."""

import subprocess
import sys

import pytest
from brute import all_classes, value

import cexsearch as cex
from cexsearch.api.questions import Question
from cexsearch.files.destination import Destination
from cexsearch.language.parse import parse_query


def witnesses(text, n):
    query = parse_query(text)
    return [H for H in all_classes(n) if value(query, H)]


@pytest.mark.parametrize("text", ["td + size >= 6", "ample + size >= 3"])
def test_a_sum_keeps_the_concepts_that_follow_another_term(text):
    assert cex.find(text, 3).status == "found"
    assert cex.count(text, 3, up_to="nothing") == len(witnesses(text, 3))


def test_concepts_collected_from_different_traces_depend_on_the_order_of_the_points():
    text = "size == 1 and len({g for A in subsets(X, 2) for g in trace(H, A)}) == 3"
    assert witnesses(text, 3)
    assert cex.find(text, 3).status == "found"
    assert cex.count(text, 3, up_to="nothing") == len(witnesses(text, 3))


def test_a_case_that_no_class_reaches_may_have_a_bad_parameter():
    assert cex.find("size >= 2 and uniform(vc - 1)", 4).status == "none"


def test_a_size_bound_allows_many_points_wherever_it_stands():
    assert cex.find("max(len(h) for h in H) >= 2 and size <= 2", 16).status == "found"


def test_iff_takes_the_truth_of_a_python_predicate():
    assert cex.find("size == 2 and iff(many, True)", 2, define={"many": len}).status == "found"


def test_a_class_beyond_the_points_can_be_counted():
    text = "contains(dual(H), {{1}})"
    assert cex.count(text, 1, up_to="nothing") == len(witnesses(text, 1))


def test_a_resumed_case_does_not_take_over_the_cubes_of_another(tmp_path, monkeypatch):
    """Both sides are searched by refinement alone, so they start from the same clauses."""
    monkeypatch.setattr("cexsearch.search.schedule.OPENING", 1)
    question = Question("td(dual(H)) > 5 or td(dual(H)) > 1", 3)
    beside = Destination(tmp_path / "result.json", False, question.blank())
    # A run that is not saved leaves its cubes behind, as one that is killed does.
    assert [question.run(1, None, beside).status for _ in range(2)] == ["found", "found"]


def test_a_matrix_is_counted_with_all_its_rows():
    """Up to renaming and flips, one or two concepts are described by the distance between them."""
    assert cex.count("size <= 2", 11, up_to="flips") == 12


def test_a_collection_takes_its_points_from_its_sets_and_not_from_a_condition():
    text = "size == 4 and maximum({(h if vc(dual(H)) >= 0 else h) for h in H})"
    assert cex.find(text, 3).status == "found"


@pytest.mark.parametrize(
    "edit",
    [{"claim": "vc <= ldim"}, {"values": {"rtd": 7}}, {"scope": {"points": [7]}}],
    ids=lambda edit: next(iter(edit)),
)
def test_verify_fails_a_result_that_contradicts_itself(edit):
    saved = cex.refute("rtd <= 1", "1..3").to_json()
    assert cex.verify(saved)
    assert not cex.verify(saved | edit)


@pytest.mark.parametrize("union", ["intersections(singletons(2)) | H", "H | intersections(singletons(2))"])
def test_a_union_has_the_same_points_in_either_order(union):
    text = f"size == 1 and uniform(1) and not H <= singletons(2) and not maximum({union})"
    result = cex.find(text, 4, proof=True)
    assert result.status == "found" and cex.verify(result)
    assert cex.count(text, 4, up_to="nothing") == 2


def test_a_family_beside_an_unknown_class():
    assert cex.find("size >= 2 and vc <= ldim(H_tail)").status == "found"


def test_a_family_pins_the_points():
    text = "any(shatters(H_tail, h) for h in H if len(h) == 1)"
    assert cex.find(f"size == 1 and {text}", 4).witness.members == {frozenset({3})}
    assert cex.count(f"size == 1 and {text}", 5, up_to="nothing") == 2


@pytest.mark.parametrize(
    ("family", "define"),
    [("tail(3)", {"tail": "lambda k: {{0} | {a + k} for a in N}"}), ("{{0} | {k + 3} for k in N}", {})],
)
def test_a_parameter_does_not_override_a_variable_inside_a_family(family, define):
    values = cex.analyze(family, "shatters({1})", "shatters({3})", define=define, params={"k": 1}).values
    assert list(values.values()) == [False, True]


@pytest.mark.parametrize(
    "words",
    [("analyze", "complement(singletons(5000))", "size"), ("export", "ldim > vc", "--points", "14")],
    ids=lambda words: words[0],
)
def test_what_is_too_large_is_refused_before_it_is_built(words):
    done = subprocess.run(
        [sys.executable, "-m", "cexsearch", *words], capture_output=True, text=True, timeout=30
    )
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
    assert "limit" in done.stderr or "too large" in done.stderr


def test_a_name_that_is_the_whole_body_of_all_keeps_its_value():
    assert cex.find("size == 2 and all(maximum for x in X)", 1).values["maximum"] is True
