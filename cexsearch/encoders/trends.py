"""Which way a query moves when the class gains concepts, or when one of its numbers grows.

A trend is +1 (it never falls; for yes or no, it stays true; for a class, it only gains members), -1 (the
opposite), 0 (it does not change), or None (anything may happen).
"""

from collections.abc import Iterable

from cexsearch.definitions import REGISTRY
from cexsearch.model.query import H, Node

Trend = int | None

#: Operations that never fall when an argument grows.
RISING = {
    *("and", "or", "+", "min", "max", "number", "len", "&", "|", "intersections", "unions"),
    *("any", "greatest", "collect"),
}
#: How the others answer to each argument. 0 means that the argument must not change.
SIGNS = {
    **dict.fromkeys(("<", "<=", "subset", "range"), (-1, 1)),
    **dict.fromkeys(("-", "minus"), (1, -1)),
    **dict.fromkeys(("trace", "flip", "on", "subsets"), (1, 0)),
    "not": (-1,),
    "in": (0, 1),
    "for": (0, 1, 1),
    "if": (0, 1, 1),
}


def trend(node: Node, of: Node = H) -> Trend:
    """The trend of a node as `of` grows. That is H, or a number while all else stays as it is."""
    if node == of:
        return 1
    trends = [trend(arg, of) for arg in node.args]
    if all(t == 0 for t in trends) or (node.op == "domain" and _keeps_points(node.args[0], of)):
        return 0
    signs = [*_signs(node, of), *[0] * len(trends)]
    moves = {
        None if t is None or not sign else t * sign for t, sign in zip(trends, signs, strict=False) if t != 0
    }
    return moves.pop() if len(moves) == 1 else None


def _keeps_points(cls: Node, of: Node) -> bool:
    if cls.op in ("trace", "on"):
        return trend(cls.args[1], of) == 0 and (cls.op == "trace" or _on_own_points(cls))
    return cls.op == "H" or (cls.op in ("flip", "intersections", "unions") and _keeps_points(cls.args[0], of))


def _on_own_points(cls: Node) -> bool:
    """A collection may reach past the points that it is put on only by way of a dual or a trace."""
    return not any(part.op in ("dual", "trace") for part in cls.walk())


def _signs(node: Node, of: Node) -> Iterable[int]:
    op, args = node.op, node.args
    if op in ("trace", "flip") and trend(args[1], of) != 0:
        return ()
    if op == "on" and not _on_own_points(node):
        return ()
    if op in RISING:
        return [int(op != "collect"), *[1] * len(args)]
    if op in ("all", "least"):
        return [1, *[-1] * len(args)]
    if op == "sum":
        return [1, *[int(_never_negative(args[0]))] * len(args)]
    if op == "python":
        return [node.value.trend]
    if op == "property":
        return [REGISTRY[node.value].trend]
    if op == "*":
        return [_sign(args[1]), _sign(args[0])]
    if op in ("/", "//"):
        return [_sign(args[1]) if args[1].op == "const" else 0]
    if op == "**" and args[0].op == "const":
        return [0, int(args[0].value >= 1)]
    if op == "**":
        return [int(args[1].op == "const" and args[1].value >= 0 and _never_negative(args[0]))]
    return SIGNS.get(op, ())


def _sign(node: Node) -> int:
    return 1 if _never_negative(node) else -1 if node.op == "const" else 0


def _never_negative(node: Node) -> bool:
    if node.op in ("+", "*"):
        return all(map(_never_negative, node.args))
    return node.value >= 0 if node.op == "const" else node.op in ("property", "len", "number", "comb")
