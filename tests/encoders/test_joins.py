"""Loops joined as arrays, against the same loops taken one turn at a time and against running them."""

import random
from math import inf

import pytest
from brute import parsed, plain, truths
from formulas import agree, listed, literal_of
from textbook import random_cases

from cexsearch import ConceptClass
from cexsearch.encoders import joins, loops
from cexsearch.search.solving import new_setting

rng = random.Random(0)
#: A shorter range than the 32 sets of 5 points is never joined.
CLASSES = [ConceptClass.from_masks(rng.sample(range(32), 1 + i % 6), 5) for i in range(48)]

JOINED = [
    "any(a < b for a in H for b in H)",
    "any(a != b and not a & b for a in H for b in H)",
    "all(len(a ^ b) >= 2 for a in H for b in H if a != b)",
    "any(len(a - b) == 3 and len(b - a) == 1 for a in H for b in H)",
    "any(len(a) == 2 and len(b) == 2 and len(a | b) <= 2 for a in H for b in H)",
    "all(a | b in H for a in H for b in H if a & b)",
    "all(a & b in H or a ^ b in H for a in H for b in H if len(a & b) == 2)",
    "any(a != b and X - (a | b) in H for a in H for b in H)",
    "any(0 in a and 1 not in b and a <= b for a in H for b in H)",
    "any(len(a) - len(b) > 2 * len(a & b) + 1 for a in H for b in H)",
    "any(min(len(a), len(b)) > max(2, len(a ^ b)) and a != b for a in H for b in H)",
    "any((a if len(a) > len(b) else b) == a | b and a != b for a in H for b in H)",
    "any(a < b and b < c for a in H for b in H for c in H)",
    "any(a and b and c and not (a & b or b & c or a & c) for a in H for b in H for c in H)",
    "any(a & b and a & c and b & c and not a & b & c for a in H for b in H for c in H)",
    "any(a != b and len(a & b) == 2 and shatters(a ^ b) for a in H for b in H)",
    "sum(1 for a in H for b in H if a < b and len(b - a) == 1) >= 2",
    "len({a & b for a in H for b in H if len(a ^ b) == 4}) == 2",
    "any(any(a != b and len(a & b) == k for a in H for b in H) for k in range(3, 5))",
]


def assert_both_ways_agree(text, define, monkeypatch, classes=CLASSES, thresholds=(0, inf)):
    node = parsed(text, define)
    wanted = truths(node, classes)
    for least in thresholds:
        monkeypatch.setattr(loops, "JOIN_FROM", least)
        U, fix = listed(5, range(32))
        agree(U, fix, classes, literal_of(node, U, new_setting(plain)), wanted.get)
    return set(wanted.values())


@pytest.mark.parametrize("text", JOINED)
def test_a_join(text, monkeypatch, spy):
    joined = spy(joins, "joined")
    monkeypatch.setattr(joins, "CHUNK", 100)
    assert assert_both_ways_agree(text, None, monkeypatch) == {True, False}
    assert any(turns is not None for turns in joined)


@pytest.mark.parametrize(("text", "define"), random_cases(2, ("joins",)), ids=lambda each: str(each)[:30])
def test_a_random_join(text, define, monkeypatch):
    assert_both_ways_agree(text, define, monkeypatch, CLASSES[:12], thresholds=[0])


def test_a_join_with_so_many_rows_that_they_stay_an_array(monkeypatch, spy):
    made = spy(joins, "_Rows")
    text = "any(len(a & b & c) == 1 and a != b and len(c) > 2 for a in H for b in H for c in H)"
    assert assert_both_ways_agree(text, None, monkeypatch, thresholds=[0]) == {True, False}
    assert made


def test_a_window_that_meets_a_union():
    """The window is known and both sets are unknown, as in `nctd`."""
    text = (
        "any(all(len(T[h]) <= 1 and T[h] <= h for h in H)"
        " and all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H) for T in maps(H, subsets(X)))"
    )
    classes = [
        ConceptClass.from_masks([h for h in range(4) if chosen >> h & 1], 2) for chosen in range(1, 16)
    ]
    node = parsed(text, None)
    wanted = truths(node, classes)
    U, fix = listed(2, range(4))
    agree(U, fix, classes, literal_of(node, U, new_setting(plain)), wanted.get)
    assert set(wanted.values()) == {True, False}
