"""The dimensions of a family, by automata. docs/families.md proves the rules for infinite values."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations_with_replacement, count, pairwise, product
from typing import Any

from cexsearch.infinite.check.automata import Automaton
from cexsearch.infinite.check.sentences import Concept, Point, Sentences, precedes, variables
from cexsearch.model.findings import INFINITE, Finding
from cexsearch.model.formulas import Formula, Term, atom, both, either, negate, substitute
from cexsearch.model.trees import Path, Tree, paths


def _cube(say: Sentences, A: Sequence[Point]) -> Iterator[Automaton]:
    for labels in product((True, False), repeat=len(A)):
        yield labelled(say, list(zip(A, labels, strict=True)))


def shattering(say: Sentences, A: Sequence[Point]) -> Automaton:
    """That the points are in order, and shattered."""
    return say.all(chain([say.increasing(A)], _cube(say, A)))


def labelled(say: Sentences, labels: Sequence[tuple[Point, bool]]) -> Automaton:
    return say.pattern([x for x, label in labels if label], [x for x, label in labels if not label])


def _ladder(say: Sentences, A: Sequence[Point]) -> Automaton:
    return say.all(say.pattern(A[: j + 1], A[j + 1 :]) for j in range(len(A)))


def _tree(say: Sentences, depth: int, path: list[tuple[Point, bool]]) -> Automaton:
    """That the concepts which follow the path shatter a tree of this depth."""
    if not depth:
        return labelled(say, path)
    x = say.point(f"t{depth}")
    return say.exists(variables(x), say.all(_tree(say, depth - 1, [*path, (x, b)]) for b in (False, True)))


def _independent(say: Sentences, chosen: Sequence[Concept]) -> Automaton:
    """That the points show every pattern on these concepts."""
    x = say.point("x")
    cells = (
        say.exists(
            variables(x),
            say.is_point(x),
            *(say.has(c, x) if b else ~say.has(c, x) for c, b in zip(chosen, bs, strict=True)),
        )
        for bs in product((True, False), repeat=len(chosen))
    )
    return say.all(chain(map(say.contains, chosen), cells))


def _dual(say: Sentences, k: int) -> bool:
    for parts in combinations_with_replacement(range(len(say.family.parts)), k):
        chosen = [say.concepts(f"c{i}")[part] for i, part in enumerate(parts)]
        # Concepts of one part may be taken in order.
        order = [precedes(c.values, d.values) for c, d in pairwise(chosen) if c.part == d.part]
        if say.both(say.formula(both(*order)), _independent(say, chosen)).satisfiable:
            return True
    return False


AT_LEAST: dict[str, Callable[[Sentences, int], bool]] = {
    "vc": lambda say, k: shattering(say, say.points(k)).satisfiable,
    "dual_vc": _dual,
    "closure_vc": lambda say, k: say.irredundant(say.points(k)).satisfiable,
    "threshold": lambda say, k: _ladder(say, say.points(k)).satisfiable,
    "ldim": lambda say, k: _tree(say, k, []).satisfiable,
}


def dimension(say: Sentences, name: str, known: int = 0) -> Finding:
    """`known` is a lower bound that has been checked."""
    if name in ("ldim", "threshold") and say.family.dimension == 1 and _long_runs(say):
        return Finding(INFINITE, "concepts hold and miss runs of any length in one residue class")
    for k in count(known + 1):
        if not AT_LEAST[name](say, k):
            break
        if k == 3 and (name == "closure_vc" or (name in ("ldim", "threshold") and say.family.dimension > 1)):
            for part, u, v in _small_steps(say):
                if progression(say, name, part, u, v):
                    sentence = "points in steps of {u} and parameters in steps of {v} go on for any length"
                    return Finding(INFINITE, sentence, part=part, u=u, v=v)
    return Finding(k - 1, "the automata show that {more} is out of reach", more=k)


def _long_runs(say: Sentences) -> bool:
    """That for every n, a concept holds a residue class along one stretch of length n and misses it
    along another."""

    def run(c: Concept, start: str, label: bool) -> Automaton:
        along = both(
            atom(">=", {"z": 1, start: -1}),
            atom(">=", {"z": -1, start: 1, "n": 1}),
            atom("==", {"z": 1, start: -1}, say.modulus),
        )
        return ~say.exists(["z"], say.formula(along), ~say.has(c, ("z",)) if label else say.has(c, ("z",)))

    alike = say.formula(atom("==", {"x": 1, "y": -1}, say.modulus))
    reached = say.some(
        "c",
        lambda c: [
            say.contains(c),
            say.exists(["x"], run(c, "x", True), say.exists(["y"], run(c, "y", False), alike)),
        ],
    )
    return not (~reached).satisfiable


def _small_steps(say: Sentences) -> Iterator[tuple[int, tuple[int, ...], tuple[int, ...]]]:
    steps = (0, say.modulus, -say.modulus)
    for i, part in enumerate(say.family.parts):
        for u, v in product(
            product(steps, repeat=say.family.dimension), product(steps, repeat=len(part.parameters))
        ):
            if u > (0,) * len(u) and any(v):
                yield from ((i, u, v), (i, tuple(-step for step in u), tuple(-step for step in v)))


def progression(say: Sentences, name: str, index: int, u: Sequence[int], v: Sequence[int]) -> bool:
    """That for every n there are points x + i·u and concepts a + j·v, for i, j <= n, where the point is
    in the concept exactly when i >= j (a ladder), or for `closure_vc` exactly when i != j."""
    part = say.family.parts[index]

    def fits(i: Term, j: Term) -> Formula:
        moves = zip(
            say.family.coordinates + part.parameters, [*u, *v], [i] * len(u) + [j] * len(v), strict=True
        )
        moved = {x: {x: 1, **{n: step * c for n, c in by.items()}} for x, step, by in moves}
        gap = {n: i.get(n, 0) - j.get(n, 0) for n in {*i, *j}}
        wanted, member = atom("!=" if name == "closure_vc" else ">=", gap), substitute(part.member, moved)
        agrees = either(both(wanted, member), both(negate(wanted), negate(member)))
        return both(*(atom(">=", t) for t in moved.values()), substitute(part.guard, moved), agrees)

    # Most steps fail at once.
    if not say.all(say.formula(fits({"": i}, {"": j})) for i in range(3) for j in range(3)).satisfiable:
        return False
    wrong = ~say.formula(fits({"#i": 1}, {"#j": 1}))
    for counter in ("#i", "#j"):
        wrong = say.exists([counter], wrong, say.box((counter,), "#n"))
    return not (~say.exists(say.family.coordinates + part.parameters, ~wrong)).satisfiable


def unreached(say: Sentences, tree: Tree | None) -> Path | None:
    """The path to a leaf that no concept reaches, if there is one."""
    for path in paths(tree):
        if not labelled(say, [(say.family.locate(x), label) for x, label in path]).satisfiable:
            return path
    return None


def shattered(say: Sentences, points: Sequence[Any]) -> bool:
    return say.all(_cube(say, [say.family.locate(x) for x in points])).satisfiable


def lower_bound(say: Sentences, name: str, hint: dict[str, Any]) -> int | float | None:
    """The value that a certificate shows to be reached, or None if it shows nothing."""
    if "u" in hint:
        index = hint.get("part", 0)
        u, v = (steps if isinstance(steps, list) else [steps] for steps in (hint["u"], hint["v"]))
        usable = name not in ("vc", "dual_vc") and len(u) == say.family.dimension
        whole = all(isinstance(step, int) for step in (*u, *v))
        return INFINITE if usable and whole and progression(say, name, index, u, v) else None
    if name == "ldim":
        tree = _read_tree(hint["tree"])
        return min(map(len, paths(tree))) if unreached(say, tree) is None else None
    if name == "dual_vc":
        chosen = [Concept(say.family.parts[c["part"]], tuple(c["parameters"])) for c in hint["concepts"]]
        natural = all(isinstance(a, int) and a >= 0 for c in chosen for a in c.values)
        return len(chosen) if natural and _independent(say, chosen).satisfiable else None
    if name == "vc":
        return len(hint["shattered"]) if shattered(say, hint["shattered"]) else None
    if name == "threshold":
        A = [say.family.locate(x) for x, _ in hint["ladder"]]
        return len(A) if _ladder(say, A).satisfiable else None
    A = sorted(map(say.family.locate, hint["shattered"]))
    return len(A) if say.irredundant(A).satisfiable else None


def _read_tree(tree: Any) -> Tree | None:
    return None if tree is None else Tree(tree[0], _read_tree(tree[1]), _read_tree(tree[2]))
