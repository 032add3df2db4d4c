"""The factors of a class, and the named classes that they are in disguise."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from cexsearch.model.automorphisms import Cells, isomorphism
from cexsearch.model.classes import ConceptClass, mask_of
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.permutations import Budget, Permutation, on_cells


def factors(masks: Sequence[int], points: int, width: int, budget: Budget) -> list[list[int]]:
    """The points of each factor, for a class of sets of cells. No factor is a product itself, except that the
    points that are free of all others make one, and so do the constant points. The largest comes first."""

    def patterns(part: list[int]) -> int:
        budget.spend(len(masks) + 2 * len(part))
        window = mask_of(width * x + y for x in part for y in range(width))
        return len({h & window for h in masks})

    # With one more point, each factor of the trace so far either stays a factor or joins that point.
    parts: list[list[int]] = []
    for x in range(points):
        so_far, joined, apart = list(range(x + 1)), [x], []
        whole = patterns(so_far)
        for part in parts:
            if patterns(part) * patterns(sorted(set(so_far).difference(part))) == whole:
                apart.append(part)
            else:
                joined += part
        parts = [*apart, sorted(joined)]
    single = [part[0] for part in parts if len(part) == 1]
    constant = [x for x in single if patterns([x]) == 1]
    free = [x for x in single if x not in constant]
    wider = sorted((part for part in parts if len(part) > 1), key=lambda part: (-len(part), part))
    return [part for part in (*wider, free, constant) if part]


class Disguise(NamedTuple):
    #: A class expression of the query language.
    name: str
    #: The map of the cells 2x + label that takes the named class to this one.
    images: Permutation


def unmask(H: ConceptClass, flips: bool, budget: Budget) -> Disguise | None:
    """The named class of which H is a renaming or, failing that and with `flips`, a renaming with flips."""
    named = {_call(name, args): CONSTRUCTIONS[name](*args) for name, args in _lookalikes(H.points, len(H))}
    for flipping in (False, True) if flips else (False,):
        for name, C in named.items():
            if images := isomorphism(Cells.of(C, flipping), Cells.of(H, flipping), budget):
                return Disguise(name, images if flipping else on_cells(images, 2))
    return None


def _call(name: str, args: tuple[int, ...]) -> str:
    return f"{name}({', '.join(map(str, args))})" if args else name


def _lookalikes(n: int, size: int) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The named classes with so many points and concepts, and their arguments."""
    if size == 2**n:
        yield "cube", (n,)
        return
    if size == n > 1:
        yield "singletons", (n,)
    if size == n + 1:
        yield "thresholds", (n,)
    if size == comb(n + 1, 2) + 1:
        yield "intervals", (n,)
    radius, ball = 0, 1
    while ball < size:
        radius += 1
        ball += comb(n, radius)
    if ball == size:
        yield "hamming_ball", (n, radius)
    if (n, size) == (5, 10):
        yield "warmuth", ()
    if (n, size) == (12, 100):
        yield "chen_cheng_tang", ()


def side_by_side(parts: Sequence[Sequence[int]], maps: Sequence[Permutation]) -> Permutation:
    """The map of cells that takes a product to the class, from those that take each factor to the trace on its part."""
    return tuple(
        2 * part[image // 2] + image % 2 for part, images in zip(parts, maps, strict=True) for image in images
    )
