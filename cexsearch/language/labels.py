"""The typing rules of words and labels.

While a text is read, a word has a type of its own, so whatever takes a set refuses one. The operators that are built
here already work on cells, with `Typed` to say what they stand for. `language.cells` then finishes the tree.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cexsearch.language.coercion import as_class, common_type, expect, holds_tuples, items_of, member
from cexsearch.language.operators.classes import Domain, On, Trace, home
from cexsearch.language.operators.logic import Not
from cexsearch.language.operators.loops import Collect, Loop
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.operators.sets import (
    Apply,
    Intersection,
    Joined,
    Keys,
    Listed,
    SymmetricDifference,
    Tuple,
)
from cexsearch.language.operators.words import (
    UNDEFINED,
    AsLabel,
    AsNumber,
    Cell,
    Cells,
    LabelAt,
    PointsOf,
    Typed,
    Words,
)
from cexsearch.language.tree import TRUE, Const, H, Node, Var, number
from cexsearch.language.types import (
    BOOL,
    CLASS,
    LABEL,
    LABEL_OR_NONE,
    NUMBER,
    PARTIAL_WORD,
    POINT,
    POINTS,
    WORD,
    Type,
    class_of,
    set_of,
    tuple_of,
)
from cexsearch.model.errors import InputError, Place
from cexsearch.model.words import BINARY, Kind, WordClass, as_kind, cells_of, kind_of_class

NONE = Const(UNDEFINED, LABEL_OR_NONE)
#: Y. It gets its members when the tree is finished.
ALL = Var("Y#", set_of(LABEL))
#: A total value may stand wherever a partial one does.
WIDER = {LABEL: LABEL_OR_NONE, WORD: PARTIAL_WORD}


def subject(kind: Kind) -> Var:
    """H, while a text about such classes is read."""
    return H if kind.is_binary else Var(H.id, class_of(PARTIAL_WORD if kind.partial else WORD))


def literal(words: WordClass, place: Place) -> Node:
    """A given class, as if it had been written out."""
    label = LABEL_OR_NONE if any(None in word for word in words) else NUMBER
    tuples = frozenset(tuple(UNDEFINED if y is None else y for y in word) for word in words)
    return Const(tuples, set_of(tuple_of(*[label] * words.points)), place, words.labels)


def spelt(word: tuple[int, ...]) -> tuple[int | None, ...]:
    return tuple(None if y == UNDEFINED else y for y in word)


def with_its_kind(cls: Node, own: Kind) -> tuple[Node, Kind]:
    """A class that a library name is applied to. In a text about binary classes, a literal has its own labels."""
    if not cls.type.holds_words:
        return cls, BINARY
    if own.is_binary and isinstance(cls, Const):
        cells = cells_of(words := as_kind(WordClass(map(spelt, cls.value), cls.labels)))
        # A trace has points of its own, so its cells are not taken for points of H.
        return Trace(Const(cells, CLASS), Const(cells.domain, POINTS), place=cls.place), kind_of_class(words)
    kind = Kind(own.labels, cls.type.member == PARTIAL_WORD)
    return cls, own if kind.is_binary else kind  # the total words among partial ones are still sets of cells


def _widens(given: Type, wanted: Type) -> bool:
    if given == wanted or WIDER.get(given) == wanted:
        return True
    is_alike = given.name == wanted.name and len(given.parts) == len(wanted.parts) > 0
    return is_alike and all(map(_widens, given.parts, wanted.parts))


def converted(node: Node, kind: Type) -> Node | None:
    """The node as this type, where one of the two has labels or words in it. None if there is no natural way."""
    given = node.type
    if isinstance(node, Const):
        return _constant(node, kind)
    if _widens(given, kind) or _widens(given.bare, kind):
        return Typed(node, label=kind, place=node.place)
    if given.is_label and kind in (NUMBER, POINT):
        return expect(AsNumber(node, label=given == LABEL_OR_NONE, place=node.place), kind)
    if kind.is_label and given in (NUMBER, POINT, BOOL):
        return expect(AsLabel(expect(node, NUMBER), place=node.place), kind)
    if given.name == "tuple" and kind.is_word:
        label = LABEL if kind == WORD else LABEL_OR_NONE
        cells = (Cell(Const(x, POINT, node.place), expect(y, label)) for x, y in enumerate(items_of(node)))
        return Typed(Joined(Listed(*cells)), label=kind, place=node.place)
    if given.name == "map" and kind.is_word and given.parts[0] == POINT:
        return Typed(pattern(node, Keys(node), is_a_word=True), label=kind, place=node.place)
    if given.name == kind.name == "tuple" and len(given.parts) == len(kind.parts):
        return Tuple(*map(member, items_of(node), kind.parts), place=node.place)
    if given.is_set and kind.name == "set" and not given.member.is_word:
        each = Var("member#", given.member, node.place)
        return Collect(member(each, kind.member), Loop(each, node, TRUE), place=node.place)
    return None


def _constant(node: Const, kind: Type) -> Node | None:
    value, given = node.value, node.type
    if given == CLASS and kind.holds_words:  # a binary class has words too
        value, given = frozenset(node.value.words), set_of(tuple_of(*[NUMBER] * node.value.points))
    return Const(value, kind, node.place, node.labels) if _fits(value, given, kind) else None


def _fits(value: Any, given: Type, wanted: Type) -> bool:
    """Whether the value of a constant is also one of another type."""
    if given == wanted:
        return True
    if given.is_set and wanted.is_set:
        holds_no_class = given != CLASS and not wanted.member.is_class
        return holds_no_class and all(_fits(each, given.member, wanted.member) for each in value)
    if wanted.is_word and (given.is_word or given.name == "tuple"):
        label = LABEL if wanted == WORD else LABEL_OR_NONE
        items = given.parts or [LABEL_OR_NONE] * len(value)
        return all(map(_fits, value, items, [label] * len(value)))
    if given.name == wanted.name == "tuple" and len(given.parts) == len(wanted.parts):
        return all(map(_fits, value, given.parts, wanted.parts))
    if not all(kind.is_label or kind in (NUMBER, POINT) for kind in (given, wanted)):
        return False
    if given == LABEL_OR_NONE and value == UNDEFINED:
        return False
    return isinstance(value, int) and value >= 0


def class_of_tuples(node: Node) -> Node:
    """It lives on as many points as its tuples have items."""
    items = node.type.member.parts
    word = PARTIAL_WORD if LABEL_OR_NONE in items else WORD
    if isinstance(node, Const):
        return expect(node, class_of(word))
    return On(
        expect(node, set_of(word)), Const(frozenset(range(len(items))), POINTS, node.place), place=node.place
    )


def _cells(word: Node) -> Node:
    return Typed(word, label=POINTS)


def _on(word: Node, points: Node) -> Node:
    return Intersection(_cells(word), Cells(points))


def label_at(word: Node, x: Node) -> Node:
    return Typed(LabelAt(_on(word, Listed(x)), x), label=LABEL if word.type == WORD else LABEL_OR_NONE)


def of_words(symbol: str, a: Node, b: Node, place: Place) -> Node:
    """As for concepts, `h & A` is what h shows on A, and `g ^ h` is the set of points where the two differ."""
    if symbol == "&" and not (a.type.is_word and b.type.is_word):
        word, points = (a, b) if a.type.is_word else (b, a)
        return Typed(_on(word, expect(points, POINTS)), label=PARTIAL_WORD)
    if symbol == "^":
        return PointsOf(SymmetricDifference(*(_cells(expect(side, PARTIAL_WORD)) for side in (a, b))))
    raise place.error(
        "a word is a tuple of labels, not a set; write `h[x]` for its label at x, `h & A` for what it shows on A,"
        " or `g ^ h` for the points where two differ"
    )


def words_on(points: Node, word: Type, current: Node | None) -> Node:
    """With PARTIAL_WORD, those that are undefined at some of the points too."""
    are_all = current is not None and points == Domain(home(current))
    words = Words(points, label=Kind(partial=word == PARTIAL_WORD))
    return Typed(words, label=set_of(word if are_all else PARTIAL_WORD))


def pattern(p: Node, window: Node, is_a_word: bool) -> Node:
    """The last argument of `given`. A map to labels stands for what it shows on the window."""
    if p.type.name != "map":
        if not is_a_word:
            return expect(p, POINTS)
        is_empty = isinstance(p, Const) and p.type.is_set and not p.value
        return p if is_empty else _cells(expect(p, PARTIAL_WORD))
    x = Var("point#", POINT, p.place)
    label = Apply(p, member(x, p.type.parts[0]), place=p.place)
    if is_a_word:
        return Joined(Collect(Cell(x, expect(label, LABEL_OR_NONE)), Loop(x, window, TRUE)))
    return Collect(x, Loop(x, window, Equal(expect(label, NUMBER), number(1))))


def beside_none(items: Sequence[Node]) -> Sequence[Node]:
    """In a tuple with None in it, numbers are labels."""
    if NONE in items and all(item.type.is_label or item.type == NUMBER for item in items):
        return [expect(item, LABEL_OR_NONE) for item in items]
    return items


def cannot_be_none(a: Node, b: Node) -> bool:
    """Whether one side is None, and the other a number."""
    other = b if a == NONE else a
    return NONE in (a, b) and other.type == NUMBER and not other.may_fail


class Defined(NamedTuple):
    """A comparison that holds only where a label is not None."""

    is_defined: Node
    left: Node
    right: Node


def without_none(symbol: str, a: Node, b: Node) -> Defined | None:
    """None equals no number, so a label that may be None is compared with one only where it is not."""
    if symbol == "==" and b.type == LABEL_OR_NONE:
        a, b = b, a
    other = b.type.member if symbol == "in" and b.type.is_set else b.type
    if a.type != LABEL_OR_NONE or other not in (NUMBER, POINT, BOOL) or NONE in (a, b):
        return None
    if isinstance(b, Const) and other != BOOL:
        return None
    return Defined(Not(Equal(a, NONE)), expect(a, NUMBER), b)


def as_member(item: Node, container: Node) -> tuple[Node, Node]:
    """For `item in container`: the two, with a common type for the item and the members."""
    if holds_tuples(container.type) and item.type.is_word:
        container = as_class(container, None)
    some = Var("member#", container.type.member.bare, container.place)
    kind = common_type([some, item]).bare
    if kind == some.type:
        return item, container
    try:
        return item, expect(container, set_of(kind))
    except InputError:
        return item, container
