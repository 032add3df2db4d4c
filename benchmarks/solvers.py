"""CaDiCaL, z3 and CP-SAT behind one interface, so that each plain model is written once.

A variable is a positive integer, and its negation the negative one. Each library is imported only when used.
"""

from collections.abc import Sequence


class Solver:
    def __init__(self) -> None:
        self.top = 0

    def new(self) -> int:
        self.top += 1
        return self.top

    def add(self, clause: Sequence[int]) -> None:
        raise NotImplementedError

    def at_least(self, literals: Sequence[int], k: int) -> None:
        """For 1 <= k <= len(literals)."""
        raise NotImplementedError

    def solve(self, variables: Sequence[int]) -> list[bool] | None:
        """Their values in some model, if there is one."""
        raise NotImplementedError

    def count(self, variables: Sequence[int]) -> int:
        """The number of models, given all the variables."""
        total = 0
        while (values := self.solve(variables)) is not None:
            self.add([-v if true else v for v, true in zip(variables, values, strict=True)])
            total += 1
        return total


class Cadical(Solver):
    def __init__(self) -> None:
        from pysat.solvers import Cadical195

        super().__init__()
        self.solver = Cadical195()

    def add(self, clause: Sequence[int]) -> None:
        self.solver.add_clause(clause)

    def at_least(self, literals: Sequence[int], k: int) -> None:
        from pysat.card import CardEnc, EncType

        counter = CardEnc.atleast(list(literals), k, top_id=self.top, encoding=EncType.totalizer)
        self.top = max(self.top, counter.nv)
        self.solver.append_formula(counter.clauses)

    def solve(self, variables: Sequence[int]) -> list[bool] | None:
        if not self.solver.solve():
            return None
        true = set(self.solver.get_model())
        return [v in true for v in variables]


class Z3(Solver):
    """The finite-domain solver, fed SMT-LIB text, which is much quicker than building terms in Python."""

    def __init__(self) -> None:
        import z3

        super().__init__()
        self.z3, self.solver = z3, z3.SolverFor("QF_FD")
        self.pending: list[str] = []
        self.terms: dict[int, z3.BoolRef] = {}

    def new(self) -> int:
        self.pending.append(f"(declare-const v{self.top + 1} Bool)")
        return super().new()

    def _assert(self, operator: str, literals: Sequence[int]) -> None:
        terms = " ".join(f"v{v}" if v > 0 else f"(not v{-v})" for v in literals)
        self.pending.append(f"(assert ({operator} {terms}))")

    def add(self, clause: Sequence[int]) -> None:
        self._assert("or false", clause)

    def at_least(self, literals: Sequence[int], k: int) -> None:
        self._assert(f"(_ at-least {k})", literals)

    def solve(self, variables: Sequence[int]) -> list[bool] | None:
        self.solver.from_string("\n".join(self.pending))
        self.pending.clear()
        if self.solver.check() == self.z3.unsat:
            return None
        model = self.solver.model()
        self.terms |= {v: self.z3.Bool(f"v{v}") for v in variables if v not in self.terms}
        return [self.z3.is_true(model.eval(self.terms[v])) for v in variables]


class CpSat(Solver):
    def __init__(self) -> None:
        from ortools.sat.python import cp_model

        super().__init__()
        self.cp, self.model, self.solver = cp_model, cp_model.CpModel(), cp_model.CpSolver()
        self.solver.parameters.num_workers = 2
        self.terms: dict[int, cp_model.LiteralT] = {}

    def new(self) -> int:
        v, term = super().new(), self.model.new_bool_var("")
        self.terms |= {v: term, -v: ~term}
        return v

    def add(self, clause: Sequence[int]) -> None:
        self.model.add_bool_or([self.terms[v] for v in clause])

    def at_least(self, literals: Sequence[int], k: int) -> None:
        self.model.add(self.cp.LinearExpr.sum([self.terms[v] for v in literals]) >= k)

    def _satisfiable(self, *callback: object) -> bool:
        status = self.solver.solve(self.model, *callback)
        if status not in (self.cp.OPTIMAL, self.cp.INFEASIBLE):
            raise RuntimeError(f"CP-SAT stopped with {status}")
        return status == self.cp.OPTIMAL

    def solve(self, variables: Sequence[int]) -> list[bool] | None:
        return [self.solver.boolean_value(self.terms[v]) for v in variables] if self._satisfiable() else None

    def count(self, variables: Sequence[int]) -> int:
        """By CP-SAT's own enumeration, which takes one worker."""

        class Counter(self.cp.CpSolverSolutionCallback):
            total = 0

            def on_solution_callback(self) -> None:
                self.total += 1

        self.solver.parameters.enumerate_all_solutions = True
        self.solver.parameters.num_workers = 1
        self._satisfiable(counter := Counter())
        return counter.total


SOLVERS = {"CaDiCaL": Cadical, "z3": Z3, "CP-SAT": CpSat}
