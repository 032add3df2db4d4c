"""Checks a saved result again, with no solver."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import IO, Any, Literal, NamedTuple

from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.evaluate import evaluate
from cexsearch.check.lrat import BadProof
from cexsearch.check.proofs import check_refutation
from cexsearch.language.context import Context
from cexsearch.language.kinds import expect
from cexsearch.language.limits import check_class
from cexsearch.language.parse import parse, parse_query
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.findings import to_json
from cexsearch.model.query import Predicate
from cexsearch.model.results import Result


class Verdict(NamedTuple):
    outcome: Literal["verified", "failed", "unchecked"]
    why: str


def verify(
    result: Result,
    predicate: Callable[[str, ConceptClass], Any],
    supplied: Collection[str],
    opened: Callable[[str, str], IO[bytes]] | None,
) -> Verdict:
    """`supplied` names the Python predicates at hand, and `opened` reads the proof files if any were kept."""
    if missing := sorted(set(result.assumptions) - set(supplied)):
        return Verdict("unchecked", f"the Python predicate `{missing[0]}` was not supplied again")
    if result.claim is not None and result.query != f"not ({result.claim})":
        return Verdict("failed", "the query is not the negation of the claim")
    try:
        if result.witness and (fault := _fault_in_witness(result, predicate)):
            return Verdict("failed", fault)
        if opened and result.proof == "checked":
            _check_proofs(result, opened)
    except (InputError, Undecided, BadProof) as error:
        return Verdict("failed", str(error))
    except (LookupError, TypeError, ValueError, AttributeError, OSError) as error:
        return Verdict("failed", f"the saved proofs are malformed or incomplete: {error}")
    proved = bool(opened) and result.proof == "checked"
    if result.witness:
        noes = "; its proofs replay" if proved else "; its noes have no saved proof" * bool(claims(result))
        return Verdict("verified", "the witness satisfies the query" + noes)
    if result.status == "unknown":
        return Verdict("unchecked", "the search was not finished")
    return (
        Verdict("verified", "its proofs replay")
        if proved
        else Verdict("unchecked", "`none` with no saved proof")
    )


def _fault_in_witness(result: Result, predicate: Callable[[str, ConceptClass], Any]) -> str | None:
    def read(path: str) -> Any:
        if path not in result.files:
            raise InputError("the result does not hold this file's class")
        return result.files[path]

    H = result.witness
    assert H
    context = Context(
        {**result.definitions, **{name: Predicate(name) for name in result.assumptions}}, result.params, read
    )
    query, checker = parse_query(result.query, context), Checker(Certificates(result.solved), predicate)
    check_class(query, H)
    if not checker.value(query, H):
        return "the witness does not satisfy the query"
    if isinstance(H, ConceptClass) and H.points in result.none_on:
        return f"it has a witness on {H.points} points, and also says that there is none"
    if isinstance(H, ConceptClass) and H.points not in result.scope.get("points", [H.points]):
        return "the witness is outside the scope"
    for text, value in result.values.items():
        with suppress(KeyError):  # the query's truth did not depend on it
            if to_json(evaluate(parse(text, context), H, lambda *call: checker.findings[call])) != value:
                return f"the witness does not have the recorded value of {text}"
    if result.objective and not result.objective.expression:
        return "the objective has no expression, so its value cannot be checked"
    if result.objective:
        check_class(goal := expect(parse(result.objective.expression, context), "number"), H)
        if checker.value(goal, H) != result.objective.value:
            return "the witness does not have the recorded value of the objective"
    return None


def claims(result: Result) -> list[dict[str, Any]]:
    """Each "no" of a result."""
    noes: list[dict[str, Any]] = [{"points": n} for n in result.none_on]
    if (goal := result.objective) and goal.optimal and isinstance(result.witness, ConceptClass):
        noes.append(
            {"points": result.witness.points, "beyond": [goal.sense, goal.expression, to_json(goal.value)]}
        )
    return noes


def _check_proofs(result: Result, opened: Callable[[str, str], IO[bytes]]) -> None:
    if result.status == "none" and not (result.none_on and result.scope == {"points": result.none_on}):
        raise BadProof("the proofs do not cover the scope")
    for claim in claims(result):
        records = [record for record in result.refutations if record["claim"] == claim]
        if not records:
            raise BadProof(f"there is no proof for {claim['points']} points")
        check_refutation(records[0], {"query": result.digest, **claim}, opened)
