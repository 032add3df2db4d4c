"""The trees that are drawn: at each inner node a point, and two of its labels."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from cexsearch.measure.littlestone import ldim
from cexsearch.model.words import FiniteClass, Word, WordClass


class Fork(NamedTuple):
    """An inner node. A leaf is `None`."""

    point: int
    branches: dict[int, Fork | None]


def of_tree(tree: Any) -> Fork | None:
    """From `[point, if_0, if_1]`, as a certificate has it."""
    if tree is None:
        return None
    point, if_0, if_1 = tree
    return Fork(point, {0: of_tree(if_0), 1: of_tree(if_1)})


def deepest(H: FiniteClass) -> Fork | None:
    """A full tree, as deep as any, whose every leaf is reached by a word."""
    if not isinstance(H, WordClass):
        return of_tree(ldim(H).certificate["tree"])

    @cache
    def trees(V: tuple[Word, ...], depth: int) -> list[Fork | None]:
        """One tree of this depth that V shatters, or none."""
        if depth == 0:
            return [None]
        for x in range(H.points):
            parts: dict[int, list[Word]] = {}
            for word in V:
                if (label := word[x]) is not None:
                    parts.setdefault(label, []).append(word)
            large = [label for label in sorted(parts) if len(parts[label]) >= 2 ** (depth - 1)]
            branches: dict[int, Fork | None] = {}
            for label in large if len(large) > 1 else ():
                for child in trees(tuple(parts[label]), depth - 1):
                    branches[label] = child
                if len(branches) == 2:
                    return [Fork(x, branches)]
        return []

    depth = 0
    while trees(H.words, depth + 1):
        depth += 1
    return trees(H.words, depth)[0]
