"""New variables, and a limit on how large a formula may grow."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count

from cexsearch.model.formulas import TooManyAtoms

#: The most steps in writing one formula.
MAX_STEPS = 60_000
#: The names of new variables start with this, and nobody else's do.
PREFIX = "q."

_counters: ContextVar[tuple[Iterator[int], Iterator[int]]] = ContextVar("counters")


@contextmanager
def writing() -> Iterator[None]:
    """Around the writing of one formula. It is the same, name for name, whatever was written before it."""
    token = _counters.set((count(), count()))
    try:
        yield
    finally:
        _counters.reset(token)


def fresh() -> str:
    return f"{PREFIX}{next(_counters.get()[0])}"


def spend() -> None:
    if next(_counters.get()[1]) > MAX_STEPS:
        raise TooManyAtoms
