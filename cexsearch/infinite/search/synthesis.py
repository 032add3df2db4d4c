"""The family with the fewest atoms that satisfies a query.

A candidate is discarded when facts about its traces make the query false. The checker decides the others: at
once those that look right, and the rest before the size is called exhausted.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from cexsearch.check.evaluate import evaluate
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.grammar import Exhausted, Grammar
from cexsearch.infinite.search.candidates import Candidates, Shape
from cexsearch.infinite.search.screen import Screen
from cexsearch.infinite.search.sketch import Sketch
from cexsearch.infinite.smt import decide
from cexsearch.language.limits import not_for_families
from cexsearch.language.operators.calls import Call
from cexsearch.language.tree import Const, H, Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family, check_name
from cexsearch.model.findings import Finding

#: The checker's budget for one name of one candidate.
SCREENING = 1_000_000
#: The most rows of traces that are remembered, over all the sketches.
REMEMBERED_ROWS = 500_000

#: The finding for a name on a family, and whether the automata gave it.
Decider = Callable[[Family, str, tuple[Any, ...]], tuple[Finding, bool]]


class Verdict(NamedTuple):
    #: None if it is not decided.
    holds: bool | None
    #: That it is false on z3's word alone.
    by_solver: bool = False


def check_query(query: Node) -> None:
    """Refuse a query that asks of H what cannot be decided on a family."""
    if problem := not_for_families(query):
        raise problem
    sample = Family("{N}")
    for node in query.walk():
        if isinstance(node, Call) and node.cls == H and all(isinstance(arg, Const) for arg in node.args[1:]):
            try:
                check_name(sample, node.definition.name, tuple(arg.label[1] for arg in node.args[1:]))
            except InputError as error:
                raise node.place.error(str(error)) from None


def _screening(family: Family, name: str, args: tuple[Any, ...]) -> tuple[Finding, bool]:
    """The checker is the quicker on small formulas, and z3 on large ones."""
    try:
        return checker.value(family, name, args, budget=SCREENING), True
    except Undecided:
        return decide.quickest(family, name, args)


def _accepting(family: Family, name: str, args: tuple[Any, ...]) -> tuple[Finding, bool]:
    return decide.twice(family, name, args), True


def _verdict(parts: list[Node], family: Family, decider: Decider) -> Verdict:
    """Whether all the parts hold."""
    #: For each value that the part in hand has used, whether the automata gave it.
    confirmed: list[bool] = []

    @cache
    def find(name: str, cls: Family | ConceptClass, args: tuple[Any, ...]) -> tuple[Finding | None, bool]:
        if isinstance(cls, Family):
            return decider(cls, name, args)
        from cexsearch.measure import measure

        return measure(name, cls, args), True

    def lookup(name: str, cls: Family | ConceptClass, args: tuple[Any, ...]) -> Finding | None:
        finding, by_automata = find(name, cls, args)
        confirmed.append(by_automata)
        return finding

    holds: bool | None = True
    for part in parts:
        confirmed.clear()
        try:
            if not evaluate(part, family, lookup):
                return Verdict(False, by_solver=not all(confirmed))
        except Undecided:
            holds = None
        except InputError:
            if len(parts) == 1:
                raise
            holds = None  # out of their order, a part may divide by a zero that another rules out
    return Verdict(holds)


@dataclass
class _Tally:
    """What has become of the candidates of one size."""

    atoms: int
    listed: int = 0
    settled: int = 0
    undecided: int = 0
    by_solver: int = 0

    def __str__(self) -> str:
        atoms = "1 atom" if self.atoms == 1 else f"{self.atoms} atoms"
        return f"families with {atoms}: {self.settled:,} tried, of {self.listed:,} listed so far"


class _Search:
    def __init__(self, query: Node, grammar: Grammar) -> None:
        self.query, self.candidates, self.screen = query, Candidates(grammar), Screen(query)
        grid = self.candidates.grid
        remember = lru_cache(maxsize=REMEMBERED_ROWS // len(grid.values))
        self._doubts = remember(lambda traces: self.screen.doubts(Sketch(grid, *traces)))

    def steps(self, tally: _Tally) -> Iterator[Family | None]:
        """Goes through the candidates of one size. Each step gives a witness, or None."""
        unlikely = []
        for shape in self.candidates.of_size(tally.atoms):
            tally.listed += 1
            doubts = self._doubts(self.candidates.grid.traces(self.candidates.table(shape)))
            if doubts is None:
                tally.settled += 1
                yield None
            elif doubts:
                unlikely.append((shape, doubts))
                yield None
            else:
                yield self._witness(shape, doubts, tally)
        for shape, doubts in unlikely:
            yield self._witness(shape, doubts, tally)

    def _witness(self, shape: Shape, doubts: tuple[Node, ...], tally: _Tally) -> Family | None:
        family = self.candidates.family(shape)
        verdict = _verdict([*doubts, *self.screen.conjuncts], family, _screening)
        if verdict.holds is not False:
            family = Family(str(family))  # a witness is judged as its text reads
            verdict = _verdict([self.query], family, _accepting)
        tally.settled += 1
        tally.undecided += verdict.holds is None
        tally.by_solver += verdict.by_solver
        return family if verdict.holds else None


def synthesize(
    query: Node, grammar: Grammar, report_every: float | None = None
) -> Iterator[Exhausted | Family | str]:
    """An Exhausted for each size that has no witness, and then the witness, if there is one.

    With `report_every`, a line of progress comes between these, at most once in that many seconds.
    """
    check_query(query)
    if report_every is not None:
        yield f"families: working out how the {len(grammar.atom_texts())} atoms can combine"
    search, due = _Search(query, grammar), 0.0
    for size in range(1, grammar.atoms + 1):
        tally = _Tally(size)
        for witness in search.steps(tally):
            if witness:
                yield witness
                return
            if report_every is not None and time.monotonic() >= due:
                due = time.monotonic() + report_every
                yield str(tally)
        yield Exhausted(size, tally.listed, tally.undecided, tally.by_solver)
