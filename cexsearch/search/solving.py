"""A formula with its solver, and the refinement loop."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from cexsearch.check.evaluate import Lookup
from cexsearch.definitions import REGISTRY
from cexsearch.encoders.circuit import TRUE, Model
from cexsearch.encoders.formula import Formula
from cexsearch.measure import measure
from cexsearch.model.classes import ConceptClass
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.solve.sat import Sat
from cexsearch.workers.caller import ask

#: Refuting a candidate counts as this many conflicts.
ROUND = 20
#: CaDiCaL's options, for formulas that have a model and for hard ones that have none. The first starts from
#: the empty class and stays near its best assignment; the second restarts often and forgets much.
TO_FIND = {"stabilizeonly": 1, "phase": 0}
TO_REFUTE = {"stabilize": 0, "chrono": 0, "reduceint": 100, "reducetarget": 90}


def fast_lookup() -> Lookup:
    """Values by the fastest means, remembered for one search."""

    @lru_cache(maxsize=4096)
    def lookup(name: str, H: ConceptClass | Family, args: tuple[Any, ...]) -> Finding:
        if isinstance(H, Family):
            from cexsearch.infinite.check import families

            return families.value(H, name, args)
        return measure(name, H, args) if name in REGISTRY else Finding(ask(name, H))

    return lookup


def seeded(seed: int) -> dict[str, int]:
    """CaDiCaL's seed does little unless it also shuffles."""
    return {"seed": seed % 2_000_000_000, "shuffle": 1, "shufflerandom": 1} if seed else {}


class Solving:
    def __init__(self, formula: Formula, options: Mapping[str, int] | None = None) -> None:
        self.formula, self.sat = formula, Sat((), options)
        self.model = Model([])
        self._given = self._rounds = 0

    @property
    def effort(self) -> int:
        return 2 * len(self.formula.c.clauses) + 3 * self.formula.c.variables + 40 * self._spent()

    def _spent(self) -> int:
        return self.sat.conflicts + ROUND * self._rounds

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        """True leaves in `model` a model that no check objects to. None means that the budget ran out."""
        c, end = self.formula.c, None if conflicts is None else self._spent() + conflicts
        while True:
            self._catch_up()
            if end is not None and end <= self._spent():
                return None
            if not (answer := self.sat.solve(assumptions, end and end - self._spent())):
                return answer
            self.model = Model(self.sat.literals())
            if not c.refine(self.model):
                return True
            self._rounds += 1

    def fixed(self, assumptions: Sequence[int]) -> set[int] | None:
        """The variables that unit propagation sets, or None if it meets a conflict."""
        self._catch_up()
        implied = self.sat.implied(assumptions)
        return None if implied is None else {TRUE, *map(abs, (*assumptions, *implied))}

    def _catch_up(self) -> None:
        self.sat.add(self.formula.c.clauses[self._given :])
        self._given = len(self.formula.c.clauses)

    def witness(self) -> ConceptClass:
        return self.formula.decode(self.model)
