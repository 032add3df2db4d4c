"""A tree as a Lean term that means the same. An operator that is not named here is refused."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cexsearch.language.operators import classes, sets, spaces
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not, negation
from cexsearch.language.operators.loops import (
    Aggregate,
    Collect,
    Exists,
    Extreme,
    Greatest,
    Loop,
    Total,
    inside,
)
from cexsearch.language.operators.numbers import Arithmetic, AtMost, Checked, Equal, Indicator, Less
from cexsearch.language.tree import TRUE, Const, Node, Var, VarId
from cexsearch.language.types import BOOL, CLASS, FAMILY, NUMBER, POINT, POINTS, Type, map_of, set_of
from cexsearch.lean import terms
from cexsearch.lean.arithmetic import arithmetic, ceiling
from cexsearch.lean.reading import Implies, with_default
from cexsearch.lean.terms import (
    APPLIED,
    ATOM,
    NAT,
    OPEN,
    PROP,
    RELATION,
    Term,
    Unstatable,
    applied,
    as_set,
    cast,
    infix,
    join,
    list_of,
    stored,
)
from cexsearch.lean.words import variable_name

RELATIONS: dict[type[Node], str] = {Less: "<", AtMost: "≤", Equal: "=", sets.Subset: "⊆"}
SET_ALGEBRA = {sets.Intersection: "∩", sets.Union: "∪", sets.Difference: "\\", sets.SymmetricDifference: "∆"}
#: Those with a function of the same arguments in `vocabulary.lean`. Each argument is a class or a set of points.
CLASS_OPERATORS: dict[type[Node], str] = {
    classes.Given: "given",
    classes.Trace: "trace",
    classes.Dual: "dual",
    classes.Flip: "flip",
    classes.Product: "product",
    classes.Intersections: "intersections",
    classes.Unions: "unions",
}
#: A constant set with more members is printed as a list, which Lean reads faster.
MAX_IN_BRACES = 8


class Scope(NamedTuple):
    """What is known where a tree is printed."""

    variables: dict[VarId, Term]
    #: Gives the term for a call, and for a class that is written out.
    outside: Callable[[Call | Const, Scope], Term]
    #: Whatever `outside` needs to know of the definition that the tree is a part of.
    owner: Any = None

    def giving(self, variable: Var, term: Term) -> Scope:
        return self._replace(variables={**self.variables, variable.id: term})

    def binding(self, variable: Var, kind: Type) -> tuple[str, Scope]:
        """A name that hides no other, and the scope in which the variable has it."""
        name = variable_name(variable.name, {term.text for term in self.variables.values()})
        return name, self.giving(variable, Term(name, kind))


class Quantifier(NamedTuple):
    """`∀ variable ∈ over, rest`, or the same with `∃`."""

    is_universal: bool
    variable: Var
    over: Node
    rest: Node


def quantifier(node: Node) -> Quantifier | None:
    match node:
        case Exists(body, [Loop(variable, over, condition), *later]):
            rest = inside(later, body)
            return Quantifier(False, variable, over, rest if condition == TRUE else And(condition, rest))
        case Not(Exists(body, [Loop(variable, over, condition), *later])):
            rest = negation(inside(later, body))
            return Quantifier(
                True, variable, over, rest if condition == TRUE else Implies(Not(condition), rest)
            )
    return None


def halves(node: Connective) -> tuple[Node, Node]:
    """Of one with two parts or more: the first, and the rest. For an arrow, its two sides."""
    first, *rest = node.args
    if isinstance(node, Implies):
        return negation(first), rest[0]
    return first, rest[0] if len(rest) == 1 else node.with_args(rest)


def statement(node: Node, scope: Scope, truth: bool = True) -> Term:
    """The `Prop` that the node has this truth."""
    said = cast(term(node, scope), PROP)
    return said if truth else Term(f"¬ {said.within(APPLIED)}", PROP, terms.NOT)


def term(node: Node, scope: Scope) -> Term:
    if isinstance(node, Var):
        return scope.variables[node.id]
    if node.type == FAMILY or isinstance(node, classes.Truncate):
        raise Unstatable(f"an infinite class, as in `{node.place.text}`")
    if isinstance(node, Python):
        raise Unstatable(f"the Python predicate `{node.predicate.name}`")
    if isinstance(node, Call) or (isinstance(node, Const) and node.type == CLASS):
        return scope.outside(node, scope)
    if isinstance(node, Const):
        return _constant(node)
    if printed := _logic(node, scope) or _loops(node, scope):
        return printed
    args = [term(arg, scope) for arg in node.args]
    if printed := _numbers(node, args) or _sets(node, args) or _classes(node, args) or _listings(node, args):
        return printed
    raise Unstatable(f"`{node.place.text.partition('(')[0] or type(node).__name__}`")


def _constant(node: Const) -> Term:
    if node.type == BOOL:
        return Term(str(bool(node.value)), PROP)
    kind = terms.kind_of([node.value], node.type)
    if kind.is_set and kind.member in (POINT, NAT) and 0 < len(node.value) <= MAX_IN_BRACES:
        return terms.ascribed(f"{{{', '.join(map(str, sorted(node.value)))}}}", kind)
    return terms.literal(node.value, kind)


def _logic(node: Node, scope: Scope) -> Term | None:
    if bound := quantifier(node):
        over = term(bound.over, scope)
        name, inner = scope.binding(bound.variable, over.kind.member)
        symbol = "∀" if bound.is_universal else "∃"
        return Term(
            f"{symbol} {name} ∈ {over.within(terms.SUM)}, {statement(bound.rest, inner).text}", PROP, OPEN
        )
    match node:
        case Not(Equal() | sets.In() as part):
            return _relation(part, [term(arg, scope) for arg in part.args], False)
        case Not(sets.Inhabited(part)):
            return _emptiness(term(part, scope), "=")
        case Not(part):
            return statement(part, scope, False)
        case Connective([]):
            return Term(str(isinstance(node, And)), PROP)
        case Connective([only]):
            return statement(only, scope)
        case Connective():
            left, right = (statement(half, scope) for half in halves(node))
            symbol, binding = ("∧", terms.AND) if isinstance(node, And) else ("∨", terms.OR)
            if isinstance(node, Implies):
                symbol, binding = "→", terms.ARROW
            return Term(f"{left.within(binding + 1)} {symbol} {right.within(binding)}", PROP, binding)
        case Iff(left_side, right_side):
            return infix(statement(left_side, scope), "↔", statement(right_side, scope), PROP, terms.IFF)
        case If(condition, yes, no) if not with_default(node):
            branches = [
                statement(each, scope) if node.type == BOOL else term(each, scope) for each in (yes, no)
            ]
            kind = join(*(branch.kind for branch in branches))
            first, second = (cast(branch, kind).within(OPEN + 1) for branch in branches)
            return Term(f"if {statement(condition, scope).text} then {first} else {second}", kind, OPEN)
    return None


def _clauses(loops: Sequence[Loop], scope: Scope) -> tuple[str, Scope]:
    clauses = []
    for loop in loops:
        over = term(loop.over, scope)
        name, scope = scope.binding(loop.variable, over.kind.member)
        clauses.append(f"{name} ∈ {over.within(terms.SUM)}")
        if loop.condition != TRUE:
            clauses.append(f"if {statement(loop.condition, scope).within(OPEN + 1)}")
    return ", ".join(clauses), scope


def _values(node: Aggregate, scope: Scope, *at_least: Type) -> Term:
    """The list of the body's values."""
    clauses, inner = _clauses(node.loops, scope)
    body = stored(term(node.body, inner))
    body = cast(body, join(body.kind, *at_least))
    return Term(f"[{body.within(OPEN + 1)} | {clauses}]", list_of(body.kind))


def _loops(node: Node, scope: Scope) -> Term | None:
    if isinstance(node, Collect):
        return terms.set_from(_values(node, scope))
    if isinstance(node, Total):
        values = _values(node, scope)
        return applied("sum", [values], values.kind.member)
    if not (parts := with_default(node)):
        return None
    extreme, default = parts
    others = [] if default is None else [term(default, scope)]
    values = _values(extreme, scope, *(other.kind for other in others))
    kind = values.kind.member
    return applied(extreme_name(extreme), [values, *(cast(other, kind) for other in others)], kind)


def extreme_name(node: Extreme) -> str:
    return "greatest" if isinstance(node, Greatest) else "least"


def _numbers(node: Node, args: list[Term]) -> Term | None:
    match node:
        case Arithmetic():
            return arithmetic(node.symbol, *args)
        case Indicator():
            return applied("indicator", [cast(args[0], PROP)], NAT)
        case Checked():
            is_whole = node.label[-1]
            return cast(args[0], NAT) if is_whole else args[0]
        case sets.Len():
            return applied("len", args, NAT)
        case sets.Recast():
            return cast(args[0], _recast(args[0].kind, node.type))
        case Less() | AtMost() | Equal() | sets.In() | sets.Subset():
            return _relation(node, args, True)
    return None


def _recast(kind: Type, wanted: Type) -> Type:
    if wanted == NUMBER:
        return join(NAT, kind)
    if wanted.is_set or wanted.name == "tuple":
        return Type(wanted.name, tuple(map(_recast, kind.parts, wanted.parts)))
    return POINT if wanted == POINT else kind


def _relation(node: Node, args: list[Term], truth: bool) -> Term:
    left, right = stored(args[0]), args[1]
    if isinstance(node, sets.In):
        kind = join(left.kind, right.kind.member)
        right = right if kind == right.kind.member else cast(right, set_of(kind))
        return infix(cast(left, kind), "∈" if truth else "∉", right, PROP, RELATION)
    if terms.is_collection(left.kind):  # classes are equal when they have the same concepts
        left = as_set(left)
    kind = join(left.kind, right.kind)
    symbol = RELATIONS[type(node)] if truth else "≠"
    return infix(cast(left, kind), symbol, cast(right, kind), PROP, RELATION)


def _emptiness(collection: Term, symbol: str) -> Term:
    if collection.kind.name == "list":
        return infix(collection, symbol, Term("[]", collection.kind), PROP, RELATION)
    return infix(as_set(collection), symbol, Term("∅", collection.kind), PROP, RELATION)


def _sets(node: Node, args: list[Term]) -> Term | None:
    match node:
        case sets.SetAlgebra():
            kind = join(*(set_of(arg.kind.member) for arg in args))
            left, right = (cast(arg, kind).within(APPLIED) for arg in args)
            return Term(f"{left} {SET_ALGEBRA[type(node)]} {right}", kind, terms.SUM)
        case sets.Inhabited():
            return _emptiness(args[0], "≠")
        case sets.Bare():
            return as_set(args[0])
        case sets.Listed():
            kind = join(*(stored(arg).kind for arg in args))
            return terms.ascribed(f"{{{', '.join(cast(arg, kind).text for arg in args)}}}", set_of(kind))
        case sets.Tuple():
            return terms.tupled(list(map(stored, args)))
        case sets.Item():
            return terms.item(args[0], node.label)
        case sets.Apply():
            key, value = args[0].kind.parts
            return Term(f"{args[0].within(ATOM)}⟦{cast(args[1], key).text}⟧", value)
        case sets.Branches():
            return applied("branches", args, node.type)
    return None


def _classes(node: Node, args: list[Term]) -> Term | None:
    if isinstance(node, classes.Domain):
        return terms.field(args[0], "X", POINTS)
    if isinstance(node, classes.On):
        return applied("asClass", [as_set(args[0]), as_set(args[1])], CLASS)
    if name := CLASS_OPERATORS.get(type(node)):
        return Term(" ".join([name, *(stored(arg).argument for arg in args)]), CLASS, APPLIED)
    return None


def _listings(node: Node, args: list[Term]) -> Term | None:
    match node:
        case sets.Subsets():
            whole = as_set(args[0])
            if node.size is None:
                return applied("subsets", [whole], list_of(whole.kind))
            size = cast(args[1], NAT)
            some = applied("subsetsOfSize", [whole, size], list_of(whole.kind))
            if args[1].kind == NAT:
                return some
            is_a_size = infix(cast(size, args[1].kind), "=", args[1], PROP, RELATION)
            return Term(f"if {is_a_size.text} then {some.text} else []", some.kind, OPEN)
        case sets.Range():
            if all(arg.kind == NAT for arg in args):
                return applied("range", args, list_of(NAT))
            return applied("integers", map(ceiling, args), list_of(terms.INT))
        case spaces.Subclasses():
            return applied("subclasses", args, list_of(CLASS))
        case spaces.Maps():
            keys, targets = stored(args[0]), args[1]
            return applied("maps", [keys, targets], list_of(map_of(keys.kind.member, targets.kind.member)))
        case spaces.Orders():
            keys = stored(args[0])
            return applied("orders", [keys], list_of(map_of(keys.kind.member, NAT)))
    return None
