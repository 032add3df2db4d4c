"""Error curves as a picture: SVG with no extras, and PNG or PDF through matplotlib."""

import io
import math
import os
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cexsearch.files import replacing
from cexsearch.model.errors import InputError
from cexsearch.show.learning import merged

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
#: Curves that are there for comparison, and are dashed.
BASELINES = ("first fit", "improper closure")
TITLE, ACROSS, UP = "Learning from positive examples", "number of examples", "mean error"
#: The frame of the SVG's axes.
LEFT, RIGHT, TOP, BOTTOM = 70, 610, 50, 330


def check(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for, if a plot can be written there."""
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("svg", "png", "pdf"):
        raise InputError(f"cannot plot to {os.fspath(path)!r}: end the name in .svg, .png or .pdf")
    if kind != "svg" and not find_spec("matplotlib"):
        raise InputError(f"a .{kind} plot needs matplotlib: install cexsearch[plot], or end the name in .svg")
    if not os.path.isdir(Path(path).parent):
        raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
    return kind


def save(path: str | os.PathLike[str], survey: Any) -> None:
    kind, curves = check(path), merged(survey.curves)
    title = f"{TITLE} ({survey.trials} samples of each size, seed {survey.seed})"
    data = _svg(title, survey.sizes, curves) if kind == "svg" else _drawn(title, survey.sizes, curves, kind)
    replacing.say(replacing.write(path, data))


def _svg(title: str, sizes: list[int], curves: dict[str, list[float]]) -> bytes:
    highest = max(map(max, curves.values()), default=0)
    top = next(top for top in (0.05, 0.1, 0.25, 0.5, 1) if highest <= top)
    xs = [LEFT + (RIGHT - LEFT) * math.log(n) / math.log(sizes[-1]) for n in sizes]
    height = BOTTOM + 70 + 20 * len(curves)

    def level(error: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * error / top

    def text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(str(words))}</text>'

    def line(points: Any, style: str) -> str:
        return f'<polyline fill="none" {style} points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" viewBox="0 0 640 {height}"'
        ' font-family="sans-serif" font-size="13">',
        f'<title>{escape(title)}</title><rect width="640" height="{height}" fill="white"/>',
        text(320, 28, title, more='font-size="15"'),
        text((LEFT + RIGHT) / 2, BOTTOM + 42, ACROSS),
        text(-(TOP + BOTTOM) / 2, 20, UP, more='transform="rotate(-90)"'),
        *(text(x, BOTTOM + 20, n) for x, n in zip(xs, sizes, strict=True)),
    ]
    for error in (top * i / 5 for i in range(6)):
        y = level(error)
        parts += [
            line([(LEFT, y), (RIGHT, y)], 'stroke="#ddd"'),
            text(LEFT - 8, y + 4, f"{error:.2f}", "end"),
        ]
    for i, ((name, curve), colour) in enumerate(zip(curves.items(), COLOURS, strict=False)):
        style = f'stroke="{colour}" stroke-width="2"'
        if name.startswith(BASELINES):
            style += ' stroke-dasharray="6 4"'
        points, y = list(zip(xs, map(level, curve), strict=True)), BOTTOM + 66 + 20 * i
        parts += [
            line(points, style),
            line([(LEFT, y), (LEFT + 28, y)], style),
            text(LEFT + 36, y + 4, name, "start"),
        ]
        parts += (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points)
    return "\n".join([*parts, "</svg>\n"]).encode()


def _drawn(title: str, sizes: list[int], curves: dict[str, list[float]], kind: str) -> bytes:
    from matplotlib.figure import Figure

    figure, data = Figure(layout="constrained"), io.BytesIO()
    axes = figure.subplots()
    for (name, curve), colour in zip(curves.items(), COLOURS, strict=False):
        axes.plot(sizes, curve, "o--" if name.startswith(BASELINES) else "o-", color=colour, label=name)
    axes.set(xscale="log", xlabel=ACROSS, ylabel=UP, xticks=sizes, xticklabels=sizes)
    axes.set_title(title, fontsize=11)
    axes.minorticks_off()
    axes.grid(axis="y", color="#ddd")
    if curves:
        figure.legend(loc="outside lower left", frameon=False)
    # With no date in it, the same plot is the same file.
    figure.savefig(data, format=kind, dpi=150, metadata={"CreationDate": None})
    return data.getvalue()
