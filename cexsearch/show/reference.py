"""Every name of the query language, with its definition."""

import difflib
import inspect
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from cexsearch.check.evaluate import Evaluator
from cexsearch.language import entries
from cexsearch.language.entries import VALUES, Entry
from cexsearch.language.functions import FUNCTIONS
from cexsearch.language.operators.calls import Call
from cexsearch.language.tree import FALLS, RISES, H, number
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.family import DECIDED_NAMES, NAMED_FAMILIES
from cexsearch.model.words import BINARY, Kind, kind_of
from cexsearch.passes.facts import Facts
from cexsearch.passes.flips import survives_flips
from cexsearch.passes.trends import STILL, trend

Row = dict[str, Any]

NUMBERS, YES_OR_NO, OPERATORS, NAMED_CLASSES = "Numbers", "Yes or no", "Operators", "Named classes"
OF_WORDS = "Classes of words"
WIDTH = 96
#: Where the names of words are listed beside the binary ones, they are read for this kind.
ANY_WORDS = Kind(3)

#: The heading of each file of the library, where that is more than its name.
TITLES = {
    "cubes": "Relatives of the VC dimension",
    "basic": "Counts and distances",
    "lessons": "Variants of teaching",
    "schemes": "Proper, stable and order compression",
    "queries": "Queries and mistakes",
    "graph": "The one-inclusion graph",
    "algebraic": "Linear algebra",
    entries.WORDS: OF_WORDS,
}
_SAMPLE = (
    "A sample is a set of points with a label on each, such that some concept fits it: gives those labels."
)
#: The terms that the definitions of a topic take for granted.
TERMS = {
    "lessons": f"{_SAMPLE} A set of points teaches h within a class when every other concept of that class differs"
    " from h somewhere on it.",
    "schemes": f"{_SAMPLE} A scheme of size k keeps a set T of at most k points of each sample. One map turns T"
    " (unlabeled), or T with its labels (labeled), into the sample's output: a subset of X that fits the sample."
    " The scheme is proper when every output is a concept, and stable when dropping points outside T leaves the"
    " output the same.",
    "queries": "The target is an unknown concept. Each value is that of the best deterministic learner, against the"
    " worst target and truthful replies. The learner stops as soon as one concept fits the replies, with no last"
    " query to confirm it. A membership query asks for one point's label. An equivalence query offers a subset of X,"
    " a proper one a concept, and a partial one labels on some points; the reply is yes, or a point whose label is"
    " wrong.",
    "separability": "Separability speaks of each finite nonempty set S that some concept contains: H_S is the"
    " concepts that contain it, CLOS(S) their intersection, and the points outside CLOS(S) are exterior.",
    entries.WORDS: "These are the names under --labels and --partial, and they work on binary classes too. A word gives"
    " each point a label in Y, or in a partial class perhaps None. The trace on A is the restrictions to A of the words"
    " that are defined on all of it. A part is the words with one label at one point, and a point splits the class"
    " if it has two nonempty parts.",
}


class Name(NamedTuple):
    #: With its parameters.
    usage: str
    definition: str
    #: One of the keys of `sections`.
    kind: str
    #: Of a library name: its forms, with and without parameters.
    forms: tuple[Entry, ...] = ()

    @property
    def word(self) -> str:
        return self.usage.partition("(")[0]

    @property
    def file(self) -> str:
        return self.forms[0].topic if self.forms else ""

    @property
    def topic(self) -> str:
        return TITLES.get(self.file, self.file.capitalize()) or self.kind

    def matches(self, word: str) -> bool:
        searched = " ".join(
            [self.usage, self.usage.replace("_", " "), self.definition, self.file, self.topic]
        )
        return word.casefold() in searched.casefold()


def _of_library(name: str, kind: Kind) -> Name:
    forms = tuple(entries.forms(name, kind).values())
    meaning = " ".join(form.written.meaning for form in forms)
    if only := forms[0].remarked("only"):
        meaning += f" Only for {only}."
    return Name(
        _longest(forms).written.signature, meaning, YES_OR_NO if forms[0].type == BOOL else NUMBERS, forms
    )


def _longest(forms: tuple[Entry, ...]) -> Entry:
    return max(forms, key=lambda form: len(form.parameters))


def _construction(name: str, function: Callable[..., Any]) -> Name:
    parameters = ", ".join(inspect.signature(function).parameters)
    meaning = " ".join((function.__doc__ or "").split("\n\n")[0].split())
    return Name(f"{name}({parameters})" if parameters else name, meaning, NAMED_CLASSES)


def _every_name(kind: Kind) -> list[Name]:
    own = [_of_library(name, kind) for name in entries.names(kind)]
    if not kind.is_binary:
        return own
    return [
        *own,
        *(_of_library(name, ANY_WORDS)._replace(kind=OF_WORDS) for name in entries.word_names()),
        *(Name(each.usage, each.meaning, OPERATORS) for each in FUNCTIONS.values() if each.meaning),
        *(
            Name(each.signature, each.meaning, OPERATORS)
            for each in map(entries.written_out, entries.operators())
        ),
        *(_construction(name, function) for name, function in CONSTRUCTIONS.items() if name not in FUNCTIONS),
        *(Name(name, f"`{text}`", NAMED_CLASSES) for name, text in NAMED_FAMILIES.items() if name[0] == "H"),
    ]


def _names(words: Iterable[str] = (), kind: Kind = BINARY) -> list[Name]:
    """Those that have each of the words in their name, definition or topic."""
    wanted = [word for phrase in words for word in str(phrase).split()]
    return [name for name in _every_name(kind) if all(map(name.matches, wanted))]


def _by_topic(names: list[Name]) -> dict[str, list[Name]]:
    topics: dict[str, list[Name]] = {}
    for name in names:
        topics.setdefault(name.topic, []).append(name)
    return topics


def _invariances(name: Name, facts: Facts) -> Row:
    """Those that a search would use: derived from the text, or else declared."""
    entry = _longest(name.forms)
    arguments = [number(2) if p.type == NUMBER else p for p in entry.parameters]
    call, scope = Call(H, *arguments, label=entry), facts.within(entry)
    return {
        "flips": call.is_closed and survives_flips(facts, call),
        "subclasses": trend(facts, call, scope) in (STILL, FALLS if entry.type == BOOL else RISES),
        "families": entry.name in DECIDED_NAMES,
    }


def _row(name: Name, facts: Facts) -> Row:
    row: Row = {"name": name.usage, "definition": name.definition}
    if name.forms:
        row["type"] = VALUES[_longest(name.forms).returns]
    if name.forms and name.file != entries.WORDS:
        row |= _invariances(name, facts)
    return row


def _new_facts() -> Facts:
    return Facts(Evaluator(lambda *_: None))


def sections(*words: str, labels: int | None = None, partial: bool = False) -> dict[str, list[Row]]:
    """The JSON of `properties`."""
    facts, rows = _new_facts(), {kind: list[Row]() for kind in (NUMBERS, YES_OR_NO, OPERATORS, NAMED_CLASSES)}
    for name in _names(words, kind_of(labels, partial)):
        rows.setdefault(name.kind, []).append(_row(name, facts) | {"topic": name.topic})
    return rows


def properties(*words: str, labels: int | None = None, partial: bool = False) -> dict[str, str]:
    """Every name of the query language, with its definition. Given words, those whose name, definition or topic
    has them all; and given a kind of class, its numbers and tests."""
    found: dict[str, str] = {}
    for name in _names(words, kind_of(labels, partial)):
        found.setdefault(name.word, f"{name.usage}: {name.definition}")  # a binary meaning goes first
    return found


def listing(*words: str, labels: int | None = None, partial: bool = False) -> str:
    kind, lines = kind_of(labels, partial), []
    for topic, names in _by_topic(_names(words, kind)).items():
        lines.append(topic)
        if terms := TERMS.get(names[0].file):
            lines += [_indented(terms, 4), ""]
        lines += [f"  {name.usage}\n{_indented(name.definition, 6)}" for name in names]
        lines.append("")
    return "\n".join(lines) or _nothing_matches(" ".join(words), kind)


def _indented(text: str, columns: int) -> str:
    return textwrap.indent(textwrap.fill(text, WIDTH - columns), " " * columns)


def _nothing_matches(words: str, kind: Kind) -> str:
    names = _names((), kind)
    close = difflib.get_close_matches(words, {word for name in names for word in (name.word, name.file)})
    hint = (
        f"Did you mean {' or '.join(close)}?" if close else f"The topics are: {'; '.join(_by_topic(names))}."
    )
    return textwrap.fill(f"No name, definition or topic has {words!r}. {hint}", WIDTH) + "\n"


def _cell(value: bool | str) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return value.replace("|", r"\|")


def markdown() -> str:
    """The tables of docs/reference.md."""
    facts, topics = _new_facts(), _by_topic(_names())
    links = (f"[{topic}](#{topic.lower().replace(',', '').replace(' ', '-')})" for topic in topics)
    lines = ["", "## Topics", "", *(f"- {link}" for link in links)]
    for topic, names in topics.items():
        lines += ["", f"## {topic}", ""]
        if terms := TERMS.get(names[0].file):
            lines += [textwrap.fill(terms, 110), ""]
        rows = [_row(name, facts) | {"name": f"`{name.usage}`"} for name in names]
        lines += [f"| {' | '.join(rows[0])} |", "| --- " * len(rows[0]) + "|"]
        lines += [f"| {' | '.join(map(_cell, row.values()))} |" for row in rows]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    print(markdown(), end="")
