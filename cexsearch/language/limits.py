"""What a query needs of the points, and what its loops would cost."""

from collections.abc import Iterator
from math import ceil, comb
from typing import Any

from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Place
from cexsearch.model.family import FAMILY_NAMES, Family
from cexsearch.model.query import Node
from cexsearch.model.trees import paths

#: The most steps of loops on one given class, and in the encoding of a search.
MAX_STEPS, MAX_ENCODED_STEPS = 300_000_000, 20_000_000


def _named(node: Node) -> Iterator[tuple[Any, Place]]:
    """The points that the query pins. A fixed number or truth, such as `vc(warmuth)`, pins none."""
    fixed = not node.free and not any(part.op == "H" for part in node.walk())
    if fixed and node.kind in ("bool", "number"):
        return
    if node.op == "const" and node.kind != "family":
        if node.kind == "tree":
            points = [x for path in paths(node.value) for x, _ in path]
        else:
            points = [node.value.points - 1] if node.kind == "class" else node.value
        yield from ((x, node.place) for x in ([points] if node.kind == "point" else points))
    elif not (fixed and node.op in ("dual", "trace", "construct")):
        on_dual = node.op in ("property", "trace", "flip") and node.args[0].op == "dual"
        for arg in node.args[:1] if on_dual else node.args:
            yield from _named(arg)


def least_points(node: Node, most: int) -> int:
    """The fewest points on which the query makes sense. It is an error if that is more than `most`."""
    least = 1
    for x, place in _named(node):
        if not isinstance(x, int):
            raise place.error("a pair is a point of an infinite class on N²; a concept is written {0, 1}")
        if x >= most:
            raise place.error(
                f"this names the point {x}, but the points are 0..{most - 1}; it needs {x + 1} points"
            )
        least = max(least, x + 1)
    return least


def check_loops(node: Node, n: int, size: int, widest: int, limit: int, outer: int = 1) -> None:
    """Refuse loops that may take more than `limit` steps, on `size` concepts of at most `widest` of n points."""

    def points(A: Node) -> int:
        return (
            len(A.value)
            if A.op == "const"
            else n
            if any(part.op == "domain" for part in A.walk())
            else widest
        )

    def length(over: Node) -> int:
        if over.op == "subsets":
            m, k = points(over.args[0]), over.args[-1]
            fixed = k.op == "const" and isinstance(k.value, int)
            return comb(m, min(m, max(0, k.value), 64)) if fixed else 1 << min(m, 64)
        if over.op == "range":
            return ceil(over.args[1].value) if over.args[1].op == "const" else n + 1
        if over.kind == "set":
            return points(over)
        return len(over.value) if over.op == "const" else n if over.op == "dual" else size

    for loop in (arg for arg in node.args if arg.op == "for"):
        outer *= max(1, length(loop.args[1]))
        if outer > limit:
            raise loop.args[1].place.error(
                f"on {n} points the loops up to this one are past the limit of {limit:,} steps;"
                " use fewer points, or fewer loops inside one another"
            )
    for arg in node.args:
        check_loops(arg, n, size, widest, limit, outer if node.free or arg.free else 1)


def check_class(node: Node, H: ConceptClass | Family) -> None:
    """Refuse an expression that cannot be evaluated on this class."""
    if isinstance(H, ConceptClass):
        least_points(node, H.points)
        check_loops(node, H.points, len(H), max(map(len, H)), MAX_STEPS)
    elif problem := not_for_families(node):
        raise problem


def not_for_families(node: Node) -> InputError | None:
    for part in node.walk():
        graded = part.value in ("des", "ues") and len(part.args) > 1
        decided = part.op == "property" and part.value in FAMILY_NAMES and not graded
        if any(arg.op == "H" for arg in part.args) and not decided and part.op != "for":
            names = ", ".join(FAMILY_NAMES)
            return part.place.error(
                f"this has no meaning, or cannot be decided, on an infinite class; use {names}"
            )
        if part.op == "for" and part.args[1].op == "H":
            return part.args[1].place.error("a loop cannot run over an infinite class")
    return None
