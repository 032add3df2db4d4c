"""From a graph to the class of its closed neighbourhoods, and back."""

from collections.abc import Iterator

from cexsearch.files.cells import counts_up
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.errors import InputError

MAX_RETREATS = 100_000  # in the search for a graph with given neighbourhoods


def class_of_graph(ends: Iterator[int], names: list[str]) -> ConceptClass:
    """`ends` gives the two ends of each edge in turn, and `names` the name of each vertex."""
    neighbours = [[x] for x in range(len(names))]
    for u, v in zip(ends, ends, strict=True):
        neighbours[u].append(v)
        neighbours[v].append(u)
    return ConceptClass(
        neighbours, len(names), point_names=None if counts_up(names) else names, concept_names=names
    )


def edges_of(H: ConceptClass) -> list[tuple[int, int]]:
    """The edges of a graph with these closed neighbourhoods, and a loop at each vertex that has no edge."""
    return [(u, v) for u, h in enumerate(_neighbourhoods(H)) for v in sorted(h) if u < v or len(h) == 1]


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
