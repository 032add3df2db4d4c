"""Small groups of renamings and flips.

The points are laid out in rings. The first generator turns them all. Others multiply or reflect within the rings,
pass from one ring to the next, or flip.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from math import gcd

from cexsearch.model.classes import mask_of
from cexsearch.model.moves import Move, group_of

MAX_ORDER = 200
MAX_RINGS = 16
#: The most choices that the generators of one group make.
MAX_CHOICES = 4
#: The positions in each ring that a generator flips.
FLIP_NONE, FLIP_FIRST, FLIP_ALTERNATE, FLIP_ALL = slice(0), slice(1), slice(None, None, 2), slice(None)

Rings = list[list[int]]


def ring_groups(n: int, free: list[int], flips: bool = False) -> Iterator[list[Move]]:
    """The generators of groups that move only the free points, plain ones first."""
    layouts = [rings for longest in range(len(free), 0, -1) for rings in _layouts(free, longest, longest)]
    for cost in range(1, 2 * MAX_RINGS):
        for rings in layouts:
            # Unequal rings, and each choice that a generator makes, count against a group.
            choices = cost - len(rings) // 2 - len({len(ring) for ring in rings})
            if 0 <= choices <= MAX_CHOICES:
                yield from _generating_sets(n, rings, choices, flips)


def distinct(generating_sets: Iterable[list[Move]]) -> Iterator[tuple[list[Move], int]]:
    """Those of small groups, each with the order, and no two with the same cycle structure."""
    met = set()
    for moves in generating_sets:
        group = group_of(moves, MAX_ORDER + 1)
        if (
            1 < len(group) <= MAX_ORDER
            and (shape := frozenset(Counter(map(_cycles, group)).items())) not in met
        ):
            met.add(shape)
            yield moves, len(group)


def most_alike(n: int, swaps: list[Move]) -> list[int]:
    """The most points that these swaps exchange."""
    kinds = ([x, *(move.images[x] for move in swaps if move.images[x] > x)] for x in range(n))
    return max(kinds, key=len)


def _layouts(points: list[int], length: int, longest: int, rings: int = MAX_RINGS) -> Iterator[Rings]:
    """A ring of this length, and then rings no longer than it whose lengths divide `longest`."""
    first, rest = points[:length], points[length:]
    if not rest:
        yield [first]
    for shorter in range(min(length, len(rest)), 0, -1):
        if (
            longest % shorter == 0
            and shorter * (rings - 1) >= len(rest)
            and (len(points) <= 16 or shorter in (1, length))
        ):
            yield from ([first, *others] for others in _layouts(rest, shorter, longest, rings - 1))


def _generating_sets(n: int, rings: Rings, choices: int, flips: bool) -> Iterator[list[Move]]:
    longest = len(rings[0])
    units = [k for k in range(1, max(2, longest)) if gcd(k, longest) == 1]
    styles = [FLIP_NONE, FLIP_ALL, FLIP_ALTERNATE] if flips else [FLIP_NONE]
    passing = (0, 1) if len(rings) > 1 else (0,)
    extras = []
    for factor, passes, turned, style in product(units, passing, (0, 1), styles):
        cost = [factor > 1, passes > 0, turned > 0, style != FLIP_NONE].count(True)
        if cost:  # the one move that makes no choice is the identity
            extras.append((cost, _move(n, rings, factor, passes, turned, style)))
    for twisted in (0, 1) if flips else (0,):
        turn = _move(n, rings, 1, False, len(rings), FLIP_FIRST if twisted else FLIP_NONE)
        for some in (chosen for k in range(3) for chosen in combinations(extras, k)):
            total = twisted + sum(cost for cost, _ in some)
            if len(some) == 2:  # a third generator is one more choice
                total += 1
            if total == choices:
                yield [turn, *(move for _, move in some)]


def _move(n: int, rings: Rings, factor: int, passes: int, turned: int, flipped: slice) -> Move:
    """Position i goes to factor·i, plus one in the first `turned` rings, and in the next ring if it `passes`."""
    images, alike = list(range(n)), sum(len(ring) == len(rings[0]) for ring in rings)
    for r, ring in enumerate(rings):
        target = rings[(r + passes) % alike] if r < alike else ring
        shift = 1 if r < turned else 0
        for i, x in enumerate(ring):
            images[x] = target[(factor * i + shift) % len(ring)]
    return Move(tuple(images), mask_of(x for ring in rings for x in ring[flipped]))


def _cycles(move: Move) -> tuple[tuple[int, int], ...]:
    """The length of each cycle, and whether a point comes back from it flipped."""
    left, cycles = set(range(len(move.images))), []
    while left:
        cycle = [left.pop()]
        while (x := move.images[cycle[-1]]) in left:
            left.remove(x)
            cycle.append(x)
        cycles.append((len(cycle), (mask_of(cycle) & move.flips).bit_count() % 2))
    return tuple(sorted(cycles))
