"""A quick look at a candidate family on finitely many points, before any sentence is decided.

A glance gives two things. Its *facts* are proved, and may discard a candidate. Its *guesses* only set the
order in which the candidates are decided, so a wrong guess costs time and never an answer.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, reduce
from itertools import combinations, compress, product
from math import lcm
from operator import and_, or_
from typing import NamedTuple

from cexsearch.check.plain import evaluator
from cexsearch.infinite.check.automata import Logic
from cexsearch.infinite.grammar import Grammar
from cexsearch.model.classes import ConceptClass, mask_of, points_of
from cexsearch.model.errors import Undecided
from cexsearch.model.formulas import TRUE, Atom, Formula, Junction, holds, substitute

#: From weakest to strongest. Each implies those before it.
LEVELS = ("nothing", "fes", "nonuniform", "ues", "ees")
FEW = 40


class Scales(NamedTuple):
    """Three scales: the points of S are `near`, the parameters of c within `reach`, and the last `period` of the
    points below `width` lie far beyond both."""

    period: int
    near: int
    reach: int
    width: int

    @staticmethod
    def of(grammar: Grammar, constant: int, period: int) -> Scales:
        """For formulas that also have this constant and this modulus."""
        period = lcm(period, *range(1, grammar.modulus + 1))
        near = max(constant, grammar.constant) + period + 2
        reach = near + 2 * period
        return Scales(period, near, reach, grammar.coefficient * reach + grammar.offset + period)


class Traces(NamedTuple):
    """Traces of a family on the points below the width, each as the bytes of its mask."""

    found: frozenset[bytes]
    #: Those of the concepts with small parameters.
    small: frozenset[bytes]
    #: Whether there are no others.
    are_all: bool

    def __or__(self, other: Traces) -> Traces:
        return Traces(self.found | other.found, self.small | other.small, self.are_all and other.are_all)


class Grid:
    """A formula as a table of bits: a row for each of some values of the parameters, and a column for each point
    below the width. If it `is_complete`, the rows are all the traces of any formula in these atoms."""

    def __init__(self, scales: Scales, names: Sequence[str], atoms: Iterable[Formula], budget: int) -> None:
        small = list(product(range(scales.reach), repeat=len(names)))
        some = [*range(scales.reach), *range(scales.width, scales.width + scales.period)]
        logic, every = Logic(budget), list(product(some, repeat=len(names)))
        self.is_complete = not names
        with suppress(Undecided):
            fixed = {substitute(atom, {".x": {"": x}}): None for atom in atoms for x in range(scales.width)}
            ways = logic.outcomes([logic.formula(formula) for formula in (TRUE, *fixed)])
            every = [tuple(values.get(a, 0) for a in names) for _, values in ways]
            self.is_complete = True
        self.values = [dict(zip(names, row, strict=True)) for row in dict.fromkeys(small + every)]
        self._small, self._width = len(small), scales.width
        self._rows = struct.Struct(f"{len(row_of((), scales))}s" * len(self.values))
        self._scales, self._tables = scales, dict[Formula, int]()
        self.full = int.from_bytes(row_of(range(scales.width), scales) * len(self.values), "little")

    def table(self, formula: Formula) -> int:
        if formula not in self._tables:
            self._tables[formula] = self.joined(formula, self._of_atom)
        return self._tables[formula]

    def joined(self, formula: Formula, of_atom: Callable[[Atom], int]) -> int:
        if isinstance(formula, Atom):
            return of_atom(formula)
        assert isinstance(formula, Junction)
        tables = (self.joined(part, of_atom) for part in formula.parts)
        return reduce(and_, tables, self.full) if formula.op == "and" else reduce(or_, tables, 0)

    def _of_atom(self, atom: Atom) -> int:
        """An atom's row depends only on what the parameters add to it, so few rows need working out."""
        weights, known, rows = atom.term, dict[int, bytes](), []
        for values in self.values:
            added = sum(weights.get(name, 0) * value for name, value in values.items())
            if added not in known:
                points = (x for x in range(self._width) if holds(atom, {**values, ".x": x}))
                known[added] = row_of(points, self._scales)
            rows.append(known[added])
        return int.from_bytes(b"".join(rows), "little")

    def traces(self, member: int, guard: int) -> Traces:
        """From the tables of a part's two formulas."""
        rows = self._rows.unpack(member.to_bytes(self._rows.size, "little"))
        small = rows[: self._small]
        if guard != self.full:
            passes = [row[0] for row in self._rows.unpack(guard.to_bytes(self._rows.size, "little"))]
            rows, small = tuple(compress(rows, passes)), tuple(compress(small, passes))
        return Traces(frozenset(rows), frozenset(small), self.is_complete)


def row_of(points: Iterable[int], scales: Scales) -> bytes:
    return mask_of(points).to_bytes(-(-scales.width // 8), "little")


class Glance:
    def __init__(self, scales: Scales, traces: Traces) -> None:
        self.scales, self.is_complete = scales, traces.are_all
        self.traces = {int.from_bytes(row, "little") for row in traces.found}
        self.small = {int.from_bytes(row, "little") for row in traces.small}
        # Where some traces may be missing, a few of the others are enough for a guess.
        pairs = combinations(self.traces if traces.are_all else sorted(self.small)[:FEW], 2)
        self._lacks_a_meet = any(g & h and g & h not in self.traces for g, h in pairs)
        #: A fact: under `fes`, the traces on a box are closed under nonempty intersection.
        self.refutes_fes = self._lacks_a_meet and traces.are_all

    def on_first_points(self, name: str, args: tuple[int, ...] = ()) -> int:
        """The value on a small trace. Facts: no dimension grows in a part of a trace, and `fes(k)` and being closed
        under an operation pass to the whole of one."""
        points = self.scales.near + 2
        return _finite(name, args, frozenset(h & ~(-1 << points) for h in self.traces), points)

    def _closure(self, S: int) -> int:
        return reduce(and_, (h for h in self.traces if h & S == S), -1)

    @cached_property
    def singleton_closed(self) -> bool:
        """A guess: the closures of the near points are concepts with small parameters."""
        return all(self._closure(1 << x) in (-1, *self.small) for x in range(self.scales.near))

    @cached_property
    def level(self) -> int:
        """A guess at the strongest of LEVELS that holds: its sentence, with S and N near, c small, and the
        last few columns standing for the points beyond every B."""
        if self._lacks_a_meet:
            return 0
        near, far = (
            ~(-1 << self.scales.near),
            mask_of(range(self.scales.width - self.scales.period, self.scales.width)),
        )
        level = len(LEVELS) - 1
        for S in {h & near for h in self.traces} - {0}:
            closure = self._closure(S)
            if closure not in self.small:
                tails = {h & far for h in self.small if h & S == S}
                own = {h & far for h in self.small if h & near == S}
                level = min(level, 3 if closure & far in own else 2 if reduce(and_, tails, -1) in own else 1)
        return level


@lru_cache(maxsize=100_000)
def _finite(name: str, args: tuple[int, ...], traces: frozenset[int], points: int) -> int:
    return int(evaluator(name)(ConceptClass(map(points_of, traces), points), *args).value)
