"""Duals with repeated concepts, smallest sets, and the texts and messages at the edge of what families allow."""

import random
from itertools import combinations
from types import SimpleNamespace

import pytest
from first_order import by_automata, by_z3

import cexsearch as cex
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.check.deciding import Deciding
from cexsearch.infinite.grammar import Grammar
from cexsearch.infinite.smt import decide
from cexsearch.infinite.smt.turns import Turns
from cexsearch.language.parse import parse
from cexsearch.language.presburger.hollow import may_have_hollow_star
from cexsearch.language.presburger.sets import class_of
from cexsearch.language.presburger.work import writing
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE
from cexsearch.search.find import DESCRIBING, Search
from cexsearch.search.values import values
from cexsearch.show.families import picture

SINGLETONS = "{{a} for a in N}"
PREFIXES = "{{x for x in N if x <= a} for a in N}"
PAIRS = "{{(a, 0)} for a in N}"


def answer(family, text):
    _, (_, value, reason, *_) = values(Family(family), {text: parse(text)})
    return value, reason


def test_a_dual_has_only_the_first_name_of_a_point():
    dual = "dual({{a} for a in N if a <= 1} | {{0, 1} for a in N})"
    assert answer(dual, "points")[0] == 3
    for text in ("5 in X", "shatters({5})", "shatters_tree([5, None, None])", "any(5 in h for h in H)"):
        assert answer(dual, text)[0] is False
    assert answer(dual, "any(len(h) == 2 and 0 in h for h in H)") == (True, "it holds at h = {0, 1}")
    assert ", ...}" not in picture(Family(dual))


@pytest.mark.parametrize(
    ("family", "first", "later"),
    [
        ("{range(a, b) for a in N for b in N}", "(0, 0)", "(1, 1)"),
        ("{{min(a, 500)} for a in N}", "500", "501"),
    ],
)
def test_a_later_name_that_is_still_shown_is_refused_and_marked(family, first, later):
    assert answer(f"dual({family})", f"{first} in X")[0] is True
    with pytest.raises(InputError, match="not a point of this dual"):
        answer(f"dual({family})", f"shatters({{{later}}})")
    assert "count once" in answer(f"dual({family})", "any(h for h in H)")[1]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("{{X for X in N if X <= a} for a in N}", PREFIXES),
        ("{{x for x in N if x <= H} for H in N}", PREFIXES),
        ("{{min(min, 2)} for min in N}", "{{min(a, 2)} for a in N}"),
        ("{{} for a in N} | " + PAIRS, "{{}} | " + PAIRS),
        (PAIRS + " | {{} | set() for a in N}", "{{}} | " + PAIRS),
        ("{{}} | {{} for a in N} | " + PAIRS, "{{}} | " + PAIRS),
    ],
)
def test_texts_that_saved_files_may_hold(written, plain):
    assert cex.truncate(Family(Family(written).text), 3) == cex.truncate(Family(plain), 3)
    assert parse(f"vc({written})").args[0].value == Family(written)


@pytest.mark.parametrize(
    ("family", "text", "expected"),
    [
        ("{{}} | " + SINGLETONS, "td", INFINITE),
        ("{{}} | " + SINGLETONS, "td_min", 1),
        (SINGLETONS, "td", 1),
        (SINGLETONS, "hitting_number", INFINITE),
        ("{{0}, {1}} | {{2, a} for a in N}", "hitting_number", 3),
        (SINGLETONS, "distinguishing_range", INFINITE),
        ("{{a % 3} for a in N}", "distinguishing_range", 2),
        (SINGLETONS, "hollow_star", 2),
        ("{{a} for a in N if a <= 2}", "hollow_star", 3),
        # No box has this property, and yet a set does.
        (SINGLETONS, "min(len(A) for A in subsets(X) if 1 in A and 0 not in A)", 1),
        (PREFIXES, "min(-len(h) for h in H)", -INFINITE),
        (PREFIXES, "max(len(A) for A in subsets(X) if len(A) == 6)", 6),
    ],
)
def test_values_by_each_decider(family, text, expected):
    assert by_automata(text, Family(family)) == by_z3(text, Family(family)) == expected


@pytest.mark.parametrize("seed", range(6))
def test_the_bound_on_hollow_stars_against_brute_force(seed):
    subsets = [set(A) for k in range(4) for A in combinations(range(3), k)]
    concepts = random.Random(seed).sample(subsets, 5)
    family = Family("{" + ", ".join(str(h or {}) for h in concepts) + "}")
    with writing():
        is_possible = Deciding(10**7).formula(may_have_hollow_star(class_of(family), 3)).satisfiable
    assert is_possible == (by_automata("hollow_star", cex.ConceptClass(concepts, 3)) >= 3)


def test_a_number_that_keeps_rising_is_given_up_with_its_lower_bound():
    family = Family("{range(a, 2*a) for a in N}")
    with pytest.raises(Undecided, match="it is at least 3; "):
        decide.value(family, "star", turns=Turns(lambda budget: checker.value(family, "star"), []))


def test_a_slow_name_leaves_the_other_values_of_a_witness():
    def stream_for(seconds, task, witness, nodes, lenient):
        if "star" in nodes:
            crew.elapsed += DESCRIBING
            return []
        return values(witness, nodes, lenient)

    crew = SimpleNamespace(elapsed=0, stream_for=stream_for)
    result = SimpleNamespace(witness=Family(PREFIXES), values={}, reasons={}, certificates={}, notes=[])
    search = SimpleNamespace(crew=crew, result=result, objective=None)
    search.problem = SimpleNamespace(query=parse("star >= 2 and ldim == inf"))
    search._add_values = lambda nodes: Search._add_values(search, nodes)
    Search._describe(search)
    assert result.values == {"ldim": INFINITE} and "ldim" in result.reasons
    assert ["`star` is left out" in note for note in result.notes] == [True]


def test_a_grammar_is_described_no_wider_than_it_is():
    assert Grammar(atoms=1).describe().endswith("no guard and no listed concept")
    assert (
        "φ keeps at least one of the 2 atoms; up to 1 of the others" in Grammar(atoms=2, guards=3).describe()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("vc({{0}} | complement({{a} for a in N}))", "only around a whole family"),
        ("vc({{0}} | dual(H_spr))", "only around a whole family"),
        ("all(x + z == 0 for h in H for (x, y, z) in h)", "can speak of coordinates"),
        ("all(x[0] == 0 for x in X)", "can speak of coordinates"),
        ("H == H_spr", "cannot be compared"),
        ("vc({{N} for N in N})", "other than `N`"),
    ],
)
def test_refusals_say_why(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)
