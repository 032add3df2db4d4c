"""What the passes have found about the definitions in one query, and what they took on trust."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

from cexsearch.check.evaluate import Evaluator
from cexsearch.language.definitions import Definition
from cexsearch.language.extents import Extent, counting
from cexsearch.language.scope import Binding, Scope, Sizes
from cexsearch.language.tree import H, Node
from cexsearch.passes.simplify import Simplifier


class Facts:
    def __init__(
        self, evaluator: Evaluator, stays_a_call: Callable[[Definition], bool] = lambda _: False
    ) -> None:
        """`stays_a_call` picks the library entries that must not be written out, as they have their own encoding."""
        self.evaluator, self.simplify = evaluator, Simplifier(evaluator, stays_a_call)
        #: Bounds that follow from the text alone.
        self.sizes = Sizes()
        #: A sentence for each declared fact that has been used.
        self.trusted: set[str] = set()
        #: Each pass keeps its findings here, under keys of its own.
        self.known: dict[Any, Any] = {}

    def on(self, points: int) -> Scope:
        """The scope of a query."""
        return Scope.of_class(self.sizes, points)

    def within(self, definition: Definition) -> Scope:
        """The scope of a definition's body, whatever it is applied to."""
        concepts = Extent(0 if definition.allows_empty else 1, inf, True, counting(0, inf), (1, inf))
        return Scope(self.sizes, {H.id: Binding(concepts)})

    def simple(self, query: Node, points: int) -> Node:
        return self.simplify(query, self.on(points))

    def body(self, definition: Definition) -> Node:
        """In normal form."""
        return self.simplify(definition.body, self.within(definition))

    def declared_extent(self, node: Node, bindings: dict[str, Binding]) -> tuple[Extent, set[str]]:
        """With the declared bounds too, and the sentences for those. The caller trusts them if it gains by them."""
        sizes = Sizes(trusting=True)
        return Scope(sizes, bindings).extent(node), sizes.used

    def supposing(self, key: Any, guesses: list[Any], verify: Callable[[], Any], otherwise: Any) -> Any:
        """What holds of a definition that may call itself: the first guess that its body bears out, when the
        calls inside it are taken to have that property. By induction on the depth of the calls, it is right."""
        if key in self.known:
            return self.known[key]
        for guess in guesses:
            before, trusted = dict(self.known), set(self.trusted)
            self.known[key] = guess
            if verify() == guess:
                return guess
            self.known = before
            self.trusted.intersection_update(trusted)  # in place, since a caller may hold the set
        self.known[key] = otherwise
        return otherwise
