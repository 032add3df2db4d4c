"""LaTeX source as plain rows: a `tabular` or a matrix as cells, and a formula as text with brackets."""

import re

from cexsearch.files import limits
from cexsearch.files.cells import symbol
from cexsearch.files.rows import Row, fault, last_line, line_breaks
from cexsearch.model.errors import InputError
from cexsearch.show.latex_characters import COMMANDS

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_BEGIN = re.compile(
    r"\\begin\{(?:"
    r"(?P<matrix>[pbBvV]?(?:small)?matrix)\}"
    rf"|(?P<table>tabular|array|longtable)\}}\s*(?:\[\w\])?\s*{_BRACED})"
)
_COMMENT = re.compile(r"(?<!\\)%.*")
_ROW_END = re.compile(r"\\\\\*?(?:\[[-.\d]+ ?\w\w\])?|\\cr\b|\\tabularnewline\b")
_RULE = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule)\b|\\(?:cline|cmidrule)(?:\(\w*\))?\{[^{}]*\}")
_SPAN = re.compile(rf"\\multicolumn\{{([1-9]\d?\d?)\}}{_BRACED}")
_LAYOUT = re.compile(
    r"\\(?:[hv]?phantom|begin|end|label|cellcolor|rowcolor)\{[^{}]*\}|(?<!\\)\$|\\[][(),;:! ]|~"
    r"|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|ensuremath|mbox|text(?:bf|it|tt|rm|sf)?"
    r"|math(?:bf|it|tt|rm|sf|cal)|boldsymbol|bf|it)(?![a-zA-Z])"
)
_COMMANDS = {
    **{name: character for character, name in COMMANDS.items()},
    "varnothing": "∅",
    "checkmark": "✓",
    "cdot": "·",
    "to": "→",
    "lbrace": r"\{",
    "rbrace": r"\}",
    "textsubscript": "_",
    "textsuperscript": "^",
    **dict.fromkeys(["dots", "ldots", "cdots", "vdots", "ddots"], "…"),
}
_BRACE_OR_ESCAPE = re.compile(r"\\([{}#$%&_])|[{}]")
_FORMULA = re.compile(r"\\[{[(]|\\(?:emptyset|varnothing|left|lbrace)\b|^\s*\$", re.MULTILINE)


def as_text(text: str) -> str | None:
    """A formula such as `$\\{\\emptyset, \\{1\\}\\}$` without its markup. None for text that has none."""
    if '"' in text or not _FORMULA.search(text) or "irectedEdge]" in text:
        return None
    text = _BEGIN.sub(line_breaks, _COMMENT.sub("", text))
    text = _RULE.sub(" ", _ROW_END.sub(" ", text))
    return _plain(text.replace("&", " "))


def _plain(source: str) -> str:
    source = _LAYOUT.sub(line_breaks, source)
    source = re.sub(r"\\([a-zA-Z]+)", lambda match: _COMMANDS.get(match[1], match[1]), source)
    return _BRACE_OR_ESCAPE.sub(lambda match: match[1] or "", source)


def table(text: str) -> list[Row] | None:
    """The cells of the one table or matrix in a text. None if it has none, or one that only lays out sets."""
    rows = _table(_COMMENT.sub("", text))
    if not rows:
        return None
    last = next(cells for _, cells in reversed(rows) if any(cells))
    holds_sets = any("{" in cell or "∅" in cell for cell in last) and not any(map(symbol, last[1:]))
    return None if holds_sets else rows


def _table(text: str) -> list[Row] | None:
    beginnings = [match for match in _BEGIN.finditer(text) if not _is_in_quotes(text, match.start())]
    if not beginnings:
        is_bare = "&" in last_line(text.split("\n")) and '"' not in text and "\\\\" in text
        return _rows(text, 1) if is_bare else None
    begin = beginnings[0]
    line = text.count("\n", 0, begin.end()) + 1
    if len(beginnings) > 1:
        raise fault(line, f"the first of {len(beginnings)} tables; put the class in a file of its own")
    end = text.find(rf"\end{{{begin['matrix'] or begin['table']}}}", begin.end())
    if end < 0:
        raise fault(line, "this table never ends; is the file whole?")
    return _rows(text[begin.end() : end], line)


def _is_in_quotes(text: str, position: int) -> bool:
    """Whether this place is in a quoted cell, as a name in a CSV file is."""
    return text.count('"', text.rfind("\n", 0, position) + 1, position) % 2 == 1


def _rows(body: str, line: int) -> list[Row]:
    limits.CELLS.check(body.count("&"))
    rows = []
    for source in _ROW_END.split(_RULE.sub(" ", body)):
        if content := source.lstrip():
            first_line = line + source.count("\n", 0, len(source) - len(content))
            cells = [cell for written in re.split(r"(?<!\\)&", content) for cell in _cells(written)]
            if any(cell in ("…", "...") for cell in cells):
                raise fault(first_line, "the dots stand for entries that were left out; write them all")
            rows.append((first_line, cells))
        line += source.count("\n")
    if not any(any(cells) for _, cells in rows):
        raise InputError("no concepts: the table is empty")
    return rows


def _cells(source: str) -> list[str]:
    """The text of a cell, and a blank for each further column that it spans."""
    span = _SPAN.search(source)
    text = " ".join(_plain(_SPAN.sub("", source)).split())
    cells = [{"--": "-", "·": ""}.get(text, text)]
    if span:
        cells += [""] * (int(span[1]) - 1)
    return cells
