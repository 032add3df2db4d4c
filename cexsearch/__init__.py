"""A counterexample finder for learning theory. docs/python.md describes these names.

Each is imported when it is first used, so that a command starts quickly and `verify` needs no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cexsearch.model import display as _display

__version__ = "0.1.0"

if TYPE_CHECKING:
    from cexsearch.api.analysis import analyze as analyze
    from cexsearch.api.encoding import encode as encode
    from cexsearch.api.listing import count as count
    from cexsearch.api.listing import enumerate_classes as enumerate_classes
    from cexsearch.api.names import predicate as predicate
    from cexsearch.api.questions import find as find
    from cexsearch.api.questions import refute as refute
    from cexsearch.api.saved import verify as verify
    from cexsearch.api.theorems import to_lean as to_lean
    from cexsearch.batch.comparing import compare as compare
    from cexsearch.batch.tabulating import table as table
    from cexsearch.model.classes import ConceptClass as ConceptClass
    from cexsearch.model.family import Family as Family
    from cexsearch.model.words import WordClass as WordClass

_HOMES = {
    "api.questions": ("find", "refute"),
    "api.analysis": ("analyze", "class_of"),
    "api.listing": ("count", "enumerate_classes"),
    "api.encoding": ("encode",),
    "api.names": ("predicate",),
    "api.saved": ("verify",),
    "api.theorems": ("to_lean",),
    "batch.run": ("run",),
    "batch.report": ("report",),
    "batch.comparing": ("compare",),
    "batch.tabulating": ("table",),
    "infinite.check.families": ("truncate",),
    "files.classes": ("load",),
    "files.saving": ("save",),
    "files.arrays": ("from_numpy", "to_numpy"),
    "show.reference": ("properties",),
    "model.classes": ("ConceptClass",),
    "model.words": ("WordClass",),
    "model.family": ("Family",),
    "infinite.grammar": ("Grammar",),
    "model.results": ("Result", "Analysis"),
    "model.errors": ("InputError", "InternalError", "Interrupted", "Undecided"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def _shown_by(item: object, usual: str) -> Any:
    return import_module(f"cexsearch.show.{getattr(item, 'shown_by', usual)}")


_display.as_text = lambda item: _shown_by(item, "text").describe(item)
_display.as_html = lambda item: _shown_by(item, "notebook").html(item)


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"module 'cexsearch' has no attribute {name!r}")
    from cexsearch.model.system import require_unix

    require_unix()
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"cexsearch.{module}"), name)
    return import_module(f"cexsearch.{name}")


def __dir__() -> list[str]:
    return [*__all__, "cpac", "learn"]
