"""What a class is made of: its symmetry, its factors and its name, as results hold them (docs/structure.md)."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache, reduce
from typing import Any

from cexsearch.model.automorphisms import Cells, Group, group, isomorphism
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.disguises import factors, side_by_side, unmask
from cexsearch.model.errors import Undecided
from cexsearch.model.operators import trace
from cexsearch.model.permutations import (
    Budget,
    Permutation,
    Subgroup,
    cycles,
    on_cells,
    on_points,
    orbits,
    sample,
    then,
    turning,
)
from cexsearch.model.words import FiniteClass, WordClass

#: A larger class is not looked at: its points, and the entries of its matrix.
MAX_POINTS, MAX_ENTRIES = 256, 25_000
#: The steps for each of the two groups, and for the factors. A million take about a twentieth of a second.
STEPS = 1_500_000
#: The steps for trading the generators that were found for fewer and plainer ones.
TIDYING = 150_000


def is_small(H: FiniteClass) -> bool:
    cells = H.points * (H.labels if isinstance(H, WordClass) else 1)
    return cells <= MAX_POINTS and H.points * len(H) <= MAX_ENTRIES


def structure_of(H: object) -> dict[str, Any]:
    """A part that takes too long is left out. For a large or infinite class, that is all of them."""
    return deepcopy(_structure(H)) if isinstance(H, ConceptClass | WordClass) and is_small(H) else {}


@lru_cache(maxsize=256)
def _structure(H: FiniteClass) -> dict[str, Any]:
    found: dict[str, Any] = {}
    with suppress(Undecided):
        plain, budget = cells_of(H, False), Budget(STEPS)
        renamings = plain_group(plain, budget)
        found["renamings"] = _described(H, plain, renamings)
        cells = cells_of(H, True)
        if (STEPS - budget.left) / plain.bulk * cells.bulk < STEPS:  # as many rounds again, with more cells
            liked = [on_cells(images, cells.width // plain.width) for images in renamings.generators]
            found["with_flips"] = _described(H, cells, plain_group(cells, Budget(STEPS), liked))
    with suppress(Undecided):
        found |= _as_a_product(H, Budget(STEPS))
    return found


def are_alike(A: object, B: object) -> bool:
    """Whether it can be seen quickly that one is the other, renamed and flipped."""
    if not (isinstance(A, FiniteClass) and isinstance(B, FiniteClass) and is_small(A) and is_small(B)):
        return False
    first, second = cells_of(A, True), cells_of(B, True)
    if (first.points, first.width, len(A)) != (second.points, second.width, len(B)):
        return False
    with suppress(Undecided):
        return isomorphism(first, second, Budget(2 * STEPS)) is not None
    return False


def cells_of(H: FiniteClass, flips: bool) -> Cells:
    """For words, to flip is to permute the labels of a point."""
    if isinstance(H, ConceptClass):
        return Cells.of(H, flips)
    return Cells(map(H.kind.cells, H.words), H.points, H.labels, relabels=flips)


def plain_group(cells: Cells, budget: Budget, liked: Sequence[Permutation] = ()) -> Group:
    """Its first generator has as few cycles as can be found, and the others move little. `liked` has members that
    are worth a try."""
    found = group(cells, budget)
    if found.order <= 2:
        return found
    members, width = [*liked, *sample(found.generators)], cells.width
    first = min(members, key=lambda images: _roundness(images, width))
    lengths = sorted(map(len, cycles(on_points(first, width))), reverse=True)
    if cells.is_carried_to(cells, rotation := on_cells(turning(lengths), width)):
        members.append(rotation)
    first = min([*members, *_powers(first)], key=lambda images: _roundness(images, width))
    subgroup, chosen = Subgroup(found.base, len(first), Budget(TIDYING)), []
    with suppress(Undecided):
        for images in [first, *sorted(members, key=lambda images: _unrest(images, width))]:
            if images not in subgroup:
                subgroup.add(images)
                chosen.append(images)
            if subgroup.order == found.order:
                return found._replace(generators=chosen)
    return found


def _powers(images: Permutation) -> list[Permutation]:
    powers = [images]
    for _ in range(max(map(len, cycles(images))) - 2):
        powers.append(then(powers[-1], images))
    return powers


def _relabelled(images: Permutation, width: int) -> int:
    return sum([image % width != cell % width for cell, image in enumerate(images)])


def _roundness(images: Permutation, width: int) -> tuple[int, ...]:
    """Less is plainer: few cycles, a long one, few flips, and points that go to the next."""
    points = on_points(images, width)
    lengths = list(map(len, cycles(points)))
    out_of_step = sum([image != x + 1 for x, image in enumerate(points)])
    return len(lengths), -max(lengths), _relabelled(images, width), out_of_step


def _unrest(images: Permutation, width: int) -> tuple[int, ...]:
    """Less is plainer: few cells move, and not far."""
    distances = [abs(image - cell) for cell, image in enumerate(images) if image != cell]
    return len(distances), _relabelled(images, width), sum(distances)


def _described(H: FiniteClass, cells: Cells, symmetries: Group) -> dict[str, Any]:
    def entry(row: Concept) -> dict[str, Any]:
        if isinstance(H, WordClass):
            return {"word": list(H.kind.word(row, H.points))}
        return {"concept": sorted(row if cells.width == 1 else [cell // 2 for cell in row if cell % 2])}

    # A concept with few points stands for its orbit.
    rows = cells.rows
    if isinstance(H, ConceptClass):
        rows = tuple(row for _, row in sorted(zip(H, rows, strict=True), key=lambda pair: len(pair[0])))
    return {
        "order": symmetries.order,
        "generators": [move_text(images, cells.width) for images in symmetries.generators],
        "orbits": [entry(orbit[0]) | {"size": len(orbit)} for orbit in orbits(rows, symmetries.generators)],
    }


def move_text(images: Permutation, width: int) -> str:
    """As `--group` reads it: the cycles of the points, and then the points that are flipped. Past two labels, each
    point whose labels are then permuted has their cycles. The identity is the empty text."""
    points = on_points(images, width)
    relabelled = {
        image: _cycles_text(tuple(cell % width for cell in images[width * x : width * (x + 1)]))
        for x, image in enumerate(points)
    }
    changed = sorted(x for x, text in relabelled.items() if text)
    if not changed:
        flips = ""
    elif width > 2:
        flips = "labels " + ", ".join(f"{relabelled[x]} at {x}" for x in changed)
    elif len(changed) == len(points) > 1:
        flips = "flip all"
    else:
        flips = "flip " + " ".join(map(str, changed))
    return f"{_cycles_text(points)} {flips}".strip()


def _cycles_text(images: Permutation) -> str:
    return "".join(f"({' '.join(map(str, cycle))})" for cycle in cycles(images) if len(cycle) > 1)


def _as_a_product(H: FiniteClass, budget: Budget) -> dict[str, Any]:
    if isinstance(H, WordClass):
        parts = factors(H.cells.masks, H.points, H.labels, budget)
        sizes = (len({tuple(word[x] for x in part) for word in H}) for part in parts)
        return {"factors": [{"points": part, "size": size} for part, size in zip(parts, sizes, strict=True)]}
    parts = factors(H.masks, H.points, 1, budget)
    traces = [trace(H, frozenset(part)) for part in parts]
    found = [{"points": part, "size": len(T)} for part, T in zip(parts, traces, strict=True)]
    disguises = []
    for factor, T in zip(found, traces, strict=True):
        with suppress(Undecided):
            if disguise := unmask(T, True, budget):
                factor["name"] = disguise.name
                disguises.append(disguise)
    if len(disguises) < len(parts):
        return {"factors": found}
    name = reduce(lambda a, b: f"product({a}, {b})", (disguise.name for disguise in disguises))
    images = side_by_side(parts, [disguise.images for disguise in disguises])
    return {"factors": found, "name": name, "disguise": move_text(images, 2)}
