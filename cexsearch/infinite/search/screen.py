"""Which candidates a query surely rejects, and which it seems to."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from cexsearch.infinite.search.sketch import LEVELS, Sketch
from cexsearch.model.findings import INFINITE
from cexsearch.model.query import H, Node, conjuncts

#: The least and the greatest possible value. False and True are 0 and 1.
Bounds = tuple[Any, Any]
#: A name and its parameters.
Question = tuple[str, tuple[Any, ...]]
#: The place in LEVELS of the strongest separability that holds, and whether `singleton_closed` does.
World = tuple[int, bool]

DIMENSIONS = ("vc", "dual_vc", "closure_vc", "ldim", "threshold")
WORLDS = [(i, closed) for i, name in enumerate(LEVELS) for closed in (True, False) if closed or name != "ees"]


class Screen:
    """Judges sketches against one query."""

    def __init__(self, query: Node) -> None:
        self.query, self.conjuncts = query, conjuncts(query)
        asked = {q for node in query.walk() if (q := question(node))}
        #: What a trace tells us about: the dimensions, and `fes(k)`.
        self._traced = [
            (name, args) for name, args in asked if name in DIMENSIONS or (name == "fes" and args)
        ]
        self._possible = cache(self._in_some_world)
        self._doubts = cache(self._guessed_false)

    def doubts(self, sketch: Sketch) -> tuple[Node, ...] | None:
        """None if the query is surely false, and otherwise its conjuncts that look false."""
        if not self._possible(sketch.refutes_fes, ()):
            return None
        values = tuple((q, sketch.on_first_points(*q)) for q in self._traced)
        if not self._possible(sketch.refutes_fes, values):
            return None
        return self._doubts((sketch.level, sketch.singleton_closed), values)

    def _known(self, world: World) -> dict[Question | None, Bounds]:
        truths = {name: i <= world[0] for i, name in enumerate(LEVELS)} | {"singleton_closed": world[1]}
        truths["des"] = truths["ues"]
        known: dict[Question | None, Bounds] = {(name, ()): (yes, yes) for name, yes in truths.items()}
        return known | {q: (truths["fes"], 1) if q[0] == "fes" else (0, INFINITE) for q in self._traced}

    def _in_some_world(self, refutes_fes: bool, values: tuple[tuple[Question, int], ...]) -> bool:
        facts: dict[Question | None, Bounds] = {q: (v, INFINITE) for q, v in values if q[0] != "fes"}
        facts |= {q: (0, 0) for q, v in values if q[0] == "fes" and not v}
        worlds = (world for world in WORLDS if not (refutes_fes and world[0]))
        return any(bounds(self.query, self._known(world) | facts)[1] for world in worlds)

    def _guessed_false(self, world: World, values: tuple[tuple[Question, int], ...]) -> tuple[Node, ...]:
        guesses = self._known(world)
        guesses.update((q, (value, value)) for q, value in values)
        return tuple(part for part in self.conjuncts if not bounds(part, guesses)[1])


def question(node: Node) -> Question | None:
    """What the node asks, if it is a name applied to H with fixed parameters."""
    if node.op == "property" and node.args[0] == H and all(arg.op == "const" for arg in node.args[1:]):
        return node.value, tuple(arg.value for arg in node.args[1:])
    return None


def bounds(node: Node, known: Mapping[Question | None, Bounds]) -> Bounds:
    """What the node can still come to."""
    op = node.op
    anything = (0, 1) if node.kind == "bool" else (-INFINITE, INFINITE)
    if op == "const" and node.kind in ("bool", "number"):
        return node.value, node.value
    if op == "property":
        return known.get(question(node), anything)
    if op not in ("not", "and", "or", "number", "<", "<=", "==", "+", "min", "max") or any(
        arg.kind not in ("bool", "number") for arg in node.args
    ):
        return anything
    lows, highs = zip(*(bounds(arg, known) for arg in node.args), strict=True)
    match op:
        case "not":
            return 1 - highs[0], 1 - lows[0]
        case "and" | "min" | "number":
            return min(lows), min(highs)
        case "or" | "max":
            return max(lows), max(highs)
        case "<":
            return highs[0] < lows[1], lows[0] < highs[1]
        case "<=":
            return highs[0] <= lows[1], lows[0] <= highs[1]
        case "==":
            return len({*lows, *highs}) == 1, max(lows) <= min(highs)
    return (sum(lows) if -INFINITE not in lows else -INFINITE), sum(highs)
