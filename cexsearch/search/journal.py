"""A file of the cubes that long searches have split or closed, so that they can be taken up again.

Each line says which search it is of, so several can share a file. Only the code that wrote a line recalls it.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cexsearch.check.lrat import covers
from cexsearch.model.release import code_digest
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass
from cexsearch.search.problem import Cube, Outcome, Problem


class Journal:
    def __init__(self, path: Path | None = None, has_proof: Callable[[str], bool] = lambda _: True) -> None:
        """`has_proof` takes the hash of a formula, and says whether its files are still kept."""
        self.path, self._has_proof = path, has_proof
        self._entries: dict[str, Any] = {}
        with suppress(OSError):
            for line in path.read_bytes().splitlines() if path else ():
                self._entries |= _entries(line)

    def recall(self, problem: Problem, formula: str, cube: Cube) -> Outcome | None:
        if not self._entries or (entry := self._entries.get(_key(problem, formula, cube))) is None:
            return None
        if problem.keep_proofs and entry["proof"] and not self._has_proof(entry["proof"]["cnf"]):
            return None
        cubes = [(*cube, *rest) for rest in entry["split"]]
        if cubes and not covers(entry["split"]):
            return None
        return Outcome(closed=not cubes, cubes=cubes, record=entry["proof"])

    def record(self, problem: Problem, formula: str, cube: Cube, outcome: Outcome) -> None:
        if self.path:
            entry = {
                "about": problem.about,
                "proving": problem.prove,
                "split": [child[len(cube) :] for child in outcome.cubes],
                "proof": outcome.record,
            }
            text = json.dumps({_key(problem, formula, cube): entry}).encode()
            with suppress(OSError), self.path.open("ab") as file:  # a full disk must not stop the search
                file.write(b"\n%s %s" % (_hash(text).encode(), text))


def is_journal(data: bytes) -> bool:
    return not data or any(map(_entries, data.splitlines()))


def left_open_by(result: Result, data: bytes) -> bytes:
    """A journal without the lines that a settled result has made needless."""
    from cexsearch.check.claims import claims

    if not is_journal(data):
        return data
    digest, noes = result.digest, claims(result)

    def is_needed(entry: dict[str, Any]) -> bool:
        claim = dict(entry.get("about", {}))
        if claim.pop("query", None) != digest:
            return True
        if claim in noes:
            return bool(entry["proving"]) and not result.refutations
        return not _has_witness(claim, result)

    needed = [line for line in data.splitlines() if any(map(is_needed, _entries(line).values()))]
    return b"".join(b"\n" + line for line in needed)


def _has_witness(claim: dict[str, Any], result: Result) -> bool:
    """Whether a step of a search lies on the way to the witness of a settled result."""
    if not isinstance(result.witness, FiniteClass) or claim["points"] != result.witness.points:
        return False
    if "beyond" not in claim:
        return True
    goal = result.objective
    return goal is not None and claim["beyond"][:2] == [goal.sense, goal.expression]


def _entries(line: bytes) -> dict[str, Any]:
    """A line that was cut off, or does not have its checksum, is as if never written."""
    checksum, _, text = line.partition(b" ")
    return json.loads(text) if checksum.decode(errors="replace") == _hash(text) else {}


def _key(problem: Problem, formula: str, cube: Cube) -> str:
    proof_seed = problem.seed if problem.keep_proofs else None  # a kept proof is that of one seed
    step = [code_digest(), problem.about, problem.prove, proof_seed, formula, cube]
    return _hash(json.dumps(step).encode())


def _hash(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:32]
