"""Every name of the query language, with its definition."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from cexsearch.check.evaluate import Evaluator
from cexsearch.language import entries
from cexsearch.language.entries import VALUES, Entry
from cexsearch.language.functions import FUNCTIONS
from cexsearch.language.operators.calls import Call
from cexsearch.language.tree import FALLS, RISES, H, number
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.family import FAMILY_NAMES, NAMED_FAMILIES
from cexsearch.passes.facts import Facts
from cexsearch.passes.flips import survives_flips
from cexsearch.passes.trends import STILL, trend

Row = dict[str, Any]


def _property(forms: list[Entry], facts: Facts) -> Row:
    """Its invariances are those that a search would use: derived from its text, or else declared."""
    entry = max(forms, key=lambda form: len(form.parameters))
    arguments = [number(1) if p.type == NUMBER else p for p in entry.parameters]
    call, scope = Call(H, *arguments, label=entry), facts.within(entry)
    return {
        "name": entry.written.signature,
        "definition": " ".join(form.written.meaning for form in forms),
        **({} if entry.type == BOOL else {"type": VALUES[entry.returns]}),
        "flips": call.is_closed and survives_flips(facts, call),
        "subclasses": trend(facts, call, scope) in (STILL, FALLS if entry.type == BOOL else RISES),
        "families": entry.name in FAMILY_NAMES,
    }


def _function(name: str, function: Callable[..., Any]) -> Row:
    parameters = ", ".join(inspect.signature(function).parameters)
    meaning = " ".join((function.__doc__ or "").split("\n\n")[0].split())
    return {"name": f"{name}({parameters})" if parameters else name, "definition": meaning}


def sections() -> dict[str, list[Row]]:
    facts = Facts(Evaluator(lambda *_: None))
    names = [list(entries.forms(name).values()) for name in entries.names()]
    return {
        "Numbers": [_property(forms, facts) for forms in names if forms[0].type != BOOL],
        "Yes or no": [_property(forms, facts) for forms in names if forms[0].type == BOOL],
        "Operators": [
            {"name": each.usage, "definition": each.meaning} for each in FUNCTIONS.values() if each.meaning
        ],
        "Named classes": [
            *(_function(name, function) for name, function in CONSTRUCTIONS.items() if name not in FUNCTIONS),
            *(
                {"name": name, "definition": f"`{text}`"}
                for name, text in NAMED_FAMILIES.items()
                if name[0] == "H"
            ),
        ],
    }


def properties() -> dict[str, str]:
    """Every name of the query language, with its definition."""
    rows = (row for rows in sections().values() for row in rows)
    return {row["name"].partition("(")[0]: f"{row['name']}: {row['definition']}" for row in rows}


def listing() -> str:
    lines = []
    for title, rows in sections().items():
        lines += [
            title,
            *(
                f"  {row['name']}\n{textwrap.indent(textwrap.fill(row['definition'], 90), ' ' * 6)}"
                for row in rows
            ),
            "",
        ]
    terms = (
        "Separability speaks of each finite nonempty set S that some concept contains: H_S is the concepts\n"
        "that contain it, CLOS(S) their intersection, and the points outside CLOS(S) are exterior.\n"
    )
    return "\n".join([*lines, terms])


def _cell(value: bool | str) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return value


def markdown() -> str:
    """The tables of docs/reference.md."""
    lines = []
    for title, rows in sections().items():
        lines += ["", f"## {title}", "", f"| {' | '.join(rows[0])} |", "| --- " * len(rows[0]) + "|"]
        for name, meaning, *flags in (row.values() for row in rows):
            cells = [
                f"`{name}`",
                meaning.replace("|", r"\|"),
                *map(_cell, flags),
            ]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    print(markdown(), end="")
