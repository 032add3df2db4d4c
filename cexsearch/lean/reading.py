"""Trees for printing: as the parser makes them, but with each definition kept as a call, so that it keeps its name."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from cexsearch.language import cells, entries, names
from cexsearch.language.bodies import read_body
from cexsearch.language.coercion import expect
from cexsearch.language.context import Context
from cexsearch.language.definitions import Definition
from cexsearch.language.entries import Entry
from cexsearch.language.functions import PRIVATE, Site
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.operators.classes import Construct, Domain, Nonempty, On, home
from cexsearch.language.operators.logic import If, Or
from cexsearch.language.operators.loops import Collect, Extreme
from cexsearch.language.parse import parse
from cexsearch.language.reader import Reader, Reading
from cexsearch.language.source import Source
from cexsearch.language.tree import TRUE, Const, H, Node
from cexsearch.language.types import BOOL, CLASS
from cexsearch.language.uses import needed, subject_of
from cexsearch.language.written import Written
from cexsearch.lean.terms import Unstatable
from cexsearch.model.errors import InputError, Place


class Implies(Or):
    """`Or(Not(a), b)`, to be printed with an arrow."""


def read(text: str, context: Context) -> Node:
    """A statement. A collection takes its points from the text that it is made of, so in rare cases a call does
    not mean what its body does when written out. Then the tree is the parser's own."""
    exact = expect(parse(text, context), BOOL)
    source = Source(text)
    try:
        kept = expect(Reader(Reading(context, _resolve), source, H).read(source.tree), BOOL)
    except InputError:
        return _tidied(exact)
    if cells.finished(kept, context.kind) is not kept:
        raise Unstatable("words or labels")
    return _tidied(kept if classes_made(kept) == classes_made(exact) else exact)


@cache
def _entry_body(entry: Entry) -> Node:
    if entry.is_of_words:
        raise Unstatable("words or labels")
    reading = Reading(Context(), _resolve, f"{entry.name}{len(entry.parameters)}.")
    scope: dict[str, Node] = dict(zip(entry.written.parameters, entry.parameters, strict=True))
    with suppress(InputError):  # a weight cannot pass through a call
        return _tidied(
            expect(read_body(Reader(reading, Source("H"), H, scope=scope), entry.written), entry.type)
        )
    return _tidied(entry.body)


def body_of(definition: Definition) -> Node:
    return _entry_body(definition) if isinstance(definition, Entry) else _tidied(definition.body)


def _resolve(reader: Reader, name: str, args: list[ast.expr], place: Place, name_place: Place) -> Node:
    written = _written_out_in_place(reader, name)
    if written is None:
        node = names.resolve(reader, name, args, place, name_place)
        return Implies(*node.args) if name == "implies" else node
    site = Site(place, reader.current, reader.reading.nonempty)
    cls, values = subject_of([reader.read(arg) for arg in args], len(written.parameters), site)
    key = (name, "kept", *(value.type for value in values))
    if key not in reader.reading.called:
        scope = {
            parameter: reader.reading.variable(parameter, value.type, place)
            for parameter, value in zip(written.parameters, values, strict=True)
        }
        body = read_body(replace(reader, current=H, scope=dict(scope), inside=()), written)
        reader.reading.called[key] = definition = Definition(name, tuple(scope.values()), body.type)
        definition.body = body
    definition = reader.reading.called[key]
    if isinstance(definition.body, Const):
        return definition.body
    return Call(expect(needed(cls, site), CLASS), *values, label=definition)


def _written_out_in_place(reader: Reader, name: str) -> Written | None:
    """The definition of this name, if there is one that takes no part in a recursion and declares nothing."""
    context = reader.reading.context
    written = context.definitions.get(name)
    if reader.reading.entry and name.startswith("_") and name not in PRIVATE:
        written = entries.written_out(name)
    if not isinstance(written, Written) or written.decorators or name == reader.subject:
        return None
    return None if name in context.leads_to(written.words) else written


def classes_made(node: Node) -> list[str]:
    """The points on which each collection becomes a class, and each class that is built to order, once all calls
    outside the library are written out."""
    return [re.sub(r"#[\w.']*", "", repr(part)) for part in _made(node, ())]


def _made(node: Node, inside: tuple[str, ...]) -> Iterator[Node | str]:
    if isinstance(node, Call) and not node.definition.in_library and node.definition.name not in inside:
        yield from _made(node.unfolded, (*inside, node.definition.name))
        return
    if isinstance(node, On):
        yield from (home(part.cls) for part in node.points.walk() if isinstance(part, Domain))
        yield "class"
    elif isinstance(node, Construct):
        yield node.label
    for arg in node.args:
        yield from _made(arg, inside)


def with_default(node: Node) -> tuple[Extreme, Node | None] | None:
    """The loop and the `default` of a `min` or `max`, if the node is one."""
    if isinstance(node, If) and isinstance(node.yes, Extreme) and node.condition == node.yes.has_a_turn:
        return node.yes, node.no
    return (node, None) if isinstance(node, Extreme) else None


def _tidied(node: Node) -> Node:
    """Without the operators that change no value, and with `max({e for ...})` as `max(e for ...)`."""
    if isinstance(node, Applied | Nonempty):
        return _tidied(node.args[0])
    match with_default(node):
        case extreme, Node() as default:
            tidy = _tidied(extreme)
            assert isinstance(tidy, Extreme)
            return If(tidy.has_a_turn, tidy, _tidied(default), place=node.place)
        case Extreme(body, [loop]) as extreme, None if (body, loop.condition) == (loop.variable, TRUE):
            if isinstance(loop.over, Collect):
                node = extreme.remade(loop.over.body, loop.over.loops)
    return node.map(_tidied)
