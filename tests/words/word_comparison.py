"""Asks cexsearch and Python the same question about all the classes of a small kind."""

from functools import cache

from brute import plain
from formulas import agree, literal_of
from words.word_brute import all_classes, moved, orbit, some_classes, universe
from words.word_queries import DEFINITIONS, in_python

from cexsearch.check.evaluate import Evaluator
from cexsearch.encoders.formula import Formula
from cexsearch.language.context import Context
from cexsearch.language.parse import parse, parse_query
from cexsearch.model.errors import InputError
from cexsearch.model.word_moves import WordMove
from cexsearch.model.words import from_cells
from cexsearch.passes.cases import cases
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.enumeration import batches
from cexsearch.search.solving import Solving, new_setting


def assert_values_agree(text, kind, n, samples=12):
    """By the checker and by the encoding, in both polarities; and under each move that is said to change nothing."""
    truth, context = in_python(text, kind.labels, n), Context(DEFINITIONS, kind=kind)
    node, classes, setting = parse(text, context), some_classes(kind, n, samples, 6), new_setting(plain)
    wanted = {H: bool(truth(H.words)) for H in classes}
    assert {H: Evaluator(plain).value(node, H) for H in classes} == wanted
    U, fix = universe(kind, n)
    agree(U, fix, classes, literal_of(node, U, setting), wanted.get)
    if not kind.is_binary:
        assert_moves_change_nothing(text, kind, n, classes)


def assert_moves_change_nothing(text, kind, n, classes):
    """Gives how many moves are allowed, or None if the query has the same truth on all the classes."""
    truth, facts, cells = cache(in_python(text, kind.labels, n)), new_setting(plain).facts, n * kind.labels
    simple = facts.simple(parse_query(text, Context(DEFINITIONS, kind=kind)), cells)
    if len({bool(truth(H.members)) for H in classes}) < 2:
        return None
    moves = Invariance(facts, simple, cells).moves()
    for move in moves:
        images, relabellings = WordMove.of(move, kind.labels)
        for H in classes:
            assert bool(truth(moved(H.words, images, relabellings))) == bool(truth(H.members)), (move, H)
    return len(moves)


def assert_searches_agree(text, kind, n):
    """Gives the equivalences that it could be counted up to."""
    truth, context = in_python(text, kind.labels, n), Context(DEFINITIONS, kind=kind)
    witnesses = {frozenset(H.words) for H in all_classes(kind, n) if truth(H.words)}
    cells, counted = n * kind.cells_per_point, []
    for size in {min(map(len, witnesses), default=1), max(map(len, witnesses), default=3)}:
        setting = new_setting()
        query = setting.facts.simple(parse_query(f"({text}) and size == {size}", context), cells)
        solvings = (Solving(Formula(*case, setting)) for case in cases(setting.facts, query, cells))
        found = next((from_cells(each.witness(), kind) for each in solvings if each.solve()), None)
        assert frozenset(found.words) in witnesses if witnesses else found is None
    for up_to in ("flips", "renaming", "nothing"):
        try:
            total = sum(batches(parse_query(text, context), n, up_to, counting=True))
        except InputError as refusal:
            assert "cannot be counted" in str(refusal)
            continue
        orbits, left = 0, set(witnesses)
        while left:
            words = left.pop()
            alike = orbit(words, kind, up_to == "flips") if up_to != "nothing" else {words}
            assert alike <= witnesses
            orbits, left = orbits + 1, left - alike
        assert total == orbits
        counted.append(up_to)
        break
    return counted
