"""Text with brackets as nested lists. It is only taken apart, and never executed."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from sys import intern

from cexsearch.files import limits
from cexsearch.files.arrows import ARROW
from cexsearch.files.cells import symbol
from cexsearch.files.labels import is_number
from cexsearch.files.rows import fault, quoted

MAX_DEPTH = 10

#: Calls that hold their one argument as it is, such as `frozenset({1})` and `np.int64(1)`.
_WRAPPER = (
    r"(?:(?:np|numpy|torch)\.)?(?:[sS]et|frozenset|list|tuple|array|[mM]atrix|tensor|vector|dict_values"
    r"|(?:Out)?Edge(?:Data)?View|Graph|MatrixForm|TableForm|u?int\d+|float\d+|str_)"
)
_EDGES = ("UndirectedEdge", "DirectedEdge")
_LISTS = ("List", "FiniteSet", *_EDGES)  # calls whose arguments are the list
CALL = "|".join([_WRAPPER, *_LISTS])
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_NUMBERS = "[0-9]++(?:,[ ]?[0-9]++)++"  # most of a large file, and several times as fast in one piece
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<comma>,) | (?P<semicolon>;) | (?P<newline>\n) | (?P<arrow>{ARROW}) | (?P<colon>:=|[:=])
    | (?P<numbers>\[{_NUMBERS}\]|\({_NUMBERS}\)|\{{{_NUMBERS}\}})
    | (?P<open>(?:[A-Za-z_][\w.]*+)?[\[({{]) | (?P<close>[\])}}]) | (?P<empty>∅|EmptySet\b)
    | (?P<ellipsis>\.\.\.|…|<<\d+>>) | (?P<range>\.\.) | (?P<quoted>"[^"\n]*"|'[^'\n]*')
    | (?P<word>(?:\w++|(?!{ARROW}|\.\.)[^\s,;:=\[\](){{}}])++)
    )""",
    re.VERBOSE,
)


class Mark(Enum):
    comma = auto()
    semicolon = auto()
    newline = auto()
    arrow = auto()
    colon = auto()
    range = auto()


@dataclass(slots=True)
class Group:
    """What stands between two brackets."""

    line: int
    items: list[str | Group] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # of a dict, one for each item
    is_edge: bool = False
    is_wrapped: bool = False


Token = str | Group | Mark


def parse(text: str, line: int) -> list[Token]:
    """The words, marks and groups that stand outside all brackets. The text starts on `line`."""
    limits.LINES.check(sum(map(text.count, _CLOSERS)))
    limits.CELLS.check(text.count(","))
    tokens: list[Token] = []
    around: list[tuple[str, int, list[Token]]] = []  # each open bracket, its line, and the tokens before it
    cells = 0
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        token = match[kind]
        if kind == "word":
            tokens.append(intern(token))
        elif kind == "numbers":
            tokens.append(Group(line, list(map(intern, token[1:-1].replace(",", " ").split()))))
        elif kind == "quoted":
            tokens.append(token[1:-1])
        elif kind == "empty":
            tokens.append(Group(line))
        elif kind == "ellipsis":
            raise fault(line, f"{quoted(token)} stands for entries that were left out; print them all")
        elif kind == "open":
            if len(around) == MAX_DEPTH:
                raise fault(line, "the brackets are nested too deeply")
            around.append((token, line, tokens))
            tokens = []
        elif kind == "close":
            if not around or _CLOSERS[around[-1][0][-1]] != token:
                raise fault(line, f"{quoted(token)} has no opening bracket to match")
            opener, first_line, before = around.pop()
            closed = _called(opener[:-1], _group(tokens, first_line))
            if isinstance(closed, Group):
                closed.is_wrapped = line > first_line
                cells += len(closed.items)
                limits.CELLS.check(cells)
            tokens = before
            tokens.append(closed)
        elif kind == "newline":
            line += 1
            if not around:
                tokens.append(Mark.newline)
        else:
            tokens.append(Mark[kind])
    if around:
        raise fault(around[-1][1], f"{quoted(around[-1][0])} is never closed; is the file whole?")
    return tokens


def _called(name: str, arguments: Group) -> str | Group:
    if not name or name in _LISTS:
        arguments.is_edge = name in _EDGES
        return arguments
    if not re.fullmatch(_WRAPPER, name):
        raise fault(
            arguments.line, f"{quoted(name)} is not worked out here; write the list that it stands for"
        )
    if len(arguments.items) > 1:
        raise fault(arguments.line, f"{quoted(name)} has several arguments; keep only the list of rows")
    return arguments.items[0] if arguments.items else arguments


def runs(tokens: list[Token], mark: Mark) -> list[list[Token]]:
    """The tokens between the marks of one kind. There may be a mark after the last."""
    found: list[list[Token]] = [[]]
    for token in tokens:
        if token is mark:
            found.append([])
        else:
            found[-1].append(token)
    return found if found[-1] else found[:-1]


def _group(tokens: list[Token], line: int) -> Group:
    if Mark.semicolon in tokens:
        rows = runs(tokens, Mark.semicolon)
        if any(len(row) > 1 for row in rows):  # MATLAB's [1 0; 0 1]
            return Group(line, [_group(row, line) for row in rows])
        tokens = [Mark.comma if token is Mark.semicolon else token for token in tokens]
    if Mark.range in tokens:
        return Group(line, list(map(str, _range(tokens, line))))
    items = [token for token in tokens if not isinstance(token, Mark)]
    if len(items) == len(tokens):  # separated by spaces
        return Group(line, items)
    group = Group(line)
    for run in runs(tokens, Mark.comma):
        _add(group, run)
    if group.keys and len(group.keys) != len(group.items):
        raise fault(line, "some entries of this list have a name, and some have none")
    return group


def _add(group: Group, run: list[Token]) -> None:
    """Add what stands between two commas."""
    match run:
        case [str() | Group() as item]:
            group.items.append(item)
        case ["dtype" | "shape" | "device", Mark.colon, _]:
            pass
        case [str(key), Mark.colon, str() | Group() as item]:
            group.keys.append(key)
            group.items.append(item)
        case [str(tail), Mark.arrow, str(head)]:
            group.items.append(Group(group.line, [tail, head], is_edge=True))
        case [Group(), *_] if all(isinstance(token, Group) for token in run):
            group.items += [token for token in run if isinstance(token, Group)]
        case _:
            words = [token for token in run if isinstance(token, str)]
            if not run or len(words) < len(run) or all(is_number(word) or symbol(word) for word in words):
                raise fault(group.line, "this list needs one entry between every two commas")
            group.items.append(" ".join(words))


def _range(tokens: list[Token], line: int) -> range:
    """GAP's `[ 1 .. 4 ]` and `[ 1, 3 .. 7 ]`."""
    numbers = [int(t) for t in tokens if isinstance(t, str) and re.fullmatch("-?[0-9]{1,18}", t)]
    marks = [token for token in tokens[1::2] if isinstance(token, Mark)]
    if marks in ([Mark.range], [Mark.comma, Mark.range]) and len(tokens) == 2 * len(numbers) - 1:
        step = numbers[1] - numbers[0] if len(numbers) == 3 else 1
        if step and len(numbers) == len(marks) + 1:
            found = range(numbers[0], numbers[-1] + step, step)
            limits.LINES.check(len(found))
            if not found or found[-1] == numbers[-1]:
                return found
    raise fault(line, "a range is written like [1 .. 4] or [1, 3 .. 7]")
