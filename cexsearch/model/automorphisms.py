"""The group of a class, and whether two classes are the same but for the names of their points and labels.

Cells are coloured by how they lie in the concepts. Where cells still look alike, one is marked and the colours are
worked out again, until each cell has its own. A colour depends on no numbering, so a symmetry keeps it, and only
cells of one colour need be tried as images of each other. Each map that comes of this is tested on the concepts.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf
from typing import NamedTuple

from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.permutations import Budget, Permutation, orbit_of

#: One for each cell.
Colours = list[int]

_PRIME = 2**61 - 1


def _mixed(number: int) -> int:
    """A hash under which different lists of numbers have different sums. A clash only makes the search longer."""
    return (number ^ number >> 29 ^ 0x9E3779B97F4A7C15) ** 2 % _PRIME


class Cells:
    """A class as sets of cells. The cell `width`·x + y stands for the label y at the point x, and a symmetry keeps
    the cells of each point together. With a width of 1, the cells are just the points."""

    def __init__(self, rows: Iterable[Concept], points: int, width: int = 1, relabels: bool = False) -> None:
        """Unless it `relabels`, a symmetry keeps each label."""
        self.rows, self.points, self.width, self.relabels = tuple(rows), points, width, relabels
        self.members = frozenset(self.rows)
        #: The steps of one look at every concept.
        self.bulk = sum(map(len, self.rows)) + 8 * (len(self.rows) + points * width)

    @staticmethod
    def of(H: ConceptClass, flips: bool) -> Cells:
        if not flips:
            return Cells(H, H.points)
        rows = (frozenset([2 * x + (x in h) for x in range(H.points)]) for h in H)
        return Cells(rows, H.points, 2, relabels=True)

    @cached_property
    def _holders(self) -> list[list[int]]:
        holders: list[list[int]] = [[] for _ in range(self.points * self.width)]
        for position, row in enumerate(self.rows):
            for cell in row:
                holders[cell].append(position)
        return holders

    def first_colours(self, budget: Budget) -> Colours:
        labels = [_mixed(0 if self.relabels else y) for y in range(self.width)]
        return self._refined(labels * self.points, budget)

    def marked(self, colours: Colours, cell: int, budget: Budget) -> Colours:
        colours = list(colours)
        colours[cell] = _mixed(colours[cell] + 1)
        return self._refined(colours, budget)

    def _refined(self, colours: Colours, budget: Budget) -> Colours:
        """Each cell takes in the colours of its concepts and of its point, until that tells no more cells apart."""
        width, before = self.width, 0
        while before < (count := len(set(colours))) < len(colours):
            budget.spend(2 * self.bulk)
            of_rows = [_mixed(sum(map(colours.__getitem__, row))) for row in self.rows]
            of_points = [_mixed(sum(colours[x * width : (x + 1) * width]) + 2) for x in range(self.points)]
            colours = [
                _mixed(colours[cell] + of_points[cell // width] + sum(map(of_rows.__getitem__, holders)))
                for cell, holders in enumerate(self._holders)
            ]
            before = count
        return colours

    def is_carried_to(self, other: Cells, images: Permutation) -> bool:
        """Whether this map of the cells is a renaming, with any relabelling allowed, that takes it to the other."""
        width = self.width
        for cell, image in enumerate(images):
            if image // width != images[cell - cell % width] // width:
                return False
            if not self.relabels and image % width != cell % width:
                return False
        return all(frozenset(map(images.__getitem__, row)) in other.members for row in self.rows)


class Group(NamedTuple):
    order: int
    generators: list[Permutation]
    #: Only the identity fixes all these cells.
    base: list[int]


def group(cells: Cells, steps: Budget | None = None) -> Group:
    """Its order is the product, over the marked cells, of how many images each has when those before it are fixed.
    The last comes first, so that the symmetries found so far save most of the tries."""
    path, order = _Path(cells, steps or Budget(inf)), 1
    generators: list[Permutation] = []
    for depth, cell in reversed(list(enumerate(path.marks))):
        colours, reached, ruled_out = path.colours[depth], {cell}, set[int]()
        for image in _coloured(colours, colours[cell]):
            if image in reached or image in ruled_out:
                continue
            if found := path.map_to(cells, depth + 1, cells.marked(colours, image, path.budget)):
                generators.append(found)
                reached = orbit_of(cell, generators)
            else:
                ruled_out |= orbit_of(image, generators)
        order *= len(reached)
    return Group(order, generators, path.marks)


def isomorphism(first: Cells, second: Cells, budget: Budget) -> Permutation | None:
    """A map of the cells that takes the first class to the second, which has as many points and concepts."""
    if first.members == second.members:
        return tuple(range(first.points * first.width))
    colours = second.first_colours(budget)
    if sorted(colours) != sorted(first.first_colours(budget)):
        return None
    return _Path(first, budget).map_to(second, 0, colours)


class _Path:
    """One way to mark cells until all have colours of their own. `colours[d]` is with the first d marks."""

    def __init__(self, cells: Cells, budget: Budget) -> None:
        self.cells, self.budget = cells, budget
        self.colours, self.marks = [cells.first_colours(budget)], list[int]()
        while (cell := _next_to_mark(self.colours[-1])) is not None:
            self.marks.append(cell)
            self.colours.append(cells.marked(self.colours[-1], cell, budget))

    def map_to(self, other: Cells, depth: int, colours: Colours) -> Permutation | None:
        """A map onto the other class that takes the colours at this depth to these, if there is one."""
        tries = [iter([colours])]
        while tries:
            here = depth + len(tries) - 1
            if (theirs := next(tries[-1], None)) is None:
                tries.pop()
            elif sorted(theirs) == sorted(self.colours[here]):
                self.budget.spend(self.cells.bulk)
                if self.cells.is_carried_to(other, guess := _matching(self.colours[here], theirs)):
                    return guess
                if here < len(self.marks):
                    tries.append(self._markings(other, here, theirs))
        return None

    def _markings(self, other: Cells, depth: int, theirs: Colours) -> Iterator[Colours]:
        """The ways for the other class to follow the next mark."""
        for image in _coloured(theirs, self.colours[depth][self.marks[depth]]):
            yield other.marked(theirs, image, self.budget)


def _coloured(colours: Colours, wanted: int) -> list[int]:
    return [cell for cell, colour in enumerate(colours) if colour == wanted]


def _next_to_mark(colours: Colours) -> int | None:
    """The first cell of the commonest colour, unless no two cells look alike."""
    colour, count = Counter(colours).most_common(1)[0]
    return colours.index(colour) if count > 1 else None


def _matching(ours: Colours, theirs: Colours) -> Permutation:
    """A map that takes the first colours to the second, and moves as few cells as it can."""
    vacant = defaultdict[int, list[int]](list)
    for cell in reversed(range(len(theirs))):
        if ours[cell] != theirs[cell]:
            vacant[theirs[cell]].append(cell)
    return tuple(cell if colour == theirs[cell] else vacant[colour].pop() for cell, colour in enumerate(ours))
