"""Question files, and runs that are repeated, edited, killed and starved."""

import errno
import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

import cexsearch as cex
from cexsearch.api.questions import Question
from cexsearch.batch import runners
from cexsearch.cli import main
from cexsearch.model.errors import NotSaved
from cexsearch.search.journal import Journal

HARD = 'find = "vc <= 2 and td_min >= 4"\npoints = 11'
EXAMPLE = """
[define]
gap = "rtd - vc"
spare = "ldim + 1"

[[question]]
name = "gap"
find = "vc <= d and gap >= 1"
points = "1..5"
sweep = { d = [1, 2] }
minimize = "size"

[[question]]
name = "vc-below-ldim"
refute = "vc <= ldim"
points = "1..4"
expect = "none"
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda _: None)


def question(name, *lines):
    return "\n".join(["[[question]]", f"name = {json.dumps(name)}", *lines, ""])


def write(*parts, path="q.toml"):
    with open(path, "w") as file:
        file.write("\n".join(parts))
    return path


def run(*parts, **options):
    return cex.run(write(*parts), "out", **options)


def searched(done):
    return [entry.label for entry in done.entries if not entry.skipped]


def saved(name):
    with open(f"out/{name}.json") as file:
        return json.load(file)


def start(*flags, **streams):
    command = [sys.executable, "-m", "cexsearch", "run", "q.toml", "--out", "out", *flags]
    return subprocess.Popen(
        command, text=True, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    )


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_file_runs_into_its_own_folder():
    done = cex.run(write(EXAMPLE))
    assert sorted(os.listdir("runs/q")) == ["gap_d=1.json", "gap_d=2.json", "vc-below-ldim.json"]
    assert done.ok and [result.status for result in done.values()] == ["none", "found", "none"]
    assert done["gap d=2"].objective.value == 10 and done["gap d=2"].extra["sweep"] == {"d": 2}
    assert len(cex.verify("runs/q", search=True).verified) == 3


def test_only_what_was_edited_is_searched_again():
    run(EXAMPLE)
    before = os.stat("out/gap_d=2.json")
    assert searched(run(EXAMPLE)) == []
    assert searched(run(EXAMPLE.replace("ldim + 1", "ldim + 2"))) == []
    assert searched(run(EXAMPLE.replace("[1, 2]", "[0, 1, 2]"))) == ["gap d=0"]
    assert searched(run(EXAMPLE.replace("1..4", "1..3"))) == ["vc-below-ldim"]
    assert os.stat("out/gap_d=2.json").st_ino == before.st_ino
    assert searched(done := run(EXAMPLE.replace("rtd - vc", "ldim - vc"))) == ["gap d=1", "gap d=2"]
    assert saved("vc-below-ldim")["none_on"] == [1, 2, 3, 4]  # it was set aside, and has come back
    assert done["gap d=1"].status == "found" and done.strays == ["gap_d=0.json"]


def test_a_new_expectation_needs_no_search_but_a_proof_does():
    lines = ['find = "vc > ldim"', "points = 3"]
    run(question("a", *lines))
    done = run(question("a", *lines, 'expect = "found"'))
    assert searched(done) == [] and done.failed == {"a": "expected found"} and saved("a")["expect"] == "found"
    assert searched(run(question("a", *lines, "proof = true"))) == ["a"]
    assert searched(run(question("a", *lines))) == [] and saved("a")["proof"] == "checked"
    assert os.listdir("out") == ["a.json"]
    assert searched(run(question("a", *lines, "keep_proofs = true"))) == ["a"]
    assert len(cex.verify("out").verified) == 1


def test_a_loaded_file_is_found_beside_the_questions_and_watched():
    os.mkdir("sub")
    path = write(
        question("a", "find = 'within(load(\"c.txt\")) and size == 3'", "points = 2"), path="sub/q.toml"
    )
    write("00\n01\n", path="sub/c.txt")
    assert cex.run(path, "out")["a"].status == "none"
    write("00\n01\n11\n", path="sub/c.txt")
    assert cex.run(path, "out")["a"].status == "found"
    os.remove("sub/c.txt")
    assert cex.verify("out").verified


def test_defaults_sweeps_and_values():
    done = run(
        '[params]\nk = 1\n[defaults]\npoints = "1..3"\nexpect = "found"',
        question("p", 'find = "p > k"', 'sweep = { p = ["vc", "size - 1"] }'),
        question("eta", 'find = "not des(eta)"', 'sweep = { eta = ["1/3", 0.25] }'),
        question(
            "n",
            'find = "vc <= 1"',
            'maximize = "size"',
            'sweep.n = "2..3"',
            'points = "n + k"',
            'expect_value = "n + 2"',
        ),
        question("points", 'find = "True"', "sweep = { points = [2, 4] }"),
        question("family", 'find = "ldim >= 3"', "infinite = true", "grammar = { atoms = 1 }"),
    )
    assert done.ok and len(os.listdir("out")) == 9
    assert done["n n=3"].witness.points == done["points points=4"].witness.points == 4
    assert saved("eta_eta=1_3")["params"] == {"eta": "1/3"} and isinstance(done["family"].witness, cex.Family)
    wrong = run(question("n", 'find = "vc <= 1"', 'maximize = "size"', "points = 3", "expect_value = 5"))
    assert wrong.failed == {"n": "expected the value 5"} and not wrong


FIND = 'find = "vc >= 1"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[question", "not TOML"),
        ("[[questions]]", "did you mean `question`"),
        (question("a", FIND, "timout = 3"), "did you mean `timeout`"),
        (question("a", FIND, "atoms = 3"), "did you mean `grammar`"),
        (question("a", FIND, 'refute = "True"'), "one of find"),
        (question("a", FIND, 'proof = "no"'), "true or false"),
        (question("a", FIND, 'expect = "yes"'), '"found" or "none"'),
        (question("a", FIND, "expect_value = 1"), "needs `minimize`"),
        (question("a", FIND, "timeout = -1"), "positive"),
        (question("a", FIND, 'points = "vc"'), "nothing about a class"),
        (question("a", 'find = "gapp > 0"', 'define.gap = "vc"'), "(?s)question 'a'.*`gap`"),
        ('[define]\nunused = "vcc + 1"', "definition of `unused`"),
        ("[[question]]\n" + FIND, "needs a name"),
        (question("../a", FIND), "also a file's"),
        (question("a\0", FIND), "also a file's"),
        (question("a" * 300, FIND), "shorten"),
        (question("GOOD", FIND), "some disks"),
        (question("a", FIND, "sweep.d = [1, 1]"), "would be saved as"),
        (question("a", FIND, "sweep.d = []"), "must be a list"),
        (question("a", FIND, "sweep.vc = [1]"), "already has a meaning"),
        (question("a", FIND, 'sweep = { a = "1..9999", b = "1..9999" }'), "past the limit"),
        (question("a", FIND, 'sweep.a = "1..999999999999"'), "past the limit"),
        (question("a", 'find = "rtd > vc"', "points = 40"), "question 'a'"),
    ],
)
def test_a_fault_anywhere_stops_the_file_before_any_search(text, message):
    with pytest.raises(cex.InputError, match=message):
        run(question("good", FIND), text)
    assert not os.path.exists("out")


def test_unknown_is_retried_only_with_more_time():
    assert run(question("a", HARD, "timeout = 0.2"))["a"].status == "unknown"
    assert searched(run(question("a", HARD, "timeout = 0.2"))) == []
    assert searched(run(question("a", HARD, "timeout = 0.1"))) == []
    assert searched(run(question("a", HARD, "timeout = 0.3"))) == ["a"]
    assert searched(run(question("a", HARD, "timeout = 0.3"))) == []


def test_a_hard_search_takes_up_its_cubes(monkeypatch):
    def stop_at_a_cube(_):
        if os.path.exists("out/a.cubes"):
            raise KeyboardInterrupt

    text = question("a", 'find = "vc <= 2 and td_min >= 4"', "points = 8")
    with pytest.raises(cex.Interrupted):
        run(text, jobs=1, progress=stop_at_a_cube)
    recorded, record = [], Journal.record
    monkeypatch.setattr(Journal, "record", lambda *args: recorded.append(args[3]) or record(*args))
    assert run(text)["a"].status == "none" and os.listdir("out") == ["a.json"]
    assert recorded and () not in recorded  # the first split was recalled


def test_a_settled_result_is_never_replaced_by_unknown():
    lines = ['find = "vc <= 2 and td_min >= 4"', "points = 6"]
    run(question("a", *lines))
    done = run(question("a", *lines, "seed = 1", "timeout = 0.0001"))
    assert not done.settled and "kept" in done.entries[0].remark and saved("a")["status"] == "none"


def test_other_files_are_kept():
    os.mkdir("out")
    for name in ("a.json", "notes.txt", ".cexsearch-0123456789abcdef.tmp"):
        write("mine", path=f"out/{name}")
    run(question("a", FIND))
    assert sorted(os.listdir("out")) == ["a.json", "a.json.1.old", "notes.txt"]
    run(question("a", 'find = "vc >= 2"'))
    assert cex.load("out/a.json").points == 2 and os.path.exists("out/a.json.2.old")


def test_one_crash_leaves_the_others_alone(monkeypatch):
    def crashing(self, *args):
        if self.text == "vc >= 2":
            raise RuntimeError("out of luck")
        return real(self, *args)

    real, parts = Question.run, [question(f"q{k}", f'find = "vc >= {k}"') for k in (1, 2, 3)]
    with monkeypatch.context() as patch:
        patch.setattr(Question, "run", crashing)
        assert [result.status for result in run(*parts).values()] == ["found", "unknown", "found"]
    assert "out of luck" in saved("q2")["cause"]
    assert searched(done := run(*parts)) == ["q2"] and done.ok


def test_a_full_disk_loses_nothing(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    run(question("a", FIND), question("b", FIND))
    parts = [question("a", FIND), question("b", 'find = "vc >= 2"'), question("c", FIND)]
    with monkeypatch.context() as patch, pytest.raises(NotSaved, match="No space") as stop:
        patch.setattr(os, "fsync", full)
        run(*parts)
    assert len(stop.value.result) == 3 and "NOT SAVED" in repr(stop.value.result)
    assert sorted(os.listdir("out")) == ["a.json", "b.json"] and cex.verify("out")
    assert searched(run(*parts)) == ["b", "c"]


def test_the_last_search_gets_every_job(monkeypatch):
    def show(record):
        if len(record) == 3 and len(crews) == 4 and max(len(crew.running) for crew in crews) == 3:
            raise KeyboardInterrupt

    crews, real = [], runners.Crew
    monkeypatch.setattr(runners, "Crew", lambda *options: crews.append(crew := real(*options)) or crew)
    with pytest.raises(cex.Interrupted):
        run(
            question("hard", HARD, "timeout = 60"),
            question("a", FIND, 'sweep.seed = "1..3"'),
            jobs=3,
            progress=show,
        )
    assert "interrupted" in saved("hard")["cause"]


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ([FIND, 'expect = "found"'], 0),
        ([FIND, 'expect = "none"'], 1),
        (['find = "vc >"'], 2),
        (['find = "size / vc > 9"', "points = 2"], 2),
        ([HARD, "timeout = 0.1", 'expect = "none"'], 3),
    ],
)
def test_exit_statuses_hold_on_a_second_run(lines, status):
    command = ["run", write(question("a", *lines))]
    assert [main(command), main(command)] == [status, status]


def test_json_is_all_that_is_printed(capsys):
    assert main(["run", write(EXAMPLE), "--json"]) == 0
    out, err = capsys.readouterr()
    assert [entry["result"]["status"] for entry in json.loads(out)["searches"]] == ["none", "found", "none"]
    assert "vc-below-ldim" in err


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_is_taken_up_again(how):
    easy = [question("before", FIND), question("after", FIND)]
    write(easy[0], question("hard", HARD), easy[1])
    with start("--jobs", "1") as process:
        until(lambda: os.path.exists("out/before.json"))
        process.send_signal(how)
        out, err = process.communicate(timeout=60)
    if how == signal.SIGINT:
        assert process.returncode == 130 and "not run" in out and "Traceback" not in err
    assert cex.verify("out")
    assert searched(run(easy[0], question("hard", HARD, "timeout = 0.1"), easy[1])) == ["hard", "after"]


def test_two_runs_share_a_folder():
    write(question("a", 'find = "size == k"', 'sweep.k = "1..12"'))
    processes = [start("--json"), start("--json")]
    runs = [json.loads(process.communicate(timeout=60)[0]) for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert sum(not entry["skipped"] for one in runs for entry in one["searches"]) == 12
    assert len(cex.verify("out", search=True).verified) == len(os.listdir("out")) == 12


def test_a_terminal_gets_a_live_table():
    write(question("easy", FIND), question("hard", HARD))
    ours, theirs = pty.openpty()
    with start(stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while not (b"1 of 2 done" in shown and b"11 points" in shown and b"\033[J" in shown):
            shown += os.read(ours, 4096)
        process.kill()
    os.close(ours)
    assert b"easy  found" in shown
