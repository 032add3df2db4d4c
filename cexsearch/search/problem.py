"""What the caller's process and the workers say to each other."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from os import urandom
from typing import Any, Literal, NamedTuple

from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass

Cube = tuple[int, ...]
#: Generators, each as (the image of each point, a mask of the points flipped afterwards).
Group = tuple[tuple[tuple[int, ...], int], ...]


@dataclass(frozen=True)
class Problem:
    """Is there a class on n points that satisfies the query?"""

    query: Node
    n: int
    seed: int = 0
    #: What a "no" would mean, for proofs and for resuming: see `check.proofs.label`.
    about: dict[str, Any] = field(default_factory=dict)
    prove: bool = False
    keep_proofs: bool = False
    #: A group to try first.
    group: Group = ()
    #: A class that nearly satisfies the query.
    near: ConceptClass | None = None
    #: Workers keep their solvers for as long as this stays the same.
    key: bytes = b""

    def renewed(self, about: dict[str, Any]) -> "Problem":
        return replace(self, about=about, key=urandom(16))


class Survey(NamedTuple):
    #: Each case as its query and its number of points.
    cases: list[Hashable]
    #: How many concepts each has to choose from; 0 for a matrix.
    choices: list[int]
    #: The sentences for what the cases take on trust.
    trusted: set[str]


class Try(NamedTuple):
    """A try for a witness: under a group, near the best so far, or plainly. `begin` and `list` give more tries."""

    #: Lower is tried sooner.
    rank: float
    kind: Literal["begin", "list", "group", "near", "plain"]
    case: int = 0
    #: Fewer than the problem's, if the witness is then to be padded.
    points: int = 0
    variant: int = 0
    group: Group = ()


@dataclass
class Outcome:
    """Of a bounded piece of work: a witness, or `closed` if there is none, or neither."""

    witness: ConceptClass | None = None
    closed: bool = False
    #: Roughly in microseconds, but counted and not timed, so that a search can be repeated.
    effort: int = 0
    #: The cubes that an open cube was split into, and the number and hash of the formula that they belong to.
    cubes: list[Cube] = field(default_factory=list)
    formula: str = ""
    tries: list[Try] = field(default_factory=list)
    #: For a proved cube: its record, and the two files if they are to be kept.
    record: dict[str, Any] | None = None
    files: tuple[bytes, bytes] | None = None
    #: The sentences for what its formula takes on trust.
    trusted: set[str] = field(default_factory=set)


class Clauses(NamedTuple):
    """A formula for an outside solver."""

    clauses: list[list[int]]
    meanings: dict[int, str]
    #: For each possible concept, the variable that says it is one, and one for each point that it may hold.
    rows: list[tuple[int, dict[int, int]]]
    remark: str
