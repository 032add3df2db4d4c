"""A quick look at a candidate family on finitely many points, before any sentence is decided.

A sketch gives two things. Its *facts* are proved, and may discard a candidate. Its *guesses* only set the
order in which the candidates are decided, so a wrong guess costs time and never an answer.
"""

import struct
from collections.abc import Sequence
from functools import cache, cached_property, reduce
from itertools import combinations, product
from math import lcm
from operator import and_

from cexsearch.check.plain import evaluator
from cexsearch.infinite.check.automata import Logic
from cexsearch.infinite.grammar import Grammar
from cexsearch.model.classes import ConceptClass, mask_of, points_of
from cexsearch.model.formulas import Atom, Formula, holds, substitute

#: From weakest to strongest. Each implies those before it.
LEVELS = ("nothing", "fes", "nonuniform", "ues", "ees")
UNLIMITED = 10**12


class Grid:
    """A formula as a table of bits: a row for each of some values of the parameters, a column for each
    point below `width`. Whatever the formula, the rows are all of its traces on those points."""

    def __init__(self, grammar: Grammar, atoms: Sequence[Formula]) -> None:
        self.period = lcm(*range(1, grammar.modulus + 1))
        # Three scales: the points of S, the parameters of c, and the points far beyond those.
        self.near = grammar.constant + self.period + 2
        reach = self.near + 2 * self.period
        self.width = grammar.coefficient * reach + grammar.offset + self.period
        small = list(product(range(reach), repeat=grammar.parameters))
        logic = Logic(UNLIMITED)
        fixed = {substitute(atom, {".x": {"": x}}): None for atom in atoms for x in range(self.width)}
        ways = logic.outcomes([logic.formula(formula) for formula in fixed])
        every = [tuple(values.get(a, 0) for a in grammar.names) for _, values in ways]
        self.values = [dict(zip(grammar.names, row, strict=True)) for row in dict.fromkeys(small + every)]
        self.small = len(small)
        self._bytes = -(-self.width // 8)
        self._rows = struct.Struct(f"{self._bytes}s" * len(self.values))

    def table(self, atom: Formula) -> int:
        """An atom's row depends only on what the parameters add to it, so few rows need working out."""
        weights = atom.term if isinstance(atom, Atom) else {}
        known: dict[int, bytes] = {}
        rows = []
        for values in self.values:
            added = sum(weights.get(name, 0) * value for name, value in values.items())
            if added not in known:
                points = (x for x in range(self.width) if holds(atom, {**values, ".x": x}))
                known[added] = mask_of(points).to_bytes(self._bytes, "little")
            rows.append(known[added])
        return int.from_bytes(b"".join(rows), "little")

    def traces(self, table: int) -> tuple[frozenset[bytes], frozenset[bytes]]:
        """All the traces, and those of the concepts with small parameters."""
        rows = self._rows.unpack(table.to_bytes(self._rows.size, "little"))
        return frozenset(rows), frozenset(rows[: self.small])


class Sketch:
    def __init__(self, grid: Grid, traces: frozenset[bytes], small: frozenset[bytes]) -> None:
        self.grid = grid
        self.traces = {int.from_bytes(row, "little") for row in traces}
        self.small = {int.from_bytes(row, "little") for row in small}
        #: A fact: under `fes`, the traces on a box are closed under nonempty intersection.
        self.refutes_fes = any(g & h and g & h not in self.traces for g, h in combinations(self.traces, 2))

    def on_first_points(self, name: str, args: tuple[int, ...] = ()) -> int:
        """The value on a small trace. Facts: no dimension grows in a trace, and `fes(k)` passes to it."""
        points = self.grid.near + 2
        return _finite(name, args, frozenset(h & ~(-1 << points) for h in self.traces), points)

    def _closure(self, S: int) -> int:
        return reduce(and_, (h for h in self.traces if h & S == S), -1)

    @cached_property
    def singleton_closed(self) -> bool:
        """A guess: the closures of the near points are concepts with small parameters."""
        return all(self._closure(1 << x) in (-1, *self.small) for x in range(self.grid.near))

    @cached_property
    def level(self) -> int:
        """A guess at the strongest of LEVELS that holds: its sentence, with S and N near, c small, and the
        last few columns standing for the points beyond every B."""
        if self.refutes_fes:
            return 0
        near, far = (
            ~(-1 << self.grid.near),
            mask_of(range(self.grid.width - self.grid.period, self.grid.width)),
        )
        level = len(LEVELS) - 1
        for S in {h & near for h in self.traces} - {0}:
            closure = self._closure(S)
            if closure not in self.small:
                tails = {h & far for h in self.small if h & S == S}
                own = {h & far for h in self.small if h & near == S}
                level = min(level, 3 if closure & far in own else 2 if reduce(and_, tails, -1) in own else 1)
        return level


@cache
def _finite(name: str, args: tuple[int, ...], traces: frozenset[int], points: int) -> int:
    return int(evaluator(name)(ConceptClass(map(points_of, traces), points), *args).value)
