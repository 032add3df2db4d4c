"""The reader of queries, for the text of a family."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cexsearch.language import kinds
from cexsearch.language.coercion import common_type, expect, member
from cexsearch.language.context import Context
from cexsearch.language.operators import numbers
from cexsearch.language.operators import sets as operators
from cexsearch.language.operators.loops import Collect, Loop
from cexsearch.language.presburger.forms import Hole, Integers
from cexsearch.language.reader import Reader
from cexsearch.language.source import Source
from cexsearch.language.tree import Const, Node, Var
from cexsearch.language.tree import number as number_node
from cexsearch.language.types import FAMILY, NUMBER
from cexsearch.model.errors import Place
from cexsearch.model.family import NAMED_FAMILIES


@dataclass(frozen=True)
class FamilyReader(Reader):
    """The reader of queries, with N and Z. Here points are plain numbers, of any size and sign."""

    #: Numbers the `...` of a sketch. None if it is no sketch.
    holes: Iterator[int] | None = None

    def _form(self, tree: ast.expr, place: Place) -> Node:
        match tree:
            case ast.Name("N" | "Z" as name) if not self.is_taken(name):
                return Integers(label=name)
            case ast.Name(name) if name in NAMED_FAMILIES and not self.is_taken(name):
                return self._written_out(NAMED_FAMILIES[name])
            case ast.Constant(value) if value is ... and self.holes:
                variables = (
                    node for node in self.scope.values() if isinstance(node, Var) and node.type == NUMBER
                )
                return Hole(*variables, label=next(self.holes))
            case ast.Set(trees) | ast.List(trees) if trees:
                return self._listed(trees)
            case ast.Call(ast.Name("range"), [start, stop, step], []) if not self.is_taken("range"):
                return self._in_steps(start, stop, step, place)
        node = super()._form(tree, place)
        return self._written_out(node.value.text) if isinstance(node, Const) and node.type == FAMILY else node

    def _is_family(self, tree: ast.expr) -> bool:
        """It is all one family."""
        return False

    def _several(self, tree: ast.expr) -> Node:
        return (
            self._listed(tree.elts) if isinstance(tree, ast.Tuple) and tree.elts else super()._several(tree)
        )

    def _listed(self, trees: list[ast.expr]) -> Node:
        members = [self.read(tree) for tree in trees]
        kind = common_type(members)
        return operators.Listed(*(member(each, kind) for each in members))

    def _in_steps(self, start: ast.expr, stop: ast.expr, step: ast.expr, place: Place) -> Node:
        first, end, length = (expect(self.read(tree), NUMBER) for tree in (start, stop, step))
        if not (isinstance(length, Const) and isinstance(length.value, int) and length.value > 0):
            raise place.error(f"the step of `{place.text[:80]}` must be a positive whole constant")
        n = self.reading.variable("n", NUMBER, place)
        offset = kinds.arithmetic("%", kinds.arithmetic("-", n, first, place), length, place)
        return Collect(n, Loop(n, operators.Range(first, end), numbers.Less(offset, number_node(1))))

    def _written_out(self, text: str) -> Node:
        """Another family, as a part of this one. The user's names have no say in it."""
        source = Source(text)
        reading = replace(self.reading, context=Context(), inlined={})
        return FamilyReader(reading, source, None).read(source.tree)
