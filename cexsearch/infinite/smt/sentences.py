"""What can be said to z3 of a family's points and concepts.

A point or a concept is a tuple of SMT-LIB terms: variables, or numerals for a given one. A concept's
first term is the number of its part, and the rest are that part's parameters.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count, pairwise
from typing import Any

from cexsearch.infinite.smt.turns import Model, Turns
from cexsearch.infinite.text import Member, codes_text
from cexsearch.model import formulas
from cexsearch.model.classes import set_text
from cexsearch.model.family import Family
from cexsearch.solve import smt
from cexsearch.solve.smt import PATIENCE, at_most, both, either, equal, exists, negate, never

Terms = tuple[str, ...]


def names(*tuples: Terms) -> list[str]:
    """The variables among the terms."""
    return [term for term in chain(*tuples) if term.isidentifier()]


def increasing(tuples: Sequence[Terms]) -> str:
    """In dictionary order, so that a set is tried once and not in each of its orders."""

    def before(p: Terms, q: Terms) -> str:
        return either(f"(< {p[0]} {q[0]})", both(equal(p[0], q[0]), before(p[1:], q[1:]))) if p else "false"

    return both(*(before(p, q) for p, q in pairwise(tuples)))


class Sentences:
    def __init__(self, family: Family, turns: Turns | None = None) -> None:
        self.family, self._turns = family, turns
        self._fresh = count()
        self._width = max(len(part.parameters) for part in family.parts)
        forms = {tuple(int(x == y) for y in family.coordinates) for x in family.coordinates}
        #: A common modulus of the congruences that speak of the point.
        self.modulus = 1
        for atom in chain(*(formulas.atoms(part.member) for part in family.parts)):
            form = tuple(atom.term.get(x, 0) for x in family.coordinates)
            if any(form) and atom.modulus:
                self.modulus = math.lcm(self.modulus, atom.modulus)
            elif any(form):
                forms.add(max(tuple(sign * c // math.gcd(*form) for c in form) for sign in (1, -1)))
        #: l_1..l_r: the coordinates, and the part in the point of each equation and inequality.
        self.forms: list[tuple[int, ...]] = sorted(forms)

    def solve(
        self, variables: Sequence[str], *claims: str, signed: Sequence[str] = (), patience: int = PATIENCE
    ) -> Model:
        """`smt.solve`, which makes way for the automata when it is their turn."""
        return self._in_turn(
            lambda seconds: smt.solve(variables, *claims, signed=signed, patience=seconds), patience
        )

    def least(self, goal: Sequence[str], variables: Sequence[str], *claims: str) -> Model:
        """`smt.least`, which makes way likewise."""
        return self._in_turn(lambda seconds: smt.least(goal, variables, *claims, patience=seconds), PATIENCE)

    def model(self, variables: Sequence[str], formula: formulas.Formula) -> Model:
        """For a formula whose free variables are among these. Its outermost `exists` become free too, so that z3
        often has no quantifier left."""
        free = list(variables)

        def opened(part: formulas.Formula, terms: dict[str, str]) -> str:
            if isinstance(part, formulas.Junction):
                return (both if part.op == "and" else either)(*(opened(each, terms) for each in part.parts))
            if isinstance(part, formulas.Atom) or part.op == "forall":
                return smt.instance(part, terms)
            new = {name: self.number() for name in part.variables}
            free.extend(new.values())
            return opened(part.body, terms | new)

        claim = opened(formula, {name: name for name in variables})
        return self.solve(free, claim)

    def _in_turn(self, within: Callable[[int], Model], patience: int) -> Model:
        return self._turns.run(within, patience) if self._turns else within(patience)

    def number(self) -> str:
        """A new variable."""
        return f"v{next(self._fresh)}"

    def point(self, given: Any = None) -> Terms:
        if given is not None:
            return tuple(map(str, self.family.locate(given)))
        return tuple(self.number() for _ in self.family.coordinates)

    def points(self, given: int | Iterable[Any]) -> list[Terms]:
        """That many new points, or the given ones in order."""
        return [self.point(x) for x in ([None] * given if isinstance(given, int) else sorted(given))]

    def concept(self, given: Member | None = None) -> Terms:
        if given is not None:
            return (str(given.part), *map(str, given.values))
        part = self.number() if len(self.family.parts) > 1 else "0"
        return (part, *(self.number() for _ in range(self._width)))

    def read_point(self, x: Terms, model: Mapping[str, int]) -> Any:
        return self.family.point([model[v] if v in model else int(v) for v in x])

    def read_points(self, points: Iterable[Terms], model: Mapping[str, int]) -> frozenset[Any]:
        return frozenset(self.read_point(x, model) for x in points)

    def read_concept(self, c: Terms, model: Mapping[str, int]) -> Member:
        part, *values = (model[v] if v in model else int(v) for v in c)
        return Member(self.family, part, tuple(values[: len(self.family.parts[part].parameters)]))

    def _by_part(self, field: str, c: Terms, x: Terms = ()) -> str:
        cases = []
        for i, part in enumerate(self.family.parts):
            if c[0] == str(i) or c[0].isidentifier():
                terms = dict(
                    chain(
                        zip(part.parameters, c[1:], strict=False),
                        zip(self.family.coordinates, x, strict=False),
                    )
                )
                cases.append(both(equal(c[0], str(i)), smt.instance(getattr(part, field), terms)))
        return either(*cases)

    def has(self, c: Terms, x: Terms) -> str:
        return self._by_part("member", c, x)

    def is_point(self, x: Terms) -> str:
        return smt.instance(
            self.family.named or formulas.TRUE, dict(zip(self.family.coordinates, x, strict=True))
        )

    def fits(self, c: Terms, inside: Iterable[Terms] = (), outside: Iterable[Terms] = ()) -> str:
        """That c is a concept, holds the first points and misses the others."""
        misses = (negate(self.has(c, x)) for x in outside)
        return both(self._by_part("guard", c), *(self.has(c, x) for x in inside), *misses)

    def exterior(self, S: Sequence[Terms], x: Terms) -> str:
        """That x is outside CLOS(S)."""
        d = self.concept()
        return exists(names(d), self.fits(d, S, [x]))

    def _near(self, x: Terms, bound: str) -> list[str]:
        """|l(x)| <= bound, for each form l."""
        sizes = (
            [smt.linear(zip((s * c for c in form), x, strict=True)) for s in (1, -1)] for form in self.forms
        )
        return [both(*(at_most(size, bound) for size in pair)) for pair in sizes]

    def box(self, x: Terms, N: str) -> str:
        return both(*self._near(x, N))

    def window(self, x: Terms, N: str, B: str) -> str:
        """That N < |l(x)| <= B for some form l."""
        pairs = zip(self._near(x, N), self._near(x, B), strict=True)
        return either(*(both(negate(low), high) for low, high in pairs))

    def stays_in_window(self, c: Terms, S: Sequence[Terms], N: str, B: str) -> str:
        """That all the points of c outside CLOS(S) lie in the window."""
        x = self.point()
        return never(x, self.has(c, x), self.exterior(S, x), negate(self.window(x, N, B)))

    def find_concept(self, inside: Iterable[Any] = (), outside: Iterable[Any] = ()) -> Member | None:
        """A concept that holds the first of the given points and misses the others."""
        c = self.concept()
        model = self.solve(names(c), self.fits(c, self.points(inside), self.points(outside)))
        return None if model is None else self.read_concept(c, model)

    def closure(self, S: Iterable[Any]) -> formulas.Formula:
        """The points of CLOS(S). Raises TooManyAtoms where that has no short formula."""
        given = [dict(zip(self.family.coordinates, self.family.locate(x), strict=True)) for x in S]
        outside = []
        for part in self.family.parts:
            holds = (formulas.substitute(part.member, {v: {"": n} for v, n in x.items()}) for x in given)
            formula = formulas.both(part.guard, *holds, formulas.negate(part.member))
            for parameter in part.parameters:
                formula = formulas.tidy(formulas.eliminate(parameter, formula))
            outside.append(formula)
        return formulas.tidy(formulas.negate(formulas.either(*outside)))

    def closure_text(self, S: Iterable[Any]) -> str | None:
        """CLOS(S) written out, if that is short."""
        try:
            closure = self.closure(S)
        except formulas.TooManyAtoms:
            return None
        text = codes_text(closure, self.family)
        if self.family.dimension > 1:  # a few points read better as a list
            x, found = self.point(), list[Any]()
            inside = smt.instance(closure, dict(zip(self.family.coordinates, x, strict=True)))
            for _ in range(6):
                new = (negate(both(*map(equal, x, self.point(old)))) for old in found)
                if (model := self.solve(x, inside, *new)) is None:
                    return set_text(found)
                found.append(self.read_point(x, model))
        return text if len(text) <= 80 else None
