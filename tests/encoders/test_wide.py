"""On a matrix with too many points to go through, a dimension is shown on a few of them."""

import pytest
from brute import samples
from formulas import assert_encoded, matrix
from textbook import DEFINE

from cexsearch.encoders import wide

CLASSES = [*samples(12, 7, 5), *(H for H in samples(60, 7, 5) if len(H) >= 4)]


@pytest.mark.parametrize(
    ("text", "on_few_points"),
    [
        ("my_vc >= 2", True),
        ("vc_by_patterns >= 2", True),
        ("any(len({h & A for h in H}) == 4 for A in subsets(X, 2))", True),
        ("threshold >= 3", True),
        ("star >= 3", True),
        # A repeated point would make the first true, and the second speaks of the other points.
        ("any(given(H, A, {}) and given(H, A, A) for A in subsets(X, 3))", False),
        ("any(shatters(A) and any(h == A for h in H) for A in subsets(X, 2))", False),
    ],
)
def test_typed_dimensions(text, on_few_points, spy):
    literals = spy(wide, "on_few_points")
    # Enough for the subsets of three points, and too little for the pairs of seven.
    met = assert_encoded(text, matrix(7, 5, 40), CLASSES, DEFINE)
    assert bool(literals) == on_few_points and (met == {True, False} or not on_few_points)
