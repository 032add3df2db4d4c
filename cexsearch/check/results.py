"""Checks a saved witness again, with its values and certificates, and with no solver."""

from collections.abc import Callable, Sized
from typing import Any

from cexsearch.check import evidence
from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.claims import Refuted, context_of
from cexsearch.check.evaluate import evaluate
from cexsearch.check.lrat import BadProof
from cexsearch.language.kinds import expect
from cexsearch.language.limits import check_class
from cexsearch.language.parse import parse, parse_query
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import Finding, to_json
from cexsearch.model.query import Node
from cexsearch.model.results import Result

#: What reading JSON of the wrong shape raises.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def check_witness(result: Result, predicate: Callable[[str, ConceptClass], Any]) -> list[str]:
    """Raise `Refuted` if the witness, or anything said of it, is false. Give what could not be checked."""
    H, context = result.witness, context_of(result)
    assert H
    checker = Checker(Certificates(result.solved), predicate)

    def read(text: str) -> Node:
        check_class(node := parse(text, context), H)
        return node

    try:
        check_class(query := parse_query(result.query, context), H)
        if not checker.value(query, H):
            raise Refuted("the witness does not satisfy the query")
        if goal := result.objective:
            reached = checker.value(expect(read(goal.expression), "number"), H)
            if reached != goal.value:
                raise Refuted("the witness does not have the recorded value of the objective")
        for text, certificate in result.certificates.items():
            if certificate and result.values.get(text) is None:
                raise Refuted(f"there is a certificate for {text}, but no value")
        gaps = []
        for text, value in result.values.items():
            if value is not None:  # None stands for undecided, and claims nothing
                gaps += _check_value(result, text, read(text), checker)
        return gaps
    except (BadProof, Undecided) as error:
        raise Refuted(str(error)) from None


def _check_value(result: Result, text: str, node: Node, checker: Checker) -> list[str]:
    value, certificate = result.values[text], result.certificates.get(text)
    calls: list[evidence.Call] = []

    def noting(name: str, H: Any, args: tuple[Any, ...]) -> Finding:
        calls.append(evidence.Call(name, H, args, value))
        return checker.lookup(name, H, args)

    if node.kind == "bool" and not isinstance(value, bool):  # a Python predicate may give a number
        node = expect(node, "number")
    gaps = []
    try:
        found = evaluate(node, result.witness, noting)
        if isinstance(found, Sized):  # a class or a set that stands as a condition is recorded by its size
            found = len(found)
        if to_json(found) != value:
            raise Refuted(f"the witness does not have the recorded value of {text}")
    except Undecided as why:  # the query did not depend on it, so nothing was saved to decide it by
        gaps.append(f"the value of {text} could not be decided: {why}")
        if not calls or not text.startswith(calls[-1].name):
            return gaps
    if not certificate:
        return gaps
    if not calls:
        raise Refuted(f"there is a certificate for {text}, which is no name")
    try:
        # Arguments are evaluated first, so the last call is that of the name itself.
        right = evidence.holds(calls[-1], certificate)
    except Undecided as why:
        return [*gaps, f"the certificate for {text} could not be checked: {why}"]
    except MALFORMED as error:
        raise Refuted(f"the certificate for {text} is false: {error}") from None
    if not right:
        raise Refuted(f"the certificate for {text} is false")
    return gaps
