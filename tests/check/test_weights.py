"""Loops over distributions, against z3."""

from fractions import Fraction
from functools import reduce

import pytest
import z3
from brute import parsed, samples, value

CLASSES = [*samples(10, 3, 5), *samples(10, 4, 5)]


def greatest(terms):
    return reduce(lambda a, b: z3.If(a > b, a, b), terms)


def least(terms):
    return -greatest([-term for term in terms])


def mass(w, keys):
    return z3.Sum(z3.RealVal(0), *(w[key] for key in keys))


def distribution(keys, letter="w"):
    w = {key: z3.Real(f"{letter}{i}") for i, key in enumerate(keys)}
    return w, z3.And(mass(w, w) == 1, *(weight >= 0 for weight in w.values()))


def is_possible(*statements):
    solver = z3.SolverFor("LRA")
    solver.add(*statements)
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.sat


#: What is said of a distribution w on the points, in the language and in z3.
NUMBERS = {
    "min(sum(w[x] for x in h) for h in H)": lambda w, H: least([mass(w, h) for h in H]),
    "max(sum(w[x] for x in h) for h in H)": lambda w, H: greatest([mass(w, h) for h in H]),
    "max(sum(w[x] for x in h) for h in H) - min(w[x] for x in X) / 2": (
        lambda w, H: greatest([mass(w, h) for h in H]) - least(w.values()) / 2
    ),
    "min(abs(sum(w[x] for x in h) - 1/2) for h in H)": (
        lambda w, H: least([z3.Abs(2 * mass(w, h) - 1) / 2 for h in H])
    ),
    "sum(3 * sum(w[x] for x in h) >= 2 for h in H if len(h) == 2)": (
        lambda w, H: z3.Sum(z3.RealVal(0), *(z3.If(3 * mass(w, h) >= 2, 1, 0) for h in H if len(h) == 2))
    ),
    "-2 * min(w[0], w[1]) + size * w[2]": lambda w, H: -2 * least([w[0], w[1]]) + len(H) * w[2],
}
STATEMENTS = {
    "all(2 * sum(w[x] for x in h) < 1 for h in H)": lambda w, H: z3.And([2 * mass(w, h) < 1 for h in H]),
    "all(2 * sum(w[x] for x in h) <= 1 for h in H)": lambda w, H: z3.And([2 * mass(w, h) <= 1 for h in H]),
    "all(3 * sum(w[x] for x in h) == 1 for h in H)": lambda w, H: z3.And([3 * mass(w, h) == 1 for h in H]),
    "all(sum(w[x] for x in h) != w[0] for h in H)": lambda w, H: z3.And([mass(w, h) != w[0] for h in H]),
    "all(iff(0 in h, 2 * sum(w[x] for x in h) > 1) for h in H) and w[0] <= w[1]": (
        lambda w, H: z3.And(*((2 * mass(w, h) > 1) == (0 in h) for h in H), w[0] <= w[1])
    ),
}


@pytest.mark.parametrize("best", ["min", "max"])
@pytest.mark.parametrize("text", NUMBERS)
def test_an_optimum_is_reached_and_not_beaten(text, best):
    node = parsed(f"{best}({text} for w in distributions(X))")
    for H in CLASSES[::2]:
        (w, is_valid), found = distribution(sorted(H.domain)), z3.RealVal(Fraction(value(node, H)))
        number = NUMBERS[text](w, H)
        assert is_possible(is_valid, number == found), H
        assert not is_possible(is_valid, number < found if best == "min" else number > found), H


@pytest.mark.parametrize("text", STATEMENTS)
def test_any_and_all(text):
    some, every = (parsed(f"{word}({text} for w in distributions(X))") for word in ("any", "all"))
    met = set()
    for H in CLASSES:
        w, is_valid = distribution(sorted(H.domain))
        statement = STATEMENTS[text](w, H)
        met.add(possible := is_possible(is_valid, statement))
        assert (value(some, H), value(every, H)) == (
            possible,
            not is_possible(is_valid, z3.Not(statement)),
        ), H
    assert met == {True, False}


def test_one_distribution_inside_another():
    inner = "all(sum(v[x] for x in h) <= 2 * w[0] for h in H) and v[1] >= w[1]"
    node, met = (
        parsed(f"all(any({inner} for v in distributions(X)) or 4 * w[0] < 1 for w in distributions(X))"),
        set(),
    )
    for H in CLASSES[:10]:
        (w, w_is_valid), (v, v_is_valid) = (distribution(sorted(H.domain), letter) for letter in "wv")
        serves = z3.And(v_is_valid, *(mass(v, h) <= 2 * w[0] for h in H), v[1] >= w[1])
        met.add(fails := is_possible(w_is_valid, 4 * w[0] >= 1, z3.ForAll(list(v.values()), z3.Not(serves))))
        assert value(node, H) == (not fails), H
    assert met == {True, False}


def test_the_two_sides_of_a_game_have_one_value():
    by_points = parsed("max(min(sum(w[x] for x in h) for h in H) for w in distributions(X))")
    by_concepts = parsed("min(max(sum(w[h] for h in H if x in h) for x in X) for w in distributions(H))")
    values = [value(by_points, H) for H in CLASSES]
    assert values == [value(by_concepts, H) for H in CLASSES] and len(set(values)) > 2
