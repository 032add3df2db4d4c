"""Lines of labels, as lists of sets and edge lists hold them, and the points that the labels stand for."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import chain

from cexsearch.files.rows import COMMENT, SPACES, Row, fault, quoted, split
from cexsearch.model.classes import ConceptClass

_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,30})(\.[0-9]{0,30})?([eE][+-][0-9]{1,2})?")


def is_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def uncommented(lines: list[str]) -> list[str]:
    """Each line up to a `#` that stands alone, and nothing of one that starts with `#` or `%`."""
    return ["" if COMMENT.match(line) or line[:1] == "%" else line.partition(" # ")[0] for line in lines]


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
    keys = {label: _key(label) for label in labels}
    ordered = sorted(set(keys.values()))
    point = {key: x for x, key in enumerate(ordered)}
    return {label: point[key] for label, key in keys.items()}, [word or str(n) for word, n in ordered]


def _key(label: str) -> tuple[str, int]:
    if is_number(label) and (number := Decimal(label)) == int(number):
        return "", int(number)
    return label, 0


def labels_for(H: ConceptClass) -> list[str]:
    """The names of the points if they are plain words or numbers, and otherwise the points themselves."""
    if H.point_names and all(re.fullmatch(r"\w[\w.-]*", name) for name in H.point_names):
        return list(H.point_names)
    return list(map(str, range(H.points)))
