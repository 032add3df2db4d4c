"""The checker: a query's value on a class, by its text and the plain evaluators alone."""

from collections.abc import Callable
from typing import Any

from cexsearch.check.certificates import Certificates
from cexsearch.check.evaluate import Evaluator
from cexsearch.check.plain import plain
from cexsearch.check.turns import Env
from cexsearch.language.operators.loops import Exists
from cexsearch.model.classes import ConceptClass
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.words import FiniteClass


class Checker(Evaluator):
    def __init__(self, certificates: Certificates, predicate: Callable[[str, ConceptClass], Any]) -> None:
        """`predicate(name, H)` evaluates the user's Python functions."""
        super().__init__(self._lookup, predicate, self._solve)
        self.certificates = certificates
        self._findings: dict[Any, Finding | None] = {}
        self._solved: dict[Any, Any] = {}

    def afresh(self) -> "Checker":
        """Forget what it has found of other classes."""
        for memory in (self._findings, self._solved, self._calls, self.certificates.saved):
            memory.clear()
        return self

    def _lookup(self, name: str, H: FiniteClass | Family, args: tuple[Any, ...]) -> Finding | None:
        if (key := (name, H, args)) not in self._findings:
            if isinstance(H, Family):
                from cexsearch.infinite.check import families

                self._findings[key] = families.value(H, name, args)
            else:
                self._findings[key] = plain(name, H, args, self.certificates.solve)
        return self._findings[key]

    def _solve(self, statement: Exists, env: Env) -> Any:
        from cexsearch.check.grounding import Grounding

        if (key := (statement, *(env[id] for id in sorted(statement.free)))) not in self._solved:
            self._solved[key] = Grounding(self).solve(statement, env, self.certificates.solve)
        return self._solved[key]
