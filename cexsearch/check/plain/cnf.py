"""Formulas that a definition states where exhaustion would be too slow."""

from collections.abc import Callable, Hashable, Sequence


class Cnf:
    """Clauses over named variables. `cnf["name", 1]` is a literal, and its negative the negation."""

    def __init__(self) -> None:
        self.variables: dict[Hashable, int] = {}
        self.clauses: list[list[int]] = []

    def __getitem__(self, name: Hashable) -> int:
        return self.variables.setdefault(name, len(self.variables) + 1)

    def add(self, *literals: int) -> None:
        self.clauses.append(list(literals))

    def at_most(self, k: int, literals: Sequence[int]) -> None:
        counter = len(self.clauses)
        for i, literal in enumerate(literals):
            for j in range(k + 1):  # (counter, i, j): more than j of the literals up to the i-th hold
                self.add(-literal, *([-self[counter, i - 1, j - 1]] if j else []), self[counter, i, j])
                self.add(-self[counter, i - 1, j], self[counter, i, j])
            self.add(-self[counter, i, k])


#: The true variables of a model, or None if there is no model.
Solve = Callable[[list[list[int]]], set[int] | None]
