import errno
import gzip
import io
import itertools
import os
import random
import re
import subprocess
import sys

import numpy as np
import pytest

from cexsearch.files import atomic, limits
from cexsearch.files.arrays import from_numpy, to_numpy
from cexsearch.files.classes import load
from cexsearch.files.saving import save
from cexsearch.model.classes import ConceptClass
from cexsearch.model.constructions import cube, warmuth
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.show import latex

SMALL = ConceptClass([{0, 2}, {1}, {0, 1}], 3)
PATH = ConceptClass([{0, 1}, {0, 1, 2}, {1, 2}], 3)


@pytest.fixture
def read(tmp_path):
    def read(extension, content, format=None):
        path = tmp_path / f"class.{extension}"
        path.unlink(missing_ok=True)  # overwriting makes some file systems wait for the disk
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, format)

    return read


@pytest.fixture
def no_fsync(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


def random_class(rng):
    n = rng.randint(1, 4)
    return ConceptClass.from_masks(rng.sample(range(2**n), rng.randint(1, min(2**n, 5))), n)


SAME_AS_SMALL = [
    ("txt", "101\n010\n110"),
    ("txt", "\ufeffMy class 2\r\n\r\n101 # first\r\n010\r\n\r\n110\r\n"),
    ("txt", "a 101\nb 010\nc 110\n"),
    ("txt", "1 0  1\r0\t1 0\r1 1 0\r"),
    ("txt", "Table 1\n1 0 1\n0 1 0\n1 1 0\n"),
    ("txt", "# made by numpy\n+1 -1 +1\n-1 +1 -1\n+1 +1 -1\n"),
    ("txt", "   0  1  2\n0  1  0  1\n1  0  1  0\n2  1  1  0\n"),
    ("txt", '"a" "b c" "d"\n"1" 1 0 1\n"2" 0 1 0\n"3" 1 1 0\n'),
    ("CSV", "1, 0, 1,\n,,,\n0, 1, 0,\n1, 1, 0,\n"),
    ("csv", "sep=;\n1,0;0,0;1,0\n0,0;1,0;0,0\n1,0;1,0;0,0\n"),
    ("csv", ",0,1,2\n0,1,0,1\n1,0,1,0\n2,1,1,0\n"),
    ("csv", ",0,1,2\n1,1,0,1\n7,0,1,0\n0,1,1,0\n"),
    ("csv", "0,1,2\n1.0,0.0,1.0\n0.0,1.0,0.0\n1.0,1.0,0.0\n"),
    ("csv", "0,True,False,True\n1,False,True,False\n2,True,True,False\n"),
    ("csv", ",name,a,b,c\n0,f,1,0,1\n1,g,0,1,0\n2,h,1,1,0\n"),
    ("csv", "#,a,b,c\n1,1,0,1\n2,0,1,0\n3,1,1,0\n"),
    ("csv", 'Results,,,,\n,,,,\n,,x,y,"z,\nw"\n,f,1,0,1\n,g,0,1,0\n,h,1,1,0\n'),
    ("csv", "X,,x\n,X,\nX,X,\n\n"),
    ("csv", "x,y,z\nX,,X\n,X\nX,X\n"),
    ("csv", "Title,,,\n,a,b,c\nf,X,,X\n,,,\ng,,X,\nh,X,X,\n"),
    ("tsv", "TRUE\tFALSE\tTRUE\nfalse\ttrue\tfalse\nTRUE\tTRUE\tFALSE\n"),
    ("tsv", "h 0\t1\t0\t1\nh 1\t0\t1\t0\nh 2\t1\t1\t0\n"),
    ("tsv", "1 0\t1\n0 1\t0\n1 1\t0\n"),
    ("tsv", "X\t\tX\n\tX\t\nX\tX\t\n"),
    ("dat", "# three sets\n\n2 10\n# a comment\n9\n9 2 \n\n"),
    ("dat", "{1, 3}\n{2}\n[1,2]\n"),
    ("dat", "1,3.0\n2,\n1,2.0\n"),
    ("dat", "apple pie,cream\nbrown bread\napple pie,brown bread\n"),
    ("json", '{"points": 3, "concepts": [[0, 2], [1], [1, 0]]}'),
    ("json", '{"status": "found", "witness": {"points": 3, "concepts": [[0, 2], [1], [0, 1]]}}'),
    ("txt.gz", gzip.compress(b"101\n010\n110\n", mtime=0)),
]

SAME_AS_PATH = [
    "0 1\n1 2\n",
    "# FromNodeId\tToNodeId\n10\t9\n9\t10\n\n10\t11\n11\t11\n",
    "% weighted\n1 2 0.5\n2 3 7\n",
    "a b {}\nb c {'weight': 3}\n",
    "Source,Target,Type\na,b,Undirected\nb,c,Undirected\n",
    ",0,1\n0,5,6\n1,6,7\n",
    "A path of three\nu v\n0 1\n1 2\n",
    "0.000e+00 1.000e+00\n1.000e+00 2.000e+00\n",
]


@pytest.mark.parametrize(("extension", "content"), SAME_AS_SMALL)
def test_spellings_of_one_class(read, extension, content):
    H = read(extension, content)
    assert (H, H.merged) == (SMALL, 0)


@pytest.mark.parametrize("content", SAME_AS_PATH)
def test_spellings_of_one_graph(read, content):
    assert read("edgelist", content) == PATH


def test_names_repeats_and_the_empty_concept(read):
    H = read("csv", ",a,b\nnone,,\nf,X,\nagain,X,\n")
    assert (H, H.merged) == (ConceptClass([[], [0]], 2), 1)
    assert (H.point_names, H.concept_names) == (("a", "b"), ("none", "f"))
    assert read("dat", "{}\nb\na b\n") == ConceptClass([[], [1], [0, 1]])
    assert read("edgelist", "0 1\n2 2\n").merged == 1


def test_format_overrides_the_extension(read):
    assert read("txt", "0 1\n1 2\n", "edges") == PATH
    assert read("other", "0 2\n1\n0 1\n", "sets") == SMALL
    assert read("dat", "1 0 1\n0 1 0\n1 1 0\n", "matrix") == SMALL
    assert read("dat", "10\n11\n", "sets") == ConceptClass([[0], [1]])


@pytest.mark.parametrize(
    ("extension", "content", "message"),
    [
        ("txt", "", "no concepts"),
        ("txt", "101\n\n01\n110\n", "line 3: 2 bits"),
        ("txt", "1O1\n010\n110\n", "line 1: 'O'"),
        ("txt", "1\n010\n110\n", "line 1 has 1"),
        ("txt", "10 11\n01 00\n", "bits or a name"),
        ("txt", "1 2\n3 1\n", "--format edges"),
        ("txt", "X X\nX\n", "blank cells"),
        ("txt", "101\n".encode("utf-16"), "UTF-8"),
        ("csv", "1,0,O\n0,1,0\n1,1,0\n", "line 1: point 2 is 'O'"),
        ("csv", "1,0,1\nO,1,0\n1,1,0\n", "line 2: point 0 is 'O'"),
        ("csv", "#DIV/0!,0,1\n0,1,0\n1,1,0\n", "line 1: point 0 is '#DIV"),
        ("csv", "a,b,c\n", "no concepts"),
        ("csv", "1,0,1\n0,1\n", "line 2: 2 filled cells"),
        ("csv", ",0,1\n1,1,0\n1,0,0\n", "line 1: point 0 is blank"),
        ("csv", "a,b,c\n1,,1\n0,1,1\n", "line 2: point 1 is blank"),
        ("csv", "1,0,1\n-1,1,0\n", "line 2: point 0 is '-1', unlike"),
        ("csv", "0.5,0.2\n1,0\n", "line 1: point 0 is '0.5'"),
        ("csv", '1,0\n"1,1\n0,0\n', "line 2: a quotation mark"),
        ("csv", "0,1\n1,0\n1,1\n", "line 1: .* column numbers"),
        ("csv", "0,1,1\n1,0,0\n", "row numbers"),
        ("csv", "X,\n,\n,X\n", "line 2: an empty row"),
        ("csv", "a,b\nX,\n,\n", "line 3: an empty row"),
        ("csv", "f,,\ng,X,\nh,X,X\n", "line 1: .* title or a concept"),
        ("csv", "f,1,0\n#2,1,1\n", "line 2: .* comment"),
        ("dat", "1 2\n\n3\n", "line 2: .* write {}"),
        ("dat", "1 0 1\n0 1 0\n", "--format matrix"),
        ("dat", "101\n010\n", "--format matrix"),
        ("dat", "My sets\n1 2\n3\n", "line 1: .* title"),
        ("dat", "1 2\n3,4\n", "line 1: .* one separator"),
        ("dat", "{1, 2\n3\n", "line 1: .* no label"),
        ("dat", "{}\n", "no labels"),
        ("edgelist", "0 1\n2\n", "line 2: an edge needs two"),
        ("edgelist", "0 1\n1 2 3\n", "line 2: 3 cells"),
        ("edgelist", "O 1\n1 2\n", "line 1: .* title or an edge"),
        ("edgelist", "0,5,6\n1,6,7\n", "row numbers"),
        ("json", '{"points": 1,\n]', "line 2: not JSON"),
        ("json", '{"rows": 3, "points": 2}', "looks like"),
        ("json", '{"concepts": [[0, 1, 1]]}', "distinct"),
        ("json", '{"concepts": [[true]]}', "distinct"),
        ("json", '{"points": 1, "concepts": [[3]]}', "outside"),
        ("json", '{"status": "none", "witness": null}', "no witness"),
        pytest.param("json", "[" * 100_000, "nested", id="deep"),
        ("npy", "101\n", "numpy.save"),
        ("txt.gz", "101\n", "cannot be read"),
        ("xlsx", "", "CSV"),
    ],
)
def test_refusals_name_the_place_and_the_cause(read, extension, content, message):
    with pytest.raises(InputError, match=f"class.{extension}: .*{message}"):
        read(extension, content)


def test_missing_file_and_folder(tmp_path):
    for path in (tmp_path / "absent.txt", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            load(path, "matrix")


@pytest.mark.parametrize("spelling", [("0", "1"), ("0.0", "1.0"), ("False", "True"), ("-1", "1")])
def test_data_frames_are_never_misread(read, spelling):
    """Every layout of `to_csv` gives the class back. Only tables of two rows or columns may be refused."""
    rng = random.Random(1)
    for _, header, index in itertools.product(range(60), (False, True), (False, True)):
        H = random_class(rng)
        rows = [[spelling[x in h] for x in range(H.points)] for h in rng.sample(H.concepts, len(H))]
        rows = [[str(i)] * index + row for i, row in enumerate(rows)]
        rows = [[""] * index + [str(x) for x in range(H.points)]] * header + rows
        try:
            assert read("csv", "".join(",".join(row) + "\n" for row in rows)) == H, rows
        except InputError:
            assert min(len(H), H.points) <= 2, rows


@pytest.mark.parametrize("options", [{}, {"delimiter": ","}, {"fmt": "%d", "header": "a b", "footer": "end"}])
def test_savetxt(read, options):
    text = io.StringIO()
    np.savetxt(text, to_numpy(warmuth()), **options)
    assert read("txt", text.getvalue()) == warmuth()


def test_arrays(read):
    matrix = to_numpy(SMALL)
    assert matrix.tolist() == [[0, 1, 0], [1, 1, 0], [1, 0, 1]]
    for array in (matrix.tolist(), matrix > 0, 2.0 * matrix - 1, matrix.astype(object), matrix.astype("u1")):
        assert from_numpy(array) == SMALL
    masked = np.ma.masked_equal(matrix, 0)
    for bad in ([0, 1], [[]], [[0], [0, 1]], [[0, -1]], [[np.nan]], [["1"]], [[None]], masked):
        with pytest.raises(InputError):
            from_numpy(bad)
    pickled = io.BytesIO()
    np.save(pickled, matrix.astype(object))
    with pytest.raises(InputError, match="pickle"):
        read("npy", pickled.getvalue())


@pytest.mark.parametrize("extension", ["txt", "csv", "tsv", "dat", "json", "npy", "csv.gz"])
def test_what_is_written_reads_back(tmp_path, no_fsync, extension):
    rng = random.Random(2)
    path = tmp_path / f"class.{extension}"
    odd = ["0", "1", "2", "x", "", "id", "#", "=1+1", "-1", "a,b", 'a"b', "a\nb", "{}", "TRUE", "é", "10"]
    for _ in range(150):
        H = random_class(rng)
        H.point_names = rng.choice([None, rng.choices(odd, k=H.points)])
        H.concept_names = rng.choice([None, rng.choices(odd, k=len(H))])
        if extension == "dat" and H.domain.difference(*H):
            with pytest.raises(InputError, match="in no concept"):
                save(H, path)
        else:
            save(H, path)
            assert load(path) == H


def test_exactly_the_neighbourhoods_of_graphs_are_saved_as_edges(tmp_path, no_fsync):
    def neighbourhoods(n):
        pairs = list(itertools.combinations(range(n), 2))
        for chosen in itertools.product((0, 1), repeat=len(pairs)):
            edges = list(itertools.compress(pairs, chosen))
            yield ConceptClass([{v}.union(*(e for e in edges if v in e)) for v in range(n)], n)

    path = tmp_path / "graph.edgelist"
    graphs = set(neighbourhoods(3)) | set(neighbourhoods(5))
    others = {ConceptClass(rows, 3) for k in range(1, 5) for rows in itertools.combinations(cube(3), k)}
    for H in graphs:
        path.unlink(missing_ok=True)
        save(H, path)
        assert load(path) == H
    for H in others - graphs:
        with pytest.raises(InputError, match="not the closed neighbourhoods"):
            save(H, path)


def test_names_are_kept_and_stay_text(tmp_path):
    H = ConceptClass(SMALL, point_names=["=A1", "@b", r"\input{c}"], concept_names=["[1]", "-2", "50%"])
    for extension in ("csv", "tsv", "txt", "json"):
        save(H, tmp_path / f"class.{extension}")
        again = load(tmp_path / f"class.{extension}")
        assert (again.point_names, again.concept_names) == (H.point_names, H.concept_names)
    assert not re.search(r'(^|[,"])[=@-]', (tmp_path / "class.csv").read_text(), re.MULTILINE)
    save(H, tmp_path / "class.tex")
    assert (tmp_path / "class.tex").read_text().splitlines() == [
        r"\begin{tabular}{l|*{3}{c}}",
        r"   & =A1 & @b & \textbackslash{}input\{c\} \\",
        r"  \hline",
        r"  {[}1] & 0 & 1 & 0 \\",
        r"  -2 & 1 & 1 & 0 \\",
        r"  50\% & 1 & 0 & 1 \\",
        r"\end{tabular}",
    ]
    assert "$h_{2}$ & 1 & 0 & 1" in latex.table(SMALL)


def test_a_family_is_saved_only_as_json(tmp_path):
    family = Family("{{a} for a in N}")
    save(family, tmp_path / "family.json")
    assert load(tmp_path / "family.json") == family
    with pytest.raises(InputError, match="truncate"):
        save(family, tmp_path / "family.csv")


@pytest.mark.parametrize(
    ("limit", "extension", "content"),
    [
        ("BYTES", "txt.gz", gzip.compress(b"01\n" * 1000, mtime=0)),
        ("LINES", "edgelist", "1 2\n" * 101),
        ("CELLS", "csv", "1," * 101),
        ("CELLS", "txt", "1 0\n" * 51),
        ("ONES", "txt", "1" * 101),
    ],
    ids=range(5),
)
def test_limits(read, monkeypatch, limit, extension, content):
    monkeypatch.setattr(limits, limit, getattr(limits, limit)._replace(most=100))
    with pytest.raises(InputError, match="limit of 100 "):
        read(extension, content)


def test_damaged_files_raise_only_input_errors(read):
    rng = random.Random(3)
    saved = io.BytesIO()
    np.save(saved, to_numpy(SMALL))
    samples = [*SAME_AS_SMALL, *(("edgelist", text) for text in SAME_AS_PATH), ("npy", saved.getvalue())]
    for extension, content in samples * 40:
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 5])] = rng.choices(
                b'01X,;\t \n\n"#{}-.a\0\xff', k=rng.randrange(3)
            )
        try:
            assert len(read(extension, bytes(data))) > 0
        except InputError as error:
            assert f"class.{extension}: " in str(error)


def test_a_large_graph_is_read_without_numpy(tmp_path):
    path = tmp_path / "path.edgelist"
    path.write_text("".join(f"{x} {x + 1}\n" for x in range(20_000)))
    script = (
        "import sys; from cexsearch.files.classes import load; "
        "print(len(load(sys.argv[1])), 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "20001 False\n"


def test_atomic_write_keeps_permissions_and_links(tmp_path):
    plain, path, link = tmp_path / "plain", tmp_path / "new", tmp_path / "link"
    plain.touch()
    atomic.write(path, b"one")
    assert path.stat().st_mode == plain.stat().st_mode
    path.chmod(0o600)
    link.symlink_to(path)
    atomic.write(link, b"two")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == (b"two", 0o600, True)


def test_a_failed_write_leaves_everything_as_it_was(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "old"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    for target, cause in (
        (path, "No space"),
        (tmp_path / "absent" / "new", "No such"),
        (tmp_path, "directory"),
    ):
        with pytest.raises(InputError, match=cause):
            atomic.write(target, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")
