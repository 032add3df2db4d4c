"""Few concepts need few points.

Take a query about at most m concepts, made only of names that do not change when a point is repeated. From
a witness, keep m - 1 points that tell its concepts apart, and for each name the points that stop it from moving
the wrong way. What is left is a witness again, and repeating one of its points gives back any larger number.
"""

from math import inf

from cexsearch.definitions import REGISTRY
from cexsearch.encoders.formula import upper_bound
from cexsearch.encoders.names import most
from cexsearch.encoders.trends import trend
from cexsearch.model.classes import ConceptClass
from cexsearch.model.query import H, Node, conjuncts
from cexsearch.search.simplify import is_bound

#: These never fall when points go while the concepts stay apart. One set for each concept keeps them from rising.
TEACHING = ("td", "td_min", "rtd", "nctd", "positive_nctd")


def enough_points(query: Node, n: int) -> int:
    """A number of points, at most n, on which the query has a witness exactly if it has one on n."""
    m = upper_bound(query, "size")
    uses = [node for node in query.walk() if H in node.args]
    if m is None or m < 1 or not all(node.op == "property" and REGISTRY[node.value].repeats for node in uses):
        return n
    needed = (
        m
        - 1
        + sum(_kept(part, node, n, m) for part in conjuncts(query) for node in set(uses) & set(part.walk()))
    )
    # In any case one copy of each column will do, or with flips of each pair of opposite columns.
    columns = 1 << min(m, n) - all(REGISTRY[node.value].flips for node in uses) * (m < n)
    return int(max(1, min(n, needed, columns)))


def _kept(part: Node, name: Node, n: int, m: int) -> float:
    """The points that keep this name from making this conjunct false."""
    entry, wanted = REGISTRY[name.value], trend(part, name)
    if name.value == "size":
        return 0
    if not entry.span and name.value not in TEACHING:
        return inf
    value = most(name.value, n, m)
    if is_bound(part):
        value = max(0, min(value, *(int(arg.value) for arg in part.args if arg.op == "const")))
    if entry.span:
        return 0 if wanted == -1 else entry.span(value)
    return 0 if wanted == 1 else m * value


def widen(narrow: ConceptClass, n: int) -> ConceptClass:
    """The class on n points, with the new ones copies of point 0."""
    new = frozenset(range(narrow.points, n))
    return ConceptClass((h | new if 0 in h else h for h in narrow), n)
