"""Binary trees of points, as `ldim` and `shatters_tree` use them."""

from __future__ import annotations

from typing import NamedTuple


class Tree(NamedTuple):
    """An inner node. A leaf is `None`."""

    point: int
    if_0: Tree | None
    if_1: Tree | None


Path = tuple[tuple[int, bool], ...]


def paths(tree: Tree | None) -> list[Path]:
    """For each leaf, from left to right, the (point, label) pairs that lead to it."""
    if tree is None:
        return [()]
    branches = ((False, tree.if_0), (True, tree.if_1))
    return [((tree.point, label), *rest) for label, child in branches for rest in paths(child)]
