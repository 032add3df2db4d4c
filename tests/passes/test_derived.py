"""What is derived from typed definitions, against brute force on more points than the random queries have."""

from functools import cache
from itertools import combinations

import pytest
from brute import parsed, plain, samples, truths, up_to_renaming
from derived import assert_derived, assert_repeats, repeated
from textbook import DEFINE, random_cases

from cexsearch.check.evaluate import Evaluator
from cexsearch.model.classes import ConceptClass
from cexsearch.model.operators import trace
from cexsearch.passes import cases, narrow, spans
from cexsearch.search.solving import new_setting

ON_FOUR = samples(14, 4, 8)
SYMMETRIC = {"renaming", "flips"}


def function_of(node):
    evaluator = Evaluator(plain, solver=new_setting(plain).evaluator.solver)
    return cache(lambda H: evaluator.value(node, H))


def assert_repeats_if_said_to(facts, node, classes):
    """That is said of the normal form, in which `points` has become a number."""
    if spans.repeats(facts, simple := facts.simple(node, 4), facts.on(4), set()):
        assert_repeats(function_of(simple), classes)


#: With what must be derived of each.
TYPED = {
    "my_vc": {"grows", *SYMMETRIC},
    "vc_by_patterns <= 1": {"shrinks", *SYMMETRIC},
    "my_td": {"grows", *SYMMETRIC},
    "my_td_min >= 2": SYMMETRIC,
    "my_rtd >= 2": {"grows", *SYMMETRIC},
    "no_clash(1)": {"shrinks", *SYMMETRIC},
    "mistakes": {"grows", *SYMMETRIC},
    "queries": SYMMETRIC,
    "diameter": {"grows", *SYMMETRIC},
    "heaviest": {"grows", "renaming"},
    "not chain": {"shrinks", "renaming"},
    "separated": {"grows", "renaming"},
    "any(len({h & S for h in H}) == size for S in subsets(X, 2))": SYMMETRIC,
    "any(len(g & h) == 1 for g in H for h in H)": {"grows", "renaming"},
    "any(len(g | h) == 3 for g in H for h in H)": {"grows", "renaming"},
    "any(0 in h and 1 not in h for h in H)": {"grows"},
    "min(len(h) for h in H)": {"shrinks", "renaming"},
    "sum(len(h) - 2 for h in H)": {"renaming"},
    "size - 2 * my_vc": SYMMETRIC,
}


@pytest.mark.parametrize("text", TYPED)
def test_typed_definitions_get_what_is_true_and_no_more(text):
    node, facts = parsed(text, DEFINE), new_setting(plain).facts
    wanted = function_of(node)
    assert assert_derived(facts, node, wanted, 4, ON_FOUR[:5] if "rtd" in text else ON_FOUR) >= TYPED[text]
    assert_repeats_if_said_to(facts, node, ON_FOUR)
    assert not [sentence for sentence in facts.trusted if "declared" in sentence]


def assert_equal_to_its_normal_form(node, n, classes):
    simple = new_setting(plain).facts.simple(node, n)
    assert list(map(function_of(simple), classes)) == list(map(function_of(node), classes)), simple


@pytest.mark.parametrize("name", [name for name in DEFINE if name not in ("lesson", "no_clash")])
def test_the_normal_form_of_a_typed_definition(name):
    for form in ("{}", "{} >= 2", "1 + {} < 3", "{} == vc", "2 * {} > size - 3"):
        assert_equal_to_its_normal_form(parsed(form.format(name), DEFINE), 4, ON_FOUR)


@pytest.mark.parametrize(("text", "define"), random_cases(2), ids=lambda each: str(each)[:30])
def test_random_queries_on_four_points(text, define):
    node, facts, classes = parsed(text, define), new_setting(plain).facts, samples(6, 4, 5)
    assert_equal_to_its_normal_form(node, 4, classes)
    assert_derived(facts, node, function_of(node), 4, classes[:2])
    assert_repeats_if_said_to(facts, node, classes[:2])


def rewritten(rewrite, text, n, classes):
    """Whether it changes the query. Either way, it keeps some witnesses and makes none."""
    facts, query = new_setting(plain).facts, parsed(text, DEFINE)
    simple = facts.simple(query, n)
    after, wanted = rewrite(facts, simple, n), function_of(query)
    kept = list(filter(function_of(after), classes))
    assert all(map(wanted, kept)) and bool(kept) == any(map(wanted, classes))
    return after != simple


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("my_vc <= 2 and my_rtd >= 2", True),
        ("my_vc <= 1 and my_rtd >= 2", True),
        ("not chain and any(diameter(G) == 2 and size(G) == 3 for G in subclasses(H))", True),
        ("size >= 6 and any(size(G) == 2 for G in subclasses(H))", False),
        ("my_td_min <= 1 and my_rtd >= 2", False),
        ("any(size(G) == size - 1 for G in subclasses(H))", False),
    ],
)
def test_a_subclass_stands_for_the_class(text, changes):
    assert rewritten(cases.to_core, text, 3, list(up_to_renaming(3))) == changes


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("my_vc <= 2 and not no_clash(1)", True),
        ("my_vc <= 1 and not no_clash(1)", True),
        ("my_vc <= 2 and size <= 6 and not no_clash(0)", False),
        ("my_vc <= 2 and not no_clash(0) and not chain", False),
        ("my_vc <= 2 and no_clash(1)", False),
    ],
)
def test_a_class_may_be_taken_maximal(text, changes):
    assert rewritten(cases.to_maximal, text, 3, list(up_to_renaming(3))) == changes


def with_columns(columns, size):
    return ConceptClass([{x for x, q in enumerate(columns) if q >> i & 1} for i in range(size)], len(columns))


@pytest.mark.parametrize(
    ("text", "narrows"),
    [
        ("my_vc >= 1", True),
        ("vc_by_patterns <= 1 and size == 3", True),
        ("size == 3 and chain", True),
        ("size == 3 and not any(a < b for a in H for b in H) and all(a & b for a in H for b in H)", True),
        ("size == 3 and all(a - (b | c) for a in H for b in H for c in H if a != b and a != c)", True),
        ("size == 3 and mistakes >= 1 and separated", False),
        ("diameter >= 9", False),
        ("heaviest == 1 and size == 3", False),
    ],
)
def test_few_concepts_need_few_points(text, narrows):
    """Against every set of columns on three rows."""
    n, facts, query = 9, new_setting(plain).facts, parsed(f"size <= 3 and {text}", DEFINE)
    k, wanted = narrow.enough_points(facts, facts.simple(query, n), n), function_of(query)
    assert (k < n) == narrows
    narrow_classes = [with_columns(qs, 3) for m in range(1, 9) for qs in combinations(range(8), m)]
    for H in narrow_classes[::3] if narrows else ():
        assert wanted(narrow.widen(H, n)) == wanted(H) == wanted(repeated(H, H.points - 1)), H
        if wanted(H):
            assert any(wanted(trace(H, frozenset(A))) for A in combinations(H.domain, min(k, H.points))), H


def test_the_cases_of_a_typed_comparison():
    classes = list(up_to_renaming(3))
    for text in (
        "my_rtd > my_vc",
        "queries > mistakes",
        "my_td > 2 * my_vc",
        "mistakes > my_vc or heaviest < my_vc",
    ):
        facts, query = new_setting(plain).facts, parsed(text, DEFINE)
        wanted, split = truths(query, classes), cases.cases(facts, facts.simple(query, 3), 3)
        kept = [H for case in split for H, truth in truths(case.query, classes).items() if truth]
        assert all(wanted[H] for H in kept) and bool(kept) == any(wanted.values()), text
