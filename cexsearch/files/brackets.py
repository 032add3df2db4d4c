"""The rows of what Python, numpy, Sage, GAP and Mathematica print: lists in brackets, or one list of them."""

import re

from cexsearch.files.cells import is_title
from cexsearch.files.labels import is_number
from cexsearch.files.nesting import CALL, Group, Mark, Token, parse, runs
from cexsearch.files.rows import Listing, Row, fault, last_line, line_breaks

_ANY_BRACKET = re.compile(r"[\[({∅]")
_NAME = r"""[^\[\](){}"]*[:=]|[^\s,;\[\](){}]++[\s,;]"""
_OPENER = rf"(?:{CALL})?[\[({{]"
_START = re.compile(rf"[\s,;]*+(?:{_NAME})?\s*+(?:{_OPENER}|∅)")
_NESTED_START = re.compile(rf"\s*+(?:{_NAME})?\s*+{_OPENER}\s*+(?:{_OPENER}|$)")
_END = re.compile(r"""[\])}∅]"?(?:[\s,;]++[^\W\d]\w*+)?[\s,;.]*+$""")
_IN_ONE_CELL = re.compile(r"""^((?:[^"\[({]*|"[^"]*")[,;\t]|\s*)"((?:\w*[\[({]|∅)[^"]*)"[\s,;]*$""")
_EMPTY_SET = re.compile(r"\W*(?:[øφϕ]|empty(?: ?set)?|none)\W*", re.IGNORECASE)  # too like a concept to skip
#: Mathematica's comments, prompts and ways to display, and IPython's prompt.
_FRILLS = re.compile(
    r"\(\*(?s:.*?)(?:\*\)|\Z)|^[ \t]*(?:Out|In ?)\[\d+\](?://\w+)?(?::=|[:=])|// ?\w+Form\b", re.MULTILINE
)
#: Other programs' words for the two values.
_VALUES = {"0*Z(2)": "0", "Z(2)^0": "1", "np.True_": "1", "np.False_": "0"}


def read(lines: list[str], first_line: int = 1, with_edges: bool = True) -> Listing | None:
    """The rows, if all that stands below any titles is lists in brackets and their names.

    Without edges, `(0, 1, None)` is a row of three.
    """
    if not any(map(_ANY_BRACKET.search, lines)):
        return None
    text = _FRILLS.sub(line_breaks, "\n".join(lines))
    for word, value in _VALUES.items():
        text = text.replace(word, value)
    lines = [_IN_ONE_CELL.sub(r"\1\2", line) if '"' in line else line for line in text.split("\n")]
    start = next((i for i, line in enumerate(lines) if _START.match(line)), None)
    if start is None:
        return None
    titles = {i: line for i, line in enumerate(lines[:start], first_line) if line.strip(" \t,;")}
    if not all(is_title(title) and not _EMPTY_SET.fullmatch(title) for title in titles.values()):
        return None
    ends_in_bracket = _END.search(last_line(lines))
    if not ends_in_bracket and ('"' in last_line(lines) or not _NESTED_START.match(lines[start])):
        return None
    body = "\n".join(lines[start:]).replace("\\\n", "")  # GAP breaks long lines with a backslash
    named = _named_groups(parse(body, first_line + start))
    if named is None:
        return None
    return _listing(named, tuple(titles), with_edges)


def _named_groups(tokens: list[Token]) -> list[tuple[str, Group]] | None:
    """The outermost groups, each with its name or "". None if anything else stands among them."""
    found: list[tuple[str, Group]] = []
    for run in runs(tokens, Mark.newline):
        on_line = _on_line([token for token in run if token not in (Mark.comma, Mark.semicolon, ".", "")])
        if on_line is None:
            if found and _is_nested(found[0][1]):
                raise fault(found[0][1].line, "other text follows this list; delete it, or start it with #")
            return None
        found += on_line
    return found or None


def _on_line(tokens: list[Token]) -> list[tuple[str, Group]] | None:
    match tokens:
        case [str(name), Group() as group]:
            return [(name, group)]
        case [Group() as group, str(name)] if not is_number(name):
            return [(name, group)]
    found = []
    words: list[str] = []
    name = ""
    for token in tokens:
        if isinstance(token, str):
            words.append(token)
        elif token is Mark.colon and words:
            name, words = " ".join(words), []
        elif isinstance(token, Group) and not words:
            found.append((name, token))
            name = ""
        else:
            return None
    return None if words or name else found


def _is_nested(group: Group) -> bool:
    return bool(group.items) and isinstance(group.items[0], Group)


def _listing(named: list[tuple[str, Group]], titles: tuple[int, ...], with_edges: bool) -> Listing:
    outer = named[0][1]
    if len(named) == 1 and _is_nested(outer):
        groups = [item for item in outer.items if isinstance(item, Group)]
        if len(groups) < len(outer.items):
            raise fault(outer.line, "this list holds both lists and single entries")
        return _of_groups(groups, with_edges)._replace(names=outer.keys or None, is_dict=bool(outer.keys))
    for _, group in named:
        if _is_nested(group):
            raise fault(group.line, "a list of lists must be the only list in its file")
    listing = _of_groups([group for _, group in named], with_edges)
    if len(named) == 1:
        listing = listing._replace(is_flat=True, is_wrapped=outer.is_wrapped)
    names = [name for name, _ in named]
    if all(names):
        return listing._replace(names=names)
    if any(names):
        line = next(group.line for name, group in named if name)
        raise fault(line, "this could be a title or a named list; start it with #, or name every list")
    return listing._replace(titles=titles)


def _of_groups(groups: list[Group], with_edges: bool) -> Listing:
    are_edges = with_edges and all(group.is_edge or _has_attributes(group) for group in groups)
    rows: list[Row] = []
    for group in groups:
        items = group.items[:2] if are_edges and _has_attributes(group) else group.items
        cells = [item for item in items if isinstance(item, str)]
        if group.keys:
            raise fault(group.line, "a dict of single values is no row, set or edge")
        if len(cells) < len(items):
            raise fault(group.line, "the lists are nested too deeply: a cell or a label cannot be a list")
        rows.append((group.line, cells))
    return Listing(rows, are_edges=are_edges)


def _has_attributes(group: Group) -> bool:
    """Whether this is an edge like Sage's `(0, 1, None)`, or networkx's `(0, 1, {'weight': 2})`."""
    match group.items:
        case [str(tail), str(head), "None"]:
            return tail != head
        case [str(), str(), Group() as attributes]:
            return len(attributes.keys) == len(attributes.items)
    return False
