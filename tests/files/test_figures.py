"""The matrix, the one-inclusion graph and the shattered tree, as SVG, TikZ and DOT."""

import random
import shutil
import subprocess
from functools import cache
from itertools import combinations, product
from xml.etree import ElementTree

import pytest

import cexsearch as cex
from cexsearch.files.classes import content
from cexsearch.model.words import as_kind
from cexsearch.show import drawings, forks
from cexsearch.show.figures import FIGURES

NAMES = ["<b>&amp;", r"\input{x}\N", '"];}%$', "α_1^#"]
NAMED = cex.ConceptClass([[], [0], [1], [0, 1]], point_names=NAMES[:2], concept_names=NAMES)
FANO = cex.WordClass((i, (i + j) % 7) for i in range(7) for j in (0, 1, 3))
SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return {each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def random_classes(partial):
    rng = random.Random(0)
    for labels in (2, 3, 4) * 10:
        words = list(product([*range(labels), None] if partial else range(labels), repeat=3))
        yield as_kind(cex.WordClass(rng.sample(words, rng.randint(1, 8)), labels, partial))


def test_the_graph_joins_the_words_that_differ_at_one_point():
    for H in [FANO, *random_classes(partial=False)]:
        scene = drawings.graph(H)
        joined = {(line.start, line.end, line.text) for line in scene.lines if line.start < len(H)}
        for hub in range(len(H), len(scene.boxes)):
            ends = [line.end for line in scene.lines if line.start == hub]
            joined |= {(a, b, scene.boxes[hub].text) for a, b in combinations(ends, 2)}
        differences = {
            (i, j): [str(x) for x in range(H.points) if g[x] != h[x]]
            for (i, g), (j, h) in combinations(enumerate(H.words), 2)
        }
        assert {(*sorted(ends), x) for *ends, x in joined} == {
            (*ends, *xs) for ends, xs in differences.items() if len(xs) == 1
        }
        for a, b in combinations(scene.boxes, 2):
            assert abs((a.at - b.at).real) >= (a.width + b.width) / 2 or abs((a.at - b.at).imag) >= a.height


@cache
def ldim(V):
    best = 0
    for x in range(len(V[0])):
        parts = [tuple(word for word in V if word[x] == y) for y in {word[x] for word in V} - {None}]
        if len(parts) > 1:
            best = max(best, 1 + sorted(map(ldim, parts))[-2])
    return best


@pytest.mark.parametrize("partial", [False, True])
def test_the_tree_is_shattered_and_deepest(partial):
    def depths(fork, V):
        assert V
        if fork is None:
            return [0]
        parts = [(child, [word for word in V if word[fork.point] == y]) for y, child in fork.branches.items()]
        return [1 + depth for part in parts for depth in depths(*part)]

    for H in random_classes(partial):
        assert depths(forks.deepest(H), H.words) == [ldim(H.words)] * 2 ** ldim(H.words)


def test_the_matrix_has_each_label():
    scene = drawings.matrix(cex.WordClass([(0, 11), (2, None)]))
    assert [box.text for box in scene.boxes] == ["", "0", "1", "h0", "0", "11", "h1", "2", "*"]


@pytest.mark.parametrize("figure", FIGURES)
def test_names_are_text_in_svg(figure):
    assert texts(content(NAMED, "a.svg", figure=figure)) >= set(NAMES)
    unprintable = cex.ConceptClass([[], [0]], point_names=["\0\ud800\n"])
    assert r"\x00\ud800" in texts(content(unprintable, "a.svg", figure=figure))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
@pytest.mark.parametrize("figure", FIGURES)
def test_graphviz_draws_the_same_texts(figure):
    for H in (NAMED, FANO):
        done = subprocess.run(["dot", "-Tsvg"], input=content(H, "a.dot", figure=figure), capture_output=True)
        assert not done.returncode, done.stderr
        assert texts(done.stdout) - {" "} == texts(content(H, "a.svg", figure=figure)) - {None}


def test_a_tikz_box_is_as_wide_as_the_codes_in_it():
    def drawn(name):
        return content(cex.ConceptClass([[0]], concept_names=[name]), "a.tikz")

    assert drawn("日本") == drawn("[U+65E5][U+672C]")


def test_sixteen_points_look_different():
    lines = drawings.graph(cex.ConceptClass([[], *([x] for x in range(16))])).lines
    assert len({(line.colour, line.is_dashed) for line in lines}) == 16


def test_tikz_compiles(tmp_path):
    if (
        not shutil.which("pdflatex")
        or subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True).returncode
    ):
        pytest.skip("needs pdflatex and TikZ")
    pictures = b"\n".join(content(H, "a.tikz", figure=figure) for H in (NAMED, FANO) for figure in FIGURES)
    page = rb"\documentclass{article}\usepackage{tikz}\begin{document}" + pictures + rb"\end{document}"
    (tmp_path / "page.tex").write_bytes(page)
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "page.tex"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:]


def test_a_figure_is_the_one_in_the_report(tmp_path):
    result = cex.find("vc >= 2", 3, save=tmp_path / "r.json")
    page = cex.report(tmp_path).read_text()
    for figure in ("graph", "tree"):
        cex.save(result.witness, tmp_path / f"{figure}.svg", figure=figure)
        assert (tmp_path / f"{figure}.svg").read_text() in page


@pytest.mark.parametrize(
    ("H", "file", "figure", "why"),
    [
        (cex.ConceptClass.from_masks(range(256), 8), "a.dot", None, "at most 128 concepts"),
        (cex.ConceptClass.from_masks(range(256), 8), "a.svg", "tree", "at most 128 leaves"),
        (cex.ConceptClass([[]], 20_000), "a.svg", None, "10,000 cells"),
        (cex.ConceptClass([[]], 2_000), "a.tikz", None, "larger than TeX"),
        (cex.WordClass([(0, None)]), "a.svg", "graph", "no one-inclusion graph"),
        (cex.Family("{{a} for a in N}"), "a.svg", None, "truncate"),
        (FANO, "a.csv", "graph", "a figure is written as"),
        (FANO, "a.svg", "plot", "one of matrix, graph, tree"),
    ],
)
def test_refusals(tmp_path, H, file, figure, why):
    with pytest.raises(cex.InputError, match=why):
        cex.save(H, tmp_path / file, figure=figure)
    assert not list(tmp_path.iterdir())
