"""Lines of labels, as lists of sets and edge lists hold them, and the points that the labels stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from itertools import chain

from cexsearch.files.cells import are_distinct, is_title
from cexsearch.files.rows import SPACES, Listing, Row, fault, last_line, quoted, split, trimmed
from cexsearch.model.classes import ConceptClass

_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,30})(\.[0-9]{0,30})?([eE][+-][0-9]{1,2})?")
PLAIN_LABEL = r"\w[\w.-]*+"  # the labels that are written; other names give way to numbers
_NOTATION = re.compile(
    r"""[\[\](){}<>|\\$∅…→↔\uf3d4\uf3d5]    # brackets, arrows and LaTeX
    | ^[#:='"] | [:=;,"]$                   # the punctuation around a label
    | ^[-–—−+*/.&~^!?]+$                    # punctuation alone
    """,
    re.VERBOSE,
)
_MISSING = ("na", "n/a", "nan", "none", "null")
_REMARK = re.compile(r"(?<=\w[ _])\([^()]+\)")  # as in Paris (Texas)
_NAMED = re.compile(r"""([^\t,;:="\[\](){}]+)(?::=|:|=)(?:\s|[,;]*$)""")


def is_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def check_labels(labels: set[str], rows: list[Row]) -> None:
    """Refuse the first label that is a piece of some notation, and so would make a point that is none."""
    broken = {label for label in labels if _NOTATION.search(_REMARK.sub("", label))}
    if broken:
        line, label = _first_of(broken, rows)
        raise fault(line, f"{quoted(label)} is no label: a label is a number or a name")


def check_missing(rows: list[Row]) -> None:
    """Among numbers, refuse the words that programs put for a missing value."""
    labels = set(chain.from_iterable(cells for _, cells in rows))
    missing = {label for label in labels if label.lower() in _MISSING}
    if missing and all(map(is_number, labels - missing)):
        line, label = _first_of(missing, rows)
        raise fault(line, f"{quoted(label)} could be a label or a missing value; delete or rename it")


def check_spellings(rows: list[Row]) -> None:
    """Refuse two labels that are one word typed in two ways. Short ones, such as `a` and `A`, may differ."""
    first_way: dict[str, str] = {}
    for label in dict.fromkeys(chain.from_iterable(cells for _, cells in rows)):
        word = unicodedata.normalize("NFKC", label).removesuffix(".")
        other = first_way.setdefault(word.casefold() if len(word) > 2 else word, label)
        if other != label and label_order(other) != label_order(label):
            line, _ = _first_of({label}, rows)
            raise fault(line, f"{quoted(label)} and {quoted(other)} could be one label or two; rename either")


def _first_of(labels: set[str], rows: list[Row]) -> tuple[int, str]:
    return next((line, cell) for line, cells in rows for cell in cells if cell in labels)


def check_titles(listing: Listing) -> None:
    """Above rows of words, a line of words could be one more row."""
    if listing.titles and not all(is_number(cell) for _, cells in listing.rows for cell in cells):
        raise fault(listing.titles[0], "this could be a title or labels; start a title with #")


def isolated_rows(rows: list[Row]) -> set[int]:
    """The lines of the rows that share no label with another."""
    counts = Counter(chain.from_iterable(set(cells) for _, cells in rows))
    return {line for line, cells in rows if all(counts[cell] == 1 for cell in cells)}


def named_rows(lines: list[str]) -> Listing | None:
    """The rows of a text whose every line, below any titles, reads like `B1: 1 2`."""
    if not _NAMED.match(last_line(lines)):
        return None
    names: dict[int, str] = {}
    rests = [""] * len(lines)
    for i, line in enumerate(lines, 1):
        if match := _NAMED.match(line):
            names[i], rests[i - 1] = match[1].strip(), line[match.end() :]
        elif line.strip(" \t,;") and (names or not is_title(line)):
            return None
    if not are_distinct(list(names.values())):
        return None
    rows = [(line, trimmed(cells)) for line, cells in label_rows(rests)[0] if line in names]
    return Listing(rows, [names[line] for line, _ in rows])


def label_rows(lines: list[str]) -> tuple[list[Row], str]:
    """The cells of every line, and their separator: a tab, `;` or `,` if the file is written with one."""
    inner = [line.strip() for line in lines]
    counts = {between: sum(between in line for line in inner) for between in "\t;,"}
    between = max(counts, key=counts.__getitem__)
    spaced = {i for i, line in enumerate(inner, 1) if " " in line and between not in line}
    if counts[between] < max(1, len(spaced)):
        blanks = str.maketrans(",;", "  ")
        return list(split([s if '"' in s else s.translate(blanks) for s in inner], SPACES)), SPACES
    rows = list(split(lines, between))
    labels = set(chain.from_iterable(cells for _, cells in rows))
    phrases = {label for label in labels if " " in label}
    for line, cells in rows if phrases else ():
        for phrase in phrases.intersection(cells):
            words = phrase.split()
            alone = line in spaced and '"' not in inner[line - 1]
            if all(map(is_number, words)) or (alone and labels.issuperset(words)):
                raise fault(
                    line, f"{quoted(phrase)} could be one label or several; use one separator throughout"
                )
    return rows, between


def words_on_top(rows: list[Row]) -> int:
    """How many opening rows hold words, if all the labels below them are numbers."""
    start = next((i for i, (_, cells) in enumerate(rows) if all(map(is_number, filter(None, cells)))), 0)
    if not start:
        return 0
    below = set(chain.from_iterable(cells for _, cells in rows[start:])) - {""}
    return start if below and start <= len(rows) - start and all(map(is_number, below)) else 0


def number_points(labels: Iterable[str]) -> tuple[dict[str, int], list[str]]:
    """The point of each label, and the name of each point.

    Whole numbers come first, by value, so that `2` and `2.0` are one point. Words follow in dictionary order.
    """
    keys = {label: label_order(label) for label in labels}
    ordered = sorted(set(keys.values()))
    point = {key: x for x, key in enumerate(ordered)}
    return {label: point[key] for label, key in keys.items()}, [word or str(n) for word, n in ordered]


def label_order(label: str) -> tuple[str, int]:
    if is_number(label) and (number := Decimal(label)) == int(number):
        return "", int(number)
    return label, 0


def labels_for(H: ConceptClass) -> list[str]:
    """The names of the points if they are plain words or numbers, and otherwise the points themselves."""
    if H.point_names and all(re.fullmatch(PLAIN_LABEL, name) for name in H.point_names):
        return list(H.point_names)
    return list(map(str, range(H.points)))
