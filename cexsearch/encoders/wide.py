"""Dimensions on a matrix with too many points to go through their subsets.

Such a dimension is at least k exactly when it is so on a few of the points. To make it so, the solver picks
those points. To keep it from being so, each candidate's offending rows and columns are forbidden, wherever
they might stand.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations

from cexsearch.check.evaluate import Evaluator
from cexsearch.check.instances import Instance, OfClass, confirm_submatrix
from cexsearch.encoders.circuit import Clause, Literal, Model
from cexsearch.encoders.refinement import literals_in, with_check
from cexsearch.encoders.universes import Matrix, Universe, bit
from cexsearch.language.values import Concepts
from cexsearch.model.classes import Concept, mask_of

#: The most choices of rows on which one offending submatrix is forbidden.
MAX_PLACEMENTS = 2_000


def on_few_points(U: Matrix, span: int, encode: Callable[[Universe], Literal], truth: OfClass) -> Literal:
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

    return c.explain(with_check(c, partial(literals_in, U), _Submatrices(U, truth)), pick)


@dataclass
class _Submatrices:
    """The check of a model in which the statement is denied."""

    U: Matrix
    truth: OfClass

    def objections(self, claim: bool, model: Model) -> list[Instance]:
        """If it holds after all, it does on a least submatrix."""
        U = self.U

        def submatrix(rows: list[int], columns: list[int]) -> list[Concept]:
            lines = (U.lines[i][1] for i in rows)
            return [frozenset(j for j, x in enumerate(columns) if model[bit(h, x)]) for h in lines]

        def offends(rows: list[int], columns: list[int]) -> bool:
            return bool(rows and columns) and self.truth(Concepts(submatrix(rows, columns), len(columns)))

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
        concepts = list(map(mask_of, submatrix(rows, columns)))
        return [{"rows": rows, "points": len(columns), "concepts": concepts}]

    def confirm(self, claim: bool, instance: Instance, checker: Evaluator) -> None:
        confirm_submatrix(instance, len(self.U.lines), self.U.n, claim, self.truth.by(checker))

    def clauses(self, claim: bool, instance: Instance) -> list[list[Literal]]:
        """For each choice of rows: they do not show all the columns of the submatrix."""
        U, rows = self.U, instance["rows"]
        patterns = [[h >> x & 1 for h in instance["concepts"]] for x in range(instance["points"])]
        clauses = set()
        for place in (rows, *islice(permutations(range(len(U.lines)), len(rows)), MAX_PLACEMENTS)):
            order = sorted(range(len(rows)), key=place.__getitem__)
            shown = (mask_of(j for j, i in enumerate(order) if pattern[i]) for pattern in patterns)
            clauses.add(tuple(sorted(-U.column(sorted(place), q) for q in shown)))
        return [list(clause) for clause in sorted(clauses)]
