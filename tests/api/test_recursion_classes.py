"""A recursive definition that gives a class keeps the points that the class lives on."""

import pytest

import cexsearch as cex

DEFINE = {
    "duals": "lambda k: H if k <= 0 else dual(duals(H, k - 1))",
    "firsts": "lambda k: H if k <= 0 else trace(firsts(H, k - 1), {0})",
}


@pytest.mark.parametrize(
    ("recursive", "written_out"),
    [
        ("points(duals(1)) < points", "points(dual(H)) < points"),
        ("size(duals(2)) < size", "size(dual(dual(H))) < size"),
        ("points(firsts(2)) == 1 and size(firsts(1)) == 2", "size(trace(H, {0})) == 2"),
    ],
)
def test_it_is_counted_as_if_it_were_written_out(recursive, written_out):
    wanted = cex.count(written_out, 2, up_to="nothing")
    assert cex.count(recursive, 2, up_to="nothing", define=DEFINE) == wanted
    assert cex.find(recursive, 2, define=DEFINE, jobs=1).status == ("found" if wanted else "none")


def test_so_does_one_about_words():
    assert cex.analyze("{(0, 1), (2, 1)}", "points(firsts(2))", define=DEFINE).values == {
        "points(firsts(2))": 1
    }
