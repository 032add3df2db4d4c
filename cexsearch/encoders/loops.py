"""The encodings of `any`, `sum`, `min`, `max` and `{... for ...}`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from math import comb, prod
from typing import TYPE_CHECKING, Any

from cexsearch.encoders import calls, oracles, quantifiers, sets
from cexsearch.encoders.circuit import FALSE, TRUE, Literal, Unencodable
from cexsearch.encoders.operators import MAX_LISTED, is_plain
from cexsearch.encoders.universes import Mask, Universe, submasks
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Patterns, X
from cexsearch.language.operators.logic import conjuncts
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Extreme, Greatest, Loop, inside
from cexsearch.language.operators.sets import Range, Subsets
from cexsearch.language.operators.spaces import Maps
from cexsearch.language.scope import Scope
from cexsearch.language.tree import FALLS, H, Node
from cexsearch.language.tree import TRUE as ALWAYS
from cexsearch.language.types import POINTS
from cexsearch.model.errors import InputError
from cexsearch.passes.shapes import may_swap
from cexsearch.passes.trends import trend

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Build, Encoder, Env

#: The most turns of nested loops that are taken one at a time.
MAX_TURNS = 20_000_000
#: Loops over sets of points with more turns than this are joined as arrays, which repays importing numpy.
JOIN_FROM = 40_000
#: A join does not begin with a loop of fewer turns than this.
MIN_JOINED_RANGE = 32
#: The most maps from points to labels that are run through, and not solved for.
MAX_PATTERNS = 2_500

#: What must hold for a turn to be taken.
Guards = tuple[Literal, ...]
Rows = Sequence[tuple[Literal, Any]]


def compiled(encoder: Encoder, node: Aggregate) -> Build:
    if isinstance(node, Exists):
        return _exists(encoder, node)
    nest, body, arithmetic = Nest(encoder, node), encoder.compiled(node.body), encoder.arithmetic

    def run(env: Env) -> Any:
        items = [(encoder.c.all(guards), body(turn)) for guards, turn in nest.turns(env)]
        if isinstance(node, Collect):
            return encoder.gathered(node.type, items)
        sums = [(guard, encoder.as_sum(value)) for guard, value in items]
        if isinstance(node, Extreme):
            result = arithmetic.extreme(sums, greatest=isinstance(node, Greatest))
        else:
            result = arithmetic.added([arithmetic.guarded(guard, value) for guard, value in sums])
        return result.simplest

    # A bound lets these pass over most of their turns, so they are asked about one bound at a time.
    by_bounds = any(loop.is_solved or _is_by_size(loop) for loop in node.loops) or any(
        isinstance(part, Call) for part in node.body.walk()
    )
    if isinstance(node, Extreme) and by_bounds:
        return lambda env: calls.by_thresholds(encoder, node, env) or run(env)
    return run


def union_of(encoder: Encoder, node: Collect) -> Build:
    """Of the sets of points that it collects."""
    nest, body, c = Nest(encoder, node), encoder.compiled(node.body), encoder.c
    return lambda env: sets.joined(c, [(c.all(guards), body(turn)) for guards, turn in nest.turns(env)])


def _is_by_size(loop: Loop) -> bool:
    return isinstance(loop.over, Subsets) and loop.over.size is not None and bool(loop.over.size.free)


def _exists(encoder: Encoder, node: Exists) -> Build:
    solved = next((i for i, loop in enumerate(node.loops) if loop.is_solved), None)
    if solved:
        return _exists(encoder, Exists(Exists(node.body, *node.loops[solved:]), *node.loops[:solved]))
    nest, c = Nest(encoder, node), encoder.c

    def run(env: Env) -> Literal:
        if solved == 0 and not _is_run_through(encoder, node.loops[0].over, env):
            return quantifiers.solved(encoder, node, env)
        ways = []
        for guards, _ in nest.turns(env):
            if (way := c.all(guards)) == TRUE:
                return TRUE
            ways.append(way)
        return c.any(ways)

    return run


def _is_run_through(encoder: Encoder, over: Node, env: Env) -> bool:
    """A map from points to labels is a pattern, of which there are no more than there are words."""
    if isinstance(over, Maps) and over.keys.type == POINTS and over.targets.type.has_labels:
        keys, targets = (encoder.value(arg, env) for arg in over.args)
        if isinstance(keys, int) and encoder.is_fixed(over.targets.type, targets):
            return bool(len(targets.members) ** keys.bit_count() <= MAX_PATTERNS)
    return quantifiers.is_short(encoder, over, env)


class Level:
    """One loop, with its tests: the quick ones first, where no test can be undefined before them."""

    def __init__(self, encoder: Encoder, loop: Loop, more: list[Node]) -> None:
        self.loop, self.id = loop, loop.variable.id
        tests = [test for test in (*conjuncts(loop.condition), *more) if test != ALWAYS]
        self.statements = sorted(tests, key=lambda test: test.may_fail or test.is_costly or test.uses_class)
        self.tests = list(map(encoder.compiled, self.statements))


class Nest:
    def __init__(self, encoder: Encoder, node: Aggregate) -> None:
        self.encoder, self.node = encoder, node
        in_body = conjuncts(node.body) if isinstance(node, Exists) else []
        self.levels = [Level(encoder, loop, in_body if loop is node.loops[-1] else []) for loop in node.loops]
        self.ranges = [self._range(position) for position in range(len(node.loops))]
        self._taken = 0

    def _range(self, position: int) -> Callable[[Env], Rows | Iterator[tuple[Literal, Any]]]:
        encoder, over = self.encoder, self.node.loops[position].over
        if isinstance(over, Patterns):
            cls, window = map(encoder.compiled, over.args)
            return lambda env: sets.pattern_rows(cls(env), window(env))
        if isinstance(over, Subsets) and over.part.type == POINTS:
            return partial(self._subsets, position, list(map(encoder.compiled, over.args)))
        if self.node.loops[position].is_solved:
            return lambda env: quantifiers.listing(encoder, over, env)
        whole = encoder.compiled(over)
        return lambda env: encoder.rows(over.type, whole(env))

    def _subsets(self, position: int, parts: list[Build], env: Env) -> Rows | Iterator[tuple[Literal, Any]]:
        over, (A, *size) = self.node.loops[position].over, [part(env) for part in parts]
        if not (isinstance(A, int) and all(map(is_plain, size))):
            return self.encoder.rows(over.type, self.encoder.value(over, env))
        U: Universe | None = env.get(H.id)
        budget, members = U.budget if U else Universe.budget, A.bit_count()
        if not size:
            return _all_subsets(A, budget)
        if size[0] not in range(members + 1):
            return []
        if comb(members, k := int(size[0])) << k > budget and H.id in self.node.free:
            raise Unencodable
        if U and U.group and U.full == A and self._treats_all_alike(position, env):
            return [(TRUE, B) for B in U.sets(k)]
        return [(TRUE, B) for B in sets.subsets_of(A, k)]

    def _treats_all_alike(self, position: int, env: Env) -> bool:
        """Whether the group that fixes H leaves all this unchanged, so that one set of each orbit will do."""
        earlier = self.node.loops[:position]
        if (
            not self.node.ignores_repeats
            or self.node.type.has_points
            or self.node.loops[position].over.args[0] != X
        ):
            return False
        if not all(isinstance(loop.over, Range) for loop in earlier):
            return False
        return oracles.set_is_arbitrary(self.encoder, self.node, position, env)

    @cached_property
    def _first_is_enough(self) -> list[bool]:
        """For each loop of `any`: whether it runs over sizes, and a larger one does only if a smaller one does."""
        facts, node, found = self.encoder.facts, self.node, []
        for position, loop in enumerate(node.loops):
            later = node.loops[position + 1 :]
            if isinstance(node, Exists) and isinstance(loop.over, Range) and later and _is_by_size(later[0]):
                scope = Scope(facts.sizes, {}).inside(loop.variable, loop.over)
                found.append(trend(facts, inside(later, node.body), scope, loop.variable) == FALLS)
            else:
                found.append(False)
        return found

    @cached_property
    def _mirrors_next(self) -> list[bool]:
        """For each loop of `any`: whether the next variable may change places with its own. Then each pair of
        members needs only one of its two orders. Loops over `subsets` may be cut down to orbits instead."""
        node, last = self.node, len(self.levels) - 1
        return [
            isinstance(node, Exists)
            and position < last
            and not isinstance(loop.over, Subsets)
            and may_swap(node, position, position + 1)
            for position, loop in enumerate(node.loops)
        ]

    def turns(self, env: Env) -> Iterator[tuple[Guards, Env]]:
        """Each turn that may be taken. For `any`, the guards take in the body."""
        around = prod(self.encoder.turns.get(id, 1) for id in self.node.free)
        return self._from(0, env, (), around)

    def _from(
        self, position: int, env: Env, guards: Guards, around: int, only: Rows | None = None
    ) -> Iterator[tuple[Guards, Env]]:
        """`around` is how often this loop is expected to be run, and `only` a part of its range that will do."""
        level, rows = self.levels[position], only or self.ranges[position](env)
        if isinstance(rows, Sequence):
            if (joined := self._joined(position, env, guards, len(rows))) is not None:
                yield from joined
                return
            self.encoder.turns[level.id] = len(rows)
            self._taken += len(rows)
            if (around := around * len(rows)) > MAX_TURNS:
                raise too_many_turns(level.loop)
        is_innermost, id, tests = position == len(self.levels) - 1, level.id, level.tests
        for index, (present, item) in enumerate(rows):
            if present == FALSE:
                continue
            turn, more = {**env, id: item}, guards if present == TRUE else (*guards, present)
            for test in tests:
                if (passes := test(turn)) == FALSE:
                    break
                if passes != TRUE:
                    more = (*more, passes)
            else:
                if is_innermost:
                    yield more, turn
                    continue
                later = rows[index:] if self._mirrors_next[position] and isinstance(rows, Sequence) else None
                yield from self._from(position + 1, turn, more, around, later)
                if len(more) == len(guards) and self._first_is_enough[position]:
                    return

    @cached_property
    def _can_join(self) -> list[bool]:
        """For each loop: whether it and the later ones run over sets of points that are known beforehand."""
        found = []
        for position in range(len(self.levels)):
            rest = self.levels[position:]
            ids = {level.id for level in rest}
            independent = all(
                ids.isdisjoint(level.loop.over.free) and not level.loop.over.may_fail for level in rest
            )
            has_tests = any(level.statements for level in rest)
            found.append(
                independent and has_tests and all(level.loop.variable.type == POINTS for level in rest)
            )
        return found

    def _joined(
        self, position: int, env: Env, guards: Guards, length: int
    ) -> Iterator[tuple[Guards, Env]] | None:
        if length < MIN_JOINED_RANGE or not self._can_join[position]:
            return None
        ranges = [list(rows(env)) for rows in self.ranges[position:]]
        if self._taken + prod(map(len, ranges)) < JOIN_FROM:
            return None
        from cexsearch.encoders.joins import joined

        if (turns := joined(self, position, ranges, env, guards)) is None:
            self._can_join[position] = False
        return turns


def _all_subsets(A: Mask, budget: int) -> Rows | Iterator[tuple[Literal, Any]]:
    """The empty set and the whole come first, as one of them often settles an `any`."""

    def ends_only() -> Iterator[tuple[Literal, Any]]:
        yield from ((TRUE, 0), (TRUE, A))
        raise Unencodable

    if 1 << A.bit_count() > min(budget, MAX_LISTED):
        return ends_only()
    ends = (0, A) if A else (0,)
    return [(TRUE, B) for B in (*ends, *submasks(A)[1:-1])]


def too_many_turns(loop: Loop) -> InputError:
    return loop.over.place.error(
        f"the loops up to this one are past the limit of {MAX_TURNS:,} steps;"
        " use fewer points, or fewer loops inside one another"
    )
