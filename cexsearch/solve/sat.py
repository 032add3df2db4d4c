"""CaDiCaL through python-sat.

It holds the GIL, cannot be interrupted, and aborts the process when it runs out of memory, so anything that
may take long belongs in a worker process.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from cexsearch.model.errors import Undecided

Clause = Sequence[int]


class Sat:
    """An incremental solver. After any exception it must be thrown away."""

    def __init__(self, clauses: Iterable[Clause] = (), options: Mapping[str, int] | None = None) -> None:
        self._solver = self._create(dict(options or {}))
        self.add(clauses)

    def _create(self, options: dict[str, int]) -> Any:
        from pysat.solvers import Cadical195

        solver = Cadical195()
        solver.configure(options)
        return solver

    def add(self, clauses: Iterable[Clause]) -> None:
        add = self._solver.add_clause
        for clause in clauses:
            add(clause)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        """None means that the budget of conflicts ran out."""
        if conflicts is None:
            return bool(self._solver.solve(assumptions))
        self._solver.conf_budget(conflicts)
        answer: bool | None = self._solver.solve_limited(assumptions)
        return answer

    def literals(self) -> list[int]:
        """The model. Call this straight after `solve` has said yes."""
        literals: list[int] = self._solver.get_model()
        return literals

    def implied(self, assumptions: Sequence[int]) -> list[int] | None:
        """What unit propagation derives, or None if it meets a conflict."""
        consistent, literals = self._solver.propagate(assumptions)
        return list(literals) if consistent else None

    def prefer(self, literals: Sequence[int]) -> None:
        self._solver.set_phases(literals)

    @property
    def conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])


def model_of(clauses: Iterable[Clause]) -> set[int] | None:
    """The true variables of a model, if there is one."""
    solver = Sat(clauses)
    return {literal for literal in solver.literals() if literal > 0} if solver.solve() else None


class Prover(Sat):
    """Solves a `tidy` formula once, and writes an LRAT proof if it has no model."""

    def _create(self, options: dict[str, int]) -> Any:
        from pysat.solvers import Cadical195

        # The proof format is fixed when the solver is made, and python-sat offers only the environment.
        settings = {
            f"CADICAL_{name.upper()}": str(value)
            for name, value in {**options, "lrat": 1, "binary": 0}.items()
        }
        os.environ.update(settings)
        try:
            return Cadical195(with_proof=True)
        finally:
            for name in settings:
                del os.environ[name]

    @contextmanager
    def proof(self) -> Iterator[IO[bytes]]:
        import pysolvers

        pysolvers.flushpr(self._solver.prfp)
        if os.fstatvfs(self._solver.prfile.fileno()).f_bavail == 0:  # CaDiCaL does not say when a write fails
            raise Undecided("the temporary folder is full; free some space, or set TMPDIR")
        self._solver.prfile.seek(0)
        try:
            yield self._solver.prfile
        finally:
            self._solver.delete()


def certify(clauses: list[list[int]]) -> dict[str, Any]:
    """A model or a refutation of a `tidy` formula, as a result holds it."""
    solver = Prover(clauses)
    if solver.solve():
        return {"model": [literal for literal in solver.literals() if literal > 0]}
    with solver.proof() as proof:
        return {"lrat": proof.read().decode()}
