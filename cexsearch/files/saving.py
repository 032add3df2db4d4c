"""Saving a class."""

import os

from cexsearch.files import replacing
from cexsearch.files.classes import content
from cexsearch.model.family import Family
from cexsearch.model.words import FiniteClass


def save(
    H: FiniteClass | Family,
    path: str | os.PathLike[str],
    format: str | None = None,
    figure: str | None = None,
) -> None:
    """Write a class so that `load` gives it back, or as a LaTeX table (`.tex`), or draw it. Otherwise refuse.

    `figure` is "matrix", "graph" or "tree", for `.svg`, `.tikz` and `.dot`.
    A different file of that name is kept beside it.
    """
    replacing.say(replacing.write(path, content(H, path, format, figure)))
