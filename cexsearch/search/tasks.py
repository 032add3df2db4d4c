"""The modules whose functions run in workers. The process that directs a search does not import them."""

from typing import TYPE_CHECKING

from cexsearch.workers.tasks import InWorker

__all__ = [
    "complete",
    "declared",
    "defined",
    "enumeration",
    "exports",
    "hunt",
    "recheck",
    "synthesis",
    "values",
    "witness",
]

if TYPE_CHECKING:
    from cexsearch.infinite.search import synthesis
    from cexsearch.search import (
        complete,
        declared,
        defined,
        enumeration,
        exports,
        hunt,
        recheck,
        values,
        witness,
    )
else:
    complete = InWorker("cexsearch.search.complete")
    declared = InWorker("cexsearch.search.declared")
    defined = InWorker("cexsearch.search.defined")
    enumeration = InWorker("cexsearch.search.enumeration")
    exports = InWorker("cexsearch.search.exports")
    hunt = InWorker("cexsearch.search.hunt")
    recheck = InWorker("cexsearch.search.recheck")
    synthesis = InWorker("cexsearch.infinite.search.synthesis")
    values = InWorker("cexsearch.search.values")
    witness = InWorker("cexsearch.search.witness")
