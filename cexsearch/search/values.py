"""The values of expressions on a given class. These run in a worker."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from math import inf
from pkgutil import iter_modules
from time import monotonic
from typing import Any

from cexsearch.check.choices import choices, finding_of, shown
from cexsearch.check.evaluate import Evaluator, environment
from cexsearch.language.context import Context
from cexsearch.language.costs import check_class
from cexsearch.language.limits import about
from cexsearch.language.operators.calls import Applied, Call, reached
from cexsearch.language.parse import parse
from cexsearch.language.tree import Node
from cexsearch.language.types import BOOL
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding, Number
from cexsearch.model.reasons import explain, explain_choices
from cexsearch.model.words import FiniteClass, cells_of, kind_of_class
from cexsearch.search.lookups import fast_evaluator, fast_lookup
from cexsearch.workers.limited import each_within

#: A limit of processor time, and the names that each have it.
Round = tuple[float, list[str]]


def build(node: Node) -> Any:
    """The class that an expression stands for."""
    return shown(fast_evaluator().value(node, None))


def numbers(H: FiniteClass, nodes: dict[str, Node], seconds: float) -> dict[str, Number | None]:
    """The value of each node, or None if it takes more than so many seconds of processor time."""
    _warm_up(H, nodes.values())
    evaluator = fast_evaluator()
    return dict(each_within(seconds, lambda label: evaluator.value(nodes[label], H), nodes))


def quick_values(H: FiniteClass, first: list[Round], later: list[Round], seconds: float) -> Iterator[Any]:
    """The items of `values`, for those library names that come quickly.

    The first rounds are finished. The later ones try again the names that are left, until the seconds are up.
    """
    nodes = {name: parse(name, Context(kind=kind_of_class(H))) for _, names in first for name in names}
    _warm_up(H, nodes.values())
    deadline = monotonic() + seconds

    def item_of(name: str) -> Any:
        check_class(nodes[name], H)
        _, item = values(H, {name: nodes[name]})
        return item

    def items_of(rounds: list[Round], until: float) -> Iterator[Any]:
        for limit, names in rounds:
            if monotonic() > until:
                return
            for name, item in each_within(limit, item_of, [name for name in names if name in nodes]):
                if item:
                    del nodes[name]
                    yield item
                if monotonic() > until:
                    return

    yield from items_of(first, inf)
    yield from items_of(later, deadline)


def _warm_up(H: FiniteClass, nodes: Iterable[Node]) -> None:
    """Do once what each fork would otherwise do again, out of its own time."""
    for node in nodes:
        deque(reached(node), maxlen=0)  # which reads the library's texts
    _import_evaluators()
    _ = cells_of(H).masks, cells_of(H).members


@cache
def _import_evaluators() -> None:
    for package in ("cexsearch.check.plain", "cexsearch.measure", "cexsearch.tuned"):
        for module in iter_modules(import_module(package).__path__):
            import_module(f"{package}.{module.name}")
    for name in ("cexsearch.search.solving", "pysat.solvers"):
        import_module(name)


def values(H: FiniteClass | Family, nodes: dict[str, Node], lenient: bool = False) -> Iterator[Any]:
    """None when it is ready. Then for each node: its label, value, reason and certificate, and whether it rests
    on the solver alone.

    `lenient` is for the names beside a witness: it passes over one that is undefined, and leaves out choices.
    """
    confirmed: list[bool] = []

    @cache
    def find(name: str, cls: FiniteClass | Family, args: tuple[Any, ...]) -> tuple[Finding | None, bool]:
        if isinstance(cls, FiniteClass):
            return fast_lookup(name, cls, args), True
        from cexsearch.infinite.smt.decide import checked

        return checked(cls, name, args)

    def lookup(name: str, cls: FiniteClass | Family, args: tuple[Any, ...]) -> Finding | None:
        finding, is_confirmed = find(name, cls, args)
        confirmed.append(is_confirmed)
        return finding

    yield None
    for label, node in nodes.items():
        confirmed.clear()
        try:
            yield label, *_with_reason(fast_evaluator(lookup), node, H, not lenient), not all(confirmed)
        except Undecided as why:
            yield label, None, str(why), {}, False
        except InputError:
            if not lenient:
                raise


def _with_reason(
    evaluator: Evaluator, node: Node, H: FiniteClass | Family, chooses: bool
) -> tuple[Any, str, Any]:
    """The value, the reason in words, and the certificate."""
    node, env = about(node, H), environment(H)
    if isinstance(node, Call | Applied):
        finding = finding_of(evaluator, node, env)
        return shown(finding.value), explain(finding), finding.certificate
    value = evaluator.compiled(node)(env)
    if chooses and node.type == BOOL and (chosen := choices(evaluator, node, env, value)):
        return value, explain_choices(chosen), chosen
    return shown(value), "", {}
