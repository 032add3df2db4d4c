"""The moves that leave a query unchanged."""

from functools import cached_property
from typing import Any

from cexsearch.language.operators.logic import And, Not, conjuncts
from cexsearch.language.operators.sets import Subset
from cexsearch.language.tree import Const, H, Node
from cexsearch.language.types import POINT, Type
from cexsearch.model.classes import mask_of
from cexsearch.model.moves import Move, move_class, simple_moves
from cexsearch.model.trees import Tree
from cexsearch.passes.facts import Facts
from cexsearch.passes.flips import survives_flips
from cexsearch.passes.renaming import pinned


class Invariance:
    """What a statement in normal form allows, on n points."""

    def __init__(self, facts: Facts, query: Node, n: int) -> None:
        self.facts, self.query, self.n = facts, query, n
        constants = pinned(facts, query, n)
        self.renaming = constants is not None
        self._classes = [_masks(each) for each in constants or () if each.type.holds_concepts]
        self._others = [each for each in constants or () if not each.type.holds_concepts]
        #: A conjunct that compares H with a fixed class allows the flips that keep that class.
        self._compared = {part: _masks(cls) for part in conjuncts(query) if (cls := _compared_class(part))}

    @cached_property
    def flips(self) -> bool:
        rest = And(*(part for part in conjuncts(self.query) if part not in self._compared))
        return self.renaming and survives_flips(self.facts, rest)

    def allows(self, move: Move) -> bool:
        if not self.renaming:
            return move == Move(tuple(range(self.n)))
        if move.flips and not (self.flips and all(move_class(C, move) == C for C in self._compared.values())):
            return False
        renaming = Move(move.images) if move.flips else move
        if not all(move_class(C, renaming) == C for C in self._classes):
            return False
        return all(_renamed(each.value, each.type, move.images) == each.value for each in self._others)

    def moves(self, flips: bool = True) -> list[Move]:
        """The swaps and flips among them."""
        return [move for move in simple_moves(self.n, flips and self.flips) if self.allows(move)]


def _masks(cls: Const) -> frozenset[int]:
    return frozenset(map(mask_of, cls.value))


def _compared_class(part: Node) -> Const | None:
    match part.part if isinstance(part, Not) else part:
        case Subset(Const() as cls, other) | Subset(other, Const() as cls) if other == H:
            return cls
    return None


def _renamed(value: Any, kind: Type, images: tuple[int, ...]) -> Any:
    if kind == POINT:
        return images[value]
    if isinstance(value, Tree):
        return Tree(
            images[value.point], _renamed(value.if_0, kind, images), _renamed(value.if_1, kind, images)
        )
    if kind.is_set:
        return frozenset(_renamed(member, kind.member, images) for member in value)
    if kind.name == "tuple":
        return tuple(_renamed(item, part, images) for item, part in zip(value, kind.parts, strict=True))
    return value
