"""Matrices of labels, as people save them."""

import json
import random
from itertools import permutations

import numpy as np
import pytest

from cexsearch import ConceptClass, InputError, WordClass, from_numpy, load, to_numpy
from cexsearch.files.classes import content

WORDS = [(2, 1, 0), (0, None, 1), (1, 2, None), (0, 0, 2)]
H = WordClass(WORDS)
ROWS = "2,1,0\n0,*,1\n1,2,*\n0,0,2\n"


@pytest.fixture
def read(tmp_path):
    def call(text, name="class.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load(tmp_path / name, **options)

    return call


def each_line(pattern, text=ROWS):
    return "".join(pattern.format(row=row, i=i) + "\n" for i, row in enumerate(text.splitlines()))


FORMS = [
    *(ROWS.replace(",", between) for between in (",", ";", "\t", " ", ", ", " | ", "")),
    *(ROWS.replace("*", undefined) for undefined in ("None", "nan", "NA", "?", "⋆", '"*"')),
    "\ufeff" + ROWS.replace("\n", "\r\n\r\n"),
    "sep=;\nMy class;;\n;;\na;b;c\n" + ROWS.replace(",", ";") + ";;\n# the end\n",
    "A class with 3 labels and 4 words\n\n" + ROWS.replace(",", " "),
    "Size,4\n" + ROWS,
    ",,a,b,c,\n" + each_line(",,{row},"),
    each_line("h{i},{row}"),
    each_line("{row},h{i}"),
    each_line("h{i}: {row}"),
    each_line("h{i} {row}", ROWS.replace(",", "")),
    "name,word\n" + each_line("h{i},{row}", ROWS.replace(",", "")),
    ",0,1,2\n" + each_line("{i},{row}"),
    "id,10,20,30\n" + each_line("7{i},{row}"),
    ",name,a,b,c\n" + each_line("{i},h{i},{row}"),
    "  a b c\n" + each_line("h{i} {row}", ROWS.replace(",", " ")),
    "1,2,3\n" + ROWS,
    "0;1;2\n2,0;1,0;0,0\n0,0;NaN;1,0\n1,0;2,0;NaN\n0,0;0,0;2,0\n",
    ROWS.replace(",", " ").replace("2", "2.000000e+00"),
    "| a | b | c |\n|---|---|---|\n" + each_line("|{row}|", ROWS.replace(",", "|")),
    "210 0*1 12* 002",
    "['210', '0*1', '12*', '002']",
    f"H = {H}",
    json.dumps(WORDS),
    repr(np.array(WORDS, dtype=float)),
    r"\begin{pmatrix} 2&1&0 \\ 0&\ast&1 \\ 1&2&\star \\ 0&0&2 \end{pmatrix}",
]


@pytest.mark.parametrize("text", FORMS)
def test_a_matrix_is_read_with_the_flags_which_the_refusal_names(read, text):
    found = read(text, labels=3, partial=True)
    assert (found, found.partial) == (H, True)
    for options in ({}, {"labels": 3}, {"partial": True}):
        with pytest.raises(InputError, match=r"use --labels \d --partial"):
            read(text, **options)


def test_names_are_kept(read):
    found = read("Pets\nword,fur,legs\ncat,1,2\nfish,0,0\nthe dog,1,2\n", labels=3)
    assert (found.point_names, found.concept_names, found.merged) == (("fur", "legs"), ("fish", "cat"), 1)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("2,1,0\n0,,1\n", 2),
        ("2,1,0\n0,1,\n1,1,1\n", 2),
        ("2,1\n0,1,1\n1,1,1\n", 1),
        ("2,l,0\n0,1,1\n", 1),
        ("O,1,0\n0,1,1\n", 1),
        (",1,0\n0,1,1\n1,1,1\n", 1),
        ("-1,-1\n0,1\n", 1),
        ("0.5,1\n1.5,2\n", 1),
        ("a,1\na,2\nb,0\n", 1),
        ("g,1\nh,0,1\nk,1,1\n", 1),
        ("0,0\n1,1\n2,1\n3,0\n", 4),
        ("0,0\n1,1\nTotal,2\n", 3),
        ("012\n12\n210\n", 2),
        ("0l2\n112\n210\n", 1),
        ("0,1\n0,0\n2,2\n", 1),
        ("g,1,2\n#2,0,1\n", 2),
        ("Latin square\n0 1 2\n1 2 0\n2 0 1\n", 2),
        ("Concept class\n0 1\n1 2\n2 0\n", 2),
        ("a,b,c\n0,1,\n1,1,\n", 1),
        ("[('a', 1), ('b', 2)]", 1),
    ],
)
def test_slips_and_doubts_are_refused_with_their_line(read, text, line):
    with pytest.raises(InputError, match=f"line {line}:"):
        read(text, labels=3, partial=True)


def test_a_first_row_that_counts_up(read):
    rows = "".join(",".join(map(str, word)) + "\n" for word in permutations(range(3)))
    assert len(read(rows, labels=3)) == 6
    assert len(read("0 1\n0 0\n2 2\n", labels=3)) == 3
    assert read("0,1,2,3\n2,2,0,0\n", labels=3).words == ((2, 2, 0, 0),)


def test_labels_past_nine_are_not_strings(read):
    assert read("10\n11\n", labels=12).words == ((10,), (11,))
    assert read("10\n11\n", labels=3).words == ((1, 0), (1, 1))
    assert read("[(0, 1, None), (1, 0, None)]", partial=True).points == 3


@pytest.mark.parametrize("text", ["1**\n000\n011\n", "*,0\n*,1\n", "*,*,*\n0,1,1\n1,1,0\n"])
def test_a_star_is_never_skipped_as_a_name(read, text):
    with pytest.raises(InputError, match="--partial"):
        read(text)


def test_a_star_in_quotes_can_name_a_binary_point(read):
    assert read('"*","*"\n0,1\n').point_names == ("*", "*")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv", "a.json", "a.npy", "a.tex", "a.csv.gz"])
def test_what_is_written_is_read(read, name):
    rng = random.Random(name)
    for _ in range(60):
        labels, partial, points = rng.choice([1, 3, 4, 12]), rng.random() < 0.5, rng.randint(1, 4)
        values = [*range(labels), None] if partial else range(labels)
        G = WordClass([rng.choices(values, k=points) for _ in range(rng.randint(1, 4))], labels, partial)
        if name != "a.tex" and rng.random() < 0.5:
            G.point_names = tuple(rng.sample(["a", "=b", "c, d", "*", "7", "id", '"'], points))
            G.concept_names = (
                tuple(rng.sample(["g", "#h", "0", "None"], len(G))) if rng.random() < 0.5 else None
            )
        again = read(content(G, name), name, labels=labels, partial=partial)
        assert (again, again.kind) == (G, G.kind)
        if name == "a.json":
            assert read(content(G, name), name).kind == G.kind


@pytest.mark.parametrize("name", ["a.dat", "a.edgelist", "a.gr", "a.masks"])
def test_formats_of_sets_refuse_words(name):
    with pytest.raises(InputError, match=r"holds sets of points.*\.csv"):
        content(H, name)


def test_binary_files_under_the_flags(read):
    assert read("TRUE,FALSE,TRUE\n", labels=2) == ConceptClass([[0, 2]])
    assert read("0 1\n1\n", "a.dat", format="sets", partial=True).words == ((0, 1), (1, 1))
    assert content(WordClass([(0, 1), (1, 1)]), "a.masks") == content(ConceptClass([[1], [0, 1]]), "a.masks")
    with pytest.raises(InputError, match="--format"):
        read("0 1\n1 2\n", "a.edges", labels=3)


@pytest.mark.parametrize(
    "data",
    [{"words": [[0, True]]}, {"words": [[3]], "labels": 3}, {"words": [[0]], "points": 2}, {"words": 1}],
)
def test_bad_json(read, data):
    with pytest.raises(InputError):
        read(json.dumps(data), "a.json")


def test_numpy():
    matrix = to_numpy(H)
    for same in (matrix, np.ma.masked_equal(np.nan_to_num(matrix, nan=9).astype(int), 9), np.array(WORDS)):
        assert from_numpy(same, 3, True) == H
        with pytest.raises(InputError, match="labels=3, partial=True"):
            from_numpy(same)
    assert to_numpy(WordClass([(999, 0)])).tolist() == [[999, 0]]
    for bad in ([[0.5]], [[-1]], [[3]], [[np.inf]], [["1"]]):
        with pytest.raises(InputError):
            from_numpy(np.array(bad), 3, True)
