"""From Python's syntax tree of one expression to ours. It accepts the forms of docs/language.md, and no other."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import Any

from cexsearch.language import functions, kinds, labels
from cexsearch.language.aggregates import AGGREGATES, aggregate
from cexsearch.language.coercion import a_set, condition, expect
from cexsearch.language.context import Context
from cexsearch.language.definitions import Definition
from cexsearch.language.limits import beyond_finite, writes_a_family
from cexsearch.language.operators.logic import And, Not, Or
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.sets import Range, Tuple
from cexsearch.language.operators.spaces import Subclasses
from cexsearch.language.source import MAX_DEPTH, Source, too_deep
from cexsearch.language.tree import TRUE, Const, Node, Var, number
from cexsearch.language.types import BOOL, CLASS, FAMILY, NUMBER, POINT, TREE, Type
from cexsearch.language.written import RESERVED
from cexsearch.model.arithmetic import MAX_BITS, TooLarge
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Place
from cexsearch.model.family import Family
from cexsearch.model.trees import Tree
from cexsearch.model.words import WordClass

#: The most terms, and uses of definitions, once those are written out.
MAX_TERMS, MAX_USES = 100_000, 2_000

SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.In: "in", ast.NotIn: "not in"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "==", ast.IsNot: "!="},
}
NO_COORDINATES = (
    "this is a point, which cannot be taken apart: only a family's own text can speak of coordinates"
)
NOT_JOINED = (
    "infinite classes are joined only by `|`, as they are written;"
    " `dual` and `complement` go only around a whole family"
)
NOT_COMPARED = "an infinite class cannot be compared with anything; ask a name of it, as in `vc(H_spr)`"
COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp)
#: Gives the node for a name with these arguments. The places are those of the call and of the name.
Resolve = Callable[["Reader", str, list[ast.expr], Place, Place], Node]


def too_long() -> InputError:
    return InputError(
        f"written out, the expression is past the limit of {MAX_TERMS:,} terms or {MAX_USES:,} uses of definitions"
    )


def within_limits(node: Node) -> Node:
    terms, depth = node.bulk
    if terms > MAX_TERMS:
        raise too_long()
    if depth > 2 * MAX_DEPTH:
        raise too_deep()
    return node


def constant(value: Any, place: Place) -> Node:
    if isinstance(value, WordClass):
        return labels.literal(value, place)
    types: dict[type, Type] = {bool: BOOL, ConceptClass: CLASS, Family: FAMILY}
    return Const(value, types.get(type(value), NUMBER), place)


@dataclass
class Reading:
    """What the readers of one text, and of the definitions that it uses, have in common."""

    context: Context
    resolve: Resolve
    #: Of a library entry, its name.
    entry: str = ""
    #: Whether that entry's text is for classes of words, and so are its helpers'.
    of_words: bool = False
    serial: count[int] = field(default_factory=count)
    #: The class variables that surely have a concept.
    nonempty: set[Node] = field(default_factory=set)
    #: The definitions that have been written out, and those that stay calls.
    inlined: dict[Any, Node] = field(default_factory=dict)
    called: dict[Any, Definition] = field(default_factory=dict)
    uses: int = 0
    terms: int = 0

    def variable(self, name: str, kind: Type, place: Place) -> Var:
        return Var(f"{name}#{self.entry}{next(self.serial)}", kind, place)


@dataclass(frozen=True)
class Reader:
    reading: Reading
    source: Source
    #: The class that bare names speak of, and what it is called.
    current: Node | None
    subject: str = "H"
    scope: dict[str, Node] = field(default_factory=dict)
    #: The recursive definitions being read, outermost first.
    inside: tuple[Definition, ...] = ()
    depth: int = 0

    def read(self, tree: ast.expr) -> Node:
        place = self.source.place(tree)
        return within_limits(self._form(tree, place).at(place))

    def _form(self, tree: ast.expr, place: Place) -> Node:
        match tree:
            case _ if self._is_family(tree):
                from cexsearch.language.presburger.families import in_a_query

                return constant(in_a_query(self, tree), place)
            case ast.Constant(bool(value)):
                return constant(value, place)
            case ast.Constant(None):
                return labels.NONE
            case ast.Constant(int(value)):
                return kinds.arithmetic("+", number(value), number(0), place)
            case ast.Constant(float()):
                if abs(Decimal(place.text).adjusted()) > MAX_BITS:
                    raise place.error(str(TooLarge()))
                return kinds.arithmetic("+", number(Fraction(Decimal(place.text))), number(0), place)
            case ast.Name(name):
                return (
                    self.scope[name]
                    if name in self.scope
                    else self.reading.resolve(self, name, [], place, place)
                )
            case ast.Call(ast.Name(name), [only], keywords) if name in AGGREGATES and name not in self.scope:
                return self._aggregate(name, only, keywords, place)
            case ast.Call(ast.Name(name) as function, args, []) if name not in self.scope:
                return self.reading.resolve(self, name, args, place, self.source.place(function))
            case ast.BoolOp(op, parts):
                return (And if isinstance(op, ast.And) else Or)(*map(self.condition, parts))
            case ast.UnaryOp(ast.Not(), part):
                return Not(self.condition(part))
            case ast.UnaryOp(ast.USub(), part):
                return functions.negative(self.read(part), place)
            case ast.UnaryOp(ast.UAdd(), part):
                return expect(self.read(part), NUMBER)
            case ast.UnaryOp(ast.Invert()):
                raise place.error("write `not` for a negation, and `X - A` for a complement")
            case ast.BinOp(left, op, right) if type(op) in SYMBOLS:
                symbol = SYMBOLS[type(op)]
                at = place.line.index(symbol, self.source.place(left).end)
                pointed = place if symbol == "**" else Place(place.line, at, at + len(symbol))
                return self._binary(symbol, self.read(left), self.read(right), pointed)
            case ast.Compare(first, ops, rest) if all(map(_is_a_comparison, ops, rest)):
                terms = [self.read(first)]
                terms += [
                    self._several(t) if isinstance(op, ast.In | ast.NotIn) else self.read(t)
                    for op, t in zip(ops, rest, strict=True)
                ]
                for term in terms:
                    if term.type == FAMILY:
                        raise term.place.error(NOT_COMPARED)
                links = [
                    kinds.compare(SYMBOLS[type(op)], terms[i], terms[i + 1], place)
                    for i, op in enumerate(ops)
                ]
                return links[0] if len(links) == 1 else And(*links)
            case ast.Compare():
                raise place.error("write `==` or `!=` to compare")
            case ast.IfExp(test, yes, no):
                return kinds.choice(self.condition(test), self.read(yes), self.read(no))
            case ast.Set(items) | ast.List(items):
                return kinds.listed([self.read(item) for item in items], place)
            case ast.Dict([], []):
                return kinds.listed([], place)
            case ast.Tuple([_, *_] as items):
                return kinds.tupled([self.read(item) for item in items], place)
            case ast.Subscript(target, key) if not isinstance(key, ast.Slice):
                if (whole := self.read(target)).type == POINT:
                    raise whole.place.error(NO_COORDINATES)
                return kinds.subscript(whole, self.read(key), place)
            case ast.SetComp():
                return self._aggregate("set", tree, [], place)
            case ast.ListComp():
                raise place.error("write this with braces, as a set: `{... for ...}`")
        raise place.error(
            "this form is not part of the query language; `cexsearch properties` lists the names"
        )

    def _binary(self, symbol: str, a: Node, b: Node, place: Place) -> Node:
        for side in (a, b):
            if side.type == FAMILY:
                raise side.place.error(NOT_JOINED)
        return kinds.binary(symbol, a, b, place)

    def condition(self, tree: ast.expr) -> Node:
        return condition(self.read(tree))

    def _several(self, tree: ast.expr) -> Node:
        """After `in`, a tuple stands for the set of its items."""
        if isinstance(tree, ast.Tuple):
            return kinds.listed([self.read(item) for item in tree.elts], self.source.place(tree))
        return a_set(self.read(tree))

    def _aggregate(self, name: str, tree: ast.expr, keywords: list[ast.keyword], place: Place) -> Node:
        default = None
        for keyword in keywords:
            if keyword.arg != "default" or name not in ("min", "max"):
                raise place.error("the only keyword is the `default` of `min` and `max`")
            default = self.read(keyword.value)
        if not isinstance(tree, COMPREHENSIONS):
            return self._of_members(name, tree, default, place)
        if name == "sum" and isinstance(tree, ast.SetComp):
            raise self.source.place(tree).error(
                "leave out the braces: a sum runs over a loop, not over a set"
            )
        inner, loops = self, list[Loop]()
        for loop in tree.generators:
            if len(inner.scope) + len(loops) > MAX_DEPTH or loop.is_async:
                raise too_deep()
            target = self.source.place(loop.target)
            if name == "sum" and isinstance(loop.iter, ast.Tuple | ast.List) and not _are_distinct(loop.iter):
                # Equal items count twice, so the loop runs over their positions.
                over: Node = Range(number(0), number(len(loop.iter.elts)))
                variable = self.reading.variable("position", NUMBER, target)
                value = kinds.item_at(variable, [inner.read(item) for item in loop.iter.elts])
            else:
                over = inner._several(loop.iter)
                value = variable = self.reading.variable(target.text, over.type.member, target)
            if isinstance(over, Subclasses):
                self.reading.nonempty.add(variable)
            inner = inner.binding(loop.target, value)
            tests = [inner.condition(test) for test in loop.ifs]
            loops.append(Loop(variable, over, And(*tests) if tests else TRUE))
        return aggregate(name, inner.read(tree.elt), loops, default)

    def _of_members(self, name: str, tree: ast.expr, default: Node | None, place: Place) -> Node:
        """As in `max(S)`, with no loop."""
        if name == "set":
            return self._several(tree)
        if isinstance(tree, ast.Tuple | ast.List) and tree.elts and name in ("min", "max"):
            return functions.extreme_of(name, [expect(self.read(item), NUMBER) for item in tree.elts], place)
        if name in ("min", "max") and (over := self.read(tree)).type.is_set:
            variable = self.reading.variable("member", over.type.member, place)
            return aggregate(name, variable, [Loop(variable, over, TRUE)], default)
        if name in ("min", "max"):
            raise place.error(f"`{name}` takes two or more numbers, or a loop: `{name}(len(h) for h in H)`")
        raise place.error(f"`{name}` takes a loop, as in `{name}(x in h for h in H for x in X)`")

    def binding(self, target: ast.expr, value: Node) -> Reader:
        """The reader for what follows `for target in ...`, or `target = ...`."""
        match target:
            case ast.Name(name) if name not in self._reserved:
                return replace(self, scope={**self.scope, name: value})
            case ast.Tuple(names) if value.type.name == "tuple" and len(names) == len(value.type.parts):
                reader = self
                for position, part in enumerate(names):
                    reader = reader.binding(part, kinds.item_of(value, position))
                return reader
            case ast.Tuple(names) if value.type.is_word:  # its labels at the first points
                points = (Const(x, POINT, value.place) for x in range(len(names)))
                return self.binding(target, Tuple(*(labels.label_at(value, x) for x in points)))
            case ast.Tuple() if value.type == POINT:
                raise value.place.error(NO_COORDINATES)
            case ast.Tuple(names):
                raise value.place.error(
                    f"this is {value.type}, which cannot be taken apart into {len(names)} names"
                )
        raise value.place.error(
            f"only a plain name other than {self._reserved_in_words} can be given a value"
        )

    @property
    def _reserved(self) -> tuple[str, ...]:
        return (*RESERVED, self.subject)

    @property
    def _reserved_in_words(self) -> str:
        return f"`{self.subject}`, `X` and `N`"

    def tree(self, tree: ast.expr) -> Node:
        place = self.source.place(tree)
        match tree:
            case ast.Constant(None):
                return Const(None, TREE, place)
            case ast.List([root, if_0, if_1]) if isinstance(
                point := expect(beyond_finite(self.read(root), POINT), POINT), Const
            ):
                branches = self.tree(if_0), self.tree(if_1)
                return Const(Tree(point.value, *(branch.label[1] for branch in branches)), TREE, place)
        raise place.error("a tree is `None` or `[point, subtree_if_0, subtree_if_1]`, with fixed points")

    def _is_family(self, tree: ast.expr) -> bool:
        return writes_a_family(tree, self.source.line, self.is_taken)

    def is_taken(self, name: str) -> bool:
        """Whether the user has given the name a meaning."""
        context = self.reading.context
        return name in self.scope or name in context.params or name in context.definitions


def _is_a_comparison(op: ast.cmpop, right: ast.expr) -> bool:
    """`is` is for None alone."""
    is_none = isinstance(right, ast.Constant) and right.value is None
    return is_none or not isinstance(op, ast.Is | ast.IsNot)


def _are_distinct(items: ast.Tuple | ast.List) -> bool:
    """Whether they are plainly different numbers, or sets of them."""
    try:
        values = [ast.literal_eval(item) or 0 for item in items.elts]
    except (ValueError, TypeError):
        return False
    return all(values.count(value) == 1 for value in values)
