"""Holding the folder of a run, and clearing it of the drafts that a killed run left."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cexsearch.model.errors import InputError
from cexsearch.workers.crew import TICK


@contextmanager
def held(folder: Path, waiting: Callable[[], None]) -> Iterator[None]:
    """Have the folder to ourselves. The lock ends with the process, however that ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except (OSError, ValueError) as error:
        why = "it is a file" if isinstance(error, FileExistsError) else getattr(error, "strerror", error)
        raise InputError(f"cannot use {folder} as the folder of results: {why}") from None
    try:
        with suppress(OSError):  # where there are no locks, each result is still written whole
            while not _lock(handle):
                waiting()
                time.sleep(TICK)
            for draft in folder.glob(f".cexsearch-{'[0-9a-f]' * 16}.tmp"):
                draft.unlink()
        yield
    finally:
        os.close(handle)


def _lock(handle: int) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
