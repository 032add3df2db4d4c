"""The complete search, as bounded tasks for a worker. A cube that outlasts its budget is split."""

import hashlib
from dataclasses import replace
from functools import cached_property

from cexsearch.check.instances import FalseInstance
from cexsearch.check.lrat import BadProof, tidy
from cexsearch.check.proofs import INSTANCE, dimacs, label, replay_hashed
from cexsearch.encoders.circuit import Model
from cexsearch.encoders.formula import Formula, Order, candidates
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import AllPatterns, Given, Patterns
from cexsearch.language.operators.logic import conjuncts
from cexsearch.language.operators.loops import Total
from cexsearch.language.operators.numbers import AtMost
from cexsearch.language.operators.sets import Len
from cexsearch.language.operators.spaces import Space
from cexsearch.language.tree import RISES, Const, Node
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.passes.bounds import SIZE, lower_bound
from cexsearch.passes.cases import cases
from cexsearch.passes.narrow import widen
from cexsearch.passes.trends import trend
from cexsearch.search.confirming import Confirmed
from cexsearch.search.problem import Cube, Outcome, Problem, Survey
from cexsearch.search.solving import TO_FIND, TO_REFUTE, Solving, new_setting, seeded
from cexsearch.solve.sat import Prover, certify

#: Conflicts spent on a case with the options that suit a witness, before those that suit a refutation.
GLANCE = 1000
#: Candidates that one task refutes at most, so that the other engines get their turns.
ROUNDS = 250
#: How many cubes a split gives, less one.
BRANCHES = 20


class Workspace:
    """What a worker keeps between the tasks of one problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.setting = problem, new_setting()
        self.query = self.setting.facts.simple(problem.query, problem.n)
        self.cases = cases(self.setting.facts, self.query, problem.n)
        self.options = TO_REFUTE | seeded(problem.seed)
        self._solvings: dict[tuple[int, Order], Solving] = {}
        #: For each case whose proof has needed it. None once the checker could not decide an instance.
        self._confirmed: dict[int, Confirmed | None] = {}
        self.glanced: set[int] = set()
        self._others: dict[int, Workspace] = {}

    def formula(self, case: int, order: Order = "patterns") -> Formula:
        return Formula(*self.cases[case], self.setting, order)

    def solving(self, case: int, order: Order = "patterns") -> Solving:
        if (case, order) not in self._solvings:
            formula = self.formula(case, order)
            self._solvings[case, order] = Solving(
                formula, self.options if order else TO_FIND | seeded(self.problem.seed)
            )
        return self._solvings[case, order]

    def confirmed(self, case: int) -> Confirmed | None:
        """The case's formula as refinement has left it, built again from instances that the checker has confirmed.
        None if there are none, or if one is past what the checker can decide."""
        instances = self.solving(case).formula.c.instances
        if instances and case not in self._confirmed:
            self._confirmed[case] = Confirmed(self.formula(case).c, self.setting)
        if confirmed := self._confirmed.get(case):
            try:
                for literal, instance in instances[len(confirmed.lines) :]:
                    confirmed.add_found(literal, instance, certify)
            except FalseInstance as error:
                raise InternalError(f"{error}; please report this with the query") from None
            except Undecided:
                self._confirmed[case] = None
        return self._confirmed.get(case)

    @cached_property
    def counts(self) -> bool:
        """Whether the query or the objective counts concepts."""
        climb = self.problem.climb
        if _counts_concepts(self.query):
            return True
        return bool(climb and _counts_concepts(self.setting.facts.simple(climb.gain, self.problem.n)))

    def on(self, m: int) -> "Workspace":
        """The same query on m points."""
        if m != self.problem.n and m not in self._others:
            self._others[m] = Workspace(replace(self.problem, n=m, group=(), near=None))
        return self._others.get(m, self)


_current: list[Workspace] = []


def workspace(problem: Problem) -> Workspace:
    if not _current or _current[0].problem.key != problem.key:
        _current.clear()
        _current.append(Workspace(problem))
    return _current[0]


def survey(problem: Problem) -> Survey:
    space = workspace(problem)
    choices = [len(candidates(*case, space.setting) or ()) for case in space.cases]
    trusted, indirect = set(space.setting.facts.trusted), Call | Python | Patterns | AllPatterns | Space
    is_direct = not any(isinstance(node, indirect) for node in space.query.walk())
    least_size = lower_bound(space.query, SIZE) or 1
    return Survey(
        [tuple(case) for case in space.cases], choices, trusted, space.counts, is_direct, least_size
    )


def _counts_concepts(node: Node) -> bool:
    """To ask whether two concepts show a pattern is not to count them: that is a statement about the trace."""
    match node:
        case AtMost(Const(2), Len(Given())) | AtMost(Len(Given()), Const(1)):
            return False
        case Len(part) if part.type.holds_concepts and node.uses_class:
            return True
        case Total() if any(loop.over.uses_class for loop in node.loops):
            return True
    return any(map(_counts_concepts, node.args))


def conquer(problem: Problem, case: int, cube: Cube, conflicts: int, split: bool) -> Outcome:
    outcome = _conquer(problem, case, cube, conflicts, split)
    outcome.trusted = set(workspace(problem).setting.facts.trusted)
    return outcome


def _conquer(problem: Problem, case: int, cube: Cube, conflicts: int, split: bool) -> Outcome:
    space = workspace(problem)
    solving = space.solving(case)
    before, c = solving.effort, solving.formula.c
    outcome = Outcome()
    if not cube and case not in space.glanced:
        space.glanced.add(case)
        if problem.climb:  # each step builds its formula anew, which may be most of its work
            before = 0
        glance = Solving(solving.formula, TO_FIND | _where_to_start(solving.formula) | seeded(problem.seed))
        if (answer := glance.solve((), GLANCE)) or (answer is False and not problem.prove):
            return Outcome(widen(glance.witness(), problem.n) if answer else None, not answer, glance.effort)
    # With no refinement to do, the solver that writes the proof may as well be the first.
    last_round = solving.rounds + ROUNDS
    answer = False if problem.prove and not c.needs_refinement else solving.solve(cube, conflicts, ROUNDS)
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
            _split(solving, cube) if split and solving.rounds < last_round else [cube],
            f"{case} {solving.formula.digest}",
        )
    return outcome


def _where_to_start(formula: Formula) -> dict[str, int]:
    """CaDiCaL's lucky guess is a class as large as can be. That is the costliest candidate for refinement to judge,
    so it is made only if more concepts help some part of the query."""
    if not formula.c.needs_refinement:
        return {}
    facts, scope = formula.facts, formula.facts.on(formula.n)
    wants_concepts = any(trend(facts, part, scope) == RISES for part in conjuncts(formula.query))
    return {} if wants_concepts else {"lucky": 0}


def _prove(space: Workspace, case: int, cube: Cube, conflicts: int | None) -> Outcome:
    formula, confirmed = space.solving(case).formula, space.confirmed(case)
    c, instances = (confirmed.c, confirmed.lines) if confirmed else (formula.c, [])
    clauses = tidy([*c.clauses, *([literal] for literal in cube)])
    prover = Prover(clauses, space.options)
    answer = prover.solve((), conflicts)
    outcome = Outcome(effort=40 * prover.conflicts + 2 * len(clauses))
    if answer and c.needs_refinement:
        raise InternalError("the confirmed instances do not refute a case; please report this with the query")
    if answer:
        outcome.witness = formula.decode(Model(prover.literals()))
    elif answer is False:
        first = label(space.problem.about, case, len(space.cases), cube)
        text = dimacs(clauses, [first, *(INSTANCE + line for line in instances)])
        with prover.proof() as proof:
            try:
                hashes = {"cnf": hashlib.sha256(text).hexdigest(), "lrat": replay_hashed(clauses, proof)}
            except BadProof as error:
                raise InternalError(f"a proof did not replay: {error}") from None
            if space.problem.keep_proofs:
                proof.seek(0)
                outcome.files = text, proof.read()
        given = 0 if confirmed else c.lemmas
        outcome.closed = True
        outcome.record = {
            "cube": list(cube),
            **hashes,
            "refinement_clauses": given,
            "instances": len(instances),
        }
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
