"""Writing a file so that it is either whole or untouched."""

import contextlib
import os
import shutil
from pathlib import Path

from cexsearch.model.errors import InputError


def write(path: str | os.PathLike[str], data: bytes, aside: Path | None = None) -> None:
    """Put `data` at `path`. A failure raises InputError, and leaves the folder as it was.

    The file that was there moves to `aside`, or is lost. `replacing.write` decides which.
    """
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # a pipe or a device is written to, never replaced
        else:
            _replace(Path(os.path.realpath(path)), data, aside)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error


def _replace(target: Path, data: bytes, aside: Path | None) -> None:
    draft = target.with_name(f".cexsearch-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if aside:
            target.replace(aside)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
