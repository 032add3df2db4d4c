"""Stars on few points, by going through all the traces, each held as one bit for each pattern."""

from cexsearch.measure.table import Table, pack, top


def widest(table: Table, above: int, hollow: bool, positive: bool) -> list[int]:
    """The labels of the centre of a largest star, if it has more than `above` points."""
    # zero[k][p]: the patterns on k points with a 0 in place p
    zero: list[list[int]] = [[]]
    for k in range(table.n):
        zero.append([*(z | z << (1 << k) for z in zero[k]), (1 << (1 << k)) - 1])
    best: list[int] = []

    def visit(trace: int, points: list[int], droppable: int) -> None:
        nonlocal best, above
        k = len(points)
        if positive:
            ones = (1 << k) - 1
            centres = (trace >> ones and all(trace >> (ones ^ 1 << p) & 1 for p in range(k))) << ones
        else:
            centres = ~trace if hollow else trace
            for p, z in enumerate(zero[k]):
                centres &= (trace & z) << (1 << p) | trace >> (1 << p) & z
                if not centres:
                    break
        if centres:
            best, above = [j if top(centres) >> p & 1 else table.n + j for p, j in enumerate(points)], k
        for p in reversed(range(droppable)):
            if k - 1 > above:  # drop the point in place p, and move the last one there
                merged, half = (trace | trace >> (1 << p)) & zero[k][p], 1 << (k - 1)
                smaller = merged & zero[k][-1] | merged >> half << (1 << p)
                visit(smaller, [*points[:p], points[-1], *points[p + 1 :]][:-1], p)

    if table.n > above:
        visit(pack(table.rows, 1 << table.n), list(range(table.n)), table.n)
    return best
