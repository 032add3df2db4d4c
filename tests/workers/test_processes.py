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


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_ctrl_c_or_a_hang_up_prints_and_saves_what_is_settled(stop, tmp_path):
    process = start(*HARD, "--save", tmp_path / "r.json")
    workers = working(process)
    process.send_signal(stop)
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


def test_nohup_is_respected():
    script = """
import os, signal, sys
from cexsearch.cli import main
signal.signal(signal.SIGHUP, signal.SIG_IGN)
sys.argv[1:] = ["properties"]
main()
os.kill(os.getpid(), signal.SIGHUP)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_busy_worker_needs_no_fatal_sigio_to_end(platform):
    """SIGIO starts ignored, as on macOS, and the endless sum holds the GIL, as a solver does."""
    script = """
import itertools, signal, sys
from cexsearch.workers.lifeline import die_with_parent
signal.signal(signal.SIGIO, signal.SIG_IGN)
sys.platform = sys.argv[1]
die_with_parent(0)
print(flush=True)
sum(itertools.count())
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script, platform], start_new_session=True, **pipes
    ) as worker:
        try:
            worker.stdout.readline()
            family = [worker.pid, *children(worker.pid)]
            assert worker.poll() is None
            worker.stdin.close()
            assert gone(family)
        finally:
            worker.kill()


@pytest.mark.parametrize(
    ("use", "status"),
    [
        ("sys.argv[1:] = ['find', 'ample', '--timeout', '1']; import cexsearch.__main__", 2),
        ("import cexsearch; cexsearch.run('q.toml')", 1),
        ("from cexsearch import find", 1),
    ],
)
def test_windows_is_told_to_use_wsl(use, status):
    windows = """
import os, signal, sys, shutil
sys.platform = "win32"
sys.modules.update(fcntl=None, resource=None)
del os.register_at_fork, signal.SIGHUP, signal.SIGALRM
"""
    done = subprocess.run([sys.executable, "-c", windows + use], capture_output=True, text=True)
    assert done.returncode == status and "use WSL" in done.stderr.splitlines()[-1]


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
