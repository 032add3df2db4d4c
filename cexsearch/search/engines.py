"""The engines that run beside the complete search, as the process that directs it sees them: what each does next,
and what it has learnt. The work itself is in `easy`, `hunt`, `walks` and `linear`."""

import heapq
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from os import urandom
from typing import Any, Literal

from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.findings import Number
from cexsearch.model.words import MAX_WORDS, Kind
from cexsearch.search import tasks
from cexsearch.search.problem import NO_GROUP, Checked, Limit, Outcome, Problem, Try, Walk

Task = Callable[[], Outcome]

#: The effort of handing out a task. So even one with nothing to do uses up its engine's allowance.
TASK = 1_000


class Engine(ABC):
    def __init__(self) -> None:
        self.spent = 0
        #: Whether it has nothing more to give.
        self.is_over = False

    def has_work(self, running: int) -> bool:
        """`running` of its tasks are under way."""
        return not self.is_over

    @abstractmethod
    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        """A task, and a note of it for `take`."""

    def take(self, note: Any, outcome: Outcome) -> None:
        self.spent += outcome.effort + TASK
        self.is_over |= outcome.closed

    def may_be_given_up(self, note: Any) -> "Engine | None":
        """If this task has no budget of its own: the engine that is over when it lasts too long."""
        return None


class Constructions(Engine):
    """Small ones first. A name can be very slow on one of them, so the schedule gives up a task that lasts."""

    #: The most concepts in each round.
    SIZES = (0, 40, 160, 1200)

    def __init__(self, counts: list[int]) -> None:
        super().__init__()
        self._todo = [(n, *self.SIZES[i : i + 2]) for i in range(len(self.SIZES) - 1) for n in counts]

    def has_work(self, running: int) -> bool:
        return bool(self._todo) and not running and not self.is_over

    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        n, fewest, most = self._todo.pop(0)
        return n, partial(tasks.easy.constructed, replace(problem, n=n), fewest, most)

    def take(self, note: Any, outcome: Outcome) -> None:
        self.spent += outcome.effort + TASK

    def may_be_given_up(self, note: Any) -> Engine | None:
        return self

    def keep_below(self, n: int) -> None:
        self._todo = [item for item in self._todo if item[0] < n]


class Hunt(Engine):
    """Tries with the SAT solver, the most promising first."""

    #: Conflicts for a first try. Each retry gets `RETRY` times as many, and waits as much longer.
    FIRST_TRY, RETRY = 1_200, 4

    def __init__(self, counts: list[int]) -> None:
        super().__init__()
        self._tries = [(Try(i, "begin", goal=n), self.FIRST_TRY) for i, n in enumerate(counts)]

    def has_work(self, running: int) -> bool:
        return bool(self._tries)

    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        work = heapq.heappop(self._tries)
        return work, partial(tasks.hunt.attempt, problem, *work)

    def take(self, note: Any, outcome: Outcome) -> None:
        what, conflicts = note
        self.spent += outcome.effort + TASK
        for new in outcome.tries:
            heapq.heappush(self._tries, (new, self.FIRST_TRY))
        if not outcome.closed:
            later = what._replace(rank=(what.rank + 1) * self.RETRY)
            heapq.heappush(self._tries, (later, conflicts * self.RETRY))

    def keep_below(self, n: int) -> None:
        self._tries = sorted(work for work in self._tries if work[0].goal < n)


class Opening(Engine):
    """What needs no library: the bound by averaging, and then short walks under large groups."""

    #: The walks have a third of the effort that it took to make the program, and this much more: less in a climb,
    #: where any good class will do for a start.
    EFFORT, IN_A_CLIMB = 80_000, 15_000
    GROUPS = 40

    def __init__(self) -> None:
        super().__init__()
        self.is_plain, self.has_program, self._has_averaged = False, True, False
        self.suits_cores = False

    def has_work(self, running: int) -> bool:
        return not self.is_over and not running

    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        if not self._has_averaged:
            return "average", partial(tasks.linear.average, problem)
        effort = self.IN_A_CLIMB if problem.climb or not self.is_plain else self.EFFORT
        if self.is_plain:
            effort += self.spent // 3
        what = Walk("quick", -1, tuple(range(self.GROUPS)), effort, bound)
        return "walk", partial(tasks.walks.walk, problem, what)

    def take(self, note: Any, outcome: Outcome) -> None:
        super().take(note, outcome)
        if note == "average":
            self.suits_cores = outcome.suits_cores
            self._has_averaged, self.is_plain, self.has_program = True, outcome.is_plain, not outcome.closed
        else:
            self.is_over = True


class Walks(Engine):
    """Annealing shares its effort among four kinds: with no group, under new groups, under the groups that have come
    nearest, and from the best class so far."""

    Kind = Literal["plain", "new", "again", "near"]
    #: A task has this effort, or this part of all that has been spent if that is more.
    SLICE, GROWTH = 100_000, 0.05
    NEW_GROUPS = 6
    NEAR_SHARE = 0.3

    def __init__(self) -> None:
        super().__init__()
        self._spent_on, self._visits = Counter[Walks.Kind](), Counter[int]()
        self._levels: dict[int, int] = {}
        self._turn = self._groups_met = 0
        self._has_more_groups = True
        #: The best gain that a walk has reached, other than by staying where it began.
        self._reached: Number | None = None

    def lags(self, problem: Problem) -> bool:
        value = problem.climb and problem.climb.value
        return value is not None and self._reached is not None and self._reached < value

    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        shares: dict[Walks.Kind, float] = {"near": self.NEAR_SHARE} if problem.near else {}
        shares["plain"] = 1
        if self._has_more_groups:
            shares["new"] = 1
        if self._levels:
            shares["again"] = 1
        kind = min(shares, key=lambda kind: self._spent_on[kind] / shares[kind])
        effort = max(self.SLICE, int(self.GROWTH * self.spent))
        self._spent_on[kind] += effort
        self._turn += 1
        what = Walk("near" if kind == "near" else "fresh", self._turn, self._groups(kind), effort, bound)
        return (kind, what), partial(tasks.walks.walk, problem, what)

    def _groups(self, kind: Kind) -> tuple[int, ...]:
        if kind == "new":
            self._groups_met += self.NEW_GROUPS
            return tuple(range(self._groups_met - self.NEW_GROUPS, self._groups_met))
        if kind == "again":
            # The best one, and the best when each visit counts against a group.
            best = min(self._levels, key=lambda index: (-self._levels[index], self._visits[index]))
            others = [index for index in self._levels if index != best] or [best]
            chosen = [best, min(others, key=lambda index: self._visits[index] - self._levels[index])]
            self._visits.update(chosen)
            return tuple(chosen)
        return (NO_GROUP,)

    def take(self, note: Any, outcome: Outcome) -> None:
        super().take(note, outcome)
        kind, what = note
        if outcome.gain is not None and (kind != "near" or outcome.witness):
            self._reached = outcome.gain if self._reached is None else max(self._reached, outcome.gain)
        if kind == "new":
            self._spent_on[kind] += max(0, outcome.effort - what.effort)
            self._has_more_groups &= bool(outcome.levels or outcome.witness)
        for index, level in outcome.levels.items():
            if index != NO_GROUP and level is not None:
                self._levels[index] = max(level, self._levels.get(index, level))


class Branching(Engine):
    """It cannot be resumed, so its two ways take turns, and each pair of turns is longer than the last. The way that
    suits the program less has shorter turns."""

    GROWTH, SHORTER = 4, 3

    def __init__(self) -> None:
        super().__init__()
        self._turn, self.first_slice = 0, 0

    def has_work(self, running: int) -> bool:
        return not self.is_over and not running

    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        budget = self.first_slice * self.GROWTH ** (self._turn // 2)
        if self._turn % 2:
            budget //= self.SHORTER
        return None, partial(tasks.linear.branch, problem, self._turn, budget)

    def take(self, note: Any, outcome: Outcome) -> None:
        super().take(note, outcome)
        self._turn += 1


class Ahead(Engine):
    """Looks for a witness on later counts of points, which is worth having if the search is cut short."""

    def __init__(
        self, counts: list[int], kind: Kind, gain: Node | None, found: Callable[[Checked], None]
    ) -> None:
        super().__init__()
        self._gain, self._found = gain, found
        k = kind.cells_per_point
        self.constructions = Constructions([k * n for n in counts])
        self._hunt = Hunt([k * n for n in counts if kind.word_count(n) <= MAX_WORDS])

    def has_work(self, running: int) -> bool:
        return self.constructions.has_work(running) or self._hunt.has_work(running)

    def next(self, problem: Problem, bound: Number | None) -> tuple[Any, Task]:
        builds = self.constructions.has_work(0) and self.constructions.spent <= self._hunt.spent
        engine = self.constructions if builds or not self._hunt.has_work(0) else self._hunt
        note, task = engine.next(problem, bound)
        return (engine, note), partial(tasks.witness.finish_ahead, task, problem.query, self._gain)

    def may_be_given_up(self, note: Any) -> Engine | None:
        return self.constructions if note[0] is self.constructions else None

    def take(self, note: Any, outcome: Outcome) -> None:
        engine, its_note = note
        self.spent += outcome.effort + TASK
        engine.take(its_note, outcome)
        if outcome.later and isinstance(H := outcome.later.witness, ConceptClass):
            self._found(outcome.later)
            self.constructions.keep_below(H.points)
            self._hunt.keep_below(H.points)


@dataclass
class Shared:
    """What the steps of one climb have in common."""

    opening: Opening = field(default_factory=Opening)
    walks: Walks = field(default_factory=Walks)
    branching: Branching = field(default_factory=Branching)
    constructions: Constructions | None = None
    #: Each bounds the gain.
    limits: list[Limit] = field(default_factory=list)
    #: The effort of the complete search in the steps so far.
    searched: int = 0
    #: The hunt of each step so far.
    hunts: list[Hunt] = field(default_factory=list)
    #: Workers keep its program under this.
    key: bytes = field(default_factory=lambda: urandom(16))

    @property
    def engines(self) -> tuple[Engine, ...]:
        """Those for sums."""
        return self.opening, self.walks, self.branching

    def limit(self, certified: bool = False) -> Limit | None:
        """The least, and of those one with a certificate if there is one."""
        usable = (limit for limit in self.limits if limit.certificate or not certified)
        return min(usable, key=lambda limit: (limit.gain, not limit.certificate), default=None)
