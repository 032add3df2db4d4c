"""The typing rules of the symbols: what each accepts, and the node that it makes."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from cexsearch.language import labels
from cexsearch.language.coercion import a_set, common_type, expect, folded, holds_tuples, member
from cexsearch.language.limits import beyond_finite
from cexsearch.language.operators import numbers, sets
from cexsearch.language.operators.calls import Python
from cexsearch.language.operators.logic import And, If, Iff, Not
from cexsearch.language.operators.numbers import AtMost, Equal, Less
from cexsearch.language.operators.sets import (
    Apply,
    In,
    Inhabited,
    Intersection,
    Item,
    Len,
    Listed,
    Subset,
    Tuple,
    Union,
)
from cexsearch.language.operators.words import Typed
from cexsearch.language.tree import FALSE, Const, Node, number
from cexsearch.language.types import (
    BOOL,
    CLASS,
    COLLECTION,
    FAMILY,
    LABEL,
    LABEL_OR_NONE,
    NUMBER,
    PARTIAL_WORD,
    POINT,
    POINTS,
    WORD,
    Type,
    set_of,
)
from cexsearch.model.classes import MAX_POINTS, ConceptClass
from cexsearch.model.errors import InputError, Place

ARITHMETIC: dict[str, type[numbers.Arithmetic]] = {
    operator.symbol: operator
    for operator in (
        *(numbers.Add, numbers.Subtract, numbers.Multiply, numbers.Divide, numbers.FloorDivide),
        *(numbers.Remainder, numbers.Power, numbers.Binomial, numbers.Smaller, numbers.Larger),
    )
}
SET_ALGEBRA = {"&": Intersection, "|": Union, "^": sets.SymmetricDifference, "-": sets.Difference}
MEANT = {"&": "write `and` between comparisons", "|": "write `or` between comparisons"}
#: The most sets whose being distinct, or disjoint, is written out pair by pair.
MAX_PAIRED = 8


def arithmetic(symbol: str, a: Node, b: Node, place: Place) -> Node:
    node = ARITHMETIC[symbol](expect(a, NUMBER), expect(b, NUMBER), place=place)
    if isinstance(node, numbers.Division) and node.right == number(0):
        folded(node.with_args((number(1), node.right)))  # which refuses it
    return folded(node)


def _alike(*nodes: Node) -> list[Node]:
    kind = common_type(nodes)
    return [expect(node, kind.bare) for node in nodes]


def binary(symbol: str, a: Node, b: Node, place: Place) -> Node:
    if a.type.is_word or b.type.is_word:
        return labels.of_words(symbol, a, b, place)
    if a.type.is_set and symbol in SET_ALGEBRA:
        return SET_ALGEBRA[symbol](*_alike(a, b if b.type.is_set else expect(b, a.type)), place=place)
    if symbol in ARITHMETIC:
        return arithmetic(symbol, a, b, place)
    fix = MEANT.get(symbol) or ("write `!=` for exclusive or" if a.type == BOOL else "write `**` for a power")
    raise place.error(f"`{symbol}` is for sets; {fix}")


def compare(symbol: str, a: Node, b: Node, place: Place) -> Node:
    if symbol in (">", ">="):
        return compare(symbol.replace(">", "<"), b, a, place)
    if symbol in ("!=", "not in"):
        return Not(compare("==" if symbol == "!=" else "in", a, b, place))
    if symbol in ("==", "in") and (apart := labels.without_none(symbol, a, b)):
        return And(apart.is_defined, compare(symbol, apart.left, apart.right, place))
    if symbol == "==" and labels.cannot_be_none(a, b):
        return FALSE
    if symbol == "in":
        return _membership(a, a_set(b))
    if a.type.is_set and b.type.is_set:
        a, b = _alike(a, b)
        if symbol == "<":
            return And(Subset(a, b), Not(Equal(a, b)))
        return Equal(a, b) if symbol == "==" else Subset(a, b)
    if (
        symbol == "=="
        and (a.type, b.type) == (BOOL, BOOL)
        and not (isinstance(a, Python) or isinstance(b, Python))
    ):
        return Iff(a, b)
    types = {a.type, b.type}
    if (
        symbol == "=="
        and types != {NUMBER}
        and not any(kind in (BOOL, FAMILY) or kind.is_set for kind in types)
    ):
        return Equal(*_alike(a, b))
    a, b = (expect(side.at(place) if side.type == POINT else side, NUMBER) for side in (a, b))
    return _by_pairs(symbol, a, b) or {"<": Less, "<=": AtMost, "==": Equal}[symbol](a, b, place=place)


def _membership(item: Node, container: Node) -> Node:
    if isinstance(container, Const) and not isinstance(item, Const):  # as in `vc in {1, 2}`
        if item.type == BOOL and container.type.member != BOOL:
            item = expect(item, NUMBER)
        if (
            not (item.type in (NUMBER, POINT) and container.type.holds_concepts)
            and not container.type.has_labels
        ):
            container = expect(container, set_of(item.type.bare if item.type.holds_words else item.type))
    if item.type.has_labels or container.type.has_labels:
        item, container = labels.as_member(item, container)
    kind = container.type.member.bare
    return In(member(beyond_finite(item, kind) if container.free else item, kind), container)


def _by_pairs(symbol: str, a: Node, b: Node) -> Node | None:
    """That some sets are distinct, or disjoint, where that is said by counting. A loop can then leave out a bad
    pair as soon as it meets one."""
    if apart := _at_its_most(a, b):
        return {"==": apart, "<": Not(apart)}.get(symbol)
    if apart := _at_its_most(b, a):
        return {"==": apart, "<=": apart}.get(symbol)
    return None


def _at_its_most(count: Node, most: Node) -> Node | None:
    """For `len({a, b, c})` and 3, or for `len(a | b)` and `len(a) + len(b)`: the statement that the first, which
    never exceeds the second, equals it."""
    if not isinstance(count, Len) or count.may_fail:
        return None
    if isinstance(count.part, Listed) and count.part.type == COLLECTION:
        items = count.part.args
        if most == number(len(items)) and len(items) <= MAX_PAIRED:
            return And(*(Not(Equal(g, h)) for g, h in combinations(items, 2)))
    parts = _operands(count.part, Union)
    if 2 <= len(parts) <= MAX_PAIRED and Counter(_operands(most, numbers.Add)) == Counter(map(Len, parts)):
        return And(*(Not(Inhabited(Intersection(g, h))) for g, h in combinations(parts, 2)))
    return None


def _operands(node: Node, operator: type[Node]) -> list[Node]:
    if isinstance(node, operator):
        return [each for arg in node.args for each in _operands(arg, operator)]
    return [node]


def choice(test: Node, yes: Node, no: Node) -> Node:
    kind = common_type((yes, no))
    if kind == FAMILY:
        raise yes.place.error("`if` cannot choose between infinite classes")
    return If(test, expect(yes, kind), expect(no, kind))


def item_at(position: Node, items: Sequence[Node], first: int = 0) -> Node:
    """`items[position - first]`."""
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    early, late = item_at(position, items[:half], first), item_at(position, items[half:], first + half)
    return choice(Less(position, number(first + half)), early, late)


def _could_be_point(item: Node) -> bool:
    return isinstance(item, Const) and isinstance(item.value, int) and 0 <= item.value < MAX_POINTS


def listed(items: Sequence[Node], place: Place) -> Node:
    """Braces around whole numbers make a set of points, and around such sets a class."""
    kind: Type = common_type(items) if items else POINT
    if kind == NUMBER and all(map(_could_be_point, items)):
        kind = POINT
    if kind == FAMILY:
        raise place.error("an infinite class cannot be a member of a set")
    items = [member(item, kind) for item in items]
    if kind.is_class or not all(isinstance(item, Const) for item in items):
        return Listed(*items, place=place)
    values = [item.label[1] for item in items]
    try:
        if kind == POINTS:
            return Const(ConceptClass(values), CLASS, place)
    except InputError as error:
        raise place.error(str(error)) from None
    return Const(frozenset(values), set_of(kind), place)


def tupled(items: Sequence[Node], place: Place) -> Node:
    if any(item.type == FAMILY for item in items):
        raise place.error("an infinite class cannot be an item of a tuple")
    items = labels.beside_none(items)
    node = Tuple(*(member(item, item.type) for item in items), place=place)
    return node if any(item.type.is_class for item in items) else folded(node)


def several(node: Node) -> Node:
    """A set of anything. A tuple stands for the set of its items."""
    if node.type.name != "tuple":
        return a_set(node)
    return listed([item_of(node, position) for position in range(len(node.type.parts))], node.place)


def item_of(node: Node, position: int) -> Node:
    return node.args[position] if isinstance(node, Tuple) else folded(Item(node, label=position))


def subscript(target: Node, key: Node, place: Place) -> Node:
    if target.type.name == "map":
        if (key.type, target.type.parts[0]) == (LABEL_OR_NONE, LABEL):  # None is then a key that it lacks
            key = Typed(key, label=LABEL, place=key.place)
        return Apply(target, member(key, target.type.parts[0]), place=place)
    if key.type == POINT and holds_tuples(set_of(target.type)):
        target = expect(target, PARTIAL_WORD if LABEL_OR_NONE in target.type.parts else WORD)
    if target.type.is_word:
        return labels.label_at(target, expect(key, POINT))
    if target.type == POINTS:
        return numbers.Indicator(In(expect(key, POINT), target))
    length = len(target.type.parts)
    if target.type.name != "tuple":
        raise target.place.error(
            f"this is {target.type}; only a concept, a map or a tuple takes square brackets"
        )
    if not (isinstance(key, Const) and key.type == NUMBER and key.value in range(-length, length)):
        raise key.place.error(
            f"this tuple has the items 0 to {length - 1}, and the one wanted must be written out"
        )
    return item_of(target, key.value % length)
