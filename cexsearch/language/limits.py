"""What a query needs of the points, and whether it can be asked of an infinite class."""

from collections.abc import Iterator
from typing import Any

from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Construct, Dual, Flip, Product, Renumbering, Trace, Truncate
from cexsearch.language.operators.loops import Loop
from cexsearch.language.tree import Const, H, Node
from cexsearch.language.types import BOOL, CLASS, FAMILY, NUMBER, POINT, Type
from cexsearch.model.errors import InputError, Place
from cexsearch.model.family import FAMILY_NAMES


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
        if x >= most:
            raise place.error(
                f"this names the point {x}, but the points are 0..{most - 1}; it needs {x + 1} points"
            )
        least = max(least, x + 1)
    return least


def is_for_families(node: Node) -> bool:
    """Whether it is a call that can be decided on an infinite class."""
    if not (isinstance(node, Call) and node.definition.in_library and node.definition.name in FAMILY_NAMES):
        return False
    is_graded = node.definition.name in ("des", "ues") and len(node.args) > 1
    return not is_graded and all(arg != H and arg.type != FAMILY for arg in node.args[1:])


def not_for_families(node: Node) -> InputError | None:
    """The reason why H cannot be an infinite class here, if there is one."""
    for part in node.walk():
        if isinstance(part, Loop) and part.over == H:
            return part.over.place.error("a loop cannot run over an infinite class")
        if H in part.args and not is_for_families(part):
            place = part.place if part.place.line else node.place
            return place.error(
                f"this has no meaning, or cannot be decided, on an infinite class; use {', '.join(FAMILY_NAMES)}"
            )
    return None
