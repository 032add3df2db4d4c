"""The `def`s of a Lean file: one for each definition in use, and for each choice of the types of its arguments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from cexsearch.language import entries
from cexsearch.language.context import Context
from cexsearch.language.definitions import Definition
from cexsearch.language.entries import Entry
from cexsearch.language.operators.calls import Call
from cexsearch.language.tree import Const, H
from cexsearch.language.types import BOOL, CLASS, Type
from cexsearch.language.written import Written
from cexsearch.lean.printing import Scope, term
from cexsearch.lean.reading import body_of
from cexsearch.lean.terms import (
    APPLIED,
    FLAG,
    PROP,
    Term,
    Unstatable,
    cast,
    join,
    kind_of,
    literal,
    stored,
    type_text,
)
from cexsearch.lean.words import comment, definition_name, wrapped
from cexsearch.model.classes import ConceptClass

#: The value of `plenty` in `vocabulary.lean`.
PLENTY = 10**18
#: How much of the text that stands for a class is quoted above it.
MAX_QUOTED = 60


@dataclass(eq=False)
class Printed:
    """A definition as a Lean function."""

    name: str
    definition: Definition
    #: Unlike the definition's own `in_library`, this holds of the library's helpers too.
    in_library: bool
    #: The types of its arguments, the class first, and of its value. In a recursion they grow until they fit.
    takes: tuple[Type, ...]
    gives: Type
    is_recursive: bool = False


class Owner(NamedTuple):
    """The function that a tree is the body of, and the fuel for its calls of itself. None is `fuel`, the variable."""

    printed: Printed
    fuel: int | None = None


class Definitions:
    def __init__(self, context: Context) -> None:
        self.context = context
        #: The text of each, after those that it uses.
        self.texts: list[str] = []
        self._printed: dict[tuple[str, bool, tuple[Type, ...]], Printed] = {}
        self._open: list[Printed] = []
        self._names: set[str] = set()
        self._classes: dict[ConceptClass, str] = {}

    def scope(self, subject: str) -> Scope:
        """Around an expression about the class with this name."""
        return Scope({H.id: Term(subject, CLASS)}, self._outside)

    def opened(self, node: Call, scope: Scope) -> tuple[Printed, Scope]:
        """The function that is called, and the scope of its body with the arguments written in."""
        printed, args = self._called(node, scope)
        fuel = scope.owner.fuel if scope.owner and scope.owner.printed is printed else PLENTY
        variables = {
            variable.id: arg for variable, arg in zip(printed.definition.variables, args, strict=True)
        }
        return printed, Scope(variables, self._outside, Owner(printed, fuel - 1))

    def _outside(self, node: Call | Const, scope: Scope) -> Term:
        if isinstance(node, Const):
            return self._class(node)
        printed, args = self._called(node, scope)
        words = [printed.name, *(arg.argument for arg in args)]
        if scope.owner and scope.owner.printed is printed:
            words.append("fuel" if scope.owner.fuel is None else str(scope.owner.fuel))
        return Term(" ".join(words), printed.gives, APPLIED)

    def _class(self, node: Const) -> Term:
        if node.value not in self._classes:
            self._classes[node.value] = name = f"class{len(self._classes) + 1}"
            quoted = (
                node.place.text
                if len(node.place.text) <= MAX_QUOTED
                else f"{node.place.text[:MAX_QUOTED]}..."
            )
            self.texts.append(f"{comment(quoted)}\n{constant(name, literal(node.value, CLASS))}")
        return Term(self._classes[node.value], CLASS)

    def _called(self, node: Call, scope: Scope) -> tuple[Printed, list[Term]]:
        args = [stored(term(arg, scope)) for arg in node.args]
        kinds, definition = tuple(arg.kind for arg in args), node.definition
        caller: Printed | None = scope.owner and scope.owner.printed
        if caller and _are_one(caller.definition, definition):
            printed = caller
            if not printed.is_recursive and printed.gives == PROP:
                printed.gives = FLAG  # it must be computed, for its own use
            printed.is_recursive, printed.takes = True, tuple(map(join, printed.takes, kinds))
        else:
            in_library = definition.in_library or bool(caller and caller.in_library)
            key = (definition.name, in_library, kinds)
            if key not in self._printed:
                self._printed[key] = self._define(definition, in_library, kinds)
            printed = self._printed[key]
        return printed, list(map(cast, args, printed.takes))

    def _define(self, definition: Definition, in_library: bool, kinds: tuple[Type, ...]) -> Printed:
        if any(
            each.in_library == in_library and _are_one(each.definition, definition) for each in self._open
        ):
            raise Unstatable("two recursions that use each other")
        name = definition_name(definition.name, in_library, self._names)
        self._names.add(name)
        gives = PROP if definition.type == BOOL else kind_of([], definition.type)
        self._open.append(printed := Printed(name, definition, in_library, kinds, gives))
        try:
            self.texts.append(f"{comment(self._meaning(printed))}\n{self._code(printed)}".lstrip())
        except Unstatable as error:
            if in_library and not definition.in_library:  # a helper's name would mean nothing to the user
                raise
            raise Unstatable(f"`{definition.name}`, which uses {error.what}") from None
        finally:
            self._open.pop()
        return printed

    def _code(self, printed: Printed) -> str:
        supposed = None
        while supposed != (printed.takes, printed.gives):
            supposed = printed.takes, printed.gives
            scope, parameters = Scope({}, self._outside, Owner(printed)), []
            for variable, kind in zip(printed.definition.variables, printed.takes, strict=True):
                name, scope = scope.binding(variable, kind)
                parameters.append(f"({name} : {type_text(kind)})")
            body = term(body_of(printed.definition), scope)
            if printed.definition.type != BOOL:
                printed.gives = join(printed.gives, body.kind) if printed.is_recursive else stored(body).kind
        if printed.is_recursive:
            parameters.append("(fuel : Nat := plenty)")
        head = wrapped(f"def {printed.name} {' '.join(parameters)} : {type_text(printed.gives)} :=")
        value = cast(body, printed.gives).text
        if printed.is_recursive:
            return f"{head}\n  match fuel with\n  | 0 => default\n{wrapped(f'| fuel + 1 => {value}', 2)}"
        return f"{head}\n{wrapped(value, 2)}" + ("\n  deriving Decidable" if printed.gives == PROP else "")

    def _meaning(self, printed: Printed) -> str:
        """The library's own words, or the user's text."""
        definition = printed.definition
        if isinstance(definition, Entry):
            return definition.written.meaning
        if printed.in_library:
            return entries.written_out(definition.name).meaning
        written = self.context.definitions[definition.name]
        assert isinstance(written, Written)
        return written.text


def _are_one(a: Definition, b: Definition) -> bool:
    """The parser may read one text several times."""
    signatures = [(each.name, each.in_library, [p.type for p in each.parameters]) for each in (a, b)]
    return signatures[0] == signatures[1]


def constant(name: str, value: Term) -> str:
    return f"def {name} : {type_text(value.kind)} :=\n{wrapped(value.short or value.text, 2)}"
