"""Theorem 4: a class with a computable asymptotic ERM, whose exact ERM would decide the range of f."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import isqrt

from cexsearch.cpac.samples import Learner, Sample, examples, gains, natural, support
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError

MAX_BLOCK = 1_000_000
MAX_INPUTS = 1_000_000
MAX_LISTED_BLOCKS = 200


def block(k: int) -> range:
    """I_k, the k-th run of k even numbers: {2}, {4, 6}, {8, 10, 12}, ..."""
    k = natural(k, "the number of a block", 1)
    return range(k * (k - 1) + 2, k * (k + 1) + 2, 2)


def _block_of(x: int) -> int:
    """The k whose block holds a positive even x."""
    return (isqrt(4 * x - 7) + 1) // 2


def _listed(k: int) -> Concept:
    if k > MAX_BLOCK:
        raise InputError(
            f"blocks of up to {MAX_BLOCK:,} points can be listed; use smaller points or values of f"
        )
    return frozenset(block(k))


def in_range(k: int, erm: Learner) -> bool:
    """Whether f takes the value k, decided by one call to an exact ERM of its block class.

    Only a hypothesis h_a with f(a) = k holds all of the block I_k.
    """
    points = _listed(natural(k, "k", 1))
    return points <= support(erm([(x, 1) for x in sorted(points)]))


class BlockClass:
    """Each block less any one point, and for each a = 0, 1, ... the block I_f(a) with the odd point 2a + 1.

    f must be injective, with values from 1 up. This is checked on the values that are computed.
    """

    def __init__(self, f: Callable[[int], int]) -> None:
        self._function = f
        self._inputs: dict[int, int] = {}

    def _f(self, a: int) -> int:
        k = natural(self._function(a), f"f({a})", 1)
        if self._inputs.setdefault(k, a) != a:
            raise InputError(f"f must be injective, but f({self._inputs[k]}) = f({a}) = {k}")
        return k

    def hypothesis(self, a: int) -> Concept:
        """h_a."""
        a = natural(a, "a")
        return _listed(self._f(a)) | {2 * a + 1}

    def __contains__(self, h: Iterable[int]) -> bool:
        """Membership, with at most one call to f. The empty set is I_1 less its point, so it belongs."""
        held = support(h)
        odd = [x for x in held if x % 2]
        even = held.difference(odd)
        if not even or 0 in even:
            return not held
        k = _block_of(min(even))
        if _block_of(max(even)) != k:
            return False
        if not odd:
            return len(even) == k - 1
        return len(odd) == 1 and len(even) == k and self._f(odd[0] // 2) == k

    def finite_part(self, blocks: int, inputs: int) -> ConceptClass:
        """The hypotheses on the first so many blocks, leaving out each h_a with a >= `inputs`."""
        if natural(blocks, "blocks", 1) > MAX_LISTED_BLOCKS:
            raise InputError(f"at most {MAX_LISTED_BLOCKS} blocks can be listed, not {blocks}")
        whole = [self.hypothesis(a) for a in self._first(inputs) if self._f(a) <= blocks]
        return ConceptClass([*(_listed(k) - {x} for k in range(1, blocks + 1) for x in block(k)), *whole])

    def asymptotic_erm(self, sample: Sample) -> Concept:
        """The best hypothesis, leaving out each h_a with a above the sample's size m and its largest point.

        Its error exceeds the least by at most 1 / min(f(a) for a > m), which tends to 0 as f is injective.
        """
        pairs = examples(sample)
        reach = max([len(pairs), *(x for x, _ in pairs)])
        return self._best(gains(pairs), self._first(reach + 1))

    def exact_erm(self, inverse: Callable[[int], int | None]) -> Callable[[Sample], Concept]:
        """An exact ERM, given an oracle for the a with f(a) = k, which answers None if there is none."""

        def learn(sample: Sample) -> Concept:
            saved = gains(sample)
            inputs = {x // 2 for x in saved if x % 2}
            for k in self._by_block(saved):
                if (a := inverse(k)) is not None:
                    if self._f(a := natural(a, f"inverse({k})")) != k:
                        raise InputError(f"inverse({k}) is {a}, but f({a}) is not {k}")
                    inputs.add(a)
            return self._best(saved, sorted(inputs))

        return learn

    @staticmethod
    def _first(inputs: int) -> range:
        if natural(inputs, "inputs") > MAX_INPUTS:
            raise InputError(f"this needs more than {MAX_INPUTS:,} values of f; use fewer or smaller points")
        return range(inputs)

    @staticmethod
    def _by_block(saved: Counter[int]) -> Counter[int]:
        """The gain from each whole block that the sample meets."""
        totals: Counter[int] = Counter()
        for x, gain in saved.items():
            if x > 0 and x % 2 == 0:
                totals[_block_of(x)] += gain
        return totals

    def _best(self, saved: Counter[int], inputs: Iterable[int]) -> Concept:
        """The best of all the blocks less a point, and of h_a for the given a."""
        totals = self._by_block(saved)
        best: Concept = frozenset()
        most = 0
        for k, total in totals.items():
            dropped = min(points := _listed(k), key=lambda x: (saved[x], x))
            if total - saved[dropped] > most:
                best, most = points - {dropped}, total - saved[dropped]
        gain, a = max(((totals[self._f(a)] + saved[2 * a + 1], a) for a in inputs), default=(0, 0))
        return self.hypothesis(a) if gain > most else best
