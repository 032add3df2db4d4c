"""Building each gate of a hand-written encoding once."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from cexsearch.encoders.universes import Universe

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U", bound=Universe)


def shared(build: Callable[Concatenate[U, P], T]) -> Callable[Concatenate[U, P], T]:
    @wraps(build)
    def cached(universe: U, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (found := universe.known.get((build, args))) is None:
            found = universe.known[build, args] = build(universe, *args, **kwargs)
        return cast(T, found)

    return cached
