"""From a solver's class to a result's witness: check it, and improve it. These run in a worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.choices import choices
from cexsearch.check.evaluate import Lookup, environment
from cexsearch.check.plain import PLAIN, plain, states_a_formula
from cexsearch.check.turns import MAX_RUN
from cexsearch.encoders.words import words_on
from cexsearch.language.needs import kind_asked, with_objective
from cexsearch.language.operators.calls import Applied, reached
from cexsearch.language.operators.logic import And, conjuncts
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.spaces import Subclasses
from cexsearch.language.tree import Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.moves import move_class
from cexsearch.model.plainest import plainest
from cexsearch.model.structure import is_small
from cexsearch.model.words import Kind
from cexsearch.passes.symmetry import Invariance
from cexsearch.search import shrinking
from cexsearch.search.lookups import fast_lookup
from cexsearch.search.problem import Checked, Outcome
from cexsearch.search.solving import new_setting
from cexsearch.solve.sat import certify, model_of
from cexsearch.workers.caller import ask

#: Evaluations spent on one witness: fewer for a large one.
MAX_STEPS, STEP_BUDGET = 400, 400_000
#: The turns that the loops of those evaluations may take in all.
MAX_TURNS = 150_000
#: The conflicts for each solved loop of an operator. The first that needs more ends the improvement.
MAX_CONFLICTS = 3_000
#: The clauses that the evaluators of library names may state in all.
MAX_CLAUSES = 100_000
#: The most concepts that are tried as additions.
MAX_ADDED = 1024


def new_checker() -> Checker:
    return Checker(Certificates({}, certify), ask)


def accept(checker: Checker, query: Node, H: ConceptClass | Family) -> None:
    if not checker.value(query, H):
        raise InternalError(f"the checker rejects the witness {H}; please report this with the query")


def finish(
    query: Node, H: ConceptClass | Family, gain: Node | None, improve: bool = True
) -> Iterator[Checked]:
    """`gain` is to be made large; without one, the class is to be made small."""
    if improve and isinstance(H, ConceptClass) and _runs_over_many_subclasses(query, H):
        with suppress(Undecided):
            H = _improve(query, H, gain, MAX_CONFLICTS)
        improve = False
    yield _checked(query, H, gain)
    if improve and isinstance(H, ConceptClass) and (better := _improve(query, H, gain)) != H:
        yield _checked(query, better, gain)


def finish_ahead(task: Callable[[], Outcome], query: Node, gain: Node | None) -> Outcome:
    """For a try on a later count of points. Nobody has asked yet whether the query is defined there."""
    try:
        if H := (outcome := task()).witness:
            outcome.witness, outcome.later = None, list(finish(query, H, gain))[-1]
    except (InputError, Undecided):
        return Outcome(closed=True)
    return outcome


def made_plain(query: Node, H: ConceptClass, gain: Node | None) -> Iterator[Checked]:
    """The witness under the plainest renaming, with flips too, that leaves the query and the objective unchanged.
    Nothing if that is the witness as it stands, or if a declaration has misled."""
    facts, n = new_setting().facts, H.points
    whole = with_objective(facts.simple(query, n), gain and facts.simple(gain, n))
    invariance = Invariance(facts, And(*conjuncts(whole)), n)
    if not (invariance.renaming and is_small(H)):
        return
    with suppress(InputError, Undecided):
        moves = (plainest(H, flips) for flips in ((True, False) if invariance.flips else (False,)))
        if (move := next(filter(invariance.allows, moves), None)) is None:
            return
        plainer, checker = ConceptClass.from_masks(move_class(H.masks, move), n), new_checker()
        if plainer != H and checker.value(query, plainer):
            yield _accepted(checker, query, plainer, gain)


def _runs_over_many_subclasses(query: Node, H: ConceptClass) -> bool:
    """The checker's work for `monotone(p)` can double with each concept, so such a witness is made small first."""
    operators = (node for node in reached(query) if isinstance(node, Applied))
    return 2 ** len(H) > MAX_RUN and any(
        isinstance(part, Subclasses) for node in operators for part in node.walk()
    )


def _sparing() -> Lookup:
    """A name such as a compression number solves formulas on each class, which takes no turns of any loop."""
    stated = 0

    def solve(clauses: list[list[int]]) -> set[int] | None:
        nonlocal stated
        stated += len(clauses)
        return model_of(clauses)

    def lookup(name: str, H: Any, args: tuple[Any, ...]) -> Finding | None:
        if not (isinstance(H, ConceptClass) and name in PLAIN and states_a_formula(name)):
            return fast_lookup(name, H, args)
        if stated > MAX_CLAUSES:
            raise Undecided("too many formulas were solved")
        return plain(name, H, args, solve)

    return lookup


def _checked(query: Node, H: ConceptClass | Family, gain: Node | None) -> Checked:
    accept(checker := new_checker(), query, H)
    return _accepted(checker, query, H, gain)


def _accepted(checker: Checker, query: Node, H: ConceptClass | Family, gain: Node | None) -> Checked:
    value, chosen = gain and checker.value(gain, H), choices(checker, query, environment(H))
    return Checked(H, value, checker.certificates.saved, chosen)


def _improve(query: Node, H: ConceptClass, gain: Node | None, conflicts: int | None = None) -> ConceptClass:
    setting, n = new_setting(_sparing(), conflicts), H.points
    evaluator, kind = setting.evaluator, kind_asked(query)
    points = n // kind.cells_per_point
    if any(isinstance(part, Loop) for part in query.walk()):
        query = setting.facts.simple(query, n)
    steps = iter(range(min(MAX_STEPS, STEP_BUDGET // (len(H) << min(points, 10)) + 2)))

    def score(masks: set[int]) -> Any:
        """Lower is better, and None is no witness."""
        if not masks or next(steps, None) is None or evaluator.steps > MAX_TURNS:
            return None
        C = ConceptClass.from_masks(masks, n)
        with suppress(InputError):  # the query may be undefined on a class that its bounds exclude
            if evaluator.value(query, C):
                return -evaluator.value(gain, C) if gain else len(C)
        return None

    try:
        masks, best = set(H.masks), -evaluator.value(gain, H) if gain else len(H)
    except Undecided:  # even one value is past the budget
        return H

    def move(changed: set[int]) -> bool:
        nonlocal masks, best
        if improves := (value := score(changed)) is not None and value < best:
            masks, best = changed, value
        return improves

    def drop(groups: list[list[int]]) -> None:
        _drop(groups, lambda dropped: move(masks.difference(*dropped)))

    stages = []
    with suppress(Undecided):
        if not gain:
            for orbits in shrinking.ever_finer_orbits(lambda: ConceptClass.from_masks(masks, n), kind):
                drop(orbits)
                stages.append(shrinking.Stage(masks, sum(orbit[0] in masks for orbit in orbits)))
        drop([[h] for h in sorted(masks)])
        if gain:
            for h in _possible_concepts(kind, points):
                if h not in masks:
                    move(masks | {h})
    return ConceptClass.from_masks(shrinking.easiest_to_read(stages, masks), n)


def _possible_concepts(kind: Kind, points: int) -> Sequence[int]:
    """Empty if there are too many to try."""
    if kind.word_count(points) > MAX_ADDED:
        return ()
    return range(1 << points) if kind.is_binary else words_on(kind, (1 << points) - 1)


def _drop(groups: list[list[int]], try_without: Callable[[list[list[int]]], bool]) -> None:
    """Drop runs of these groups of concepts, long ones first, and then single ones until none can go."""
    run = len(groups) // 2
    while True:
        length = max(1, run)
        runs = [groups[i : i + length] for i in range(0, len(groups), length)]
        left = [group for each in runs if not try_without(each) for group in each]
        if run <= 1 and len(left) == len(groups):
            return
        groups, run = left, run // 4
