"""Whether flipping a point of H leaves a query unchanged. The query must be one that renamings leave unchanged.

Flip one point z, and ask of each part how its value changes. A concept changes at z. A pattern on A does so only
if z is in A. The set of all patterns on A is the same set before and after, so a loop over it may be read either
way, and both are tried. The query must come out unchanged.

`x in h` changes to its opposite when x is z. That is harmless where the loop over x treats the two labels of x alike,
which shows as its having the same shape once they are exchanged.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from cexsearch.language.definitions import Definition
from cexsearch.language.operators import classes, sets, spaces
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.logic import If, negation
from cexsearch.language.operators.loops import Aggregate, Collect, Loop
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.tree import Const, H, Node, Var, VarId
from cexsearch.language.types import POINT, POINTS
from cexsearch.passes.algebra import NO_POINTS, is_one_label, other_label
from cexsearch.passes.facts import Facts
from cexsearch.passes.shapes import shape

#: A set of points made of others by `&`, `|`, `^` and `-`, as a sum modulo 2 of intersections. That form is unique.
Window = frozenset[frozenset[Node]]
EVERYWHERE: Window = frozenset({frozenset()})
#: The most parts that are looked at, over all the readings that are tried.
MAX_STEPS = 50_000
#: The most readings of one operator's arguments, and the most terms of a window that is taken apart.
MAX_READINGS, MAX_WINDOW = 64, 16


class Change(NamedTuple):
    """How a value changes. `same`: not at all. `toggles`: a set gains or loses z, if z is in the window. `each`: the
    members of a set change. `items`: those of a tuple do. `map`: the keys and the values of a map do."""

    how: str
    parts: tuple[Any, ...] = ()


SAME = Change("same")
#: A point variable whose two labels are treated alike. As a value it is SAME.
MIRRORED = Change("mirrored")


def _toggles(window: Window) -> Change:
    return Change("toggles", (window,)) if window else SAME


def _made_of(how: str, *parts: Change) -> Change:
    return SAME if all(part == SAME for part in parts) else Change(how, parts)


def _part(change: Change, position: int = 0) -> Change:
    part: Change = SAME if change == SAME else change.parts[position]
    return part


CONCEPT = _toggles(EVERYWHERE)
CONCEPTS = _made_of("each", CONCEPT)
Changes = dict[VarId, Change]


def _meet(a: Window, b: Window) -> Window:
    terms: set[frozenset[Node]] = set()
    for left, right in product(a, b):
        terms ^= {left | right}
    return frozenset(terms)


def _window(node: Node) -> Window:
    if isinstance(node, classes.Domain):
        return EVERYWHERE
    if not isinstance(node, sets.SetAlgebra) or node.bulk[0] > MAX_WINDOW:
        return frozenset() if node == NO_POINTS else frozenset({frozenset({node})})
    a, b = map(_window, node.args)
    if isinstance(node, sets.Intersection):
        return _meet(a, b)
    if isinstance(node, sets.Difference):
        return a ^ _meet(a, b)
    return a ^ b ^ _meet(a, b) if isinstance(node, sets.Union) else a ^ b


def _where(change: Change) -> Window:
    """The window of a set of points."""
    window: Window = frozenset() if change == SAME else change.parts[0]
    return window


def _mentions(change: Change) -> frozenset[VarId]:
    if change.how == "toggles":
        return frozenset().union(*(node.free for term in _where(change) for node in term))
    return frozenset().union(*map(_mentions, change.parts))


def survives_flips(facts: Facts, query: Node) -> bool:
    return SAME in _Reader(facts, query).of(query, {H.id: CONCEPTS})


class _Reader:
    def __init__(self, facts: Facts, root: Node) -> None:
        self.facts, self._steps = facts, 0
        loops = [part for part in root.walk() if isinstance(part, Loop)]
        over_subsets = {loop.variable for loop in loops if isinstance(loop.over, sets.Subsets)}
        self._concepts = {loop.variable for loop in loops if loop.variable.type == POINTS} - over_subsets

    def of(self, node: Node, changes: Changes) -> list[Change]:
        """Every way in which it is known to change."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            return []
        match node:
            case Var(id):
                return [SAME if changes[id] == MIRRORED else changes[id]]
            case Const():
                return [SAME]
            case Aggregate():
                found = self._of_loops(node, 0, changes)
                return list(dict.fromkeys(found) if isinstance(node, Collect) else islice(found, 1))
        if (x := self._label_of(node)) and changes.get(x.id) == MIRRORED:
            if isinstance(node, sets.In):
                return [SAME] if CONCEPT in self.of(node.container, changes) else []
            return [CONCEPTS] if CONCEPTS in self.of(node.args[0], changes) else []
        options = []
        for arg in node.args:
            options.append(self.of(arg, changes))
            if not options[-1]:
                return []
        readings = islice(product(*options), MAX_READINGS)
        results = (result for args in readings for result in self._results(node, list(args)))
        return list(dict.fromkeys(results))

    def _label_of(self, node: Node) -> Var | None:
        """x, if this is `x in h`, `given(C, {x}, {})` or `given(C, {x}, {x})`."""
        x = None
        if isinstance(node, sets.In) and node.container in self._concepts:
            x = node.item
        elif isinstance(node, classes.Given) and is_one_label(node):
            x = node.window.args[0]
        return x if isinstance(x, Var) else None

    def _mirrored(self, node: Node, x: Var) -> Node:
        """With the two labels of x exchanged."""
        if x.id not in node.free and not isinstance(node, Loop):
            return node
        is_label, node = self._label_of(node) == x, node.map(lambda arg: self._mirrored(arg, x))
        if not is_label:
            return node
        if isinstance(node, classes.Given):
            return other_label(node)
        return negation(node)

    def _of_loops(self, node: Aggregate, position: int, changes: Changes) -> Iterator[Change]:
        if position == len(node.loops):
            bound = {loop.variable.id for loop in node.loops}
            for body in self.of(node.body, changes):
                if body == SAME or (isinstance(node, Collect) and bound.isdisjoint(_mentions(body))):
                    yield _made_of("each", body)
            return
        loop = node.loops[position]
        variable = loop.variable
        if variable.id in changes:  # it hides another, which a window may mention
            return
        options = [_part(change) for change in self.of(loop.over, changes) if change.how in ("same", "each")]
        if variable.type == POINT and options:
            exchanged = node.map(lambda arg: self._mirrored(arg, variable))
            if exchanged != node and shape(exchanged) == shape(node):
                options.insert(0, MIRRORED)
        for option in options:
            inner = {**changes, variable.id: option}
            if SAME in self.of(loop.condition, inner):
                yield from self._of_loops(node, position + 1, inner)

    def _results(self, node: Node, args: list[Change]) -> Iterator[Change]:
        if all(arg == SAME for arg in args):
            yield SAME
            if isinstance(node, sets.Subsets) and node.part.type == POINTS and node.size is None:
                yield _made_of("each", _toggles(_window(node.part)))
        elif isinstance(node, sets.SetAlgebra) and node.type == POINTS:
            yield from _of_point_sets(node, *args)
        elif isinstance(node, Call):
            if self._of_call(node.definition, args):
                yield SAME
        else:
            yield from _of_operator(node, args)

    def _of_call(self, definition: Definition, args: list[Change]) -> bool:
        """Whether its value stays the same."""
        if any(map(_mentions, args)):
            return False

        def verify() -> bool:
            body = self.facts.body(definition)
            changes = {variable.id: arg for variable, arg in zip(definition.variables, args, strict=True)}
            return SAME in _Reader(self.facts, body).of(body, changes)

        if self.facts.supposing(("flips", definition, *args), [True], verify, False):
            return True
        if definition.facts.flips and args[0] == CONCEPTS and all(arg == SAME for arg in args[1:]):
            self.facts.trusted.add(definition.trust("flips"))
            return True
        return False


def _of_point_sets(node: sets.SetAlgebra, a: Change, b: Change) -> Iterator[Change]:
    if isinstance(node, sets.SymmetricDifference):
        yield _toggles(_where(a) ^ _where(b))
    elif SAME in (a, b):
        changing, fixed = (_where(a), _window(node.right)) if b == SAME else (_where(b), _window(node.left))
        inside = _meet(changing, fixed)
        is_taken_from_fixed = isinstance(node, sets.Difference) and a == SAME
        keeps_inside = isinstance(node, sets.Intersection) or is_taken_from_fixed
        yield _toggles(inside if keeps_inside else changing ^ inside)


def _of_operator(node: Node, args: list[Change]) -> Iterator[Change]:
    """Some argument changes. An operator that is not named here is taken to change in no known way."""
    first, others_stay = args[0], all(arg == SAME for arg in args[1:])
    all_alike = len(set(args)) == 1
    match node:
        case Equal() if all_alike:
            yield SAME
        case sets.Subset() | sets.Len() | sets.Inhabited() if all_alike and first.how == "each":
            yield SAME
        case sets.In() if args[1] == _made_of("each", first):
            yield SAME
        case sets.SetAlgebra() | sets.Bare() | classes.Nonempty() if all_alike and first.how == "each":
            yield first
        case sets.Listed() if all_alike:
            yield _made_of("each", first)
        case If() if first == SAME and args[1] == args[2]:
            yield args[1]
        case sets.Subsets() | spaces.Subclasses() if first.how == "each" and others_stay:
            yield _made_of("each", first)
        case sets.Tuple():
            yield _made_of("items", *args)
        case sets.Item():
            yield _part(first, node.label)
        case spaces.Functions() if all(arg.how in ("same", "each") for arg in args):
            values = _part(args[1]) if isinstance(node, spaces.Maps) else SAME
            yield _made_of("each", _made_of("map", _part(first), values))
        case sets.Apply() if _part(first, 0) == args[1]:
            yield _part(first, 1)
        case classes.Domain() if first == CONCEPTS:
            yield SAME
        case classes.On() | classes.Trace() | classes.Flip() if first == CONCEPTS and others_stay:
            yield CONCEPTS
        case classes.Flip() if args == [CONCEPTS, CONCEPT]:
            yield SAME
        case Python() if first == CONCEPTS and node.predicate.flips:
            yield SAME
        case classes.Given() | classes.Patterns() | classes.AllPatterns() if args[1] == SAME:
            pattern = _toggles(_meet(_where(_part(first)), _window(node.args[1])))
            if isinstance(node, classes.AllPatterns):
                yield SAME
            elif isinstance(node, classes.Patterns):
                yield _made_of("each", pattern)
            elif args[2] == pattern:
                yield first
