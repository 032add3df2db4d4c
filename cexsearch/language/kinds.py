"""The typing rules: what each operator accepts, and the node that it makes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cexsearch.definitions.operators import OPERATORS
from cexsearch.model.arithmetic import OPERATIONS, calculate
from cexsearch.model.classes import MAX_POINTS, ConceptClass
from cexsearch.model.errors import InputError, Place
from cexsearch.model.query import Kind, Node, number, statement

DESCRIBED = {
    "bool": "yes or no",
    "number": "a number",
    "point": "a point",
    "set": "a set of points",
    "class": "a class",
    "family": "an infinite class",
}
OPAQUE = "points are opaque: they can be compared with `==` and `!=`, and nothing else"
SET_OPERATIONS = {"&": "&", "|": "|", "^": "^", "-": "minus"}
MEANT = {"&": "write `and` between comparisons", "|": "write `or` between comparisons"}


def expect(node: Node, kind: Kind) -> Node:
    """The node as this kind, where there is a natural way to read it so."""
    if node.kind == kind:
        return node
    if (node.kind, kind) == ("bool", "number"):
        if node.op == "python":  # a Python function may return a number, for which no trend is assumed
            return replace(node, kind=kind, value=replace(node.value, trend=0))
        return Node("number", kind, (node,), None, node.place)
    if node.op == "const" and (node.kind, kind) == ("number", "point"):
        if not (isinstance(node.value, int) and 0 <= node.value < MAX_POINTS):
            raise node.place.error(f"a point is a whole number from 0 to {MAX_POINTS - 1:,}")
        return replace(node, kind=kind)
    hint = ""
    if (node.kind, kind) == ("number", "bool"):
        hint = f"; compare it with something, as in `{node.place.text[:40]} >= 1`"
    elif "point" in (node.kind, kind) and "number" in (node.kind, kind):
        hint = f"; {OPAQUE}"
    elif (node.kind, kind) == ("set", "class"):
        hint = "; a class has two levels of braces, as in {{0}, {0, 1}}"
    elif kind == "number" and node.kind in ("set", "class"):
        hint = "; `len(...)` is its size"
    raise node.place.error(f"this is {DESCRIBED[node.kind]}, where {DESCRIBED[kind]} is needed{hint}")


def condition(node: Node) -> Node:
    """As in Python, a set counts as true when it is not empty."""
    if node.kind in ("set", "class"):
        return statement("<", number(0), length(node))
    return expect(node, "bool")


def collection(node: Node) -> Node:
    return node if node.kind == "class" else expect(node, "set")


def length(node: Node) -> Node:
    return Node("len", "number", (collection(node),), None, node.place)


def arithmetic(op: str, a: Node, b: Node, place: Place) -> Node:
    a, b = expect(a, "number"), expect(b, "number")
    if b.op == "const" and (a.op == "const" or (op in ("/", "//", "%") and b.value == 0)):
        return Node(
            "const", "number", (), calculate(op, a.value if a.op == "const" else 1, b.value, place), place
        )
    return Node(op, "number", (a, b), None, place)


def binary(op: str, a: Node, b: Node, place: Place) -> Node:
    if a.kind in ("set", "class") and op in SET_OPERATIONS:
        return Node(SET_OPERATIONS[op], a.kind, (a, expect(b, a.kind)), None, place)
    if op in OPERATIONS:
        return arithmetic(op, a, b, place)
    fix = MEANT.get(op) or ("write `!=` for exclusive or" if a.kind == "bool" else "write `**` for a power")
    raise place.error(f"`{op}` is for sets; {fix}")


def compare(op: str, a: Node, b: Node, place: Place) -> Node:
    if op in (">", ">="):
        return compare(op.replace(">", "<"), b, a, place)
    if op in ("!=", "not in"):
        return statement("not", compare("==" if op == "!=" else "in", a, b, place))
    if op == "in":
        return statement("in", expect(a, "set" if collection(b).kind == "class" else "point"), b)
    if "point" in (a.kind, b.kind):
        if op != "==":
            raise place.error(OPAQUE)
        return statement("==", expect(a, "point"), expect(b, "point"))
    if a.kind in ("set", "class") and b.kind in ("set", "class"):
        b = expect(b, a.kind)
        if op == "<":
            return statement("and", statement("subset", a, b), statement("not", statement("same", a, b)))
        return statement("same" if op == "==" else "subset", a, b)
    return Node(op, "bool", (expect(a, "number"), expect(b, "number")), None, place)


def element(node: Node) -> Node:
    """A member of a set or of a class."""
    return node if node.kind == "set" else expect(node, "point")


def listed(items: list[Node], place: Place) -> Node:
    """Braces around points make a set, and around sets a class."""
    inner = element(items[0]).kind if items else "point"
    items = [expect(item, inner) for item in items]
    kind: Kind = "class" if inner == "set" else "set"
    if any(item.op != "const" for item in items):
        return Node("listed", kind, tuple(items), None, place)
    values = [item.value for item in items]
    try:
        value: Any = ConceptClass(values) if kind == "class" else frozenset(values)
    except InputError as error:
        raise place.error(str(error)) from None
    return Node("const", kind, (), value, place)


def domain(cls: Node) -> Node:
    return Node("domain", "set", (expect(cls, "class"),), None, cls.place)


def _sources(node: Node) -> Iterator[Node]:
    """The classes whose points a collection is made of."""
    if node.op in ("H", *OPERATORS):
        yield node
    for arg in node.args:
        if arg.kind not in ("bool", "number"):
            yield from _sources(arg)


def as_class(node: Node, current: Node | None) -> Node:
    """A collection of sets as a class: it gets the points of the class that it was made from, or else X."""
    if node.kind == "family" or expect(node, "class").op in ("H", "const", "construct", "on", *OPERATORS):
        return node
    home = next((part for part in _sources(node) if part.free <= node.free), current)
    points = domain(home) if home else Node("const", "set", (), frozenset())
    return Node("on", "class", (node, points), None, node.place)
