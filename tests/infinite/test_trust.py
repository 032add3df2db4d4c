"""An answer about families says which rules it took on trust."""

import pytest

import cexsearch as cex
from cexsearch.infinite.grammar import Exhausted
from cexsearch.infinite.trust import GRADED, by_solver_alone, rests_on
from cexsearch.workers.crew import Crew


def test_a_search_of_families_says_what_it_rests_on(command):
    words = ["find", "des and not ues", "--infinite", "--atoms", 1]
    saved = command(*words, "--json").json
    assert saved["status"] == "none" and saved["rests_on"] == rests_on({"des", "ues"}, searched=True)
    assert "rests on: Bounded windows decide `ues` and `des`" in command(*words).out


def test_candidates_that_z3_alone_ruled_out_are_counted(monkeypatch):
    sizes = [Exhausted(1, 9, 0, 2), "a line of progress", Exhausted(2, 9, 0, 3)]
    monkeypatch.setattr(Crew, "stream", lambda *_: sizes)
    assert cex.find("vc < 0", infinite=True).rests_on == by_solver_alone(5)


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("fes(H_spr) and ldim >= 1", {"fes"}),
        ("fes and ldim >= 1", set()),
        ("ldim(truncate(H_spr, 4)) > 0", set()),
    ],
)
def test_a_finite_search_rests_only_on_what_it_asks_of_a_fixed_family(query, names):
    assert cex.find(query, 2).rests_on == rests_on(names)


def test_an_analysis_of_a_family_says_what_it_rests_on():
    analysis, sentences = cex.analyze("H_spr", "fes(1)", "vc"), rests_on({GRADED})
    assert analysis.to_json()["rests_on"] == sentences
    assert f"rests on: {sentences[0]}" in repr(analysis) and sentences[0] in analysis._repr_html_()
    assert cex.analyze("cube(2)", "fes", "ldim").rests_on == []
