"""Which reader a text goes to, and which format a refusal may suggest instead."""

from collections.abc import Callable

from cexsearch.files import arrows, brackets, dimacs, graphs, masks, matrix, sets, tex
from cexsearch.files.cells import BITS, SAMPLE, SIGNS, symbol
from cexsearch.files.labels import is_number, isolated_rows, label_order, label_rows, named_rows
from cexsearch.files.rows import Listing, Row, fault, lines_of, trimmed, uncommented
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

_OF_LISTING: dict[str, Callable[[Listing], ConceptClass]] = {
    "matrix": matrix.of_listing,
    "sets": sets.of_listing,
    "edges": graphs.of_listing,
    "masks": masks.of_listing,
}
_MEANINGS = {
    "matrix": "if each row gives a concept by its values, use --format matrix",
    "sets": "if each list is a concept, use --format sets",
    "edges": "if it is a graph, use --format edges",
    "masks": "if bit x of each number is point x, use --format masks",
}


def read(text: str, chosen: str | None, usual: str | None, separator: str) -> ConceptClass | None:
    """The class in a text, in the format that the user has `chosen`, or that is `usual` for its extension.

    Bare lines of cells need one of the two, and give None without. A notation can speak for itself.
    """
    format = chosen or usual
    fixed = chosen or (usual if usual in ("edges", "masks") else None)
    lines = uncommented(lines_of(text))
    if header := dimacs.header(lines):
        return dimacs.read(lines, header, chosen)
    if "\\" in text and (table := tex.table(text)):
        return _of_table(table, fixed or "matrix")
    listing = _listing(text, lines, edges_expected=format == "edges")
    if listing:
        return _OF_LISTING[fixed or _format_of(listing, usual)](listing)
    if format is None:
        return None
    try:
        return _read_lines(text, format, separator, certain=chosen is not None)
    except InputError as error:
        advice = [] if chosen else _advice(text, lines, format, separator)
        raise InputError("; ".join([str(error), *advice])) from None


def _of_table(rows: list[Row], format: str) -> ConceptClass:
    line, top = rows[0]
    if format != "matrix" and not any(map(is_number, top)):
        raise fault(
            line, "this could be a header or labels; delete a header, and write words in a plain file"
        )
    return _OF_LISTING[format](Listing(rows))


def _listing(text: str, lines: list[str], edges_expected: bool) -> Listing | None:
    formula = tex.as_text(text) if "\\" in text or "$" in text else None
    if formula is not None:
        return brackets.read(formula.split("\n"))
    return arrows.read(lines, edges_expected) or brackets.read(lines) or named_rows(lines)


def _read_lines(text: str, format: str, separator: str, certain: bool) -> ConceptClass:
    if format == "matrix":
        return matrix.read(text, separator)
    if format == "sets":
        return sets.read(text, certain)
    return graphs.read(text) if format == "edges" else masks.read(text)


def _format_of(listing: Listing, usual: str | None) -> str:
    """The one format that the rows can have. Where `sets` is usual, that settles a doubt."""
    possible = _possible_formats(listing)
    if len(possible) == 1:
        return possible[0]
    if usual == "sets":
        return usual
    advice = "; ".join(_MEANINGS[format] for format in possible)
    raise fault(listing.rows[0][0], f"this can be read two ways; {advice}")


def _possible_formats(listing: Listing) -> list[str]:
    rows = listing.rows
    if listing.are_edges:
        return ["edges"]
    if _is_matrix(rows):
        return ["matrix"]
    if listing.is_flat and not listing.names:
        _, cells = rows[0]
        if len(cells) > 1 and sets.are_strings(cells):
            return ["matrix"] if any(cell[0] == "0" for cell in cells) else ["matrix", "sets"]
    lengths = {len(cells) for _, cells in rows}
    if len(lengths) == 1 and lengths != {0} and all(symbol(cell) for _, cells in rows for cell in cells):
        in_two_orders = len({tuple(cells) for _, cells in rows}) > len(
            {frozenset(cells) for _, cells in rows}
        )
        return ["matrix"] if in_two_orders else ["matrix", "sets"]
    if listing.is_flat:
        return ["masks", "sets"] if rows[0][1] and all(map(str.isdigit, rows[0][1])) else ["sets"]
    if listing.names:
        return ["edges", "sets"] if _could_be_neighbours(listing.names, rows) else ["sets"]
    if lengths == {2} or (lengths == {3} and _could_be_weighted(rows)):
        return ["edges", "sets"]
    return ["sets"]


def _is_matrix(rows: list[Row]) -> bool:
    """Whether the rows have bit strings, or are mostly values and repeat one, as no sets do."""
    cells = [cell for _, row in rows[-SAMPLE:] for cell in row if cell]
    strings = [cell for cell in cells if BITS.fullmatch(cell) or SIGNS.fullmatch(cell)]
    if 2 * len(strings) >= len(cells) and len(rows) > 1 and any(not is_number(cell) for cell in strings):
        return True
    values = [(line, [cell for cell in row if symbol(cell)]) for line, row in rows[-SAMPLE:]]
    mostly_values = 2 * sum(len(row) for _, row in values) >= len(cells)
    return mostly_values and sets.repeated_value(values) is not None


def _could_be_neighbours(names: list[str], rows: list[Row]) -> bool:
    """Whether named rows list the edges of a graph, each at both of its ends or each at its lesser end."""
    arcs = graphs.arcs(names, rows)
    if set(names).isdisjoint(v for _, v in arcs):
        return False
    return all((v, u) in arcs for u, v in arcs) or all(label_order(u) < label_order(v) for u, v in arcs)


def _could_be_weighted(triples: list[Row]) -> bool:
    """Whether the third entries are numbers that do not go on from the first two, as in a sorted set."""
    if not all(is_number(cells[2]) for _, cells in triples):
        return False
    if not all(cell.isdigit() and is_number(cell) for _, cells in triples for cell in cells):
        return any(not cells[2].isdigit() or not is_number(cells[0]) for _, cells in triples)
    numbers = [list(map(int, cells)) for _, cells in triples]
    return all(u < v for u, v, _ in numbers) and any(weight <= v for _, v, weight in numbers)


def _advice(text: str, lines: list[str], refused: str, separator: str) -> list[str]:
    """The other formats that suit the shape of these lines, and that read them without a doubt."""
    try:
        separated = [(line, trimmed(cells)) for line, cells in label_rows(lines)[0] if any(cells)]
    except InputError:
        return []
    rows = [(line, list(filter(None, cells))) for line, cells in separated]
    suitable = _suitable_formats(rows) if len(rows) > 1 else []
    if any("" in cells for _, cells in separated[1:]):  # only a matrix has blank cells between others
        suitable = [format for format in suitable if format == "matrix"]
    if refused in suitable:
        return []
    if refused != "matrix" and suitable != ["matrix"]:
        return []  # nearly any lines pass for sets, so that option would only hide the doubt
    advice = []
    for format in suitable:
        try:
            _read_lines(text, format, separator, certain=False)
        except InputError as error:
            if format == "edges" and all(len(cells) == 2 for _, cells in rows):
                return [f"read as a graph, {error}"]
        else:
            advice.append(_MEANINGS[format])
    return advice


def _suitable_formats(rows: list[Row]) -> list[str]:
    if _is_matrix(rows):
        return ["matrix"]
    below = rows[1:] or rows  # the first could be a header
    labels = [cell for _, cells in below for cell in cells]
    values = [label for label in labels if symbol(label)]
    strings = [cells for _, cells in below if BITS.fullmatch(cells[-1])]
    if 3 * len(values) > 2 * len(labels) or 2 * len(strings) > len(below):
        return []  # perhaps a damaged matrix
    if len(labels) == len(below):
        return ["masks"]
    suitable = ["edges"] if len(rows[-1][1]) in (2, 3) else []
    has_header = not all(map(is_number, rows[0][1])) and rows[0][0] in isolated_rows(rows)
    of_one_kind = all(map(str.isdigit, labels)) or not any(map(is_number, set(labels)))
    if of_one_kind and not has_header:
        suitable.append("sets")
    return suitable
