"""`find`, `refute`, `enumerate` and `analyze` from the outside."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from brute import all_classes, orbit, plain, random_class, up_to_renaming, value

import cexsearch as cex
from cexsearch.encoders.formula import Formula
from cexsearch.language.parse import parse_query
from cexsearch.model.moves import group_of, move_class
from cexsearch.passes.symmetry import Invariance
from cexsearch.search import schedule, witness
from cexsearch.search.canonical import canonical
from cexsearch.search.groups import small_groups
from cexsearch.search.solving import Solving, new_setting


def test_the_smallest_teaching_gap_is_warmuths_class():
    result = cex.find("rtd > vc", minimize="size")
    assert (result.none_on, result.objective.value, result.objective.optimal) == ([1, 2, 3, 4], 10, True)
    assert orbit(result.witness, flips=True) == orbit(cex.class_of("warmuth"), flips=True)
    assert result.values == {"rtd": 3, "vc": 2, "size": 10}


@pytest.mark.parametrize(
    ("query", "points", "found_on"),
    [
        ("dual_vc <= 2 and fes(2) and not des(1/3)", None, 5),
        ("unlabeled_compression > vc", None, 5),
        ("nctd > vc", 5, None),
        ("size > 1 and union_closed and all(2 * sum(x in h for h in H) < size for x in X)", 5, None),
        ("size <= 5 and dual_vc >= 5", "1..32", 32),
        ("size <= 6 and rtd > vc", "1..64", None),
        ("size <= 4 and uniform(20) and vc >= 2", 64, 64),
        ("vc <= 3 and rtd >= 5", 12, 12),
        ("vc <= 3 and uniform(4) and size >= 45", 8, 8),
        ("shatters_tree([1, [0, None, None], [2, None, None]]) and vc == 1", None, 3),
        ("within(chen_cheng_tang) and rtd >= 5 and size < 100", 12, None),
        ("vc(H_spr) == size", None, 1),
    ],
)
def test_known_answers(query, points, found_on):
    result = cex.find(query, points)
    assert (result.status, result.witness and result.witness.points) == (
        "found" if found_on else "none",
        found_on,
    )
    assert cex.verify(result)


def test_only_an_infinite_class_separates_fes_from_ues():
    finite = cex.find("dual_vc <= 1 and fes and not ues", "1..6")
    assert finite.status == "none" and "coincide" in str(finite)
    result = cex.find("dual_vc <= 1 and fes and not ues")
    assert isinstance(result.witness, cex.Family) and result.none_on == [1, 2, 3, 4, 5, 6]
    assert cex.verify(result, search=True).verified
    none = cex.find("ues and not fes", infinite=True, grammar=cex.Grammar(atoms=1))
    assert none.status == "none" and "at most 1 of" in str(none)


def test_a_witness_is_shrunk():
    H = cex.find("vc >= 2 and ldim >= 3", 5).witness
    assert len(H) == 8


def test_objectives_may_be_fractions():
    assert cex.find("True", 4, maximize="exterior_mass").objective.value == Fraction(2, 3)
    assert cex.find("size > 1", 5, maximize="rtd / vc").objective.value == Fraction(3, 2)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("rtd / vc > 1", "division by zero"),
        ("max(len(h) for h in H if len(h) > 1) > 9", "nothing in it"),
        ("all(vc(trace(H, A)) < 9 for A in subsets(X))", "at least one point"),
        ("fes(vc - 1)", "whole number"),
        ("shatters({0, 7})", "needs 8 points"),
    ],
)
def test_an_undefined_query_is_an_error_and_not_a_verdict(query, message):
    with pytest.raises(cex.InputError, match=message):
        cex.find(query)


def test_guards_and_named_points():
    assert cex.find("vc > 0 and rtd / vc > 1").witness.points == 5
    assert cex.find("shatters({2}) and vc == 0", "1..4").none_on == [3, 4]


@pytest.mark.parametrize(
    "options",
    [
        {"points": 0},
        {"points": "5..2"},
        {"points": 20},
        {"points": 10**7},
        {"timeout": -1},
        {"jobs": 0},
        {"group": "(0 0)"},
        {"minimize": "size", "maximize": "vc"},
        {"infinite": True},
    ],
)
def test_bad_options(options):
    with pytest.raises(cex.InputError):
        cex.find("rtd > vc", **options)


def test_python_predicates():
    wanted = {frozenset({1}), frozenset({0, 2})}
    result = cex.find("vc <= 1 and this", 3, define={"this": lambda H: set(H) == wanted}, proof=True)
    assert set(result.witness) == wanted and result.proof is None
    assert cex.verify(result).unchecked and cex.verify(result, define={"this": lambda H: True}).verified
    assert (
        cex.find("True", 3, maximize="ones", define={"ones": lambda H: sum(map(len, H))}).objective.value
        == 12
    )
    with pytest.raises(ZeroDivisionError):
        cex.find("broken", define={"broken": lambda H: 1 / 0})


def test_declared_invariances_are_used_recorded_and_spot_checked():
    calls = []

    @cex.predicate(renaming=True, flips=True, subclasses=True)
    def small(H):
        calls.append(H)
        return len(H) <= 3

    result = cex.find("small and vc >= 2", 4, define={"small": small})
    assert (result.status, result.assumptions) == ("none", {"small": ["renaming", "flips", "subclasses"]})
    assert len(calls) < 600
    with pytest.raises(cex.InputError, match="declared to survive flips"):
        cex.find("has_empty", 3, define={"has_empty": cex.predicate(lambda H: () in H, flips=True)})


def test_the_checker_is_loud_about_a_wrong_witness():
    with pytest.raises(cex.InternalError):
        next(witness.finish(parse_query("vc >= 2"), cex.class_of("singletons(3)"), None))


def test_one_job_and_one_seed_repeat_a_search():
    first, second = (
        cex.find("vc <= 3 and uniform(4) and size >= 21", 7, jobs=1, seed=3).witness for _ in range(2)
    )
    assert first == second


def test_calls_from_threads():
    with ThreadPoolExecutor(4) as threads:
        sizes = threads.map(
            lambda k: cex.find(f"vc >= {k % 3}", 3, minimize="size").objective.value, range(12)
        )
    assert list(sizes) == [1, 2, 4] * 4


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("vc <= 2 and rtd >= 3 and size <= 9", "none"),
        ("vc <= 2 and rtd >= 3 and size <= 10", "found"),
        ("vc <= 1 and nctd >= 2", "none"),
    ],
)
@pytest.mark.parametrize("proof", [False, True])
def test_cubes_agree_with_the_whole(query, status, proof, monkeypatch, tmp_path):
    for budget, conflicts in {"OPENING": 1, "RIVAL": 2, "SLICE": 60, "PROOF_SLICE": 150}.items():
        monkeypatch.setattr(schedule, budget, conflicts)
    result = cex.find(query, 5, proof=proof, save=tmp_path / "r.json")
    assert result.status == status
    if proof and status == "none":
        assert cex.verify(tmp_path, search="nctd" in query).verified
        assert "nctd" in query or len(result.refutations[0]["cases"][0]) > 1


def test_a_search_resumes_from_its_cubes(monkeypatch, tmp_path):
    monkeypatch.setattr(schedule, "OPENING", 1)
    monkeypatch.setattr(schedule, "RIVAL", 2)
    monkeypatch.setattr(schedule, "SLICE", 200)
    settled, settle, stop_at = [], schedule.Schedule._settle, [12]

    def counting(self, piece, outcome):
        if len(settled) in stop_at:
            raise KeyboardInterrupt
        settled.append(piece.cube)
        settle(self, piece, outcome)

    monkeypatch.setattr(schedule.Schedule, "_settle", counting)
    with pytest.raises(cex.Interrupted) as stop:
        cex.find("vc <= 2 and rtd >= 4", 7, jobs=1, save=tmp_path / "r.json")
    assert stop.value.result.status == "unknown"
    stop_at.clear()
    assert cex.find("vc <= 2 and rtd >= 4", 7, jobs=1, save=tmp_path / "r.json").status == "none"
    assert set(settled[:12]) & set(settled[12:]) == {()}
    assert [path.name for path in tmp_path.iterdir()] == ["r.json"]


@pytest.mark.parametrize(
    "text", ["vc <= 2 and td_min >= 2", "ample and corners <= 2", "antichain and star >= 3"]
)
def test_a_prescribed_group_gives_exactly_the_invariant_witnesses(text):
    setting = new_setting(plain)
    query = setting.facts.simple(parse_query(text), 4)
    for moves, _ in list(small_groups(Invariance(setting.facts, query, 4)))[::14]:
        formula, found = Formula(query, 4, setting, None, group_of(moves, 999)), set()
        solving = Solving(formula)
        while solving.solve():
            found.add(solving.witness())
            solving.sat.add([[-v if solving.model[v] else v for v in formula.unknowns]])
        fixed = (
            H
            for H in all_classes(4)
            if moves[0].concept(H.masks[0]) in H.masks
            and all(move_class(H.masks, move) == set(H.masks) for move in moves)
        )
        assert found == {H for H in fixed if value(query, H)}


def test_a_named_group_is_tried_first_and_never_gives_none():
    H = cex.find("vc <= 2 and rtd >= 3", 5, group="rotate", minimize="size").witness
    assert {frozenset((x + 1) % 5 for x in h) for h in H} == set(H)
    assert cex.find("threshold == 4 and size == 4", 4, group="(0 1 2 3)").status == "found"
    with pytest.raises(cex.InputError, match="group"):
        cex.find("antichain", 4, group="flip all")


@pytest.mark.parametrize(
    ("query", "up_to", "counts"),
    [
        ("True", "flips", [2, 5, 21, 401]),  # OEIS A000616, less the empty class
        ("True", "renaming", [3, 11, 79, 3983]),  # A003180, likewise
        ("intersection_closed and X in H", "nothing", [2, 7, 61, 2480]),  # A102896
        ("intersection_closed and X in H", "renaming", [2, 5, 19, 184]),  # A193674
        ("antichain", "renaming", [2, 4, 9, 29, 209]),  # A003182, less the empty class
        ("ample", "nothing", [3, 13, 127, 5529]),
    ],
)
def test_counts(query, up_to, counts):
    assert [cex.count(query, n, up_to=up_to) for n in range(1, len(counts) + 1)] == counts


def test_enumeration_lists_each_class_once():
    listing = cex.enumerate_classes("vc == 1", 3)
    kinds = [min(orbit(H)) for H in listing]
    assert sorted(kinds) == sorted(min(orbit(H)) for H in up_to_renaming(3) if plain("vc", H).value == 1)
    assert listing.complete and listing.count == len(kinds)
    assert len(set(cex.enumerate_classes("ample", 3, up_to="nothing"))) == 127
    assert cex.count("uniform(2) and size <= 3", 8) == 1 + 2 + 5  # graphs by their edges, A000664
    assert cex.count("size == 2", 12, up_to="flips") == 12
    for query, up_to in (("antichain", "flips"), ("shatters({0})", "renaming")):
        with pytest.raises(cex.InputError, match="cannot be counted"):
            cex.count(query, 3, up_to=up_to)
    with pytest.raises(cex.Undecided):
        cex.count("True", 6, timeout=0.3)


@pytest.mark.parametrize("flips", [False, True])
def test_canonical_forms(flips):
    import random

    rng = random.Random(0)
    classes = [random_class(rng, 4, 4) for _ in range(150)]
    pairs = {(min(orbit(H, flips)), canonical(H.masks, 4, flips)) for H in classes}
    assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) < 100


def test_analyze_gives_values_reasons_and_certificates():
    analysis = cex.analyze("warmuth")
    published = {"vc": 2, "rtd": 3, "nctd": 2, "unlabeled_compression": 3, "labeled_compression": 2}
    assert published.items() <= analysis.values.items()
    assert len(analysis.certificates["nctd"]["teacher"]) == 10
    assert cex.analyze("H_tail", "ldim", "fes").to_json()["values"] == {"ldim": "infinite", "fes": True}
    with pytest.raises(cex.InputError, match="infinite class"):
        cex.analyze("H_tail", "rtd")


def test_notebook_display_escapes_names():
    H = cex.ConceptClass([{0}], point_names=["<b>"], concept_names=["<i>"])
    for page in (H._repr_html_(), cex.analyze(H, "vc < 1")._repr_html_()):
        assert "&lt;b&gt;" in page and "<i>" not in page
    assert "vc &lt; 1" in cex.find("vc < 1")._repr_html_()
