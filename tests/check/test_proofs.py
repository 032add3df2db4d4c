"""Proofs, saved results, `verify` and `export`."""

import contextlib
import hashlib
import json
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import cexsearch as cex
from cexsearch.check.certificates import Certificates
from cexsearch.check.lrat import BadProof, covers, replay, tidy
from cexsearch.solve.sat import certify, model_of


def random_formula(rng):
    return [
        [rng.choice([-1, 1]) * rng.randint(1, 9) for _ in range(rng.choice([1, *[3] * 12]))]
        for _ in range(45)
    ]


def test_a_proof_replays_only_against_an_unsatisfiable_formula():
    rng, refuted = random.Random(0), 0
    for _ in range(150):
        clauses = tidy(random_formula(rng))
        assert (Certificates({}).solve(clauses) is None) == (model_of(clauses) is None)
        if proof := certify(clauses).get("lrat", "").encode().splitlines():
            replay(clauses, proof)
            refuted += 1
            while model_of(clauses) is None:
                clauses[rng.randrange(len(clauses))] = [99]
            with pytest.raises(BadProof):
                replay(clauses, proof)
    assert 20 < refuted < 140


def test_mangled_proofs_never_refute_a_satisfiable_formula():
    rng, clauses = random.Random(0), [[1, 2], [-1, 2], [1, -2]]
    for _ in range(5000):
        lines = [
            b" ".join(
                rng.choices(
                    [b"0", b"0", b"1", b"2", b"3", b"4", b"-1", b"-2", b"d", b"-0", b"x"], k=rng.randint(0, 7)
                )
            )
            for _ in range(3)
        ]
        with pytest.raises(BadProof):
            replay(clauses, lines)


def test_covers():
    assert covers([()]) and covers([(-1,), (1, 2), (1, -2)])
    assert not covers([]) and not covers([(-1,), (1, 2)]) and not covers([(1, 2), (-1, -2)])
    assert not covers([(0,)])


@pytest.fixture
def proved(tmp_path):
    result = cex.find("vc <= 2 and rtd >= 3", "4..5", minimize="size", proof=True, save=tmp_path / "r.json")
    assert result.proof == "checked" and len(result.refutations) == 2
    assert cex.verify(tmp_path).verified == {
        str(tmp_path / "r.json"): "the witness satisfies the query; its proofs replay"
    }
    return tmp_path / "r.json"


@pytest.mark.parametrize("rehash", [False, True])
@pytest.mark.parametrize(
    "change", [lambda text: text[: len(text) // 2], lambda text: text.replace(b" -", b" "), lambda text: b""]
)
def test_a_truncated_or_altered_proof_is_rejected(proved, change, rehash):
    file = max(proved.with_suffix(".proofs").glob("*.lrat"), key=lambda path: path.stat().st_size)
    before = file.read_bytes()
    file.write_bytes(change(before))
    if rehash:
        proved.write_text(
            proved.read_text().replace(
                *(hashlib.sha256(text).hexdigest() for text in (before, change(before)))
            )
        )
    assert cex.verify(proved).failed


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data["witness"]["concepts"].pop(),
        lambda data: data["objective"].update(value=9),
        lambda data: data["none_on"].append(3),
        lambda data: data["refutations"].pop(),
        lambda data: data["refutations"][1]["cases"][0][0].update(cube=[2]),
        lambda data: data["refutations"][1]["cases"][0][0].update(cube=[0]),
        lambda data: data["objective"].update(sense="maximize"),
        lambda data: data.update(query="vc <= 3 and rtd >= 3"),
    ],
)
def test_an_edited_result_fails(proved, edit, command):
    data = json.loads(proved.read_text())
    edit(data)
    proved.write_text(json.dumps(data))
    assert command("verify", proved).status == 1


def test_a_result_stands_alone_and_verifies_with_no_solver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cex.save(cex.class_of("warmuth"), "near.txt")
    query = 'contains(load("near.txt")) and gap >= d'
    result = cex.find(
        query, define={"gap": "unlabeled_compression - vc"}, params={"d": "1/2"}, save="out/a.json"
    )
    assert result.solved
    cex.find("rtd > vc", 3, save="out/b.json")
    (tmp_path / "near.txt").unlink()
    script = "import sys; sys.modules.update(pysat=None, z3=None, numpy=None); import cexsearch.__main__"
    done = subprocess.run([sys.executable, "-c", script, "verify", "out"], capture_output=True, text=True)
    assert done.returncode == 0 and "a.json: the witness satisfies the query" in done.stdout
    assert cex.load("out/a.json") == result.witness


def test_mangled_results_are_refused_or_judged(proved):
    rng, original = random.Random(0), proved.read_text()
    for _ in range(300):
        data = holder = json.loads(original)
        key = rng.choice(list(data))
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.7:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice([None, -1, 1e300, "x", "../x", [], [[]], {}, {"a": 1}, True, 10**30])
        data["proof_folder"] = None if key not in ("cube", "cnf", "cases", "claim") else data["proof_folder"]
        proved.write_text(json.dumps(data))
        with contextlib.suppress(cex.InputError):
            assert len(cex.verify(proved).verdicts) == 1


@pytest.mark.parametrize(
    ("query", "points", "satisfiable"),
    [("rtd > vc", 4, False), ("rtd > vc", 5, True), ("size <= 4 and dual_vc >= 4", 16, True)],
)
def test_export(query, points, satisfiable, command, tmp_path):
    import z3
    from pysat.formula import CNF

    exported = CNF(from_string=command("export", query, "--points", points).out)
    model = model_of(exported.clauses)
    solver = z3.Solver()
    solver.from_string(command("export", query, "--points", points, "--format", "smt2").out)
    assert (model is not None) == (solver.check() == z3.sat) == satisfiable
    if satisfiable:
        assert cex.analyze(cex.encode(query, points).decode(model), query).values[query]
        for output in ("s SATISFIABLE\nv " + " ".join(map(str, model)) + " 0\n", solver.model().sexpr()):
            (tmp_path / "model").write_text(output)
            assert command(
                "export", query, "--points", points, "--decode", tmp_path / "model"
            ).out.startswith("found")
    with pytest.raises(cex.InputError, match="not a model"):
        cex.encode(query, points).decode([2])


@pytest.mark.parametrize(("points", "status", "words"), [(5, 0, "found: 10"), (4, 2, "unsatisfiable")])
def test_the_output_of_the_z3_program_is_decoded(points, status, words, command, tmp_path):
    export = ["export", "rtd > vc and size <= 10", "--points", points]
    (tmp_path / "q.smt2").write_text(command(*export, "--format", "smt2").out)
    with open(tmp_path / "output", "w") as output:
        subprocess.run([Path(sys.executable).with_name("z3"), tmp_path / "q.smt2"], stdout=output)
    done = command(*export, "--decode", tmp_path / "output")
    assert done.status == status and words in done.out + done.err


@pytest.mark.parametrize(
    "output", ["s UNSATISFIABLE\n", "UNSAT\r\n", "s UNKNOWN\nv 1 0\n", "sat\n", "s SATISFIABLE\nv 0\n", ""]
)
def test_an_output_with_no_model_is_not_decoded(output, command, tmp_path):
    """With every variable false, the rows of this query would be a witness."""
    (tmp_path / "output").write_text(output)
    done = command("export", "size <= 2", "--points", 20, "--decode", tmp_path / "output")
    assert (done.status, done.out) == (2, "") and "to decode" in done.err


def test_a_proof_past_the_limit_on_files_gives_a_saved_unknown(tmp_path):
    words = ["find", "vc <= 2 and rtd >= 4", "--points", "1..7", "--proof", "--save", tmp_path / "r.json"]
    done = subprocess.run(
        [sys.executable, "-m", "cexsearch", *words],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200 * 1024, 200 * 1024)),
    )
    saved = json.loads((tmp_path / "r.json").read_text())
    assert (done.returncode, saved["status"], saved["none_on"][:3]) == (3, "unknown", [1, 2, 3])
    assert "ulimit -f" in saved["cause"] and cex.verify(tmp_path)


def test_a_python_sat_that_hides_its_proofs_is_named(monkeypatch):
    monkeypatch.delattr("pysolvers.flushpr")
    with pytest.raises(cex.InputError, match="release of python-sat"):
        certify(tidy([[1], [-1]]))


def test_a_query_with_no_complete_formula_is_not_exported():
    with pytest.raises(cex.InputError, match="refinement"):
        cex.encode("nctd > vc", 4)
