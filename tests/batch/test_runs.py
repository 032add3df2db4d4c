"""The saved results in runs/, and the question files in encodings/ that they answer."""

import subprocess
import sys
from pathlib import Path

import pytest

from cexsearch.batch import questions
from cexsearch.files import results
from cexsearch.show.runs import disappointment

ROOT = Path(__file__).parents[2]
WITHOUT_SOLVERS = """
import sys
sys.modules.update(pysat=None, z3=None, numpy=None)
import cexsearch
checked = cexsearch.verify(sys.argv[1])
assert checked, checked
print(*(name for name, (_, why) in checked.verdicts.items() if "the witness satisfies" in why), sep="\\n")
"""


def test_every_saved_witness_passes_the_checker_with_no_solver():
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_SOLVERS, ROOT / "runs"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    witnesses = {str(path) for path in ROOT.glob("runs/*/*.json") if results.read(path).witness}
    assert witnesses and witnesses <= set(done.stdout.splitlines())


@pytest.mark.parametrize("path", sorted(ROOT.glob("encodings/*.toml")), ids=lambda path: path.stem)
def test_every_question_has_its_result(path):
    folder, searches = ROOT / "runs" / path.stem, questions.read(path)
    assert {file.name for file in folder.glob("*.json")} == {search.file for search in searches}
    for search in searches:
        result = results.read(folder / search.file)
        assert search.is_about(result) and not search.relabel(result), f"run {path.name} again"
        assert not disappointment(result) and (result.settled or not search.labels["expect"])


def test_encodings_is_no_package():
    """It would hide the standard library's, and Python would not start."""
    assert not (ROOT / "encodings" / "__init__.py").exists()
