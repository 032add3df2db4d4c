"""Plain evaluators of library entries, for where the text is too slow to evaluate or gives no certificate.

Each has the name and the parameters of its entry, and the tests compare it with the entry's text.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from cexsearch.check.plain.cnf import Solve
from cexsearch.language.entries import namesakes
from cexsearch.model.findings import Finding
from cexsearch.model.words import FiniteClass, WordClass

#: The module of this package that evaluates each name.
PLAIN = namesakes(__path__[0])


@cache
def evaluator(name: str) -> Callable[..., Finding]:
    function: Callable[..., Finding] = getattr(import_module(f"{__name__}.{PLAIN[name]}"), name)
    return function


def states_a_formula(name: str) -> bool:
    """Whether it takes `solve`, to decide a small formula of its own."""
    code = evaluator(name).__code__
    return "solve" in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def plain(name: str, H: FiniteClass, args: tuple[Any, ...], solve: Solve) -> Finding | None:
    """None if the entry has no evaluator here."""
    if isinstance(H, WordClass):
        from cexsearch.check import words

        return words.plain(name, H, args, solve)
    if name not in PLAIN:
        return None
    return evaluator(name)(H, *args, solve=solve) if states_a_formula(name) else evaluator(name)(H, *args)
