"""How long Lean takes to evaluate a tree as it is printed, estimated from a few turns of each loop.

An estimate only chooses between ways of proving. If it is wrong, the proof is slow, and never false.
"""

import random
from collections.abc import Sequence
from math import comb, inf, isqrt
from statistics import fmean
from typing import Any

from cexsearch.check.evaluate import Evaluator, arguments
from cexsearch.check.turns import Env
from cexsearch.language.operators import classes, sets, spaces
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import And, Connective, If
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Loop, after_loop
from cexsearch.language.operators.numbers import Division, Equal
from cexsearch.language.tree import Const, Node, Var
from cexsearch.language.types import BOOL, CLASS, NUMBER, POINTS
from cexsearch.language.values import Concepts, Map, in_order
from cexsearch.lean.reading import body_of, with_default
from cexsearch.lean.terms import order_key
from cexsearch.model.errors import InputError

#: The unit is a step: one operator on small values. These are the steps in a second, for Lean's kernel and for
#: its interpreter.
KERNEL_SPEED, NATIVE_SPEED = 20_000, 10_000_000
#: The steps of a turn of a loop, and of an operation on fractions.
TURN, FRACTION = 3, 30
#: Nothing is estimated more closely than to say that it is past this.
HOPELESS = 1000 * NATIVE_SPEED
#: Lean holds each list that it runs through, so there is a limit to their length.
MAX_LISTED = 500_000
#: How many turns are looked at, of a nest of loops.
SAMPLES = 64
#: How many items of a loop, and how many steps' worth, are tested to see how many pass and where the first is.
MAX_TESTED, MAX_TESTING = 1024, 20_000


class Costs:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.random = evaluator, random.Random(0)
        self._known: dict[Any, float] = {}

    def of(self, node: Node, env: Env, samples: int = SAMPLES) -> float:
        """The steps, or `inf`."""
        if isinstance(node, Var | Const):
            return 0
        key = (node, *(env[id] for id in sorted(node.free)))
        if key not in self._known:
            self._known[key] = 0  # in case a recursion comes back here, at a turn that Python never takes
            try:
                steps = self._steps(node, env, samples)
            except InputError:  # it has no value there
                steps = 1
            self._known[key] = steps if steps < HOPELESS else inf
        return self._known[key]

    def value(self, node: Node, env: Env) -> Any:
        return self.evaluator.compiled(node)(env)

    def count(self, over: Node, env: Env) -> float:
        """The members of what a loop runs over."""
        if not isinstance(over, spaces.Space | sets.Subsets):
            return len(self.value(over, env))
        if isinstance(over, spaces.Maps):
            keys, targets = self.count(over.keys, env), self.count(over.targets, env)
            return min(targets ** min(keys, 64), HOPELESS)
        values = [self.value(arg, env) for arg in over.args]
        if isinstance(over, spaces.Space):
            return float(min(over.count(*values), HOPELESS))
        n = len(values[0])
        return float(min(sum(comb(n, k) for k in range(n + 1) if values[1:] in ([], [k])), HOPELESS))

    def of_membership(self, over: Node, env: Env) -> float:
        """To show that a value is one that a loop runs over, by `Recognised` of `lemmas.lean`."""
        if not isinstance(over, spaces.Space | sets.Subsets):
            return self.of(over, env) + TURN * self.count(over, env)
        if (listing := self.of(over.args[0], env)) == inf:
            return inf
        each = self.of_membership(over.targets, env) if isinstance(over, spaces.Maps) else 0
        members = self.count(over.args[0], env)
        return listing + members * (5 * TURN + each + (members if isinstance(over, spaces.Orders) else 0))

    def _steps(self, node: Node, env: Env, samples: int) -> float:
        if parts := with_default(node):
            return self._loops(parts[0], parts[0].loops, env, samples)
        if isinstance(node, Aggregate):
            steps = self._loops(node, node.loops, env, samples)
            if isinstance(node, Collect) and steps < HOPELESS and node.type != POINTS:
                steps += steps / TURN * len(self.value(node, env)) / 2  # each value is sorted in
            return steps
        if isinstance(node, Connective):
            steps = 0
            for part in node.args:
                steps += 1 + self.of(part, env, samples)
                if steps == inf or bool(self.value(part, env)) != isinstance(node, And):
                    break
            return steps
        if isinstance(node, If):
            if (steps := self.of(node.condition, env, samples)) == inf:
                return inf
            return 1 + steps + self.of(node.yes if self.value(node.condition, env) else node.no, env, samples)
        if (steps := 1 + sum(self.of(arg, env, samples) for arg in node.args)) == inf:
            return inf
        if isinstance(node, Call):
            inner = arguments(node.definition, [self.value(arg, env) for arg in node.args])
            return steps + self.of(body_of(node.definition), inner, samples)
        return steps + self._own(node, env)

    def _own(self, node: Node, env: Env) -> float:
        """The steps of the operator itself, given its arguments."""
        if isinstance(node, spaces.Space | sets.Subsets | sets.Range):
            count = self.count(node, env)
            width = self.count(node.args[0], env) if isinstance(node, sets.Subsets) else 1
            return count * (2 * TURN + width) if count <= MAX_LISTED else inf
        if isinstance(node, Division):
            return FRACTION
        if isinstance(node, sets.Len) and node.part.type == POINTS:
            return TURN * (1 + max(self.value(node.part, env), default=0))
        if isinstance(node, classes.Domain | sets.Inhabited):
            return 0
        if isinstance(node, sets.Listed):
            return 2 * TURN * len(node.args)
        sizes = [
            len(self.value(arg, env))
            for arg in node.args
            if (arg.type.is_set and arg.type != POINTS) or arg.type.name == "map"
        ]
        if not sizes or isinstance(node, sets.Len | sets.In | sets.Apply | Equal):
            return sum(sizes)
        if isinstance(node, classes.Given | classes.On | sets.Bare):
            return 2 * TURN * sum(sizes)
        made = 1 if node.type == BOOL else len(self.value(node, env))
        width = self.value(node.args[0], env).points if node.args[0].type == CLASS else 1
        return sum(sizes) * (max(made, *sizes) + TURN * width)

    def _loops(self, node: Aggregate, loops: Sequence[Loop], env: Env, samples: int) -> float:
        if not loops:
            return self.of(node.body, env, samples)
        loop = loops[0]
        if (listing := self.of(loop.over, env, samples)) == inf:
            return inf
        if not (count := self.count(loop.over, env)):
            return listing
        items = self._items(loop.over, env, count)
        taken = min(len(items), isqrt(samples))
        turns = [{**env, loop.variable.id: item} for item in items]
        drawn = self.random.sample(turns, len(turns))
        if (test := fmean(self.of(loop.condition, turn, samples // taken) for turn in drawn[:taken])) == inf:
            return inf
        tested = drawn[: max(taken, int(MAX_TESTING / (1 + test)))]
        passing = [turn for turn in tested if self.value(loop.condition, turn)]
        rests = [self._loops(node, loops[1:], turn, samples // taken) for turn in passing[:taken]]
        each = TURN + test + (fmean(rests) * len(passing) / len(tested) if rests else 0)
        if isinstance(node, Exists) and each < MAX_TESTING and count <= MAX_TESTED:
            rest = after_loop(node.remade(node.body, loops), 0)
            early = turns[: int(MAX_TESTING / each)]
            count = next((place for place, turn in enumerate(early, 1) if self.value(rest, turn)), count)
        return listing + count * each

    def _items(self, over: Node, env: Env, count: float) -> list[Any]:
        """All that a loop runs over, much in Lean's order, or else some at random."""
        if count <= MAX_TESTED or not isinstance(over, spaces.Space | sets.Subsets):
            items = sorted(self.value(over, env), key=lambda item: order_key(item, over.type.member))
            return items if len(items) <= MAX_TESTED else self.random.sample(items, MAX_TESTED)
        values = [self.value(arg, env) for arg in over.args]
        ordered = [
            value if arg.type == NUMBER else in_order(value)
            for arg, value in zip(over.args, values, strict=True)
        ]
        items = [self._draw(over, *ordered) for _ in range(SAMPLES)]
        return (
            [Concepts(item, values[0].points) for item in items]
            if isinstance(over, spaces.Subclasses)
            else items
        )

    def _draw(self, over: Node, members: list[Any], second: Any = None) -> Any:
        if isinstance(over, spaces.Maps):
            return Map((key, self.random.choice(second)) for key in members)
        shuffled = self.random.sample(members, len(members))
        if isinstance(over, spaces.Orders):
            return Map((key, place) for place, key in enumerate(shuffled))
        size = max(1, self.random.getrandbits(len(members)).bit_count()) if second is None else second
        return frozenset(shuffled[:size])
