"""Typed queries about words, against what Python computes from their text."""

import pytest
from brute import plain
from words.word_brute import all_classes, moved, orbit, some_classes
from words.word_comparison import assert_moves_change_nothing, assert_searches_agree, assert_values_agree
from words.word_queries import about_labels, query

from cexsearch.language.context import Context
from cexsearch.language.parse import parse_query
from cexsearch.model.moves import Move, group_of
from cexsearch.model.word_moves import WordMove
from cexsearch.model.words import BINARY, Kind
from cexsearch.passes.relabelling import Freedom
from cexsearch.passes.symmetry import Invariance
from cexsearch.search.canonical import canonical_words
from cexsearch.search.groups import block_groups, small_groups
from cexsearch.search.solving import new_setting

THREE, PARTIAL = Kind(3), Kind(2, True)
SHAPES = [(THREE, 2), (PARTIAL, 2), (THREE, 3), (Kind(3, True), 2), (BINARY, 3)]


@pytest.mark.parametrize("seed", range(60))
def test_a_random_query_has_the_value_that_python_gives(seed):
    assert_values_agree(query(seed), *SHAPES[seed % len(SHAPES)])


@pytest.mark.parametrize("seed", range(12))
def test_a_random_query_is_found_and_counted_as_python_has_it(seed):
    assert assert_searches_agree(query(seed), *SHAPES[seed % 2])


@pytest.mark.parametrize("seed", range(4))
def test_a_move_that_is_allowed_changes_nothing(seed):
    kind, n = [(THREE, 2), (PARTIAL, 3)][seed % 2]
    texts, classes = map(about_labels, range(25 * seed, 25 * seed + 25)), some_classes(kind, n, 25, 4)
    assert len({assert_moves_change_nothing(text, kind, n, classes) for text in texts}) >= 3


def not_hereditary(statement):
    return f"max(len(A) for A in subsets(X) if not A or {statement}) >= 1"


DIFFER = "all(f[x] != g[x] for x in A)"
MIXED = "any(all(h[x] == (f[x] if x in B else g[x]) for x in A) for h in H)"
HALVES = "any(all(h[x] == f[x] for x in B) and all(h[x] == g[x] for x in A - B) for h in H)"
#: Each rule about words in the passes, with near misses that it must leave alone.
TYPED = [
    *(
        f"max(len(A) for A in subsets(X) for f in {over} for g in {over} if {test}) >= {d}"
        for over in ("H", "maps(X, Y)")
        for test in (
            f"{DIFFER} and all({MIXED} for B in subsets(A))",
            f"{DIFFER} and all({HALVES} for B in subsets(A))",
            f"(not A or not {DIFFER}) and all({MIXED} for B in subsets(A))",
            f"{DIFFER} and all({MIXED} for B in subsets(A) if len(B) == 1)",
        )
        for d in (1, 2)
    ),
    not_hereditary("len({h & A for h in H}) >= 2 ** len(A)"),
    not_hereditary(
        "any(all(h & A == g & A or h[x] != g[x] for x in A) and g ^ h == A for g in H for h in H)"
    ),
    not_hereditary(
        "any(all(g[x] != h[x] for x in X - A) and g & A == h & A for g in H for h in H if g != h)"
    ),
    "all(any(g[x] != h[x] and all(g[z] == h[z] for z in X if z != x) for g in H) for h in H for x in X)",
    "all(g == h or sum(g[x] != h[x] for x in X) >= 2 for g in H for h in H)",
    "any(all(h[x] == h[z] for h in H) for x in X for z in X if x != z)",
    "any(all(any(h[x] == y for h in H) for x in X) for y in Y) and size == 2",
    "all(any(h[x] == y for h in H) for y in Y for x in X)",
    "any(h[0] in range(size) and h[1] == size - 2 for h in H)",
]


@pytest.mark.parametrize("kind", [THREE, PARTIAL], ids=str)
@pytest.mark.parametrize("text", TYPED)
def test_a_typed_query_has_the_value_that_python_gives(text, kind):
    assert_values_agree(text, kind, 2 if "maps" in text else 3)


def invariance(text, kind, n):
    facts, cells = new_setting(plain).facts, n * kind.labels
    return Invariance(facts, facts.simple(parse_query(text, Context(kind=kind)), cells), cells)


@pytest.mark.parametrize(
    ("text", "freedom", "swaps"),
    [
        ("natarajan < ds and ldim + bandit_ldim + self_directed_mistakes > rtd", Freedom.APART, 9 + 3),
        ("nctd + labeled_compression + hyperedge_density > exponential_dimension", Freedom.APART, 9 + 3),
        ("all(any(h[x] == y for h in H) for y in Y for x in X)", Freedom.APART, 9 + 3),
        ("any(all(any(h[x] == y for h in H) for x in X) for y in Y)", Freedom.TOGETHER, 3 + 3),
        ("all(len({h[x] for x in X}) == points for h in H)", Freedom.TOGETHER, 3 + 3),
        ("all(h[0] == h[1] for h in H)", Freedom.TOGETHER, 3 + 0),
        ("all(h[x] != 0 for h in H for x in X)", Freedom.APART, 3 + 3),
        ("(0, 0, 0) in H", Freedom.APART, 3 + 3),
        ("pseudo_dimension >= 2", Freedom.NONE, 0 + 3),
        ("all(h[x] <= 1 for h in H for x in X)", Freedom.NONE, 0 + 3),
    ],
)
def test_labels_are_opaque_until_a_query_orders_or_names_them(text, freedom, swaps):
    found = invariance(text, THREE, 3)
    assert (found.freedom, len(found.moves())) == (freedom, swaps)


def test_a_move_that_parts_the_cells_of_a_point_is_never_allowed():
    assert not invariance("size >= 2", THREE, 2).allows(Move.swap(6, 2, 3))


def test_groups_move_words_to_words():
    allowed = invariance("natarajan <= 1", Kind(4), 3)
    groups = [*(moves for moves, _ in small_groups(allowed)), *block_groups(allowed)]
    orders = {len(group_of(moves, 200)) for moves in groups}
    assert orders >= {2, 3, 4, 6, 12}
    assert all(WordMove.of(move, 4) for moves in groups for move in moves)


@pytest.mark.parametrize("flips", [False, True])
@pytest.mark.parametrize("kind", [THREE, PARTIAL], ids=str)
def test_canonical_forms_are_equal_just_within_an_orbit(kind, flips):
    classes = all_classes(kind, 2)
    forms = {
        frozenset(H.words): canonical_words(H.cells.masks, H.cells.points, kind.labels, flips)
        for H in classes
    }
    orbits = {orbit(words, kind, flips) for words in list(forms)[:: 1 if kind.partial or not flips else 3]}
    assert all(len({forms[words] for words in each}) == 1 for each in orbits)
    assert len({forms[next(iter(each))] for each in orbits}) == len(orbits)
    for H in some_classes(kind, 3, 10):
        other = type(H)(moved(H.words, (1, 2, 0), [range(kind.labels)[:: -1 if flips else 1]] * 3), *kind)
        assert (
            len({canonical_words(G.cells.masks, G.cells.points, kind.labels, flips) for G in (H, other)}) == 1
        )
