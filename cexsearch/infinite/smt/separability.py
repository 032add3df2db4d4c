"""Exterior separability of a family, through z3. docs/families.md proves the sentences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple

from cexsearch.infinite.smt.sentences import Sentences, Terms, increasing, names
from cexsearch.infinite.text import Member, multiple_text
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.model.findings import Finding
from cexsearch.solve.smt import both, equal, exists, negate, never

MAX_UNAVOIDABLE = 200


class Violation(NamedTuple):
    """A set S for which no concept meets the demand at N."""

    S: frozenset[Any]
    N: int


def served(say: Sentences, name: str, S: Sequence[Terms], N: str) -> str:
    """That some concept c which contains S is as close to CLOS(S) as the property asks, given N."""
    c, d, x, B = say.concept(), say.concept(), say.point(), say.number()
    if name == "ues":
        return exists([*names(c), B], say.fits(c, S), say.stays_in_window(c, S, N, B))
    extra = both(say.has(c, x), negate(say.has(d, x)))
    spills = {
        "ees": exists(x, extra),
        "fes": exists(x, extra, say.box(x, N)),
        "nonuniform": never([B], never(x, extra, negate(say.window(x, N, B)))),
    }
    return exists(names(c), say.fits(c, S), never(names(d), say.fits(d, S), spills[name]))


def irredundant(say: Sentences, S: Sequence[Terms]) -> tuple[list[str], str]:
    """Variables, and the claim that S is realizable and each point is outside the closure of the rest."""
    concepts = [say.concept() for _ in range(len(S) + 1)]
    but_one = (say.fits(c, [x for x in S if x != y], [y]) for c, y in zip(concepts, S, strict=False))
    return names(*S, *concepts), both(increasing(S), say.fits(concepts[-1], S), *but_one)


def violation(say: Sentences, name: str, most: int | None = None) -> Violation | None:
    """Tries irredundant sets S of 1, 2, ... points. One fails by the size vc + 2, or there are no more."""
    for size in islice(count(1), most):
        S, N, c = say.points(size), say.number(), say.concept()
        if size > 1:
            variables, claim = irredundant(say, S)
            if say.solve(variables, claim) is None:
                break
        model = say.solve([*names(*S, c), N], increasing(S), say.fits(c, S), negate(served(say, name, S, N)))
        if model is not None:
            return _smaller(say, name, Violation(say.read_points(S, model), model[N]))
    return None


def _smaller(say: Sentences, name: str, found: Violation) -> Violation:
    """The same S with the least N, which makes the reason easier to follow."""
    if name != "ees" and found.N:
        N = say.number()
        with suppress(Undecided):
            if model := say.least([N], [N], negate(served(say, name, say.points(found.S), N))):
                return Violation(found.S, model[N])
    return found


def unavoidable(say: Sentences, found: Violation) -> frozenset[Any]:
    """A minimal set F of exterior points in the box that meets every concept of H_S, when `fes` fails."""
    F: set[Any] = set()
    while (c := say.find_concept(found.S, F)) is not None:
        x, d = say.point(), say.concept()
        covered = say.has(say.concept(c), x), say.fits(d, say.points(found.S), [x]), say.box(x, str(found.N))
        if (model := say.least(x, names(x, d), *covered)) is None:
            raise InternalError(f"z3 gave two answers about S = {set(found.S)} in {say.family}")
        F.add(say.read_point(x, model))
        if len(F) > MAX_UNAVOIDABLE:
            raise Undecided(f"the set that cannot be avoided has more than {MAX_UNAVOIDABLE} points")
    for f in sorted(F, reverse=True):
        if say.find_concept(found.S, F - {f}) is None:
            F.remove(f)
    return frozenset(F)


def in_window(say: Sentences, S: frozenset[Any], N: int) -> tuple[Member, int] | None:
    """A concept of H_S and a bound B such that its exterior points all lie in W(N, B)."""
    c, B, given = say.concept(), say.number(), say.points(S)
    model = say.least([B], [*names(c), B], say.fits(c, given), say.stays_in_window(c, given, str(N), B))
    return None if model is None else (say.read_concept(c, model), model[B])


def spread(say: Sentences, S: frozenset[Any]) -> Iterator[Member]:
    """Concepts of H_S in one window after another. Under `ues` they never end."""
    N = 0
    while found := in_window(say, S, N):
        yield found[0]
        N = max(N, found[1])


def beyond_box(say: Sentences, S: frozenset[Any], N: int) -> Member | None:
    """A concept of H_S with no exterior point in box(N)."""
    c, x, given = say.concept(), say.point(), say.points(S)
    clear = never(x, say.has(c, x), say.box(x, str(N)), say.exterior(given, x))
    model = say.least(names(c), names(c), say.fits(c, given), clear)
    return None if model is None else say.read_concept(c, model)


def trace_violation(say: Sentences) -> tuple[Member, Member, int] | None:
    """The second form of `fes`: two concepts whose nonempty intersection on box(N) is no trace."""
    c, d, e, x, y, N = say.concept(), say.concept(), say.concept(), say.point(), say.point(), say.number()
    differs = negate(equal(say.has(e, y), both(say.has(c, y), say.has(d, y))))
    missing = never(names(e), say.fits(e), never(y, say.box(y, N), differs))
    model = say.solve([*names(c, d, x), N], say.fits(c, [x]), say.fits(d, [x]), say.box(x, N), missing)
    return None if model is None else (say.read_concept(c, model), say.read_concept(d, model), model[N])


def graded_violation(say: Sentences, k: int) -> tuple[frozenset[Any], frozenset[Any]] | None:
    """A set S and k exterior points that no concept of H_S misses.

    S starts as large as it can be: all the points of a box in k concepts that each miss one of the k.
    """
    F, others = say.points(k), [say.concept() for _ in range(k)]
    c, x, y, N = say.concept(), say.point(), say.point(), say.number()

    def inside(z: Terms) -> str:
        return both(say.box(z, N), *(say.has(d, z) for d in others))

    model = say.solve(
        [*names(*F, *others, x), N],
        increasing(F),
        *(say.fits(d, [], [f]) for d, f in zip(others, F, strict=True)),
        inside(x),
        never(names(c), say.fits(c, [], F), never(y, inside(y), negate(say.has(c, y)))),
    )
    if model is None:
        return None
    # Only the points that rule out some concept are kept.
    S, missed = {say.read_point(x, model)}, say.read_points(F, model)
    fixed = both(*(equal(name, str(value)) for name, value in model.items()))
    while (rival := say.find_concept(S, missed)) is not None:
        step = say.least(y, [*model, *y], fixed, inside(y), negate(say.has(say.concept(rival), y)))
        if step is None or len(S) > MAX_UNAVOIDABLE:
            raise Undecided(f"z3 refutes `fes({k})`, but gives no short set S that shows it")
        S.add(say.read_point(y, step))
    return frozenset(S), missed


def _small_graded_violation(say: Sentences, k: int) -> tuple[frozenset[Any], frozenset[Any]] | None:
    """The same with at most three points in S: a much easier sentence, which proves nothing if it fails."""
    with suppress(Undecided):
        for size in (1, 2, 3):
            S, F, c, others = (
                say.points(size),
                say.points(k),
                say.concept(),
                [say.concept() for _ in range(k)],
            )
            exterior = (say.fits(d, S, [f]) for d, f in zip(others, F, strict=True))
            claims = increasing(S), increasing(F), *exterior, never(names(c), say.fits(c, S, F))
            if model := say.solve(names(*S, *F, *others), *claims, patience=2):
                return say.read_points(S, model), say.read_points(F, model)
    return None


def _explained(say: Sentences, value: bool, S: frozenset[Any], sentence: str, **parts: Any) -> Finding:
    """`{it}` in the sentence stands for S, with its closure where that is short."""
    closure = say.closure_text(S)
    it = "S = {S}, whose closure is {closure}," if closure else "S = {S}"
    return Finding(
        value, sentence.replace("{it}", it), S=S, **({"closure": closure} if closure else {}), **parts
    )


def _not_fes(say: Sentences, S: frozenset[Any], F: frozenset[Any]) -> Finding:
    return _explained(say, False, S, "every concept that contains {it} meets the exterior set F = {F}", F=F)


#: Why each property fails. `_failure` fills in the words that differ between N and N².
FAILURES = {
    "fes": "every concept that contains {it} covers an exterior point {near}",
    "ues": "every concept that contains {it} covers {some} exterior points{far}, so every distribution on"
    " them covers some exterior point with a chance above a fixed bound",
    "nonuniform": "every concept that contains {it} has {some} points{far} outside another such concept",
}


def _failure(say: Sentences, name: str, found: Violation) -> Finding:
    x, c, d, S, sentence = say.point(), say.concept(), say.concept(), say.points(found.S), FAILURES[name]
    if say.family.dimension > 1:
        near = f"with {_forms_text(say)} at most {{N}}"
        words = {"some": "some", "far": f", for every B, that have none of {_forms_text(say)} in ({{N}}, B]"}
    else:
        near = "up to {N}"
        words = {"some": "infinitely many", "far": " or one up to {N}"}
        if not say.solve(names(x, c, d), say.fits(c, [*S, x]), say.fits(d, S, [x]), say.box(x, str(found.N))):
            words["far"] = ""  # no concept covers an exterior point that near
    for word, text in {"near": near, **words}.items():
        sentence = sentence.replace(f"{{{word}}}", text)
    return _explained(say, False, found.S, sentence, **({"N": found.N} if "{N}" in sentence else {}))


def closed(say: Sentences, most: int | None) -> Finding:
    """`ees`, for the sets S of at most so many points."""
    if (gap := violation(say, "ees", most)) is None:
        sets = "point of a concept" if most else "realizable set"
        return Finding(True, f"the closure of every {sets} is itself a concept")
    if closure := say.closure_text(gap.S):
        return Finding(
            False, "S = {S} has the closure {closure}, which is no concept", S=gap.S, closure=closure
        )
    return Finding(False, "the closure of S = {S} is no concept", S=gap.S)


def separable(say: Sentences, name: str) -> Finding:
    """`fes`, `nonuniform` or `ues`. Each is tried after its simpler neighbours, which often settle it."""
    if (gap := violation(say, "ees")) is None:
        return Finding(True, "the closure of every realizable set is itself a concept")
    if found := violation(say, "fes"):
        with suppress(Undecided):
            return _not_fes(say, found.S, unavoidable(say, found))
    elif name != "fes":
        if (found := violation(say, "ues")) is None:
            sentence = "it holds for every S; for {it} these concepts spread out, and so on: {spread}"
            return _explained(say, True, gap.S, sentence, spread=list(islice(spread(say, gap.S), 3)))
        if name == "nonuniform":
            found = violation(say, name)
    if found:
        return _failure(say, name, found)
    N = max(max(say.family.locate(x)) for x in gap.S) + 5
    sentence = "it holds for every S; for {it} the concept {example} covers no exterior point up to {bound}"
    if name == "nonuniform":
        sentence += ", and some such concept keeps within a bounded window of each other one"
    return _explained(say, True, gap.S, sentence, example=beyond_box(say, gap.S, N), bound=N)


def _forms_text(say: Sentences) -> str:
    def text(form: Sequence[int]) -> str:
        pairs = zip(form, say.family.coordinates, strict=True)
        terms = [f"{'-' if c < 0 else '+'} {multiple_text(abs(c), x.lstrip('.'))}" for c, x in pairs if c]
        return f"|{' '.join(terms).removeprefix('+ ')}|"

    return ", ".join(text(form) for form in reversed(say.forms))


def graded_fes(say: Sentences, k: int) -> Finding:
    if k < 2:
        return Finding(True, "an exterior point is one that some concept of H_S misses")
    if (found := violation(say, "fes")) is None:
        return Finding(True, "`fes` holds, for every k")
    with suppress(Undecided):
        if len(F := unavoidable(say, found)) <= k:
            return _not_fes(say, found.S, F)
    for size in range(2, k + 1):
        if sets := _small_graded_violation(say, size) or graded_violation(say, size):
            return _not_fes(say, *sets)
    return Finding(True, "for every S, any {k} exterior points are missed together by a concept of H_S", k=k)
