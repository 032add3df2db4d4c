"""`cexsearch learn`."""

import json
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cexsearch import cpac, learn
from cexsearch.cli import main
from cexsearch.learn.spaces import FiniteSpace, space_of
from cexsearch.learn.verdicts import KINDS, judge
from cexsearch.model.classes import ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.show import plots


def run(capsys, *args):
    status = main(["learn", *args])
    return status, capsys.readouterr()


@pytest.mark.parametrize(
    ("H", "missing"),
    [
        ("thresholds(6)", 0),
        ("H_spr", 1),
        ("{{0} | {x for x in N if x > 2*a} for a in N}", 3),
        ("H_bin", 4),
        ("{{0, 1}, {0, 2}}", 5),
    ],
)
def test_verdicts_and_curves(capsys, H, missing):
    status, output = run(capsys, H, "--json")
    found = json.loads(output.out)
    assert status == 0
    assert found["learners"] == {kind: i >= missing for i, kind in enumerate(KINDS)}
    assert list(found["violations"]) == list(KINDS)[:missing]
    for kind in list(KINDS)[missing:]:
        assert found["curves"][kind][-1] < 0.015 < found["curves"][kind][0]
    assert not missing or found["curves"]["first fit"][-1] > 0.015


def test_the_seed_fixes_the_curves():
    first, again, other = (learn.survey("intervals(12)", seed=seed).to_json() for seed in (3, 3, 4))
    assert first == again and first["curves"] != other["curves"]


def test_an_undecided_property_is_null_unless_another_settles_it():
    space = type(space_of("H_tail"))(space_of("H_tail").H)
    values = {"ees": False, "singleton_closed": True, "ues": None, "nonuniform": True, "fes": None}
    space._finding = lambda name: Finding(values[name])
    assert [judge(space, *needed).exists for needed in KINDS.values()] == [False, None, None, True, True]
    assert judge(FiniteSpace(ConceptClass([set()])), "fes").exists


def test_a_timeout_gives_nulls_and_status_3(capsys):
    status, output = run(capsys, "H_spr", "--json", "--timeout", "0.001")
    found = json.loads(output.out)
    assert status == 3 and "timeout" in found["cause"] and found["learners"]["consistent"] is None


def test_plots(capsys, tmp_path):
    status, output = run(capsys, "{{0, 1}, {0, 2}}", "--plot", str(tmp_path / "curves.SVG"))
    assert status == 0 and "first fit" in output.out
    assert "improper closure" in ElementTree.parse(tmp_path / "curves.SVG").getroot().itertext()
    assert run(capsys, "{{}}", "--plot", str(tmp_path / "empty.svg"))[0] == 0
    pytest.importorskip("matplotlib")
    assert run(capsys, "thresholds(4)", "--plot", str(tmp_path / "curves.png"))[0] == 0
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "message"), [("a.png", "needs matplotlib"), ("a.txt", ".svg"), ("no/a.svg", "no folder")]
)
def test_a_plot_that_cannot_be_made_is_refused_before_any_work(capsys, tmp_path, monkeypatch, name, message):
    monkeypatch.setattr(plots, "find_spec", lambda name: None)
    status, output = run(capsys, "H_spr", "--plot", str(tmp_path / name))
    assert status == 2 and message in output.err and not output.out


def test_the_map_of_the_papers_names_real_calls_and_questions():
    root = Path(__file__).parents[2]
    _, *sections = (root / "docs/papers.md").read_text().split("\n## ")
    for section, module in zip(sections, (learn, cpac), strict=True):
        file = root / re.search(r"encodings/[\w-]+\.toml", section)[0]
        questions = {question["name"] for question in tomllib.loads(file.read_text())["question"]}
        rows = [line.split("|") for line in section.splitlines() if line.startswith("|")]
        calls, asked = ({name for row in rows for name in re.findall(r"`([\w-]+)", row[i])} for i in (2, 3))
        assert calls and calls <= set(module.__all__)
        assert asked and asked <= questions
