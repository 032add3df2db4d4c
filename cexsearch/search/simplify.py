"""An equivalent query on n points, in the form that the rewrites and the encoder look for.

Whatever does not depend on the concepts becomes a constant, negations move inward, and a comparison of a
whole-number name with a constant becomes `name <= k` or `k <= name`.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

from cexsearch.check.evaluate import Lookup, evaluate
from cexsearch.model.arithmetic import COMPARISONS, exact
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.query import FALSE, TRUE, H, Node, measured, number, statement


def simplify(query: Node, n: int, lookup: Lookup) -> Node:
    return _normal(_ground(_same_names(query, n), ConceptClass([()], n), lookup), True)


def _same_names(node: Node, n: int) -> Node:
    if node == measured("points"):
        return number(n)
    if node.op == "len" and node.args == (H,):
        return measured("size")
    if node.op == "subset" and node.args[0].kind == "class" and H in node.args:
        name, other = ("within", node.args[1]) if node.args[0] == H else ("contains", node.args[0])
        return Node("property", "bool", (H, _same_names(other, n)), name)
    return node.map(lambda arg: _same_names(arg, n))


def _ground(node: Node, blank: ConceptClass, lookup: Lookup) -> Node:
    if not (node.free or node.uses_class or node.kind == "loop" or node.op in ("const", "subsets")):
        with suppress(InputError):  # undefined, but perhaps never reached
            value = evaluate(node, blank, lookup)
            if node.kind == "class" and not isinstance(value, ConceptClass):
                value = ConceptClass(value)
            return Node("const", node.kind, (), value, node.place)
    return node.map(lambda arg: _ground(arg, blank, lookup))


def _normal(node: Node, positive: bool) -> Node:
    if node.op == "not":
        return _normal(node.args[0], not positive)
    if node.op == "const":
        return TRUE if node.value == positive else FALSE
    if node.op in ("and", "or"):
        return join(
            "and" if (node.op == "and") == positive else "or", [_normal(arg, positive) for arg in node.args]
        )
    if node.op in COMPARISONS and node.args[0].kind == "number":
        a, b = node.args
        if node.op == "==":
            return _normal(statement("and", statement("<=", a, b), statement("<=", b, a)), positive)
        return _below(a, b, node.op == "<") if positive else _below(b, a, node.op == "<=")
    return node if positive else statement("not", node)


def join(op: str, parts: list[Node]) -> Node:
    neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    flat = [inner for part in parts for inner in (part.args if part.op == op else [part]) if inner != neutral]
    flat = list(dict.fromkeys(flat))
    return (
        decisive
        if decisive in flat
        else flat[0]
        if len(flat) == 1
        else statement(op, *flat)
        if flat
        else neutral
    )


def _below(a: Node, b: Node, strictly: bool) -> Node:
    """a < b or a <= b, solved for a name where the other side is constant."""
    if (a.op == "const") != (b.op == "const"):
        term, bound = (a, b.value) if b.op == "const" else (b, a.value)
        if (inner := _undo(term, bound)) is not None:
            pair = (inner[0], number(inner[1]))
            return _below(*(pair if term is a else pair[::-1]), strictly)
        if is_whole(term):
            if term is a:
                return statement("<=", a, number(ceil(bound) - 1 if strictly else floor(bound)))
            return statement("<=", number(floor(bound) + 1 if strictly else ceil(bound)), b)
    return statement("<" if strictly else "<=", a, b)


def _undo(term: Node, bound: Fraction) -> tuple[Node, Fraction] | None:
    """Take an increasing operation with a constant off both sides."""
    if term.op in ("+", "*") and term.args[0].op == "const":
        term = replace(term, args=term.args[::-1])
    inverse = {"+": "-", "-": "+", "*": "/", "/": "*"}.get(term.op)
    if inverse and term.args[1].op == "const" and (inverse in "+-" or term.args[1].value > 0):
        with suppress(ArithmeticError):
            return term.args[0], exact(inverse, bound, term.args[1].value)
    return None


def is_whole(node: Node) -> bool:
    return node.op == "property" and node.kind == "number" and node.value != "exterior_mass"


def is_bound(part: Node) -> bool:
    """Whether it is `name <= k` or `k <= name`, about H."""
    names = [arg for arg in part.args if arg.op == "property" and arg.args == (H,)]
    return part.op == "<=" and len(names) == 1 and any(arg.op == "const" for arg in part.args)
