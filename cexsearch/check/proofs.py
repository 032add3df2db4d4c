"""Proof files: a DIMACS formula and its LRAT refutation. The formula's first line says what it stands for, and
the comments after that hold the instances of its refinement clauses."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import IO, Any, NamedTuple

from cexsearch.check.lrat import BadProof, always_true, covers, replay

#: Gives a kept file, from the hash of its formula and its extension.
Opened = Callable[[str, str], IO[bytes]]

#: Begins a comment that holds an instance, as JSON.
INSTANCE = "instance "


class Kept(NamedTuple):
    """The formula for one cube."""

    label: str
    instances: list[str]
    clauses: list[list[int]]


class OtherFormula(Exception):
    """A kept formula is not the one that it should be."""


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


def kept_formula(part: Any, opened: Opened) -> Kept:
    with opened(part["cnf"], "cnf") as file:
        text = file.read()
    if hashlib.sha256(text).hexdigest() != part["cnf"]:
        raise BadProof("a saved formula does not have its recorded hash")
    first, *lines = text.decode().splitlines()
    instances = list(takewhile(lambda line: line.startswith("c " + INSTANCE), lines))
    clauses = [list(map(int, line.split()[:-1])) for line in lines[len(instances) + 1 :]]
    if any(0 in clause for clause in clauses):
        raise BadProof("a saved formula has a 0 inside a clause")
    return Kept(first, [line.removeprefix("c " + INSTANCE) for line in instances], clauses)


def check_refutation(record: Any, about: dict[str, Any], opened: Opened) -> None:
    """Check that the cubes of one "no" cover each case, and that each has a formula with no model."""
    if not record["cases"]:
        raise BadProof("a refutation has no cases")
    for case, parts in enumerate(record["cases"]):
        if not covers(part["cube"] for part in parts):
            raise BadProof("the cubes of a case do not cover it")
        for part in parts:
            first, _, clauses = kept_formula(part, opened)
            if first != "c " + label(about, case, len(record["cases"]), part["cube"]):
                raise BadProof("a saved formula belongs to another question")
            with opened(part["cnf"], "lrat") as file:
                if replay_hashed(clauses, file) != part["lrat"]:
                    raise BadProof("a saved proof does not have its recorded hash")


def count_given(kept: Sequence[Sequence[int]], encoded: Sequence[Sequence[int]]) -> int:
    """How many clauses a kept formula adds to the encoded ones. Raises `OtherFormula` if it lacks any of those.

    It went through `tidy`, so it ends by setting a new variable, whose negation pads its other units.
    """
    if not kept or len(kept[-1]) != 1:
        raise OtherFormula
    switch = kept[-1][0]
    if any(switch <= abs(literal) for clause in encoded for literal in clause):
        raise OtherFormula
    present = {frozenset(clause) - {-switch} for clause in kept[:-1]}
    wanted = {frozenset(clause) for clause in encoded if not always_true(clause)}
    if not wanted <= present:
        raise OtherFormula
    return len(present - wanted)
