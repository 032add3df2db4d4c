"""The conditions of a grammar, built as they are needed. One is kept only if it differs from all before it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import combinations, count, product
from typing import Any

from cexsearch.infinite.check.automata import Logic
from cexsearch.infinite.grammar import Grammar
from cexsearch.language.presburger.families import condition_of
from cexsearch.model.classes import mask_of
from cexsearch.model.errors import Undecided
from cexsearch.model.formulas import Formula, join, substitute

#: The number of an atom, or (`and` or `or`, shape, shape).
Shape = Any

#: The work that may go into finding which conditions are equivalent. Past it, all are taken to differ.
COMPARING = 60_000_000
#: With more atoms than this, that work takes a while, so the atoms themselves are tried before it.
MANY_ATOMS = 80


class Conditions:
    """About some coordinates of a point and some parameters, which are naturals unless they are `signed`."""

    def __init__(
        self, grammar: Grammar, points: Sequence[str], parameters: Sequence[str], signed: Collection[str] = ()
    ) -> None:
        self.texts, self._signed = grammar.atom_texts(points, parameters), signed
        self.atoms = [condition_of(text, [*points, *parameters]) for text in self.texts]
        self._seen: set[int] = set()
        #: For each size: the conditions so far, each with its key, and the rest of them.
        self._listed: dict[int, tuple[list[tuple[int, Shape]], Iterator[tuple[int, Shape]]]] = {}

    @cached_property
    def _keys(self) -> list[int] | None:
        """A cell is a way for the atoms to be true or false together. Two conditions are equivalent exactly when
        they hold on the same cells, so the bit mask of these is a condition's key."""
        logic, integers = Logic(COMPARING), {name: {name: 1, f"-{name}": -1} for name in self._signed}
        try:
            automata = [logic.formula(substitute(atom, integers)) for atom in self.atoms]
            cells = [truths for truths, _ in logic.outcomes(automata)]
        except Undecided:
            return None
        return [mask_of(i for i, cell in enumerate(cells) if cell[j]) for j in range(len(self.atoms))]

    def of_size(self, size: int) -> Iterator[Shape]:
        if size == 1 and len(self.atoms) > MANY_ATOMS:
            return iter(range(len(self.atoms)))
        return (shape for _, shape in self._keyed(size))

    def _keyed(self, size: int) -> Iterator[tuple[int, Shape]]:
        if size not in self._listed:
            self._listed[size] = [], self._new(size)
        kept, rest = self._listed[size]
        for place in count():
            if place == len(kept):
                if (item := next(rest, None)) is None:
                    return
                kept.append(item)
            yield kept[place]

    def _new(self, size: int) -> Iterator[tuple[int, Shape]]:
        smaller = {few: list(self._keyed(few)) for few in range(1, size)}
        for key, shape in self._joined(size, smaller):
            if self._keys is None or key not in self._seen:
                self._seen.add(key)
                yield key, shape

    def _joined(self, size: int, smaller: dict[int, list[tuple[int, Shape]]]) -> Iterator[tuple[int, Shape]]:
        if size == 1:
            yield from ((key, i) for i, key in enumerate(self._keys or [0] * len(self.atoms)))
        for few in range(1, size // 2 + 1):
            left, right = smaller[few], smaller[size - few]
            for (p, a), (q, b) in combinations(left, 2) if left is right else product(left, right):
                yield p | q, ("or", a, b)
                yield p & q, ("and", a, b)

    def text(self, shape: Shape, within: str = "") -> str:
        if isinstance(shape, int):
            return self.texts[shape]
        text = f" {shape[0]} ".join(self.text(part, shape[0]) for part in shape[1:])
        return f"({text})" if within not in ("", shape[0]) else text


def formula_of(shape: Shape, atoms: Sequence[Formula]) -> Formula:
    if isinstance(shape, int):
        return atoms[shape]
    return join(shape[0], (formula_of(part, atoms) for part in shape[1:]))


def table_of(shape: Shape, of_atom: Callable[[int], int]) -> int:
    """Its truths, as a bit mask, from those of the atoms."""
    if isinstance(shape, int):
        return of_atom(shape)
    a, b = table_of(shape[1], of_atom), table_of(shape[2], of_atom)
    return a & b if shape[0] == "and" else a | b
