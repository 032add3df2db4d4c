"""The built-in functions that are not in the library: on numbers, on sets and on classes."""

import inspect
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from cexsearch.language import kinds, labels
from cexsearch.language.coercion import (
    a_set,
    as_class,
    common_type,
    condition,
    expect,
    folded,
    holds_tuples,
    inhabited,
)
from cexsearch.language.entries import MAX_PARAMETER
from cexsearch.language.operators import classes, linear, sets, spaces
from cexsearch.language.operators.logic import Iff, Not, Or
from cexsearch.language.operators.numbers import Checked
from cexsearch.language.tree import Const, Node, number
from cexsearch.language.types import CLASS, COLLECTION, FAMILY, NUMBER, NUMBERS, POINTS, WORD, Type, class_of
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.errors import InputError, Place
from cexsearch.model.words import BINARY, Kind


class Site(NamedTuple):
    """Where a function is called."""

    place: Place
    #: The class that H stands for there.
    current: Node | None
    #: The variables whose classes surely have a concept.
    nonempty: set[Node]
    #: The kind of class that the whole text is about.
    kind: Kind = BINARY

    def cls(self, node: Node) -> Node:
        """A binary class."""
        return as_class(node if node.type == CLASS else expect(node, COLLECTION), self.current)

    def any_class(self, node: Node) -> Node:
        """A class of any kind."""
        is_of_words = node.type.holds_words or holds_tuples(node.type)
        return as_class(node, self.current) if is_of_words else self.cls(node)

    @property
    def word(self) -> Type | None:
        """The type of H's words, unless H is binary."""
        cls = self.current or labels.subject(self.kind)
        return cls.type.member if cls.type.holds_words else None


class Function(NamedTuple):
    usage: str
    #: Takes the site, and then the arguments.
    build: Callable[..., Node]
    #: The line for the reference page, if it has one.
    meaning: str = ""

    @property
    def counts(self) -> range:
        """How many arguments it may take."""
        code = self.build.__code__
        most = code.co_argcount - 1
        return range(most - len(self.build.__defaults__ or ()), most + 1)


def negative(a: Node, place: Place) -> Node:
    return kinds.arithmetic("-", number(0), a, place)


def _floor(at: Site, a: Node) -> Node:
    return kinds.arithmetic("//", a, number(1), at.place)


def _subsets(at: Site, A: Node, k: Node | None = None) -> Node:
    return sets.Subsets(kinds.several(A)) if k is None else sets.Subsets(kinds.several(A), expect(k, NUMBER))


def _range(at: Site, first: Node, second: Node | None = None) -> Node:
    start, stop = (number(0), first) if second is None else (first, second)
    return sets.Range(expect(start, NUMBER), expect(stop, NUMBER))


def _dual(at: Site, C: Node) -> Node:
    if isinstance(C, Const) and C.type == FAMILY:
        return Const(C.value.dual(), FAMILY)
    return classes.Dual(inhabited(at.cls(C), at.nonempty))


def _complement(at: Site, C: Node) -> Node:
    if isinstance(C, Const) and C.type == FAMILY:
        return Const(C.value.complement(), FAMILY)
    cls = at.cls(C)
    return classes.Flip(cls, classes.Domain(classes.home(cls)))


def _classes(at: Site, A: Node) -> Node:
    points = expect(A, POINTS)
    concepts = labels.words_on(points, at.word, at.current) if at.word else sets.Subsets(points)
    return spaces.Subclasses(classes.On(concepts, points))


def _words(at: Site, A: Node) -> Node:
    points = expect(A, POINTS)
    return labels.words_on(points, WORD, at.current) if at.word else sets.Subsets(points)


def _given(at: Site, C: Node, A: Node, p: Node) -> Node:
    cls, window = at.any_class(C), expect(A, POINTS)
    return classes.Given(cls, window, labels.pattern(p, window, cls.type.holds_words))


def _y(at: Site) -> Node:
    return labels.ALL if at.word else Const(frozenset({0, 1}), NUMBERS)


def _labels(A: Node) -> Node:
    """As the keys or the values of a map, numbers that are written out are just numbers."""
    A = kinds.several(A)
    return expect(A, NUMBERS) if isinstance(A, Const) and A.type == POINTS and A.value else A


def _product(at: Site, A: Node, B: Node) -> Node:
    factors = at.any_class(A), at.any_class(B)
    if any(factor.type.holds_words for factor in factors):
        kind = class_of(common_type(factors).member)
        return classes.Product(*(expect(factor, kind) for factor in factors))
    if all(isinstance(factor, Const) for factor in factors):
        return _construct("product", list(factors), at.place)
    return classes.Product(*factors)


def _truncate(at: Site, family: Node, n: Node) -> Node:
    if not isinstance(count := expect(n, NUMBER), Const):
        raise n.place.error("the number of points must be a fixed number")
    return classes.Truncate(expect(family, FAMILY), checked(count, "n", (1, MAX_PARAMETER, True)))


def checked(
    value: Node, name: str, allowed: tuple[object, object, bool], check: type[Checked] = Checked
) -> Node:
    return folded(check(value, label=(name, *allowed), place=value.place))


FUNCTIONS = {
    "implies": Function("implies(a, b)", lambda at, a, b: Or(Not(condition(a)), condition(b))),
    "iff": Function("iff(a, b)", lambda at, a, b: Iff(condition(a), condition(b))),
    "len": Function("len(A)", lambda at, A: sets.Len(a_set(A))),
    "comb": Function("comb(n, k)", lambda at, n, k: kinds.arithmetic("comb", n, k, at.place)),
    "abs": Function("abs(a)", lambda at, a: kinds.arithmetic("max", a, negative(a, at.place), at.place)),
    "floor": Function("floor(a)", _floor),
    "ceil": Function("ceil(a)", lambda at, a: negative(_floor(at, negative(a, at.place)), at.place)),
    "inf": Function("inf", lambda at: number(inf)),
    "range": Function("range(k) or range(a, b)", _range),
    "trace": Function(
        "trace(H, A)",
        lambda at, C, A: classes.Trace(at.any_class(C), expect(A, POINTS)),
        "The trace on A, with the points of A renumbered in order.",
    ),
    "dual": Function(
        "dual(H)",
        _dual,
        "One point for each concept, and one concept for each distinct column.",
    ),
    "flip": Function(
        "flip(H, A)",
        lambda at, C, A: classes.Flip(at.cls(C), expect(A, POINTS)),
        "H with the labels of the points of A complemented.",
    ),
    "complement": Function("complement(H)", _complement, "H with every point flipped."),
    "intersections": Function(
        "intersections(H)",
        lambda at, C: classes.Intersections(at.cls(C)),
        "All intersections of one or more concepts.",
    ),
    "unions": Function(
        "unions(H)", lambda at, C: classes.Unions(at.cls(C)), "All unions of one or more concepts."
    ),
    "given": Function(
        "given(H, A, p)",
        _given,
        "The concepts h with `h & A == p`, on H's points. There may be none. p may be a map to labels.",
    ),
    "product": Function(
        "product(A, B)",
        _product,
        "Every union of a concept of A with one of B, with B's points placed after A's.",
    ),
    "subsets": Function(
        "subsets(A), subsets(A, k)", _subsets, "All subsets of A; those of exactly k members."
    ),
    "subclasses": Function(
        "subclasses(H)",
        lambda at, C: spaces.Subclasses(at.any_class(C)),
        "The nonempty subclasses of H, on H's points.",
    ),
    "classes": Function("classes(X)", _classes, "Every class on the points X."),
    "Y": Function("Y", _y, "The set of labels. `h[x]` is the label of h at x, or None."),
    "words": Function("words(A)", _words, "Every way to give each point of A a label, as `h & A` shows one."),
    "maps": Function(
        "maps(A, B)",
        lambda at, A, B: spaces.Maps(_labels(A), _labels(B)),
        "Every function f from A to B; `f[a]` applies one.",
    ),
    "orders": Function(
        "orders(A)",
        lambda at, A: spaces.Orders(kinds.several(A)),
        "Every listing r of A; `r[a]` is the place of a, from 0.",
    ),
    "distributions": Function(
        "distributions(A)",
        lambda at, A: spaces.Distributions(_labels(A)),
        "Every probability distribution w on A; `w[a]` is a weight, and enters only linearly.",
    ),
    "truncate": Function(
        "truncate(F, n)", _truncate, "The trace of an infinite class on the points below n."
    ),
}
#: For the library's own use.
PRIVATE = {
    "_branches": Function("_branches(T)", lambda at, T: sets.Branches(T)),
    "_rank": Function("_rank(rows)", lambda at, rows: linear.Rank(rows)),
    "_betti": Function("_betti(facets, dimension, p)", lambda at, facets, d, p: linear.Betti(facets, d, p)),
}


def need(args: list[Node], counts: range, usage: str, place: Place) -> None:
    if len(args) not in counts:
        count = counts[-1] if len(args) > counts[-1] else counts[0]
        noun = "argument" if count == 1 else "arguments"
        raise place.error(f"this takes {count} {noun}, not {len(args)}: `{usage}`")


def exactly(count: int) -> range:
    return range(count, count + 1)


def call(function: Function, args: list[Node], at: Site) -> Node:
    need(args, function.counts, function.usage, at.place)
    return function.build(at, *args)


def extreme_of(symbol: str, args: list[Node], place: Place) -> Node:
    """`min` or `max` of some numbers, as a balanced tree."""
    if len(args) == 1:
        return args[0]
    half = len(args) // 2
    return kinds.arithmetic(
        symbol, extreme_of(symbol, args[:half], place), extreme_of(symbol, args[half:], place), place
    )


def named_class(name: str, args: list[Node], place: Place) -> Node:
    parameters = inspect.signature(CONSTRUCTIONS[name]).parameters
    need(args, exactly(len(parameters)), f"{name}({', '.join(parameters)})" if parameters else name, place)
    args = [expect(arg, NUMBER) for arg in args]
    for arg in args:
        if isinstance(arg, Const) and not isinstance(arg.value, int):
            raise arg.place.error("this must be a whole number")
    if all(isinstance(arg, Const) for arg in args):
        return _construct(name, args, place)
    return classes.Construct(*(checked(arg, "this", (0, MAX_PARAMETER, True)) for arg in args), label=name)


def _construct(name: str, args: list[Node], place: Place) -> Node:
    try:
        return Const(CONSTRUCTIONS[name](*(arg.label[1] for arg in args)), CLASS, place)
    except InputError as error:
        raise place.error(str(error)) from None
