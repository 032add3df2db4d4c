"""The Lean export. What needs Lean itself is skipped where `lean` is not on the path."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import cexsearch as cex
from cexsearch.language.context import Context
from cexsearch.language.entries import entries
from cexsearch.lean import proving, steps
from cexsearch.lean.document import Document, export
from cexsearch.lean.reading import body_of, classes_made
from cexsearch.model.classes import ConceptClass
from cexsearch.model.results import Result

RUNS = Path(__file__).parents[2] / "runs"
CHAIN = ConceptClass([[], [0], [0, 1], [2]], 3)

needs_lean = pytest.mark.skipif(not shutil.which("lean"), reason="Lean is not installed")


def lean(text):
    command = ["lean", "--stdin", "--threads=1", "--memory=4000"]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=300)


def found(query, H=CHAIN, **rest):
    return Result(query, "found", H, **rest)


def code_of(text):
    return "\n".join(line for line in text.split("\n") if not line.startswith("--"))


@needs_lean
def test_lean_accepts_a_true_export_on_its_own_axioms():
    definitions = {"grown": "lambda k: X if k == 0 else grown(k - 1) - {0}"}
    text = export(
        found("rtd > vc and len(grown(2)) == 4", cex.class_of("warmuth"), definitions=definitions)
    ).text
    done = lean(f"{text}#print axioms Cexsearch.witness_satisfies_query")
    assert done.returncode == 0, done.stdout
    assert set(re.findall(r"[\w.]+", done.stdout.partition("[")[2])) <= {
        "propext",
        "Classical.choice",
        "Quot.sound",
    }


@needs_lean
def test_lean_rejects_a_falsified_export():
    text = export(found("vc == 1 and size == 4")).text
    falsified = text.replace("[[], [0], [0, 1], [2]]", "[[], [0], [0, 1], [1]]")
    done = lean(falsified)
    assert falsified != text and done.returncode != 0
    assert "vc witness = 1" in done.stdout and "is false" in done.stdout


@needs_lean
def test_operators_and_proofs_by_parts(monkeypatch):
    """Each claim is true in Python. With little counting as quick, the proofs take most of them apart."""
    monkeypatch.setattr(proving, "QUICK_FOR_KERNEL", 0.02)
    monkeypatch.setattr(proving, "MAX_CASES", 2)
    monkeypatch.setattr(steps, "SECONDS_TO_STATE", 0)
    definitions = {
        "end": "lambda at, len_: at if at <= 0 else end(at - 2, len_) + len_ / 2",
        "é": '''def é(H):\n    """-/ #exit\n theorem"""\n    return size == 1 or any(é(H - {fun}) for fun in H)''',
    }
    claims = [
        "(vc - size) // 2 == -2 and (vc - size) % 2 == 1 and 2 ** (vc - size) == 1/8 and size / 3 % 1 == 1/3",
        "sum(comb(points, i) for i in range(-1, size / 3)) == 4 and min(inf, size) < inf",
        "dual(H) > {{1, 2}, {2}} and trace(H, {0, 2}) == {{}, {0}, {1}} and X ^ {0} in flip(H, {1})",
        "len(product(H, unions(H))) == 24 and intersections(H) <= H and points({h for h in H if 0 in h}) == 3",
        "any(all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H) for T in maps(H, subsets(X, 1)))",
        "not all(r[a] <= r[b] for r in orders({(x, x in h) for x in X for h in H})"
        " for a in {(0, True)} for b in {(1, False)})",
        "sum(any(x in g for g in given(H, {2}, {})) for x in X) == 2",
        "end(3, 1) == 0 and é",
        "nctd(cube(3)) == 2 and rtd(cube(3)) == 3 and vc(cube(3)) < 4",
    ]
    document = Document(CHAIN, Context(definitions), {})
    for number, claim in enumerate(claims):
        document.add(f"claim{number}", f"holds{number}", claim)
    done = lean(document.finished("").text)
    assert done.returncode == 0, done.stdout


def test_the_command_and_the_call_write_the_same(command, tmp_path):
    saved, file = RUNS / "classics" / "warmuth.json", tmp_path / "warmuth.lean"
    assert command("convert", saved, file).status == 0
    text = file.read_text(encoding="utf-8")
    assert text == cex.to_lean(saved)
    assert "vc H ≤ 2 ∧ 3 ≤ rtd H" in text and "size H = 10" in text and "def ldim" not in text


@pytest.mark.parametrize("name", ["frontier/vc3-rtd5-size", "records/uniform5_points=12"])
def test_large_witnesses_are_left_to_the_kernel(name):
    assert not re.search("sorry|native_decide", cex.to_lean(RUNS / f"{name}.json"))


def test_a_wide_witness_needs_no_list_of_all_subsets():
    text = export(found("vc == 2 and td >= 2", cex.class_of("intervals(24)"))).text
    assert "vc_le" in text and "lt_lesson" in text


def test_it_says_when_the_compiler_is_trusted(monkeypatch):
    monkeypatch.setattr(proving, "KERNEL_SECONDS", 0)
    made = export(found("all(a | b != X for a in H for b in H)", ConceptClass.from_masks(range(128), 8)))
    assert "by native_decide" in made.text
    assert "native_decide" in made.remarks[0] and "native_decide" in made.text.partition("set_option")[0]


def test_a_users_text_stays_in_comments():
    text = (
        'def end(H):\n    """-/\u2028#eval 1\x0c#eval 2\n#eval 3"""\n    return all(len(at) < 3 for at in H)'
    )
    code = code_of(export(found("end # -/ #eval 4", definitions={"end": text})).text)
    assert "#eval" not in code
    assert "def my_end (H : Class)" in code and "∀ at_ ∈ H" in code


def test_a_collection_keeps_the_points_that_it_has_when_written_out():
    definitions = {"columns": "{h for h in dual(H)}"}
    code = code_of(export(found("points(columns) == 4", definitions=definitions)).text)
    assert "(dual H).X" in code and "my_columns" not in code


def test_keeping_the_librarys_helpers_changes_no_class():
    for entry in entries():
        assert set(classes_made(body_of(entry))) == set(classes_made(entry.body)), entry


@pytest.mark.parametrize(
    ("result", "why"),
    [
        (found("exterior_mass == 0"), "`exterior_mass`, which uses `distributions`"),
        (found("interpolation_degree == 2"), "`interpolation_degree`, which uses `_rank`"),
        (found("2 * positive_td > 1"), "`*` of a number that may be `inf`"),
        (found("natarajan == 1"), "`natarajan`, which uses words or labels"),
        (found("size == 1", cex.class_of("{(0, 2)}")), "a class of words"),
        (found("mine", assumptions={"mine": []}), "the Python predicate `mine`"),
        (found("fes", cex.Family("{{0, a} for a in N}")), "an infinite class"),
        (found("labeled_compression == 1"), "can state `labeled_compression == 1`, but has no proof"),
        (found("vc == 2"), "does not satisfy `vc == 2`"),
        (Result("vc > size", "none"), "this result is `none`"),
    ],
)
def test_refusals(result, why):
    with pytest.raises(cex.InputError, match=re.escape(why)):
        export(result)


def test_a_refusal_writes_nothing(command, tmp_path):
    for subject in ("warmuth", RUNS / "positive-only" / "fes-not-des.json"):
        assert (done := command("convert", subject, tmp_path / "a.lean")).status == 2
    assert done.err.count("cannot state") == 1
    assert not list(tmp_path.iterdir())
