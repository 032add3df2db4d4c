"""Keeping a symmetry while a witness is made small: whole orbits are dropped first, and single concepts last."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from cexsearch.model.automorphisms import Cells
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.model.permutations import Budget, orbits
from cexsearch.model.structure import STEPS, is_small, plain_group
from cexsearch.model.words import Kind

#: So many concepts are read as they stand, and a symmetry is not worth one more of them.
FEW = 16
#: Past that, a symmetric witness may have this many times the concepts of the smallest that was met.
ALLOWANCE = 1.5
#: Up to this size the symmetry of a witness is not even looked for.
TINY = 4


class Stage(NamedTuple):
    masks: set[int]
    orbits: int


def ever_finer_orbits(current: Callable[[], ConceptClass], kind: Kind) -> Iterator[list[list[int]]]:
    """Those of the whole group of the class, flips included; and then, of what is left, those of one rotation."""
    met = set()
    with suppress(Undecided):
        for generators in (None, 1):
            if len(H := current()) <= TINY or not is_small(H):
                return
            k = kind.cells_per_point
            cells = Cells.of(H, flips=True) if kind.is_binary else Cells(H, H.points // k, k, relabels=True)
            masks = dict(zip(cells.rows, H.masks, strict=True))
            found = orbits(cells.rows, plain_group(cells, Budget(STEPS)).generators[:generators])
            if len(found) == len(H):
                return
            if (key := (len(H), len(found))) not in met:
                met.add(key)
                yield [[masks[row] for row in orbit] for orbit in found]


def easiest_to_read(stages: list[Stage], smallest: set[int]) -> set[int]:
    most = len(smallest) if len(smallest) <= FEW else ALLOWANCE * len(smallest)
    fitting = [stage for stage in stages if len(stage.masks) <= most]
    return min([Stage(smallest, len(smallest)), *fitting], key=lambda stage: stage.orbits).masks
