"""What an answer about families takes on trust, beyond the definitions. docs/families.md has the rules."""

from collections.abc import Collection, Iterable

from cexsearch.language.limits import for_families
from cexsearch.language.operators.calls import Call
from cexsearch.language.tree import H, Node
from cexsearch.language.types import FAMILY

#: Stands for `fes` with a parameter, which has a rule of its own.
GRADED = "fes(k)"
#: Strongest first. `ues` and `des` are one link.
CHAIN = ("ees", "ues", "des", "nonuniform", "fes")
#: Without parameters, these differ from `ees` only on infinite classes.
LIMIT_NOTIONS = CHAIN[1:]
SAME_WHEN_FINITE = (
    "On a finite class `fes`, `nonuniform`, `des`, `ues` and `ees` coincide: take F to be the whole exterior,"
    " and the concept that avoids it is CLOS(S). Only an infinite class can tell them apart."
)
UNREVIEWED = "a rule that is not peer reviewed"


def asked_of_families(roots: Iterable[Node], *, unknown_is_family: bool) -> set[str]:
    """The names that these expressions ask of a fixed family, or of H if that is a family."""
    names = set()
    for root in roots:
        nodes = list(root.walk())
        if unknown_is_family:  # what it is split into may ask more, such as a name of the dual
            nodes += for_families(root).walk()
        for node in nodes:
            if not (isinstance(node, Call) and node.definition.in_library):
                continue
            name, (subject, *parameters) = node.definition.name, node.args
            if subject.type == FAMILY or (unknown_is_family and subject == H):
                names.add(GRADED if name == "fes" and parameters else name)
    return names


def rests_on(names: Collection[str], *, searched: bool = False) -> list[str]:
    """One sentence for each rule that decides some of these names on a family.

    `searched` says that the answer rules out candidates of a grammar, some of them by shortcuts.
    """

    def asked(*wanted: str) -> list[str]:
        return [name for name in wanted if name in names]

    sentences = []
    if separable := asked(*CHAIN, GRADED):
        sentences.append(f"For {_listed(separable)}, only irredundant sets S are tried, by {UNREVIEWED}.")
    if windowed := asked("ues", "des"):
        sentence = f"Bounded windows decide {_listed(windowed)}, by {UNREVIEWED}."
        if len(windowed) > 1:
            sentence += " That one rule decides both, so a `none` is no evidence that they agree."
        sentences.append(sentence)
    if asked("nonuniform"):
        sentences.append(f"A bounded window for each pair of concepts decides `nonuniform`, by {UNREVIEWED}.")
    if asked(GRADED):
        sentences.append(
            f"For `{GRADED}`, S is taken to be all that k concepts share in a box, by {UNREVIEWED}."
        )
    if separable and searched:
        sentences.append(
            "A candidate is taken to lack `fes` when its traces are not closed under nonempty intersection,"
            f" by {UNREVIEWED}."
        )
    links = {"ues" if name == "des" else name for name in asked(*CHAIN)}
    if len(links) > 1 or (separable and searched):
        sentences.append(
            "It is built in that `ees` implies `ues` and `des`, these imply `nonuniform`, and that implies"
            " `fes`, so a `none` is no evidence for these implications."
        )
    if ladders := asked("ldim", "threshold"):
        verb = "is" if len(ladders) == 1 else "are"
        sentence = (
            f"On N and Z, long runs in a residue class decide whether {_listed(ladders)} {verb} infinite,"
            f" by {UNREVIEWED}."
        )
        if len(ladders) > 1:
            sentence += (
                " That one rule decides both, so a `none` is no evidence that they are finite together."
            )
        sentences.append(sentence)
    if asked("ldim"):
        sentences.append("It is built in that ladders of any length make `ldim` infinite.")
    if asked("eluder"):
        sentences.append("It is built in that stars or ladders of any size make `eluder` infinite.")
    if asked("hollow_star"):
        sentences.append(
            "It is built in that `hollow_star` is below k when some concept follows each vote of k."
        )
    return sentences


def by_solver_alone(candidates: int) -> list[str]:
    """The sentence, if one is due, for the candidates that a search ruled out on z3's word."""
    if not candidates:
        return []
    count = "1 candidate was" if candidates == 1 else f"{candidates:,} candidates were"
    return [f"{count} ruled out by z3 alone, with no proof and no check by the automata."]


def _listed(names: list[str]) -> str:
    *first, last = (f"`{name}`" for name in names)
    return f"{', '.join(first)} and {last}" if first else last
