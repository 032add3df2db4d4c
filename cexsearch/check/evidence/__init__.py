"""Checks the `certificates` of a saved result, in their JSON form.

A certificate shows one side of a value: a shattered set, say, but not that none is larger. The value itself is
checked apart, by its definition. These checks share no logic with the code that finds certificates.
"""

from typing import Any, NamedTuple

from cexsearch.model.classes import ConceptClass


class Call(NamedTuple):
    """A name on a class, with its parameters and its recorded value."""

    name: str
    H: Any
    args: tuple[Any, ...]
    value: Any


def holds(call: Call, certificate: dict[str, Any]) -> bool:
    """Raises `Undecided` for a certificate that has no check, or is too costly."""
    if isinstance(call.H, ConceptClass):
        from cexsearch.check.evidence import finite

        return finite.holds(call, certificate)
    from cexsearch.infinite.check import evidence

    return evidence.holds(call, certificate)
