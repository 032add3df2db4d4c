"""Result files, and the files of their proofs."""

import json
import os
import re
from pathlib import Path
from typing import IO

from cexsearch.model.errors import InputError
from cexsearch.model.results import Result

MAX_BYTES = 200_000_000


def dumps(data: dict[str, object]) -> str:
    """JSON with a line for each key."""
    return "{" + ",\n ".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in data.items()) + "}\n"


def read(path: str | os.PathLike[str]) -> Result:
    try:
        with open(path, "rb") as file:
            if len(text := file.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise InputError(f"it is past the limit of {MAX_BYTES // 10**6} MB for a result")
        return Result.from_json(json.loads(text))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(
            f"cannot read the result {path}: {getattr(error, 'strerror', None) or error}"
        ) from None


def proof_file(folder: Path, digest: str, extension: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise ValueError("a proof is named by its hash")
    return folder / f"{digest[:16]}.{extension}"


def open_proof(folder: Path, digest: str, extension: str) -> IO[bytes]:
    return proof_file(folder, digest, extension).open("rb")
