"""The bound on the points of a smallest witness, against the traces of actual witnesses."""

from math import inf

import pytest
from brute import up_to_renaming, value
from generator import FORMS, cases
from library.uses import every_entry, uses
from passes.statements import assert_the_promise, bound_of, classes, try_a_random_query

from cexsearch.language.context import Context
from cexsearch.language.parse import parse_query
from cexsearch.model.classes import ConceptClass
from cexsearch.model.constructions import cube, thresholds
from cexsearch.model.errors import InputError
from cexsearch.passes.traces.bound import smallest_witness
from cexsearch.search.solving import new_setting

SMALL = [*classes(2, 8), *classes(3, 25), *classes(4, 25)]
WIDE = [*up_to_renaming(3), *classes(4, 25), *classes(5, 25), *classes(6, 6)]
WIDE += [thresholds(5), ConceptClass(cube(2), 5)]

TYPED = {
    "shattering": "max(len(A) for A in subsets(X) if len({h & A for h in H}) == 2 ** len(A))",
    "by_size": "max(k for k in range(points + 1) for A in subsets(X, k)"
    " if all(any(h & A == p for h in H) for p in subsets(A)))",
    "depth": """def depth(H):
    splitting = {x for x in X if 0 < sum(x in h for h in H) < size}
    if not splitting:
        return 0
    return 1 + max(min(depth(given(H, {x}, {})), depth(given(H, {x}, {x}))) for x in splitting)""",
    "queries": """def queries(H):
    splitting = {x for x in X if 0 < sum(x in h for h in H) < size}
    if not splitting:
        return 0
    return 1 + min(max(queries(given(H, {x}, {})), queries(given(H, {x}, {x}))) for x in splitting)""",
    "deep": """def deep(H, d):
    if d == 0:
        return size > 0
    return any(deep(given(H, {x}, {}), d - 1) and deep(given(H, {x}, {x}), d - 1) for x in X)""",
    "chain": "max(len(A) for A in subsets(X) for r in orders(A)"
    " if all(any(h & A == {y for y in A if r[y] <= r[x]} for h in H) for x in A))",
    "ladder": "lambda d: any(all((xs[i] in hs[j]) == (i <= j) for i in range(d) for j in range(d))"
    " for xs in maps(range(d), X) for hs in maps(range(d), H))",
    "rungs": "max(d for d in range(points + 1) if ladder(d))",
    "spokes": "max(len(A) for A in subsets(X) for h in H if all(any((g ^ h) & A == {x} for g in H) for x in A))",
}


def typed(text):
    return parse_query(text, Context(TYPED))


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("ldim <= 1 and threshold >= 2", 2),
        ("depth <= 1 and chain >= 3", 3),
        ("not deep(2) and ladder(2)", 2),
        ("shattering >= 2 and by_size <= 2", 2),
        ("by_size >= 2 or spokes >= 3", 3),
        ("depth >= 2", 3),
        ("queries <= 2 and size >= 2", 4),
        ("ldim > vc and vc <= 1", 3),
        ("depth > shattering and shattering == 1", 4),
        ("vc + diameter >= 2", 4),
        ("dual_vc >= 2 and vc <= 1", 4),
        ("shattering(dual(H)) == 1", 2),
        ("projected(rtd) <= 1 and size >= 4", 3),
        ("size <= 4 and rtd >= 2", 3),
        ("size <= 2 and td_average >= 1", 4),
        ("size <= 2 and antichain", 4),
        ("ample and intersection_closed and not antichain", 1),
        ("{0, 1} in H and vc >= 1", 3),
        ("not implies(star <= 2, size <= 3)", 3),
        ("all(len(h) <= 1 for h in H) and points >= 3", 3),
    ],
)
def test_a_known_bound_is_derived_and_holds(text, bound):
    assert bound_of(node := typed(text)) == bound
    assert assert_the_promise(node, bound, WIDE)


def test_the_largest_number_for_which_there_are_points_and_concepts():
    assert bound_of(typed("rungs == 5")) == 5
    assert assert_the_promise(typed("rungs == 2"), 2, [H for H in classes(3, 25) if len(H) <= 4])


@pytest.mark.parametrize(
    "text",
    [
        "rtd > vc",
        "td >= 2 and vc <= 1",
        "hollow_star >= 3",
        "antichain and size >= 3",
        "not intersection_closed",
        "max_degree <= 1 and vc >= 1",
        "size > points",
        "points % 7 == 0",
        "points > 2 * size",
        "queries >= 2",
        "vc >= 1 or rtd > vc",
        "size <= 3 and automorphisms >= 1000",
        "natarajan >= 2",
    ],
)
def test_no_bound_is_claimed_where_the_rules_give_none(text):
    assert bound_of(typed(text)) == inf


@pytest.mark.parametrize(
    "text",
    [
        "not (H & complement(H))",
        "len(H - complement(H)) >= 2",
        "len(H ^ complement(H)) > 0 and any(g | h == X for g in H for h in H)",
        "td_min(trace(H, X)) >= 2",
        "any(f[a] < f[b] < f[c] for f in maps(H, range(3)) for a in H for b in H for c in H)",
        "len({any(x in h for h in H) for x in X}) >= 2",
        "any(f[0] != f[1] for f in maps(range(2), X))",
        "sum(len({x}) - 2 for x in X) <= -3",
        "sum(1 for g in H for h in H if g <= h) >= 4",
        "set() in dual(H) and size >= 2",
        "size <= 3 and td >= 2",
        "max((d for d in range(points + 1) if any(len(h) == d for h in H)), default=0) >= 2",
        "any(d >= 2 and size >= d for d in range(points))",
    ],
)
def test_a_statement_that_a_careless_rule_would_get_wrong(text):
    node = typed(text)
    witnesses = [H for H in [*SMALL, *WIDE] if value(node, H)]
    assert witnesses
    if (bound := bound_of(node)) < inf:
        assert_the_promise(node, bound, witnesses)


def test_the_argument_names_each_conjunct_as_it_was_typed():
    found = smallest_witness(
        new_setting().facts, typed("vc != 0 and ample and not (1 <= star <= 2 or size < 3)")
    )
    for part in ("`vc != 0`", "`ample` survives", "`not (1 <= star <= 2)`", "2 points for `not (size < 3)`"):
        assert part in found.argument
    assert any("`ample`" in sentence for sentence in found.trusted)


@every_entry
def test_each_name(entry):
    for use in uses(entry)[:: 1 + len(uses(entry)) // 3]:
        claims = [use.text] if entry.returns == "bool" else [f"{use.text} >= {k}" for k in (1, 2)]
        for text in (
            form.format(claim) for claim in claims for form in ("{}", "not ({})", "size <= 3 and {}")
        ):
            if (bound := bound_of(node := parse_query(text))) < 4:
                assert_the_promise(node, bound, SMALL[::3])


@pytest.mark.parametrize("first", [0, 150])
def test_random_statements(first):
    assert sum(try_a_random_query(seed, SMALL) > 0 for seed in range(first, first + 150)) >= 35


def test_each_form_of_the_language():
    tested = 0
    for seed in range(0, len(FORMS), 2):
        case = next(cases(seed))
        for text in (case.query.expression(), f"not ({case.query.expression()})"):
            try:
                node = parse_query(text, Context(case.definitions()))
            except InputError:
                continue
            if (bound := bound_of(node)) < 3:
                tested += assert_the_promise(node, bound, SMALL[4:16]) > 0
    assert tested >= 20
