"""Where the names and the values of a matrix stand among its cells."""

from collections import Counter

from cexsearch.files import limits
from cexsearch.files.cells import (
    NUMBERS,
    SAMPLE,
    Spelling,
    are_distinct,
    are_names,
    counts_up,
    is_corner,
    spelling_of,
    symbol,
)
from cexsearch.files.rows import Row, fault, quoted, trimmed

_SPELLINGS = "0/1, -1/1, TRUE/FALSE, T/F, +/-, 1/blank or X/blank"


class Table:
    """Separated cells, taken apart into titles, a header, a column of names and the values."""

    def __init__(self, rows: list[Row], spaced: bool) -> None:
        self.spaced = spaced
        self.empty = [row for row in rows if not any(row[1])]
        self.body = [(line, trimmed(cells)) for line, cells in rows if any(cells)]
        self.spelling = spelling_of([cells for _, cells in self.body], spaced)
        self.marks = not self.spelling.no  # written with a mark and blank
        self.full_width = max(len(cells) for _, cells in rows)
        self.unseparated = {line for line, cells in rows if len(cells) == 1}
        self.titles: list[Row] = []
        self.header: Row | None = None
        self.names: list[str] | None = None

        self._drop_margin()
        self._take_titles()
        self._take_header()
        last_names = self._take_last_names()
        self._square()
        self._take_names()
        self.has_first_names = self.names is not None
        self.names = last_names or self.names
        self.yes = self._check_values()
        if self.marks:
            self._check_empty_rows()
            self._check_empty_columns()

    @property
    def point_names(self) -> list[str] | None:
        return None if not self.header or counts_up(self.header[1]) else self.header[1]

    def _values(self, cells: list[str]) -> int:
        return sum(map(self.spelling.has, cells))

    def _column(self, skip: int = 0) -> list[str]:
        return [cells[0] for _, cells in self.body[skip:]]

    def _drop_margin(self) -> None:
        """Remove the empty columns left of the table. Among bare marks they could be unused points."""
        table = [cells for _, cells in self.body if len(cells) > 1 or self._values(cells)]
        margin = min((next(i for i, cell in enumerate(cells) if cell) for cells in table), default=0)
        if margin and not (self.marks and all(symbol(cell) for cells in table for cell in cells if cell)):
            self.body = [(line, cells[margin:] or cells) for line, cells in self.body]
            self.full_width -= margin

    def _take_titles(self) -> None:
        """Remove opening rows of words that do not fit the table, either as a header or as a concept."""
        last = [cells for _, cells in self.body[::-1][:SAMPLE]]
        widths = Counter(map(len, last))
        width = max(widths) if self.marks else widths.most_common(1)[0][0]
        unnamed = len(last) > 3 and self._values([cells[0] for cells in last[:3]]) == 3
        for row in self.body[:-1]:
            cells = row[1]
            values = self._values(cells)
            misfit = len(cells) < width - 1 or len(cells) == 1 < width
            misfit |= self.spaced and len(cells) != width and (unnamed or len(cells) > width)
            prose = not values or (unnamed and 2 * values <= len(cells) and not self.spelling.has(cells[0]))
            if not (misfit and prose and any(map(str.isalpha, "".join(cells)))):
                break
            self.titles.append(row)
        del self.body[: len(self.titles)]

    def _take_header(self) -> None:
        line, cells = self.body[0]
        if len(self.body) > 1 and self._is_header(cells):
            self.header = self.body.pop(0)
        elif len(self.body) == 1 and not self._values(cells):
            raise fault(line, "no values such as 0 and 1, and no concepts below it")

    def _is_header(self, cells: list[str]) -> bool:
        corner, *rest = cells
        if rest and is_corner(corner) and are_distinct(rest) and not self.marks:
            if are_names(rest, self.spelling) or self._values(rest) == 0:
                return True
            below = self._column(skip=1)  # `,0,1` is a header only above distinct names or numbers
            distinct = are_distinct(below) or self._values(below) == 0
            return distinct and (counts_up(rest) or rest == ["1"])
        if len(cells) <= 2 and counts_up(cells) and not self.marks:
            indexed = bool(rest) and counts_up(self._column())
            return not indexed and self._spelled_otherwise([row for _, row in self.body[1:]])
        if self.marks and not rest and self.full_width > 1:
            return False  # the name of an empty concept
        if rest and is_corner(rest[-1]) and counts_up(cells[:-1]):
            return True  # numbered points, and then a column of names
        spelled_in_letters = self.spelling.yes in "TY"  # then `e,f,g` is more likely a header than a slip
        labels = cells if self._values([corner]) or not rest or spelled_in_letters else rest
        return all(labels) and are_names(labels, self.spelling)

    @staticmethod
    def _spelled_otherwise(rows: list[list[str]]) -> bool:
        """Whether the values are such that a plain 0 beside them can only be a number of a row or column."""
        spellings = {cell for cells in rows for cell in cells}
        return all(map(symbol, spellings)) and "0" not in spellings and not spellings <= {"1"}

    def _take_last_names(self) -> list[str] | None:
        """Remove a last column of distinct words. Numbers or repeats there could be data."""
        width = len(self.body[0][1])
        if width < 2 or any(len(cells) != width for _, cells in self.body):
            return None
        column = [cells[-1] for _, cells in self.body]
        has_heading = self.header is not None and len(self.header[1]) == width
        announced = self.header is not None and has_heading and is_corner(self.header[1][-1])
        if not any(symbol(cell) is None for cell in column):
            return None
        if not announced:
            words = [cell for cell in column if any(map(str.isalpha, cell)) and not symbol(cell)]
            if len(column) < 2 or 2 * len(words) < len(column) or any(map(NUMBERS.has, column)):
                return None
            if not (are_distinct(column) and are_names(column, self.spelling)):
                return None
        for _, cells in self.body:
            cells.pop()
        if self.header and has_heading:
            self.header[1].pop()
        self.full_width = width - 1
        return column

    def _square(self) -> None:
        """Make every row as wide as the header, or refuse the first that is not."""
        first, cells = self.header or self.body[0]
        if self.header and not is_corner(cells[0]) and not self.marks:
            wider = all(len(row) == len(cells) + 1 for _, row in self.body)
            if wider and are_names(self._column(), self.spelling):
                cells.insert(0, "")  # R, and pandas when it prints, write no cell above the names
        width = self.full_width if self.marks and not self.header else len(cells)
        if self.marks:
            if self.spaced and width > 1:
                raise fault(first, "blank cells cannot be seen between spaces; separate with commas or tabs")
            limits.CELLS.check(width * len(self.body))
        for line, row in self.body:
            if self.marks and width > 1 and line in self.unseparated and not self._values(row):
                raise fault(line, "this could be a remark or a concept; delete it, or add its blank cells")
            if self.marks:
                row += [""] * (width - len(row))
            if len(row) != width:
                raise fault(
                    line,
                    f"{len(row)} filled cells, but line {first} has {width}; a matrix needs one for each point",
                )

    def _take_names(self) -> None:
        """Remove the column of names, and any column of row numbers before it."""
        while len(self.body[0][1]) > 1 and self._holds_names(column := self._column()):
            self.names = column
            for _, cells in [*self.body, *filter(None, [self.header])]:
                del cells[0]
            if not (self.header and all(map(str.isdigit, column))):
                return

    def _holds_names(self, column: list[str]) -> bool:
        if self.header and is_corner(corner := self.header[1][0]):
            if not all(self.spelling.has(cell) or (self.marks and not cell) for cell in column):
                return self.names is None or are_names(column, self.spelling)
            return not self.marks and (not corner or are_distinct(column))
        if self.names:
            return not self._values(column) and are_names(column, self.spelling)
        if self._could_be_data(column):
            return False
        if are_names(column, self.spelling):
            return True
        numbered = not self.header and counts_up(column) and not counts_up(self.body[0][1])
        return numbered and self._spelled_otherwise([cells[1:] for _, cells in self.body])

    def _could_be_data(self, column: list[str]) -> bool:
        """Whether to take a first column for names could lose a point, or the end of an edge."""
        if all(map(str.isdigit, column)):
            numbers_rows = counts_up(column) or counts_up(column, 1)
            if self.spaced or (self.spelling == Spelling("1") and not self.header and "0" in column):
                return True
            return not (numbers_rows or (self.header and are_distinct(column)))
        if all(map(symbol, filter(None, column))) and not are_distinct(column):
            return True  # values in another spelling
        if any(cell[:1] in "[({" and symbol(cell.lstrip("[({ ")) for cell in filter(None, column)):
            return True  # values after a bracket
        stems, _, ends = zip(*(cell.rpartition(" ") for cell in column), strict=True)
        return len(column) > 1 and are_distinct(list(stems)) and all(map(self.spelling.has, ends))

    def _check_values(self) -> set[str]:
        """The ways in which "in the concept" is written, once every cell is known to mean in or out."""
        meaning: dict[str, str | None] = {}
        out = "" if self.marks else None
        for line, cells in self.body:
            for cell in sorted(set(cells).difference(meaning), key=cells.index):
                meant = meaning[cell] = symbol(cell) if cell else ""
                if out is None and meant in self.spelling.no:
                    out = meant
                if meant is None or meant not in (self.spelling.yes, out):
                    raise fault(line, f"point {cells.index(cell)} {self._cause(cell)}")
        return {cell for cell, meant in meaning.items() if meant == self.spelling.yes}

    def _cause(self, cell: str) -> str:
        if not cell:
            return f"is blank; write {self.spelling.no[0]} or {self.spelling.yes} there"
        if symbol(cell):
            return f"is {quoted(cell)}, unlike the other cells; keep to one of {_SPELLINGS}"
        return f"is {quoted(cell)}, and a matrix holds {_SPELLINGS}"

    def _check_empty_rows(self) -> None:
        """Among marks, a row without any could be the empty concept."""
        if self.titles and not self.header:
            raise fault(
                self.titles[0][0], "this could be a title or a concept; add a header row, or delete it"
            )
        top = self.header[0] if self.header else 0
        for line, cells in self.empty if not self.names else ():
            if (cells and line > top) or self.body[0][0] < line < self.body[-1][0]:
                raise fault(
                    line,
                    "an empty row could be the empty concept or a gap; delete it, or name the concepts "
                    "in a first column, or write 0s and 1s",
                )

    def _check_empty_columns(self) -> None:
        """Among marks with no header, an outer column without any could be an unused point."""
        if self.header:
            return
        for end in (-1,) if self.has_first_names else (0, -1):
            if not any(cells[end] for _, cells in self.body):
                raise fault(
                    self.body[0][0],
                    "an empty column at the side could be a point or a margin; add a header row, or delete it",
                )

    def check_numbering(self) -> None:
        """In the smallest tables, the numbers that pandas gives to rows and columns look like values."""
        if self.header or self.has_first_names or self.spaced or self.marks:
            return
        line, cells = self.body[0]
        fix = "put a header of names above it, such as " + ",".join(f"x{x}" for x in range(len(cells))[:3])
        if len(cells) > 3:
            fix += ",..."
        others = [row for _, row in self.body[1:]]
        if counts_up(cells) and others and cells not in others:
            raise fault(line, f"this could be a concept or column numbers; delete the line, or {fix}")
        if len(cells) > 1 and counts_up(self._column()):
            raise fault(
                line, f"the first column could be a point or row numbers; delete the column, or {fix}"
            )
