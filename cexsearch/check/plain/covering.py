"""How thinly a mixture of nonempty sets can cover the points."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from cexsearch.model.classes import Concept


class Mixture(NamedTuple):
    """Under `chances` no point is covered with a chance above `mass`. That is the least possible, since
    `weights` sum to 1 and every set weighs at least `mass`."""

    mass: Fraction
    chances: dict[Concept, Fraction]
    weights: dict[int, Fraction]


def thinnest_mixture(sets: Sequence[Concept]) -> Mixture:
    """Maximise the total amount of the sets, with at most 1 on each point: the simplex method, by Bland's
    rule, in whole numbers over the common denominator `scale`."""
    points = sorted(frozenset().union(*sets))
    rows = [[*(int(x in s) for s in sets), *(int(x == y) for y in points), 1] for x in points]
    cost = [-1] * len(sets) + [0] * (len(points) + 1)
    basis, scale = [len(sets) + i for i in range(len(points))], 1
    while (j := next((j for j, c in enumerate(cost) if c < 0), None)) is not None:
        _, _, i = min((Fraction(row[-1], row[j]), basis[i], i) for i, row in enumerate(rows) if row[j] > 0)
        pivot = rows[i]
        *rows, cost = (
            row
            if row is pivot
            else [(a * pivot[j] - row[j] * b) // scale for a, b in zip(row, pivot, strict=True)]
            for row in (*rows, cost)
        )
        basis[i], scale = j, pivot[j]
    total = cost[-1]
    chances = {
        sets[j]: Fraction(row[-1], total)
        for j, row in zip(basis, rows, strict=True)
        if j < len(sets) and row[-1]
    }
    weights = {x: Fraction(w, total) for x, w in zip(points, cost[len(sets) : -1], strict=True) if w}
    return Mixture(Fraction(scale, total), chances, weights)


def thin_list(sets: Sequence[Concept], length: int, cap: int) -> Counter[Concept] | None:
    """A list of `length` of the sets, repeats allowed, that covers no point more than `cap` times."""
    points = sorted(frozenset().union(*sets))

    @cache
    def fill(first: int, length: int, room: tuple[int, ...]) -> Counter[Concept] | None:
        """The same from `sets[first:]`, with its own cap for each point."""
        if length == 0:
            return Counter()
        if (
            sum(r * mixture.weights.get(x, 0) for x, r in zip(points, room, strict=True))
            < length * mixture.mass
        ):
            return None
        for i in range(first, len(sets)):
            for copies in range(
                min(length, *(r for x, r in zip(points, room, strict=True) if x in sets[i])), 0, -1
            ):
                less = tuple(r - copies * (x in sets[i]) for x, r in zip(points, room, strict=True))
                if (rest := fill(i + 1, length - copies, less)) is not None:
                    return rest + Counter({sets[i]: copies})
        return None

    mixture = thinnest_mixture(sets)
    # Rounding the mixture down and filling up usually works. If it does not, try everything.
    for start in (Counter({s: int(p * length) for s, p in mixture.chances.items()}), Counter[Concept]()):
        room = tuple(cap - sum(copies for s, copies in start.items() if x in s) for x in points)
        if min(room) >= 0 and (rest := fill(0, length - start.total(), room)) is not None:
            return start + rest
    return None
