"""Where the nodes of a graph go."""

import cmath
from itertools import combinations, product
from statistics import fmean
from typing import TypeVar

Node = TypeVar("Node")

#: How often each node is moved by its springs.
ROUNDS = 40
#: Among more edges than this, there is no room to keep the boxes off them.
MAX_AVOIDED = 100


def untangled(levels: list[list[Node]], edges: list[tuple[Node, Node]]) -> dict[Node, float]:
    """Each node's place from the middle of its level, moved towards its neighbours' so that few edges cross."""
    place = {h: i - (len(level) - 1) / 2 for level in levels for i, h in enumerate(level)}
    near = {h: [g for edge in edges if h in edge for g in edge if g != h] or [h] for h in place}
    for level in [*levels, *reversed(levels)] * 4:
        order = sorted(level, key=lambda h: fmean(place[g] for g in near[h]))
        place |= {h: i - (len(level) - 1) / 2 for i, h in enumerate(order)}
    return place


def by_springs(nodes: int, edges: list[tuple[int, int]]) -> list[complex]:
    """Places whose distances are near those in the graph, by stress majorization from a circle."""
    near: list[list[int]] = [[] for _ in range(nodes)]
    for a, b in edges:
        near[a].append(b)
        near[b].append(a)
    steps = [_steps_from(a, near) for a in range(nodes)]
    apart = 1 + max(max(row.values()) for row in steps)  # of two nodes with no path between them
    at = [0j] * nodes
    for turn, a in enumerate(_depth_first(near)):
        at[a] = cmath.rect(apart / 2, cmath.tau * turn / nodes)
    for a in [*range(nodes)] * ROUNDS:
        pull, weight = 0j, 0.0
        for b in range(nodes):
            if away := at[a] - at[b]:
                length = steps[a].get(b, apart)
                pull += (at[b] + length * away / abs(away)) / length**2
                weight += 1 / length**2
        at[a] = pull / weight if weight else at[a]
    return at


def _steps_from(start: int, near: list[list[int]]) -> dict[int, int]:
    steps, queue = {start: 0}, [start]
    for a in queue:
        for b in near[a]:
            if b not in steps:
                steps[b] = steps[a] + 1
                queue.append(b)
    return steps


def _depth_first(near: list[list[int]]) -> list[int]:
    seen, stack = dict[int, None](), list(reversed(range(len(near))))
    while stack:
        if (a := stack.pop()) not in seen:
            seen[a] = None
            stack += near[a]
    return list(seen)


def parted(at: list[complex], sizes: list[complex], edges: list[tuple[int, int]]) -> list[complex]:
    """The places, with boxes of these sizes pushed off each other, and off the edges that are not theirs."""
    at = list(at)
    for _ in range(ROUNDS):
        before = list(at)
        for a, b in combinations(range(len(at)), 2):
            push = _way_out(at[a] - at[b], (sizes[a] + sizes[b]) / 2) / 2
            at[a], at[b] = at[a] + push, at[b] - push
        for (start, end), a in product(edges if len(edges) <= MAX_AVOIDED else (), range(len(at))):
            course = at[end] - at[start]
            if a not in (start, end) and course and 0 < (along := ((at[a] - at[start]) / course).real) < 1:
                push = _way_out(at[a] - at[start] - along * course, sizes[a] / 2) / 2
                at[a], at[start], at[end] = at[a] + push, at[start] - push / 2, at[end] - push / 2
        if at == before:
            break
    return at


def _way_out(away: complex, room: complex) -> complex:
    """The step straight outwards that takes a point out of a rectangle about 0, whose corner is `room`."""
    away = away or 1j
    inside = max(abs(away.real) / room.real, abs(away.imag) / room.imag)
    return away * (1.1 / inside - 1) if inside < 1 else 0
