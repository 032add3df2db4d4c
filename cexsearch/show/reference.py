"""Every name of the query language, with its definition."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from cexsearch.definitions import REGISTRY, Property
from cexsearch.definitions.operators import OPERATORS
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.family import FAMILY_NAMES, NAMED_FAMILIES

Row = dict[str, Any]


def _property(entry: Property) -> Row:
    names_points = any(kind in ("set", "tree", "class") for _, kind in entry.parameters)
    return {
        "name": entry.signature,
        "definition": entry.meaning,
        "flips": entry.flips and not names_points,
        "subclasses": entry.trend == (1 if entry.kind == "number" else -1),
        "families": entry.name in FAMILY_NAMES,
    }


def _function(name: str, function: Callable[..., Any]) -> Row:
    parameters = ", ".join(inspect.signature(function).parameters)
    meaning = " ".join((function.__doc__ or "").split("\n\n")[0].split())
    return {"name": f"{name}({parameters})" if parameters else name, "definition": meaning}


def sections() -> dict[str, list[Row]]:
    others = {
        "complement(H)": "H with every point flipped.",
        "subsets(A), subsets(A, k)": "All subsets of A; those of exactly k points.",
        "truncate(F, n)": "The trace of an infinite class on the points below n.",
    }
    return {
        "Numbers": [_property(entry) for entry in REGISTRY.values() if entry.kind == "number"],
        "Yes or no": [_property(entry) for entry in REGISTRY.values() if entry.kind == "bool"],
        "Operators": [
            *(_function(name, function) for name, function in OPERATORS.items()),
            *({"name": name, "definition": meaning} for name, meaning in others.items()),
        ],
        "Named classes": [
            *(_function(name, function) for name, function in CONSTRUCTIONS.items()),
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


def markdown() -> str:
    """The tables of docs/reference.md."""
    lines = []
    for title, rows in sections().items():
        lines += ["", f"## {title}", "", f"| {' | '.join(rows[0])} |", "| --- " * len(rows[0]) + "|"]
        for name, meaning, *flags in (row.values() for row in rows):
            cells = [f"`{name}`", meaning.replace("|", r"\|"), *("yes" if flag else "" for flag in flags)]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([*lines, ""])
