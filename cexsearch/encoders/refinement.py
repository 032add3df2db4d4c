"""Literals with no clauses behind them. Each wrong candidate is answered with a clause that excludes it, and
as much else as monotonicity allows."""

from collections.abc import Callable, Sequence
from functools import partial

from cexsearch.encoders.circuit import Model
from cexsearch.encoders.moves import Move, move_class, orbit
from cexsearch.encoders.universes import Listed, Universe
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

#: The most concepts tried when a candidate is grown.
MAX_GROWTH = 300
#: The most literals in the symmetric copies of one clause.
MAX_COPIES = 6_000

Truth = Callable[[ConceptClass], bool]
#: Given concepts on which a statement has some truth value, more concepts on which it has the same.
Grow = Callable[[set[int]], set[int]]


def checked(U: Universe, lemmas: Callable[[bool, Model], list[list[int]]]) -> int:
    """A literal about U. `lemmas(claim, model)` is its check, for a model in which it is `claim`."""
    c = U.c
    read = {literal for guard, h in U.lines for literal in (guard, *(() if isinstance(h, int) else h))}
    # A check reads the class from the model, so these must have their true values there.
    both_ways = [[literal, -literal] for literal in read if not c.is_free(literal)]
    literal = c.ruled(lambda: both_ways, lambda: both_ways)
    c.checks |= {literal: partial(lemmas, True), -literal: partial(lemmas, False)}
    return literal


def oracle(
    U: Universe, truth: Truth, trend: int = 0, moves: Sequence[Move] = (), grow: Grow | None = None
) -> int:
    """A literal for any statement about the class, given its trend and moves that leave it unchanged."""

    def lemmas(claim: bool, model: Model) -> list[list[int]]:
        def wrong(masks: set[int]) -> bool:
            try:
                return bool(masks) and truth(ConceptClass.from_masks(masks, U.n)) != claim
            except (
                InputError
            ):  # undefined here, so the query does not look at it; if it does, the checker says so
                return False

        masks = set(U.decode(model))
        if not wrong(masks):
            return []
        if trend == 0:
            return [[*(-U.has(h) for h in masks), *U.beyond(masks)]]
        if claim == (trend < 0):  # every larger class is wrong too
            for h in sorted(masks):
                if wrong(masks - {h}):
                    masks.remove(h)
            return [[-U.has(h) for h in copy] for copy in _copies(U, masks, moves, len(masks))]
        if grow and claim:
            masks = grow(masks)
        elif isinstance(U, Listed):
            for h in [h for h in U.members if h not in masks][:MAX_GROWTH]:
                if wrong(masks | {h}):
                    masks.add(h)
        return [U.beyond(set(copy)) for copy in _copies(U, masks, moves, len(U.rows))]

    return checked(U, lemmas)


def _copies(U: Universe, masks: set[int], moves: Sequence[Move], length: int) -> list[frozenset[int]]:
    usable = moves if isinstance(U, Listed) and not U.group else ()
    return orbit(frozenset(masks), usable, move_class, max(1, MAX_COPIES // length))
