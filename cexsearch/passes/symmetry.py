"""The moves that leave a query unchanged."""

from functools import cached_property
from typing import Any

from cexsearch.language.operators.logic import And, Not, conjuncts
from cexsearch.language.operators.sets import Subset
from cexsearch.language.operators.words import UNDEFINED, Named
from cexsearch.language.tree import Const, H, Node
from cexsearch.language.types import LABEL, POINT, Type
from cexsearch.model.classes import mask_of
from cexsearch.model.moves import Move, generators, move_class, simple_moves
from cexsearch.model.trees import Tree
from cexsearch.model.word_moves import WordMove, label_swaps, point_swaps
from cexsearch.passes.facts import Facts
from cexsearch.passes.flips import survives_flips
from cexsearch.passes.relabelling import Freedom, freedom
from cexsearch.passes.renaming import pinned


class Invariance:
    """What a statement in normal form allows, on n points."""

    def __init__(self, facts: Facts, query: Node, n: int) -> None:
        self.facts, self.query, self.n = facts, query, n
        #: If the class is one of words: how many labels they have. The n points are then their cells.
        self.labels = query.words.labels if query.words else None
        found = pinned(facts, query, n, of_words=self.labels is not None)
        self.renaming = found is not None and n % (self.labels or 1) == 0
        constants = [each for each in found or () if isinstance(each, Const)]
        self._named = [each.part for each in found or () if isinstance(each, Named)]
        self._classes = [_masks(each) for each in constants if each.type.holds_concepts]
        self._others = [each for each in constants if not each.type.holds_concepts]
        #: A conjunct that compares H with a fixed class allows the flips that keep that class.
        self._compared = {part: _masks(cls) for part in conjuncts(query) if (cls := _compared_class(part))}

    @cached_property
    def flips(self) -> bool:
        rest = And(*(part for part in conjuncts(self.query) if part not in self._compared))
        return self.renaming and not self.labels and survives_flips(self.facts, rest)

    def allows(self, move: Move) -> bool:
        if not self.renaming:
            return move == Move(tuple(range(self.n)))
        if self.labels and not self._allows_of_words(WordMove.of(move, self.labels)):
            return False
        if move.flips and not (self.flips and all(move_class(C, move) == C for C in self._compared.values())):
            return False
        renaming = Move(move.images) if move.flips else move
        if not all(move_class(C, renaming) == C for C in self._classes):
            return False
        return all(_is_kept(each, POINT, move.images) for each in self._others)

    def moves(self, flips: bool = True) -> list[Move]:
        """The swaps and flips among them. Of words, a flip is a swap of two labels."""
        if not self.labels:
            return [move for move in simple_moves(self.n, flips and self.flips) if self.allows(move)]
        n, k = self.n // self.labels, self.labels
        swaps = label_swaps(n, k, self.freedom == Freedom.APART) if flips else []
        return [move for move in (*swaps, *point_swaps(n, k)) if self.allows(move)]

    def generators(self) -> list[Move]:
        """A few of them, which generate them all if the query allows every renaming."""
        if self.labels:
            return self.moves()
        return [move for move in generators(self.n, self.flips) if self.allows(move)]

    @cached_property
    def _relabelling(self) -> tuple[Freedom, set[Const]]:
        return freedom(self.facts, self.query) if self.renaming else (Freedom.NONE, set())

    @property
    def freedom(self) -> Freedom:
        return self._relabelling[0]

    def _allows_of_words(self, move: WordMove | None) -> bool:
        if move is None:
            return False
        if not all(_is_kept(each, POINT, move.points) for each in self._named):
            return False
        permutations = set(move.labels)
        if permutations == {tuple(range(len(move.labels[0])))}:
            return True
        if self.freedom < (Freedom.TOGETHER if len(permutations) == 1 else Freedom.APART):
            return False
        return all(_is_kept(each, LABEL, images) for each in self._relabelling[1] for images in permutations)


def _masks(cls: Const) -> frozenset[int]:
    return frozenset(map(mask_of, cls.value))


def _compared_class(part: Node) -> Const | None:
    match part.part if isinstance(part, Not) else part:
        case Subset(Const() as cls, other) | Subset(other, Const() as cls) if other == H:
            return cls
    return None


def _is_kept(constant: Node, atom: Type, images: tuple[int, ...]) -> bool:
    """Whether it stays as it is when its points, or else its labels, go to these images."""
    assert isinstance(constant, Const)

    def renamed(value: Any, kind: Type) -> Any:
        if kind == atom:
            return value if value == UNDEFINED else images[value]
        if isinstance(value, Tree) and atom == POINT:
            return Tree(images[value.point], renamed(value.if_0, kind), renamed(value.if_1, kind))
        if kind.is_set:
            return frozenset(renamed(member, kind.member) for member in value)
        if kind.name == "tuple":
            return tuple(renamed(item, part) for item, part in zip(value, kind.parts, strict=True))
        return value

    value = frozenset(constant.value) if constant.type.is_set else constant.value
    return bool(renamed(value, constant.type) == value)
