"""The checker: a query's value on a class, by the plain definitions alone."""

from collections.abc import Callable
from typing import Any

from cexsearch.check.certificates import Certificates
from cexsearch.check.evaluate import evaluate
from cexsearch.definitions import REGISTRY
from cexsearch.model.classes import ConceptClass
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.query import Node


class Checker:
    def __init__(self, certificates: Certificates, predicate: Callable[[str, ConceptClass], Any]) -> None:
        """`predicate(name, H)` evaluates the user's Python functions."""
        self.certificates, self._predicate = certificates, predicate
        self.findings: dict[Any, Finding] = {}

    def lookup(self, name: str, H: ConceptClass | Family, args: tuple[Any, ...]) -> Finding:
        if (key := (name, H, args)) not in self.findings:
            self.findings[key] = self._find(*key)
        return self.findings[key]

    def value(self, node: Node, H: ConceptClass | Family) -> Any:
        return evaluate(node, H, self.lookup)

    def _find(self, name: str, H: ConceptClass | Family, args: tuple[Any, ...]) -> Finding:
        if isinstance(H, Family):
            from cexsearch.infinite.check import families

            return families.value(H, name, args)
        if name not in REGISTRY:
            return Finding(self._predicate(name, H))
        entry = REGISTRY[name]
        return (
            entry.define(H, *args, solve=self.certificates.solve)
            if entry.states_cnf
            else entry.define(H, *args)
        )
