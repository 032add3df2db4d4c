"""Decides the formulas that the plain definitions state, without trusting a solver."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

from cexsearch.check.lrat import BadProof, replay, tidy
from cexsearch.model.errors import Undecided

Clauses = list[list[int]]

#: Clauses visited by exhaustion before a certificate is asked for, and when none is to be had.
QUICK, PATIENT = 3_000, 3_000_000


class Certificates:
    """Holds a model or an LRAT proof for each formula, by its hash. `certify` is asked for those it lacks."""

    def __init__(self, saved: dict[str, Any], certify: Callable[[Clauses], Any] | None = None) -> None:
        self.saved, self.certify = dict(saved), certify

    def solve(self, clauses: Clauses) -> set[int] | None:
        clauses = tidy(clauses)
        key = hashlib.sha256(repr(clauses).encode()).hexdigest()[:16]
        if key not in self.saved:
            try:
                return _exhaust(clauses, iter(range(QUICK if self.certify else PATIENT)))
            except Undecided:
                if not self.certify:
                    raise
                self.saved[key] = self.certify(clauses)
        match self.saved[key]:
            case {"lrat": str(proof)}:
                replay(clauses, proof.encode().splitlines())
                return None
            case {"model": list(model)} if all(isinstance(v, int) for v in model):
                true = set(model)
                if all(
                    any((abs(literal) in true) == (literal > 0) for literal in clause) for clause in clauses
                ):
                    return true
        raise BadProof("a certificate does not fit its formula")


def _exhaust(clauses: Clauses, steps: Iterator[int]) -> set[int] | None:
    """Try each literal of a shortest clause."""
    stack: list[tuple[Clauses, frozenset[int], int]] = [(clauses, frozenset(), 0)]
    while stack:
        left, chosen, literal = stack.pop()
        if any(next(steps, None) is None for _ in left):
            raise Undecided("no certificate was saved for a formula that is too large to exhaust")
        left = [[other for other in clause if other != -literal] for clause in left if literal not in clause]
        chosen |= {literal}
        if not left:
            return {variable for variable in chosen if variable > 0}
        if shortest := min(left, key=len):
            stack += [(left, chosen, -shortest[0])] * (len(shortest) > 1) + [(left, chosen, shortest[0])]
    return None
