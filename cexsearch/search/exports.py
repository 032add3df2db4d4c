"""A query as one formula that needs no refinement. These run in a worker."""

from cexsearch.encoders.circuit import FALSE, MAX_VARIABLES, TRUE
from cexsearch.encoders.formula import Formula, candidates
from cexsearch.encoders.universes import bit
from cexsearch.language.limits import least_points
from cexsearch.language.needs import kind_asked
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass, points_of, set_text
from cexsearch.model.errors import InputError
from cexsearch.model.words import Kind
from cexsearch.passes.cases import to_core
from cexsearch.search.declared import check_declared
from cexsearch.search.defined import check_defined, check_size
from cexsearch.search.problem import Clauses
from cexsearch.search.solving import new_setting
from cexsearch.search.witness import new_checker

#: From this many points on, a formula's size is first foreseen from those on a few points.
FORESEEN_FROM, FEW_POINTS = 12, (7, 8)
#: The growth slows down a little with more points, so a foreseen size must pass the limit by this factor.
MARGIN = 8
#: Faster growth for each point than this comes from a bound that the few points have only just passed.
MAX_GROWTH = 3.5


def _formula(query: Node, n: int, break_symmetry: bool) -> Formula:
    setting = new_setting()
    simple = setting.facts.simple(query, n)
    if break_symmetry:
        return Formula(to_core(setting.facts, simple, n), n, setting)
    return Formula(simple, n, setting, None)


def _check_growth(query: Node, n: int) -> None:
    """Refuse at once a formula over all the subsets that would take minutes to reach the limit."""
    setting = new_setting()
    if n < FORESEEN_FROM or query.words or least_points(query, n) > FEW_POINTS[0]:
        return
    if len(candidates(setting.facts.simple(query, n), n, setting) or ()) < 1 << n:
        return
    smaller, larger = (_formula(query, m, break_symmetry=False).c.variables for m in FEW_POINTS)
    growth = min(larger / smaller, MAX_GROWTH)
    if (foreseen := larger * growth ** (n - FEW_POINTS[1])) > MARGIN * MAX_VARIABLES:
        raise InputError(
            f"on {n} points the formula would have some {foreseen:.0e} variables, past the limit of"
            f" {MAX_VARIABLES:,}; use fewer points"
        )


def clauses(query: Node, n: int, break_symmetry: bool) -> Clauses:
    check_size(query, n)
    _check_growth(query, n)
    check_defined(query, n)
    check_declared(query, [n])
    formula = _formula(query, n, break_symmetry)
    if formula.c.needs_refinement:
        raise InputError(
            "this query has no complete formula: part of it is searched by refinement, one candidate at a time, so"
            " a model of the rest need not be a witness. `find --proof --save FILE` keeps the final formula of a `none`"
        )
    lines, kind = formula.U.lines, kind_asked(query)
    meanings = {TRUE: "always true"}
    for i, (guard, h) in enumerate(lines):
        if isinstance(h, int):
            meanings.setdefault(guard, _is_a_member(points_of(h), kind, n))
        else:
            meanings |= {variable: f"row {i} {_holds(x, kind)}" for x, variable in enumerate(h)}
    rows = [(guard, {x: bit(h, x) for x in range(n) if bit(h, x) != FALSE}) for guard, h in lines]
    remark = (
        "Some witnesses are left out, such as symmetric copies."
        if break_symmetry
        else "Every witness has a model."
    )
    return Clauses([list(clause) for clause in formula.c.clauses], meanings, rows, remark)


def _is_a_member(h: list[int], kind: Kind, n: int) -> str:
    return f"{set_text(h)} is a concept" if kind.is_binary else f"{kind.word(h, n // kind.labels)} is a word"


def _holds(x: int, kind: Kind) -> str:
    point, label = divmod(x, kind.labels)
    return f"holds point {x}" if kind.is_binary else f"has the label {label} at point {point}"


def satisfies(query: Node, H: ConceptClass) -> bool:
    return bool(new_checker().value(query, H))
