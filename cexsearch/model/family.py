"""Families: classes on tuples of integers, given by formulas of linear integer arithmetic.

Inside a family every coordinate is a natural number, its *code*. On N a number is its own code. On Z the
numbers 0, -1, 1, -2, ... have the codes 0, 1, 2, 3, ..., so whatever decides families on N decides them on Z.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from importlib import import_module
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from cexsearch.model.errors import InputError

if TYPE_CHECKING:  # the formulas are imported on first use, as most commands meet no family
    from cexsearch.model.formulas import Formula

NAMED_FAMILIES: dict[str, str] = {
    "H_spr": "{{1}, {2}} | {{1, 2, a} for a in N if a >= 3}",
    "H_pairs": "{{1, a} for a in N if a >= 2}",
    "H_tail": "{{1, 2} | {x for x in N if x >= a} for a in N if a >= 3}",
    "H_bin": "{{1, 2} | {x for x in N if x >= a and x % 2 == a % 2} for a in N if a >= 3}",
}
NAMED_FAMILIES |= {name.lower(): text for name, text in NAMED_FAMILIES.items()}

#: The names that have a rule of their own on a family. Any other is decided from its text, if that is first order.
RULED_NAMES: tuple[str, ...] = (
    "vc",
    "dual_vc",
    "ldim",
    "threshold",
    "closure_vc",
    "shatters",
    "shatters_tree",
    "singleton_closed",
    "ees",
    "ues",
    "des",
    "nonuniform",
    "fes",
)
#: The names that are shown of a family when none is asked for.
FAMILY_NAMES = (*RULED_NAMES, "star", "intersection_closed", "union_closed", "antichain")
#: All the names of the library that can be asked of a family. A test holds this to what the deciders accept.
DECIDED_NAMES = frozenset(
    """
    points size hollow_star eluder strong_vc antipodal_vc dual_antipodal_vc proper_star_min effective_range
    distinguishing_range hitting_number diameter oriented_diameter threshold_from_empty td td_min positive_td
    prefix_ldim dual_ldim min_degree max_degree max_positive_degree uniform contains within
    """.split()  # noqa: SIM905
).union(FAMILY_NAMES)

#: The variables that stand for the codes of a point. Only a dual has more than three.
COORDINATES = (".x", ".y", ".z", ".u", ".v", ".w", ".s", ".t")
#: The parameter that numbers the concepts which are listed one by one.
LISTED = "listed."


class Part(NamedTuple):
    """One concept, the points that satisfy `member`, for each choice of naturals that satisfies `guard`."""

    parameters: tuple[str, ...]
    guard: Formula
    member: Formula
    #: On Z: `member` in terms of the coordinates themselves, for people to read.
    shown: Formula | None = None


class Family:
    """A nonempty class of sets of integers, or of tuples of them: the union of its `parts`.

    `Family("{{0} | {x for x in N if x >= a} for a in N}")`. The text is parsed and never executed.
    Two families are equal when they are written alike, which is more than having the same concepts.
    """

    text: str
    parts: tuple[Part, ...]
    #: For each coordinate, whether it runs over Z and not N.
    signed: tuple[bool, ...]
    #: Of a dual: the tuples that name a point, as no concept holds any other. Tuples that lie in the same
    #: concepts name one point. None if every tuple is a point of its own.
    named: Formula | None
    #: Whether `named` may hold several tuples for one point.
    may_repeat = False

    def __init__(self, text: str, params: Mapping[str, int | Fraction] | None = None) -> None:
        # The parser lies above the model, which reaches it by name.
        reading = import_module("cexsearch.language.presburger.families")
        vars(self).update(vars(reading.from_text(text, params or {})))

    @classmethod
    def of(
        cls, text: str, parts: Sequence[Part], signed: Sequence[bool], named: Formula | None = None
    ) -> Family:
        """The family whose text is known to read as these parts."""
        family = cls.__new__(cls)
        family.text, family.parts, family.signed, family.named = text, tuple(parts), tuple(signed), named
        return family

    @property
    def dimension(self) -> int:
        return len(self.signed)

    @property
    def coordinates(self) -> tuple[str, ...]:
        """The variables that stand for the point, in the formulas of the parts."""
        return COORDINATES[: self.dimension]

    @property
    def is_plain(self) -> bool:
        """Whether its points are all of N, or all of N²."""
        return self.dimension <= 2 and not any(self.signed) and self.named is None

    def locate(self, point: Any) -> tuple[int, ...]:
        """The codes of a point that the user names."""
        values = tuple(point) if isinstance(point, tuple | list) else (point,)
        if len(values) != self.dimension or not all(
            isinstance(v, int) and (signed or v >= 0) for v, signed in zip(values, self.signed, strict=True)
        ):
            raise InputError(f"{point} is not a point of this family, whose points are {self.point_kind}")
        return tuple(_code(v) if signed else v for v, signed in zip(values, self.signed, strict=True))

    def point(self, codes: Sequence[int]) -> Any:
        """The point with these codes, as users write it."""
        values = tuple(_integer(c) if signed else c for c, signed in zip(codes, self.signed, strict=True))
        return values if len(values) > 1 else values[0]

    @property
    def point_kind(self) -> str:
        if self.dimension == 1:
            return "integers" if self.signed[0] else "natural numbers"
        domain = " × ".join("Z" if signed else "N" for signed in self.signed)
        noun = {2: "pairs", 3: "triples"}.get(self.dimension, "tuples")
        return f"{noun} in {domain}, such as {tuple(range(self.dimension))}"

    def complement(self) -> Family:
        """Each concept gives way to the points that it lacks."""
        from cexsearch.model.formulas import TRUE, both, negate

        parts = [
            part._replace(
                member=both(self.named or TRUE, negate(part.member)), shown=part.shown and negate(part.shown)
            )
            for part in self.parts
        ]
        complement = Family.of(f"complement({self.text})", parts, self.signed, self.named)
        complement.may_repeat = self.may_repeat
        return complement

    def dual(self) -> Family:
        """One point for each concept, and one concept for each point.

        The point for a concept is the tuple of its parameters, padded with zeros. Where there are k parts,
        the first parameter a of part i is written k·a + i.
        """
        from cexsearch.model.formulas import TRUE, Term, atom, both, either, substitute

        width, count = max(1, *(len(part.parameters) for part in self.parts)), len(self.parts)
        if width > len(COORDINATES):
            raise InputError(f"the dual of a family takes at most {len(COORDINATES)} parameters")
        parameters = tuple(f"point{x}" for x in self.coordinates)
        as_parameters = {x: {a: 1} for x, a in zip(self.coordinates, parameters, strict=True)}
        named, members = [], []
        for i, part in enumerate(self.parts):
            values: list[Term] = [{x: 1} for x in COORDINATES[:width]]
            values[0] = {COORDINATES[0]: Fraction(1, count), "": Fraction(-i, count)}
            swap = {**as_parameters, **dict(zip(part.parameters, values, strict=False))}
            padding = (atom("==", value) for value in values[len(part.parameters) :])
            named.append(both(atom("==", values[0], 1), *padding, substitute(part.guard, swap)))
            members.append(both(named[-1], substitute(part.member, swap)))
        whole = Part(parameters, substitute(self.named or TRUE, as_parameters), either(*members))
        dual = Family.of(f"dual({self.text})", [whole], [False] * width, either(*named))
        plainest: Family = import_module("cexsearch.infinite.check.duals").without_repeats(dual)
        return plainest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Family) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Family({self.text!r})"

    def to_json(self) -> dict[str, Any]:
        return {"family": self.text}


def _code(n: int) -> int:
    return 2 * n if n >= 0 else -2 * n - 1


def _integer(code: int) -> int:
    return -(code + 1) // 2 if code % 2 else code // 2


def orthants(signed: Sequence[bool]) -> Iterator[tuple[bool, ...]]:
    """Each way to say which coordinates are negative."""
    return product(*((False, True) if can_be else (False,) for can_be in signed))
