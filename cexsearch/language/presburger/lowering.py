"""The meaning of each operator where the sets may be infinite: a formula for a statement, and else a `Value`.

A loop is a quantifier over the variables of its set's members. That makes a loop over points or concepts first
order. A loop over subsets is first order only if small subsets are enough, and one over maps only if the keys
are listed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from cexsearch.language.operators import classes, numbers, spaces
from cexsearch.language.operators import sets as operators
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.operators.logic import And, If, Iff, Not, Or, conjuncts
from cexsearch.language.operators.loops import (
    Aggregate,
    Collect,
    Exists,
    Extreme,
    Greatest,
    Loop,
    Total,
    after_loop,
)
from cexsearch.language.operators.numbers import AtMost, Equal, FloorDivide, Less, Remainder
from cexsearch.language.operators.sets import Len, Recast
from cexsearch.language.presburger import amounts, levels, sets, sizes
from cexsearch.language.presburger.amounts import Amount, NotFirstOrder
from cexsearch.language.presburger.arithmetic import arithmetic
from cexsearch.language.presburger.forms import Hole, Integers
from cexsearch.language.presburger.heredity import is_textual, weakened
from cexsearch.language.presburger.levels import Level, Number, Steps
from cexsearch.language.presburger.maps import all_maps, all_orders
from cexsearch.language.presburger.sets import Class, Concepts, Described, Listed, short, sublists
from cexsearch.language.presburger.shapes import (
    Dimension,
    counted_by,
    dimension,
    flattened,
    runs_over_subsets,
    with_default,
)
from cexsearch.language.presburger.values import (
    Branch,
    Env,
    Items,
    Map,
    Set,
    Value,
    a_set,
    equal,
    items,
    number,
    some,
    subset,
)
from cexsearch.language.presburger.work import spend
from cexsearch.language.tree import Const, H, Node, Var, VarId
from cexsearch.language.tree import number as number_node
from cexsearch.language.types import BOOL, POINT
from cexsearch.language.values import in_order
from cexsearch.model.classes import ConceptClass
from cexsearch.model.formulas import FALSE, TRUE, Formula, Term, both, either, exists, iff, negate, operands

ANY_SIZE = (
    "is not first order: it runs over subsets of any size; give them a size, as in `subsets(X, 2)`, or ask for"
    " the largest `len(A)`"
)
NO_FORMULA = "is not first order, or has no meaning on an infinite class"


class Turn(NamedTuple):
    """Some turns of loops: those where the variables satisfy the condition."""

    env: Env
    variables: tuple[str, ...]
    condition: Formula


#: Gives a loop other members than it would have, from the set whose members or subsets it runs over.
Pick = Callable[[Set], list[Branch]]


def literal(value: Any) -> Value:
    """A value that the evaluator could give."""
    if isinstance(value, float):
        return levels.INFINITY if value > 0 else Level(lambda t, steps: FALSE, endless=lambda: FALSE)
    if isinstance(value, int | Fraction):
        return amounts.constant(+value)
    if isinstance(value, tuple):
        return Items(tuple(map(literal, value)))
    if not isinstance(value, frozenset | ConceptClass):
        raise NotFirstOrder(NO_FORMULA)
    listed = Listed(tuple(map(literal, in_order(value))), distinct=True)
    if (points := getattr(value, "points", None)) is None:
        return listed
    return Class(listed, sets.integers(amounts.constant(0), amounts.constant(points)))


@contextmanager
def blamed_on(node: Node) -> Iterator[None]:
    try:
        yield
    except NotFirstOrder as why:
        if why.place is None and node.place.line:
            why.place = node.place
        raise


def in_some(turns: Sequence[Turn], claim: Callable[[Env], Formula]) -> Formula:
    return either(*(exists(turn.variables, turn.condition, claim(turn.env)) for turn in turns))


class Lowering:
    def __init__(self, unrolls: bool = True) -> None:
        """`unrolls` says that a loop over a short fixed range is written out, so that its variable is fixed."""
        self.unrolls = unrolls

    def hole(self, node: Hole, env: Env) -> Formula:
        raise NotFirstOrder("can stand only in a sketch")

    # Statements

    def truth(self, node: Node, env: Env, loose: bool = False) -> Formula:
        """With `loose` the formula need only imply the statement, and subsets and orders are then guessed."""
        spend()
        with blamed_on(node):
            return self._truth(node, env, loose)

    def _truth(self, node: Node, env: Env, loose: bool) -> Formula:
        match node:
            case Const(value):
                return TRUE if value else FALSE
            case Not(part):
                return negate(self.truth(part, env))
            case And() | Or():
                join, decisive = (both, FALSE) if isinstance(node, And) else (either, TRUE)
                parts: list[Formula] = []
                for part in node.args:
                    parts.append(self.truth(part, env, loose))
                    if parts[-1] == decisive:
                        break
                return join(*parts)
            case Iff(left, right):
                return iff(self.truth(left, env), self.truth(right, env))
            case If(condition, yes, no):
                return self.truth(Or(And(condition, yes), And(Not(condition), no)), env, loose)
            case Exists():
                flat = flattened(node)
                return in_some(
                    self.turns(flat, env, loose), lambda inner: self.truth(flat.body, inner, loose)
                )
            case Call():
                return self.truth(node.definition.body, self.arguments(node, env), loose)
            case Hole():
                return self.hole(node, env)
            case Less(left, right):
                return negate(self._at_most(right, left, env))
            case AtMost(left, right):
                return self._at_most(left, right, env)
            case Equal(left, right):
                return self._equal(left, right, env)
            case numbers.IsWhole(part):
                return amounts.is_whole(levels.amount(self.number(part, env)))
            case operators.In(item, container):
                return self.set(container, env).has(self.value(item, env))
            case operators.Subset(left, right):
                return subset(self.set(left, env), self.set(right, env))
            case operators.Inhabited(part):
                return some(self.set(part, env).members(), lambda _: TRUE)
        # A truth that was kept in a variable, a tuple or a map is 0 or 1.
        return levels.at_most(amounts.constant(1), number(self._value(node, env)))

    def _equal(self, left: Node, right: Node, env: Env) -> Formula:
        if isinstance(left, Remainder) and isinstance(right, Remainder) and left.right == right.right:
            modulus = self._fixed(left.right, env)
            if modulus and modulus.denominator == 1:
                a, b = (levels.amount(self.number(side.left, env)) for side in (left, right))
                return amounts.compare("==", a, b, abs(int(modulus)))
        if isinstance(left, FloorDivide) or isinstance(right, FloorDivide):
            return both(self._at_most(left, right, env), self._at_most(right, left, env))
        return equal(self.value(left, env), self.value(right, env))

    def _at_most(self, left: Node, right: Node, env: Env) -> Formula:
        # For a whole t, t <= s // m says t <= s / m, and s // m <= t denies t + 1 <= s / m.
        for floor, other, shift in ((right, left, 0), (left, right, 1)):
            if isinstance(floor, FloorDivide) and (divisor := self._fixed(floor.right, env)):
                t = self.number(other, env)
                if isinstance(t, Amount) and t.scale == 1:
                    quotient = levels.scaled(1 / divisor, self.number(floor.left, env))
                    reached = levels.at_most(amounts.plus(t, amounts.constant(shift)), quotient)
                    return negate(reached) if shift else reached
        return levels.at_most(self.number(left, env), self.number(right, env))

    # Values

    def value(self, node: Node, env: Env) -> Value:
        spend()
        if node.type == BOOL:
            return amounts.choose(self.truth(node, env), amounts.constant(1), amounts.constant(0))
        with blamed_on(node):
            return self._value(node, env)

    def number(self, node: Node, env: Env) -> Number:
        return number(self.value(node, env))

    def set(self, node: Node, env: Env) -> Set:
        return a_set(self.value(node, env))

    def _fixed(self, node: Node, env: Env) -> Fraction | None:
        value = self.number(node, env)
        return value.constant if isinstance(value, Amount) else None

    def _class(self, node: Node, env: Env) -> Class:
        if not isinstance(cls := self.value(node, env), Class):
            raise NotFirstOrder(NO_FORMULA)
        return cls

    def _value(self, node: Node, env: Env) -> Value:
        match node:
            case Var(id):
                return env[id]
            case Const(value):
                return literal(value)
            case (
                Recast()
                | Applied()
                | numbers.Indicator()
                | numbers.Checked()
                | operators.Bare()
                | classes.Nonempty()
            ):
                return self.value(node.args[0], env)
            case If():
                return self._choice(node, env)
            case Call():
                return self._call(node, env)
            case Extreme():
                return self._extreme(node, env)
            case Total():
                return self._total(node, env)
            case Len(part):
                return sizes.size(self.set(part, env))
            case numbers.Arithmetic(left, right):
                return arithmetic(node, self.number(left, env), self.number(right, env))
            case operators.Tuple(parts):
                return Items(tuple(self.value(part, env) for part in parts))
            case operators.Item(part):
                return items(self.value(part, env))[node.label]  # type: ignore[no-any-return]
            case operators.Apply(function, key) if isinstance(mapping := self.value(function, env), Map):
                return mapping.apply(self.value(key, env))
            case operators.Keys(function) if isinstance(mapping := self.value(function, env), Map):
                return mapping.keys
        return self._set(node, env)

    def _choice(self, node: If, env: Env) -> Value:
        condition = node.condition
        if (parts := with_default(node)) and (found := dimension(parts[0])):
            if parts[1] == number_node(0 if isinstance(found.node, Greatest) else math.inf):
                return self.value(node.yes, env)  # which has that value when there is no turn
            condition = found.node.has_a_turn
        test = self.truth(condition, env)
        if test in (TRUE, FALSE):
            return self.value(node.yes if test == TRUE else node.no, env)
        return sets.choose(test, self.value(node.yes, env), self.value(node.no, env))

    def arguments(self, node: Call, env: Env) -> Env:
        if node.definition.is_recursive and not _is_tree_depth(node):
            raise NotFirstOrder("is not first order: it is defined by recursion")
        if not is_textual(node):
            raise NotFirstOrder("is not first order: it speaks of every finite set S")
        pairs = zip(node.definition.variables, node.args, strict=True)
        return {variable.id: self.value(arg, env) for variable, arg in pairs}

    def _call(self, node: Call, env: Env) -> Value:
        body, inner = node.definition.body, self.arguments(node, env)
        if not node.definition.is_recursive:
            return self.value(body, inner)

        def reaches(t: Term, steps: Steps | None) -> Formula:
            k = levels.whole_level(t)
            return levels.level(self.number(body, inner)).at_least({"": k}) if k else TRUE

        return Level(reaches, counts=True)

    def _set(self, node: Node, env: Env) -> Set:
        match node:
            case Integers():
                return sets.integers(amounts.constant(0) if node.label == "N" else None)
            case operators.Range(start, stop):
                return sets.integers(levels.amount(self.number(start, env)), self.number(stop, env))
            case operators.Listed(members):
                return Listed(tuple(self.value(member, env) for member in members))
            case operators.SetAlgebra(left, right):
                return SET_ALGEBRA[type(node)](self.set(left, env), self.set(right, env))
            case operators.Subsets(part):
                return self._all_subsets(node, self.set(part, env), env)
            case Collect():
                return self._collected(node, env)
            case spaces.Maps(keys, targets):
                return Described(lambda: all_maps(self.set(keys, env), self.set(targets, env)))
            case spaces.Orders(keys):
                return Described(lambda: all_orders(self.set(keys, env), loose=False))
            case classes.Domain(cls):
                return self._class(cls, env).points
            case classes.On(collection, points):
                concepts, named = self.set(collection, env), self.set(points, env)
                if not isinstance(named, sets.Points):
                    raise NotFirstOrder(NO_FORMULA)
                return Class(concepts, named)
            case classes.Given(cls, window, pattern):
                whole, A, p = self.set(cls, env), self.set(window, env), self.set(pattern, env)
                showing = sets.where(whole, lambda h: equal(sets.intersection(a_set(h), A), p))
                return Class(showing, whole.points) if isinstance(whole, Class) else showing
            case classes.Flip(cls, points):
                old, A = self._class(cls, env), self.set(points, env)
                if isinstance(old.concepts, Concepts) and old.points == A:
                    return sets.class_of(old.concepts.family.complement())
                return Class(sets.image(old, lambda h: sets.symmetric_difference(a_set(h), A)), old.points)
            case classes.Dual(cls) if isinstance(family := self._class(cls, env).concepts, Concepts):
                return sets.class_of(family.family.dual())
            case operators.Branches((Const(tree),)):
                return a_set(literal(node.compute(tree)))
        raise NotFirstOrder(NO_FORMULA)

    def _all_subsets(self, node: operators.Subsets, whole: Set, env: Env) -> Set:
        def branches() -> list[Branch]:
            with blamed_on(node):
                if node.size is not None and (k := self._fixed(node.size, env)) is not None:
                    return sets.subsets(whole, int(k)) if k.denominator == 1 and k >= 0 else []
                if node.size is not None or (most := short(whole)) is None:
                    raise NotFirstOrder(ANY_SIZE)
                return [branch for k in range(most + 1) for branch in sets.subsets(whole, k)]

        def has(A: Value) -> Formula:
            fits = TRUE if node.size is None else equal(sizes.size(a_set(A)), self.value(node.size, env))
            return both(subset(a_set(A), whole), fits)

        return Described(branches, has, lambda: sublists(whole))

    def _collected(self, node: Collect, env: Env) -> Set:
        body = _plain(node.body)
        own = {loop.variable.id for loop in node.loops}
        shown = list(map(_plain, body.args)) if isinstance(body, operators.Tuple) else [body]
        ids = [part.id for part in shown if isinstance(part, Var) and part.id in own]
        is_plain = len(set(ids)) == len(shown) and not any(map(runs_over_subsets, node.loops))

        def branches() -> list[Branch]:
            return [Branch(self.value(body, turn.env), *turn[1:]) for turn in self.turns(node, env)]

        def has(value: Value) -> Formula:
            parts = items(value) if isinstance(body, operators.Tuple) else [value]
            if is_plain and len(parts) == len(ids) and not any(isinstance(part, Level) for part in parts):
                picks = {id: _only(part) for id, part in zip(ids, parts, strict=True)}
                return in_some(self.turns(node, env, picks=picks), lambda _: TRUE)
            # Case by case, so that each has an equation to solve for a variable.
            ways = ((each, way) for each in branches() for way in operands("or", equal(each.value, value)))
            return either(*(exists(each.variables, way, each.condition) for each, way in ways))

        def listing() -> Sequence[Value] | None:
            if isinstance(body, operators.Intersection):
                for side in body.args:
                    if own.isdisjoint(side.free) and (patterns := sublists(self.set(side, env))):
                        return patterns
            turns = self._listed_turns(node, env)
            return None if turns is None else [self.value(body, turn.env) for turn in turns]

        return Described(branches, has, listing)

    def _listed_turns(self, node: Aggregate, env: Env) -> list[Turn] | None:
        """Each turn once, with no variable, if every loop runs over a list."""
        turns = [Turn(env, (), TRUE)]
        for loop in node.loops:
            longer = []
            for turn in turns:
                whole = self.set(loop.over, turn.env)
                if (candidates := whole.candidates()) is None:
                    return None
                for value, is_first in zip(candidates, sizes.firsts(whole, candidates), strict=True):
                    inner = {**turn.env, loop.variable.id: value}
                    if is_first != FALSE and (test := self.truth(loop.condition, inner)) != FALSE:
                        longer.append(Turn(inner, (), both(turn.condition, is_first, test)))
            turns = longer
        return turns

    def _total(self, node: Total, env: Env) -> Number:
        if (counted := counted_by(node)) is not None:
            return sizes.size(self.set(counted, env))
        if (turns := self._listed_turns(node, env)) is None:
            raise NotFirstOrder("is not first order: over infinitely many turns, only a count can be taken")
        zero: Number = amounts.constant(0)
        terms = (levels.choose(turn.condition, self.number(node.body, turn.env), zero) for turn in turns)
        return reduce(levels.plus, terms, zero)

    def _extreme(self, node: Extreme, env: Env) -> Number:
        if found := dimension(node):
            return self._dimension(found, env)
        flat = flattened(node)
        bodies = [(turn, self.number(flat.body, turn.env)) for turn in self.turns(flat, env)]
        if bodies and all(not turn.variables and turn.condition == TRUE for turn, _ in bodies):
            sign = 1 if isinstance(node, Greatest) else -1
            return reduce(lambda a, b: levels.extreme(sign, a, b), (body for _, body in bodies))
        graded = [(turn, levels.level(body)) for turn, body in bodies]

        def reaches(t: Term, steps: Steps | None) -> Formula:
            if isinstance(node, Greatest):
                return either(*(exists(*turn[1:], body.reaches(t, steps)) for turn, body in graded))
            return negate(
                either(*(exists(*turn[1:], negate(body.reaches(t, steps))) for turn, body in graded))
            )

        scale = math.lcm(*(body.scale for _, body in graded))
        return Level(reaches, scale, all(body.counts for _, body in graded))

    def _dimension(self, found: Dimension, env: Env) -> Level:
        """With no turn at all, a `max` is 0 and a `min` is infinite."""
        size, loops = Len(found.variable), found.node.loops

        def reaches(t: Term, steps: Steps | None) -> Formula:
            if steps and isinstance(found.node, Greatest):
                return in_some(self.progressions(found, env, t, steps), lambda _: TRUE)
            if steps:  # which allows the formula to ask for more
                return self._no_finite_set(found, env)
            if not (k := levels.whole_level(t)):
                return TRUE
            if isinstance(found.node, Greatest):
                return self.truth(Exists(AtMost(number_node(k), size), *loops), env)
            return negate(self.truth(Exists(Less(size, number_node(k)), *loops), env))

        if isinstance(found.node, Greatest):
            return Level(reaches, counts=True)
        return Level(reaches, counts=True, endless=lambda: self._no_finite_set(found, env))

    def _no_finite_set(self, found: Dimension, env: Env) -> Formula:
        """That no finite set has the property. If each part of a set that lacks it lacks it too, then it is enough
        to try the boxes."""
        lacks = Not(after_loop(found.node.has_a_turn, found.position))
        over = found.node.loops[found.position].over
        if not (isinstance(over, operators.Subsets) and weakened(lacks, found.variable)[1]):
            raise NotFirstOrder(levels.UNBOUNDED)
        turns = self.turns(found.node, env, picks={found.variable.id: sizes.boxes})
        return negate(in_some(turns, lambda _: TRUE))

    def stated_sizes(self, found: Dimension, env: Env) -> tuple[int, float]:
        """The least and the greatest size that the tests of a dimension allow in so many words."""
        tests = conjuncts(And(*(loop.condition for loop in found.node.loops[found.position :])))
        bounds = [self._bounds(test, found.variable, env) for test in tests]
        least = max((low for low, _ in bounds if low is not None), default=0)
        return least, min((high for _, high in bounds if high is not None), default=math.inf)

    def progressions(self, found: Dimension, env: Env, least: Term, steps: Steps) -> list[Turn]:
        """Some turns at which the set of a dimension is a progression of at least so many members."""
        picks = {found.variable.id: lambda whole: sizes.progressions(whole, least, steps)}
        return self.turns(found.node, env, True, picks)

    # Loops

    def turns(
        self, node: Aggregate, env: Env, loose: bool = False, picks: Mapping[VarId, Pick] | None = None
    ) -> list[Turn]:
        """All of them; but for `any` only enough to settle it, and with `loose` only some."""
        turns = [Turn(env, (), TRUE)]
        for position, loop in enumerate(node.loops):
            longer, pick = [], (picks or {}).get(loop.variable.id)
            for turn in turns:
                with blamed_on(loop.over):
                    branches = self._branches(node, position, turn.env, loose, pick)
                for value, variables, condition in branches:
                    inner = {**turn.env, loop.variable.id: value}
                    if condition != FALSE and (test := self.truth(loop.condition, inner, loose)) != FALSE:
                        longer.append(
                            Turn(inner, turn.variables + variables, both(turn.condition, condition, test))
                        )
            turns = longer
        return turns

    def _branches(
        self, node: Aggregate, position: int, env: Env, loose: bool, pick: Pick | None
    ) -> list[Branch]:
        loop = node.loops[position]
        if runs_over_subsets(loop):
            whole = self.set(loop.over.args[0], env)
            if pick:
                found = pick(whole)
            elif loose and isinstance(loop.over, operators.Subsets):
                found = _likely_subsets(whole, loop, env)
            else:
                found = [
                    each for k in self._sizes(node, position, whole, env) for each in sets.subsets(whole, k)
                ]
            if isinstance(whole, Class) and isinstance(loop.over, spaces.Subclasses):
                return [each._replace(value=Class(a_set(each.value), whole.points)) for each in found]
            return found
        if loose and isinstance(loop.over, spaces.Orders):
            return all_orders(self.set(loop.over.keys, env), loose=True)
        whole = self.set(loop.over, env)
        if pick:
            return pick(whole)
        if (
            self.unrolls
            and isinstance(loop.over, operators.Range)
            and (listed := whole.candidates()) is not None
        ):
            return Listed(tuple(listed)).members()
        return whole.members()

    def _sizes(self, node: Aggregate, position: int, whole: Set, env: Env) -> Sequence[int]:
        """The sizes that a loop over subsets must try."""
        loop, is_any = node.loops[position], isinstance(node, Exists)
        tests = [each.condition for each in node.loops[position:]] + ([node.body] if is_any else [])
        least, most = int(isinstance(loop.over, spaces.Subclasses)), short(whole)
        floors = []
        for test in conjuncts(And(*tests)):
            low, high = self._bounds(test, loop.variable, env)
            if low is not None:
                least = max(least, low)
                floors.append(test)
            if high is not None:
                most = high if most is None else min(most, high)
        is_wide = most is None or most > max(least, 1)
        if is_any and is_wide and weakened(after_loop(node, position), loop.variable, floors)[1]:
            most = max(least, 1)
        if most is None:
            raise NotFirstOrder(ANY_SIZE)
        return range(least, most + 1)

    def _bounds(self, test: Node, A: Var, env: Env) -> tuple[int | None, int | None]:
        """The least and the greatest size that a test allows, if it compares `len(A)` with a fixed number."""
        match test:
            case Not(Less(left, right)):
                test = AtMost(right, left)
            case Not(AtMost(left, right)):
                test = Less(right, left)
        if not (isinstance(test, numbers.Comparison) and Len(A) in test.args):
            return None, None
        other = test.right if test.left == Len(A) else test.left
        if A.id in other.free or not other.free <= env.keys() or (bound := self._fixed(other, env)) is None:
            return None, None
        low, high = math.ceil(bound), math.floor(bound)
        if isinstance(test, Equal):
            return low, high
        if isinstance(test, Less):
            low, high = high + 1, low - 1
        return (None, high) if test.left == Len(A) else (low, None)


SET_ALGEBRA: dict[type[Node], Callable[[Set, Set], Set]] = {
    operators.Intersection: sets.intersection,
    operators.Union: sets.union,
    operators.Difference: sets.difference,
    operators.SymmetricDifference: sets.symmetric_difference,
}


def _is_tree_depth(call: Call) -> bool:
    """A recursion of the library whose value is reached on finitely many points. Each call in it asks for less."""
    return call.definition.in_library and call.definition.facts.span is not None


def _plain(node: Node) -> Node:
    return _plain(node.part) if isinstance(node, Recast) else node


def _only(value: Value) -> Pick:
    return lambda whole: [Branch(value, (), whole.has(value))]


def _likely_subsets(whole: Set, loop: Loop, env: Env) -> list[Branch]:
    """None of it, all of it, and what each concept holds of it."""
    found = Listed((sets.EMPTY, whole)).members()
    if loop.variable.type.member == POINT and H.id in env:
        found += sets.image(a_set(env[H.id]), lambda h: sets.where(whole, a_set(h).has)).members()
    return found
