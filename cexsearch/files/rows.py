"""Text as numbered rows of cells: the part that the matrix, set and graph readers share."""

import csv
import re
from collections.abc import Iterable, Iterator
from sys import intern

from cexsearch.files import limits
from cexsearch.model.errors import InputError

Row = tuple[int, list[str]]  # a line number, and the cells on that line

SPACES = " "  # as a separator: any run of white space
COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's #N/A or #DIV/0!


def fault(line: int, cause: str) -> InputError:
    return InputError(f"line {line}: {cause}")


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


def lines_of(text: str) -> list[str]:
    """The lines of a text, with Excel's opening `sep=;` turned into a comment."""
    limits.LINES.check(text.count("\n"))
    limits.CELLS.check(text.count(" ") - 2 * text.count("  "))  # at most the number of gaps between cells
    lines = text.removesuffix("\n").split("\n")
    if lines[0].strip('"').startswith("sep="):
        lines[0] = "#"
    return lines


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
