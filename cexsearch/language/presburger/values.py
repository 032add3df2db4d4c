"""What an expression can stand for: a number, a point, a tuple, a map or a set."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cexsearch.language.presburger import amounts, levels
from cexsearch.language.presburger.amounts import Amount, NotFirstOrder
from cexsearch.language.presburger.levels import Level, Number
from cexsearch.language.presburger.work import spend
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.formulas import FALSE, Formula, Term, atom, both, combine, either, exists, minus, negate


class WrongPoints(InputError):
    """An expression names points of another kind than the family has."""


@dataclass(frozen=True)
class Point:
    """A point of a family, by its codes."""

    family: Family
    codes: tuple[Term, ...]
    #: Two points of one group are different unless they have the very same terms for codes.
    group: str = ""

    @property
    def coordinates(self) -> list[Amount]:
        return [
            _decoded(code) if signed else amounts.linear(code)
            for code, signed in zip(self.codes, self.family.signed, strict=True)
        ]


def _decoded(code: Term) -> Amount:
    half = Fraction(1, 2)
    negative = combine((-half, code), (-half, {"": 1}))
    return amounts.choose(
        atom("==", code, 2), amounts.linear(combine((half, code))), amounts.linear(negative)
    )


@dataclass(frozen=True)
class Items:
    """A tuple."""

    items: tuple[Value, ...]


@dataclass(frozen=True)
class Map:
    keys: Set
    apply: Callable[[Value], Value]


class Branch(NamedTuple):
    """Some members of a set: the value, for each choice of the variables that satisfies the condition."""

    value: Value
    variables: tuple[str, ...]
    condition: Formula


class Set:
    def members(self) -> list[Branch]:
        """With new variables each time. A member may come more than once."""
        raise NotImplementedError

    def has(self, value: Value) -> Formula:
        return some(self.members(), lambda member: equal(member, value))

    def candidates(self) -> Sequence[Value] | None:
        """A short list that holds every member, if there is one."""
        return None


Value = Amount | Level | Point | Items | Map | Set
Env = Mapping[str, Value]


def some(branches: Iterable[Branch], claim: Callable[[Value], Formula]) -> Formula:
    """That the claim holds of some member."""
    cases = []
    for value, variables, condition in branches:
        spend()
        if condition != FALSE:
            cases.append(exists(variables, condition, claim(value)))
    return either(*cases)


def number(value: Value) -> Number:
    if isinstance(value, Point) and len(value.codes) == 1:
        return value.coordinates[0]
    if isinstance(value, Point):
        raise WrongPoints(f"a number stands for a point here, but the points are {value.family.point_kind}")
    if not isinstance(value, Amount | Level):
        raise NotFirstOrder("is not a number")
    return value


def a_set(value: Value) -> Set:
    assert isinstance(value, Set)
    return value


def items(value: Value) -> Sequence[Value]:
    """Of a tuple or a point. Anything else is its own one item."""
    if isinstance(value, Point):
        return value.coordinates
    return value.items if isinstance(value, Items) else [value]


def subset(a: Set, b: Set) -> Formula:
    return negate(some(a.members(), lambda member: negate(b.has(member))))


def equal(a: Value, b: Value) -> Formula:
    if a is b:
        return both()
    if isinstance(a, Set) and isinstance(b, Set):
        inside = subset(a, b)
        return FALSE if inside == FALSE else both(inside, subset(b, a))
    if isinstance(a, Map | Set) or isinstance(b, Map | Set):
        raise NotFirstOrder("is not first order: it compares maps")
    if isinstance(a, Point) and isinstance(b, Point) and a.family.signed == b.family.signed:
        if a.group and a.group == b.group and a.codes != b.codes:
            return FALSE
        return both(*(atom("==", minus(s, t)) for s, t in zip(a.codes, b.codes, strict=True)))
    if isinstance(a, Amount) and isinstance(b, Amount):
        return amounts.compare("==", a, b)
    if isinstance(a, Amount | Level) and isinstance(b, Amount | Level):
        return both(levels.at_most(a, b), levels.at_most(b, a))
    if len(items(a)) != len(items(b)):
        raise WrongPoints("this mixes points with different numbers of coordinates")
    return both(*map(equal, items(a), items(b)))
