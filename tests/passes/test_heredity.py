"""A statement that is said to pass from a set to its parts does, on every class on three points."""

import random

import pytest
from brute import all_classes

import cexsearch as cex
from cexsearch.language.operators.loops import after_loop
from cexsearch.language.operators.sets import Subsets
from cexsearch.language.parse import parse_query
from cexsearch.passes.heredity import passes_to_parts
from cexsearch.search.solving import new_setting

SETS = list(Subsets(parse_query("True")).listing(frozenset(range(3))))
STAR = "any(all(any(g & A == (h ^ {x}) & A for g in H) for x in A) for h in H)"


def random_statement(rng, leaves=("A", "{}"), depth=3):
    """Of the right form, or nearly."""
    name, kind = f"v{depth}", rng.random()
    if not depth or kind < 0.15:
        a, b, c = (rng.choice(leaves) for _ in range(3))
        shown = f"given(H, A, ({a} {rng.choice('&|^-')} {b}) {rng.choice('&|^-')} {c})"
        return rng.choice([*[f"len({shown}) > 0"] * 8, f"(not {shown})", f"len({shown}) == 1"])
    if kind < 0.3:
        both = (random_statement(rng, leaves, depth - 1) for _ in range(2))
        return f"({rng.choice([' and ', ' or ']).join(both)})"
    over = rng.choice(["A", "A", "subsets(A)", "subsets(A)", "{h & A for h in H}", "subsets(A, 1)", "X"])
    inner = (*leaves, *[f"{{{name}}}" if over in ("A", "X") else name] * 2)
    return f"{rng.choice(['any', 'all'])}({random_statement(rng, inner, depth - 1)} for {name} in {over})"


def claim_and_truth(text, classes):
    setting, query = new_setting(), parse_query(f"any({text} for A in subsets(X))")
    A, statement = query.loops[0].variable, after_loop(query, 0)
    simple = setting.facts.simplify(statement, setting.facts.on(3).inside(A, query.loops[0].over))
    if not passes_to_parts(simple, A):
        return False, None
    holds = ({B for B in SETS if setting.evaluator.value(statement, H, {A.id: B})} for H in classes)
    return True, all(B - {x} in sets for sets in holds for B in sets for x in B)


def test_a_star_is_seen_to_be_hereditary():
    assert claim_and_truth(STAR, all_classes(3)) == (True, True)


def test_what_is_claimed_of_random_statements_is_true():
    rng = random.Random(0)
    texts = [random_statement(rng) for _ in range(250)]
    verdicts = {text: claim_and_truth(text, all_classes(3)[::7]) for text in texts}
    assert not [text for text, verdict in verdicts.items() if verdict == (True, False)]
    assert sum(claimed for claimed, _ in verdicts.values()) > 30


@pytest.mark.parametrize("bound", ["<= 1", ">= 2", "== 3"])
def test_a_typed_star_counts_like_the_name(bound):
    typed = f"max(len(A) for A in subsets(X) if {STAR}) {bound}"
    assert cex.count(typed, 4, up_to="flips") == cex.count(f"star {bound}", 4, up_to="flips")


def test_points_are_numbers_where_nothing_is_searched():
    lines = "{{(i + j) % points for j in {1, 2, 4}} for i in range(points)}"
    assert len(cex.find(f"within({lines})", 7, maximize="size").witness) == 7
    assert cex.find("vc(product(H, singletons(2))) == 2", 1).status == "found"
