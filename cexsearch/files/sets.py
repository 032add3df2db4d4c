"""A class as lists of labels, one concept a line (`.dat`, as in itemset mining)."""

import re
from itertools import chain

from cexsearch.files import limits
from cexsearch.files.cells import BITS, counts_up, value
from cexsearch.files.labels import label_rows, labels_for, number_points, uncommented, words_on_top
from cexsearch.files.rows import Row, fault, lines_of, quoted
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

_BRACKETED = re.compile(r"""[\s"]*(?:\{(.*)\}|\[(.*)\]|∅)[\s",;]*""")
_NO_LABEL = re.compile(r"[{}\[\]]|^#")


def read(text: str, certain: bool = False) -> ConceptClass:
    """`certain` says that the user named the format, so that what looks like a matrix is not one."""
    written = lines_of(text)
    lines = uncommented(written)
    comments = {i for i, line in enumerate(lines, 1) if not line and written[i - 1]}
    bracketed = set()
    for i, content in enumerate(lines):
        if match := _BRACKETED.fullmatch(content):
            lines[i] = match[1] or match[2] or ""
            bracketed.add(i + 1)
    rows = [(line, list(filter(None, cells))) for line, cells in label_rows(lines)[0] if line not in comments]
    concepts = [(line, cells) for line, cells in rows if cells or line in bracketed]
    limits.ONES.check(sum(len(cells) for _, cells in concepts))
    labels = set(chain.from_iterable(cells for _, cells in concepts))
    if not labels:
        raise InputError("no labels, and a class needs at least one point")

    if words_on_top(concepts) and len(concepts) > 2 and concepts[0][0] not in bracketed:
        raise fault(concepts[0][0], "this could be a title or a concept; start it with #, or put it in { }")
    for line, cells in rows:
        if not cells and line not in bracketed and concepts[0][0] < line < concepts[-1][0]:
            raise fault(line, "an empty line could be the empty concept or a gap; write {} or delete it")
    if broken := set(filter(_NO_LABEL.search, labels)):
        line, label = next((line, cell) for line, cells in concepts for cell in cells if cell in broken)
        raise fault(line, f"{quoted(label)} is no label; write one concept a line, like 1 2 or {{1, 2}}")
    if not certain and _looks_like_matrix(concepts, labels):
        raise fault(concepts[0][0], "this could be a matrix; choose with --format matrix or --format sets")

    point, names = number_points(labels)
    return ConceptClass(
        (map(point.__getitem__, cells) for _, cells in concepts),
        len(names),
        point_names=None if counts_up(names) else names,
    )


def _looks_like_matrix(rows: list[Row], labels: set[str]) -> bool:
    if all(map(BITS.fullmatch, labels)):
        return len(set(map(len, labels))) == 1 and all(len(cells) == 1 for _, cells in rows)
    repeats = (len(set(found := list(filter(value, cells)))) < len(found) for _, cells in rows)
    return len({len(cells) for _, cells in rows[1:] or rows}) == 1 and any(repeats)


def write(H: ConceptClass) -> str:
    if unused := H.domain.difference(*H):
        raise InputError(f"point {min(unused)} is in no concept, and a list of sets would lose it; use .json")
    labels = labels_for(H)
    return "".join((" ".join(labels[x] for x in sorted(h)) or "{}") + "\n" for h in H)
