"""One use of each library. `.ci/run` also runs these on the oldest versions that pyproject.toml allows."""

import re
import shlex
from pathlib import Path

import pytest

import cexsearch as cex

ROOT = Path(__file__).parents[2]


def readme_commands():
    block = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    return [line for line in block.splitlines() if not line.startswith("#")]


def test_z3_answers_the_first_command_of_the_readme(command):
    search, _ = readme_commands()
    done = command(*shlex.split(search.rpartition("/cexsearch ")[2]))
    assert done.status == 0 and done.out.startswith("found: an infinite class")


def test_ci_runs_the_test_command_of_the_readme():
    _, tests = readme_commands()
    assert tests in (ROOT / ".ci" / "run").read_text()


def test_python_sat_writes_a_proof(tmp_path):
    assert cex.find("rtd > vc", 4, proof=True, save=tmp_path / "r.json").proof == "checked"
    assert cex.verify(tmp_path).verified


def test_numpy_measures_a_large_class():
    H = cex.from_numpy(cex.to_numpy(cex.class_of("chen_cheng_tang")))
    assert cex.analyze(H, "vc", "rtd").values == {"vc": 3, "rtd": 5}


def test_matplotlib_draws(command, tmp_path):
    pytest.importorskip("matplotlib")
    assert command("learn", "{{0, 1}, {0, 2}}", "--plot", tmp_path / "curves.png").status == 0
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
