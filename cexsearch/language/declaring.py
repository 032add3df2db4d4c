"""Reading the facts that are declared of a definition."""

from cexsearch.language.coercion import expect
from cexsearch.language.context import Context
from cexsearch.language.definitions import Declared, Definition, declared
from cexsearch.language.reader import (
    Reader,
    Reading,
    Resolve,
)
from cexsearch.language.source import Source
from cexsearch.language.tree import Node
from cexsearch.language.types import BOOL, NUMBER, POINTS
from cexsearch.language.written import Decorator
from cexsearch.model.errors import InputError


def check_facts(definition: Definition) -> None:
    facts, name = definition.facts, definition.name
    if facts and definition.type not in (BOOL, NUMBER):
        raise InputError(
            f"facts can be declared only of a number or of yes or no, and `{name}` is {definition.type}"
        )
    if (facts.bounds or facts.span or facts.taught) and (definition.type != NUMBER or definition.parameters):
        raise InputError(
            f"`{name}` is not a number without parameters, so it has no @bound, @span or @taught"
        )
    if facts.bounds:
        from cexsearch.language.scope import is_an_upper_bound

        if not all(map(is_an_upper_bound, facts.bounds)):
            raise InputError(
                f"a @bound limits `{name}` from above, as in `2**{name} <= size` or `{name} < points`"
            )
    sets = [parameter.name for parameter in definition.parameters if parameter.type == POINTS]
    if not definition.parameters:
        sets.append("X")  # then the class is taken to its trace
    if facts.hereditary and (definition.type != BOOL or facts.hereditary not in sets):
        raise InputError(
            f"@hereditary names a parameter that is a set of points, of a yes-or-no `{name}`; or X, if it has none"
        )
    if any(parameter.type not in (NUMBER, POINTS) for parameter in definition.parameters) and facts:
        raise InputError(
            f"facts about `{name}` cannot be spot-checked: its parameters must be numbers or sets"
        )


def parse_facts(name: str, decorators: tuple[Decorator, ...], resolve: Resolve) -> Declared:
    def read(text: str, scope: dict[str, Node]) -> Node:
        source = Source(text)
        node = Reader(Reading(Context(), resolve), source, None, scope=scope).read(source.tree)
        if any(part.type not in (BOOL, NUMBER) or part.is_costly for part in node.walk()):
            raise node.place.error(f"a fact about `{name}` is arithmetic in {', '.join(scope)}")
        return expect(node, NUMBER if "k" in scope else BOOL)

    return declared(name, decorators, read)
