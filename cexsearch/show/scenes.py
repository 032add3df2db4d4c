"""A figure as boxes and lines, before it is written as SVG, TikZ or DOT.

Lengths are in pixels, and y grows downwards.
"""

from typing import Literal, NamedTuple
from unicodedata import east_asian_width

#: A character's width, and a node's height.
LETTER, HEIGHT = 6.7, 20
INK, SOFT, PAPER = "#1d2430", "#5b6675", "#ffffff"
#: Of the edges of each point in turn.
COLOURS = ("#3f7fd4", "#d9730d", "#2a9d5c", "#d1486f", "#9166cc", "#1a9aa8", "#a38a12", "#8a8f98")
#: Of the cells with the labels from 1, in turn. White text can be read on each.
_FILLS = ("#3569b4", "#b8590a", "#217d49", "#b93459", "#7a4fb8", "#147a86", "#7d690c", "#5b6675")


class Style(NamedTuple):
    #: By which a page's style sheet gives it other colours.
    name: str
    fill: str = "none"
    border: str = "none"
    ink: str = INK
    is_round: bool = False


CONCEPT = Style("concept", "#f4f6f9", SOFT, is_round=True)
POINT = Style("point", "#e1ebfa", "#23508f", is_round=True)
MISSING = Style("missing", "#fde3e3", "#a31d1d", is_round=True)
HEADING = Style("heading")


def cell_style(label: int | None) -> Style:
    if label is None:
        return Style("cell", PAPER, PAPER)
    if label == 0:
        return Style("cell", "#e9edf3", PAPER, SOFT)
    return Style("cell", _FILLS[(label - 1) % len(_FILLS)], PAPER, PAPER)


class Box(NamedTuple):
    #: Its middle, as x + iy.
    at: complex
    text: str
    style: Style
    width: float
    height: float = HEIGHT


class Line(NamedTuple):
    #: Places in the list of boxes.
    start: int
    end: int
    text: str
    colour: str
    is_dashed: bool = False


class Scene(NamedTuple):
    title: str
    #: A grid has its boxes row by row. On levels, each line goes down.
    layout: Literal["grid", "levels", "springs"]
    boxes: list[Box]
    lines: list[Line]
    #: How far along a line its text stands.
    along: float = 0.5

    @property
    def corner(self) -> complex:
        """The top left."""
        return complex(
            min(box.at.real - box.width / 2 for box in self.boxes),
            min(box.at.imag - box.height / 2 for box in self.boxes),
        )

    @property
    def size(self) -> complex:
        right = max(box.at.real + box.width / 2 for box in self.boxes)
        bottom = max(box.at.imag + box.height / 2 for box in self.boxes)
        return complex(right, bottom) - self.corner


def width_of(text: str) -> float:
    """Of a box that holds it."""
    letters = sum(2 if east_asian_width(c) in "WF" else 1 for c in text)
    return max(HEIGHT, letters * LETTER + 10)
