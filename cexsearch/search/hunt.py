"""Cheap tries for a witness, run beside the complete search. A try that fails shows nothing."""

import random
from contextlib import suppress
from itertools import islice

from cexsearch.encoders.formula import Formula, candidates
from cexsearch.encoders.universes import Listed
from cexsearch.language.limits import least_points
from cexsearch.language.tree import FALSE
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.moves import Move, group_of
from cexsearch.passes.narrow import widen
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.complete import Workspace, workspace
from cexsearch.search.groups import small_groups
from cexsearch.search.problem import Group, Outcome, Problem, Try
from cexsearch.search.solving import TO_FIND, Solving, seeded

MAX_NAMED_ORDER = 5040
#: Groups are tried first that leave about this many orbits, times the square root of the possible concepts.
ORBITS = 2.2
#: A witness on at most this many points is quick to look for, and may be padded.
FEW_POINTS = 7
MAX_PLAIN_POINTS, MAX_GROUP_POINTS = 10, 14
FIRST_BATCH = 24


def attempt(problem: Problem, what: Try, conflicts: int) -> Outcome:
    """`closed` means only that this try is hopeless."""
    space = workspace(problem)
    if what.kind in ("begin", "list"):
        tries = _first_tries(space) if what.kind == "begin" else _more_groups(space, what)
        return Outcome(closed=True, effort=1000 if what.kind == "begin" else 50_000, tries=tries)
    case, options = space.on(what.points).cases[what.case], seeded(problem.seed + what.variant * conflicts)
    if what.kind == "near":
        solving = space.solving(what.case, None)
        before = solving.effort
        answer = solving.solve(_keep_most(solving.formula, problem, what.variant), conflicts)
    else:
        if what.kind == "group":
            formula = Formula(case.query, len(what.group[0][0]), space.setting, None, _closure(what.group))
        else:
            formula = Formula(*case, space.setting, None if what.variant else "patterns")
        # Neither way of solving is always the better one.
        solving = Solving(formula, TO_FIND | options)
        before, answer = 0, solving.solve((), conflicts // 3)
        if answer is None:
            before, solving = -solving.effort, Solving(formula, options)
            answer = solving.solve((), conflicts)
    witness = _padded(widen(solving.witness(), what.points), space) if answer else None
    return Outcome(witness, answer is not None, solving.effort - before + 1000)


def _closure(group: Group) -> list[Move]:
    return group_of([Move(*move) for move in group], MAX_NAMED_ORDER + 1)


def check_group(problem: Problem) -> None:
    if len(_closure(problem.group)) > MAX_NAMED_ORDER:
        raise InputError(f"the group has more than {MAX_NAMED_ORDER} elements; name a subgroup")
    allows = Invariance((space := workspace(problem)).setting.facts, space.query, problem.n).allows
    if not all(allows(Move(*move)) for move in problem.group):
        raise InputError(
            "the group may change whether the query holds; drop its flips, and fix the points that the query names"
        )


def _first_tries(space: Workspace) -> list[Try]:
    problem, n, tries = space.problem, space.problem.n, []
    for case, (query, points) in enumerate(space.cases):
        tries += [Try(40, "plain", case, n, 1)]
        tries += [Try(2 + i, "near", case, n, i) for i in range(200 if problem.near and points == n else 0)]
        if problem.group and query != FALSE and candidates(query, n, space.setting):
            allows = Invariance(space.setting.facts, query, n).allows
            tries += [Try(0, "group", case, n, group=problem.group)] * all(
                allows(Move(*g)) for g in problem.group
            )
    for m in range(1, n + 1):
        plain = m <= MAX_PLAIN_POINTS and max(m, FEW_POINTS) < n - 1
        grouped = m == n or FEW_POINTS < m <= MAX_GROUP_POINTS
        for case in range(_case_count(space, m)) if plain or grouped else ():
            tries += [Try(m / 2 + 3 * 2 ** (m - FEW_POINTS), "plain", case, m)] * plain
            tries += [Try(4 * _handicap(m, n), "list", case, m)] * grouped
    return tries


def _handicap(m: int, n: int) -> float:
    """Near 10 to 12 points, groups reach furthest beyond the plain search. Past that, each try is slow."""
    return (1 if m == n else 1.2) * 1.8 ** max(10 - m, m - 12, 0)


def _case_count(space: Workspace, m: int) -> int:
    with suppress(InputError):
        least_points(space.problem.query, m)
        return len(space.on(m).cases)
    return 0


def _more_groups(space: Workspace, what: Try) -> list[Try]:
    """The next batch of groups, and a try that lists the batch after it."""
    (query, points), start = space.on(what.points).cases[what.case], what.variant
    if query == FALSE or not (masks := candidates(query, points, space.setting)):
        return []

    def rank(i: int, order: float | None = None) -> float:
        excess = len(masks) / order / (ORBITS * len(masks) ** 0.5) if order else 1
        return (4 + i / 4) * max(excess**2, excess**-0.25) * _handicap(what.points, space.problem.n)

    end = 2 * start + FIRST_BATCH
    batch = list(islice(small_groups(Invariance(space.setting.facts, query, points)), start, end))
    tries = [
        what._replace(
            rank=rank(i, order), kind="group", group=tuple((move.images, move.flips) for move in moves)
        )
        for i, (moves, order) in enumerate(batch, start)
    ]
    return tries + [what._replace(rank=rank(end), variant=end)] * (start + len(batch) == end)


def _keep_most(formula: Formula, problem: Problem, variant: int) -> list[int]:
    """Large-neighbourhood search: keep part of the best class so far, and solve for the rest."""
    U, rng = formula.U, random.Random(f"{problem.seed} {variant}")
    if not (isinstance(U, Listed) and problem.near):
        return []
    best, share, x = set(problem.near.masks), rng.uniform(0.3, 0.8), 1 << rng.randrange(U.n)
    if variant % 2:
        return [U.member(h) for h in sorted(best) if h in U.members and rng.random() < share]
    side = rng.choice([0, x])
    return [member if h in best else -member for member, h in U.rows if h & x == side]


def _padded(H: ConceptClass, space: Workspace) -> ConceptClass | None:
    """On the problem's points, with new points that are unused, always present, or copies of an old one."""
    new = frozenset(range(H.points, space.problem.n))
    if not new:
        return H
    holders = [frozenset(), H.members, *({h for h in H if x in h} for x in range(H.points))]
    for holding in holders:
        padded = ConceptClass((h | new if h in holding else h for h in H), space.problem.n)
        if space.setting.evaluator.value(space.query, padded):
            return padded
    return None
