"""Which engine gets the next free worker, if not the complete search. No answer depends on this."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cexsearch.search import policy
from cexsearch.search.engines import Ahead, Constructions, Engine, Hunt, Shared
from cexsearch.search.policy import LARGE, Policy, Question
from cexsearch.search.problem import Problem, Survey
from cexsearch.workers.crew import Crew

#: After this many seconds, a worker with nothing to do spends this effort on the constructions, and on the hunt.
SPARE, SPARE_EFFORT = 0.5, 100_000
#: With one worker, branch and bound holds up all else, so its slices are this many times shorter.
SHORTER_ALONE = 8
#: An engine with a larger share than this may take every worker.
LEADING = 2


class Allowance(NamedTuple):
    engine: Engine
    policy: Policy
    #: The effort that it is measured against.
    searched: int
    #: What engines like it spent in the earlier steps of a climb. That only puts it later in line.
    earlier: int = 0

    @property
    def used(self) -> float:
        return self.policy.used(self.engine.spent, self.searched)

    @property
    def place(self) -> float:
        return self.policy.used(self.engine.spent + self.earlier, self.searched)


class Sharing:
    def __init__(
        self, problem: Problem, survey: Survey, shared: Shared, ahead: Ahead | None, crew: Crew
    ) -> None:
        self._problem, self._shared, self._ahead, self._crew = problem, shared, ahead, crew
        self._hunt = Hunt([problem.n])
        shared.hunts.append(self._hunt)
        self._constructions = shared.constructions = shared.constructions or Constructions([problem.n])
        #: What the complete search had spent in the earlier steps of a climb.
        self._searched_before = shared.searched
        is_wide = not min(survey.choices)
        self._question = Question(
            choices=LARGE if is_wide else max(survey.choices),
            is_wide=is_wide,
            counts=survey.counts,
            climbs=bool(problem.climb),
            is_direct=survey.is_direct,
            least_size=survey.least_size,
            has_near=bool(problem.near),
        )

    @property
    def _searched(self) -> int:
        """In this step."""
        return self._shared.searched - self._searched_before

    @property
    def awaits_opening(self) -> bool:
        """The opening is short, and tells which engines should have the workers."""
        return self._question.leads_with_sums and not self._shared.opening.is_over

    @property
    def climbs_by_walks(self) -> bool:
        return self._question.climbs_by_walks(self._searched) and self._shared.opening.has_program

    def next_engine(self, busy: Sequence[Engine], has_pieces: bool, has_first_looks: bool) -> Engine | None:
        """Of those that are due, the one that has used the least of its allowance. `busy` has an engine for each of
        their tasks under way, and the rest says what the complete search has waiting."""
        running = Counter(busy)
        named_group = self._problem.group and self._hunt.spent < policy.NAMED_GROUP_FIRST
        if named_group and self._hunt.has_work(0) and not running:
            return self._hunt
        # The efforts of running tasks are not in yet, so engines take a second worker only on a large problem.
        crowded = running and has_pieces and (self._question.choices < LARGE or has_first_looks)
        ready = [each for each in self._allowances() if each.engine.has_work(running[each.engine])]
        if due := [each for each in ready if each.used < 1 and (not crowded or each.policy.share > LEADING)]:
            return min(due, key=lambda each: each.place).engine
        if running or has_pieces or self.awaits_opening or self._crew.elapsed < SPARE:
            return None
        spare = (engine for engine in (self._constructions, self._hunt) if engine.spent < SPARE_EFFORT)
        return next((engine for engine in spare if engine.has_work(0)), None)

    def _allowances(self) -> list[Allowance]:
        shared, opening = self._shared, self._shared.opening
        question = self._question._replace(
            is_plain=opening.is_plain, walks_lag=shared.walks.lags(self._problem)
        )
        # Where the hunt leads, a part of its effort stands in for that of the complete search. That of the
        # earlier steps counts too, or a hunt that gains a little in each would keep the other engines waiting.
        before_sums = shared.searched + sum(hunt.spent for hunt in shared.hunts) // 4
        found = [Allowance(opening, policy.for_opening(question), before_sums)]
        if question.is_direct and not opening.is_over and found[0].used < 1:
            return found
        found.append(Allowance(self._constructions, policy.for_constructions(question), shared.searched))
        if opening.has_program and (opening.is_over or not question.counts):
            for_branching = policy.for_branching(question)
            shared.branching.first_slice = for_branching.head_start // (
                1 if self._crew.jobs > 1 else SHORTER_ALONE
            )
            found.append(Allowance(shared.branching, for_branching, before_sums))
            found.append(Allowance(shared.walks, policy.for_walks(question), before_sums))
        earlier = sum(hunt.spent for hunt in shared.hunts if hunt is not self._hunt)
        found.append(
            Allowance(self._hunt, policy.for_hunt(question, self._searched), self._searched, earlier)
        )
        if self._ahead:
            on_this_count = self._searched + sum(each.engine.spent for each in found)
            found.append(Allowance(self._ahead, policy.for_later_counts(self._crew.time_used), on_this_count))
        return found
