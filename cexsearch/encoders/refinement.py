"""Literals with no clauses behind them. Each wrong candidate is answered with a clause that excludes it, and
as much else as monotonicity allows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from cexsearch.check.evaluate import Evaluator
from cexsearch.check.instances import ALONE, LARGER, SMALLER, Instance, Truth, confirm_classes
from cexsearch.encoders.circuit import Check, Circuit, Literal, Model
from cexsearch.encoders.universes import Listed, Mask, Universe
from cexsearch.language.tree import FALLS
from cexsearch.language.values import Concepts
from cexsearch.model.classes import points_of
from cexsearch.model.errors import InputError
from cexsearch.model.moves import Move, move_class, orbit

#: The most concepts tried when a candidate is grown.
MAX_GROWTH = 300
#: The most literals in the symmetric copies of one clause.
MAX_COPIES = 6_000
#: A clause against a single class gets no copies at first, as the formula's symmetry breaking mostly excludes them
#: already. After this many it evidently does not. Copies then come, if the classes are few enough to be run through.
WITHOUT_COPIES, FEW_CONCEPTS = 600, 16

#: Given concepts on which a statement has some truth value, more concepts on which it has the same.
Grow = Callable[[set[Mask]], set[Mask]]


def literals_in(U: Universe) -> list[Literal]:
    """Those that say what the class is."""
    return [literal for guard, h in U.lines for literal in (guard, *(() if isinstance(h, int) else h))]


def with_check(c: Circuit, inputs: Callable[[], Iterable[Literal]], check: Check) -> Literal:
    """A literal with a check, which reads these inputs from the model."""

    def both_ways() -> list[list[Literal]]:
        """So that the inputs have their true values there."""
        return [[literal, -literal] for literal in sorted(set(inputs())) if not c.is_free(literal)]

    literal = c.ruled(both_ways, both_ways)
    c.checks |= {literal: check, -literal: check}
    return literal


@lru_cache(maxsize=1 << 16)
def concept_of(mask: Mask) -> frozenset[Mask]:
    return frozenset(points_of(mask))


def class_of(masks: Iterable[Mask], n: int) -> Concepts:
    return Concepts(map(concept_of, masks), n)


def oracle(
    U: Universe,
    truth: Truth,
    trend: int | None = None,
    moves: Callable[[], Sequence[Move]] = tuple,
    grow: Grow | None = None,
    plainly: Callable[[Evaluator], Truth] | None = None,
) -> Literal:
    """A literal for any statement about the class, given its trend and moves that leave it unchanged. The search
    goes by `truth`, and the checker by `plainly(checker)`. Without that, `truth` must be the checker's own code."""
    check = _OnClasses(U, truth, trend, cache(moves), grow, plainly or (lambda _: truth))
    return with_check(U.c, partial(literals_in, U), check)


@dataclass
class _OnClasses:
    U: Universe
    truth: Truth
    trend: int | None
    moves: Callable[[], Sequence[Move]]
    grow: Grow | None
    plainly: Callable[[Evaluator], Truth]
    #: How many classes have been excluded one at a time.
    excluded: int = 0

    def objections(self, claim: bool, model: Model) -> list[Instance]:
        U = self.U

        def wrong(masks: set[Mask]) -> bool:
            try:
                return self.truth(class_of(masks, U.n)) != claim
            except InputError:
                # Undefined here, so the query does not look at it. If it does, the checker says so.
                return False

        masks = set(U.decode(model))
        if not wrong(masks):
            return []
        if not (self.trend and masks):
            is_worth_copying = self.excluded >= WITHOUT_COPIES and len(U.lines) <= FEW_CONCEPTS
            self.excluded += 1
            return [self._instance(masks, ALONE, self.moves() if is_worth_copying else ())]
        if claim == (self.trend == FALLS):  # every larger class is wrong too
            for h in sorted(masks):
                if len(masks) > 1 and wrong(masks - {h}):
                    masks.remove(h)
            return [self._instance(masks, LARGER, self.moves())]
        # Every smaller class is wrong too.
        if self.grow:
            masks = self.grow(masks)
        elif isinstance(U, Listed):
            for h in [h for h in U.members if h not in masks][:MAX_GROWTH]:
                if wrong(masks | {h}):
                    masks.add(h)
        return [self._instance(masks, SMALLER, self.moves())]

    def _instance(self, masks: set[Mask], reach: str, moves: Sequence[Move]) -> Instance:
        copies = _copies(self.U, masks, moves, len(masks) if reach == LARGER else len(self.U.lines))
        return {
            "classes": list(map(list, copies)),
            "reach": reach,
            "moves": [[list(move.images), move.flips] for move in moves] if len(copies) > 1 else [],
        }

    def confirm(self, claim: bool, instance: Instance, checker: Evaluator) -> None:
        confirm_classes(instance, self.U.n, claim, self.plainly(checker), self.trend, self.moves)

    def clauses(self, claim: bool, instance: Instance) -> list[list[Literal]]:
        """For each class: the unknown one lacks a concept of it, or has one beyond it, or does one of the two."""
        U, classes = self.U, instance["classes"]
        if instance["reach"] == LARGER:
            return [[-U.has(h) for h in masks] for masks in classes]
        if instance["reach"] == SMALLER:
            return [U.beyond(set(masks)) for masks in classes]
        return [[*(-U.has(h) for h in sorted(masks)), *U.beyond(set(masks))] for masks in classes]


def _copies(U: Universe, masks: set[Mask], moves: Sequence[Move], length: int) -> list[frozenset[Mask]]:
    usable = moves if isinstance(U, Listed) and not U.group else ()
    return orbit(frozenset(masks), usable, move_class, max(1, MAX_COPIES // max(1, length)))
