"""`run`: every search of a question file, each saved as soon as it ends."""

import os
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cexsearch.api import options
from cexsearch.batch import folder, questions
from cexsearch.batch.record import Entry, Run
from cexsearch.batch.runners import Here, OnCluster
from cexsearch.batch.searches import Search
from cexsearch.files.results import Destination
from cexsearch.model.errors import InputError, Interrupted, NotSaved, Undecided
from cexsearch.workers.crew import TICK


@dataclass
class Job:
    search: Search
    entry: Entry
    place: Destination


def run(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Run], None] | None = None,
) -> Run:
    """Run a question file into the folder `out`, by default runs/NAME. docs/batches.md describes both.

    Ctrl-C raises `Interrupted`, and a result that cannot be written raises `NotSaved` once the rest are done.
    Each holds the run as its `result`.
    """
    jobs, searches = options.job_count(jobs), questions.read(Path(file))
    where = Path("runs", Path(file).stem) if out is None else Path(out)
    record = Run(where, [Entry(search.label, search.file) for search in searches])

    def show(waiting: bool = False) -> None:
        record.waiting = waiting
        if progress:
            progress(record)

    runner = Here(jobs) if scheduler is None else OnCluster(scheduler, jobs)
    record.doing = runner.doing
    try:
        with folder.held(where, lambda: show(waiting=True)):
            record.strays = sorted({path.name for path in where.glob("*.json")} - {s.file for s in searches})
            todo = [
                job for pair in zip(searches, record.entries, strict=True) if (job := _plan(*pair, where))
            ]
            _work(deque(todo), runner, record, show)
            for job in todo:
                if job.entry.unsaved:  # there may be room by now
                    _save(job)
    except KeyboardInterrupt:
        raise Interrupted(record) from None
    finally:
        runner.close()
    if faults := [entry.unsaved for entry in record.entries if entry.unsaved]:
        raise NotSaved(
            f"{faults[0]}\n{len(faults)} of the results are not saved; run again for them.", record
        )
    return record


def _plan(search: Search, entry: Entry, where: Path) -> Job | None:
    """What is left to do, if anything."""
    path = where / search.file
    old = folder.earlier(path)
    lost_proofs = old and search.keeps_proofs and old.refutations and not path.with_suffix(".proofs").is_dir()
    if not old or lost_proofs or not search.is_answered_by(old):
        return Job(search, entry, Destination(path, search.keeps_proofs))
    entry.result, entry.skipped = old, True
    try:
        if search.relabel(old):
            Destination(path, False).save(old)
    except InputError as error:
        entry.unsaved = str(error)
    return None


def _work(todo: deque[Job], runner: Here | OnCluster, record: Run, show: Callable[[], None]) -> None:
    active: dict[Future[Any], Job] = {}

    def collect(future: Future[Any]) -> None:
        job = active[future]
        if not job.entry.result:
            _take(job, runner, future)
        _save(job)
        record.ended.append(active.pop(future).entry)

    try:
        while todo or active:
            # New searches start before the finished ones are saved, so that no core waits for the disk.
            done = [future for future in active if future.done()]
            while todo and len(active) - len(done) < runner.slots:
                job = todo.popleft()
                active[runner.start(job.search, job.place)] = job
            runner.share([job.search for future, job in active.items() if future not in done])
            for future in done:
                collect(future)
            show()
            wait(active, TICK, FIRST_COMPLETED)
    finally:
        runner.close()
        for future in [future for future in active if future.done() and not future.cancelled()]:
            collect(future)


def _take(job: Job, runner: Here | OnCluster, future: Future[Any]) -> None:
    """Whatever goes wrong in one search makes it `unknown`, and leaves the others alone."""
    try:
        result = runner.result(future, job.place)
    except Exception as error:
        result = job.search.question.blank()
        result.cause = str(error)
        if not isinstance(error, InputError | Undecided):
            last = str(error).strip().rpartition("\n")[2]
            result.cause = f"the search crashed, which is a bug: {last}"
            result.notes.append("".join(traceback.format_exception_only(error)))
        job.entry.error = str(error) if isinstance(error, InputError) else ""
    job.search.stamp(result)
    job.entry.result = result


def _save(job: Job) -> None:
    assert job.entry.result
    try:
        job.entry.remark, job.entry.unsaved = folder.save(job.search, job.entry.result, job.place), ""
    except NotSaved as error:
        job.entry.unsaved = str(error)
