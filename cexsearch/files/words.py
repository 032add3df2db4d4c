"""A class of words as a matrix of labels in text, with `*` where a word is undefined."""

import re

from cexsearch.files import brackets, matrix, tex
from cexsearch.files.cells import SAMPLE, unguarded
from cexsearch.files.labels import named_rows
from cexsearch.files.rows import SPACES, Listing, Row, fault, flags, lines_of, quoted, uncommented
from cexsearch.files.word_tables import WordTable, is_value, label
from cexsearch.model.errors import InputError
from cexsearch.model.words import MAX_LABELS, Kind, WordClass

#: With at most this many labels each is one digit, and so a word may be one string, such as `01*`.
DIGITS = 10
_STRING = re.compile(r"[0-9*∗⋆?]{2,}")


def read(text: str, kind: Kind, usual_separator: str = SPACES) -> WordClass:
    table = _table(text, usual_separator, strings=kind.labels <= DIGITS)
    table.take_column_numbers(kind.labels)
    H = _class_of(table)
    for line, cells in table.body if _misfit(H, kind) else ():
        for x, y in enumerate(map(label, cells)):
            if (y is None and not kind.partial) or (y is not None and y >= kind.labels):
                raise fault(line, f"point {x} is {quoted(cells[x])}, {_misfit(H, kind)}")
    H.kind = kind
    return H


def least_kind(text: str, usual_separator: str = SPACES) -> Kind | None:
    """That of the words in a text, if it is a matrix of labels."""
    for strings in (True, False):
        try:
            return _class_of(_table(text, usual_separator, strings)).kind
        except InputError:
            continue
    return None


def _misfit(H: WordClass, kind: Kind) -> str:
    """Why these words are not of this kind, if they are not."""
    largest = max((y for word in H for y in word if y is not None), default=0)
    needed = Kind(max(kind.labels, largest + 1), kind.partial or H.partial)
    if needed == kind:
        return ""
    return f"and {kind} have the labels 0..{kind.labels - 1} alone; for this matrix use {flags(needed)}"


def _table(text: str, usual_separator: str, strings: bool) -> WordTable:
    if "\\" in text and (rows := tex.table(text)):
        return WordTable(rows)
    if listing := _listing(text):
        return _of_listing(listing, strings)
    rows, between, comments = matrix.separated(text, usual_separator, _is_value_or_string)
    table = WordTable(_spread(rows) if strings else rows, spaced=between == SPACES)
    if table.names:
        matrix.check_comments(comments, between, len(table.body[0][1]), is_value)
    return table


def _listing(text: str) -> Listing | None:
    lines = uncommented(lines_of(tex.as_text(text) or text))
    return brackets.read(lines, with_edges=False) or named_rows(lines)


def _of_listing(listing: Listing, strings: bool) -> WordTable:
    """Brackets hold labels alone, so nothing in them is taken for a title or a name."""
    line, first = listing.rows[0]
    if strings and listing.is_flat and first and all(map(_STRING.fullmatch, first)):
        listing = Listing([(line, [cell]) for cell in first])
    matrix.check_listing(listing)
    rows = _spread(listing.rows) if strings else listing.rows
    for line, cells in rows:
        _check_values(line, cells)
    table = WordTable(rows)
    table.names = listing.names
    table.header = list(map(str, range(len(rows[0][1]))))  # so that no row is taken for it
    return table


def _is_value_or_string(cell: str) -> bool:
    return is_value(cell) or bool(_STRING.fullmatch(cell))


def _spread(rows: list[Row]) -> list[Row]:
    """If most rows are one string, perhaps beside a name: with a cell for each of its characters."""

    def is_string(cells: list[str]) -> bool:
        values = [cell for cell in cells if _is_value_or_string(cell)]
        return len(cells) <= 2 and len(values) == 1 and bool(_STRING.fullmatch(values[0]))

    filled = [(line, list(filter(None, cells))) for line, cells in rows if any(cells)]
    if len(filled) == 1 and all(map(_STRING.fullmatch, filled[0][1])):
        line, cells = filled[0]
        if any(label(cell) is None for cell in cells):  # `000 11*`, and not two labels past 9
            return [(line, list(cell)) for cell in cells]
    sample = [is_string(cells) for _, cells in filled[-SAMPLE:]]
    if 2 * sum(sample) < len(sample) or not sample or not sample[-1]:
        return rows
    length = len(next(filter(_STRING.fullmatch, filled[-1][1])))

    def spread(cells: list[str]) -> list[str]:
        is_damaged = len(cells) == 1 and len(cells[0]) == length and 2 * sum(map(is_value, cells[0])) > length
        if is_damaged:  # and no title
            return list(cells[0])
        if not is_string(cells):
            return cells
        return [part for cell in cells for part in (cell if _STRING.fullmatch(cell) else [cell])]

    return [(line, spread(cells)) for line, cells in filled]


def _check_values(line: int, cells: list[str]) -> None:
    for x, cell in enumerate(cells):
        if not cell:
            raise fault(line, f"point {x} is blank; write a label there, or * with --partial")
        if not is_value(cell):
            raise fault(line, f"point {x} is {quoted(cell)}, and a word holds whole numbers from 0, and *")
        if (label(cell) or 0) >= MAX_LABELS:
            raise fault(line, f"point {x} is {quoted(cell)}, past the limit of {MAX_LABELS:,} labels")


def _class_of(table: WordTable) -> WordClass:
    """With the least kind that holds it."""
    seen: set[str] = set()
    for line, cells in table.body:
        if not seen.issuperset(cells):
            _check_values(line, cells)
            seen.update(cells)
    return WordClass(
        (map(label, cells) for _, cells in table.body),
        point_names=table.point_names and list(map(unguarded, table.point_names)),
        concept_names=table.names and list(map(unguarded, table.names)),
    )
