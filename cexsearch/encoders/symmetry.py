"""The moves that leave a query unchanged, and lex-leader clauses that keep one class of each orbit."""

from collections.abc import Sequence
from itertools import islice

from cexsearch.definitions import REGISTRY
from cexsearch.encoders.circuit import TRUE, Circuit
from cexsearch.encoders.moves import Move, move_class, simple_moves
from cexsearch.model.classes import mask_of
from cexsearch.model.query import H, Node
from cexsearch.model.trees import paths

LEX_LENGTH = 60


class Invariance:
    """What a query allows. Its fixed parts must already be constants, as `search.simplify` leaves them.

    Points are opaque, so a renaming changes nothing if it fixes each constant. The exception is `dual` and
    `trace`, which number their points by position: those must meet no other points.
    """

    def __init__(self, query: Node, n: int) -> None:
        self.n, self.renaming, self.flips = n, True, True
        self._sets: set[int] = set()
        #: Constant classes, and whether each is compared with concepts (which flips change).
        self._classes: set[tuple[frozenset[int], bool]] = set()
        self._spaces: dict[int, Node | None] = {}
        self._flipping: dict[int, bool] = {}
        self._space(query)
        self._flips_with(query)

    def allows(self, move: Move) -> bool:
        if not self.renaming:
            return move == Move(tuple(range(self.n)))
        plain = Move(move.images) if move.flips else move
        return (
            (self.flips or not move.flips)
            and all(move.set(A) == A for A in self._sets)
            and all(move_class(C, move if compared else plain) == C for C, compared in self._classes)
        )

    def moves(self) -> list[Move]:
        return [move for move in simple_moves(self.n, self.flips) if self.allows(move)]

    def _space(self, node: Node) -> Node | None:
        """Whose points the node is made of: H's, those of a `dual` or `trace`, or none at all."""
        if node.op in ("H", "var"):
            return H if node.op == "H" else self._spaces[node.value]
        if node.op == "const":
            return self._pin(node)
        if node.op == "for":
            self._spaces[node.args[0].value] = self._space(node.args[1])
            self._space(node.args[2])
            return None
        spaces = {self._space(arg) for arg in _loops_first(node)} - {None}
        takes_class = node.op in ("property", "python", "domain", "dual", "flip", "unions", "intersections")
        off_domain = takes_class and node.args[0].op == "const" and node.args[0].value.points != self.n
        # Sets that are collected from a loop over traces come from a different trace each time.
        pooled = node.op == "collect" and any(space and not space.free <= node.free for space in spaces)
        if len(spaces) > 1 or pooled or off_domain or (node.op == "python" and not node.value.renaming):
            self.renaming = False
        if node.op in ("dual", "trace"):
            return node
        return next(iter(spaces), None) if node.kind in ("point", "set", "class") else None

    def _pin(self, node: Node) -> Node | None:
        if node.kind == "class":
            masks = list(node.value.masks)
        elif node.kind == "tree":
            masks = [1 << x for path in paths(node.value) for x, _ in path]
        else:
            masks = (
                [1 << node.value]
                if node.kind == "point"
                else [mask_of(node.value)]
                if node.kind == "set"
                else []
            )
        if any(mask >> self.n for mask in masks):
            self.renaming = False
        elif node.kind != "class":
            self._sets.update(masks)
        return H if any(masks) else None

    def _flips_with(self, node: Node) -> bool:
        """Whether the node is a concept or a class that a flip of H flips along. All else must not change."""
        op = node.op
        if op in ("H", "var"):
            return op == "H" or self._flipping[node.value]
        if op == "const" and node.kind == "class":
            self._classes.add((frozenset(node.value.masks), False))
        if op == "for":
            self._flipping[node.args[0].value] = (
                self._flips_with(node.args[1]) and node.args[1].kind == "class"
            )
            self.flips &= node.args[1].kind == "class" or not self._flips_with(node.args[1])
            self._flips_with(node.args[2])
            return False
        if (
            op == "property"
            and node.args[0] == H
            and [(a.op, a.kind) for a in node.args[1:]] == [("const", "class")]
        ):
            self._classes.add((frozenset(node.args[1].value.masks), True))
            return False
        flipping = [self._flips_with(arg) for arg in _loops_first(node)]
        if not any(flipping) or op == "domain":
            return False
        of_classes, first_only = node.args[-1].kind == "class", flipping[0] and not any(flipping[1:])
        if op == "^" and not of_classes:
            return not all(flipping)
        if op in ("trace", "flip", "on"):
            self.flips &= first_only
        elif op == "property":
            self.flips &= (
                first_only and REGISTRY[node.value].flips and (len(node.args) == 1 or not of_classes)
            )
        elif op == "python":
            self.flips &= node.value.flips
        elif op != "collect":
            on_classes = of_classes and op in ("in", "subset", "len", "&", "|", "^", "minus")
            self.flips &= all(flipping) and (on_classes or op in ("same", "listed"))
        return node.kind == "class"


def _loops_first(node: Node) -> list[Node]:
    return sorted(node.args, key=lambda arg: arg.op != "for")


def lex_leader(
    c: Circuit, order: Sequence[int], image: Sequence[int], length: int | None = LEX_LENGTH
) -> None:
    """The order's values are at least the image's, as words. A formula must use one order throughout."""
    tied = TRUE
    for a, b in islice(((a, b) for a, b in zip(order, image, strict=True) if a != b), length):
        before, tied = tied, c.fresh()
        for clause in ([-before, a, -b], [-before, a, tied], [-before, -b, tied]):
            c.add(clause)
