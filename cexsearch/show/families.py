"""A text picture of a family's first concepts."""

from collections.abc import Iterator
from contextlib import suppress

from cexsearch.infinite.check.automata import BUDGET, Logic
from cexsearch.infinite.text import Member
from cexsearch.model.errors import Undecided
from cexsearch.model.family import Family
from cexsearch.model.family_sets import LISTED
from cexsearch.model.formulas import atom, both, holds

IN, OUT = "#", "."
COLUMNS, SIDE = 16, 8
#: How many values of a part's parameters are tried, in search of concepts that differ.
TRIES = 60


def picture(family: Family) -> str:
    """On N, a row for each concept. On N², a grid for each, with x to the right and y upwards."""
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
    lines = (_rows if family.dimension == 1 else _grids)(list(concepts.values()))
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


def _rows(concepts: list[Member]) -> list[str]:
    width = max((len(_label(c)) for c in concepts), default=0)
    lines = [" " * width + "".join(f"{x:3}" for x in range(COLUMNS))]
    for c in concepts:
        cells = "".join(f"{IN if holds(c.formula, {'.x': x}) else OUT:>3}" for x in range(COLUMNS))
        lines.append(f"{_label(c):{width}}{cells}   {c}")
    return lines


def _grids(concepts: list[Member]) -> list[str]:
    panels = [["", *map(str, reversed(range(SIDE))), ""]]
    for c in concepts:
        rows = [
            " ".join(IN if holds(c.formula, {".x": x, ".y": y}) else OUT for x in range(SIDE))
            for y in reversed(range(SIDE))
        ]
        panels.append([_label(c), *rows, " ".join(map(str, range(SIDE)))])
    padded = [[line.ljust(max(map(len, panel))) for line in panel] for panel in panels]
    return ["   ".join(row) for row in zip(*padded, strict=True)]
