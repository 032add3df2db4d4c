"""Cases for a query. Every class that satisfies a case satisfies the query, and if the query has a witness
then some case has one. So they serve for existence, and not for counting."""

from cexsearch.check.evaluate import Lookup
from cexsearch.encoders.formula import upper_bound
from cexsearch.encoders.names import most
from cexsearch.encoders.registry import AT_MOST, LARGEST_OF
from cexsearch.encoders.trends import trend
from cexsearch.model.query import FALSE, H, Node, conjuncts, measured, number, statement
from cexsearch.search.narrow import enough_points
from cexsearch.search.problem import Case
from cexsearch.search.simplify import is_bound, is_whole, join, simplify

#: These have much smaller encodings once `vc` is bounded.
ABOUT_VC = ("ample", "maximum", "maximal", "corners")


def cases(query: Node, n: int, lookup: Lookup) -> list[Case]:
    """Takes a simplified query."""
    branches = query.args if query.op == "or" else [query]
    split = [case for branch in branches for case in by_value(branch, n, lookup) if _in_range(case, n)]
    rewritten = [to_maximal(to_core(case), n) for case in split]
    return [Case(case, enough_points(case, n)) for case in rewritten] or [Case(FALSE, 1)]


def _in_range(query: Node, n: int) -> bool:
    """False if a conjunct asks for more of a number than the points and concepts allow."""
    size = upper_bound(query, "size") or 1 << n
    floors = (part.args for part in conjuncts(query) if is_bound(part) and part.args[0].op == "const")
    return query != FALSE and all(k.value <= most(name.value, n, min(size, 1 << n)) for k, name in floors)


def by_value(query: Node, n: int, lookup: Lookup) -> list[Node]:
    """One case for each value of a number that is compared with others: `rtd > vc` becomes `vc <= k < rtd`."""
    name = _pivot(query, n)
    if name is None:
        return [query]
    pivot, top = measured(name), most(name, n, upper_bound(query, "size") or 1 << n)
    # If a smaller value never hurts, the case for k may take in the classes with less.
    at_least = trend(query, pivot) != -1
    return [
        simplify(
            join("and", [statement("==" if at_least else "<=", pivot, number(k)), _put(query, pivot, k)]),
            n,
            lookup,
        )
        for k in range(top + 1)
    ]


def _pivot(query: Node, n: int) -> str | None:
    tangled = [part for part in conjuncts(query) if not is_bound(part)]
    names = [node for part in tangled for node in part.walk() if node.op == "property" and node.args[0] == H]
    if any(node.value == "vc" for node in names):
        return "vc"
    about_vc = any(node.op == "property" and node.value in ABOUT_VC for node in query.walk())
    if about_vc and n >= 6 and upper_bound(query, "vc") is None:
        return "vc"
    small = (node for node in names if is_whole(node) and node.value not in ("size", "corners"))
    wanted_small = (node.value for node in small if trend(query, node) == -1)
    return next(wanted_small, None) if any(node.value in (*LARGEST_OF, *AT_MOST) for node in names) else None


def _put(node: Node, pivot: Node, value: int) -> Node:
    return number(value) if node == pivot else node.map(lambda arg: _put(arg, pivot, value))


def to_core(query: Node) -> Node:
    """If all else survives removing concepts, `rtd >= k` may become `td_min >= k`: pass to the subclass."""
    parts = conjuncts(query)
    rising = [part for part in parts if trend(part) not in (0, -1)]
    for name, core in LARGEST_OF.items():
        if rising and all(is_bound(part) and part.args[1] == measured(name) for part in rising):
            least = max(part.args[0].value for part in rising)
            return join(
                "and",
                [*(p for p in parts if p not in rising), statement("<=", number(least), measured(core))],
            )
    return query


def to_maximal(query: Node, n: int) -> Node:
    """If all but the bound on `vc` survives adding concepts, the class may be taken maximal. That pays where
    candidates are refuted one by one."""
    d = upper_bound(query, "vc")
    rest = [part for part in conjuncts(query) if not (is_bound(part) and part.args[0] == measured("vc"))]
    refined = any(
        node.op == "python" or (node.op == "property" and node.value in AT_MOST) for node in query.walk()
    )
    if d is None or not refined or n > 10 or any(trend(part) not in (0, 1) for part in rest):
        return query
    largest = statement("<=", number(min(d, n)), measured("vc"))
    return join("and", [query, largest, Node("property", "bool", (H,), "maximal")])
