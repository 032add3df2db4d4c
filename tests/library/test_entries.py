"""Each entry's text, evaluators, type and facts, against its oracle."""

import re
from fractions import Fraction
from math import inf

import pytest
from brute import all_classes, called, plain, samples, up_to_renaming, value_of
from derived import (
    assert_derived,
    assert_direction,
    assert_inside,
    assert_repeats,
    assert_span,
    assert_unmoved,
    traces,
)
from formulas import by_the_text
from library.oracles import ORACLES
from library.uses import every_entry, uses

from cexsearch.check import evidence, turns
from cexsearch.check.choices import finding_of
from cexsearch.check.evaluate import Evaluator, environment
from cexsearch.check.grounding import Grounding
from cexsearch.check.lrat import tidy
from cexsearch.check.plain import PLAIN
from cexsearch.language.definitions import POINTS, SIZE, VALUE
from cexsearch.language.entries import VALUES, entries
from cexsearch.language.extents import of_class
from cexsearch.language.operators.loops import Exists, Extreme
from cexsearch.language.operators.spaces import Distributions
from cexsearch.language.scope import Binding, arithmetic
from cexsearch.language.tree import H as THE_CLASS
from cexsearch.measure import FAST, fast
from cexsearch.model.findings import to_json
from cexsearch.model.moves import Move, generators
from cexsearch.model.reasons import explain
from cexsearch.passes.spans import repeats, span_of
from cexsearch.search.solving import new_setting
from cexsearch.solve.sat import model_of
from cexsearch.tuned import OVERRIDES

SMALL = [*all_classes(1), *all_classes(2), *up_to_renaming(3)]
ON_FOUR, ON_FIVE = [*samples(20, 4, 7), *samples(8, 4, 4)], samples(12, 5, 7)


def no_lookup(*_):
    return None


class TooLong(Exception):
    """A loop is too long to run."""


def affordable(entry, classes):
    """The text of a scheme runs through maps on all the samples, or through orders, so it gets few classes."""
    if entry.topic != "schemes":
        return classes
    return [H for H in classes if H.points <= 2][::2] + [H for H in classes if (H.points, len(H)) == (3, 4)][
        :1
    ]


def solves_a_loop(entry):
    parts = (part for each in (entry, *entry.callees) for part in each.body.walk())
    loops = (loop for part in parts if isinstance(part, Exists | Extreme) for loop in part.loops)
    return any(loop.is_solved and not isinstance(loop.over, Distributions) for loop in loops)


def test_each_entry_has_an_oracle_and_nothing_else_has_one():
    assert set(ORACLES) == {(entry.name, len(entry.parameters)) for entry in entries()}
    assert {*PLAIN, *FAST, *OVERRIDES} <= {entry.name for entry in entries()}


@every_entry
def test_the_text_with_every_loop_run(entry):
    def refuse(*_):
        raise TooLong

    evaluator, compared = Evaluator(no_lookup, solver=refuse), 0
    for use in uses(entry):
        for H in use.among(affordable(entry, [*SMALL, *ON_FOUR])[:: 1 + len(uses(entry)) // 5]):
            try:
                assert called(evaluator, entry, H, use.args) == use.wanted(H), (use, H)
            except TooLong:
                continue
            compared += 1
    assert compared >= len(all_classes(1))


@pytest.mark.parametrize("entry", list(filter(solves_a_loop, entries())), ids=str)
def test_the_text_through_the_grounder(entry, monkeypatch):
    monkeypatch.setattr(turns, "MAX_RUN", 0)
    solved = []

    def solver(statement, env):
        solved.append(statement)
        return Grounding(evaluator).solve(statement, env, lambda clauses: model_of(tidy(clauses)))

    evaluator = Evaluator(no_lookup, solver=solver)
    for use in uses(entry):
        for H in use.among(affordable(entry, SMALL[:: 3 + len(uses(entry))])):
            if entry.name == "radon_number" and len(H) > 4:  # it has subclasses of subclasses
                continue
            assert called(evaluator, entry, H, use.args) == use.wanted(H), (use, H)
    assert solved


@every_entry
def test_the_plain_and_fast_evaluators(entry):
    oracle, _ = ORACLES[entry.name, len(entry.parameters)]
    for use in uses(entry):
        larger = ON_FIVE if use.args or "Fraction" in entry.returns else ()
        for H in use.among([*SMALL, *ON_FOUR, *larger]):
            assert value_of(entry.name, H, use.args) == use.wanted(H), (use, H)
        on_four = samples(6 if entry.topic == "schemes" else 25, 4, 4)
        for H in on_four if entry.name in PLAIN else ():  # whatever the oracle's reach
            assert plain(entry.name, H, use.args).value == oracle(H.members, H.domain, *use.args), (use, H)
        if entry.name in FAST and fast(entry.name).__code__.co_argcount > len(use.args):
            for H in use.among([*SMALL, *ON_FOUR][:: len(uses(entry))]):
                assert fast(entry.name)(H, *use.args).value == use.wanted(H), (use, H)


@every_entry
def test_the_declared_type_and_the_reasons(entry):
    is_of_type = {
        "bool": lambda value: isinstance(value, bool),
        "int": lambda value: type(value) is int,
        "Fraction": lambda value: type(value) in (int, Fraction),
        "int | inf": lambda value: type(value) is int or value == inf,
    }
    assert is_of_type.keys() == VALUES.keys() and entry.written.meaning
    evaluator = Evaluator(plain)
    for use in uses(entry):
        for H in use.among(SMALL):
            finding = finding_of(evaluator, use.node, environment(H))
            assert finding.value == use.wanted(H) and is_of_type[entry.returns](finding.value), (use, H)
            assert not re.search(r"\{[a-zA-Z]", explain(finding)), (use, H)


@pytest.mark.parametrize("entry", [each for each in entries() if each.returns == "int"], ids=str)
def test_a_certificate_is_checked_and_shows_one_side_of_the_value(entry):
    evaluator = Evaluator(plain)
    for use in uses(entry):
        for H in use.among([*SMALL[::4], *ON_FOUR[:6]]):
            finding = finding_of(evaluator, use.node, environment(H))
            if certificate := to_json(finding.certificate):
                value = finding.value
                below, right, above = (
                    evidence.holds(evidence.Call(entry.name, H, use.args, claimed), certificate)
                    for claimed in (value - 1, value, value + 1)
                )
                assert right and not (below and above and value > 0), (use, H)


@every_entry
def test_declared_facts(entry):
    facts, classes = entry.facts, [*up_to_renaming(3), *ON_FOUR, *(() if solves_a_loop(entry) else ON_FIVE)]
    for use in uses(entry):
        wanted = use.wanted
        assert_direction(facts.trend or None, wanted, classes)
        for n in (3, 4):
            moves = [] if use.names_points else generators(n, False)
            moves = [*moves, Move.swap(n, 1, 1, 0b10)] if facts.flips else moves
            assert_unmoved(moves, wanted, [H for H in classes if H.points == n][:: 1 + len(uses(entry)) // 4])
        if facts.repeats:
            assert_repeats(wanted, classes)
        if facts.span:
            assert_span(lambda k: arithmetic(facts.span, {VALUE.id: k}), wanted, [*classes, *ON_FIVE])
        for H in use.among([*SMALL, *ON_FOUR, *(ON_FIVE if "compression" not in entry.name else ())]):
            for claim in facts.bounds:
                assert arithmetic(claim, {VALUE.id: wanted(H), POINTS.id: H.points, SIZE.id: len(H)}), H
        for H in [*classes, *samples(10, 6, 3)] if facts.taught else ():
            apart = [T for k in range(1, H.points + 1) for T in traces(H, k) if len(T) == len(H)]
            enough = max(1, len(H) * wanted(H) + len(H) - 1)
            assert all(wanted(T) >= wanted(H) for T in apart), H
            assert any(wanted(T) == wanted(H) for T in apart if T.points <= enough), H
    if facts.hereditary == "X":
        (use,) = uses(entry)
        for H in [*SMALL, *(up_to_renaming(4) if entry.returns == "bool" else ON_FOUR)]:
            before, after = use.wanted(H), map(use.wanted, traces(H, H.points - 1))
            assert (not before or all(after)) if entry.returns == "bool" else max(after) <= before, H
    elif facts.hereditary:
        position = entry.written.parameters.index(facts.hereditary)
        function, _ = ORACLES[entry.name, len(entry.parameters)]
        for use in uses(entry):
            for x in use.args[position]:
                fewer = (*use.args[:position], use.args[position] - {x}, *use.args[position + 1 :])
                assert all(function(H.members, H.domain, *fewer) for H in classes if use.wanted(H))


@every_entry
@pytest.mark.parametrize("setting", [by_the_text, new_setting])
def test_derived_facts(entry, setting):
    facts = setting().facts
    for use in uses(entry)[:: 1 + len(uses(entry)) // 4]:
        found = assert_derived(facts, use.node, use.wanted, 3, list(up_to_renaming(3)))
        assert "renaming" in found or use.names_points
        assert_derived(facts, use.node, use.wanted, 4, ON_FOUR[:4])
        if repeats(facts, use.node, facts.on(3), set()):
            assert_repeats(use.wanted, list(up_to_renaming(3)))
        if span := span_of(facts, entry, set()):
            assert_span(span, use.wanted, [*up_to_renaming(3), *ON_FOUR, *ON_FIVE])
        for H in use.among([*SMALL, *ON_FOUR]):
            exactly = of_class(len(H), len(H), (H.points, H.points))
            assert_inside(facts.declared_extent(use.node, {THE_CLASS.id: Binding(exactly)})[0], use.wanted(H))
