"""Where a query could be undefined: a division by zero, the greatest of nothing, a bad parameter.

Each hazard is itself a query, true of the classes on which evaluation gets as far as the undefined step. A
search looks for these first, so that its answer never depends on what an undefined value is taken to be.
"""

from collections.abc import Iterator
from dataclasses import replace

from cexsearch.definitions import REGISTRY
from cexsearch.language.calls import MAX_PARAMETER
from cexsearch.model.query import TRUE, Node, number, statement


def hazards(node: Node) -> Iterator[Node]:
    """Inner hazards come first. Each has the place of its step."""
    loops = [arg for arg in node.args if arg.op == "for"]
    if loops:
        for i, loop in enumerate(loops):
            _, over, condition = loop.args
            yield from _in_loops(over, loops[:i])
            yield from _in_loops(condition, [*loops[:i], replace(loop, args=(*loop.args[:2], TRUE))])
        yield from _in_loops(node.args[0], loops)
    else:
        for i, arg in enumerate(node.args):
            for hazard in hazards(arg):
                yield replace(statement("and", *_reached(node, i), hazard), place=hazard.place)
    for hazard in _own(node, loops):
        yield replace(hazard, place=node.place)


def _in_loops(node: Node, loops: list[Node]) -> Iterator[Node]:
    for hazard in hazards(node):
        yield replace(statement("any", hazard, *loops), place=hazard.place) if loops else hazard


def _reached(node: Node, i: int) -> list[Node]:
    """What must hold for the i-th argument to be evaluated."""
    if node.op == "and" or (node.op == "if" and i == 1):
        return list(node.args[:i])
    if node.op == "or" or (node.op == "if" and i == 2):
        return [statement("not", arg) for arg in node.args[: i if node.op == "or" else 1]]
    return []


def _own(node: Node, loops: list[Node]) -> Iterator[Node]:
    op, args = node.op, node.args
    if op in ("/", "//", "%") and args[1].op != "const":
        yield _is_zero(args[1])
    elif op in ("**", "comb"):
        yield from (_fractional(arg) for arg in args[op == "**" :] if not _plainly_whole(arg))
        harmless = (args[1].op == "const" and args[1].value >= 0) or (args[0].op == "const" and args[0].value)
        if op == "**" and not harmless:
            yield statement("and", _is_zero(args[0]), statement("<", args[1], number(0)))
    elif op in ("least", "greatest"):
        yield statement("not", statement("any", TRUE, *loops))
    elif op in ("trace", "on"):
        yield _is_zero(Node("len", "number", (args[op == "trace"],)))
    elif op == "property":
        for arg, (_, kind) in zip(args[1:], REGISTRY[node.value].parameters, strict=False):
            if arg.kind == "number" and arg.op != "const":
                yield statement("<", arg, number(int(kind == "length")))
                if kind != "fraction":
                    yield statement("or", _fractional(arg), statement("<", number(MAX_PARAMETER), arg))


def _is_zero(node: Node) -> Node:
    return statement("==", node, number(0))


def _fractional(node: Node) -> Node:
    return statement("<", number(0), Node("%", "number", (node, number(1))))


def _plainly_whole(node: Node) -> bool:
    if node.op in ("+", "-", "*", "min", "max"):
        return all(map(_plainly_whole, node.args))
    if node.op in ("const", "property"):
        return isinstance(node.value, int) if node.op == "const" else node.value != "exterior_mass"
    return node.op in ("len", "number", "//", "comb", "var")
