"""Properties of families: z3, the automata, known values and the finite definitions all agree."""

import json
import random
from contextlib import suppress

import pytest
import z3
from brute import value_of

from cexsearch.infinite.check import families as checker
from cexsearch.infinite.smt import decide, separability
from cexsearch.infinite.smt.sentences import Sentences
from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE, to_json
from cexsearch.model.trees import Tree

COLUMNS = ("vc", "dual_vc", "ldim", "singleton_closed", "ees", "ues", "nonuniform", "fes")
QUESTIONS = [(name, ()) for name in (*COLUMNS, "threshold", "closure_vc")] + [("fes", (2,))]
PLANE = "(x, y) for x in N for y in N"
KNOWN = {
    "H_spr": (1, 2, 1, True, False, True, True, True),
    "H_pairs": (1, 2, 1, False, False, True, True, True),
    "H_tail": (1, 1, INFINITE, False, False, False, True, True),
    "H_bin": (1, 2, INFINITE, False, False, False, False, True),
    "{{x for x in N if a <= x <= b} for a in N for b in N if a <= b}": (2, 2, INFINITE, *[True] * 5),
    "{N - {a} for a in N}": (1, 1, 1, *[False] * 5),
    f"{{{{(0, 0)}} | {{{PLANE} if x == a}} for a in N if a >= 1}}": (1, 2, 1, False, False, True, True, True),
    # These two need the forms x - y and x + y in the window.
    f"{{{{(0, 0)}} | {{{PLANE} if x == y + a}} for a in N if a > 0}}": (
        1,
        2,
        1,
        False,
        False,
        True,
        True,
        True,
    ),
    f"{{{{(0, 0)}} | {{{PLANE} if x + y >= a}} for a in N}}": (
        1,
        1,
        INFINITE,
        False,
        False,
        False,
        True,
        True,
    ),
    # Ladders of any length, but no infinite one.
    "{{0} | {x for x in N if a <= x <= 2*a} for a in N}": (2, 2, INFINITE, *[False] * 5),
}


@pytest.mark.parametrize("text", KNOWN)
def test_known_values(text):
    family = Family(text)
    for name, expected in zip(COLUMNS, KNOWN[text], strict=True):
        finding, confirmed = decide.checked(family, name)
        assert (finding.value, confirmed) == (expected, True), name
        assert checker.value(family, name).value == expected, name
        assert finding.sentence.format(**finding.certificate)
        json.dumps(to_json(finding.certificate))


def random_family(rng, dimension, parameters, bounded=False):
    def term():
        a = rng.choice(parameters)
        return rng.choice([str(rng.randrange(4)), a, a, f"{a} + {rng.randint(1, 2)}", f"2*{a}"])

    def condition(size):
        if size > 1:
            left = rng.randrange(1, size)
            return f"({condition(left)} {rng.choice(['and', 'or'])} {condition(size - left)})"
        form = rng.choice(["x"] if dimension == 1 else ["x", "y", "x + y", "x - y"])
        if rng.random() < 0.2:
            return f"({form}) % 2 == ({term()}) % 2"
        return f"{form} {rng.choice(['<=', '>=', '>=', '==', '==', '!='])} {term()}"

    points = "x for x in range(6)" if bounded else "x for x in N" if dimension == 1 else PLANE
    anchor = rng.choice(["", "{0} | " if dimension == 1 else "{(0, 0)} | "])
    loops = " ".join(f"for {a} in N" for a in parameters) + rng.choice(["", " if a >= 1"])
    listed = rng.choice(["", "", " | {{1}, {0, 2}}" if dimension == 1 else " | {{(1, 0)}}"])
    return Family(f"{{{anchor}{{{points} if {condition(rng.randint(1, 3))}}} {loops}}}{listed}")


@pytest.mark.parametrize("seed", range(12))
def test_z3_and_the_automata_agree_and_so_do_the_two_forms_of_fes(seed):
    family = random_family(random.Random(seed), *[(1, "a"), (1, "ab"), (2, "a")][seed % 3])
    compared = 0
    for name, args in QUESTIONS:
        with suppress(Undecided):
            second = checker.value(family, name, args, budget=1_000_000).value
            assert decide.value(family, name, args).value == second, (family, name)
            compared += 1
    assert compared >= 3
    assert (separability.trace_violation(Sentences(family)) is None) == decide.value(family, "fes").value


@pytest.mark.parametrize("seed", range(5))
def test_a_family_on_six_points_has_the_values_of_the_finite_class(seed):
    family = random_family(random.Random(seed), 1, "ab"[: 1 + seed % 2], bounded=True)
    finite = checker.truncate(family, 7)  # one more point stands for all the unused ones
    for name, args in [*QUESTIONS, ("fes", (3,)), ("shatters", (frozenset({1, 3}),))]:
        assert decide.checked(family, name, args)[0].value == value_of(name, finite, args), name


def test_graded_fes_stops_at_its_own_k():
    # S = {0} can avoid any two of 1, 2, 3, and not all three.
    family = Family("{{0, a} for a in N if 1 <= a <= 3}")
    for value in (decide.value, checker.value):
        assert [value(family, "fes", (k,)).value for k in (0, 1, 2, 3, 50)] == [
            True,
            True,
            True,
            False,
            False,
        ]
    assert separability.graded_violation(Sentences(family), 3) == ({0}, {1, 2, 3})


def test_reasons():
    gap = decide.value(Family("H_spr"), "ees").certificate
    assert gap == {"S": {1, 2}, "closure": "{1, 2}"}
    spread = decide.value(Family("H_spr"), "des").certificate["spread"]
    assert list(map(str, spread)) == ["{1, 2, 3}", "{1, 2, 4}", "{1, 2, 5}"]
    failure = decide.value(Family("{N - {a} for a in N}"), "fes").certificate
    assert (len(failure["S"]), len(failure["F"] - failure["S"])) == (1, 2)


def test_given_points_and_trees():
    columns = Family(f"{{{{{PLANE} if x == a}} for a in N}}")
    cases = [
        (columns, "shatters", frozenset({(3, 4)}), True),
        (columns, "shatters", frozenset({(3, 4), (5, 4)}), False),
        (Family("H_tail"), "shatters", frozenset(range(3, 60)), False),
        (Family("H_tail"), "shatters_tree", Tree(5, Tree(6, None, None), Tree(4, None, None)), True),
        (Family("H_tail"), "shatters_tree", Tree(5, Tree(4, None, None), None), False),
        (Family("H_tail"), "shatters_tree", None, True),
    ]
    for family, name, given, expected in cases:
        finding, confirmed = decide.checked(family, name, (given,))
        assert (finding.value, confirmed) == (expected, True)


def test_a_large_finite_value_is_not_taken_for_an_infinite_one():
    strip = Family(f"{{{{{PLANE} if x <= a}} for a in N if a <= 7}}")
    assert [decide.checked(strip, name)[0].value for name in ("threshold", "ldim")] == [8, 3]
    assert decide.checked(Family("{N - {a} for a in N if a <= 5}"), "closure_vc")[0].value == 5
    assert decide.checked(Family("{N - {a} for a in N}"), "closure_vc")[0].value == INFINITE


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("fes", {"S": [1, 2], "F": [3, 4]}),
        ("ues", {"S": [1, 2], "N": 5}),
        ("singleton_closed", {"S": [1, 2]}),
        ("vc", {"shattered": [3, 4]}),
        ("ldim", {"u": 1, "v": 1, "part": 1}),
        ("dual_vc", {"concepts": "nonsense"}),
    ],
)
def test_a_wrong_hint_changes_nothing(name, hint):
    family = Family("H_spr")
    assert checker.value(family, name, (), hint).value == checker.value(family, name).value
    with pytest.raises(InternalError):
        checker.value(family, name, (), hint, strict=True)


def test_a_value_beyond_the_checker_rests_on_the_solver(monkeypatch):
    monkeypatch.setattr(decide, "CONFIRMING", 10)
    finding, confirmed = decide.checked(Family("H_bin"), "fes")
    assert (finding.value, confirmed) == (True, False)


def test_unknown_from_z3_is_no_verdict(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda solver: z3.unknown)
    with pytest.raises(Undecided):
        decide.value(Family("H_bin"), "ues")
    assert decide.checked(Family("H_bin"), "ues")[0].value is False


def test_a_wrong_answer_from_z3_is_caught(monkeypatch):
    monkeypatch.setattr(separability, "violation", lambda *args: None)
    with pytest.raises(InternalError):
        decide.checked(Family("H_bin"), "ues")


@pytest.mark.parametrize(
    ("name", "args"), [("rtd", ()), ("des", (0.5,)), ("shatters", (frozenset({(1, 2)}),))]
)
def test_other_questions_are_refused(name, args):
    for value in (decide.value, checker.value):
        with pytest.raises(InputError):
            value(Family("H_spr"), name, args)
