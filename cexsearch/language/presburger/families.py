"""The text of a family to its formulas: by the one parser to a tree, and by the lowering from there."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from cexsearch.language.context import Context
from cexsearch.language.names import resolve
from cexsearch.language.operators import sets as operators
from cexsearch.language.operators.loops import Collect, Loop
from cexsearch.language.presburger import amounts, levels
from cexsearch.language.presburger.amounts import Amount, NotFirstOrder
from cexsearch.language.presburger.forms import Hole
from cexsearch.language.presburger.lowering import Lowering
from cexsearch.language.presburger.parts import built, joined_by, refusing
from cexsearch.language.presburger.reader import FamilyReader
from cexsearch.language.presburger.unparsing import TAKEN, unparsed
from cexsearch.language.presburger.values import Env
from cexsearch.language.presburger.work import writing
from cexsearch.language.reader import Reader, Reading
from cexsearch.language.source import Source
from cexsearch.language.tree import Const, Node, Var
from cexsearch.language.types import NUMBER
from cexsearch.model.errors import InputError
from cexsearch.model.family import NAMED_FAMILIES, Family
from cexsearch.model.formulas import Formula, atom

MAX_LENGTH = 10_000
MAX_NUMBER = 10**12
MAX_HOLES = 6
#: The names that a text may use and still stand alone.
BUILT_IN = {*TAKEN, "abs", "floor", "ceil", "implies", "set"}


def from_text(text: str, params: Mapping[str, Any]) -> Family:
    if not isinstance(text, str):
        raise InputError('a family is a text, such as "{{0, a} for a in N}"')
    source = Source(text)
    return _family(FamilyReader(Reading(Context(params=params), resolve), source, None), source.tree)


def in_a_query(reader: Reader, tree: ast.expr) -> Family:
    """The family that a part of a query stands for. It can use the fixed numbers and sets that are in scope."""
    reading = replace(reader.reading, inlined={}, called={})
    return _family(FamilyReader(reading, reader.source, None, reader.subject, reader.scope), tree)


def _family(reader: FamilyReader, tree: ast.expr) -> Family:
    match tree:
        case ast.Call(ast.Name("dual" | "complement" as name), [inner], []):
            family = _family(reader, inner)
            return family.dual() if name == "dual" else family.complement()
        case ast.Name(name) if name in NAMED_FAMILIES and not reader.is_taken(name):
            return from_text(NAMED_FAMILIES[name], {})
    node = _tree(reader, tree)
    names = {part.id for part in ast.walk(tree) if isinstance(part, ast.Name)}
    loops = (part.target for part in ast.walk(tree) if isinstance(part, ast.comprehension))
    own = {part.id for target in loops for part in ast.walk(target) if isinstance(part, ast.Name)}
    is_exact = not any(
        isinstance(part, ast.Constant) and isinstance(part.value, float) for part in ast.walk(tree)
    )
    is_alone = (
        names <= BUILT_IN | own and names.isdisjoint(NAMED_FAMILIES) and not any(map(reader.is_taken, names))
    )
    with refusing(node):
        family = built(node, ast.unparse(tree) if is_alone and is_exact else "", Lowering(unrolls=False))
        family.text = family.text or unparsed(node)
    if len(family.text) > MAX_LENGTH:
        raise _too_long()
    return family


def _too_long() -> InputError:
    return InputError(f"a family has at most {MAX_LENGTH:,} characters, with its definitions written out")


def _tree(reader: FamilyReader, tree: ast.expr) -> Node:
    if len(reader.source.place(tree).text) > MAX_LENGTH:
        raise _too_long()
    node = reader.read(tree)
    if not (node.type.is_set and node.type.member.is_set):
        raise node.place.error("this is not a class; write a set of sets, such as {{0, a} for a in N}")
    for part in node.walk():
        if isinstance(part, Var) and part.id in node.free:
            raise part.place.error(
                f"`{part.name}` has no value here: a family cannot depend on a loop around it"
            )
        is_a_number = isinstance(part, Const) and isinstance(part.value, int | Fraction)
        if is_a_number and max(abs(part.label[1]), part.label[1].denominator) > MAX_NUMBER:
            raise part.place.error(f"the numbers in a family are at most {MAX_NUMBER:,}")
    return node


def sketch_tree(text: str, context: Context | None = None) -> Node:
    """The tree of a family with `...` in place of some conditions."""
    source = Source(text)
    return _tree(
        FamilyReader(Reading(context or Context(), resolve), source, None, holes=count()), source.tree
    )


def sketch_text(text: str, context: Context) -> str:
    """A sketch, checked, and with the user's names written out."""
    node = sketch_tree(text, context)
    holes = [part for part in node.walk() if isinstance(part, Hole)]
    if not 1 <= len(holes) <= MAX_HOLES:
        raise InputError(
            f"a sketch has `...` in place of 1 to {MAX_HOLES} conditions, as in {{{{x for x in N if ...}} for a in N}}"
        )
    for hole in holes:
        if not hole.args:
            raise hole.place.error("a condition here would have no variable to speak of")
    with refusing(node):
        built(node, "", Marking())
        return unparsed(node)


class Marking(Lowering):
    """Lowers a sketch. Each time that a hole is met, it becomes the claim that a variable of its own is 0."""

    def __init__(self) -> None:
        super().__init__(unrolls=False)
        #: For each such variable: the hole, and the values there of the variables that it may speak of.
        self.marks: dict[str, tuple[Hole, list[Amount]]] = {}

    def hole(self, node: Hole, env: Env) -> Formula:
        values = [levels.amount(self.number(variable, env)) for variable in node.args]
        if any(value.scale > 1 for value in values):
            raise NotFirstOrder("can speak only of whole numbers, and a loop here may give fractions")
        self.marks[mark := f"hole.{len(self.marks)}"] = node, values
        return atom("==", {mark: 1})


def class_loops(node: Node) -> list[Loop]:
    """Those that run through the concepts, and not through the points of one."""
    return [
        loop
        for piece in joined_by(node, operators.Union)
        if isinstance(piece, Collect)
        for loop in piece.loops
    ]


def condition_of(text: str, names: Sequence[str]) -> Formula:
    """The formula for a condition on integers with these names."""
    source, scope = Source(text), {name: Var(name, NUMBER) for name in names}
    node = FamilyReader(Reading(Context(), resolve), source, None, scope=dict(scope)).condition(source.tree)
    with writing():
        return Lowering().truth(node, {name: amounts.linear({name: 1}) for name in names})
