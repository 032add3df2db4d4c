"""z3 and the automata take turns at a question, so that the one that is stuck does not hold up the other."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from cexsearch.model.errors import Undecided
from cexsearch.model.findings import Finding

Model = dict[str, int] | None


class Turn(NamedTuple):
    #: How long z3 works before this turn, over all its sentences.
    seconds: int
    #: The work that the automata may then do.
    budget: int


class Overtaken(Exception):
    """The automata have the value, so z3 need not go on."""

    def __init__(self, finding: Finding) -> None:
        super().__init__()
        self.finding = finding


class Turns:
    def __init__(
        self, automata: Callable[[int], Finding], turns: Sequence[Turn], is_all: bool = False
    ) -> None:
        """`automata` decides the question within a budget, or raises Undecided. With `is_all`, z3 gets no
        time after the last turn."""
        self._automata, self._turns = automata, list(turns)
        self._since, self._is_all = time.process_time(), is_all

    def run(self, solve: Callable[[int], Model], patience: int) -> Model:
        """`solve(patience)`, broken off for each turn that falls due. Raises Overtaken if one succeeds."""
        while self._turns:
            left = math.ceil(self._turns[0].seconds - (time.process_time() - self._since))
            if left >= patience:
                break
            if left > 0:
                with suppress(Undecided):
                    return solve(left)
            self._take(self._turns.pop(0))
        if self._is_all and not self._turns:
            raise Undecided("neither z3 nor the automata decided it in their turns")
        return solve(patience)

    def end_with_last(self) -> None:
        """From now on, z3 gets no time after the last turn."""
        self._is_all = True

    def finish(self) -> None:
        """For when z3 has given up: the last turn, unless it has been taken."""
        if self._turns:
            self._take(self._turns[-1])

    def _take(self, turn: Turn) -> None:
        with suppress(Undecided):
            raise Overtaken(self._automata(turn.budget))
        self._since = time.process_time()
