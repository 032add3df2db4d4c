"""The value of a name on a family: found by z3, and decided again by the checker."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from cexsearch.infinite.check import families as checker
from cexsearch.infinite.check.automata import BUDGET
from cexsearch.infinite.check.definitions import Asking
from cexsearch.infinite.check.examples import with_example
from cexsearch.infinite.smt import dimensions, separability
from cexsearch.infinite.smt.sentences import Sentences
from cexsearch.infinite.smt.turns import Model, Overtaken, Turn, Turns
from cexsearch.language.limits import ASKED, has_a_rule
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE, Finding, to_json
from cexsearch.model.formulas import Formula

#: The checker's budget when it only confirms: about a second. `verify` and synthesis give it more.
CONFIRMING = 12_000_000
#: The seconds that z3 gets before the checker tries with that budget, and then before it tries with all of its own.
HEAD_START, SECOND_TRY = 1, 3
#: The parts of a reason that speak of codes, and not of points.
IN_CODES = {"N", "bound", "u", "modulus"}


def value(family: Family, name: str, args: tuple[Any, ...] = (), turns: Turns | None = None) -> Finding:
    """z3's answer, with its reason. Raises Undecided if there is none."""
    say = Sentences(family, turns)
    if not has_a_rule(name, args):
        return _from_text(say, name, args, turns)
    checker.check_points(family, name, args)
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


def _from_text(say: Sentences, name: str, args: tuple[Any, ...], turns: Turns | None) -> Finding:
    """A number that keeps rising is given up when the turns are over."""

    def model(names: Sequence[str], formula: Formula) -> Model:
        if turns and asking.may_run_on:
            turns.end_with_last()
        return say.model(names, formula)

    asking = Asking(say.family, name, args, model)
    return asking.finding()


def quickest(family: Family, name: str, args: tuple[Any, ...] = ()) -> tuple[Finding, bool]:
    """The finding of whichever decides first, and whether that was the checker. z3 starts."""

    def automata(budget: int) -> Finding:
        return with_example(family, name, checker.value(family, name, args, budget=budget))

    return _race(
        family, name, args, Turns(automata, [Turn(HEAD_START, CONFIRMING), Turn(SECOND_TRY, BUDGET)])
    )


def briefly(family: Family, name: str, args: tuple[Any, ...] = ()) -> tuple[Finding, bool]:
    """The same, with only the first turn of each."""
    automata = partial(checker.value, family, name, args)
    turns = Turns(lambda budget: automata(budget=budget), [Turn(HEAD_START, CONFIRMING)], is_all=True)
    return _race(family, name, args, turns)


def checked(family: Family, name: str, args: tuple[Any, ...] = ()) -> tuple[Finding, bool]:
    """The finding, and whether the checker confirms it; if not, it rests on the solver alone.

    Where z3 is slow or gives up, the checker's own finding stands.
    """
    finding, is_confirmed = _checked(family, name, args)
    if any(family.signed) and has_a_rule(name, args) and finding.certificate.keys() & IN_CODES:
        finding.sentence += " (bounds and steps count places in the list 0, -1, 1, -2, ...)"
    return finding, is_confirmed


def _checked(family: Family, name: str, args: tuple[Any, ...]) -> tuple[Finding, bool]:
    finding, by_checker = quickest(family, name, args)
    if by_checker:
        return finding, True
    # The S of a true property is an example, and proves nothing.
    hint = None if finding.value is True else to_json(finding.certificate)
    try:
        second = checker.value(family, name, args, hint, strict=True, budget=CONFIRMING)
    except Undecided:
        return finding, False
    _compare(family, name, args, finding, second)
    # From one text both give the same reason, and the automata have the smaller example.
    return finding if has_a_rule(name, args) else second, True


def twice(family: Family, name: str, args: tuple[Any, ...] = ()) -> Finding:
    """By the checker with no hint, as `verify` will do it, and by z3 too if that is quick."""
    finding = checker.value(family, name, args)
    second, _ = _race(family, name, args, Turns(lambda _: finding, [Turn(HEAD_START, 0)]))
    _compare(family, name, args, second, finding)
    return finding


def _race(family: Family, name: str, args: tuple[Any, ...], turns: Turns) -> tuple[Finding, bool]:
    try:
        try:
            return value(family, name, args, turns), False
        except Undecided:
            turns.finish()
            raise
    except Overtaken as overtaken:
        return overtaken.finding, True


def _compare(family: Family, name: str, args: tuple[Any, ...], by_z3: Finding, by_checker: Finding) -> None:
    enough = args[0].enough if name == ASKED else INFINITE
    if min(by_z3.value, enough) != min(by_checker.value, enough):
        raise InternalError(
            f"z3 says that {name} of {family} is {by_z3.value}, and the checker {by_checker.value}"
        )
