"""Checks the `certificates` of a saved result, in their JSON form.

A certificate shows one side of a value: a shattered set, say, but not that none is larger. The value itself is
checked apart, by its definition. These checks share no logic with the code that finds certificates.
"""

import inspect
import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from cexsearch.model.errors import Undecided
from cexsearch.model.words import FiniteClass, WordClass

Check = Callable[..., bool]

#: For a finite class, by the name, the keys of the certificate, and whether the class is one of words.
#: Every module of this package may add to it.
CHECKS: dict[tuple[str, frozenset[str], bool], Check] = {}


class Call(NamedTuple):
    """A name on a class, with its parameters and its recorded value."""

    name: str
    H: Any
    args: tuple[Any, ...]
    value: Any


def holds(call: Call, certificate: dict[str, Any]) -> bool:
    """Raises `Undecided` for a certificate that has no check, or is too costly."""
    if not isinstance(call.H, FiniteClass):
        from cexsearch.infinite.check import evidence

        return evidence.holds(call, certificate)
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    check = CHECKS.get((call.name, frozenset(certificate.keys()), isinstance(call.H, WordClass)))
    if check is None:
        raise Undecided(f"there is no check for `{call.name}` with the keys {', '.join(certificate)}")
    return check(call, **certificate)


def checks(*names: str, of_words: bool = False) -> Callable[[Check], Check]:
    """Register a check for these names. Its parameters are the call, and then the certificate's keys."""

    def register(check: Check) -> Check:
        _, *keys = inspect.signature(check).parameters
        for name in names:
            CHECKS[name, frozenset(keys), of_words] = check
        return check

    return register
