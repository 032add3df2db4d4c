"""A query as one formula that needs no refinement. These run in a worker."""

from cexsearch.encoders.circuit import FALSE, TRUE
from cexsearch.encoders.formula import Formula
from cexsearch.encoders.universes import bit
from cexsearch.model.classes import ConceptClass, points_of, set_text
from cexsearch.model.errors import InputError
from cexsearch.model.query import Node
from cexsearch.search.complete import check_defined, check_size
from cexsearch.search.problem import Clauses
from cexsearch.search.rewrite import to_core
from cexsearch.search.simplify import simplify
from cexsearch.search.solving import fast_lookup
from cexsearch.search.witness import new_checker


def clauses(query: Node, n: int, break_symmetry: bool) -> Clauses:
    check_size(query, n)
    check_defined(query, n)
    simple = simplify(query, n, lookup := fast_lookup())
    formula = Formula(to_core(simple), n, lookup) if break_symmetry else Formula(simple, n, lookup, None)
    if formula.c.needs_refinement:
        raise InputError(
            "this query has no complete formula: part of it is searched by refinement, one candidate at a time, so"
            " a model of the rest need not be a witness. `find --proof --save FILE` keeps the final formula of a `none`"
        )
    lines = formula.U.lines
    meanings = {TRUE: "always true"}
    for i, (guard, h) in enumerate(lines):
        if isinstance(h, int):
            meanings.setdefault(guard, f"{set_text(points_of(h))} is a concept")
        else:
            meanings |= {variable: f"row {i} holds point {x}" for x, variable in enumerate(h)}
    rows = [(guard, {x: bit(h, x) for x in range(n) if bit(h, x) != FALSE}) for guard, h in lines]
    remark = (
        "Some witnesses are left out, such as symmetric copies."
        if break_symmetry
        else "Every witness has a model."
    )
    return Clauses([list(clause) for clause in formula.c.clauses], meanings, rows, remark)


def satisfies(query: Node, H: ConceptClass) -> bool:
    return bool(new_checker().value(query, H))
