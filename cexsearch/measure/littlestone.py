"""The Littlestone dimension."""

from cexsearch.measure.table import Table, top
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.model.trees import Tree

Shattered = tuple[Tree | None, list[Concept]]  # a tree, and a concept for each leaf


def ldim(H: ConceptClass) -> Finding:
    table = Table(H)
    known: dict[tuple[int, int], Shattered | None] = {}

    def grow(V: int, depth: int, splits: dict[int, int]) -> Shattered | None:
        """`splits` maps columns to their points, and has all that split V."""
        if depth == 0:
            return None, [H.concepts[top(V)]]
        if (V, depth) not in known:
            known[V, depth] = None
            size = V.bit_count()
            splits = {side: x for column, x in splits.items() if 0 != (side := column & V) != V}
            even = sorted((abs(size - 2 * side.bit_count()), x, side) for side, x in splits.items())
            for excess, x, side in even:
                if size - excess < 1 << depth:
                    break
                small = min(side, V ^ side, key=int.bit_count)
                if (a := grow(small, depth - 1, splits)) and (b := grow(V ^ small, depth - 1, splits)):
                    if_0, if_1 = (b, a) if small == side else (a, b)
                    known[V, depth] = Tree(x, if_0[0], if_1[0]), if_0[1] + if_1[1]
                    break
        return known[V, depth]

    depth, splits = 0, dict(zip(table.columns, table.points, strict=True))
    best: Shattered = None, [H.concepts[0]]
    while deeper := grow(table.all_concepts, depth + 1, splits):
        best, depth = deeper, depth + 1
    return Finding(depth, "this tree is shattered", tree=best[0], leaves=best[1])
