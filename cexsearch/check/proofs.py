"""Proof files: a DIMACS formula whose first line says what it stands for, and its LRAT refutation."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from cexsearch.check.lrat import BadProof, covers, replay


def dimacs(clauses: Sequence[Sequence[int]], comments: Iterable[str] = ()) -> bytes:
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    lines = [*(f"c {comment}" for comment in comments), f"p cnf {variables} {len(clauses)}"]
    return "\n".join([*lines, *(" ".join(map(str, (*clause, 0))) for clause in clauses), ""]).encode()


def label(about: dict[str, Any], case: int, cases: int, cube: Sequence[int]) -> str:
    """`about` has the digest of the query, the number of points, and the value to beat if there is one."""
    return "cexsearch " + json.dumps(
        {**about, "case": case, "cases": cases, "cube": list(cube)}, sort_keys=True
    )


def replay_hashed(clauses: Sequence[Sequence[int]], proof: IO[bytes]) -> str:
    """Replay a proof, and give the hash of its file."""
    digest = hashlib.sha256()

    def lines() -> Iterator[bytes]:
        for line in proof:
            digest.update(line)
            yield line

    replay(clauses, lines())
    digest.update(proof.read())
    return digest.hexdigest()


def check_refutation(record: Any, about: dict[str, Any], opened: Callable[[str, str], IO[bytes]]) -> None:
    """Check one "no" of a result. `opened(hash, extension)` gives a saved file."""
    if not record["cases"]:
        raise BadProof("a refutation has no cases")
    for case, parts in enumerate(record["cases"]):
        if not covers(part["cube"] for part in parts):
            raise BadProof("the cubes of a case do not cover it")
        for part in parts:
            with opened(part["cnf"], "cnf") as file:
                text = file.read()
            if hashlib.sha256(text).hexdigest() != part["cnf"]:
                raise BadProof("a saved formula does not have its recorded hash")
            first, _, *lines = text.decode().splitlines()
            if first != "c " + label(about, case, len(record["cases"]), part["cube"]):
                raise BadProof("a saved formula belongs to another question")
            with opened(part["cnf"], "lrat") as file:
                if replay_hashed([list(map(int, line.split()[:-1])) for line in lines], file) != part["lrat"]:
                    raise BadProof("a saved proof does not have its recorded hash")
