"""From inside a worker, call a Python predicate in the process that owns it."""

from typing import Any

from cexsearch.model.classes import ConceptClass

pipe: Any = None


def ask(name: str, H: ConceptClass) -> Any:
    pipe.send(("ask", (name, H)))
    return pipe.recv()
