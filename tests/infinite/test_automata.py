"""The automata, against arithmetic done by hand and by brute force."""

import random
from itertools import product

import pytest

from cexsearch.infinite.check.automata import Logic
from cexsearch.model import formulas as f
from cexsearch.model.errors import Undecided


def accepts(automaton, values, padding=0):
    numbers, state = [values[v] for v in automaton.variables], 0
    for digit in reversed(range(max(numbers, default=0).bit_length() + padding)):
        state = automaton.rows[state][sum((n >> digit & 1) << i for i, n in enumerate(numbers))]
    return automaton.accepting[state]


def random_formula(rng, size):
    if size > 1:
        left = rng.randrange(1, size)
        return f.join(rng.choice(["and", "or"]), [random_formula(rng, n) for n in (left, size - left)])
    term = {v: rng.randint(-3, 3) for v in rng.sample("xyz", 2)} | {"": rng.randint(-6, 6)}
    relation = rng.choice([">=", "==", "!="])
    return f.atom(relation, term, 0 if relation == ">=" else rng.choice([0, 0, 2, 3, 4, 6]))


@pytest.mark.parametrize("seed", range(40))
def test_a_formula_and_its_negation_accept_their_solutions(seed):
    rng = random.Random(seed)
    formula = random_formula(rng, rng.randint(1, 4))
    automaton, opposite = Logic().formula(formula), Logic().formula(f.negate(formula))
    for numbers in product([0, 1, 2, 3, 5, 8, 37], repeat=3):
        values = dict(zip("xyz", numbers, strict=True))
        truth = f.holds(formula, values)
        assert accepts(automaton, values) == accepts(automaton, values, padding=2) == truth
        assert accepts(opposite, values) != truth


@pytest.mark.parametrize("seed", range(60))
def test_both_ways_to_remove_a_variable_match_brute_force(seed):
    rng = random.Random(seed)
    formula, logic = random_formula(rng, rng.randint(1, 3)), Logic()
    automaton, eliminated = logic.exists(["z"], logic.formula(formula)), f.eliminate("z", formula)
    for x, y in product(range(6), repeat=2):
        # Every root is below 3 * 5 + 6, and the period divides 12.
        truth = any(f.holds(formula, {"x": x, "y": y, "z": z}) for z in range(40))
        assert accepts(automaton, {"x": x, "y": y}) == f.holds(eliminated, {"x": x, "y": y}) == truth
    assert f.satisfiable(formula) == automaton.satisfiable
    if automaton.satisfiable:
        assert f.holds(formula, dict.fromkeys("xyz", 0) | logic.formula(formula).example())


def test_the_largest_sum_that_coins_of_7_and_11_cannot_pay():
    logic = Logic()
    paid = logic.exists("ab", logic.formula(f.atom("==", {"a": 7, "b": 11, "n": -1})))
    assert logic.both(~paid, logic.formula(f.atom(">=", {"n": 1, "": -59}))).example() == {"n": 59}
    assert not logic.both(~paid, logic.formula(f.atom(">=", {"n": 1, "": -60}))).satisfiable


def test_a_large_constant_needs_few_states():
    automaton = Logic().formula(f.atom(">=", {"x": 1, "a": -1, "": -(10**12)}))
    assert len(automaton.rows) < 200
    assert accepts(automaton, {"x": 10**12 + 5, "a": 5})
    assert not accepts(automaton, {"x": 10**12 + 4, "a": 5})


def test_outcomes_are_all_the_joint_verdicts():
    rng, logic = random.Random(1), Logic()
    formulas = [random_formula(rng, 1) for _ in range(5)]
    found = list(logic.outcomes([logic.formula(formula) for formula in formulas]))
    for verdicts, values in found:
        assert verdicts == tuple(f.holds(formula, values) for formula in formulas)
    grid = (dict(zip("xyz", numbers, strict=True)) for numbers in product(range(12), repeat=3))
    assert {tuple(f.holds(g, values) for g in formulas) for values in grid} <= dict(found).keys()


def test_the_budget_ends_in_undecided():
    with pytest.raises(Undecided):
        Logic(100).formula(f.atom("==", {"x": 5, "y": -7}))
