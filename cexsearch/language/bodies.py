"""The body of a definition, as one expression."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from cexsearch.language import kinds
from cexsearch.language.coercion import condition
from cexsearch.language.reader import MAX_TERMS, MAX_USES, Reader, too_long, within_limits
from cexsearch.language.source import MAX_DEPTH, Source, too_deep
from cexsearch.language.tree import Node
from cexsearch.language.written import BODY, Function, Written


def read_body(reader: Reader, written: Written) -> Node:
    """`reader` has the class and the arguments."""
    reader = replace(reader, subject=written.subject)
    if isinstance(written, Function):
        return _statements(reader, written, written.function.body)
    return _entering(reader, written.source).read(written.expression)


def _entering(reader: Reader, source: Source) -> Reader:
    reading = reader.reading
    reading.uses, reading.terms = reading.uses + 1, reading.terms + source.terms
    if reading.uses > MAX_USES or reading.terms > MAX_TERMS:
        raise too_long()
    if reader.depth + source.depth > MAX_DEPTH:
        raise too_deep()
    return replace(reader, source=source, depth=reader.depth + source.depth)


def _statements(reader: Reader, written: Function, statements: Sequence[ast.stmt]) -> Node:
    """The value that these return. An assignment is written out wherever its name is used."""

    def read(tree: ast.expr) -> Node:
        source = written.lines.source(tree)
        return _entering(reader, source).read(source.tree)

    for position, statement in enumerate(statements):
        match statement:
            case ast.Expr(ast.Constant(str())) | ast.Pass():
                pass
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                reader = reader.binding(target, read(value))
            case ast.Return(ast.expr() as value):
                return read(value)
            case ast.If(test, yes, no):
                if reader.depth >= MAX_DEPTH:
                    raise too_deep()
                deeper, rest = replace(reader, depth=reader.depth + 1), statements[position + 1 :]
                asked = condition(read(test))
                branches = (_statements(deeper, written, [*branch, *rest]) for branch in (yes, no))
                return within_limits(kinds.choice(asked, *branches))
            case _:
                raise written.lines.error(statement, f"this cannot stand in `{written.name}`: {BODY}")
    raise written.lines.error(written.function, f"`{written.name}` may end without a `return`")
