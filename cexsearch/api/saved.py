"""`verify`: checking results again, with no solver."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cexsearch.api.names import Definitions, Names
from cexsearch.check import results as checker
from cexsearch.check.results import Verdict
from cexsearch.files import results
from cexsearch.model.errors import InputError
from cexsearch.model.results import Result

Saved = Result | dict[str, Any] | str | os.PathLike[str]


@dataclass
class Verification:
    """True if nothing failed."""

    verdicts: dict[str, Verdict]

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
        lines += [f"verified {name}: {why}" for name, why in self.verified.items() if len(self.verdicts) <= 5]
        counts = (
            f"{len(self.verified)} verified, {len(self.failed)} failed, {len(self.unchecked)} not re-checked"
        )
        return "\n".join([*lines, counts])


def verify(*saved: Saved, define: Definitions | None = None) -> Verification:
    """Check results, result files, or folders of them. `define` supplies Python predicates again."""
    names, verdicts = Names(define, None), {}
    for name, result, folder in _results(saved):
        if isinstance(result, InputError):
            verdicts[name] = Verdict("failed", str(result))
        else:
            kept = folder and result.proof_folder and folder / Path(result.proof_folder).name
            opened = partial(results.open_proof, kept) if kept and os.path.isdir(kept) else None
            verdicts[name] = checker.verify(result, names.answer, names.functions, opened)
    return Verification(verdicts)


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
