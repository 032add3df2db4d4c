"""Random typed queries, as trees that can be printed and shrunk. `forms.py` has the notation."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from forms import LEAVES, PHRASES, QUERIES, SECOND_ORDER, TOPICS, UNDEFINED, VARIABLES

PHRASE = re.compile(r"@(\w+)(?:\(((?:[$<]?\w+>?, )*[$<]?\w+>?)\))?")
CHOICE = re.compile(r"⟦([^⟦⟧]*)⟧")
HOLE = re.compile(r"<([a-z]+)(\d?)((?: \$\w)*)>")
SLOT = re.compile(r"<(\d+)>")
VARIABLE = re.compile(r"\$\w")
KIND_OF_LETTER = {letter: kind for kind, letters in VARIABLES.items() for letter in letters}

#: What shrinking tries first in the place of an expression.
SIMPLEST = {
    "truth": ["True", "False"],
    "number": ["0", "1", "size"],
    "whole": ["0", "1", "size"],
    "extended": ["0", "inf"],
    "set": ["X", "{}"],
    **{kind: ["H"] for kind in ("sets", "cls", "part", "other")},
}
#: The kinds that may stand where another is needed.
NARROWER = {
    "number": {"whole"},
    "extended": {"number", "whole"},
    "set": {"named"},
    "sets": {"cls", "part"},
    "part": {"cls"},
    "other": {"cls"},
}


@dataclass(frozen=True)
class Form:
    topic: str
    kind: str
    template: str


FORMS = [
    Form(topic, kind, template)
    for topic, kinds in TOPICS.items()
    for kind, templates in kinds.items()
    for template in templates
]


@dataclass(frozen=True)
class Term:
    """An expression. `<0>` in its text stands for its first part, and its definitions follow a blank line."""

    kind: str
    text: str
    parts: tuple["Term", ...] = ()
    form: Form | None = None
    binds: frozenset[str] = frozenset()
    is_variable: bool = False

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def free(self) -> set[str]:
        if self.is_variable:
            return {self.text}
        return {name for part in self.parts for name in part.free()} - self.binds

    def _blocks(self) -> list[str]:
        filled = SLOT.sub(lambda slot: f"({self.parts[int(slot[1])]._blocks()[0]})", self.text)
        return filled.split("\n\n")

    def expression(self) -> str:
        return _tidy(self._blocks()[0])

    def definitions(self) -> dict[str, str]:
        """The `define` that the expression needs: the text of a `def`, or else of an expression."""
        found = {}
        for term in self.walk():
            for block in term._blocks()[1:]:
                if block.startswith("def "):
                    found[block.removeprefix("def ").partition("(")[0]] = _tidy(block)
                else:
                    name, _, body = block.partition(" = ")
                    found[name] = _tidy(body)
        return found

    def smaller(self) -> Iterator["Term"]:
        """This with one subtree replaced by a smaller one of its kind, the boldest steps first."""
        simplest = SIMPLEST.get(self.kind, [])
        if self.text not in simplest:
            yield from (Term(self.kind, text) for text in simplest)
        kinds = {self.kind, *NARROWER.get(self.kind, ())}
        for part in self.parts:
            for inner in part.walk():
                if inner.kind in kinds and inner.free() <= self.free():
                    yield inner
        for i, part in enumerate(self.parts):
            for smaller in part.smaller():
                yield replace(self, parts=(*self.parts[:i], smaller, *self.parts[i + 1 :]))


def _tidy(code: str) -> str:
    """Without needless brackets and spaces."""
    return ast.unparse(ast.parse(code.strip()))


@dataclass(frozen=True)
class Case:
    """A query, and a number to optimise over its witnesses."""

    query: Term
    objective: Term
    #: The numbers of points to ask it on.
    points: range

    def definitions(self) -> dict[str, str]:
        return self.query.definitions() | self.objective.definitions()

    def forms(self) -> set[Form]:
        return {term.form for term in (*self.query.walk(), *self.objective.walk()) if term.form}

    def smaller(self) -> Iterator["Case"]:
        yield from (replace(self, objective=term) for term in self.objective.smaller())
        yield from (replace(self, query=term) for term in self.query.smaller())

    def __str__(self) -> str:
        lines = [f"query = {self.query.expression()!r}", f"objective = {self.objective.expression()!r}"]
        if definitions := self.definitions():
            lines.append(f"define = {definitions!r}")
        return "\n".join(lines)


def shrink(case: Case, fails) -> Case:
    """A case that still fails, and of which no smaller one does."""
    while smaller := next(filter(fails, case.smaller()), None):
        case = smaller
    return case


@dataclass(frozen=True)
class Scope:
    depth: int
    #: How many more second-order loops may be nested.
    second_order: int
    #: The query may name the points below this.
    pins: int = 0
    #: The variables, as (kind, name).
    variables: tuple[tuple[str, str], ...] = ()

    def names(self, kind: str) -> list[str]:
        return [name for its_kind, name in self.variables if its_kind == kind]

    def can_fill(self, template: str) -> bool:
        if "<point>" in template and not (self.pins or self.names("point")):
            return False
        return "<named>" not in template or bool(self.names("set"))


@dataclass
class Builder:
    rng: Random
    forms: list[Form]
    #: A form to use at the first chance.
    wanted: Form | None = None
    numbering: Iterator[int] = field(default_factory=count)

    def term(self, kind: str, scope: Scope) -> Term:
        if kind == "point":
            return self._point(scope)
        if kind == "named":
            return Term(kind, self.rng.choice(scope.names("set")), is_variable=True)
        forms = [form for form in self.forms if form.kind == kind and self._fits(form, scope)]
        if self.wanted in forms and scope.depth >= 0:
            form, self.wanted = self.wanted, None
            return self.fill(kind, form.template, scope, form)
        # Most shapes are about H itself, since that is where the rewrites apply.
        chance_of_a_branch = 0.35 if kind == "cls" else 0.7
        if forms and scope.depth > 0 and self.rng.random() < chance_of_a_branch:
            form = self.rng.choice(forms)
            return self.fill(kind, form.template, scope, form)
        if scope.names(kind) and self.rng.random() < 0.7:
            return Term(kind, self.rng.choice(scope.names(kind)), is_variable=True)
        if kind == "truth" and scope.names("whole") and self.rng.random() < 0.5:
            return self.fill(kind, "<whole> @op <whole>", replace(scope, depth=0))
        if kind in ("truth", "number") and scope.names("cls") and self.rng.random() < 0.6:
            template = "@measure(<cls>) @op <whole>" if kind == "truth" else "@measure(<cls>)"
            return self.fill(kind, template, replace(scope, depth=0))
        template = self.rng.choice([leaf for leaf in LEAVES[kind] if scope.can_fill(leaf)])
        return self.fill(kind, template, replace(scope, depth=min(scope.depth, 1)))

    def fill(self, kind: str, template: str, scope: Scope, form: Form | None = None) -> Term:
        text, number = self._spell(template), next(self.numbering)
        inner = replace(scope, depth=scope.depth - 1)
        if form and form.topic in SECOND_ORDER:
            inner = replace(inner, second_order=inner.second_order - 1)
        # A definition sees none of the caller's variables, and may be applied on other, and more, points.
        in_definition = Scope(max(scope.depth - 1, 1), second_order=0)
        parts, shared = [], {}

        def slot(hole: re.Match[str]) -> str:
            its_kind, label, variables = hole.groups()
            if label and (its_kind, label) in shared:
                return shared[its_kind, label]
            around = in_definition if "\n\n" in text[: hole.start()] else inner
            added = [(KIND_OF_LETTER[name[1]], f"{name[1]}{number}") for name in variables.split()]
            # The nearest variables are listed twice, to be picked more often.
            parts.append(self.term(its_kind, replace(around, variables=(*around.variables, *added, *added))))
            shared[its_kind, label] = f"<{len(parts) - 1}>"
            return shared[its_kind, label]

        slotted = HOLE.sub(slot, text)
        binds = frozenset(f"{name[1]}{number}" for name in VARIABLE.findall(text))
        named = VARIABLE.sub(lambda name: f"{name[0][1]}{number}", slotted)
        return Term(kind, named, tuple(parts), form, binds)

    def _fits(self, form: Form, scope: Scope) -> bool:
        return scope.can_fill(form.template) and (form.topic not in SECOND_ORDER or scope.second_order > 0)

    def _point(self, scope: Scope) -> Term:
        name = self.rng.choice([*scope.names("point"), *map(str, range(scope.pins))])
        return Term("point", name, is_variable=not name.isdigit())

    def _spell(self, template: str) -> str:
        """Write out the phrases, and make the choices."""
        while PHRASE.search(template):
            template = PHRASE.sub(_phrase, template)
        while CHOICE.search(template):
            template = CHOICE.sub(lambda choice: self.rng.choice(choice[1].split(";")).strip(), template)
        return template.replace("<H>", "<cls1>")


def _phrase(use: re.Match[str]) -> str:
    text = PHRASES[use[1]]
    if "#1" not in text:  # brackets after it belong to the query
        return text + use[0].removeprefix(f"@{use[1]}")
    for i, argument in enumerate(use[2].split(", "), 1):
        text = text.replace(f"#{i}", argument)
    return text


def cases(seed: int, most_points: int = 3, topics=tuple(TOPICS)) -> Iterator[Case]:
    """Endless cases that all hold one form. Consecutive seeds take the forms of the topics in turn."""
    rng = Random(seed)
    chosen = [form for form in FORMS if form.topic in topics]
    wanted = chosen[seed % len(chosen)]
    allowed = [form for form in FORMS if form.topic in (*topics, "operators")]
    defined = [form for form in allowed if form.topic not in UNDEFINED]
    while True:
        points = min(most_points, 2) if rng.random() < 0.1 else most_points
        pins = min(points, rng.choice([0, 0, 0, 0, 1, 2]))
        scope = Scope(depth=rng.choice([2, 2, 3]), second_order=2 if points <= 2 else 1, pins=pins)
        builder = Builder(rng, [*defined, wanted], wanted)
        template = rng.choice(QUERIES)
        if points > 3:
            template = f"size <= ⟦3 ; 4 ; 5⟧ and ({template})"
        query = builder.fill("truth", template, scope)
        if builder.wanted is None:
            objective = Builder(rng, defined, None, builder.numbering).term("number", replace(scope, depth=1))
            yield Case(query, objective, range(max(1, pins), points + 1))
