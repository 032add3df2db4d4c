"""`find` and `refute`."""

from __future__ import annotations

import os
import platform
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cexsearch
from cexsearch.api import every_size, options
from cexsearch.api.names import Definitions, Files, Names
from cexsearch.check.claims import claims, takes_clauses_as_given
from cexsearch.infinite.grammar import Grammar
from cexsearch.language.limits import not_for_families
from cexsearch.language.needs import fewest_points
from cexsearch.language.parse import parse_objective, parse_query
from cexsearch.language.source import Source
from cexsearch.language.tree import Node
from cexsearch.model.comparing import checksum
from cexsearch.model.errors import InputError, Interrupted, Undecided
from cexsearch.model.release import code_digest
from cexsearch.model.results import Result
from cexsearch.model.trust import trusted_means
from cexsearch.model.words import FiniteClass, as_kind, kind_of
from cexsearch.search.checkpoints import Checkpoints
from cexsearch.search.find import Search
from cexsearch.search.journal import Journal
from cexsearch.search.problem import Problem
from cexsearch.workers.crew import Crew

if TYPE_CHECKING:
    from cexsearch.files.destination import Destination


class Question:
    """A search, parsed and validated but not begun. docs/python.md describes the options."""

    def __init__(
        self,
        query: str,
        points: options.Points | None = None,
        *,
        refute: bool = False,
        infinite: bool = False,
        labels: int | None = None,
        partial: bool = False,
        minimize: str | None = None,
        maximize: str | None = None,
        proof: bool = False,
        timeout: float | None = None,
        seed: int = 0,
        params: Mapping[str, Any] | None = None,
        define: Definitions | None = None,
        use: Files | None = None,
        group: str | None = None,
        start: Any = None,
        grammar: Grammar | None = None,
        sketch: str | None = None,
        folder: str | os.PathLike[str] = "",
    ) -> None:
        self.kind, self._names_its_kind = kind_of(labels, partial), labels is not None or partial
        self.names = Names(define, params, folder, use, self.kind)
        self.text, self.refute, self.proof, self.group = Source(query).line, refute, bool(proof), group
        self.timeout, self.seed = options.seconds(timeout), options.whole("seed", seed, 0, 2**63)
        self.grammar = self._grammar(grammar or Grammar(), sketch)
        infinite = infinite or self.grammar.sketch is not None
        self.open_ended = points is None and not infinite and self.kind.is_binary
        self.query = parse_query(query, self.names.context, negated=refute)
        self.objective = self._objective(minimize, maximize)
        self.definitions = self.names.needed(self.text, *(self.objective or ())[:1])
        self.nodes = [self.query, *(self.objective or ())[2:]]
        #: With `points="any"`: the most points that a smallest witness can have.
        self.bound = None
        if every_size.is_any(points) and not infinite:
            self.bound, points = every_size.plan(self.nodes, self.timeout)
        self.counts = self._infinite(points) if infinite else self._counts(points)
        self.assumptions = self.names.assumptions(self.nodes, self.counts)
        self.start_files: list[str] = []
        self.starts = () if start is None else self._starts(start)

    def _grammar(self, grammar: Grammar, sketch: str | None) -> Grammar:
        grammar = grammar if sketch is None else replace(grammar, sketch=sketch)
        if grammar.sketch is None:
            return grammar
        from cexsearch.language.presburger.families import sketch_text

        return replace(grammar, sketch=sketch_text(grammar.sketch, self.names.context))

    def _starts(self, start: Any) -> tuple[FiniteClass, ...]:
        """One class in any form, or a tuple of finite classes."""
        from cexsearch.api.analysis import class_of

        if isinstance(start, tuple) and all(isinstance(each, FiniteClass) for each in start):
            return tuple(as_kind(each, self.kind) for each in start)
        # The files that a hint loads are no part of the question.
        names = Names(None, self.names.context.params, self.names.folder)
        if isinstance(start, str | os.PathLike) and os.path.isfile(path := Path(names.folder, start)):
            start = path
            self.start_files.append(str(path))
        labels, partial = self.kind.options
        H = class_of(start, names=names, labels=labels, partial=partial)
        if not isinstance(H, FiniteClass) or not self.counts:
            raise InputError("start takes a finite class, for a search of finite classes")
        if H.points > self.counts[-1]:
            raise InputError(
                f"the class to start from has {H.points} points, and the search ends at {self.counts[-1]};"
                f" search on {H.points} points"
            )
        return (as_kind(H, self.kind),)

    def _objective(self, minimize: str | None, maximize: str | None) -> tuple[str, str, Node] | None:
        if minimize is not None and maximize is not None:
            raise InputError("give minimize or maximize, not both")
        if (text := maximize if minimize is None else minimize) is None:
            return None
        sense = "maximize" if minimize is None else "minimize"
        return Source(text).line, sense, parse_objective(text, self.names.context)

    def _infinite(self, points: options.Points | None) -> list[int]:
        if points is not None or self.objective or self.group:
            raise InputError("a search of infinite classes takes no points, objective or group")
        if not self.kind.is_binary:
            raise InputError("an infinite class is binary and total; leave out `labels` and `partial`")
        if problem := not_for_families(self.query):
            raise problem
        return []

    def _counts(self, points: options.Points | None) -> list[int]:
        counts = options.point_counts(options.default_points(self.kind) if points is None else points)
        least = max(fewest_points(node, counts[-1], self.kind) for node in self.nodes)
        if self.group is not None and not options.group_on(self.group, counts[-1]):
            raise InputError(f"the group names a point beyond the points 0..{counts[-1] - 1}")
        return [n for n in counts if n >= least]

    def blank(self) -> Result:
        """The result before anything is known."""
        return Result(
            f"not ({self.text})" if self.refute else self.text,
            claim=self.text if self.refute else None,
            scope={"points": self.counts, **(self.kind._asdict() if self._names_its_kind else {})},
            definitions=self.definitions,
            params=dict(self.names.context.params),
            files=self.names.files,
            assumptions=self.assumptions,
            seed=self.seed,
            timeout=self.timeout,
            date=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            versions=dict(_versions()),
        )

    def run(
        self,
        jobs: int | None = None,
        progress: Callable[[str], None] | None = None,
        beside: Destination | None = None,
        crew: Callable[..., Crew] = Crew,
        save: Callable[[Result], None] | None = None,
    ) -> Result:
        """`beside` holds the earlier results, finished cubes and proofs, and `save` takes the result so far.

        Ctrl-C raises `Interrupted`.
        """
        result, doing = self.blank(), ["the start"]
        keep = beside.keep if beside and beside.keeps_proofs and self.proof else None
        proof_folder = beside.proofs.name if beside and keep else None
        problem = Problem(self.query, 0, self.seed, prove=self.proof, keep_proofs=bool(keep))

        def so_far(why: object = None) -> Result:
            return self._completed(result, f"{why}, while at {doing[0]}", workers.elapsed, proof_folder)

        def tick() -> None:
            if checkpoints:
                checkpoints.update(workers.elapsed)
            if progress:
                progress(doing[0])

        def at_the_end(why: object = None) -> Result:
            """A checkpoint has no structure, which would hold the search up at each improvement."""
            if result.witness:
                from cexsearch.model.structure import structure_of

                result.structure = structure_of(result.witness)
            return so_far(why)

        checkpoints = Checkpoints(result, lambda: save(so_far("saved before the end"))) if save else None
        with crew(options.job_count(jobs), self.timeout, self.names.answer, tick) as workers:
            group = partial(options.group_on, self.group)
            search = Search(
                result,
                problem,
                workers,
                self.objective,
                group,
                partial(doing.__setitem__, 0),
                keep=keep,
                starts=self.starts,
            )
            try:
                if beside:
                    from cexsearch.api.resuming import take_up

                    search.known = take_up(self, beside, workers, result)
                    if not self.assumptions:  # a predicate may have changed since the journal was written
                        search.journal = Journal(beside.journal, beside.has_proof)
                if self.counts:
                    search.finite(self.counts)
                if not self.counts or (self.open_ended and search.may_go_on()):
                    search.families(self.grammar)
                every_size.conclude(result, self.query, self.bound, workers)
            except Undecided as why:
                return at_the_end(why)
            except KeyboardInterrupt:
                raise Interrupted(at_the_end("interrupted")) from None
            return at_the_end()

    def _completed(self, live: Result, cause: str, seconds: float, proof_folder: str | None) -> Result:
        """A copy of the search's result as it stands, with the record of how it came about."""
        result = replace(live, notes=list(live.notes), seconds=round(live.earlier_seconds + seconds, 3))
        if not result.settled:
            result.cause = cause
        if self.proof:
            _note_proofs(result)
        result.rests_on = [*result.rests_on, *trusted_means(result)]
        if any(record["cases"] for record in result.refutations):
            result.proof_folder = proof_folder
        result.checksum = checksum(result)
        return result


def _note_proofs(result: Result) -> None:
    proved = [record["claim"] for record in result.refutations]
    if result.assumptions:
        result.notes.append("Not marked as proved: what the Python predicates said cannot be replayed.")
    elif result.status != "found" and "families" in result.scope:
        result.notes.append(
            "Not marked as proved: the search through infinite classes has no replayable proof."
        )
    elif any(claim not in proved for claim in claims(result)):
        result.notes.append(
            "Not marked as proved: branch and bound settled part of this, and gives no proof. The search for one with"
            " the SAT solver did not finish; with a timeout, it goes on for most of that."
        )
    elif takes_clauses_as_given(result):
        result.notes.append(
            "Not marked as proved: the statement behind a refinement clause is past what the checker can decide."
        )
    elif result.status != "unknown" or result.none_on:
        result.proof = "checked"


@cache
def _versions() -> dict[str, str]:
    """Read from the names of the installed folders, as `importlib.metadata` takes longer than a small search."""
    from importlib.util import find_spec

    versions = {
        "cexsearch": cexsearch.__version__,
        "code": code_digest(),
        "python": platform.python_version(),
    }
    for module, name in (("pysat", "python_sat"), ("z3", "z3_solver")):
        with suppress(ImportError, ValueError):
            if (spec := find_spec(module)) and spec.origin:
                for info in Path(spec.origin).parent.parent.glob(f"{name}-*.dist-info"):
                    versions[name.replace("_", "-")] = info.stem.partition("-")[2]
    return versions


def find(
    query: str,
    points: options.Points | None = None,
    *,
    jobs: int | None = None,
    save: str | os.PathLike[str] | None = None,
    keep_proofs: bool = True,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
    **question: Any,
) -> Result:
    """Search for a class that satisfies the query: on 1..6 points by default, fewest first.

    Other options: `minimize`, `maximize`, `infinite`, `proof`, `timeout`, `seed`, `params`, `define`, `group`,
    `start`, `grammar`, `sketch`, `labels` and `partial`. The result's status is "found", "none" or "unknown".
    """
    asked, crew = Question(query, points, **question), Crew
    if scheduler is not None:
        from cexsearch.workers.cluster import ClusterCrew

        crew = partial(ClusterCrew, scheduler)  # type: ignore[assignment]
    if save is None:
        return asked.run(jobs, progress, None, crew)
    from cexsearch.api.resuming import run_and_save

    return run_and_save(asked, save, keep_proofs, jobs, progress, crew)


def refute(claim: str, points: options.Points | None = None, **choices: Any) -> Result:
    """Search for a class on which the claim is false. It takes the options of `find`."""
    return find(claim, points, refute=True, **choices)
