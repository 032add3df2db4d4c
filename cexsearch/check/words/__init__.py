"""Plain evaluators for classes of words. As in `check.plain`, each has the name and the parameters of its entry."""

from typing import Any

from cexsearch.check.plain.cnf import Solve
from cexsearch.check.words import disambiguation, shattering, teaching
from cexsearch.model.findings import Finding
from cexsearch.model.words import WordClass

_EVALUATORS = {**shattering.EVALUATORS, **teaching.EVALUATORS, **disambiguation.EVALUATORS}


def plain(name: str, H: WordClass, args: tuple[Any, ...], solve: Solve) -> Finding | None:
    """None if only the entry's text can say."""
    if name in teaching.WITH_A_FORMULA:
        return teaching.WITH_A_FORMULA[name](H, solve)
    return _EVALUATORS[name](H, *args) if name in _EVALUATORS else None
