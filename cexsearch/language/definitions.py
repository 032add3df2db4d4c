"""A definition that stays a call: its typed body, and the facts that are declared of it."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from cexsearch.language.tree import ANYHOW, FALLS, RISES, H, Node, Var
from cexsearch.language.types import NUMBER, Type
from cexsearch.language.written import Decorator
from cexsearch.model.errors import InputError
from cexsearch.model.words import BINARY, Kind

#: What the claim of a `@bound`, and the formula of a `@span`, are about.
VALUE, POINTS, SIZE = (Var(name, NUMBER) for name in ("value#", "points#", "size#"))

#: What each fact says, after the name. docs/language.md describes them.
FACTS = {
    "flips": "does not change when a point is flipped",
    "relabels": "does not change when the labels of a point are permuted",
    "grows": "never falls when concepts are added",
    "shrinks": "never rises when concepts are added",
    "repeats": "does not change when a point is repeated",
    "hereditary": "stays true when points are taken from {}",
    "traces": "never rises in a trace",
    "bound": "satisfies {}",
    "taught": "never falls in a trace that keeps the concepts apart, and is kept by that many points for each concept",
    "core": "is at least k only if some subclass has both it and `{}` at least k",
    "span": "never grows in a trace, and is at least k on {} points if it is at all",
}
#: How a sentence of `rests_on` begins when the fact is a user's.
DECLARED = "a declared fact, only spot-checked"
#: These are for the library alone.
REMARKS = ("reason", "relies", "easier_given", "core", "allows_empty", "only")


class Declared(NamedTuple):
    """What is declared of a definition. A search that uses any of it says so in `rests_on`."""

    flips: bool = False
    trend: int = ANYHOW
    repeats: bool = False
    taught: bool = False
    #: The set parameter of which parts do as well.
    hereditary: str | None = None
    #: Claims about VALUE, POINTS and SIZE.
    bounds: tuple[Node, ...] = ()
    #: A number of points, in terms of VALUE.
    span: Node | None = None

    def __bool__(self) -> bool:
        return any(self)


def declared(
    name: str, decorators: tuple[Decorator, ...], read: Callable[[str, dict[str, Node]], Node]
) -> Declared:
    """`read(text, scope)` parses the argument of a fact."""
    facts = Declared()
    for decorator in decorators:
        match decorator.name, decorator.args:
            case "flips", []:
                facts = facts._replace(flips=True)
            case (("grows" | "shrinks") as direction, []) if facts.trend == ANYHOW:
                facts = facts._replace(trend=RISES if direction == "grows" else FALLS)
            case "repeats", []:
                facts = facts._replace(repeats=True)
            case "taught", []:
                facts = facts._replace(taught=True)
            case "hereditary", [parameter]:
                facts = facts._replace(hereditary=parameter)
            case "bound", [claim]:
                bound = read(claim, {name: VALUE, "points": POINTS, "size": SIZE})
                facts = facts._replace(bounds=(*facts.bounds, bound))
            case "span", [formula]:
                facts = facts._replace(span=read(formula, {"k": VALUE}))
            case _:
                raise InputError(
                    f"`@{decorator.name}` cannot be declared of `{name}` this way; the facts are @flips, @grows or"
                    " @shrinks, @repeats, @taught, @hereditary(A), @bound(claim) and @span(formula)"
                )
    return facts


class Definition:
    """For one choice of the types of its arguments. Its body speaks of H and of its `parameters`."""

    in_library = False
    #: Whether it is a library entry whose text is for classes of words.
    is_of_words = False
    #: Whether it has a value on a class with no concept.
    allows_empty = True
    #: Whether it is a library entry whose value can be `inf`.
    may_be_infinite = False
    #: The kind of class that it speaks of, and the variable for that class.
    kind: Kind = BINARY
    subject: Var = H
    #: Whether its class, by its type, has only words of that kind.
    keeps_the_kind = False
    body: Node
    facts: Declared

    def __init__(self, name: str, parameters: tuple[Var, ...], kind: Type, key: Any = None) -> None:
        self.name, self.parameters, self.type = name, parameters, kind
        self._key = key or os.urandom(16)
        #: The value of a call that would never end, if that is not an error.
        self.if_endless: bool | None = None

    @property
    def variables(self) -> tuple[Var, ...]:
        return self.subject, *self.parameters

    def trust(self, fact: str, detail: str = "") -> str:
        """The sentence for `rests_on`."""
        kind = "a built-in theorem" if self.in_library else DECLARED
        return f"{kind}: `{self.name}` {FACTS[fact].format(detail)}"

    def remark(self, name: str) -> Decorator | None:
        return None

    def remarked(self, name: str) -> Any:
        """The argument of one of the library's REMARKS."""
        return ast.literal_eval(f"({remark.args[0]})") if (remark := self.remark(name)) else None

    @cached_property
    def callees(self) -> frozenset[Definition]:
        """The definitions that its body leads to."""
        found: set[Definition] = set()
        todo = [self]
        while todo:
            for node in todo.pop().body.walk():
                if isinstance(node.label, Definition) and node.label not in found:
                    found.add(node.label)
                    todo.append(node.label)
        return frozenset(found)

    @property
    def is_recursive(self) -> bool:
        return self in self.callees

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        """The body comes last, since it may lead back here."""
        state = {key: getattr(self, key) for key in ("body", "facts", "if_endless", "kind", "keeps_the_kind")}
        return Definition, (self.name, self.parameters, self.type, self._key), state
