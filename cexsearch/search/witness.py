"""From a solver's class to a result's witness: check it, and improve it. These run in a worker."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.evaluate import evaluate
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, InternalError
from cexsearch.model.family import Family
from cexsearch.model.query import Node
from cexsearch.search.solving import fast_lookup
from cexsearch.solve.sat import certify
from cexsearch.workers.caller import ask

#: Evaluations spent on one witness: fewer for a large one.
MAX_STEPS, STEP_BUDGET = 400, 400_000


def new_checker() -> Checker:
    return Checker(Certificates({}, certify), ask)


def accept(checker: Checker, query: Node, H: ConceptClass | Family) -> None:
    if not checker.value(query, H):
        raise InternalError(f"the checker rejects the witness {H}; please report this with the query")


def finish(query: Node, H: ConceptClass | Family, goal: Node | None) -> Iterator[tuple[Any, ...]]:
    """`goal` is to be made small; without one, the class is. Yields checked witnesses."""
    checker = new_checker()
    accept(checker, query, H)
    yield H, goal and checker.value(goal, H), checker.certificates.saved
    if isinstance(H, ConceptClass) and (better := _improve(query, H, goal)) != H:
        checker = new_checker()
        accept(checker, query, H := better)
        yield H, goal and checker.value(goal, H), checker.certificates.saved


def _improve(query: Node, H: ConceptClass, goal: Node | None) -> ConceptClass:
    lookup, n = fast_lookup(), H.points
    steps = iter(range(min(MAX_STEPS, STEP_BUDGET // (len(H) << min(n, 10)) + 2)))

    def score(masks: set[int]) -> Any:
        """Lower is better, and None is no witness."""
        if not masks or next(steps, None) is None:
            return None
        C = ConceptClass.from_masks(masks, n)
        with suppress(InputError):  # the query may be undefined on a class that its bounds exclude
            if evaluate(query, C, lookup):
                return evaluate(goal, C, lookup) if goal else len(C)
        return None

    masks, best = set(H.masks), evaluate(goal, H, lookup) if goal else len(H)

    def move(changed: set[int]) -> bool:
        nonlocal masks, best
        if improves := (value := score(changed)) is not None and value < best:
            masks, best = changed, value
        return improves

    _drop(lambda: sorted(masks), lambda dropped: move(masks - set(dropped)))
    for h in range(1 << n if goal and n <= 10 else 0):
        if h not in masks:
            move(masks | {h})
    return ConceptClass.from_masks(masks, n)


def _drop(current: Callable[[], list[int]], try_without: Callable[[list[int]], bool]) -> None:
    """Drop runs of concepts, long ones first, and then single ones until none can go."""
    run = len(current()) // 2
    while True:
        masks, length = current(), max(1, run)
        dropped = [try_without(masks[i : i + length]) for i in range(0, len(masks), length)]
        if run <= 1 and not any(dropped):
            return
        run //= 4
