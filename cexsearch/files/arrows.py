"""Edges written with arrows, such as `1 -- 2`, on their own or as a Graphviz graph."""

import re
from itertools import pairwise

from cexsearch.files.cells import is_title
from cexsearch.files.labels import is_number
from cexsearch.files.rows import Listing, Row, fault, last_line, line_breaks, quoted

#: The last two characters are Mathematica's own, for undirected and directed edges.
ARROW = r"<->|-->|->|--|\\\[(?:Und|D)irectedEdge\]|[—↔→\uf3d4\uf3d5]"
_LINK = rf"(?:{ARROW}|[-–])"
_QUOTED = r'"[^"\n]*+"'
_VERTEX = rf"{_QUOTED}|-?\w[\w.]*+"
_STATEMENT = re.compile(rf"(?:{_VERTEX})(?:\s*{_LINK}\s*(?:{_VERTEX}))*+")
_NEXT_VERTEX = re.compile(rf"(?:^|\s*{_LINK}\s*)({_VERTEX})")
_STATEMENTS = re.compile(rf'(?:{_QUOTED}|[^;,"])++|"')
_CLEARLY_AN_EDGE = re.compile(rf"\s*(?:{_VERTEX})(?:\s+--\s|\s*(?!--[^>])(?:{ARROW}))\s*(?:{_VERTEX})")
_GRAPHVIZ = re.compile(
    rf"^[ \t]*(?:strict\s+)?(?:di)?graph\b\s*+(?:{_VERTEX})?\s*+\{{", re.IGNORECASE | re.MULTILINE
)
_DECORATION = re.compile(rf'({_QUOTED})|//.*|/\*(?s:.*?)(?:\*/|\Z)|(?<!\\)\[(?:"[^"]*+"|[^\[\]"])*+\]')
_SETTING = re.compile(rf"node|edge|graph|\w+\s*=\s*(?:{_VERTEX})", re.IGNORECASE)


def read(lines: list[str], expected: bool) -> Listing | None:
    """The edges, if the text is written with arrows. Where edges are `expected`, so is `1-2` or `a--b`."""
    if last_line(lines).rstrip(" \t;").endswith("}") and (graph := _graphviz(lines)):
        return graph

    def has_arrow(line: str) -> bool:
        if _CLEARLY_AN_EDGE.match(line):
            return True
        statement = line.strip(" \t,;")
        return expected and bool(_STATEMENT.fullmatch(statement)) and len(_vertices(statement)) > 1

    last = next((line for line in reversed(lines) if not _is_lone_number(line)), "")
    if not has_arrow(last):
        return None
    start = next(
        i for i, line in enumerate(lines) if has_arrow(line) or (line.strip() and not is_title(line))
    )
    titles = tuple(i for i, line in enumerate(lines[:start], 1) if line.strip())
    return Listing(_edges(lines[start:], start + 1, graphviz=False), titles=titles, are_edges=True)


def _is_lone_number(line: str) -> bool:
    cell = line.strip(" \t,;")
    return not cell or is_number(cell)


def _graphviz(lines: list[str]) -> Listing | None:
    text = "\n".join(lines)
    opening = _GRAPHVIZ.search(text)
    if not opening:
        return None
    first_line = text.count("\n", 0, opening.end()) + 1
    body = text[opening.end() : text.rindex("}")]
    body = _DECORATION.sub(lambda match: match[1] or line_breaks(match), body)
    edges = _edges(body.split("\n"), first_line, graphviz=True)
    if not edges:
        raise fault(first_line, "this graph has no vertices")
    return Listing(edges, are_edges=True)


def _edges(lines: list[str], first_line: int, graphviz: bool) -> list[Row]:
    """The edges of each path, and a loop for a vertex that stands alone."""
    edges: list[Row] = []
    for line, content in enumerate(lines, first_line):
        for statement in filter(None, map(str.strip, _STATEMENTS.findall(content))):
            if graphviz and _SETTING.fullmatch(statement):
                continue
            if not _STATEMENT.fullmatch(statement):
                raise fault(line, f"{quoted(statement)} is no edge like 1 -- 2, and no vertex")
            path = _vertices(statement)
            if len(path) == 1:
                path.append(path[0])
            edges += [(line, [u, v]) for u, v in pairwise(path)]
    return edges


def _vertices(statement: str) -> list[str]:
    return [vertex.strip('"') for vertex in _NEXT_VERTEX.findall(statement)]
