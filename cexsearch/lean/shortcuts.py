"""Bounds on some names of the library, by the lemmas that `lemmas.lean` proves about their text."""

from math import comb
from typing import Any

from cexsearch.check.plain.teaching import differences, peel, td
from cexsearch.language.types import POINTS, tuple_of
from cexsearch.language.values import Concepts
from cexsearch.lean.costs import TURN
from cexsearch.lean.steps import Steps
from cexsearch.lean.terms import ATOM, Term, list_of, literal

#: The names with a lemma, each with whether that bounds it from above.
SHORTCUTS = {("vc", True), ("rtd", True), ("td_min", False), ("_lesson", False)}


def shortcut(steps: Steps, name: str, cls: Term, H: Concepts, k: int, making: float) -> str:
    """The proof that k bounds the name on this class, which takes the kernel `making` steps to make."""
    n, written = H.points, cls.within(ATOM)
    columns = making + 2 * TURN * n * len(H)
    if name == "vc":
        work = columns + comb(n, k + 1) * (n + min(2 ** (k + 1), len(H) * (k + 1)))
        points, claim = Term(f"{written}.X", POINTS), f"missesFrom {written} {k} x"
        misses = steps.theorem(
            f"∀ x ∈ {points.text}, {claim}", steps.by_hands("x", points, claim, work, n, columns)
        )
        return f"vc_le (d := {k}) {misses}"
    if name == "rtd":
        row = tuple_of(POINTS, POINTS)
        rows = [literal(each, row).text for each in peel(H.as_class, differences)[2].items()]
        plan = steps.define(Term(f"[{', '.join(rows)}]", list_of(row))).text
        return f"rtd_le {plan} ({steps.by_kernel(making + len(H) * (5 * len(H) + 10 * TURN * n))})"
    sound = steps.by_kernel(making + 5 * TURN * len(H))
    each = 3 * sum(comb(n, i) for i in range(k)) + TURN * len(H)
    if name == "_lesson":
        member, hard = steps.by_kernel(making + TURN * len(H)), steps.by_kernel(columns + each)
        return f"lt_lesson (k := {k - 1}) ({sound}) ({member}) ({hard})"
    claim = f"resists {written} h {k - 1}"
    proof = steps.by_hands("h", cls, claim, columns + each * len(H), len(H), columns)
    return f"lt_td_min (k := {k - 1}) ({sound}) {steps.theorem(f'∀ h ∈ {cls.text}, {claim}', proof)}"


def reached_at(name: str, H: Concepts) -> Any:
    """The value of the loop's variable at which `rtd` or `td` is reached. None for any other name."""
    if name == "rtd":
        _, core, order = peel(H.as_class, differences)
        return Concepts(list(order)[-core:], H.points)
    return td(H.as_class).certificate["hardest"] if name == "td" else None
