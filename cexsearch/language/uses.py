"""A definition in use: written out in its place, or typed and kept as a call."""

from contextlib import suppress
from dataclasses import replace

from cexsearch.language.bodies import read_body
from cexsearch.language.coercion import as_class, expect, inhabited
from cexsearch.language.declaring import check_facts, parse_facts
from cexsearch.language.definitions import Definition
from cexsearch.language.functions import Site, exactly, need
from cexsearch.language.operators.calls import Call, Predicate, Python
from cexsearch.language.reader import Reader
from cexsearch.language.tree import H, Node, Var
from cexsearch.language.types import BOOL, CLASS, COLLECTION, FAMILY, NUMBER, NUMBERS, POINTS, Type
from cexsearch.language.written import Written
from cexsearch.model.errors import InputError, Place

#: What a recursive definition is first supposed to give, until its body agrees.
#: A class comes before its collection, which would lose the points that it lives on.
GUESSES = (BOOL, NUMBER, POINTS, CLASS, COLLECTION, NUMBERS)


def subject_of(args: list[Node], takes: int, at: Site) -> tuple[Node | None, list[Node]]:
    """The class that a name is applied to, given first or last, and the other arguments."""
    if len(args) > takes:
        for cls, rest in ((args[0], args[1:]), (args[-1], args[:-1])):
            if cls.type.holds_concepts or cls.type.holds_words or cls.type == FAMILY:
                return as_class(cls, at.current), rest
        with suppress(InputError):  # such as a class written with arithmetic
            return at.any_class(args[0]), args[1:]
    return at.current, args


def needed(cls: Node | None, at: Site) -> Node:
    if cls is None:
        raise at.place.error("this needs a class to be applied to, as in `vc(warmuth)`")
    return cls


def finite(cls: Node | None, at: Site) -> Node:
    cls = needed(cls, at)
    return cls if cls.type.holds_words else expect(cls, CLASS)


def use(reader: Reader, written: Written | Predicate, args: list[Node], at: Site) -> Node:
    """A definition is written out in its place, unless it is recursive or has declared facts."""
    if isinstance(written, Predicate):
        cls, args = subject_of(args, 0, at)
        need(args, exactly(0), written.name, at.place)
        cls = finite(cls, at)
        if cls.type.holds_words == reader.reading.context.kind.is_binary:
            raise at.place.error("a Python predicate takes only classes of the same kind as H")
        return Python(inhabited(cls, at.nonempty), label=(written, BOOL))
    cls, args = subject_of(args, len(written.parameters), at)
    need(args, exactly(len(written.parameters)), written.signature, at.place)
    if cls is not None and cls.type == FAMILY and not any(arg.free or arg.type == FAMILY for arg in args):
        from cexsearch.language.presburger.questions import of_family

        scope = dict(zip(written.parameters, args, strict=True))
        with suppress(InputError):  # written out in its place, it can ask only names of the library
            return read_body(replace(reader, current=cls, scope=scope), written)
        return of_family(use(reader, written, [H, *args], at), cls)
    reading, open_names = reader.reading, [definition.name for definition in reader.inside]
    recursive = written.name in open_names or written.name in reading.context.leads_to(
        written.words, open_names
    )
    if recursive or written.decorators:
        return _call(reader, written, finite(cls, at), args, at)
    key = (written.name, cls, *args, reader.inside)
    if key not in reading.inlined:
        inner = replace(reader, current=cls, scope=dict(zip(written.parameters, args, strict=True)))
        reading.inlined[key] = read_body(inner, written)
    return reading.inlined[key]


def _call(reader: Reader, written: Written, cls: Node, args: list[Node], at: Site) -> Node:
    for definition in reversed(reader.inside):
        if definition.name != written.name or definition.subject.type != cls.type:
            continue
        if definition == reader.inside[-1] and (cls, *args) == definition.variables:
            raise at.place.error(
                f"`{written.name}` is defined in terms of itself, on the same class and the same arguments;"
                " a recursion must pass to a smaller class or a smaller whole number"
            )
        with suppress(InputError):  # with arguments of other types, it is another definition
            values = [expect(arg, p.type) for arg, p in zip(args, definition.parameters, strict=True)]
            return Call(cls, *values, label=definition)
    types = [arg.type for arg in (cls, *args)]
    key = (written.name, *types, reader.inside)
    if key not in reader.reading.called:
        reader.reading.called[key] = _define(reader, written, types, at.place)
    return Call(cls, *args, label=reader.reading.called[key])


def _define(reader: Reader, written: Written, types: list[Type], place: Place) -> Definition:
    """`types` are those of the class and of the parameters. The type of its value is guessed, until the body read
    under that guess has it."""
    subject, types = Var(H.id, types[0]), types[1:]
    if FAMILY in types:
        raise place.error(f"`{written.name}` cannot take an infinite class")
    names = written.parameters
    parameters = tuple(
        reader.reading.variable(name, kind, place) for name, kind in zip(names, types, strict=True)
    )
    guesses, errors = [*GUESSES, subject.type, subject.type.bare], []
    for guess in guesses:
        definition = Definition(written.name, parameters, guess)
        definition.subject = subject
        scope: dict[str, Node] = dict(zip(names, parameters, strict=True))
        # Here H is whatever class the definition is given, which may be empty.
        inner = replace(reader, current=subject, scope=scope, inside=(*reader.inside, definition))
        outer_known, reader.reading.nonempty = reader.reading.nonempty, set()
        try:
            body = read_body(inner, written)
            if guess not in (body.type, body.type.bare):
                if body.type not in guesses and len(guesses) < 2 * len(GUESSES):
                    guesses.insert(guesses.index(guess) + 1, body.type)
                continue
            definition.body = body
            definition.facts = parse_facts(written.name, written.decorators, reader.reading.resolve)
            check_facts(definition)
            return definition
        except InputError as error:
            errors.append(error)
        finally:
            reader.reading.nonempty = outer_known
    # The first two guesses are the likely ones, and a number can stand for more than yes or no.
    raise errors[:2][-1] if errors else place.error(f"`{written.name}` must give values of one type")
