"""`compare`."""

import errno
import math
import os
import re
from functools import cache
from html.parser import HTMLParser
from itertools import permutations
from pathlib import Path

import pytest
from brute import up_to_renaming, value_of

import cexsearch as cex
from cexsearch.batch import pairs, turns
from cexsearch.files import results
from cexsearch.model.errors import NotSaved

OWN = {
    "wide": ("max(len(a ^ b) for a in H for b in H)", lambda H: max(len(a ^ b) for a in H for b in H)),
    "huge": ("inf if size > 2 else vc", lambda H: math.inf if len(H) > 2 else value_of("vc", H)),
    "half": ("size / 2", lambda H: len(H) / 2),
    "same": ("vc(complement(H))", lambda H: value_of("vc", H)),
}
DEFINE = {name: text for name, (text, _) in OWN.items()}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def begun(monkeypatch):
    """The label, the count of points and the loans of each turn."""
    seen, start = [], turns.Turns.start

    def watched(self, task, seconds, starts):
        seen.append((task.job.search.label, task.points, starts))
        start(self, task, seconds, starts)

    monkeypatch.setattr(turns.Turns, "start", watched)
    return seen


@cache
def value(name, H):
    return OWN[name][1](H) if name in OWN else value_of(name, H)


def assert_agrees_with_brute_force(comparison, counts, where=lambda H: True):
    for left, right, result in comparison.searched:
        witnesses = [
            H for n in counts for H in up_to_renaming(n) if where(H) and value(left, H) > value(right, H)
        ]
        fewest = min((H.points for H in witnesses), default=math.inf)
        assert result.status == ("found" if witnesses else "none"), result
        assert result.none_on == [n for n in counts if n < fewest] and result.scope["points"] == counts
        if H := result.witness:
            assert H.points == fewest and where(H) and value(left, H) > value(right, H)
    assert not cex.verify(*(pair.result for pair in comparison.searched)).failed


def test_every_pair_is_right_and_few_are_searched(begun):
    names = ["vc", "ldim", "td", "rtd", *OWN]
    comparison = cex.compare(*names, points="1..3", define=DEFINE, jobs=2)
    assert [pair[:2] for pair in comparison.pairs] == list(permutations(names, 2))
    assert_agrees_with_brute_force(comparison, [1, 2, 3])
    assert comparison.place("vc").equals == ["same"] and comparison.place("wide").nearest_below == ["ldim"]
    assert ("td", "wide") in comparison.incomparable

    witnesses = sum(pair.result.status == "found" for pair in comparison.pairs)
    assert sum(bool(loans) for *_, loans in begun) > witnesses / 2
    derived = [
        (pair, match)
        for pair in comparison.pairs
        for line in pair.result.rests_on
        if (match := re.match(r"transitivity on (\d) points?: `(\w+) > (\w+)` and `\3 > (\w+)`", line))
    ]
    assert derived
    for pair, match in derived:
        n, low, middle, high = int(match[1]), *match.groups()[1:]
        assert (low, high) == pair[:2]
        assert n in comparison[low, middle].none_on and n in comparison[middle, high].none_on


def test_where(command):
    words = ["compare", "vc", "td", "max_degree", "--where", "ample or size == 2", "--points", "2..3"]
    done = command(*words, "--json", "--jobs", 1)
    assert done.status == 0 and done.json["points"] == [2, 3]
    assert all({"left", "right", "status", "witness", "none_on"} <= set(pair) for pair in done.json["pairs"])
    comparison = cex.compare("vc", "td", "max_degree", where="ample or size == 2", points="2..3", jobs=1)
    assert_agrees_with_brute_force(comparison, [2, 3], lambda H: value("ample", H) or len(H) == 2)
    assert repr(comparison).startswith("on all the classes on 2..3 points where ample or size == 2:")


def test_one_expression_meets_the_library(monkeypatch):
    assert {"vc", "size", "exterior_mass"} <= set(
        pairs.library_numbers()
    ) and "ample" not in pairs.library_numbers()
    assert len(pairs.Pairs(["vc"], None, 2, {}, False).asked()) == 2 * len(pairs.library_numbers()) - 2
    monkeypatch.setattr(pairs, "library_numbers", lambda kind: ["points", "vc", "ldim", "rtd", "td"])
    comparison = cex.compare("wide", points="1..3", define=DEFINE, jobs=1, out="out")
    assert len(comparison.pairs) == 10 and comparison.between
    assert_agrees_with_brute_force(comparison, [1, 2, 3])
    assert comparison.place("wide") == ([], ["points"], ["ldim"], ["points"], ["vc", "ldim", "rtd"], ["td"])
    assert "also below:    vc, rtd" in repr(comparison) and "td > wide: {" in repr(comparison)
    with pytest.raises(cex.InputError, match="zero"):
        cex.compare("size / vc", points=2, jobs=1)


def test_a_hard_pair_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(turns, "FIRST_TURN", 0.4)

    def stop_when_only_the_hard_ones_are_left(doing):
        if doing.startswith("1 of 2"):
            raise KeyboardInterrupt

    with pytest.raises(cex.Interrupted) as stop:
        cex.compare(
            "td_min",
            "3",
            where="vc <= 2",
            points=10,
            jobs=1,
            out="out",
            progress=stop_when_only_the_hard_ones_are_left,
        )
    comparison = stop.value.result
    assert [pair.result.status for pair in comparison.pairs] == ["unknown", "found"]
    assert "left unknown:\n  td_min > 3: interrupted" in repr(comparison)
    assert sorted(results.read(file).status for file in Path("out").glob("*.json")) == ["found", "unknown"]


def test_the_timeout_ends_it(command):
    done = command("compare", "td_min", "3", "--where", "vc <= 2", "--points", 10, "--timeout", 0.5)
    assert done.status == 3 and "td_min > 3: the timeout of 0.5 s ran out" in done.out


def test_it_resumes(begun):
    first = cex.compare("vc", "ldim", "td", points="1..2", out="out", jobs=1)
    begun.clear()
    again = cex.compare("vc", "ldim", "td", points="1..2", out="out", jobs=1)
    assert not begun and again.to_json() == first.to_json()
    wider = cex.compare("vc", "ldim", "td", points="1..3", out="out", jobs=1)
    assert all(n == 3 or loans for _, n, loans in begun)
    assert_agrees_with_brute_force(wider, [1, 2, 3])


def test_an_edited_answer_is_not_believed():
    cex.compare("vc", "size", points=1, out="out", jobs=1)
    file = Path("out/pair_left=size_right=vc.json")
    forged = results.read(file).to_json() | {"status": "none", "witness": None, "none_on": [1]}
    file.write_text(results.dumps(forged))
    assert cex.compare("vc", "size", points=1, out="out", jobs=1)["size", "vc"].status == "found"


def test_a_full_disk_loses_nothing(monkeypatch):
    cex.compare("vc", "td", points=1, out="out", jobs=1)
    before = {path: path.read_bytes() for path in Path("out").iterdir()}

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NotSaved, match="No space") as fault:
        cex.compare("vc", "td", points="1..2", out="out", jobs=1)
    assert fault.value.result.settled and before == {
        path: path.read_bytes() for path in Path("out").iterdir()
    }


def test_with_proofs_each_pair_has_its_own():
    comparison = cex.compare("vc", "ldim", "points", points="2..3", proof=True, out="out", jobs=1)
    assert "proof: checked" in repr(comparison) and "transitivity" not in repr(comparison)
    assert len(cex.verify("out").verified) == 6


def test_one_count_with_no_proof_leaves_the_pair_unproved():
    known = cex.Result("q", scope={"points": [1, 2, 3]})
    for n, proof in enumerate(["checked", None, "checked"], 1):
        known = pairs.joined(known, cex.Result("q", "none", none_on=[n], proof=proof))
    assert (known.status, known.proof) == ("none", None)


def test_a_python_predicate():
    for k in (0, 9):
        comparison = cex.compare("f", "size", points=1, define={"f": lambda H, k=k: k}, out="out", jobs=1)
        assert comparison["f", "size"].status == ("found" if k else "none")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.ids, self.drawn, self.link = set(), set(), [], None
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.ids.add(f"#{attributes.get('id')}")
        if tag == "a":
            self.link = attributes["href"]
        elif tag == "path" and attributes["class"] != "reach":
            self.drawn.append((attributes["class"], self.link))


def test_the_report_draws_the_order():
    Path("<script>.json").write_text('{"points": 1, "concepts": [[0]]}')
    odd = 'points * size(load("<script>.json"))'
    comparison = cex.compare("vc", "max_degree", odd, points="1..2", out="out", jobs=1)
    page = Page("out/report.html")
    assert "script" not in page.tags and "<script>" not in comparison._repr_html_()
    assert sorted(kind for kind, _ in page.drawn) == ["gap", "gap", "step", "step"]
    assert len({link for _, link in page.drawn} & page.ids) == 4
    before = Path("out/report.html").read_bytes()
    assert cex.report("out").read_bytes() == before


@pytest.mark.parametrize(
    "expressions, choices, message",
    [
        ([], {}, "give one expression"),
        (["vc", " vc"], {}, "different"),
        (["vc) or (vc", "td"], {}, "cannot read"),
        (["vc", "td"], {"where": "ample) or (ample"}, "cannot read"),
        (["vc", "td"], {"wher": "ample"}, "did you mean `where`"),
        (["vc", "td"], {"points": 40}, "points"),
        ([f"vc + {k}" for k in range(101)], {}, "past the limit"),
    ],
)
def test_bad_input(expressions, choices, message):
    with pytest.raises(cex.InputError, match=message):
        cex.compare(*expressions, **choices)


def test_a_condition_that_no_class_may_satisfy_is_pointed_out():
    def shown(where):
        return str(cex.compare("vc", "td", where=where, points="1..2", jobs=1))

    assert "none satisfies the condition" in shown("size > 10")
    assert "none satisfies the condition" not in shown("size > 1")
