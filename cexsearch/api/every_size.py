"""Answers for every number of points: `points="any"`, and a search that happens to go far enough."""

from __future__ import annotations

from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING

from cexsearch.api.options import MAX_SEARCH_POINTS
from cexsearch.check.claims import context_of
from cexsearch.language.definitions import DECLARED
from cexsearch.language.limits import least_points
from cexsearch.language.parse import parse_query
from cexsearch.language.tree import Node
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.results import Result
from cexsearch.model.smallest import Bound, points_text
from cexsearch.workers.crew import Crew
from cexsearch.workers.tasks import InWorker

if TYPE_CHECKING:
    from cexsearch.search import smallest
else:
    smallest = InWorker("cexsearch.search.smallest")

ANY = "any"
#: The most seconds that an ordinary search spends on finding out whether it has gone far enough.
GLANCE = 1.0


def is_any(points: object) -> bool:
    return isinstance(points, str) and points.strip() == ANY


def plan(nodes: list[Node], timeout: float | None) -> tuple[Bound, list[int]]:
    """For the query, and then any objective: the bound, and the numbers of points up to it that a search can take."""
    query, goal = nodes[0], nodes[1] if nodes[1:] else None
    with Crew(1, timeout) as crew:
        if (bound := crew.call(smallest.bound, query)).points == inf:
            raise InputError(
                f"no bound on the points of a smallest witness is known: {bound.argument}."
                " Give the numbers of points to search, as in `--points 1..6`"
            )
        least = least_points(query, MAX_SEARCH_POINTS)
        if goal and least_points(goal, MAX_SEARCH_POINTS) > least:
            raise InputError(
                "with `--points any`, the objective cannot name a later point than the query does"
            )
        most = crew.call(smallest.reach, query, goal, least, min(bound.points, MAX_SEARCH_POINTS))
    return bound, list(range(least, most + 1))


def conclude(result: Result, query: Node, planned: Bound | None, crew: Crew) -> None:
    """After a search of finite classes. A `none` that reaches the bound holds for every size. One that was meant to,
    and could not, is `unknown`."""
    if result.status != "none" or "families" in result.scope or not result.kind.is_binary:
        return
    least = least_points(query, MAX_SEARCH_POINTS)
    bound = planned or (_at_a_glance(query, crew) if least in result.none_on else None)
    if bound and bound.is_covered_by(result.none_on, least):
        result.every_size, result.argument = True, bound.sentence
        result.rests_on = list(dict.fromkeys([*result.rests_on, *sorted(bound.trusted)]))
    elif planned:
        result.status = "unknown"
        raise Undecided(
            f"a smallest witness may have up to {planned.points:,} points, more than a search can take"
            " (a conjunct `size <= m` lets it take more)"
        )


def _at_a_glance(query: Node, crew: Crew) -> Bound | None:
    with suppress(InputError, Undecided):
        bounds = list(crew.stream_for(GLANCE, smallest.as_a_stream, query))
        return bounds[0] if bounds else None
    return None


def fault_in(result: Result, crew: Crew) -> str | None:
    """Of a saved result that claims every size: what is wrong with that, when the bound is derived again.
    It is `Undecided` if the bound rests on a fact that a user has declared."""
    query = parse_query(result.query, context_of(result))
    if (bound := crew.call(smallest.bound, query)).points == inf:
        return f"no bound on a smallest witness is known: {bound.argument}"
    if not bound.is_covered_by(result.none_on, least_points(query, MAX_SEARCH_POINTS)):
        return f"a smallest witness may have up to {points_text(bound.points)}, and `none_on` does not cover that"
    if result.argument != bound.sentence or not bound.trusted <= set(result.rests_on):
        return "its `argument`, or what it rests on, is not that of the bound on a smallest witness"
    if declared := sorted(sentence for sentence in bound.trusted if sentence.startswith(DECLARED)):
        raise Undecided(f"it rests on {declared[0]}")
    return None
