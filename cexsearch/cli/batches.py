"""`run` and `report`."""

import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

import cexsearch
from cexsearch.cli import terminal
from cexsearch.cli.status import BAD_INPUT, DECIDED, FAILED, UNKNOWN
from cexsearch.cli.streams import note, terminal_size
from cexsearch.model.errors import Interrupted, NotSaved
from cexsearch.show.text import printable

if TYPE_CHECKING:
    from cexsearch.batch.record import Run

#: The most rows of the live table for searches that have ended, and for those under way.
ENDED, UNDER_WAY = 6, 10


class Table:
    """Progress on standard error: redrawn in place on a terminal, and a line for each search in a log."""

    def __init__(self) -> None:
        self._live, self._start = sys.stderr.isatty(), time.monotonic()
        self._due, self._height, self._logged = terminal.LIVE if self._live else terminal.QUIET, 0, 0

    def update(self, run: "Run") -> None:
        elapsed = time.monotonic() - self._start
        if not self._live:
            self._write([entry.row(run.width) for entry in run.ended[self._logged :]])
            self._logged = len(run.ended)
        if elapsed >= self._due:
            self._due = elapsed + (terminal.LIVE if self._live else terminal.LOGGED)
            ended = [entry.row(run.width) for entry in run.ended[-ENDED:] if self._live]
            self._write([*ended, *self._under_way(run), f"[{elapsed:.0f} s] {self._state(run)}"])

    def _state(self, run: "Run") -> str:
        if run.waiting:
            return f"waiting for another run to finish with {run.folder}"
        return f"{len(run)} of {len(run.entries)} done: {run.counts()}"

    def _under_way(self, run: "Run") -> list[str]:
        doing, width, now = run.doing.copy(), run.width, time.monotonic()
        rows = [(entry.label, *doing[entry.file]) for entry in run.entries if entry.file in doing]
        return [f"{label:{width}}  ...      {now - t:7.0f} s  {what}" for label, t, what in rows[:UNDER_WAY]]

    def _write(self, lines: list[str]) -> None:
        lines = [printable(line).replace("\n", " ") for line in lines]
        wipe = f"\r\033[{self._height}A\033[J" if self._height else ""
        if self._live:
            columns, rows = terminal_size()
            lines = [line[: columns - 1] for line in lines[-max(1, rows - 1) :]]
            self._height = len(lines)
        note(wipe + "".join(f"{line}\n" for line in lines), end="")

    def clear(self) -> None:
        self._write([])


def run(args: Namespace) -> int:
    table = Table()
    try:
        try:
            done = cexsearch.run(
                args.file, args.out, jobs=args.jobs, scheduler=args.scheduler, progress=table.update
            )
        finally:
            table.clear()
    except (Interrupted, NotSaved) as stop:
        terminal.show(stop.result, args)
        raise
    terminal.show(done, args)
    errors = [f"error: question {entry.label!r}: {entry.error}" for entry in done.entries if entry.error]
    for line in [*errors, *(f"{label}: {why}" for label, why in done.failed.items())]:
        note(printable(line))
    return BAD_INPUT if errors else FAILED if done.failed else DECIDED if done.settled else UNKNOWN


def report(args: Namespace) -> int:
    print(printable(str(cexsearch.report(args.folder, args.out))))
    return DECIDED
