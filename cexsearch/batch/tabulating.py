"""`table`: the optimum for each number of points, from searches that lend each other their witnesses."""

import copy
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cexsearch.api import every_size, options
from cexsearch.api.questions import Question
from cexsearch.batch import jobs, questions, sweeps
from cexsearch.batch.campaign import Campaign, Settings, check_keywords, check_sizes
from cexsearch.batch.jobs import Job
from cexsearch.batch.searches import Search
from cexsearch.batch.turns import News, Task
from cexsearch.files import replacing
from cexsearch.model.comparing import outranks
from cexsearch.model.errors import InputError
from cexsearch.model.findings import to_json
from cexsearch.model.tables import Column, Table
from cexsearch.model.words import FiniteClass, as_kind
from cexsearch.show.tables import WRITERS

#: The options of `find` that each cell takes, and the call's own.
PASSED_ON = (
    "minimize",
    "maximize",
    "proof",
    "seed",
    "group",
    "start",
    "define",
    "params",
    "use",
    "labels",
    "partial",
)
OWN = ("points", "sweep", "timeout", "out", "save", "keep_proofs", "jobs", "scheduler", "progress")


def table(
    query: str,
    points: options.Points,
    *,
    sweep: Mapping[str, Any] | None = None,
    timeout: float | None = None,
    out: str | os.PathLike[str] | None = None,
    save: str | os.PathLike[str] | None = None,
    keep_proofs: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
    **choices: Any,
) -> Table:
    """The optimum of `minimize` or `maximize` on each number of points, for each value in the `sweep`.

    `timeout` is for the whole table. `out` is a .tex or .csv file, and `save` a folder for the cells' results.
    docs/tables.md describes the rest.
    """
    check_keywords("table", choices, (*PASSED_ON, *OWN))
    if choices.get("minimize") is None and choices.get("maximize") is None:
        raise InputError('a table needs an objective: give minimize or maximize, as in --maximize "size"')
    if points is None or every_size.is_any(points):
        raise InputError("a table needs its numbers of points, such as 3..7")
    settings = Settings(save, timeout, jobs, scheduler, progress)
    axes = _axes(sweep)
    if isinstance(labels := choices.get("labels"), range | list | tuple) or ".." in str(labels):
        axes = _axes({"labels": labels}) | axes
        sweeps.check_total(sweeps.count(axes))
    columns = {
        sweeps.label("", values): (values, _question(query, points, values, choices))
        for values in sweeps.combinations(axes)
    }
    sweeps.check_total(sum(len(question.counts) for _, question in columns.values()))
    keeps = keep_proofs and save is not None
    cells = [
        [_cell(question, values, n, keeps) for n in question.counts] for values, question in columns.values()
    ]
    return Tabulation(cells, settings, None if out is None else Path(out)).run()


def _axes(sweep: Mapping[str, Any] | None) -> dict[str, list[Any]]:
    if not isinstance(sweep, Mapping | None):
        raise InputError(f'sweep must be a dict, such as {{"d": "1..3"}}, not {sweep!r:.40}')
    given = {}
    for name, values in (sweep or {}).items():
        if name in sweeps.OPTIONS:
            raise InputError(f"a table sweeps names of the query, and `{name}` is an option")
        if isinstance(values, range | tuple | list):
            sweeps.check_total(len(values))
            values = to_json(list(values))
        given[name] = values
    axes = sweeps.axes(given)
    sweeps.check_total(sweeps.count(axes))
    return axes


def _question(
    query: str, points: options.Points, values: dict[str, Any], choices: dict[str, Any]
) -> Question:
    """That of a whole column."""
    names: dict[str, Any] = {key: choices.get(key) or {} for key in ("define", "params")}
    if values and all(isinstance(each, Mapping) for each in names.values()):
        names["define"], names["params"] = sweeps.names(values, names)
    choices = choices | names
    if values.keys() & {"labels", "partial"} or isinstance(choices.get("labels"), str):
        used, defined = questions.words_used(query, choices, Path())
        choices |= sweeps.kind(choices | {"points": points}, values, names["params"], used - defined)
    return Question(query, sweeps.points(points, names["params"]), **choices)


def _cell(column: Question, values: dict[str, Any], n: int, keeps_proofs: bool) -> Search:
    question = copy.copy(column)
    question.counts = [n]
    question.starts = tuple(H for H in column.starts if H.points <= n)
    sweep = to_json({**values, "points": n})
    labels = {"name": "cell", "sweep": sweep}
    return Search(questions.file_name("cell", sweep), question, keeps_proofs and question.proof, labels)


class Tabulation(Campaign[Table]):
    def __init__(self, columns: list[list[Search]], settings: Settings, out: Path | None) -> None:
        searches = [cell for column in columns for cell in column]
        super().__init__(searches, settings)
        self._out, self._written = out, b""
        if out is not None:
            _check_output(out, searches)
        check_sizes([column[-1] for column in columns], settings)

    def first_turns(self) -> Iterator[Task]:
        return (Task(job, _points(job)) for job in sorted(self.jobs, key=_points))

    def is_open(self, task: Task) -> bool:
        return not self.result(task.job).settled

    def loans(self, task: Task) -> tuple[FiniteClass, ...]:
        """The user's class, the nearest witness up the column, and the nearest on either side in the row.

        They are only hints. No bound is lent, as nothing says that the optimum moves one way.
        """
        found = [job for job in self.jobs if self.result(job).witness or job is task.job]
        column = [job for job in found if _sweep(job) == _sweep(task.job) and _points(job) < task.points]
        row = [job for job in found if _points(job) == task.points]
        at = row.index(task.job)
        lenders = [*column[-1:], *row[max(0, at - 1) : at + 2]]
        witnesses = [*task.job.search.question.starts, *(self.result(job).witness for job in lenders)]
        loans = []
        for H in witnesses:
            with suppress(InputError):  # it has a label that this column lacks
                if isinstance(H, FiniteClass):
                    loans.append(as_kind(H, task.job.search.question.kind))
        return tuple(dict.fromkeys(loans))

    def absorb(self, news: News) -> None:
        job, result = news.task.job, news.result
        if not outranks(self.result(job), result):  # as it does until a turn has caught up with the last
            self.update(job, result)
        if news.is_final:  # for the next turn to take up, whether or not it is saved
            job.place.earlier[job.place.path.with_suffix(".turn")] = self.result(job)

    def record(self) -> Table:
        columns: dict[str, Column] = {}
        for job in self.jobs:
            column = columns.setdefault(sweeps.label("", _sweep(job)), Column(_sweep(job), {}))
            column.cells[_points(job)] = self.result(job)
        question = self.jobs[0].search.question
        assert question.objective
        expression, sense, _ = question.objective
        return Table(question.text, sense, expression, list(columns.values()), self.remarks)

    def publish(self, is_final: bool) -> None:
        """The file grows with the table, unless there is an earlier one: that stays until the end."""
        if self._out is None:
            return
        if is_final:
            self._write(self._out)
        elif self._written or not self._out.exists():
            with suppress(InputError):  # a full disk must not stop the search; the last write reports it
                self._write(self._out)

    def _write(self, out: Path) -> None:
        data = WRITERS[out.suffix.lower()](self.record()).encode(errors="backslashreplace")
        if remark := replacing.write(out, data, lambda there: replacing.holds(there, self._written)):
            self.notes.append(remark)
        self._written = data


def _points(job: Job) -> int:
    return job.search.question.counts[0]


def _sweep(job: Job) -> dict[str, Any]:
    return {name: value for name, value in job.search.labels["sweep"].items() if name != "points"}


def _check_output(out: Path, searches: list[Search]) -> None:
    """Fail now, rather than after a long search."""
    if out.suffix.lower() not in WRITERS:
        raise InputError(f"a table is written as {' or '.join(WRITERS)}, and {out} is neither")
    replacing.refuse_inputs([out], jobs.read_by(searches))
    replacing.prepare(out)
