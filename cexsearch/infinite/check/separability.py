"""Exterior separability of a family, by automata. docs/families.md proves the sentences."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import Any

from cexsearch.infinite.check.automata import Automaton
from cexsearch.infinite.check.sentences import Concept, Point, Sentences, variables
from cexsearch.model.findings import Finding

FAILURES = {
    "ees": "the closure of S = {S} is no concept",
    "fes": "every concept that contains S = {S} covers an exterior point with coordinates at most {N}",
    "ues": "for S = {S}, no concept keeps its exterior points in a bounded window past {N}",
    "nonuniform": "for S = {S}, no concept keeps within a bounded window past {N} of each other concept",
}


def served(say: Sentences, name: str, S: Sequence[Point], N: str | int = "N") -> Automaton:
    """That some concept c which contains S is as close to CLOS(S) as the property asks, given N."""
    x = say.point("x")

    def none(*claims: Automaton) -> Automaton:
        return ~say.exists(variables(x), *claims)

    def in_window(points: Automaton) -> Automaton:
        """For some B, each of the points has a form with N < |form| <= B."""
        if len(x) == 1:  # the same, with fewer variables at once
            return say.both(none(points, say.box(x, N)), say.exists(["B"], none(points, ~say.box(x, "B"))))
        window = say.any(say.both(~say.near(form, x, N), say.near(form, x, "B")) for form in say.forms)
        return say.exists(["B"], none(points, ~window))

    def exterior(c: Concept) -> Automaton:
        return say.both(say.has(c, x), say.pattern(S, [x]))

    def spills(c: Concept, d: Concept) -> Automaton:
        return ~in_window(say.both(say.has(c, x), ~say.has(d, x)))

    demands: dict[str, Callable[[Concept], Automaton]] = {
        "ees": lambda c: none(exterior(c)),
        "fes": lambda c: none(exterior(c), say.box(x, N)),
        "ues": lambda c: in_window(exterior(c)),
        "nonuniform": lambda c: ~say.some("d", lambda d: [say.contains(d, S), spills(c, d)]),
    }
    return say.some("c", lambda c: [say.contains(c, S), demands[name](c)])


def separability(say: Sentences, name: str, most: int | None = None) -> Finding:
    """Tries irredundant sets S of 1, 2, ... points. One fails by the size vc + 2, or there are no more."""
    for size in count(1):
        S = say.points(size)
        failing = say.pattern(S) if size == 1 else say.irredundant(S)
        if not failing.satisfiable:
            break
        # An S that meets a stronger demand meets this one.
        demands = dict.fromkeys(["ees", "ues" if name == "nonuniform" else name, name])
        if (failing := say.all(chain([failing], (~served(say, d, S) for d in demands)))).satisfiable:
            values = failing.example()
            bound = {} if name == "ees" else {"N": values.get("N", 0)}
            return Finding(False, FAILURES[name], S=frozenset(say.read(s, values) for s in S), **bound)
        if size == most:
            break
    return Finding(True, "the automata find no set S that fails")


def graded_fes(say: Sentences, k: int) -> Finding:
    """S is taken as large as it can be: all the points of a box that lie in k given concepts."""
    x = say.point("x")

    def failing(chosen: list[Concept], size: int) -> bool:
        if len(chosen) < size:
            later = say.family.parts[say.family.parts.index(chosen[-1].part) if chosen else 0 :]
            return any(
                failing([*chosen, d], size) for d in say.concepts(f"d{len(chosen)}") if d.part in later
            )
        F = say.points(size, "f")
        in_S = say.all([say.box(x, "N"), *(say.has(d, x) for d in chosen)])
        avoided = say.some(
            "c",
            lambda c: [
                say.contains(c),
                *(~say.has(c, f) for f in F),
                ~say.exists(variables(x), in_S, ~say.has(c, x)),
            ],
        )
        given = [say.both(say.contains(d), ~say.has(d, f)) for d, f in zip(chosen, F, strict=True)]
        return say.all([~avoided, say.exists(variables(x), in_S), *given]).satisfiable

    if k < 2:
        return Finding(True, "an exterior point is one that some concept of H_S misses")
    if separability(say, "fes").value:
        return Finding(True, "`fes` holds, for every k")
    for size in range(2, k + 1):
        if failing([], size):
            return Finding(False, "some S has {k} exterior points that no concept of H_S misses", k=size)
    return Finding(True, "the automata find no sets S and F that fail")


def refutes(say: Sentences, name: str, k: int | None, hint: dict[str, Any]) -> bool:
    """Whether the S of a certificate, with its F or its N, shows that the property fails."""
    S = [say.family.locate(x) for x in hint["S"]]
    if not S or not say.pattern(S).satisfiable or (name == "singleton_closed" and len(S) > 1):
        return False
    if "F" in hint:
        F = [say.family.locate(x) for x in hint["F"]]
        exterior = all(say.pattern(S, [f]).satisfiable for f in F)
        return exterior and not say.pattern(S, F).satisfiable and (k is None or len(F) <= k)
    if name in ("ees", "singleton_closed"):
        return not served(say, "ees", S).satisfiable
    N = hint.get("N", 0)
    return k is None and isinstance(N, int) and N >= 0 and not served(say, name, S, N).satisfiable
