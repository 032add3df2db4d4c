"""A comparison, for a terminal and a notebook."""

import ast
import textwrap
from collections.abc import Iterator
from html import escape

from cexsearch.language.source import Source
from cexsearch.model.orders import TRANSITIVITY, Comparison, Group
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass
from cexsearch.show import text

WIDTH, INDENT = 100, 17
#: One expression alone that is longer than this is called "it", after its first mention.
MAX_REPEATED = 24
#: A witness with more concepts than this is only summed up.
MAX_CONCEPTS = 32
#: The most sentences of `rests_on` that are printed.
MAX_TRUSTED = 3
#: Holds an expression together while lines are wrapped.
UNBROKEN = "\N{NO-BREAK SPACE}"
#: The expressions that need no brackets beside a `>`.
BINDS_TIGHTLY = (ast.Name, ast.Constant, ast.Call, ast.BinOp, ast.Subscript)


def exceeding(left: str, right: str) -> str:
    """The query `left > right`."""
    return " > ".join(
        side if isinstance(Source(side).tree, BINDS_TIGHTLY) else f"({side})" for side in (left, right)
    )


def scope(comparison: Comparison) -> str:
    where = f" where {comparison.where}" if comparison.where else ""
    return f"the classes {text.on_points(comparison.points)}{text.with_labels(comparison.kind)}{where}"


def _listed(label: str, names: list[str]) -> Iterator[str]:
    if names:
        words = ", ".join(name.replace(" ", UNBROKEN) for name in names)
        first, rest = f"  {label}:".ljust(INDENT), " " * INDENT
        for line in textwrap.wrap(
            words, WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False
        ):
            yield line.replace(UNBROKEN, " ")


def _place(comparison: Comparison, group: Group) -> Iterator[str]:
    place = comparison.place(group[0])
    yield group[0]
    yield from _listed("equals", place.equals)
    yield from _listed("nearest above", place.nearest_above)
    yield from _listed("nearest below", place.nearest_below)
    if len(comparison.expressions) == 1:
        yield from _listed("also above", [name for name in place.above if name not in place.nearest_above])
        yield from _listed("also below", [name for name in place.below if name not in place.nearest_below])
    if not (place.equals or place.above or place.below):
        yield "  nothing is shown to equal it, or to lie above or below it"


def _witness(result: Result) -> str:
    H = result.witness
    assert isinstance(H, FiniteClass)
    shown = f"{H} {text.on_points([H.points])}" if len(H) <= MAX_CONCEPTS else text.summary(H)
    return f"{shown} (open {text.on_points(result.left_open)})" if result.left_open else shown


def _query(comparison: Comparison, *sides: str) -> str:
    is_long = len(comparison.expressions) == 1 and len(comparison.expressions[0]) > MAX_REPEATED
    return exceeding(*("it" if is_long and side in comparison.expressions else side for side in sides))


def _incomparable(comparison: Comparison) -> Iterator[str]:
    """One pair stands for all those between two groups."""
    firsts = {group[0] for group in comparison.groups}
    is_alone = len(comparison.expressions) == 1
    for a, b in comparison.incomparable:
        if is_alone or {a, b} <= firsts:
            yield f"  {_query(comparison, a, b)}: {_witness(comparison[a, b])}"
            yield f"  {_query(comparison, b, a)}: {_witness(comparison[b, a])}"


def _open(comparison: Comparison) -> Iterator[str]:
    for left, right, result in comparison.pairs:
        if not result.settled:
            known = [f"none {text.on_points(result.none_on)}"] if result.none_on else []
            known += [_witness(result)] if result.witness else []
            yield f"  {_query(comparison, left, right)}: {'; '.join([*known, str(result.cause).splitlines()[0]])}"


def _summary(comparison: Comparison) -> Iterator[str]:
    statuses = [pair.result.status for pair in comparison.pairs]
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in ("found", "none", "unknown"))
    yield f"{text.plural(len(statuses), 'pair')}: {counts}"
    if comparison.where and set(statuses) == {"none"}:
        yield "no class was found, so it may be that none satisfies the condition; `find` tells"
    noes = [result for result in comparison.results.values() if result.none_on]
    if noes and all(result.proof == "checked" for result in noes):
        yield "proof: checked"
    sentences = dict.fromkeys(sentence for result in noes for sentence in result.rests_on)
    trusted = [sentence for sentence in sentences if not sentence.startswith(TRANSITIVITY)]
    if len(trusted) > MAX_TRUSTED + 1:
        trusted[MAX_TRUSTED:] = [
            f"{len(trusted) - MAX_TRUSTED} more things, which --json and --out give for each pair"
        ]
    if any(sentence.startswith(TRANSITIVITY) for sentence in sentences):
        trusted.append(f"{TRANSITIVITY}, by which some pairs follow from others")
    yield from (f"rests on: {sentence}" for sentence in trusted)
    yield from comparison.notes


def describe(comparison: Comparison) -> str:
    own = (group for group in comparison.groups if group[0] in comparison.expressions)
    parts = [[f"on all {scope(comparison)}:"], [line for group in own for line in _place(comparison, group)]]
    if incomparable := list(_incomparable(comparison)):
        parts.append(["incomparable, with the smallest witness each way:", *incomparable])
    if unsettled := list(_open(comparison)):
        parts.append(["left unknown:", *unsettled])
    parts.append(list(_summary(comparison)))
    return text.printable("\n\n".join(map("\n".join, parts)))


def html(comparison: Comparison) -> str:
    return f"<pre>{escape(describe(comparison))}</pre>"
