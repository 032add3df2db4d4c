"""`run`: every search of a question file, each saved as it goes."""

import os
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cexsearch.api import options
from cexsearch.api.inputs import files_read
from cexsearch.api.saved import Verification, verify
from cexsearch.batch import folder, questions
from cexsearch.batch.record import Entry, Run
from cexsearch.batch.runners import Here, OnCluster
from cexsearch.batch.searches import Search
from cexsearch.files.destination import Destination
from cexsearch.files.replacing import refuse_inputs
from cexsearch.model.comparing import written_by_this_code
from cexsearch.model.errors import InputError, Interrupted, NotSaved, Undecided
from cexsearch.model.results import Result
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
            todo = _plan(searches, record, Path(file))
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


def _plan(searches: list[Search], record: Run, file: Path) -> list[Job]:
    """The searches that are left to do."""
    jobs, inputs = [], [str(file)]
    for search, entry in zip(searches, record.entries, strict=True):
        place = Destination(record.folder / search.file, search.keeps_proofs, search.question.blank())
        jobs.append(Job(search, entry, place))
        inputs += files_read(search.question.names)
    refuse_inputs((output for job in jobs for output in job.place.outputs), inputs)
    for job in jobs:
        if not _skip(job):
            job.place.prepare()
    return [job for job in jobs if not job.entry.skipped]


def _skip(job: Job) -> bool:
    """Let an earlier result answer the search, if one does."""
    search, place = job.search, job.place
    for file, old in list(place.earlier.items()):
        if not search.is_answered_by(old) or (search.keeps_proofs and not _has_its_proofs(old, place)):
            continue
        if old.witness:
            checked = _verify_witness(old)
            if checked.failed:
                place.reject(file)
                continue
            if checked.unchecked and not written_by_this_code(old):
                continue
        job.entry.result, job.entry.skipped = old, True
        if search.relabel(old) or file != place.path:
            _save(job)
        return True
    return False


def _has_its_proofs(old: Result, place: Destination) -> bool:
    return not old.refutations or (written_by_this_code(old) and place.has_proofs_of(old))


def _verify_witness(old: Result) -> Verification:
    """`verify` is shown the witness and its values, without the noes, whose proofs may take long to replay."""
    objective = old.objective and replace(old.objective, optimal=False)
    alone = replace(old, none_on=[], objective=objective, proof=None, refutations=[], proof_folder=None)
    return verify(alone)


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
        job.place.save(job.entry.result)
        job.entry.unsaved = ""
    except NotSaved as error:
        job.entry.unsaved = str(error)
    job.entry.remark = "; ".join(job.place.remarks)
