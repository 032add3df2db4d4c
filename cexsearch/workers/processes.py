"""The two ways to start a worker. It has a session of its own, so that Ctrl-C reaches the parent alone."""

import os
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

SETTINGS = {"OPENBLAS_NUM_THREADS": "1"}


def spawned(tasks: int, lifeline: int, preload: Sequence[str]) -> "Popen[bytes]":
    """A new interpreter, which is safe whatever the caller has loaded or is running."""
    from subprocess import DEVNULL, PIPE, Popen

    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    path = os.pathsep.join([*filter(None, sys.path), home])
    return Popen(
        [sys.executable, "-P", "-m", "cexsearch.workers.main", str(tasks), str(lifeline), *preload],
        pass_fds=(tasks, lifeline),
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=PIPE,
        env=os.environ | SETTINGS | {"PYTHONPATH": path},
        start_new_session=True,
    )


class Forked:
    """A copy of this process, which saves a command the start of a second interpreter. It has the methods of
    `Popen` that a worker needs."""

    def __init__(self, tasks: int, lifeline: int, preload: Sequence[str], closing: Sequence[int]) -> None:
        self._errors, to_errors = os.pipe()
        self._status: int | None = None
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setsid()
                nothing = os.open(os.devnull, os.O_RDWR)
                for stream, target in enumerate((nothing, nothing, to_errors)):
                    os.dup2(target, stream)
                for descriptor in (*closing, self._errors):
                    os.close(descriptor)
                os.environ.update(SETTINGS)
                from cexsearch.workers.main import serve

                serve(tasks, lifeline, preload)
            except BaseException as error:
                os.write(2, repr(error).encode())
            finally:
                os._exit(1)
        os.close(to_errors)

    def poll(self, options: int = os.WNOHANG) -> int | None:
        if self._status is None:
            try:
                ended, status = os.waitpid(self.pid, options)
            except ChildProcessError:  # SIGCHLD is ignored, so nothing is kept of it
                ended, status = self.pid, 0
            self._status = os.waitstatus_to_exitcode(status) if ended else None
        return self._status

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)

    def communicate(self) -> tuple[None, bytes]:
        with open(self._errors, "rb") as errors:
            words = errors.read()
        self.poll(0)
        return None, words
