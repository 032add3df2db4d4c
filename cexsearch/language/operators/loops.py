"""Loops, and what is made of them. `all` is written as `not any(not ...)`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, Self

from cexsearch.language.extents import Extent, counting
from cexsearch.language.operators.logic import And, Not, Statement
from cexsearch.language.operators.numbers import Number, product_of
from cexsearch.language.operators.spaces import Space
from cexsearch.language.tree import TRUE, Node, Var, VarId
from cexsearch.language.types import Type, set_of


class Loop(Node):
    """`for variable in over if condition`. It stands only in an `Aggregate`."""

    __match_args__ = ("variable", "over", "condition")
    variable: Var
    over: Node
    condition: Node
    total = renames = is_costly = True
    reads_points = False

    @property
    def is_solved(self) -> bool:
        return isinstance(self.over, Space)


class Aggregate(Node):
    """A body, and then the loops that it is evaluated in."""

    __match_args__ = ("body", "loops")
    body: Node
    renames = is_costly = True
    #: Meeting a value of the body twice is the same as meeting it once.
    ignores_repeats: ClassVar[bool] = False

    @cached_property
    def loops(self) -> tuple[Loop, ...]:
        return tuple(arg for arg in self.args[1:] if isinstance(arg, Loop))

    def remade(self, body: Node, loops: Sequence[Loop]) -> Self:
        return self.with_args((body, *loops))

    @cached_property
    def free(self) -> frozenset[VarId]:
        free = self.body.free
        for loop in reversed(self.loops):
            free = (free | loop.condition.free) - loop.variable.free | loop.over.free
        return free

    def substitute(self, values: Mapping[VarId, Node]) -> Node:
        """A loop's variable is renamed where it would capture one of the new expressions' own."""
        values = {id: value for id, value in values.items() if id in self.free}
        if not values:
            return self
        taken = frozenset().union(*(value.free for value in values.values()))
        in_use = set(taken | self.free).union(loop.variable.id for loop in self.loops)
        loops = []
        for loop in self.loops:
            over, variable = loop.over.substitute(values), loop.variable
            if variable.id in taken:
                variable = variable.apart_from(in_use)
                in_use.add(variable.id)
            values = {**values, loop.variable.id: variable}
            loops.append(Loop(variable, over, loop.condition.substitute(values)))
        return self.remade(self.body.substitute(values), loops)

    def combined(self, body: Extent, turns: Extent) -> Extent:
        """Bounds on its value, from those on its body and on how often that is evaluated."""
        return self.extent()

    @property
    def has_a_turn(self) -> Exists:
        """The statement that the body is evaluated at all."""
        return Exists(TRUE, *self.loops)


class Exists(Aggregate, Statement):
    """`any`."""

    total = ignores_repeats = True


class Total(Aggregate, Number):
    """`sum`."""

    total = True

    def combined(self, body: Extent, turns: Extent) -> Extent:
        return product_of(body, turns)


class Extreme(Aggregate, Number):
    ignores_repeats = True

    def hazards(self) -> Iterator[Node]:
        yield Not(self.has_a_turn)

    def combined(self, body: Extent, turns: Extent) -> Extent:
        return Extent(body.low, body.high, body.whole)


class Least(Extreme):
    """`min`."""


class Greatest(Extreme):
    """`max`."""


class Collect(Aggregate):
    """`{... for ...}`."""

    total = ignores_repeats = True

    @cached_property
    def type(self) -> Type:
        return set_of(self.body.type)

    def combined(self, body: Extent, turns: Extent) -> Extent:
        return counting(min(1, turns.low), turns.high, body)


def inside(loops: Sequence[Loop], statement: Node) -> Node:
    """The statement holds at some turn of the loops, of which there may be none."""
    return Exists(statement, *loops) if loops else statement


def after_loop(node: Aggregate, position: int) -> Node:
    """What is left of `any` once the variable of one loop has a value: its condition, and the later loops."""
    return And(node.loops[position].condition, inside(node.loops[position + 1 :], node.body))
