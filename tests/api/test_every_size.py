"""Answers for every number of points."""

import json

import pytest

import cexsearch as cex
from cexsearch.model.errors import InputError

NEVER = "ldim <= 1 and threshold >= 4"


def test_none_for_every_size(command):
    done = command("find", NEVER, "--points", "any", "--json")
    assert (done.status, done.json["status"], done.json["every_size"]) == (0, "none", True)
    assert done.json["none_on"] == [1, 2, 3, 4] and "4 points for `threshold >= 4`" in done.json["argument"]
    assert (
        "any number of points"
        in command("refute", "implies(ldim <= 1, threshold < 4)", "--points", "any").out
    )


def test_a_witness_on_just_as_many_points_as_the_bound():
    result = cex.find("ldim >= 3 and vc <= 1", points="any", jobs=1)
    assert (result.status, result.witness.points, result.every_size) == ("found", 7, False)


def test_no_bound_is_a_refusal_with_the_reason(command):
    done = command("find", "vc <= 2 and rtd >= 4", "--points", "any")
    assert done.status == 2 and "`rtd >= 4` is not known to survive" in done.err
    with pytest.raises(InputError, match="labels or words"):
        cex.find("ldim >= 2", points="any", labels=3)
    with pytest.raises(InputError, match="no bound"):
        cex.find("odd and vc >= 1", points="any", define={"odd": lambda H: len(H) % 2 == 1})
    with pytest.raises(InputError, match="numbers of points"):
        cex.table("vc <= 1", points="any", maximize="size")


@pytest.mark.parametrize(
    ("points", "every_size"),
    [("1..4", True), (None, True), ("1..3", False), ("2..5", False), (4, False), ([1, 2, 4, 5], False)],
)
def test_an_ordinary_search_must_cover_all_up_to_the_bound(points, every_size):
    result = cex.find(NEVER, points=points, jobs=1)
    assert (result.status, result.every_size, bool(result.argument)) == ("none", every_size, every_size)


def test_the_range_starts_at_the_points_that_the_query_names():
    result = cex.find("shatters({0, 2}) and ldim <= 1", points="any", jobs=1)
    assert (result.none_on, result.every_size) == ([3], True)
    with pytest.raises(InputError, match="objective"):
        cex.find("vc >= 1", points="any", maximize="sum(3 in h for h in H)")


def test_a_bound_past_the_limits_of_a_search_gives_no_none(monkeypatch):
    monkeypatch.setattr("cexsearch.api.every_size.MAX_SEARCH_POINTS", 3)
    result = cex.find(NEVER, points="any", jobs=1)
    assert (result.status, result.none_on, result.every_size) == ("unknown", [1, 2, 3], False)
    assert "up to 4 points" in result.cause


def test_a_bound_far_past_the_limits_still_gives_a_witness():
    result = cex.find("ldim >= 9 or vc >= 2", points="any", jobs=1)
    assert result.witness.points == 2 and result.scope["points"] == list(range(1, 15))


def test_each_fact_is_named_and_a_false_one_is_caught():
    result = cex.find("maximum and vc <= 1 and ldim <= 1 and eluder >= 2 and star <= 1", points="any", jobs=1)
    assert result.every_size and all(
        any(name in each for each in result.rests_on) for name in ("`maximum`", "`eluder`")
    )
    wide = {"wide": "@hereditary(X)\ndef wide(H):\n    return points >= 3"}
    with pytest.raises(InputError, match="hereditary"):
        cex.find("wide", points="any", define=wide)
    assert not cex.find("wide", points=1, define=wide).every_size


def test_saving_resuming_and_verifying(tmp_path):
    file = tmp_path / "r.json"
    assert not cex.find(NEVER, points="1..3", proof=True, save=file).every_size
    result = cex.find(NEVER, points="any", proof=True, save=file)
    assert result.every_size and result.proof == "checked" and cex.verify(file).verified
    assert cex.find(NEVER, points="any", proof=True, save=file).every_size
    assert not list(tmp_path.glob("*.old"))
    for query in (NEVER, "rtd > vc"):
        forged = cex.find(query, points="1..3").to_json() | {"every_size": True}
        (tmp_path / "forged.json").write_text(json.dumps(forged))
        assert cex.verify(tmp_path / "forged.json").failed


def test_in_a_question_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.toml").write_text(
        '[[question]]\nname = "q"\nfind = "ldim <= 1 and threshold >= k"\npoints = "any"\nsweep = { k = [3, 4] }\n'
    )
    done = cex.run("q.toml", jobs=1)
    assert (done["q k=3"].status, done["q k=4"].every_size) == ("found", True)


def test_verify_does_not_vouch_for_a_declared_fact_or_an_edited_argument():
    wide = {"wide": "@span(1)\ndef wide(H):\n    return 1 if points >= 7 else 0"}
    result = cex.find("wide >= 1", "any", define=wide, jobs=1)
    assert "declared fact" in "".join(cex.verify(result, search=True).unchecked.values())
    result.rests_on = []
    assert cex.verify(result).failed


def test_a_query_that_may_be_undefined_on_more_points_says_so():
    assert "has a value" in cex.refute("1 / (points - 3) < 5 or vc >= 0", "any", jobs=1).argument
