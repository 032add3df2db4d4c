"""Calls: by a hand-written encoding where there is one, else by the text, and else by refinement.

A number is asked only whether it reaches a bound, which moves into its text. So a recursion goes no deeper than
the bound calls for. Equal calls are encoded once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from math import ceil, floor, inf
from typing import TYPE_CHECKING, Any, TypeVar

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
from cexsearch.language.operators.numbers import AtMost, Checked, Equal, Less
from cexsearch.language.scope import Binding, Scope
from cexsearch.language.tree import H, Node, Undefined, Var, extent_of
from cexsearch.language.types import BOOL, FAMILY, NUMBER, POINTS, Type
from cexsearch.model.errors import InputError
from cexsearch.passes.spans import span_of

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Build, Encoder, Env

#: What a number is compared with, inside its text.
BOUND = Var("bound#", NUMBER)
#: Inside a definition's text, the environment holds under this id the definition and its arguments.
CALLER = "caller#"
#: A recursion that goes deeper than this is left to refinement.
MAX_DEPTH = 100
#: The most values of a number that is asked about one bound at a time.
MAX_VALUES = 1 << 16
#: Stands in `Encoder.calls` for a call that is being written out.
_OPEN = object()

T = TypeVar("T")


def compiled(encoder: Encoder, node: Call) -> Build:
    if node.type == NUMBER:
        return partial(_number, encoder, node)

    def run(env: Env) -> Any:
        args = _arguments(encoder, node, env)
        if not _repeats_its_caller(node, args, env):
            return _value(encoder, node, args)
        if_endless = node.definition.if_endless
        return encoder.anything(node.type) if if_endless is None else encoder.lift(BOOL, if_endless)

    return run


def has_recursion(node: Node) -> bool:
    return any(isinstance(part, Call) and part.definition.is_recursive for part in node.walk())


@lru_cache(maxsize=256)
def _runs_until_nothing_changes(definition: Definition) -> bool:
    """Whether it calls itself with a new value of a set that it compares with the old one."""
    parts = list(definition.body.walk())
    compared = {frozenset(part.args) for part in parts if isinstance(part, Equal)}
    own_calls = (part for part in parts if isinstance(part, Call) and part.definition == definition)
    return any(
        old.type.is_set and frozenset((old, new)) in compared
        for call in own_calls
        for old, new in zip(definition.parameters, call.args[1:], strict=True)
    )


def _repeats_its_caller(call: Call, args: tuple[Any, ...], env: Env) -> bool:
    """Such a call would never end. So no class gets as far as it, and any value will do: but only in this
    caller's text, which is why whatever holds a recursive call is remembered under its `CALLER`."""
    return not isinstance(call.cls, Dual) and env.get(CALLER) == (call.definition, *args)


def _arguments(encoder: Encoder, node: Call, env: Env) -> tuple[Any, ...]:
    args = tuple([encoder.value(arg, env) for arg in node.args])
    if not node.definition.in_library and _runs_until_nothing_changes(node.definition):
        # The gates of one round never equal those of the last, so it would be written out to the greatest depth.
        sets = [
            (arg.type, value) for arg, value in zip(node.args[1:], args[1:], strict=True) if arg.type.is_set
        ]
        if not all(encoder.is_fixed(*each) for each in sets):
            raise Unencodable
    return args


def _inside(definition: Definition, args: tuple[Any, ...]) -> Env:
    env = {variable.id: arg for variable, arg in zip(definition.variables, args, strict=True)}
    return {**env, CALLER: (definition, *args)}


def _on_variables(definition: Definition, cls: Node = H) -> Call:
    return Call(cls, *definition.parameters, label=definition)


def _once(encoder: Encoder, key: tuple[Any, ...], build: Callable[[], T]) -> T:
    """Write a call out, unless that has been done. Nothing is assumed of a call that is still open."""
    known: T | None = encoder.calls.get(key)
    if known is _OPEN or encoder.depth >= MAX_DEPTH:
        raise Unencodable
    if known is None:
        encoder.calls[key] = _OPEN
        try:
            with encoder.deeper():
                known = build()
        finally:
            encoder.calls[key] = known
    return known


def _is_known(encoder: Encoder, node: Call, args: tuple[Any, ...]) -> bool:
    """Whether the evaluator can give its value. It is the quicker for the library alone."""
    if node.cls.type == FAMILY:
        return True
    whole, _, _ = args[0].part_of
    if not (node.definition.in_library and whole.is_fixed):
        return False
    return all(encoder.is_fixed(arg.type, value) for arg, value in zip(node.args, args, strict=True))


def _evaluated(encoder: Encoder, node: Call, args: tuple[Any, ...]) -> Any:
    options = []
    for literal, values in encoder.cases_of_arguments(node, args):
        try:
            value = encoder.setting.evaluator.call(node, *values)
        except InputError:
            if node.cls.type != FAMILY and not values[0]:  # no class gets as far as an empty argument
                continue
            raise Unencodable from None
        options.append((literal, encoder.lift(node.type, value)))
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
    key = ("value", definition, *args)
    try:
        return _once(encoder, key, build)
    except Unencodable:
        is_circle = encoder.calls.get(key) is _OPEN
        if node.type != BOOL or (encoder.depth and not is_circle):
            raise
        return oracles.refined(encoder, _on_variables(definition), env)


def _note_theorem(encoder: Encoder, definition: Definition) -> None:
    if theorem := definition.remarked("relies") or encoder.setting.override(definition).relies:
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
    found: tuple[Extent, Extent, set[str]] = encoder.calls[key]
    return found


def _extent_of(kind: Type, value: Any) -> Extent:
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
    if BOUND.id in node.free or (values := _values(encoder, node, env)) is None:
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
    if node.cls.type == FAMILY:
        return _evaluated(encoder, node, _arguments(encoder, node, env))
    call, args = _subject(encoder, node, env)
    if _repeats_its_caller(call, args, env):
        return encoder.anything(NUMBER)
    if (key := ("number", call, *args)) not in encoder.calls:
        encoder.calls[key] = _new_number(encoder, call, args)
    return encoder.calls[key]


def _new_number(encoder: Encoder, call: Call, args: tuple[Any, ...]) -> Any:
    """One bound at a time, if its values are known to be few; otherwise all at once."""
    override, is_dual = encoder.setting.override(call.definition), call.cls != H
    values: Sequence[Any] | None = None
    if override.values and not is_dual:
        values = override.values(args[0])
    elif is_dual or not _is_known(encoder, call, args):
        values = _values(encoder, call, _inside(call.definition, args))
    if values is None:
        if is_dual:
            raise Unencodable
        return _value(encoder, call, args)
    if override.as_sum and not is_dual:
        with suppress(Unencodable):
            return _value(encoder, call, args)
    return Sum.of(Amount(values, lambda k: _reaches(encoder, call, args, k, False)))


def reaches(encoder: Encoder, node: Call, env: Env, k: Any, strictly: bool) -> Literal:
    """The number is at least k, or above it."""
    override = encoder.setting.override(node.definition)
    if node.cls.type == FAMILY or override.as_sum or override.values:
        amount = encoder.arithmetic.amount(encoder.as_sum(_number(encoder, node, env)))
        return -amount.at_most(k) if strictly else amount.at_least(k)
    call, args = _subject(encoder, node, env)
    return FALSE if _repeats_its_caller(call, args, env) else _reaches(encoder, call, args, k, strictly)


def _reaches(encoder: Encoder, call: Call, args: tuple[Any, ...], k: Any, strictly: bool) -> Literal:
    definition, U = call.definition, args[0]
    general = encoder.facts.sizes.of_call(definition, [UNKNOWN] * len(args))
    if k < general.low or (k == general.low and not strictly):
        return TRUE
    if general.whole and abs(k) != inf:
        k, strictly = floor(k) + 1 if strictly else ceil(k), False
    key = ("reaches", call, k, strictly, *args)
    if isinstance(known := encoder.calls.get(key), Literal):
        return known
    env, statement = {**_inside(definition, args), BOUND.id: k}, (Less if strictly else AtMost)(BOUND, call)
    if definition.in_library or definition.facts:
        if call.cls == H and _is_known(encoder, call, args):
            if not (U.lines or definition.allows_empty):  # no class gets as far as an empty argument
                return FALSE
            return oracles.refined(encoder, statement, env)
        derived, declared, sentences = _extent(encoder, call, env)
        if not statement.compute(k, declared.high):
            if statement.compute(k, derived.high):
                encoder.facts.trusted |= sentences
            return FALSE
    _note_theorem(encoder, definition)
    try:
        return _once(encoder, key, partial(_encoded, encoder, statement, env))
    except Unencodable:
        if encoder.depth and not definition.in_library:
            raise
    on_few_points = _on_few_points(encoder, statement, env) if isinstance(U, Matrix) else None
    literal = encoder.calls[key] = on_few_points or oracles.refined(encoder, statement, env)
    return literal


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
        parameters = [env[parameter.id] for parameter in call.definition.parameters]
        if not all(isinstance(parameter, int) for parameter in parameters):
            raise Unencodable
        return override.literal(U, k, *parameters)
    if at_most := override.at_most:
        return -quantifiers.by_hand(encoder, Not(statement), env, lambda cls: at_most(cls, k - 1))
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
        return _once(encoder, ("few", few), partial(_encoded, encoder, statement, {**env, H.id: few}))

    with suppress(Unencodable):
        literal = wide.on_few_points(
            U, min(U.n, span(env[BOUND.id])), on, oracles.truth_of(encoder, statement, env, H)
        )
        facts.trusted |= trusted
        return literal
    return None
