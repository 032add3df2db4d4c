"""Definitions on a family: by z3, by the automata, and by brute force where the family is finite."""

import json
import random

import pytest
from brute import plain, random_class
from first_order import Texts, by_automata, by_z3, finite_family, infinite_family

import cexsearch as cex
from cexsearch.check.evaluate import Evaluator
from cexsearch.check.evidence import Call, holds
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.smt import decide
from cexsearch.language.entries import entries
from cexsearch.language.limits import not_for_families
from cexsearch.language.parse import parse
from cexsearch.language.presburger.heredity import weakened
from cexsearch.model.errors import InputError
from cexsearch.model.family import DECIDED_NAMES, RULED_NAMES, Family
from cexsearch.model.findings import INFINITE
from cexsearch.search.values import values
from cexsearch.solve import smt

THRESHOLDS = "{{x for x in Z if x >= a} for a in Z}"
STAR = "any(all(any((g ^ h) & A == {x} for g in H) for x in A) for h in H)"
ARGUMENTS = {"Chance": "1/2", "Points": "{0}", "Tree": "None", "Collection": "{{0}}"}


def finding(family, text):
    """The value, the reason and whether it rests on z3 alone."""
    _, (_, value, reason, _, by_solver) = values(Family(family), {text: parse(text)})
    return value, reason, by_solver


def call_of(entry):
    arguments = [ARGUMENTS.get(note, "2") for note in entry.written.annotations[:-1]]
    return f"{entry.name}({', '.join(arguments)})" if arguments else entry.name


def compared(pairs):
    """How many of the pairs have two values. These must be equal."""
    decided = [(about, a, b) for about, a, b in pairs if a is not None and b is not None]
    assert [about for about, a, b in decided if a != b] == []
    return len(decided)


def test_random_texts_agree_with_brute_force_on_a_finite_family():
    def pair(seed):
        texts = Texts(rng := random.Random(seed))
        text, (family, finite) = texts.number() if seed % 2 else texts.statement(), finite_family(rng)
        return (family, text), by_automata(text, family, 300_000), by_automata(text, finite)

    assert compared(map(pair, range(30))) >= 22


def test_z3_and_the_automata_agree_on_random_texts(monkeypatch):
    monkeypatch.setattr(smt, "QUANTIFIED", (("qsat", 1),))

    def pair(seed):
        texts = Texts(rng := random.Random(seed))
        text, family = texts.number() if seed % 3 == 2 else texts.statement(), infinite_family(rng)
        value = by_automata(text, family, 200_000)
        return (family, text), value, None if value is None else by_z3(text, family)

    assert compared(map(pair, range(18))) >= 12


def test_every_name_that_can_be_asked_has_its_value_on_a_finite_family():
    asked = [entry for entry in entries() if not not_for_families(parse(call_of(entry)))]
    assert {entry.name for entry in asked} == DECIDED_NAMES
    family = Family("dual({{x for x in N if a <= x <= a + 1} for a in range(3)})")
    finite = checker.truncate(family, 3)
    texts = [call_of(entry) for entry in asked if entry.name not in RULED_NAMES]
    assert (
        compared((text, by_automata(text, family, 400_000), by_automata(text, finite)) for text in texts)
        >= 24
    )


def test_a_weakened_statement_holds_of_each_part_of_a_set():
    exact = 0
    for seed in range(60):
        texts = Texts(rng := random.Random(seed))
        loop = parse(text := f"any({texts.about_a_set()} for A in subsets(X))")
        A, H, evaluator = loop.loops[0].variable, random_class(rng, 3), Evaluator(plain)
        weaker, is_exact = weakened(loop.body, A)
        exact += is_exact
        sets = [frozenset(x for x in range(3) if mask >> x & 1) for mask in range(1, 8)]
        given, kept = (
            {S for S in sets if evaluator.value(each, H, {A.id: S})} for each in (loop.body, weaker)
        )
        assert all(B in kept for S in given for B in sets if B <= S), text
        assert given == kept or not is_exact, text
    assert exact >= 10


@pytest.mark.parametrize(
    ("family", "text", "expected"),
    [
        (THRESHOLDS, "vc == 1 and star == 2 and ldim == inf", True),
        (THRESHOLDS, "shatters({-1}) and any(-3 in h and -4 not in h for h in H)", True),
        (THRESHOLDS, "min(x for h in H for x in h)", -INFINITE),
        (THRESHOLDS, "eluder", INFINITE),
        ("H_pairs", "star", INFINITE),
        ("H_pairs", f"max(len(A) for A in subsets(X) if {STAR})", INFINITE),
        ("H_bin", f"max(d for d in range(points + 1) if any({STAR} for A in subsets(X, d)))", 2),
        ("H_bin", "max(len(G) for G in subclasses(H) if antichain(G))", 2),
        ("H_bin", f"max(d for d in range(size) if any(len(A) == d and {STAR} for A in subsets(X)))", 2),
        ("H_tail", "max(len(A) for A in subsets(X) if all(sum(x in h for x in A) <= 1 for h in H))", 2),
        ("H_tail", "threshold_from_empty", INFINITE),
        ("H_tail", "all(len(h) <= vc + 1 or len(h) == inf for h in H)", True),
        ("H_spr", "vc(dual(H)) == dual_vc and union_closed(complement(H)) == intersection_closed", True),
        ("{range(a) for a in N}", "all(len(h) < inf for h in H) and max(len(h) for h in H) == inf", True),
        ("{range(a, 2 * a) for a in N}", "star >= 3", True),
        ("{{a // 2} for a in range(40)}", "size", 20),
        ("{{a / 2 + 700} for a in range(99)}", "max(x / 3 for h in H for x in h) * 3", 749),
        # Only sets of three points have this property, so failing at one and two must not end the search.
        (
            "{{0, 1, 2}, {0}} | {{a} for a in N if a < 1}",
            "max(len(A) for A in subsets(X) if A in H and len(A) > 1 and any(A <= h for h in H))",
            3,
        ),
        (
            "{{(x, y, a) for x in N for y in Z if x == y} for a in N}",
            "shatters({(1, 1, 0)}) and (0, -1, 0) in X",
            True,
        ),
        ("{{x for x in N if x >= a} for a in Z}", "-1 in X", False),
        ("dual({{a // 2} for a in N})", "all(len(h) == 1 for h in H)", True),
    ],
)
def test_known_values(family, text, expected):
    assert finding(family, text)[0] == expected


def test_reasons_name_concepts_and_points():
    assert finding("H_pairs", "intersection_closed") == (False, "it fails at a = {1, 2}, b = {1, 3}", False)
    assert finding(THRESHOLDS, "antichain")[1] == "{1, 2, 3, ...} lies inside {0, 1, 2, ...}"
    assert finding("H_tail", "vc == 1 and any(x not in h for h in H for x in X if x > 4)")[1].startswith(
        "h = {1, 2, "
    )


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("rtd > 1", "subclasses(H)"),
        ("nctd", "maps(H, subsets(X))"),
        ("all(len(a) <= len(b) for a in H for b in H)", "len(a) <= len(b)"),
        ("any(A not in H for A in subsets(X))", "subsets(X)"),
        ("des(1/2)", "des(1/2)"),
        ("natarajan > 1", "natarajan"),
        ("all(fes(given(H, {x}, {})) for x in X if given(H, {x}, {}))", "fes(given(H, {x}, {}))"),
    ],
)
def test_what_is_not_first_order_is_refused_by_its_part(text, part):
    assert f"`{part}`" in str(not_for_families(parse(text)))


def test_an_undefined_value_is_an_error():
    with pytest.raises(InputError, match="no value"):
        finding("{range(a) for a in N}", "all(min(x for x in h) == 0 for h in H)")
    assert finding("{range(a) for a in N}", "all(min(x for x in h) == 0 for h in H if h)")[0] is True


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_agree_on_z_and_on_duals(seed):
    family = infinite_family(random.Random(seed + 2))
    for name in ("vc", "dual_vc", "ldim", "ees", "fes"):
        assert decide.value(family, name).value == checker.value(family, name).value, (family, name)


def test_a_family_is_read_as_a_query_is():
    define = {"tail": "lambda a: {x for x in N if x >= a}", "odd": "def odd(H, n):\n    return n % 2 == 1"}
    text = "{{x for x in tail(floor(0.5 * a)) if iff(odd(x), any(a == k * j for j in N))} for a in N}"
    family = cex.analyze(text, "points", define=define, params={"k": 3}).subject
    expected = {frozenset(x for x in range(a // 2, 6) if (x % 2 == 1) == (a % 3 == 0)) for a in range(20)}
    assert set(checker.truncate(family, 6).members) == expected
    assert checker.truncate(Family(str(family)), 6) == checker.truncate(family, 6)


def test_a_users_own_z_wins():
    assert by_automata("len({Z for Z in H}) == 2", cex.ConceptClass([{0}, {1}])) is True
    assert cex.analyze("{{Z}, {0}}", "size", params={"Z": 2}).subject == cex.ConceptClass([{2}, {0}])


def test_a_definition_of_a_fixed_family_in_a_finite_search():
    define = {"meeting": "all(a & b for a in H for b in H)"}
    assert cex.find(
        "meeting(H_pairs) and not meeting(H_spr) and size == star(H_tail)", 1, define=define
    ).witness


def test_a_saved_witness_is_checked_with_its_choices(tmp_path, command):
    path, query = tmp_path / "found.json", "not antichain and star == inf and any(not h for h in H)"
    sketch = "{{x for x in N if x == a and ...} for a in N if a >= k}"
    result = cex.find(query, sketch=sketch, params={"k": 1}, save=path)
    assert str(result.choices["h"]) == "{}" and "a >= 1" in result.scope["grammar"]["sketch"]
    assert command("verify", path).status == 0
    saved = json.loads(path.read_text())
    call = Call("antichain", result.witness, (), False)
    assert holds(call, saved["certificates"]["antichain"])
    assert not holds(
        call, {"a": saved["certificates"]["antichain"]["b"], "b": saved["certificates"]["antichain"]["a"]}
    )
