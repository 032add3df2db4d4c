"""Certificates about classes of words."""

from itertools import combinations, product
from typing import Any

from cexsearch.check.evidence import Call, checks
from cexsearch.check.plain import shattering
from cexsearch.model.classes import ConceptClass
from cexsearch.model.words import Word


def _points(call: Call, points: Any) -> list[int]:
    if not set(points) <= set(range(call.H.points)) or len(set(points)) < len(points):
        raise ValueError(f"{points!r:.60} is not a set of the class's points")
    return sorted(points)


def _on(word: Word, points: list[int]) -> Word:
    return tuple(word[x] for x in points)


def _trace(call: Call, points: list[int]) -> set[Word]:
    return {_on(word, points) for word in call.H if None not in _on(word, points)}


def _are_sides(call: Call, sides: list[list[int]]) -> bool:
    """Whether the name allows these at one point."""
    if any(set(a) & set(b) for a, b in combinations(sides, 2)):
        return False
    if call.name in ("fat", "pseudo_dimension"):
        low, high = sides
        return bool(min(high) - max(low) >= (call.args[0] if call.args else 1))
    if call.name == "graph_dimension":
        return len(sides) == 2 and len(sides[0]) == 1
    return len(sides) == 1 + (call.args[0] if call.args else 1) and all(len(side) == 1 for side in sides)


@checks("vc", "natarajan", "list_natarajan", "graph_dimension", "fat", "pseudo_dimension", of_words=True)
def _shattered(call: Call, A: Any, sides: Any) -> bool:
    points, at = _points(call, A), dict(sides)
    if len(points) != call.value or not all(_are_sides(call, at[x]) for x in points):
        return False
    trace = _trace(call, points)
    return all(
        any(all(y in side for y, side in zip(word, choice, strict=True)) for word in trace)
        for choice in product(*(at[x] for x in points))
    )


@checks("ds", "list_ds", of_words=True)
def _pseudo_cube(call: Call, A: Any, cube: Any) -> bool:
    points, words = _points(call, A), set(map(tuple, cube))
    needed = call.args[0] if call.args else 1

    def neighbours(word: Word, i: int) -> int:
        return sum([j for j in range(len(word)) if word[j] != other[j]] == [i] for other in words)

    has_enough = all(neighbours(word, i) >= needed for word in words for i in range(len(word)))
    return len(points) == call.value and bool(words) and words <= _trace(call, points) and has_enough


@checks("exponential_dimension", of_words=True)
def _large_trace(call: Call, A: Any) -> bool:
    return bool(len(A) == call.value and len(_trace(call, _points(call, A))) >= 2 ** len(A))


def _lessons(call: Call, pairs: Any) -> dict[Word, list[int]]:
    """A set of points for each word, and none larger than the value."""
    lessons = {tuple(word): _points(call, points) for word, points in pairs}
    if lessons.keys() != call.H.members or max(map(len, lessons.values())) > call.value:
        raise ValueError("it must give each word a set of at most that many points")
    return lessons


def _teaches(points: list[int], word: Word, among: Any) -> bool:
    return all(other == word or _on(other, points) != _on(word, points) for other in among)


@checks("td", of_words=True)
def _teaching_sets(call: Call, teaching_sets: Any) -> bool:
    return all(_teaches(points, word, call.H) for word, points in _lessons(call, teaching_sets).items())


@checks("td_min", of_words=True)
def _easiest(call: Call, word: Any, points: Any) -> bool:
    return (
        word in call.H and len(points) == call.value and _teaches(_points(call, points), tuple(word), call.H)
    )


@checks("rtd", of_words=True)
def _order(call: Call, order: Any) -> bool:
    words = list(lessons := _lessons(call, order))
    return all(_teaches(lessons[word], word, words[i:]) for i, word in enumerate(words))


@checks("nctd", of_words=True)
def _teacher(call: Call, teacher: Any) -> bool:
    T = _lessons(call, teacher)
    return all(_on(g, T[g] + T[h]) != _on(h, T[g] + T[h]) for g, h in combinations(T, 2))


@checks("labeled_compression", of_words=True)
def _scheme(call: Call, reconstruction: Any) -> bool:
    rho, X = {tuple(key): word for key, word in reconstruction}, range(call.H.points)

    def serves(word: Word, A: tuple[int, ...], T: tuple[int, ...]) -> bool:
        output = rho.get(tuple(word[x] if x in T else None for x in X))
        return output is not None and all(output[x] == word[x] for x in A)

    return all(
        any(serves(word, A, T) for kept in range(call.value + 1) for T in combinations(A, kept))
        for size in range(len(X) + 1)
        for A in combinations(X, size)
        for word in call.H
    )


@checks("disambiguation_vc", "disambiguation_ldim", of_words=True)
def _disambiguation(call: Call, total: Any) -> bool:
    def extends(other: list[int], word: Word) -> bool:
        return all(y in (None, z) and z in (0, 1) for y, z in zip(word, other, strict=True))

    G = ConceptClass(([x for x, y in enumerate(word) if y] for word in total), call.H.points)
    measure = shattering.vc if call.name == "disambiguation_vc" else shattering.ldim
    is_served = all(any(extends(other, word) for other in total) for word in call.H)
    return is_served and bool(measure(G).value == call.value)


@checks("contains", "within", of_words=True)
def _odd_one(call: Call, word: Any) -> bool:
    in_given, in_class = call.H.kind.cells(word) in call.args[0], word in call.H
    return not call.value and (in_given, in_class) == (call.name == "contains", call.name == "within")
