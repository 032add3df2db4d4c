"""The value of a name on a family: found by z3, and decided again by the checker."""

from typing import Any

from cexsearch.check import families as checker
from cexsearch.families import dimensions, separability
from cexsearch.families.sentences import Sentences
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.model.family import Family, check_name
from cexsearch.model.findings import Finding, to_json

#: The checker's budget when it only confirms: about a second. `verify` and synthesis give it more.
CONFIRMING = 12_000_000


def value(family: Family, name: str, args: tuple[Any, ...] = ()) -> Finding:
    """z3's answer, with its reason. Raises Undecided if there is none."""
    check_name(family, name, args)
    say = Sentences(family)
    match name:
        case "shatters":
            return dimensions.shatters(say, frozenset(args[0]))
        case "shatters_tree":
            return dimensions.shatters_tree(say, args[0])
        case "ees" | "singleton_closed":
            return separability.closed(say, None if name == "ees" else 1)
        case "fes" if args:
            return separability.graded_fes(say, args[0])
        case "fes" | "nonuniform" | "ues" | "des":
            return separability.separable(say, "ues" if name == "des" else name)
    return dimensions.dimension(say, name)


def checked(family: Family, name: str, args: tuple[Any, ...] = ()) -> tuple[Finding, bool]:
    """The finding, and whether the checker confirms it; if not, it rests on the solver alone.

    Where z3 gives up, the checker's own finding stands.
    """
    try:
        finding = value(family, name, args)
    except Undecided as gave_up:
        try:
            return checker.value(family, name, args), True
        except Undecided:
            raise gave_up from None
    # The S of a true property is an example, and proves nothing.
    hint = None if finding.value is True else to_json(finding.certificate)
    try:
        second = checker.value(family, name, args, hint, strict=True, budget=CONFIRMING).value
    except Undecided:
        return finding, False
    if second != finding.value:
        raise InternalError(f"z3 says that {name} of {family} is {finding.value}, and the checker {second}")
    return finding, True
