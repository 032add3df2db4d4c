"""Every class that satisfies a query, once each under an equivalence. This runs in a worker."""

from collections.abc import Iterator
from time import monotonic
from typing import Any

from cexsearch.encoders.formula import Formula
from cexsearch.encoders.symmetry import lex_leader
from cexsearch.encoders.universes import Listed
from cexsearch.language.needs import kind_asked
from cexsearch.language.tree import FALSE, Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.moves import Move, generators
from cexsearch.model.word_moves import label_swaps, point_swaps
from cexsearch.model.words import Kind, from_cells
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.canonical import MAX_TABLE_POINTS, Orbits, canonical, canonical_words
from cexsearch.search.declared import check_declared
from cexsearch.search.defined import check_defined, check_size
from cexsearch.search.solving import Solving, new_setting
from cexsearch.search.witness import accept, new_checker

#: The most moves, beyond the simple ones, that get lex-leader clauses because a copy slipped through.
EXTRA_MOVES = 60


def batches(query: Node, n: int, up_to: str, counting: bool) -> Iterator[Any]:
    """Lists of classes, or with `counting` their lengths, a few times a second."""
    n *= kind_asked(query).cells_per_point
    check_size(query, n)
    check_declared(query, [n])
    check_defined(query, n)
    batch: list[Any] = []
    sent = monotonic()
    for item in _checked(query, n, up_to, counting):
        batch.append(item)
        if monotonic() - sent > 0.05 or len(batch) >= 2000:
            yield sum(batch) if counting else batch
            batch, sent = [], monotonic()
    yield sum(batch) if counting else batch


def _checked(query: Node, n: int, up_to: str, counting: bool) -> Iterator[Any]:
    setting, checker = new_setting(), new_checker()
    simple = setting.facts.simple(query, n)
    invariance = Invariance(setting.facts, simple, n)
    kind = kind_asked(query)
    if simple == FALSE:
        return
    renames, flips = (all(map(invariance.allows, _generators(n, kind, each))) for each in (False, True))
    if (up_to == "renaming" and not renames) or (up_to == "flips" and not flips):
        fix = "renaming" if renames else "nothing"
        flipping = "flipping a point" if kind.is_binary else "permuting the labels of a point"
        why = flipping if renames else "renaming the points"
        raise InputError(
            f"{why} may change whether this query holds, so it cannot be counted up to {up_to}; use --up-to {fix}"
        )
    flips = flips and up_to != "renaming"
    solving = Solving(Formula(simple, n, setting, None))
    if kind.is_binary and renames and n <= MAX_TABLE_POINTS:
        orbits = Orbits(n, flips)
        found = _leaders(solving, orbits, flips)
    else:
        if up_to != "nothing":
            solving.formula.break_symmetry("concepts", flips)
        found, orbits = _distinct(solving, up_to, kind), None
    for masks in found:
        words = orbits.words(masks) if orbits and up_to == "nothing" else []
        for copy in map(orbits.masks, words) if orbits and words and not counting else [masks]:
            accept(checker.afresh(), query, H := ConceptClass.from_masks(copy, n))
            yield max(1, len(words)) if counting else from_cells(H, kind)


def _generators(n: int, kind: Kind, flips: bool) -> list[Move]:
    if kind.is_binary:
        return generators(n, flips)
    points, k = n // kind.labels, kind.labels
    return [*point_swaps(points, k), *(label_swaps(points, k, apart=True) if flips else ())]


def _models(solving: Solving) -> Iterator[list[int]]:
    """The models that differ on the class. They are taken in bunches that agree on the first variables, so that
    the clauses that exclude single models can be dropped."""
    c, variables = solving.formula.c, solving.formula.unknowns
    head, tail = variables[: len(variables) * 2 // 5], variables[len(variables) * 2 // 5 :]
    while solving.solve():
        bunch, active = [v if solving.model[v] else -v for v in head], c.fresh()
        while True:
            model = solving.model
            yield solving.formula.U.decode(model)
            solving.sat.add([[-active, *(-v if model[v] else v for v in tail)]])
            if not solving.solve([*bunch, active]):
                break
        solving.sat.add([[-active], [-literal for literal in bunch]])


def _leaders(solving: Solving, orbits: Orbits, flips: bool) -> Iterator[list[int]]:
    """The class of each orbit that is greatest in the order of the concepts."""
    formula, U, extra = solving.formula, solving.formula.U, set[Move]()
    formula.break_symmetry("concepts", flips)
    assert isinstance(U, Listed)
    for masks in _models(solving):
        if (move := orbits.improving(masks)) is None:
            yield masks
        elif len(extra) < EXTRA_MOVES and move not in extra:
            extra.add(move)
            lex_leader(formula.c, formula.order, [U.member(move.concept(h)) for h in U.members])


def _distinct(solving: Solving, up_to: str, kind: Kind) -> Iterator[list[int]]:
    met, n, flips = set[object](), solving.formula.n, up_to == "flips"
    for masks in _models(solving):
        if up_to == "nothing":
            key: object = frozenset(masks)
        else:
            key = (
                canonical(masks, n, flips)
                if kind.is_binary
                else canonical_words(masks, n, kind.labels, flips)
            )
        if key not in met:
            met.add(key)
            yield masks
