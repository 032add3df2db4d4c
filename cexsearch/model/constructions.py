"""Named classes and constructions.

Each entry of `CONSTRUCTIONS` is a name in the query language. Its signature gives the parameters,
and the first line of its docstring is its documentation.
"""

from collections.abc import Callable, Iterable
from itertools import chain, combinations
from math import comb

from cexsearch.model.classes import MAX_POINTS, ConceptClass
from cexsearch.model.errors import InputError

MAX_CONCEPTS = 2**17
MAX_ONES = 5_000_000  # the sizes of the concepts, added up


def _check_points(name: str, n: int) -> None:
    if not 1 <= n <= MAX_POINTS:
        raise InputError(f"{name} needs from 1 to {MAX_POINTS:,} points; change its first argument")


def _check_size(call: str, concepts: int, ones: int) -> None:
    if concepts > MAX_CONCEPTS or ones > MAX_ONES:
        raise InputError(
            f"{call} is too large: a construction may have {MAX_CONCEPTS:,} concepts, whose sizes "
            f"add up to {MAX_ONES:,}; use smaller arguments"
        )


def _small_sets(call: str, n: int, r: int) -> ConceptClass:
    """The sets of at most r of n points, counted before any is built."""
    sizes = range(min(n, r) + 1)
    concepts = ones = 0
    for k in sizes:
        concepts += comb(n, k)
        ones += k * comb(n, k)
        _check_size(call, concepts, ones)
    return ConceptClass(chain.from_iterable(combinations(range(n), k) for k in sizes), n)


def _rotations(n: int, generators: Iterable[set[int]]) -> ConceptClass:
    """The orbits of some concepts under the rotations of a cycle of n points."""
    return ConceptClass({frozenset((x + i) % n for x in h) for h in generators for i in range(n)}, n)


def cube(n: int) -> ConceptClass:
    """All subsets of n points."""
    _check_points("cube", n)
    return _small_sets(f"cube({n})", n, n)


def singletons(n: int) -> ConceptClass:
    """The n concepts of exactly one point."""
    _check_points("singletons", n)
    _check_size(f"singletons({n})", n, n)
    return ConceptClass(({x} for x in range(n)), n)


def thresholds(n: int) -> ConceptClass:
    """The n + 1 initial segments of n points, from the empty one to the whole line."""
    _check_points("thresholds", n)
    _check_size(f"thresholds({n})", n + 1, comb(n + 1, 2))
    return ConceptClass(map(range, range(n + 1)), n)


def intervals(n: int) -> ConceptClass:
    """The runs of consecutive points on a line of n, and the empty concept."""
    _check_points("intervals", n)
    _check_size(f"intervals({n})", comb(n + 1, 2) + 1, comb(n + 2, 3))
    return ConceptClass([(), *(range(a, b) for a, b in combinations(range(n + 1), 2))], n)


def hamming_ball(n: int, r: int) -> ConceptClass:
    """The sets of at most r of n points."""
    _check_points("hamming_ball", n)
    if r < 0:
        raise InputError("the radius of hamming_ball must be at least 0")
    return _small_sets(f"hamming_ball({n}, {min(n, r)})", n, r)


def warmuth() -> ConceptClass:
    """Warmuth's class: 10 concepts on 5 points, with vc 2 and rtd 3.

    On a pentagon, the diagonals and their complements. See Doliwa, Fan, Simon and Zilles,
    "Recursive teaching dimension, VC-dimension and sample compression" (JMLR 2014).
    """
    return _rotations(5, [{0, 2}, {0, 1, 2}])


def chen_cheng_tang() -> ConceptClass:
    """Chen, Cheng and Tang's class: 100 concepts on 12 points, with vc 3 and rtd 5.

    Nine orbits of the rotations of a 12-cycle. See Chen, Cheng and Tang, "On the recursive
    teaching dimension of VC classes" (NeurIPS 2016).
    """
    generators = [
        {0, 2, 4, 6},
        {0, 1, 2, 4, 6},
        {0, 1, 3, 5, 7},
        {0, 1, 2, 4, 6, 8},
        {0, 1, 2, 4, 6, 10},
        {0, 1, 3, 5, 7, 9},
        {0, 1, 2, 4, 6, 9, 10},
        {0, 1, 2, 4, 5, 6, 8, 10},
        {0, 1, 2, 4, 5, 6, 8, 9, 10},
    ]
    return _rotations(12, generators)


def product(A: ConceptClass, B: ConceptClass) -> ConceptClass:
    """Every union of a concept of A with one of B, with B's points placed after A's."""
    ones = len(B) * sum(map(len, A)) + len(A) * sum(map(len, B))
    _check_size(f"the product of {len(A):,} and {len(B):,} concepts", len(A) * len(B), ones)
    shifted = [{A.points + x for x in b} for b in B]
    return ConceptClass((a | b for a in A for b in shifted), A.points + B.points)


_ALL: list[Callable[..., ConceptClass]] = [
    cube,
    singletons,
    thresholds,
    intervals,
    hamming_ball,
    warmuth,
    chen_cheng_tang,
    product,
]
CONSTRUCTIONS: dict[str, Callable[..., ConceptClass]] = {build.__name__: build for build in _ALL}
