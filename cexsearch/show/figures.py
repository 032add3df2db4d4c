"""A scene as SVG, TikZ or DOT. All text is escaped."""

from copy import copy
from html import escape
from itertools import groupby

from cexsearch.model.errors import InputError
from cexsearch.model.words import FiniteClass
from cexsearch.show import drawings, latex
from cexsearch.show.scenes import HEIGHT, PAPER, Box, Line, Scene, Style, width_of

FIGURES = {"matrix": drawings.matrix, "graph": drawings.graph, "tree": drawings.deepest_tree}

#: The pixels around an SVG.
MARGIN = 6
#: TeX's points to a pixel, and a length that is safely below its greatest.
POINTS, MAX_POINTS = 0.7, 15_000
#: Its characters have one width, as the boxes suppose, whatever the size of the document's own.
_TIKZ_FONT = r"\fontsize{8}{10}\ttfamily"
#: TeX's memory holds about twice as many nodes.
MAX_BOXES = 4_000
_FONT = 'font-family="ui-monospace, \'DejaVu Sans Mono\', monospace" font-size="11" text-anchor="middle"'


def written(H: FiniteClass, extension: str, figure: str | None) -> str:
    """The content of a file. With no figure named, DOT has the graph and the others the matrix."""
    if figure not in (None, *FIGURES):
        raise InputError(f"the figure is one of {', '.join(FIGURES)}, not {figure!r:.40}")
    if extension == ".tikz":  # so that each box is as wide as what TeX prints in it
        H = copy(H)
        H.point_names = H.point_names and tuple(map(latex.as_printed, H.point_names))
        H.concept_names = H.concept_names and tuple(map(latex.as_printed, H.concept_names))
    scene = FIGURES[figure or ("graph" if extension == ".dot" else "matrix")](H)
    return {".svg": as_svg, ".tikz": as_tikz, ".dot": as_dot}[extension](scene)


# SVG


def svg(width: float, height: float, title: str, parts: list[str], role: str = "img") -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="{role}" aria-label="{title}" {size}>{"".join(parts)}</svg>'


def as_svg(scene: Scene) -> str:
    """It has its colours in attributes, so that it stands alone, and a page's style sheet can override them."""
    margin = complex(MARGIN, MARGIN)
    shift, size = margin - scene.corner, scene.size + 2 * margin
    boxes = [box._replace(at=box.at + shift) for box in scene.boxes]
    lines, texts = [], []
    for line in scene.lines:
        a, b = boxes[line.start].at, boxes[line.end].at
        ends = f'x1="{a.real:.0f}" y1="{a.imag:.0f}" x2="{b.real:.0f}" y2="{b.imag:.0f}"'
        dashes = ' stroke-dasharray="4 3"' if line.is_dashed else ""
        lines.append(f'<line {ends} stroke="{line.colour}" stroke-width="1.5"{dashes}/>\n')
        if line.text:
            style = Style("on-line", PAPER, ink=line.colour, is_round=True)
            texts.append(Box(a + (b - a) * scene.along, line.text, style, width_of(line.text) - 8, 13))
    paper = f'<rect class="paper" width="100%" height="100%" fill="{PAPER}"/>'
    parts = [paper, f"<g {_FONT}>\n", *lines, *map(_svg_box, [*texts, *boxes]), "</g>"]
    return svg(size.real, size.imag, scene.title, parts) + "\n"


def _svg_box(box: Box) -> str:
    x, y, style = box.at.real, box.at.imag, box.style
    frame = f'x="{x - box.width / 2:.1f}" y="{y - box.height / 2:.1f}" width="{box.width:.1f}" height="{box.height}"'
    corners = f' rx="{box.height / 2:g}"' if style.is_round else ""
    return (
        f'<rect class="{style.name}" {frame}{corners} fill="{style.fill}" stroke="{style.border}"/>'
        f'<text class="{style.name}" x="{x:.1f}" y="{y + 4:.1f}" fill="{style.ink}">{escape(box.text)}</text>\n'
    )


# TikZ


def as_tikz(scene: Scene) -> str:
    """One `tikzpicture`, which needs the package tikz and none of its libraries."""
    if max(scene.size.real, scene.size.imag) * POINTS > MAX_POINTS or len(scene.boxes) > MAX_BOXES:
        raise InputError(
            f"this figure is larger than TeX can hold ({MAX_BOXES:,} boxes, or 5 metres); use .svg"
        )
    styles = {style: f"s{i}" for i, style in enumerate(dict.fromkeys(box.style for box in scene.boxes))}
    colours = {colour for style in styles for colour in (style.fill, style.border, style.ink)}
    colours |= {line.colour for line in scene.lines}
    code = [
        rf"% {scene.title.capitalize()}. It needs \usepackage{{tikz}}.",
        rf"\begin{{tikzpicture}}[x={POINTS}pt, y=-{POINTS}pt, font={_TIKZ_FONT}, inner sep=1pt]",
        *(
            rf"\definecolor{{{_colour(each)}}}{{HTML}}{{{each[1:].upper()}}}"
            for each in sorted(colours - {"none"})
        ),
        *(rf"\tikzset{{{name}/.style={{{_tikz_style(style)}}}}}" for style, name in styles.items()),
    ]
    corner = scene.corner
    places = [f"({(box.at - corner).real:.1f}, {(box.at - corner).imag:.1f})" for box in scene.boxes]
    for line in scene.lines:
        code.append(rf"\draw[{_tikz_line(line)}] {places[line.start]} -- {places[line.end]};")
    for line in scene.lines:
        if line.text:
            text = rf"node[pos={scene.along}, fill=white, text={_colour(line.colour)}] {{{_tikz_text(line.text)}}}"
            code.append(rf"\path {places[line.start]} -- {text} {places[line.end]};")
    for box, place in zip(scene.boxes, places, strict=True):
        size = f"minimum width={box.width * POINTS:.1f}pt, minimum height={box.height * POINTS:.1f}pt"
        corners = f", rounded corners={box.height * POINTS / 2:.1f}pt" if box.style.is_round else ""
        code.append(rf"\node[{styles[box.style]}, {size}{corners}] at {place} {{{_tikz_text(box.text)}}};")
    return "\n".join([*code, r"\end{tikzpicture}", ""])


def _tikz_text(text: str) -> str:
    """TeX's typewriter font has other signs in the places of some accents and dashes."""
    runs = ((is_ascii, latex.escape("".join(run))) for is_ascii, run in groupby(text, str.isascii))
    return "".join(written if is_ascii else rf"\textrm{{{written}}}" for is_ascii, written in runs)


def _colour(colour: str) -> str:
    return colour.replace("#", "cex")


def _tikz_style(style: Style) -> str:
    return f"fill={_colour(style.fill)}, draw={_colour(style.border)}, text={_colour(style.ink)}"


def _tikz_line(line: Line) -> str:
    return f"{_colour(line.colour)}, thick{', dashed' if line.is_dashed else ''}"


# DOT


def as_dot(scene: Scene) -> str:
    """Graphviz finds its own places for the boxes."""
    if scene.layout == "grid":
        body = _dot_table(scene.boxes)
    else:
        body = [
            "ordering=out" if scene.layout == "levels" else "layout=neato; overlap=scale; splines=true",
            'node [shape=box, style="rounded,filled", width=0.1, height=0.1, margin="0.08,0.04"]',
            *(f"n{i} [{_dot_box(box)}]" for i, box in enumerate(scene.boxes)),
            *(f"n{line.start} -- n{line.end} [{_dot_line(line)}]" for line in scene.lines),
        ]
    fonts = [f'{each} [fontname="monospace", fontsize=11]' for each in ("node", "edge")]
    return f'graph "{scene.title}" {{\n' + "".join(f"  {line};\n" for line in [*fonts, *body]) + "}\n"


def _dot_string(text: str) -> str:
    """Graphviz acts on a backslash in a label, and on an HTML entity."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def _dot_box(box: Box) -> str:
    colours = f'fillcolor="{box.style.fill}", color="{box.style.border}", fontcolor="{box.style.ink}"'
    return f"label={_dot_string(box.text)}, {colours}{', shape=point' if box.height < HEIGHT else ''}"


def _dot_line(line: Line) -> str:
    colours = f'color="{line.colour}", fontcolor="{line.colour}"'
    return f"label={_dot_string(line.text)}, {colours}{', style=dashed' if line.is_dashed else ''}"


def _dot_table(boxes: list[Box]) -> list[str]:
    def cell(box: Box) -> str:
        fill = "" if box.style.fill == "none" else f' bgcolor="{box.style.fill}"'
        text = escape(box.text.replace("\\", "\\\\")).replace(
            "]", "&#93;"
        )  # which Graphviz cannot parse bare
        return f'<td width="{box.width:.0f}"{fill}><font color="{box.style.ink}">{text or " "}</font></td>'

    rows = ("".join(map(cell, row)) for _, row in groupby(boxes, lambda box: box.at.imag))
    table = "".join(f"    <tr>{row}</tr>\n" for row in rows)
    return [f'matrix [shape=plain, label=<<table border="0" cellspacing="1">\n{table}  </table>>]']
