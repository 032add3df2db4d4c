"""Worker processes, started on demand and kept for the next call."""

import atexit
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

_idle: list["Worker"] = []
#: Held here, so that the garbage collector never closes a worker's pipes before its owner has stopped it.
_alive: set["Worker"] = set()


class Worker:
    def __init__(self, *preload: str) -> None:
        """It has a session of its own, so that Ctrl-C reaches the parent alone."""
        ours, theirs = socket.socketpair()
        lifeline, held = os.pipe()
        self._lifeline = open(held, "wb", buffering=0)  # noqa: SIM115
        home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        settings = {
            "PYTHONPATH": os.pathsep.join([*filter(None, sys.path), home]),
            "OPENBLAS_NUM_THREADS": "1",
        }
        with theirs, open(lifeline, "rb"):
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "cexsearch.workers.main",
                    str(theirs.fileno()),
                    str(lifeline),
                    *preload,
                ],
                pass_fds=(theirs.fileno(), lifeline),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=os.environ | settings,
                start_new_session=True,
            )
        from multiprocessing.connection import Connection  # while the process starts

        self.pipe = Connection(ours.detach())
        _alive.add(self)

    def kill(self) -> str:
        """End the process, and say what ended it, for when that was not us."""
        try:
            _alive.remove(self)
        except KeyError:
            return "a worker was stopped"
        self.process.kill()
        _, words = self.process.communicate()
        self.pipe.close()
        self._lifeline.close()
        last = words.decode(errors="replace").strip().rpartition("\n")[2].strip()
        if "bad_alloc" in last or "MemoryError" in last or "memory" in last.lower():
            return "a worker ran out of memory"
        code = self.process.returncode
        cause = f"signal {signal.Signals(-code).name}" if code < 0 else f"exit status {code}"
        hint = last or ("perhaps the system ran out of memory" if code == -signal.SIGKILL else "")
        return f"a worker crashed with {cause}" + (f" ({hint})" if hint else "")


def take() -> Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.kill()
        return worker
    return Worker()


def release(worker: Worker) -> None:
    if len(_idle) < cores() + 1:
        _idle.append(worker)
    else:
        worker.kill()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def close_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().kill()


@atexit.register
def _close() -> None:
    _idle.clear()
    for worker in _alive.copy():
        worker.kill()


os.register_at_fork(after_in_child=_idle.clear)
os.register_at_fork(after_in_child=_alive.clear)
