"""Statements about the words on a set A of points that stay true on every part B of A.

The argument is that of `heredity`. Whatever the statement chooses on A, a pattern or a map, is cut down to B. Whatever
it asks of all the points or subsets of A, it asks of those of B, and each pattern on B is cut from one on A. A word
that shows a pattern on some points still shows what is left of it on those that are in B.
"""

from typing import NamedTuple

from cexsearch.language.operators.classes import Given, Patterns
from cexsearch.language.operators.logic import Connective, Not
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Loop
from cexsearch.language.operators.sets import (
    Apply,
    Inhabited,
    Intersection,
    Joined,
    Listed,
    SetAlgebra,
    Subset,
    Subsets,
)
from cexsearch.language.operators.spaces import Maps
from cexsearch.language.operators.words import Cell, Cells, PointsOf, Words
from cexsearch.language.tree import TRUE, Node, Var
from cexsearch.passes.algebra import NO_POINTS
from cexsearch.passes.shapes import tests_of


class Cutting(NamedTuple):
    A: Var
    #: The variables whose values are cut down to B.
    cut: frozenset[Var] = frozenset()
    #: Those that run over the points or the subsets of A. They are taken inside B, and keep their values.
    inside: frozenset[Var] = frozenset()

    def leaves(self, node: Node) -> bool:
        """Whether its value is the same on B as on A."""
        return node.free.isdisjoint(variable.id for variable in (self.A, *self.cut))

    def keeps_true(self, statement: Node) -> bool:
        if self.leaves(statement):
            return True
        match statement:
            case Connective(parts):
                return all(map(self.keeps_true, parts))
            case Inhabited(Given() as part):
                return self._only_grows(part)
            case Subset(points, PointsOf(cells)):  # some words differ at each of the points
                return self._is_cut(points) and _is_made_of_variables(cells) and self.A.id not in cells.free
            case Exists():
                inner = self._through(statement, asks_of_all=False)
                return inner is not None and all(map(inner.keeps_true, tests_of(statement)))
            case Not(Exists() as counterexample):
                return self._stays_denied(counterexample)
        return False

    def _stays_denied(self, counterexample: Exists) -> bool:
        tests, (first, *others) = tests_of(counterexample), counterexample.loops
        if (inner := self._through(counterexample, asks_of_all=True)) is None:
            return False
        if not others and first.over == self.A and all(inner._is_at(test, first.variable) for test in tests):
            return True
        return all(isinstance(test, Not) and inner.keeps_true(test.part) for test in tests)

    def _through(self, node: Exists, asks_of_all: bool) -> "Cutting | None":
        """For the inside of its loops, if each is of a sort that the argument covers."""
        inner = self
        for variable, over, _ in (loop.args for loop in node.loops):
            assert isinstance(variable, Var)
            if variable.id in node.free or variable.id in (
                each.id for each in (self.A, *inner.cut, *inner.inside)
            ):
                return None
            if (isinstance(over, Words) and over.points == self.A) or (
                not asks_of_all and inner._chooses(over)
            ):
                inner = inner._replace(cut=inner.cut | {variable})
            elif asks_of_all and over in (self.A, Subsets(self.A)):
                inner = inner._replace(inside=inner.inside | {variable})
            elif not inner.leaves(over):
                return None
        return inner

    def _chooses(self, over: Node) -> bool:
        """Whether each of its members, cut down, is a member of the same range on B."""
        match over:
            case Maps(points, others) | Patterns(others, Cells(points)):
                return points == self.A and self.leaves(others)
        return False

    def _only_grows(self, part: Node) -> bool:
        """Whether this class of words has on B all that it has on A."""
        match part:
            case Given(cls, Cells(points), pattern):
                return self._only_grows(cls) and self._is_cut(points) and self._is_cut_word(pattern)
        return self.leaves(part)

    def _is_cut(self, points: Node) -> bool:
        """Whether this set of points is on B just what it is on A, less the points outside B."""
        if isinstance(points, SetAlgebra | Listed):
            return all(map(self._is_cut, points.args))
        return points in (self.A, NO_POINTS) or points in self.inside

    def _is_cut_word(self, pattern: Node) -> bool:
        match pattern:
            case Intersection(Var() as word, Cells(points)):
                return word != self.A and self._is_cut(points)
            case Joined(Collect(Cell(at, label), [Loop(x, points, condition)])):
                is_new = x.id not in pattern.free and x not in (self.A, *self.cut)
                return (
                    is_new
                    and at == x
                    and condition == TRUE
                    and self._is_cut(points)
                    and self._is_at(label, x)
                )
        return pattern == NO_POINTS or pattern in self.cut

    def _is_at(self, node: Node, x: Var) -> bool:
        """Whether it looks at what is cut down only at x, and so is unchanged when x is in B."""
        match node:
            case _ if self.leaves(node):
                return True
            case Apply(Var() as whole, point) | Intersection(Var() as whole, Cells(Listed([point]))):
                return whole in self.cut and point == x
            case Var() | Aggregate():
                return False
        return all(self._is_at(arg, x) for arg in node.args)


def _is_made_of_variables(cells: Node) -> bool:
    return isinstance(cells, Var) or (
        isinstance(cells, SetAlgebra) and all(map(_is_made_of_variables, cells.args))
    )
