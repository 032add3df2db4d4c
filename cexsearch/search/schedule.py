"""Decides one problem, by sharing a crew between the complete search and the hunt for a witness."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from cexsearch.model.classes import ConceptClass
from cexsearch.search import tasks
from cexsearch.search.journal import Journal
from cexsearch.search.problem import Cube, Outcome, Problem, Try
from cexsearch.search.progress import Progress
from cexsearch.workers.crew import Crew

#: Conflicts for the first look at a case, for each cube after that, and for a cube whose proof is wanted.
OPENING, SLICE, PROOF_SLICE = 1_500, 30_000, 60_000
#: Conflicts for a whole case, once it has been split.
RIVAL = 40_000
#: Conflicts for a first try at a witness. Each retry gets `RETRY` times as many, and waits as much longer.
FIRST_TRY, RETRY = 1_200, 4
#: Past this many possible concepts, the complete search settles only easy questions.
LARGE = 1024
#: Seconds before a search takes more than one worker.
ALONE = 0.15


class Policy(NamedTuple):
    """What the hunt may spend. Effort is counted as in `Solving.effort`: in clauses and conflicts, not seconds."""

    #: The effort of the complete search before the hunt begins.
    wait: int
    #: The hunt then has this much, and a share of whatever the complete search spends.
    head_start: int
    share: float


#: With few possible concepts the complete search mostly ends soon, so the hunt waits and takes little.
SMALL = Policy(wait=700_000, head_start=500_000, share=0.06)
#: Past this effort it has not ended soon, and a longer hunt adds little to the whole.
HARD = 10_000_000
SMALL_BUT_HARD = SMALL._replace(head_start=3_000_000, share=0.12)
#: One first look catches an easy question. After it, a witness is likelier to come from the hunt.
AT_LARGE = Policy(wait=1, head_start=8_000_000, share=0.15)
#: Even the first look is costly, and the complete search is nearly hopeless, so the hunt leads.
PAST_LARGE = Policy(wait=0, head_start=8_000_000, share=2)
#: The user who names a group expects a witness under it, so the hunt has this effort before all else.
NAMED_GROUP_FIRST = 5_000_000
#: A better witness often lies near the best so far. The hunt then waits no longer, and shares no less, than this.
NEAR_WAIT, NEAR_SHARE = 50_000, 0.3


class Piece(NamedTuple):
    case: int
    cube: Cube
    conflicts: int
    #: The number of splits that led to it.
    depth: int = 0
    #: Whether it is a whole case in a race with its own cubes.
    rival: bool = False


@dataclass
class Schedule:
    problem: Problem
    crew: Crew
    journal: Journal
    report: Callable[[str], None]
    #: Takes the hash of a formula, its file and its proof's.
    keep: Callable[[str, bytes, bytes], None] | None = None
    #: Cases known to have no witness. One that was narrowed comes again for each number of points.
    refuted: set[Hashable] = field(default_factory=set)
    #: For each case, the records of its proved cubes.
    proofs: list[list[dict[str, Any]]] = field(default_factory=list)
    #: The sentences for what the refutations take on trust.
    trusted: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._pieces = deque[Piece]()
        self._formulas: dict[int, str] = {}
        self._tries: list[tuple[Try, int]] = [(Try(0, "begin"), FIRST_TRY)]
        self._effort = {"piece": 0, "try": 0}
        self._open = Counter[int]()
        self._choices, self._progress = 0, Progress(0)

    def glance(self) -> ConceptClass | None:
        """A witness, if one turns up at the first look."""
        for case, choices in enumerate(self.crew.call(tasks.complete.survey, self.problem).choices):
            if choices > LARGE:
                break
            outcome = self.crew.call(tasks.complete.conquer, self.problem, case, (), OPENING, False)
            if outcome.witness:
                return outcome.witness
        return None

    def decide(self) -> ConceptClass | None:
        """A witness, or None when every case has been refuted."""
        cases, choices, self.trusted = self.crew.call(tasks.complete.survey, self.problem)
        new = [i for i, case in enumerate(cases) if self.problem.prove or case not in self.refuted]
        self._open, self._progress = Counter(new), Progress(len(new))
        self._choices = max(choices) if min(choices) else LARGE
        self.proofs = [[] for _ in cases]
        self._pieces = deque(Piece(case, (), OPENING) for case in new)
        try:
            while self._open.total():
                self._fill_crew()
                if event := self.crew.next():
                    (kind, work), outcome = event.tag, cast(Outcome, event.value)
                    if outcome.witness:
                        return outcome.witness
                    self._effort[kind] += outcome.effort
                    self.trusted |= outcome.trusted
                    if kind == "piece":
                        self._settle(work, outcome)
                    else:
                        self._retry(work, outcome)
            self.refuted.update(cases)
            return None
        finally:
            self.crew.cancel()

    def _fill_crew(self) -> None:
        workers = self.crew.jobs if self.crew.elapsed > ALONE else 1
        while len(self.crew.running) < workers:
            if not self._start():
                return

    def _hunt_is_due(self) -> bool:
        hunted, searched = self._effort["try"], self._effort["piece"]
        if self.problem.group and hunted < NAMED_GROUP_FIRST:
            return True
        wait, head_start, share = self._policy(searched)
        if self.problem.near:
            wait, share = min(wait, NEAR_WAIT), max(share, NEAR_SHARE)
        return searched >= wait and hunted < head_start + share * searched

    def _policy(self, searched: int) -> Policy:
        if self._choices > LARGE:
            return PAST_LARGE
        if self._choices == LARGE:
            return AT_LARGE
        return SMALL_BUT_HARD if searched > HARD else SMALL

    def _start(self) -> bool:
        # The efforts of running tasks are not in yet, so the hunt takes a second worker only on a large problem.
        hunting = any(kind == "try" for kind, _ in self.crew.running)
        crowded = hunting and (
            self._choices < LARGE or any(piece.conflicts == OPENING for piece in self._pieces)
        )
        if self._tries and not crowded and self._hunt_is_due():
            work = heapq.heappop(self._tries)
            self.crew.start(("try", work), tasks.hunt.attempt, self.problem, *work)
        elif self._pieces:
            piece = self._pieces.popleft()
            # A proof is solved afresh for each cube, so there a case gets a full slice before it is split.
            split = not piece.rival and (not self.problem.prove or piece.conflicts > OPENING)
            self.crew.start(
                ("piece", piece),
                tasks.complete.conquer,
                self.problem,
                piece.case,
                piece.cube,
                piece.conflicts,
                split,
            )
        else:
            return False
        return True

    def _retry(self, work: Any, outcome: Outcome) -> None:
        what, conflicts = work
        for new in outcome.tries:
            heapq.heappush(self._tries, (new, FIRST_TRY))
        if not outcome.closed:
            heapq.heappush(self._tries, (what._replace(rank=(what.rank + 1) * RETRY), conflicts * RETRY))

    def _settle(self, piece: Piece, outcome: Outcome) -> None:
        if piece.rival and outcome.closed:
            self._open[piece.case] = 0
            self._pieces = deque(other for other in self._pieces if other.case != piece.case)
        if piece.rival or not self._open[piece.case]:
            return
        if outcome.files and outcome.record and self.keep:
            self.keep(outcome.record["cnf"], *outcome.files)
        if outcome.formula:
            self._formulas[piece.case] = outcome.formula
        formula = self._formulas.get(piece.case)
        first_split = not piece.cube and len(outcome.cubes) > 1 and not self._recall(piece)
        if first_split and not self.problem.prove:
            # Some formulas gain nothing from cubes, so the whole gets one more slice, in a race with them.
            self._pieces.append(Piece(piece.case, (), RIVAL, rival=True))
        if formula and (outcome.closed or len(outcome.cubes) > 1) and not self._recall(piece):
            self.journal.record(self.problem, formula, piece.cube, outcome)
        self._apply(piece, self._recall(piece) or outcome)
        self.report(str(self._progress))

    def _recall(self, piece: Piece) -> Outcome | None:
        return self.journal.recall(self.problem, self._formulas.get(piece.case, ""), piece.cube)

    def _apply(self, piece: Piece, outcome: Outcome) -> None:
        """Replace a piece by what became of it, going on through whatever the journal already knows."""
        todo = [(piece, outcome)]
        while todo:
            piece, outcome = todo.pop()
            self._open[piece.case] += len(outcome.cubes) - 1
            if not (again := outcome.cubes == [piece.cube]):
                self._progress.end(piece.depth, len(outcome.cubes))
            if outcome.closed:
                if outcome.record:
                    self.proofs[piece.case].append(outcome.record)
                continue
            assert outcome.cubes
            usual = PROOF_SLICE if self.problem.prove else SLICE
            for cube in outcome.cubes:
                conflicts = max(usual, 2 * piece.conflicts) if again else usual
                child = Piece(piece.case, cube, conflicts, piece.depth + (not again))
                if not again and (known := self._recall(child)):
                    todo.append((child, known))
                else:  # last in line, so that no hard case or cube holds up an easy one
                    self._pieces.append(child)
