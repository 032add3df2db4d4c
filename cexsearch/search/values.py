"""The values of expressions on a given class. These run in a worker."""

from collections.abc import Iterator
from typing import Any

from cexsearch.check.evaluate import evaluate
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.query import Node
from cexsearch.search.solving import fast_lookup
from cexsearch.search.witness import value_with_reason


def build(node: Node) -> Any:
    """The class that an expression stands for."""
    return evaluate(node, None, fast_lookup())


def values(H: ConceptClass | Family, nodes: dict[str, Node]) -> Iterator[Any]:
    """None when it is ready. Then for each: its label, value, reason and certificate, and whether it rests on the solver alone."""
    finite, families = fast_lookup(), dict[Any, tuple[Finding, bool]]()
    confirmed: list[bool] = []

    def lookup(name: str, cls: ConceptClass | Family, args: tuple[Any, ...]) -> Finding:
        if isinstance(cls, ConceptClass):
            return finite(name, cls, args)
        from cexsearch.families.decide import checked

        if (key := (cls, name, args)) not in families:
            families[key] = checked(*key)
        confirmed.append(families[key][1])
        return families[key][0]

    yield None
    for label, node in nodes.items():
        confirmed.clear()
        try:
            yield label, *value_with_reason(node, H, lookup), not all(confirmed)
        except Undecided as why:
            yield label, None, str(why), {}, False
