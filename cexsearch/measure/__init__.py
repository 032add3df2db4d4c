"""Values with certificates for given classes: by a fast evaluator, where the plain definition is too slow.

A fast evaluator has the name, parameters, value and certificate keys of its plain definition, and shares no
logic with it.
"""

from collections.abc import Callable
from importlib import import_module
from math import comb
from typing import Any

from cexsearch.check.plain import plain
from cexsearch.language.entries import namesakes
from cexsearch.model.classes import ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.model.words import FiniteClass
from cexsearch.solve.sat import model_of

__all__ = ["measure"]

#: The module of this package that evaluates each name.
FAST = namesakes(__path__[0])

SMALL = 200  # entries of the 0/1 matrix
CHEAP = 300_000  # steps of a plain definition that take about as long as importing numpy


def measure(name: str, H: FiniteClass, args: tuple[Any, ...] = ()) -> Finding | None:
    """The value of a library name on H, with these parameters; None if only its text can say."""
    if isinstance(H, ConceptClass) and name in FAST and _gains(name, H) and not (name == "ues" and args):
        return fast(name)(H, *args)
    return plain(name, H, args, model_of)


def fast(name: str) -> Callable[..., Finding]:
    evaluator: Callable[..., Finding] = getattr(import_module(f"{__name__}.{FAST[name]}"), name)
    return evaluator


def _gains(name: str, H: ConceptClass) -> bool:
    if FAST[name] != "shattering":
        return H.points * len(H) > SMALL or max(H.points, len(H)) > 20
    width, height = (len(H), H.points) if name == "dual_vc" else (H.points, len(H))
    sets = sum(comb(width, k) for k in range(height.bit_length() + 1))
    return sets * height > CHEAP or (name == "maximal" and width > 12)


def measured(name: str, H: ConceptClass, args: tuple[Any, ...] = ()) -> Finding:
    """The same, for a name that has an evaluator."""
    finding = measure(name, H, args)
    assert finding is not None
    return finding
