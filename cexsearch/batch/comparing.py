"""`compare`: for each ordered pair of some numbers, the smallest class on which the first exceeds the second.

The pairs go through the counts of points together. On each count, a pair is settled by another pair's witness,
or else by transitivity, or else by a search of its own.
"""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from cexsearch.api import options
from cexsearch.batch.campaign import Campaign, Settings, check_keywords, check_sizes
from cexsearch.batch.jobs import Job
from cexsearch.batch.pairs import Pairs, Sides, joined, kind_asked_in, points_of
from cexsearch.batch.report import report
from cexsearch.batch.samples import Samples
from cexsearch.batch.searches import Search
from cexsearch.batch.turns import News, Task
from cexsearch.language.needs import with_objective
from cexsearch.model.comparing import written_by_this_code
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.orders import TRANSITIVITY, Comparison, Pair
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass
from cexsearch.search import tasks
from cexsearch.show.orders import exceeding
from cexsearch.show.text import on_points
from cexsearch.workers.crew import Crew

#: By default the pairs go up to this many points, or as far as `find` would.
DEFAULT_POINTS = 5
#: With no timeout given: the seconds for the whole, and the more for each pair.
PATIENCE, PATIENCE_PER_PAIR = 60, 0.5
#: Telling the nearest neighbours may take so many seconds, and this part of the time that the pairs took.
NEAREST_SECONDS, NEAREST_PART = 5, 0.5

#: The options of `find` that each pair takes, and the call's own.
PASSED_ON = ("proof", "seed", "define", "params", "use", "labels", "partial")
OWN = ("where", "points", "timeout", "out", "keep_proofs", "jobs", "scheduler", "progress")


def compare(
    *expressions: str,
    where: str | None = None,
    points: options.Points | None = None,
    timeout: float | None = None,
    out: str | os.PathLike[str] | None = None,
    keep_proofs: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
    **choices: Any,
) -> Comparison:
    """Answer `find("LEFT > RIGHT")` for each ordered pair of the expressions, on 1..5 points by default.

    One expression alone is paired with every number of the library. `timeout` is for the whole call, and `out` is
    a folder for the results and a report. docs/comparing.md describes the rest.
    """
    check_keywords("compare", choices, (*PASSED_ON, *OWN))
    settings = Settings(out, timeout, jobs, scheduler, progress)
    if len(expressions) == 1 and isinstance(expressions[0], list | tuple):
        expressions = tuple(expressions[0])
    if points is None:
        points = options.default_points(kind_asked_in(choices))[:DEFAULT_POINTS]
    pairs = Pairs(expressions, where, points, choices, keep_proofs and out is not None)
    if not pairs.own or len(pairs.own) == 1 < len(expressions):
        raise InputError("give one expression to compare with the library, or several different ones")
    if settings.timeout is None:
        settings.timeout = PATIENCE + PATIENCE_PER_PAIR * len(pairs.asked())
    check_sizes([pairs.search(text, "0") for text in pairs.own], settings)
    return Comparing(pairs, settings).run()


def _sides(job: Job) -> Sides:
    about = job.search.labels["compare"]
    return about["left"], about["right"]


class Comparing(Campaign[Comparison]):
    def __init__(self, pairs: Pairs, settings: Settings) -> None:
        self._pairs, self._asked = pairs, set(pairs.asked())
        super().__init__([pairs.search(*sides) for sides in pairs.asked()], settings)
        self._by_sides: dict[Sides, Job] = {}
        self._samples = Samples(pairs.nodes, settings)
        #: The witnesses that are still to be tried on the open pairs.
        self._untried = deque[FiniteClass]()
        #: The tasks that one of them is a witness for, which go first.
        self._loans, self._lent = dict[Task, FiniteClass](), deque[Task]()
        #: For a count of points and an expression: those that are shown to be at least, and at most, as large there.
        self._above = defaultdict[tuple[int, str], set[str]](set)
        self._below = defaultdict[tuple[int, str], set[str]](set)
        #: When the search for the nearest neighbours ends, in the seconds of the whole.
        self._nearest_until = 0.0

    def add(self, searches: list[Search]) -> list[Job]:
        added = super().add(searches)
        self._by_sides |= {_sides(job): job for job in added}
        for job in added:
            self._take_up(job)
        for job in added:
            for n in self.result(job).none_on:
                self._infer_from(job, n)
        for H in self._samples.values:
            self._lend(H, added)
        return added

    def _take_up(self, job: Job) -> None:
        """The witnesses of earlier runs are tried like any other, and their noes count as they do for `find`."""
        question = job.search.question
        for old in [self.result(job)] if job.entry.skipped else job.place.earlier.values():
            if isinstance(old.witness, FiniteClass) and old.witness.points in question.counts:
                self._untried.append(old.witness)
            # With proofs, each search takes up those that were kept.
            is_trusted = written_by_this_code(old) and not question.assumptions and not question.proof
            new = set(old.none_on) & set(question.counts) - set(self.result(job).none_on)
            if is_trusted and new:
                part = Result(old.query, none_on=sorted(new), rests_on=old.rests_on)
                self.update(job, joined(self.result(job), part))

    def is_open(self, task: Task) -> bool:
        job, n = task
        result = self.result(job)
        if _sides(job) not in self._asked and (self.turns.had[task] or self._is_late_for_nearest):
            return False  # a pair between neighbours has one turn
        has_a_witness = result.witness is not None and points_of(result) <= n
        return n in job.search.question.counts and n not in result.none_on and not has_a_witness

    def is_needless(self, task: Task) -> bool:
        return task.points in self.result(task.job).none_on

    def first_turns(self) -> Iterator[Task | None]:
        yield from self._count_by_count(list(self.jobs))
        if not self._pairs.partners:
            return
        self._nearest_until = NEAREST_SECONDS + (1 + NEAREST_PART) * self.settings.elapsed
        while not self._is_late_for_nearest and (between := self._between_neighbours()):
            added = self.add([self._pairs.search(*sides) for sides in between])
            self.causes |= dict.fromkeys(added, "a pair of two library names has only a short search")
            yield from self._count_by_count(added)

    def _count_by_count(self, jobs: list[Job]) -> Iterator[Task | None]:
        for n in sorted({n for job in jobs for n in job.search.question.counts}):
            due = [task for job in jobs if self.is_open(task := Task(job, n))]
            # A pair with others between its sides may follow from theirs, so it waits for them.
            below, above = self._unrefuted()
            due.sort(key=lambda task: len(above[_sides(task.job)[0]] & below[_sides(task.job)[1]]))
            yield from (task for task in due if not self.turns.had[task])
        while any(self.turns.had[task] == 1 for task in self.turns.under_way):
            yield None

    def _unrefuted(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """For each expression, those that may yet be at most, and at least, as large."""
        below, above = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for (left, right), job in self._by_sides.items():
            if not self.result(job).witness:
                above[left].add(right)
                below[right].add(left)
        return below, above

    # Witnesses

    def urgent(self) -> Task | None:
        while self._untried:
            self._lend(self._untried.popleft(), self.jobs)
        return self._lent.popleft() if self._lent else None

    def _lend(self, H: FiniteClass, jobs: list[Job]) -> None:
        """Offer the class to each open pair that it seems to settle. That pair's search has the checker confirm it."""
        waiting = [
            task for job in jobs if self.is_open(task := Task(job, H.points)) and task not in self._loans
        ]
        self._samples.measure(H, (text for task in waiting for text in _sides(task.job)))
        for task in waiting:
            if self._samples.exceeds(*_sides(task.job), H):
                self.turns.withdraw(task)
                self._loans[task] = H
                self._lent.append(task)

    def loans(self, task: Task) -> tuple[FiniteClass, ...]:
        return (self._loans[task],) if task in self._loans else ()

    def absorb(self, news: News) -> None:
        (job, n), part = news.task, news.result
        if not news.is_final:
            return
        if part.status == "unknown":
            part = Result(part.query, seconds=part.seconds, earlier_seconds=part.earlier_seconds)
        self.update(job, joined(self.result(job), part))
        if isinstance(part.witness, FiniteClass) and news.task not in self._loans:
            self._untried.append(part.witness)
        if part.none_on:
            self._infer_from(job, n)

    # Transitivity

    def _infer_from(self, first: Job, n: int) -> None:
        """If a <= b and b <= c on all the classes of n points, then a <= c on them.

        All pairs have the same condition, a `none` says that both sides have a value wherever that holds, and
        numbers, infinite ones included, are totally ordered. This gives no proof to replay, and it is not used on
        what a Python predicate said, which may change.
        """
        shown = [first]
        while shown:
            job = shown.pop()
            if job.search.question.proof or job.search.question.assumptions:
                continue
            a, b = _sides(job)
            self._above[n, a].add(b)
            self._below[n, b].add(a)
            chains = [(x, a, b) for x in self._below[n, a]] + [(a, b, y) for y in self._above[n, b]]
            for low, middle, high in sorted(chains):
                if (outer := self._by_sides.get((low, high))) and self.is_open(Task(outer, n)):
                    self._derive(outer, middle, n)
                    shown.append(outer)

    def _derive(self, job: Job, middle: str, n: int) -> None:
        low, high = _sides(job)
        premises = (self.result(self._by_sides[sides]) for sides in ((low, middle), (middle, high)))
        theirs = [line for each in premises for line in each.rests_on if not line.startswith(TRANSITIVITY)]
        first, second = exceeding(low, middle), exceeding(middle, high)
        own = f"{TRANSITIVITY} {on_points([n])}: `{first}` and `{second}` have no witness there"
        known = self.result(job)
        self.update(job, joined(known, Result(known.query, none_on=[n], rests_on=[*theirs, own])))

    # The nearest neighbours of one expression

    @property
    def _is_late_for_nearest(self) -> bool:
        return self.settings.elapsed > self._nearest_until

    def _between_neighbours(self) -> list[Sides]:
        """For each neighbour that counts as nearest so far, a pair whose `none` would put another nearer."""
        known = self.record()
        place = known.place(self._pairs.own[0])
        for H in list(self._samples.values):
            self._samples.measure(H, [*place.nearest_above, *place.nearest_below])
        upward = self._likely_steps(place.nearest_above, lambda near, far: (near, far))
        downward = self._likely_steps(place.nearest_below, lambda near, far: (far, near))
        return list(dict.fromkeys([*upward, *downward]))

    def _likely_steps(self, names: list[str], sides: Callable[[str, str], Sides]) -> Iterator[Sides]:
        """`sides(near, far)` is the pair that has no witness if `near` lies between the expression and `far`."""

        def may_hold(near: str, far: str) -> bool:
            return sides(near, far) not in self._by_sides and not self._samples.ever_exceeds(
                *sides(near, far)
            )

        nearer = {far: [near for near in names if near != far and may_hold(near, far)] for far in names}
        for far in names:
            if nearer[far]:  # the one with the fewest nearer still is the likeliest
                yield sides(min(nearer[far], key=lambda near: len(nearer[near])), far)

    # The end

    def judge(self, news: News) -> None:
        """A library name that is past a limit leaves its pairs unknown. A fault in the user's own text is an error."""
        if not self._pairs.partners:
            raise InputError(news.error)
        (own,), n = self._pairs.own, news.task.points
        whole = with_objective(self._pairs.condition, self._pairs.nodes[own])
        answer = news.task.job.search.question.names.answer
        with suppress(Undecided), Crew(1, self.settings.time_left, answer) as crew:
            crew.call(tasks.declared.check_declared, whole, [n])
            crew.call(tasks.defined.check_defined, whole, n)

    def record(self) -> Comparison:
        pairs = [Pair.of(self.result(job)) for job in self.jobs]
        return Comparison(self._pairs.own, self._pairs.where, pairs, self.remarks)

    def publish(self, is_final: bool) -> None:
        if is_final and self.settings.folder is not None:
            self.notes.append(f"results in {self.settings.folder}, drawn in {report(self.settings.folder)}")
