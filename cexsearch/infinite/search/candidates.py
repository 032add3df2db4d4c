"""The families of a grammar or of a sketch, listed lazily by the number of their atoms."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cexsearch.infinite.grammar import Grammar
from cexsearch.infinite.search.conditions import Conditions, Shape
from cexsearch.infinite.search.glance import Traces, row_of
from cexsearch.infinite.search.sketches import Sketch
from cexsearch.language.tree import Node
from cexsearch.model.family import Family, Part
from cexsearch.model.formulas import TRUE, atom, either

#: How many families with no guard and no finite concept come before the first of their size that has one.
HEAD_START = 1_000

#: The conjuncts of a query that look false of a candidate, or None if the query surely is.
Doubts = tuple[Node, ...] | None


class Candidate(NamedTuple):
    #: A condition for each hole.
    shapes: tuple[Shape, ...]
    #: The finite concepts beside the family.
    listed: tuple[tuple[int, ...], ...] = ()


class Sketched:
    """The families of a sketch. Each hole takes from one atom up to the grammar's most."""

    def __init__(self, grammar: Grammar, text: str) -> None:
        self.grammar, self.sketch = grammar, Sketch(text, grammar)
        self.scales, holes = self.sketch.scales, len(self.sketch.conditions)
        self.sizes = range(holes, holes * grammar.atoms + 1)
        self._traces = lru_cache(maxsize=256)(self.sketch.traces)

    def of_size(self, size: int, doubts: Callable[[Candidate], Doubts]) -> Iterator[Candidate]:
        splits = _splits(size, len(self.sketch.conditions), self.grammar.atoms)
        return _in_turn(map(Candidate, _fillings(self.sketch.conditions, sizes)) for sizes in splits)

    def text(self, candidate: Candidate) -> str:
        return self.sketch.text(candidate.shapes)

    def family(self, candidate: Candidate) -> Family:
        """Where it is seen to have a concept, its text need not be read."""
        text, traces = self.text(candidate), self._traces(candidate.shapes)
        if traces is None or not traces.found:
            return Family(text)
        listed = [
            Part((), TRUE, either(*(atom("==", {".x": 1, "": -x}) for x in h))) for h in candidate.listed
        ]
        return Family.of(text, [*listed, *self.sketch.parts(candidate.shapes)], [False])

    def traces(self, candidate: Candidate) -> Traces | None:
        traces = self._traces(candidate.shapes)
        if traces is None or not candidate.listed:
            return traces
        rows = frozenset(row_of(concept, self.scales) for concept in candidate.listed)
        return traces | Traces(rows, rows, True)

    def complete(self) -> None:
        self.sketch.complete()
        self._traces.cache_clear()


class Unsketched(Sketched):
    """The families of a grammar: a condition, perhaps a guard, and perhaps some finite concepts, which together
    count as one atom."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar, grammar.family_text("...", "..."))
        self.sizes = range(1, grammar.atoms + 1)
        self._conditions, self._guards = self.sketch.conditions

    def of_size(self, size: int, doubts: Callable[[Candidate], Doubts]) -> Iterator[Candidate]:
        plain = (Candidate((shape, None)) for shape in self._conditions.of_size(size))
        yield from islice(plain, HEAD_START)
        streams: list[Iterator[Candidate]] = [plain]
        for atoms in range(size - 1, 0, -1):
            if next(self._extended([0], size - atoms), None) is None:
                continue
            # Few conditions come close to a hard query, so those with the same doubts share a turn.
            groups: dict[Doubts, list[Shape]] = {}
            for shape in self._conditions.of_size(atoms):
                groups.setdefault(doubts(Candidate((shape, None))), []).append(shape)
            streams += [self._extended(shapes, size - atoms) for shapes in groups.values()]
        yield from _in_turn(streams)

    def _extended(self, shapes: Iterable[Shape], more: int) -> Iterator[Candidate]:
        """With so many more atoms, in a guard or as finite concepts."""
        for shape in shapes:
            for guard in self._guards_of(more - 1):
                yield from (Candidate((shape, guard), listed) for listed in self.grammar.listings())
            yield from (Candidate((shape, guard)) for guard in self._guards_of(more))

    def _guards_of(self, size: int) -> Iterable[Shape | None]:
        if size == 0:
            return [None]
        return self._guards.of_size(size) if size <= self.grammar.guards else []

    def text(self, candidate: Candidate) -> str:
        shape, guard = candidate.shapes
        guarding = "" if guard is None else self._guards.text(guard)
        return self.grammar.family_text(self._conditions.text(shape), guarding, candidate.listed)


def candidates_of(grammar: Grammar) -> Sketched:
    return Unsketched(grammar) if grammar.sketch is None else Sketched(grammar, grammar.sketch)


def _splits(total: int, parts: int, most: int) -> Iterator[tuple[int, ...]]:
    """The ways to write the total as a sum of so many numbers from 1 to `most`."""
    if parts == 0 and total == 0:
        yield ()
    for first in range(1, min(most, total) + 1) if parts else ():
        yield from ((first, *rest) for rest in _splits(total - first, parts - 1, most))


def _fillings(holes: Sequence[Conditions], sizes: Sequence[int]) -> Iterator[tuple[Shape, ...]]:
    if not holes:
        yield ()
        return
    for shape in holes[0].of_size(sizes[0]):
        yield from ((shape, *rest) for rest in _fillings(holes[1:], sizes[1:]))


def _in_turn(streams: Iterable[Iterator[Candidate]]) -> Iterator[Candidate]:
    """One from each, round and round."""
    waiting = deque(streams)
    while waiting:
        stream = waiting.popleft()
        if (candidate := next(stream, None)) is not None:
            yield candidate
            waiting.append(stream)
