"""`encode`: a query as clauses, for an outside solver."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cexsearch.api import options
from cexsearch.api.names import Definitions, Files, Names
from cexsearch.check.proofs import dimacs
from cexsearch.language.needs import fewest_points, kind_asked
from cexsearch.language.parse import parse_query
from cexsearch.language.source import Source
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.words import FiniteClass, from_cells, kind_of
from cexsearch.search import tasks
from cexsearch.search.problem import Clauses
from cexsearch.workers.crew import Crew


@dataclass(repr=False)
class Encoding:
    """The clauses have a model exactly when some class on these points satisfies the query."""

    query: str
    points: int
    _node: Node
    _formula: Clauses

    @property
    def clauses(self) -> list[list[int]]:
        return self._formula.clauses

    @property
    def meanings(self) -> dict[int, str]:
        """What the variables that describe the class stand for. The rest are auxiliary."""
        return self._formula.meanings

    def __repr__(self) -> str:
        return f"<{len(self.clauses):,} clauses for {self.query!r} on {self.points} points>"

    def decode(self, model: Iterable[int] | None) -> FiniteClass:
        """The class of a model, given as its true literals, after the checker has accepted it."""
        literals = set() if model is None else set(map(int, model)) - {0}
        if not literals:  # all false may well describe a class, but no solver chose it
            raise InputError("there is no model to decode: no variable is given a value")
        true = {1, *(literal for literal in literals if literal > 0)}
        rows = [
            [x for x, v in row.items() if v in true] for guard, row in self._formula.rows if guard in true
        ]
        kind = kind_asked(self._node)
        with Crew(1) as crew:
            if not rows or not crew.call(
                tasks.exports.satisfies,
                self._node,
                H := ConceptClass(rows, self.points * kind.cells_per_point),
            ):
                raise InputError("this is not a model of the clauses: its class does not satisfy the query")
        return from_cells(H, kind)

    def _comments(self) -> list[str]:
        return [
            f"cexsearch: {self.query.encode('ascii', 'backslashreplace').decode()} on {self.points} points",
            "Satisfiable exactly when there is a witness. " + self._formula.remark,
            *(f"variable {variable}: {meaning}" for variable, meaning in self.meanings.items()),
        ]

    def dimacs(self) -> str:
        return dimacs(self.clauses, self._comments()).decode()

    def smt2(self) -> str:
        """Variable k is named vk."""
        variables = max([*self.meanings, *(abs(literal) for clause in self.clauses for literal in clause)])
        terms = ([f"v{v}" if v > 0 else f"(not v{-v})" for v in clause] for clause in self.clauses)
        lines = [
            *(f"; {comment}".replace("; variable ", "; variable v") for comment in self._comments()),
            "(set-option :produce-models true)\n(set-logic QF_UF)",
            *(f"(declare-const v{v} Bool)" for v in range(1, variables + 1)),
            *(
                f"(assert {parts[0] if len(parts) == 1 else '(or ' + ' '.join(parts) + ')'})"
                for parts in terms
            ),
            "(check-sat)\n(get-model)\n",
        ]
        return "\n".join(lines)


def encode(
    query: str,
    points: int,
    *,
    break_symmetry: bool = True,
    labels: int | None = None,
    partial: bool = False,
    timeout: float | None = None,
    params: Mapping[str, Any] | None = None,
    define: Definitions | None = None,
    use: Files | None = None,
    progress: Callable[[str], None] | None = None,
) -> Encoding:
    """The query as one formula. A query that needs refinement has none, and is refused."""
    names, n = Names(define, params, use=use, kind=kind_of(labels, partial)), options.one_count(points)
    node = parse_query(query, names.context)
    fewest_points(node, n, names.context.kind)
    with Crew(1, options.seconds(timeout), names.answer, progress and (lambda: progress("encoding"))) as crew:
        return Encoding(
            Source(query).line,
            n,
            node,
            crew.call(tasks.exports.clauses, node, n * names.context.kind.cells_per_point, break_symmetry),
        )
