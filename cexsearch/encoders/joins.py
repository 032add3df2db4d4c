"""Loops over many sets of points, taken together as arrays of bit masks.

Loop by loop, every tuple so far is tried with every member of the next range, and kept if it passes the tests that
are now decided. So the work follows the tuples that matter. For `any`, tuples that differ by exchanging two
variables that it treats alike come once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cexsearch.encoders.circuit import FALSE, TRUE, Literal
from cexsearch.encoders.loops import MAX_TURNS, Guards, Nest, too_many_turns
from cexsearch.encoders.universes import Listed, Mask, Universe
from cexsearch.language.operators import logic, numbers, sets
from cexsearch.language.operators.loops import Exists
from cexsearch.language.operators.words import PointsOf
from cexsearch.language.tree import Node, Var, VarId
from cexsearch.language.types import BOOL, NUMBER, POINT, POINTS
from cexsearch.passes.shapes import may_swap

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Encoder, Env

Array = NDArray[Any]
Columns = dict[VarId, Array]
Kernel = Callable[[Columns], Any]

#: The pairs of a tuple and a member that are tested at once, and in all.
CHUNK, MAX_TESTED = 1 << 18, 3_000_000_000
MAX_TUPLES = MAX_TURNS // 2
#: Masks and numbers are 64-bit integers. No number may leave this range on the way.
MAX_POINTS, MAX_NUMBER = 62, 1 << 15
#: The most points of a class whose literals are looked up in a table, by mask.
MAX_TABLED_POINTS = 20
#: Fewer conjunctions than this get a gate each.
MIN_ROWS = 2_000


def _length(masks: Any) -> Any:
    return np.bitwise_count(masks).astype(np.int64)


#: What each operator does to arrays of masks, of whole numbers and of truths.
KERNELS: dict[type[Node], Callable[..., Any]] = {
    sets.Intersection: np.bitwise_and,
    sets.Union: np.bitwise_or,
    sets.SymmetricDifference: np.bitwise_xor,
    sets.Difference: lambda a, b: a & ~np.asarray(b, np.result_type(a, b)),
    sets.Subset: lambda a, b: a & b == a,
    sets.In: lambda x, A: A >> x & 1 == 1,
    sets.Inhabited: lambda A: A != 0,
    sets.Len: _length,
    logic.Not: np.logical_not,
    logic.And: lambda *parts: reduce(np.logical_and, parts, np.True_),
    logic.Or: lambda *parts: reduce(np.logical_or, parts, np.False_),
    logic.Iff: np.equal,
    logic.If: np.where,
    numbers.Equal: np.equal,
    numbers.Less: np.less,
    numbers.AtMost: np.less_equal,
    numbers.Indicator: lambda truth: np.asarray(truth, np.int64),
    numbers.Add: np.add,
    numbers.Subtract: np.subtract,
    numbers.Multiply: np.multiply,
    numbers.Remainder: np.remainder,
    numbers.FloorDivide: np.floor_divide,
    numbers.Smaller: np.minimum,
    numbers.Larger: np.maximum,
}


def _kernel(node: Node, widest: int) -> Callable[..., Any] | None:
    if isinstance(node, PointsOf):
        k, points = node.k, range(-(-widest // node.k))
        one_point = (1 << min(k, widest)) - 1
        return lambda cells: sum((cells >> k * x & one_point != 0).astype(cells.dtype) << x for x in points)
    return KERNELS.get(type(node))


class _Kernels:
    def __init__(self, encoder: Encoder, env: Env, ids: set[VarId], widest: int) -> None:
        self.encoder, self.env, self.ids = encoder, env, ids
        self.dtype = np.int16 if widest < 16 else np.int32 if widest < 32 else np.int64
        self.widest = np.iinfo(self.dtype).bits - 1

    def of(self, node: Node) -> Kernel | None:
        """None unless it can be computed from the masks alone."""
        if self.ids.isdisjoint(node.free):
            return self._constant(node)
        if isinstance(node, Var):
            return lambda columns: columns[node.id]
        if (kernel := _kernel(node, self.widest)) is None:
            return None
        has_plain_types = all(each.type in (BOOL, NUMBER, POINT, POINTS) for each in (node, *node.args))
        may_overflow = sum(isinstance(part, numbers.Multiply) for part in node.walk()) > 2
        if not has_plain_types or node.may_fail or may_overflow:
            return None
        parts = [part for arg in node.args if (part := self.of(arg))]
        if len(parts) < len(node.args):
            return None
        return lambda columns: kernel(*[part(columns) for part in parts])

    def _constant(self, node: Node) -> Kernel | None:
        if node.may_fail or node.is_costly or type(value := self.encoder.value(node, self.env)) is not int:
            return None
        if node.type == BOOL:
            return (lambda _: np.bool_(value == TRUE)) if abs(value) == TRUE else None
        if node.type == NUMBER:
            return (lambda _: np.int64(value)) if abs(value) <= MAX_NUMBER else None
        fits = value < self.widest if node.type == POINT else value.bit_length() <= self.widest
        return (lambda _: self.dtype(value)) if fits else None

    def of_membership(self, node: Node) -> Kernel | None:
        """For `S in C` or `S not in C`, where C does not change: the literals."""
        sign, test = (-1, node.part) if isinstance(node, logic.Not) else (1, node)
        if not (
            isinstance(test, sets.In)
            and test.item.type == POINTS
            and self.ids.isdisjoint(test.container.free)
        ):
            return None
        if test.may_fail or not (item := self.of(test.item)):
            return None
        U: Universe = self.encoder.value(test.container, self.env)
        if not isinstance(U, Listed) or U.n > MAX_TABLED_POINTS:
            return None
        # The last entry is for the sets beyond its points.
        table = np.full(U.full + 2, sign * FALSE)
        table[list(U.members)] = [sign * literal for literal in U.members.values()]
        return lambda columns: table[np.minimum(item(columns), U.full + 1, dtype=np.int64)]


class _Rows:
    """A `circuit.Rows`."""

    def __init__(self, table: Array) -> None:
        self.table = table

    @cached_property
    def literals(self) -> list[Literal]:
        low = int(self.table.min())
        found: list[Literal] = (np.flatnonzero(np.bincount(self.table.ravel() - low)) + low).tolist()
        return found

    def listed(self) -> list[list[Literal]]:
        rows: list[list[Literal]] = self.table.tolist()
        return rows

    def denied(self, *more: Literal) -> list[list[Literal]]:
        extra = np.full((len(self.table), len(more)), more or 0, self.table.dtype)
        clauses: list[list[Literal]] = np.hstack([extra, -self.table]).tolist()
        return clauses


def joined(
    nest: Nest, start: int, ranges: list[list[tuple[Literal, Any]]], env: Env, guards: Guards
) -> Iterator[tuple[Guards, Env]] | None:
    """The turns of the loops from `start` on; None if arrays would not help."""
    encoder, levels = nest.encoder, nest.levels[start:]
    if not all(rows and all(isinstance(h, int) for _, h in rows) for rows in ranges):
        return None
    widest = max(h for rows in ranges for _, h in rows).bit_length()
    if widest > MAX_POINTS:
        return None
    ids = [level.id for level in levels]
    kernels = _Kernels(encoder, env, set(ids), widest)
    filters: list[list[Kernel]] = [[] for _ in levels]
    memberships, left_over = [], []
    for position, level in enumerate(levels):
        for statement, test in zip(level.statements, level.tests, strict=True):
            if kernel := kernels.of(statement):
                filters[position].append(kernel)
            elif kernel := kernels.of_membership(statement):
                memberships.append(kernel)
            else:
                left_over.append(test)
    if not any(filters) and left_over:
        return None
    masks = [np.array([h for _, h in rows], kernels.dtype) for rows in ranges]
    chosen = _tuples(nest, start, masks, filters)
    columns = {id: each[index] for id, each, index in zip(ids, masks, chosen, strict=True)}
    present = [
        np.array([guard for guard, _ in rows])[index] for rows, index in zip(ranges, chosen, strict=True)
    ]
    count = len(chosen[0])
    table = np.stack([*present, *(np.broadcast_to(kernel(columns), count) for kernel in memberships)], axis=1)
    possible = (table != FALSE).all(axis=1)
    for i, j in combinations(range(table.shape[1]), 2):
        possible &= table[:, i] != -table[:, j]
    if isinstance(nest.node, Exists) and not left_over:
        return iter([((*guards, _some_row(encoder, table[possible], env)), env)])
    values = np.stack(list(columns.values()), axis=1)[possible].tolist()
    return _one_by_one(table[possible].tolist(), values, ids, left_over, env, guards)


def _tuples(nest: Nest, start: int, masks: list[Array], filters: list[list[Kernel]]) -> list[Array]:
    """For each loop, the position in its range of each tuple's member."""
    levels, node = nest.levels[start:], nest.node
    chosen: list[Array] = []
    for position, level in enumerate(levels):
        count, members = len(chosen[0]) if chosen else 1, len(masks[position])
        if count * members > MAX_TESTED:
            raise too_many_turns(level.loop)
        # Sorting the variables that are treated alike keeps a tuple of each kind.
        alike = [
            i
            for i in range(position)
            if isinstance(node, Exists) and may_swap(node, start + i, start + position)
        ]
        kept, total, step = [], 0, max(1, CHUNK // members)
        for first in range(0, count, step):
            block = [index[first : first + step, None] for index in chosen]
            columns = {
                each.id: masks[i][index] for i, (each, index) in enumerate(zip(levels, block, strict=False))
            }
            columns[level.id] = masks[position][None, :]
            passes = np.ones((min(step, count - first), members), bool)
            for kernel in filters[position]:
                passes &= kernel(columns)
            for i in alike:
                passes &= block[i] <= np.arange(members)
            rows, new = np.nonzero(passes)
            kept.append([*(index[rows, 0] for index in block), new.astype(np.int32)])
            if (total := total + len(new)) > MAX_TUPLES:
                raise too_many_turns(level.loop)
        if not total:
            return [np.zeros(0, np.int32) for _ in levels]
        chosen = [np.concatenate(parts) for parts in zip(*kept, strict=True)]
    return chosen


def _some_row(encoder: Encoder, table: Array, env: Env) -> Literal:
    """All the literals of some row hold. None of them is FALSE."""
    if not len(table):
        return FALSE
    is_true = table == TRUE
    if is_true.all(axis=1).any():
        return TRUE
    if is_true.any():  # repeat another of the row's literals in its place
        other = table[np.arange(len(table)), is_true.argmin(axis=1)]
        table = np.where(is_true, other[:, None], table)[:, ~is_true.all(axis=0)]
    if any(isinstance(value, Universe) and value.group for value in env.values()):
        table = np.unique(np.sort(table, axis=1), axis=0)
    if len(table) < MIN_ROWS:
        return encoder.c.any(encoder.c.all(row) for row in table.tolist())
    return encoder.c.some_row(_Rows(table))


def _one_by_one(
    table: list[list[Literal]],
    values: list[list[Mask]],
    ids: list[VarId],
    tests: list[Any],
    env: Env,
    guards: Guards,
) -> Iterator[tuple[Guards, Env]]:
    for literals, masks in zip(table, values, strict=True):
        turn = env | dict(zip(ids, masks, strict=True))
        for test in tests:
            literals.append(test(turn))
            if literals[-1] == FALSE:
                break
        else:
            yield (*guards, *literals), turn
