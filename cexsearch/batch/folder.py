"""The folder of a run. Nothing in it is deleted but the drafts that a killed run left."""

import fcntl
import itertools
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cexsearch.batch.searches import Search, worth
from cexsearch.files import results
from cexsearch.files.results import Destination
from cexsearch.model.errors import InputError, NotSaved
from cexsearch.model.results import Result
from cexsearch.workers.crew import TICK

#: A result that took this many seconds is set aside, not replaced, when its question is edited.
COSTLY = 10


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


def earlier(path: Path) -> Result | None:
    with suppress(InputError):
        return results.read(path) if path.is_file() else None
    return None


def save(search: Search, result: Result, place: Destination) -> str:
    """Save a new result, unless the one there says more. Returns a remark for the summary, if any."""
    old, remark = earlier(place.path), ""
    if old and search.is_about(old):
        if not result.settled and worth(old) > worth(result):
            if not old.settled and "too_short" in result.extra:
                old.extra["too_short"] = result.extra["too_short"]
                place.save(old)
            return "the earlier result says more, and was kept"
    elif os.path.lexists(place.path) and not (old and "fingerprint" in old.extra and old.seconds < COSTLY):
        remark = f"the file that was there is now {_set_aside(place.path).name}"
    place.save(result)
    return remark


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{i}.old") for i in itertools.count(1))
    try:
        return path.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError as error:
        raise NotSaved(f"cannot move {path} aside: {error.strerror}") from None
