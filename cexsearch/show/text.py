"""Classes and results, for a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from cexsearch.model.family import Family
from cexsearch.model.reasons import explain_choices, text_of
from cexsearch.model.results import Analysis, Result
from cexsearch.model.words import FiniteClass, Kind, WordClass, word_text
from cexsearch.show import structure

#: The most that is drawn of a class.
MAX_ROWS, MAX_COLUMNS = 128, 80


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def on_points(counts: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(counts), lambda pair: pair[1] - pair[0])]
    text = ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return "on 1 point" if text == "1" else f"on {text} points"


def printable(text: str) -> str:
    """Text from a file, without the control characters that would steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def label_text(label: int | None) -> str:
    return "*" if label is None else str(label)


def with_labels(kind: Kind) -> str:
    """What follows "on 3 points" where the classes are not binary."""
    if kind.is_binary:
        return ""
    return f" with {plural(kind.labels, 'label')}{', partial' if kind.partial else ''}"


def summary(H: FiniteClass | Family) -> str:
    if isinstance(H, Family):
        return "an infinite class"
    merged = f" ({plural(H.merged, 'repeated row')} merged)" if H.merged else ""
    if isinstance(H, WordClass):
        return f"{plural(len(H), 'word')} on {plural(H.points, 'point')}{with_labels(H.kind)}{merged}"
    return f"{plural(len(H), 'concept')} on {plural(H.points, 'point')}{merged}"


def picture(H: FiniteClass | Family, rows: int = MAX_ROWS) -> str:
    """A finite class as a matrix, with each row also as a set, or as a tuple."""
    if isinstance(H, Family):
        from cexsearch.show import families

        return f"{H}\n\n{families.picture(H)}"
    if H.points > MAX_COLUMNS:
        return ""
    if isinstance(H, WordClass):
        largest, values = H.labels - 1, [list(map(label_text, word)) for word in H.words[:rows]]
        sets = ["", *map(word_text, H.words[:rows])] if H.points <= 12 else [""] * (len(values) + 1)
    else:
        largest, values = 1, [["1" if x in h else "0" for x in range(H.points)] for h in H.concepts[:rows]]
        sets = ["", *map(text_of, H.concepts[:rows])]
    width = len(str(max(H.points - 1, largest))) if H.points <= 24 or largest > 9 else 0
    header = [str(x) if width else str(x % 10) for x in range(H.points)]
    cells = [header, *values]
    names = ["", *H.concept_names[:rows]] if H.concept_names else [""] * len(cells)
    lines = [
        f"{name.ljust(max(map(len, names)))}  {(' ' if width else '').join(c.rjust(width) for c in row)}   {h}".rstrip()
        for name, row, h in zip(names, cells, sets, strict=True)
    ]
    if len(H) > rows:
        lines.append(f"  ... and {len(H) - rows:,} more")
    if H.point_names:
        lines.append("  points: " + ", ".join(f"{x} = {name}" for x, name in enumerate(H.point_names)))
    return "\n".join(lines)


def headline(result: Result) -> str:
    if result.witness and result.claim:
        return f"found: a counterexample, {summary(result.witness)}"
    if result.witness:
        return f"found: {summary(result.witness)}"
    if result.status == "unknown":
        return f"unknown: {result.cause}"
    where = []
    if result.none_on:
        where.append(on_points(result.none_on) + with_labels(result.kind))
    if "families" in result.scope:
        where.append(f"among the families {result.scope['families']}")
    return f"none: no {'counterexample' if result.claim else 'witness'} {', or '.join(where)}"


def objective_scope(result: Result) -> str:
    """An objective is pursued on the witness's number of points alone, whatever the scope of the search."""
    if not isinstance(result.witness, FiniteClass):
        return "on no stated number of points"
    searched = result.witness.points
    left_out = [n for n in result.scope.get("points", []) if n > searched]
    if left_out:
        return f"{on_points([searched])} (not searched {on_points(left_out)})"
    return on_points([searched])


def trusted(item: Result | Analysis) -> list[str]:
    return [f"rests on: {sentence}" for sentence in item.rests_on]


def facts(result: Result) -> list[str]:
    """What else was settled, one line each."""
    lines = []
    if result.none_on and result.status != "none":
        lines.append(f"none {on_points(result.none_on)}{'' if result.witness else with_labels(result.kind)}")
    if result.every_size:
        lines.append(f"none on any number of points, as {result.argument}")
    if result.left_open:
        lines.append(f"left open {on_points(result.left_open)}: {result.cause}")
    if (atoms := result.scope.get("atoms_searched")) and result.status != "none":
        lines.append(f"no family of the grammar with up to {plural(atoms, 'atom')}")
    if goal := result.objective:
        best = {"minimize": "least", "maximize": "greatest"}.get(goal.sense, "best")
        if goal.optimal:
            verdict = f"the {best} possible {objective_scope(result)}"
        else:
            side = "at least" if goal.sense == "minimize" else "at most"
            bound = "" if goal.bound is None else f", which is {side} {text_of(goal.bound)}"
            verdict = f"not shown to be the {best} {objective_scope(result)}{bound}: {result.cause}"
        lines.append(f"{goal.expression} = {text_of(goal.value)}, {verdict}")
    if result.proof == "checked":
        lines.append("proof: checked")
    lines += trusted(result)
    return lines


def _values(
    values: dict[str, Any], reasons: dict[str, str], unchecked: Sequence[str] = (), brief: bool = False
) -> str:
    lines = []
    for label, value in values.items():
        first, _, rest = reasons.get(label, "").partition("\n")
        line = f"{label} = {text_of(value)}"
        if label in unchecked:
            line += " (by the solver alone)"
        if brief:
            lines.append(line if not first or rest or len(first) > 120 else f"{line:28} {first}")
        else:
            lines.append(f"{line}: {first}" if first else line)
            if rest:
                lines.append(textwrap.indent(rest, "    "))
    return "\n".join(lines)


def _class_with_structure(H: FiniteClass | Family, found: dict[str, Any], rows: int) -> list[str]:
    matrix = "" if structure.stands_for_the_matrix(H, found) else picture(H, rows)
    return [matrix, "\n".join(structure.lines(H, found))]


def describe(item: Any) -> str:
    if isinstance(item, Analysis):
        many = len(item.values) + len(item.left_out) > 10
        left_out = f"left out, as they take longer (name them to wait): {', '.join(item.left_out)}"
        parts = [
            summary(item.subject),
            *_class_with_structure(item.subject, item.structure, 24),
            _values(
                item.values,
                item.reasons,
                item.unchecked,
                brief=many and isinstance(item.subject, FiniteClass),
            ),
            "\n".join(trusted(item)),
            textwrap.fill(left_out, 100) if item.left_out else "",
            f"stopped: {item.cause}" if item.cause else "",
        ]
    else:
        parts = [
            "\n".join([headline(item), *facts(item)]),
            "\n".join(textwrap.fill(note, 100) for note in item.notes),
            *(_class_with_structure(item.witness, item.structure, MAX_ROWS) if item.witness else ()),
            f"chosen:\n{textwrap.indent(explain_choices(item.choices), '  ')}" if item.choices else "",
            _values(item.values, item.reasons),
        ]
    return printable("\n\n".join(filter(None, parts)))
