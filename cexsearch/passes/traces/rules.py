"""One argument about the traces of a witness. The rules call on one another through this."""

from collections.abc import Callable, Hashable
from math import inf
from typing import Any

from cexsearch.language.tree import Node
from cexsearch.model.errors import Undecided
from cexsearch.passes.facts import Facts
from cexsearch.passes.traces import numbers, sets, statements
from cexsearch.passes.traces.links import Around, Link

#: The most times that a rule is applied in one argument, and the most calls inside one another that it follows.
MAX_STEPS, MAX_DEPTH = 30_000, 24


class Rules:
    def __init__(self, facts: Facts) -> None:
        self.facts, self._steps = facts, MAX_STEPS
        #: The points below this are kept, since the query names one of them.
        self.named = 0
        #: A sentence for each declared fact that gave a smaller need than the text did.
        self.trusted: set[str] = set()
        self._depth = 0
        self._needs: dict[Hashable, Any] = {}
        self._met_again: set[Hashable] = set()

    def link(self, node: Node, at: Around) -> Link:
        self._step()
        return sets.link(self, node, at).of_type(node.type)

    def need(self, node: Node, truth: bool, at: Around) -> Any:
        """The points that make the statement keep this truth, if it has it on H."""
        self._step()
        return statements.need(self, node, truth, at)

    def never_rises(self, node: Node, at: Around) -> Any:
        """The points that make the number no larger on the trace than on H."""
        self._step()
        return numbers.never_rises(self, node, at)

    def never_falls(self, node: Node, cap: Any, at: Around) -> Any:
        """The points that make the number on the trace at least that on H, or else at least the cap."""
        self._step()
        return numbers.never_falls(self, node, cap, at)

    def by_induction(self, claim: Hashable, work: Callable[[], Any]) -> Any:
        """The need of a claim about a definition. Where the claim comes up again inside itself, it is taken to need
        nothing. If it then needs nothing itself, that is right by induction on the depth of the calls. Otherwise it
        has no bound, and all that was built on the guess is forgotten."""
        if claim in self._needs:
            self._met_again.add(claim)
            return self._needs[claim]
        if self._depth >= MAX_DEPTH:
            return inf
        before = dict(self._needs)
        self._needs[claim] = 0
        self._depth += 1
        need = work()
        self._depth -= 1
        if need > 0 and claim in self._met_again:
            self._needs, need = before, inf
        self._needs[claim] = need
        return need

    def _step(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise Undecided("is too long to be looked through")
