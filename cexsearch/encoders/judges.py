"""Judging candidates by a second solver, for a statement whose encoding says only that it is true."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cexsearch.check.instances import Truth
from cexsearch.encoders.circuit import Circuit, Literal, Model, Unencodable
from cexsearch.encoders.solving import Refining
from cexsearch.encoders.universes import Listed, Mask
from cexsearch.language.tree import FALLS, RISES
from cexsearch.language.values import Concepts
from cexsearch.model.classes import mask_of

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Encoder

#: Conflicts for trying one more concept.
GROWTH_CONFLICTS = 300


class Assertion(NamedTuple):
    #: They can all be true exactly when the statement is.
    literals: list[Literal]
    #: Whether a model really shows that. It does not where the statement is undefined, and its encoding meaningless.
    is_genuine: Callable[[Model], bool] = lambda _: True


class _Trial(NamedTuple):
    """A formula whose models are the classes on which a statement is true."""

    solver: Refining
    cls: Listed
    is_genuine: Callable[[Model], bool]


class Judge:
    """Decides a statement on the subclasses of a universe, by one solver that keeps what it learns."""

    def __init__(
        self,
        encoder: Encoder,
        U: Listed,
        statement: Hashable,
        asserted: Callable[[Encoder, Listed], Assertion],
        direction: int | None,
        evaluated: Truth,
        conflicts: int | None,
    ) -> None:
        """`statement` tells it from others, so that equal ones share a solver. `evaluated` decides what the solver
        has not within so many `conflicts`."""
        self._encoder, self._U, self._statement, self._asserted = encoder, U, statement, asserted
        self._direction, self._evaluated, self._conflicts = direction, evaluated, conflicts

    @cached_property
    def _trial(self) -> _Trial | None:
        """None if the statement has no encoding."""
        U, trials = self._U, self._encoder.setting.trials
        key = self._statement, self._direction, U.n, U.has_a_concept, tuple(U.members)
        if key not in trials:
            trials[key] = self._new_trial()
        trial: _Trial | None = trials[key]
        return trial

    def _new_trial(self) -> _Trial | None:
        U, inner = self._U, type(self._encoder)(Circuit(), self._encoder.setting)
        free = Listed(inner.c, U.n, {h: inner.c.fresh() for h in U.members}, len(U.members))
        try:
            literals, is_genuine = self._asserted(inner, free)
        except Unencodable:
            return None
        if U.has_a_concept and self._direction == RISES:  # the trend may not hold of the empty class
            inner.c.add(list(free.members.values()))
        for literal in literals:
            inner.c.require(literal)
        return _Trial(Refining(inner.c), free, is_genuine)

    def _solve(self, trial: _Trial, masks: set[Mask], conflicts: int | None) -> bool | None:
        """The solver may add concepts if that cannot help it, or leave some out if that cannot."""
        present = [trial.cls.member(h) for h in sorted(masks)] if self._direction != RISES else []
        absent = (
            [-literal for literal, h in trial.cls.rows if h not in masks] if self._direction != FALLS else []
        )
        before = trial.solver.sat.conflicts
        answer = trial.solver.solve([*present, *absent], conflicts)
        self._U.c.judging += trial.solver.sat.conflicts - before
        return answer

    def truth(self, concepts: Concepts) -> bool:
        if trial := self._trial:
            answer = self._solve(trial, set(map(mask_of, concepts)), self._conflicts)
            if answer is False or (answer and trial.is_genuine(trial.solver.model)):
                return answer
        return self._evaluated(concepts)

    def grow(self, masks: set[Mask]) -> set[Mask]:
        """Add concepts while the statement stays true."""
        if not (trial := self._trial):
            return masks
        grown, model = masks, None
        for h in trial.cls.members:
            if h not in grown and self._solve(trial, grown | {h}, GROWTH_CONFLICTS):
                model = trial.solver.model
                grown = set(trial.cls.decode(model))
        return grown if model and trial.is_genuine(model) else masks
