"""`any` over subclasses, maps, orders and distributions.

Where it is asserted, its variable is made of new variables of the formula. Where it is denied, each candidate is
searched for a value that makes it true after all. That gives a clause against the candidate, and more:

- if it stays true in subclasses, the candidate is first grown as far as some value will stretch;
- if it stays true in superclasses, the candidate is shrunk;
- otherwise, the body is denied at that value, for every class.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

from cexsearch.check.evaluate import Evaluator
from cexsearch.check.instances import Instance, can_be_written, confirm_example, read, written
from cexsearch.check.turns import Nest
from cexsearch.encoders import calls, oracles, sets
from cexsearch.encoders.amounts import count
from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Clause, Literal, Model, Unencodable
from cexsearch.encoders.judges import Assertion, Judge
from cexsearch.encoders.refinement import concept_of
from cexsearch.encoders.solving import Refining
from cexsearch.encoders.universes import Listed, Matrix, Universe, bit, bits_of, width
from cexsearch.encoders.values import Order, Table
from cexsearch.language.operators.loops import Exists, after_loop
from cexsearch.language.operators.sets import In, Subsets
from cexsearch.language.operators.spaces import Distributions, Maps, Orders, Space, Subclasses
from cexsearch.language.scope import Scope
from cexsearch.language.tree import FALLS, H, Node, Var
from cexsearch.language.types import POINTS, Type
from cexsearch.model.errors import InputError

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Encoder, Env

#: A known space with at most this many members is simply run through. For `sum` there is no other way.
SHORT, MAX_LISTED = 24, 20_000
#: The most keys of an unknown order: it takes two clauses for each three of them.
MAX_ORDERED = 160
#: Conflicts for judging a candidate before its evaluator is asked.
DECIDING_CONFLICTS = 10_000
#: A recursion through a solved loop meets a new unknown at each step, so it could be written out for ever. It is
#: left to refinement after this many steps.
MAX_UNROLLED = 16


def _plain_arguments(encoder: Encoder, over: Node, env: Env) -> list[Any] | None:
    values = [(arg.type, encoder.value(arg, env)) for arg in over.args]
    return (
        [encoder.plain(*each) for each in values] if all(encoder.is_fixed(*each) for each in values) else None
    )


def is_short(encoder: Encoder, over: Node, env: Env) -> bool:
    assert isinstance(over, Space)
    if any(isinstance(part, Space) for arg in over.args for part in arg.walk()):
        return False
    return (args := _plain_arguments(encoder, over, env)) is not None and over.count(*args) <= SHORT


def listing(encoder: Encoder, over: Node, env: Env) -> list[tuple[Literal, Any]]:
    """Each possible member of a space, with the literal that it is one."""
    assert isinstance(over, Space)
    if (args := _plain_arguments(encoder, over, env)) is None or over.count(*args) > MAX_LISTED:
        raise Unencodable
    return [(TRUE, encoder.lift(over.type.member, member)) for member in over.members(*args)]


def unknown(encoder: Encoder, over: Node, env: Env) -> tuple[Any, Literal]:
    """A value made of new variables, and the literal that it is a member of the set."""
    c = encoder.c
    match over:
        case Subclasses(cls):
            U = encoder.value(cls, env)
            part = U.subclass()
            inside = c.every(
                [-mine, theirs] for (mine, _), (theirs, _) in zip(part.lines, U.lines, strict=True)
            )
            return part, c.all([c.any(guard for guard, _ in part.lines), inside])
        case Subsets(whole) if whole.type == POINTS:
            A = encoder.value(whole, env)
            B = bits_of(FALSE if bit(A, x) == FALSE else c.fresh() for x in range(width(A)))
            if over.size is None:
                return B, sets.inside(c, B, A)
            size = count(bit(B, x) for x in range(width(B)))
            return B, c.all(
                [
                    sets.inside(c, B, A),
                    encoder.arithmetic.equal(size, encoder.as_sum(encoder.value(over.size, env))),
                ]
            )
        case Maps(keys, targets):
            return _unknown_map(encoder, encoder.members(keys.type, encoder.value(keys, env)), targets, env)
        case Orders(keys):
            return unknown_order(c, encoder.members(keys.type, encoder.value(keys, env))), TRUE
        case Distributions():
            raise Unencodable
    # One of the members: the first whose new variable is true.
    rows, options, earlier = encoder.rows(over.type, encoder.value(over, env)), [], FALSE
    for _, member in rows:
        marked = c.fresh()
        options.append((c.all([marked, -earlier]), member))
        earlier = c.any([earlier, marked])
    is_member = c.every([-chosen, present] for (chosen, _), (present, _) in zip(options, rows, strict=True))
    return encoder.either(over.type.member, options), c.all([earlier, is_member])


def _unknown_map(
    encoder: Encoder, keys: dict[Any, Literal], targets: Node, env: Env
) -> tuple[Table, Literal]:
    if (
        isinstance(targets, Subsets)
        and targets.size is None
        and isinstance(encoder.value(targets.part, env), int)
    ):
        return Table(keys, lambda _: unknown(encoder, targets, env)[0]), TRUE  # every image is valid
    images = {key: unknown(encoder, targets, env) for key in keys}
    valid = encoder.c.every([-keys[key], is_target] for key, (_, is_target) in images.items())
    return Table(keys, lambda key: images[key][0]), valid


def unknown_order(c: Circuit, keys: dict[Any, Literal]) -> Order:
    """Of two keys one comes first, and no three are in a cycle. That can always be, so it is simply required."""
    if len(keys) > MAX_ORDERED:
        raise Unencodable
    before = {}
    for a, b in combinations(keys, 2):
        before[a, b] = c.fresh()
        before[b, a] = -before[a, b]
    for a, b, d in combinations(keys, 3):
        c.clauses += [[before[a, b], before[b, d], before[d, a]], [before[b, a], before[d, b], before[a, d]]]
    return Order(keys, before)


def _asserted(encoder: Encoder, node: Exists, env: Env) -> tuple[Any, list[Literal]]:
    """An unknown value for the first loop's variable, and the literals that it makes the statement true."""
    value, is_member = unknown(encoder, node.loops[0].over, env)
    return value, [is_member, encoder.literal(after_loop(node, 0), {**env, node.loops[0].variable.id: value})]


def solved(encoder: Encoder, node: Exists, env: Env, quicker: Node | None = None) -> Literal:
    """`quicker` is the same statement in a form that the evaluator is quick with."""
    over, unknowns = node.loops[0].over, oracles.unknowns_of(encoder, node, env)
    if not unknowns or isinstance(over, Distributions):
        return oracles.refined(encoder, quicker or node, env)
    if not isinstance(over, Subclasses):
        keys = over.args[0]
        encoder.members(keys.type, encoder.value(keys, env))  # raises unless they can be listed
    recurs = not quicker and calls.has_recursion(node)
    cls, direction = unknowns[0], None
    is_about_one_class = len(unknowns) == 1 and cls.type.holds_concepts
    # A counterexample among the subclasses of a matrix is a set of rows, and rules out every class with such rows.
    if is_about_one_class and not (isinstance(over, Subclasses) and isinstance(env[cls.id], Matrix)):
        direction = oracles.trend_of(encoder, quicker or node, env, cls)
    # With no trend, the body at a counterexample may still exclude many classes. It does not where each concept
    # must have its own value, as under a map or an order, and there a name's evaluator makes single classes cheap.
    if not (direction or (is_about_one_class and quicker and not isinstance(over, Subclasses))):
        literal = _AtExamples(encoder, node, env).literal()
    elif (direction == FALLS or not quicker) and not recurs:
        asserted = partial(_assertion, node, oracles.plain_values(encoder, node, env, cls), cls, not quicker)
        literal = _judged(
            encoder, quicker or node, env, cls, asserted, DECIDING_CONFLICTS if quicker else None
        )
    else:
        literal = oracles.about_one_class(encoder, quicker or node, env, cls)

    def if_true() -> list[list[Literal]]:
        if recurs:
            encoder.unrolled += 1
            if encoder.unrolled > MAX_UNROLLED:
                raise Unencodable
        # A quick evaluator of the whole is better than refining a part, one value of the variable at a time.
        with encoder.deeper() if quicker else nullcontext():
            return [[part] for part in _asserted(encoder, node, env)[1]]

    return encoder.c.explain_if_possible(literal, if_true)


def implying(U: Universe, clauses: list[Clause]) -> Literal:
    """A literal that makes the clauses hold, and says nothing when it is false."""
    return U.c.ruled(lambda: clauses, list)


def by_hand(encoder: Encoder, statement: Node, env: Env, encode: Callable[[Universe], Literal]) -> Literal:
    """A statement about H, with an encoding that can be true exactly when it is, and says nothing when false."""
    literal = _judged(
        encoder, statement, env, H, lambda _, free: Assertion([encode(free)]), DECIDING_CONFLICTS
    )
    return encoder.c.explain_if_possible(literal, lambda: [[encode(env[H.id])]])


def _judged(
    encoder: Encoder,
    statement: Node,
    env: Env,
    cls: Var,
    asserted: Callable[[Encoder, Listed], Assertion],
    conflicts: int | None,
) -> Literal:
    """A literal whose check asks a second solver."""
    if not isinstance(U := env[cls.id], Listed):
        return oracles.about_one_class(encoder, statement, env, cls)
    direction, evaluated = (
        oracles.trend_of(encoder, statement, env, cls),
        oracles.truth_of(encoder, statement, env, cls),
    )
    key = statement, cls, *oracles.plain_values(encoder, statement, env, cls).values()
    judge = Judge(encoder, U, key, asserted, direction, evaluated, conflicts)
    return oracles.about_one_class(
        encoder, statement, env, cls, judge.truth, judge.grow if direction == FALLS else None
    )


def _assertion(node: Exists, others: Env, cls: Var, is_own: bool, inner: Encoder, free: Listed) -> Assertion:
    """Of the class `free`. The library is defined on every class, but a user's own statement may not be."""
    variable = node.loops[0].variable
    env = {v.id: free if v == cls else inner.lift(v.type, others[v.id]) for v in oracles.variables_of(node)}
    value, literals = _asserted(inner, node, env)
    if not (is_own and node.may_fail):
        return Assertion(literals)
    _make_readable(inner, variable.type, value)

    def is_genuine(model: Model) -> bool:
        chosen = {v.id: inner.read(v.type, each, model) for v, each in ((cls, free), (variable, value))}
        try:
            return bool(inner.setting.evaluator.compiled(after_loop(node, 0))(others | chosen))
        except InputError:
            return False

    return Assertion(literals, is_genuine)


class _AtExamples(oracles.AtValues):
    """Where the `any` is wrongly denied, an instance also has an `example`: a value of the first loop's variable."""

    node: Exists

    def objections(self, claim: bool, model: Model) -> list[Instance]:
        try:
            turn = next(Nest(self.encoder.setting.evaluator, self.node).turns(self.values(model)), None)
        except InputError:  # undefined here, so the query does not look at it
            return []
        if (turn is not None) == claim:
            return []
        instance, variable = self.instance(model), self.node.loops[0].variable
        if turn is not None and can_be_written(variable.type):
            instance["example"] = written(variable.type, turn[variable.id])
        return [instance]

    def _example(self, instance: Instance) -> Any:
        return read(self.node.loops[0].variable.type, instance["example"])

    def confirm(self, claim: bool, instance: Instance, checker: Evaluator) -> None:
        if "example" in instance:
            values = self.values(self.model(instance))
            confirm_example(checker, self.node, values, claim, self._example(instance))
        else:
            super().confirm(claim, instance, checker)

    def clauses(self, claim: bool, instance: Instance) -> list[list[Literal]]:
        """Also: the example is not in the loop's range, or does not make the rest true."""
        clauses = super().clauses(claim, instance)
        if "example" in instance:
            encoder, env, first = self.encoder, self.env, self.node.loops[0]
            with suppress(Unencodable):
                example, model = self._example(instance), self.model(instance)
                value, is_member = _extended(encoder, first.over, example, env, model)
                does = encoder.literal(after_loop(self.node, 0), {**env, first.variable.id: value})
                clauses.append([-is_member, -does])
        return clauses


def _extended(encoder: Encoder, over: Node, example: Any, env: Env, model: Model) -> tuple[Any, Literal]:
    """A member of the space in one model, as a value in every model, and the literal that it is a member."""
    if isinstance(over, Subclasses) and isinstance(U := encoder.value(over.cls, env), Matrix):
        showing = {U.read(h, model): (guard, h) for guard, h in U.lines if model[guard]}
        rows = [line for mask, line in showing.items() if concept_of(mask) in example]
        return Matrix(U.c, U.n, rows), U.c.any(guard for guard, _ in rows)
    if isinstance(over, Subclasses):
        part = encoder.lift(over.type.member, example)
        return part, sets.subclass_of(part, encoder.value(over.cls, env))
    keys = encoder.members(over.args[0].type, encoder.value(over.args[0], env))
    if isinstance(over, Orders):  # other keys come last
        place = {key: (example.get(key, len(example)), i) for i, key in enumerate(keys)}
        return Order(keys, {(a, b): TRUE if place[a] < place[b] else FALSE for a in keys for b in keys}), TRUE
    if not (isinstance(over, Maps) and example):
        raise Unencodable
    kind, usual = over.targets.type.member, next(iter(example.values()))
    table = Table(keys, lambda key: encoder.lift(kind, example.get(key, usual)))
    image = Var("image#", kind)
    is_target = encoder.facts.simplify(In(image, over.targets), Scope(encoder.facts.sizes, {}))
    return table, encoder.c.every(
        [-keys[key], encoder.literal(is_target, {**env, image.id: table.at(key)})] for key in keys
    )


def _make_readable(encoder: Encoder, kind: Type, value: Any) -> None:
    """So that the value can be read from a model."""
    for literal in encoder.literals(kind, value):
        encoder.c.add([literal, -literal])


def value_for(encoder: Encoder, statement: Exists, plain: Env, conflicts: int | None = None) -> Any:
    """A value of the first loop's variable that makes the statement true on known classes, or None."""
    env = {v.id: encoder.lift(v.type, plain[v.id]) for v in oracles.variables_of(statement)}
    first = statement.loops[0]
    rest = encoder.facts.simplify(
        after_loop(statement, 0), Scope(encoder.facts.sizes, {}).inside(first.variable, first.over)
    )
    value, is_member = unknown(encoder, first.over, env)
    _make_readable(encoder, first.variable.type, value)
    encoder.c.require(is_member)
    encoder.c.require(encoder.literal(rest, {**env, first.variable.id: value}))
    solver = Refining(encoder.c)
    if (answer := solver.solve((), conflicts)) is None:
        raise Unencodable
    return encoder.read(first.variable.type, value, solver.model) if answer else None
