"""The parts of a family from its tree: the parameters, the guards, and membership with no quantifier."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from cexsearch.language.operators import sets as operators
from cexsearch.language.operators.loops import Collect, Loop
from cexsearch.language.presburger import amounts
from cexsearch.language.presburger.amounts import NotFirstOrder
from cexsearch.language.presburger.forms import Integers
from cexsearch.language.presburger.hazards import NO_VALUE, undefined
from cexsearch.language.presburger.lowering import Lowering, Turn
from cexsearch.language.presburger.values import Branch, Items, Set, Value, a_set, number
from cexsearch.language.presburger.work import writing
from cexsearch.language.tree import Const, Node
from cexsearch.language.types import NUMBER, POINT
from cexsearch.model import formulas as f
from cexsearch.model.errors import InputError
from cexsearch.model.family import COORDINATES, LISTED, Family, Part, orthants
from cexsearch.model.formulas import TRUE, Term, atom, both, either, substitute

MAX_DIMENSION = 3
MAX_PARAMETERS = 6
MAX_PARTS = 16


class NoConcept(InputError):
    """The text of a family gives no concept."""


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


def joined_by(node: Node, operator: type[Node]) -> Iterator[Node]:
    """The sets that it is made from by this operator."""
    if isinstance(node, operator | operators.Recast):
        for arg in node.args:
            yield from joined_by(arg, operator)
    else:
        yield node


def _written_concepts(node: Node) -> Iterator[Node]:
    """The sets that the concepts are made from by `&`, `|`, `-` and `^`."""
    for piece in joined_by(node, operators.Union):
        if isinstance(piece, operators.Listed | Collect):
            for concept in piece.args[:1] if isinstance(piece, Collect) else piece.args:
                yield from joined_by(concept, operators.SetAlgebra)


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
    for piece in joined_by(node, operators.Union):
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
