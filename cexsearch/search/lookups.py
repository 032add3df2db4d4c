"""Values by the fastest means. This imports no encoder until a loop has to be solved."""

from typing import Any

from cexsearch.check.evaluate import Evaluator, Lookup
from cexsearch.check.turns import Env
from cexsearch.language.operators.loops import Exists
from cexsearch.measure import measure
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.words import FiniteClass
from cexsearch.workers.caller import ask


def fast_lookup(name: str, H: FiniteClass | Family, args: tuple[Any, ...]) -> Finding | None:
    if isinstance(H, Family):
        from cexsearch.infinite.check import families

        return families.value(H, name, args)
    return measure(name, H, args)


def fast_evaluator(lookup: Lookup = fast_lookup) -> Evaluator:
    def solver(statement: Exists, env: Env) -> Any:
        from cexsearch.search.solving import new_setting

        return new_setting(lookup).evaluator.solver(statement, env)  # type: ignore[misc]

    return Evaluator(lookup, ask, solver)
