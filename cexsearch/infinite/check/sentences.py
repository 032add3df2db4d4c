"""What can be said of a family's points and concepts, as automata."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from cexsearch.infinite.check.automata import Automaton, Logic
from cexsearch.model import formulas
from cexsearch.model.family import Family, Part
from cexsearch.model.formulas import Formula, Term, atom, atoms, both, combine, substitute

#: Each coordinate is the name of a variable, or a number.
Point = tuple[str | int, ...]


class Concept(NamedTuple):
    part: Part
    #: A variable or a number for each parameter.
    values: Point


def variables(*points: Point) -> list[str]:
    return [v for v in chain(*points) if isinstance(v, str)]


def term(value: str | int) -> Term:
    return {value: 1} if isinstance(value, str) else {"": value}


def precedes(p: Point, q: Point) -> Formula:
    """In dictionary order."""
    return formulas.precedes(list(map(term, p)), list(map(term, q)))


class Sentences(Logic):
    def __init__(self, family: Family, budget: int) -> None:
        super().__init__(budget)
        self.family = family
        self._patterns: dict[tuple[int, int], Automaton] = {}
        about_points = [
            a for part in family.parts for a in atoms(part.member) if a.term.keys() & {*family.coordinates}
        ]
        #: A common modulus of the congruences that speak of the point.
        self.modulus = math.lcm(*(a.modulus for a in about_points if a.modulus))
        rows = [[a.term.get(x, 0) for x in family.coordinates] for a in about_points if not a.modulus]
        rows += [[int(x == y) for y in family.coordinates] for x in family.coordinates]
        units = [math.gcd(*row) * (1 if row > [0] * len(row) else -1) for row in rows]
        #: The coordinates and the point's part of every equation and inequality, up to a factor.
        self.forms = sorted({tuple(c // unit for c in row) for row, unit in zip(rows, units, strict=True)})

    def point(self, name: str) -> Point:
        return tuple(name + x for x in self.family.coordinates)

    def points(self, count: int, name: str = "s") -> list[Point]:
        return [self.point(f"{name}{i}") for i in range(count)]

    def read(self, point: Point, values: dict[str, int]) -> Any:
        """The point under an assignment, as users write it."""
        return self.family.point([values.get(v, 0) if isinstance(v, str) else v for v in point])

    def concepts(self, name: str) -> list[Concept]:
        """A variable concept for each part."""
        return [Concept(p, tuple(f"{name}:{i}" for i in range(len(p.parameters)))) for p in self.family.parts]

    def _instance(self, formula: Formula, names: Sequence[str], values: Point) -> Automaton:
        pairs = list(zip(names, values, strict=True))
        if numbers := {name: term(v) for name, v in pairs if isinstance(v, int)}:
            formula = substitute(formula, numbers)
        return self.formula(formula).renamed({name: v for name, v in pairs if isinstance(v, str)})

    def has(self, c: Concept, x: Point) -> Automaton:
        return self._instance(c.part.member, self.family.coordinates + c.part.parameters, x + c.values)

    def is_point(self, x: Point) -> Automaton:
        return self._instance(self.family.named or formulas.TRUE, self.family.coordinates, x)

    def contains(self, c: Concept, points: Iterable[Point] = ()) -> Automaton:
        """That c is a concept of the family, and holds the points."""
        guard = self._instance(c.part.guard, c.part.parameters, c.values)
        return self.all([guard, *(self.has(c, x) for x in points)])

    def some(self, name: str, claims: Callable[[Concept], Iterable[Automaton]]) -> Automaton:
        """That the parameters of some part satisfy all the claims."""
        return self.any(self.exists(variables(c.values), *claims(c)) for c in self.concepts(name))

    def pattern(self, inside: Sequence[Point], outside: Sequence[Point] = ()) -> Automaton:
        """That some concept holds the first points and misses the others."""

        def build(inside: Sequence[Point], outside: Sequence[Point]) -> Automaton:
            return self.some("h", lambda h: [self.contains(h, inside), *(~self.has(h, x) for x in outside)])

        names, shape = variables(*inside, *outside), (len(inside), len(outside))
        if len(set(names)) < sum(shape) * self.family.dimension:
            return build(inside, outside)
        standard = self.points(sum(shape), "p")
        if shape not in self._patterns:
            self._patterns[shape] = build(standard[: len(inside)], standard[len(inside) :])
        return self._patterns[shape].renamed(dict(zip(variables(*standard), names, strict=True)))

    def increasing(self, points: Sequence[Point]) -> Automaton:
        return self.all(self.formula(precedes(p, q)) for p, q in pairwise(points))

    def irredundant(self, S: Sequence[Point]) -> Automaton:
        """That S is realizable, and for each of its points some concept misses only that one."""
        but_one = (self.pattern([x for x in S if x != y], [y]) for y in S)
        return self.all(chain([self.increasing(S), self.pattern(S)], but_one))

    def near(self, form: Sequence[int], x: Point, bound: str | int) -> Automaton:
        """|form(x)| <= bound."""
        sides = (
            combine((1, term(bound)), *((sign * c, term(v)) for c, v in zip(form, x, strict=True)))
            for sign in ((-1,) if min(form) >= 0 else (-1, 1))
        )
        return self.formula(both(*(atom(">=", side) for side in sides)))

    def box(self, x: Point, bound: str | int) -> Automaton:
        """That every coordinate is at most the bound."""
        return self.formula(both(*(atom(">=", combine((1, term(bound)), (-1, term(v)))) for v in x)))
