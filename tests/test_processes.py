"""Limits and faults, on real processes."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cexsearch as cex
from cexsearch.workers import pool

HARD = ["find", "vc <= 3 and rtd >= 5", "--points", "1..9", "--json"]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")


def start(*words, **settings):
    command = [sys.executable, "-m", "cexsearch", *map(str, words)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=os.environ | settings
    )


def children(pid):
    return [
        int(child)
        for path in Path(f"/proc/{pid}/task").glob("*/children")
        for child in path.read_text().split()
    ]


def working(process):
    """Its workers, once it has shown progress."""
    assert process.stderr.readline().startswith("[")
    workers = children(process.pid)
    assert workers
    return workers


def gone(pids):
    def alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    for _ in range(100):
        if not any(map(alive, pids)):
            return True
        time.sleep(0.05)
    return False


def test_a_timeout_gives_unknown_with_what_was_settled(command):
    done = command(*HARD, "--timeout", 1.5, "--expect", "found")
    assert (done.status, done.json["status"], done.json["none_on"][:3]) == (3, "unknown", [1, 2, 3])
    assert "timeout" in done.json["cause"]


def test_an_objective_cut_short_is_found_and_not_optimal(command):
    done = command(
        "find", "vc <= 3 and uniform(4)", "--points", 8, "--maximize", "size", "--timeout", 2, "--json"
    )
    assert (done.status, done.json["status"], done.json["objective"]["optimal"]) == (3, "found", False)


def test_ctrl_c_prints_and_saves_what_is_settled(tmp_path):
    process = start(*HARD, "--save", tmp_path / "r.json")
    workers = working(process)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert process.returncode == 130 and "Traceback" not in err and gone(workers)
    assert json.loads(out) == json.loads((tmp_path / "r.json").read_text())
    assert (json.loads(out)["status"], json.loads(out)["none_on"][:2]) == ("unknown", [1, 2])


@pytest.mark.parametrize(
    "words", [HARD, ["enumerate", "True", "--points", 6, "--count"], ["analyze", "chen_cheng_tang", "nctd"]]
)
def test_killing_the_parent_leaves_nothing_running(words):
    process = start(*words)
    workers = working(process)
    process.kill()
    process.communicate()
    assert gone(workers)


@pytest.mark.parametrize("fault", [signal.SIGABRT, signal.SIGKILL])
def test_a_crashed_solver_gives_unknown_with_the_cause(fault):
    process = start(*HARD, "--jobs", 1)
    for worker in working(process):
        os.kill(worker, fault)
    result = json.loads(process.communicate()[0])
    assert (process.returncode, result["status"]) == (3, "unknown") and fault.name in result["cause"]


def test_running_out_of_memory_gives_unknown():
    process = start("find", "hollow_star > star + 1", "--points", 13, "--json", CEXSEARCH_MEMORY_GB="0.1")
    result = json.loads(process.communicate()[0])
    assert (process.returncode, result["status"]) == (3, "unknown") and "memory" in result["cause"]


def test_a_result_that_cannot_be_saved_is_still_printed(command):
    done = command("find", "vc >= 1", "--save", "/dev/full")
    assert done.status == 2 and done.out.startswith("found") and "No space" in done.err


def test_many_calls_leak_no_process_or_file():
    cex.find("vc >= 1", 2)
    before = len(os.listdir("/proc/self/fd")), len(children(os.getpid()))
    for i in range(100):
        assert cex.find(f"size == {i % 4 + 1}", 2, jobs=1).status == "found"
    assert (len(os.listdir("/proc/self/fd")), len(children(os.getpid()))) <= before


def test_a_script_needs_no_main_guard(tmp_path):
    script = "import cexsearch\nk = 3\nprint(len(cexsearch.find('f', 2, define={'f': lambda H: len(H) == k}).witness))"
    (tmp_path / "script.py").write_text(script)
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True) == "3\n"


def test_closing_the_idle_workers_spares_a_search():
    """A Dask worker does that between tasks, while others may be running."""
    assert cex.find("rtd > vc", progress=lambda _: pool.close_idle()).status == "found"
