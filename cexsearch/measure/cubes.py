"""The one-inclusion graph and its subcubes, in time that follows the number of ones."""

from collections import defaultdict
from contextlib import suppress
from random import Random

from cexsearch.model.classes import ConceptClass
from cexsearch.model.findings import Finding


def neighbours(H: ConceptClass) -> list[dict[int, int]]:
    """For each concept, the position of its neighbour across each point that has one."""
    random = Random(0)
    code = [random.getrandbits(60) for _ in range(H.points)]
    sums = [sum(map(code.__getitem__, h)) for h in H]
    by_sum = defaultdict(list)
    for i, total in enumerate(sums):
        by_sum[total].append(i)
    across: list[dict[int, int]] = [{} for _ in H]
    for i, h in enumerate(H):
        for x in h:
            for j in by_sum.get(sums[i] - code[x], ()):
                if H.concepts[j] == h - {x}:
                    across[i][x], across[j][x] = j, i
    return across


def ample(H: ConceptClass) -> Finding:
    """A class is ample exactly when `size` sets are the directions of a subcube (Bollobás and Radcliffe)."""
    across = neighbours(H)
    count = 0
    # For each set of directions, the top concepts of its subcubes, and its largest point.
    stack = [(set(range(len(H))), -1)]
    while stack:
        tops, last = stack.pop()
        larger = defaultdict(set)
        for i in tops:
            for x, j in across[i].items():
                if x > last and j < i and j in tops:
                    larger[x].add(i)
        count += 1
        stack += [(part, x) for x, part in larger.items()]
    if count < len(H):
        return Finding(False, "more sets are shattered than there are concepts")
    return Finding(True, "{count} sets are shattered", count=count)


def corners(H: ConceptClass) -> Finding:
    across = neighbours(H)
    found: set[int] = set()
    for i in range(len(H)):
        if i not in found:
            with suppress(KeyError):  # its edges span no subcube
                cube = [i]
                for x in across[i]:
                    cube += [across[j][x] for j in cube]
                found.update(j for j in cube if len(across[j]) == len(across[i]))
    listed = [H.concepts[i] for i in sorted(found)]
    return Finding(len(found), "the corners are {corners}" if found else "", corners=listed)
