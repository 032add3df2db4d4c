"""Worker processes, started on demand and kept for the next call."""

import atexit
import os
import signal
import socket
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from cexsearch.workers.processes import Forked, spawned

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from subprocess import Popen

_idle: list["Worker"] = []
#: Held here, so that the garbage collector never closes a worker's pipes before its owner has stopped it.
_alive: set["Worker"] = set()


class Worker:
    def __init__(self, *preload: str, forks: bool = False) -> None:
        """Only a process that has just started, and is ours alone, may have it be a fork."""
        self._socket, theirs = socket.socketpair()
        lifeline, held = os.pipe()
        self.process: Forked | Popen[bytes]
        self._lifeline = open(held, "wb", buffering=0)  # noqa: SIM115
        with theirs, open(lifeline, "rb"):
            if forks:
                self.process = Forked(
                    theirs.fileno(), lifeline, preload, closing=(self._socket.fileno(), held)
                )
            else:
                self.process = spawned(theirs.fileno(), lifeline, preload)
        _alive.add(self)

    @cached_property
    def pipe(self) -> "Connection":
        from multiprocessing.connection import Connection  # while the process starts

        return Connection(self._socket.detach())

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
        code = self.process.poll() or 0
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
