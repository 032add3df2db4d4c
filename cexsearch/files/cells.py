"""What the cells of a matrix mean: which are values, which are names, and what separates them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from cexsearch.files.rows import SPACES, split
from cexsearch.model.errors import InputError

Value = Literal["1", "0", "-1", "X"]

_WORDS: dict[str, Value] = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_WORDS |= dict.fromkeys("x×✓✔", "X")
_UNIT = re.compile(r"(?:\+|([-−]))?([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_MEASUREMENT = re.compile(r"[+-]?(\d*[.,]\d+(e[+-]?\d+)?|nan?|inf)|#?n/a", re.IGNORECASE)
_CORNER = re.compile(r"#|id|index|names?|concepts?|hypothesis|row|unnamed: \d+", re.IGNORECASE)
BITS = re.compile("[01]{2,}")
SAMPLE = 200  # the rows, counted from the end, that settle how a file is laid out

_FORMULA = ("=", "+", "-", "@", "'")


@lru_cache(maxsize=4096)
def value(cell: str) -> Value | None:
    """The value that a cell spells, such as "1" for `TRUE` or `1.000e+00`. None for other text."""
    if match := _UNIT.fullmatch(cell.lower()):
        return "0" if match[2] == "0" else "-1" if match[1] else "1"
    return _WORDS.get(cell.lower())


def is_value(cell: str, marks: bool) -> bool:
    """Whether a cell is a value in an X/blank matrix (`marks`), or else in one of numbers or words."""
    return value(cell) is not None and (value(cell) == "X") == marks


def counts_up(cells: list[str], start: int = 0) -> bool:
    return all(cell == str(i) for i, cell in enumerate(cells, start))


def is_corner(cell: str) -> bool:
    """Whether a header cell announces a column of names."""
    return not cell or bool(_CORNER.fullmatch(cell))


def are_names(cells: list[str], marks: bool) -> bool:
    """Whether a row or column holds names. Values with one slip among them must not pass for names."""
    values = [cell for cell in cells if is_value(cell, marks)]
    others = {cell for cell in cells if cell and not is_value(cell, marks)}
    if not others or len(set(values)) < len(values) or any(map(_MEASUREMENT.fullmatch, others)):
        return False
    if len(others) > 1 or counts_up(cells) or counts_up(cells, 1) or cells == ["x", "y"]:
        return True
    return len(set(cells)) == 1 and (len(cells) == 1 or not cells[0].isdigit())


def separator(lines: list[str], usual: str) -> str:
    """The separator that finds the most values. `usual` is for a file of one column."""
    sample = [line[:10_000] for line in lines[-SAMPLE:]]

    def cells_under(candidate: str) -> list[str]:
        found: list[str] = []
        for line in sample:
            with suppress(InputError):  # half of a quoted cell
                found += next(split([line], candidate))[1]
        return found

    def score(candidate: str) -> int:
        return sum(bool(value(cell) or BITS.fullmatch(cell)) for cell in cells_under(candidate))

    present = [candidate for candidate in "\t;,|" if any(candidate in line for line in sample)]
    if 2 * sum("\t" in line for line in sample) > len(sample) and score("\t"):
        # Beside tabs a space is part of a name, like "h 1", unless it stands between values.
        phrases = (cell.split() for cell in cells_under("\t") if " " in cell)
        if not any(value(words[-1]) and value(words[-2]) for words in phrases):
            return max(present, key=score)
    return max([*present, usual, SPACES], key=score)


def uses_marks(rows: Iterable[list[str]]) -> bool:
    """Whether most rows are written with X and blank. Of a tie the first row given decides."""
    votes = []
    for cells in rows:
        if any(is_value(cell, marks=False) for cell in cells[1:] or cells):
            votes.append(False)
        elif "X" in map(value, cells):
            votes.append(True)
    return max(votes, key=votes.count, default=False)


def guarded(name: str) -> str:
    """A name on one line, that no spreadsheet will take for a formula."""
    name = " ".join(name.split())
    return "'" + name if name.startswith(_FORMULA) else name


def unguarded(cell: str) -> str:
    return " ".join((cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA) else cell).split())
