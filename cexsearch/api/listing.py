"""`enumerate_classes` and `count`."""

import weakref
from collections.abc import Callable, Generator, Iterator, Mapping
from typing import Any

from cexsearch.api import options
from cexsearch.api.names import Definitions, Files, Names
from cexsearch.language.needs import fewest_points
from cexsearch.language.parse import parse_query
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.words import FiniteClass, kind_of
from cexsearch.search import tasks
from cexsearch.workers.crew import Crew

EQUIVALENCES = ("nothing", "renaming", "flips")


class Listing(Iterator[FiniteClass]):
    """The classes that satisfy a query, as they are found. `count` says how many there have been, and
    `complete` whether that is all. A listing that is cut short raises `Undecided`, and does not just end."""

    def __init__(
        self,
        query: str,
        points: int,
        *,
        up_to: str = "renaming",
        labels: int | None = None,
        partial: bool = False,
        timeout: float | None = None,
        params: Mapping[str, Any] | None = None,
        define: Definitions | None = None,
        use: Files | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        if up_to not in EQUIVALENCES:
            raise InputError(f"up_to must be one of {', '.join(EQUIVALENCES)}, not {up_to!r}")
        names, n = Names(define, params, use=use, kind=kind_of(labels, partial)), options.one_count(points)
        node = parse_query(query, names.context)
        fewest_points(node, n, names.context.kind)
        self.assumptions = names.assumptions([node], [n])
        self.count, self.complete = 0, False
        self._task, self._crew = (node, n, up_to), (1, options.seconds(timeout), names.answer)
        self._progress = progress
        # The generator must not keep this alive, so that dropping a listing stops its worker at once.
        self._classes: Generator[FiniteClass, None, None] = (
            H for batch in Listing._batches(weakref.proxy(self), False) for H in batch
        )

    def _batches(self, counting: bool) -> Iterator[Any]:
        progress = self._progress
        with Crew(*self._crew, progress and (lambda: progress(f"{self.count:,} so far"))) as crew:
            yield from crew.stream(tasks.enumeration.batches, *self._task, counting)
        self.complete = True

    def __next__(self) -> FiniteClass:
        H = next(self._classes)
        self.count += 1
        return H

    def total(self) -> int:
        """Count them all, which is quicker than listing them."""
        self.count = 0
        try:
            for more in self._batches(True):
                self.count += more
        except Undecided as why:
            raise Undecided(f"{why}, with {self.count} counted") from None
        return self.count

    def close(self) -> None:
        """Stop the worker of a listing that is not wanted to the end."""
        self._classes.close()


def enumerate_classes(query: str, points: int, **choices: Any) -> Listing:
    """An iterator over the classes that satisfy the query, one of each kind `up_to` "nothing", "renaming" (the
    default) or "flips". Other options: `labels`, `partial`, `timeout`, `params`, `define`."""
    return Listing(query, points, **choices)


def count(query: str, points: int, **choices: Any) -> int:
    """How many classes `enumerate_classes` gives. A count that is cut short raises `Undecided`."""
    return Listing(query, points, **choices).total()
