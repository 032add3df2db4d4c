"""Saving a search as it goes, and taking it up again from what was saved."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cexsearch.api.inputs import files_read
from cexsearch.check.claims import claims
from cexsearch.files.destination import Destination
from cexsearch.files.replacing import refuse_inputs
from cexsearch.language.tree import Node
from cexsearch.model.comparing import written_by_this_code
from cexsearch.model.errors import InputError, Interrupted
from cexsearch.model.findings import Number
from cexsearch.model.results import Result
from cexsearch.model.trust import carried_over
from cexsearch.model.words import FiniteClass
from cexsearch.search.known import Known
from cexsearch.workers.crew import Crew

if TYPE_CHECKING:
    from cexsearch.api.questions import Question


def run_and_save(
    question: Question,
    path: str | os.PathLike[str],
    keep_proofs: bool,
    jobs: int | None,
    progress: Callable[[str], None] | None,
    crew: Callable[..., Crew],
) -> Result:
    """The notes of the result that is returned also say which files were kept."""
    place = Destination(path, keep_proofs and question.proof, question.blank())
    refuse_inputs(place.outputs, [*files_read(question.names), *question.start_files])
    place.prepare()
    try:
        result = question.run(jobs, progress, place, crew, None if place.is_stream else place.save)
    except Interrupted as interrupted:
        _save(interrupted.result, place)
        raise
    _save(result, place)
    return result


def _save(result: Result, place: Destination) -> None:
    try:
        place.save(result)
    finally:
        result.notes += place.remarks


def take_up(question: Question, place: Destination, crew: Crew, result: Result) -> Known:
    """What the saved results of the same query give this search. Their time is added to `result`."""
    known = Known()
    best: dict[int, Number] = {}
    for file, old in list(place.earlier.items()):
        H, cost = old.witness, None
        if isinstance(H, FiniteClass) and H.points in question.counts:
            cost = _checked_cost(question, old, H, crew)
            if cost is None:
                place.reject(file)
                continue
        # Another seed, or a group, asks for another way to an answer that is complete already.
        if old.settled and (old.seed != question.seed or question.group):
            continue
        if (
            isinstance(H, FiniteClass)
            and cost is not None
            and (H.points not in best or cost < best[H.points])
        ):
            known.witnesses[H.points], best[H.points] = H, cost
        # A Python predicate may have changed since.
        trusted = written_by_this_code(old) and not old.assumptions and not question.assumptions
        if trusted:
            known.noes += _noes(old, question, place)
            known.rests_on += carried_over(old.rests_on, question.proof)
        is_a_leg = trusted or cost is not None
        if is_a_leg and old.scope.get("points") == question.counts:
            result.earlier_seconds = max(result.earlier_seconds, old.seconds)
    return known


def _checked_cost(question: Question, old: Result, H: FiniteClass, crew: Crew) -> Number | None:
    """How good an earlier witness is for this search, where less is better. None if its result is false."""
    goal = question.objective[2] if question.objective else None
    value = crew.call(evaluate, question.query, goal, H)
    if value is None or not question.objective:
        return value
    expression, sense, _ = question.objective
    if old.objective and old.objective.expression == expression and old.objective.value != value:
        return None
    return value if sense == "minimize" else -value


def evaluate(query: Node, goal: Node | None, H: FiniteClass) -> Number | None:
    """In a worker: the goal's value on a witness, or with no goal its size. None if it is no witness."""
    from cexsearch.search.witness import new_checker

    checker = new_checker()
    try:
        if not checker.value(query, H):
            return None
    except InputError:  # the query is undefined there
        return None
    value: Number = checker.value(goal, H) if goal else len(H)
    return value


def _noes(old: Result, question: Question, place: Destination) -> list[dict[str, Any]]:
    """The noes of an earlier result, if they are as well founded as this search wants its own."""
    if not question.proof:
        return [{"claim": claim} for claim in claims(old)]
    if place.keeps_proofs and not place.has_proofs_of(old):
        return []
    return old.refutations
