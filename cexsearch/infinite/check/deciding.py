"""A formula with quantifiers, decided by automata. Variables go one at a time, so that few are alive at once."""

from collections.abc import Sequence

from cexsearch.infinite.check.automata import ALWAYS, Automaton, Logic
from cexsearch.model.formulas import Atom, Formula, Junction, Quantified, atom, negate, operands

Model = dict[str, int]


class Deciding(Logic):
    def __init__(self, budget: int) -> None:
        super().__init__(budget)
        self._shapes: dict[Formula, Automaton] = {}

    def formula(self, formula: Formula) -> Automaton:
        """Formulas that differ only in the names of their variables are worked out once."""
        names: dict[str, str] = {}
        if (shape := _renamed(formula, names)) not in self._shapes:
            self._shapes[shape] = self._automaton(shape)
        return self._shapes[shape].renamed({new: old for old, new in names.items()})

    def _automaton(self, formula: Formula) -> Automaton:
        if not isinstance(formula, Quantified):
            return super().formula(formula)
        if formula.op == "forall":
            return ~self.formula(negate(formula))
        if isinstance(formula.body, Junction) and formula.body.op == "or":
            return self.any(self.formula(formula._replace(body=part)) for part in formula.body.parts)
        return self.all(self._eliminated(formula.variables, formula.body, []))

    def _eliminated(self, names: Sequence[str], body: Formula, steps: list[Automaton]) -> list[Automaton]:
        """Automata that say together that some values of these variables satisfy the body. Each variable is erased
        from the product of only those that read it, and that product is added to `steps`."""
        automata, left = [], list(reversed(names))
        for part in operands("and", body):
            automata.append(self.formula(part))
            if not automata[-1].satisfiable:
                return automata[-1:]

        def neighbours(name: str) -> int:
            return len({v for a in automata if name in a.variables for v in a.variables})

        while left:
            left.remove(name := min(left, key=neighbours))
            reading = sorted((a for a in automata if name in a.variables), key=lambda a: len(a.variables))
            steps.append(self.all(reading))
            if not steps[-1].satisfiable:
                return steps[-1:]
            automata = [a for a in automata if name not in a.variables] + [self.exists([name], steps[-1])]
        return automata

    def model(self, names: Sequence[str], formula: Formula) -> Model | None:
        """Small values that satisfy the formula, whose free variables are all among these."""
        steps: list[Automaton] = []
        if not self.all(self._eliminated(names, formula, steps)).satisfiable:
            return None
        values: Model = {}
        for step in reversed(steps):
            if step is not ALWAYS:
                known = [
                    self.formula(atom("==", {v: 1, "": -values[v]})) for v in step.variables if v in values
                ]
                values |= self.all([step, *known]).example()
        return dict.fromkeys(names, 0) | values


def _renamed(formula: Formula, names: dict[str, str]) -> Formula:
    """With its variables numbered in the order in which they come. `names` gets the new name of each."""
    if isinstance(formula, Atom):
        pairs = ((names.setdefault(name, str(len(names))), c) for name, c in formula.coefficients)
        return Atom(formula.relation, tuple(sorted(pairs)), formula.constant, formula.modulus)
    if isinstance(formula, Junction):
        return Junction(formula.op, tuple([_renamed(part, names) for part in formula.parts]))
    body = _renamed(formula.body, names)
    return Quantified(formula.op, tuple(names[v] for v in formula.variables if v in names), body)
