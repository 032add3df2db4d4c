"""A tree in normal form to a circuit: it is evaluated on the unknown class, with gates in place of values.

Each node becomes a closure, once. `encoders.values` says what the values are. A statement that has no encoding of
a sensible size is left to refinement, so every query has a formula.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cexsearch.encoders import calls, loops, operators, oracles
from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Literal, Unencodable
from cexsearch.encoders.setting import Setting
from cexsearch.encoders.universes import bit, bits_of, width
from cexsearch.encoders.values import Values
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import And, Connective, If, Not
from cexsearch.language.operators.loops import Aggregate, Collect
from cexsearch.language.operators.sets import Joined
from cexsearch.language.tree import Const, Node, Var, VarId
from cexsearch.language.types import BOOL, NUMBER, POINTS

#: The values of H and of the variables in scope. It is never changed once it is made.
Env = dict[VarId, Any]
Build = Callable[[Env], Any]


class Encoder(Values):
    def __init__(self, c: Circuit, setting: Setting) -> None:
        super().__init__(c)
        self.setting, self.facts = setting, setting.facts
        #: How many calls are being written out. What cannot be encoded inside one is left to the outermost.
        self.depth = 0
        #: For each loop's variable, how many turns its loop has at the moment.
        self.turns: dict[VarId, int] = {}
        #: The values of calls, and the calls that are being written out.
        self.calls: dict[Any, Any] = {}
        #: How many solved loops around a recursive call have been written out.
        self.unrolled = 0
        self._builds: dict[Node, Build] = {}

    @contextmanager
    def deeper(self) -> Iterator[None]:
        """Meanwhile, what cannot be encoded raises `Unencodable`, and is not left to refinement."""
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def value(self, node: Node, env: Env) -> Any:
        return self.compiled(node)(env)

    def literal(self, node: Node, env: Env) -> Literal:
        return self.c.settled(self.compiled(node)(env))

    def compiled(self, node: Node) -> Build:
        if (build := self._builds.get(node)) is None:
            build = self._compile(node)
            if node.type == BOOL and not isinstance(node, Var | Const | Not | Connective):
                build = self._or_refined(build, node)
            if isinstance(node, Aggregate) or (
                node.is_costly and node.type != BOOL and not isinstance(node, Call)
            ):
                build = _remembering(build, node)
            self._builds[node] = build
        return build

    def _compile(self, node: Node) -> Build:
        match node:
            case Var(id):
                return lambda env: env[id]
            case Const(value):
                constant = self.lift(node.type, value)
                return lambda env: constant
            case Not(part):
                inner = self.compiled(part)
                return lambda env: -inner(env)
            case Connective():
                return self._connective(node)
            case If():
                return self._choice(node)
            case Joined(Collect() as parts) if node.type == POINTS:
                return loops.union_of(self, parts)
            case Aggregate():
                return loops.compiled(self, node)
            case Call():
                return calls.compiled(self, node)
        return operators.compiled(self, node)

    def _or_refined(self, build: Build, node: Node) -> Build:
        def run(env: Env) -> Any:
            try:
                return build(env)
            except Unencodable:
                if self.depth:
                    raise
                return oracles.refined(self, node, env)

        return run

    def _connective(self, node: Connective) -> Build:
        """As in Python, it looks no further once it is decided."""
        sign, parts, c = 1 if isinstance(node, And) else -1, list(map(self.compiled, node.args)), self.c

        def run(env: Env) -> Literal:
            literals = []
            for part in parts:
                literal = sign * part(env)
                if literal == FALSE:
                    return -sign
                if literal != TRUE:
                    literals.append(literal)
            return sign * c.all(literals) if literals else sign

        return run

    def _choice(self, node: If) -> Build:
        condition, yes, no = map(self.compiled, node.args)
        kind, c = node.type, self.c

        def run(env: Env) -> Any:
            if abs(test := c.settled(condition(env))) == TRUE:
                return yes(env) if test == TRUE else no(env)
            a, b = yes(env), no(env)
            if kind == BOOL:
                return c.every([[-test, a], [test, b]])
            if kind == NUMBER:
                return self.arithmetic.choose(test, self.as_sum(a), self.as_sum(b))
            if kind == POINTS and isinstance(a, int) and isinstance(b, int):
                holds = {(TRUE, TRUE): TRUE, (TRUE, FALSE): test, (FALSE, TRUE): -test, (FALSE, FALSE): FALSE}
                return bits_of(holds[bit(a, x), bit(b, x)] for x in range(width(a, b)))
            return self.either(kind, [(test, a), (-test, b)])

        return run


def _remembering(build: Build, node: Node) -> Build:
    ids, known = sorted(node.free), dict[tuple[Any, ...], Any]()
    if calls.has_recursion(node):
        ids.append(calls.CALLER)

    def remembered(env: Env) -> Any:
        key = tuple(map(env.get, ids))
        if (value := known.get(key)) is None:
            value = known[key] = build(env)
        return value

    return remembered
