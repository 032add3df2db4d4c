"""The noes of a saved result: their kept proofs, against formulas that are built again, or a new search."""

from dataclasses import replace
from os import urandom
from typing import Any

from cexsearch.check.averages import check_certificate
from cexsearch.check.claims import No, Refuted, context_of
from cexsearch.check.instances import FalseInstance
from cexsearch.check.lrat import BadProof
from cexsearch.check.proofs import Opened, OtherFormula, check_refutation, count_given, kept_formula
from cexsearch.check.results import MALFORMED
from cexsearch.infinite.grammar import Grammar
from cexsearch.language.needs import fewest_points, gain_of
from cexsearch.language.parse import parse_objective, parse_query
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.results import Result
from cexsearch.search.complete import Workspace
from cexsearch.search.confirming import Confirmed
from cexsearch.search.defined import check_size
from cexsearch.search.find import Search
from cexsearch.search.prepared import prepare
from cexsearch.search.problem import Climb, Problem
from cexsearch.workers.crew import Crew


def replay(result: Result, no: No, record: Any, opened: Opened) -> int | None:
    """Runs in a worker. Raises `Refuted` unless the proofs refute the kept formulas, and `FalseInstance` if the
    checker rejects an instance. Gives the most clauses with no instance that one of the formulas holds, or None if
    they are not those of the query."""
    if isinstance(record, dict) and "linear" in record:
        return _replay_linear(result, no, record["linear"])
    try:
        check_refutation(record, {"query": result.digest, **no.to_json()}, opened)
    except BadProof as error:
        raise Refuted(str(error)) from None
    except (*MALFORMED, OSError) as error:
        raise Refuted(f"the saved proofs are malformed or incomplete: {error}") from None
    try:
        return _compare(_problem(result, no), record["cases"], opened)
    except FalseInstance:
        raise
    except (InputError, OtherFormula):
        return None
    except ImportError as error:  # a name on a fixed class is evaluated while encoding
        raise Undecided(f"its formula cannot be built here: {error}") from None


def _replay_linear(result: Result, no: No, certificate: Any) -> int | None:
    """A certificate holds no formula, so one that does not fit may be that of other code."""
    problem = _problem(result, no)
    if no.beyond:
        sense, expression, value = no.beyond
        context, sign = context_of(result), 1 if sense == "maximize" else -1
        gain = gain_of(parse_objective(expression, context), sense)
        problem = replace(
            problem, climb=Climb(parse_query(result.query, context), gain, sign * value, urandom(16))
        )
    if (ready := prepare(problem.renewed({}))[0]) is None:
        return None
    try:
        check_certificate(certificate, ready.program, ready.orbits(ready.moves), ready.beyond(problem))
    except (BadProof, *MALFORMED):
        return None
    return 0


def _problem(result: Result, no: No, prove: bool = False) -> Problem:
    query = no.query(result)
    fewest_points(query, no.points, result.kind)
    return Problem(query, 0, result.seed, prove=prove).on(no.points)


def _compare(problem: Problem, cases: Any, opened: Opened) -> int:
    check_size(problem.query, problem.n)
    space, most = Workspace(problem), 0
    if len(cases) != len(space.cases):
        raise OtherFormula
    for case, parts in enumerate(cases):
        rebuilt = Confirmed(space.formula(case).c, space.setting)
        for part in _in_order_of_growth(parts, opened):
            _, instances, kept = kept_formula(part, opened)
            if instances[: len(rebuilt.lines)] != rebuilt.lines:
                rebuilt = Confirmed(space.formula(case).c, space.setting)
            for line in instances[len(rebuilt.lines) :]:
                rebuilt.add_kept(line)
            given = count_given(kept, [*rebuilt.c.clauses, *([literal] for literal in part["cube"])])
            if given and not (rebuilt.c.needs_refinement and part.get("refinement_clauses")):
                raise OtherFormula
            most = max(most, given)
    return most


def _in_order_of_growth(parts: list[Any], opened: Opened) -> list[Any]:
    """Each cube of one worker has the instances of the last, and more. In this order none is confirmed twice."""

    def history(part: Any) -> list[int]:
        return list(map(hash, kept_formula(part, opened).instances))

    has_instances = any(part.get("instances") for part in parts)
    return sorted(parts, key=history) if has_instances and len(parts) > 1 else parts


def search_again(result: Result, no: No, crew: Crew) -> Result:
    """With a proof if the result says that it had one."""
    again = Result(result.query)
    Search(again, _problem(result, no, result.proof == "checked"), crew).finite([no.points])
    return again


def search_families_again(result: Result, crew: Crew) -> Result:
    again, query = Result(result.query), parse_query(result.query, context_of(result))
    Search(again, Problem(query, 0, result.seed), crew).families(Grammar.saved(result.scope["grammar"]))
    return again
