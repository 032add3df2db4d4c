"""The renaming, and the flips, under which a class is easiest to read.

Its factors come one after another. A named class takes its own form. Any other is flipped so that as many of its
symmetries as possible need no flips, and is renamed so that one of them turns rings of consecutive points.
"""

from cexsearch.model.automorphisms import Cells, group
from cexsearch.model.classes import ConceptClass, mask_of, points_of
from cexsearch.model.disguises import factors, side_by_side, unmask
from cexsearch.model.moves import Move, orbit
from cexsearch.model.operators import flip, trace
from cexsearch.model.permutations import Budget, Permutation, cycles, inverse, on_points
from cexsearch.model.structure import STEPS, plain_group

#: On this many points, every set of them is tried as the one to flip.
ALL_FLIPS = 12
#: On more, the images of a set are counted only this far.
MAX_IMAGES = 64


def plainest(H: ConceptClass, flips: bool) -> Move:
    """Raises `Undecided` if that takes too long to find."""
    budget = Budget(2 * STEPS)
    parts = factors(H.masks, H.points, 1, budget)
    maps = [_from_its_plainest(trace(H, frozenset(part)), flips, budget) for part in parts]
    return as_move(inverse(side_by_side(parts, maps)))


def as_move(images: Permutation) -> Move:
    """From a map of the cells 2x + label."""
    return Move(on_points(images, 2), mask_of(cell // 2 for cell in images[::2] if cell % 2))


def _from_its_plainest(H: ConceptClass, flips: bool, budget: Budget) -> Permutation:
    if disguise := unmask(H, flips, budget):
        return disguise.images
    flipped = frozenset(points_of(_centre(H, budget)) if flips else ())
    order = _in_rings(flip(H, flipped), budget)
    return tuple(2 * x + (label ^ (x in flipped)) for x in order for label in (0, 1))


def _centre(H: ConceptClass, budget: Budget) -> int:
    """Once a set c is flipped, the symmetries that fixed c are plain renamings. So it is a set with the fewest
    images, and of those the one that leaves the fewest 1s."""
    degrees = [sum(x in h for h in H) for x in range(H.points)]
    majority = mask_of(x for x, degree in enumerate(degrees) if 2 * degree > len(H))
    if not (moves := [as_move(images) for images in group(Cells.of(H, True), budget).generators]):
        return majority
    tried, limit = ([0, majority, *H.masks], MAX_IMAGES)
    if H.points <= ALL_FLIPS:
        tried, limit = list(range(1 << H.points)), 1 << H.points
    ranks, met = {}, set[int]()
    for c in tried:
        if c not in met:
            met.update(images := orbit(c, moves, lambda c, move: move.concept(c), limit))
            budget.spend(len(images) * len(moves) * H.points)
            ranks[c] = len(images), sum(len(H) - 2 * degrees[x] for x in points_of(c))
    return min(ranks, key=ranks.__getitem__)


def _in_rings(H: ConceptClass, budget: Budget) -> list[int]:
    """The points along the cycles of one symmetry: long cycles first, and then those in most concepts."""
    generators = plain_group(Cells.of(H, False), budget).generators
    rings = cycles(generators[0] if generators else tuple(range(H.points)))
    rings.sort(key=lambda ring: (-len(ring), -sum(ring[0] in h for h in H)))
    return [x for ring in rings for x in ring]
