"""The text of a family from its tree, with definitions and parameters written out, so that it stands alone."""

import ast
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from cexsearch.language.operators import numbers, sets
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not, negation
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Greatest, Least, Total
from cexsearch.language.presburger.amounts import NotFirstOrder
from cexsearch.language.presburger.forms import Hole, Integers
from cexsearch.language.tree import TRUE, Const, Node, Var, VarId
from cexsearch.language.values import in_order
from cexsearch.model.classes import ConceptClass

SYMBOLS: dict[type[Node], str] = {
    **{sets.Intersection: "&", sets.Union: "|", sets.Difference: "-", sets.SymmetricDifference: "^"},
    **{numbers.Less: "<", numbers.AtMost: "<=", numbers.Equal: "==", sets.Subset: "<=", sets.In: "in"},
}
FUNCTIONS: dict[type[Node], str] = {
    **{Iff: "iff", sets.Len: "len", sets.Range: "range", sets.Subsets: "subsets"},
    **{Exists: "any", Total: "sum", Least: "min", Greatest: "max"},
}
#: A variable of one of these names would hide it.
TAKEN = {*FUNCTIONS.values(), "N", "Z", "all", "comb", "inf"}

Names = Mapping[VarId, str]


def unparsed(node: Node) -> str:
    """Python's own printer takes out the brackets that are not needed."""
    return ast.unparse(ast.parse(_text(node, {}), mode="eval"))


def _constant(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_constant, value))},)"
    if isinstance(value, frozenset | ConceptClass):
        return f"{{{', '.join(map(_constant, in_order(value)))}}}"
    return f"({value})" if isinstance(value, Fraction) or value < 0 else str(value)


def _text(node: Node, names: Names) -> str:
    if isinstance(node, Aggregate):
        return _loops(node, node.body, names)
    if isinstance(node, Not) and isinstance(node.part, Exists):
        return "all" + _loops(node.part, negation(node.part.body), names).removeprefix("any")
    parts = [_text(arg, names) for arg in node.args]
    match node:
        case Const(value):
            return _constant(value)
        case Var(id):
            return names[id]
        case Integers():
            return str(node.label)
        case Hole():
            return "..."
        case sets.Recast() | sets.Bare() | sets.Inhabited() | numbers.Indicator():
            return f"(len({parts[0]}) > 0)" if isinstance(node, sets.Inhabited) else parts[0]
        case Not(numbers.Equal(left, right)):
            return f"({_text(left, names)} != {_text(right, names)})"
        case Not():
            return f"(not {parts[0]})"
        case Connective():
            return f"({(' and ' if isinstance(node, And) else ' or ').join(parts)})"
        case If():
            return f"({parts[1]} if {parts[0]} else {parts[2]})"
        case sets.Listed():
            return f"{{{', '.join(parts)}}}"
        case sets.Tuple():
            return f"({', '.join(parts)},)"
        case sets.Range(Const(0)):
            return f"range({parts[1]})"
        case sets.Item():
            return f"{parts[0]}[{node.label}]"
        case numbers.Less(left, right) | numbers.AtMost(left, right) if _is_later(left, right, names):
            return f"({parts[1]} {SYMBOLS[type(node)].replace('<', '>')} {parts[0]})"
    symbol = node.symbol if isinstance(node, numbers.Arithmetic) else SYMBOLS.get(type(node))
    if symbol and symbol not in ("min", "max", "comb"):
        return f"({parts[0]} {symbol} {parts[1]})"
    if name := symbol or FUNCTIONS.get(type(node)):
        return f"{name}({', '.join(parts)})"
    why = NotFirstOrder("cannot stand in a family")
    why.place = node.place
    raise why


def _is_later(left: Node, right: Node, names: Names) -> bool:
    """People write the innermost variable first: `x >= a`."""
    depths = [max((list(names).index(id) for id in side.free), default=-1) for side in (left, right)]
    return depths[1] > depths[0]


def _loops(node: Aggregate, body: Node, names: Names) -> str:
    text = ""
    for loop in node.loops:
        over = _text(loop.over, names)
        name = loop.variable.name if loop.variable.name.isidentifier() else "item"
        while name in TAKEN or name in names.values():
            name += "_"
        names = {**names, loop.variable.id: name}
        text += f" for {name} in {over}" + (
            "" if loop.condition == TRUE else f" if {_text(loop.condition, names)}"
        )
    inner = _text(body, names) + text
    return f"{{{inner}}}" if isinstance(node, Collect) else f"{FUNCTIONS[type(node)]}({inner})"
