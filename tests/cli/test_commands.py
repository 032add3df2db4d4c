"""Exit statuses and JSON. The pages in docs/ show the text."""

import dataclasses

import pytest

import cexsearch as cex
from cexsearch.cli.arguments import GRAMMAR
from cexsearch.language.entries import entries


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["find", "vc >= 1", "--expect", "found"], 0),
        (["refute", "vc <= ldim", "--points", "1..3", "--expect", "found"], 1),
        (
            [
                "find",
                "gap > d",
                "--points",
                3,
                "--define",
                "gap=ldim - vc",
                "--param",
                "d=1/2",
                "--expect",
                "found",
            ],
            0,
        ),
        (["find", "vc"], 2),
        (["find", "ample", "--points", 10_000_000], 2),
        (["find", "all(a | b | c | d in H for a in H for b in H for c in H for d in H)", "--points", 9], 2),
        (["analyze", "cube(200)"], 2),
        (["analyze", "missing.csv"], 2),
        (["analyze", "cube(2)", "shatters({5})"], 2),
        (["analyze", "chen_cheng_tang", "nctd", "--timeout", 0.3], 3),
        (["enumerate", "antichain", "--points", 3, "--up-to", "flips"], 2),
        (["verify", "missing.json"], 2),
    ],
)
def test_exit_status(command, words, status):
    done = command(*words)
    assert done.status == status and "Traceback" not in done.err
    assert status != 2 or (done.err.startswith("error: ") and not done.out)


def test_result_json(command):
    data = command("refute", "rtd <= vc", "--minimize", "size", "--json").json
    assert (data["format"], data["status"], data["none_on"], data["proof"]) == (
        1,
        "found",
        [1, 2, 3, 4],
        None,
    )
    assert (data["query"], data["claim"], data["witness"]["points"]) == ("not (rtd <= vc)", "rtd <= vc", 5)
    assert {"value": 10, "optimal": True}.items() <= data["objective"].items()
    assert cex.Result.from_json(data).to_json() == data


def test_analyze_json(command):
    values = command(
        "analyze", "{{0, 1}, {0, 2}}", "exterior_mass", "vc+1", " ees", "dual(H)", "--json"
    ).json["values"]
    assert values == {
        "exterior_mass": "1/2",
        "vc+1": 2,
        " ees": False,
        "dual(H)": {"points": 2, "concepts": [[0], [1], [0, 1]]},
    }


def test_enumerate_json(command):
    assert len(command("enumerate", "antichain", "--points", 3, "--json").json["classes"]) == 9
    assert command("enumerate", "False", "--points", 3, "--json").json["classes"] == []
    done = command("enumerate", "True", "--points", 6, "--count", "--timeout", 0.3, "--json")
    assert (done.status, done.json["complete"]) == (3, False)


def test_properties_lists_every_name(command):
    out = command("properties").out
    graded = {entry.name for entry in entries() if entry.parameters}
    assert all(
        f"  {entry.written.signature}\n" in out
        for entry in entries()
        if entry.parameters or entry.name not in graded
    )
    assert cex.properties().keys() > {entry.name for entry in entries()}


def test_properties_can_be_searched(command):
    out = command("properties", "TEACHING").out
    assert out.startswith("Teaching\n") and "  rtd\n" in out and "  vc\n" not in out
    assert "td_min" in cex.properties("teaching") and "ldim" in cex.properties("littlestone", "tree")
    assert "Did you mean teaching" in command("properties", "teeching").out
    rows = command("properties", "corners", "--json").json
    assert list(rows) == ["Numbers", "Yes or no", "Operators", "Named classes"]
    (row,) = (row for row in rows["Numbers"] if row["name"] == "corners")
    assert row["flips"] and row["topic"] == "The one-inclusion graph"


def test_the_grammar_flags_are_its_fields():
    defaults = {name: int(text[-2]) for name, text in GRAMMAR.items()}
    assert defaults | {"sketch": None} == dataclasses.asdict(cex.Grammar())


def test_options_may_stand_between_the_other_words(command, tmp_path):
    file = tmp_path / "class.txt"
    file.write_text("0\n1\n3\n")
    done = command("analyze", file, "--format", "masks", "vc", "--param", "k=2", "size + k", "--json")
    assert done.json["values"] == {"vc": 1, "size + k": 5}


@pytest.mark.parametrize("words", [["analyze", "warmuth", "--jsn", "vc"], ["--json", "analyze", "warmuth"]])
def test_an_option_that_is_unknown_there_is_refused(command, capsys, words):
    with pytest.raises(SystemExit) as stop:
        command(*words)
    assert stop.value.code == 2 and "unrecognized arguments: --js" in capsys.readouterr().err
