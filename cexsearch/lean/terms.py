"""Lean's types and terms, the casts between them, and values written out.

The types are those of the language, made finer: a number is a `Nat`, an `Int`, a `Rat` or an `Extended`, a
statement is a `Prop` unless it is stored, and what is only listed, such as `subsets(X)`, is a `List`.
"""

from collections.abc import Iterable
from functools import reduce
from math import inf
from typing import Any, NamedTuple

from cexsearch.language.types import BOOL, CLASS, COLLECTION, NUMBER, POINT, POINTS, TREE, Type, set_of
from cexsearch.model.classes import mask_of
from cexsearch.model.errors import InputError

NAT, INT, RAT, EXTENDED, FLAG = map(Type, ("Nat", "Int", "Rat", "Extended", "Bool"))
PROP = BOOL
#: Each holds those before it.
NUMBERS = (POINT, NAT, INT, RAT, EXTENDED)

#: How tightly a term binds, as in Lean. An OPEN one reaches as far to the right as it can.
OPEN, IFF, ARROW, OR, AND, NOT, RELATION, SUM, PRODUCT, POWER, APPLIED, ATOM = range(12)


class Unstatable(InputError):
    """The export has no Lean for this."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.what = what

    def __str__(self) -> str:
        return f"the Lean export cannot state {self.what}"


class Term(NamedTuple):
    text: str
    kind: Type
    binding: int = ATOM
    #: A shorter text, for where Lean knows what type to expect.
    short: str = ""

    def within(self, binding: int) -> str:
        """Its text, in brackets unless it binds at least this tightly."""
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def argument(self) -> str:
        """Its text as an argument whose type is fixed."""
        return self.short or self.within(ATOM)


def list_of(member: Type) -> Type:
    return Type("list", (member,))


def is_collection(kind: Type) -> bool:
    return kind.is_set or kind.name == "list"


def type_text(kind: Type, bracketed: bool = False) -> str:
    simple = {POINT: "Nat", POINTS: "Points", CLASS: "Class", TREE: "Tree", PROP: "Prop"}
    if kind in simple or not kind.parts:
        return simple.get(kind, kind.name)
    parts = [type_text(part, True) for part in kind.parts]
    text = " × ".join(parts) if kind.name == "tuple" else " ".join([kind.name.capitalize(), *parts])
    return f"({text})" if bracketed else text


def applied(function: str, args: Iterable[Term], kind: Type) -> Term:
    return Term(" ".join([function, *(arg.within(ATOM) for arg in args)]), kind, APPLIED)


def infix(left: Term, symbol: str, right: Term, kind: Type, binding: int) -> Term:
    return Term(f"{left.within(binding + 1)} {symbol} {right.within(binding + 1)}", kind, binding)


def ascribed(text: str, kind: Type) -> Term:
    return Term(f"({text} : {type_text(kind)})", kind, short=text)


def field(term: Term, name: str, kind: Type) -> Term:
    owner = f"({term.text} : Nat)" if term.text.isdigit() else term.within(ATOM)
    return Term(f"{owner}.{name}", kind)


def item(term: Term, position: int) -> Term:
    """Lean nests a tuple to the right."""
    last = len(term.kind.parts) - 1
    path = ".2" * position + (".1" if position < last else "")
    return Term(term.within(ATOM) + path, term.kind.parts[position])


def tupled(items: list[Term]) -> Term:
    return Term(
        f"({', '.join(each.text for each in items)})", Type("tuple", tuple(each.kind for each in items))
    )


def set_from(listing: Term) -> Term:
    member = listing.kind.member
    return applied("pointsOf" if member == POINT else "setOf", [listing], set_of(member))


def stored(term: Term) -> Term:
    """As a member of a set, an item of a tuple or an argument."""
    if term.kind.name == "list":
        return set_from(term)
    return cast(term, FLAG) if term.kind == PROP else term


def as_set(term: Term) -> Term:
    return cast(term, set_of(term.kind.member))


def join(*kinds: Type) -> Type:
    """The least type that holds values of all of these."""
    return reduce(_join, kinds)


def _join(a: Type, b: Type) -> Type:
    if a == b and a.name != "list":
        return a
    if a in NUMBERS and b in NUMBERS:
        return max(a, b, key=NUMBERS.index)
    if {a, b} == {PROP, FLAG}:
        return FLAG
    if is_collection(a) and is_collection(b):
        return set_of(_join(a.member, b.member))
    if a.name == b.name == "tuple" and len(a.parts) == len(b.parts):
        return Type("tuple", tuple(map(_join, a.parts, b.parts)))
    raise Unstatable(f"a value that is both `{type_text(a)}` and `{type_text(b)}`")


def cast(term: Term, kind: Type) -> Term:
    """The same value in another type. Where that is a narrower one, the language has seen to it that it fits."""
    if term.kind == kind:
        return term
    if term.kind in NUMBERS and kind in NUMBERS:
        return _cast_number(term, kind)
    if (term.kind, kind) == (PROP, FLAG):
        return Term(f"decide ({term.text} :)", FLAG, APPLIED)  # the colon has Lean read all of it first
    if (term.kind, kind) == (FLAG, PROP):
        return infix(term, "=", Term("true", FLAG), PROP, RELATION)
    if (term.kind, kind) == (CLASS, COLLECTION):
        return field(term, "concepts", kind)
    if is_collection(term.kind) and kind.name == "set":
        if term.kind != list_of(kind.member):
            member = cast(Term("x", term.kind.member), kind.member)
            term = Term(f"[{member.text} | x ∈ {term.within(APPLIED)}]", list_of(kind.member))
        return set_from(term)
    if term.kind.name == kind.name == "tuple":
        return tupled([cast(item(term, position), part) for position, part in enumerate(kind.parts)])
    raise Unstatable(f"`{type_text(term.kind)}` where `{type_text(kind)}` is needed")


def _cast_number(term: Term, kind: Type) -> Term:
    if {term.kind, kind} == {POINT, NAT}:
        return term._replace(kind=kind)
    if term.text.isdigit():
        return ascribed(term.text, kind)
    if term.kind == EXTENDED:
        raise Unstatable("a number that may be `inf` where a finite one is needed")
    if kind == EXTENDED:
        return applied("Extended.finite", [cast(term, RAT)], kind)
    if NUMBERS.index(term.kind) < NUMBERS.index(kind):
        # The inner type stops Lean from moving the cast inside a division.
        return Term(f"(({term.text} : {type_text(term.kind)}) : {type_text(kind)})", kind)
    whole = field(term, "floor", INT) if term.kind == RAT else term
    return whole if kind == INT else field(whole, "toNat", kind)


def kind_of(values: list[Any], given: Type) -> Type:
    """The least type for these values, which have the given type in the language."""
    if given == NUMBER:
        if -inf in values:
            raise Unstatable("`-inf`")
        if inf in values:
            return EXTENDED
        if any(value.denominator != 1 for value in values):
            return RAT
        return INT if any(value < 0 for value in values) else NAT
    if given.name == "set":
        return set_of(kind_of([member for value in values for member in value], given.member))
    if given.name == "tuple":
        parts = (kind_of([value[i] for value in values], part) for i, part in enumerate(given.parts))
        return Type("tuple", tuple(parts))
    return FLAG if given == BOOL else given


def order_key(value: Any, kind: Type) -> Any:
    """Puts values in the order that `vocabulary.lean` gives them."""
    if kind == POINTS:
        return mask_of(value)
    if kind.is_set:
        members = sorted(order_key(member, kind.member) for member in value)
        return (value.points, members) if kind == CLASS else members
    if kind.name == "tuple":
        return tuple(map(order_key, value, kind.parts))
    if kind.name == "map":
        return sorted(order_key(row, Type("tuple", kind.parts)) for row in value.items())
    return value


def _sorted(values: Iterable[Any], kind: Type) -> list[Any]:
    return sorted(values, key=lambda value: order_key(value, kind))


def listing(values: Iterable[Any], kind: Type) -> str:
    """Values of this type as a Lean list, in order."""
    return f"[{', '.join(literal(value, kind).text for value in _sorted(values, kind))}]"


def literal(value: Any, kind: Type) -> Term:
    if kind in (POINT, NAT):
        return Term(str(value), kind)
    if kind == FLAG:
        return Term("true" if value else "false", kind)
    if kind == EXTENDED:
        return Term("Extended.infinity", kind) if value == inf else cast(literal(value, RAT), kind)
    if kind in NUMBERS:
        return Term(f"({str(value).replace('/', ' / ')} : {kind.name})", kind)
    if kind == CLASS:
        return Term(f"classOf {value.points} {[sorted(h) for h in _sorted(value, POINTS)]}", kind, APPLIED)
    if kind.is_set:
        return (
            set_from(Term(listing(value, kind.member), list_of(kind.member)))
            if value
            else ascribed("∅", kind)
        )
    if kind.name == "tuple":
        return tupled(list(map(literal, value, kind.parts)))
    if kind.name == "map":
        table = listing(value.items(), Type("tuple", kind.parts))
        return ascribed(f"⟨{table}⟩", kind)
    assert kind == TREE, kind
    if value is None:
        return Term("Tree.leaf", kind)
    return applied("Tree.node", map(literal, value, (POINT, TREE, TREE)), kind)
