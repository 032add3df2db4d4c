"""Dimensions on a matrix with too many points to go through their subsets.

Such a dimension is at least k exactly when it is so on a few of the points. To make it so, the solver picks
those points. To keep it from being so, each candidate's offending rows and columns are forbidden, wherever
they might stand.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice, permutations

from cexsearch.encoders.circuit import Clause, Literal, Model
from cexsearch.encoders.refinement import Truth, checked, literals_in
from cexsearch.encoders.universes import Matrix, Universe, bit
from cexsearch.language.values import Concepts
from cexsearch.model.classes import mask_of

#: The most choices of rows on which one offending submatrix is forbidden.
MAX_PLACEMENTS = 2_000


def on_few_points(U: Matrix, span: int, encode: Callable[[Universe], Literal], truth: Truth) -> Literal:
    """A statement that holds exactly when it does of the trace on some `span` points, repeated or not, and
    that more concepts only help."""
    c = U.c
    picked = Matrix(c, span, [(guard, tuple(c.fresh() for _ in range(span))) for guard, _ in U.lines])
    holds = encode(picked)

    def pick() -> list[Clause]:
        """It holds of the small matrix, and each column of that is a column of U."""
        pairs = [(few, row) for (_, few), (_, row) in zip(picked.lines, U.lines, strict=True)]
        copies = [
            [c.all(c.iff(bit(few, j), bit(row, x)) for few, row in pairs) for x in range(U.n)]
            for j in range(span)
        ]
        return [[holds], *copies]

    def forbid(_: bool, model: Model) -> list[list[Literal]]:
        """For a model in which it is denied. If it holds after all, it does on a least submatrix, whose
        columns no rows may show."""

        def offends(rows: list[int], columns: list[int]) -> bool:
            concepts = [[j for j, x in enumerate(columns) if model[bit(U.lines[i][1], x)]] for i in rows]
            return bool(rows and columns) and truth(Concepts(map(frozenset, concepts), len(columns)))

        rows, columns = [i for i, (guard, _) in enumerate(U.lines) if model[guard]], list(range(U.n))
        if not offends(rows, columns):
            return []
        while offends(rows, columns[: len(columns) * 2 // 3]):
            del columns[len(columns) * 2 // 3 :]
        for x in columns[:]:
            if offends(rows, fewer := [y for y in columns if y != x]):
                columns = fewer
        for i in rows[:]:
            if offends(fewer := [j for j in rows if j != i], columns):
                rows = fewer
        patterns = [[model[bit(U.lines[i][1], x)] for i in rows] for x in columns]
        clauses = set()
        for place in (rows, *islice(permutations(range(len(U.lines)), len(rows)), MAX_PLACEMENTS)):
            order = sorted(range(len(rows)), key=place.__getitem__)
            shown = (mask_of(j for j, i in enumerate(order) if pattern[i]) for pattern in patterns)
            clauses.add(tuple(sorted(-U.column(sorted(place), q) for q in shown)))
        return [list(clause) for clause in sorted(clauses)]

    return c.explain(checked(c, partial(literals_in, U), forbid), pick)
