"""Theorem 5: a decidable class of Littlestone dimension at most 1 that defeats each of some programs."""

from collections.abc import Callable, Generator, Iterable
from itertools import accumulate, compress
from math import isqrt
from typing import Any, NamedTuple

from cexsearch.cpac.samples import Points, bits, natural, support
from cexsearch.cpac.witnesses import Refutation
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError, Undecided

#: A generator function that yields once for each step and returns its answer. A plain function takes 0 steps.
Program = Callable[[Points], Any]

MAX_STEPS = 10_000_000
MAX_K = 10_000


class _Halt(NamedTuple):
    steps: int
    output: Any


def _pair(e: int, s: int) -> int:
    """Cantor's bijection from pairs to numbers."""
    return (e + s) * (e + s + 1) // 2 + s


def _unpair(code: int) -> tuple[int, int]:
    total = (isqrt(8 * code + 1) - 1) // 2
    s = code - _pair(total, 0)
    return total - s, s


class DiagonalClass:
    """The class built from (program, k) pairs, each a would-be k-witness that need not halt.

    Program e owns a block of k + 1 even numbers. If on that block it halts after s steps with k + 1 bits,
    the class has a hypothesis that labels the block by those bits, and holds an odd number that encodes
    (e, s). The supports are disjoint, so `ldim` is at most 1.
    """

    def __init__(self, programs: Iterable[tuple[Program, int]]) -> None:
        try:
            pairs = [(program, k) for program, k in programs]
        except (TypeError, ValueError):
            raise InputError("the programs are a list of (function, k) pairs") from None
        if any(not callable(program) or natural(k, "k") > MAX_K for program, k in pairs):
            raise InputError(f"each program is a function, with a k of at most {MAX_K:,}")
        self.programs = [program for program, _ in pairs]
        self._starts = list(accumulate((2 * (int(k) + 1) for _, k in pairs), initial=0))

    def block(self, e: int) -> Points:
        """The tuple on which program e is run."""
        if natural(e, "e") >= len(self.programs):
            raise InputError(
                f"there are {len(self.programs)} programs, numbered from 0, so none is number {e}"
            )
        return tuple(range(self._starts[e], self._starts[e + 1], 2))

    def _run(self, e: int, steps: int) -> _Halt | None:
        """None if program e is still running after so many steps."""
        points = self.block(e)
        run = self.programs[e](points)
        if not isinstance(run, Generator):
            return _Halt(0, run)
        for taken in range(min(natural(steps, "steps"), MAX_STEPS) + 1):
            try:
                next(run)
            except StopIteration as stop:
                return _Halt(taken, stop.value)
        if steps > MAX_STEPS:
            raise Undecided(f"program {e} is still running after {MAX_STEPS:,} steps, the limit")
        return None

    def _hypothesis(self, e: int, halt: _Halt | None) -> Concept | None:
        points = self.block(e)
        if halt is None or (word := bits(halt.output, len(points))) is None:
            return None
        return frozenset([*compress(points, word), 2 * _pair(e, halt.steps) + 1])

    def __contains__(self, h: Iterable[int]) -> bool:
        """Membership. The odd point says which program to run and for how long, so no loop can stall it."""
        held = support(h)
        odd = [x for x in held if x % 2]
        if len(odd) != 1:
            return False
        e, s = _unpair(odd[0] // 2)
        if e >= len(self.programs) or not held <= {*odd, *self.block(e)}:
            return False
        return held == self._hypothesis(e, self._run(e, s))

    def defeat(self, e: int, steps: int = 100_000) -> Refutation | None:
        """The hypothesis that shows program e to be no witness for this class.

        None if its answer is not k + 1 bits, which also makes it no witness. Undecided if it has not halted.
        """
        if (halt := self._run(e, steps)) is None:
            raise Undecided(f"program {e} is still running after {steps:,} steps; allow it more")
        h = self._hypothesis(e, halt)
        return None if h is None else Refutation(self.block(e), h)

    def hypotheses(self, steps: int) -> list[Concept]:
        """The hypotheses of the programs that halt within so many steps."""
        found = (self._hypothesis(e, self._run(e, steps)) for e in range(len(self.programs)))
        return [h for h in found if h is not None]

    def finite_part(self, steps: int) -> ConceptClass:
        """The same hypotheses as a class on the points that they use, which `point_names` gives."""
        if not (found := self.hypotheses(steps)):
            raise InputError(f"no program gives a pattern within {steps:,} steps; allow more")
        point = {x: i for i, x in enumerate(sorted(frozenset().union(*found)))}
        return ConceptClass(([point[x] for x in h] for h in found), point_names=list(map(str, point)))
