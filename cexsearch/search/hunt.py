"""Cheap tries for a witness, run beside the complete search. A try that fails shows nothing."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import inf

from cexsearch.encoders.formula import Formula, candidates
from cexsearch.encoders.universes import Listed
from cexsearch.language.needs import fewest_points
from cexsearch.language.tree import FALSE
from cexsearch.model.errors import InputError
from cexsearch.model.moves import Move, group_of
from cexsearch.passes.bounds import SIZE, upper_bound
from cexsearch.passes.narrow import widen
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.complete import Workspace, workspace
from cexsearch.search.easy import padded
from cexsearch.search.groups import small_groups
from cexsearch.search.policy import LARGE
from cexsearch.search.problem import Group, Outcome, Problem, Try
from cexsearch.search.solving import TO_FIND, Solving, seeded

MAX_NAMED_ORDER = 5040
#: Groups are tried first that leave about this many orbits, times the square root of the possible concepts.
ORBITS = 2.2
#: A witness on at most this many points is quick to look for, and may be padded.
FEW_POINTS = 7
MAX_PLAIN_POINTS, MAX_GROUP_POINTS = 10, 14
FIRST_BATCH, NEAR_TRIES = 24, 200
#: Tries in which so many points are alike, in turn. Each has this many times the usual conflicts.
TWINS, TWINS_CONFLICTS = (2, 2, 1, 2, 3, 2, 1) * 3, 12
#: The rank of a try with at most so many concepts.
FEW_CONCEPTS = {4: 1, 8: 3, 12: 9, 16: 20}


def attempt(problem: Problem, what: Try, conflicts: int) -> Outcome:
    """`closed` means only that this try is hopeless."""
    space = workspace(problem).on(what.goal)
    if what.kind == "begin":
        tries = _first_tries(space)
        if what.goal > problem.n:  # fewer points have a hunt of their own
            tries = [each._replace(rank=each.rank + what.rank) for each in tries if each.points == what.goal]
        return Outcome(closed=True, effort=1000, tries=[each._replace(goal=what.goal) for each in tries])
    if what.kind == "list":
        return Outcome(closed=True, effort=50_000, tries=_more_groups(space, what))
    case, options = space.on(what.points).cases[what.case], seeded(problem.seed + what.variant * conflicts)
    if what.kind == "near":
        solving = space.solving(what.case, None)
        before = solving.effort if what.variant else 0  # the first try of a step pays for the formula
        answer = solving.solve(_keep_most(solving.formula, problem, what.variant), conflicts)
    elif what.kind == "twins":
        # How long these take varies widely with the seed, so each starts afresh.
        solving = Solving(
            space.solving(what.case, None).formula, seeded(problem.seed + round(10 * what.rank))
        )
        before, answer = 0, solving.solve(_twins(solving.formula, what.variant), TWINS_CONFLICTS * conflicts)
    else:
        if what.kind == "group":
            formula = Formula(case.query, len(what.group[0][0]), space.setting, None, _closure(what.group))
        elif what.kind == "few":
            formula = Formula(*case, space.setting, None, rows=what.variant)
        else:
            formula = Formula(*case, space.setting, None if what.variant else "patterns")
        # Neither way of solving is always the better one.
        solving = Solving(formula, TO_FIND | options)
        before, answer = 0, solving.solve((), conflicts // 3)
        if answer is None:
            before, solving = -solving.effort, Solving(formula, options)
            answer = solving.solve((), conflicts)
    witness = widen(solving.witness(), what.points) if answer else None
    if witness and witness.points < what.goal:
        wider = padded(witness, what.goal, problem.kind)
        witness = next((H for H in wider if space.setting.evaluator.value(space.query, H)), None)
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
        if problem.near and points == n:
            tries += [Try(2 + i, "near", case, n, i) for i in range(NEAR_TRIES)]
        if query == FALSE:
            continue
        masks = candidates(query, points, space.setting) or ()
        if problem.kind.is_binary and space.counts and points == n and 0 < len(masks) < LARGE:
            tries += [Try(1.5 + i, "twins", case, n, min(alike, n)) for i, alike in enumerate(TWINS)]
        most = min(upper_bound(query, SIZE) or inf, len(masks) or inf)
        late = 20 if space.counts and masks else 0
        tries += [
            Try(rank + late, "few", case, n, rows) for rows, rank in FEW_CONCEPTS.items() if rows < most
        ]
        if problem.group and candidates(query, n, space.setting):
            allows = Invariance(space.setting.facts, query, n).allows
            if all(allows(Move(*move)) for move in problem.group):
                tries.append(Try(0, "group", case, n, group=problem.group))
    if not problem.kind.is_binary:
        return [*tries, *_for_words(space)]
    for m in range(1, n + 1):
        plain = m <= MAX_PLAIN_POINTS and max(m, FEW_POINTS) < n - 1
        grouped = m == n or FEW_POINTS < m <= MAX_GROUP_POINTS
        for case in range(_case_count(space, m)) if plain or grouped else ():
            if plain:
                tries.append(Try(m / 2 + 3 * 2 ** (m - FEW_POINTS), "plain", case, m))
            if grouped:
                tries.append(Try(4 * _handicap(m, n), "list", case, m))
    return tries


def _for_words(space: Workspace) -> Iterator[Try]:
    """Groups on all the points, and plain tries on fewer."""
    n, kind = space.problem.n, space.problem.kind
    yield from (Try(4, "list", case, n) for case in range(len(space.cases)))
    for points in range(1, n // kind.labels - 1):
        if (words := kind.word_count(points)) <= 1 << MAX_PLAIN_POINTS:
            m, rank = kind.labels * points, points / 2 + 3 * words / 2**FEW_POINTS
            yield from (Try(rank, "plain", case, m) for case in range(_case_count(space, m)))


def _handicap(m: int, n: int) -> float:
    """Near 10 to 12 points, groups reach furthest beyond the plain search. Past that, each try is slow."""
    return (1 if m == n else 1.2) * 1.8 ** max(10 - m, m - 12, 0)


def _case_count(space: Workspace, m: int) -> int:
    with suppress(InputError):
        kind = space.problem.kind
        fewest_points(space.problem.query, m // kind.cells_per_point, kind)
        return len(space.on(m).cases)
    return 0


def _more_groups(space: Workspace, what: Try) -> list[Try]:
    """The next batch of groups, and a try that lists the batch after it."""
    (query, points), start = space.on(what.points).cases[what.case], what.variant
    if query == FALSE or not (masks := candidates(query, points, space.setting)):
        return []

    handicap = _handicap(what.points, space.problem.n) if space.problem.kind.is_binary else 1

    def rank(i: int, order: float | None = None) -> float:
        excess = len(masks) / order / (ORBITS * len(masks) ** 0.5) if order else 1
        return (4 + i / 4) * max(excess**2, excess**-0.25) * handicap

    end = 2 * start + FIRST_BATCH
    batch = list(islice(small_groups(Invariance(space.setting.facts, query, points)), start, end))
    tries = [
        what._replace(
            rank=rank(i, order), kind="group", group=tuple((move.images, move.flips) for move in moves)
        )
        for i, (moves, order) in enumerate(batch, start)
    ]
    if start + len(batch) == end:
        tries.append(what._replace(rank=rank(end), variant=end))
    return tries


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


def _twins(formula: Formula, alike: int) -> list[int]:
    """Each concept holds all of the last so many points, or none of them."""
    if not isinstance(U := formula.U, Listed):
        return []
    last = U.full ^ (U.full >> alike)
    return [-member for member, h in U.rows if h & last not in (0, last)]
