"""The value of a tree on one class, read as Python would read it. Each node becomes a closure, once."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from cexsearch.check.turns import BEST, Env, Nest, Run
from cexsearch.language.definitions import Definition
from cexsearch.language.limits import about
from cexsearch.language.operators.calls import Applied, Call, Python
from cexsearch.language.operators.classes import NO_CONCEPT, Truncate
from cexsearch.language.operators.logic import And, If, Or
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Extreme, Greatest
from cexsearch.language.operators.numbers import Add, AtMost, Less
from cexsearch.language.operators.sets import Len
from cexsearch.language.tree import Const, H, Node, Undefined, Var
from cexsearch.language.types import BOOL
from cexsearch.language.values import Concepts
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.words import FiniteClass, WordClass, cells_of, from_cells

#: The finding for a library name, a class and the name's parameters; or None, to evaluate the name's text.
Lookup = Callable[[str, Any, tuple[Any, ...]], Finding | None]
#: For an `any` whose first loop is too long to run: a value of that loop's variable that makes it true, if any.
Solver = Callable[[Exists, Env], Any]

#: The most recursive calls inside one another, and the Python frames that those may take.
MAX_NESTED_CALLS, FRAMES = 300, 20_000
#: The most values of calls that are remembered.
MAX_REMEMBERED = 2_000_000


def _no_predicates(name: str, H: ConceptClass) -> Any:
    raise InputError(f"the Python predicate `{name}` cannot be used here")


class Evaluator:
    def __init__(
        self,
        lookup: Lookup,
        predicate: Callable[[str, ConceptClass], Any] = _no_predicates,
        solver: Solver | None = None,
    ) -> None:
        """Without a `solver`, every loop is run, up to the limit on the members of a set."""
        self.lookup, self.predicate, self.solver = lookup, predicate, solver
        #: How many turns its loops have taken.
        self.steps = 0
        self._runs: dict[Node, Run] = {}
        self._calls: dict[Any, Any] = {}
        self._open_calls: set[Any] = set()

    def value(
        self, node: Node, cls: FiniteClass | Concepts | Family | None, bindings: Env | None = None
    ) -> Any:
        """A class comes out as `Concepts`."""
        return self.compiled(about(node, cls))(environment(cls, bindings))

    def compiled(self, node: Node) -> Run:
        if (run := self._runs.get(node)) is None:
            run = self._compile(node)
            self._runs[node] = run = _remembering(run, node) if node.is_costly else run
        return run

    def _compile(self, node: Node) -> Run:
        match node:
            case Var(id):
                return lambda env: env[id]
            case Const(value):
                constant = Concepts.of(value) if isinstance(value, ConceptClass) else value
                return lambda env: constant
            case Applied(part):
                return self.compiled(part)
            case Less() | AtMost() if any(isinstance(arg, Applied) for arg in node.args):
                return self.compiled(node.map(lambda arg: arg.part if isinstance(arg, Applied) else arg))
            case Aggregate():
                return self._aggregate(node)
            case Less() | AtMost() if any(map(_is_solved_extreme, node.args)):
                return self._against_a_bound(node)
        parts = list(map(self.compiled, node.args))
        match node:
            case And() | Or():
                return _connective(parts, decisive=isinstance(node, Or))
            case If():
                condition, yes, no = parts
                return lambda env: yes(env) if condition(env) else no(env)
            case Call():
                return lambda env: self.call(node, *[part(env) for part in parts])
            case Python():
                return lambda env: self._ask(node, parts[0](env))
            case Truncate():
                return lambda env: _truncated(*[part(env) for part in parts])
        return _strict(node, parts)

    def _aggregate(self, node: Aggregate) -> Run:
        nest, body = Nest(self, node), self.compiled(node.body)
        if isinstance(node, Exists):
            return nest.has_a_turn
        if isinstance(node, Extreme):
            return lambda env: self.best_turn(nest, env)[BEST.id]
        if isinstance(node, Collect):
            return lambda env: frozenset(map(body, nest.turns(env)))
        add = Add(node.body, node.body, place=node.place)

        def total(env: Env) -> Any:
            terms = [body(turn) for turn in nest.turns(env)]
            if all(type(term) is int for term in terms):
                return sum(terms)
            return reduce(lambda a, b: _computed(add, (a, b), env), terms)

        return total

    def _against_a_bound(self, node: Less | AtMost) -> Run:
        """The search for a `min` or `max` stops at a value that settles the comparison, as any better one would."""
        is_left = _is_solved_extreme(node.left)
        extreme, other = node.args if is_left else node.args[::-1]
        assert isinstance(extreme, Extreme)
        nest, bound = Nest(self, extreme), self.compiled(other)
        in_the_end = isinstance(extreme, Greatest) != is_left  # what better and better values make of it

        def run(env: Env) -> bool:
            limit = bound(env)

            def holds(value: Any) -> bool:
                return node.compute(value, limit) if is_left else node.compute(limit, value)

            return holds(self.best_turn(nest, env, lambda value: holds(value) == in_the_end)[BEST.id])

        return run

    def best_turn(self, nest: Nest, env: Env, is_enough: Callable[[Any], bool] | None = None) -> Env:
        """The variables where `min` or `max` is reached, with the value as BEST."""
        body, sign = self.compiled(nest.node.body), 1 if isinstance(nest.node, Greatest) else -1
        best: Env = {}
        for turn in nest.turns(env, best):
            value = body(turn)
            if not best or sign * value > sign * best[BEST.id]:
                best |= turn
                best[BEST.id] = value
                if is_enough and is_enough(value):
                    break
        if not best:
            raise nest.node.place.error(
                "this loop has nothing in it, so it has no least or greatest value; give it a `default`, or test"
                " for that first, with `any`"
            )
        return best

    def call(self, node: Call, *values: Any) -> Any:
        """Equal calls are computed once."""
        definition, key = node.definition, (node.definition, *values)
        if (known := self._calls.get(key)) is not None:
            return known
        if (finding := self.finding(node, *values)) is not None:
            value = finding.value
        elif key in self._open_calls or len(self._open_calls) >= MAX_NESTED_CALLS:
            return self._endless(node, repeats=key in self._open_calls)
        else:
            self._open_calls.add(key)
            if len(self._open_calls) > 2 and sys.getrecursionlimit() < FRAMES:
                sys.setrecursionlimit(FRAMES)
            try:
                value = self.compiled(definition.body)(arguments(definition, values))
            finally:
                self._open_calls.remove(key)
        if len(self._calls) >= MAX_REMEMBERED:
            self._calls.clear()
        self._calls[key] = value
        return value

    def finding(self, node: Call, cls: Concepts | Family, *args: Any) -> Finding | None:
        """From the lookup, if the call is of the library and the lookup knows it."""
        if not node.definition.in_library:
            return None
        if isinstance(cls, Family):
            return self.lookup(node.definition.name, cls, args)
        if node.definition.allows_empty:
            return None
        if not cls:
            raise node.place.error(NO_CONCEPT)
        return self.lookup(node.definition.name, subject_of(node.definition, cls), args)

    def _endless(self, node: Call, repeats: bool) -> Any:
        if node.definition.if_endless is not None:
            return node.definition.if_endless
        why = (
            "comes back to the same class and arguments"
            if repeats
            else f"goes over {MAX_NESTED_CALLS} calls deep"
        )
        raise node.place.error(
            f"this call of `{node.definition.name}` {why}, so the recursion cannot be seen to end; pass to a smaller"
            " class or a smaller whole number"
        )

    def _ask(self, node: Python, cls: Concepts) -> Any:
        if not cls:
            raise node.place.error(NO_CONCEPT)
        key = (node.predicate.name, cls)
        if key not in self._calls:
            self._calls[key] = self.predicate(node.predicate.name, cls.as_class)
        return bool(self._calls[key]) if node.type == BOOL else self._calls[key]


def _is_solved_extreme(node: Node) -> bool:
    return isinstance(node, Extreme) and any(loop.is_solved for loop in node.loops)


def subject_of(entry: Definition, cls: Concepts) -> FiniteClass:
    """The class as the evaluators of this library entry take it."""
    if not entry.is_of_words:
        return cls.as_class
    return WordClass(cls.as_class.words, 2) if entry.kind.is_binary else from_cells(cls.as_class, entry.kind)


def environment(cls: FiniteClass | Concepts | Family | None, bindings: Env | None = None) -> Env:
    return {**(bindings or {}), H.id: Concepts.of(cells_of(cls)) if isinstance(cls, FiniteClass) else cls}


def arguments(definition: Definition, values: Iterable[Any]) -> Env:
    return {variable.id: value for variable, value in zip(definition.variables, values, strict=True)}


def evaluate(node: Node, cls: ConceptClass | Family | None, lookup: Lookup) -> Any:
    return Evaluator(lookup).value(node, cls)


def _remembering(run: Run, node: Node) -> Run:
    """Keep the last value for as long as the variables that it depends on keep theirs."""
    ids = tuple(node.free)
    last: list[Any] = [None, None]

    def remembered(env: Env) -> Any:
        key = [env[id] for id in ids]
        if key != last[0]:
            last[:] = key, run(env)
        return last[1]

    return remembered


def _connective(parts: list[Run], decisive: bool) -> Run:
    def run(env: Env) -> bool:
        for part in parts:
            if bool(part(env)) == decisive:
                return decisive
        return not decisive

    return run


def _strict(node: Node, parts: list[Run]) -> Run:
    """An operator that takes the values of all its arguments. Those that cannot fail are spared the `try`."""
    compute = node.compute
    if node.total and len(parts) == 2 and (node.only_compares or node.type == BOOL):
        left, right = parts
        return lambda env: compute(left(env), right(env))
    if node.total and len(parts) == 1 and (isinstance(node, Len) or node.type == BOOL):
        (only,) = parts
        return lambda env: compute(only(env))
    return lambda env: _computed(node, [part(env) for part in parts], env)


def _computed(node: Node, values: Iterable[Any], env: Env) -> Any:
    try:
        return node.compute(*values)
    except Undefined as why:
        if isinstance(env.get(H.id), Family) and any(isinstance(value, float) for value in values):
            raise Undecided(f"`{node.place.text}` has no value here, since part of it is infinite") from None
        raise node.place.error(str(why)) from None


def _truncated(family: Family, n: int) -> Concepts:
    from cexsearch.infinite.check.families import truncate

    return Concepts.of(truncate(family, n))
