"""A family with few atoms that satisfies a query.

A candidate is discarded when facts about its traces make the query false. The checker decides the others: at
once those that look right, and the rest before the size is called exhausted. Where the rest are many, those that
look right among the next size go first.
"""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

from cexsearch.check.evaluate import evaluate
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.grammar import Exhausted, Grammar
from cexsearch.infinite.search.candidates import Candidate, Doubts, candidates_of
from cexsearch.infinite.search.glance import Glance, Traces
from cexsearch.infinite.search.screen import Screen
from cexsearch.infinite.smt import decide
from cexsearch.language.limits import not_for_families
from cexsearch.language.presburger.parts import NoConcept
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding

#: The checker's budget for one name of one candidate.
SCREENING = 1_000_000
#: The most sets of traces whose glance is remembered.
REMEMBERED = 4_000
#: With this many candidates still to decide, it pays to find all the traces, however long that takes.
WORTH_ALL_TRACES = 500
#: So many candidates that look wrong take a second or two, which is worth it to know that a witness is the shortest.
FEW_TO_DECIDE = 2_500
#: Deciding one candidate takes about as long as a glance at so many.
LISTED_PER_DOUBT = 100

#: The finding for a name on a family, and whether the automata gave it.
Decider = Callable[[Family, str, tuple[Any, ...]], tuple[Finding, bool]]


class Verdict(NamedTuple):
    #: None if it is not decided.
    holds: bool | None
    #: That it is false on z3's word alone.
    by_solver: bool = False
    #: The part that is false.
    failed: Node | None = None


def check_query(query: Node) -> None:
    """Refuse a query that asks of H what cannot be decided on a family."""
    if problem := not_for_families(query):
        raise problem


def _screening(race: Decider, family: Family, name: str, args: tuple[Any, ...]) -> tuple[Finding, bool]:
    """The checker is the quicker on small formulas. On others it races with z3."""
    try:
        return checker.value(family, name, args, budget=SCREENING), True
    except Undecided:
        return race(family, name, args)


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
    for part in dict.fromkeys(parts):
        confirmed.clear()
        try:
            if not evaluate(part, family, lookup):
                return Verdict(False, not all(confirmed), part)
        except Undecided:
            holds = None
        except InputError:
            if len(set(parts)) == 1:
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
    #: Those that wait: the ones that look wrong, and the ones that took long.
    unlikely: deque[Candidate] = field(default_factory=deque)
    hard: list[Candidate] = field(default_factory=list)

    def __str__(self) -> str:
        atoms = "1 atom" if self.atoms == 1 else f"{self.atoms} atoms"
        return f"families with {atoms}: {self.settled:,} tried, of {self.listed:,} listed so far"


class _Search:
    def __init__(self, query: Node, grammar: Grammar) -> None:
        self.query, self.screen = query, Screen(query)
        self.candidates = candidates_of(grammar)
        self._doubts = lru_cache(maxsize=REMEMBERED)(self._judged)
        #: How many candidates each conjunct has ruled out. The one with the most is asked first.
        self._failures = Counter[Node]()
        #: For the hash of some traces: the conjunct that ruled out a candidate with those.
        self._alike: dict[int, Node] = {}

    def _judged(self, traces: Traces) -> Doubts:
        if not traces.found:
            return None if traces.are_all else ()
        return self.screen.doubts(Glance(self.candidates.scales, traces))

    def doubts(self, candidate: Candidate) -> Doubts:
        """None if it is surely no witness, and otherwise the conjuncts that look false of it."""
        traces = self.candidates.traces(candidate)
        return () if traces is None else self._doubts(traces)

    def likely(self, tally: _Tally, earlier: list[_Tally]) -> Iterator[Family | None]:
        """Lists the candidates of one size, and tries those that look right. Each step gives a witness, or None."""
        for candidate in () if self.screen.is_hopeless else self.candidates.of_size(tally.atoms, self.doubts):
            tally.listed += 1
            if (doubts := self.doubts(candidate)) is None:
                tally.settled += 1
            elif doubts or hash(self.candidates.traces(candidate)) in self._alike:
                tally.unlikely.append(candidate)
            else:
                yield self._witness(candidate, tally, is_last_try=False)
            if (
                earlier and earlier[0].unlikely and tally.listed % LISTED_PER_DOUBT == 0
            ):  # a guess can be wrong
                yield self._witness(earlier[0].unlikely.popleft(), earlier[0], is_last_try=False)
            yield None

    def rest(self, tally: _Tally) -> Iterator[Family | None]:
        if len(tally.unlikely) > WORTH_ALL_TRACES:
            self.candidates.complete()
        for candidate in tally.unlikely:
            yield self._witness(candidate, tally, is_last_try=False)
        for candidate in tally.hard:
            yield self._witness(candidate, tally, is_last_try=True)

    def _witness(self, candidate: Candidate, tally: _Tally, *, is_last_try: bool) -> Family | None:
        family, verdict = self._decided(candidate, decide.quickest if is_last_try else decide.briefly)
        if verdict.holds is None and not is_last_try:
            tally.hard.append(candidate)
            return None
        if family and verdict.holds is not False:
            family = Family(family.text)  # a witness is judged as its text reads
            verdict = _verdict([self.query], family, _accepting)
        tally.settled += 1
        tally.undecided += verdict.holds is None
        tally.by_solver += verdict.by_solver
        return family if verdict.holds else None

    def _decided(self, candidate: Candidate, race: Decider) -> tuple[Family | None, Verdict]:
        traces = self.candidates.traces(candidate)
        if (doubts := self.doubts(candidate)) is None:
            return None, Verdict(False)
        try:
            family = self.candidates.family(candidate)
        except InputError as error:  # unless it has no concept, it is past a limit
            return None, Verdict(False if isinstance(error, NoConcept) else None)
        likeliest = [self._alike[hash(traces)]] if hash(traces) in self._alike else []
        others = sorted(self.screen.conjuncts, key=lambda part: -self._failures[part])
        verdict = _verdict([*likeliest, *doubts, *others], family, partial(_screening, race))
        if verdict.failed:
            self._failures[verdict.failed] += 1
            if traces:
                self._alike[hash(traces)] = verdict.failed
        return family, verdict


def synthesize(
    query: Node, grammar: Grammar, report_every: float | None = None
) -> Iterator[Exhausted | Family | str]:
    """An Exhausted for each size that is found to have no witness, in order, and then the witness, if there is one.

    With `report_every`, a line of progress comes between these, at most once in that many seconds.
    """
    check_query(query)
    search, due, waiting = _Search(query, grammar), 0.0, list[_Tally]()

    def run(steps: Iterator[Family | None], tally: _Tally) -> Generator[Family | str, None, bool]:
        nonlocal due
        for witness in chain([None], steps):
            if witness:
                yield witness
                return True
            if report_every is not None and time.monotonic() >= due:
                due = time.monotonic() + report_every
                yield str(tally)
        return False

    for size in search.candidates.sizes:
        latest = _Tally(size)
        if (yield from run(search.likely(latest, waiting), latest)):
            return
        waiting.append(latest)
        can_wait = len(latest.unlikely) > FEW_TO_DECIDE and size != search.candidates.sizes[-1]
        while len(waiting) > (1 if can_wait else 0):
            tally = waiting.pop(0)
            if (yield from run(search.rest(tally), tally)):
                return
            yield Exhausted(tally.atoms, tally.listed, tally.undecided, tally.by_solver)
