"""The values of expressions on a given class. These run in a worker."""

from collections.abc import Iterator
from typing import Any

from cexsearch.check.evaluate import Lookup, evaluate
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.query import Node
from cexsearch.model.reasons import explain
from cexsearch.search.solving import fast_lookup


def build(node: Node) -> Any:
    """The class that an expression stands for."""
    return evaluate(node, None, fast_lookup())


def values(H: ConceptClass | Family, nodes: dict[str, Node], lenient: bool = False) -> Iterator[Any]:
    """None when it is ready. Then for each node: its label, value, reason and certificate, and whether it rests
    on the solver alone.

    `lenient` passes over a node that is undefined on this class.
    """
    finite, families = fast_lookup(), dict[Any, tuple[Finding, bool]]()
    confirmed: list[bool] = []

    def lookup(name: str, cls: ConceptClass | Family, args: tuple[Any, ...]) -> Finding:
        if isinstance(cls, ConceptClass):
            return finite(name, cls, args)
        from cexsearch.infinite.smt.decide import checked

        if (key := (cls, name, args)) not in families:
            families[key] = checked(*key)
        confirmed.append(families[key][1])
        return families[key][0]

    yield None
    for label, node in nodes.items():
        confirmed.clear()
        try:
            yield label, *_value_with_reason(node, H, lookup), not all(confirmed)
        except Undecided as why:
            yield label, None, str(why), {}, False
        except InputError:
            if not lenient:
                raise


def _value_with_reason(node: Node, H: ConceptClass | Family, lookup: Lookup) -> tuple[Any, str, Any]:
    """The value, the reason in words, and the certificate. Only a name has the last two."""
    findings: list[Finding] = []

    def noting(name: str, cls: Any, args: tuple[Any, ...]) -> Finding:
        findings.append(lookup(name, cls, args))
        return findings[-1]

    value = evaluate(node, H, noting)
    return (
        (value, explain(findings[-1]), findings[-1].certificate) if node.op == "property" else (value, "", {})
    )
