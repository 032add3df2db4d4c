"""Calls: by a hand-written encoding where there is one, else by the text, and else by refinement.

A number is asked only whether it reaches a bound, which moves into its text. So a recursion goes no deeper than
the bound calls for. Equal calls are encoded once.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import ceil, floor, inf
from typing import TYPE_CHECKING, Any

from cexsearch.encoders import oracles, quantifiers, wide
from cexsearch.encoders.amounts import Amount, Sum
from cexsearch.encoders.circuit import FALSE, TRUE, Literal, Unencodable
from cexsearch.encoders.universes import Matrix, Universe
from cexsearch.language.definitions import Definition
from cexsearch.language.extents import UNKNOWN, Extent, of_class
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Dual
from cexsearch.language.operators.logic import Not
from cexsearch.language.operators.loops import Exists
from cexsearch.language.operators.numbers import AtMost, Checked, Less
from cexsearch.language.scope import Binding, Scope
from cexsearch.language.tree import H, Node, Undefined, Var, extent_of
from cexsearch.language.types import BOOL, FAMILY, NUMBER, POINTS
from cexsearch.model.errors import InputError
from cexsearch.passes.spans import span_of

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Build, Encoder, Env

#: What a number is compared with, inside its text.
BOUND = Var("bound#", NUMBER)
#: A recursion that goes deeper than this is left to refinement.
MAX_DEPTH = 100
#: The most values of a number that is asked about one bound at a time.
MAX_VALUES = 1 << 16
_OPEN = object()


def compiled(encoder: Encoder, node: Call) -> Build:
    if node.type == NUMBER:
        return partial(_number, encoder, node)
    return lambda env: _value(encoder, node, _arguments(encoder, node, env))


def _arguments(encoder: Encoder, node: Call, env: Env) -> tuple[Any, ...]:
    return tuple([encoder.value(arg, env) for arg in node.args])


def _inside(definition: Definition, args: tuple[Any, ...]) -> Env:
    return {variable.id: arg for variable, arg in zip(definition.variables, args, strict=True)}


def _on_variables(definition: Definition, cls: Node = H) -> Call:
    return Call(cls, *definition.parameters, label=definition)


def _once(encoder: Encoder, definition: Definition, key: tuple[Any, ...], build: Callable[[], Any]) -> Any:
    known = encoder.calls.get(key)
    if known is _OPEN and definition.if_endless is not None:
        return TRUE
    if known is _OPEN and encoder.calls.get("innermost") == key:  # it would never end, so no class gets here
        return encoder.anything(BOOL if key[0] == "reaches" else definition.type)
    if known is _OPEN or encoder.depth >= MAX_DEPTH:
        raise Unencodable
    if known is None:
        outer = encoder.calls.get("innermost")
        encoder.calls |= {key: _OPEN, "innermost": key}
        encoder.depth += 1
        try:
            known = build()
        finally:
            encoder.depth -= 1
            encoder.calls |= {key: known, "innermost": outer}
    return known


def _is_known(encoder: Encoder, node: Call, args: tuple[Any, ...]) -> bool:
    """Whether the evaluator can give its value. It is the quicker for the library alone."""
    if node.cls.type == FAMILY:
        return True
    whole = args[0].part_of[0]
    return (
        node.definition.in_library
        and whole.is_fixed
        and all(map(encoder.is_fixed, (a.type for a in node.args), args))
    )


def _evaluated(encoder: Encoder, node: Call, args: tuple[Any, ...]) -> Any:
    options = []
    for literal, values in encoder.together(
        [encoder.cases(arg.type, value) for arg, value in zip(node.args, args, strict=True)]
    ):
        with suppress(InputError):  # no class gets as far as an undefined call
            options.append((literal, encoder.lift(node.type, encoder.setting.evaluator.call(node, *values))))
    return encoder.either(node.type, options)


def _value(encoder: Encoder, node: Call, args: tuple[Any, ...]) -> Any:
    """From the whole of its text, or from its own encoding."""
    definition = node.definition
    if _is_known(encoder, node, args):
        return _evaluated(encoder, node, args)
    override, env = encoder.setting.override(definition), _inside(definition, args)

    def build() -> Any:
        if override.as_sum:
            return override.as_sum(args[0])
        if override.literal and node.type == BOOL:
            return _with_parameters(encoder, node, override.literal, args)
        return encoder.value(encoder.facts.body(definition), env)

    _note_theorem(encoder, definition)
    try:
        return _once(encoder, definition, ("value", definition, *args), build)
    except Unencodable:
        if encoder.depth or node.type != BOOL:
            raise
        return oracles.refined(encoder, _on_variables(definition), env)


def _note_theorem(encoder: Encoder, definition: Definition) -> None:
    if definition.in_library and (theorem := definition.remarked("relies")):
        encoder.facts.trusted.add(f"a built-in theorem: {theorem}")


def _with_parameters(
    encoder: Encoder, node: Call, encode: Callable[..., Literal], args: tuple[Any, ...]
) -> Literal:
    """A hand-written encoding takes plain parameters, so it is used once for each value that they may have."""
    options = []
    for arg, value in zip(node.args[1:], args[1:], strict=True):
        options.append([case for case in encoder.cases(arg.type, value) if _is_allowed(arg, case[1])])
    return encoder.c.any(
        encoder.c.all([literal, encode(args[0], *values)]) for literal, values in encoder.together(options)
    )


def _is_allowed(arg: Node, value: Any) -> bool:
    """No class gets as far as a bad parameter."""
    try:
        return not isinstance(arg, Checked) or arg.compute(value) is not None
    except Undefined:
        return False


def _extent(encoder: Encoder, node: Node, env: Env) -> tuple[Extent, Extent, set[str]]:
    """From the text alone; with the declared bounds too; and the sentences for those."""
    kinds = {part.id: part.type for part in node.walk() if isinstance(part, Var) and part.id in node.free}
    bindings = {id: Binding(_extent_of(kinds[id], env[id])) for id in sorted(kinds)}
    key = ("extent", node, *bindings.values())
    if key not in encoder.calls:
        derived = Scope(encoder.facts.sizes, bindings).extent(node)
        encoder.calls[key] = derived, *encoder.facts.declared_extent(node, bindings)
    return encoder.calls[key]  # type: ignore[no-any-return]


def _extent_of(kind: Any, value: Any) -> Extent:
    if isinstance(value, Universe):
        # A library name is never asked of an empty class.
        return of_class(int(value.has_a_concept), max(1, value.limit), (value.n, value.n))
    if kind == POINTS:
        return Extent(0, value.bit_count() if isinstance(value, int) else len(value), True)
    return extent_of(value, NUMBER) if kind == NUMBER and isinstance(value, int) else UNKNOWN


def _values(encoder: Encoder, node: Node, env: Env) -> range | None:
    """Every value of a whole number, if they are known to be few."""
    derived, declared, sentences = _extent(encoder, node, env)
    if not (declared.whole and declared.is_finite and declared.high - declared.low < MAX_VALUES):
        return None
    if declared != derived:
        encoder.facts.trusted |= sentences
    low = ceil(declared.low)
    return range(low, max(low, floor(declared.high)) + 1)


def by_thresholds(encoder: Encoder, node: Node, env: Env) -> Sum | None:
    """A number in normal form, if its values are known to be few."""
    if (values := _values(encoder, node, env)) is None:
        return None
    # The variables' ranges are not at hand, and neither are they needed.
    reaches_bound = encoder.facts.simplify(AtMost(BOUND, node), Scope(encoder.facts.sizes, {}))
    return Sum.of(Amount(values, lambda k: encoder.literal(reaches_bound, {**env, BOUND.id: k})))


def _subject(encoder: Encoder, node: Call, env: Env) -> tuple[Call, tuple[Any, ...]]:
    """The call in terms of its variables, and their values. A dual is never built: H is the class that it is of."""
    if isinstance(node.cls, Dual):
        args = (encoder.value(node.cls.cls, env), *(encoder.value(arg, env) for arg in node.args[1:]))
        return _on_variables(node.definition, Dual(H)), args
    return _on_variables(node.definition), _arguments(encoder, node, env)


def _number(encoder: Encoder, node: Call, env: Env) -> Any:
    definition, override = node.definition, encoder.setting.override(node.definition)
    if node.cls.type == FAMILY:
        return _evaluated(encoder, node, _arguments(encoder, node, env))
    call, args = _subject(encoder, node, env)
    if (key := ("number", call, *args)) not in encoder.calls:
        values = override.values(args[0]) if override.values and call.cls == H else None
        if values is None and not (call.cls == H and _is_known(encoder, call, args)):
            values = _values(encoder, call, _inside(definition, args))
        number = None
        if call.cls == H and (values is None or override.as_sum):
            try:
                number = _value(encoder, call, args)
            except Unencodable:
                if values is None:
                    raise
        elif values is None:
            raise Unencodable
        if number is None:
            assert values is not None
            number = Sum.of(Amount(values, lambda k: _reaches(encoder, call, args, k, False)))
        encoder.calls[key] = number
    return encoder.calls[key]


def reaches(encoder: Encoder, node: Call, env: Env, k: Any, strictly: bool) -> Literal:
    """The number is at least k, or above it."""
    override = encoder.setting.override(node.definition)
    if node.cls.type == FAMILY or override.as_sum or override.values:
        return encoder.arithmetic.below(Sum(k), encoder.as_sum(_number(encoder, node, env)), strictly)
    return _reaches(encoder, *_subject(encoder, node, env), k, strictly)


def _reaches(encoder: Encoder, call: Call, args: tuple[Any, ...], k: Any, strictly: bool) -> Literal:
    definition, U = call.definition, args[0]
    general = encoder.facts.sizes.of_call(definition, [UNKNOWN] * len(args))
    if k < general.low or (k == general.low and not strictly):
        return TRUE
    if general.whole and abs(k) != inf:
        k, strictly = floor(k) + 1 if strictly else ceil(k), False
    if (known := encoder.calls.get(key := ("reaches", call, k, strictly, *args))) not in (None, _OPEN):
        return known  # type: ignore[no-any-return]
    env, statement = {**_inside(definition, args), BOUND.id: k}, (Less if strictly else AtMost)(BOUND, call)
    if definition.in_library or definition.facts:
        if call.cls == H and _is_known(encoder, call, args):
            return oracles.refined(encoder, statement, env)
        derived, declared, sentences = _extent(encoder, call, env)
        if not statement.compute(k, declared.high):
            encoder.facts.trusted |= sentences if statement.compute(k, derived.high) else set()
            return FALSE
    _note_theorem(encoder, definition)
    try:
        return _once(encoder, definition, key, partial(_encoded, encoder, statement, env))  # type: ignore[no-any-return]
    except Unencodable:
        if encoder.depth and not definition.in_library:
            raise
    literal = _on_few_points(encoder, statement, env) if isinstance(U, Matrix) else None
    encoder.calls[key] = literal or oracles.refined(encoder, statement, env)
    return encoder.calls[key]  # type: ignore[no-any-return]


def _encoded(encoder: Encoder, statement: Less | AtMost, env: Env) -> Literal:
    """For `BOUND <= call` or `BOUND < call`."""
    call, facts = statement.right, encoder.facts
    assert isinstance(call, Call)
    override, U, k = encoder.setting.override(call.definition), env[H.id], env[BOUND.id]
    if call.cls != H:
        if not override.of_dual:
            raise Unencodable
        return override.of_dual(U, k)
    if override.literal:
        return override.literal(U, k)
    if override.as_sum:
        raise Unencodable
    if (key := ("text", statement)) not in encoder.calls:
        with_text = statement.with_args((BOUND, facts.body(call.definition)))
        encoder.calls[key] = facts.simplify(with_text, facts.within(call.definition))
    text = encoder.calls[key]
    sign, core = (-1, text.part) if isinstance(text, Not) else (1, text)
    if call.definition.in_library and isinstance(core, Exists) and core.loops[0].is_solved:
        # The name's evaluator judges the candidates faster than a solver could.
        return sign * quantifiers.solved(encoder, core, env, statement if sign > 0 else Not(statement))
    return encoder.literal(text, env)


def _on_few_points(encoder: Encoder, statement: Less | AtMost, env: Env) -> Literal | None:
    call, U, trusted = statement.right, env[H.id], set[str]()
    assert isinstance(call, Call)
    facts, span = encoder.facts, span_of(encoder.facts, call.definition, trusted)
    if not (
        span
        and call.cls == H
        and isinstance(statement, AtMost)
        and oracles.suits_few_points(encoder, call, U, trusted)
    ):
        return None

    def on(few: Universe) -> Literal:
        return _once(
            encoder, call.definition, ("few", few), partial(_encoded, encoder, statement, {**env, H.id: few})
        )  # type: ignore[no-any-return]

    with suppress(Unencodable):
        literal = wide.on_few_points(
            U, min(U.n, span(env[BOUND.id])), on, oracles.truth_of(encoder, statement, env, H)
        )
        facts.trusted |= trusted
        return literal
    return None
