"""Text to a typed tree."""

from cexsearch.language import cells, labels
from cexsearch.language.bodies import read_body
from cexsearch.language.coercion import as_class, expect, holds_tuples, inhabited
from cexsearch.language.context import Context
from cexsearch.language.entries import Entry
from cexsearch.language.names import resolve
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Construct
from cexsearch.language.operators.logic import And, Not
from cexsearch.language.operators.sets import Recast
from cexsearch.language.operators.words import AreWords
from cexsearch.language.reader import Reader, Reading
from cexsearch.language.source import Source
from cexsearch.language.tree import H, Node, Var
from cexsearch.language.types import BOOL, NUMBER, Type
from cexsearch.model.words import Kind

OPAQUE = "points are opaque: they can be compared with one another by `==` and `!=`, and nothing else"


def parse(text: str, context: Context | None = None) -> Node:
    """An expression of any type, whose value is as the user would write it."""
    context = context or Context()
    return cells.finished(_read(text, context), context.kind)


def parse_query(text: str, context: Context | None = None, *, negated: bool = False) -> Node:
    """What a search asks."""
    context = context or Context()
    query = _for_a_search(_read(text, context), BOOL, context.kind)
    if negated:
        query = Not(query)
    return query if context.kind.is_binary else And(AreWords(H, label=context.kind), query)


def parse_objective(text: str, context: Context | None = None) -> Node:
    context = context or Context()
    return _for_a_search(_read(text, context), NUMBER, context.kind)


def parse_class(text: str, context: Context | None = None) -> Node:
    """An expression with no H, that stands for a class itself."""
    context = context or Context()
    node = _read(text, context, has_a_class=False)
    if holds_tuples(node.type):
        return cells.gathered(node, context.kind)
    return cells.finished(inhabited(as_class(node, None), set()), context.kind)


def parse_entry(entry: Entry) -> Node:
    subject, of_words = labels.subject(entry.kind), entry.is_of_words
    name = f"{entry.name}{len(entry.parameters)}."
    reading = Reading(Context(kind=entry.kind), resolve, name, of_words, nonempty={subject})
    variables = (
        Var(variable.id, accepted.type)
        for variable, accepted in zip(entry.parameters, entry.accepts, strict=True)
    )
    scope: dict[str, Node] = dict(zip(entry.written.parameters, variables, strict=True))
    body = expect(read_body(Reader(reading, Source("H"), subject, scope=scope), entry.written), entry.type)
    return cells.finished(body, entry.kind) if of_words else body


def _read(text: str, context: Context, has_a_class: bool = True) -> Node:
    source, subject = Source(text), labels.subject(context.kind)
    reading = Reading(context, resolve, nonempty={subject})
    return Reader(reading, source, subject if has_a_class else None, depth=source.depth).read(source.tree)


def _for_a_search(node: Node, wanted: Type, kind: Kind) -> Node:
    return _searchable(cells.finished(expect(node, wanted), kind))


def _searchable(root: Node) -> Node:
    """Only where nothing is searched are points plain numbers, and named classes built to order."""
    todo, met = [root], set()
    while todo:
        if (node := todo.pop()).is_fixed:
            continue
        if isinstance(node, Recast):
            raise node.place.error(OPAQUE)
        if isinstance(node, Construct):
            raise node.place.error(
                f"`{node.label}` takes fixed arguments, which do not depend on H or on a loop"
            )
        todo += node.args
        if isinstance(node, Call) and not node.definition.in_library and node.definition not in met:
            met.add(node.definition)
            todo.append(node.definition.body)
    return root
