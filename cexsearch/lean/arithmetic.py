"""Python's exact arithmetic in Lean. Each operation is done in a type where it does not round or cut off."""

from cexsearch.lean.terms import (
    EXTENDED,
    INT,
    NAT,
    POWER,
    PRODUCT,
    RAT,
    SUM,
    Term,
    Unstatable,
    applied,
    cast,
    field,
    infix,
    join,
)


def arithmetic(symbol: str, a: Term, b: Term) -> Term:
    """`symbol` is a key of `model.arithmetic.OPERATIONS`."""
    kind = join(NAT, a.kind, b.kind)
    if kind == EXTENDED and symbol not in ("+", "min", "max"):
        raise Unstatable(f"`{symbol}` of a number that may be `inf`")
    if symbol == "comb":
        return applied("comb", [cast(a, INT), cast(b, INT)], NAT)
    if symbol == "**":
        a, b = (a, b) if b.kind == NAT else (cast(a, RAT), cast(b, INT))
        return infix(a, "^", b, a.kind, POWER)
    kind = join(kind, {"-": INT, "/": RAT}.get(symbol, NAT))
    a, b = cast(a, kind), cast(b, kind)
    if symbol in ("min", "max"):
        return applied(symbol, [a, b], kind)
    if symbol in ("//", "%") and kind == INT:
        return applied("Int.fdiv" if symbol == "//" else "Int.fmod", [a, b], INT)
    if symbol == "//" and kind == RAT:
        return field(arithmetic("/", a, b), "floor", INT)
    if symbol == "%" and kind == RAT:
        return arithmetic("-", a, arithmetic("*", b, arithmetic("//", a, b)))
    return infix(a, "/" if symbol == "//" else symbol, b, kind, SUM if symbol in "+-" else PRODUCT)


def ceiling(a: Term) -> Term:
    return field(a, "ceil", INT) if a.kind == RAT else cast(a, INT)
