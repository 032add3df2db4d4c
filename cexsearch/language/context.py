"""What a query may use besides the built-in names."""

import keyword
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from cexsearch.language.calls import BUILT_IN
from cexsearch.model.arithmetic import TooLarge, exact
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import NAMED_FAMILIES, Family

AGGREGATES = {"all": "all", "any": "any", "sum": "sum", "min": "least", "max": "greatest"}
RESERVED = ("H", "X", "N")
NAMES = frozenset({*BUILT_IN, *AGGREGATES, *RESERVED, *NAMED_FAMILIES, "load", "truncate", "range", "set"})


@dataclass
class Context:
    #: Expressions (text), and Python predicates (as `Predicate`), by name.
    definitions: Mapping[str, Any] = field(default_factory=dict)
    #: Numbers and classes, by name.
    params: Mapping[str, Any] = field(default_factory=dict)
    #: Reads the file of a `load`.
    read: Callable[[str], ConceptClass | Family] | None = None

    def __post_init__(self) -> None:
        for name in (*self.definitions, *self.params):
            if not (isinstance(name, str) and name.isidentifier()) or keyword.iskeyword(name):
                raise InputError(f"{name!r} cannot be a name; use letters, digits and underscores")
            if name in NAMES:
                raise InputError(f"`{name}` already has a meaning; choose another name")
            if name in self.definitions and name in self.params:
                raise InputError(f"`{name}` is both a definition and a parameter")
        self.params = {name: _parameter(name, value) for name, value in self.params.items()}


def _parameter(name: str, value: Any) -> Any:
    if isinstance(value, bool | ConceptClass | Family):
        return value
    try:
        if isinstance(value, Integral):
            return exact("/", int(value), 1)
        if isinstance(value, Real) or (isinstance(value, str) and "e" not in value.lower()):
            return exact("/", Fraction(str(value)), 1)  # 0.1 is one tenth
    except TooLarge as error:
        raise InputError(f"the parameter {name}: {error}") from None
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(
        f'the parameter {name} must be a number, a fraction such as "1/3", or a class, not {value!r:.40}'
    )
