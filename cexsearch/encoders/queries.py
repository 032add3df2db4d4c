"""A query tree to a literal: it is evaluated on the unknown class, with gates in place of values.

Yes or no becomes a literal, a number a `Sum`, a set `Bits`, and a class a `Universe`. A point is an int.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import ceil, comb
from operator import neg
from typing import Any

from cexsearch.check.evaluate import Bindings, Lookup, evaluate
from cexsearch.definitions import REGISTRY
from cexsearch.definitions.operators import dual
from cexsearch.definitions.sets import subsets
from cexsearch.encoders import names, sets
from cexsearch.encoders.amounts import Amount, Arithmetic, Sum, count, total
from cexsearch.encoders.circuit import FALSE, TRUE, Unencodable
from cexsearch.encoders.refinement import oracle
from cexsearch.encoders.registry import listed
from cexsearch.encoders.trends import trend
from cexsearch.encoders.universes import Bits, Listed, Universe, bit, bits_of, collect, same, width
from cexsearch.language.calls import check_parameter
from cexsearch.model.arithmetic import COMPARISONS, OPERATIONS
from cexsearch.model.classes import mask_of, points_of
from cexsearch.model.errors import InputError
from cexsearch.model.query import Node

#: What must hold for a loop to reach an item.
Guards = tuple[int, ...]


class Encoder:
    def __init__(self, universe: Universe, lookup: Lookup) -> None:
        self.U, self.c, self.lookup = universe, universe.c, lookup
        self.arithmetic = Arithmetic(self.c)
        self._values: dict[Any, Any] = {}

    def literal(self, node: Node, bindings: Bindings) -> int:
        try:
            literal: int = self._remembered(node, bindings)
        except Unencodable:
            known = self._known(node, bindings)
            return oracle(self.U, lambda H: evaluate(node, H, self.lookup, known), trend(node) or 0)
        return self.c.settled(literal)

    def value(self, node: Node, bindings: Bindings) -> Any:
        if node.op == "var":
            return bindings[node.value]
        if node.op == "const" and node.kind == "number":
            return Sum(node.value)
        return self.literal(node, bindings) if node.kind == "bool" else self._remembered(node, bindings)

    def _remembered(self, node: Node, bindings: Bindings) -> Any:
        if node.kind != "class" and len(node.free) == len(bindings):
            return self._build(node, bindings)
        key = (node, *(_frozen(bindings[variable]) for variable in node.free))
        if key not in self._values:
            self._values[key] = self._build(node, bindings)
        return self._values[key]

    def _known(self, node: Node, bindings: Bindings) -> Bindings:
        """The node's variables as the checker takes them."""
        return {
            part.value: _plain(part, bindings[part.value])
            for part in node.walk()
            if part.op == "var" and part.value in node.free
        }

    def _build(self, node: Node, bindings: Bindings) -> Any:
        op, c = node.op, self.c
        if op == "H":
            return self.U
        if op == "const":
            return self._constant(node.kind, node.value)
        if op in ("and", "or"):
            sign, parts = 1 if op == "and" else -1, []
            for arg in node.args:
                if (part := sign * self.literal(arg, bindings)) == FALSE:
                    return sign * FALSE
                parts += [part] * (part != TRUE)
            return sign * c.all(parts) if parts else sign * TRUE
        if op in ("python", "dual", "construct"):
            raise Unencodable
        if (
            op == "property"
            and node.args[0].op == "dual"
            and (REGISTRY[node.value].span or node.value == "points")
        ):
            return self._of_dual(node.value, self.value(node.args[0].args[0], bindings))
        if node.args[-1].op == "for":
            body, *loops = node.args
            items = ((guards, self.value(body, inner)) for guards, inner in self._loop(loops, bindings))
            if op in ("all", "any"):
                sign = 1 if op == "all" else -1
                open_items = ((guards, sign * value) for guards, value in items if sign * value != TRUE)
                return sign * c.every([value, *map(neg, guards)] for guards, value in open_items)
            return self._aggregate(node, [(c.all(guards), value) for guards, value in items])
        return self._apply(node, [self.value(arg, bindings) for arg in node.args])

    def _constant(self, kind: str, value: Any) -> Any:
        if kind == "class":
            return Listed(self.c, value.points, dict.fromkeys(value.masks, TRUE), len(value))
        if kind == "bool":
            return TRUE if value else FALSE
        return Sum(value) if kind == "number" else mask_of(value) if kind == "set" else value

    def _of_dual(self, name: str, U: Universe) -> Sum:
        """A number that never grows in a trace. A subclass of H is a trace of its dual."""
        if name in ("vc", "points"):
            return names.value(U, "dual_vc" if name == "vc" else "size")

        def reaches(k: int) -> int:
            return oracle(U, lambda H: self.lookup(name, dual(H), ()).value >= k, trend=1)

        return Sum.of(Amount(range(names.most(name, U.limit, U.n) + 1), reaches))

    def _loop(
        self, loops: list[Node], bindings: Bindings, guards: Guards = ()
    ) -> Iterator[tuple[Guards, Bindings]]:
        variable, over, condition = loops[0].args
        items = self.value(over, bindings)
        if over.kind == "set":
            items = [(bit(items, x), x) for x in range(width(items))]
        for present, item in items.rows if over.kind == "class" else items:
            inner = {**bindings, variable.value: item}
            passes = self.literal(condition, inner) if condition.args or condition.op != "and" else TRUE
            if FALSE not in (more := (*guards, present, passes)):
                yield from self._loop(loops[1:], inner, more) if loops[1:] else [(more, inner)]

    def _aggregate(self, node: Node, items: list[tuple[int, Any]]) -> Any:
        c = self.c
        match node.op, node.kind:
            case "sum", _:
                return total(self.arithmetic.guarded(guard, value) for guard, value in items)
            case (("least" | "greatest"), _):
                return self.arithmetic.extreme(items, greatest=node.op == "greatest")
            case _, "class":
                return collect(c, width(0, *(A for _, A in items)), items)
        n = max((x + 1 for _, x in items), default=0)
        return bits_of(c.any(guard for guard, x in items if x == y) for y in range(n))

    def _apply(self, node: Node, args: list[Any]) -> Any:
        op, c, first, last = node.op, self.c, args[0], args[-1]
        of_classes = node.args[-1].kind == "class"
        if op in sets.ON_MASKS:
            return sets.combine_classes(op, *args) if of_classes else sets.combine(c, op, *args)
        if op in COMPARISONS:
            return (
                (TRUE if first == last else FALSE)
                if isinstance(first, int)
                else self.arithmetic.compare(op, *args)
            )
        if op in OPERATIONS:
            return self.arithmetic.apply(op, *args)
        match op:
            case "not":
                return -first
            case "number":
                return Sum.of(first)
            case "in":
                return last.has(first) if of_classes else bit(last, first)
            case "subset":
                return sets.subclass_of(*args) if of_classes else sets.inside(c, *args)
            case "same" if of_classes:
                return c.all([sets.subclass_of(first, last), sets.subclass_of(last, first)])
            case "same":
                return same(c, *args)
            case "len" if isinstance(first, int):
                return Sum(first.bit_count())
            case "len":
                return (
                    names.value(first, "size")
                    if of_classes
                    else count(bit(first, x) for x in range(width(first)))
                )
            case "if":
                return self._choose(node.kind, *args)
            case "listed":
                return self._aggregate(node, [(TRUE, item) for item in args])
            case "domain":
                return first.full
            case "range":
                low, high = (self.arithmetic.amount(end) for end in args)
                self.U.afford(ceil(high.values[-1] - low.values[0]))
                within = range(ceil(low.values[0]), ceil(high.values[-1]))
                return [(c.all([low.at_most(i), -high.at_most(i)]), Sum(i)) for i in within]
            case "subsets":
                return self._subsets(*args)
            case "on" if isinstance(last, int) and 0 < last.bit_length() >= width(
                0, *(h for _, h in first.rows)
            ):
                return collect(c, last.bit_length(), first.rows)
            case "trace" if isinstance(last, int):
                return sets.trace(first, last or 1)  # no class gets as far as an empty trace
            case "flip":
                return sets.flip(*args)
            case "intersections":
                return sets.intersections(listed(first))
            case "unions":
                return sets.flip(sets.intersections(listed(sets.flip(first, first.full))), first.full)
            case "property":
                return self._property(node, first, args[1:])
        raise Unencodable

    def _choose(self, kind: str, condition: int, yes: Any, no: Any) -> Any:
        def either(a: int, b: int) -> int:
            return self.c.every([[-condition, a], [condition, b]])

        if kind == "set":
            return bits_of(either(bit(yes, x), bit(no, x)) for x in range(width(yes, no)))
        return either(yes, no) if kind == "bool" else self.arithmetic.choose(condition, yes, no)

    def _subsets(self, A: Bits, k: Sum | None = None) -> Universe:
        points = [x for x in range(width(A)) if bit(A, x) != FALSE]
        sizes = {
            i: TRUE if k is None else self.arithmetic.compare("==", k, Sum(i)) for i in range(len(points) + 1)
        }
        sizes = {i: literal for i, literal in sizes.items() if literal != FALSE}
        self.U.afford(sum(comb(len(points), i) for i in sizes))
        lines = [
            (self.c.all([sizes[len(B)], *(bit(A, x) for x in B)]), mask_of(B)) for B in subsets(points, sizes)
        ]
        return collect(self.c, width(A), lines)

    def _property(self, node: Node, U: Universe, args: list[Any]) -> Any:
        name = node.value
        if node.kind == "number":
            return names.value(U, name)
        if name in ("contains", "within"):
            return sets.subclass_of(U, args[0]) if name == "within" else sets.subclass_of(args[0], U)
        options: list[list[tuple[int, Any]]] = []
        for arg, value, parameter in zip(node.args[1:], args, REGISTRY[name].parameters, strict=False):
            options.append([])
            for guard, option in (
                self.arithmetic.cases(value) if arg.kind == "number" else [(TRUE, _plain(arg, value))]
            ):
                with suppress(InputError):  # no class gets as far as a bad parameter
                    check_parameter(option, *parameter, arg.place)
                    options[-1].append((guard, option))
        return self.c.any(
            self.c.all(
                [*(guard for guard, _ in chosen), names.holds(U, name, tuple(value for _, value in chosen))]
            )
            for chosen in product(*options)
        )


def _frozen(value: Any) -> Any:
    return value.constant if isinstance(value, Sum) else value


def _plain(node: Node, value: Any) -> Any:
    if node.kind != "set":
        return _frozen(value)
    if not isinstance(value, int):
        raise Unencodable
    return frozenset(points_of(value))
