"""A class as the closed neighbourhoods of a graph, given by its edges."""

import re
from collections.abc import Iterator
from itertools import chain

from cexsearch.files.cells import counts_up
from cexsearch.files.labels import is_number, label_rows, labels_for, number_points, uncommented, words_on_top
from cexsearch.files.rows import SPACES, Row, fault, lines_of, quoted
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError

_TAIL = re.compile(r"source|from|src|(from|source)[ _]?node([ _]?id)?|(node|vertex|id)[ _]?1", re.IGNORECASE)
_HEAD = re.compile(r"target|to|dst|dest|(to|target)[ _]?node([ _]?id)?|(node|vertex|id)[ _]?2", re.IGNORECASE)
_VERTEX = "(?:0|[1-9][0-9]{0,17})"
_PLAIN = re.compile(rf"(?:# .*\n)*+((?:{_VERTEX}[ \t]{_VERTEX}(?:\n|\Z))++)")

MAX_RETREATS = 100_000  # in the search for a graph with given neighbourhoods


def read(text: str) -> ConceptClass:
    lines = lines_of(text)
    if (body := _PLAIN.fullmatch(text)) is not None:  # as most large graphs come, and twice as fast
        numbers = list(map(int, body[1].split()))
        vertices = sorted(set(numbers))
        ends = map({v: x for x, v in enumerate(vertices)}.__getitem__, numbers)
        names = list(map(str, vertices))
    else:
        lines = [line.partition(" {")[0] for line in uncommented(lines)]  # networkx adds attributes
        rows, between = label_rows(lines)
        labels = list(chain.from_iterable(_edges([row for row in rows if any(row[1])], between)))
        point, names = number_points(set(labels))
        ends = map(point.__getitem__, labels)
    neighbours = [[x] for x in range(len(names))]
    for u, v in zip(ends, ends, strict=True):
        neighbours[u].append(v)
        neighbours[v].append(u)
    return ConceptClass(
        neighbours, len(names), point_names=None if counts_up(names) else names, concept_names=names
    )


def _edges(rows: list[Row], between: str) -> list[tuple[str, str]]:
    start, ends = _header(rows)
    rows = rows[start:]
    if not rows:
        raise InputError("no edges: write two vertices on each line")
    if ends is None:
        _check_columns(rows, between)
    tail, head = ends or (0, 1)
    for line, cells in rows:
        if len(cells) <= max(tail, head) or not (cells[tail] and cells[head]):
            raise fault(line, "an edge needs two vertices; write a vertex without edges twice, like 7 7")
    return [(cells[tail], cells[head]) for _, cells in rows]


def _header(rows: list[Row]) -> tuple[int, tuple[int, int] | None]:
    """The number of title and header rows, and the columns of an edge's ends if the header gives them."""
    for i, (_, cells) in enumerate(rows[:10]):
        tails = [j for j, cell in enumerate(cells) if _TAIL.fullmatch(cell)]
        heads = [j for j, cell in enumerate(cells) if _HEAD.fullmatch(cell)]
        if tails and heads and not any(cells[tails[0]] in row for _, row in rows[i + 1 :]):
            return i + 1, (tails[0], heads[0])
    if len(rows) > 1 and len(rows[0][1]) > 2 and not rows[0][1][0] and rows[1][1][0]:
        return 1, (1, 2)  # pandas, with its index
    start = words_on_top(rows)
    for line, cells in rows[:start]:
        if len(cells) == 2 and any(map(is_number, cells)):
            raise fault(line, "this could be a title or an edge; start it with #, or move it to the end")
    return start, None


def _check_columns(rows: list[Row], between: str) -> None:
    """With no header, a third column must be a weight."""
    first, top = rows[0]
    width = len(top) - top.count("")
    for line, cells in rows:
        count = len(cells) - cells.count("")
        if count > 3 or 1 < count != width > 1:
            raise fault(
                line,
                f"{count} cells; every line needs two vertices, and a weight on all lines or on none "
                "(for other layouts use --format sets or --format matrix)",
            )
        if count == 3 and not is_number(cells[2].replace(",", ".")):
            raise fault(
                line, f"{quoted(cells[2])} is not a weight; name the columns, as in source,target,kind"
            )
    if width == 3 and all(len(cells) > 2 and cells[2].isdigit() for _, cells in rows):
        if between != SPACES and counts_up([cells[0] for _, cells in rows]):
            raise fault(
                first,
                "the first column could be vertices or row numbers; "
                "add the header source,target,weight or index,source,target",
            )
        if len(rows) == 3 and all({*cells} <= {"0", "1"} for _, cells in rows):
            raise fault(first, "this could be a matrix; use --format matrix, or delete the weights")


def write(H: ConceptClass) -> str:
    labels = labels_for(H)
    return "".join(
        f"{labels[u]} {labels[v]}\n"
        for u, h in enumerate(_neighbourhoods(H))
        for v in sorted(h)
        if u < v or len(h) == 1
    )


def _neighbourhoods(H: ConceptClass) -> list[Concept]:
    """A concept for each point, such that they are the closed neighbourhoods of a graph.

    Points that lie in the same concepts are twins, and share one. The first of each set of twins is
    matched to a concept by backtracking, which never retreats on a class that was read from a graph.
    """
    holders: list[list[int]] = [[] for _ in range(H.points)]
    for i, h in enumerate(H):
        for x in h:
            holders[x].append(i)
    first: dict[tuple[int, ...], int] = {}
    twin = [first.setdefault(tuple(column), x) for x, column in enumerate(holders)]
    vertices = list(first.values())
    reduced = [frozenset(twin[x] for x in h) for h in H]
    labels = H.point_names or list(map(str, range(H.points)))
    named = {name: i for i, name in enumerate(H.concept_names or ())}
    chosen: dict[int, int] = {}  # vertex: concept
    owner: dict[int, int] = {}  # concept: vertex

    def choices(v: int) -> Iterator[int]:
        earlier = {owner[i] for i in holders[v] if i in owner}
        for i in sorted(holders[v], key=lambda i: i != named.get(labels[v])):
            fits = i not in owner and len(reduced[i]) == len(holders[v])
            if fits and {u for u in reduced[i] if u < v} == earlier:
                yield i

    stack = [choices(vertices[0])] if len(vertices) == len(H) else []
    retreats = 0
    while stack:
        v = vertices[len(stack) - 1]
        owner.pop(chosen.pop(v, -1), None)
        if (choice := next(stack[-1], None)) is None:
            stack.pop()
            retreats += 1
            if retreats > MAX_RETREATS:
                raise InputError("no graph with these neighbourhoods was found within the limit; use .json")
            continue
        chosen[v], owner[choice] = choice, v
        if len(stack) == len(vertices):
            return [H.concepts[chosen[twin[x]]] for x in range(H.points)]
        stack.append(choices(vertices[len(stack)]))
    raise InputError("the concepts are not the closed neighbourhoods of any graph; use .json")
