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
from cexsearch.language.types import FAMILY, NUMBER, Type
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
            case ast.Call(ast.Name("range"), [start, stop, step], []) if (
                "range" in self.scope or not self.is_taken("range")
            ):
                return self._in_steps(start, stop, step, place)
            # A loop variable cannot be called, so it does not hide a function of its name.
            case ast.Call(ast.Name("set"), [only], []) if "set" in self.scope:
                return self._several(only)
            case ast.Call(ast.Name("set" | "range" | "min" | "max" | "abs" as name), args, []) if (
                name in self.scope
            ):
                return self.reading.resolve(self, name, args, place, place)
            case ast.Call(ast.Name("dual" | "complement" as name), [inner], []) if not self.is_taken(name):
                if any(isinstance(part, Integers) for part in self.read(inner).walk()):
                    raise place.error(
                        f"`{name}` goes only around a whole family: not in a union, nor in a sketch"
                    )
        node = super()._form(tree, place)
        return self._written_out(node.value.text) if isinstance(node, Const) and node.type == FAMILY else node

    @property
    def _reserved(self) -> tuple[str, ...]:
        """H and X mean nothing here, so a loop may take them."""
        return ("N",)

    @property
    def _reserved_in_words(self) -> str:
        return "`N`"

    def _binary(self, symbol: str, a: Node, b: Node, place: Place) -> Node:
        if symbol in kinds.SET_ALGEBRA and a.type.is_set and b.type.is_set:
            if all(isinstance(side, Const) and not side.value for side in (a, b)):
                return a
            if a.type != b.type and (same := _blank_as(a, b.type)):
                a = same
            elif a.type != b.type and (same := _blank_as(b, a.type)):
                b = same
        return super()._binary(symbol, a, b, place)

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


def _blank_as(node: Node, kind: Type) -> Node | None:
    """A class in which only `{}` is written as a concept goes with points of any kind. None if it is no such class."""
    if not kind.is_set:
        return None
    if isinstance(node, Const) and node.type.is_set and not node.value:
        return Const(frozenset(), kind.bare, node.place)
    if isinstance(node, Collect):
        body = _blank_as(node.body, kind.member)
        return node.remade(body, node.loops) if body else None
    if isinstance(node, operators.Listed | operators.SetAlgebra):
        inner = kind.member if isinstance(node, operators.Listed) else kind
        parts = [part for arg in node.args if (part := _blank_as(arg, inner))]
        return node.with_args(tuple(parts)) if len(parts) == len(node.args) else None
    return None
