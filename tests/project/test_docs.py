"""The examples in the manual."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from cexsearch.show.reference import markdown

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCKS = re.compile(r"^```(pycon|console|\w+ title=\"(\S+)\")\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCKS.search(page.read_text())], ids=lambda page: page.name
)
def test_examples(page, command, tmp_path, monkeypatch):
    """A block with a title is a file for the examples after it."""
    monkeypatch.chdir(tmp_path)
    for folder in ("encodings", "runs"):
        shutil.copytree(ROOT / folder, folder)
    names = {}
    for kind, title, block in BLOCKS.findall(page.read_text()):
        if title:
            Path(title).write_text(block)
        elif kind == "pycon":
            test, report = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0), []
            assert (
                not doctest.DocTestRunner(optionflags=FLAGS)
                .run(test, out=report.append, clear_globs=False)
                .failed
            ), report
            names = test.globs
        for line, shown in re.findall(
            r"^\$ cexsearch (.*)\n((?:(?!\$ ).*\n)*)", block * (kind == "console"), re.MULTILINE
        ):
            done = command(*shlex.split(line, comments=True))
            assert done.status == 0, done.err
            assert not shown.strip() or doctest.OutputChecker().check_output(
                re.sub(r"\s*\.\.\.\s*", "...", shown), done.out, FLAGS
            ), done.out


def test_the_reference_is_the_library():
    """To bring it up to date: paste the output of `python -m cexsearch.show.reference`."""
    assert (ROOT / "docs" / "reference.md").read_text().endswith(markdown())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]
