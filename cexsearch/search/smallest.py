"""The most points that a smallest witness can have, and how far a search can go towards that. These run in a worker."""

from collections.abc import Iterator
from math import inf

from cexsearch.language.limits import least_points
from cexsearch.language.needs import with_objective
from cexsearch.language.tree import Node
from cexsearch.model.classes import MAX_POINTS
from cexsearch.model.errors import InputError
from cexsearch.model.smallest import Bound
from cexsearch.passes.traces.bound import smallest_witness
from cexsearch.search.declared import MOST_POINTS, check_declared
from cexsearch.search.defined import check_size
from cexsearch.search.solving import new_setting


def bound(query: Node) -> Bound:
    """It is never below the points that the query names. The user's facts are tried on as many points as they ever
    are, however low the bound that they give."""
    found = smallest_witness(new_setting().facts, query)
    if found.points == inf:
        return found
    if found.trusted:
        check_declared(query, [MOST_POINTS])
    if query.may_fail:  # it is shown to have a value only on the points that are searched
        found = found._replace(
            argument=f"{found.argument}. This is about the classes on which the query has a value"
        )
    return found._replace(points=max(found.points, least_points(query, MAX_POINTS)))


def as_a_stream(query: Node) -> Iterator[Bound]:
    """For a caller that may stop waiting."""
    yield bound(query)


def reach(query: Node, goal: Node | None, least: int, most: int) -> int:
    """The most points, from `least` to `most`, on which the question is within the limits of a search."""
    while least < most:
        tried = (least + most + 1) // 2
        try:
            check_size(with_objective(query, goal), tried)
            least = tried
        except InputError:
            most = tried - 1
    return least
