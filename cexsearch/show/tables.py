"""A table of optima: for a terminal, a notebook, LaTeX and a spreadsheet. Users' text is escaped in each."""

import csv
import io
from collections.abc import Callable
from fractions import Fraction
from html import escape
from typing import Any, NamedTuple

from cexsearch.files.cells import guarded
from cexsearch.model.findings import INFINITE, Number
from cexsearch.model.reasons import text_of
from cexsearch.model.results import Result
from cexsearch.model.tables import Guess, Table, span
from cexsearch.show import latex, text


class Notation(NamedTuple):
    """How to write a number, and a cell that has a value, a range, a lower end alone, or an upper end alone."""

    number: Callable[[Number], str]
    exact: str
    between: str
    at_least: str
    at_most: str


def _latex_number(value: Number) -> str:
    return text_of(value).replace("infinite", r"\infty")


PLAIN = Notation(text_of, "{}", "{}..{}", ">= {}", "<= {}")
LATEX = Notation(_latex_number, "${}$", "${}$--${}$", r"$\geq {}$", r"$\leq {}$")
UNKNOWN = "?"


def _cell(cell: Result | None, notation: Notation) -> str:
    if cell is None:
        return ""
    if not cell.objective:
        return "none" if cell.status == "none" else UNKNOWN
    least, greatest = (None if end is None else notation.number(end) for end in span(cell))
    if cell.objective.optimal:
        return notation.exact.format(least)
    if least is None:
        return notation.at_most.format(greatest)
    return notation.at_least.format(least) if greatest is None else notation.between.format(least, greatest)


def _settings(sweep: dict[str, Any]) -> str:
    return " ".join(f"{name}={text_of(value)}" for name, value in sweep.items())


def _heads(table: Table) -> list[str]:
    labels_vary = len({cell.kind.labels for cell in table.cells}) > 1
    heads = ["points"]
    for column in table.columns:
        settings = dict(column.sweep)
        if labels_vary and column.cells:
            settings["labels"] = next(iter(column.cells.values())).kind.labels
        heads.append(_settings(settings) or table.expression)
    return heads


def _rows(table: Table, notation: Notation) -> list[list[str]]:
    return [
        [str(n), *(_cell(column.cells.get(n), notation) for column in table.columns)] for n in table.points
    ]


def _title(table: Table) -> str:
    best = "greatest" if table.sense == "maximize" else "least"
    kinds = list(dict.fromkeys(cell.kind for cell in table.cells))
    if len(kinds) > 1:  # each column's heading has its labels
        among = ", among partial classes" if all(kind.partial for kind in kinds) else ""
    else:
        among = "".join(f", among {kind}" for kind in kinds if not kind.is_binary)
    return f"the {best} {table.expression} where {table.query}{among}"


def _guess(guess: Guess) -> str:
    whose = f" for {_settings(guess.sweep)}" if guess.sweep else ""
    return f"a guess{whose}: {guess.polynomial}, which fits the optima {text.on_points(guess.points)}"


def _remarks(table: Table) -> list[str]:
    cells = table.cells
    lines = [_guess(guess) for guess in table.guesses]
    if any(cell.status == "none" for cell in cells):
        lines.append("none: no class on so many points satisfies the query")
    if unsettled := [cell for cell in cells if not cell.settled]:
        causes = dict.fromkeys(str(cell.cause).partition("\n")[0] for cell in unsettled)
        lines.append(f"{len(unsettled)} of {text.plural(len(cells), 'cell')} left open: {'; '.join(causes)}")
    if any(cell.status == "unknown" for cell in cells):
        lines.append(f"{UNKNOWN}: no witness was found, and none was ruled out")
    settled = [cell for cell in cells if cell.settled]
    if settled and all(cell.proof == "checked" for cell in settled):
        lines.append("proof: checked" if table.settled else "proof: checked, for the cells that are settled")
    return [*lines, *dict.fromkeys(line for cell in cells for line in text.trusted(cell))]


def describe(table: Table) -> str:
    rows = [_heads(table), *_rows(table, PLAIN)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    grid = ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]
    lines = [_title(table), "", *grid, "", *_remarks(table), *table.notes]
    return text.printable("\n".join(lines).rstrip())


def html(table: Table) -> str:
    head = "".join(f"<th>{escape(words)}</th>" for words in _heads(table))
    body = "".join(
        f"<tr><th>{n}</th>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for n, *cells in _rows(table, PLAIN)
    )
    remarks = "<br>".join(map(escape, [*_remarks(table), *table.notes]))
    return f"<div><p><b>{escape(_title(table))}</b></p><table><tr>{head}</tr>{body}</table><p>{remarks}</p></div>"


def as_latex(table: Table) -> str:
    """A `tabular` that needs no package. The question and the remarks are comments."""
    rows = [list(map(latex.escape, _heads(table))), *_rows(table, LATEX)]
    # A comment ends with its line, and no other character acts in it.
    comments = (ascii(line)[1:-1] for line in [_title(table), *_remarks(table)])
    return "".join(f"% {line}\n" for line in comments) + latex.tabular(
        f"r|*{{{len(table.columns)}}}{{r}}", rows
    )


def as_csv(table: Table) -> str:
    """A row for each cell."""
    written = io.StringIO()
    writer = csv.writer(written, lineterminator="\n")
    writer.writerow(["points", *map(guarded, table.columns[0].sweep), "status", "value", "bound", "optimal"])
    for column in table.columns:
        for n, cell in column.cells.items():
            goal = cell.objective
            known = [goal.value, goal.bound, goal.optimal] if goal else [None, None, None]
            writer.writerow(map(_csv_cell, [n, *column.sweep.values(), cell.status, *known]))
    return written.getvalue()


def _csv_cell(value: Any) -> str:
    if value is None:
        return ""
    is_number = isinstance(value, int | float | Fraction) and value != -INFINITE
    return text_of(value) if is_number else guarded(text_of(value))


#: By the extension of the file.
WRITERS = {".tex": as_latex, ".csv": as_csv}
