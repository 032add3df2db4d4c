"""What the cells of a matrix mean: which are values, which are names, and what separates them."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cexsearch.files.rows import SPACES, split, trimmed
from cexsearch.model.errors import InputError

#: Each symbol, and the ways to write it in lower case. `_UNIT` has the ways to write 0, 1 and -1 as numbers.
_WAYS = {
    "1": ("true", "yes"),
    "0": ("false", "no"),
    "T": ("t",),
    "F": ("f",),
    "Y": ("y",),
    "N": ("n",),
    "+": ("+",),
    "-": ("-", "−", "–"),
    "X": ("x", "×", "✗", "✘"),
    "✓": ("✓", "✔"),
    "•": ("•", "●"),
    ".": (".", "·"),
}
_SYMBOLS = {way: symbol for symbol, ways in _WAYS.items() for way in ways}
_UNIT = re.compile(r"(?:\+|([-−]))?([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_MEASUREMENT = re.compile(r"[+-]?(\d*[.,]\d+(e[+-]?\d+)?|nan?|inf)|#?n/a", re.IGNORECASE)
_CORNER = re.compile(r"#|id|index|names?|concepts?|hypothesis|row|unnamed: \d+", re.IGNORECASE)
BITS = re.compile("[01]{2,}")
SIGNS = re.compile("[-−+]{2,}|[TF]{2,}|[tf]{2,}")  # a row in one string, like BITS
SAMPLE = 200  # the rows, counted from the end, that settle how a file is laid out

_FORMULA = ("=", "+", "-", "@", "'")


@lru_cache(maxsize=4096)
def symbol(cell: str) -> str | None:
    """The symbol that a cell spells, such as "1" for `TRUE` or `1.000e+00`. None for other text."""
    if match := _UNIT.fullmatch(cell.lower()):
        return "0" if match[2] == "0" else "-1" if match[1] else "1"
    return _SYMBOLS.get(cell.lower())


class Spelling(NamedTuple):
    """The symbols of one matrix. Any other is text there, so that `f` and `t` can be names beside 0 and 1."""

    yes: str
    no: tuple[str, ...] = ()  # a matrix keeps to one of them; with none, "no" is a blank cell

    def has(self, cell: str) -> bool:
        return symbol(cell) == self.yes or symbol(cell) in self.no


NUMBERS = Spelling("1", ("0", "-1"))
_OTHER_SPELLINGS = [
    Spelling("T", ("F",)),
    Spelling("Y", ("N",)),
    Spelling("+", ("-",)),
    *(Spelling(mark) for mark in "X✓•+Y"),
    *(Spelling(mark, (gap,)) for mark in "X✓•" for gap in ".-"),
    Spelling("✓", ("X",)),
]


def spelling_of(rows: list[list[str]], spaced: bool) -> Spelling:
    """The spelling of most rows. Of a tie the last row decides."""
    sample = rows[::-1][:SAMPLE]
    in_numbers = []
    for cells in sample:
        if any(map(NUMBERS.has, cells[1:] or cells)):
            in_numbers.append(True)
        elif any(symbol(cell) and not NUMBERS.has(cell) for cell in cells):
            in_numbers.append(False)
    if max(in_numbers, key=in_numbers.count, default=True):
        return _spelling_with_ones(rows, spaced)
    counts = Counter(symbol(cell) if cell else "" for cells in sample for cell in trimmed(cells))

    def cells_explained(spelling: Spelling) -> tuple[bool, int]:
        written = sum(counts[s] for s in (spelling.yes, *spelling.no))
        return written > 0, written if spelling.no else written + counts[""]

    return max(_OTHER_SPELLINGS, key=cells_explained)


def _spelling_with_ones(rows: list[list[str]], spaced: bool) -> Spelling:
    """A blank or a dot stands for 0 only in a matrix that has no 0. Elsewhere a value is missing."""
    rows = [trimmed(cells) for cells in rows]
    start = next((i for i, cells in enumerate(rows) if len(cells) > 1 or symbol(cells[0])), 0)
    top, *below = rows[start:]
    numbers_columns = len(top) > 2 and counts_up(top if top[0] else top[1:])
    names_rows = bool(top[0]) and is_corner(top[0])
    is_header = numbers_columns or names_rows or "1" not in map(symbol, top)
    first = 1 if is_corner(top[0]) else 0
    for cells in below if numbers_columns else [top, *below]:
        if any(symbol(cell) in NUMBERS.no for cell in cells[first:]):
            return NUMBERS
    if spaced:
        dotted = any(len(cells) > 1 and "." in map(symbol, cells) for cells in rows)
        return Spelling("1", (".",)) if dotted else NUMBERS
    if not any("1" in map(symbol, cells) for cells in rows):
        return NUMBERS
    width = max(map(len, rows))
    for cells in below if is_header else [top, *below]:
        if len(cells) < width or "" in (cells[1:] if names_rows else cells):
            return Spelling("1")
    return NUMBERS


def counts_up(cells: list[str], start: int = 0) -> bool:
    return all(cell == str(i) for i, cell in enumerate(cells, start))


def are_distinct(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)


def is_corner(cell: str) -> bool:
    """Whether a header cell announces a column of names."""
    return not cell or bool(_CORNER.fullmatch(cell))


def is_title(line: str) -> bool:
    """Whether a line is made of words, rather than of numbers and values."""
    cells = re.findall(r"[^\s,;\[\](){}]+", line)
    words = [cell for cell in cells if any(map(str.isalpha, cell)) and not NUMBERS.has(cell)]
    values = [cell for cell in cells if symbol(cell) or cell.isdigit()]
    return bool(words) and (len(cells) == 1 or len(values) <= max(1, len(cells) // 2))


def are_names(cells: list[str], spelling: Spelling) -> bool:
    """Whether a row or column holds names. Values with one slip among them must not pass for names."""
    values = [cell for cell in cells if spelling.has(cell)]
    others = {cell for cell in cells if cell and not spelling.has(cell)}
    if not others or not are_distinct(values) or any(map(_MEASUREMENT.fullmatch, others)):
        return False
    if len(others) > 1 or counts_up(cells) or counts_up(cells, 1) or cells == ["x", "y"]:
        return True
    return len(set(cells)) == 1 and (len(cells) == 1 or not cells[0].isdigit())


def is_binary_value(cell: str) -> bool:
    """Or a whole row of them, in one string."""
    return bool(symbol(cell) or BITS.fullmatch(cell) or SIGNS.fullmatch(cell))


def separator(lines: list[str], usual: str, is_value: Callable[[str], bool]) -> str:
    """The separator that finds the most values. `usual` is for a file of one column."""
    sample = [line[:10_000] for line in lines[-SAMPLE:]]

    def cells_under(candidate: str) -> list[str]:
        found: list[str] = []
        for line in sample:
            with suppress(InputError):  # half of a quoted cell
                found += next(split([line], candidate))[1]
        return found

    def score(candidate: str) -> int:
        return sum(map(is_value, cells_under(candidate)))

    present = [candidate for candidate in "\t;,|" if any(candidate in line for line in sample)]
    if 2 * sum("\t" in line for line in sample) > len(sample) and score("\t"):
        # Beside tabs a space is part of a name, like "h 1", unless it stands between values.
        phrases = (cell.split() for cell in cells_under("\t") if " " in cell)
        if not any(is_value(words[-1]) and is_value(words[-2]) for words in phrases):
            return max(present, key=score)
    return max([*present, usual, SPACES], key=score)


def guarded(name: str) -> str:
    """A name on one line, that no spreadsheet will take for a formula."""
    name = " ".join(name.split())
    return "'" + name if name.startswith(_FORMULA) else name


def unguarded(cell: str) -> str:
    return " ".join((cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA) else cell).split())
