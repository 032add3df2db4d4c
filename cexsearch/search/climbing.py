"""From a first witness to the optimum, on one count of points."""

from dataclasses import replace
from typing import Any

from cexsearch.check.claims import No
from cexsearch.language.needs import beating
from cexsearch.model.errors import InternalError
from cexsearch.model.findings import Number
from cexsearch.model.results import Objective
from cexsearch.model.words import FiniteClass, cells_of
from cexsearch.search.engines import Shared
from cexsearch.search.problem import Climb, Limit, Problem
from cexsearch.search.steps import Steps


class Climbing:
    """Each step asks for a witness that beats the best so far. Longer strides get a glance only."""

    def __init__(self, steps: Steps, n: int, shared: Shared) -> None:
        assert steps.objective and steps.gain
        self._steps, self._n, self._shared = steps, n, shared
        (self._expression, self._sense, self._goal), self._gain = steps.objective, steps.gain
        shared.limits += steps.known.limits(n, self._expression, self._sense)

    @property
    def _best(self) -> Objective:
        assert self._steps.result.objective
        return self._steps.result.objective

    def climb(self) -> None:
        steps, shared, stride = self._steps, self._shared, 0
        while True:
            steps.report(self._standing())
            reached = steps.sign * self._best.value
            if (limit := shared.limit()) and limit.gain is not None and reached + stride >= limit.gain:
                stride = 0
            problem = self._beating(reached + stride)
            if stride:
                schedule = steps.schedule(replace(problem, prove=False), {}, self._standing, shared)
                witness, is_refuted = schedule.glance()
                if is_refuted and not problem.prove:
                    shared.limits.append(Limit(reached + stride, frozenset(schedule.trusted)))
            else:
                schedule = steps.schedule(problem, self._claim(self._best.value), self._standing, shared)
                witness = steps.decide(schedule)
            if witness:
                steps.take(witness, improve=not schedule.is_polished)
                assert steps.sign * self._best.value > reached + stride
            elif not stride:
                break
            stride = 2 * stride + 1 if witness and not schedule.is_polished else 0
        self._best.optimal, self._best.bound = True, self._best.value
        steps.crew.cancel()

    def _beating(self, gain: Number) -> Problem:
        whole, best = self._steps.problem, self._steps.result.witness
        assert isinstance(best, FiniteClass)
        query = beating(whole.query, self._goal, self._sense, self._steps.sign * gain)
        climb = Climb(whole.query, self._gain, gain, self._shared.key)
        return replace(whole.on(self._n), query=query, near=cells_of(best), climb=climb)

    def _claim(self, value: Number) -> dict[str, Any]:
        """That no witness does better."""
        return No(self._n, (self._sense, self._expression, value)).to_json()

    def _standing(self) -> str:
        """For the progress line. The result gets the newest bound first."""
        self._note_bound()
        bound = "" if self._best.bound is None else f", bound {self._best.bound}"
        return f"{self._n} points, {self._expression} = {self._best.value} so far{bound}"

    def _note_bound(self) -> None:
        """If proofs are wanted, only a bound with a certificate is stated."""
        steps, best = self._steps, self._best
        if any(limit.gain is None or limit.gain < steps.sign * best.value for limit in self._shared.limits):
            raise InternalError("a checked witness passes a bound; please report this with the query")
        limit = self._shared.limit(certified=steps.problem.prove)
        if limit and limit.gain is not None and best.bound != steps.sign * limit.gain:
            best.bound = steps.sign * limit.gain
            steps.note_limit(self._claim(best.bound), limit)
