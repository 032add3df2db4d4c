"""Tasks that take turns under one timeout.

Every task has a short first turn. One that outlasts it goes to the back of the line, and its next turn is longer.
So a hard task holds up no easy one.
"""

import copy
import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, NamedTuple

from cexsearch.batch import jobs
from cexsearch.batch.jobs import Job
from cexsearch.batch.record import Entry
from cexsearch.batch.runners import Runner
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass
from cexsearch.workers.crew import TICK

#: The seconds of a first turn, and the factor by which each turn outlasts the one before.
FIRST_TURN, GROWTH = 2.0, 4
#: A turn shorter than this would be spent on starting a worker.
SHORTEST_TURN = 0.5
#: The part of the time left that is shared out. The rest is for a round in which the latest witnesses are lent.
SHARED = 0.9
#: Seconds between two counts of a cluster's workers, which come and go.
RECOUNT = 2.0


class Task(NamedTuple):
    """The search of a job, on one number of points."""

    job: Job
    points: int


class News(NamedTuple):
    task: Task
    result: Result
    #: Whether the turn is over; and if so, the fault in the question that ended it, if one did.
    is_final: bool = False
    error: str = ""

    @property
    def ran_out(self) -> bool:
        return "too_short" in self.result.extra


def length(turns_before: int, rivals: int, slots: int, time_left: float) -> float:
    """The seconds of a turn. `rivals` is how many tasks want the time that is left, this one included."""
    if turns_before and rivals <= slots:
        return time_left
    usual: float = FIRST_TURN * GROWTH**turns_before
    share = max(SHARED * time_left * slots / max(rivals, slots), SHORTEST_TURN)
    # A later turn takes its whole share, rather than leave too little for a longer one.
    is_last = share < (3 * usual if turns_before else usual)
    return min(share if is_last else usual, time_left)


class Turns:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        #: The tasks that wait for another turn.
        self.line = deque[Task]()
        #: How many turns each task has begun.
        self.had = Counter[Task]()
        #: Each turn under way is a job of its own.
        self._active: dict[Future[Any], tuple[Task, Job]] = {}
        #: Results so far, from the threads of the searches.
        self._news = SimpleQueue[News]()
        self._slots, self._counted_at = 0, -math.inf

    @property
    def under_way(self) -> list[Task]:
        return [task for task, _ in self._active.values()]

    @property
    def slots(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT:
            self._slots, self._counted_at = self._runner.at_once(), time.monotonic()
        return self._slots

    def start(self, task: Task, seconds: float, starts: tuple[FiniteClass, ...]) -> None:
        whole, question = task.job.search, copy.copy(task.job.search.question)
        question.counts, question.starts = [task.points], starts
        question.timeout = None if seconds == math.inf else max(seconds, TICK)
        search = replace(whole, file=f"{task.points}/{whole.file}", question=question)
        future = self._runner.start(search, task.job.place, lambda so_far: self._news.put(News(task, so_far)))
        self._active[future] = task, Job(search, Entry(search.label, search.file), task.job.place)
        self.had[task] += 1

    def withdraw(self, task: Task) -> None:
        """Stop its turn, if it is having one."""
        for future, (other, turn) in list(self._active.items()):
            if other == task:
                del self._active[future]
                self._runner.withdraw(future, turn.search)

    def wait(self) -> None:
        self._runner.share([turn.search for _, turn in self._active.values()])
        wait(self._active, TICK, FIRST_COMPLETED)

    def news(self) -> Iterator[News]:
        done = [future for future in self._active if future.done()]
        while not self._news.empty():
            yield self._news.get()
        for future in done:
            task, turn = self._active.pop(future)
            jobs.take(turn, self._runner, future)
            assert turn.entry.result
            yield News(task, turn.entry.result, True, turn.entry.error)

    def doing(self) -> list[str]:
        doing = self._runner.doing.copy()
        searches = (turn.search for _, turn in self._active.values())
        return [f"{search.label}: {doing[search.file][1]}" for search in searches if search.file in doing]

    def close(self) -> None:
        """Each turn under way ends with what it has settled, which is then in the `news`."""
        self._runner.close()
        self._active = {future: turn for future, turn in self._active.items() if not future.cancelled()}
