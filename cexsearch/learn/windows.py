"""Concepts of a family whose extra points lie in one window after another. docs/learning.md has the argument."""

from functools import lru_cache
from itertools import count

from cexsearch.infinite.smt.sentences import Sentences, Terms, increasing, names
from cexsearch.infinite.smt.separability import irredundant, served
from cexsearch.infinite.text import Member
from cexsearch.learn.regions import FamilySpace, Region
from cexsearch.learn.spaces import Points
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.solve import smt
from cexsearch.solve.smt import at_most, both, exists, negate, never

MAX_BITS = 13_000  # in the end of a window
MAX_FACTOR = 1 << 40


class Windows:
    """Window j is W(N_j, N_(j+1)), where N_0 = 0 and N_(j+1) = factor * N_j + step. A point lies in at most
    `overlap` windows. z3 proves that every realizable S of height at most N_j has a concept whose exterior
    points all lie in window j.

    Unless `uniform`, the concept need only keep there its points outside the members of H_S whose parameters
    are at most N_j. The family must have `ues`, or in that case `nonuniform`.
    """

    def __init__(self, space: FamilySpace, uniform: bool) -> None:
        self.space, self.uniform = space, uniform
        self.overlap = len(Sentences(space.H).forms)
        self.concept = lru_cache(4096)(self._concept)
        self.factor = self.step = 1
        for size in count(1):
            say = Sentences(space.H)
            if size > 1 and smt.solve(*irredundant(say, say.points(size))) is None:
                break
            failures = 0
            while shortfall := self._shortfall(size):
                self.step = max(2 * self.step, self.step + shortfall)
                if (failures := failures + 1) % 4 == 0:  # no constant width seems to do
                    self._steepen(size)

    def _steepen(self, size: int) -> None:
        """Double the factor. Wide steps have served smaller sets S, and are kept for their sake."""
        self.factor, self.step = 2 * self.factor, self.step if size > 1 else 1
        if self.factor > MAX_FACTOR:
            raise Undecided("no sequence of windows was found for this family")

    def _keeps(self, say: Sentences, c: Terms, S: list[Terms], N: str, B: str) -> str:
        x, d = say.point(), say.concept()
        early = both(*(at_most(a, N) for a in d[1:] if not self.uniform))
        spills = say.has(c, x), say.fits(d, S, [x]), early, negate(say.window(x, N, B))
        return both(say.fits(c, S), never(names(x, d), *spills))

    def _shortfall(self, size: int) -> int:
        """By about how much some window is too narrow for some S of this size; 0 if none is."""
        say = Sentences(self.space.H)
        S, c, d, N, B = say.points(size), say.concept(), say.concept(), say.number(), say.number()
        low = (at_most(smt.linear((1, v) for v in x), N) for x in S)
        end = smt.linear([(self.factor, N)], self.step)
        unserved = negate(exists(names(c), self._keeps(say, c, S, N, end)))
        model = smt.solve([*names(*S, d), N], increasing(S), say.fits(d, S), *low, unserved)
        if model is None:
            return 0
        given = say.points(say.read_points(S, model))
        if (wider := smt.least([B], [*names(c), B], self._keeps(say, c, given, str(model[N]), B))) is None:
            raise InternalError(f"z3 gave two answers about the windows of {say.family}")
        return wider[B] - self.factor * model[N] - self.step

    def start(self, j: int) -> int:
        """N_j."""
        if self.factor == 1:
            return j * self.step
        if j * (self.factor.bit_length() - 1) > MAX_BITS:
            raise Undecided(
                f"the windows of this family grow geometrically, and number {j:,} lies past 2^{MAX_BITS:,}"
            )
        return int(self.step * (self.factor**j - 1) // (self.factor - 1))

    def first(self, S: Points, at_least: int = 0) -> int:
        """The first window that starts at or above the height of S, and `at_least`."""
        height = max(at_least, *(sum(self.space.H.locate(x)) for x in S))
        if self.factor == 1:
            return -(-height // self.step)
        return next(j for j in count() if self.start(j) >= height)

    def _concept(self, S: Points, j: int) -> Region:
        say = Sentences(self.space.H)
        c, ends = say.concept(), (str(self.start(j)), str(self.start(j + 1)))
        if (
            model := smt.solve(names(c), self._keeps(say, c, say.points(self.space.basis(S)), *ends))
        ) is None:
            raise InternalError(f"z3 gave two answers about window {j} of {say.family}")
        return self.space.region(say.read_concept(c, model))


windows_of = lru_cache(16)(Windows)


def rivals(space: FamilySpace, S: Points) -> list[Region]:
    """Where `nonuniform` fails at S: finitely many concepts of H_S such that every other one has points
    outside one of them that no window holds. Each round rules out a profile, so the rounds end."""
    say, found = Sentences(space.H), list[Member]()
    given, c, x, N, B = say.points(S), say.concept(), say.point(), say.number(), say.number()
    model = smt.least([N], [N], negate(served(say, "nonuniform", given, N)))

    def keeps(c: Terms, d: Terms) -> str:
        return never(x, say.has(c, x), negate(say.has(d, x)), negate(say.window(x, N, B)))

    while model is not None:
        N = str(model.get(N, N))
        close = smt.solve([*names(c), B], say.fits(c, given), *(keeps(c, say.concept(d)) for d in found))
        if close is None:
            return list(map(space.region, found))
        escapes = never([B], keeps(say.concept(say.read_concept(c, close)), c))
        if (model := smt.least(names(c), names(c), say.fits(c, given), escapes)) is not None:
            found.append(say.read_concept(c, model))
    raise InternalError(f"z3 gave two answers about `nonuniform` at {set(S)} in {space.H}")
