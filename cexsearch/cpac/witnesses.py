"""Witnesses of VC dimension (Definition 5): for each increasing (k + 1)-tuple, a pattern that is missing."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from cexsearch.cpac.samples import Pattern, Points, Witness, ask, check_tuples, natural, showing, support
from cexsearch.infinite.check import families
from cexsearch.infinite.check.automata import BUDGET
from cexsearch.infinite.check.dimensions import labelled
from cexsearch.infinite.check.sentences import Sentences
from cexsearch.infinite.smt import decide
from cexsearch.measure import measured
from cexsearch.model.classes import Concept, ConceptClass, mask_of
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family

LISTED_POINTS = 64  # a family's traces below this are listed once, which beats asking about each tuple


class Refutation(NamedTuple):
    """A concept that shows, on these points, the very pattern that the witness called missing."""

    points: Points
    concept: Concept


def increasing(points: Iterable[int], length: int) -> Points:
    checked = tuple(natural(x, "a point") for x in points)
    if len(checked) != length or sorted(set(checked)) != list(checked):
        raise InputError(f"this witness takes {length} increasing points, not {checked}")
    return checked


def _on_naturals(family: Family) -> Family:
    if family.dimension != 1 or not family.is_plain:
        raise InputError("a witness speaks of natural numbers; truncate any other family first")
    return family


def _holders(concepts: tuple[Concept, ...]) -> Callable[[Points, Pattern], int]:
    """A function that gives the concepts which show a pattern on some points, as a mask."""
    column = cache(lambda x: mask_of(i for i, h in enumerate(concepts) if x in h))
    everyone = (1 << len(concepts)) - 1
    return lambda points, pattern: showing(column, everyone, points, pattern)


def _occurs_in(family: Family) -> Callable[[Points, Pattern], int]:
    """A function that says whether some concept of the family shows a pattern on some points."""
    try:
        listed = _holders(families.truncate(family, LISTED_POINTS).concepts)
    except InputError:  # too many traces
        listed = None

    def occurs(points: Points, pattern: Pattern) -> int:
        if listed and points[-1] < LISTED_POINTS:
            return listed(points, pattern)
        labels = [((x,), bool(label)) for x, label in zip(points, pattern, strict=True)]
        return labelled(Sentences(family, BUDGET), labels).satisfiable

    return occurs


def witness_or_shatter(H: ConceptClass | Family, k: int) -> Witness | Concept:
    """A k-witness if `vc` is at most k, and otherwise a shattered set of k + 1 points, as a frozenset.

    The witness gives the first missing pattern in dictionary order. It is defined on all of N: the concepts
    of a finite class hold no point beyond its own.
    """
    k = natural(k, "k")
    if isinstance(H, Family):
        vc, _ = decide.checked(_on_naturals(H), "vc")
    elif isinstance(H, ConceptClass):
        vc = measured("vc", H)
    else:
        raise InputError(f"expected a ConceptClass or a Family, not {H!r:.60}")
    if vc.value > k:
        if "shattered" not in vc.certificate:
            raise Undecided(f"vc is {vc.value}, but the solver found no shattered set to show for it")
        return frozenset(sorted(vc.certificate["shattered"])[: k + 1])
    occurs = _occurs_in(H) if isinstance(H, Family) else _holders(H.concepts)

    def w(points: Points) -> Pattern:
        points = increasing(points, k + 1)
        return next(pattern for pattern in product((0, 1), repeat=k + 1) if not occurs(points, pattern))

    return w


def refute_witness(
    w: Witness, k: int, H: Family | Iterable[Iterable[int]], *, below: int | None = None
) -> Refutation | None:
    """A tuple of points below the bound and a concept that refute w, or None if there are none.

    H is a class, a family or a finite list of supports. None says nothing about larger points. A family needs
    a bound, and its concept is given by its points below it; otherwise the bound defaults to H's own points.
    """
    k = natural(k, "k")
    if isinstance(H, Family):
        below = natural(below, "for a family, `below`", 1)
        H = families.truncate(_on_naturals(H), below)
    concepts = tuple(map(support, H))
    if below is None:
        below = H.points if isinstance(H, ConceptClass) else max(frozenset().union(*concepts), default=0) + 1
    check_tuples(below := natural(below, "`below`"), k)
    holders = _holders(concepts)
    for points in combinations(range(below), k + 1) if k < below else ():
        if found := holders(points, ask(w, points)):
            return Refutation(points, concepts[found.bit_length() - 1])
    return None
