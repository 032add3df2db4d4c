"""Which way an expression moves when H gains concepts, or when one of its parts grows.

A trend is RISES (it never falls; yes stays yes; a set only gains members; a class gains concepts and keeps its
points), FALLS, STILL (it does not change), or None (anything may happen).
"""

from collections.abc import Iterable, Iterator

from cexsearch.language.definitions import Definition
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import Domain, Dual, On, Trace, home
from cexsearch.language.operators.loops import (
    Aggregate,
    Collect,
    Exists,
    Extreme,
    Least,
    Loop,
    Total,
    after_loop,
)
from cexsearch.language.operators.numbers import Comparison, Multiply
from cexsearch.language.operators.sets import Apply, Subsets
from cexsearch.language.operators.spaces import Distributions, Functions, Maps, Orders
from cexsearch.language.scope import Scope
from cexsearch.language.tree import ANYHOW, FALLS, RISES, H, Node, Var
from cexsearch.language.types import POINTS
from cexsearch.passes.facts import Facts
from cexsearch.passes.heredity import passes_to_parts
from cexsearch.passes.word_heredity import Cutting

Trend = int | None
STILL = 0


def trend(facts: Facts, node: Node, scope: Scope, of: Node = H) -> Trend:
    """As `of` grows: H, a variable, or a number that is taken to change while all else stays as it is."""
    found = _Trends(facts, of).of(node, scope)
    if found is None and isinstance(of, Var) and of.type == POINTS:
        is_hereditary = Cutting(of).keeps_true(node) if node.words else passes_to_parts(node, of)
        return FALLS if is_hereditary else None
    return found


def _through(sign: Trend, inner: Trend) -> Trend:
    """The effect of an argument with this trend, on an operator that answers with this sign."""
    if inner == STILL:
        return STILL
    return None if inner is None or not sign else sign * inner


def _together(effects: Iterable[Trend]) -> Trend:
    moves = set(effects) - {STILL}
    if not moves:
        return STILL
    return moves.pop() if len(moves) == 1 else None


class _Trends:
    def __init__(self, facts: Facts, growing: Node) -> None:
        self.facts, self.growing = facts, growing
        #: Sums that a distribution's new keys, of weight 0, leave as they are.
        self._steady: set[Node] = set()

    def of(self, node: Node, scope: Scope) -> Trend:
        if node == self.growing:
            return RISES
        if not self.growing.free <= node.free or node in self._steady:
            return STILL
        match node:
            case Aggregate():
                return _together(self._of_loops(node, scope))
            case Domain(cls):
                return STILL if self._keeps_points(cls, scope) else None
            case On(collection, points):
                if self.of(points, scope) != STILL:
                    return None
                sign = RISES if scope.is_within(collection, points) else ANYHOW
                return _through(sign, self.of(collection, scope))
            case Python(cls):
                return _through(node.predicate.trend, self.of(cls, scope))
            case Call():
                return _together(
                    self._of_argument(node, position, scope) for position in range(len(node.args))
                )
        trends = [self.of(arg, scope) for arg in node.args]
        return _together(_through(node.sign(i, scope.extent), t) for i, t in enumerate(trends) if t != STILL)

    def _keeps_points(self, cls: Node, scope: Scope) -> bool:
        cls = home(cls)
        if isinstance(cls, Trace):
            return self.of(cls.window, scope) == STILL
        return self.of(cls, scope) is not None

    def _of_argument(self, call: Call, position: int, scope: Scope) -> Trend:
        definition, arg = call.definition, call.args[position]
        if position == 0 and isinstance(arg, Dual) and (inner := self.of(arg.cls, scope)) != STILL:
            from cexsearch.passes.spans import span_of

            # The dual of a subclass is a trace of the dual.
            return _through(RISES if span_of(self.facts, definition, self.facts.trusted) else ANYHOW, inner)
        if (inner := self.of(arg, scope)) in (STILL, None):
            return inner
        sign = _sign_of(self.facts, definition, definition.variables[position])
        if sign is None and (not definition.allows_empty or scope.extent(call.cls).low >= 1):
            sign = self._declared(definition, position)  # facts speak of classes with a concept
        return STILL if sign == STILL else _through(sign, inner)

    def _declared(self, definition: Definition, position: int) -> Trend:
        declared = definition.facts
        if position == 0 and declared.trend != ANYHOW:
            self.facts.trusted.add(definition.trust("grows" if declared.trend == RISES else "shrinks"))
            return declared.trend
        if position > 0 and definition.variables[position].name == declared.hereditary:
            self.facts.trusted.add(definition.trust("hereditary", declared.hereditary))
            return FALLS
        return None

    def _of_loops(self, node: Aggregate, scope: Scope) -> Iterator[Trend]:
        inner = scope.of_body(node)
        more_turns = FALLS if isinstance(node, Least) else RISES
        if isinstance(node, Total):
            body = inner.extent(node.body)
            more_turns = RISES if body.low >= 0 else FALLS if body.high <= 0 else ANYHOW
        for position, (loop, outer, of_condition) in enumerate(scope.through(node)):
            if loop.variable == self.growing:
                yield None
            yield _through(more_turns, self._of_range(node, position, outer, of_condition))
            yield _through(more_turns, self.of(loop.condition, of_condition))
        yield _through(ANYHOW if isinstance(node, Collect) else RISES, self.of(node.body, inner))

    def _of_range(self, node: Aggregate, position: int, outer: Scope, inner: Scope) -> Trend:
        """RISES if the loop has, in effect, all the turns that it had."""
        loop = node.loops[position]
        over = loop.over
        if (plain := self.of(over, outer)) is not None or not isinstance(node, Exists | Extreme):
            return plain
        if isinstance(over, Subsets) and over.size is not None and isinstance(node, Exists):
            # If a part of a set does whenever the set does, then asking for larger sets only makes it harder.
            size = outer.extent(over.size)
            if size.whole and size.low >= 0 and self.of(over.part, outer) == STILL:
                without_size = inner.inside(loop.variable, Subsets(over.part))
                as_the_set_grows = trend(self.facts, after_loop(node, position), without_size, loop.variable)
                if as_the_set_grows in (FALLS, STILL):
                    return _through(FALLS, self.of(over.size, outer))
        if not isinstance(over, Functions):
            return None
        keys = self.of(over.keys, outer)
        if isinstance(over, Distributions):
            return keys if self._gives_new_keys_no_weight(node, loop, inner) else None
        # A map, or an order, on more keys gives one on fewer, which serves wherever that one is applied.
        compared = isinstance(over, Orders)
        if not all(_only_applies(part, loop.variable, compared) for part in _inside(node, position)):
            return None
        targets = self.of(over.targets, outer) if isinstance(over, Maps) else STILL
        return _together([_through(FALLS, keys), targets])

    def _gives_new_keys_no_weight(self, node: Aggregate, loop: Loop, scope: Scope) -> bool:
        """Whether the weights come only in sums over keys, so that a key of weight 0 changes nothing."""
        w, keys, sums = loop.variable, loop.over.args[0], set[Node]()

        def is_steady(part: Node) -> bool:
            if w.id not in part.free:
                return True
            if isinstance(part, Total) and len(part.loops) == 1:
                key, over, condition = part.loops[0].args
                factors = list(part.body.args) if isinstance(part.body, Multiply) else [part.body]
                others = [factor for factor in factors if factor != Apply(w, key)]
                fixed = not any(
                    w.id in each.free or self.growing.free <= each.free for each in (*others, condition)
                )
                if len(others) < len(factors) and fixed and over == keys:
                    sums.add(part)
                    return True
            return part != w and all(map(is_steady, part.args))

        if steady := all(map(is_steady, _inside(node, node.loops.index(loop)))):
            self._steady |= sums
        return steady


def _inside(node: Aggregate, position: int) -> list[Node]:
    """The parts of it in which the variable of this loop is bound."""
    return [node.body, node.loops[position].condition, *node.loops[position + 1 :]]


def _only_applies(node: Node, function: Var, compared: bool) -> bool:
    """With `compared`, its values must also be only compared with one another."""

    def is_value(part: Node) -> bool:
        return (
            isinstance(part, Apply)
            and part.function == function
            and _only_applies(part.key, function, compared)
        )

    if function.id not in node.free:
        return True
    if compared and isinstance(node, Comparison) and all(map(is_value, node.args)):
        return True
    if not compared and is_value(node):
        return True
    return node != function and all(_only_applies(arg, function, compared) for arg in node.args)


def _sign_of(facts: Facts, definition: Definition, variable: Var) -> Trend:
    """How a definition answers when one of its arguments grows, going by its text."""

    def of_body() -> Trend:
        return trend(facts, facts.body(definition), facts.within(definition), variable)

    key = ("trend", definition, variable)
    if key not in facts.known:
        if definition.is_recursive:
            facts.supposing(key, [STILL, RISES, FALLS], of_body, None)
        else:
            facts.known[key] = of_body()
    sign: Trend = facts.known[key]
    return sign
