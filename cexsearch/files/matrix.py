"""A class as a 0/1 matrix in text: one concept a row, and point 0 leftmost."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import compress

from cexsearch.files import limits
from cexsearch.files.cells import (
    BITS,
    SAMPLE,
    SIGNS,
    counts_up,
    guarded,
    is_binary_value,
    separator,
    symbol,
    unguarded,
)
from cexsearch.files.rows import COMMENT, SPACES, Listing, Row, fault, lines_of, quoted, split, trimmed
from cexsearch.files.tables import Table
from cexsearch.model.classes import MAX_POINTS, ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.words import FiniteClass
from cexsearch.show.text import label_text

_NUMBER_SIGN = ("#,", "#;", "#\t")  # the corner of a header, and no comment
_RULE = re.compile(r"(?=.*(?:--|==|:-|-:))[-=+|: ]*")  # under the header of a table drawn with bars
_AS_BITS = str.maketrans("+Tt-−Ff", "1110000")


def read(text: str, usual_separator: str = SPACES) -> ConceptClass:
    rows, between, comments = separated(text, usual_separator, is_binary_value)
    if strings := _strings(rows):
        H = _bit_strings(strings)
    else:
        table = Table(rows, spaced=between == SPACES)
        table.check_numbering()
        H = _of_table(table)
    if H.concept_names:
        check_comments(comments, between, H.points, symbol)
    return H


def separated(
    text: str, usual_separator: str, is_value: Callable[[str], bool]
) -> tuple[list[Row], str, dict[int, str]]:
    """The rows, their separator, and the comments by their lines."""
    lines = lines_of(text)
    comments = {
        i: line for i, line in enumerate(lines, 1) if COMMENT.match(line) and line[:2] not in _NUMBER_SIGN
    }
    for i in comments:
        lines[i - 1] = ""
    between = separator([line for line in lines if line.strip()], usual_separator, is_value)
    skipped = set(comments)
    if between == SPACES:
        lines = [line if '"' in line else line.partition(" #")[0] for line in lines]
    elif between == "|":
        skipped |= {i for i, line in enumerate(lines, 1) if _RULE.fullmatch(line)}
        lines = _unframed(lines, skipped)
    return [row for row in split(lines, between) if row[0] not in skipped], between, comments


def check_comments(
    comments: dict[int, str], between: str, points: int, is_value: Callable[[str], object]
) -> None:
    """Among named rows, `#1` could be a name."""
    for line, comment in comments.items():
        rest = comment.split(None if between == SPACES else between)[1:]
        if len(rest) == points and all(is_value(cell.strip()) or not cell for cell in rest):
            raise fault(line, "this could be a comment or a named concept; delete it, or remove the #")


def check_listing(listing: Listing) -> None:
    """Refuse lists that are not plainly the rows of a matrix."""
    line, _ = listing.rows[0]
    if listing.is_dict:
        raise fault(line, "a dict could hold the rows of a matrix or its columns; write a list of rows")
    if listing.is_wrapped:
        raise fault(line, "this list could be one row or several; put each row in brackets of its own")
    for line, cells in listing.rows:
        if not cells:
            raise fault(line, "an empty list, but a matrix needs a cell for each point")


def of_listing(listing: Listing) -> ConceptClass:
    line, first = listing.rows[0]
    if listing.is_flat and first and all(map(BITS.fullmatch, first)):
        return _bit_strings([(line, [cell]) for cell in first])
    check_listing(listing)
    rows = listing.rows
    if listing.names:
        rows = [(line, [name, *cells]) for name, (line, cells) in zip(listing.names, rows, strict=True)]
    if strings := _strings(rows):
        return _bit_strings(strings)
    if listing.names:
        rows.insert(0, (rows[0][0], ["name", *(f"x{x}" for x in range(len(first)))]))
    H = _of_table(Table(rows, spaced=False))
    if listing.names:
        H.point_names = None
    return H


def _unframed(lines: list[str], skipped: set[int]) -> list[str]:
    """The lines without the bars on both sides, if every row has them."""
    rows = [line.strip() for i, line in enumerate(lines, 1) if "|" in line and i not in skipped]
    if all(row[0] == row[-1] == "|" for row in rows):
        return [line.strip().removeprefix("|").removesuffix("|") for line in lines]
    return lines


def _of_table(table: Table) -> ConceptClass:
    rows = [cells for _, cells in table.body]
    return _build(rows, table.yes, point_names=table.point_names, concept_names=table.names)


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


def _strings(rows: list[Row]) -> list[Row] | None:
    """The filled rows, each with its bits last, if most of them are one string and perhaps a name."""
    filled = [row for row in rows if any(row[1])]
    if not filled:
        raise InputError("no concepts: the file is empty, or all comments")
    sample = [trimmed(cells) for _, cells in filled[-SAMPLE:]]

    def most_have(pattern: re.Pattern[str], column: int) -> bool:
        found = [len(cells) <= 2 and bool(pattern.fullmatch(cells[column])) for cells in sample]
        return 2 * sum(found) >= len(found)

    if most_have(BITS, -1):
        return [(line, trimmed(cells)) for line, cells in filled]
    if symbol(sample[-1][-1]) or sample[-1][-1].isdigit():
        return None
    if most_have(SIGNS, -1):
        return [(line, list(map(_as_bits, trimmed(cells)))) for line, cells in filled]
    if most_have(BITS, 0):  # and the names come last
        return [(line, trimmed(cells)[::-1] if BITS.match(cells[0]) else cells) for line, cells in filled]
    return None


def _as_bits(cell: str) -> str:
    return cell.translate(_AS_BITS) if SIGNS.fullmatch(cell) else cell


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
            raise fault(line, f"{stray[0]!r} in a string of 0s and 1s")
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


def write(H: FiniteClass, between: str = SPACES) -> str:
    """The matrix, with the class's names. A binary one with neither names nor a separator is bit strings."""
    limits.CELLS.check(len(H) * H.points)
    rows = [list(map(label_text, word)) for word in H.words]
    is_binary, named = isinstance(H, ConceptClass), H.point_names or H.concept_names
    if between == SPACES and not named:
        between = "" if is_binary else " "
        return "".join(between.join(row) + "\n" for row in rows)
    header = [_quoted_name(name) for name in H.point_names or [f"x{x}" for x in range(H.points)]]
    has_two_readings = min(len(H), H.points) <= 2 if is_binary else counts_up(rows[0])
    if H.concept_names:
        rows = [[_quoted_name(name), *row] for name, row in zip(H.concept_names, rows, strict=True)]
        rows.insert(0, [_quoted_name("concept"), *header])
    elif named or has_two_readings:
        rows.insert(0, header)
    return "".join(between.replace(SPACES, "\t").join(row) + "\n" for row in rows)


def _quoted_name(name: str) -> str:
    return '"' + guarded(name).replace('"', '""') + '"'
