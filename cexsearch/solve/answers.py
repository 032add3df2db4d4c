"""What an outside solver prints."""

import re

from cexsearch.model.errors import InputError

#: A line that gives a verdict with no model, as SAT and SMT solvers word it.
_UNSATISFIABLE = re.compile(r"^(s )?unsat(isfiable)?\s*$", re.MULTILINE | re.IGNORECASE)
_GAVE_UP = re.compile(r"^(s )?(unknown|indet(erminate)?|timeout)\s*$", re.MULTILINE | re.IGNORECASE)
#: A line of DIMACS literals, and the value of a variable in the answer to `get-model` or `get-value`.
_LITERALS = re.compile(r"^v?[-\d \t]+$", re.MULTILINE)
_VALUE = re.compile(r"\bv(\d{1,9})\s+(?:\(\)\s+Bool\s+)?(true|false)")


def read_model(output: str) -> list[int]:
    """The literals of the model in a SAT or SMT solver's output."""
    if _UNSATISFIABLE.search(output):
        raise InputError(
            "the solver says that the formula is unsatisfiable, so there is no class to decode."
            " For a `none` that is checked, use `find --proof`"
        )
    if _GAVE_UP.search(output):
        raise InputError("the solver gave up, so there is no class to decode")
    literals = [int(word) for line in _LITERALS.findall(output) for word in re.findall(r"-?\d{1,9}", line)]
    for variable, value in _VALUE.findall(output):
        literals.append(int(variable) if value == "true" else -int(variable))
    return literals
