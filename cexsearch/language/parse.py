"""Text to a typed tree."""

from cexsearch.language.bodies import read_body
from cexsearch.language.coercion import as_class, expect, inhabited
from cexsearch.language.context import Context
from cexsearch.language.entries import Entry
from cexsearch.language.names import resolve
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Construct
from cexsearch.language.operators.sets import Recast
from cexsearch.language.reader import Reader, Reading
from cexsearch.language.source import Source
from cexsearch.language.tree import H, Node
from cexsearch.language.types import BOOL, NUMBER

OPAQUE = "points are opaque: they can be compared with `==` and `!=`, and nothing else"


def parse(text: str, context: Context | None = None, *, about: Node | None = H) -> Node:
    """An expression of any type. With `about=None` there is no H, as when it stands for a class."""
    source, reading = Source(text), Reading(context or Context(), resolve, nonempty={H})
    return Reader(reading, source, about, depth=source.depth).read(source.tree)


def parse_query(text: str, context: Context | None = None) -> Node:
    """What a search asks."""
    return _searchable(expect(parse(text, context), BOOL))


def parse_objective(text: str, context: Context | None = None) -> Node:
    return _searchable(expect(parse(text, context), NUMBER))


def parse_class(text: str, context: Context | None = None) -> Node:
    return inhabited(as_class(parse(text, context, about=None), None), set())


def parse_entry(entry: Entry) -> Node:
    reading = Reading(Context(), resolve, f"{entry.name}{len(entry.parameters)}.", nonempty={H})
    scope: dict[str, Node] = dict(zip(entry.written.parameters, entry.parameters, strict=True))
    return expect(read_body(Reader(reading, Source("H"), H, scope=scope), entry.written), entry.type)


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
