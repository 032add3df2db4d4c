"""The operators that stand only in the text of a family."""

from cexsearch.language.operators.logic import Statement
from cexsearch.language.tree import Node
from cexsearch.language.types import NUMBERS, Type


class Integers(Node):
    """N or Z, whichever is its label."""

    total = True

    @property
    def type(self) -> Type:
        return NUMBERS


class Hole(Statement):
    """The `...` of a sketch. Its arguments are the variables that it may speak of, and its label is its number."""

    total = True
