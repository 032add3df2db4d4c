"""Which candidates a query surely rejects, and which it seems to."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from cexsearch.infinite.search.glance import LEVELS, Glance
from cexsearch.language.operators import numbers
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import And, Iff, Not, Or, conjuncts
from cexsearch.language.tree import Const, H, Node
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.model.findings import INFINITE

#: The least and the greatest possible value. False and True are 0 and 1.
Bounds = tuple[Any, Any]
#: A name and its parameters.
Question = tuple[str, tuple[Any, ...]]
#: The place in LEVELS of the strongest separability that holds, and whether `singleton_closed` does.
World = tuple[int, bool]

DIMENSIONS = ("vc", "dual_vc", "closure_vc", "ldim", "threshold", "star")
#: What holds of a family holds of its traces, for these and for `fes(k)`.
CLOSURES = ("intersection_closed", "union_closed")
#: On a few points, a dimension that reaches this much may well be infinite.
LARGE = {"ldim": 2, "threshold": 4, "closure_vc": 4, "star": 4}
#: The operators through which bounds are followed.
FOLLOWED = (
    Not,
    And,
    Or,
    Iff,
    numbers.Comparison,
    numbers.Indicator,
    numbers.Add,
    numbers.Smaller,
    numbers.Larger,
)
WORLDS = [(i, closed) for i, name in enumerate(LEVELS) for closed in (True, False) if closed or name != "ees"]


class Screen:
    """Judges glances against one query."""

    def __init__(self, query: Node) -> None:
        self.query, self.conjuncts = query, conjuncts(query)
        asked = dict.fromkeys(q for node in query.walk() if (q := question(node)))
        #: What a trace tells us about.
        self._traced = [
            (name, args)
            for name, args in asked
            if name in (*DIMENSIONS, *CLOSURES) or (name == "fes" and args)
        ]
        self._possible = cache(self._in_some_world)
        self._doubts = cache(self._guessed_false)

    @property
    def is_hopeless(self) -> bool:
        """Whether the implications between the names make the query false of every family."""
        return not self._possible(False, ())

    def doubts(self, glance: Glance) -> tuple[Node, ...] | None:
        """None if the query is surely false, and otherwise its conjuncts that look false."""
        if not self._possible(glance.refutes_fes, ()):
            return None
        values = tuple((q, glance.on_first_points(*q)) for q in self._traced)
        facts = values if glance.is_complete else tuple(item for item in values if item[0][0] in DIMENSIONS)
        if not self._possible(glance.refutes_fes, facts):
            return None
        return self._doubts((glance.level, glance.singleton_closed), values)

    def _known(self, world: World) -> dict[Question | None, Bounds]:
        truths = {name: i <= world[0] for i, name in enumerate(LEVELS)} | {"singleton_closed": world[1]}
        truths["des"] = truths["ues"]
        known: dict[Question | None, Bounds] = {(name, ()): (yes, yes) for name, yes in truths.items()}
        for name, args in self._traced:
            known[name, args] = (0, INFINITE) if name in DIMENSIONS else (name == "fes" and truths["fes"], 1)
        return known

    def _in_some_world(self, refutes_fes: bool, values: tuple[tuple[Question, int], ...]) -> bool:
        facts: dict[Question | None, Bounds] = {q: (v, INFINITE) for q, v in values if q[0] in DIMENSIONS}
        facts |= {q: (0, 0) for q, v in values if q[0] not in DIMENSIONS and not v}
        worlds = (world for world in WORLDS if not (refutes_fes and world[0]))
        return any(bounds(self.query, self._known(world) | facts)[1] for world in worlds)

    def _guessed_false(self, world: World, values: tuple[tuple[Question, int], ...]) -> tuple[Node, ...]:
        guesses = self._known(world)
        guesses.update((q, (v, INFINITE if v >= LARGE.get(q[0], INFINITE) else v)) for q, v in values)
        return tuple(part for part in self.conjuncts if not bounds(part, guesses)[1])


def question(node: Node) -> Question | None:
    """What the node asks, if it is a name applied to H with fixed parameters."""
    is_a_name = isinstance(node, Call) and node.definition.in_library and node.args[0] == H
    if is_a_name and isinstance(node, Call) and all(isinstance(arg, Const) for arg in node.args[1:]):
        return node.definition.name, tuple(arg.label[1] for arg in node.args[1:])
    return None


def bounds(node: Node, known: Mapping[Question | None, Bounds]) -> Bounds:
    """What the node can still come to."""
    anything = (0, 1) if node.type == BOOL else (-INFINITE, INFINITE)
    if isinstance(node, Const) and node.type in (BOOL, NUMBER):
        return node.value, node.value
    if isinstance(node, Call):
        return known.get(question(node), anything)
    if (
        not isinstance(node, FOLLOWED)
        or not node.args
        or any(arg.type not in (BOOL, NUMBER) for arg in node.args)
    ):
        return anything
    lows, highs = zip(*(bounds(arg, known) for arg in node.args), strict=True)
    match node:
        case Not():
            return 1 - highs[0], 1 - lows[0]
        case And() | numbers.Smaller() | numbers.Indicator():
            return min(lows), min(highs)
        case Or() | numbers.Larger():
            return max(lows), max(highs)
        case numbers.Less():
            return highs[0] < lows[1], lows[0] < highs[1]
        case numbers.AtMost():
            return highs[0] <= lows[1], lows[0] <= highs[1]
        case numbers.Equal() | Iff():
            return len({*lows, *highs}) == 1, max(lows) <= min(highs)
    return (sum(lows) if -INFINITE not in lows else -INFINITE), sum(highs)
