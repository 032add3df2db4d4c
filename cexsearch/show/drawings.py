"""The matrix of a class, its one-inclusion graph and its trees, as scenes. What cannot be drawn raises InputError."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.words import FiniteClass, Word, WordClass
from cexsearch.show import layouts
from cexsearch.show.forks import Fork, deepest
from cexsearch.show.scenes import (
    COLOURS,
    CONCEPT,
    HEADING,
    HEIGHT,
    MISSING,
    POINT,
    SOFT,
    Box,
    Line,
    Scene,
    Style,
    cell_style,
    width_of,
)
from cexsearch.show.text import label_text, printable

#: The most cells of a class that is drawn; its most concepts in a graph, or leaves; and the most labelled edges.
MAX_CELLS, MAX_NODES, MAX_LABELLED = 10_000, 128, 40
MAX_GRAPH_CELLS = 100_000
#: The most characters of a user's name, and of a concept that is written out.
MAX_NAME, MAX_WRITTEN = 60, 24
#: In pixels: the distance between levels, and between nodes; and the width of the dot for an edge of many words.
LEVEL, GAP, DOT = 62, 14, 8


def _name(text: str) -> str:
    text = printable(" ".join(text.split()))
    return text if len(text) <= MAX_NAME else text[: MAX_NAME - 1] + "…"


def _point_names(H: FiniteClass) -> list[str]:
    return list(map(_name, H.point_names or map(str, range(H.points))))


def _row_names(H: FiniteClass) -> list[str]:
    return list(map(_name, H.concept_names or (f"h{i}" for i in range(len(H)))))


def _set(points: Iterable[Any]) -> str:
    return "{" + ",".join(map(str, points)) + "}"


def _node_names(H: FiniteClass) -> dict[Word, str]:
    """The user's names; or else the sets, or the words, if they are short; or else those of the matrix's rows."""
    ways = []
    if not H.concept_names:
        if isinstance(H, ConceptClass):
            points = _point_names(H)
            ways.append([_set(points[x] for x in sorted(h)) for h in H])
        between = "," if isinstance(H, WordClass) and H.labels > 10 else ""
        ways.append([between.join(map(label_text, word)) for word in H.words])
    names = next((way for way in ways if max(map(len, way)) <= MAX_WRITTEN), _row_names(H))
    return dict(zip(H.words, names, strict=True))


def _check_size(H: FiniteClass, most: int = MAX_CELLS) -> None:
    if len(H) * H.points > most:
        raise InputError(f"a class that is drawn may have {most:,} cells, not {len(H):,} by {H.points:,}")


def _node(at: complex, text: str, style: Style) -> Box:
    return Box(at, text, style, width_of(text))


def matrix(H: FiniteClass) -> Scene:
    _check_size(H)
    head = [(text, HEADING) for text in ["", *_point_names(H)]]
    rows = [
        [(name, HEADING), *((label_text(y), cell_style(y)) for y in word)]
        for name, word in zip(_row_names(H), H.words, strict=True)
    ]
    widths = [max(width_of(text) for text, _ in column) for column in zip(head, *rows, strict=True)]
    if not H.point_names:
        widths[1:] = [max(widths[1:])] * H.points
    boxes = []
    for i, row in enumerate([head, *rows]):
        left = 0.0
        for (text, style), width in zip(row, widths, strict=True):
            boxes.append(Box(complex(left + width / 2, i * HEIGHT), text, style, width))
            left += width
    return Scene("the matrix", "grid", boxes, [])


def graph(H: FiniteClass) -> Scene:
    """An edge is a maximal set of words that agree everywhere but at one point, and has that point's colour."""
    if len(H) > MAX_NODES:
        raise InputError(f"a graph is drawn for at most {MAX_NODES} concepts, not {len(H):,}")
    _check_size(H, MAX_GRAPH_CELLS)
    if any(None in word for word in H.words):
        raise InputError("a class with undefined words has no one-inclusion graph")
    edges: dict[tuple[int, ...], int] = {}
    for (i, g), (j, h) in combinations(enumerate(H.words), 2):
        if len(differ := [x for x in range(H.points) if g[x] != h[x]]) == 1:
            (x,) = differ
            edges[_edge_through(H, g, x) if isinstance(H, WordClass) else (i, j)] = x
    points, is_labelled = _point_names(H), len(edges) <= MAX_LABELLED
    marks = {}
    for edge, x in edges.items():
        turn, colour = divmod(x, len(COLOURS))
        marks[edge] = points[x] if is_labelled else "", COLOURS[colour], turn % 2 == 1
    names = list(_node_names(H).values())
    return _on_levels(H, names, marks) if isinstance(H, ConceptClass) else _on_springs(names, marks)


def _edge_through(H: WordClass, word: Word, x: int) -> tuple[int, ...]:
    return tuple(i for i, other in enumerate(H) if other[:x] == word[:x] and other[x + 1 :] == word[x + 1 :])


#: The text, the colour and the dashes of each edge, which is the places of its words in the class.
Marks = dict[tuple[int, ...], tuple[str, str, bool]]
_GRAPH = "the one-inclusion graph"


def _on_levels(H: ConceptClass, names: list[str], marks: Marks) -> Scene:
    """A level for each size of concept, the largest on top."""
    sizes = [len(h) for h in H]
    levels = [[i for i in range(len(H)) if sizes[i] == size] for size in sorted(set(sizes), reverse=True)]
    lines = [Line(larger, smaller, *mark) for (smaller, larger), mark in marks.items()]
    place = layouts.untangled(levels, [(line.start, line.end) for line in lines])
    for_texts = 2 * max((width_of(line.text) for line in lines), default=0)
    steps = [max(for_texts, *(width_of(names[i]) for i in level)) + GAP for level in levels]
    width = max(step * len(level) for step, level in zip(steps, levels, strict=True))
    at = {
        i: complex(place[i] * min(width / len(level), 2 * step), LEVEL * depth)
        for depth, (step, level) in enumerate(zip(steps, levels, strict=True))
        for i in level
    }
    return Scene(_GRAPH, "levels", [_node(at[i], name, CONCEPT) for i, name in enumerate(names)], lines, 0.6)


def _on_springs(names: list[str], marks: Marks) -> Scene:
    """An edge of more than two words is a dot, joined to each of them."""
    boxes, lines = [_node(0, name, CONCEPT) for name in names], list[Line]()
    for edge, (text, colour, is_dashed) in marks.items():
        if len(edge) == 2:
            lines.append(Line(edge[0], edge[1], text, colour, is_dashed))
        else:
            lines += [Line(len(boxes), i, "", colour, is_dashed) for i in edge]
            dot = Style("hub", colour, colour, "#ffffff", is_round=True)
            boxes.append(_node(0, text, dot) if text else Box(0, "", dot, DOT, DOT))
    unit = max(box.width for box in boxes) + LEVEL - GAP
    ends = [(line.start, line.end) for line in lines]
    at = [unit * z for z in layouts.by_springs(len(boxes), ends)]
    at = layouts.parted(at, [complex(box.width + DOT, box.height + DOT) for box in boxes], ends)
    return Scene(_GRAPH, "springs", [box._replace(at=z) for box, z in zip(boxes, at, strict=True)], lines)


def deepest_tree(H: FiniteClass) -> Scene:
    """One that the class shatters. Its depth is `ldim`."""
    _check_size(H)
    return tree(H, deepest(H))


def tree(H: FiniteClass, root: Fork | None) -> Scene:
    """Each leaf has the first concept that reaches it."""
    names, points = _node_names(H), _point_names(H)
    boxes, lines, leaves, right = list[Box](), list[Line](), 0, 0.0

    def draw(fork: Fork | None, words: list[Word], y: float) -> int:
        nonlocal leaves, right
        if fork is None:
            leaves += 1
            if leaves > MAX_NODES:
                raise InputError(f"a tree is drawn with at most {MAX_NODES} leaves")
            text, style = (names[words[0]], CONCEPT) if words else ("no concept", MISSING)
            room = width_of(text) + GAP / 2
            boxes.append(_node(complex(right + room / 2, y), text, style))
            right += room
            return len(boxes) - 1
        below = {
            label: draw(child, [word for word in words if word[fork.point] == label], y + LEVEL)
            for label, child in fork.branches.items()
        }
        middle = sum(boxes[i].at.real for i in below.values()) / len(below)
        for label, i in below.items():
            colour = COLOURS[(label - 1) % len(COLOURS)] if label else SOFT
            lines.append(Line(len(boxes), i, str(label), colour, is_dashed=label == 0))
        boxes.append(_node(complex(middle, y), points[fork.point], POINT))
        return len(boxes) - 1

    draw(root, list(H.words), 0)
    return Scene("a tree of points", "levels", boxes, lines)
