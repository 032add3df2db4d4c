"""Result files, and what is kept beside them: proofs, and the cubes of a search that is not finished."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import IO

from cexsearch.files import atomic
from cexsearch.model.errors import InputError, NotSaved, Undecided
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


class Destination:
    def __init__(self, path: str | os.PathLike[str], keeps_proofs: bool) -> None:
        """Fails now, rather than after a long search, if the result will have nowhere to go."""
        self.path, self.keeps_proofs = Path(path), keeps_proofs
        if self.path.is_dir():
            raise InputError(f"cannot save to {path}: it is a folder; name a file, such as result.json")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot save to {path}: {error.strerror}") from None
        if not os.access(self.path if self.path.exists() else self.path.parent, os.W_OK):
            raise InputError(f"cannot save to {path}: permission denied")
        self.proofs = self.path.with_name(self.path.name.removesuffix(".json") + ".proofs")
        self.journal = self.path.with_name(self.path.name.removesuffix(".json") + ".cubes")

    def keep(self, digest: str, formula: bytes, proof: bytes) -> None:
        try:
            self.proofs.mkdir(exist_ok=True)
            atomic.write(proof_file(self.proofs, digest, "cnf"), formula)
            atomic.write(proof_file(self.proofs, digest, "lrat"), proof)
        except (OSError, InputError) as error:
            raise Undecided(f"a proof could not be kept: {error}") from None

    def save(self, result: Result) -> None:
        try:
            atomic.write(self.path, dumps(result.to_json()).encode())
        except InputError as error:
            raise NotSaved(str(error), result) from None
        if result.settled:
            with suppress(OSError):
                self.journal.unlink(missing_ok=True)
