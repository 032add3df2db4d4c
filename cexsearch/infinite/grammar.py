"""The formulas that a search for a family tries."""

from dataclasses import dataclass, field, fields
from itertools import combinations, product
from typing import Any, NamedTuple

from cexsearch.model.errors import InputError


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
    """Families `{{x for x in N if φ} for a in N}`, where φ joins atoms with `and` and `or`."""

    atoms: int = _option(4, 1, 8, "the most atoms in a family's formula")
    constant: int = _option(2, 0, 8, "the largest constant that a point or a parameter is compared with")
    offset: int = _option(1, 0, 4, "the largest c in the terms a + c")
    coefficient: int = _option(2, 1, 4, "the largest k in the terms k*a")
    modulus: int = _option(2, 1, 4, "the largest modulus of a congruence; 1 for no congruences")
    parameters: int = _option(1, 1, 2, "the number of parameters")

    def __post_init__(self) -> None:
        for option in fields(self):
            value, least, most = getattr(self, option.name), option.metadata["least"], option.metadata["most"]
            if type(value) is not int or not least <= value <= most:
                raise InputError(
                    f"the grammar's `{option.name}` is a whole number from {least} to {most}, not {value!r}"
                )

    @property
    def names(self) -> tuple[str, ...]:
        return ("a", "b")[: self.parameters]

    @property
    def constants(self) -> list[str]:
        return [str(c) for c in range(self.constant + 1)]

    @property
    def terms(self) -> list[str]:
        """What the point is compared with."""
        terms = self.constants
        for a in self.names:
            terms += [a, *(f"{a} + {c}" for c in range(1, self.offset + 1))]
            terms += [f"{k} * {a}" for k in range(2, self.coefficient + 1)]
        return terms

    def atom_texts(self) -> list[str]:
        sides = [
            *product("x", self.terms),
            *product(self.names, self.constants),
            *combinations(self.names, 2),
        ]
        texts = [f"{left} {op} {right}" for left, right in sides for op in ("==", "!=", "<=", ">=")]
        for m in range(2, self.modulus + 1):
            texts += [f"{v} % {m} == {r}" for v in ("x", *self.names) for r in range(m)]
            texts += [f"x % {m} == {f'({a} + {r})' if r else a} % {m}" for a in self.names for r in range(m)]
        return texts

    def family_text(self, condition: str) -> str:
        return f"{{{{x for x in N if {condition}}} {' '.join(f'for {a} in N' for a in self.names)}}}"

    def describe(self) -> str:
        names = " and ".join(self.names)
        also = " and each other" if self.parameters > 1 else ""
        text = (
            f"{self.family_text('φ')}, where φ is an and/or of at most {self.atoms} of these"
            f" {len(self.atom_texts())} atoms: x against {', '.join(self.terms)}"
            f" and {names} against {', '.join(self.constants)}"
            f"{also}, by ==, !=, <= or >="
        )
        if self.modulus > 1:
            moduli = ", ".join(map(str, range(2, self.modulus + 1)))
            shifted = " and ".join(f"x - {a}" for a in self.names)
            text += f"; a given remainder of x, of {names}, or of {shifted}, modulo {moduli}"
        return text
