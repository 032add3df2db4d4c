"""Checks a saved witness again, with its values and certificates, and with no solver."""

from collections.abc import Callable, Sized
from typing import Any

from cexsearch.check import evidence
from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.choices import choices, shown
from cexsearch.check.claims import Refuted, context_of
from cexsearch.check.evaluate import environment, subject_of
from cexsearch.check.evidence.operators import is_reached
from cexsearch.check.lrat import BadProof
from cexsearch.language.coercion import expect
from cexsearch.language.costs import check_class
from cexsearch.language.limits import about
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.parse import parse, parse_query
from cexsearch.language.tree import Node
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import to_json
from cexsearch.model.release import code_digest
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
        return about(node, H)

    try:
        check_class(query := parse_query(result.query, context), H)
        if not checker.value(query, H):
            raise Refuted("the witness does not satisfy the query")
        if goal := result.objective:
            reached = checker.value(expect(read(goal.expression), NUMBER), H)
            if reached != goal.value:
                raise Refuted("the witness does not have the recorded value of the objective")
        for text, certificate in result.certificates.items():
            if certificate and result.values.get(text) is None:
                raise Refuted(f"there is a certificate for {text}, but no value")
        gaps = []
        if result.choices and to_json(result.choices) != to_json(choices(checker, query, environment(H))):
            if result.versions.get("code") == code_digest():
                raise Refuted("the choices are not those that the checker makes on the witness")
            gaps.append("its choices were made by other code")
        for text, value in result.values.items():
            if value is not None:  # None stands for undecided, and claims nothing
                gaps += _check_value(result, text, read(text), checker)
        return gaps
    except (BadProof, Undecided) as error:
        raise Refuted(str(error)) from None


def _check_value(result: Result, text: str, node: Node, checker: Checker) -> list[str]:
    value, certificate = result.values[text], result.certificates.get(text)
    if node.type == BOOL and not isinstance(value, bool):  # a Python predicate may give a number
        node = expect(node, NUMBER)
    gaps = []
    try:
        found = checker.value(node, result.witness)
        if isinstance(found, Sized):  # a class or a set that stands as a condition is recorded by its size
            found = len(found)
        if to_json(found) != value:
            raise Refuted(f"the witness does not have the recorded value of {text}")
    except Undecided as why:  # the query did not depend on it, so nothing was saved to decide it by
        gaps.append(f"the value of {text} could not be decided: {why}")
    if not certificate:
        return gaps
    if not isinstance(node, Call | Applied):
        raise Refuted(f"there is a certificate for {text}, which is no name")
    try:
        if isinstance(node, Applied):
            right = is_reached(checker, node, environment(result.witness), value, certificate)
        else:
            cls, *args = (checker.value(arg, result.witness) for arg in node.args)
            subject = subject_of(node.definition, cls) if node.definition.is_of_words else shown(cls)
            right = evidence.holds(
                evidence.Call(node.definition.name, subject, tuple(args), value), certificate
            )
    except Undecided as why:
        return [*gaps, f"the certificate for {text} could not be checked: {why}"]
    except MALFORMED as error:
        raise Refuted(f"the certificate for {text} is false: {error}") from None
    if not right:
        raise Refuted(f"the certificate for {text} is false")
    return gaps
