"""Where the names and the labels of a matrix of words stand among its cells."""

import re
from collections import Counter
from functools import lru_cache

from cexsearch.files.cells import SAMPLE, are_distinct, counts_up, is_corner
from cexsearch.files.rows import Row, fault, trimmed
from cexsearch.model.errors import InputError
from cexsearch.model.words import Label

#: The ways to write that a word is undefined, in lower case.
UNDEFINED = frozenset(["*", "∗", "⋆", "★", "⊥", "?", "none", "null", "nan", "na", "n/a", "#n/a", "<na>"])
_TRUTHS = {"false": 0, "true": 1}
_DECIMAL = re.compile(r"\+?(0|[1-9][0-9]{0,8})([.,][0-9]{0,30})?(e\+?[0-9]{1,2})?")
_NUMERIC = re.compile(r"[-−+]?[\d.,]+(e[+-]?\d+)?|[-+]?inf", re.IGNORECASE)
_CORNER = re.compile(r"words?|n[or]\.?", re.IGNORECASE)
_IN_TITLES = re.compile(r"words?|concepts?|hypothesis", re.IGNORECASE)


@lru_cache(maxsize=4096)
def label(cell: str) -> Label:
    """The whole number that a cell spells, such as 2 for `2,0` or `2.000e+00`. None for any other text."""
    cell = cell.lower()
    if _DECIMAL.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    return _TRUTHS.get(cell)


def is_value(cell: str) -> bool:
    return label(cell) is not None or cell.lower() in UNDEFINED


def _is_name(cell: str) -> bool:
    """A number that is no label, or a stray mark, is a slip and no name."""
    return any(map(str.isalnum, cell)) and not is_value(cell) and not _NUMERIC.fullmatch(cell)


def _heads_names(cell: str) -> bool:
    return is_corner(cell) or bool(_CORNER.fullmatch(cell))


def _is_numbering(cells: list[str]) -> bool:
    return counts_up(cells) or counts_up(cells, 1)


class WordTable:
    """Separated cells, taken apart into titles, a header, a column of names and the labels."""

    def __init__(self, rows: list[Row], spaced: bool = False) -> None:
        self._spaced = spaced
        self.body = [(line, trimmed(cells)) for line, cells in rows if any(cells)]
        if not self.body:
            raise InputError("no words: the file is empty, or all comments")
        self.header: list[str] | None = None
        self._least_cells = min(len(cells) for _, cells in rows[::-1][:SAMPLE] if any(cells))
        self.names: list[str] | None = None
        self._margin = self._drop_margin()
        self._width = Counter(len(cells) for _, cells in self.body[::-1][:SAMPLE]).most_common(1)[0][0]
        self._take_top()
        self._check_widths()
        self._take_names(0)
        if self.names is None or all(map(str.isdigit, self.names)):  # row numbers may stand before names
            self._take_names(0)
            self._take_names(-1)

    @property
    def point_names(self) -> list[str] | None:
        return None if not self.header or counts_up(self.header) else self.header

    def _drop_margin(self) -> int:
        table = [cells for _, cells in self.body if len(cells) > 1 or is_value(cells[0])]
        if margin := min((next(i for i, cell in enumerate(cells) if cell) for cells in table), default=0):
            self.body = [(line, cells[margin:] or cells) for line, cells in self.body]
        return margin

    def _take_top(self) -> None:
        """Remove the titles and the header. A damaged word must pass for neither."""
        start = 0
        while start < len(self.body) - 1 and not self._is_header_of_numbers(start):
            cells = self.body[start][1]
            if not self._is_prose(cells):
                break
            if not self._spaced and self._width < len(cells) <= self._least_cells - self._margin:
                raise fault(self.body[start][0], "a column under this header is blank; fill it, or delete it")
            is_as_wide = len(cells) in (self._width, self._width - 1)
            self.header = cells if is_as_wide and not any(map(is_value, cells)) else None
            start += 1
        if start < len(self.body) - 1 and self._is_header_of_numbers(start):
            self.header = self.body[start][1]
            start += 1
        del self.body[:start]
        if self.header and len(self.header) < self._width:
            self.header = self._short_header(self.header)

    def _short_header(self, cells: list[str]) -> list[str] | None:
        """R, and pandas when it prints, write no cell above the names. Above labels, this is a title."""
        first = [row[0] for _, row in self.body]
        if all(map(_is_name, first)):
            return ["", *cells]
        if len(cells) > 1 and len(first) > 1 and _is_numbering(first):
            raise self._doubt()
        return None

    def _doubt(self) -> InputError:
        return fault(
            self.body[0][0],
            "a column of numbers could be a point or the names of the rows; start a title with #, "
            "and head distinct row numbers with `id`",
        )

    def _is_prose(self, cells: list[str]) -> bool:
        values = sum(map(is_value, cells))
        if not any(map(_is_name, cells)):
            return not values and len(cells) == 1 < self._width
        if len(cells) == self._width:
            return not values
        has_names = not is_value(self.body[-1][1][0])
        could_be_a_named_word = has_names and values == len(cells) - 1 > 0
        return 2 * values <= len(cells) and not is_value(cells[0]) and not could_be_a_named_word

    def _is_header_of_numbers(self, row: int) -> bool:
        """Such as `,0,1` or `id,10,20`, whose corner shows that it is no word."""
        corner, *rest = self.body[row][1]
        if len(rest) + 1 != self._width or not (rest and _heads_names(corner) and are_distinct(rest)):
            return False
        if corner:
            return any(map(is_value, rest))
        below = [cells[0] for _, cells in self.body[row + 1 :]]
        return all(map(_is_name, below)) or (_is_numbering(rest) and are_distinct(below))

    def _check_widths(self) -> None:
        for line, cells in self.body:
            if len(cells) != self._width:
                raise fault(
                    line,
                    f"{len(cells)} filled cells, but other lines have {self._width}; a word needs a label or * "
                    "for each point, and a remark starts with #",
                )

    def _take_names(self, end: int) -> None:
        """Remove the first or the last column, if its heading or its cells show that it holds names."""
        column = [cells[end] for _, cells in self.body]
        if self._width == 1:
            return
        if self.header and _heads_names(heading := self.header[end]):
            could_be_a_title = self._spaced and _IN_TITLES.fullmatch(heading)
            if all(map(is_value, column)) and (could_be_a_title or not are_distinct(column)):
                raise self._doubt()
        elif not (all(map(_is_name, column)) and are_distinct(column)):
            return
        self.names = column
        self._width -= 1
        for _, cells in self.body:
            del cells[end]
        if self.header:
            del self.header[end]

    def take_column_numbers(self, labels: int) -> None:
        """A first row 0, 1, 2, ... is a header if it cannot be a word like the others.

        If it can, it is a word where that is harmless, or where the rows are in order with it. pandas, whose
        header it could be, does not separate by spaces.
        """
        (line, top), *others = self.body
        if self.header or self.names or not others or not _is_numbering(top):
            return
        has_decimals = all("." in cell or "," in cell or label(cell) is None for cell in others[0][1])
        is_past_the_labels = len(top) > 2 and int(top[-1]) >= labels
        if is_past_the_labels or (has_decimals and any(label(cell) is not None for cell in others[0][1])):
            self.header, self.body = top, others
        elif not self._spaced and counts_up(top) and len(top) > 1:
            rows = [[labels if (y := label(cell)) is None else y for cell in cells] for _, cells in self.body]
            if rows[0] not in rows[1:] and rows != sorted(rows):
                raise fault(
                    line,
                    "this could be a word or column numbers; delete the line, or put a header of names above it, "
                    "such as x0,x1,...",
                )
