"""The witnesses that a comparison has found, each measured once."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from cexsearch.batch.campaign import Settings
from cexsearch.language.needs import predicates_in
from cexsearch.language.tree import Node
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import Number
from cexsearch.model.words import FiniteClass
from cexsearch.search import tasks
from cexsearch.workers.crew import Crew

#: The seconds of processor time that one value may take.
QUICK = 0.1
#: An expression that took longer so many times on one count of points is left to the solver there.
STRIKES = 2


class Samples:
    """The values come from the fast evaluators. They only say where to look: no answer rests on them."""

    def __init__(self, nodes: dict[str, Node], settings: Settings) -> None:
        self._nodes = {text: node for text, node in nodes.items() if not predicates_in([node])}
        self._settings = settings
        #: For each class, the values that were asked for. None is one that did not come.
        self.values: dict[FiniteClass, dict[str, Number | None]] = {}
        self._strikes = Counter[tuple[str, int]]()

    def measure(self, H: FiniteClass, texts: Iterable[str]) -> None:
        known = self.values.setdefault(H, {})
        wanted = (text for text in texts if text not in known and self._strikes[text, H.points] < STRIKES)
        nodes = {text: self._nodes[text] for text in wanted if text in self._nodes}
        if not nodes or self._settings.time_left <= 0:
            return
        self._settings.report(f"measuring a witness with {len(H)} concepts")
        with suppress(Undecided), Crew(1, self._settings.time_left) as crew:
            known |= crew.call(tasks.values.numbers, H, nodes, QUICK)
        self._strikes.update((text, H.points) for text in nodes if known.get(text) is None)

    def exceeds(self, left: str, right: str, H: FiniteClass) -> bool:
        a, b = self.values[H].get(left), self.values[H].get(right)
        return a is not None and b is not None and a > b

    def ever_exceeds(self, left: str, right: str) -> bool:
        return any(self.exceeds(left, right, H) for H in self.values)
