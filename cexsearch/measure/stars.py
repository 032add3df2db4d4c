"""Stars: irredundant families of sets, in which each set is alone in missing some element.

The labels of a centre are such a family of sets of concepts, and so, by symmetry, are the concepts at the
tips as sets of labels. A star needs an element in all the sets, and a hollow star must have none.
`closure_vc` asks for a star whose centre is all ones.
"""

from functools import reduce
from itertools import accumulate
from operator import and_

from cexsearch.measure.table import Recursion, Table, holders, run, top
from cexsearch.measure.traces import widest
from cexsearch.model.classes import Concept, ConceptClass, points_of
from cexsearch.model.findings import Finding

NARROW = 22  # points, for a search through all traces
PATIENCE = 3000  # steps before turning to that search


class _Search:
    """Keeps the largest list of labels (numbered as `Table.literals`) that it has been offered."""

    def __init__(self, table: Table, hollow: bool) -> None:
        self.table, self.hollow = table, hollow
        self.best: list[int] = []
        self.steps = PATIENCE if table.n <= NARROW else -1

    def offer(self, labels: list[int]) -> None:
        if len(labels) > len(self.best) and len({j % self.table.n for j in labels}) == len(labels):
            self.best = labels

    def grow(
        self, sets: list[int], chosen: list[int], common: int, own: list[int], rest: list[int], by_label: bool
    ) -> Recursion[None]:
        """`common` is in all the chosen sets, and `own[i]` in all but the i-th."""
        if len(chosen) > len(self.best):
            if not by_label:
                self.offer(self._labels(own))
            elif self.hollow != bool(common):
                self.offer(chosen)
        if not self.steps or len(chosen) + min(common.bit_count(), len(rest)) <= len(self.best):
            return
        self.steps -= 1
        spare = by_label and not self.hollow  # one element must stay common to the end
        least = max(len(self.best) - len(chosen) + spare, spare)
        rest = [j for j in rest if (part := sets[j] & common) != common and part.bit_count() >= least]
        for mine in own:
            rest = [j for j in rest if sets[j] & mine]
        rest.sort(key=lambda j: -(sets[j] & common).bit_count())
        # Of nested sets only one can be chosen, so a cover by chains bounds each initial run.
        ends: list[int] = []
        bounds = []
        for j in rest:
            part = sets[j] & common
            place = next((k for k, end in enumerate(ends) if part & end == part), len(ends))
            ends[place : place + 1] = [part]
            bounds.append(len(ends))
        meets = list(accumulate((sets[j] & common for j in rest), and_))
        for k, j in enumerate(rest):
            if len(chosen) + bounds[k] > len(self.best) and not (by_label and self.hollow and meets[k]):
                owns = [*(s & sets[j] for s in own), common & ~sets[j]]
                yield self.grow(sets, [*chosen, j], common & sets[j], owns, rest[:k], by_label)

    def _labels(self, own: list[int]) -> list[int]:
        """One label for each tip, from those that it alone lacks."""
        if not self.hollow:
            return list(map(top, own))
        literals = self.table.literals
        options = list(map(points_of, own))
        reach = [reduce(and_, (literals[j] for j in labels)) for labels in options]
        unavoidable = list(accumulate(reversed(reach), and_, initial=-1))[::-1]
        # For each set of concepts that still show the centre, labels that leave it.
        ways: dict[int, list[int]] = {self.table.all_concepts: []}
        for labels, stay in zip(options, unavoidable[1:], strict=True):
            ways = {
                left: [*way, j]
                for V, way in ways.items()
                for j in labels
                if not (left := V & literals[j]) & stay and (j + self.table.n) % len(literals) not in way
            }
        return ways.get(0, [])


def _largest(H: ConceptClass, *, hollow: bool = False, positive: bool = False) -> tuple[Concept, Concept]:
    """The points and the centre."""
    table = Table(H)
    search = _Search(table, hollow)
    sets = table.columns if positive else table.literals
    # A greedy start, which settles most classes with very large stars.
    chosen, common, own = list[int](), table.all_concepts, list[int]()
    for j in sorted(range(len(sets)), key=lambda j: -sets[j].bit_count()):
        if common & ~sets[j] and (hollow or common & sets[j]) and all(s & sets[j] for s in own):
            own = [*(s & sets[j] for s in own), common & ~sets[j]]
            chosen, common = [*chosen, j], common & sets[j]
    search.offer([] if hollow and common else chosen)
    if len(search.best) < min(table.n, table.size - (not hollow)):
        if table.n <= max(table.size, NARROW):
            run(search.grow(sets, [], table.all_concepts, [], list(range(len(sets))), True))
        else:
            rows = [row if positive else row | (row ^ table.all_points) << table.n for row in table.rows]
            for centre in [(1 << len(sets)) - 1] if hollow else rows:
                run(search.grow(rows, [], centre, [], list(range(table.size)), False))
        if not search.steps:
            search.offer(widest(table, len(search.best), hollow, positive))
    named = [(table.points[j % table.n], j < table.n) for j in search.best]
    return frozenset(x for x, _ in named), frozenset(x for x, label in named if label)


def star(H: ConceptClass) -> Finding:
    A, centre = _largest(H)
    sentence = "on {points}, the pattern {centre} and its one-point flips all occur"
    return Finding(len(A), sentence, points=A, centre=centre)


def closure_vc(H: ConceptClass) -> Finding:
    A, _ = _largest(H, positive=True)
    return Finding(len(A), "the intersections shatter {shattered}", shattered=A)


def hollow_star(H: ConceptClass) -> Finding:
    A, centre = _largest(H, hollow=True)
    if len(A) < 2:  # two points with equal columns, of which the table has only one, also make one
        first: dict[tuple[int, ...], int] = {}
        for x, column in enumerate(map(tuple, holders(H))):
            if 0 < len(column) < len(H) and first.setdefault(column, x) != x:
                A, centre = frozenset({first[column], x}), frozenset({x})
    if not A:
        return Finding(0, "no pattern is missing")
    sentence = "on {points}, the pattern {centre} is missing and its one-point flips all occur"
    return Finding(len(A), sentence, points=A, centre=centre)
