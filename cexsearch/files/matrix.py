"""A class as a 0/1 matrix in text: one concept a row, and point 0 leftmost."""

import csv
import io
from collections import Counter
from itertools import compress

from cexsearch.files import limits
from cexsearch.files.cells import (
    BITS,
    SAMPLE,
    are_names,
    counts_up,
    guarded,
    is_corner,
    is_value,
    separator,
    unguarded,
    uses_marks,
    value,
)
from cexsearch.files.rows import COMMENT, SPACES, Row, fault, lines_of, quoted, split
from cexsearch.model.classes import MAX_POINTS, ConceptClass
from cexsearch.model.errors import InputError

_OTHER_FORMATS = "for lists of points or a graph, use --format sets or --format edges"
_NUMBER_SIGN = ("#,", "#;", "#\t")  # the corner of a header, and no comment


def read(text: str, usual_separator: str = SPACES) -> ConceptClass:
    lines = lines_of(text)
    comments = {
        i: line for i, line in enumerate(lines, 1) if COMMENT.match(line) and line[:2] not in _NUMBER_SIGN
    }
    for i in comments:
        lines[i - 1] = ""
    between = separator([line for line in lines if line.strip()], usual_separator)
    if between == SPACES:
        lines = [line if '"' in line else line.partition(" #")[0] for line in lines]
    rows = [row for row in split(lines, between) if row[0] not in comments]
    filled = [row for row in rows if any(row[1])]
    if not filled:
        raise InputError("no concepts: the file is empty, or all comments")

    ends = [_trimmed(cells) for _, cells in filled[-SAMPLE:]]
    if 2 * sum(len(cells) <= 2 and bool(BITS.fullmatch(cells[-1])) for cells in ends) >= len(ends):
        H = _bit_strings([(line, _trimmed(cells)) for line, cells in filled])
    else:
        H = _Table(rows, between, uses_marks(cells for _, cells in filled[::-1][:SAMPLE])).concept_class()

    for line, comment in comments.items() if H.concept_names else ():
        rest = comment.split(None if between == SPACES else between)[1:]
        if len(rest) == H.points and all(value(cell.strip()) or not cell for cell in rest):
            raise fault(line, "this could be a comment or a named concept; delete it, or remove the #")
    return H


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells if end == len(cells) else cells[:end]


def _build(rows: list[list[str]] | list[str], yes: set[str], **names: list[str] | None) -> ConceptClass:
    if len(rows[0]) > MAX_POINTS:
        raise InputError(f"past the limit of {MAX_POINTS:,} points; is each concept on a line of its own?")
    limits.ONES.check(sum(row.count(cell) for row in rows for cell in yes))
    points = list(range(len(rows[0])))
    return ConceptClass(
        (compress(points, map(yes.__contains__, row)) for row in rows),
        len(points),
        **{key: list(map(unguarded, cells)) for key, cells in names.items() if cells},
    )


def _bit_strings(rows: list[Row]) -> ConceptClass:
    """Rows such as `0110` or `name 0110`, under any titles."""
    columns, points = Counter((len(cells), len(cells[-1])) for _, cells in rows[::-1]).most_common(1)[0][0]

    def is_title(cells: list[str]) -> bool:
        if len(cells) == 1 and cells[0].isdigit():
            return False
        bits = cells[-1].count("0") + cells[-1].count("1")
        return 2 * bits < len(cells[-1]) or (len(cells) != columns and len(cells[-1]) != points)

    start = next((i for i, (_, cells) in enumerate(rows) if not is_title(cells)), 0)
    header = rows[start - 1][1] if start else []
    while start and not "".join(rows[start - 1][1]).strip("01"):
        start -= 1
    rows = rows[start:]
    for line, cells in rows:
        if stray := cells[-1].strip("01"):
            raise fault(line, f"{stray[0]!r} in a string of 0s and 1s; {_OTHER_FORMATS}")
    for line, cells in rows:
        if len(cells) != len(rows[0][1]) or len(cells) > 2:
            raise fault(line, "write one bit string a line, with a name before every one or before none")
        if len(cells[-1]) != len(rows[0][1][-1]):
            raise fault(
                line,
                f"{len(cells[-1])} bits, but line {rows[0][0]} has {len(rows[0][1][-1])}; "
                "every concept needs one for each point (spreadsheets drop leading zeros)",
            )
    names = [cells[0] for _, cells in rows if len(cells) == 2]
    if names and not any(name.strip("01") for name in names) and any(names):
        raise fault(rows[0][0], f"{quoted(names[0])} could be bits or a name; join the bits, or rename it")
    return _build(
        [cells[-1] for _, cells in rows],
        {"1"},
        point_names=header if len(header) == len(rows[0][1][-1]) else None,
        concept_names=names if any(names) else None,
    )


class _Table:
    """Separated cells, taken apart into titles, a header, a column of names and the values."""

    def __init__(self, rows: list[Row], between: str, marks: bool) -> None:
        self.marks = marks  # written with X and blank
        self.spaced = between == SPACES
        self.empty = [row for row in rows if not any(row[1])]
        self.body = [(line, _trimmed(cells)) for line, cells in rows if any(cells)]
        self.full_width = max(len(cells) for _, cells in rows)
        self.titles: list[Row] = []
        self.header: Row | None = None
        self.names: list[str] | None = None

    def concept_class(self) -> ConceptClass:
        self._drop_margin()
        self._take_titles()
        self._take_header()
        self._square()
        self._take_names()
        yes = self._check_values()
        if self.marks:
            self._check_empty_rows()
        elif not (self.header or self.names or self.spaced):
            self._check_numbering()
        point_names = self.header[1] if self.header else None
        if point_names and counts_up(point_names):
            point_names = None
        return _build(
            [cells for _, cells in self.body], yes, point_names=point_names, concept_names=self.names
        )

    def _values(self, cells: list[str]) -> int:
        return sum(is_value(cell, self.marks) for cell in cells)

    def _column(self, skip: int = 0) -> list[str]:
        return [cells[0] for _, cells in self.body[skip:]]

    def _drop_margin(self) -> None:
        """Remove the empty columns left of the table. Among bare marks they are unused points."""
        table = [cells for _, cells in self.body if len(cells) > 1 or self._values(cells)]
        margin = min((next(i for i, cell in enumerate(cells) if cell) for cells in table), default=0)
        if margin and not (self.marks and all(value(cell) for cells in table for cell in cells if cell)):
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
            prose = not values or (unnamed and 2 * values <= len(cells) and not value(cells[0]))
            if not (misfit and prose and any(map(str.isalpha, "".join(cells)))):
                break
            self.titles.append(row)
        del self.body[: len(self.titles)]

    def _take_header(self) -> None:
        line, cells = self.body[0]
        if len(self.body) > 1 and self._is_header(cells):
            self.header = self.body.pop(0)
        elif len(self.body) == 1 and not any(map(value, cells)):
            raise fault(line, f"no values such as 0 and 1, and no concepts below it; {_OTHER_FORMATS}")

    def _is_header(self, cells: list[str]) -> bool:
        corner, *rest = cells
        if rest and is_corner(corner) and len(set(rest)) == len(rest) and not self.marks:
            if are_names(rest, marks=False) or self._values(rest) == 0:
                return True
            below = self._column(skip=1)  # `,0,1` is a header only above distinct names or numbers
            distinct = len(set(below)) == len(below) or self._values(below) == 0
            return distinct and (counts_up(rest) or rest == ["1"])
        if len(cells) <= 2 and counts_up(cells) and not self.marks:
            indexed = bool(rest) and counts_up(self._column())
            return not indexed and self._spelled_otherwise([row for _, row in self.body[1:]])
        if self.marks and not rest and self.full_width > 1:
            return False  # the name of an empty concept
        labels = cells if self._values([corner]) or not rest else rest
        return all(labels) and are_names(labels, self.marks)

    @staticmethod
    def _spelled_otherwise(rows: list[list[str]]) -> bool:
        """Whether the values are such that a plain 0 beside them can only be a number of a row or column."""
        spellings = {cell for cells in rows for cell in cells}
        return all(map(value, spellings)) and "0" not in spellings and not spellings <= {"1"}

    def _square(self) -> None:
        """Make every row as wide as the header, or refuse the first that is not."""
        first, cells = self.header or self.body[0]
        if self.header and not is_corner(cells[0]) and not self.marks:
            wider = all(len(row) == len(cells) + 1 for _, row in self.body)
            if wider and are_names(self._column(), marks=False):
                cells.insert(0, "")  # R, and pandas when it prints, write no cell above the names
        width = self.full_width if self.marks and not self.header else len(cells)
        if self.marks:
            if self.spaced and width > 1:
                raise fault(first, "blank cells cannot be seen between spaces; separate with commas or tabs")
            limits.CELLS.check(width * len(self.body))
        for line, row in self.body:
            if self.marks:
                row += [""] * (width - len(row))
            if len(row) != width:
                raise fault(
                    line,
                    f"{len(row)} filled cells, but line {first} has {width}; "
                    f"a matrix needs one for each point ({_OTHER_FORMATS})",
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
            if not all(is_value(cell, self.marks) or (self.marks and not cell) for cell in column):
                return self.names is None or are_names(column, self.marks)
            return not self.marks and (not corner or len(set(column)) == len(column))
        if self.names:
            return not any(map(value, column)) and are_names(column, self.marks)
        if self.spaced and all(map(str.isdigit, column)):
            return False  # more likely an edge list, or lists of points
        if are_names(column, self.marks):
            return True
        numbered = not self.header and counts_up(column) and not counts_up(self.body[0][1])
        return numbered and self._spelled_otherwise([cells[1:] for _, cells in self.body])

    def _check_values(self) -> set[str]:
        """The spellings of "in the concept", once every cell is known to mean in or out."""
        meaning: dict[str, str | None] = {}
        out = "" if self.marks else None
        for line, cells in self.body:
            for cell in sorted(set(cells).difference(meaning), key=cells.index):
                meant = meaning[cell] = value(cell) if cell else ""
                if out is None and meant in ("0", "-1"):
                    out = meant
                if meant is None or meant not in ("X" if self.marks else "1", out):
                    raise fault(line, f"point {cells.index(cell)} {self._cause(cell)}")
        return {cell for cell, meant in meaning.items() if meant in ("1", "X")}

    @staticmethod
    def _cause(cell: str) -> str:
        if not cell:
            return "is blank; write 0 or 1 there"
        if value(cell):
            return f"is {quoted(cell)}, unlike the other cells; keep to one of 0/1, -1/1 and X/blank"
        return f"is {quoted(cell)}, not 0/1, -1/1, TRUE/FALSE or X/blank; {_OTHER_FORMATS}"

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

    def _check_numbering(self) -> None:
        """In the smallest tables, the numbers that pandas gives to rows and columns look like values."""
        line, cells = self.body[0]
        fix = "put a header of names above it, such as " + ",".join(f"x{x}" for x in range(len(cells))[:3])
        fix += ",..." * (len(cells) > 3)
        others = [row for _, row in self.body[1:]]
        if counts_up(cells) and others and cells not in others:
            raise fault(line, f"this could be a concept or column numbers; delete the line, or {fix}")
        if len(cells) > 1 and counts_up(self._column()):
            raise fault(
                line, f"the first column could be a point or row numbers; delete the column, or {fix}"
            )


def write(H: ConceptClass, between: str = SPACES) -> str:
    """The matrix, with the class's names. With neither names nor a separator, as bit strings."""
    limits.CELLS.check(len(H) * H.points)
    rows = [[int(x in h) for x in range(H.points)] for h in H]
    named = H.point_names or H.concept_names
    if between == SPACES and not named:
        return "".join("".join(map(str, row)) + "\n" for row in rows)
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=between.replace(SPACES, "\t"), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    header = [guarded(name) for name in H.point_names or [f"x{x}" for x in range(H.points)]]
    if H.concept_names:
        writer.writerow(["concept", *header])
        writer.writerows([guarded(name), *row] for name, row in zip(H.concept_names, rows, strict=True))
    else:
        small = min(len(H), H.points) <= 2  # without a header it could be read two ways
        writer.writerows([header, *rows] if named or small else rows)
    return text.getvalue()
