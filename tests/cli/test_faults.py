"""Awkward surroundings: streams, signals, short memory, and huge numbers."""

import gc
import json
import os
import pty
import sys
from subprocess import PIPE, Popen

import pytest

import cexsearch as cex
from cexsearch.cli import terminal
from cexsearch.workers import pool

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and /dev/full")


def launch(*words, stderr=PIPE, **settings):
    return Popen(
        [sys.executable, "-m", "cexsearch", *map(str, words)],
        stdout=PIPE,
        stderr=stderr,
        text=True,
        env=os.environ | settings,
    )


def test_output_survives_an_ascii_terminal():
    process = launch("properties", PYTHONIOENCODING="ascii")
    assert "\\u222a" in process.communicate()[0] and process.returncode == 0


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("in_a_cycle", [False, True])
def test_a_dropped_listing_takes_its_worker_along(in_a_cycle):
    cex.count("True", 1)
    worker = pool._idle[-1].process.pid
    listing = cex.enumerate_classes("True", 5)
    next(listing)
    listing.owner = listing if in_a_cycle else None
    del listing
    if in_a_cycle:
        gc.collect()
    assert not os.path.exists(f"/proc/{worker}")


@pytest.mark.parametrize(
    ("words", "status"),
    [(["vc"], 2), (["vc <= 3 and rtd >= 5", "--points", 9, "--jobs", 1, "--timeout", 1.2], 3)],
)
def test_a_full_log_changes_no_outcome(words, status):
    with open("/dev/full", "w") as full:
        process = launch("find", *words, stderr=full)
    assert process.communicate()[0].startswith("unknown") == (status == 3) and process.returncode == status


def test_sigterm_saves_what_is_settled(tmp_path):
    process = launch(
        "find", "vc <= 3 and rtd >= 5", "--points", "1..9", "--jobs", 1, "--save", tmp_path / "r.json"
    )
    process.stderr.readline()
    process.terminate()
    process.communicate()
    saved = json.loads((tmp_path / "r.json").read_text())
    assert (process.returncode, saved["status"], saved["none_on"][:1]) == (130, "unknown", [1])


def test_a_bug_is_not_a_failed_expectation(command, monkeypatch):
    monkeypatch.setattr(cex, "find", lambda *_, **__: 1 / 0)
    assert command("find", "ample", "--expect", "none").status == 70


@pytest.mark.parametrize(
    "line",
    ["seed = 0x" + "f" * 5000, "timeout = " + "9" * 400, f"params = {{d = {2**10_001}}}"],
    ids=lambda line: line[:4],
)
def test_huge_numbers_in_a_question_file_are_refused(line, command, tmp_path):
    (tmp_path / "q.toml").write_text(f'[[question]]\nname = "a"\nfind = "ample"\n{line}')
    assert command("run", tmp_path / "q.toml", "--out", tmp_path / "out").status == 2


def test_an_impossible_proof_folder_is_a_missing_one(tmp_path):
    (tmp_path / "r.json").write_text(
        json.dumps({"format": 1, "query": "False", "status": "none", "proof_folder": "x" * 300})
    )
    assert "proofs are gone" in str(cex.verify(tmp_path))


def test_the_timeout_covers_getting_the_class(command, tmp_path):
    os.mkfifo(never := tmp_path / "never.txt")
    for subject in ("unions(singletons(20))", never):
        done = command("analyze", subject, "size", "--timeout", 0.1, "--json")
        assert (done.status, done.json["values"]) == (3, {"size": None})
    done = command("learn", never, "--timeout", 0.1, "--json")
    assert (done.status, set(done.json["learners"].values())) == (3, {None})


@pytest.mark.parametrize(
    "words", [("analyze", "H_tail", "fes"), ("enumerate", "ample", "--points", 4, "--count")]
)
def test_too_little_memory_for_a_library_is_no_bug(words):
    process = launch(*words, "--json", CEXSEARCH_MEMORY_GB="0.05")
    assert "out of memory" in json.loads(process.communicate()[0])["cause"] and process.returncode == 3


def test_the_timeout_covers_the_classes_in_a_query(command, tmp_path):
    os.mkfifo(never := tmp_path / "never.txt")
    done = command("find", f"within(load('{never}'))", "--timeout", 0.1, "--json")
    assert (done.status, done.json["status"], done.json["none_on"]) == (3, "unknown", [])


def test_progress_outlives_its_terminal(monkeypatch):
    window, screen = pty.openpty()
    with open(screen, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        patch.setattr(terminal, "QUIET", 0)
        with terminal.progress() as update:
            os.close(window)
            update("5 points")
        assert os.path.samestat(os.fstat(screen), os.stat(os.devnull))
