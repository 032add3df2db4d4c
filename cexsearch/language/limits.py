"""What a query needs of the points, and whether it can be asked of an infinite class."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Construct, Dual, Flip, Product, Renumbering, Trace, Truncate
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.sets import Len
from cexsearch.language.tree import Const, H, Node
from cexsearch.language.types import BOOL, CLASS, NUMBER, POINT, POINTS, Type
from cexsearch.model.errors import InputError, Place
from cexsearch.model.family import FAMILY_NAMES, NAMED_FAMILIES, RULED_NAMES, Family

#: The name under which a decider is asked a whole expression about a family.
ASKED = "an expression"


def points_in(value: Any, kind: Type) -> Iterator[Any]:
    """Those of a constant."""
    if kind == POINT:
        yield value
    elif kind.name == "tree" and value is not None:
        yield value.point
        yield from (x for branch in value[1:] for x in points_in(branch, kind))
    elif kind.is_set and kind.has_points:
        yield from (x for member in value for x in points_in(member, kind.member))
    elif kind.name == "tuple":
        yield from (x for item, part in zip(value, kind.parts, strict=True) for x in points_in(item, part))


def _named(node: Node, met: set[Any]) -> Iterator[tuple[Any, Place]]:
    """The points that the query pins. A fixed number or truth, such as `vc(warmuth)`, pins none."""
    is_fixed = not (node.free or isinstance(node, Loop))
    if is_fixed and (node.type in (BOOL, NUMBER) or isinstance(node, Renumbering | Construct | Truncate)):
        return
    if isinstance(node, Const):
        points = [node.value.points - 1] if node.type == CLASS else points_in(node.value, node.type)
        yield from ((x, node.place) for x in points)
        return
    if isinstance(node, Product):  # a fixed factor brings its own points
        yield from (each for factor in node.args if factor.free for each in _named(factor, met))
        return
    on_other_points = isinstance(node, Call | Trace | Flip) and isinstance(node.args[0], Dual)
    for arg in node.args[:1] if on_other_points else node.args:
        yield from _named(arg, met)
    if isinstance(node, Call) and not (
        node.definition.in_library or on_other_points or node.definition in met
    ):
        met.add(node.definition)
        yield from _named(node.definition.body, met)


def least_points(node: Node, most: int) -> int:
    """The fewest points on which the query makes sense. It is an error if that is more than `most`."""
    least = 1
    for x, place in _named(node, set()):
        if not isinstance(x, int):
            raise place.error("a pair is a point of an infinite class on N²; a concept is written {0, 1}")
        if x < 0:
            raise place.error("only an infinite class on Z has negative points")
        if x >= most:
            raise place.error(
                f"this names the point {x}, but the points are 0..{most - 1}; it needs {x + 1} points"
            )
        least = max(least, x + 1)
    return least


def has_a_rule(name: str, args: Sequence[Any]) -> bool:
    """Whether a name with these parameters is decided on a family by a rule of its own, and not from its text."""
    return name in RULED_NAMES and not (name in ("des", "ues") and args)


def for_families(node: Node) -> Node:
    """The expression as it is evaluated where H is a family. Raises InputError for a part that cannot be decided."""

    def asks_a_rule(part: Node) -> bool:
        if not (isinstance(part, Call) and part.definition.in_library and not part.definition.is_of_words):
            return False
        return has_a_rule(part.definition.name, part.args[1:]) and not any(arg.free for arg in part.args[1:])

    if node != H and all(asks_a_rule(part) for part in node.walk() if H in part.args):
        return node  # with no need to load the lowering
    from cexsearch.language.presburger.questions import split

    return split(node)


def not_for_families(node: Node) -> InputError | None:
    """The reason why H cannot be an infinite class here, if there is one."""
    try:
        for_families(node)
    except InputError as error:
        return error
    return None


def suits_families(node: Node) -> bool:
    """Whether a search that was not told to should go on to families: they can be asked this, and it has none of
    the numbers, such as `size`, that are meant for finite classes."""
    calls = (part.definition for part in node.walk() if isinstance(part, Call) and H.id in part.free)
    is_finite = any(
        each.in_library and each.type == NUMBER and each.name not in FAMILY_NAMES for each in calls
    )
    return not (is_finite or Len(H) in node.walk() or not_for_families(node))


def is_asked(node: Node) -> bool:
    return isinstance(node, Call) and node.definition.name == ASKED


def about(node: Node, subject: object) -> Node:
    """The expression in the form in which it is evaluated on this class."""
    return for_families(node) if isinstance(subject, Family) else node


def beyond_finite(node: Node, kind: Type) -> Node:
    """Written-out numbers or tuples as the points, or sets of points, that only an infinite class can have."""
    if not isinstance(node, Const) or kind not in (POINT, POINTS) or node.type.is_set != kind.is_set:
        return node
    points = node.value if kind.is_set else [node.value]
    coordinates = [n for x in points for n in (x if isinstance(x, tuple) else [x])]
    is_beyond = any(isinstance(x, tuple) or (isinstance(x, int) and x < 0) for x in points)
    return (
        Const(node.value, kind, node.place)
        if is_beyond and all(type(n) is int for n in coordinates)
        else node
    )


def writes_a_family(tree: ast.expr, line: str, is_taken: Callable[[str], bool]) -> bool:
    """Whether it is a named family, a set that speaks of N or Z, or a union with one of those. `is_taken` says
    whether the user has given a name another meaning."""
    if isinstance(tree, ast.BinOp):
        return isinstance(tree.op, ast.BitOr) and any(
            writes_a_family(side, line, is_taken) for side in (tree.left, tree.right)
        )
    if isinstance(tree, ast.Name):
        return tree.id in NAMED_FAMILIES and not is_taken(tree.id)
    if not isinstance(tree, ast.Set | ast.SetComp) or not ("N" in line or "Z" in line):
        return False
    names = [part for part in ast.walk(tree) if isinstance(part, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return any(name.id == "N" or (name.id == "Z" and "Z" not in own and not is_taken("Z")) for name in names)
