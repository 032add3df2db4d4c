"""What a query can still come to, when only bounds on its names are known."""

from collections.abc import Callable
from typing import Any

from cexsearch.model.findings import INFINITE
from cexsearch.model.query import H, Node

#: The least and the greatest possible value. False and True are 0 and 1.
Bounds = tuple[Any, Any]


def bounds(node: Node, known: Callable[[str], Bounds | None]) -> Bounds:
    """`known` gives the bounds on a name without parameters, applied to H."""
    op = node.op
    anything = (0, 1) if node.kind == "bool" else (-INFINITE, INFINITE)
    if op == "const" and node.kind in ("bool", "number"):
        return node.value, node.value
    if op == "property":
        return (known(node.value) if node.args == (H,) else None) or anything
    if op not in ("not", "and", "or", "number", "<", "<=", "==", "+", "min", "max") or any(
        arg.kind not in ("bool", "number") for arg in node.args
    ):
        return anything
    lows, highs = zip(*(bounds(arg, known) for arg in node.args), strict=True)
    match op:
        case "not":
            return 1 - highs[0], 1 - lows[0]
        case "and" | "min" | "number":
            return min(lows), min(highs)
        case "or" | "max":
            return max(lows), max(highs)
        case "<":
            return highs[0] < lows[1], lows[0] < highs[1]
        case "<=":
            return highs[0] <= lows[1], lows[0] <= highs[1]
        case "==":
            return len({*lows, *highs}) == 1, max(lows) <= min(highs)
    return (sum(lows) if -INFINITE not in lows else -INFINITE), sum(highs)
