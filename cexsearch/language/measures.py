"""The library's operators, such as `projected(p)`, whose argument is a number about whatever class they choose."""

import ast
from dataclasses import replace

from cexsearch.language import entries
from cexsearch.language.bodies import read_body
from cexsearch.language.coercion import expect, inhabited
from cexsearch.language.context import Context
from cexsearch.language.functions import Site
from cexsearch.language.operators.calls import Applied
from cexsearch.language.reader import Reader
from cexsearch.language.tree import Node
from cexsearch.language.types import NUMBER
from cexsearch.language.uses import finite, subject_of
from cexsearch.model.errors import Place


def applied(reader: Reader, name: str, trees: list[ast.expr], at: Site) -> Node:
    """The operator's text, with the last argument read in place of each `p(C)`, as a number about C."""
    operator = entries.written_out(name)
    cls, others = subject_of([reader.read(tree) for tree in trees[:-1]], 0, at)
    if others or not trees:
        raise at.place.error(f"this takes one number, as in `{name}(rtd)`, or a class and then a number")
    argument = trees[-1]
    _refuse_a_value(reader, name, argument)

    def measure(of: Node) -> Node:
        number = expect(replace(reader, current=of).read(argument), NUMBER)
        # What is returned gets the place of `p(C)`, and an error should point at the user's own text.
        return Applied(number, label=name) if number.may_fail else number

    def resolve(inner: Reader, word: str, args: list[ast.expr], place: Place, name_place: Place) -> Node:
        if word in operator.parameters:
            return measure(inner.read(args[0]))
        return reader.reading.resolve(inner, word, args, place, name_place)

    # The user's definitions have no say in the operator's own text.
    reading = replace(reader.reading, context=Context(kind=reader.reading.context.kind), resolve=resolve)
    subject = inhabited(finite(cls, at), at.nonempty)
    return Applied(
        read_body(replace(reader, reading=reading, current=subject, scope={}), operator), label=name
    )


def _refuse_a_value(reader: Reader, name: str, argument: ast.expr) -> None:
    """A variable has its value already, so the operator would quietly do nothing."""
    if isinstance(argument, ast.Name) and argument.id in reader.scope:
        raise reader.source.place(argument).error(
            f"`{argument.id}` is a variable, with one value for every class that `{name}` looks at;"
            f" write the number itself here, as in `{name}(rtd)`"
        )
