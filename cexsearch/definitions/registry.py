"""What the registry records about a name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from cexsearch.model.findings import Finding

Definition = Callable[..., Finding]
Parameter = Literal["count", "length", "fraction", "set", "tree", "class"]


@dataclass(frozen=True)
class Property:
    """A name of the query language.

    Searches rely on the invariances and on the bound, so a wrong one gives a false `none`.
    tests/test_definitions.py checks them all by brute force.
    """

    define: Definition
    #: For a number: an upper bound, given the numbers of points and concepts. None for yes or no.
    most: Callable[[int, int], int] | None = None
    #: What follows the name in brackets, as (name, type) pairs.
    parameters: tuple[tuple[str, Parameter], ...] = ()
    #: Whether the name also has a meaning without its parameters.
    bare: bool = False
    #: Unchanged when a point is flipped.
    flips: bool = False
    #: +1 if adding concepts never lowers it (or makes it false), -1 if that never raises it, else 0.
    trend: int = 0
    #: Unchanged when a point is repeated.
    repeats: bool = False
    #: For a number that never grows in a trace: how many points suffice to show that it is at least k.
    span: Callable[[int], int] | None = None
    #: Whether the definition takes `solve`, to decide a small formula of its own.
    states_cnf: bool = False

    @property
    def name(self) -> str:
        return self.define.__name__

    @property
    def kind(self) -> Literal["bool", "number"]:
        return "number" if self.most else "bool"

    @property
    def signature(self) -> str:
        return self.name + (f"({', '.join(name for name, _ in self.parameters)})" if self.parameters else "")

    @property
    def meaning(self) -> str:
        """The first paragraph of the definition's docstring."""
        return " ".join((self.define.__doc__ or "").split("\n\n")[0].split())


REGISTRY: dict[str, Property] = {}


def register(**facts: Any) -> Callable[[Definition], Definition]:
    """Make a function of a class a name of the query language. The facts are fields of `Property`."""

    def add(define: Definition) -> Definition:
        REGISTRY[define.__name__] = Property(define, **facts)
        return define

    return add


def log2(count: int) -> int:
    """Rounded down."""
    return count.bit_length() - 1
