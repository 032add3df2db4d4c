"""The search for a family: its witnesses, and the soundness of what it leaves out."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest
from brute import plain

from cexsearch.check.evaluate import evaluate
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.grammar import Exhausted, Grammar
from cexsearch.infinite.search import sketches, synthesis
from cexsearch.infinite.search.candidates import Candidate, candidates_of
from cexsearch.infinite.search.conditions import Conditions
from cexsearch.infinite.search.glance import Glance
from cexsearch.infinite.search.screen import Screen
from cexsearch.infinite.search.synthesis import synthesize
from cexsearch.language.parse import parse_query
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family

SMALL = Grammar(atoms=2, constant=1, coefficient=1, guards=0, concepts=0)
TINY = Grammar(atoms=2, constant=0, offset=0, coefficient=1, modulus=1, concepts=0)


def satisfies(query, family):
    def lookup(name, cls, args):
        return checker.value(cls, name, args) if isinstance(cls, Family) else plain(name, cls, args)

    return evaluate(query, family, lookup)


@pytest.mark.parametrize(
    ("text", "atoms"),
    [
        ("dual_vc <= 1 and fes and not ues", 2),
        ("vc >= vc(warmuth) and shatters({1})", 2),
        ("antichain and not intersection_closed and all(len(h) == 2 for h in H)", 2),
    ],
)
def test_the_fewest_atoms(text, atoms):
    query = parse_query(text)
    *exhausted, witness = synthesize(query, Grammar(guards=0, concepts=0))
    assert [(e.atoms, e.undecided) for e in exhausted] == [(size, 0) for size in range(1, atoms)]
    assert 1 + str(witness).count(" and ") + str(witness).count(" or ") == atoms
    assert satisfies(query, Family(str(witness)))


def test_a_witness_with_finite_concepts_beside_it(monkeypatch):
    monkeypatch.setattr(synthesis, "FEW_TO_DECIDE", 100)
    query = parse_query("singleton_closed and fes and not nonuniform")
    *exhausted, witness = synthesize(query, Grammar(constant=1, offset=0, coefficient=1, guards=0))
    assert satisfies(query, witness) and str(witness).startswith("{{0}, {1}} | ")
    assert [e.atoms for e in exhausted] == [1, 2][: len(exhausted)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("H_spr", "singleton_closed and ues and not ees and vc == 1 and dual_vc == 2 and ldim == 1"),
        ("H_pairs", "not singleton_closed and ues and uniform(2) and antichain and ldim == 1"),
        ("H_tail", "not singleton_closed and nonuniform and not ues and union_closed and star == 2"),
        ("H_bin", "not singleton_closed and fes and not nonuniform and vc == 1 and dual_vc == 2"),
    ],
)
def test_each_named_family_is_found_again_from_its_properties(name, text):
    query = parse_query(text)
    *_, witness = synthesize(query, Grammar(guards=0, concepts=0))
    assert satisfies(query, Family(name)) and satisfies(query, witness)


def test_a_guard_is_needed_to_leave_out_a_concept():
    query = parse_query("{0} not in H and size == inf and uniform(1)")
    assert all(isinstance(step, Exhausted) for step in synthesize(query, replace(TINY, guards=0)))
    *_, witness = synthesize(query, TINY)
    assert str(witness) == "{{x for x in N if x == a} for a in N if a != 0}"


@pytest.mark.parametrize(
    ("sketch", "text"),
    [
        ("{{0}} | {{0} | {x for x in N if ...} for a in N}", "vc == 1 and star >= 3"),
        ("{{x for x in N if ...} for k in N if ...}", "size == inf and uniform(1) and {0} not in H"),
        ("{{x for x in Z if ...} for a in Z}", "star == 2 and ldim == inf and -1 in X"),
        ("{{(x, y) for x in N for y in N if ...} for a in N}", "antichain and size == inf"),
        ("{{2 * x for x in N if ...} for a in N}", "ldim == inf"),
    ],
)
def test_sketches(sketch, text):
    query = parse_query(text)
    *_, witness = synthesize(query, replace(TINY, sketch=sketch))
    assert satisfies(query, witness)
    assert re.fullmatch(".+".join(map(re.escape, sketch.split("..."))), str(witness))


def test_a_sketch_on_z_tells_apart_conditions_that_agree_on_n():
    sketch = "{{x for x in Z if ...} for a in N}"
    *_, witness = synthesize(
        parse_query("all(0 in h and 1 in h and -1 not in h for h in H)"), replace(TINY, sketch=sketch)
    )
    assert "x >= 0" in str(witness)


def test_a_narrow_grammar_has_no_witness_and_a_wider_one_has():
    query = parse_query("vc >= 2 and ees and ldim > 5")
    assert all(isinstance(step, Exhausted) for step in synthesize(query, SMALL))
    *_, witness = synthesize(query, Grammar(atoms=2, constant=0, coefficient=1, modulus=1, parameters=2))
    assert satisfies(query, witness)


def test_the_grammar_has_42_atoms_and_refuses_bad_options():
    assert len(set(Grammar().atom_texts())) == 42
    assert "42 atoms" in Grammar().describe()
    with pytest.raises(InputError, match="`atoms`"):
        Grammar(atoms=0)


def test_formulas_are_merged_only_when_they_are_equivalent():
    conditions, grid = Conditions(SMALL, ["x"], ["a"]), list(product(range(9), repeat=2))

    def relation(text):
        return frozenset(filter(eval(f"lambda pair: (lambda x, a: {text})(*pair)"), grid))

    single = set(map(relation, conditions.texts))
    double = {r for p, q in product(single, repeat=2) for r in (p & q, p | q)} - single
    for size, expected in ((1, single), (2, double)):
        listed = [relation(conditions.text(shape)) for shape in conditions.of_size(size)]
        assert (len(listed), set(listed)) == (len(expected), expected)


@pytest.mark.parametrize(
    "grammar",
    [
        Grammar(),
        Grammar(constant=1, modulus=3),
        Grammar(constant=0, parameters=2),
        Grammar(sketch="{{1}, {0, 3}} | {{4} ^ {x for x in N if not ...} for k in N if k % 2 == 0 or ...}"),
    ],
)
def test_the_screen_discards_no_witness(grammar):
    rng, candidates = random.Random(0), candidates_of(grammar)
    queries = [
        parse_query(text)
        for text in (
            "fes",
            "fes(2) == ees",
            "not des or vc < 1",
            "implies(singleton_closed, nonuniform) and vc + 1 <= max(closure_vc, 2)",
            "not ees and ldim == threshold",
            "intersection_closed or (union_closed and star < 3)",
            "(ues == fes) and not min(vc, ldim) >= 2",
        )
    ]
    screens = [Screen(query) for query in queries]

    def shape(conditions, size):
        first = rng.randrange(len(conditions.atoms))
        return first if size == 1 else (rng.choice(["and", "or"]), first, shape(conditions, size - 1))

    discarded, (conditions, guards) = 0, candidates.sketch.conditions
    for i in range(8):
        listed = () if grammar.sketch or i % 3 else rng.choice(list(grammar.listings()))
        chosen = Candidate((shape(conditions, 2 + i % 2), shape(guards, 1)), listed)
        family, width = Family(candidates.text(chosen)), candidates.scales.width
        glance = Glance(candidates.scales, candidates.traces(chosen))
        assert glance.is_complete and glance.traces == set(checker.truncate(family, width).masks)
        assert checker.truncate(candidates.family(chosen), width + 9) == checker.truncate(family, width + 9)
        assert glance.on_first_points("vc") <= checker.value(family, "vc").value
        for query, screen in zip(queries, screens, strict=True):
            if screen.doubts(glance) is None:
                discarded += 1
                assert not satisfies(query, family), family
    assert discarded


def test_with_only_some_traces_none_is_taken_to_be_missing(monkeypatch):
    monkeypatch.setattr(sketches, "AT_FIRST", 0)
    candidates = candidates_of(SMALL)
    lacking = Candidate((candidates.sketch.conditions[0].texts.index("x != a"), None))
    screen = Screen(parse_query("fes or intersection_closed"))
    assert screen.doubts(Glance(candidates.scales, candidates.traces(lacking)))
    candidates.complete()
    assert screen.doubts(Glance(candidates.scales, candidates.traces(lacking))) is None


def test_guesses_change_no_answer(monkeypatch):
    monkeypatch.setattr(Glance, "level", 0)
    exhausted, witness = synthesize(parse_query("ues and not ees"), SMALL)
    assert exhausted.atoms == 1
    assert satisfies(parse_query("ues and not ees"), witness)


@pytest.mark.parametrize(
    "text", ["rtd > 1", "fes and des(1/2)", "vc(trace(H, {0})) > 1", "all(len(h) % 2 == 0 for h in H)"]
)
def test_what_cannot_be_decided_is_refused(text):
    with pytest.raises(InputError):
        next(synthesize(parse_query(text), SMALL))


def test_candidates_that_z3_alone_rules_out_are_counted(monkeypatch):
    query, grammar = parse_query("vc >= 2"), Grammar(atoms=1, constant=0, coefficient=1, modulus=1)
    [exhausted] = synthesize(query, grammar)
    assert exhausted.by_solver == 0
    monkeypatch.setattr(synthesis, "SCREENING", 0)
    [exhausted] = synthesize(query, grammar)
    assert 0 < exhausted.by_solver <= exhausted.candidates
    assert exhausted.undecided == 0


def test_progress_comes_before_any_work_and_as_it_goes():
    query = parse_query("ues and not ees")
    assert "0 tried" in next(synthesize(query, Grammar(parameters=2, modulus=4), 0))
    items = list(synthesize(query, SMALL, 0))
    assert [item for item in items if not isinstance(item, str)] == list(synthesize(query, SMALL))
    exhausted = next(item for item in items if isinstance(item, Exhausted))
    n = exhausted.candidates
    assert items[items.index(exhausted) - 1] == f"families with 1 atom: {n} tried, of {n} listed so far"
