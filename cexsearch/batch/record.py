"""What has become of each search of a run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from cexsearch.model.results import Result
from cexsearch.show import runs, text

#: The most files that are named, of those that no question wrote.
MAX_STRAYS = 5

LABEL_WIDTH = 44


@dataclass
class Entry:
    label: str
    file: str
    result: Result | None = None
    #: The result is from an earlier run.
    skipped: bool = False
    #: A fault in the question that showed only during its search, and why its result is not on the disk.
    error: str = ""
    unsaved: str = ""
    remark: str = ""

    def row(self, width: int) -> str:
        if not (result := self.result):
            return f"{self.label:{width}}  not run"
        when = "earlier" if self.skipped else f"{result.seconds:.2f} s"
        notes = [runs.disappointment(result).upper(), "NOT SAVED" if self.unsaved else "", self.remark]
        words = "; ".join(filter(None, [runs.gist(result), *notes]))
        return text.printable(f"{self.label:{width}}  {result.status:7}  {when:>9}  {words}")


@dataclass(repr=False, eq=False)
class Run(Mapping[str, Result]):
    """The results, by their labels, such as "teaching-gap d=2". It is true if `ok`."""

    folder: Path
    entries: list[Entry]
    #: For the file of each search under way: when it began, by `time.monotonic`, and what it is doing.
    doing: dict[str, tuple[float, str]] = field(default_factory=dict)
    #: The entries that were searched, in the order that they ended.
    ended: list[Entry] = field(default_factory=list)
    waiting: bool = False
    #: The .json files in the folder that belong to no search.
    strays: list[str] = field(default_factory=list)

    @property
    def results(self) -> dict[str, Result]:
        return {entry.label: entry.result for entry in self.entries if entry.result}

    @property
    def failed(self) -> dict[str, str]:
        """The searches that went against their expectations."""
        return {label: why for label, result in self.results.items() if (why := runs.disappointment(result))}

    @property
    def settled(self) -> bool:
        return all(entry.result and entry.result.settled for entry in self.entries)

    @property
    def ok(self) -> bool:
        """Every search is settled, and none went against its expectation."""
        return self.settled and not self.failed

    @cached_property
    def width(self) -> int:
        return min(LABEL_WIDTH, max(len(entry.label) for entry in self.entries))

    def counts(self) -> str:
        counts = runs.tally(self.results.values())
        return ", ".join(f"{count} {what}" for what, count in counts.items())

    def to_json(self) -> dict[str, Any]:
        entries = [
            vars(entry) | {"result": entry.result and entry.result.to_json()} for entry in self.entries
        ]
        return {"folder": str(self.folder), "ok": self.ok, "failed": self.failed, "searches": entries}

    def __getitem__(self, label: str) -> Result:
        if (result := self._by_label[label].result) is None:
            raise KeyError(label)
        return result

    @cached_property
    def _by_label(self) -> dict[str, Entry]:
        return {entry.label: entry for entry in self.entries}

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        width, total, skipped = self.width, len(self.entries), sum(entry.skipped for entry in self.entries)
        lines = [entry.row(width) for entry in self.entries]
        searches = "1 search" if total == 1 else f"{total:,} searches"
        summary = f"{searches}: {self.counts()}"
        if len(self) < total:
            summary += f", {total - len(self)} not run"
        if skipped:
            summary += f"; {skipped} skipped, as answered earlier"
        lines += ["", summary, f"results in {self.folder}"]
        if self.strays:
            strays = ", ".join(self.strays[:MAX_STRAYS])
            if len(self.strays) > MAX_STRAYS:
                strays += f" and {len(self.strays) - MAX_STRAYS} more"
            lines.append(f"also there, and not from these questions: {strays}")
        return text.printable("\n".join(lines))
