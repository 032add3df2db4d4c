"""A text picture of a family's first concepts."""

from collections.abc import Iterator
from contextlib import suppress

from cexsearch.infinite.check.automata import BUDGET, Logic
from cexsearch.infinite.text import Member
from cexsearch.model.errors import Undecided
from cexsearch.model.family import LISTED, Family
from cexsearch.model.formulas import atom, both, holds

IN, OUT = "#", "."
COLUMNS, SIDE = 16, 8
#: How many values of a part's parameters are tried, in search of concepts that differ.
TRIES = 60


def picture(family: Family) -> str:
    """On N, a row for each concept. On N², a grid for each, with x to the right and y upwards. On Z the points
    around 0 are shown. With more coordinates each concept is written out."""
    wanted = 6 if family.dimension == 1 else 4
    each = max(2, -(-wanted // len(family.parts)))
    concepts: dict[str, Member] = {}
    more = False
    for index in range(len(family.parts)):
        room = wanted if index == len(family.parts) - 1 else len(concepts) + each
        for tried, concept in enumerate(_members(family, index)):
            if tried == TRIES or len(concepts) >= max(room, each):
                more = True
                break
            concepts.setdefault(str(concept), concept)
    lines = {1: _rows, 2: _grids}.get(family.dimension, _texts)(family, list(concepts.values()))
    if more:
        lines.append("...")
    return "\n".join(line.rstrip() for line in lines)


def _members(family: Family, index: int) -> Iterator[Member]:
    """The concepts of one part, those with the fewest digits in their parameters first."""
    part, logic = family.parts[index], Logic(BUDGET // 10)
    with suppress(Undecided):
        left = logic.formula(part.guard)
        while left.satisfiable:
            values = dict.fromkeys(part.parameters, 0) | left.example()
            yield Member(family, index, tuple(values.values()))
            left = logic.both(
                left, ~logic.formula(both(*(atom("==", {a: 1, "": -v}) for a, v in values.items())))
            )


def _label(concept: Member) -> str:
    pairs = zip(concept.family.parts[concept.part].parameters, concept.values, strict=True)
    return ", ".join(f"{name}={value}" for name, value in pairs if name != LISTED)


def _axis(length: int, signed: bool) -> range:
    start = -(length // 2) if signed else 0
    return range(start, start + length)


def _cell(concept: Member, *point: int) -> str:
    codes = zip(concept.family.coordinates, concept.family.locate(point), strict=True)
    return IN if holds(concept.formula, dict(codes)) else OUT


def _texts(family: Family, concepts: list[Member]) -> list[str]:
    width = max((len(_label(c)) for c in concepts), default=0)
    return [f"{_label(c):{width}}   {c}" for c in concepts]


def _rows(family: Family, concepts: list[Member]) -> list[str]:
    width, xs = max((len(_label(c)) for c in concepts), default=0), _axis(COLUMNS, family.signed[0])
    lines = [" " * width + "".join(f"{x:3}" for x in xs)]
    for c in concepts:
        cells = "".join(f"{_cell(c, x):>3}" for x in xs)
        lines.append(f"{_label(c):{width}}{cells}   {c}")
    return lines


def _grids(family: Family, concepts: list[Member]) -> list[str]:
    xs, ys = (_axis(SIDE, signed) for signed in family.signed)
    width = len(str(xs[0]))
    panels = [["", *map(str, reversed(ys)), ""]]
    for c in concepts:
        rows = [" ".join(f"{_cell(c, x, y):>{width}}" for x in xs) for y in reversed(ys)]
        panels.append([_label(c), *rows, " ".join(f"{x:{width}}" for x in xs)])
    padded = [[line.ljust(max(map(len, panel))) for line in panel] for panel in panels]
    return ["   ".join(row) for row in zip(*padded, strict=True)]
