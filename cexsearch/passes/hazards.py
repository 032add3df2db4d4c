"""Where a query could be undefined: a division by zero, the greatest of nothing, a recursion with no end.

Each hazard is itself a query, true of the classes on which evaluation gets as far as the undefined step. A
search looks for these first, so that its answer never depends on what an undefined value is taken to be.
"""

from collections.abc import Callable, Iterable, Iterator
from math import inf

from cexsearch.language.definitions import Declared, Definition
from cexsearch.language.needs import meets_infinity
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Domain, X
from cexsearch.language.operators.logic import And, If, Not, Or
from cexsearch.language.operators.loops import Aggregate, Loop, Total, inside
from cexsearch.language.operators.numbers import Arithmetic, AtMost, Equal, HasNoValue, Larger, Less, Smaller
from cexsearch.language.operators.sets import Inhabited, Len, Range
from cexsearch.language.tree import TRUE, Const, H, Node, number
from cexsearch.language.types import BOOL


class Hazards:
    def __init__(
        self, query: Node, is_safe: Callable[[Call], Iterable[Node] | None] = lambda _: None
    ) -> None:
        """`is_safe(call)` gives the hazards of a call of the user's, if it knows a shorter way than running it."""
        self._infinity, self._shorter = meets_infinity(query), is_safe
        self._definitions: dict[Definition, Definition] = {}

    def of(self, node: Node) -> Iterator[Node]:
        """Inner hazards come first. Each has the place of its step."""
        if not (node.may_fail or self._infinity) or isinstance(node, Const):
            return
        if isinstance(node, Aggregate):
            for i, loop in enumerate(node.loops):
                yield from self._in_loops(loop.over, node.loops[:i])
                yield from self._in_loops(
                    loop.condition, (*node.loops[:i], Loop(loop.variable, loop.over, TRUE))
                )
            yield from self._in_loops(node.body, node.loops)
        else:
            for i, arg in enumerate(node.args):
                yield from (And(*_reached(node, i), hazard, place=hazard.place) for hazard in self.of(arg))
        yield from (hazard.at(node.place) for hazard in self._own(node))

    def _in_loops(self, node: Node, loops: tuple[Loop, ...]) -> Iterator[Node]:
        return (inside(loops, hazard).at(hazard.place) for hazard in self.of(node))

    def _own(self, node: Node) -> Iterable[Node]:
        if isinstance(node, Call) and not node.definition.in_library:
            shorter = self._shorter(node)
            return [Call(*node.args, label=self._failing(node.definition))] if shorter is None else shorter
        if self._infinity and isinstance(node, Arithmetic) and not isinstance(node, Smaller | Larger):
            return [HasNoValue(*node.args, label=type(node))]
        if self._infinity and isinstance(node, Total):
            return [And(*(inside(node.loops, Equal(node.body, number(end))) for end in (inf, -inf)))]
        if self._infinity and isinstance(node, Range):
            is_endless = Or(Equal(node.start, number(-inf)), Equal(node.stop, number(inf)))
            return [And(Less(node.start, node.stop), is_endless)]
        return node.hazards()

    def _failing(self, definition: Definition) -> Definition:
        """A definition that is true where this one is undefined. It runs in a circle where this one does."""
        if definition not in self._definitions:
            failing = self._definitions[definition] = Definition(definition.name, definition.parameters, BOOL)
            failing.if_endless, failing.facts, failing.kind = True, Declared(), definition.kind
            failing.body = Or(*self.of(definition.body))
        return self._definitions[definition]


def one_step(definition: Definition, query: Node, nonempty: bool) -> list[Node] | None:
    """For a definition of the class alone that calls no other of the user's: the hazards of one step of it. A call
    of itself counts as one unless it is on fewer concepts and the same points, and with `nonempty` on some.

    If no class on n points has any of these, then by induction it is defined on all of them."""
    if definition.parameters or any(
        not each.in_library and each != definition for each in definition.callees
    ):
        return None

    def of_call(call: Call) -> list[Node]:
        hazards: list[Node] = [AtMost(Len(H), Len(call.cls)), Not(Equal(Domain(call.cls), X))]
        return [*hazards, Not(Inhabited(call.cls))] if nonempty else hazards

    return list(Hazards(query, of_call).of(definition.body))


def _reached(node: Node, i: int) -> list[Node]:
    """What must hold for the i-th argument to be evaluated."""
    if isinstance(node, And):
        return list(node.args[:i])
    if isinstance(node, Or):
        return [Not(arg) for arg in node.args[:i]]
    if isinstance(node, If) and i > 0:
        return [node.condition if i == 1 else Not(node.condition)]
    return []
