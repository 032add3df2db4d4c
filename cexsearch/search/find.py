"""A whole search: through the point counts, on to the optimum, and on to families where that is called for.

This runs in the caller's process, and only directs the workers. The result is true at every moment, so it
can be handed over whenever the search is cut short.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from cexsearch.infinite import trust
from cexsearch.infinite.grammar import Exhausted, Grammar
from cexsearch.language.limits import not_for_families, suits_families
from cexsearch.language.needs import (
    declares_facts,
    meets_infinity,
    names_in,
    with_objective,
)
from cexsearch.language.operators.calls import Call
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.words import FiniteClass, WordClass, cells_of
from cexsearch.search import tasks
from cexsearch.search.climbing import Climbing
from cexsearch.search.engines import Ahead, Shared
from cexsearch.search.problem import Checked, Climb, Problem
from cexsearch.search.steps import Steps

#: The most seconds spent on the values that are shown with a witness; with a family, on each of them.
DESCRIBING = 3.0
#: The most seconds spent on renaming a witness to its plainest form, and checking it again.
RENAMING = 1.0
#: Seconds between two lines of progress, in a search through families.
REPORTING = 0.2


def names_limit_notion(query: Node) -> bool:
    """Whether the query has a name that only an infinite class can tell from others."""
    plain = (node.definition for node in query.walk() if isinstance(node, Call) and len(node.args) == 1)
    return any(definition.in_library and definition.name in trust.LIMIT_NOTIONS for definition in plain)


def _on_points(n: int) -> str:
    return "1 point" if n == 1 else f"{n} points"


@dataclass
class Search(Steps):
    #: The user's classes to start from.
    starts: tuple[FiniteClass, ...] = ()
    #: The later counts on which the given classes have been tried.
    _looked_at: set[int] = field(default_factory=set)

    def finite(self, counts: list[int]) -> None:
        query, result = self.problem.query, self.result
        whole = with_objective(query, self.objective[2] if self.objective else None)
        self.rest_on(trust.rests_on(trust.asked_of_families([whole], unknown_is_family=False)))
        self.crew.call(tasks.defined.check_size, whole, self.problem.on(counts[-1]).n)
        if declares_facts(whole):
            self.crew.call(tasks.declared.check_declared, whole, counts)
        risky = whole.may_fail or meets_infinity(whole)
        for n in counts:
            self.report(_on_points(n))
            if risky:
                self.crew.call(tasks.defined.check_defined, whole, self.problem.on(n).n)
            shared, ahead = Shared(), self._ahead([later for later in counts if later > n])
            first = self.schedule(
                self._problem_on(n, shared), {"points": n}, partial(_on_points, n), shared, ahead
            )
            if witness := self._given(n) or self.decide(first):
                self.take(witness, improve=not (first.is_polished and self.objective))
                if self.objective:
                    Climbing(self, n, shared).climb()
                self._make_plain()
                self._describe()
                return
            result.none_on.append(n)
        result.status = "none"
        if names_limit_notion(query):
            result.notes.append(trust.SAME_WHEN_FINITE)

    def _problem_on(self, n: int, shared: Shared) -> Problem:
        problem, starts = self.problem.on(n), self._starts_on(n)
        near = ConceptClass.from_masks(max(starts, key=len).masks, problem.n) if starts else None
        climb = Climb(self.problem.query, self.gain, None, shared.key) if self.gain else None
        return replace(problem, near=near, climb=climb)

    def _starts_on(self, n: int) -> list[ConceptClass]:
        """Words get the label 0 at any new points."""
        starts = (H for H in self.starts if H.points <= n)
        return [H.padded(n).cells if isinstance(H, WordClass) else H for H in starts]

    def _given(self, n: int) -> ConceptClass | None:
        """The best witness among the classes to start from and what an earlier leg found."""
        known = [cells_of(self.known.witnesses[n])] if n in self.known.witnesses else []
        if isinstance(H := self.result.witness, FiniteClass) and H.points == n:
            known.append(cells_of(H))
        if not (starts := self._starts_on(n)):
            return known[-1] if known else None
        return self.crew.call(tasks.easy.from_starts, self.problem.on(n), [*known, *starts], self.gain)

    def _ahead(self, counts: list[int]) -> Ahead | None:
        """A witness on a later count stands in the result until one on fewer points is found."""
        if isinstance(H := self.result.witness, FiniteClass):
            counts = [n for n in counts if n < H.points]
        elif self.known.witnesses or self.starts:
            given = {*self.known.witnesses, *(H.points for H in self.starts)}
            for n in sorted(given.intersection(counts) - self._looked_at):
                self._looked_at.add(n)
                with suppress(InputError):  # it is not yet known to be defined there
                    if witness := self._given(n):
                        self.take(witness, improve=False)
                        return self._ahead(counts)
        return Ahead(counts, self.problem.kind, self.gain, self._take_if_fewer) if counts else None

    def _take_if_fewer(self, checked: Checked) -> None:
        H, new = self.result.witness, checked.witness
        if not isinstance(H, FiniteClass) or (
            isinstance(new, ConceptClass) and new.points < cells_of(H).points
        ):
            self.show(checked)

    def _make_plain(self) -> None:
        """A class that the user gave, or has seen before, is left as it is."""
        H, query = self.result.witness, self.problem.query
        if isinstance(H, ConceptClass) and H not in (*self.starts, *self.known.witnesses.values()):
            for plain in self.crew.stream_for(RENAMING, tasks.witness.made_plain, query, H, self.gain):
                vars(self.result).update(witness=plain.witness, solved=plain.solved, choices=plain.choices)

    def _describe(self) -> None:
        result, nodes = self.result, names_in([self.problem.query, *(self.objective or ())[2:]])
        if not isinstance(result.witness, Family):
            self._add_values(nodes)
            return
        # The exact value of a name may be out of reach though the query is decided, so each has its own time.
        for label, node in nodes.items():
            begun = self.crew.elapsed
            self._add_values({label: node})
            if label not in result.values and self.crew.elapsed - begun >= DESCRIBING:
                result.notes.append(
                    f"The value of `{label}` is left out: it was not found in {DESCRIBING:g} seconds."
                    " The query itself was checked."
                )

    def _add_values(self, nodes: dict[str, Node]) -> None:
        result = self.result
        assert result.witness
        items = self.crew.stream_for(DESCRIBING, tasks.values.values, result.witness, nodes, lenient=True)
        for label, value, reason, certificate, _ in filter(None, items):
            result.values[label] = value
            if reason:
                result.reasons[label], result.certificates[label] = reason, certificate

    def may_go_on(self) -> bool:
        """After no finite witness, in a search with no stated scope."""
        if self.result.status != "none" or not names_limit_notion(self.problem.query):
            return False
        if self.objective or not_for_families(self.problem.query):
            self.result.notes.append(
                "Infinite classes were not searched: the question uses names that they lack."
            )
            return False
        if not suits_families(self.problem.query):
            self.result.notes.append("Infinite classes were not searched; `--infinite` does that.")
            return False
        self.result.notes.append("So, with no finite witness, the search went on to infinite classes.")
        return True

    def families(self, grammar: Grammar) -> None:
        result, undecided, by_solver = self.result, 0, 0
        names = trust.asked_of_families([self.problem.query], unknown_is_family=True)
        self.rest_on(trust.rests_on(names, searched=True))
        rules = result.rests_on
        result.status = "unknown"
        result.scope |= {"families": grammar.describe(), "grammar": vars(grammar), "atoms_searched": 0}
        self.report("families with 1 atom")
        witness = None
        for item in self.crew.stream(tasks.synthesis.synthesize, self.problem.query, grammar, REPORTING):
            if isinstance(item, Exhausted):
                undecided += item.undecided
                by_solver += item.by_solver
                result.rests_on = rules + trust.by_solver_alone(by_solver)
                if not undecided:
                    result.scope["atoms_searched"] = item.atoms
                self.report(f"families with {item.atoms + 1} atoms")
            elif isinstance(item, str):
                self.report(item)
            else:
                witness = item
        if witness:
            self.take(witness)
            self._describe()
            if undecided:
                result.notes.append(
                    f"{undecided} shorter formulas could not be decided, so this may not be the shortest."
                )
        elif undecided:
            raise Undecided(f"{undecided} families could not be decided")
        else:
            result.status = "none"
