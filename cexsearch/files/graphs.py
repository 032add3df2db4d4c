"""A class as the closed neighbourhoods of a graph, given by its edges."""

import re
from itertools import chain

from cexsearch.files.cells import counts_up, is_title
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
from cexsearch.files.neighbourhoods import class_of_graph, edges_of
from cexsearch.files.rows import SPACES, Listing, Row, fault, lines_of, quoted, uncommented
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

_TAIL = re.compile(r"source|from|src|(from|source)[ _]?node([ _]?id)?|(node|vertex|id)[ _]?1", re.IGNORECASE)
_HEAD = re.compile(r"target|to|dst|dest|(to|target)[ _]?node([ _]?id)?|(node|vertex|id)[ _]?2", re.IGNORECASE)
_VERTEX = "(?:0|[1-9][0-9]{0,17})"
_PLAIN = re.compile(rf"(?:# .*\n)*+((?:{_VERTEX}[ \t]{_VERTEX}(?:\n|\Z))++)")
_NO_EDGES = "no edges: write two vertices on each line"
_TITLE_OR_EDGE = "this could be a title or an edge; delete a title, or move an edge to the end"
_VERTICES_OR_ROWS = (
    "the first column could be vertices or row numbers; "
    "give the header source,target,weight or index,source,target"
)
_AS_WRITTEN = re.compile(rf"(?:{PLAIN_LABEL} {PLAIN_LABEL}\n)++")


def read_plain(text: str) -> ConceptClass | None:
    """A graph that is just two whole numbers a line. Most large ones are, and this is twice as fast."""
    body = _PLAIN.fullmatch(text)
    if body is None:
        return None
    numbers = list(map(int, body[1].split()))
    if numbers[1] == len(numbers) // 2 - 1:
        return None  # the first line could count the edges
    vertices = sorted(set(numbers))
    point = {v: x for x, v in enumerate(vertices)}
    return class_of_graph(map(point.__getitem__, numbers), list(map(str, vertices)))


def read(text: str) -> ConceptClass:
    lines = [line.partition(" {")[0] for line in uncommented(lines_of(text))]  # networkx adds attributes
    rows, between = label_rows(lines)
    rows = [row for row in rows if any(row[1])]
    start, columns = _header(rows)
    titles, rows = rows[:start], rows[start:]
    if not rows:
        raise InputError(_NO_EDGES)
    if titles:
        _check_index(titles[-1], rows)
    if columns is None:
        _check_counts(rows, text)
        _check_columns(rows, delimited=between != SPACES)
    edges = _edges(rows, *(columns or (0, 1)))
    H = _graph(edges)
    if columns is None:
        _check_first_edge(edges, text)
    if not _AS_WRITTEN.fullmatch(text):
        check_missing(edges)
        check_spellings(edges)
    return H


def of_listing(listing: Listing) -> ConceptClass:
    """A list of edges, or under each vertex's name the list of its neighbours."""
    check_titles(listing)
    if listing.names is None:
        start, columns = (0, None) if listing.are_edges else _header(listing.rows)
        if columns is None:
            if start:
                raise fault(listing.rows[0][0], _TITLE_OR_EDGE)
            _check_columns(listing.rows, delimited=False)
        edges = _edges(listing.rows[start:], *(columns or (0, 1)))
        check_missing(edges)
        return _graph(edges)
    if not _are_neighbours(listing.names, listing.rows):
        raise fault(listing.rows[0][0], "these could be named edges or lists of neighbours; write bare edges")
    named = zip(listing.names, listing.rows, strict=True)
    return _graph([(line, [u, v]) for u, (line, cells) in named for v in (u, *cells) if v])


def arcs(names: list[str], rows: list[Row]) -> set[tuple[str, str]]:
    """Each row's name, paired with each of its labels."""
    return {(u, v) for u, (_, cells) in zip(names, rows, strict=True) for v in cells}


def _are_neighbours(names: list[str], rows: list[Row]) -> bool:
    """Whether named rows can only be lists of neighbours, if they are a graph at all."""
    pairs = arcs(names, rows)
    if all(len(cells) == 2 for _, cells in rows):  # as numbered edges are, and the lists of a cycle
        return all(u != v and (v, u) in pairs for u, v in pairs)
    return not set(names).isdisjoint(v for _, v in pairs)


def _graph(edges: list[Row]) -> ConceptClass:
    if not edges:
        raise InputError(_NO_EDGES)
    ends = list(chain.from_iterable(cells for _, cells in edges))
    labels = set(ends)
    check_labels(labels, edges)
    point, names = number_points(labels)
    return class_of_graph(map(point.__getitem__, ends), names)


def _edges(rows: list[Row], tail: int, head: int) -> list[Row]:
    for line, cells in rows:
        if len(cells) <= max(tail, head) or not (cells[tail] and cells[head]):
            raise fault(line, "an edge needs two vertices; write a vertex without edges twice, like 7 7")
    return [(line, [cells[tail], cells[head]]) for line, cells in rows]


def _header(rows: list[Row]) -> tuple[int, tuple[int, int] | None]:
    """The number of title and header rows, and the columns of an edge's ends if the header gives them."""
    for i, (_, cells) in enumerate(rows[:10]):
        tails = [j for j, cell in enumerate(cells) if _TAIL.fullmatch(cell)]
        heads = [j for j, cell in enumerate(cells) if _HEAD.fullmatch(cell)]
        if tails and heads and not any(cells[tails[0]] in row for _, row in rows[i + 1 :]):
            return i + 1, (tails[0], heads[0])
        if i + 1 < len(rows) and len(cells) > 2 and not cells[0] and rows[i + 1][1][0]:
            if all(is_title(" ".join(above)) for _, above in rows[:i]):
                return i + 1, (1, 2)  # pandas, with its index
            break
    start = words_on_top(rows)
    seen: set[str] = set()
    for line, cells in rows[:start]:
        words = list(filter(None, cells))
        has_number = any(map(is_number, words))
        could_be_edge = len(words) == 2 and (has_number or not seen.isdisjoint(words))
        could_be_weighted = len(words) == 3 and is_number(words[2]) and len(rows[-1][1]) == 3
        if could_be_edge or could_be_weighted:
            raise fault(line, _TITLE_OR_EDGE)
        if len(words) == 2:
            seen.update(words)
    return start, None


def _check_index(header: Row, rows: list[Row]) -> None:
    """Refuse a first column that counts up under a header that is one short, as pandas and R print it."""
    line, names = header
    if len(names) > 1 and all(len(cells) == len(names) + 1 for _, cells in rows):
        firsts = [cells[0] for _, cells in rows]
        if counts_up(firsts) or counts_up(firsts, 1):
            raise fault(line, _VERTICES_OR_ROWS)


def _check_counts(rows: list[Row], text: str) -> None:
    """Refuse a first line that could give the numbers of vertices and of edges."""
    line, top = rows[0]
    counts = list(filter(None, top))
    if len(counts) == 3 and counts[0] == counts[1]:  # rows, columns and entries, as in Matrix Market
        del counts[0]
    if len(rows) < 2 or len(counts) != 2 or counts[1] != str(len(rows) - 1) or not is_number(counts[0]):
        return
    ends = {end for _, cells in rows[1:] for end in cells[:2]}
    numbered = all(is_number(end) and 0 <= float(end) <= float(counts[0]) for end in ends)
    named = counts[0] == str(len(ends)) and not any(map(is_number, ends))
    if numbered or (named and not _is_as_written(rows, isolated_rows(rows), text)):
        raise fault(
            line,
            f"this could be an edge, or count the vertices and edges; for counts write p edge {' '.join(counts)}, "
            "and for an edge put the header source target above it",
        )


def _check_first_edge(edges: list[Row], text: str) -> None:
    """Refuse a first line of two words that occur nowhere else, since a header looks the same."""
    line, (u, v) = edges[0]
    if len(edges) < 2 or u == v or is_number(u) or is_number(v):
        return
    isolated = isolated_rows(edges)
    if line in isolated and not _is_as_written(edges, isolated, text):
        raise fault(
            line,
            f"{quoted(u)} and {quoted(v)} could be a header or an edge; start a header with #, "
            "or put the header source,target above an edge",
        )


def _is_as_written(edges: list[Row], isolated: set[int], text: str) -> bool:
    """Whether `write` could have made this file, which starts with an isolated edge."""
    if not _AS_WRITTEN.fullmatch(text):
        return False
    tails: set[str] = set()
    for _, (u, v) in edges:
        if v in tails:
            return False
        tails.add(u)
    line_of_least, _ = min(edges, key=lambda edge: min(map(label_order, edge[1])))
    return line_of_least in isolated


def _check_columns(rows: list[Row], delimited: bool) -> None:
    """With no header, a third column must be a weight."""
    first, top = rows[0]
    width = len(top) - top.count("")
    for line, cells in rows:
        count = len(cells) - cells.count("")
        if count > 3 or 1 < count != width > 1:
            raise fault(
                line,
                f"{count} cells; every edge needs two vertices, and a weight on all lines or on none",
            )
        if count == 3 and not is_number(cells[2].replace(",", ".")):
            raise fault(
                line, f"{quoted(cells[2])} is not a weight; name the columns, as in source,target,kind"
            )
    if width == 3 and all(len(cells) > 2 and cells[2].isdigit() for _, cells in rows):
        if {cells[0].lower() for _, cells in rows} in ({"e"}, {"a"}):
            raise fault(first, "these could be DIMACS edges; put their header above them, like p edge 5 7")
        if delimited and counts_up([cells[0] for _, cells in rows]):
            raise fault(first, _VERTICES_OR_ROWS)
        if len(rows) > 2 and all({*cells} <= {"0", "1"} for _, cells in rows):
            raise fault(first, "the third column could be weights, or part of a matrix; delete any weights")


def write(H: ConceptClass) -> str:
    labels = labels_for(H)
    return "".join(f"{labels[u]} {labels[v]}\n" for u, v in edges_of(H))
