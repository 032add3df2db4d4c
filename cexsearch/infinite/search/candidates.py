"""The formulas of a grammar, built size by size. One is kept only if it differs from all before it."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from cexsearch.infinite.check.automata import Logic
from cexsearch.infinite.grammar import Grammar
from cexsearch.infinite.search.sketch import UNLIMITED, Grid
from cexsearch.model import formulas
from cexsearch.model.classes import mask_of
from cexsearch.model.family import Family
from cexsearch.model.family_sets import Part

#: The number of an atom, or (`and` or `or`, shape, shape).
Shape = Any


class Candidates:
    """The formulas of a grammar, one for each relation between points and parameters."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.texts = grammar, grammar.atom_texts()
        self.atoms = [Family(grammar.family_text(text)).parts[0].member for text in self.texts]
        self.grid = Grid(grammar, self.atoms)
        self._tables = [self.grid.table(atom) for atom in self.atoms]
        # A cell is a way for the atoms to be true or false together. Two formulas are equivalent exactly
        # when they hold on the same cells, so the bit mask of these is a formula's key.
        logic = Logic(UNLIMITED)
        cells = [truths for truths, _ in logic.outcomes([logic.formula(atom) for atom in self.atoms])]
        self._keys = [mask_of(i for i, cell in enumerate(cells) if cell[j]) for j in range(len(self.atoms))]
        self._seen: set[int] = set()
        self._sizes: dict[int, list[tuple[int, Shape]]] = {}

    def of_size(self, size: int) -> Iterator[Shape]:
        """Every smaller size must have been listed to its end."""
        kept = self._sizes[size] = []
        for key, shape in self._joined(size):
            if key not in self._seen:
                self._seen.add(key)
                if size < self.grammar.atoms:
                    kept.append((key, shape))
                yield shape

    def _joined(self, size: int) -> Iterator[tuple[int, Shape]]:
        if size == 1:
            yield from ((key, i) for i, key in enumerate(self._keys))
        for few in range(1, size // 2 + 1):
            left, right = self._sizes[few], self._sizes[size - few]
            for (p, a), (q, b) in combinations(left, 2) if left is right else product(left, right):
                yield p | q, ("or", a, b)
                yield p & q, ("and", a, b)

    def table(self, shape: Shape) -> int:
        if isinstance(shape, int):
            return self._tables[shape]
        a, b = self.table(shape[1]), self.table(shape[2])
        return a & b if shape[0] == "and" else a | b

    def _formula(self, shape: Shape) -> formulas.Formula:
        return (
            self.atoms[shape]
            if isinstance(shape, int)
            else formulas.join(shape[0], map(self._formula, shape[1:]))
        )

    def _text(self, shape: Shape, within: str = "") -> str:
        if isinstance(shape, int):
            return self.texts[shape]
        text = f" {shape[0]} ".join(self._text(part, shape[0]) for part in shape[1:])
        return f"({text})" if within not in ("", shape[0]) else text

    def family(self, shape: Shape) -> Family:
        part = Part(self.grammar.names, formulas.TRUE, self._formula(shape))
        return Family.from_part(self.grammar.family_text(self._text(shape)), part)
