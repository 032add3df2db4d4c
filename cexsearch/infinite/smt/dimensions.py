"""The dimensions of a family, through z3. docs/families.md proves the rules for infinite values."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from cexsearch.infinite.smt.sentences import Sentences, Terms, increasing, names
from cexsearch.infinite.smt.separability import irredundant
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import INFINITE, Finding
from cexsearch.model.trees import Tree, paths
from cexsearch.solve import smt
from cexsearch.solve.smt import at_most, both, equal, exists, negate, never

#: The largest value that is looked for.
LIMITS = {"vc": 8, "dual_vc": 8, "ldim": 8, "threshold": 64, "closure_vc": 24}


def _labelled(say: Sentences, c: Terms, labels: Sequence[tuple[Terms, bool]]) -> str:
    return say.fits(c, [x for x, label in labels if label], [x for x, label in labels if not label])


def _vc(say: Sentences, k: int) -> Finding | None:
    A, concepts = say.points(k), {labels: say.concept() for labels in product((False, True), repeat=k)}
    cube = (_labelled(say, c, list(zip(A, labels, strict=True))) for labels, c in concepts.items())
    if (model := say.solve(names(*A, *concepts.values()), increasing(A), *cube)) is None:
        return None
    return Finding(k, "{shattered} is shattered", shattered=say.read_points(A, model))


def _dual_vc(say: Sentences, k: int) -> Finding | None:
    concepts, points = [say.concept() for _ in range(k)], say.points(1 << k)
    rows = (
        _labelled(say, c, [(x, bool(i >> j & 1)) for i, x in enumerate(points)])
        for j, c in enumerate(concepts)
    )
    named = map(say.is_point, points if say.family.named else ())
    if (model := say.solve(names(*points, *concepts), increasing(concepts), *rows, *named)) is None:
        return None
    return Finding(
        k,
        "the points {points} show every pattern on the concepts {concepts}",
        points=say.read_points(points, model),
        concepts=[say.read_concept(c, model) for c in concepts],
    )


def _closure_vc(say: Sentences, k: int) -> Finding | None:
    A = say.points(k)
    if (model := say.solve(*irredundant(say, A))) is None:
        return None
    return Finding(k, "the intersections shatter {shattered}", shattered=say.read_points(A, model))


def _threshold(say: Sentences, k: int) -> Finding | None:
    A, concepts = say.points(k), [say.concept() for _ in range(k)]
    steps = (say.fits(c, A[: j + 1], A[j + 1 :]) for j, c in enumerate(concepts))
    if (model := say.solve(names(*A, *concepts), *steps)) is None:
        return None
    ladder = [
        (say.read_point(x, model), say.read_concept(c, model)) for x, c in zip(A, concepts, strict=True)
    ]
    return Finding(k, "these (point, concept) pairs form a ladder: {ladder}", ladder=ladder)


def _ldim(say: Sentences, k: int) -> Finding | None:
    # The node that follows a sequence of labels has a point, or at the full depth a concept.
    inner = {path: say.point() for depth in range(k) for path in product((False, True), repeat=depth)}
    leaves = {path: say.concept() for path in product((False, True), repeat=k)}
    reached = (
        _labelled(say, c, [(inner[path[:i]], path[i]) for i in range(k)]) for path, c in leaves.items()
    )
    if (model := say.solve(names(*inner.values(), *leaves.values()), *reached)) is None:
        return None

    def read(path: tuple[bool, ...]) -> Tree | None:
        if path in leaves:
            return None
        return Tree(say.read_point(inner[path], model), read((*path, False)), read((*path, True)))

    concepts = [say.read_concept(c, model) for c in leaves.values()]
    return Finding(k, "this tree is shattered", tree=read(()), leaves=concepts)


AT_LEAST: dict[str, Callable[[Sentences, int], Finding | None]] = {
    "vc": _vc,
    "dual_vc": _dual_vc,
    "closure_vc": _closure_vc,
    "threshold": _threshold,
    "ldim": _ldim,
}


def dimension(say: Sentences, name: str) -> Finding:
    ladders = name in ("ldim", "threshold")
    if ladders and say.family.dimension == 1 and _long_runs(say):
        return _progression(say, name, patience=1) or Finding(
            INFINITE,
            "for every n, some concept holds n consecutive members of a residue class mod {modulus}"
            " and misses n others in a row, which gives ladders of any length",
            modulus=say.modulus,
        )
    best = Finding(
        0, "the family has one concept" if name in ("vc", "ldim", "closure_vc") else "not even 1 is reached"
    )
    for k in range(1, LIMITS[name] + 2):
        try:
            if (found := AT_LEAST[name](say, k)) is None:
                return best
            best = found
            endless = name == "closure_vc" or (ladders and say.family.dimension > 1)
            if endless and k == 3 and (found := _progression(say, name)):
                return found
        except Undecided:
            break
    raise Undecided(
        f"`{name}` is at least {best.value}, and z3 could show neither a bound nor that there is none"
    )


def _long_runs(say: Sentences) -> bool:
    """That for every n, a concept holds n consecutive members of a residue class and misses n others.

    One class then serves for every n, and z3 is far quicker when it is given the classes one by one.
    """
    n, t, r, c, starts = say.number(), say.number(), say.number(), say.concept(), (say.number(), say.number())

    def run(start: str, wrong: str) -> str:
        return never([t], at_most(start, t), f"(< {t} (+ {start} {n}))", wrong)

    for residue in map(str, range(say.modulus)) if say.modulus <= 500 else [r]:
        inside = say.has(c, (f"(+ (* {say.modulus} {t}) {residue})",))
        runs = run(starts[0], negate(inside)), run(starts[1], inside)
        if say.solve([n], never(names(c, starts, (residue,)), say.fits(c), *runs)) is None:
            return True
    return False


def _progression(say: Sentences, name: str, patience: int = 5) -> Finding | None:
    """Steps u and v such that for every n there are points x + i·u and concepts a + j·v, for i, j <= n,
    where the point is in the concept exactly when i >= j, or for `closure_vc` exactly when i != j.

    The steps are taken from a short progression, and then proved to serve for every n.
    """
    relation = "distinct" if name == "closure_vc" else ">="
    for index, part in enumerate(say.family.parts):
        x, a = say.point(), tuple(say.number() for _ in part.parameters)
        steps = [say.number() for _ in (*x, *a)]
        n, i, j = say.number(), say.number(), say.number()

        def fits(i: str, j: str, steps: Sequence[str], x: Terms = x, a: Terms = a, index: int = index) -> str:
            counters = [i] * len(x) + [j] * len(a)
            moved = tuple(
                f"(+ {v} (* {t} {step}))" for v, t, step in zip(x + a, counters, steps, strict=True)
            )
            c = (str(index), *moved[len(x) :])
            agrees = equal(say.has(c, moved[: len(x)]), f"({relation} {i} {j})")
            return both(*(at_most("0", v) for v in moved), say.fits(c), agrees)

        short = [fits(str(i), str(j), steps) for i in range(6) for j in range(6)]
        for size in (1, 1, 2, 4, 12, 60, 1000):
            most = size * say.modulus
            small = (both(at_most(smt.number(-most), step), at_most(step, str(most))) for step in steps)
            try:
                if (model := say.solve(x + a, *short, *small, signed=steps, patience=patience)) is None:
                    continue
                chosen = [smt.number(model[step]) for step in steps]
                serves = exists(
                    x + a, never([i, j], at_most(i, n), at_most(j, n), negate(fits(i, j, chosen)))
                )
                if say.solve([n], negate(serves), patience=patience) is None:
                    u, v = (
                        tuple(model[step] for step in some) for some in (steps[: len(x)], steps[len(x) :])
                    )
                    return _endless(name, part.parameters, index, u, v)
            except Undecided:
                break
            short.append(negate(both(*map(equal, steps, chosen))))
    return None


def _endless(
    name: str, parameters: Sequence[str], part: int, u: tuple[int, ...], v: tuple[int, ...]
) -> Finding:
    sentence = (
        "the intersections shatter any number of points in steps of {u}: as {moving} moves in steps of {v},"
        " the concept misses each in turn"
        if name == "closure_vc"
        else "there are ladders of any length, on points in steps of {u}, as {moving} moves in steps of {v}"
    )
    steps = {"u": u if u[1:] else u[0], "v": v if v[1:] else v[0]} | ({"part": part} if part else {})
    return Finding(
        INFINITE, sentence, moving=f"({', '.join(parameters)})" if v[1:] else parameters[0], **steps
    )


def shatters(say: Sentences, A: frozenset[Any]) -> Finding:
    """Patterns are tried from the empty one up, so a large set fails early."""
    order, concepts = sorted(A), dict[frozenset[Any], Any]()
    for mask in range(1 << len(A)):
        pattern = frozenset(x for i, x in enumerate(order) if mask >> i & 1)
        if (c := say.find_concept(pattern, A - pattern)) is None:
            return Finding(False, "no concept meets {A} in exactly {pattern}", A=A, pattern=pattern)
        concepts[pattern] = c
    return Finding(True, "each subset of {A} is cut out by a concept", A=A, concepts=concepts)


def shatters_tree(say: Sentences, tree: Tree | None) -> Finding:
    leaves = [
        say.find_concept([x for x, label in path if label], [x for x, label in path if not label])
        for path in paths(tree)
    ]
    if None in leaves:
        return Finding(False, "there is a leaf that no concept reaches", tree=tree, leaves=leaves)
    return Finding(True, "every leaf is reached", tree=tree, leaves=leaves)
