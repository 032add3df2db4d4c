"""Gates, and the clauses that they turn into.

A literal is a nonzero int, and its negative is its negation. Building a gate adds no clause. When a clause
uses a literal, the clauses that make that literal imply its meaning are added, and not the converse. Where
no clauses are known, the literal has a check instead, which looks at each model that relies on it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from cexsearch.model.errors import InputError

TRUE, FALSE = 1, -1
MAX_VARIABLES = 6_000_000

Clause = Sequence[int]
#: Gives the clauses that hold when a literal is true.
Rule = Callable[[], Iterable[Clause]]


class Model:
    def __init__(self, literals: list[int]) -> None:
        self.literals = literals

    def __getitem__(self, literal: int) -> bool:
        index = abs(literal) - 1
        return self.literals[index] == literal if index < len(self.literals) else literal < 0


#: Gives nothing if a literal is rightly true in the model. Otherwise it gives clauses that hold whenever the
#: literal is rightly true, at least one of which the model breaks.
Check = Callable[[Model], list[list[int]]]


class Unencodable(Exception):
    """This part has no encoding of a sensible size, and is left to refinement."""


class Circuit:
    def __init__(self) -> None:
        self.variables = TRUE
        self.clauses: list[Clause] = [[TRUE]]
        self.lemmas = 0
        #: The variables that stand for a concept, with its mask.
        self.concepts: dict[int, int] = {}
        self.checks: dict[int, Check] = {}
        self.rules: dict[int, Rule] = {}
        self._inputs: dict[int, tuple[int, ...]] = {}
        self._gates: dict[tuple[int, ...], int] = {}
        self._uses = Counter[int]()
        self._exact: set[int] = set()
        self._true, self._false = {TRUE}, {FALSE}
        self._defined = {TRUE, FALSE}
        #: For each literal that may lead to a check, the clauses by which it does. TRUE is the root.
        self._doubtful: dict[int, list[Clause]] = {}

    def fresh(self) -> int:
        self.variables += 1
        if self.variables > MAX_VARIABLES:
            raise InputError(
                f"the encoding is past the limit of {MAX_VARIABLES:,} variables; use fewer points"
            )
        return self.variables

    def settled(self, literal: int) -> int:
        """TRUE or FALSE if the literal has been required or forbidden, and otherwise the literal."""
        return TRUE if literal in self._true else FALSE if literal in self._false else literal

    def all(self, literals: Iterable[int]) -> int:
        distinct = set(literals)
        if not distinct.isdisjoint(self._false):
            return FALSE
        inputs = tuple(sorted(distinct - self._true, key=abs))
        if len(inputs) < 2:
            return inputs[0] if inputs else TRUE
        if (gate := self._gates.get(inputs)) is not None:
            return self.settled(gate)
        gate = self._gates[inputs] = self.fresh()
        self._inputs[gate] = inputs
        self._uses.update(inputs)
        return gate

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def every(self, clauses: Iterable[Iterable[int]]) -> int:
        return self.all([self.any(clause) for clause in clauses])

    def iff(self, a: int, b: int) -> int:
        return TRUE if a == b else FALSE if a == -b else self.every([[-a, b], [a, -b]])

    def exact(self, literal: int) -> int:
        """Keep a gate as a variable of its own that, once used, equals its meaning in every model."""
        self._exact.add(abs(literal))
        return literal

    def ruled(self, if_true: Rule, if_false: Rule) -> int:
        literal = self.fresh()
        self.rules |= {literal: if_true, -literal: if_false}
        return literal

    def explain(self, literal: int, rule: Rule) -> int:
        """Give one side of a checked literal clauses in place of its check."""
        self.rules[literal] = rule
        del self.checks[literal]
        return literal

    def require(self, literal: int) -> None:
        if literal in self._true:
            return
        if literal in self._inputs and literal not in self._exact and literal not in self._defined:
            for part in self._inputs[literal]:
                self.require(part)
        else:
            self.add(self._spread(literal))
        self._true.add(literal)
        self._false.add(-literal)
        if (
            literal in self._defined
            or -literal in self._defined
            or self._uses[literal] + self._uses[-literal] > 1
        ):
            self.clauses.append([literal])

    def add(self, clause: Clause) -> None:
        self._emit(TRUE, clause)

    def is_free(self, literal: int) -> bool:
        """Whether it is a variable of the search, with no meaning but its value."""
        return abs(literal) not in self._inputs and literal not in self.rules

    def _spread(self, literal: int) -> list[int]:
        """A literal as a clause: an `or` that nothing else uses needs no variable."""
        gate = -literal
        return self._parts(gate) if gate in self._inputs and gate not in self._exact else [literal]

    def _parts(self, gate: int) -> list[int]:
        """The clause that says that an `and` gate is false."""
        clause = []
        for part in self._inputs[gate]:
            clause += self._spread(-part) if self._uses[part] + self._uses[-part] == 1 else [-part]
        return clause

    def _define(self, literal: int) -> None:
        if literal in self._defined:
            return
        self._defined.add(literal)
        if literal in self.checks:
            self._doubtful[literal] = []
        if literal in self.rules:
            for clause in self.rules[literal]():
                self._emit(literal, clause)
        elif literal in self._inputs:
            for part in self._inputs[literal]:
                self._emit(
                    literal, self._spread(part) if self._uses[part] + self._uses[-part] == 1 else [part]
                )
        elif -literal in self._inputs:
            self._emit(literal, self._parts(-literal))
        if abs(literal) in self._exact:
            self._define(-literal)

    def _emit(self, owner: int, clause: Clause) -> None:
        """Add that the owner implies the clause."""
        if TRUE in clause:
            return
        clause = [literal for literal in clause if literal != FALSE]
        for literal in clause:
            if literal not in self._defined:
                self._define(literal)
        if self._doubtful and any(literal in self._doubtful for literal in clause):
            self._doubtful.setdefault(owner, []).append(clause)
        self.clauses.append(clause if owner == TRUE and clause else [-owner, *clause])

    def refine(self, model: Model) -> bool:
        """Run the checks that the model relies on. Add the clauses that they give, and say if there were any."""
        stack, reached, lemmas = [TRUE], {TRUE}, []
        while stack:
            literal = stack.pop()
            if literal in self.checks:
                lemmas += [(literal, clause) for clause in self.checks[literal](model)]
            for clause in self._doubtful.get(literal, ()):
                true = [part for part in clause if model[part]]
                if all(part in self._doubtful and part not in reached for part in true):
                    reached.add(true[0])
                    stack.append(true[0])
        for literal, clause in lemmas:
            self._emit(literal, clause)
        self.lemmas += len(lemmas)
        return bool(lemmas)

    @property
    def needs_refinement(self) -> bool:
        return TRUE in self._doubtful
