"""The parser: it accepts the forms of docs/language.md, and nothing else."""

from __future__ import annotations

import ast
import difflib
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import Any

from cexsearch.language import calls, kinds
from cexsearch.language.context import AGGREGATES, NAMES, RESERVED, Context
from cexsearch.language.source import MAX_DEPTH, Source, too_deep
from cexsearch.model.arithmetic import MAX_BITS, TooLarge, calculate
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Place
from cexsearch.model.family import NAMED_FAMILIES, Family
from cexsearch.model.query import H, Kind, Node, Predicate, number, statement
from cexsearch.model.trees import Tree

#: The most terms, and uses of definitions, once those are written out.
MAX_NODES, MAX_USES = 100_000, 2_000

SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.In: "in", ast.NotIn: "not in"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
LOOPS = (ast.GeneratorExp, ast.ListComp, ast.SetComp)


def parse(text: str, context: Context | None = None, *, about: Node | None = H) -> Node:
    """An expression of any kind. With `about=None` there is no H, as when it stands for a class."""
    source = Source(text)
    node = _Parser(source, context or Context(), about, depth=source.depth).read(source.tree)
    level, total = [node], 0
    for _ in range(2 * MAX_DEPTH):  # definitions are written out in full, which can multiply both
        if (total := total + len(level)) > MAX_NODES:
            raise _too_long()
        level = [arg for part in level for arg in part.args]
    if level:
        raise too_deep()
    return node


def parse_query(text: str, context: Context | None = None) -> Node:
    return kinds.expect(parse(text, context), "bool")


def parse_class(text: str, context: Context | None = None) -> Node:
    return kinds.as_class(parse(text, context, about=None), None)


def _too_long() -> InputError:
    return InputError(
        f"written out, the expression is past the limit of {MAX_NODES:,} terms or {MAX_USES:,} uses of definitions"
    )


def constant(value: Any, place: Place) -> Node:
    types: dict[type, Kind] = {bool: "bool", ConceptClass: "class", Family: "family"}
    return Node("const", types.get(type(value), "number"), (), value, place)


@dataclass(frozen=True)
class _Parser:
    source: Source
    context: Context
    current: Node | None
    scope: dict[str, Node] = field(default_factory=dict)
    #: The definitions being read, outermost first.
    inside: tuple[str, ...] = ()
    depth: int = 0
    variables: count[int] = field(default_factory=count)
    #: The size of each definition that has been written out.
    written: list[int] = field(default_factory=list)

    def read(self, tree: ast.expr) -> Node:
        place = self.source.place(tree)
        return replace(self._form(tree, place), place=place)

    def _form(self, tree: ast.expr, place: Place) -> Node:
        match tree:
            case _ if _is_family(tree):
                numbers = {k: v for k, v in self.context.params.items() if isinstance(v, int | Fraction)}
                return constant(Family.from_ast(tree, self.source.line, numbers), place)
            case ast.Constant(bool(value)):
                return constant(value, place)
            case ast.Constant(int(value)):
                return number(calculate("+", value, 0, place))
            case ast.Constant(float()):
                if abs(Decimal(place.text).adjusted()) > MAX_BITS:
                    raise place.error(str(TooLarge()))
                return number(calculate("+", Fraction(Decimal(place.text)), 0, place))
            case ast.Name(name):
                return self.scope.get(name) or self._call(name, [], place, place)
            case ast.Call(ast.Name(name) as function, args, []) if name not in self.scope:
                return self._call(name, args, place, self.source.place(function))
            case ast.BoolOp(op, parts):
                return statement("and" if isinstance(op, ast.And) else "or", *map(self._condition, parts))
            case ast.UnaryOp(ast.Not(), part):
                return statement("not", self._condition(part))
            case ast.UnaryOp(ast.USub(), part):
                return calls.negative(self.read(part), place)
            case ast.UnaryOp(ast.UAdd(), part):
                return kinds.expect(self.read(part), "number")
            case ast.UnaryOp(ast.Invert()):
                raise place.error("write `not` for a negation, and `X - A` for a complement")
            case ast.BinOp(left, op, right) if type(op) in SYMBOLS:
                between = Place(place.line, self.source.place(left).end, self.source.place(right).start)
                at = place.line.index(SYMBOLS[type(op)], between.start)
                pointed = (
                    place if isinstance(op, ast.Pow) else Place(place.line, at, at + len(SYMBOLS[type(op)]))
                )
                return kinds.binary(SYMBOLS[type(op)], self.read(left), self.read(right), pointed)
            case ast.Compare(first, ops, rest) if all(type(op) in SYMBOLS for op in ops):
                terms = [self.read(term) for term in (first, *rest)]
                links = [
                    kinds.compare(SYMBOLS[type(op)], terms[i], terms[i + 1], place)
                    for i, op in enumerate(ops)
                ]
                return links[0] if len(links) == 1 else statement("and", *links)
            case ast.Compare():
                raise place.error("write `==` or `!=` to compare")
            case ast.IfExp(test, yes, no):
                a, b = self.read(yes), self.read(no)
                kind: Kind = a.kind if a.kind == b.kind and a.kind in ("bool", "set") else "number"
                return Node("if", kind, (self._condition(test), kinds.expect(a, kind), kinds.expect(b, kind)))
            case ast.Set(items) | ast.List(items):
                return kinds.listed([self._member(item) for item in items], place)
            case ast.Dict([], []):
                return kinds.listed([], place)
            case ast.SetComp():
                return self._aggregate("collect", tree)
        raise place.error(
            "this form is not part of the query language; `cexsearch properties` lists the names"
        )

    def _condition(self, tree: ast.expr) -> Node:
        return kinds.condition(self.read(tree))

    def _member(self, tree: ast.expr) -> Node:
        """A pair stands for a point of N²."""
        match tree:
            case ast.Tuple([_, _] as pair):
                parts = [kinds.expect(self.read(part), "point") for part in pair]
                if all(part.op == "const" for part in parts):
                    return Node(
                        "const", "point", (), (parts[0].value, parts[1].value), self.source.place(tree)
                    )
        return self.read(tree)

    def _call(self, name: str, args: list[ast.expr], place: Place, name_place: Place) -> Node:
        match name, args:
            case (("H" | "X"), []):
                if self.current is None:
                    raise place.error(
                        f"`{name}` has no meaning here: this expression must stand for a class itself"
                    )
                return self.current if name == "H" else kinds.domain(self.current)
            case "set", []:
                return kinds.listed([], place)
            case "set", [tree] if isinstance(tree, LOOPS):
                return self._aggregate("collect", tree)
            case _, [tree] if name in AGGREGATES and isinstance(tree, LOOPS):
                return self._aggregate(AGGREGATES[name], tree)
            case "load", [ast.Constant(str(path))] if self.context.read:
                try:
                    return constant(self.context.read(path), place)
                except InputError as error:
                    raise place.error(str(error)) from None
            case "truncate", [family, bound]:
                parts = kinds.expect(self.read(family), "family"), kinds.expect(self.read(bound), "number")
                if parts[1].op != "const":
                    raise parts[1].place.error("the number of points must be a fixed number")
                calls.check_parameter(parts[1].value, "n", "length", parts[1].place)
                return Node("construct", "class", parts, name)
            case "shatters_tree", [*_]:
                nodes = [
                    self._tree(arg) if isinstance(arg, ast.List | ast.Constant) else self.read(arg)
                    for arg in args
                ]
                return calls.call(name, nodes, self.current, place)
            case _, [] if name in self.context.params:
                return constant(self.context.params[name], place)
            case _ if name in self.context.definitions:
                return self._definition(name, [self.read(arg) for arg in args], place)
            case _ if name in calls.BUILT_IN:
                return calls.call(name, [self.read(arg) for arg in args], self.current, place)
            case _ if name in NAMES or name in self.context.params:
                raise place.error(
                    f"`{name}` cannot be used this way; {_USAGE.get(name, 'it takes no arguments')}"
                )
        known = [*NAMES, *self.context.definitions, *self.context.params, *self.scope, "True", "False"]
        spelling = {word.lower(): word for word in sorted(known)}
        close = difflib.get_close_matches(name.lower(), spelling, 1, 0.55)
        fix = f"did you mean `{spelling[close[0]]}`?" if close else "`cexsearch properties` lists the names"
        raise name_place.error(f"unknown name `{name}`; {fix}")

    def _definition(self, name: str, args: list[Node], place: Place) -> Node:
        definition = self.context.definitions[name]
        if isinstance(definition, Predicate):
            cls, args = calls.subject(args, 0, self.current, place)
            calls.need(args, 0, name, place)
            return Node("python", "bool", (cls,), definition)
        if name in self.inside:
            raise place.error(f"`{name}` is defined in terms of itself: {' -> '.join((*self.inside, name))}")
        source = Source(definition)
        self.written.append(source.terms)
        if len(self.written) > MAX_USES or sum(self.written) > MAX_NODES:
            raise _too_long()
        if (depth := self.depth + source.depth) > MAX_DEPTH:
            raise too_deep()
        body, names = source.tree, []
        if isinstance(body, ast.Lambda):
            names, body = [argument.arg for argument in body.args.args], body.body
        current = self.current
        if len(args) > len(names):
            current, args = calls.subject(args, len(names), current, place)
        calls.need(args, len(names), f"{name}({', '.join(names)})" if names else name, place)
        if set(names) & set(RESERVED):
            raise source.place(source.tree).error(
                "`H`, `X` and `N` are reserved; a definition sees H by itself"
            )
        scope = dict(zip(names, args, strict=True))
        inside = (*self.inside, name)
        return replace(self, source=source, current=current, scope=scope, inside=inside, depth=depth).read(
            body
        )

    def _aggregate(self, op: str, tree: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Node:
        inner, loops = self, list[Node]()
        for loop in tree.generators:
            target = self.source.place(loop.target)
            if not isinstance(loop.target, ast.Name) or loop.target.id in RESERVED or loop.is_async:
                raise target.error("a loop takes one plain name, other than `H`, `X` and `N`")
            over = inner._range(loop.iter)
            kind: Kind = "number" if over.op == "range" else "set" if over.kind == "class" else "point"
            variable = Node("var", kind, (), next(self.variables), target)
            if len(inner.scope) + len(loops) > MAX_DEPTH:
                raise too_deep()
            inner = replace(inner, scope={**inner.scope, loop.target.id: variable})
            loops.append(
                Node("for", "loop", (variable, over, statement("and", *map(inner._condition, loop.ifs))))
            )
        body = inner.read(tree.elt)
        if op == "collect":
            return Node(op, "class" if body.kind == "set" else "set", (kinds.element(body), *loops))
        if op == "sum" and isinstance(tree, ast.SetComp):
            raise self.source.place(tree).error(
                "leave out the braces: a sum runs over a loop, not over a set"
            )
        if op in ("all", "any"):
            return statement(op, kinds.condition(body), *loops)
        return Node(op, "number", (kinds.expect(body, "number"), *loops))

    def _range(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Call(ast.Name("range"), [_] | [_, _] as args, []):
                ends = [number(0), *(kinds.expect(self.read(arg), "number") for arg in args)][-2:]
                return Node("range", "loop", tuple(ends), None, self.source.place(tree))
        return kinds.collection(self.read(tree))

    def _tree(self, tree: ast.expr) -> Node:
        place = self.source.place(tree)
        match tree:
            case ast.Constant(None):
                return Node("const", "tree", (), None, place)
            case ast.List([root, if_0, if_1]) if (
                point := kinds.expect(self._member(root), "point")
            ).op == "const":
                return Node(
                    "const",
                    "tree",
                    (),
                    Tree(point.value, self._tree(if_0).value, self._tree(if_1).value),
                    place,
                )
        raise place.error("a tree is `None` or `[point, subtree_if_0, subtree_if_1]`, with fixed points")


_USAGE = {
    "N": "it is for infinite classes, such as {{0, a} for a in N}",
    "load": 'write `load("file")`',
    "truncate": "write `truncate(family, n)`",
    "range": "write `for i in range(k)`",
    "set": "write a set with braces, as in `{0, 1}`",
    **{name: f"it takes a loop, as in `{name}(x in h for h in H for x in X)`" for name in AGGREGATES},
}


def _is_family(tree: ast.expr) -> bool:
    if isinstance(tree, ast.BinOp):
        return isinstance(tree.op, ast.BitOr) and (_is_family(tree.left) or _is_family(tree.right))
    if isinstance(tree, ast.Name):
        return tree.id in NAMED_FAMILIES
    return isinstance(tree, ast.Set | ast.SetComp) and any(
        isinstance(part, ast.Name) and part.id == "N" for part in ast.walk(tree)
    )
