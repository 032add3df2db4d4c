"""From a solver's class to a result's witness: improve it, check it, and explain it. These run in a worker."""

from collections.abc import Callable, Iterator
from typing import Any

from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.evaluate import Lookup, evaluate
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, InternalError, Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import Finding
from cexsearch.model.query import Node
from cexsearch.model.reasons import explain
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
    """`goal` is to be made small; without one, the class is. Yields checked witnesses, with their goals and certificates."""
    checker = new_checker()
    accept(checker, query, H)
    yield H, goal and checker.value(goal, H), checker.certificates.saved
    if isinstance(H, ConceptClass) and (better := _improve(query, H, goal)) != H:
        checker = new_checker()
        accept(checker, query, H := better)
        yield H, goal and checker.value(goal, H), checker.certificates.saved


def describe(
    nodes: list[Node], H: ConceptClass | Family, solved: dict[str, Any]
) -> Iterator[tuple[str, Any, str, Any]]:
    checker = Checker(Certificates(solved, certify), ask)
    for label, node in names_in(nodes).items():
        try:
            yield label, *value_with_reason(node, H, checker.lookup)
        except (InputError, Undecided):
            continue


def _improve(query: Node, H: ConceptClass, goal: Node | None) -> ConceptClass:
    lookup, n = fast_lookup(), H.points
    steps = iter(range(min(MAX_STEPS, STEP_BUDGET // (len(H) << min(n, 10)) + 2)))

    def score(masks: set[int]) -> Any:
        """Lower is better, and None is no witness."""
        if not masks or next(steps, None) is None:
            return None
        C = ConceptClass.from_masks(masks, n)
        return None if not evaluate(query, C, lookup) else evaluate(goal, C, lookup) if goal else len(C)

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


def names_in(nodes: list[Node]) -> dict[str, Node]:
    """Each name that has one value on the witness, under the text that it was typed as."""
    found = {}
    for node in (part for root in nodes for part in root.walk()):
        text = node.place.text
        named = node.op in ("property", "python") or (text.isidentifier() and node.kind in ("bool", "number"))
        if (
            named
            and text
            and not node.free
            and node.op != "const"
            and node.place.line in {root.place.line for root in nodes}
        ):
            found.setdefault(text, node)
    return found


def value_with_reason(node: Node, H: ConceptClass | Family, lookup: Lookup) -> tuple[Any, str, Any]:
    """The value, the reason in words, and the certificate. Only a name has the last two."""
    findings: list[Finding] = []

    def noting(name: str, cls: Any, args: tuple[Any, ...]) -> Finding:
        findings.append(lookup(name, cls, args))
        return findings[-1]

    value = evaluate(node, H, noting)
    return (
        (value, explain(findings[-1]), findings[-1].certificate) if node.op == "property" else (value, "", {})
    )
