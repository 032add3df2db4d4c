"""Replays LRAT proofs, one line at a time, keeping only the clauses that are still alive.

Every step must follow by unit propagation along its hints. That is all that CaDiCaL writes; the RAT steps
of the full format are rejected.
"""

from collections.abc import Iterable, Sequence


class BadProof(Exception):
    pass


def tidy(clauses: Iterable[Sequence[int]]) -> list[list[int]]:
    """An equivalent formula whose clauses CaDiCaL numbers as we do.

    It takes numbers for what it derives while it reads, which it does from a repeated variable or a unit. So
    there is one unit, at the end, on a new variable that switches the other units on.
    """
    distinct = [list(dict.fromkeys(clause)) for clause in clauses]
    switch = 1 + max((abs(literal) for clause in distinct for literal in clause), default=0)
    kept = [clause for clause in distinct if not always_true(clause)]
    return [*([*clause, -switch] if len(clause) == 1 else clause for clause in kept), [switch]]


def always_true(clause: Sequence[int]) -> bool:
    """Whether it holds a variable with both signs."""
    variables = len(set(map(abs, clause)))
    return variables < len(clause) and variables < len(set(clause))


def replay(clauses: Sequence[Sequence[int]], proof: Iterable[bytes]) -> None:
    """Return only if the proof derives the empty clause from the clauses, which are numbered from 1."""
    if not all(clauses):
        return
    # Clause numbers stay as text, so that no hint needs parsing.
    alive = {b"%d" % i: tuple(clause) for i, clause in enumerate(clauses, 1)}
    for number, line in enumerate(proof, 1):
        words = line.split()
        try:
            if words[1] == b"d":
                for name in words[2:-1]:
                    del alive[name]
                continue
            end = words.index(b"0", 1)
            clause = tuple(map(int, words[1:end]))
            if words[-1] != b"0" or not _follows(clause, map(alive.__getitem__, words[end + 1 : -1])):
                raise BadProof(f"line {number} of the proof does not follow from its hints")
        except (LookupError, ValueError):
            raise BadProof(
                f"line {number} of the proof is malformed, or uses a clause that is gone"
            ) from None
        if not clause:
            return
        alive[words[0]] = clause
    raise BadProof("the proof ends before the empty clause")


def _follows(clause: Sequence[int], hints: Iterable[Sequence[int]]) -> bool:
    """With the clause false, each hint has one literal left, which is then true, until one has none."""
    false = set(clause)
    for hint in hints:
        unit = None
        for literal in hint:
            if literal not in false:
                if unit is not None and unit != literal:
                    return False
                unit = literal
        if unit is None:
            return True
        false.add(-unit)
    return False


def covers(cubes: Iterable[Sequence[int]]) -> bool:
    """Whether every assignment extends one of the cubes, given that they are the leaves of a tree."""
    groups = [[tuple(cube) for cube in cubes]]
    while groups:
        group = groups.pop()
        if not group:
            return False
        if all(group):
            split = group[0][0]
            if split == -split:  # 0 is no literal, and would stand for both sides
                return False
            groups += [[cube[1:] for cube in group if cube[0] == side] for side in (split, -split)]
    return True
