"""Sets, by what it takes to be a member and by a way to run through the members."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, pairwise
from typing import NamedTuple

from cexsearch.language.presburger import amounts, levels
from cexsearch.language.presburger.amounts import Amount, NotFirstOrder
from cexsearch.language.presburger.levels import Level, Number
from cexsearch.language.presburger.values import (
    Branch,
    Items,
    Map,
    Point,
    Set,
    Value,
    WrongPoints,
    equal,
    items,
    number,
    some,
)
from cexsearch.language.presburger.work import fresh, spend
from cexsearch.model.family import Family
from cexsearch.model.formulas import (
    FALSE,
    TRUE,
    Formula,
    Term,
    atom,
    both,
    combine,
    either,
    iff,
    minus,
    negate,
    never,
    precedes,
    substitute,
    tidy,
)

#: The longest list of candidates.
MAX_CANDIDATES = 64
#: The most members of a list whose subsets are all written out.
MAX_POWERSET = 10
#: With more parts than this, a concept has one more variable that picks its part.
MAX_BRANCHES = 4


@dataclass(frozen=True, eq=False)
class Listed(Set):
    values: tuple[Value, ...]
    #: No two of them are equal.
    distinct: bool = False

    def members(self) -> list[Branch]:
        return [Branch(value, (), TRUE) for value in self.values]

    def candidates(self) -> Sequence[Value]:
        return self.values


EMPTY = Listed((), distinct=True)


@dataclass(frozen=True, eq=False)
class Described(Set):
    """A set that is given by its three methods."""

    branches: Callable[[], list[Branch]]
    test: Callable[[Value], Formula] | None = None
    listing: Callable[[], Sequence[Value] | None] = lambda: None

    def members(self) -> list[Branch]:
        return self.branches()

    def has(self, value: Value) -> Formula:
        return self.test(value) if self.test else super().has(value)

    def candidates(self) -> Sequence[Value] | None:
        return self.listing()


@dataclass(frozen=True, eq=False)
class Class(Set):
    """A collection, with the points that it lives on."""

    concepts: Set
    points: Set

    def members(self) -> list[Branch]:
        return self.concepts.members()

    def has(self, value: Value) -> Formula:
        return self.concepts.has(value)

    def candidates(self) -> Sequence[Value] | None:
        return self.concepts.candidates()


def where(whole: Set, test: Callable[[Value], Formula]) -> Set:
    """The members that pass the test."""

    def branches() -> list[Branch]:
        return [each._replace(condition=both(each.condition, test(each.value))) for each in whole.members()]

    def has(value: Value) -> Formula:
        inside = whole.has(value)
        return FALSE if inside == FALSE else both(inside, test(value))

    return Described(branches, has, whole.candidates)


def image(whole: Set, function: Callable[[Value], Value]) -> Set:
    return Described(lambda: [each._replace(value=function(each.value)) for each in whole.members()])


def intersection(a: Set, b: Set) -> Set:
    return where(a, b.has) if b.candidates() is None else where(b, a.has)


def difference(a: Set, b: Set) -> Set:
    return where(a, lambda value: negate(b.has(value)))


def union(a: Set, b: Set) -> Set:
    def listing() -> Sequence[Value] | None:
        first, second = a.candidates(), b.candidates()
        return None if first is None or second is None else [*first, *second]

    return Described(lambda: a.members() + b.members(), lambda v: either(a.has(v), b.has(v)), listing)


def symmetric_difference(a: Set, b: Set) -> Set:
    return union(difference(a, b), difference(b, a))


def choose(condition: Formula, yes: Value, no: Value) -> Value:
    """`yes if condition else no`."""
    if condition in (TRUE, FALSE):
        return yes if condition == TRUE else no
    if isinstance(yes, Set) and isinstance(no, Set):
        chosen = union(where(yes, lambda _: condition), where(no, lambda _: negate(condition)))
        if isinstance(yes, Class) and isinstance(no, Class) and yes.points == no.points:
            return Class(chosen, yes.points)
        return chosen
    if isinstance(yes, Map) or isinstance(no, Map):
        raise NotFirstOrder("is not first order: it chooses between maps")
    if isinstance(yes, Items) or len(items(yes)) > 1:
        return Items(tuple(choose(condition, a, b) for a, b in zip(items(yes), items(no), strict=True)))
    return levels.choose(condition, number(yes), number(no))


def integers(start: Amount | None = None, stop: Number | None = None) -> Set:
    """The whole numbers from `start` on and below `stop`. None is no limit."""

    def is_below(n: Number) -> Formula:
        return TRUE if stop is None else negate(levels.at_most(stop, n))

    def has(value: Value) -> Formula:
        n = number(value)
        if isinstance(n, Level) and n.counts and n.scale == 1:
            is_whole = TRUE if isinstance(stop, Amount) else negate(n.is_infinite())
        else:
            is_whole = amounts.is_whole(levels.amount(n))
        return both(is_whole, TRUE if start is None else tidy(levels.at_most(start, n)), is_below(n))

    def branches() -> list[Branch]:
        k = fresh()
        if start is None:
            values = [amounts.linear({k: 1}), amounts.linear({k: -1, "": -1})]
        else:
            values = [amounts.plus(amounts.ceiling(start), amounts.linear({k: 1}))]
        return [Branch(value, (k,), is_below(value)) for value in values]

    def listing() -> Sequence[Value] | None:
        first, last = (end.constant if isinstance(end, Amount) else None for end in (start, stop))
        if first is None or last is None or last - first > MAX_CANDIDATES:
            return None
        return [amounts.constant(n) for n in range(math.ceil(first), math.ceil(last))]

    return Described(branches, has, listing)


def _variables(count: int) -> tuple[tuple[str, ...], tuple[Term, ...]]:
    names = tuple(fresh() for _ in range(count))
    return names, tuple({name: 1} for name in names)


@dataclass(frozen=True)
class Points(Set):
    """All the points of a family."""

    family: Family

    def members(self) -> list[Branch]:
        names, codes = _variables(self.family.dimension)
        return [Branch(Point(self.family, codes), names, self.is_a_point(codes))]

    def has(self, value: Value) -> Formula:
        return self.such_that(value, lambda codes: TRUE)

    def such_that(self, value: Value, claim: Callable[[Sequence[Term]], Formula]) -> Formula:
        """That the value is a point whose codes satisfy the claim."""
        if isinstance(value, Point) and value.family == self.family:
            return claim(value.codes)
        if len(items(value)) != self.family.dimension:
            raise WrongPoints(f"this names a point of another kind; the points are {self.family.point_kind}")
        coordinates = list(map(number, items(value)))
        if any(isinstance(n, Level) for n in coordinates):
            return some(self.members(), lambda x: both(equal(x, value), self.such_that(x, claim)))
        ways: list[tuple[Formula, tuple[Term, ...]]] = [(TRUE, ())]
        for n, signed in zip(coordinates, self.family.signed, strict=True):
            cases = list(_codes(levels.amount(n), signed))
            ways = [(both(p, q), (*codes, code)) for p, codes in ways for q, code in cases]
        return either(*(both(case, self.is_a_point(codes), claim(codes)) for case, codes in ways))

    def is_a_point(self, codes: Sequence[Term]) -> Formula:
        """Of the tuples that name one point of a dual, the first stands for it."""
        if (named := self.family.named) is None:
            return TRUE
        names, earlier = _variables(len(codes))
        differences = (
            never(c.variables, c.condition, negate(iff(c.value.holds(codes), c.value.holds(earlier))))
            for c in Concepts(self.family).members()
            if isinstance(c.value, Concept)
        )
        is_named = [
            substitute(named, dict(zip(self.family.coordinates, x, strict=True))) for x in (codes, earlier)
        ]
        return both(is_named[0], never(names, is_named[1], precedes(earlier, codes), *differences))


def _codes(n: Amount, signed: bool) -> Iterator[tuple[Formula, Term]]:
    """The cases in which a number is a coordinate, each with its code."""
    for case, term in n.cases:
        whole, natural = both(case, atom("==", term, 1)), tidy(atom(">=", term))
        ways = [(natural, term)]
        if signed:
            ways = [(natural, combine((2, term))), (negate(natural), combine((-2, term), (-1, {"": 1})))]
        yield from ((both(whole, sign), code) for sign, code in ways if sign != FALSE)


@dataclass(frozen=True, eq=False)
class Concept(Set):
    """A concept of a family: the number of its part, and values for the parameters."""

    family: Family
    part: Term
    parameters: tuple[Term, ...]

    def _by_part(self, field: str, codes: Sequence[Term] = ()) -> Formula:
        spend()
        cases = []
        for i, part in enumerate(self.family.parts):
            if (is_this := atom("==", minus(self.part, {"": i}))) != FALSE:
                terms = chain(
                    zip(part.parameters, self.parameters, strict=False),
                    zip(self.family.coordinates, codes, strict=False),
                )
                cases.append(both(is_this, substitute(getattr(part, field), dict(terms))))
        return either(*cases)

    @property
    def exists(self) -> Formula:
        return self._by_part("guard")

    def holds(self, codes: Sequence[Term]) -> Formula:
        return self._by_part("member", codes)

    def has(self, value: Value) -> Formula:
        return Points(self.family).such_that(value, self.holds)

    def members(self) -> list[Branch]:
        return where(Points(self.family), self.has).members()


@dataclass(frozen=True)
class Concepts(Set):
    """All the concepts of a family."""

    family: Family

    def members(self) -> list[Branch]:
        widths = [len(part.parameters) for part in self.family.parts]
        if len(widths) > MAX_BRANCHES:
            names, terms = _variables(max(widths) + 1)
            concept = Concept(self.family, terms[-1], terms[:-1])
            return [Branch(concept, names, concept.exists)]
        branches = []
        for i, width in enumerate(widths):
            names, terms = _variables(width)
            concept = Concept(self.family, {"": i}, terms)
            branches.append(Branch(concept, names, concept.exists))
        return branches


def class_of(family: Family) -> Class:
    return Class(Concepts(family), Points(family))


def subsets(whole: Set, size: int) -> list[Branch]:
    """The subsets of this size, each as a list of distinct members."""
    found = []
    for picked in _picks(whole, size):
        spend()
        values = [each.value for each in picked]
        conditions = [each.condition for each in picked]
        if not (isinstance(whole, Listed) and whole.distinct):
            conditions += _apart(picked)
        if (condition := both(*conditions)) != FALSE:
            group = fresh()
            tagged = (_tagged(value, group) for value in values)
            variables = tuple(chain(*(each.variables for each in picked)))
            found.append(Branch(Listed(tuple(tagged), distinct=True), variables, condition))
    return found


def _tagged(value: Value, group: str) -> Value:
    return replace(value, group=group) if isinstance(value, Point) and not value.group else value


class _Pick(NamedTuple):
    """A branch, and its place among those of the set."""

    value: Value
    variables: tuple[str, ...]
    condition: Formula
    place: int


def _picks(whole: Set, size: int) -> Iterator[Sequence[_Pick]]:
    """Each way to take so many members: a branch with no variable at most once, and any other repeatedly."""
    copies = [whole.members() for _ in range(size)]

    def go_on(picked: list[_Pick], first: int) -> Iterator[Sequence[_Pick]]:
        if len(picked) == size:
            yield picked
            return
        for place, branch in list(enumerate(copies[len(picked)]))[first:]:
            spend()
            if branch.condition != FALSE:
                yield from go_on([*picked, _Pick(*branch, place)], place if branch.variables else place + 1)

    return go_on([], 0)


def _apart(picked: Sequence[_Pick]) -> list[Formula]:
    """That they differ. Those of one branch come in the order of their variables, which is enough for points."""

    def terms(pick: _Pick) -> tuple[Term, ...]:
        return tuple({name: 1} for name in pick.variables)

    claims = [precedes(terms(p), terms(q)) for p, q in pairwise(picked) if p.place == q.place]
    for p, q in combinations(picked, 2):
        if not (p.place == q.place and isinstance(p.value, Point) and p.value.codes == terms(p)):
            claims.append(negate(equal(p.value, q.value)))
    return claims


def short(whole: Set) -> int | None:
    """The most members that it can have, if its subsets can be written out."""
    candidates = whole.candidates()
    return len(candidates) if candidates is not None and len(candidates) <= MAX_POWERSET else None


def sublists(whole: Set) -> list[Value] | None:
    """A list that holds every subset."""
    if (most := short(whole)) is None:
        return None
    candidates, distinct = whole.candidates() or (), isinstance(whole, Listed) and whole.distinct
    return [Listed(part, distinct) for k in range(most + 1) for part in combinations(candidates, k)]
