"""Which loops are refused as too long."""

import pytest

import cexsearch as cex
from cexsearch.model.errors import InputError

SUPPORT = "{x for h in H for x in h}"
SHARED = "{x for a in H for b in H for x in a & b}"


def test_a_comprehension_of_points_has_no_more_members_than_there_are_points():
    shatters_support = f"all(any(h == A for h in H) for A in subsets({SUPPORT}))"
    assert cex.count(shatters_support, points=3, up_to="nothing") == 2**3  # one cube for each support
    assert cex.find(f"any(A not in H for A in subsets({SHARED}))", points=5).status == "found"


def test_loops_over_such_sets_are_still_refused_when_they_are_too_many():
    loops = " ".join(f"for {name} in subsets({SUPPORT})" for name in "ABCD")
    with pytest.raises(InputError, match="past the limit"):
        cex.find(f"sum(len(A | B | C | D) {loops}) == size", points=10)
