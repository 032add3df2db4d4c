"""The options that several calls share, checked and put in one form."""

import re
import sys
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from cexsearch.model.classes import mask_of
from cexsearch.model.errors import InputError
from cexsearch.model.words import MAX_WORDS, Kind
from cexsearch.search.problem import Group

MAX_SEARCH_POINTS = 256
MAX_JOBS = 1024
#: By default a search goes up to this many points, or as far as there are no more than this many words.
DEFAULT_POINTS, DEFAULT_WORDS = 6, 1_000

#: A count, "A..B", a range, the pair (A, B), or a list of counts. `find` and `refute` also take "any".
Points = int | str | Sequence[int]


def whole(name: str, value: Any, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {str(value)[:40]}")
    return int(value)


def default_points(kind: Kind) -> range:
    """Two points as well, wherever a search can hold them."""
    least = 2 if kind.word_count(2) <= MAX_WORDS else 1
    return range(
        1, max(least, *(n for n in range(DEFAULT_POINTS + 1) if kind.word_count(n) <= DEFAULT_WORDS)) + 1
    )


def point_counts(points: Any) -> list[int]:
    if isinstance(points, str):
        if not (match := re.fullmatch(r"\s*(\d{1,20})\s*(?:\.\.\s*(\d{1,20})\s*)?", points)):
            raise InputError(
                f"points must be a number such as 5, or a range such as 1..5, not {points[:40]!r}"
            )
        points = int(match[1]), int(match[2] or match[1])
    if isinstance(points, tuple) and len(points) == 2:
        points = range(
            whole("points", points[0], 1, MAX_SEARCH_POINTS),
            whole("points", points[1], 1, MAX_SEARCH_POINTS) + 1,
        )
    counts = sorted(
        {
            whole("points", n, 1, MAX_SEARCH_POINTS)
            for n in (points if isinstance(points, Sequence) else [points])
        }
    )
    if not counts:
        raise InputError("the range of points is empty; write the smaller number first, as in 1..5")
    return counts


def one_count(points: Any) -> int:
    if len(counts := point_counts(points)) > 1:
        raise InputError("this takes one number of points, not a range")
    return counts[0]


def seconds(timeout: Any) -> float | None:
    if timeout is not None and (
        isinstance(timeout, bool)
        or not isinstance(timeout, Real)
        or timeout <= 0
        or not timeout <= sys.float_info.max
    ):
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r:.40}")
    return None if timeout is None else float(timeout)


def job_count(jobs: Any) -> int | None:
    return None if jobs is None else whole("jobs", jobs, 1, MAX_JOBS)


def group_on(text: str | None, n: int) -> Group:
    """Generators such as "(0 1 2)(3 4); rotate flip all; flip 0 1". Empty if they need more than n points."""
    generators = []
    for part in [] if text is None else str(text).split(";"):
        match = re.fullmatch(
            r"\s*(rotate|reflect|(?:\([\d\s,]+\)\s*)*)\s*(?:flip\s+(all|[\d\s,]+?))?\s*", part
        )
        if not match or not part.strip() or re.search(r"\d{4}", part):
            raise InputError(
                f"cannot read the generator {part.strip()[:40]!r}; write cycles such as `(0 1 2)(3 4)`, `rotate` or"
                " `reflect`, then perhaps `flip 0 1` or `flip all`, with `;` between generators"
            )
        cycles = [_numbers(cycle) for cycle in re.findall(r"\((.*?)\)", match[1])]
        cycles += {"rotate": [list(range(n))], "reflect": [[x, n - 1 - x] for x in range(n // 2)]}.get(
            match[1], []
        )
        images = {x: y for cycle in cycles for x, y in zip(cycle, cycle[1:] + cycle[:1], strict=True)}
        if len(images) < sum(map(len, cycles)):
            raise InputError(f"a point comes twice in the cycles {match[1].strip()}")
        flipped = set(range(n) if match[2] == "all" else _numbers(match[2] or ""))
        if max([0, *images, *flipped]) >= n:
            return ()
        generators.append((tuple(images.get(x, x) for x in range(n)), mask_of(flipped)))
    return tuple(generators)


def _numbers(text: str) -> list[int]:
    return [int(word) for word in re.findall(r"\d+", text)]
