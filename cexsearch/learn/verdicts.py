"""Which kinds of proper learner a class has. Every finite class and every family has finite `vc`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from cexsearch.learn.spaces import FiniteSpace, Points, Space, space_of
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.reasons import explain

#: A learner of each kind exists exactly when these properties hold.
KINDS = {
    "stable": ("ees",),
    "deterministic": ("singleton_closed", "ues"),
    "randomized": ("ues",),
    "nonuniform": ("nonuniform",),
    "consistent": ("fes",),
}
#: Each implies the later ones. The first implies `singleton_closed` too.
CHAIN = ("ees", "ues", "des", "nonuniform", "fes")


@dataclass(frozen=True)
class Violation:
    """The property `name` fails on H at the set S. The certificate has S, and for `fes` the set F."""

    H: ConceptClass | Family
    name: str
    reason: str
    certificate: dict[str, Any]

    @property
    def S(self) -> Points:
        return frozenset(self.certificate["S"])

    def refutes(self, name: str) -> bool:
        if name == "singleton_closed":
            return name == self.name
        if name == "ees" or isinstance(self.H, ConceptClass):
            return True
        level = "des" if self.name == "ues" else self.name  # one property, as `vc` is finite
        return level in CHAIN[CHAIN.index(name) :]

    def __str__(self) -> str:
        return f"`{self.name}` fails: {self.reason}"


class NoLearner(InputError):
    """The learner that was asked for cannot exist. `violation` says why, and the adversaries take it."""

    def __init__(self, message: str, violation: Violation | None = None) -> None:
        super().__init__(message)
        self.violation = violation


class Verdict(NamedTuple):
    exists: bool | None
    why: str
    violation: Violation | None = None


def _decide(space: Space, name: str) -> tuple[str, Finding]:
    """The property, or another whose value settles it."""
    if (exact := space.finding("ees")).value:
        return "ees", exact
    if name not in CHAIN:
        return name, space.finding(name)
    if isinstance(space, FiniteSpace):
        return name, exact  # on a finite class they are one property
    for other in (name, "ues", "nonuniform", "fes"):
        value = (finding := space.finding(other)).value
        if value is not None and (other == name or value == (CHAIN.index(other) < CHAIN.index(name))):
            return other, finding
    return name, space.finding(name)


def judge(space: Space, *needed: str) -> Verdict:
    """Whether all these properties hold."""
    reasons, decided = [], True
    for name, finding in dict(_decide(space, wanted) for wanted in needed).items():
        reason = explain(finding)
        if name in space.unchecked:
            reason += " (by the solver alone)"
        if finding.value is False:
            found = Violation(space.H, name, reason, finding.certificate)
            return Verdict(False, str(found), found)
        decided &= finding.value is not None
        outcome = f"`{name}` holds" if finding.value else f"`{name}` is undecided"
        reasons.append(f"{outcome}: {reason}" if reason else outcome)
    return Verdict(decided or None, "; and ".join(reasons))


def violation(H: Any, name: str) -> Violation | None:
    """Why `ees`, `singleton_closed`, `ues`, `des`, `nonuniform` or `fes` fails on H, or None if it holds."""
    if name not in (*CHAIN, "singleton_closed"):
        raise InputError(f"the name must be singleton_closed, {', '.join(CHAIN)}, not {name!r:.60}")
    if (verdict := judge(space_of(H), name)).exists is None:
        raise Undecided(verdict.why)
    return verdict.violation


def require(space: Space, kind: str, eta: Fraction | None = None) -> None:
    """Raise unless a learner of this kind exists. With `eta`, a finite class needs only `des(eta)`."""
    verdict = judge(space, *KINDS[kind])
    if verdict.exists is None:
        raise Undecided(verdict.why)
    found = verdict.violation
    if found and eta and isinstance(space, FiniteSpace):
        graded = space.decided("des", eta)
        found = None if graded.value else Violation(space.H, "des", explain(graded), graded.certificate)
    if found:
        level = f" at eta = {eta}" if eta and isinstance(space, FiniteSpace) else ""
        raise NoLearner(f"this class has no {kind} proper learner{level}, as {found}", found)
