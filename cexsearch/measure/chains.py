"""Ladders and eluder sequences: searches for the longest of a kind of chain."""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from operator import or_

from cexsearch.measure.table import Recursion, Table, maximal_sets, pack, run, top
from cexsearch.model.classes import ConceptClass, points_of
from cexsearch.model.findings import Finding


def threshold(H: ConceptClass) -> Finding:
    table = Table(H)
    rows, columns = table.rows, table.columns
    if wide := table.n > table.size:  # a ladder read backwards is one of the transpose
        rows, columns = columns, rows
    most: dict[tuple[int, int], int] = {}

    def ladder(A: int, V: int, need: int) -> Recursion[list[tuple[int, int]] | None]:
        """At least `need` (column, row) pairs from A and V, the last pair first."""
        if need > most.get((A, V), min(A.bit_count(), V.bit_count())):
            return None
        order = list({part: i for i in points_of(V) if (part := rows[i] & A)}.values())
        order.sort(key=lambda i: (rows[i] & A).bit_count())
        # The j-th row holds at least j of the columns, and misses at least need - j.
        room, j = A.bit_count() - need, 0
        for i in order:
            j += j < (rows[i] & A).bit_count() <= room + j + 1
        alive, tried = pack(order, len(rows)), list[int]()
        for i in order if j >= need else ():
            part, later = rows[i] & A, alive ^ 1 << i
            if part.bit_count() > room + 1:
                break
            # Start with a row that is minimal for its column, and a column that is maximal for its row.
            fresh = part & ~reduce(or_, (smaller for smaller in tried if smaller & part == smaller), 0)
            tried.append(part)
            first = {columns[x] & later: x for x in points_of(fresh)}
            for left in maximal_sets(first):
                if left.bit_count() < need - 1:
                    break
                if (steps := (yield ladder(A ^ part, left, need - 1))) is not None:
                    return [*steps, (first[left], i)]
        most[A, V] = max(need - 1, 0)
        return None if need > 0 else []

    best: list[tuple[int, int]] = []
    everything = (1 << len(columns)) - 1, (1 << len(rows)) - 1
    while longer := run(ladder(*everything, len(best) + 1)):
        best = longer
    pairs = [(i, x) for x, i in best] if wide else best[::-1]
    steps = tuple((table.points[x], H.concepts[i]) for x, i in pairs)
    return Finding(len(steps), "these (point, concept) pairs form a ladder: {ladder}", ladder=list(steps))


def _shrink(V: int, sets: Iterable[int], need: int, most: dict[int, int]) -> Recursion[list[int] | None]:
    """V and at least `need` ever smaller nonempty sets, each the last one's meet with one of the sets."""
    chain = [V]
    while True:
        if need > most.get(V, V.bit_count() - 1):
            return None
        sets = {part for s in sets if 0 != (part := s & V) != V}
        before = V
        for part in sorted(sets, key=int.bit_count, reverse=True):
            if (V & ~part).bit_count() == 1 and V & part:  # losing one element is never a mistake
                V &= part
                chain.append(V)
                need -= 1
        if before == V:
            break
    if len(sets) >= need:
        for part in maximal_sets(s for s in sets if s.bit_count() >= need):
            if rest := (yield _shrink(part, sets, need - 1, most)):
                return [*chain, *rest]
    most[V] = max(need - 1, 0)
    return None if need > 0 else chain


def _longest(V: int, sets: list[int], above: int) -> list[int]:
    best: list[int] = []
    most: dict[int, int] = {}
    while longer := run(_shrink(V, sets, max(above + 1, len(best)), most)):
        best = longer
    return best


def eluder(H: ConceptClass) -> Finding:
    """The concepts that agree with h_0 shrink along the sequence. So, along its reverse, do the points on
    which all its concepts agree with h_0. Search on the shorter side."""
    table = Table(H)
    rows = table.rows
    start, steps = 0, list[tuple[int, int]]()
    if 2 * table.n >= table.size:
        for before, after in pairwise(_longest(table.all_concepts, table.literals, 0)):
            j = next(j for j, side in enumerate(table.literals) if side & before == after)
            start = top(after)
            steps.append((j % table.n, top(before ^ after)))
    else:
        points = 2 * table.all_points + 1  # one more, on which all agree, so that the chain ends nonempty
        for centre, row in enumerate(rows):
            agree = [points ^ row ^ other for other in rows]
            if chain := _longest(points, agree, len(steps)):
                start = centre
                steps = [(top(a ^ b), [s & a for s in agree].index(b)) for a, b in pairwise(chain)][::-1]
            if len(steps) == table.n:
                break
    sequence = [(table.points[j], H.concepts[i]) for j, i in steps]
    sentence = "from {start}, the (point, concept) pairs {sequence}"
    return Finding(len(steps), sentence, start=H.concepts[start], sequence=sequence)
