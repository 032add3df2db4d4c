"""The results of a run, in a few words each."""

from collections import Counter
from collections.abc import Iterable

from cexsearch.check.claims import takes_clauses_as_given
from cexsearch.model.findings import to_json
from cexsearch.model.reasons import text_of
from cexsearch.model.results import Result
from cexsearch.show import text

NOT_OPTIMAL, NOT_SMALLEST = "not shown optimal", "not shown smallest"


def disappointment(result: Result) -> str:
    """How a result goes against what its question expected, if it does."""
    expected, value = result.extra.get("expect"), result.extra.get("expect_value")
    if expected and result.status not in (expected, "unknown"):
        return f"expected {expected}"
    if (
        value is not None
        and result.settled
        and (result.objective and to_json(result.objective.value)) != value
    ):
        return f"expected the value {value}"
    return ""


def objective(result: Result) -> str:
    """The value that the objective reached, and on how many points."""
    assert result.objective
    reached = f"{result.objective.expression} = {text_of(result.objective.value)}"
    if not result.objective.optimal:
        reached += " so far"
        if result.objective.bound is not None:
            limit = "at most" if result.objective.sense == "maximize" else "at least"
            reached += f" ({limit} {text_of(result.objective.bound)})"
    return f"{reached} {text.objective_scope(result)}"


def shortfall(result: Result) -> str:
    """What is still to be shown of a witness, if anything."""
    if result.objective and not result.objective.optimal:
        return NOT_OPTIMAL
    return NOT_SMALLEST if result.left_open else ""


def noes(result: Result) -> str:
    """Where there is no witness, to follow the status."""
    if not result.none_on:
        return ""
    where = text.on_points(result.none_on) + text.with_labels(result.kind)
    return where if result.status == "none" else f"none {where}"


def gist(result: Result) -> str:
    """What comes after the status."""
    words = [text.summary(result.witness) if result.witness else noes(result)]
    if result.objective:
        words.append(objective(result))
    if result.left_open:
        words.append(f"open {text.on_points(result.left_open)}")
    if result.status == "none" and "atoms_searched" in result.scope:
        words.append(f"among families of up to {text.plural(result.scope['atoms_searched'], 'atom')}")
    if result.cause:
        words.append(result.cause.partition("\n")[0])
    if result.proof == "checked":
        words.append("proof checked")
        if takes_clauses_as_given(result):  # as an earlier release may have saved it
            words.append("but for refinement clauses")
    return ", ".join(filter(None, words))


def tally(results: Iterable[Result]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for result in results:
        counts[result.status] += 1
        counts[shortfall(result)] += 1
        counts["not as expected"] += bool(disappointment(result))
    always = ("found", "none", "unknown")
    return {
        key: counts[key]
        for key in (*always, NOT_OPTIMAL, NOT_SMALLEST, "not as expected")
        if counts[key] or key in always
    }
