"""Permutations of cells: their cycles and orbits, and a few plain ones that generate a group."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from cexsearch.model.classes import Concept
from cexsearch.model.errors import Undecided

#: The image of each cell.
Permutation = tuple[int, ...]

#: How many members of a group are looked through for a plain one.
SAMPLED = 32


class Budget:
    """Work is counted, not timed, so that the outcome is the same on every machine."""

    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Undecided("the symmetries of this class take too long to find")


def then(first: Permutation, second: Permutation) -> Permutation:
    return tuple(map(second.__getitem__, first))


def inverse(images: Sequence[int]) -> Permutation:
    return tuple(sorted(range(len(images)), key=images.__getitem__))


def cycles(images: Permutation) -> list[list[int]]:
    """Each from its least member, and those of one member too."""
    found, met = [], set[int]()
    for start in range(len(images)):
        if start not in met:
            cycle = [start]
            while (image := images[cycle[-1]]) != start:
                cycle.append(image)
            met.update(cycle)
            found.append(cycle)
    return found


def on_points(images: Permutation, width: int) -> Permutation:
    """What a permutation of cells does to their points."""
    return tuple([image // width for image in images[::width]])


def on_cells(images: Permutation, width: int) -> Permutation:
    """The renaming that keeps every label."""
    return tuple([width * image + y for image in images for y in range(width)])


def turning(lengths: Iterable[int]) -> Permutation:
    """It turns rings of these lengths, which lie one after another, by one place."""
    ends = accumulate(lengths, initial=0)
    return tuple(x for start, end in pairwise(ends) for x in (*range(start + 1, end), start))


def orbit_of(cell: int, generators: Sequence[Permutation]) -> set[int]:
    found, todo = {cell}, [cell]
    while todo:
        here = todo.pop()
        new = {images[here] for images in generators} - found
        found |= new
        todo += new
    return found


def orbits(rows: Iterable[Concept], generators: Sequence[Permutation]) -> list[list[Concept]]:
    """The orbits of these sets of cells. Each starts with the one that comes first among them."""
    found, met = [], set[Concept]()
    for first in rows:
        if first not in met:
            met.add(first)
            found.append(orbit := [first])
            for row in orbit:
                for images in generators:
                    if (image := frozenset(map(images.__getitem__, row))) not in met:
                        met.add(image)
                        orbit.append(image)
    return found


def sample(generators: Sequence[Permutation]) -> list[Permutation]:
    """The generators, and members from all over their group: the same ones every time."""
    if not generators:
        return []
    found, member, coin = list(generators), generators[0], 1
    for _ in range(SAMPLED):
        for images in generators:
            coin = coin * 48271 % 2147483647  # Park and Miller's random numbers
            if coin & 1024:
                member = then(member, images)
        found.append(member)
    return list(dict.fromkeys(found))


class Subgroup:
    """What some permutations generate, by the method of Schreier and Sims. Only the identity may fix all of `base`.

    This level has the generators, and for each image of the first cell of the base a member that takes it there.
    The level below has the members that fix that cell.
    """

    def __init__(self, base: Sequence[int], cells: int, budget: Budget) -> None:
        self._cell, self._budget = base[0], budget
        self._generators: list[Permutation] = []
        identity = tuple(range(cells))
        self._there, self._back = {base[0]: identity}, {base[0]: identity}
        self._below = Subgroup(base[1:], cells, budget) if base[1:] else None

    @property
    def order(self) -> int:
        return len(self._there) * (self._below.order if self._below else 1)

    def __contains__(self, images: Permutation) -> bool:
        self._budget.spend(len(images) + 8)
        if (back := self._back.get(images[self._cell])) is None:
            return False
        return self._below is None or then(images, back) in self._below

    def add(self, images: Permutation) -> None:
        if images in self:
            return
        self._generators.append(images)
        todo = [then(there, images) for there in self._there.values()]
        while todo:
            member = todo.pop()
            if (image := member[self._cell]) not in self._there:
                self._there[image], self._back[image] = member, inverse(member)
                todo += [then(member, generator) for generator in self._generators]
            elif self._below:
                self._below.add(then(member, self._back[image]))
