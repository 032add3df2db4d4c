"""Text as numbered rows of cells: the part that the matrix, set and graph readers share."""

import csv
import re
from collections.abc import Iterable, Iterator
from sys import intern
from typing import NamedTuple

from cexsearch.files import limits
from cexsearch.model.errors import InputError
from cexsearch.model.words import Kind

Row = tuple[int, list[str]]  # a line number, and the cells on that line

SPACES = " "  # as a separator: any run of white space
COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's #N/A or #DIV/0!


class Listing(NamedTuple):
    """Rows that a notation marks out, such as brackets do, before they are read in any format."""

    rows: list[Row]
    names: list[str] | None = None  # one for each row
    titles: tuple[int, ...] = ()  # lines above the rows, where only their words say that they are no rows
    are_edges: bool = False  # the notation says so, by arrows or by attributes
    is_dict: bool = False
    is_flat: bool = False  # one list, with no lists in it
    is_wrapped: bool = False  # and that list runs over several lines


def fault(line: int, cause: str) -> InputError:
    return InputError(f"line {line}: {cause}")


def flags(kind: Kind) -> str:
    """The options that name it, for a refusal."""
    named = [] if kind.labels == 2 else [f"--labels {kind.labels}"]
    return " ".join([*named, "--partial"] if kind.partial else named) or "--labels 2"


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


def lines_of(text: str) -> list[str]:
    """The lines of a text, with Excel's opening `sep=;` and Markdown's fences turned into comments."""
    limits.CELLS.check(text.count(" ") - 2 * text.count("  "))  # at most the number of gaps between cells
    lines = text.removesuffix("\n").split("\n")
    if lines[0].strip('"').startswith("sep="):
        lines[0] = "#"
    if "```" in text:
        lines = ["#" if line.startswith("```") else line for line in lines]
    return lines


def uncommented(lines: list[str]) -> list[str]:
    """Each line up to a `#` that stands alone, and nothing of one that starts with `#` or `%`."""
    return ["" if COMMENT.match(line) or line[:1] == "%" else line.partition(" # ")[0] for line in lines]


def last_line(lines: list[str]) -> str:
    """The last line that holds more than separators."""
    return next((line for line in reversed(lines) if line.strip(" \t,;")), "")


def line_breaks(match: re.Match[str]) -> str:
    """What to put for a match that is taken out, so that the lines keep their numbers."""
    return " " + "\n" * match[0].count("\n")


def trimmed(cells: list[str]) -> list[str]:
    """A row without the blank cells at its end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells if end == len(cells) else cells[:end]


def split(lines: list[str], separator: str) -> Iterator[Row]:
    """The cells of each line, unquoted and stripped. A quoted cell may run over several lines."""
    cells_read = 0
    for row in _plain(lines) if separator == SPACES else _delimited(lines, separator):
        cells_read += len(row[1])
        limits.CELLS.check(cells_read)
        yield row


def _plain(lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield from _delimited([line.strip().replace("\t", " ")], " ", number)
        else:
            yield number, list(map(intern, line.split(None, limits.CELLS.most)))


def _delimited(lines: list[str], separator: str, first: int = 1) -> Iterator[Row]:
    limits.CELLS.check(sum(line.count(separator) for line in lines))
    ended: Iterable[str] = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, list(map(intern, map(str.strip, cells)))
            number = first + reader.line_num
    except csv.Error as error:
        raise fault(number, f"a quotation mark is out of place, or a cell is too long ({error})") from None
