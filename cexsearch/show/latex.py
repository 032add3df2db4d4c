"""A class as a LaTeX table."""

import re
import unicodedata

from cexsearch.model.errors import InputError
from cexsearch.model.words import FiniteClass
from cexsearch.show.latex_characters import ACCENTS, CHARACTERS, SCRIPTS

MAX_CELLS = 1_000_000

_LIGATURE = re.compile(r"-(?=-)|'(?=')|[!?`](?=`)|,(?=,)")  # the first of two characters that TeX would join


def escape(text: str) -> str:
    """Text on one line, in ASCII, with nothing in it that LaTeX would act on. It needs no package."""
    written = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return _LIGATURE.sub(r"\g<0>{}", written)


def as_printed(text: str) -> str:
    """With its code in place of each character that `escape` shows by its code."""
    return "".join(_code(c) if _code(c) in _character(c) else c for c in unicodedata.normalize("NFC", text))


def _code(c: str) -> str:
    return f"[U+{ord(c):04X}]"


def _character(c: str) -> str:
    """The character if LaTeX's own fonts can make it, and otherwise its code, so that names stay distinct."""
    if c in CHARACTERS:
        return CHARACTERS[c]
    if c.isspace() or unicodedata.category(c) == "Cc":
        return " "
    if c.isascii():
        return c
    parts = unicodedata.normalize("NFD", c)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in ACCENTS:
        return f"{ACCENTS[accent]}{{{letter}}}"
    plain = unicodedata.normalize("NFKC", c)
    if plain != c and all(part.isascii() or part in CHARACTERS for part in plain):
        style = unicodedata.decomposition(c).partition(" ")[0]
        return SCRIPTS.get(style, "") + "{" + "".join(map(_character, plain)) + "}"
    return rf"\texttt{{{_code(c)}}}"


def table(H: FiniteClass) -> str:
    """A `tabular` with a row for each concept and a column for each point. It needs no package."""
    if len(H) * H.points > MAX_CELLS:
        raise InputError(
            f"a LaTeX table may have {MAX_CELLS:,} cells, not {len(H):,} by {H.points:,}; use .json or .dat"
        )
    points = map(escape, H.point_names) if H.point_names else (f"$x_{{{x}}}$" for x in range(H.points))
    names = map(escape, H.concept_names) if H.concept_names else (f"$h_{{{i}}}$" for i in range(len(H)))
    rows = [
        [name, *("$*$" if y is None else str(y) for y in word)]
        for name, word in zip(names, H.words, strict=True)
    ]
    return tabular(f"l|*{{{H.points}}}{{c}}", [["", *points], *rows])


def tabular(columns: str, rows: list[list[str]]) -> str:
    """From cells that are LaTeX already, with a rule under the first row."""
    head, *body = ("  " + " & ".join(cells) + r" \\" for cells in rows)
    lines = [rf"\begin{{tabular}}{{{columns}}}", head, r"  \hline", *body, r"\end{tabular}"]
    return "\n".join(lines) + "\n"
