"""A family with holes: its text, and its traces, once each hole has a condition."""

from collections.abc import Sequence
from functools import cache, reduce
from math import lcm
from operator import or_

from cexsearch.infinite.grammar import Grammar
from cexsearch.infinite.search.conditions import Conditions, Shape, formula_of, table_of
from cexsearch.infinite.search.glance import Grid, Scales, Traces
from cexsearch.language.presburger import levels
from cexsearch.language.presburger.families import Marking, class_loops, sketch_tree
from cexsearch.language.presburger.forms import Hole
from cexsearch.language.presburger.parts import built, refusing
from cexsearch.language.tree import Var
from cexsearch.model.family import Part
from cexsearch.model.formulas import TRUE, Atom, Formula, atoms, negate, rewrite, substitute

#: The work that may go into finding all the traces: at first, and when many candidates wait for them.
AT_FIRST, IN_EARNEST = 4_000_000, 300_000_000
#: A glance takes parts with so many parameters, and makes room for constants and moduli up to these.
MAX_PARAMETERS, MAX_CONSTANT, MAX_PERIOD = 2, 8, 6


class Sketch:
    def __init__(self, text: str, grammar: Grammar) -> None:
        node, marking = sketch_tree(text), Marking()
        with refusing(node):
            self._family = built(node, text, marking)
        self._marks, self._line = marking.marks, node.place.line
        self._holes = sorted(
            {part for part in node.walk() if isinstance(part, Hole)}, key=lambda h: h.place.start
        )
        parameters = {loop.variable for loop in class_loops(node)}
        shared = cache(lambda *scope: Conditions(grammar, *scope))
        #: For each hole, from left to right.
        self.conditions: list[Conditions] = []
        for hole in self._holes:
            own = tuple(_name(v) for v in hole.args if v in parameters)
            points = tuple(_name(v) for v in hole.args if v not in parameters)
            self.conditions.append(shared(points, own, self._signed(hole)))
        fixed = [a for part in self._family.parts for a in _atoms(part) if not self._is_mark(a)]
        constant = max((abs(a.constant) for a in fixed if abs(a.constant) <= MAX_CONSTANT), default=0)
        period = lcm(*(a.modulus for a in fixed if a.modulus))
        self.scales = Scales.of(grammar, constant, period if period <= MAX_PERIOD else 1)
        #: For each mark: the number of its hole, and that hole's atoms as they read there.
        self._atoms = (
            {mark: self._instance(mark) for mark in self._marks} if self._can_be_glanced_at() else None
        )
        self._grids: list[Grid] = []
        self._budget = AT_FIRST

    def _signed(self, hole: Hole) -> frozenset[str]:
        """The variables that are not plainly natural there."""
        met = [values for other, values in self._marks.values() if other == hole]
        is_natural = (
            bool(met) and all(levels.level(values[i]).counts for values in met) for i in range(len(hole.args))
        )
        return frozenset(_name(v) for v, natural in zip(hole.args, is_natural, strict=True) if not natural)

    def _is_mark(self, atom: Atom) -> bool:
        return atom.coefficients[0][0] in self._marks

    def _can_be_glanced_at(self) -> bool:
        """That takes a family on N, whose holes speak only of the point and of the parameters."""
        if self._family.signed != (False,):
            return False
        for part in self._family.parts:
            marks = [a.coefficients[0][0] for a in _atoms(part) if self._is_mark(a)]
            if len(part.parameters) > MAX_PARAMETERS:
                return False
            for value in (value for mark in marks for value in self._marks[mark][1]):
                if len(value.cases) > 1 or not value.cases[0][1].keys() <= {"", ".x", *part.parameters}:
                    return False
        # A mark inside a loop that has been eliminated may be gone from the formulas, and still matter.
        names = {
            name for _, values in self._marks.values() for v in values for _, term in v.cases for name in term
        }
        return names <= {"", ".x"}.union(*(part.parameters for part in self._family.parts))

    def _instance(self, mark: str) -> tuple[int, list[Formula]]:
        hole, values = self._marks[mark]
        terms = {_name(v): value.cases[0][1] for v, value in zip(hole.args, values, strict=True)}
        number = self._holes.index(hole)
        return number, [substitute(atom, terms) for atom in self.conditions[number].atoms]

    def text(self, shapes: Sequence[Shape]) -> str:
        text = self._line
        for hole, conditions, shape in reversed(list(zip(self._holes, self.conditions, shapes, strict=True))):
            text = f"{text[: hole.place.start]}({conditions.text(shape)}){text[hole.place.end :]}"
        return text

    def parts(self, shapes: Sequence[Shape | None]) -> list[Part]:
        """Of a sketch that has `traces`: what its text reads as, but that a part may have no concept."""
        instances = self._atoms or {}

        def filled(atom: Atom) -> Formula:
            if not self._is_mark(atom):
                return atom
            number, there = instances[atom.coefficients[0][0]]
            formula = TRUE if shapes[number] is None else formula_of(shapes[number], there)
            return formula if atom.relation == "==" else negate(formula)

        return [
            Part(part.parameters, rewrite(part.guard, filled), rewrite(part.member, filled))
            for part in self._family.parts
        ]

    def complete(self) -> None:
        """From now on `traces` gives all of them, unless that is past even the larger budget."""
        if self._budget < IN_EARNEST and not all(grid.is_complete for grid in self._grids):
            self._budget, self._grids = IN_EARNEST, []

    def _lay_out(self) -> None:
        assert self._atoms is not None
        for part in self._family.parts:
            every: list[Formula] = []
            for a in _atoms(part):
                every += self._atoms[a.coefficients[0][0]][1] if self._is_mark(a) else [a]
            self._grids.append(Grid(self.scales, part.parameters, dict.fromkeys(every), self._budget))

    def traces(self, shapes: Sequence[Shape | None]) -> Traces | None:
        """None for a shape stands for a condition that always holds. The value is None if there is no glance."""
        if (instances := self._atoms) is None:
            return None
        if not self._grids:
            self._lay_out()

        def of_part(part: Part, grid: Grid) -> Traces:
            def of_atom(atom: Atom) -> int:
                if not self._is_mark(atom):
                    return grid.table(atom)
                number, there = instances[atom.coefficients[0][0]]
                shape = shapes[number]
                table = grid.full if shape is None else table_of(shape, lambda i: grid.table(there[i]))
                return table if atom.relation == "==" else grid.full ^ table

            return grid.traces(grid.joined(part.member, of_atom), grid.joined(part.guard, of_atom))

        return reduce(or_, map(of_part, self._family.parts, self._grids))


def _name(variable: object) -> str:
    assert isinstance(variable, Var)
    return variable.name


def _atoms(part: Part) -> list[Atom]:
    return [*atoms(part.guard), *atoms(part.member)]
