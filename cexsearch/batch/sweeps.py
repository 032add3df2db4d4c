"""A question's sweep: its combinations, and the places where their values may be used."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.language import entries
from cexsearch.language.coercion import expect
from cexsearch.language.context import Context
from cexsearch.language.operators.calls import Call
from cexsearch.language.parse import parse
from cexsearch.language.types import NUMBER
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.findings import Number

MAX_SEARCHES = 10_000
#: Sweeping one of these sets the option, not a name.
OPTIONS = ("points", "seed")


def axes(sweep: dict[str, Any]) -> dict[str, list[Any]]:
    """The values of each name, from a list or from "A..B"."""
    return {name: _axis(name, values) for name, values in sweep.items()}


def _axis(name: str, values: Any) -> list[Any]:
    if isinstance(values, str) and (
        ends := re.fullmatch(r"\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*", values)
    ):
        check_total(len(span := range(int(ends[1]), int(ends[2]) + 1)))
        values = list(span)
    if not (isinstance(values, list) and values and all(isinstance(v, int | float | str) for v in values)):
        raise InputError(
            f'the sweep of `{name}` must be a list such as [1, 2, "1/3"] or a range such as "1..5", not {values!r:.40}'
        )
    return values


def count(axes: dict[str, list[Any]]) -> int:
    return math.prod(map(len, axes.values()))


def check_total(searches: int) -> None:
    if searches > MAX_SEARCHES:
        raise InputError(
            f"{searches:,} searches are past the limit of {MAX_SEARCHES:,} for a file; sweep fewer"
        )


def combinations(axes: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))


def text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def label(name: str, values: dict[str, Any]) -> str:
    return " ".join([name, *(f"{key}={text(value)}" for key, value in values.items())])


def names(values: dict[str, Any], keys: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The definitions and parameters of one combination. A value that is not a number is an expression."""
    define, params = (
        {k: v for k, v in keys[table].items() if k not in values} for table in ("define", "params")
    )
    for name, value in values.items():
        if name not in OPTIONS:
            is_expression = isinstance(value, str) and not re.fullmatch(r"[-\d./ ]+", value)
            (define if is_expression else params)[name] = value
    # A bare number under [define] is as good as one in quotes.
    define = {name: str(v) if isinstance(v, int | float) else v for name, v in define.items()}
    Context(define, params)  # which refuses bad names and values, used or not
    return define, params


def number(key: str, value: Any, params: dict[str, Any]) -> Number:
    """The value of arithmetic in the parameters, such as "2 * d + 1"."""
    try:
        node = expect(parse(str(value).strip(), Context({}, params)), NUMBER)
        if node.free or any(isinstance(part, Call) for part in node.walk()):
            raise InputError("it may use numbers, parameters and sweep values, but nothing about a class")
        exact: Number = Checker(Certificates({}), lambda *_: None).value(node, ConceptClass([()]))
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    return exact


def kind(
    keys: Mapping[str, Any], values: dict[str, Any], params: dict[str, Any], used: set[str]
) -> dict[str, Any]:
    """`labels` and `partial` for one combination. `used` is the question's words that it does not define."""
    labels, partial = keys.get("labels"), keys.get("partial", False)
    if "partial" in values and "partial" not in used:
        partial = {"true": True, "false": False}.get(text(values["partial"]), values["partial"])
    if "labels" in values:
        # A question about binary classes may have a number of its own by that name.
        for_words = {"Y", *entries.word_names()} - {*entries.names(), *params}
        is_named = "labels" in used or "labels" in str(keys.get("points"))
        if not is_named or labels is not None or partial or used & for_words:
            labels = values["labels"]
    if isinstance(labels, str):
        exact = number("labels", labels, params)
        labels = int(exact) if exact == int(exact) else labels
    return {"labels": labels, "partial": partial}


def points(value: Any, params: dict[str, Any]) -> Any:
    """`points`, with the parameters put in."""
    if value == "any" and value not in params:
        return value
    if isinstance(value, str) and re.search(r"[^\W\d]", value) and value.count("..") <= 1:
        return "..".join(str(number("points", end, params)) for end in value.split(".."))
    return value
