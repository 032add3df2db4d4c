"""What the caller's process and the workers say to each other."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from os import urandom
from typing import Any, Literal, NamedTuple

from cexsearch.language.needs import kind_asked
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.family import Family
from cexsearch.model.findings import Number
from cexsearch.model.words import Kind

Cube = tuple[int, ...]
#: Generators, each as (the image of each point, a mask of the points flipped afterwards).
Group = tuple[tuple[tuple[int, ...], int], ...]
#: In place of the index of a group.
NO_GROUP = -1


class Climb(NamedTuple):
    """A problem's place in an optimisation: its query is this one, with a gain above the value."""

    query: Node
    #: The objective, signed so that more is better.
    gain: Node
    #: None while any witness will do.
    value: Number | None
    #: The same for all the steps.
    key: bytes


@dataclass(frozen=True)
class Problem:
    """Is there a class on n points that satisfies the query? For words, those are the cells."""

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
    climb: Climb | None = None
    #: Workers keep their solvers for as long as this stays the same.
    key: bytes = b""

    @property
    def kind(self) -> Kind:
        return kind_asked(self.query)

    def on(self, points: int) -> "Problem":
        """On so many points, as the user counts them."""
        return replace(self, n=points * self.kind.cells_per_point)

    def renewed(self, about: dict[str, Any]) -> "Problem":
        return replace(self, about=about, key=urandom(16))


class Survey(NamedTuple):
    #: Each case as its query and its number of points.
    cases: list[Hashable]
    #: How many concepts each has to choose from; 0 for a matrix.
    choices: list[int]
    #: The sentences for what the cases take on trust.
    trusted: set[str]
    #: Whether the query or the objective counts concepts.
    counts: bool
    #: Whether the query speaks of the concepts themselves, with no dimension, trace or unknown of its own.
    is_direct: bool
    #: The fewest concepts that it asks for.
    least_size: int


class Try(NamedTuple):
    """A try for a witness: under a group, near the best so far, with points alike, with few concepts, or plainly.

    `begin` and `list` give more tries.
    """

    #: Lower is tried sooner.
    rank: float
    kind: Literal["begin", "list", "group", "near", "twins", "few", "plain"]
    case: int = 0
    #: Fewer than the goal, if the witness is then to be padded.
    points: int = 0
    variant: int = 0
    group: Group = ()
    #: The points of the witness: the problem's, or a later count.
    goal: int = 0


class Walk(NamedTuple):
    """Some runs of annealing: short ones in plain Python, or from the empty class, or from the best so far."""

    kind: Literal["quick", "fresh", "near"]
    #: No two walks of a search have the same.
    turn: int
    #: Indices into the list of groups that every worker makes alike.
    groups: tuple[int, ...]
    effort: int
    #: A gain that cannot be passed.
    bound: Number | None


class Limit(NamedTuple):
    """No witness has a gain above this; or, if it is None, the problem has no witness."""

    gain: Number | None
    #: The sentences for what it takes on trust.
    trusted: frozenset[str]
    #: If it came by averaging.
    certificate: Any = None


class Checked(NamedTuple):
    """A witness that has passed the checker."""

    witness: ConceptClass | Family
    #: The value of the objective, signed so that more is better.
    gain: Any
    #: The certificates that the checker needed, and what the query's outermost `any`s chose.
    solved: dict[str, Any]
    choices: dict[str, Any]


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
    limit: Limit | None = None
    #: The witness, or else the best class that a walk met, has this gain at least.
    gain: Number | None = None
    #: Of a program: whether most of its clauses speak of concepts alone.
    is_plain: bool = False
    #: Whether branch and bound will raise its bound core by core.
    suits_cores: bool = False
    #: Of a walk: for each group that it tried, the best level that it reached.
    levels: dict[int, int | None] = field(default_factory=dict)
    #: A witness on more points than the problem has.
    later: Checked | None = None


class Clauses(NamedTuple):
    """A formula for an outside solver."""

    clauses: list[list[int]]
    meanings: dict[int, str]
    #: For each possible concept, the variable that says it is one, and one for each point that it may hold.
    rows: list[tuple[int, dict[int, int]]]
    remark: str
