"""`labels` and `partial` in the commands, in question files and in what is saved."""

import json
from pathlib import Path

import pytest

import cexsearch as cex
from cexsearch.batch import questions
from cexsearch.batch.pairs import library_numbers
from cexsearch.model.words import Kind


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def question_file(keys, before=""):
    Path("q.toml").write_text(f'{before}\n[[question]]\nname = "q"\n{keys}')
    return Path("q.toml")


@pytest.mark.parametrize(
    ("keys", "kinds"),
    [
        ('find = "ds >= 1"\nlabels = 3\npartial = true', [Kind(3, True)]),
        ('find = "ds >= 1"\nsweep.labels = "3..4"', [Kind(3), Kind(4)]),
        ('find = "ds >= d"\nlabels = "d + 2"\nsweep.d = [1, 2]', [Kind(3), Kind(4)]),
        ('find = "vc >= 1"\nsweep.partial = [false, true]', [Kind(), Kind(2, True)]),
        ('find = "ds >= 1 and size > labels"\nsweep.labels = [3]', [Kind(3)]),
        ('find = "size > labels"\nlabels = "labels"\nsweep.labels = [3]', [Kind(3)]),
        ('find = "vc > labels"\nsweep.labels = [3]', [Kind()]),
        ('find = "ds > labels"\ndefine.ds = "vc"\nsweep.labels = [3]', [Kind()]),
    ],
)
def test_the_kind_of_each_search(keys, kinds):
    assert [search.question.kind for search in questions.read(question_file(keys + "\npoints = 2"))] == kinds


@pytest.mark.parametrize(
    "keys", ["labels = 0", 'labels = "3/2"', "labels = true", "partial = 1", "labels = [3]"]
)
def test_bad_kinds(keys):
    with pytest.raises(cex.InputError, match=r"labels|partial"):
        questions.read(question_file(f'find = "size > 1"\n{keys}'))


def test_a_run_is_redone_for_another_kind_and_reported():
    def run(labels):
        keys = f'find = "size >= 3"\npoints = 1\nlabels = {labels}'
        (entry,) = cex.run(question_file(keys, '[define]\nunused = "len(Y)"'), "out", jobs=1).entries
        return entry.result.status, entry.skipped

    assert [run(2), run(3), run(3), run(2), run(3)] == [
        ("none", False),
        ("found", False),
        ("found", True),
        ("none", True),
        ("found", True),
    ]
    page = cex.report("out").read_text()
    assert "3 words on 1 point with 3 labels" in page and page.count("<svg") == 2 and "tabular" in page


def test_a_saved_no_is_not_taken_up_by_another_kind(command):
    words = ["find", "size >= 3", "--points", 1, "--save", "r.json", "--jobs", 1, "--json"]
    assert command(*words).json["status"] == "none"
    assert command(*words, "--partial").json["witness"]["words"] == [[0], [1], [None]]
    assert cex.load("r.json").kind == Kind(2, True)


def test_a_table_has_a_column_for_each_number_of_labels(command):
    done = command(
        "table", "natarajan <= 1", "--points", 2, "--labels", "3,2", "--maximize", "size", "--json"
    )
    assert [(cell["scope"]["labels"], cell["objective"]["value"]) for cell in done.json["cells"]] == [
        (3, 6),
        (2, 3),
    ]


def test_compare(command):
    done = command("compare", "natarajan", "ds", "--labels", 3, "--points", "1..2", "--out", "out", "--json")
    assert [pair["status"] for pair in done.json["pairs"]] == ["none", "found"]
    assert "on 1..2 points with 3 labels" in Path("out/report.html").read_text()
    assert {"ds", "td"} <= set(library_numbers(Kind(3))) and "vc" not in library_numbers(Kind(3))
    assert "vc" in library_numbers(Kind(2, True)) and "td" not in library_numbers(Kind(2, True))


def test_the_other_commands(command):
    Path("words.csv").write_text("0,0\n2,*\n")
    assert "--labels 3 --partial" in command("analyze", "words.csv", "size").err
    assert command("convert", "words.csv", "words.json", "--labels", 3, "--partial").status == 0
    assert json.loads(Path("words.json").read_text()) == {
        "points": 2,
        "labels": 3,
        "words": [[0, 0], [2, None]],
    }
    assert command("analyze", "words.json", "labels", "--json").json["values"] == {"labels": 3}
    listed = command("enumerate", "size == 2", "--points", 1, "--labels", 2, "--json").json["classes"]
    assert [H["words"] for H in listed] == [[[0], [1]]]
    assert command("export", "ds >= 1", "--points", 1, "--labels", 3).out.count("p cnf") == 1
    assert "natarajan" in command("properties", "--labels", 3).out
    assert "ample" not in cex.properties(labels=3) and "concepts" in cex.properties()["size"]


def test_words_in_a_notebook():
    H = cex.WordClass([(0, 2), (1, None)], point_names=["<a>", "b"])
    for html in (H._repr_html_(), cex.analyze(H, "size")._repr_html_()):
        assert ">*</td>" in html and "(1, None)" in html and "&lt;a&gt;" in html
