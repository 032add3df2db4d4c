"""`verify`: checking results again."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cexsearch.api import options
from cexsearch.api.audit import Audit, Means, Verdict
from cexsearch.api.names import Definitions, Names
from cexsearch.files import results
from cexsearch.model.errors import InputError
from cexsearch.model.results import Result

#: Among more results than this, those that are verified are only counted.
MAX_LISTED = 5

Saved = Result | dict[str, Any] | str | os.PathLike[str]


@dataclass
class Verification:
    """True if nothing failed."""

    verdicts: dict[str, Verdict]
    #: Why a check or a search was given up, if one was.
    cause: str | None = None

    def _with(self, outcome: str) -> dict[str, str]:
        return {name: verdict.why for name, verdict in self.verdicts.items() if verdict.outcome == outcome}

    @property
    def verified(self) -> dict[str, str]:
        return self._with("verified")

    @property
    def failed(self) -> dict[str, str]:
        return self._with("failed")

    @property
    def unchecked(self) -> dict[str, str]:
        return self._with("unchecked")

    @property
    def ok(self) -> bool:
        return not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = [f"FAILED {name}: {why}" for name, why in self.failed.items()]
        lines += [f"not re-checked {name}: {why}" for name, why in self.unchecked.items()]
        if len(self.verdicts) <= MAX_LISTED:
            lines += [f"verified {name}: {why}" for name, why in self.verified.items()]
        counts = (
            f"{len(self.verified)} verified, {len(self.failed)} failed, {len(self.unchecked)} not re-checked"
        )
        return "\n".join([*lines, counts])


def verify(
    *saved: Saved,
    define: Definitions | None = None,
    search: bool = False,
    timeout: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> Verification:
    """Check results, result files, or folders of them. `define` supplies Python predicates again, `search` runs
    again each search whose "no" has no kept proof, and `timeout` is for the whole call."""
    doing = ""

    def tick() -> None:
        if progress:
            progress(doing)

    means = Means(Names(define, None), options.seconds(timeout), tick)
    verdicts, audits = dict[str, Verdict](), dict[str, Audit]()
    for name, result, folder in _results(saved):
        if isinstance(result, InputError):
            verdicts[name] = Verdict("failed", str(result))
        else:
            audits[name] = Audit(result, folder, means)
    # What was quick to find comes first, and searches last, so that a timeout leaves the least unchecked.
    in_turn = sorted(audits, key=lambda name: audits[name].result.seconds)
    for name in in_turn:
        doing = f"checking {name}"
        tick()
        audits[name].check_evidence()
    if search:
        for name in in_turn:
            doing = f"searching again for {name}"
            audits[name].search_again()
    verdicts |= {name: audit.verdict() for name, audit in audits.items()}
    return Verification(verdicts, means.cause)


def _results(saved: tuple[Saved, ...]) -> Iterator[tuple[str, Result | InputError, Path | None]]:
    for i, item in enumerate(saved, 1):
        if isinstance(item, Result | dict):
            yield f"result {i}", Result.from_json(item.to_json() if isinstance(item, Result) else item), None
        elif not (path := Path(item)).is_dir():
            yield str(path), results.read(path), path.parent
        elif not (files := sorted(path.rglob("*.json"))):
            raise InputError(f"there is no .json result in {path}")
        else:
            for file in files:
                try:
                    yield str(file), results.read(file), file.parent
                except InputError as error:
                    yield str(file), error, None
