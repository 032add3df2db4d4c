"""The typed tree of a query.

| op | args | value |
| --- | --- | --- |
| `const` | | a bool, number, point, frozenset, Tree, ConceptClass or Family |
| `H` | | |
| `domain` | a class | |
| `var` | | the variable's number |
| `property` | a class, then the parameters | its name in the registry |
| `python` | a class | a `Predicate` |
| `not`, `and`, `or`, `if` | as in Python; `if` has the condition first | |
| `<`, `<=`, `==` | two numbers; `==` also two points | |
| `+`, `-`, `*`, `/`, `//`, `%`, `**`, `comb`, `min`, `max` | two numbers | |
| `number` | a bool, to count as 0 or 1 | |
| `&`, `\\|`, `^`, `minus`, `subset`, `same` | two sets, or two classes | |
| `in` | a point and a set, or a set and a class | |
| `len` | a set or a class | |
| `listed` | the points of a set, or the sets of a class | |
| `all`, `any`, `sum`, `least`, `greatest`, `collect` | the body, then `for` nodes | |
| `for` | a variable, what it ranges over, a condition | |
| `range` | the first number, and the one after the last | |
| `on` | a collection of sets, and the points to make it a class on | |
| `construct` | the fixed arguments of a named class, or of `truncate` | its name |
| `dual`, `trace`, `flip`, `intersections`, `unions`, `subsets` | as in docs/language.md | |
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from cexsearch.model.errors import Place

Kind = Literal["bool", "number", "point", "set", "class", "tree", "family", "loop"]


@dataclass(frozen=True)
class Predicate:
    """A Python function in a query, with the invariances that its author declares."""

    name: str
    renaming: bool = False
    flips: bool = False
    #: +1 if it stays true when concepts are added, -1 for the opposite, else 0.
    trend: int = 0


@dataclass(frozen=True)
class Node:
    op: str
    kind: Kind
    args: tuple[Node, ...] = ()
    value: Any = None
    place: Place = field(default=Place("", 0, 0), compare=False, repr=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args, self.value))

    def __getstate__(self) -> dict[str, Any]:
        """Hashes differ from one process to the next."""
        return {key: value for key, value in vars(self).items() if key != "_hash"}

    def walk(self) -> Iterator[Node]:
        """This node and all below it."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.args)

    def map(self, change: Callable[[Node], Node]) -> Node:
        """The same node with each argument changed."""
        return replace(self, args=tuple(map(change, self.args))) if self.args else self

    @cached_property
    def free(self) -> frozenset[int]:
        """The variables that it uses and does not bind."""
        if self.op == "var":
            return frozenset({self.value})
        bound = {loop.args[0].value for loop in self.args if loop.op == "for"}
        return frozenset().union(*(arg.free for arg in self.args)) - bound

    @cached_property
    def uses_class(self) -> bool:
        """Whether it depends on the concepts of H, and not only on its points."""
        return self.op == "H" or (self != X and any(arg.uses_class for arg in self.args))


H = Node("H", "class")
X = Node("domain", "set", (H,))
TRUE = Node("const", "bool", value=True)
FALSE = Node("const", "bool", value=False)


def number(value: Any) -> Node:
    return Node("const", "number", value=value)


def statement(op: str, *args: Node) -> Node:
    """A yes-or-no node."""
    return Node(op, "bool", args)


def measured(name: str) -> Node:
    """A number of the registry, about H."""
    return Node("property", "number", (H,), name)


def conjuncts(node: Node) -> list[Node]:
    return [part for arg in node.args for part in conjuncts(arg)] if node.op == "and" else [node]
