"""Reading an expression as the type that its place calls for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cexsearch.language.operators.calls import Python
from cexsearch.language.operators.classes import (
    ClassOperator,
    Construct,
    Domain,
    Nonempty,
    On,
    Truncate,
    home,
)
from cexsearch.language.operators.logic import If
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.numbers import Indicator
from cexsearch.language.operators.sets import Bare, Inhabited, Item, Listed, Recast, Tuple, Union
from cexsearch.language.tree import ANYHOW, Const, Node, Undefined, VarId
from cexsearch.language.types import (
    BOOL,
    CLASS,
    COLLECTION,
    FAMILY,
    LABEL,
    NUMBER,
    POINT,
    POINTS,
    Type,
    tuple_of,
)
from cexsearch.model.errors import InputError

PAIR = tuple_of(NUMBER, NUMBER)


def folded(node: Node) -> Node:
    """Its value, if its arguments are constants."""
    if not all(isinstance(arg, Const) for arg in node.args):
        return node
    try:
        return Const(node.compute(*(arg.label[1] for arg in node.args)), node.type, node.place)
    except Undefined as why:
        raise node.place.error(str(why)) from None


def _as_numbers(kind: Type) -> Type:
    """The same type with numbers for points. Python knows no difference."""
    if kind == POINT:
        return NUMBER
    return Type("set" if kind.is_set else kind.name, tuple(map(_as_numbers, kind.parts)))


def _is_empty(node: Node) -> bool:
    return isinstance(node, Const) and node.type.is_set and not node.value


def expect(node: Node, kind: Type) -> Node:
    """The node as this type, where there is a natural way to read it so."""
    if kind in (node.type, node.type.bare):
        return node
    if (node.type, kind) == (BOOL, NUMBER):
        if isinstance(node, Python):  # it may return a number, of which no trend is declared
            return Python(node.cls, label=(node.predicate._replace(trend=ANYHOW), NUMBER), place=node.place)
        return folded(Indicator(node, place=node.place))
    if kind.is_set and _is_empty(node):
        return Const(frozenset(), kind.bare, node.place)
    if isinstance(node, Const) and _are_pairs(node.type, kind):  # points of N²
        return Const(node.value, kind, node.place)
    if isinstance(node, Tuple | Const) and node.type.name == kind.name == "tuple":
        items = items_of(node)
        if len(items) == len(kind.parts):
            return folded(Tuple(*map(member, items, kind.parts), place=node.place))
    if isinstance(node, If):
        return node.with_args((node.condition, expect(node.yes, kind), expect(node.no, kind)))
    if isinstance(node, Listed) and kind.is_set and not kind.is_class:
        return node.map(lambda item: member(item, kind.member))
    if node.type.has_labels or kind.has_labels:
        from cexsearch.language.labels import converted

        if (same := converted(node, kind)) is not None:
            return same
    elif _as_numbers(node.type) == _as_numbers(kind) and kind != CLASS and kind.name != "map":
        if isinstance(node, Const) and node.type == CLASS:
            node = Const(node.value.members, COLLECTION, node.place)
        return folded(Recast(node, label=kind, place=node.place))
    raise node.place.error(f"this is {node.type}, where {kind} is needed{_hint(node, kind)}")


def items_of(node: Node) -> Sequence[Node]:
    """Of a tuple."""
    if isinstance(node, Const):
        return [Const(item, kind, node.place) for item, kind in zip(node.value, node.type.parts, strict=True)]
    if isinstance(node, Tuple):
        return node.args
    return [Item(node, label=position) for position in range(len(node.type.parts))]


def _are_pairs(given: Type, wanted: Type) -> bool:
    """Or triples."""
    if wanted == POINTS and given.is_set:
        given, wanted = given.member, POINT
    return wanted == POINT and given in (PAIR, tuple_of(NUMBER, NUMBER, NUMBER))


def _hint(node: Node, kind: Type) -> str:
    if (node.type, kind) == (NUMBER, BOOL):
        return f"; compare it with something, as in `{node.place.text[:40]} >= 1`"
    if node.type == FAMILY:
        return "; an infinite class can only be the one that a name is asked of, as in `vc(H_spr)`"
    if node.type.is_word or node.type.holds_words:
        return (
            "; a word is a tuple of labels, not a set; write `h[x]` for one, and `{h[x] for x in X}` for all"
        )
    if holds_tuples(node.type) and kind.holds_concepts:
        return "; for a class of words, give `--labels` or `--partial`"
    if node.type == POINTS and kind.holds_concepts:
        return "; a class has two levels of braces, as in {{0}, {0, 1}}"
    if kind == NUMBER and node.type.is_set:
        return "; `len(...)` is its size"
    return ""


def member(node: Node, kind: Type) -> Node:
    """The node as a member of a set, an item of a tuple or a key of a map."""
    if kind.is_class and node.type == kind.bare:
        return as_class(node, None)
    node = expect(node, kind)
    is_a_collection = (kind.holds_concepts or kind.holds_words) and not kind.is_class
    return Bare(node, place=node.place) if is_a_collection and not isinstance(node, Bare) else node


def common_type(nodes: Sequence[Node]) -> Type:
    """The type that all of them can be read as. A literal gives way to what is not one."""
    telling = [node for node in nodes if not _is_empty(node)] or nodes
    kinds = [node.type for node in sorted(telling, key=_is_literal)]
    if len(set(kinds)) > 1 or len(telling) < len(nodes):
        kinds = [kind.bare if kind.holds_words else kind for kind in kinds]
    if set(kinds) == {CLASS, COLLECTION}:
        return COLLECTION
    if kinds[0] == CLASS and len(telling) < len(nodes):
        return COLLECTION
    if set(kinds) == {POINT, NUMBER} and any(node.type == NUMBER and not node.is_fixed for node in nodes):
        return NUMBER  # a number that varies need not be a point
    if LABEL in kinds and set(kinds) <= {LABEL, NUMBER, POINT, BOOL} and not _labels_or_literals(nodes):
        return NUMBER  # nor a label
    for kind in dict.fromkeys(kinds):
        with suppress(InputError):
            for node in nodes:
                expect(node, kind)
            return kind
    return NUMBER if set(kinds) <= {BOOL, NUMBER, POINT} else kinds[0]


def _labels_or_literals(nodes: Sequence[Node]) -> bool:
    return all(node.type == LABEL or (isinstance(node, Const) and node.type != BOOL) for node in nodes)


def _is_literal(node: Node) -> bool:
    if isinstance(node, Tuple | Listed):
        return any(map(_is_literal, node.args))
    return isinstance(node, Const)


def condition(node: Node) -> Node:
    """As in Python, a set counts as true when it is not empty."""
    return Inhabited(node, place=node.place) if node.type.is_set else expect(node, BOOL)


def a_set(node: Node) -> Node:
    """A set of anything."""
    return node if node.type.is_set else expect(node, POINTS)


def holds_tuples(kind: Type) -> bool:
    """Whether it is a set of tuples that could be words."""
    if not (kind.is_set and kind.member.name == "tuple"):
        return False
    return all(item.is_label or item in (NUMBER, POINT) for item in kind.member.parts)


def as_class(node: Node, current: Node | None) -> Node:
    """A collection as a class. It lives on the points of all the classes that it is made from, or else on X."""
    if node.type.is_class or node.type == FAMILY:
        return node
    if holds_tuples(node.type) and not _is_empty(node):
        from cexsearch.language.labels import class_of_tuples

        return class_of_tuples(node)
    if not node.type.holds_words:
        node = expect(node, COLLECTION)
    homes = list(dict.fromkeys(map(home, _sources(node, node.free))))
    if not homes and current is not None:
        homes = [home(current)]
    points: Node = Domain(homes[0]) if homes else Const(frozenset(), POINTS)
    for other in homes[1:]:
        points = Union(points, Domain(other))
    return On(node, points, place=node.place)


def _sources(node: Node, in_scope: frozenset[VarId]) -> Iterator[Node]:
    """The classes whose points a collection is made of."""
    if node.type.is_class and not isinstance(node, Const | Construct | Truncate) and node.free <= in_scope:
        yield node
        return
    for arg in node.args:
        if isinstance(arg, Loop):
            yield from _sources(arg.over, in_scope)
        elif arg.type.has_points:
            yield from _sources(arg, in_scope)


def inhabited(cls: Node, known: set[Node]) -> Node:
    """The class, where it must have a concept. `known` holds the variables that surely do."""
    return cls if _has_a_concept(cls, known) else Nonempty(cls, place=cls.place)


def _has_a_concept(cls: Node, known: set[Node]) -> bool:
    if isinstance(cls, Const | Construct | Truncate | Nonempty) or cls in known:
        return True
    return isinstance(cls, ClassOperator) and cls.keeps_a_concept and _has_a_concept(cls.cls, known)
