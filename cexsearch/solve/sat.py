"""CaDiCaL through python-sat.

It holds the GIL, cannot be interrupted, and aborts the process when it runs out of memory, so anything that
may take long belongs in a worker process.
"""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from cexsearch.model.errors import InputError, Undecided

Clause = Sequence[int]

TESTED_PYTHON_SAT = "1.9.dev27"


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
        file = _proof_file(self._solver)
        try:
            _check_whole(file)
            file.seek(0)
            yield file
        finally:
            self._solver.delete()


def _proof_file(solver: Any) -> IO[bytes]:
    """The temporary file that holds a solver's proof. This alone uses what python-sat does not document: its
    own `get_proof` would load the whole proof as a list of strings."""
    import pysolvers

    try:
        pysolvers.flushpr(solver.prfp)
        file: IO[bytes] = solver.prfile
    except AttributeError as error:
        raise InputError(
            f"cannot read proofs from this release of python-sat ({error});"
            f' install one that works, with: pip install "python-sat=={TESTED_PYTHON_SAT}"'
        ) from None
    return file


def _check_whole(proof: IO[bytes]) -> None:
    """CaDiCaL does not say when a write fails. If one did, then so does writing one byte more."""
    descriptor = proof.fileno()
    size = os.fstat(descriptor).st_size
    try:
        os.pwrite(descriptor, b"\n", size)
    except OSError as error:
        if error.errno == errno.EFBIG:
            raise Undecided("a proof is past the limit on the size of a file; raise `ulimit -f`") from None
        raise Undecided(
            f"a proof does not fit in the temporary folder ({error.strerror}); free some space, or set TMPDIR"
        ) from None
    os.ftruncate(descriptor, size)


def certify(clauses: list[list[int]]) -> dict[str, Any]:
    """A model or a refutation of a `tidy` formula, as a result holds it."""
    solver = Prover(clauses)
    if solver.solve():
        return {"model": [literal for literal in solver.literals() if literal > 0]}
    with solver.proof() as proof:
        return {"lrat": proof.read().decode()}
