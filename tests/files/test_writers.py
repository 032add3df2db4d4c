"""The rule of every writer: an input is never the output, and no file is lost."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cexsearch as cex
from cexsearch.files import results
from cexsearch.search import checkpoints, journal, schedule
from cexsearch.search.problem import Outcome, Problem

INSTANT = 1e-6
NONE = 'find = "vc > ldim"\npoints = "1..3"'
WARMUTH = {"query": "rtd > vc", "points": "4..5", "minimize": "size", "save": "r.json"}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(checkpoints, "QUICK", 1000)  # so that a slow machine writes the same files


@pytest.fixture
def decided(monkeypatch):
    """The claims that go to the solvers."""
    claims, decide = [], schedule.Schedule.decide

    def noting(self):
        claims.append({key: value for key, value in self.problem.about.items() if key != "query"})
        return decide(self)

    monkeypatch.setattr(schedule.Schedule, "decide", noting)
    return claims


def files(folder="."):
    return sorted(os.listdir(folder))


def edit(path, **changes):
    Path(path).write_text(json.dumps(json.loads(Path(path).read_text()) | changes))


def run(*lines, file="q.toml"):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("\n".join(["[[question]]", 'name = "a"', *lines]))
    return cex.run(file).entries[0]


@pytest.mark.parametrize(
    "words",
    [
        ["find", "within(load('mine.csv'))", "--points", 2, "--save", "mine.csv"],
        ["refute", "within(load('mine.csv'))", "--points", 2, "--save", "link"],
        ["convert", "r.json", "./r.json"],
        ["convert", "dual(load('mine.csv'))", "mine.csv"],
        ["learn", "mine.svg", "--format", "matrix", "--plot", "mine.svg"],
        ["report", ".", "--out", "r.html"],
        ["run", "q.toml", "--out", "."],
    ],
)
def test_an_input_is_never_the_output(words, command):
    for name in ("mine.csv", "mine.svg"):
        Path(name).write_text("1,0\n1,1\n")
    cex.find("vc >= 1", save="r.json")
    os.symlink("mine.csv", "link")
    os.link("r.json", "r.html")
    Path("q.toml").write_text("[[question]]\nname = 'r'\nfind = 'contains(load(\"r.json\"))'")
    before = {name: Path(name).read_bytes() for name in files()}
    done = command(*words)
    assert done.status == 2 and "also an input" in done.err
    assert {name: Path(name).read_bytes() for name in files()} == before


@pytest.mark.parametrize(
    "words",
    [
        ["find", "vc >= 1", "--save", "mine.json"],
        ["convert", "warmuth", "mine.tex"],
        ["convert", "warmuth", "mine.csv"],
        ["report", "out", "--out", "mine.html"],
        ["learn", "{{0}}", "--plot", "mine.svg"],
    ],
)
def test_a_document_is_kept_and_the_writers_own_file_is_replaced(words, command):
    cex.find("vc >= 1", save="out/r.json")
    name = words[-1]
    Path(name).write_text("my own work")
    first, again = command(*words), command(*words)
    assert first.status == 0 and f"kept as {name}.1.old" in first.out + first.err
    assert again.status == 0 and "kept" not in again.out + again.err
    assert files() == [name, f"{name}.1.old", "out"] and Path(f"{name}.1.old").read_text() == "my own work"


def test_a_class_replaces_neither_a_result_nor_another_class():
    result = cex.find("vc >= 1", save="r.json")
    for H in [result.witness, cex.class_of("warmuth")] * 3:
        cex.save(H, "r.json")
        assert cex.load("r.json") == H
    assert results.read("r.json.1.old").query == "vc >= 1" and len(files()) == 4


def test_a_report_replaces_only_an_unedited_report_of_its_folder():
    for folder in ("a", "b"):
        cex.find("vc >= 1", save=f"{folder}/r.json")
    cex.report("a", "p.html")
    cex.find("vc >= 2", save="a/s.json")
    cex.report("a", "p.html")
    assert files() == ["a", "b", "p.html"]
    page = cex.report("b", "p.html")
    page.write_text(page.read_text().replace("<h1>", "<h1>Notes on "))
    cex.report("b", "p.html")
    assert "vc &gt;= 2" in Path("p.html.1.old").read_text() and "Notes" in Path("p.html.2.old").read_text()


def test_a_result_that_says_less_waits_beside_the_better_one():
    cex.find(**WARMUTH)
    before = Path("r.json").read_bytes()
    hurried = cex.find(**WARMUTH, timeout=INSTANT)
    assert hurried.status == "unknown" and "says more, and was kept" in repr(hurried)
    assert Path("r.json").read_bytes() == before and results.read("r.json.new").status == "unknown"
    assert cex.find(**WARMUTH).settled and files() == ["r.json"]


@pytest.mark.parametrize(
    "other", [{"query": "vc >= 1"}, {"points": 4}, {"minimize": None, "maximize": "size"}], ids=str
)
def test_the_result_of_another_question_is_kept(other):
    cex.find(**WARMUTH)
    before = Path("r.json").read_bytes()
    result = cex.find(**WARMUTH | other)
    assert "r.json.1.old" in repr(result) and Path("r.json.1.old").read_bytes() == before
    assert results.read("r.json").checksum == result.checksum


def test_a_killed_search_keeps_its_best_witness_and_goes_on_from_it(decided):
    script = """
import os, cexsearch
def die(doing):
    if "so far" in doing:
        os.kill(os.getpid(), 9)
cexsearch.find("vc <= 2 and td_min >= 3", "4..5", maximize="size", save="r.json", progress=die)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == -signal.SIGKILL
    killed = results.read("r.json")
    assert killed.witness and killed.none_on == [4] and not killed.settled and cex.verify("r.json")
    resumed = cex.find("vc <= 2 and td_min >= 3", "4..5", maximize="size", save="r.json")
    assert resumed.settled and resumed.none_on == [4] and files() == ["r.json"]
    assert decided and all(claim["beyond"][2] >= killed.objective.value for claim in decided)
    assert resumed.seconds > resumed.earlier_seconds == killed.seconds


def test_a_run_saves_a_search_that_is_under_way(monkeypatch):
    def stop_once_saved(_):
        if os.path.exists("runs/q/a.json") and (so_far := results.read("runs/q/a.json")).none_on:
            seen.append(so_far)
            raise KeyboardInterrupt

    seen = []
    monkeypatch.setattr(checkpoints, "QUICK", 0)
    Path("q.toml").write_text('[[question]]\nname = "a"\nfind = "vc <= 2 and td_min >= 4"\npoints = [3, 11]')
    with pytest.raises(cex.Interrupted):
        cex.run("q.toml", progress=stop_once_saved)
    assert (seen[0].status, seen[0].none_on, seen[0].extra["name"]) == ("unknown", [3], "a")
    assert "interrupted" in results.read("runs/q/a.json").cause


@pytest.mark.parametrize("change", [{"versions": {"cexsearch": "0.1.0"}}, {"none_on": [3, 4]}], ids=str)
def test_noes_are_reused_only_as_this_code_wrote_them(change, decided):
    cex.find(**WARMUTH)
    decided.clear()
    assert cex.find(**WARMUTH).settled and not decided
    edit("r.json", **change)
    assert cex.find(**WARMUTH).settled
    assert decided == [{"points": 4}, {"points": 5, "beyond": ["minimize", "size", 10]}]


def test_noes_are_not_reused_of_a_python_predicate():
    assert cex.find("p", 1, define={"p": lambda H: False}, save="r.json").status == "none"
    assert cex.find("p", 1, define={"p": lambda H: True}, save="r.json").status == "found"


@pytest.mark.parametrize(
    "change",
    [
        {"witness": {"points": 5, "concepts": [[0]]}},
        {"objective": {"value": 3, "optimal": True, "expression": "size", "sense": "minimize"}},
    ],
    ids=["witness", "value"],
)
def test_a_saved_witness_must_pass_the_checker_again(change):
    cex.find(**WARMUTH)
    edit("r.json", **change)
    result = cex.find(**WARMUTH)
    assert result.objective.value == 10 and "does not accept" in repr(result)
    assert cex.verify("r.json") and files() == ["r.json", "r.json.1.old"]


def test_proofs_are_reused_only_while_their_files_are_there(decided):
    cex.find(**WARMUTH)
    for lost, searched in ((False, 2), (False, 0), (True, 2)):
        if lost:
            shutil.rmtree("r.proofs")
        decided.clear()
        assert cex.find(**WARMUTH, proof=True).proof == "checked" and len(decided) == searched
        assert cex.verify("r.json").verified and files() == ["r.json", "r.proofs"]


def test_another_seed_leaves_the_kept_proofs_alone():
    cex.find("vc <= 2 and rtd >= 3", 4, proof=True, save="r.json")
    shutil.copy("r.json", "first.json")
    assert cex.find("vc <= 2 and rtd >= 3", 4, proof=True, save="r.json", seed=1).proof_folder != "r.proofs"
    assert len(cex.verify("first.json", "r.json").verified) == 2


def test_documents_in_the_place_of_a_journal_or_of_proofs_are_kept():
    for name in ("r.cubes", "r.proofs"):
        Path(name).write_text("my own work")
    assert cex.find("vc > ldim", 2, proof=True, save="r.json").proof == "checked"
    assert Path("r.cubes.1.old").read_text() == Path("r.proofs.1.old").read_text() == "my own work"


def test_a_journal_outlasts_other_searches_under_its_name(monkeypatch):
    def record_and_stop(*arguments):
        record(*arguments)
        raise KeyboardInterrupt

    record = journal.Journal.record
    monkeypatch.setattr(schedule, "OPENING", 1)
    with monkeypatch.context() as patch, pytest.raises(cex.Interrupted):
        patch.setattr(journal.Journal, "record", record_and_stop)
        cex.find("vc <= 2 and rtd >= 4", 7, jobs=1, save="r.json")
    cubes = Path("r.cubes").read_bytes()
    for query, points in (("vc >= 1", 7), ("vc <= 2 and rtd >= 4", 5)):
        assert "r.cubes holds the cubes of another search" in repr(cex.find(query, points, save="r.json"))
        assert Path("r.cubes").read_bytes() == cubes


def test_a_journal_is_recalled_only_by_its_code_and_with_its_proofs(monkeypatch):
    problem, path = Problem(None, 3, prove=True, keep_proofs=True), Path("r.cubes")
    journal.Journal(path).record(problem, "formula", (1,), Outcome(closed=True, record={"cnf": "hash"}))
    assert journal.Journal(path).recall(problem, "formula", (1,)).closed
    assert not journal.Journal(path, has_proof=lambda _: False).recall(problem, "formula", (1,))
    monkeypatch.setattr(journal, "code_digest", lambda: "other")
    assert not journal.Journal(path).recall(problem, "formula", (1,))


@pytest.mark.parametrize(
    "change",
    [{"versions": {"cexsearch": "0.1.0"}}, {"versions": {"code": "0" * 16}}, {}],
    ids=["released", "other", "edited"],
)
def test_run_does_not_take_a_false_none_on_trust(change):
    lines = ['find = "vc >= 1"', "points = 2", 'expect = "none"']
    run(*lines)
    edit("runs/q/a.json", status="none", witness=None, none_on=[2], **change)
    entry = run(*lines)
    assert not entry.skipped and entry.result.status == "found" and "a.json.1.old" in entry.remark
    assert cex.run("q.toml").failed == {"a": "expected none"}


def test_run_checks_a_saved_witness_whichever_code_wrote_it():
    lines = ['find = "vc >= 1"', "points = 2", 'expect = "found"']
    run(*lines)
    edit("runs/q/a.json", versions={"cexsearch": "0.1.0"})
    assert run(*lines).skipped
    edit("runs/q/a.json", witness={"points": 2, "concepts": [[0]]})
    entry = run(*lines)
    assert not entry.skipped and "does not accept" in entry.remark and cex.verify("runs/q").verified


def test_a_none_of_other_code_stays_until_it_is_found_again_but_settles_nothing():
    run(NONE)
    edit("runs/q/a.json", versions={"cexsearch": "0.1.0"}, seconds=5000)
    for skipped in (False, True):
        entry = run(NONE, f"timeout = {INSTANT}")
        assert entry.result.status == "unknown" and results.read("runs/q/a.json").seconds == 5000
        assert entry.skipped == skipped
    assert run(NONE).result.status == "none" and files("runs/q") == ["a.json"]


def test_run_keeps_a_proved_result_in_place():
    run(NONE, "proof = true")
    entry = run(NONE, "seed = 1")
    assert not entry.skipped and "says more" in entry.remark
    assert run(NONE, "seed = 1").skipped and results.read("runs/q/a.json").proof == "checked"


def test_two_question_files_with_one_stem_lose_nothing():
    for skipped in (False, True, True):
        for file, k in (("one/q.toml", 1), ("two/q.toml", 2)):
            entry = run(f'find = "vc >= {k}"', file=file)
            assert entry.skipped == skipped and results.read("runs/q/a.json").query == f"vc >= {k}"
    assert "is kept as" in entry.remark and files("runs/q") == ["a.json", "a.json.1.old", "a.json.2.old"]


def test_the_legs_of_a_search_add_up_and_only_the_last_can_be_too_short():
    def interrupt(record):
        if record.doing:
            raise KeyboardInterrupt

    hard = 'find = "vc <= 2 and td_min >= 4"\npoints = 11'
    run(hard, "timeout = 0.05")
    edit("runs/q/a.json", seconds=100)
    assert run(hard, "timeout = 0.1").result.seconds >= 100.1
    Path("q.toml").write_text(Path("q.toml").read_text().replace("0.1", "50"))
    with pytest.raises(cex.Interrupted):
        cex.run("q.toml", progress=interrupt)
    saved = results.read("runs/q/a.json")
    assert saved.seconds >= 100.1 and "too_short" not in saved.extra
