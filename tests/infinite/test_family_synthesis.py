"""The search for a family: its witnesses, and the soundness of what it leaves out."""

import random
from itertools import product

import pytest
from brute import plain

from cexsearch.check.evaluate import evaluate
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.grammar import Exhausted, Grammar
from cexsearch.infinite.search import synthesis
from cexsearch.infinite.search.candidates import Candidates
from cexsearch.infinite.search.screen import Screen
from cexsearch.infinite.search.sketch import Sketch
from cexsearch.infinite.search.synthesis import synthesize
from cexsearch.language.parse import parse_query
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.formulas import holds

SMALL = Grammar(atoms=2, constant=1, coefficient=1)


def satisfies(query, family):
    def lookup(name, cls, args):
        return checker.value(cls, name, args) if cls is family else plain(name, cls, args)

    return evaluate(query, family, lookup)


@pytest.mark.parametrize(
    ("text", "atoms"),
    [
        ("dual_vc <= 1 and fes and not ues", 2),
        ("ues and not ees", 2),
        ("fes and not nonuniform", 3),
        ("singleton_closed and ues and not ees", 3),
        ("singleton_closed and fes and not ues", 4),
        ("vc >= vc(warmuth) and shatters({1})", 2),
    ],
)
def test_the_fewest_atoms(text, atoms):
    query = parse_query(text)
    *exhausted, witness = synthesize(query, Grammar())
    assert [(e.atoms, e.undecided) for e in exhausted] == [(size, 0) for size in range(1, atoms)]
    assert 1 + str(witness).count(" and ") + str(witness).count(" or ") == atoms
    assert satisfies(query, Family(str(witness)))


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
    candidates, grid = Candidates(SMALL), [{".x": x, "a": a} for x, a in product(range(9), repeat=2)]

    def relation(formula):
        return frozenset(i for i, values in enumerate(grid) if holds(formula, values))

    single = {relation(atom) for atom in candidates.atoms}
    double = {r for p, q in product(single, repeat=2) for r in (p & q, p | q)} - single
    for size, expected in ((1, single), (2, double)):
        listed = [
            relation(Family(str(candidates.family(s))).parts[0].member) for s in candidates.of_size(size)
        ]
        assert (len(listed), set(listed)) == (len(expected), expected)


@pytest.mark.parametrize(
    "grammar", [Grammar(), Grammar(constant=1, modulus=3), Grammar(constant=0, parameters=2)]
)
def test_the_screen_discards_no_witness(grammar):
    rng, candidates = random.Random(0), Candidates(grammar)
    queries = [
        parse_query(text)
        for text in (
            "fes",
            "fes(2) == ees",
            "not des or vc < 1",
            "implies(singleton_closed, nonuniform) and vc + 1 <= max(closure_vc, 2)",
            "not ees and ldim == threshold",
            "(ues == fes) and not min(vc, ldim) >= 2",
        )
    ]
    screens = [Screen(query) for query in queries]

    def shape(size):
        first = rng.randrange(len(candidates.atoms))
        return first if size == 1 else (rng.choice(["and", "or"]), first, shape(size - 1))

    discarded = 0
    for chosen in (shape(2 + i % 2) for i in range(25)):
        family, grid = candidates.family(chosen), candidates.grid
        sketch = Sketch(grid, *grid.traces(candidates.table(chosen)))
        assert sketch.traces == set(checker.truncate(family, grid.width).masks)
        assert sketch.on_first_points("vc") <= checker.value(family, "vc").value
        for query, screen in zip(queries, screens, strict=True):
            if screen.doubts(sketch) is None:
                discarded += 1
                assert not satisfies(query, family), family
    assert discarded


def test_guesses_change_no_answer(monkeypatch):
    monkeypatch.setattr(Sketch, "level", 0)
    exhausted, witness = synthesize(parse_query("ues and not ees"), SMALL)
    assert exhausted.atoms == 1
    assert satisfies(parse_query("ues and not ees"), witness)


@pytest.mark.parametrize(
    "text", ["rtd > 1", "fes and des(1/2)", "vc(dual(H)) > 1", "all(len(h) > 1 for h in H)"]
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
    assert "109 atoms" in next(synthesize(query, Grammar(parameters=2, modulus=4), 0))
    items = list(synthesize(query, SMALL, 0))
    assert [item for item in items if not isinstance(item, str)] == list(synthesize(query, SMALL))
    exhausted = next(item for item in items if isinstance(item, Exhausted))
    n = exhausted.candidates
    assert items[items.index(exhausted) - 1] == f"families with 1 atom: {n} tried, of {n} listed so far"
