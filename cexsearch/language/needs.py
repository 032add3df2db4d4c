"""What the process that directs a search must know of a query."""

from collections.abc import Iterable, Iterator

from cexsearch.language.definitions import Definition
from cexsearch.language.kinds import arithmetic
from cexsearch.language.limits import least_points, points_in
from cexsearch.language.operators.calls import Applied, Call, Python, reached
from cexsearch.language.operators.classes import Product
from cexsearch.language.operators.logic import And, Not, conjuncts
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.numbers import Equal, Indicator, Less
from cexsearch.language.operators.sets import Inhabited
from cexsearch.language.operators.words import AreWords, Named
from cexsearch.language.tree import Const, H, Node, number
from cexsearch.language.types import BOOL, CLASS, FAMILY, NUMBER, POINTS
from cexsearch.model.errors import Place
from cexsearch.model.findings import Number
from cexsearch.model.words import BINARY, Kind


def with_objective(query: Node, goal: Node | None) -> Node:
    """A statement that evaluates all that a search will."""
    return query if goal is None else And(query, Equal(goal, goal))


def kind_asked(query: Node) -> Kind:
    """The kind of class that it is about."""
    kinds = (part.label for part in conjuncts(query) if isinstance(part, AreWords) and part.cls == H)
    return next(kinds, BINARY)


def fewest_points(node: Node, most: int, kind: Kind) -> int:
    """The fewest on which the query makes sense. It is an error if that is more than `most`."""
    if kind.is_binary:
        return least_points(node, most)
    least = 1
    for x, place in _points_beside_words(node, kind.labels, set()):
        least = max(least, least_points(Const(frozenset({x}), POINTS, place), most))
    return least


def _points_beside_words(node: Node, k: int, met: set[Definition]) -> Iterator[tuple[int, Place]]:
    """Those that a text names, and those at which its literal words are defined."""
    if not isinstance(node, Loop) and not node.free and node.type in (BOOL, NUMBER):
        return
    if isinstance(node, Named):
        if isinstance(node.part, Const):
            yield from ((x, node.place) for x in points_in(node.part.value, node.type))
        return
    if isinstance(node, Const):
        cells = [node.value.points - 1] if node.type == CLASS else points_in(node.value, node.type)
        yield from ((cell // k, node.place) for cell in cells)
    for arg in node.args:
        if arg.free or not isinstance(node, Product):  # a fixed factor brings its own points
            yield from _points_beside_words(arg, k, met)
    if isinstance(node, Call) and not node.definition.in_library and node.definition not in met:
        met.add(node.definition)
        yield from _points_beside_words(node.definition.body, k, met)


def gain_of(goal: Node, sense: str) -> Node:
    """The objective, signed so that more is better."""
    return goal if sense == "maximize" else arithmetic("*", goal, number(-1), goal.place)


def beating(query: Node, goal: Node, sense: str, value: Number) -> Node:
    """The query, with an objective that is better than this value."""
    return And(query, Less(goal, number(value)) if sense == "minimize" else Less(number(value), goal))


def meets_infinity(query: Node) -> bool:
    """Whether any of its numbers could be infinite."""
    for node in reached(query):
        if isinstance(node, Const) and (node.type == FAMILY or _holds_infinity(node.value)):
            return True
        if isinstance(node, Call) and node.definition.may_be_infinite:
            return True
    return False


def _holds_infinity(value: object) -> bool:
    if isinstance(value, frozenset | tuple):
        return any(map(_holds_infinity, value))
    return isinstance(value, float)


def predicates_in(roots: Iterable[Node]) -> list[Python]:
    return [node for root in roots for node in reached(root) if isinstance(node, Python)]


def declares_facts(query: Node) -> list[Call]:
    """The calls of the user's definitions that have declared facts."""
    calls = (node for node in reached(query) if isinstance(node, Call))
    return [call for call in calls if not call.definition.in_library and call.definition.facts]


def names_in(roots: Iterable[Node]) -> dict[str, Node]:
    """Each name that has one value on a witness, in the order and under the text that it was typed."""
    found: dict[str, Node] = {}
    for root in roots:
        line = next((node.place.line for node in root.walk() if node.place.line), None)
        typed = [
            node
            for node in root.walk()
            if node.place.line == line and not isinstance(node, Const | Inhabited | Indicator)
        ]
        for node in sorted(typed, key=lambda node: node.place.start):
            if isinstance(node, Not) and node.place == node.part.place:  # `all` denies its body in its place
                continue
            is_a_name = node.place.text.isidentifier() or isinstance(node, Call | Applied | Python)
            if is_a_name and node.type in (BOOL, NUMBER) and node.is_closed:
                found.setdefault(node.place.text, node)
    return found
