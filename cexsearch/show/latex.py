"""A class as a LaTeX table."""

from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError

MAX_CELLS = 1_000_000

_ESCAPES = str.maketrans(
    {special: "\\" + special for special in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these two would be read as arguments of the \\ before it.
        "[": "{[}",
        "*": "{*}",
    }
)


def escape(text: str) -> str:
    """Text on one line, with nothing in it that LaTeX would act on."""
    return "".join(c if c.isprintable() else " " for c in text).translate(_ESCAPES)


def table(H: ConceptClass) -> str:
    """A `tabular` with a row for each concept and a column for each point. It needs no package."""
    if len(H) * H.points > MAX_CELLS:
        raise InputError(
            f"a LaTeX table may have {MAX_CELLS:,} cells, not {len(H):,} by {H.points:,}; use .json or .dat"
        )
    points = map(escape, H.point_names) if H.point_names else (f"$x_{{{x}}}$" for x in range(H.points))
    names = map(escape, H.concept_names) if H.concept_names else (f"$h_{{{i}}}$" for i in range(len(H)))
    rows = [[name, *("01"[x in h] for x in range(H.points))] for name, h in zip(names, H, strict=True)]
    head, *body = ("  " + " & ".join(cells) + r" \\" for cells in [["", *points], *rows])
    lines = [rf"\begin{{tabular}}{{l|*{{{H.points}}}{{c}}}}", head, r"  \hline", *body, r"\end{tabular}"]
    return "\n".join(lines) + "\n"
