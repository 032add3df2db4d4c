"""A class as lists of labels, one concept a line (`.dat`, as in itemset mining)."""

import re
from itertools import chain

from cexsearch.files import brackets, limits
from cexsearch.files.cells import BITS, SIGNS, are_distinct, counts_up, symbol
from cexsearch.files.labels import (
    PLAIN_LABEL,
    check_labels,
    check_missing,
    check_spellings,
    check_titles,
    is_number,
    isolated_rows,
    label_order,
    label_rows,
    labels_for,
    number_points,
    words_on_top,
)
from cexsearch.files.rows import Listing, Row, fault, lines_of, quoted, uncommented
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

_AS_WRITTEN = re.compile(rf"(?:\{{\}}\n)?(?:{PLAIN_LABEL}[ \n])++")


def read(text: str, certain: bool = False) -> ConceptClass:
    """`certain` says that the user named the format, so that what looks like bit strings is not."""
    written = lines_of(text)
    lines = uncommented(written)
    comments = {i for i, line in enumerate(lines, 1) if not line and written[i - 1]}
    bracketed = _take_bracketed(lines)
    separated = [row for row in label_rows(lines)[0] if row[0] not in comments]
    rows = [(line, bracketed.get(line) or list(filter(None, cells))) for line, cells in separated]
    concepts = [(line, cells) for line, cells in rows if cells or line in bracketed]
    if concepts and not bracketed:
        _check_numbering(separated)
    H = _class(concepts)

    as_written = bool(_AS_WRITTEN.fullmatch(text))
    if concepts[0][0] not in bracketed:
        _check_first_row(concepts, as_written)
    for line, cells in rows:
        could_come_first = line == 1 and concepts[0][0] == 2  # where a sorted list has the empty concept
        is_between = concepts[0][0] < line < concepts[-1][0]
        if not cells and line not in bracketed and (could_come_first or is_between):
            raise fault(line, "an empty line could be the empty concept or a gap; write {} or delete it")
    if not bracketed:
        _check_names(concepts, column=0)
    if not as_written:
        _check_names(concepts, column=-1)
        check_missing(concepts)
        check_spellings(concepts)
    if not certain and _holds_strings(concepts):
        raise fault(concepts[0][0], "these could be the rows of a matrix or labels; put each concept in { }")
    return H


def of_listing(listing: Listing) -> ConceptClass:
    check_titles(listing)
    rows = [(line, list(filter(None, cells))) for line, cells in listing.rows]
    check_missing(rows)
    return _class(rows, listing.names)


def _take_bracketed(lines: list[str]) -> dict[int, list[str]]:
    """Blank each line that is one list in brackets, and give its labels by its number."""
    found = {}
    for i, line in enumerate(lines, 1):
        listing = brackets.read([line], first_line=i)
        if listing and listing.is_flat and not listing.names:
            found[i] = listing.rows[0][1]
            lines[i - 1] = ""
    return found


def _class(rows: list[Row], concept_names: list[str] | None = None) -> ConceptClass:
    limits.ONES.check(sum(len(cells) for _, cells in rows))
    labels = set(chain.from_iterable(cells for _, cells in rows))
    if not labels:
        raise InputError("no labels, and a class needs at least one point")
    if repeat := repeated_value(rows):
        raise fault(repeat[0], f"{quoted(repeat[1])} stands twice, as in a matrix; a set has each label once")
    check_labels(labels, rows)
    point, names = number_points(labels)
    return ConceptClass(
        (map(point.__getitem__, cells) for _, cells in rows),
        len(names),
        point_names=None if counts_up(names) else names,
        concept_names=concept_names,
    )


def repeated_value(rows: list[Row]) -> tuple[int, str] | None:
    """The first line with the same value twice, and that value. In rows of one length, any cell counts."""
    rectangular = len(rows) > 1 and len({len(cells) for _, cells in rows[1:]}) == 1
    for line, cells in rows:
        if are_distinct(cells):
            continue
        seen = set()
        for cell in filter(None, cells):
            if cell in seen and (rectangular or symbol(cell)):
                return line, cell
            seen.add(cell)
    return None


def _holds_strings(rows: list[Row]) -> bool:
    """Whether each row is a bit string, alone or beside a name."""
    lengths = {len(cells) for _, cells in rows}
    if lengths == {1}:
        return are_strings([cells[0] for _, cells in rows])
    if lengths != {2} or len(rows) < 3:
        return False
    firsts, seconds = ([cells[column] for _, cells in rows] for column in (0, 1))
    return any(
        are_strings(strings) and len(strings[0]) > 2 and are_distinct(names) and not is_number(names[0])
        for names, strings in ((firsts, seconds), (seconds, firsts))
    )


def are_strings(cells: list[str]) -> bool:
    """Whether the cells are bit strings of one length."""
    if len(set(map(len, cells))) != 1:
        return False
    if all(map(SIGNS.fullmatch, cells)):
        return len(cells[0]) > 2 and len(cells) > 2
    return all(map(BITS.fullmatch, cells))


def _check_first_row(rows: list[Row], as_written: bool) -> None:
    """Refuse words on top that have nothing in common with the rows below, since a title looks the same."""
    line, top = rows[0]
    if len(rows) < 3 or all(map(is_number, top)):
        return
    isolated = isolated_rows(rows)
    stands_apart = line in isolated and len(isolated) < len(rows)
    if stands_apart and as_written:  # `write` starts with the concept whose last label is least
        line_of_least, _ = min(rows, key=lambda row: sorted(map(label_order, row[1]), reverse=True))
        stands_apart = line_of_least not in isolated
    if stands_apart or words_on_top(rows):
        raise fault(line, "this could be a title or a concept; start it with #, or put it in { }")


def _check_numbering(rows: list[Row]) -> None:
    filled = [row for row in rows if any(row[1])]
    line, top = filled[0]
    if len(filled) > 1 and not top[0] and counts_up([cells[0] for _, cells in filled[1:]]):
        raise fault(line, "this line and the first column could number the cells or be labels; delete them")


def _check_names(rows: list[Row], column: int) -> None:
    """Refuse a word of its own at one end of every row of numbers, since a name looks the same."""
    if len(rows) < 2 or not all(cells and not is_number(cells[column]) for _, cells in rows):
        return
    others = [cell for _, cells in rows for cell in cells if cell != cells[column]]
    words = [cells[column] for _, cells in rows]
    if are_distinct(words) and all(map(is_number, others)) and not are_distinct(others):
        raise fault(
            rows[0][0],
            f"{quoted(words[0])} could be a name or a label; write a name like B1: 1 2, "
            "or put each concept in { }",
        )


def write(H: ConceptClass) -> str:
    if unused := H.domain.difference(*H):
        raise InputError(f"point {min(unused)} is in no concept, and a list of sets would lose it; use .json")
    labels = labels_for(H)
    return "".join((" ".join(labels[x] for x in sorted(h)) or "{}") + "\n" for h in H)
