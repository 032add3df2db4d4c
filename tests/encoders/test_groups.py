"""A formula under a group looks at one set of each orbit, and still has exactly the invariant witnesses."""

from itertools import combinations

import pytest
from brute import parsed, plain, truths
from formulas import models
from textbook import DEFINE

from cexsearch import ConceptClass
from cexsearch.encoders.formula import Formula
from cexsearch.encoders.loops import Nest
from cexsearch.model.moves import Move, group_of
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.solving import Solving, new_setting

GROUPS = [
    [Move((1, 2, 3, 0))],
    [Move((1, 0, 3, 2)), Move((2, 3, 0, 1))],
    [Move((1, 2, 3, 0), 0b0001)],
    [Move((1, 2, 0, 3)), Move((0, 1, 2, 3), 0b1111)],
    [Move((0, 2, 3, 1))],
    [Move((1, 2, 3, 4, 0))],
]


def fixed_classes(group):
    n = len(group[0].images)
    orbits = {frozenset(move.concept(h) for move in group) for h in range(1 << n)}
    chosen = (some for k in range(1, len(orbits) + 1) for some in combinations(orbits, k))
    return [ConceptClass.from_masks(frozenset().union(*some), n) for some in chosen]


@pytest.mark.parametrize(
    ("text", "by_orbits"),
    [
        ("my_vc == 2", True),
        ("vc_by_patterns <= 2 and my_td_min >= 2", True),
        ("any(len({h & A for h in H}) == 3 for A in subsets(X, 2))", True),
        ("all(any(A <= h for h in H) for A in subsets(X, 2))", True),
        ("sum(shatters(A) for A in subsets(X, 2)) == 4", False),
        ("any(shatters(A) and 0 not in A for A in subsets(X, 2))", False),
        ("all(any(x not in A and not shatters(A) for A in subsets(X, 2)) for x in X)", False),
        ("any(all(A != h for A in subsets(X, 2)) and len(h) == 2 for h in H) or mistakes == 2", False),
        ("len({A for A in subsets(X, 2) if shatters(A)}) >= 3", False),
    ],
)
def test_exactly_the_invariant_witnesses(text, by_orbits, spy):
    query, alike, tried = parsed(text, DEFINE), spy(Nest, "_treats_all_alike"), 0
    for moves in GROUPS:
        n, setting, group = len(moves[0].images), new_setting(plain), group_of(moves, 999)
        simple = setting.facts.simple(query, n)
        if all(map(Invariance(setting.facts, simple, n).allows, moves)):
            wanted = {H for H, truth in truths(query, fixed_classes(group)).items() if truth}
            assert set(models(Solving(Formula(simple, n, setting, None, group)))) == wanted, moves
            tried += 1
    assert any(alike) or not by_orbits
    assert tried
