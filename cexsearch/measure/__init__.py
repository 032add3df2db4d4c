"""Values with certificates for given classes: by a fast evaluator, where the plain definition is too slow."""

from typing import Any

from cexsearch.model.classes import ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.properties import REGISTRY
from cexsearch.solve.sat import model_of

__all__ = ["measure"]


def measure(name: str, H: ConceptClass, args: tuple[Any, ...] = ()) -> Finding:
    """The value of a name of the registry on H. `args` are its parameters, as its definition takes them."""
    entry = REGISTRY[name]
    return entry.define(H, *args, solve=model_of) if entry.states_cnf else entry.define(H, *args)
