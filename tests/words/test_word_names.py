"""Each name for classes of words against its oracle: its text, evaluator, certificate, encodings and facts."""

import random

import pytest
from brute import plain
from formulas import agree, by_the_text, literal_of
from words.word_brute import all_classes, moved, parsed, some_classes, universe
from words.word_oracles import ORACLES, is_a_pseudo_cube, on, subsets, trace

import cexsearch as cex
from cexsearch.check import evidence
from cexsearch.check.choices import finding_of
from cexsearch.check.evaluate import Evaluator, environment
from cexsearch.language import entries
from cexsearch.language.definitions import POINTS, SIZE, VALUE
from cexsearch.language.scope import arithmetic
from cexsearch.language.tree import RISES
from cexsearch.model.findings import to_json
from cexsearch.model.words import BINARY, Kind
from cexsearch.search.solving import new_setting

THREE, PARTIAL = Kind(3), Kind(2, True)
PARAMETERS = {"list_natarajan": (0, 1, 2), "list_ds": (0, 1, 2), "list_ldim": (1, 2), "fat": (1, 2)}
TRUTHS = ("contains", "within", "is_pseudo_cube")
#: Every class of the first two kinds, and samples of others.
DOMAINS = {
    "3 labels": (THREE, 2, lambda: all_classes(THREE, 2)),
    "partial": (PARTIAL, 2, lambda: all_classes(PARTIAL, 2)),
    "3 points": (THREE, 3, lambda: some_classes(THREE, 3, 12, 8)),
    "3 partial points": (PARTIAL, 3, lambda: some_classes(PARTIAL, 3, 12, 8)),
    "3 partial labels": (Kind(3, True), 2, lambda: some_classes(Kind(3, True), 2, 20)),
    "1 label": (Kind(1, True), 2, lambda: all_classes(Kind(1, True), 2)),
    "binary": (BINARY, 3, lambda: some_classes(BINARY, 3, 20)),
}


def names_for(kind):
    if kind.is_binary:
        return [name for name in entries.word_names() if name not in (*entries.names(), *TRUTHS)]
    return [name for name in entries.names(kind) if name not in TRUTHS]


USES = [
    pytest.param(domain, name, args, id=f"{domain}: {name}{args or ''}")
    for domain, (kind, _, _) in DOMAINS.items()
    for name in names_for(kind)
    for args in ([(each,) for each in PARAMETERS[name]] if name in PARAMETERS else [()])
]


def text_of(name, args):
    return f"{name}({args[0]})" if args else name


def wanted(name, H, kind, args=()):
    return ORACLES[name](frozenset(H.words), kind.labels, *args)


def test_every_name_has_an_oracle():
    assert set(entries.word_names()) == {*ORACLES, *TRUTHS}


@pytest.mark.parametrize(("domain", "name", "args"), USES)
def test_values_and_certificates(domain, name, args):
    kind, _, classes = DOMAINS[domain]
    node, evaluator = parsed(text_of(name, args), kind), Evaluator(plain)
    for i, H in enumerate(classes()):
        finding = finding_of(evaluator, node, environment(H))
        assert finding.value == wanted(name, H, kind, args), H
        if finding.certificate and i % 5 == 0:
            words, saved = cex.WordClass(H.words, *kind), to_json(finding.certificate)
            assert evidence.holds(evidence.Call(name, words, args, finding.value), saved), H


def assert_is_encoded(domain, name, args, classes, setting):
    (kind, n, _), text = DOMAINS[domain], text_of(name, args)
    U, fix = universe(kind, n)
    values = sorted({wanted(name, H, kind, args) for H in classes})
    for k in [*values[1:][:: 1 + len(values) // 5], values[-1] + 1]:
        literal = literal_of(parsed(f"{text} >= {k}", kind), U, setting)
        agree(U, fix, classes, literal, lambda H, k=k: wanted(name, H, kind, args) >= k)


@pytest.mark.parametrize(("domain", "name", "args"), USES)
def test_encodings_in_both_polarities(domain, name, args):
    assert_is_encoded(domain, name, args, DOMAINS[domain][2](), new_setting(plain))


@pytest.mark.parametrize(("domain", "name", "args"), [use for use in USES if "points" not in use.values[0]])
def test_the_text_alone(domain, name, args):
    kind, _, classes = DOMAINS[domain]
    few = [H for H in classes() if len(H) <= 6]
    few = few[:: 1 + len(few) // 6]
    node, evaluator = (
        parsed(text_of(name, args), kind),
        Evaluator(lambda *_: None, solver=by_the_text().evaluator.solver),
    )
    assert [evaluator.value(node, H) for H in few] == [wanted(name, H, kind, args) for H in few]
    assert_is_encoded(domain, name, args, few, by_the_text())


@pytest.mark.parametrize(
    ("domain", "name", "args"),
    [
        use
        for use in USES
        if entries.forms(use.values[1], DOMAINS[use.values[0]][0])[len(use.values[2])].facts
    ],
)
def test_declared_facts_hold_on_each_kind(domain, name, args):
    (kind, n, classes), rng = DOMAINS[domain], random.Random(0)
    facts, oracle = entries.entry(name, len(args), kind).facts, ORACLES[name]
    assert not (facts.repeats or facts.taught or facts.span or facts.hereditary)  # which have no check here
    for H in classes():
        words, value = frozenset(H.words), wanted(name, H, kind, args)
        for claim in facts.bounds:
            assert arithmetic(claim, {VALUE.id: value, POINTS.id: n, SIZE.id: len(H)}), H
        if facts.flips:
            relabellings = [rng.sample(range(kind.labels), kind.labels) for _ in range(n)]
            assert oracle(moved(words, range(n), relabellings), kind.labels, *args) == value, H
        if facts.trend and len(H) > 1:
            assert facts.trend == RISES
            assert all(oracle(words - {word}, kind.labels, *args) <= value for word in words), H


@pytest.mark.parametrize("neighbours", [1, 2])
@pytest.mark.parametrize("domain", ["3 labels", "partial", "3 partial points"])
def test_a_pseudo_cube_is_one_on_each_part_of_its_points(domain, neighbours):
    (kind, n, classes), evaluator = DOMAINS[domain], Evaluator(plain)
    sets = parsed(f"{{A for A in subsets(X) if is_pseudo_cube(A, {neighbours})}}", kind)
    for H in classes():
        defined = (A for A in subsets(range(n)) if all(None not in on(word, A) for word in H))
        cubes = {frozenset(A) for A in defined if is_a_pseudo_cube(trace(H, A), neighbours)}
        assert evaluator.value(sets, H) == cubes
        assert all(A - {x} in cubes for A in cubes for x in A)


@pytest.mark.parametrize("kind", [THREE, PARTIAL], ids=str)
def test_contains_and_within(kind):
    words, (U, fix) = {(0, 1), (1, 1), (1, 0)}, universe(kind, 2)
    for name, holds in (("contains", words.issubset), ("within", words.issuperset)):
        literal = literal_of(parsed(f"{name}({words})", kind), U, new_setting(plain))
        agree(U, fix, all_classes(kind, 2), literal, holds)


SHIFTS = "{(1, 3), (1, 5), (2, 3), (2, 6), (4, 5), (4, 6)}"
FANO_CUBE = "{(i, (i + s) % 7, (i + t) % 7) for i in range(7) for s, t in " + SHIFTS + "}"
KNOWN = {
    "{(i, (i + j) % 3) for i in range(3) for j in {0, 1}}": "6 1 2 2 1 1 2",
    "{(i, (i + j) % 7) for i in range(7) for j in {0, 1, 3}}": "21 1 2 2 2 4/3 2",
    FANO_CUBE: "42 1 3 3 2 3/2 3",
    "{(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)}": "6 1 2 2 1 0 2",
}


@pytest.mark.parametrize("subject", KNOWN)
def test_known_values(subject):
    names = ["size", "natarajan", "ds", "graph_dimension", "list_ds(2)", "hyperedge_density", "ldim"]
    assert " ".join(map(str, cex.analyze(subject, *names).values.values())) == KNOWN[subject]
