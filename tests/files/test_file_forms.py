"""Classes as other programs print them and as people save them, under every extension they may have."""

import re
import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from cexsearch.files.classes import content, load
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.show import latex

ROWS = [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1], [0, 0, 0, 0], [1, 1, 1, 0]]
SIX = ConceptClass([{0, 1}, {1, 2}, {2, 3}, {0, 3}, set(), {0, 1, 2}])
FIVE = ConceptClass(h for h in SIX if h)
EDGES = [(1, 2), (2, 3), (3, 4), (4, 5), (5, 1)]
CYCLE = ConceptClass({(v - 1) % 5, v, (v + 1) % 5} for v in range(5))
CYCLE_AND_POINT = ConceptClass([*CYCLE, {5}])


@pytest.fixture
def read(tmp_path):
    def read(extension, text, format=None):
        path = tmp_path / f"class.{extension}"
        path.unlink(missing_ok=True)
        path.write_bytes(text.encode())
        return load(path, format)

    return read


def matrix(no, yes, between=",", row="{}\n", rows=ROWS):
    return "".join(row.format(between.join((no, yes)[x] for x in cells), i=i) for i, cells in enumerate(rows))


def edges(form):
    return "".join(form.format(*edge) for edge in EDGES)


def braced(lists):
    return str(lists).replace("[", "{").replace("]", "}")


WITHOUT_EMPTY = [row for row in ROWS if any(row)]
SETS = [[1, 2], [2, 3], [3, 4], [1, 4], [], [1, 2, 3]]
TEX_ROWS = matrix("0", "1", " & ", "{} \\\\\n")

#: Notations that say what they hold, whatever the extension.
PRINTED = [
    (SIX, str(ROWS)),
    (SIX, f"H = {[tuple(row) for row in ROWS]}  # six\n"),
    (SIX, str(np.array(ROWS))),
    (SIX, str(np.array(ROWS, dtype=float))),
    (SIX, repr(2 * np.array(ROWS, dtype=np.int8) - 1)),
    (SIX, f">>> A > 0\n{np.array(ROWS) > 0!r}"),
    (SIX, str([list(row) for row in np.array(ROWS)])),
    (SIX, str([list(row) for row in np.array(ROWS) > 0])),
    (SIX, np.array2string(np.array(ROWS), max_line_width=8)),
    (SIX, str(matrix("0", "1", "").split())),
    (SIX, matrix("0", "1", " ", "[{}]\n")),
    (SIX, "My class\n\n" + matrix("0", "1", ", ", "({})\n\n")),
    (SIX, matrix("F", "T", ", ", "h{i} = [{}]\n")),
    (SIX, matrix("0", "1", " ", "[{}] h{i}\n")),
    (SIX, matrix("0", "1", ",", "h{i}: {}\n")),
    (SIX, "[" + matrix("0", "1", " ", "{};\n") + "]"),
    (SIX, "H := [ " + matrix("0*Z(2)", "Z(2)^0", ", ", "[ {} ],\n") + "];;"),
    (SIX, f"(* six *)\nIn[2]:= H\n\nOut[2]= {braced(ROWS)}"),
    (SIX, f"Matrix({ROWS})"),
    (SIX, f"\\[ H = \\begin{{pmatrix}}\n{TEX_ROWS}\\end{{pmatrix}} \\]"),
    (SIX, f"\\left(\\begin{{array}}{{rrrr}}\n{TEX_ROWS}\\end{{array}}\\right)"),
    (SIX, TEX_ROWS),
    (SIX, f"```python\n{ROWS}\n```\n"),
    (SIX, latex.table(SIX)),
    (
        SIX,
        "\\begin{table}\\caption{50\\% of it}\n\\begin{tabular}{@{}l|cccc@{}} \\toprule % a & b\n"
        " & $a$ & $b$ & $c$ & $d$ \\\\ \\midrule\n"
        + matrix("", "$\\checkmark$", " & ", "$h_{{{i}}}$ & {} \\\\[2pt]\n")
        + "\\bottomrule\n\\end{tabular}\\end{table}",
    ),
    (SIX, str(SETS)),
    (SIX, str([set(h) for h in SETS])),
    (SIX, str({frozenset(h) for h in SETS})),
    (SIX, str({f"B{i}": h for i, h in enumerate(SETS)})),
    (SIX, str([["-abcd"[x] for x in h] for h in SETS])),
    (SIX, "{0, 1}\n{1, 2}\n{2, 3}\n{0, 3}\nset()\n{0, 1, 2}\n"),
    (SIX, "# Table 1\n{a, b}\n{b, c}\n\n{c, d}\n{a, d}\n∅\n{a, b, c}\n"),
    (SIX, ",set\n" + "".join(f'{i},"{set(h)}"\n' for i, h in enumerate(SETS))),
    (SIX, "[ [ 1, 2 ], [ 2 .. 3 ], [ 3, 4 ],\n  [ 1, 4 .. 4 ], [  ], [ 1 .. 3 ] ]"),
    (SIX, braced(SETS)),
    (SIX, r"$\mathcal{H} = \{\emptyset, \{1,2\}, \{2,3\},\, \{3,4\}, \{1,4\}, \{1,2,3\}\}$."),
    (
        SIX,
        r"\left\{\left\{x_{1}, x_{2}\right\}, \{x_2,x_3\}, \{x_3,x_4\}, \{x_1,x_4\}, \{\}, \{x_1,x_2,x_3\}\right\}",
    ),
    (FIVE, "c five sets\np hs 4 5\n1 2\n2 3\n3 4\n1 4\n1 2 3\n"),
    (FIVE, "(1, 2)\n(2, 3)\n(3, 4)\n(1, 4)\n(1, 2, 3)\n"),
    (FIVE, "B1: 1 2\nB2: 2 3\nB3: 3 4\nB4: 1 4\nB5: 1 2 3\n"),
    (FIVE, "Blocks\nB1 = {1,2}, B2 = {2,3}\nB3 = {3,4}, B4 = {1,4}, B5 = {1,2,3}\n"),
    (FIVE, "[[1, 2], [2, 3], [3, 4], [1, 4], [1, 2, 3]]"),
    (CYCLE, edges("{} -- {}\n")),
    (CYCLE, "A cycle\n" + edges("{}->{};\n")),
    (CYCLE, str([(u, v, None) for u, v in EDGES])),
    (CYCLE, str([(u, v, {"weight": 2}) for u, v in EDGES])),
    (CYCLE, "{" + edges("{} <-> {}, ") + "}"),
    (CYCLE, "{" + edges("{} \\[UndirectedEdge] {}, ") + "}"),
    (CYCLE, "Graph[{" + edges("UndirectedEdge[{}, {}], ") + "}]"),
    (CYCLE, "c a cycle\np edge 5 5\n" + edges("e {} {}\n")),
    (CYCLE, "P COL 5 10\n" + edges("E {0} {1}\nE {1} {0}\n")),
    (CYCLE, "p sp 5 5\n" + edges("a {} {} 7\n")),
    (CYCLE_AND_POINT, "p ds 6 5\n" + edges("{} {}\nc more\n")),
    (
        CYCLE_AND_POINT,
        'graph G {\n node [shape=box];\n 1 -- 2 -- 3 [label="a;b"]\n 3--4; "4" -- 5 -- 1 // x\n 6;\n}\n',
    ),
]

#: Forms that need their format, from the extension or from the option.
BARE = [
    (SIX, "matrix", matrix("F", "T")),
    (SIX, "matrix", "a b f t\n" + matrix("f", "t", " ")),
    (SIX, "matrix", matrix("N", "Y", ";")),
    (SIX, "matrix", matrix("−", "+", " ")),
    (SIX, "matrix", matrix("-", "+", "\t", "h{i}\t{}\n")),
    (SIX, "matrix", matrix("-", "+", "")),
    (SIX, "matrix", matrix("F", "T", "", "h{i} {}\n")),
    (SIX, "matrix", matrix("✗", "✓")),
    (SIX, "matrix", matrix(".", "1", " ", " {}\n")),
    (SIX, "matrix", matrix(".", "x", " ")),
    (SIX, "matrix", ",a,b,c,d\n" + matrix("", "1", ",", "h{i},{}\n")),
    (SIX, "matrix", ",0,1,2,3\n" + matrix("", "1.0", ",", "{i},{}\n")),
    (FIVE, "matrix", matrix("", "1", rows=WITHOUT_EMPTY)),
    (SIX, "matrix", matrix("0", "1", ",", "{},h{i}\n")),
    (SIX, "matrix", matrix("0", "1", "", "{} h{i}\n")),
    (SIX, "matrix", "Title\na,b,c,d,name\n" + matrix("0", "1", ",", "{},h{i}\n")),
    (SIX, "matrix", "0,1,2,3,id\n" + matrix("0", "1", ",", "{},1{i}\n")),
    (SIX, "matrix", "a,b,c,d\n" + matrix("", "X", ",", "{},h{i}\n")),
    (SIX, "matrix", matrix("", "1", ";", "{};h{i}\n")),
    (
        SIX,
        "matrix",
        "| | a | b | c | d |\n|---|:-:|---|---|---|\n" + matrix("0", "1", " | ", "| h{i} | {} |\n"),
    ),
    (SIX, "matrix", "     [,1] [,2] [,3] [,4]\n" + matrix("0", "1", "    ", "[{i},]    {}\n")),
    (SIX, "sets", "1 2\n2 3\n3 4\n1 4\nset()\n(1, 2, 3)\n"),
    (FIVE, "sets", "1,2\n2,3\n3,4\n1,4\n1,2,3\n"),
    (CYCLE, "edges", edges("({}, {})\n")),
    (CYCLE, "edges", str(EDGES)),
    (CYCLE, "edges", edges("{}-{}\n")),
    (CYCLE, "edges", edges(r"$\{{{},{}\}}$, ")),
    (CYCLE, "edges", f"EdgeView({EDGES})"),
    (CYCLE, "edges", str(np.array(EDGES))),
    (CYCLE, "edges", braced([list(edge) for edge in EDGES])),
    (CYCLE, "edges", str([(u, v, 0.5) for u, v in EDGES])),
    (CYCLE, "edges", "{1: [2, 5], 2: [1, 3], 3: [2, 4], 4: [3, 5], 5: [4, 1]}"),
    (CYCLE, "edges", "source,target\na,b\nb,c\nc,d\nd,e\ne,a\n"),
    (CYCLE_AND_POINT, "edges", "1: 2 5\n2: 3\n3: 4\n4: 5\n6:\n"),
    (SIX, "masks", "3\n6\n12\n9\n0\n7\n"),
    (SIX, "masks", "mask\n0x3\n0b110\n\n12\n9\n0\n7\n"),
    (SIX, "masks", "".join(f"{mask:.18e}\n" for mask in SIX.masks)),
    (SIX, "masks", "[3, 6, 12, 9, 0, 7]"),
]
USUAL = {"matrix": ["txt", "csv"], "sets": ["dat"], "edges": ["edgelist", "gr"], "masks": ["masks"]}


@pytest.mark.parametrize(("H", "text"), PRINTED, ids=range(len(PRINTED)))
def test_a_notation_is_read_under_any_extension(read, H, text):
    extensions = ["txt", "csv", "dat", "json", "tex", "out"]
    if H in (CYCLE, CYCLE_AND_POINT):
        extensions += ["edgelist", "gr", "col"]
        assert read("txt", text, "edges") == H
    for extension in extensions:
        assert read(extension, text) == H, extension
    assert read("txt", "\ufeff" + text.replace("\n", "\r\n")) == H


@pytest.mark.parametrize(("H", "format", "text"), BARE, ids=range(len(BARE)))
def test_bare_forms_are_read_in_their_format(read, H, format, text):
    for extension in USUAL[format]:
        assert read(extension, text) == H
    assert read("json", text, format) == H


@pytest.mark.parametrize(("H", "format", "text"), BARE, ids=range(len(BARE)))
def test_a_refusal_suggests_no_option_that_misreads(read, H, format, text):
    """Edges and masks are lists of sets too, so there the message gives both readings."""
    extensions = ["txt", "json"]
    if format == "matrix":
        extensions.append("dat")
    for extension in extensions:
        try:
            assert read(extension, text) == H, extension
        except InputError as error:
            suggested = set(re.findall(r"--format (\w+)", str(error)))
            assert suggested in (set(), {format}) or (format != "matrix" and suggested == {format, "sets"})


@pytest.mark.parametrize(
    ("extension", "text", "message"),
    [
        ("edgelist", "u,v\na,b\nb,c\nc,d\nd,e\ne,a\n", "line 1: .* header or an edge"),
        ("edgelist", "u v\na b\nb c\n", "line 1: .* header or an edge"),
        ("edgelist", "My graph\na b\nb c\nc a\n", "line 1: .* header or an edge"),
        ("edgelist", "6 7\n0 1\n1 2\n2 3\n3 4\n4 5\n5 0\n0 3\n", "line 1: .* p edge 6 7"),
        ("edgelist", "a b\nb c\n1 2\n2 3\n", "line 2: .* title or an edge"),
        ("edgelist", "(1, 2\n(2, 3\n", "line 1: .* no label"),
        ("edgelist", "[((0, 0), (0, 1))]", "nested too deeply"),
        ("edgelist", "1: 2 3\n2: 3 4\n", "named edges or lists of neighbours"),
        ("edgelist", str(ROWS), "line 1: 4 cells"),
        ("gr", "p tw 5 5\n1 2\n2 3\n", "line 1: .* counts 5 edges, but 2"),
        ("gr", "p tw 2 1\n1 3\n", "line 2: '3' is outside"),
        ("gr", "p tw 99999999999 0\n", "from 1 to"),
        ("txt", "p cnf 2 1\n1 -2 0\n", "formula"),
        ("dot", "graph {\n a -- {b c}\n}", "line 2: .* no edge"),
        ("txt", np.array2string(np.eye(9), threshold=5), "line 1: '...' .* left out"),
        ("txt", "[[1, 0, 1],\n [0, 1, 1],\n [1, 1", "line 3: .* never closed"),
        ("txt", "[[1, 0, 1],\n [0, 2, 1]]", "line 2: point 1 is '2'"),
        ("txt", "[1 0 1\n 0 1 1]", "one row or several"),
        ("txt", "[1,0,1\n[0,1,1\n[1,1,0\n", "line 1: point 0"),
        ("txt", f"{ROWS}\n{ROWS}", "only list"),
        ("txt", "{'a': [1, 1, 0], 'b': [0, 1, 1]}", "rows of a matrix or its columns"),
        ("txt", "[range(3), [1]]", "'range' is not worked out"),
        ("txt", "[[1 .. 999999999999]]", "limit"),
        ("txt", "0110\n101\n1100\n", "line 2: 3 bits"),
        ("json", '{"edges": [[1, 2], [2, 3]]}', "nested too deeply"),
        ("json", "[[1, 2], [2, 3]]", "--format edges.*--format sets"),
        ("csv", "Y,1,0\nN,0,1\nY,1,1\n", "line 1: point 0 is 'Y'"),
        ("csv", "2,1,0\n3,0,1\n2,1,1\n", "line 1: point 0 is '2'"),
        ("csv", "h1 1,0,1\nh2 0,1,1\nh3 1,1,0\n", "line 1: point 0"),
        ("csv", "1,0,1,2\n0,1,0,1\n1,1,1,3\n", "line 1: point 3 is '2'"),
        ("csv", "1,0,1,red\n0,1,0,blue\n1,1,1,red\n", "line 1: point 3 is 'red'"),
        ("csv", "T,F,T\nF,,T\nT,T,F\n", "line 2: point 1 is blank"),
        ("csv", "X,,\n,X,\n", "empty column"),
        ("csv", matrix("", "1"), "line 5: an empty row"),
        ("dat", "\n1\n1 2\n", "line 1: an empty line"),
        ("dat", ",0,1\n0,1,2\n1,2,\n", "line 1: .* number the cells"),
        ("edgelist", "3 2\nb c\na b\n", "line 1: .* p edge 3 2"),
        ("edgelist", "   source  target\n0  5  6\n1  6  7\n", "line 1: .* row numbers"),
        ("json", "[[1, null], [1, 2, 3]]", "'null' could be a label or a missing"),
        ("edgelist", "1,2\n2,NaN\n", "line 2: 'NaN'"),
        ("csv", ",a,b\nf,X,\nSource: a book\n", "line 3: .* remark"),
        ("dat", "milk,jam\nMilk,jam,tea\n", "line 2: 'Milk' and 'milk'"),
        ("edgelist", '[["u", "v"], [1, 2]]', "title or an edge"),
        ("edgelist", r"\begin{array}{cc} u & v \\ a & b \end{array}", "header or labels"),
        ("masks", "mask\nNaN\n3\n", "line 2: 'NaN' is no mask"),
        ("csv", "name,a\nf,\ng,\n", "line 2"),
        ("dat", "Ø\n{1, 2}\n{2}\n", "line 1: .* title or a concept"),
        ("edgelist", "e 1 2\ne 2 3\n", "line 1: .* DIMACS"),
        ("dat", "B1 1 2\nB2 2 3\n", "line 1: 'B1' could be a name"),
        ("dat", "1,2,B1\n2,3,B2\n", "line 1: 'B1' could be a name"),
        ("dat", "My sets\na b\nb c\n", "line 1: .* title"),
        ("dat", "1,2,NA\n1,2,3\n", "line 1: 'NA'"),
        ("dat", "1 2\n2 -> 3 4\n3 4\n", "line 2: '->' is no label"),
        ("dat", "{1 2, 3}\n{3}\n", "line 1: .* commas"),
        ("masks", "3\n0110\n", "line 2: '0110' is no mask"),
        ("masks", "3\n-1\n", "line 2: '-1' is no mask"),
        ("masks", "3 4\n", "line 1: 2 cells"),
        ("masks", "9" * 5000, "no mask"),
        ("tex", "\\begin{pmatrix} 1 & \\cdots & 0 \\end{pmatrix}", "left out"),
        ("tex", 2 * latex.table(SIX), "first of 2 tables"),
        ("tex", "Some prose.", "no tabular"),
        ("xyz", "1 0\n0 1\n", "extension"),
    ],
    ids=lambda value: value[:20],
)
def test_doubts_and_damage_are_named(read, extension, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(extension, text)
    assert "--format " not in str(refusal.value) or "--format" in message


def test_a_matrix_is_no_list_of_sets_even_on_request(read):
    for text in (matrix("F", "T"), matrix("0", "1", " ", "[{}]\n")):
        with pytest.raises(InputError, match="stands twice"):
            read("txt", text, "sets")


def test_names_are_kept(read):
    assert read("dat", "B1: 1 2\nB2: 2\n").concept_names == ("B2", "B1")
    H = read("csv", "a,b,animal\n1,0,cat\n1,1,bat\n")
    assert (H.point_names, H.concept_names) == (("a", "b"), ("cat", "bat"))


@pytest.mark.parametrize(
    ("extension", "text", "H"),
    [
        ("edgelist", "a b\nc d\nd e\n", ConceptClass([{0, 1}, {2, 3}, {2, 3, 4}, {3, 4}])),
        ("edgelist", "z y\nb a\n", ConceptClass([{0, 1}, {2, 3}])),
        ("edgelist", "1 1\n2 3\n", ConceptClass([{0}, {1, 2}])),
        ("dat", "a\nb c\nc d\n", ConceptClass([{0}, {1, 2}, {2, 3}])),
        ("dat", "{}\n3\n6\n12\n", ConceptClass([set(), {0}, {1}, {2}])),
        ("dat", "a--b\nb..c\n", ConceptClass([{0}, {1}])),
        ("csv", '"concept","T","F"\n"t",1,1\n', ConceptClass([{0, 1}])),
        ("csv", '"concept","(a","\\{b\\}"\n"",1,1\n', ConceptClass([{0, 1}])),
    ],
)
def test_saved_files_that_resemble_other_forms(read, extension, text, H):
    assert read(extension, text) == H


def test_masks_and_headers_are_written(read):
    assert content(SIX, "class.dat", "masks") == content(SIX, "class.masks") == b"0\n3\n6\n7\n9\n12\n"
    with pytest.raises(InputError, match="point 4 is in no concept"):
        content(ConceptClass(SIX, 5), "class.masks")
    assert content(CYCLE_AND_POINT, "graph.gr").startswith(b"p tw 6 5\n1 2\n")
    assert content(CYCLE_AND_POINT, "graph.col").startswith(b"p edge 6 5\ne 1 2\n")


def test_damaged_notations_raise_only_input_errors(read):
    rng = np.random.default_rng(4)
    pieces = [*"[](){},;:=\"'\\&$.-> \n1aT∅", "..", "--", "\\\\", ""]
    for text in [form[-1] for form in PRINTED + BARE] * 10:
        for at in rng.integers(len(text), size=rng.integers(1, 4)):
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 8]) :]
        try:
            assert len(read(rng.choice(["txt", "dat", "edgelist", "masks"]), text)) > 0
        except InputError as error:
            assert "class." in str(error)


def test_latex_for_letters_of_other_alphabets():
    assert latex.escape("α x₁ ∅") == r"\ensuremath{\alpha} x\textsubscript{1} \ensuremath{\emptyset}"
    assert latex.escape("Erdo\u030bs 中 a--b") == r"Erd\H{o}s \texttt{[U+4E2D]} a-{}-b"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_any_name(tmp_path):
    characters = [
        c
        for c in map(chr, range(sys.maxunicode + 1))
        if ord(c) < 0x2800 or unicodedata.decomposition(c).startswith(("<sub", "<super", "<font", "<wide"))
    ]
    names = ["".join(characters[i : i + 20]) for i in range(0, len(characters), 20)]
    names += ["[1]", "*", "［2］", "\ud800", "😀", r"\input{x}"]
    H = ConceptClass.from_masks(range(len(names)), 10)
    H.concept_names, H.point_names = names, list("αβγ∅ℕé中_^$")
    (tmp_path / "table.tex").write_bytes(content(H, "table.tex"))
    (tmp_path / "page.tex").write_text(r"\documentclass{article}\begin{document}\input{table}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-draftmode", "page.tex"],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Missing character" not in (tmp_path / "page.log").read_text()
