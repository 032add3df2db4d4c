"""The formulas that a search for a family tries."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import combinations, product
from typing import Any, NamedTuple

from cexsearch.model.errors import InputError

#: The largest point of a finite concept that stands beside a family.
MAX_LISTED_POINT = 3


def _option(default: int, least: int, most: int, text: str) -> Any:
    return field(default=default, metadata={"help": text, "least": least, "most": most})


class Exhausted(NamedTuple):
    """No witness was found among the formulas with this many atoms."""

    atoms: int
    #: How many of them differ from each other and from all shorter ones.
    candidates: int
    #: How many could not be decided. Unless this is 0, a witness may be among them.
    undecided: int
    #: How many were ruled out by z3 alone, with no check by the automata.
    by_solver: int


@dataclass(frozen=True)
class Grammar:
    """Families `L | {{x for x in N if φ} for a in N if γ}`, where φ and γ join atoms with `and` and `or`, and L
    lists some finite concepts. With a `sketch`: the families that it gives with such a condition for each `...`."""

    atoms: int = _option(4, 1, 8, "the most atoms in a family's formula")
    constant: int = _option(2, 0, 8, "the largest constant that a point or a parameter is compared with")
    offset: int = _option(1, 0, 4, "the largest c in the terms a + c")
    coefficient: int = _option(2, 1, 4, "the largest k in the terms k*a")
    modulus: int = _option(2, 1, 4, "the largest modulus of a congruence; 1 for no congruences")
    parameters: int = _option(1, 1, 2, "the number of parameters")
    guards: int = _option(1, 0, 3, "the most atoms in the guard on the parameters")
    concepts: int = _option(2, 0, 3, "the most finite concepts beside the family")
    sketch: str | None = None

    def __post_init__(self) -> None:
        for option in (option for option in fields(self) if option.metadata):
            value, least, most = getattr(self, option.name), option.metadata["least"], option.metadata["most"]
            if type(value) is not int or not least <= value <= most:
                raise InputError(
                    f"the grammar's `{option.name}` is a whole number from {least} to {most}, not {value!r}"
                )
        if not isinstance(self.sketch, str | None):
            raise InputError('a sketch is a text, such as "{{0} | {x for x in N if ...} for a in N}"')

    @staticmethod
    def saved(options: Mapping[str, Any]) -> Grammar:
        """From the scope of a result. One that names no `guards` or `concepts` searched none."""
        return Grammar(**{"guards": 0, "concepts": 0, **options})

    @property
    def stated(self) -> dict[str, Any]:
        """Its options, for a fingerprint. Those that a saved result may lack are left out at their defaults."""
        optional = {
            each.name: each.default for each in fields(self) if each.name in ("guards", "concepts", "sketch")
        }
        return {name: value for name, value in vars(self).items() if (name, value) not in optional.items()}

    @property
    def names(self) -> tuple[str, ...]:
        return ("a", "b")[: self.parameters]

    @property
    def constants(self) -> list[str]:
        return [str(c) for c in range(self.constant + 1)]

    def terms(self, names: Sequence[str]) -> list[str]:
        """What a point is compared with."""
        terms = self.constants
        for a in names:
            terms += [a, *(f"{a} + {c}" for c in range(1, self.offset + 1))]
            terms += [f"{k} * {a}" for k in range(2, self.coefficient + 1)]
        return terms

    def atom_texts(self, points: Sequence[str] = ("x",), names: Sequence[str] | None = None) -> list[str]:
        """The atoms about these coordinates of a point and these parameters."""
        names = self.names if names is None else names
        sides = [
            *product(points, self.terms(names)),
            *product(names, self.constants),
            *combinations(names, 2),
            *combinations(points, 2),
        ]
        texts = [f"{left} {op} {right}" for left, right in sides for op in ("==", "!=", "<=", ">=")]
        for m in range(2, self.modulus + 1):
            texts += [f"{v} % {m} == {r}" for v in (*points, *names) for r in range(m)]
            for x, a, r in product(points, names, range(m)):
                texts.append(f"{x} % {m} == {f'({a} + {r})' if r else a} % {m}")
        return texts

    def listings(self) -> Iterator[tuple[tuple[int, ...], ...]]:
        """Each choice of the finite concepts beside a family, the fewest and smallest first."""
        points = range(min(self.constant, MAX_LISTED_POINT) + 1)
        concepts = [concept for size in range(len(points) + 1) for concept in combinations(points, size)]
        for count in range(1, self.concepts + 1):
            yield from combinations(concepts, count)

    def family_text(self, condition: str, guard: str = "", listed: Sequence[Sequence[int]] = ()) -> str:
        loops = " ".join(f"for {a} in N" for a in self.names) + (f" if {guard}" if guard else "")
        concepts = ", ".join(f"{{{', '.join(map(str, concept))}}}" for concept in listed)
        return (f"{{{concepts}}} | " if listed else "") + f"{{{{x for x in N if {condition}}} {loops}}}"

    def describe(self) -> str:
        names = " and ".join(self.names)
        also = " and each other" if self.parameters > 1 else ""
        atoms = (
            f"x against {', '.join(self.terms(self.names))} and {names} against {', '.join(self.constants)}"
            f"{also}, by ==, !=, <= or >="
        )
        if self.modulus > 1:
            moduli = ", ".join(map(str, range(2, self.modulus + 1)))
            shifted = " and ".join(f"x - {a}" for a in self.names)
            atoms += f"; a given remainder of x, of {names}, or of {shifted}, modulo {moduli}"
        if self.sketch is not None:
            return (
                f"{self.sketch}, where each ... is an and/or of at most {self.atoms} atoms about the variables in"
                f" its scope, which for a point x and {names} are: {atoms}"
            )
        text = (
            f"{self.family_text('φ')}, where φ is an and/or of at most {self.atoms} of these"
            f" {len(self.atom_texts())} atoms: {atoms}"
        )
        if not (self.guards or self.concepts):
            return text
        if self.atoms == 1:
            return f"{text}; φ takes the one atom, so there is no guard and no listed concept"
        text += f"; φ keeps at least one of the {self.atoms} atoms"
        if self.guards:
            text += (
                f"; up to {min(self.guards, self.atoms - 1)} of the others may instead guard the parameters"
            )
        if self.concepts:
            largest = min(self.constant, MAX_LISTED_POINT)
            text += "; in place of one of the others,"
            text += f" up to {self.concepts} more concepts within 0..{largest} may be listed"
        return text
