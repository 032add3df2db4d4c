"""Teaching dimensions."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import count

from cexsearch.measure.cubes import neighbours
from cexsearch.measure.table import Recursion, Table, run, top
from cexsearch.model.classes import Concept, ConceptClass, points_of
from cexsearch.model.findings import Finding

NARROW = 22  # points, for a table of all their subsets
PATIENCE = 5000  # steps of branching before that table is considered
SCAN = 24  # concepts looked at to choose one to branch on


class Hitter:
    """Finds few points that tell a row from each of some concepts."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.steps = 0

    def hit(self, row: int, V: int, k: int) -> int | None:
        """At most k points on which no concept of V agrees with the row."""
        if not V:
            return 0
        return run(self._hit(row, V, k, self.table.all_points)) if k else None

    def _hit(self, row: int, V: int, k: int, allowed: int) -> Recursion[int | None]:
        rows, columns = self.table.rows, self.table.columns
        self.steps += 1
        # Branch on a small difference. More than k disjoint ones cannot all be met.
        left, differences = V, list[int]()
        while left and len(differences) < (SCAN if k > 1 else 4):
            left ^= 1 << (i := top(left))
            differences.append((rows[i] ^ row) & allowed)
        differences.sort(key=int.bit_count)
        branches, used, disjoint = differences[0], 0, 0
        for difference in differences:
            if not difference & used:
                used, disjoint = used | difference, disjoint + 1
            if k == 1:
                branches &= difference
        if disjoint > k:
            return None
        rests = {j: V & columns[j] if row >> j & 1 else V ^ V & columns[j] for j in points_of(branches)}
        for j in sorted(rests, key=lambda j: rests[j].bit_count()):
            allowed ^= 1 << j
            if not rests[j]:
                return 1 << j
            if k > 1 and (found := (yield self._hit(row, rests[j], k - 1, allowed))) is not None:
                return int(found) | 1 << j
        return None


class _Teacher(Hitter):
    def __init__(self, H: ConceptClass) -> None:
        super().__init__(Table(H))
        number = {x: j for j, x in enumerate(self.table.points)}
        self.edges = [{number[x]: i for x, i in across.items()} for across in neighbours(H)]
        self.calls = 0

    @cached_property
    def _by_table(self) -> Callable[[int, int], int]:
        from cexsearch.measure.subsets import teacher

        return lru_cache(self.table.size)(teacher(self.table))

    def teach(self, i: int, V: int, sizes: range) -> Concept | None:
        """A set that teaches concept i among V, within the first of the sizes that allows one."""
        table, row = self.table, self.table.rows[i]
        V ^= 1 << i
        # A neighbour can be told apart at one point only.
        forced = [j for j, other in self.edges[i].items() if V >> other & 1]
        if len(forced) >= sizes.stop:
            return None
        rest, fixed = V, sum(1 << j for j in forced)
        for j in forced:
            rest &= table.literals[j if row >> j & 1 else table.n + j]
        for k in range(max(sizes.start, len(forced)), sizes.stop):
            # Branching gives way to a table of all sets of points once it proves to be slower.
            if rest and table.n <= NARROW and self.steps > PATIENCE + self.calls * (8 + (1 << table.n >> 15)):
                found = self._by_table(i, V)
                return table.named(found) if found.bit_count() < sizes.stop else None
            self.calls += k == sizes.start
            if (more := self.hit(row, rest, k - len(forced))) is not None:
                return table.named(fixed | more)
        return None


def td(H: ConceptClass) -> Finding:
    teacher = _Teacher(H)
    everything, sizes = teacher.table.all_concepts, range(H.points + 1)
    sets = {h: teacher.teach(i, everything, sizes) or frozenset() for i, h in enumerate(H)}
    hardest = max(H, key=lambda h: len(sets[h]))
    sentence = "{hardest} needs the most points; the smallest teaching sets are"
    return Finding(len(sets[hardest]), sentence, hardest=hardest, teaching_sets=sets)


def td_min(H: ConceptClass) -> Finding:
    teacher = _Teacher(H)
    tries = (
        (h, teacher.teach(i, teacher.table.all_concepts, range(k, k + 1)))
        for k in count()
        for i, h in enumerate(H)
    )
    h, T = next((h, T) for h, T in tries if T is not None)
    return Finding(len(T), "{concept} is taught by {points}, and no concept by fewer", concept=h, points=T)


def rtd(H: ConceptClass) -> Finding:
    teacher = _Teacher(H)
    V, order, k, core = teacher.table.all_concepts, dict[Concept, Concept](), 0, len(H)
    left = list(range(len(H)))
    while left:
        stuck = []
        for i in reversed(left):  # to and fro, as one removal often frees the concept beside it
            if (T := teacher.teach(i, V, range(k, k + 1))) is None:
                stuck.append(i)
            else:
                order[H.concepts[i]] = T
                V ^= 1 << i
        if len(stuck) == len(left):
            k, core = k + 1, len(left)
        left = stuck
    sentence = (
        "the last {core} concepts of this order have no smaller `td_min`; each is taught among the later ones"
    )
    return Finding(k, sentence, core=core, order=order)
