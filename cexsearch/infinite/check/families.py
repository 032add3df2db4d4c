"""The checker's own decision of a family's properties, with no solver."""

from itertools import chain, product
from typing import Any

from cexsearch.infinite.check import dimensions
from cexsearch.infinite.check.automata import BUDGET
from cexsearch.infinite.check.deciding import Deciding
from cexsearch.infinite.check.definitions import Asking
from cexsearch.infinite.check.sentences import Sentences
from cexsearch.infinite.check.separability import graded_fes, refutes, separability
from cexsearch.language.limits import has_a_rule
from cexsearch.language.presburger.lowering import literal
from cexsearch.language.presburger.sets import Points
from cexsearch.language.presburger.work import writing
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE, Finding
from cexsearch.model.formulas import holds
from cexsearch.model.trees import paths

MAX_TRUNCATION = 2_500


def value(
    family: Family,
    name: str,
    args: tuple[Any, ...] = (),
    hint: dict[str, Any] | None = None,
    *,
    strict: bool = False,
    budget: int = BUDGET,
) -> Finding:
    """The value of a name, or Undecided when the budget of work runs out.

    `hint` is the JSON form of the solver's certificate. It is checked, and can only save work: a wrong
    one is ignored, or with `strict` is an InternalError.
    """
    if not has_a_rule(name, args):
        return Asking(family, name, args, Deciding(budget).model).finding()
    check_points(family, name, args)
    say, name = Sentences(family, budget), "ues" if name == "des" else name
    if name == "shatters":
        is_so = dimensions.shattered(say, sorted(args[0]))
        return Finding(is_so, "{A} is shattered" if is_so else "{A} is not shattered", A=args[0])
    if name == "shatters_tree":
        is_so = dimensions.unreached(say, args[0]) is None
        return Finding(is_so, "every leaf is reached" if is_so else "a leaf is not reached", tree=args[0])
    shown = None
    if hint and hint.keys() & {"S", "u", "tree", "concepts", "shattered", "ladder"}:
        try:
            if name in dimensions.AT_LEAST:
                shown = dimensions.lower_bound(say, name, hint)
            elif refutes(say, name, args[0] if args else None, hint):
                return Finding(False, "it fails at S = {S}", S=frozenset(_tuples(hint["S"])))
        except Undecided:  # too costly to check; the value itself may still be within reach
            say, strict = Sentences(family, budget), False
        except (LookupError, TypeError, ValueError):
            pass
        if shown is None and strict:
            raise InternalError(f"the checker rejects the solver's reason for {name} of {family}: {hint}")
    if shown == INFINITE:
        return Finding(INFINITE, "the progression of points and concepts goes on for any length")
    if name in dimensions.AT_LEAST:
        return dimensions.dimension(say, name, int(shown or 0))
    if args:
        return graded_fes(say, args[0])
    return separability(say, "ees", 1) if name == "singleton_closed" else separability(say, name)


def check_points(family: Family, name: str, args: tuple[Any, ...]) -> None:
    """Refuse points that the family lacks."""
    if name not in ("shatters", "shatters_tree"):
        return
    for x in args[0] if name == "shatters" else (x for x, _ in chain(*paths(args[0]))):
        codes = family.locate(x)
        is_named = family.named is not None and holds(
            family.named, dict(zip(family.coordinates, codes, strict=True))
        )
        if is_named and not _points_of_dual(family, [codes]):
            raise InputError(f"{x} is not a point of this dual: earlier parameters give the same concept")


def _tuples(points: list[Any]) -> list[Any]:
    return [tuple(x) if isinstance(x, list) else x for x in points]


def truncate(family: Family, n: int) -> ConceptClass:
    """All the traces on the points below n. On N², the pair (x, y) with x, y < n is the point n·x + y, and so on.

    On Z the first n points are 0, -1, 1, -2, ... Of a dual, the tuples below n that name no new point are left out.
    """
    if not isinstance(family, Family):
        raise InputError(f"truncate takes a Family, not {type(family).__name__}")
    if not isinstance(n, int) or n < 1 or n**family.dimension > MAX_TRUNCATION:
        raise InputError(
            f"a family can be truncated to between 1 and {MAX_TRUNCATION:,} points; change n = {n}"
        )
    say, points = Sentences(family, BUDGET), list(product(range(n), repeat=family.dimension))
    traces = []
    try:
        if family.named is not None:
            points = _points_of_dual(family, points)
        if not points:
            raise InputError("this dual has no point that small; truncate it at a larger n")
        for c in say.concepts("c"):
            for (real, *labels), _ in say.outcomes([say.contains(c), *(say.has(c, x) for x in points)]):
                if real:
                    traces.append([i for i, label in enumerate(labels) if label])
    except Undecided:
        raise InputError(f"this family has too many traces below {n} to list; use a smaller n") from None
    return ConceptClass(traces, len(points))


def _points_of_dual(family: Family, tuples: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    deciding = Deciding(BUDGET)
    with writing():
        return [
            x for x in tuples if deciding.formula(Points(family).has(literal(family.point(x)))).satisfiable
        ]
