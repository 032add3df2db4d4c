"""What a name stands for: the user's own meaning, a built-in function, or an entry of the library."""

import ast

from cexsearch.language import entries, functions, kinds, labels, measures
from cexsearch.language.aggregates import AGGREGATES
from cexsearch.language.coercion import expect, inhabited
from cexsearch.language.context import FIXED_NAMES
from cexsearch.language.entries import Entry
from cexsearch.language.functions import FUNCTIONS, PRIVATE, Site, exactly, need
from cexsearch.language.limits import beyond_finite
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Domain, home
from cexsearch.language.reader import Reader, constant
from cexsearch.language.tree import Node
from cexsearch.language.types import CLASS, COLLECTION, FAMILY, POINTS, TREE
from cexsearch.language.uses import needed, subject_of, use
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.errors import InputError, Place
from cexsearch.model.words import BINARY, Kind

USAGE = {
    "N": "it is for infinite classes, such as {{0, a} for a in N}",
    "load": 'write `load("file")`',
    "set": "write a set with braces, as in `{0, 1}`",
    **{
        name: f"it takes a loop, as in `{name}(x in h for h in H for x in X)`"
        for name in ("all", "any", "sum")
    },
}
#: For a name that some classes of words lack, and else for its topic: the names that come nearest, best first.
NEAREST = {
    **dict.fromkeys(("threshold", "eluder", "shatters_tree", "disambiguation_ldim"), ("ldim",)),
    **dict.fromkeys(("star", "hollow_star"), ("graph_dimension",)),
    "positive_nctd": ("nctd",),
}
NEAREST_BY_TOPIC = {
    **dict.fromkeys(("teaching", "lessons"), ("rtd",)),
    **dict.fromkeys(("compression", "schemes"), ("labeled_compression",)),
    "queries": ("self_directed_mistakes",),
    "graph": ("hyperedge_density",),
    "cubes": ("ds",),
}


def resolve(reader: Reader, name: str, args: list[ast.expr], place: Place, name_place: Place) -> Node:
    context, in_library = reader.reading.context, bool(reader.reading.entry)
    site = Site(place, reader.current, reader.reading.nonempty, context.kind)
    match name, args:
        case _, [] if name in ("H", "X", reader.subject):
            return _own_class(reader, name, place)
        case _, [] if name in context.params:
            return constant(context.params[name], place)
        case _ if name in context.definitions:
            return use(reader, context.definitions[name], [reader.read(arg) for arg in args], site)
        case "set", []:
            return kinds.listed([], place)
        case "load", [ast.Constant(str(path))] if context.read:
            try:
                return constant(context.read(path), place)
            except InputError as error:
                raise place.error(str(error)) from None
        case (("min" | "max"), _):
            if len(args) < 2:
                raise place.error(
                    f"`{name}` takes two or more numbers, or a loop: `{name}(len(h) for h in H)`"
                )
            return functions.extreme_of(name, [reader.read(arg) for arg in args], place)
        case _ if name in context.params:
            raise place.error(f"`{name}` cannot be used this way; it takes no arguments")
        case _ if name in FUNCTIONS or (in_library and name in PRIVATE):
            return functions.call((FUNCTIONS | PRIVATE)[name], [reader.read(arg) for arg in args], site)
        case _ if name in CONSTRUCTIONS:
            return functions.named_class(name, [reader.read(arg) for arg in args], place)
        case _ if in_library and name.startswith("_"):
            return use(
                reader,
                entries.written_out(name, reader.reading.of_words),
                [reader.read(arg) for arg in args],
                site,
            )
        case _ if name in entries.names():
            return _entry(reader, name, args, site)
        case _ if name in entries.operators():
            return measures.applied(reader, name, args, site)
        case _ if name in entries.word_names():
            return _entry(reader, name, args, site)
        case "tuple", _:
            raise name_place.error("write `h & A` for the labels of h on A, and `(a, b)` for a tuple")
        case _ if name in FIXED_NAMES:
            raise place.error(f"`{name}` cannot be used this way; {USAGE.get(name, 'it takes no arguments')}")
    raise _unknown(reader, name, name_place)


def _own_class(reader: Reader, name: str, place: Place) -> Node:
    if reader.current is None:
        raise place.error(f"`{name}` has no meaning here: this expression must stand for a class itself")
    if name == "X":
        cls = reader.current if reader.current.type.holds_words else expect(reader.current, CLASS)
        return Domain(home(cls.at(place)))
    if name != reader.subject:
        raise place.error(f"in this definition the class is called `{reader.subject}`")
    return reader.current


def _unknown(reader: Reader, name: str, place: Place) -> InputError:
    import difflib

    context = reader.reading.context
    built_in = [*FIXED_NAMES, *FUNCTIONS, *AGGREGATES, *entries.names(context.kind), *entries.operators()]
    built_in += entries.word_names()
    known = [*built_in, *context.definitions, *context.params, *reader.scope, "True", "False"]
    spelling = {word.lower(): word for word in sorted(known)}
    close = difflib.get_close_matches(name.lower(), spelling, 1, 0.55)
    fix = f"did you mean `{spelling[close[0]]}`?" if close else "`cexsearch properties` lists the names"
    return place.error(f"unknown name `{name}`; {fix}")


def _entry(reader: Reader, name: str, trees: list[ast.expr], at: Site) -> Node:
    own_kind = reader.reading.context.kind
    forms = entries.forms(name, own_kind if name in entries.word_names() else BINARY)
    longest = forms[max(forms)]
    takes_tree = any(accepted.type == TREE for accepted in longest.accepts)
    args = [
        reader.tree(tree) if takes_tree and isinstance(tree, ast.List | ast.Constant) else reader.read(tree)
        for tree in trees
    ]
    takes_sets = sum(accepted.type.is_set for accepted in longest.accepts)
    takes_classes = sum(
        accepted.type == COLLECTION or accepted.type.holds_words for accepted in longest.accepts
    )
    # A set of tuples is a class of words, unless points are wanted: those of an infinite class can be tuples.
    if 0 < len(args) <= takes_sets and (
        args[0].type == POINTS or (not takes_classes and beyond_finite(args[0], POINTS).type == POINTS)
    ):
        cls = at.current
    else:
        cls, args = subject_of(args, takes_classes, at)
    cls, kind = labels.with_its_kind(needed(cls, at), own_kind)
    forms = _forms_for(name, kind, cls, at)
    chosen = forms.get(len(args), forms[max(forms)])
    need(args, exactly(len(chosen.accepts)), chosen.written.signature, at.place)
    values = []
    for arg, parameter, accepted in zip(args, chosen.written.parameters, chosen.accepts, strict=True):
        if accepted.type == TREE and arg.type != TREE:
            raise arg.place.error("a tree is `None` or `[point, subtree_if_0, subtree_if_1]`")
        may_be_infinite = cls.free or cls.type == FAMILY
        value = expect(beyond_finite(arg, accepted.type) if may_be_infinite else arg, accepted.type)
        if accepted.allowed:
            value = functions.checked(value, parameter, accepted.allowed, accepted.check)
        values.append(value)
    if not (reader.reading.entry or chosen.allows_empty):
        cls = inhabited(cls, at.nonempty)
    return Call(cls, *values, label=chosen)


def _forms_for(name: str, kind: Kind, cls: Node, at: Site) -> dict[int, Entry]:
    """A name that has no meaning on this kind of class is refused, with the nearest that has."""
    if cls.type == FAMILY and name not in entries.names():
        raise at.place.error(f"`{name}` is for finite classes")
    if kind.is_binary or name in entries.names(kind):
        return entries.forms(name, kind)
    if name in entries.word_names():
        only = next(iter(entries.forms(name, kind).values())).remarked("only")
        why = f"`{name}` is only for {only}"
    else:
        why = f"`{name}` is only for binary classes, whose concepts are sets, and not for {kind}"
    raise at.place.error(f"{why}; the nearest name that applies is `{_nearest(name, kind)}`")


def _nearest(name: str, kind: Kind) -> str:
    applying = entries.names(kind)
    topic = entries.forms(name)[min(entries.forms(name))].topic
    by_meaning = [*NEAREST.get(name, ()), *NEAREST_BY_TOPIC.get(topic, ()), "vc", "natarajan"]
    return next(each for each in by_meaning if each in applying)
