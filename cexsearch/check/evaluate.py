"""The value of a query tree on one class, read as Python would read it."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

from cexsearch.definitions import REGISTRY
from cexsearch.definitions.operators import MAX_CONCEPTS, OPERATORS
from cexsearch.definitions.sets import subsets
from cexsearch.language.calls import check_parameter
from cexsearch.model.arithmetic import COMPARISONS, OPERATIONS, calculate
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.findings import Finding
from cexsearch.model.query import Node

#: The finding for a name, a class and the name's parameters.
Lookup = Callable[[str, Any, tuple[Any, ...]], Finding]
#: The values of the loop variables.
Bindings = dict[int, Any]

ON_SETS: dict[str, Callable[[Any, Any], Any]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "minus": operator.sub,
    "subset": operator.le,
    "same": operator.eq,
    "in": lambda item, items: item in items,
}


def evaluate(node: Node, H: Any, lookup: Lookup, bindings: Bindings | None = None) -> Any:
    """A class comes out as a ConceptClass, or as a frozenset of sets where it has no points of its own."""
    return _Evaluation(H, lookup).value(node, bindings or {})


def members(value: Any) -> frozenset[Any]:
    return value.members if isinstance(value, ConceptClass) else frozenset(value)


@lru_cache(maxsize=64)
def _operate(op: str, *args: Any) -> ConceptClass:
    return OPERATORS[op](*args)


@dataclass
class _Evaluation:
    H: Any
    lookup: Lookup

    def value(self, node: Node, bindings: Bindings) -> Any:
        op = node.op
        # These look only at the arguments that they need.
        if op == "var":
            return bindings[node.value]
        if op == "const":
            return node.value
        if op == "H":
            return self.H
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.value(arg, bindings) for arg in node.args)
        if op == "if":
            return self.value(node.args[1 if self.value(node.args[0], bindings) else 2], bindings)
        if node.args[-1].op == "for":
            body, *loops = node.args
            return _aggregate(node, (self.value(body, inner) for inner in self._loop(loops, bindings)))
        return self._apply(node, [self.value(arg, bindings) for arg in node.args])

    def _loop(self, loops: list[Node], bindings: Bindings) -> Iterator[Bindings]:
        variable, over, condition = loops[0].args
        for item in self.value(over, bindings):
            inner = {**bindings, variable.value: item}
            if self.value(condition, inner):
                yield from self._loop(loops[1:], inner) if loops[1:] else [inner]

    def _apply(self, node: Node, args: list[Any]) -> Any:
        op, first = node.op, args[0]
        if op in ON_SETS:
            return ON_SETS[op](first if op == "in" else members(first), members(args[1]))
        if op in COMPARISONS:
            return COMPARISONS[op](*args)
        if op in OPERATIONS:
            return calculate(op, first, args[1], node.place)
        if op in OPERATORS:
            if op == "trace" and not args[1]:
                raise node.place.error("a trace needs at least one point; add `if len(A) > 0` to the loop")
            return _operate(op, *args)
        match op:
            case "not":
                return not first
            case "number":
                return int(first)
            case "len":
                return len(first)
            case "domain":
                return first.domain
            case "listed":
                return frozenset(args)
            case "range":
                return _bounded(node, range(*map(math.ceil, args)), math.ceil(args[1] - first))
            case "subsets":
                sizes = [k for k in range(len(first) + 1) if k in args[1:]] if args[1:] else None
                total = 1 << len(first) if sizes is None else sum(math.comb(len(first), k) for k in sizes)
                return tuple(_bounded(node, subsets(first, sizes), total))
            case "on":
                return _on(node, members(first), args[1])
            case "construct":
                return _construct(node, args)
            case "python":
                answer = self.lookup(node.value.name, first, ()).value
                return bool(answer) if node.kind == "bool" else answer
        for arg, value, parameter in zip(
            node.args[1:], args[1:], REGISTRY[node.value].parameters, strict=False
        ):
            check_parameter(value, *parameter, arg.place)
        if any(kind == "class" for _, kind in REGISTRY[node.value].parameters):
            args[1] = members(args[1])
        return self.lookup(node.value, first, tuple(args[1:])).value


def _aggregate(node: Node, values: Iterator[Any]) -> Any:
    if node.op == "sum":
        return reduce(lambda a, b: calculate("+", a, b, node.place), values, 0)
    if node.op in ("least", "greatest"):
        found = (min if node.op == "least" else max)(values, default=None)
        if found is None:
            raise node.place.error(
                "this loop has nothing in it, so it has no least or greatest value; test for that first, with `any`"
            )
        return found
    combine: dict[str, Callable[[Iterator[Any]], Any]] = {"all": all, "any": any, "collect": frozenset}
    return combine[node.op](values)


def _bounded(node: Node, items: Any, total: int) -> Any:
    if total > MAX_CONCEPTS:
        raise node.place.error(f"this has more members than the limit of {MAX_CONCEPTS:,}")
    return items


def _on(node: Node, sets: frozenset[Concept], points: Concept) -> ConceptClass:
    if not sets:
        raise node.place.error("this has no concept in it, so it is not a class; test `len(...) > 0` first")
    return ConceptClass(sets, max(points.union(*sets), default=0) + 1)


def _construct(node: Node, args: list[Any]) -> ConceptClass:
    if node.value == "truncate":
        from cexsearch.infinite.check.families import truncate

        return truncate(*args)
    for arg, value in zip(node.args, args, strict=True):
        if arg.kind == "number":
            check_parameter(value, "this", "count", arg.place)
    return CONSTRUCTIONS[node.value](*args)
