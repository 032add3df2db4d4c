"""z3 and the automata take turns, and an answer says what it rests on."""

import subprocess
import sys
from functools import partial

import pytest

from cexsearch.infinite.check import families as checker
from cexsearch.infinite.check.examples import with_example
from cexsearch.infinite.smt import decide
from cexsearch.infinite.smt.sentences import Sentences
from cexsearch.infinite.smt.turns import Overtaken, Turn, Turns
from cexsearch.infinite.trust import by_solver_alone, rests_on
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.model.family import RULED_NAMES, Family
from cexsearch.model.findings import Finding, to_json
from cexsearch.model.trees import Tree
from cexsearch.solve import smt


def stuck(asked, *_, patience, **__):
    asked.append(patience)
    raise Undecided("stuck")


def test_a_large_modulus_is_left_to_the_automata():
    family = Family("{{0} | {x for x in N if x >= a and x % 20 == a % 20} for a in N}")
    finding, confirmed = decide.checked(family, "fes")
    assert (finding.value, confirmed) == (True, True)


@pytest.mark.parametrize("name", RULED_NAMES)
def test_a_stuck_z3_gets_only_its_head_start(name, monkeypatch):
    family, asked = Family("H_bin"), []
    args = {"shatters": (frozenset({3}),), "shatters_tree": (Tree(3, None, None),)}.get(name, ())
    expected = decide.value(family, name, args).value
    monkeypatch.setattr(smt, "solve", partial(stuck, asked))
    finding, confirmed = decide.checked(family, name, args)
    assert (finding.value, confirmed, asked) == (expected, True, [decide.HEAD_START])


def test_z3_goes_on_when_the_automata_are_stuck_too():
    log = []

    def automata(budget):
        log.append(f"automata {budget}")
        raise Undecided("stuck")

    def solve(seconds):
        log.append(f"z3 {seconds}")
        if seconds < 60:
            raise Undecided("stuck")
        return {"x": 1}

    assert Turns(automata, [Turn(1, 10), Turn(1, 20)]).run(solve, 60) == {"x": 1}
    assert log == ["z3 1", "automata 10", "z3 1", "automata 20", "z3 60"]


def test_many_quick_sentences_use_up_the_head_start():
    turns = Turns(lambda _: Finding(7), [Turn(0, 10)])
    with pytest.raises(Overtaken):
        turns.run(lambda _: {}, 1)


def test_z3_is_compared_with_the_checker_on_a_witness(monkeypatch):
    monkeypatch.setattr(decide, "value", lambda *_: Finding(5))
    with pytest.raises(InternalError):
        decide.twice(Family("H_bin"), "vc")


@pytest.mark.parametrize(
    "text",
    [
        "{N - {a} for a in N}",
        "{{0, 1, 2}, {0, 1, 3}} | {{0, 4 + a, 9} for a in N}",
        "{{(0, 0), (a, 1)} for a in N if a <= 2}",
    ],
)
def test_the_automata_name_the_sets_that_show_a_value(text):
    family = Family(text)
    say = Sentences(family)
    vc, fes = (with_example(family, name, checker.value(family, name)) for name in ("vc", "fes"))
    assert len(vc.certificate["shattered"]) == vc.value
    assert decide.value(family, "shatters", (vc.certificate["shattered"],)).value
    S, F = fes.certificate["S"], fes.certificate["F"]
    assert say.find_concept(S, F) is None
    assert all(say.find_concept(S, F - {f}) for f in F)
    assert checker.value(family, "fes", (), to_json(fes.certificate), strict=True).value is False


def test_one_rule_for_two_names_is_no_evidence():
    assert any("no evidence that they agree" in line for line in rests_on({"des", "ues"}))
    assert any(
        "no evidence that they are finite together" in line for line in rests_on({"ldim", "threshold"})
    )
    assert any("no evidence for these implications" in line for line in rests_on({"ues", "fes"}))
    assert not any("no evidence" in line for line in rests_on({"des", "ldim"}))


def test_each_name_with_a_rule_of_its_own_says_so():
    plain = {"vc", "dual_vc", "closure_vc", "shatters", "shatters_tree", "singleton_closed"}
    assert rests_on(plain, searched=True) == []
    for name in {*RULED_NAMES, "fes(k)"} - plain:
        assert any(f"`{name}`" in line and "not peer reviewed" in line for line in rests_on({name})), name
    assert set(rests_on({"fes"})) < set(rests_on({"fes"}, searched=True))


def test_the_count_of_candidates_that_rest_on_z3():
    assert by_solver_alone(0) == []
    assert by_solver_alone(1200)[0].startswith("1,200 candidates were ruled out by z3 alone")


def test_saying_what_an_answer_rests_on_loads_no_solver():
    code = "import sys, cexsearch.infinite.trust; print('z3' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
