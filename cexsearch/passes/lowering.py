"""Rules for loops. They turn a loop over concepts that looks at few points into a statement about the trace.

Nested loops are taken as one join: some ranges, the tests that a turn must pass, and a body. A test that has a
value everywhere may be made as soon as its variables are bound. Any other is made last, in its written order.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from cexsearch.language.operators.classes import AllPatterns, Given, Patterns
from cexsearch.language.operators.logic import And, If, Not, Or, conjuncts
from cexsearch.language.operators.loops import (
    Aggregate,
    Collect,
    Exists,
    Extreme,
    Greatest,
    Least,
    Loop,
    Total,
)
from cexsearch.language.operators.numbers import Add, Equal, Indicator, Larger, Smaller
from cexsearch.language.operators.sets import Difference, Inhabited, Len, Listed, Range, Subsets, Tuple
from cexsearch.language.operators.spaces import Space
from cexsearch.language.scope import Scope
from cexsearch.language.tree import FALSE, TRUE, Const, Node, Var, number
from cexsearch.language.types import BOOL, NUMBER, POINT, POINTS
from cexsearch.passes import windows
from cexsearch.passes.algebra import NO_POINTS, filtered
from cexsearch.passes.shapes import tests_of

if TYPE_CHECKING:
    from cexsearch.passes.simplify import Simplifier

#: The most terms of an aggregate that is written out twice, once for each of two labels.
MAX_UNROLLED = 400
#: The most terms of an `any` that is tried on the empty set and on the whole.
MAX_TRIED = 60
#: What each aggregate of numbers makes of two turns.
OF_TWO: dict[type[Aggregate], type[Node]] = {Total: Add, Greatest: Larger, Least: Smaller}


class Join(NamedTuple):
    kind: type[Aggregate]
    ranges: list[tuple[Var, Node]]
    tests: list[Node]
    #: TRUE for `any`, whose body is among the tests.
    body: Node

    @staticmethod
    def of(node: Aggregate) -> Join:
        ranges = [(loop.variable, loop.over) for loop in node.loops]
        return Join(type(node), ranges, tests_of(node), TRUE if isinstance(node, Exists) else node.body)

    @property
    def ids(self) -> list[str]:
        return [variable.id for variable, _ in self.ranges]

    @property
    def parts(self) -> list[Node]:
        """The ranges, tests and body."""
        return [*(over for _, over in self.ranges), *self.tests, self.body]

    @property
    def mentioned(self) -> set[str]:
        """Its own variables, and those that it has from outside."""
        return set(self.ids).union(*(part.free for part in self.parts))

    def level(self, test: Node) -> int:
        """The loop in which a test is made."""
        if test.may_fail:
            return len(self.ranges) - 1
        return max((i for i, id in enumerate(self.ids) if id in test.free), default=0)

    def node(self) -> Node:
        if not self.ranges:  # there is one turn, if the tests pass
            return And(*self.tests) if self.kind is Exists else If(And(*self.tests), self.body, number(0))
        loops = []
        for level, (variable, over) in enumerate(self.ranges):
            tests = [test for test in self.tests if self.level(test) == level]
            loops.append(Loop(variable, over, _all_of(tests)))
        return self.kind(self.body, *loops)

    def uses(self, variable: Var, besides: Iterable[Node] = ()) -> list[Node]:
        """The ranges, tests and body that mention the variable."""
        return [part for part in self.parts if variable.id in part.free and part not in besides]

    def substituted(self, variable: Var, value: Node) -> Join:
        values = {variable.id: value}
        ranges = [(each, over.substitute(values)) for each, over in self.ranges]
        return Join(
            self.kind, ranges, [test.substitute(values) for test in self.tests], self.body.substitute(values)
        )

    def without(self, position: int, tests: Iterable[Node] = ()) -> Join:
        gone = list(tests)
        ranges = self.ranges[:position] + self.ranges[position + 1 :]
        return Join(self.kind, ranges, [test for test in self.tests if test not in gone], self.body)

    def can_take_in(self, inner: Aggregate) -> bool:
        """Whether the inner loops can join these, with no two variables taken for one."""
        return (
            _is_a_join(inner)
            and not inner.loops[0].over.may_fail
            and self.mentioned.isdisjoint(Join.of(inner).ids)
        )


def _all_of(tests: list[Node]) -> Node:
    if not tests:
        return TRUE
    return tests[0] if len(tests) == 1 else And(*tests)


def _is_a_join(node: Aggregate) -> bool:
    """Whether its loops may be taken in another order."""
    ids = [loop.variable.id for loop in node.loops]
    no_name_comes_twice = len(set(ids)) == len(ids) and node.free.isdisjoint(ids)
    return no_name_comes_twice and not any(loop.over.may_fail for loop in node.loops[1:])


def lowered(node: Aggregate, scope: Scope, simplify: Simplifier) -> Node:
    loops, inner = [], scope
    for loop in node.loops:
        over = simplify(loop.over, inner)
        inner = inner.inside(loop.variable, over)
        loops.append(Loop(loop.variable, over, simplify(loop.condition, inner)))
    node = node.remade(simplify(node.body, inner), loops)
    if FALSE in tests_of(node) and isinstance(node, Exists | Total):
        return FALSE if isinstance(node, Exists) else number(0)
    if not _is_a_join(node):
        return node
    join = Join.of(node)
    if (better := next(_improvements(join, inner, simplify), None)) is not None:
        return simplify((better.node() if isinstance(better, Join) else better).at(node.place), scope)
    if isinstance(node, Exists) and any(simplify(each, scope) == TRUE for each in _at_the_ends(join)):
        return TRUE
    return join.node().at(node.place)


def _improvements(join: Join, scope: Scope, simplify: Simplifier) -> Iterator[Join | Node]:
    """`scope` is that of the body."""
    if join.kind is Total and isinstance(join.body, Indicator):
        yield join._replace(tests=[*join.tests, *conjuncts(join.body.part)], body=number(1))
    for position in range(len(join.ranges)):
        yield from _opened(join, position)
    yield from _flattened(join)
    yield from _unrolled(join)
    for position in reversed(range(len(join.ranges))):
        yield from _all_patterns(join, position)
        yield from _dropped(join, position)
        yield from _selected(join, position, scope)
        yield from _narrowed(join, position, scope)
        yield from _projected(join, position, scope)
    for position in range(len(join.ranges)):
        yield from _by_size(join, position)
        yield from _of_any_size(join, position, scope, simplify)


def _opened(join: Join, position: int) -> Iterator[Join]:
    """A loop over `{f(y) for y in S if c}` is a loop over S."""
    variable, over = join.ranges[position]
    before, after = join.ranges[:position], join.ranges[position + 1 :]
    if isinstance(over, Listed) and len(over.args) == 2 and NO_POINTS in over.args:
        other = over.args[1] if over.args[0] == NO_POINTS else over.args[0]
        if isinstance(other, Listed) and len(other.args) == 1:  # `({}, {x})`
            yield join._replace(ranges=[*before, (variable, Subsets(other)), *after])
    if not isinstance(over, Collect) or not _is_a_join(over) or any(loop.is_solved for loop in over.loops):
        return
    if loop := filtered(over):
        tests = conjuncts(loop.condition.substitute({loop.variable.id: variable}))
        if variable.id not in over.free and (not loop.condition.may_fail or not after):
            yield Join(join.kind, [*before, (variable, loop.over), *after], [*tests, *join.tests], join.body)
        return
    is_worth_opening = over.body.type == NUMBER or isinstance(over.body, Tuple)
    if not (join.kind.ignores_repeats and is_worth_opening):
        return
    if join.can_take_in(over) and not (after and over.may_fail):
        inner, rest = Join.of(over), join.without(position).substituted(variable, over.body)
        ranges = [*rest.ranges[:position], *inner.ranges, *rest.ranges[position:]]
        yield Join(join.kind, ranges, [*inner.tests, *rest.tests], rest.body)


def _flattened(join: Join) -> Iterator[Join]:
    """`any` of `any` is one `any`, and likewise `min`, `max` and `sum`."""
    costly = [test for test in join.tests if test.is_costly]
    inner = costly[0] if join.kind is Exists and len(costly) == 1 else join.body
    if type(inner) is not join.kind or join.kind is Collect or inner.free.isdisjoint(join.ids):
        return
    assert isinstance(inner, Aggregate)
    others = [test for test in join.tests if test is not inner]
    if join.can_take_in(inner) and not any(test.may_fail for test in others):
        more = Join.of(inner)
        yield Join(join.kind, join.ranges + more.ranges, others + more.tests, more.body)


def _unrolled(join: Join) -> Iterator[Node]:
    """A loop over two labels, such as 0 and 1, is written out, so that it can be seen to treat them alike."""
    variable, over = join.ranges[-1]
    if isinstance(over, Range) and over.args == (number(0), number(2)):
        over = Const(frozenset({0, 1}), over.type)
    if not (isinstance(over, Const) and variable.type in (NUMBER, BOOL) and len(over.value) == 2):
        return
    tests = [test for test in join.tests if variable.id in test.free or test.may_fail]
    # `min` and `max` have no value for a turn that fails its tests.
    if join.kind is Collect or (tests and issubclass(join.kind, Extreme)):
        return
    if join.node().bulk[0] > MAX_UNROLLED:
        return
    turn = Join(join.kind, [], tests, join.body).node() if tests else join.body
    both = [turn.substitute({variable.id: Const(value, variable.type)}) for value in sorted(over.value)]
    rest = join.without(len(join.ranges) - 1, tests)
    if join.kind is Exists:
        yield rest._replace(tests=[*rest.tests, Or(*both)]).node()
    else:
        yield rest._replace(body=OF_TWO[join.kind](*both)).node()


def _all_patterns(join: Join, position: int) -> Iterator[Join]:
    """Some pattern on A is missing: `any(not given(C, A, p) for p in subsets(A))`."""
    p, over = join.ranges[position]
    if join.kind is not Exists:
        return
    match join.uses(p):
        case [Not(Inhabited(Given(cls, window, pattern))) as test] if test in join.tests:
            if pattern == p and over == Subsets(window) and p.id not in cls.free:
                tests = [Not(AllPatterns(cls, window)) if each == test else each for each in join.tests]
                yield join._replace(tests=tests).without(position)


def _dropped(join: Join, position: int) -> Iterator[Join | Node]:
    """A loop whose variable is not used says only that its range has a member, or how many."""
    variable, over = join.ranges[position]
    if join.kind is Collect and len(join.ranges) == 1 and join.body == variable and not join.tests:
        yield over
    if join.uses(variable) or (over.may_fail and len(join.ranges) > 1):
        return
    rest = join.without(position)
    if join.kind is Exists or (join.kind.ignores_repeats and rest.ranges):
        yield rest._replace(tests=[Inhabited(over), *rest.tests])
    elif join.kind is Total and join.body == number(1) and not any(test.may_fail for test in join.tests):
        yield rest._replace(body=Len(over))


def _selected(join: Join, position: int, scope: Scope) -> Iterator[Join]:
    """Where the tests on a variable say all there is to say of it, they become part of its range:
    `for g in H if g & A == p and g != h` is `for g in given(H, A, p) - {h}`."""
    variable, over = join.ranges[position]
    tests = [test for test in join.tests if variable.id in test.free]
    others = join.uses(variable, besides=tests)
    is_collected = join.kind is Collect and others == [variable] and join.body == variable
    if not tests or (others and not is_collected) or isinstance(over, Space | Subsets | Range | Patterns):
        return
    if (over.may_fail and len(join.ranges) > 1) or any(test.may_fail for test in tests):
        return
    excluded = []
    for test in tests:
        match test:
            case Not(Equal(a, b)) if (
                variable in (a, b) and variable.id not in (other := b if a == variable else a).free
            ):
                if variable.type == POINT and any(each.words for each in tests):
                    over = Difference(over, Listed(other))
                elif variable.type != POINTS:
                    return
                else:
                    excluded.append(other)
            case _:
                if (narrower := windows.passing(test, variable, over, scope)) is None:
                    return
                over = narrower
    # Leaving out other concepts is quick for one of them. Many are better left to the join.
    if len(excluded) > 1 or (excluded and len(tests) == 1 and len(join.ranges) > 1):
        return
    if excluded:
        over = Difference(over, Listed(*excluded))
    rest = join.without(position, tests)
    yield rest._replace(ranges=[*rest.ranges, (variable, over)])


def _narrowed(join: Join, position: int, scope: Scope) -> Iterator[Join]:
    """Of words, those with given labels at some points are few. So such a test goes into the range, even if others
    are left."""
    h, over = join.ranges[position]
    if not (over.type.holds_concepts and windows.is_concept(h, scope)) or isinstance(over, Patterns):
        return
    if over.may_fail or any(h.id in later.free for _, later in join.ranges):
        return
    if any(test.may_fail for test in join.tests):
        return
    for test in join.tests:
        if (
            test.words
            and h.id in test.free
            and isinstance(part := windows.passing(test, h, over, scope), Given)
        ):
            rest = join.without(position, [test])
            yield rest._replace(ranges=[*rest.ranges, (h, part)])


def _projected(join: Join, position: int, scope: Scope) -> Iterator[Join]:
    """A loop over concepts that looks only at `h & A` is a loop over the patterns on A."""
    h, over = join.ranges[position]
    if not (join.kind.ignores_repeats and windows.is_concept(h, scope)) or isinstance(over, Patterns):
        return
    if over.may_fail or any(h.id in later.free for _, later in join.ranges):
        return
    if (window := windows.looked_at(join.uses(h), h, scope)) is not None:
        rest = join.without(position)
        yield rest._replace(ranges=[*rest.ranges, (h, Patterns(over, window))])


def _by_size(join: Join, position: int) -> Iterator[Join]:
    """A loop over subsets that asks for their sizes goes size by size, so that it can pass over whole sizes."""
    A, over = join.ranges[position]
    if not isinstance(over, Subsets) or over.size is not None or over.may_fail:
        return
    if any(_asks_for(part, Len(A)) for part in join.uses(A)):
        k = Var(f"len({A.name})#{A.id}", NUMBER).apart_from(join.mentioned)
        by_size = [(k, _sizes_of(over.part)), (A, Subsets(over.part, k))]
        yield join._replace(ranges=[*join.ranges[:position], *by_size, *join.ranges[position + 1 :]])


def _asks_for(node: Node, wanted: Node) -> bool:
    """Whether it has this part, other than under a loop that binds the same variable again."""
    return node == wanted or (wanted.free <= node.free and any(_asks_for(arg, wanted) for arg in node.args))


def _sizes_of(whole: Node) -> Node:
    return Range(number(0), Add(Len(whole), number(1)))


def _of_any_size(join: Join, position: int, scope: Scope, simplify: Simplifier) -> Iterator[Join]:
    """The converse, where nothing asks for the size any more."""
    match join.ranges[position : position + 2]:
        case [(k, sizes), (A, Subsets(whole) as over)] if over.size == k and join.uses(k) == [over]:
            if k.id not in whole.free and sizes == simplify(_sizes_of(whole), scope):
                yield join._replace(
                    ranges=[*join.ranges[:position], (A, Subsets(whole)), *join.ranges[position + 2 :]]
                )


def _at_the_ends(join: Join) -> Iterator[Node]:
    """For `any` over all the subsets of a set: what it says of the empty one, and of the whole."""
    A, over = join.ranges[0]
    if not (isinstance(over, Subsets) and over.size is None and A.type == POINTS):
        return
    if join.node().bulk[0] < MAX_TRIED:
        for end in (NO_POINTS, over.part):
            yield join.without(0).substituted(A, end).node()
