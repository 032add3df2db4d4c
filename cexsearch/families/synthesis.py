"""The family with the fewest atoms that satisfies a query.

Formulas are built size by size, and one is kept only if it differs from all before it. A candidate is
discarded when facts about its traces make the query false. The checker decides the others: at once those
that look right, and the rest before the size is called exhausted.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations, product
from typing import Any

from cexsearch.check import families as checker
from cexsearch.check.automata import Logic
from cexsearch.check.evaluate import evaluate
from cexsearch.families import decide
from cexsearch.families.screen import Screen
from cexsearch.families.sketch import UNLIMITED, Grid, Sketch
from cexsearch.model import formulas
from cexsearch.model.classes import ConceptClass, mask_of
from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.model.family import Family, check_name
from cexsearch.model.family_sets import Part
from cexsearch.model.findings import Finding
from cexsearch.model.grammar import Exhausted, Grammar
from cexsearch.model.query import H, Node

#: The number of an atom, or (`and` or `or`, shape, shape).
Shape = Any
#: The checker's budget for one name of one candidate.
SCREENING = 1_000_000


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


def check_query(query: Node) -> None:
    """Refuse a query that asks of H what cannot be decided on a family."""
    sample = Family("{N}")
    for node in query.walk():
        if H in node.args and node.op == "property" and H not in node.args[1:]:
            fixed = all(arg.op == "const" for arg in node.args[1:])
            try:
                if fixed or node.value not in ("shatters", "shatters_tree"):
                    check_name(sample, node.value, tuple(arg.value for arg in node.args[1:]))
            except InputError as error:
                raise node.place.error(str(error)) from None
        elif H in node.args:
            place = node.place if node.place.line else query.place
            raise place.error(
                "this needs a finite class; a search for an infinite one can use only names such as `vc`"
            )


def _screening(family: Family, name: str, args: tuple[Any, ...]) -> Finding:
    """The checker is the quicker on small formulas, and z3 on large ones."""
    try:
        return checker.value(family, name, args, budget=SCREENING)
    except Undecided:
        return decide.value(family, name, args)


def _twice(family: Family, name: str, args: tuple[Any, ...]) -> Finding:
    """By the checker with no hint, as `verify` will do it, and by z3 too."""
    finding = checker.value(family, name, args)
    if (second := decide.checked(family, name, args)[0].value) != finding.value:
        raise InternalError(f"{name} of {family} came out as both {second} and {finding.value}")
    return finding


def _verdict(parts: list[Node], family: Family, value: Callable[..., Finding]) -> bool | None:
    """Whether all the parts hold; None if that is not decided."""

    @cache
    def lookup(name: str, cls: Family | ConceptClass, args: tuple[Any, ...]) -> Finding:
        if isinstance(cls, Family):
            return value(cls, name, args)
        from cexsearch.measure import measure

        return measure(name, cls, args)

    verdict: bool | None = True
    for part in parts:
        try:
            if not evaluate(part, family, lookup):
                return False
        except Undecided:
            verdict = None
        except InputError:
            if len(parts) == 1:
                raise
            verdict = None  # out of their order, a part may divide by a zero that another rules out
    return verdict


def synthesize(query: Node, grammar: Grammar) -> Iterator[Exhausted | Family]:
    """An Exhausted for each size that has no witness, and then the witness, if there is one."""
    check_query(query)
    candidates, screen = Candidates(grammar), Screen(query)
    looks = lru_cache(maxsize=20_000)(lambda traces: screen.doubts(Sketch(candidates.grid, *traces)))
    for size in range(1, grammar.atoms + 1):
        total = undecided = 0

        def likely_first(size: int = size) -> Iterator[tuple[Shape, tuple[Node, ...]]]:
            nonlocal total
            unlikely = []
            for shape in candidates.of_size(size):
                total += 1
                doubts = looks(candidates.grid.traces(candidates.table(shape)))
                if doubts:
                    unlikely.append((shape, doubts))
                elif doubts is not None:
                    yield shape, doubts
            yield from unlikely

        for shape, doubts in likely_first():
            family = candidates.family(shape)
            if _verdict([*doubts, *screen.conjuncts], family, _screening) is False:
                continue
            family = Family(str(family))  # a witness is judged as its text reads
            if verdict := _verdict([query], family, _twice):
                yield family
                return
            undecided += verdict is None
        yield Exhausted(size, total, undecided)
