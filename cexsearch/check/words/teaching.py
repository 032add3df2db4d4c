"""Teaching and compression, for total classes of words.

Two words differ at a point exactly when one lacks the other's cell there. So to teach a word by some points is to
teach the set of its cells by some of those cells, which `check.plain.teaching` does.
"""

from collections.abc import Callable, Iterable
from itertools import combinations, count

from cexsearch.check.plain import teaching
from cexsearch.check.plain.cnf import Cnf, Solve
from cexsearch.check.plain.compression import MAX_POINTS
from cexsearch.check.plain.sets import hitting_set, least_hitting_set, subsets
from cexsearch.model.classes import Concept
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import Finding
from cexsearch.model.words import Word, WordClass


def _lacking(h: Concept, others: Iterable[Concept]) -> list[Concept]:
    return [h - g for g in others if g != h]


def _by_word(H: WordClass, taught: dict[Concept, Concept]) -> dict[Word, Concept]:
    """From sets of cells to words, each with its points."""
    return {H.kind.word(h, H.points): frozenset(cell // H.labels for cell in T) for h, T in taught.items()}


def td(H: WordClass) -> Finding:
    sets = _by_word(H, {h: least_hitting_set(_lacking(h, H.cells)) for h in H.cells})
    return Finding(max(map(len, sets.values())), "the smallest teaching sets are", teaching_sets=sets)


def td_min(H: WordClass) -> Finding:
    tries = ((h, hitting_set(_lacking(h, H.cells), k)) for k in count() for h in H.cells)
    ((word, points),) = _by_word(H, next({h: T} for h, T in tries if T is not None)).items()
    return Finding(
        len(points), "{word} is taught by {points}, and no word by fewer", word=word, points=points
    )


def rtd(H: WordClass) -> Finding:
    k, _, order = teaching.peel(H.cells, _lacking)
    return Finding(k, "each word of this order is taught among the later ones", order=_by_word(H, order))


def nctd(H: WordClass, solve: Solve) -> Finding:
    found = teaching.positive_nctd(H.cells, solve=solve)
    return Finding(found.value, found.sentence, teacher=_by_word(H, found.certificate["teacher"]))


def _on(word: Word, A: Concept) -> Word:
    return tuple(y if x in A else None for x, y in enumerate(word))


def labeled_compression(H: WordClass, solve: Solve) -> Finding:
    if H.points > MAX_POINTS:
        raise Undecided(f"compression has a sample for every set of points, and stops at {MAX_POINTS} points")
    X, Y = range(H.points), range(H.labels)
    samples = {_on(word, A): A for A in subsets(X) for word in H}
    for k in count():
        keys = [p for p, A in samples.items() if len(A) <= k]
        cnf = (
            Cnf()
        )  # (key, x, y): the reconstruction of the key has y at x; (p, key): the sample p keeps the key
        for key in keys:
            for x in X:
                for y, z in combinations(Y, 2):
                    cnf.add(-cnf[key, x, y], -cnf[key, x, z])
        for p, A in samples.items():
            kept = [_on(p, T) for T in subsets(A, range(k + 1))]
            cnf.add(*(cnf[p, key] for key in kept))
            for key in kept:
                for x in sorted(A):
                    cnf.add(-cnf[p, key], cnf[key, x, p[x]])
        if (true := solve(cnf.clauses)) is not None:
            rho = {key: tuple(next((y for y in Y if cnf[key, x, y] in true), 0) for x in X) for key in keys}
            return Finding(
                k, "this map reconstructs every sample, and no smaller one does", reconstruction=rho
            )
    raise AssertionError


EVALUATORS: dict[str, Callable[..., Finding]] = {"td": td, "td_min": td_min, "rtd": rtd}
WITH_A_FORMULA = {"nctd": nctd, "labeled_compression": labeled_compression}
