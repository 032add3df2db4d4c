"""One question after another, each put to a schedule, with its witness or its "no" entered in the result."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from cexsearch.language.needs import (
    gain_of,
)
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass, points_of
from cexsearch.model.family import Family
from cexsearch.model.results import Objective, Result
from cexsearch.model.word_moves import relabelling, renaming
from cexsearch.model.words import from_cells
from cexsearch.search import tasks
from cexsearch.search.engines import Ahead, Shared
from cexsearch.search.journal import Journal
from cexsearch.search.known import Known
from cexsearch.search.problem import Checked, Group, Limit, Problem
from cexsearch.search.schedule import Schedule
from cexsearch.workers.crew import Crew


@dataclass
class Steps:
    result: Result
    #: The query and the options; `n` and `about` are filled in for each step.
    problem: Problem
    crew: Crew
    #: The objective as typed, whether to "minimize" or "maximize" it, and its tree.
    objective: tuple[str, str, Node] | None = None
    #: The user's group on n points, if it fits.
    group: Callable[[int], Group] = lambda _: ()
    report: Callable[[str], None] = lambda _: None
    journal: Journal = field(default_factory=Journal)
    keep: Callable[[str, bytes, bytes], None] | None = None
    known: Known = field(default_factory=Known)
    refuted: set[Hashable] = field(default_factory=set)

    def rest_on(self, sentences: list[str]) -> None:
        self.result.rests_on = list(dict.fromkeys([*self.result.rests_on, *sentences]))

    def schedule(
        self,
        problem: Problem,
        claim: dict[str, Any],
        doing: Callable[[], str],
        shared: Shared,
        ahead: Ahead | None = None,
    ) -> Schedule:
        """`claim` says what a "no" would mean, and `doing` begins each line of progress."""
        about = {"query": self.result.digest, **claim}
        problem = replace(problem, group=self._group_on(problem.n)).renewed(about)
        if problem.group:
            self.crew.call(tasks.hunt.check_group, problem)

        def report(how: str) -> None:
            self.report(f"{doing()}: {how}" if how else doing())

        return Schedule(
            problem, self.crew, self.journal, report, self.keep, self.refuted, shared=shared, ahead=ahead
        )

    def _group_on(self, n: int) -> Group:
        """For words, a flip adds 1 to the label, modulo their number."""
        if (kind := self.problem.kind).is_binary:
            return self.group(n)
        k, points = kind.labels, n // kind.labels
        turned = [*range(1, k), 0]
        return tuple(
            (renaming(images, k).then(relabelling(turned, points, points_of(flips))).images, 0)
            for images, flips in self.group(points)
        )

    def decide(self, schedule: Schedule) -> ConceptClass | None:
        problem = schedule.problem
        claim = {key: value for key, value in problem.about.items() if key != "query"}
        if record := self.known.refutation(claim):
            self._note_no(record, self.known.rests_on)
            return None
        if witness := schedule.decide():
            return witness
        if schedule.limit:
            self.note_limit(claim, schedule.limit)
        else:
            cases = [sorted(parts, key=lambda part: part["cube"]) for parts in schedule.proofs]
            self._note_no({"claim": claim, "cases": cases}, schedule.trusted)
        return None

    def _note_no(self, record: dict[str, Any] | None, trusted: Iterable[str]) -> None:
        """A bound takes the place of the weaker one before it."""
        result = self.result
        self.rest_on(sorted(trusted))
        result.refutations = [each for each in result.refutations if "beyond" not in each["claim"]]
        if self.problem.prove and record:
            result.refutations.append(record)

    def note_limit(self, claim: dict[str, Any], limit: Limit) -> None:
        record = {"claim": claim, "cases": [], "linear": limit.certificate}
        self._note_no(record if limit.certificate else None, limit.trusted)

    @property
    def sign(self) -> int:
        return 1 if self.objective and self.objective[1] == "maximize" else -1

    @cached_property
    def gain(self) -> Node | None:
        return self.objective and gain_of(self.objective[2], self.objective[1])

    def take(self, witness: ConceptClass | Family, improve: bool = True) -> None:
        for checked in self.crew.stream(
            tasks.witness.finish, self.problem.query, witness, self.gain, improve
        ):
            self.show(checked)

    def show(self, checked: Checked) -> None:
        result, objective, H = self.result, None, checked.witness
        if self.objective:
            bound = result.objective.bound if result.objective else None
            objective = Objective(self.sign * checked.gain, False, *self.objective[:2], bound)
        vars(result).update(
            status="found",
            witness=from_cells(H, self.problem.kind) if isinstance(H, ConceptClass) else H,
            solved=checked.solved,
            choices=checked.choices,
            objective=objective,
        )
