"""A class as numbers, one concept a line: bit x of the number is point x."""

import re

from cexsearch.files import limits
from cexsearch.files.cells import is_title
from cexsearch.files.labels import label_rows
from cexsearch.files.rows import Listing, Row, fault, lines_of, quoted, uncommented
from cexsearch.model.classes import ConceptClass, points_of
from cexsearch.model.errors import InputError

MAX_POINTS = 10_000  # Python turns at most 4,300 digits into a number
_MASK = re.compile(r"0|[1-9][0-9]{0,3100}|0x[0-9a-f]+|0b[01]+", re.IGNORECASE)
_FLOAT = re.compile(r"[0-9]+\.0*|[0-9]\.[0-9]{18}e\+[0-9]+")  # as pandas and numpy write, with no digit lost
_HEADER = re.compile(r"(?![a-f]+$|nan$|inf$)[a-z_]+:?", re.IGNORECASE)  # a word that is no number


def read(text: str) -> ConceptClass:
    rows = [(line, list(filter(None, cells))) for line, cells in label_rows(uncommented(lines_of(text)))[0]]
    rows = [row for row in rows if row[1]]
    start = 0
    while start < len(rows) - 1 and len(rows[start][1]) > 1 and is_title(" ".join(rows[start][1])):
        start += 1
    if rows and _HEADER.fullmatch(rows[start][1][0]):
        start += 1
    return _class(rows[start:])


def of_listing(listing: Listing) -> ConceptClass:
    if listing.is_flat:
        line, cells = listing.rows[0]
        return _class([(line, [cell]) for cell in cells])
    return _class(listing.rows, listing.names)


def _class(rows: list[Row], names: list[str] | None = None) -> ConceptClass:
    if not rows:
        raise InputError("no concepts: write one whole number on each line")
    masks = list(map(_mask, rows))
    points = max(1, max(masks).bit_length())
    _check_points(points)
    limits.ONES.check(sum(mask.bit_count() for mask in masks))
    return ConceptClass(map(points_of, masks), points, concept_names=names)


def _mask(row: Row) -> int:
    line, cells = row
    if len(cells) != 1:
        raise fault(line, f"{len(cells)} cells, but a mask is one whole number")
    if _MASK.fullmatch(cells[0]):
        return int(cells[0], 0)
    if _FLOAT.fullmatch(cells[0]) and float(cells[0]).is_integer() and float(cells[0]) < 2**53:
        return int(float(cells[0]))
    raise fault(line, f"{quoted(cells[0])} is no mask; write a whole number such as 6, 0x6 or 0b110")


def _check_points(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"past the limit of {MAX_POINTS:,} points for masks; use .json or .dat")


def write(H: ConceptClass) -> str:
    _check_points(H.points)
    if H.points > max(1, H.masks[-1].bit_length()):
        raise InputError(f"point {H.points - 1} is in no concept, and masks would lose it; use .json")
    return "".join(f"{mask}\n" for mask in H.masks)
