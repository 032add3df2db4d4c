"""Stand-ins for modules that only a worker imports.

A task is a function at the top of a module. Where that module is slow to import, the caller writes

    if TYPE_CHECKING:
        from cexsearch.search import complete
    else:
        complete = InWorker("cexsearch.search.complete")

and mypy checks `crew.call(complete.survey, problem)` against the real function.
"""

from importlib import import_module
from typing import Any, NamedTuple


class _Function(NamedTuple):
    """Its module is imported by the process that calls it."""

    module: str
    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return getattr(import_module(self.module), self.name)(*args, **kwargs)


class InWorker:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> _Function:
        if name.startswith("_"):  # asked by tools that inspect objects
            raise AttributeError(name)
        return _Function(self._module, name)
