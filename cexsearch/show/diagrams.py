"""The order of a comparison as a part of a page: a diagram and a table, linked to the results. All text is escaped."""

from collections.abc import Iterator, Mapping
from html import escape
from itertools import combinations, pairwise, product
from typing import NamedTuple

from cexsearch.model.orders import Comparison, Group
from cexsearch.show import figures, layouts, orders, runs, text
from cexsearch.show.scenes import LETTER

#: In pixels: a line of a box, the space between boxes and between columns, and the margin.
LINE, GAP, SPAN, MARGIN = 16, 20, 84, 14
#: With more boxes than this in a column, they are set closer.
CROWDED, CLOSE_GAP = 12, 4
#: The most characters of an expression that are drawn, and the most gaps. The table has them all.
MAX_LETTERS, MAX_GAPS = 40, 30

ALONE = (
    '<p class="soft">Library names were compared with each other only to tell which are the nearest. Those that are '
    "incomparable with the expression are in the table alone.</p>"
)

#: The anchor of each pair's result.
Anchors = Mapping[tuple[str, str], str]
Step = tuple[Group, Group]


class Passing(NamedTuple):
    """Room in a column for a line that goes through it."""

    line: Step
    column: int


Thing = Group | Passing


class Box(NamedTuple):
    left: float
    right: float
    y: float
    height: float


def section(comparison: Comparison, anchors: Anchors) -> str:
    parts = [
        f"<h2>The order on {escape(orders.scope(comparison))}</h2>",
        '<p class="soft">Smaller is to the left, and the expressions in one box are equal. A solid line leads to the '
        "search that found no class against it, and its mark &lt; to a class on which the two differ. A dashed line "
        "joins two that are incomparable: each half leads to a class on which its end is the larger.</p>",
        ALONE if len(comparison.expressions) == 1 else "",
        f'<div class="wide order">{Diagram(comparison, anchors).svg()}</div>',
        _table(comparison, anchors),
    ]
    return f"<section>{''.join(parts)}</section>"


def _table(comparison: Comparison, anchors: Anchors) -> str:
    """A row for each two expressions that were compared."""
    asked = {(pair.left, pair.right) for pair in comparison.pairs}
    couples = [(a, b) for a, b in combinations(comparison.names, 2) if {(a, b), (b, a)} & asked]
    rows = (
        f"<tr><td><code>{escape(_short(a))}</code></td><td><b>{escape(_relation(comparison, a, b))}</b></td>"
        f"<td><code>{escape(_short(b))}</code></td>"
        f"{_cell(comparison, anchors, (a, b))}{_cell(comparison, anchors, (b, a))}</tr>"
        for a, b in sorted(couples, key=lambda couple: _relation(comparison, *couple))
    )
    head = "<tr><th>left</th><th></th><th>right</th><th>left &gt; right</th><th>right &gt; left</th></tr>"
    return f'<div class="wide"><table class="grid">{head}{"".join(rows)}</table></div>'


def _relation(comparison: Comparison, a: str, b: str) -> str:
    if comparison.at_most(a, b):
        return "=" if comparison.at_most(b, a) else "≤"
    if comparison.at_most(b, a):
        return "≥"
    return "incomparable" if (a, b) in comparison.incomparable else "?"


def _cell(comparison: Comparison, anchors: Anchors, sides: tuple[str, str]) -> str:
    if sides not in anchors:
        return "<td></td>"
    result = comparison[sides]
    detail = text.summary(result.witness) if result.witness else runs.noes(result)
    return f'<td class="{result.status}"><a href="#{anchors[sides]}"><b>{result.status}</b> {escape(detail)}</a></td>'


def _short(name: str) -> str:
    return name if len(name) <= MAX_LETTERS else name[: MAX_LETTERS - 1] + "…"


class Diagram:
    """Beside one expression, the library names that have no place in its order are left to the table."""

    def __init__(self, comparison: Comparison, anchors: Anchors) -> None:
        self._comparison, self._anchors = comparison, anchors
        in_steps = {group for step in comparison.steps for group in step}
        groups = [group for group in comparison.groups if group in in_steps or self._is_own(group)]
        self._column = _columns(groups, comparison.steps)
        gaps = [(g, h) for g, h in combinations(groups, 2) if (g[0], h[0]) in comparison.incomparable]
        self._gaps = [(g, h) if self._column[g] <= self._column[h] else (h, g) for g, h in gaps]
        if len(gaps) > MAX_GAPS:
            self._gaps = []
        self._routes = {line: self._route(line) for line in [*comparison.steps, *self._gaps]}
        self._boxes = self._laid_out()

    def _is_own(self, group: Group) -> bool:
        return group[0] in self._comparison.expressions

    def _route(self, line: Step) -> list[Thing]:
        low, high = line
        return [low, *(Passing(line, at) for at in range(self._column[low] + 1, self._column[high])), high]

    def _laid_out(self) -> dict[Thing, Box]:
        columns: list[list[Thing]] = [[] for _ in range(max(self._column.values()) + 1)]
        for group, at in self._column.items():
            columns[at].append(group)
        for route in self._routes.values():
            for thing in route:
                if isinstance(thing, Passing):
                    columns[thing.column].append(thing)
        place = layouts.untangled(
            columns, [link for route in self._routes.values() for link in pairwise(route)]
        )
        gaps = [CLOSE_GAP if len(column) > CROWDED else GAP for column in columns]
        heights = [
            sum(map(_height, column)) + gap * len(column) for column, gap in zip(columns, gaps, strict=True)
        ]
        boxes, left = {}, float(MARGIN)
        for column, gap, height in zip(columns, gaps, heights, strict=True):
            width, top = max(map(_width, column), default=0), MARGIN + (max(heights) - height) / 2
            for thing in sorted(column, key=place.__getitem__):
                boxes[thing] = Box(left, left + width, top + _height(thing) / 2, _height(thing))
                top += _height(thing) + gap
            left += width + SPAN
        return boxes

    def svg(self) -> str:
        parts = [part for gap in self._gaps for part in self._gap(gap)]
        parts += [self._step(step) for step in self._comparison.steps]
        parts += [self._mark(step) for step in self._comparison.steps]
        parts += [self._box(group) for group in self._column]
        width = max(box.right for box in self._boxes.values()) + SPAN
        height = max(box.y + box.height / 2 for box in self._boxes.values()) + MARGIN
        return figures.svg(width, height, "the order", parts, role="group")

    def _linked(self, sides: tuple[str, str], drawing: str) -> str:
        result = self._comparison[sides]
        words = escape(f"{result.query}: {result.status}, {runs.gist(result)}")
        return f'<a href="#{self._anchors[sides]}"><title>{words}</title>{drawing}</a>'

    def _pairs(self, left: Group, right: Group) -> list[tuple[str, str]]:
        return [sides for sides in product(left, right) if sides in self._anchors]

    def _pieces(self, line: Step) -> list["Curve"]:
        boxes = [self._boxes[thing] for thing in self._routes[line]]
        if boxes[0].left == boxes[-1].left:  # a bow beside the column
            start, end = complex(boxes[0].right, boxes[0].y), complex(boxes[-1].right, boxes[-1].y)
            reach = min(SPAN * 0.6, 14 + abs(end - start) / 4)
            return [Curve(start, start + reach, end + reach, end)]
        turns = [complex(x, box.y) for box in boxes for x in (box.left, box.right)][1:-1]
        return [Curve.between(start, end) for start, end in pairwise(turns)]

    def _step(self, step: Step) -> str:
        sides = next(sides for sides in self._pairs(*step) if self._comparison[sides].status == "none")
        return self._linked(sides, _path(self._pieces(step), "step"))

    def _mark(self, step: Step) -> str:
        """It says whether the two are known to differ."""
        low, high = step
        if not (against := self._pairs(high, low)):
            return ""
        sides = max(against, key=lambda sides: bool(self._comparison[sides].witness))
        at = self._pieces(step)[0].halves()[0].end
        kind, sign = ("found", "&lt;") if self._comparison[sides].witness else ("unknown", "?")
        circle = f'<circle class="{kind}" cx="{at.real:.0f}" cy="{at.imag:.0f}" r="7"/>'
        return self._linked(sides, f'{circle}<text x="{at.real:.0f}" y="{at.imag + 4:.0f}">{sign}</text>')

    def _gap(self, gap: Step) -> Iterator[str]:
        halves = [half for piece in self._pieces(gap) for half in piece.halves()]
        (a, *_), (b, *_) = gap
        yield self._linked((a, b), _path(halves[: len(halves) // 2], "gap"))
        yield self._linked((b, a), _path(halves[len(halves) // 2 :], "gap"))

    def _box(self, group: Group) -> str:
        box = self._boxes[group]
        top, middle = box.y - box.height / 2, (box.left + box.right) / 2
        is_subject = self._is_own(group) and len(self._comparison.expressions) == 1
        frame = (
            f'x="{box.left:.0f}" y="{top:.0f}" width="{box.right - box.left:.0f}" height="{box.height:.0f}"'
        )
        parts = [f'<rect class="{"point" if is_subject else "concept"}" {frame} rx="6"/>']
        for row, name in enumerate(group, 1):
            at = f'x="{middle:.0f}" y="{top + row * LINE - 1:.0f}"'
            if row > 1 and (sides := (name, group[0])) in self._anchors:
                parts.append(self._linked(sides, f"<text {at}>= {escape(_short(name))}</text>"))
            else:
                sign = "= " if row > 1 else ""
                parts.append(f"<text {at}><title>{escape(name)}</title>{sign}{escape(_short(name))}</text>")
        return "".join(parts)


def _columns(groups: list[Group], steps: list[Step]) -> dict[Group, int]:
    """Each group as far to the left as those below it allow, and then up against those above it."""
    column = dict.fromkeys(groups, 0)
    while late := [(low, high) for low, high in steps if column[high] <= column[low]]:
        for low, high in late:
            column[high] = max(column[high], column[low] + 1)
    for group in sorted(groups, key=column.__getitem__, reverse=True):
        if above := [column[high] for low, high in steps if low == group]:
            column[group] = min(above) - 1
    return column


def _height(thing: Thing) -> float:
    return 0 if isinstance(thing, Passing) else LINE * len(thing) + 6


def _width(thing: Thing) -> float:
    return 0 if isinstance(thing, Passing) else (max(len(_short(name)) for name in thing) + 4) * LETTER


class Curve(NamedTuple):
    """A cubic Bézier curve. A point is a complex number."""

    start: complex
    first: complex
    second: complex
    end: complex

    @staticmethod
    def between(start: complex, end: complex) -> "Curve":
        """Level at both ends."""
        reach = (end.real - start.real) / 2
        return Curve(start, start + reach, end - reach, end)

    def halves(self) -> tuple["Curve", "Curve"]:
        a, b, c = ((p + q) / 2 for p, q in pairwise(self))
        d, e = (a + b) / 2, (b + c) / 2
        return Curve(self.start, a, d, (d + e) / 2), Curve((d + e) / 2, e, c, self.end)


def _path(curves: list[Curve], kind: str) -> str:
    """A wider line that is not seen lies under it, to be easier to hit."""

    def written(*points: complex) -> str:
        return " ".join(f"{point.real:.0f},{point.imag:.0f}" for point in points)

    course = f"M{written(curves[0].start)}" + "".join(f"C{written(*curve[1:])}" for curve in curves)
    return f'<path class="reach" d="{course}"/><path class="{kind}" d="{course}"/>'
