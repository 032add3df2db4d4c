"""Hand-written CaDiCaL models of three questions: the speed that the product has to beat.

    yardstick.py teaching N D K   vc <= D and td_min >= K
    yardstick.py corners N D      vc <= D and ample and corners == 0
    yardstick.py uniform N D K    vc <= D and uniform(D + 1) and size >= K

Add --plain for the same model without symmetry breaking. Needs python-sat.
For timing only: it assumes K >= 1, and for `uniform` that K sets of that size exist.
"""

import sys
import time
from functools import cache
from itertools import combinations, count

from pysat.card import CardEnc
from pysat.solvers import Solver

LEX_LENGTH = 60


def submasks(mask):
    return sorted({mask & c for c in range(mask + 1)})


def swap(mask, i, j):
    return mask ^ (1 << i | 1 << j) if (mask >> i ^ mask >> j) & 1 else mask


class Model:
    def __init__(self, n):
        self.n, self.full = n, (1 << n) - 1
        self.clauses, self.fresh = [], count(1).__next__
        self.seen, self.cube = cache(self._seen), cache(self._cube)

    def sets(self, k):
        return sorted(sum(1 << i for i in c) for c in combinations(range(self.n), k))

    def outside(self, points):
        return [1 << i for i in range(self.n) if not points >> i & 1]

    def _seen(self, points, pattern):
        """Some concept shows this pattern on these points."""
        v = self.fresh()
        if points != self.full:
            x = self.outside(points)[0]
            a, b = self.seen(points | x, pattern), self.seen(points | x, pattern | x)
            self.clauses += [[-v, a, b], [v, -a], [v, -b]]
        return v

    def member(self, concept):
        return self.seen(self.full, concept)

    def both(self, a, b):
        v = self.fresh()
        self.clauses += [[-v, a], [-v, b]]
        return v

    def _cube(self, directions, base):
        """The whole subcube lies in the class."""
        if not directions:
            return self.member(base)
        x = directions & -directions
        a, b = self.cube(directions ^ x, base), self.cube(directions ^ x, base | x)
        v = self.both(a, b)
        self.clauses.append([v, -a, -b])
        return v

    def unshattered(self, points):
        return [-self.seen(points, p) for p in submasks(points)]

    def lex_at_least(self, left, right):
        guard = []
        for a, b in [(a, b) for a, b in zip(left, right, strict=True) if a != b][:LEX_LENGTH]:
            tied = self.fresh()
            self.clauses += [[*guard, a, -b], [*guard, a, tied], [*guard, -b, tied]]
            guard = [-tied]

    def break_symmetry(self, k, flips):
        """Lex-leader on which patterns of k points are missing."""
        order = [(s, p) for s in self.sets(k) for p in submasks(s)]
        moves = [(i, i, 1 << i) for i in range(self.n)] if flips else []
        for i, j in combinations(range(self.n), 2):
            moves += [(i, j, 0), (i, j, 1 << i | 1 << j)] if flips else [(i, j, 0)]
        for i, j, flip in moves:
            image = [(swap(s, i, j), swap(p, i, j) ^ (swap(s, i, j) & flip)) for s, p in order]
            self.lex_at_least([-self.seen(*o) for o in order], [-self.seen(*o) for o in image])


def teaching(m, d, k):
    for s in m.sets(min(k - 1, m.n)):
        for p in submasks(s):
            splits = [m.both(m.seen(s | x, p), m.seen(s | x, p | x)) for x in m.outside(s)]
            m.clauses.append([-m.seen(s, p), *splits])


def corners(m, d):
    for s in (s for k in range(d + 1) for s in m.sets(k)):
        m.clauses.append(m.unshattered(s) + [m.cube(s, c) for c in submasks(m.full ^ s)])
        for c in range(m.full + 1):
            m.clauses.append([-m.cube(s, c & ~s), *(m.member(c ^ x) for x in m.outside(s))])


def uniform(m, d, k):
    m.clauses += [[-m.member(c)] for c in range(m.full + 1) if c.bit_count() != d + 1]
    members = [m.member(c) for c in m.sets(d + 1)]
    card = CardEnc.atleast(members, k, top_id=m.fresh(), encoding=6)
    m.clauses += card.clauses
    m.fresh = count(card.nv + 1).__next__


def main(kind, n, d, *rest, plain):
    start, m = time.perf_counter(), Model(n)
    m.clauses += [m.unshattered(s) for s in m.sets(d + 1)]
    m.clauses.append([m.member(c) for c in range(m.full + 1)])
    {"teaching": teaching, "corners": corners, "uniform": uniform}[kind](m, d, *rest)
    if not plain:
        m.break_symmetry(d + 1, flips=kind != "uniform")
    found = Solver(name="cadical195", bootstrap_with=m.clauses).solve()
    print("found" if found else "none", f"{time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    words = [w for w in sys.argv[1:] if w != "--plain"]
    main(words[0], *map(int, words[1:]), plain="--plain" in sys.argv)
