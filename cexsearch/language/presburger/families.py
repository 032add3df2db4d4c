"""The text of a family to its formulas: by the one parser to a tree, and by the lowering from there."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from typing import Any

from cexsearch.language import kinds
from cexsearch.language.coercion import common_type, expect, member
from cexsearch.language.context import Context
from cexsearch.language.names import resolve
from cexsearch.language.operators import numbers
from cexsearch.language.operators import sets as operators
from cexsearch.language.operators.loops import Collect, Loop
from cexsearch.language.presburger import amounts, levels
from cexsearch.language.presburger.amounts import Amount, NotFirstOrder
from cexsearch.language.presburger.forms import Hole, Integers
from cexsearch.language.presburger.hazards import NO_VALUE, undefined
from cexsearch.language.presburger.lowering import Lowering, Turn
from cexsearch.language.presburger.unparsing import TAKEN, unparsed
from cexsearch.language.presburger.values import Branch, Env, Items, Set, Value, a_set, number
from cexsearch.language.presburger.work import writing
from cexsearch.language.reader import Reader, Reading
from cexsearch.language.source import Source
from cexsearch.language.tree import Const, Node, Var
from cexsearch.language.tree import number as number_node
from cexsearch.language.types import FAMILY, NUMBER, POINT
from cexsearch.model import formulas as f
from cexsearch.model.errors import InputError, Place
from cexsearch.model.family import COORDINATES, LISTED, NAMED_FAMILIES, Family, Part, orthants
from cexsearch.model.formulas import TRUE, Formula, Term, atom, both, either, substitute

MAX_LENGTH = 10_000
MAX_NUMBER = 10**12
MAX_DIMENSION = 3
MAX_PARAMETERS = 6
MAX_PARTS = 16
MAX_HOLES = 6
#: The names that a text may use and still stand alone.
BUILT_IN = {*TAKEN, "abs", "floor", "ceil", "implies", "set"}


class NoConcept(InputError):
    """The text of a family gives no concept."""


@dataclass(frozen=True)
class FamilyReader(Reader):
    """The reader of queries, with N and Z. Here points are plain numbers, of any size and sign."""

    #: Numbers the `...` of a sketch. None if it is no sketch.
    holes: Iterator[int] | None = None

    def _form(self, tree: ast.expr, place: Place) -> Node:
        match tree:
            case ast.Name("N" | "Z" as name) if self._is_built_in(name):
                return Integers(label=name)
            case ast.Name(name) if name in NAMED_FAMILIES and self._is_built_in(name):
                return self._written_out(NAMED_FAMILIES[name])
            case ast.Constant(value) if value is ... and self.holes:
                variables = (
                    node for node in self.scope.values() if isinstance(node, Var) and node.type == NUMBER
                )
                return Hole(*variables, label=next(self.holes))
            case ast.Set(trees) | ast.List(trees) if trees:
                return self._listed(trees)
            case ast.Call(ast.Name("range"), [start, stop, step], []) if self._is_built_in("range"):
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

    def _is_built_in(self, name: str) -> bool:
        return not self.is_taken(name)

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


def from_text(text: str, params: Mapping[str, Any]) -> Family:
    if not isinstance(text, str):
        raise InputError('a family is a text, such as "{{0, a} for a in N}"')
    source = Source(text)
    return _family(FamilyReader(Reading(Context(params=params), resolve), source, None), source.tree)


def in_a_query(reader: Reader, tree: ast.expr) -> Family:
    """The family that a part of a query stands for. It can use the fixed numbers and sets that are in scope."""
    reading = replace(reader.reading, inlined={}, called={})
    return _family(FamilyReader(reading, reader.source, None, reader.subject, reader.scope), tree)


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
        for piece in _operands(node, operators.Union)
        if isinstance(piece, Collect)
        for loop in piece.loops
    ]


def condition_of(text: str, names: Sequence[str]) -> Formula:
    """The formula for a condition on integers with these names."""
    source, scope = Source(text), {name: Var(name, NUMBER) for name in names}
    node = FamilyReader(Reading(Context(), resolve), source, None, scope=dict(scope)).condition(source.tree)
    with writing():
        return Lowering().truth(node, {name: amounts.linear({name: 1}) for name in names})


def _family(reader: FamilyReader, tree: ast.expr) -> Family:
    match tree:
        case ast.Call(ast.Name("dual" | "complement" as name), [inner], []):
            family = _family(reader, inner)
            return family.dual() if name == "dual" else family.complement()
        case ast.Name(name) if name in NAMED_FAMILIES and reader._is_built_in(name):
            return from_text(NAMED_FAMILIES[name], {})
    node = _tree(reader, tree)
    names = {part.id for part in ast.walk(tree) if isinstance(part, ast.Name)}
    loops = (part.target for part in ast.walk(tree) if isinstance(part, ast.comprehension))
    own = {part.id for target in loops for part in ast.walk(target) if isinstance(part, ast.Name)}
    is_exact = not any(
        isinstance(part, ast.Constant) and isinstance(part.value, float) for part in ast.walk(tree)
    )
    is_alone = (
        names <= BUILT_IN | own and names.isdisjoint(NAMED_FAMILIES) and all(map(reader._is_built_in, names))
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


@contextmanager
def refusing(node: Node) -> Iterator[None]:
    """Around the lowering of a family's tree."""
    try:
        with writing():
            yield
    except NotFirstOrder as why:
        place = why.place or node.place
        raise place.error(f"`{place.text[:80]}` {why}") from None
    except f.TooManyAtoms:
        raise node.place.error(
            f"this family is past the limit of {f.MAX_ATOMS:,} comparisons, counted after `//`, `%` and"
            " images are split into cases; use smaller divisors or fewer terms"
        ) from None


def built(node: Node, text: str, lowering: Lowering) -> Family:
    """No part is empty, and the concepts that are listed make one part."""
    dimension = _dimension(node)
    has_integers = Integers(label="Z") in node.walk()
    point = _point(dimension, has_integers)
    parts = []
    for concept, names, condition in _concepts(node, lowering, has_integers):
        if f.satisfiable(guard := f.quantifier_free(condition)):
            parts.append(Part(names, guard, f.quantifier_free(a_set(concept).has(point))))
    for step, formula in undefined(lowering, node, {}):
        if f.could_hold(formula):
            raise step.place.error(f"this can have no value: {NO_VALUE}")
    if not parts:
        raise NoConcept(
            node.place.error("this family has no concept: no values of its parameters pass the `if`")
        )
    parts = _merged(parts)
    if len(parts) > MAX_PARTS:
        raise node.place.error(
            f"a family is a union of at most {MAX_PARTS} set-builders; each loop of the class that can take"
            " a negative value makes its set-builder count twice"
        )
    if not has_integers:
        return Family.of(text, parts, [False] * dimension)
    declared = set(_over_integers(node))
    signed = [i in declared or _goes_negative(parts, x) for i, x in enumerate(COORDINATES[:dimension])]
    return Family.of(text, [_in_codes(part, signed) for part in parts], signed)


def _dimension(node: Node) -> int:
    point = node.type.member.member
    coordinates = point.parts if point.name == "tuple" else (point,)
    if len(point.parts) == 1 or len(coordinates) > MAX_DIMENSION or not set(coordinates) <= {NUMBER, POINT}:
        raise node.place.error("a point of a family is a number, a pair or a triple of numbers")
    return len(coordinates)


def _point(dimension: int, has_integers: bool) -> Value:
    """Where it may be negative, the coordinate x is for now the difference of two naturals, x and -x."""
    terms: list[Term] = [{x: 1, f"-{x}": -1} if has_integers else {x: 1} for x in COORDINATES[:dimension]]
    return Items(tuple(map(amounts.linear, terms))) if dimension > 1 else amounts.linear(terms[0])


def _goes_negative(parts: list[Part], x: str) -> bool:
    below_zero: dict[str, Term] = {x: {}, f"-{x}": {f"-{x}": 1, "": 1}}
    return any(f.could_hold(both(part.guard, substitute(part.member, below_zero))) for part in parts)


def _in_codes(part: Part, signed: list[bool]) -> Part:
    coordinates, half = COORDINATES[: len(signed)], Fraction(1, 2)
    shown = substitute(part.member, {f"-{x}": {} for x in coordinates})
    if not any(signed):
        return part._replace(member=f.tidy(shown))
    cases = []
    for negative in orthants(signed):
        odd = {
            x: int(is_negative) for x, is_negative, z in zip(coordinates, negative, signed, strict=True) if z
        }
        terms: dict[str, Term] = {x: {x: -half, "": -half} if bit else {x: half} for x, bit in odd.items()}
        parities = (atom("==", {x: 1, "": bit}, 2) for x, bit in odd.items())
        cases.append(both(*parities, f.tidy(substitute(shown, terms))))
    return part._replace(member=f.limited(either(*cases)), shown=shown)


def _merged(parts: list[Part]) -> list[Part]:
    listed = list(dict.fromkeys(part for part in parts if not part.parameters))
    if len(listed) > 1:
        numbered = [(atom("==", {LISTED: 1, "": -i}), part) for i, part in enumerate(listed)]
        guard = atom(">=", {LISTED: -1, "": len(listed) - 1})
        if any(part.guard != TRUE for part in listed):  # as in a sketch
            guard = either(*(both(chosen, part.guard) for chosen, part in numbered))
        member = f.limited(either(*(both(chosen, part.member) for chosen, part in numbered)))
        parts = [Part((LISTED,), guard, member), *(part for part in parts if part.parameters)]
    return list(dict.fromkeys(parts))


def _operands(node: Node, operator: type[Node]) -> Iterator[Node]:
    if isinstance(node, operator | operators.Recast):
        for arg in node.args:
            yield from _operands(arg, operator)
    else:
        yield node


def _written_concepts(node: Node) -> Iterator[Node]:
    """The sets that the concepts are made from by `&`, `|`, `-` and `^`."""
    for piece in _operands(node, operators.Union):
        if isinstance(piece, operators.Listed | Collect):
            for concept in piece.args[:1] if isinstance(piece, Collect) else piece.args:
                yield from _operands(concept, operators.SetAlgebra)


def _over_integers(node: Node) -> Iterator[int]:
    """The coordinates that a concept lets run over Z, even if it then keeps no negative value."""
    for points in _written_concepts(node):
        if points == Integers(label="Z"):
            yield 0
        elif isinstance(points, Collect):
            ids = {loop.variable.id for loop in points.loops if Integers(label="Z") in loop.over.walk()}
            coordinates = points.body.args if isinstance(points.body, operators.Tuple) else [points.body]
            yield from (i for i, x in enumerate(coordinates) if not ids.isdisjoint(x.free))


def _check_listed_points(node: Node, has_integers: bool) -> None:
    """A point that is written out is surely meant to be one."""
    for points in _written_concepts(node):
        for point in points.args if isinstance(points, operators.Listed) else ():
            for x in point.args if isinstance(point, operators.Tuple) else [point]:
                values = () if not isinstance(x, Const) else x.value if x.type.parts else [x.value]
                if any(value % 1 != 0 or (value < 0 and not has_integers) for value in values):
                    domain = "Z" if has_integers else "N = {0, 1, 2, ...}"
                    raise x.place.error(f"`{x.place.text[:80]}` is not in {domain}")


def _concepts(node: Node, lowering: Lowering, has_integers: bool) -> Iterator[Branch]:
    _check_listed_points(node, has_integers)
    for piece in _operands(node, operators.Union):
        if not isinstance(piece, Collect):
            yield from lowering.set(piece, {}).members()
            continue
        if len(piece.loops) > MAX_PARAMETERS:
            raise piece.place.error(f"a set-builder has at most {MAX_PARAMETERS} loops")
        turns = [Turn({}, (), TRUE)]
        for loop in piece.loops:
            turns = [longer for turn in turns for longer in _entered(loop, turn, lowering)]
        yield from (Branch(lowering.value(piece.body, env), names, guard) for env, names, guard in turns)


def _entered(loop: Loop, turn: Turn, lowering: Lowering) -> Iterator[Turn]:
    whole = lowering.set(loop.over, turn.env)
    if loop.variable.type in (NUMBER, POINT):
        branches = list(_parameters(loop.variable.name, whole, turn))
    else:
        branches = whole.members()
    for value, names, condition in branches:
        env = {**turn.env, loop.variable.id: value}
        yield Turn(
            env, turn.variables + names, both(turn.condition, condition, lowering.truth(loop.condition, env))
        )


def _parameters(name: str, whole: Set, turn: Turn) -> Iterator[Branch]:
    """A parameter is a natural. So a value k of a loop is held as scale·k, or if it is negative as -scale·k, where
    the scale clears every fraction. The parameter is named for what it holds."""
    scale = math.lcm(*(number(each.value).scale for each in whole.members()))
    while (
        held := name if scale == 1 else f"{scale}*{name}"
    ) in turn.variables or f"-{held}" in turn.variables:
        name += "'"
    value = amounts.linear({held: Fraction(1, scale)})
    yield Branch(value, (held,), f.quantifier_free(whole.has(value)))
    value = amounts.linear({f"-{held}": Fraction(-1, scale)})
    condition = both(atom(">=", {f"-{held}": 1, "": -1}), f.quantifier_free(whole.has(value)))
    if f.could_hold(both(turn.condition, condition)):
        yield Branch(value, (f"-{held}",), condition)
