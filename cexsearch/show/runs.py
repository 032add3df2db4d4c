"""The results of a run, in a few words each."""

from collections import Counter
from collections.abc import Iterable

from cexsearch.model.findings import to_json
from cexsearch.model.results import Result
from cexsearch.show import text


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


def gist(result: Result) -> str:
    """What comes after the status."""
    words = [text.summary(result.witness)] if result.witness else []
    if goal := result.objective:
        words.append(f"{goal.expression} = {goal.value}" + (" so far" * (not goal.optimal)))
    if not result.witness:
        words += [("none " * (result.status != "none")) + text.on_points(result.none_on)] * bool(
            result.none_on
        )
        if result.status == "none" and "atoms_searched" in result.scope:
            words.append(f"among families of up to {text.plural(result.scope['atoms_searched'], 'atom')}")
    if result.cause:
        words.append(result.cause.partition("\n")[0])
    return ", ".join(words + ["proof checked"] * (result.proof == "checked"))


def tally(results: Iterable[Result]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for result in results:
        counts[result.status] += 1
        counts["not shown optimal"] += bool(result.witness) and not result.settled
        counts["not as expected"] += bool(disappointment(result))
    always = ("found", "none", "unknown")
    return {
        key: counts[key]
        for key in (*always, "not shown optimal", "not as expected")
        if counts[key] or key in always
    }
