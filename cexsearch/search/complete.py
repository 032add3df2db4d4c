"""The complete search, as bounded tasks for a worker. A cube that outlasts its budget is split."""

import hashlib
from dataclasses import replace

from cexsearch.check.evaluate import evaluate
from cexsearch.check.lrat import BadProof, tidy
from cexsearch.check.proofs import dimacs, label, replay_hashed
from cexsearch.encoders.circuit import Model
from cexsearch.encoders.formula import Formula, Order, candidates, upper_bound
from cexsearch.language.limits import MAX_ENCODED_STEPS, check_loops
from cexsearch.model.errors import InternalError
from cexsearch.model.query import FALSE, H, Node, conjuncts, measured, statement
from cexsearch.search.hazards import hazards
from cexsearch.search.narrow import widen
from cexsearch.search.problem import Case, Cube, Outcome, Problem
from cexsearch.search.rewrite import cases
from cexsearch.search.simplify import is_bound, simplify
from cexsearch.search.solving import TO_FIND, TO_REFUTE, Solving, fast_lookup, seeded
from cexsearch.solve.sat import Prover

#: Conflicts spent on a case with the options that suit a witness, before those that suit a refutation.
GLANCE = 1000
#: How many cubes a split gives, less one.
BRANCHES = 20


class Workspace:
    """What a worker keeps between the tasks of one problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.lookup = problem, fast_lookup()
        self.query = simplify(problem.query, problem.n, self.lookup)
        self.cases = cases(self.query, problem.n, self.lookup)
        self.options = TO_REFUTE | seeded(problem.seed)
        self._solvings: dict[tuple[int, Order], Solving] = {}
        self.glanced: set[int] = set()
        self._fewer: dict[int, Workspace] = {}

    def solving(self, case: int, order: Order = "patterns") -> Solving:
        if (case, order) not in self._solvings:
            formula = Formula(*self.cases[case], self.lookup, order)
            self._solvings[case, order] = Solving(
                formula, self.options if order else TO_FIND | seeded(self.problem.seed)
            )
        return self._solvings[case, order]

    def on(self, m: int) -> "Workspace":
        """The same query on m points."""
        if m != self.problem.n and m not in self._fewer:
            self._fewer[m] = Workspace(replace(self.problem, n=m))
        return self._fewer.get(m, self)


_current: list[Workspace] = []


def workspace(problem: Problem) -> Workspace:
    if not _current or _current[0].problem.key != problem.key:
        _current.clear()
        _current.append(Workspace(problem))
    return _current[0]


def check_size(query: Node, n: int) -> None:
    """Refuse a question that no universe can hold."""
    check_loops(query, n, 1, 1, MAX_ENCODED_STEPS)  # before its fixed parts are evaluated
    lookup = fast_lookup()
    simple = simplify(query, n, lookup)
    for branch in simple.args if simple.op == "or" else [simple]:
        if branch != FALSE:
            masks = candidates(branch, n, lookup)
            size = upper_bound(branch, "size") or 1 if masks is None else len(masks)
            check_loops(
                query,
                n,
                size,
                n if masks is None else max(map(int.bit_count, [0, *masks])),
                MAX_ENCODED_STEPS,
            )


def check_defined(query: Node, n: int) -> None:
    """Raise the error of a query that is undefined on some class."""
    lookup = fast_lookup()
    # These conjuncts choose the universe. A class outside it is no witness, whatever else holds of it.
    bounds = [
        part
        for part in conjuncts(simplify(query, n, lookup))
        if (is_bound(part) and part.args[0] == measured("size"))
        or (part.value in ("within", "uniform") and part.args[0] == H and not part.args[1].uses_class)
    ]
    for hazard in hazards(query):
        for case in cases(simplify(statement("and", *bounds, hazard), n, lookup), n, lookup):
            if (solving := Solving(Formula(*case, lookup))).solve():
                witness = widen(solving.witness(), n)
                where = f"\nThat happens on the class {witness}, on {n} point{'s' * (n > 1)}."
                try:
                    evaluate(query, witness, lookup)
                except ValueError as error:
                    raise type(error)(str(error) + where) from None
                raise hazard.place.error("this is undefined for some of the values in its loops")


def survey(problem: Problem) -> list[tuple[Case, int]]:
    """Each case, with how many concepts it has to choose from; 0 for a matrix."""
    space = workspace(problem)
    return [(case, len(candidates(*case, space.lookup) or ())) for case in space.cases]


def conquer(problem: Problem, case: int, cube: Cube, conflicts: int, split: bool) -> Outcome:
    space = workspace(problem)
    solving = space.solving(case)
    before, c = solving.effort, solving.formula.c
    outcome = Outcome()
    if not cube and case not in space.glanced:
        space.glanced.add(case)
        glance = Solving(solving.formula, TO_FIND | seeded(problem.seed))
        if (answer := glance.solve((), GLANCE)) or (answer is False and not problem.prove):
            return Outcome(widen(glance.witness(), problem.n) if answer else None, not answer, glance.effort)
    # With no refinement to do, the solver that writes the proof may as well be the first.
    answer = False if problem.prove and not c.needs_refinement else solving.solve(cube, conflicts)
    if answer:
        outcome.witness = solving.witness()
    elif answer is False and problem.prove:
        outcome = _prove(space, case, cube, None if c.needs_refinement else conflicts)
    else:
        outcome.closed = answer is False
    outcome.effort += solving.effort - before
    if outcome.witness:
        outcome.witness = widen(outcome.witness, problem.n)
    elif not outcome.closed:
        outcome.cubes, outcome.formula = (
            _split(solving, cube) if split else [cube],
            f"{case} {solving.formula.digest}",
        )
    return outcome


def _prove(space: Workspace, case: int, cube: Cube, conflicts: int | None) -> Outcome:
    formula = space.solving(case).formula
    clauses = tidy([*formula.c.clauses, *([literal] for literal in cube)])
    prover = Prover(clauses, space.options)
    answer = prover.solve((), conflicts)
    outcome = Outcome(effort=40 * prover.conflicts + 2 * len(clauses))
    if answer:
        outcome.witness = formula.decode(Model(prover.literals()))
    elif answer is False:
        text = dimacs(clauses, [label(space.problem.about, case, len(space.cases), cube)])
        with prover.proof() as proof:
            try:
                hashes = {"cnf": hashlib.sha256(text).hexdigest(), "lrat": replay_hashed(clauses, proof)}
            except BadProof as error:
                raise InternalError(f"a proof did not replay: {error}") from None
            if space.problem.keep_proofs:
                proof.seek(0)
                outcome.files = text, proof.read()
        outcome.closed, outcome.record = (
            True,
            {"cube": list(cube), **hashes, "refinement_clauses": formula.c.lemmas},
        )
    return outcome


def _split(solving: Solving, cube: Cube) -> list[Cube]:
    """Go along the symmetry order, with one cube for each open literal's being the first that is false.

    Lex-leader favours true, so most of the work lies along that path, and this shares it out evenly.
    """
    cubes, fixed = list[Cube](), solving.fixed(cube)
    for literal in solving.formula.order:
        if fixed is None or len(cubes) == BRANCHES:
            break
        if abs(literal) not in fixed and None not in (
            solving.fixed((*cube, -literal)),
            more := solving.fixed((*cube, literal)),
        ):
            cubes.append((*cube, -literal))
            cube, fixed = (*cube, literal), more
    return [*cubes, cube]
