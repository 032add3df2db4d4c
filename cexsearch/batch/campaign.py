"""Searches that learn from one another, under one timeout, and are saved as they go: `table` and `compare`."""

import copy
import difflib
import math
import os
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from cexsearch.api import options
from cexsearch.batch import folder, jobs, questions, turns
from cexsearch.batch.jobs import Job
from cexsearch.batch.record import Entry
from cexsearch.batch.runners import new_runner
from cexsearch.batch.searches import Search
from cexsearch.batch.turns import News, Task, Turns
from cexsearch.model.errors import InputError, Interrupted, NotSaved, Undecided
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass

#: Seconds between two saves of the results that have changed.
SAVING = 0.5
#: Seconds past the timeout at which a turn that has not come back, as from a cluster, is given up.
GRACE = 1.0

Record = TypeVar("Record")


@dataclass
class Settings:
    #: Where the results are saved, if anywhere.
    folder: str | os.PathLike[str] | None
    timeout: float | None
    jobs: int | None
    scheduler: str | None
    progress: Callable[[str], None] | None

    def __post_init__(self) -> None:
        self.timeout, self.jobs = options.seconds(self.timeout), options.job_count(self.jobs)
        self._begun = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._begun

    @property
    def time_left(self) -> float:
        return math.inf if self.timeout is None else self.timeout - self.elapsed

    def report(self, doing: str) -> None:
        if self.progress:
            self.progress(doing)


def check_keywords(call: str, given: Collection[str], allowed: Collection[str]) -> None:
    for word in given:
        if word not in allowed:
            close = difflib.get_close_matches(word, allowed, 1)
            hint = f"did you mean `{close[0]}`?" if close else f"it takes {', '.join(allowed)}"
            raise InputError(f"`{call}` has no option `{word}`; {hint}")


def check_sizes(searches: list[Search], settings: Settings) -> None:
    """Refuse a search that is past a limit, spending no more than a part of the time on that."""
    seconds = settings.timeout and settings.timeout / (4 * len(searches))
    limited = [replace(search, question=copy.copy(search.question)) for search in searches]
    for search in limited:
        search.question.timeout = seconds
    questions.check_sizes(limited)


class Campaign(ABC, Generic[Record]):
    def __init__(self, searches: list[Search], settings: Settings) -> None:
        if settings.scheduler is not None and any(search.question.assumptions for search in searches):
            raise InputError(
                "a Python predicate runs in this process, so its searches cannot go to a cluster"
            )
        self.settings, self._searches = settings, searches
        self.jobs: list[Job] = []
        #: What was kept on the disk besides the results, and where.
        self.notes: list[str] = []
        #: The jobs of which this run has a result, and those among them that are still to be saved.
        self._touched, self._changed = set[Job](), dict[Job, None]()
        self._saved_at = 0.0
        #: Why the jobs that are not settled are not; and for some of them, a reason of their own.
        self._cause, self.causes = "saved before the end", dict[Job, str]()

    @abstractmethod
    def first_turns(self) -> Iterator[Task | None]:
        """The tasks, each as it becomes due. None says to ask again when those under way have come further."""

    @abstractmethod
    def is_open(self, task: Task) -> bool: ...

    @abstractmethod
    def loans(self, task: Task) -> tuple[FiniteClass, ...]:
        """The classes to start from."""

    @abstractmethod
    def absorb(self, news: News) -> None:
        """Take in what a turn has found, and `update` each job of which more is now known."""

    @abstractmethod
    def record(self) -> Record:
        """All that is known, for the caller."""

    @abstractmethod
    def publish(self, is_final: bool) -> None:
        """Write what there is to write besides the results. A failure at the end raises `InputError`."""

    def urgent(self) -> Task | None:
        """A task that goes before all others."""
        return None

    def judge(self, news: News) -> None:
        """Raise a fault in the question that showed only in its search, or return to give up that task alone."""
        raise InputError(news.error)

    def result(self, job: Job) -> Result:
        result = job.entry.result
        assert result
        if not result.settled:
            result.cause = self.causes.get(job, self._cause)
        return result

    def update(self, job: Job, result: Result) -> None:
        result.timeout = None  # that of a turn means nothing to the caller, or to a later run
        job.search.stamp(result)
        result.timeout = self.settings.timeout
        job.entry.result, self._changed[job] = result, None
        self._touched.add(job)

    def add(self, searches: list[Search]) -> list[Job]:
        added = jobs.plan(searches, [Entry(each.label, each.file) for each in searches], self._folder, [])
        for job in added:
            if not job.entry.skipped:
                job.entry.result = job.search.question.blank()
                job.search.stamp(job.entry.result)
        self.jobs += added
        return added

    @property
    def remarks(self) -> list[str]:
        return [*(job.entry.remark for job in self.jobs if job.entry.remark), *self.notes]

    def run(self) -> Record:
        """Ctrl-C raises `Interrupted`, and a file that cannot be written `NotSaved`. Each holds the record."""
        self.turns = Turns(new_runner(self.settings.jobs, self.settings.scheduler))
        with closing(self.turns), self._held_folder() as self._folder:
            self.add(self._searches)
            interrupted = self._work()
            unwritten = None
            try:
                self.publish(is_final=True)
            except InputError as error:
                unwritten = str(error)
                self.notes.append(f"NOT SAVED: {error}")
        record = self.record()
        if interrupted:
            raise Interrupted(record)
        jobs.refuse_to_lose([job.entry for job in self.jobs], record)
        if unwritten:
            raise NotSaved(unwritten, record)
        return record

    @contextmanager
    def _held_folder(self) -> Iterator[Path]:
        """With no folder for the results, a temporary one holds the finished cubes from turn to turn."""
        if self.settings.folder is None:
            with tempfile.TemporaryDirectory(prefix="cexsearch-") as scratch:
                yield Path(scratch)
            return
        where = Path(self.settings.folder)
        with folder.held(where, partial(self.settings.report, f"waiting for another run to leave {where}")):
            yield where

    def _work(self) -> bool:
        """Until all is settled or the time is up, or until Ctrl-C. Says whether it was that."""
        try:
            self._take_turns()
            self._cause = f"the timeout of {self.settings.timeout or 0:g} s ran out"
        except Undecided as why:  # the scheduler was lost
            self._cause = str(why)
        except KeyboardInterrupt:
            self._cause = "interrupted"
        finally:
            self.turns.close()
            for news in self.turns.news():
                self.absorb(news)
            self._changed |= dict.fromkeys(filter(self._wants_a_last_save, self.jobs))
            self._save()
        return self._cause == "interrupted"

    def _wants_a_last_save(self, job: Job) -> bool:
        """There may be room by now, and an open one now has its cause. A blank is not put beside an earlier result."""
        has_news = job in self._touched or not job.place.earlier
        return bool(job.entry.unsaved) or (has_news and not self.result(job).settled)

    def _take_turns(self) -> None:
        due = self.first_turns()
        while self.settings.time_left > -GRACE:
            while len(self.turns.under_way) < self.turns.slots and (task := self._next(due)):
                self._start(task)
            if not self.turns.under_way:
                return
            if self._changed and self.settings.elapsed - self._saved_at >= SAVING:
                self._save()
                self.publish(is_final=False)
            settled = sum(self.result(job).settled for job in self.jobs)
            self.settings.report(
                "; ".join([f"{settled} of {len(self.jobs)} settled", *self.turns.doing()[:2]])
            )
            self.turns.wait()
            for news in self.turns.news():
                self._note_ending(news)
                self.absorb(news)
            for task in self.turns.under_way:
                if not self.is_open(task) and self.is_needless(task):
                    self.turns.withdraw(task)

    def is_needless(self, task: Task) -> bool:
        """Whether the turn of a task that is no longer open has nothing to add."""
        return False

    def _note_ending(self, news: News) -> None:
        if news.error:
            self.judge(news)
        if news.is_final and news.ran_out:
            self.turns.line.append(news.task)
        elif news.is_final and not news.result.settled:
            self.causes[news.task.job] = str(news.result.cause)

    def _next(self, due: Iterator[Task | None]) -> Task | None:
        line = self.turns.line
        while self.settings.time_left > 0:
            task = self.urgent() or next(due, None) or (line.popleft() if line else None)
            if task is None or (self.is_open(task) and task not in self.turns.under_way):
                return task
        return None

    def _start(self, task: Task) -> None:
        if before := self.turns.had[task]:
            rivals = 1 + len(self.turns.under_way) + sum(map(self.is_open, self.turns.line))
        else:
            rivals = sum(not self.result(job).settled for job in self.jobs)
        seconds = turns.length(before, rivals, self.turns.slots, self.settings.time_left)
        self.turns.start(task, seconds, self.loans(task))

    def _save(self) -> None:
        if self.settings.folder is not None:
            for job in self._changed:
                self.result(job)  # which gives it its cause
                jobs.save(job)
        self._changed.clear()
        self._saved_at = self.settings.elapsed
