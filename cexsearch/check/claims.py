"""What a saved result claims: its query, and each of its noes."""

from typing import Any, NamedTuple

from cexsearch.language.context import Context
from cexsearch.language.needs import beating
from cexsearch.language.operators.calls import Predicate
from cexsearch.language.parse import parse_objective, parse_query
from cexsearch.language.tree import Node
from cexsearch.model.errors import InputError
from cexsearch.model.findings import Number, to_json
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass


class Refuted(InputError):
    """Something that a result says is false."""


class No(NamedTuple):
    """That there is no witness on so many points, or none that beats a value of the objective."""

    points: int
    #: The sense, the expression and the value.
    beyond: tuple[str, str, Number] | None = None

    def to_json(self) -> dict[str, Any]:
        """As `refutations` and the first line of a kept formula have it."""
        if self.beyond:
            return {"points": self.points, "beyond": to_json(self.beyond)}
        return {"points": self.points}

    def query(self, result: Result) -> Node:
        """What no class on these points is said to satisfy."""
        context = context_of(result)
        query = parse_query(result.query, context)
        if not self.beyond:
            return query
        sense, expression, value = self.beyond
        return beating(query, parse_objective(expression, context), sense, value)


def noes(result: Result) -> list[No]:
    found = [No(n) for n in sorted(set(result.none_on))]
    goal, H = result.objective, result.witness
    if goal and isinstance(H, FiniteClass) and (goal.optimal or goal.bound is not None):
        bound = goal.value if goal.optimal or goal.bound is None else goal.bound
        found.append(No(H.points, (goal.sense, goal.expression, bound)))
    return found


def claims(result: Result) -> list[dict[str, Any]]:
    """Its noes, in their JSON form."""
    return [no.to_json() for no in noes(result)]


def takes_clauses_as_given(result: Result) -> bool:
    """Whether one of its proofs has refinement clauses that the checker did not confirm, or does not say."""
    parts = (part for record in result.refutations for case in record["cases"] for part in case)
    try:
        return any(part["refinement_clauses"] for part in parts)
    except (LookupError, TypeError):  # an edited file
        return True


def context_of(result: Result) -> Context:
    """The names that its query uses, from the result alone."""

    def read(path: str) -> Any:
        if path not in result.files:
            raise InputError("the result does not hold this file's class")
        return result.files[path]

    predicates: dict[str, Any] = {}
    for name, assumed in result.assumptions.items():
        trend = int("superclasses" in assumed) - int("subclasses" in assumed)
        predicates[name] = Predicate(name, "renaming" in assumed, "flips" in assumed, trend)
    return Context({**result.definitions, **predicates}, result.params, read, result.kind)


def check_consistent(result: Result) -> None:
    """Raise `Refuted` if the result contradicts itself."""
    H, goal, scope = result.witness, result.objective, result.scope.get("points")
    if result.claim is not None and result.query != f"not ({result.claim})":
        raise Refuted("the query is not the negation of the claim")
    if result.status == "none" and not set(scope or ()) <= set(result.none_on):
        raise Refuted("it says `none`, but `none_on` does not cover the scope")
    if result.every_size and result.status != "none":
        raise Refuted("it claims every size, but does not say `none`")
    if isinstance(H, FiniteClass) and H.points in result.none_on:
        raise Refuted(f"it has a witness on {H.points} points, and also says that there is none")
    if isinstance(H, FiniteClass) and scope is not None and H.points not in scope:
        raise Refuted("the witness is outside the scope")
    if goal and not isinstance(H, FiniteClass):
        raise Refuted("it has the value of an objective, but no finite witness")
    if goal and not (goal.expression and goal.sense in ("minimize", "maximize")):
        raise Refuted("the objective lacks its expression or its sense, so it cannot be checked")
    if goal and goal.bound is not None:
        passes_it = goal.value > goal.bound if goal.sense == "maximize" else goal.value < goal.bound
        if passes_it or (goal.optimal and goal.bound != goal.value):
            raise Refuted("the value of the objective does not agree with its bound")
