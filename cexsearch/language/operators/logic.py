"""Yes or no."""

from collections.abc import Callable
from typing import Any

from cexsearch.language.extents import Extent, hull
from cexsearch.language.tree import ANYHOW, FALLS, RISES, Node
from cexsearch.language.types import BOOL, Type


class Statement(Node):
    """An operator whose value is yes or no."""

    @property
    def type(self) -> Type:
        return BOOL


class Not(Statement):
    __match_args__ = ("part",)
    part: Node
    total = renames = True
    signs = (FALLS,)

    def compute(self, *values: Any) -> bool:
        return not values[0]


class Connective(Statement):
    """As in Python, it stops at the first argument that decides it."""

    total = renames = commutes = True

    def sign(self, position: int, extents: Callable[[Node], Extent]) -> int:
        return RISES


class And(Connective):
    def compute(self, *values: Any) -> bool:
        return all(values)


class Or(Connective):
    def compute(self, *values: Any) -> bool:
        return any(values)


class Iff(Statement):
    __match_args__ = ("left", "right")
    left: Node
    right: Node
    total = renames = commutes = True

    def compute(self, *values: Any) -> bool:
        return bool(values[0] == values[1])


class If(Node):
    """Only the branch that is taken is evaluated."""

    __match_args__ = ("condition", "yes", "no")
    condition: Node
    yes: Node
    no: Node
    total = renames = True

    @property
    def type(self) -> Type:
        return self.yes.type if self.yes.type == self.no.type else self.yes.type.bare

    def compute(self, *values: Any) -> Any:
        return values[1] if values[0] else values[2]

    def sign(self, position: int, extents: Callable[[Node], Extent]) -> int:
        if position > 0:
            return RISES
        if self.type.name not in ("bool", "number"):
            return ANYHOW
        yes, no = extents(self.yes), extents(self.no)
        if yes.low >= no.high:
            return RISES
        return FALLS if no.low >= yes.high else ANYHOW

    def extent(self, *extents: Extent) -> Extent:
        return hull(extents[1:])


def negation(node: Node) -> Node:
    return node.part if isinstance(node, Not) else Not(node, place=node.place)


def conjuncts(node: Node) -> list[Node]:
    """Statements that all hold exactly when this one does, in the order of their evaluation."""
    match node:
        case And(parts):
            return [each for part in parts for each in conjuncts(part)]
        case Not(Or(parts)):
            return [each for part in parts for each in conjuncts(negation(part))]
        case Not(Not(part)):
            return conjuncts(part)
    return [node]
