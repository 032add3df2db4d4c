"""Families: classes on N or N², given by formulas of linear integer arithmetic."""

from __future__ import annotations

import ast
import copy
import re
import warnings
from collections.abc import Mapping
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any

from cexsearch.model.errors import InputError, Place
from cexsearch.model.trees import paths

if TYPE_CHECKING:  # the reader is imported on first use, as most commands meet no family
    from cexsearch.model.family_sets import Part

NAMED_FAMILIES: dict[str, str] = {
    "H_spr": "{{1}, {2}} | {{1, 2, a} for a in N if a >= 3}",
    "H_pairs": "{{1, a} for a in N if a >= 2}",
    "H_tail": "{{1, 2} | {x for x in N if x >= a} for a in N if a >= 3}",
    "H_bin": "{{1, 2} | {x for x in N if x >= a and x % 2 == a % 2} for a in N if a >= 3}",
}
NAMED_FAMILIES |= {name.lower(): text for name, text in NAMED_FAMILIES.items()}

#: The properties that can be asked of a family.
FAMILY_NAMES: tuple[str, ...] = (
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

MAX_LENGTH = 10_000
MAX_DEPTH = 100


class Family:
    """A nonempty class of subsets of N (`dimension` 1) or of N² (`dimension` 2), the union of its `parts`.

    `Family("{{0} | {x for x in N if x >= a} for a in N}")`. The text is parsed and never executed.
    Two families are equal when they are written alike, which is more than having the same concepts.
    """

    text: str
    dimension: int
    parts: tuple[Part, ...]

    def __init__(self, text: str, params: Mapping[str, int | Fraction] | None = None) -> None:
        if not isinstance(text, str) or len(text) > MAX_LENGTH:
            raise InputError(
                f'a family is a text of at most {MAX_LENGTH:,} characters, such as "{{{{0, a}} for a in N}}"'
            )
        line = re.sub(r"(?:\s|#.*)+", " ", text).strip()
        try:
            with warnings.catch_warnings(action="ignore"):
                node = ast.parse(line, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            at = max(0, min(getattr(error, "offset", 0) or len(line), len(line)) - 1)
            why = error.args[0] if error.args else "it is nested too deeply"
            raise Place(line, at, at + 1).error(f"cannot read this family: {why}") from None
        self._read(node, line, params or {})

    @classmethod
    def from_ast(cls, node: ast.expr, line: str, params: Mapping[str, int | Fraction]) -> Family:
        """The family that a part of a one-line query stands for.

        `params` gives the numbers that names stand for outside the family. Its own loops hide them.
        """
        family = cls.__new__(cls)
        family._read(node, line, params)
        return family

    @classmethod
    def from_part(cls, text: str, part: Part) -> Family:
        """A family on N whose text is known to read as this part."""
        family = cls.__new__(cls)
        family.text, family.dimension, family.parts = text, 1, (part,)
        return family

    def _read(self, node: ast.expr, line: str, params: Mapping[str, int | Fraction]) -> None:
        from cexsearch.model.family_sets import read_class

        level: list[ast.AST] = [node]
        for _ in range(MAX_DEPTH):
            level = [child for parent in level for child in ast.iter_child_nodes(parent)]
        if level or (node.end_col_offset or 0) - node.col_offset > MAX_LENGTH:
            raise InputError(f"a family has at most {MAX_LENGTH:,} characters and {MAX_DEPTH} levels")
        for name, value in params.items():
            if not isinstance(value, int | Fraction):
                raise InputError(f"the parameter {name} must be a whole number or a Fraction, not {value!r}")
        spelt = NAMED_FAMILIES | {name: f"{value}" for name, value in params.items()}
        node = _SpellOut(spelt).visit(copy.deepcopy(node))
        self.dimension, self.parts = read_class(node, line)
        self.text = ast.unparse(node)

    @property
    def coordinates(self) -> tuple[str, ...]:
        """The variables that stand for the point, in the formulas of the parts."""
        from cexsearch.model.family_sets import COORDINATES

        return COORDINATES[: self.dimension]

    def locate(self, point: Any) -> tuple[int, ...]:
        """The coordinates of a point that the user names."""
        values = tuple(point) if isinstance(point, tuple | list) else (point,)
        if len(values) != self.dimension or not all(isinstance(v, int) and v >= 0 for v in values):
            wanted = "natural numbers" if self.dimension == 1 else "pairs, such as (0, 1)"
            raise InputError(f"{point} is not a point of this family, whose points are {wanted}")
        return values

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


def check_name(family: Family, name: str, args: tuple[Any, ...]) -> None:
    """Refuse a property that has no decision procedure on families, or points that the family lacks."""
    if name == "shatters":
        for x in args[0]:
            family.locate(x)
    if name == "shatters_tree":
        for x, _ in chain(*paths(args[0])):
            family.locate(x)
    if name in ("des", "ues") and args:
        raise InputError(
            f"`{name}` at a fixed eta cannot be decided on an infinite class; use plain `{name}`"
        )
    if name not in FAMILY_NAMES:
        raise InputError(
            f"`{name}` cannot be decided on an infinite class; use one of {', '.join(FAMILY_NAMES)},"
            " or ask about `truncate(family, n)`"
        )


class _SpellOut(ast.NodeTransformer):
    """Writes out named families and the user's parameters, except where a loop has taken the name."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.texts:
            return node
        spelt = ast.parse(self.texts[node.id], mode="eval").body
        for part in ast.walk(spelt):
            ast.copy_location(part, node)
        return spelt

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        """As in Python, the loops' names hold everywhere but in the first loop's set."""
        targets = (name for loop in node.generators for name in ast.walk(loop.target))
        taken = {name.id for name in targets if isinstance(name, ast.Name)}
        inner = _SpellOut({name: text for name, text in self.texts.items() if name not in taken})
        for i, loop in enumerate(node.generators):
            loop.iter = (inner if i else self).visit(loop.iter)
            loop.ifs = [inner.visit(test) for test in loop.ifs]
        node.elt = inner.visit(node.elt)
        return node
