"""Direct encodings, by name. They are optional: a name that has none is searched by refinement."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from cexsearch.encoders.amounts import Sum
from cexsearch.encoders.circuit import Clause, Unencodable
from cexsearch.encoders.universes import Listed, Universe

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U", bound=Universe)

#: For a yes-or-no name, (universe, parameters...) to its literal. For a number, (universe, k) to "at least k".
LITERALS: dict[str, Callable[..., int]] = {}
#: A number as a sum, from the universe.
SUMS: dict[str, Callable[[Universe], Sum]] = {}
#: (universe, k) to clauses, with variables of their own, that can be satisfied exactly when it is at most k.
AT_MOST: dict[str, Callable[[Listed, int], list[Clause]]] = {}
#: A number that is the largest value of another over the nonempty subclasses.
LARGEST_OF = {"rtd": "td_min", "degeneracy": "min_degree"}


def into(table: dict[str, Any]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def add(encode: Callable[P, T]) -> Callable[P, T]:
        table[encode.__name__] = encode
        return encode

    return add


def shared(build: Callable[Concatenate[U, P], T]) -> Callable[Concatenate[U, P], T]:
    """Build each gate once for a universe."""

    @wraps(build)
    def cached(universe: U, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (found := universe.known.get((build, args))) is None:
            found = universe.known[build, args] = build(universe, *args, **kwargs)
        return cast(T, found)

    return cached


def listed(universe: Universe) -> Listed:
    """For encodings that go through the possible concepts."""
    if not isinstance(universe, Listed):
        raise Unencodable
    return universe
