"""Reads the sets of a family's expression: the class, its concepts and their loops."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, count
from typing import NamedTuple

from cexsearch.model import formulas as f
from cexsearch.model.family_terms import Terms
from cexsearch.model.formulas import FALSE, TRUE, Formula, Term, atom, both, either, minus, negate

COORDINATES = (".x", ".y")
#: The parameter that numbers the concepts which are listed one by one.
LISTED = "listed."
MAX_PARAMETERS = 6
MAX_PARTS = 12
#: The most loops that are read. One inside a loop with values of both signs is read once for each sign.
MAX_ENTERED = 2_000


class Part(NamedTuple):
    """One concept, the points that satisfy `member`, for each choice of naturals that satisfies `guard`."""

    parameters: tuple[str, ...]
    guard: Formula
    member: Formula


def read_class(node: ast.expr, line: str) -> tuple[int, tuple[Part, ...]]:
    """The dimension and the parts, none of them empty. The concepts that are listed make one part."""
    reader = _Reader(line, {})
    try:
        parts = [part for part in reader.parts(node) if f.satisfiable(part.guard)]
        listed = list(dict.fromkeys(part.member for part in parts if not part.parameters))
        if len(listed) > 1:
            chosen = (both(atom("==", {LISTED: 1, "": -i}), member) for i, member in enumerate(listed))
            merged = Part(
                (LISTED,), atom(">=", {LISTED: -1, "": len(listed) - 1}), f.limited(either(*chosen))
            )
            parts = [merged, *(part for part in parts if part.parameters)]
    except f.TooManyAtoms:
        raise reader.error(
            node,
            f"this family is past the limit of {f.MAX_ATOMS:,} comparisons, counted after `//`, `%` and"
            " images are split into cases; use smaller divisors or fewer terms",
        ) from None
    if not parts:
        raise reader.error(node, "this family has no concept: no values of its parameters pass the `if`")
    if len(parts) > MAX_PARTS:
        raise reader.error(
            node,
            f"a family is a union of at most {MAX_PARTS} set-builders; each loop of the class that can take"
            " a negative value makes its set-builder count twice",
        )
    return max(reader.dimensions, default=1), tuple(dict.fromkeys(parts))


class _Branch(NamedTuple):
    """The inside of some loops, for one choice of the signs of their values."""

    scope: _Reader
    variables: tuple[str, ...]
    condition: Formula

    def reaches(self, image: ast.expr, point: list[Term] | None) -> Formula:
        """That for some values of the variables, the image is the point."""
        ways = self.scope.is_point(image, point)
        cases = ways.parts if isinstance(ways, f.Junction) and ways.op == "or" else (ways,)
        formula = either(*(both(case, self.condition) for case in cases))
        for name in reversed(self.variables):
            formula = f.eliminate(name, formula)
        return f.tidy(formula)


@dataclass(frozen=True)
class _Reader(Terms):
    #: The numbers of coordinates of the points met so far.
    dimensions: set[int] = field(default_factory=set)
    #: What the enclosing loops say of their variables.
    given: Formula = TRUE
    fresh: Iterator[int] = field(default_factory=count)
    entered: Iterator[int] = field(default_factory=count)

    def parts(self, node: ast.expr) -> list[Part]:
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                return self.parts(left) + self.parts(right)
            case ast.Set(concepts):
                return [Part((), TRUE, self.concept(concept)) for concept in concepts]
            case ast.SetComp(concept, loops):
                branches = self.loops(loops, rename=False)
                return [Part(names, guard, inner.concept(concept)) for inner, names, guard in branches]
        raise self.error(node, "`{}` is not a class; write a set of sets, such as {{0, a} for a in N}")

    def concept(self, node: ast.expr) -> Formula:
        return self.contains(node, None)

    def contains(self, node: ast.expr, point: list[Term] | None) -> Formula:
        """That the set holds the point; None is the point that a concept's formula speaks of."""
        match node:
            case ast.Dict([]) | ast.Call(ast.Name("set"), [], []):
                return FALSE
            case ast.Name("N"):
                (x,) = self.target(node, point, 1)
                return both(atom(">=", x), atom("==", x, 1)) if point else TRUE
            case ast.Call(ast.Name("range"), [_, *_] as bounds, []) if len(bounds) <= 3:
                return self.in_range(node, bounds, *self.target(node, point, 1))
            case ast.Call(ast.Name("set"), [points], []):
                return self.contains(points, point)
            case ast.Set(points):
                return f.limited(either(*(self.is_point(listed, point) for listed in points)))
            case ast.Tuple(points) | ast.List(points) if point:
                return f.limited(either(*(self.is_point(listed, point) for listed in points)))
            case ast.SetComp(image, loops):
                branches = self.loops(loops, rename=True)
                return f.limited(either(*(branch.reaches(image, point) for branch in branches)))
            case ast.BinOp(left, ast.BitOr() | ast.BitAnd() | ast.Sub() | ast.BitXor() as op, right):
                a, b = self.contains(left, point), self.contains(right, point)
                if isinstance(op, ast.BitXor):
                    return f.limited(either(both(a, negate(b)), both(negate(a), b)))
                join = either if isinstance(op, ast.BitOr) else both
                return f.limited(join(a, negate(b) if isinstance(op, ast.Sub) else b))
        raise self.error(node, "`{}` is not a set of points; a family is a set of sets: {{0, a} for a in N}")

    def target(self, node: ast.expr, point: list[Term] | None, dimension: int) -> list[Term]:
        if point is None:
            self.dimensions.add(dimension)
            point = [{name: 1} for name in COORDINATES[:dimension]]
        if len(point) != dimension or len(self.dimensions) > 1:
            raise self.error(node, "`{}` mixes numbers with pairs; the points must be all of one kind")
        return point

    def is_point(self, node: ast.expr, point: list[Term] | None) -> Formula:
        coordinates = self.coordinates(node)
        formula: Formula = TRUE
        for x, coordinate in zip(self.target(node, point, len(coordinates)), coordinates, strict=True):
            value = self.constant(coordinate)
            if point is None and value is not None and (value < 0 or value.denominator > 1):
                raise self.error(coordinate, "`{}` is not in N = {0, 1, 2, ...}")
            cases = (both(case, atom("==", minus(x, term))) for case, term in self.number(coordinate))
            formula = both(formula, either(*cases))
        return formula

    def coordinates(self, node: ast.expr) -> list[ast.expr]:
        if isinstance(node, ast.Tuple) and len(node.elts) != 2:
            raise self.error(node, "`{}` is not a point; a point is a number or a pair")
        return node.elts if isinstance(node, ast.Tuple) else [node]

    def in_range(self, node: ast.expr, bounds: list[ast.expr], x: Term) -> Formula:
        step = self.constant(bounds[2]) if bounds[2:] else 1
        if step is None or step < 1 or step.denominator > 1:
            raise self.error(node, "the step of `{}` must be a positive whole constant")
        starts = self.number(bounds[0]) if bounds[1:] else [(TRUE, {})]
        for case, start in starts:
            if self.possible(both(case, atom("!=", start, 1))):
                raise self.error(node, "`{}` can start at a fraction; use `//` in place of `/`")
        stops = self.number(bounds[1 if bounds[1:] else 0])
        started = (
            both(case, atom(">=", minus(x, t)), atom("==", minus(x, t), int(step))) for case, t in starts
        )
        stopped = (both(case, atom(">=", minus(x, t))) for case, t in stops)
        return both(either(*started), negate(either(*stopped)))

    def member(self, point: ast.expr, points: ast.expr) -> Formula:
        """`point in points`, as a condition."""
        choices: list[tuple[Formula, list[Term]]] = [(TRUE, [])]
        for cases in map(self.number, self.coordinates(point)):
            if len(choices) * len(cases) > 50:
                raise f.TooManyAtoms
            choices = [(both(p, q), [*terms, term]) for p, terms in choices for q, term in cases]
        return f.limited(either(*(both(case, self.contains(points, terms)) for case, terms in choices)))

    def loops(self, loops: list[ast.comprehension], *, rename: bool) -> list[_Branch]:
        """The ways through the loops. There is one, unless a loop can take negative values."""
        if len(loops) > MAX_PARAMETERS:
            raise self.error(
                loops[MAX_PARAMETERS].target, f"a set-builder has at most {MAX_PARAMETERS} loops"
            )
        targets = [self.loop_name(loop) for loop in loops]
        # As in Python, only the first loop's set can see an outer name that one of the loops takes.
        outer = {name: term for name, term in self.names.items() if name not in targets}
        branches = [_Branch(replace(self, names=outer), (), TRUE)]
        for i, loop in enumerate(loops):
            label = f"{targets[i]}.{next(self.fresh)}" if rename or targets[i] in targets[:i] else targets[i]
            branches = [
                longer
                for branch in branches
                for longer in (branch.scope if i else self).enter(loop, label, branch)
            ]
        return branches

    def loop_name(self, loop: ast.comprehension) -> str:
        if not isinstance(loop.target, ast.Name) or loop.target.id == "N" or loop.is_async:
            raise self.error(loop.target, "a loop takes one variable: `for x in N for y in N`")
        return loop.target.id

    def enter(self, loop: ast.comprehension, label: str, branch: _Branch) -> Iterator[_Branch]:
        """The branch with one more loop, whose set is read in this scope.

        Variables are naturals. So a value k of the loop is held as scale·k, or if it is negative as
        -scale·k, where the scale clears every fraction. The variable is named for what it holds.
        """
        number = next(self.entered)
        if number >= MAX_ENTERED:
            raise f.TooManyAtoms
        scale = self.denominator(loop.iter)
        up, down = f".up{number}", f".down{number}"
        in_set = self.contains(loop.iter, [{up: Fraction(1, scale), down: Fraction(-1, scale)}])
        for sign in (1, -1):
            variable = label if scale == 1 else f"{scale}*{label}"
            if sign > 0:
                reached = f.tidy(f.substitute(in_set, {up: {variable: 1}, down: {}}))
            else:
                variable = f"-{variable}"
                reached = f.tidy(f.substitute(in_set, {up: {}, down: {variable: 1}}))
                reached = both(atom(">=", {variable: 1, "": -1}), reached)
                if not branch.scope.possible(reached):
                    continue
            names = {**branch.scope.names, self.loop_name(loop): {variable: Fraction(sign, scale)}}
            inner = replace(branch.scope, names=names)
            tests = [inner.condition(test, inner.member) for test in loop.ifs]
            yield _Branch(
                replace(inner, given=both(inner.given, reached, *tests)),
                (*branch.variables, variable),
                f.tidy(f.limited(both(branch.condition, reached, *tests))),
            )

    def possible(self, formula: Formula) -> bool:
        """False only if the enclosing loops rule it out."""
        try:
            return f.satisfiable(both(self.given, formula))
        except f.TooManyAtoms:
            return True

    def denominator(self, node: ast.expr) -> int:
        """A common denominator of the numbers in a set."""
        if not any(self.brings_fractions(part) for part in ast.walk(node)):
            return 1
        match node:
            case ast.Call(ast.Name("set"), [points], []):
                return self.denominator(points)
            case ast.BinOp(left, ast.BitOr() | ast.BitAnd() | ast.Sub() | ast.BitXor(), right):
                return math.lcm(self.denominator(left), self.denominator(right))
            case ast.Set(points) | ast.Tuple(points) | ast.List(points):
                return math.lcm(*map(self.term_denominator, points))
            case ast.SetComp(image, loops):
                inner = self
                for loop in loops:
                    step = {f".step{next(self.fresh)}": Fraction(1, inner.denominator(loop.iter))}
                    inner = replace(inner, names={**inner.names, self.loop_name(loop): step})
                return inner.term_denominator(image)
        return 1  # a range, or something that `contains` refuses

    def brings_fractions(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name) and node.id in self.names:
            return f.denominator(self.names[node.id]) > 1
        return isinstance(node, ast.Div)

    def term_denominator(self, node: ast.expr) -> int:
        cases = chain.from_iterable(map(self.number, self.coordinates(node)))
        return math.lcm(*(f.denominator(term) for _, term in cases))
