"""A survey of learners, for a terminal."""

import textwrap
from typing import Any

from cexsearch.model.reasons import text_of
from cexsearch.show.text import printable, summary

ANSWERS = {True: "yes", False: "no", None: "unknown"}
BARS = "▁▂▃▄▅▆▇█"


def merged(curves: dict[str, list[float]]) -> dict[str, list[float]]:
    """Curves that coincide, as one with all their names."""
    names: dict[tuple[float, ...], list[str]] = {}
    for name, curve in curves.items():
        names.setdefault(tuple(curve), []).append(name)
    return {", ".join(group): list(curve) for curve, group in names.items()}


def describe(survey: Any) -> str:
    lines = [f"proper learners from positive examples, for {summary(survey.subject)}", ""]
    before = ""
    for kind, exists in survey.learners.items():
        why = survey.verdicts[kind].why if kind in survey.verdicts else "not reached"
        fact, _, reason = why.partition(": ")
        why, before = f"{fact}, as above" if reason and before.endswith(reason) else why, why
        head = f"{kind:15}{ANSWERS[exists]:9}"
        lines.append(textwrap.fill(why, 110, initial_indent=head, subsequent_indent=" " * len(head)))
    if survey.curves:
        lines += ["", *_experiment(survey), "", *_table(survey)]
    remarks = list(survey.notes)
    if survey.cause:
        remarks.append(f"stopped: {survey.cause}")
    if remarks:
        lines += ["", *remarks]
    return printable("\n".join(lines))


def _experiment(survey: Any) -> list[str]:
    positives = frozenset(x for x in survey.distribution if x in survey.target)
    others = len(survey.distribution) - len(positives)
    examples = f"examples from {text_of(positives)}"
    if others:
        examples += f"; half the mass is on negative points ({others})"
    return [
        f"target {text_of(survey.target)}",
        examples,
        f"mean error over {survey.trials} samples of each size, seed {survey.seed}",
    ]


def _table(survey: Any) -> list[str]:
    top = max(map(max, survey.curves.values())) or 1
    lines = [f"{'examples':16}" + "".join(f"{n:7}" for n in survey.sizes)]
    for name, curve in survey.curves.items():
        bars = "".join(BARS[round(7 * error / top)] for error in curve)
        lines.append(f"{name:16}" + "".join(f"{error:7.3f}" for error in curve) + f"   {bars}")
    return lines
