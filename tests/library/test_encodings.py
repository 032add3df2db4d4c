"""Each entry's encodings, in both polarities and in each kind of universe, against its oracle."""

import random

import pytest
from brute import all_classes, parsed, plain, random_class
from formulas import agree, by_the_text, listed, literal_of, matrix
from library.uses import uses

from cexsearch import ConceptClass
from cexsearch.encoders.circuit import Unencodable
from cexsearch.encoders.expressions import Encoder
from cexsearch.encoders.setting import Override, Setting
from cexsearch.language.entries import entries, entry
from cexsearch.language.tree import H as THE_CLASS
from cexsearch.search.solving import new_setting
from cexsearch.tuned import OVERRIDES, separability

rng = random.Random(0)
FEW = sorted(rng.sample(range(64), 7))

UNIVERSES = {
    "cube of 3": (lambda: listed(3, range(8)), all_classes(3)[::2]),
    "cube of 4": (lambda: listed(4, range(16)), [random_class(rng, 4, 11) for _ in range(30)]),
    "few of 6": (
        lambda: listed(6, FEW),
        [ConceptClass.from_masks(rng.sample(FEW, rng.randint(1, 7)), 6) for _ in range(12)],
    ),
    "matrix": (lambda: matrix(4, 5), [random_class(rng, 4, 5) for _ in range(20)]),
    "matrix too wide to encode": (lambda: matrix(5, 4, 0), [random_class(rng, 5, 4) for _ in range(15)]),
}


def assert_use_is_encoded(use, make, classes, setting):
    """A number is compared with each value that it has, and with one above them."""
    U, fix = make()
    if use.entry.returns == "bool":
        agree(U, fix, classes, literal_of(use.node, U, setting), use.wanted)
        return
    values = sorted({use.wanted(H) for H in classes})
    for text, k in [*((f"{use.text} >= {k}", k) for k in values[:8]), (f"{use.text} > {values[-1]}", None)]:
        literal = literal_of(parsed(text), U, setting)
        agree(U, fix, classes, literal, lambda H, k=k: k is not None and use.wanted(H) >= k)


def assert_entry_is_encoded(entry, universe, setting, step=1):
    make, classes = UNIVERSES[universe]
    if "compression" in entry.name:
        classes = classes[:3] if "6" in universe or "wide" in universe else classes[::3]
    if entry.topic == "symmetry" and universe != "cube of 3":
        classes = classes[:4]
    if entry.topic in ("lessons", "queries"):
        classes = classes[::2]
    if entry.topic == "schemes" and "6" in universe:  # so many samples take seconds, so it is one easy class
        classes = [ConceptClass.from_masks(FEW[:1], 6)]
    for use in uses(entry)[::step]:
        assert_use_is_encoded(use, make, classes, setting)


#: These texts run through every order of the points, and a search uses an override in their place.
TOO_LONG = {
    ("path_dimension", "few of 6"),
    ("path_dimension", "matrix"),
    ("order_vc_min", "matrix too wide to encode"),
}
#: So do those of the schemes, and of most games that have an override. The smallest universe is enough for them.
TOO_LONG |= {
    (each.name, universe)
    for each in entries()
    for universe in UNIVERSES
    if each.topic in ("schemes", "queries") and each.name in OVERRIDES and universe != "cube of 3"
}
#: The symmetries run through every map of the points. On a matrix they are refined, which `test_the_override` covers.
TOO_LONG |= {
    (each.name, universe)
    for each in entries()
    for universe in UNIVERSES
    if each.topic == "symmetry" and universe != "cube of 3"
}


@pytest.mark.parametrize(
    ("entry", "universe"),
    [
        (each, universe)
        for universe in UNIVERSES
        for each in entries()
        if (each.name, universe) not in TOO_LONG
    ],
    ids=lambda each: each if isinstance(each, str) else each.written.signature,
)
def test_the_encoding_from_the_text(entry, universe):
    assert_entry_is_encoded(entry, universe, by_the_text(), step=1 + len(uses(entry)) // 5)


@pytest.mark.parametrize("universe", UNIVERSES)
@pytest.mark.parametrize(
    "entry",
    [each for each in entries() if {each.name, *(callee.name for callee in each.callees)} & OVERRIDES.keys()],
    ids=lambda entry: entry.written.signature,
)
def test_the_override(entry, universe):
    assert_entry_is_encoded(entry, universe, new_setting(plain))


@pytest.mark.parametrize("setting", [by_the_text, new_setting])
@pytest.mark.parametrize(
    ("entry", "universe"),
    [
        (each, universe)
        for universe in ("cube of 3", "matrix")
        for each in entries()
        if each.returns != "bool"
        and (universe != "matrix" or each.topic not in ("schemes", "queries", "symmetry"))
    ],
    ids=lambda each: each if isinstance(each, str) else each.written.signature,
)
def test_a_number_inside_arithmetic(entry, setting, universe):
    """There no bound moves into its text, and all its values are needed."""
    (make, classes), setting = UNIVERSES[universe], setting()
    for use in uses(entry):
        U, fix = make()
        encoder = Encoder(U.c, setting)
        simple, env = setting.facts.simple(use.node, U.n), {THE_CLASS.id: U}
        try:
            number = encoder.value(simple, env)
        except Unencodable:  # a text need not tell the values, and its comparisons are then refined
            assert entry.returns != "int" and not setting.override(entry).values
            continue
        amount = encoder.arithmetic.amount(encoder.as_sum(number))
        assert set(map(use.wanted, classes)) <= set(amount.values)
        for k in amount.values[:8]:
            agree(U, fix, classes[::5], amount.at_least(k), lambda H, k=k, use=use: use.wanted(H) >= k)


@pytest.mark.parametrize("name", ["vc", "ldim", "td_min", "star"])
def test_a_name_with_no_encoding_is_refined(name):
    def refuse(*_):
        raise Unencodable

    (U, fix), (use,) = listed(3, range(8)), uses(entry(name))
    setting = Setting(by_the_text().evaluator, {name: Override(refuse)})
    agree(
        U, fix, all_classes(3), literal_of(parsed(f"{name} >= 2"), U, setting), lambda H: use.wanted(H) >= 2
    )
    assert U.c.lemmas


def test_separability_on_five_points_where_fractions_matter():
    rng, pairs = random.Random(1), [h for h in range(32) if h & 1 and h.bit_count() in (3, 4)]
    classes = [ConceptClass.from_masks(rng.sample(pairs, rng.randint(2, 8)), 5) for _ in range(60)]
    for graded in (entry("des", 1), entry("ues", 2), entry("fes", 1), entry("fes")):
        for use in uses(graded):
            assert_use_is_encoded(use, lambda: listed(5, range(32)), classes, new_setting(plain))
    (mass,) = uses(entry("exterior_mass"))
    masses = set(map(mass.wanted, classes))
    assert len(masses) > 3 and masses <= set(separability.masses(listed(5, range(32))[0]))
