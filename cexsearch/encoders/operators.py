"""The encodings of operators that take the values of all their arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations
from math import ceil, comb, floor, inf
from typing import TYPE_CHECKING, Any

from cexsearch.encoders import calls, sets, words
from cexsearch.encoders.amounts import Sum, count, or_zero
from cexsearch.encoders.circuit import FALSE, TRUE, Literal, Unencodable
from cexsearch.encoders.universes import Bits, Mask, Universe, bit, collect, same, width
from cexsearch.encoders.values import Bag, Choice, Place
from cexsearch.language.operators import classes, linear, numbers
from cexsearch.language.operators import sets as set_operators
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.logic import Iff
from cexsearch.language.operators.sets import (
    In,
    Inhabited,
    Intersection,
    Len,
    SetAlgebra,
    Subset,
    Subsets,
    Union,
)
from cexsearch.language.tree import Node, Undefined
from cexsearch.language.types import BOOL, LABEL, NUMBER, POINT, POINTS, Type
from cexsearch.model.classes import mask_of

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Build, Encoder, Env

#: The most members of a set that is listed for a formula.
MAX_LISTED = 1 << 20


def is_plain(number: Any) -> bool:
    return not isinstance(number, Sum | Place)


def _truth(holds: object) -> Literal:
    return TRUE if holds else FALSE


def compiled(encoder: Encoder, node: Node) -> Build:
    if isinstance(node, numbers.Less | numbers.AtMost):
        return _comparison(encoder, node)
    if isinstance(node, Inhabited) and isinstance(node.part, classes.Given):
        return _strict(partial(_given_is_inhabited, encoder), list(map(encoder.compiled, node.part.args)))
    match node:
        case Inhabited(Intersection(window, Union(A, B)) | Intersection(Union(A, B), window)) if (
            window.type == POINTS
        ):
            parts = [encoder.compiled(part) for part in (window, A, B)]
            return _strict(partial(sets.meets_either, encoder.c), parts)
    operation = _of_numbers(encoder, node) or _of_sets(encoder, node) or _of_classes(encoder, node)
    operation = operation or words.operation(encoder, node)
    return _strict(operation or partial(by_cases, encoder, node), list(map(encoder.compiled, node.args)))


def _strict(operation: Callable[..., Any], parts: list[Build]) -> Build:
    match parts:
        case [a]:
            return lambda env: operation(a(env))
        case [a, b]:
            return lambda env: operation(a(env), b(env))
    return lambda env: operation(*[part(env) for part in parts])


def by_cases(encoder: Encoder, node: Node, *args: Any) -> Any:
    """Any operator: its plain value, for each value that its arguments may have."""
    if isinstance(node, Python | classes.Truncate) or any(
        isinstance(arg, Universe) and not arg.is_fixed for arg in args
    ):
        raise Unencodable
    if isinstance(node, linear.Rank | linear.Betti) and not encoder.is_fixed(node.args[0].type, args[0]):
        raise Unencodable  # an elimination for each case costs more than refinement
    options = []
    for literal, values in encoder.cases_of_arguments(node, args):
        try:
            options.append((literal, encoder.lift(node.type, node.compute(*values))))
        except Undefined:
            if not node.may_fail:  # past a limit
                raise Unencodable from None
    return encoder.either(node.type, options)


def _comparison(encoder: Encoder, node: numbers.Less | numbers.AtMost) -> Build:
    """Against a plain number, a call and the size of a class are asked only whether they reach it."""
    strict, (left, right) = isinstance(node, numbers.Less), map(encoder.compiled, node.args)
    left_reaches, right_reaches = (_threshold(encoder, side) for side in node.args)

    def run(env: Env) -> Literal:
        if right_reaches and not node.left.is_costly and is_plain(low := left(env)):
            return right_reaches(env, low, strict)
        if left_reaches and not node.right.is_costly and is_plain(high := right(env)):
            return -left_reaches(env, high, not strict)
        return below(encoder, left(env), right(env), strict)

    if left_reaches or right_reaches:
        return run
    return lambda env: below(encoder, left(env), right(env), strict)


def _threshold(encoder: Encoder, node: Node) -> Callable[[Env, Any, bool], Literal] | None:
    """(env, k, strictly) to the literal that the number is at least k, or above it."""
    if isinstance(node, Call):
        return partial(calls.reaches, encoder, node)
    if not (isinstance(node, Len) and node.part.type.holds_concepts):
        return None
    cls = encoder.compiled(node.part)

    def reaches(env: Env, k: Any, strictly: bool) -> Literal:
        if abs(k) == inf:
            return _truth(k < 0)
        return sets.has_at_least(encoder.arithmetic, cls(env), floor(k) + 1 if strictly else ceil(k))

    return reaches


def below(encoder: Encoder, a: Any, b: Any, strictly: bool) -> Literal:
    if is_plain(a) and is_plain(b):
        return TRUE if (a < b if strictly else a <= b) else FALSE
    if isinstance(a, Place) and isinstance(b, Place) and a.order is b.order:
        return _truth(not strictly) if a.key == b.key else a.order.before[a.key, b.key]
    return encoder.arithmetic.below(encoder.as_sum(a), encoder.as_sum(b), strictly)


def equal(encoder: Encoder, kind: Type, a: Any, b: Any) -> Literal:
    c = encoder.c
    if kind == POINTS:
        return same(c, a, b)
    if kind == BOOL:
        return c.iff(a, b)
    if kind == NUMBER:
        if is_plain(a) and is_plain(b):
            return _truth(a == b)
        return c.all([below(encoder, a, b, False), below(encoder, b, a, False)])
    if kind in (POINT, LABEL) and isinstance(a, int) and isinstance(b, int):
        return _truth(a == b)
    if kind.is_set:
        return c.all([_inclusion(encoder, kind, a, b), _inclusion(encoder, kind, b, a)])
    options = encoder.together([encoder.cases(kind, a), encoder.cases(kind, b)])
    return c.any(literal for literal, (left, right) in options if left == right)


def _inclusion(encoder: Encoder, kind: Type, a: Any, b: Any) -> Literal:
    if kind == POINTS:
        return sets.inside(encoder.c, a, b)
    if kind.holds_concepts:
        return sets.subclass_of(a, b)
    return encoder.c.every([-literal, b.members.get(member, FALSE)] for member, literal in a.members.items())


def _of_numbers(encoder: Encoder, node: Node) -> Callable[..., Any] | None:
    match node:
        case Iff():
            return encoder.c.iff
        case numbers.Equal(left, _):
            return partial(equal, encoder, left.type)
        case numbers.Indicator():
            return lambda literal: Sum.of(literal).simplest
        case numbers.Checked():
            return lambda number: number
        case numbers.Arithmetic():
            symbol, arithmetic = node.symbol, encoder.arithmetic

            def calculate(a: Any, b: Any) -> Any:
                if is_plain(a) and is_plain(b):
                    return or_zero(symbol, a, b)
                return arithmetic.apply(symbol, encoder.as_sum(a), encoder.as_sum(b)).simplest

            return calculate
    return None


def _of_sets(encoder: Encoder, node: Node) -> Callable[..., Any] | None:
    c = encoder.c
    match node:
        case SetAlgebra() if node.type == POINTS:
            return partial(sets.combine, c, type(node))
        case SetAlgebra() if node.type.holds_concepts:
            return partial(sets.combine_classes, type(node))
        case SetAlgebra():
            return lambda a, b: Bag(
                {
                    x: sets.holds(c, type(node), a.members.get(x, FALSE), b.members.get(x, FALSE))
                    for x in a.members | b.members
                }
            )
        case Subset(left, _):
            return partial(_inclusion, encoder, left.type)
        case In(item, container):
            return partial(_membership, encoder, item.type, container.type)
        case Inhabited(part) if part.type == POINTS:
            return partial(sets.inhabited, c)
        case Inhabited(part) if part.type.holds_concepts:
            return lambda U: sets.has_at_least(encoder.arithmetic, U, 1)
        case Inhabited():
            return lambda bag: c.any(bag.members.values())
        case Len(part):
            return partial(_length, encoder, part.type)
        case set_operators.Listed():
            return partial(_listed, encoder, node.type)
        case set_operators.Joined(part) if part.type.holds_concepts:
            return lambda U: sets.joined(c, U.lines)
        case set_operators.Bare():
            return lambda U: U
        case Subsets(part) if part.type == POINTS:
            return partial(_subsets, encoder)
        case Subsets(part):
            return partial(_subsets_of_any, encoder, part.type)
        case set_operators.Range():
            return partial(_range, encoder)
        case set_operators.Tuple():
            return lambda *items: items
        case set_operators.Item():
            return lambda items: items[node.label]
        case set_operators.Keys():
            return lambda table: encoder.gathered(
                node.type, ((has, encoder.lift(node.type.member, key)) for key, has in table.keys.items())
            )
        case set_operators.Apply(function, _):
            return partial(_apply, encoder, *function.type.parts)
    return None


def _membership(encoder: Encoder, item_type: Type, kind: Type, item: Any, container: Any) -> Literal:
    if kind.holds_concepts:
        U: Universe = container
        return U.has(item)
    if kind == POINTS and isinstance(item, int):
        return bit(container, item)
    members, c = encoder.members(kind, container), encoder.c
    return c.any(c.all([is_it, members.get(plain, FALSE)]) for is_it, plain in encoder.cases(item_type, item))


def _length(encoder: Encoder, kind: Type, value: Any) -> Any:
    if isinstance(value, int):
        return value.bit_count()
    size = sets.size(value) if kind.holds_concepts else count(encoder.members(kind, value).values())
    return size.simplest


def _listed(encoder: Encoder, kind: Type, *items: Any) -> Any:
    if kind == POINTS and not any(isinstance(item, Choice) for item in items):
        return 1 << items[0] if len(items) == 1 else mask_of(set(items))
    return encoder.gathered(kind, [(TRUE, item) for item in items])


def _sizes(encoder: Encoder, members: int, k: Any) -> dict[int, Literal]:
    """The sizes that a subset may have, each with the literal that it is the one wanted."""
    sizes = {i: TRUE if k is None else equal(encoder, NUMBER, k, i) for i in range(members + 1)}
    sizes = {i: literal for i, literal in sizes.items() if literal != FALSE}
    if sum(comb(members, i) for i in sizes) > MAX_LISTED:
        raise Unencodable
    return sizes


def _subsets(encoder: Encoder, A: Bits, k: Any = None) -> Universe:
    possible = mask_of(x for x in range(width(A)) if bit(A, x) != FALSE)
    lines = [
        (encoder.c.all([wanted, sets.inside(encoder.c, B, A)]), B)
        for size, wanted in _sizes(encoder, possible.bit_count(), k).items()
        for B in sets.subsets_of(possible, size)
    ]
    return collect(encoder.c, width(A), lines)


def _subsets_of_any(encoder: Encoder, kind: Type, whole: Any, k: Any = None) -> Bag:
    members = encoder.members(kind, whole)
    return Bag(
        {
            frozenset(chosen): encoder.c.all([wanted, *map(members.__getitem__, chosen)])
            for size, wanted in _sizes(encoder, len(members), k).items()
            for chosen in combinations(members, size)
        }
    )


def _range(encoder: Encoder, start: Any, stop: Any) -> Bag:
    low, high = (encoder.arithmetic.amount(encoder.as_sum(end)) for end in (start, stop))
    if high.values[-1] <= low.values[0]:
        return Bag({})
    if high.values[-1] - low.values[0] > MAX_LISTED:
        raise Unencodable
    within = range(ceil(low.values[0]), ceil(high.values[-1]))
    return Bag({i: encoder.c.all([low.at_most(i), -high.at_most(i)]) for i in within})


def _apply(encoder: Encoder, key_type: Type, image_type: Type, table: Any, key: Any) -> Any:
    if key_type == POINT and isinstance(key, int) and key in table.keys:
        return table.at(key)
    options = [
        (is_it, table.at(plain)) for is_it, plain in encoder.cases(key_type, key) if plain in table.keys
    ]
    return encoder.either(image_type, options)


def _given_is_inhabited(encoder: Encoder, U: Universe, A: Bits, p: Bits) -> Literal:
    if isinstance(A, int) and isinstance(p, int):
        return sets.showing(U, A, p)
    return encoder.c.any(guard for guard, _ in sets.given(U, A, p).lines)


def _fixed(A: Bits) -> Mask:
    if not isinstance(A, int):
        raise Unencodable
    return A


def _all_patterns(encoder: Encoder, U: Universe, A: Bits) -> Literal:
    if isinstance(A, int):
        return sets.all_patterns(U, A)
    cases = encoder.cases(POINTS, A)
    return encoder.c.any(encoder.c.all([is_it, sets.all_patterns(U, mask_of(B))]) for is_it, B in cases)


def _of_classes(encoder: Encoder, node: Node) -> Callable[..., Any] | None:
    match node:
        case classes.Domain():
            return lambda U: U.full
        case classes.Nonempty():
            return lambda U: U
        case classes.On():
            return lambda U, points: sets.on(U, max(1, _fixed(points).bit_length()))
        case classes.Given():
            return sets.given
        case classes.Patterns():
            return lambda U, A: collect(encoder.c, U.n, sets.pattern_rows(U, A))
        case classes.AllPatterns():
            return partial(_all_patterns, encoder)
        case classes.Trace():
            return lambda U, A: sets.trace(U, _fixed(A) or 1)  # no class gets as far as an empty trace
        case classes.Flip():
            return sets.flip
        case classes.Intersections():
            return lambda U: sets.intersections(sets.listed(U))
        case classes.Unions():
            return sets.unions
        case classes.Product():
            return lambda U, V: sets.product(sets.listed(U), sets.listed(V))
    return None
