"""The HTML page of a run."""

import json
import os
from html.parser import HTMLParser

import pytest

import cexsearch as cex
from cexsearch.cli import main
from cexsearch.show import latex

HOSTILE = "<img src=x onerror=alert(1)>\"'&"
QUESTIONS = """
[[question]]
name = "grid"
description = "Trees of each depth."
find = "ldim >= k"
sweep = { n = [1, 2], k = [10, 1, 2] }
points = "n"
expect = "found"

[[question]]
name = "family"
find = "ldim >= 3"
infinite = true
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, key, tag=None):
        return [found[key] for name, found in self.tags if key in found and tag in (None, name)]


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "q.toml").write_text(QUESTIONS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        yield cex.run(folder / "q.toml", folder / "out")


def test_verdicts_grid_drawings_and_latex(done):
    assert main(["report", str(done.folder)]) == 0
    page = Page(done.folder / "report.html")
    assert "4 found" in page.text and "3 not as expected" in page.text and "Trees of each depth." in page.text
    assert page.values("class", "td") == ["found", "bad", "bad", "found", "found", "bad"]
    assert page.values("aria-label") == ["the one-inclusion graph", "a tree of points"] * 3
    assert latex.table(done["grid n=2 k=2"].witness) in page.text and str(done["family"].witness) in page.text
    assert {link.removeprefix("#") for link in page.values("href")} == set(page.values("id"))
    assert not page.values("src") and not {"script", "link"} & {tag for tag, _ in page.tags}


def test_any_damage_is_escaped_or_listed(done, tmp_path):
    good = done["grid n=2 k=2"].to_json()
    damage = [HOSTILE, [HOSTILE], {HOSTILE: HOSTILE}, "\ud800", 7, None]
    changes = [{key: value} for key in good for value in damage]
    changes += [
        {"certificates": {HOSTILE: {"tree": [HOSTILE, None, None], "leaves": v}}}
        for v in ([[HOSTILE]] * 2, [], 3)
    ]
    for i, change in enumerate(changes):
        (tmp_path / f"{i}.json").write_text(json.dumps(good | change))
    (tmp_path / f"{HOSTILE}.json").write_text('{"format": 1, "que')
    page = Page(cex.report(tmp_path))
    tags = [tag for tag, _ in page.tags]
    assert tags.count("article") + tags.count("li") == len(changes) + 1 and tags.count("article") > 50
    assert "img" not in tags and not page.values("onerror") and f"{HOSTILE}.json" in page.text


def test_bad_places_are_refused(done, tmp_path):
    for arguments in ([tmp_path], [tmp_path / "missing"], [done.folder, done.folder / "family.json"]):
        with pytest.raises(cex.InputError):
            cex.report(*arguments)


def test_an_optimum_is_shown_with_the_points_that_were_searched(tmp_path):
    (tmp_path / "q.toml").write_text(
        '[[question]]\nname = "a"\nfind = "vc <= d"\npoints = "3..6"\nmaximize = "rtd"\nsweep.d = [2]'
    )
    done = cex.run(tmp_path / "q.toml", tmp_path)
    scope, result = "on 3 points (not searched on 4..6 points)", done["a d=2"]
    assert f"rtd = 2, the greatest possible {scope}" in repr(result)
    assert scope in repr(done) and scope in result._repr_html_()
    assert cex.report(tmp_path).read_text().count(scope) == 3  # the verdicts, the grid and the card
    assert "greatest possible on 3 points\n" in repr(cex.find("vc <= 2", 3, maximize="rtd"))


def test_what_a_result_rests_on_is_shown_as_text(tmp_path):
    result = cex.find("vc > ldim", 2)
    result.rests_on = ["the theorem that vc <= ldim"]
    (tmp_path / "r.json").write_text(json.dumps(result.to_json()))
    for html in (result._repr_html_(), cex.report(tmp_path).read_text()):
        assert "rests on: the theorem that vc &lt;= ldim" in html
