"""Classes of words through the calls that users make."""

import pytest
from pysat.solvers import Cadical195

import cexsearch as cex

HEXAGON = "{(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0)}"


def test_the_hexagon_is_the_smallest_class_with_natarajan_below_ds():
    result = cex.find("natarajan < ds", labels=3, minimize="size", jobs=1)
    assert (result.none_on, result.objective.value, result.objective.optimal) == ([1], 6, True)
    assert result.to_json()["witness"].keys() == {"points", "labels", "words"}
    assert all(sum(word[x] == y for word in result.witness.words) == 2 for x in range(2) for y in range(3))


def test_a_pseudo_cube_of_three_dimensions_with_no_square_needs_seven_labels():
    assert cex.find("natarajan <= 1 and ds >= 3", 3, labels=6, jobs=1).status == "none"
    assert len(cex.find("natarajan <= 1 and ds >= 3", 3, labels=7, jobs=1).witness) >= 42


def test_disambiguating_can_raise_vc():
    result = cex.refute("disambiguation_vc <= vc", partial=True, minimize="size", jobs=1)
    assert (result.witness.points, len(result.witness), result.objective.optimal) == (3, 5, True)


@pytest.mark.parametrize(("labels", "most"), list(enumerate([1, 3, 6, 9, 12, 16], 1)))
def test_the_zarankiewicz_numbers(labels, most):
    goal = cex.find("natarajan <= 1", 2, labels=labels, maximize="size", jobs=1).objective
    assert (goal.value, goal.optimal) == (most, True)


def test_latin_squares_are_counted_up_to_each_equivalence():
    latin = "size == 9 and all(g == h or len(g ^ h) >= 2 for g in H for h in H)"
    counts = [cex.count(latin, 3, labels=3, up_to=up_to) for up_to in ("nothing", "renaming", "flips")]
    assert counts == [12, 6, 1]
    (square,) = cex.enumerate_classes(latin, 3, labels=3, up_to="flips")
    assert {word[:2] for word in square.words} == {(a, b) for a in range(3) for b in range(3)}


def test_ordered_labels_cannot_be_counted_up_to_flips():
    with pytest.raises(cex.InputError, match="permuting the labels"):
        cex.count("pseudo_dimension == 1", 2, labels=3, up_to="flips")


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("natarajan <= 1 and td_min >= 2", {"labels": 3, "points": "1..3", "minimize": "size"}),
        ("rtd > natarajan + 1 or labeled_compression > nctd + 1", {"labels": 3, "points": 2}),
        ("natarajan <= 1", {"labels": 4, "points": 2, "maximize": "size"}),
        ("disambiguation_vc > vc", {"partial": True}),
    ],
)
def test_a_saved_search_verifies_with_its_proofs(tmp_path, query, options):
    result = cex.find(query, proof=True, save=tmp_path / "r.json", jobs=1, **options)
    assert result.proof == "checked"
    assert len(cex.verify(tmp_path / "r.json").verified) == 1


def test_choices_and_values_are_spelt_as_words():
    result = cex.find(
        "any(h[x] is None and g[x] == y for h in H for g in H for x in X for y in Y)", partial=True
    )
    assert result.choices["h"] == (None,)
    assert result.choices["g"] == (result.choices["y"],)
    values = cex.analyze("{(0, 1), (2, None)}", "{h[1] for h in H}", "trace(H, {1})", "labels").values
    assert list(values.values()) == [{1, None}, cex.WordClass([(1,), (None,)], 3), 3]


def test_a_literal_with_two_labels_is_a_binary_class():
    analysis = cex.analyze("{(0, 0), (0, 1), (1, 1)}", "ample", "natarajan", "all(h[0] <= h[1] for h in H)")
    assert analysis.subject == cex.ConceptClass([set(), {1}, {0, 1}])
    assert list(analysis.values.values()) == [True, 1, True]


def test_a_literal_in_a_binary_query_has_its_own_labels():
    assert len(cex.find(f"size == 1 + ds({HEXAGON})", 2, jobs=1).witness) == 3


def test_a_name_that_stands_for_vc_on_binary_classes_says_so():
    result = cex.find("natarajan != vc", 3, jobs=1)
    assert result.status == "none"
    assert any("`natarajan` is `vc`" in sentence for sentence in result.rests_on)


def test_a_users_own_meaning_wins_over_the_new_names():
    result = cex.find("size == Y + labels + ds", 3, params={"Y": 1, "labels": 2}, define={"ds": "2"}, jobs=1)
    assert len(result.witness) == 5


def test_a_declared_fact_is_for_binary_classes_alone():
    """It holds of those, and here it would give a false `none`."""
    define = {"count": "@bound(count <= 2**points)\ndef count(H):\n    return size"}
    result = cex.find("count == 3", 1, labels=3, define=define, jobs=1)
    assert result.status == "found"
    assert not any("count" in sentence for sentence in result.rests_on)


def test_a_start_a_group_and_a_predicate_speak_of_words():
    has_a_constant = cex.predicate(lambda H: any(len(set(word)) == 1 for word in H.words), renaming=True)
    options = {"labels": 3, "start": HEXAGON, "group": "(0 1)", "define": {"p": has_a_constant}, "jobs": 1}
    result = cex.find("natarajan < ds and p", 3, **options)
    assert result.witness.words == tuple(sorted((*word, 0) for word in cex.class_of(HEXAGON)))
    with pytest.raises(cex.InputError, match="declared to survive flips"):
        cex.find("p", 2, labels=3, define={"p": cex.predicate(has_a_constant.function, flips=True)})


def test_a_declared_predicate_is_copied_only_under_moves_of_words():
    avoids_two = cex.predicate(lambda H: all(2 not in word for word in H), renaming=True, subclasses=True)
    assert cex.find("p", 2, labels=3, define={"p": avoids_two}, maximize="size", jobs=1).objective.value == 4
    has_gaps = cex.predicate(lambda H: all(None in word for word in H), flips=True, subclasses=True)
    assert (
        cex.find("p", 2, partial=True, define={"p": has_gaps}, maximize="size", jobs=1).objective.value == 5
    )


@pytest.mark.parametrize(("up_to", "wanted"), [("renaming", 36), ("flips", 1)])
def test_single_words_are_counted_in_a_matrix(up_to, wanted):
    assert cex.count("size <= 1", 7, labels=3, up_to=up_to) == wanted


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("any((x, h) == (0, (1, None)) for x in X for h in H) and size == 1", {"partial": True}),
        ("any(g[x] is None for g in H | {(0,)} for x in X)", {"labels": 3}),
        ("H in {{(0, 1)}, {(1, 1), (0, 0)}} and size == 2", {"labels": 3}),
        ("all(w[x] != h[x] for w in {(0, 1), (1, 2)} for h in H for x in X)", {"labels": 3}),
        ("all(a < b for a, b in H) and size == 3", {"labels": 3}),
        ("all(f in H for f in maps(X, Y))", {"labels": 3}),
        ("any(all(a is not None and s[a] == b != a for a, b in H) for s in maps(Y, Y))", {"partial": True}),
        (
            "list_ds({(0, 1), (1, 2)}, vc) == 0 and labels(C) == 5",
            {"params": {"C": cex.WordClass([(2,)], 5)}},
        ),
    ],
)
def test_forms_that_have_a_witness_on_two_points(query, options):
    assert cex.find(query, 2, jobs=1, **options).status == "found"


def test_a_class_of_words_may_be_given_in_any_form():
    assert len(cex.class_of("{(a, b) for a in Y for b in Y}", labels=3)) == 9
    assert cex.class_of("{p for p in words({0, 1}) if p[1] == 0}", labels=3).words == ((0, 0), (1, 0), (2, 0))
    assert cex.class_of({(0, 0), (2, 1)}) == cex.class_of([(0, 0), (2, 1)], labels=3)
    assert cex.class_of([(0, 1), (1, 2)]) == cex.ConceptClass([{0, 1}, {1, 2}])
    with pytest.raises(cex.InputError, match="words, or sets of points"):
        cex.class_of({(0, 1), (1, 2)})


def test_few_words_may_have_many_points():
    assert cex.find("size <= 4 and td_min >= 2", 30, labels=4, jobs=1).witness.points == 30


def test_an_exported_formula_decodes_to_words():
    encoding = cex.encode("natarajan < ds", 2, labels=3)
    assert "(0, 1) is a word" in encoding.meanings.values()
    with Cadical195(encoding.clauses) as solver:
        assert solver.solve()
        assert len(encoding.decode(solver.get_model()).words) == 6


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("vc >= 1", {"labels": 3}, "at most two labels; the nearest name that applies is `natarajan`"),
        ("star >= 1", {"labels": 3}, "only for binary.*`graph_dimension`"),
        ("ample", {"partial": True}, "only for binary.*`vc`"),
        ("rtd >= 1", {"partial": True}, "only for total classes"),
        ("any(0 in h for h in H)", {"labels": 3}, "a word is a tuple of labels"),
        ("any(g | h in H for g in H for h in H)", {"labels": 3}, "a word is a tuple of labels"),
        ("natarajan(dual(H)) >= 1", {"labels": 3}, "a word is a tuple of labels"),
        ("any(h[0] == 3 for h in H)", {"labels": 3}, "no label 3"),
        ("any(h[2] == 0 for h in H)", {"labels": 3, "points": 2}, "names the point 2"),
        ("all(h[0] < 1 for h in H)", {"partial": True}, r"None is no number(.|\n)*\(None,\)"),
        ("size >= 1", {"labels": 3, "points": 9}, "at most 8 points"),
        ("any(t[1] < 1 for t in trace(H, {0}))", {"labels": 3}, "None is no number"),
        ("size >= 1", {"labels": 0}, "labels must be"),
        ("size >= 1", {"labels": 3, "infinite": True}, "infinite class is binary"),
    ],
)
def test_refusals(query, options, message):
    with pytest.raises(cex.InputError, match=message):
        cex.find(query, jobs=1, **options)
