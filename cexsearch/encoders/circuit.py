"""Gates, and the clauses that they turn into.

A literal is a nonzero int, and its negative is its negation. Building a gate adds no clause. When a clause
uses a literal, the clauses that make that literal imply its meaning are added, and not the converse. Where
no clauses are known, the literal has a check instead, which looks at each model that relies on it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from cexsearch.model.errors import InputError

if TYPE_CHECKING:
    from cexsearch.check.evaluate import Evaluator
    from cexsearch.check.instances import Instance

Literal = int
TRUE, FALSE = 1, -1
MAX_VARIABLES = 6_000_000

Clause = Sequence[Literal]
#: Gives the clauses that hold when a literal is true.
Rule = Callable[[], Iterable[Clause]]


class Rows(Protocol):
    """Very many conjunctions of one length, with no constant in them."""

    @property
    def literals(self) -> list[Literal]:
        """Each literal that comes in them, once."""

    def listed(self) -> list[list[Literal]]: ...

    def denied(self, *more: Literal) -> list[list[Literal]]:
        """For each row, the clause that it is false, with these literals added."""


class Model:
    def __init__(self, literals: list[Literal]) -> None:
        self.literals = literals

    def __getitem__(self, literal: Literal) -> bool:
        index = abs(literal) - 1
        return self.literals[index] == literal if index < len(self.literals) else literal < 0


class Assignment(Model):
    """Some variables as an instance has them, and the gates that follow from those. Any other is false."""

    def __init__(self, c: Circuit, values: dict[Literal, bool]) -> None:
        self._gates, self._values = c._inputs, {**values, TRUE: True}

    def __getitem__(self, literal: Literal) -> bool:
        stack = [abs(literal)]
        while stack:
            if (variable := stack[-1]) in self._values:
                stack.pop()
            elif (parts := self._gates.get(variable)) is None:
                self._values[variable] = False
            elif unknown := [abs(part) for part in parts if abs(part) not in self._values]:
                stack += unknown
            else:
                self._values[variable] = all(self._values[abs(part)] == (part > 0) for part in parts)
        return self._values[abs(literal)] == (literal > 0)


class Check(Protocol):
    """Stands in for the clauses of a statement, whose variable a model has as `claim`.

    A proof keeps the instances, and its formula is built again from them. So only `clauses` may build gates.
    """

    def objections(self, claim: bool, model: Model) -> list[Instance]:
        """Nothing if the claim is right. Otherwise instances, one of whose clauses the model breaks."""

    def confirm(self, claim: bool, instance: Instance, checker: Evaluator) -> None:
        """Raise `FalseInstance` unless the checker agrees with the instance."""

    def clauses(self, claim: bool, instance: Instance) -> list[list[Literal]]:
        """What follows from a true instance, wherever the claim is right."""


class Unencodable(Exception):
    """This part has no encoding of a sensible size, and is left to refinement."""


class Circuit:
    def __init__(self) -> None:
        self.variables = TRUE
        self.clauses: list[Clause] = [[TRUE]]
        #: How many clauses refinement has added, and their instances in order, each with its literal.
        self.lemmas = 0
        self.instances: list[tuple[Literal, Instance]] = []
        #: The conflicts that its checks have spent in solvers of their own.
        self.judging = 0
        #: The variables that stand for a concept, with its mask.
        self.concepts: dict[Literal, int] = {}
        self.checks: dict[Literal, Check] = {}
        self.rules: dict[Literal, Rule] = {}
        #: What has been built in it, for others to use again.
        self.shared: dict[Any, Any] = {}
        self._no_row: dict[Literal, Rows] = {}
        self._inputs: dict[Literal, tuple[Literal, ...]] = {}
        self._gates: dict[tuple[Literal, ...], Literal] = {}
        #: How many gates take each variable as an input.
        self._uses = defaultdict[Literal, int](int)
        self._exact: set[Literal] = set()
        self._true, self._false = {TRUE}, {FALSE}
        self._defined = {TRUE, FALSE}
        #: For each literal that may lead to a check, the clauses by which it does. TRUE is the root.
        self._doubtful: dict[Literal, list[Clause]] = {}

    def fresh(self) -> Literal:
        self.variables += 1
        if self.variables > MAX_VARIABLES:
            raise InputError(
                f"the encoding is past the limit of {MAX_VARIABLES:,} variables; use fewer points"
            )
        return self.variables

    def settled(self, literal: Literal) -> Literal:
        """TRUE or FALSE if the literal has been required or forbidden, and otherwise the literal."""
        return TRUE if literal in self._true else FALSE if literal in self._false else literal

    def all(self, literals: Iterable[Literal]) -> Literal:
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
        for part in inputs:
            self._uses[abs(part)] += 1
        return gate

    def any(self, literals: Iterable[Literal]) -> Literal:
        return -self.all([-literal for literal in literals])

    def every(self, clauses: Iterable[Iterable[Literal]]) -> Literal:
        return self.all([self.any(clause) for clause in clauses])

    def iff(self, a: Literal, b: Literal) -> Literal:
        return TRUE if a == b else FALSE if a == -b else self.every([[-a, b], [a, -b]])

    def exact(self, literal: Literal) -> Literal:
        """Keep a gate as a variable of its own that, once used, equals its meaning in every model."""
        self._exact.add(abs(literal))
        return literal

    def ruled(self, if_true: Rule, if_false: Rule) -> Literal:
        """A new literal, with the clauses that hold when it is true and when it is false."""
        literal = self.fresh()
        self.rules |= {literal: if_true, -literal: if_false}
        return literal

    def some_row(self, rows: Rows) -> Literal:
        """One of the conjunctions holds. Denying that takes no gates."""
        literal = self.ruled(lambda: [[self.all(row) for row in rows.listed()]], rows.denied)
        self._no_row[-literal] = rows
        return literal

    def _deny_rows(self, owner: Literal, rows: Rows) -> None:
        """As `_emit` would for each row, but at once."""
        for literal in rows.literals:
            self._define(-literal)
        if any(-literal in self._doubtful for literal in rows.literals):
            for clause in rows.denied():
                self._emit(owner, clause)
        else:
            self._add_rows(owner, rows)

    def _add_rows(self, owner: Literal, rows: Rows) -> None:
        self.clauses += rows.denied() if owner == TRUE else rows.denied(-owner)

    def explain(self, literal: Literal, rule: Rule) -> Literal:
        """Give one side of a checked literal clauses in place of its check."""
        self.rules[literal] = rule
        del self.checks[literal]
        return literal

    def explain_if_possible(self, literal: Literal, rule: Rule) -> Literal:
        """The same, for a rule that is tried when the literal is first used, and may be `Unencodable`."""
        for_the_check = self.rules[literal]

        def clauses() -> Iterable[Clause]:
            try:
                found = rule()
            except Unencodable:
                return for_the_check()
            del self.checks[literal]
            return found

        self.rules[literal] = clauses
        return literal

    def require(self, literal: Literal) -> None:
        """Make it true in every model. Gates that are built afterwards take it as TRUE."""
        if literal in self._true:
            return
        if literal in self._inputs and literal not in self._exact and literal not in self._defined:
            for part in self._inputs[literal]:
                self.require(part)
        elif literal in self._no_row and literal not in self._defined:
            self._defined.add(literal)
            self._deny_rows(TRUE, self._no_row[literal])
        else:
            self.add(self._spread(literal))
        self._true.add(literal)
        self._false.add(-literal)
        if literal in self._defined or -literal in self._defined or self._uses[abs(literal)] > 1:
            self.clauses.append([literal])

    def add(self, clause: Clause) -> None:
        self._emit(TRUE, clause)

    def is_free(self, literal: Literal) -> bool:
        """Whether it is a variable of the search, with no meaning but its value."""
        return abs(literal) not in self._inputs and literal not in self.rules

    def _spread(self, literal: Literal) -> list[Literal]:
        """A literal as a clause: an `or` that nothing else uses needs no variable."""
        gate = -literal
        return self._parts(gate) if gate in self._inputs and gate not in self._exact else [literal]

    def _parts(self, gate: Literal) -> list[Literal]:
        """The clause that says that an `and` gate is false."""
        clause = []
        for part in self._inputs[gate]:
            clause += self._spread(-part) if self._uses[abs(part)] == 1 else [-part]
        return clause

    def _define(self, literal: Literal) -> None:
        """Add the clauses by which the literal implies its meaning, once."""
        if literal in self._defined:
            return
        self._defined.add(literal)
        if literal in self._no_row:
            self._deny_rows(literal, self._no_row[literal])
        elif literal in self.rules:
            clauses = self.rules[literal]()
            if literal in self.checks:
                self._doubtful[literal] = []
            for clause in clauses:
                self._emit(literal, clause)
        elif literal in self._inputs:
            for part in self._inputs[literal]:
                self._emit(literal, self._spread(part) if self._uses[abs(part)] == 1 else [part])
        elif -literal in self._inputs:
            self._emit(literal, self._parts(-literal))
        if abs(literal) in self._exact:
            self._define(-literal)

    def _emit(self, owner: Literal, clause: Clause) -> None:
        """Add that the owner implies the clause."""
        if TRUE in clause:
            return
        if FALSE in clause:
            clause = [literal for literal in clause if literal != FALSE]
        for literal in clause:
            if literal not in self._defined:
                self._define(literal)
        if self._doubtful and any(literal in self._doubtful for literal in clause):
            self._doubtful.setdefault(owner, []).append(clause)
        self.clauses.append(clause if owner == TRUE and clause else [-owner, *clause])

    def refine(self, model: Model) -> bool:
        """Run the checks that the model relies on. Add the clauses that they give, and say if there were any."""
        stack, reached, objections = [TRUE], {TRUE}, []
        while stack:
            literal = stack.pop()
            if literal in self.checks:
                objections += [
                    (literal, each) for each in self.checks[literal].objections(literal > 0, model)
                ]
            for clause in self._doubtful.get(literal, ()):
                # The clause is safe if a true literal of it leads to no check, or is being checked anyway.
                true = [part for part in clause if model[part]]
                if all(part in self._doubtful and part not in reached for part in true):
                    reached.add(true[0])
                    stack.append(true[0])
        for literal, instance in objections:
            self.learn(literal, instance)
        return bool(objections)

    def learn(self, literal: Literal, instance: Instance) -> None:
        """Add the clauses of an instance against a checked literal."""
        self.instances.append((literal, instance))
        for clause in self.checks[literal].clauses(literal > 0, instance):
            self._emit(literal, clause)
            self.lemmas += 1

    @property
    def needs_refinement(self) -> bool:
        return TRUE in self._doubtful
