"""Classes and results as HTML fragments. All text is escaped."""

from html import escape
from typing import Any

from cexsearch.model.family import Family
from cexsearch.model.reasons import explain_choices, text_of
from cexsearch.model.results import Analysis
from cexsearch.model.words import FiniteClass, Label, WordClass, word_text
from cexsearch.show import structure, text
from cexsearch.show.scenes import cell_style

_CELL = "padding:0 .45em;text-align:center"


def _cell(label: Label) -> str:
    """A 0 and a * take the colours of the page, which may be dark."""
    style = cell_style(label)
    colours = f"background:{style.fill};color:{style.ink}" if label else "opacity:.4"
    return f'<td style="{_CELL};{colours}">{text.label_text(label)}</td>'


def matrix(H: FiniteClass | Family) -> str:
    if isinstance(H, Family):
        return f"<pre>{escape(text.picture(H))}</pre>"
    columns = range(min(H.points, text.MAX_COLUMNS))
    head = "".join(
        f'<th style="{_CELL}">{escape(H.point_names[x]) if H.point_names else x}</th>' for x in columns
    )
    if isinstance(H, WordClass):
        shown = [(word[: len(columns)], word_text(word[: len(columns)])) for word in H.words[: text.MAX_ROWS]]
    else:
        shown = [(tuple(int(x in h) for x in columns), text_of(h)) for h in H.concepts[: text.MAX_ROWS]]
    rows = [
        f"<tr><th>{escape(H.concept_names[i]) if H.concept_names else ''}</th>{''.join(map(_cell, labels))}"
        f'<td style="text-align:left;padding:0 .8em">{written}</td></tr>'
        for i, (labels, written) in enumerate(shown)
    ]
    is_whole = len(rows) == len(H) and len(columns) == H.points
    cut = "" if is_whole else "<p>Only the first rows and columns are shown.</p>"
    return f'<table style="border-collapse:collapse"><tr><th></th>{head}<th></th></tr>{"".join(rows)}</table>{cut}'


def value_table(values: dict[str, Any], reasons: dict[str, str]) -> str:
    rows = []
    for label, value in values.items():
        first, _, rest = reasons.get(label, "").partition("\n")
        why = (
            f"<details><summary>{escape(first)}</summary><pre>{escape(rest)}</pre></details>"
            if rest
            else escape(first)
        )
        cells = (f"<code>{escape(label)}</code>", escape(text_of(value)), why)
        rows.append(
            "<tr>"
            + "".join(f'<td style="text-align:left;vertical-align:top">{cell}</td>' for cell in cells)
            + "</tr>"
        )
    return f"<table>{''.join(rows)}</table>" if rows else ""


def choices_block(choices: dict[str, Any]) -> str:
    return f"<pre>{escape(explain_choices(choices))}</pre>" if choices else ""


def structure_block(H: object, found: dict[str, Any]) -> str:
    written = "\n".join(structure.lines(H, found))
    return f"<pre>{escape(written)}</pre>" if written else ""


def html(item: Any) -> str:
    if isinstance(item, FiniteClass):
        return f"<div><p>{text.summary(item)}</p>{matrix(item)}</div>"
    if isinstance(item, Analysis):
        H, title = item.subject, text.summary(item.subject)
        named = {
            "by the solver alone": item.unchecked,
            "left out": item.left_out,
            "stopped": [item.cause or ""],
        }
        lines = [f"{what}: {', '.join(names)}" for what, names in named.items() if any(names)]
        lines += text.trusted(item)
    else:
        H, title, lines = item.witness, text.headline(item), [item.query, *text.facts(item), *item.notes]
    words = "".join(f"<br>{escape(line)}" for line in lines)
    table = value_table(item.values, item.reasons)
    if not isinstance(item, Analysis):
        table = choices_block(item.choices) + table
    drawn = matrix(H) + structure_block(H, item.structure) if H else ""
    return f"<div><p><b>{escape(title)}</b>{words}</p>{drawn}{table}</div>"
