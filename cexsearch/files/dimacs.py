"""Graphs and lists of sets under a DIMACS or PACE header, such as `p edge 5 7`, which counts what follows."""

import re
from itertools import chain

from cexsearch.files import limits
from cexsearch.files.cells import counts_up
from cexsearch.files.labels import is_number
from cexsearch.files.neighbourhoods import class_of_graph, edges_of
from cexsearch.files.rows import Row, fault, quoted
from cexsearch.model.classes import MAX_POINTS, ConceptClass

_HEADER = re.compile(r"[ \t]*p[ \t,;]+([a-z]+)((?:[ \t,;]+[0-9]{1,18}){2,4})[ \t,;]*", re.IGNORECASE)
_GRAPHS = ("edge", "edges", "col", "clq", "sp", "tw", "td", "ds", "vc", "cep", "tww", "ocr")
_SETS = "hs"  # PACE's hitting set
_CLAUSES = ("cnf", "wcnf")
_GAPS = str.maketrans(",;", "  ")


def header(lines: list[str]) -> Row | None:
    """The `p` line, as its problem and its counts."""
    for line, content in enumerate(lines, 1):
        match = _HEADER.fullmatch(content)
        if match and match[1].lower() in (*_GRAPHS, _SETS, *_CLAUSES):
            return line, [match[1].lower(), *match[2].translate(_GAPS).split()]
    return None


def read(lines: list[str], top: Row, format: str | None) -> ConceptClass:
    """The class under the header `top`. Any `format` must be the one that the header gives."""
    line, (problem, *numbers) = top
    counts = list(map(int, numbers))
    if problem in _CLAUSES:
        raise fault(line, "this is a formula, and no class")
    if format not in (None, "sets" if problem == _SETS else "edges"):
        raise fault(line, f"this header does not go with the format {format}; leave the option out")
    if problem == "ocr":  # the two sides of a bipartite graph are counted apart
        counts = [counts[0] + counts[1], *counts[2:3]]
    if len(counts) != 2 or not 1 <= counts[0] <= MAX_POINTS:
        raise fault(line, f"the header needs two counts, the first from 1 to {MAX_POINTS:,}")
    points, promised = counts
    rows = _body(lines, line)
    if problem != _SETS:
        rows = [_edge(row) for row in rows if row[1][0].lower() != "n"]  # `n` gives a vertex a weight
    limits.ONES.check(sum(len(cells) for _, cells in rows))
    first = 0 if any("0" in cells for _, cells in rows) else 1
    names = [str(first + x) for x in range(points)]
    members = _members(rows, names)
    if promised != len(rows) and (problem == _SETS or promised not in _counts_of_edges(members)):
        kind = "sets" if problem == _SETS else "edges"
        raise fault(line, f"the header counts {promised} {kind}, but {len(rows)} follow; is the file whole?")
    if problem == _SETS:
        return ConceptClass(members, points, point_names=None if counts_up(names) else names)
    return class_of_graph(chain.from_iterable(members), names)


def _body(lines: list[str], start: int) -> list[Row]:
    rows = enumerate((line.translate(_GAPS).split() for line in lines[start:]), start + 1)
    return [(line, cells) for line, cells in rows if cells and cells[0].lower() != "c"]


def _edge(row: Row) -> Row:
    line, cells = row
    if cells[0].lower() in ("e", "a"):
        cells = cells[1:]
    if len(cells) not in (2, 3) or (len(cells) == 3 and not is_number(cells[2])):
        raise fault(line, "an edge is two vertices and perhaps a weight, like e 1 2")
    return line, cells[:2]


def _members(rows: list[Row], names: list[str]) -> list[list[int]]:
    point = {name: x for x, name in enumerate(names)}
    for line, cells in rows:
        for cell in cells:
            if cell not in point:
                raise fault(line, f"{quoted(cell)} is outside the header's {names[0]}..{names[-1]}")
    return [[point[cell] for cell in cells] for _, cells in rows]


def _counts_of_edges(edges: list[list[int]]) -> tuple[int, int]:
    """Published files count an edge once or twice, however often they list it."""
    distinct = len(set(map(frozenset, edges)))
    return distinct, 2 * distinct


def write(H: ConceptClass, problem: str) -> str:
    """A graph, in DIMACS form for the problem `edge`, and otherwise in PACE form."""
    mark = "e " if problem == "edge" else ""
    edges = [f"{mark}{u + 1} {v + 1}\n" for u, v in edges_of(H) if u != v]
    return f"p {problem} {H.points} {len(edges)}\n" + "".join(edges)
