"""`to_lean`: a result as a theorem of Lean 4."""

import os
from typing import TYPE_CHECKING

from cexsearch.api.saved import Saved
from cexsearch.files import replacing, results
from cexsearch.model.results import Result
from cexsearch.workers.crew import Crew
from cexsearch.workers.tasks import InWorker

if TYPE_CHECKING:
    from cexsearch.lean import document
else:
    document = InWorker("cexsearch.lean.document")

#: For finding the values that the proof supplies, which may take a solver.
MAX_SECONDS = 300


def to_lean(saved: Saved, path: str | os.PathLike[str] | None = None) -> str:
    """The text of a Lean file which proves that the witness of a result, or of a result file, satisfies its query.

    With a `path` it is written there too. A different file of that name is kept beside it.
    """
    if isinstance(saved, Result | dict):
        result = Result.from_json(saved.to_json() if isinstance(saved, Result) else saved)
    else:
        result = results.read(saved)
        replacing.refuse_inputs([path] if path else [], [saved])
    with Crew(1, MAX_SECONDS) as crew:
        export = crew.call(document.export, result)
    if path is not None:
        replacing.say(replacing.write(path, export.text.encode()))
    for remark in export.remarks:
        replacing.say(remark)
    return export.text
