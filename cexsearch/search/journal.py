"""A file of the cubes that a long search has split or closed, so that it can be taken up again."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from cexsearch.check.lrat import covers
from cexsearch.search.problem import Cube, Outcome, Problem


class Journal:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._entries: dict[str, Any] = {}
        with suppress(OSError):
            for line in path.read_bytes().splitlines() if path else ():
                # A line that was cut off, or does not have its checksum, is as if never written.
                checksum, _, text = line.partition(b" ")
                if checksum.decode(errors="replace") == _hash(text):
                    self._entries |= json.loads(text)

    def recall(self, problem: Problem, formula: str, cube: Cube) -> Outcome | None:
        if not self._entries or (entry := self._entries.get(_key(problem, formula, cube))) is None:
            return None
        cubes = [(*cube, *rest) for rest in entry["split"]]
        if cubes and not covers(entry["split"]):
            return None
        return Outcome(closed=not cubes, cubes=cubes, record=entry["proof"])

    def record(self, problem: Problem, formula: str, cube: Cube, outcome: Outcome) -> None:
        if self.path:
            entry = {"split": [child[len(cube) :] for child in outcome.cubes], "proof": outcome.record}
            text = json.dumps({_key(problem, formula, cube): entry}).encode()
            with suppress(OSError), self.path.open("ab") as file:  # a full disk must not stop the search
                file.write(b"\n%s %s" % (_hash(text).encode(), text))


def _key(problem: Problem, formula: str, cube: Cube) -> str:
    return _hash(json.dumps([problem.about, problem.prove, problem.keep_proofs, formula, cube]).encode())


def _hash(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:32]
