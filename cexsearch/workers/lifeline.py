"""Ends a worker when its parent ends, however that happens.

The lifeline is a pipe whose other end only the parent holds, so it closes then. No Python code can wait for
that, as a solver may be holding the GIL.
"""

import fcntl
import os
import signal
import sys


def die_with_parent(lifeline: int) -> None:
    if sys.platform == "linux":
        _ask_the_kernel(lifeline)
    else:
        _post_a_watcher(lifeline)


def _ask_the_kernel(lifeline: int) -> None:
    """It sends SIGIO when the pipe closes. On Linux that is fatal, unless the parent ignored or blocked it."""
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    try:
        os.read(lifeline, 1)
    except BlockingIOError:
        return
    sys.exit()  # it had closed already


def _post_a_watcher(lifeline: int) -> None:
    """macOS discards SIGIO. So a shell waits for the pipe to close, and then kills the process group that this
    worker leads, which holds just the two of them."""
    import subprocess

    subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -s KILL -- -{os.getpid()}"],
        stdin=lifeline,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
