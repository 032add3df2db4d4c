"""The largest set that a class of words shatters, in each sense."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from cexsearch.check.plain.sets import hereditary, largest
from cexsearch.model.findings import Finding
from cexsearch.model.words import Word, WordClass

#: Disjoint sets of labels at one point.
Sides = list[frozenset[int]]
#: The sides that may be chosen at a point, from the labels that occur there.
Splits = Callable[[frozenset[int]], Iterable[Sides]]


def most_sides(words: Sequence[Word], splits: Splits) -> dict[int, Sides]:
    """Sides at as many points as can be, such that some word takes each choice of a side at every one of them."""
    n, best = len(words[0]), dict[int, Sides]()

    def extend(chosen: dict[int, Sides], parts: list[Sequence[Word]]) -> None:
        """`parts` has the words that take each choice so far."""
        nonlocal best
        best = max(best, chosen, key=len)
        fewest = min(parts, key=len)
        for x in range(max(chosen, default=-1) + 1, n):
            needed = len(best) + 1 - len(chosen)
            for sides in splits(
                frozenset(y for part in parts for word in part if (y := word[x]) is not None)
            ):
                if n - x < needed or len(fewest) < len(sides) ** needed:
                    return
                if all(any(word[x] in side for word in part) for part in parts for side in sides):
                    finer = [[word for word in part if word[x] in side] for part in parts for side in sides]
                    extend({**chosen, x: sides}, list(finer))
                    needed = len(best) + 1 - len(chosen)

    extend({}, [words])
    return best


def _shattered(H: WordClass, splits: Splits) -> Finding:
    sides = most_sides(H.words, splits)
    sentence = "on {A}, some word takes each choice of these" if sides else "only {A} is shattered"
    return Finding(len(sides), sentence, A=frozenset(sides), sides=sides)


def single_labels(count: int) -> Splits:
    return lambda labels: ([frozenset({y}) for y in some] for some in combinations(sorted(labels), count))


def list_natarajan(H: WordClass, more: int) -> Finding:
    return _shattered(H, single_labels(more + 1))


def natarajan(H: WordClass) -> Finding:
    return list_natarajan(H, 1)


def graph_dimension(H: WordClass) -> Finding:
    return _shattered(H, lambda labels: ([frozenset({y}), labels - {y}] for y in sorted(labels)))


def fat(H: WordClass, gap: int) -> Finding:
    def around(labels: frozenset[int], r: int) -> Sides:
        return [frozenset(y for y in labels if y <= r), frozenset(y for y in labels if y >= r + gap)]

    return _shattered(H, lambda labels: (around(labels, r) for r in sorted(labels)))


def pseudo_dimension(H: WordClass) -> Finding:
    return fat(H, 1)


def _pseudo_cube(H: WordClass, A: frozenset[int], neighbours: int) -> set[Word]:
    """What is left of the trace on A when words that lack neighbours are deleted, until none does."""
    restrictions = (tuple(word[x] for x in sorted(A)) for word in H)
    left = {word for word in restrictions if None not in word}

    def lines(word: Word) -> list[tuple[int, Word]]:
        return [(i, word[:i] + word[i + 1 :]) for i in range(len(A))]

    while True:
        on_line = Counter(line for word in left for line in lines(word))
        kept = {word for word in left if all(on_line[line] > neighbours for line in lines(word))}
        if kept == left:
            return left
        left = kept


def list_ds(H: WordClass, neighbours: int) -> Finding:
    A = largest(hereditary(H.points, lambda A: _pseudo_cube(H, A, neighbours)), H.points)
    cube = frozenset(_pseudo_cube(H, A, neighbours))
    return Finding(len(A), "the trace on {A} holds the pseudo-cube {cube}", A=A, cube=cube)


def ds(H: WordClass) -> Finding:
    return list_ds(H, 1)


EVALUATORS: dict[str, Callable[..., Finding]] = {
    "vc": natarajan,
    **{each.__name__: each for each in (natarajan, list_natarajan, graph_dimension, fat, pseudo_dimension)},
    **{each.__name__: each for each in (ds, list_ds)},
}
