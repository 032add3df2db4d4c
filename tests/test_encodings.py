"""Every name's encoding, in both polarities and in each kind of universe, against its plain definition."""

import random
from types import SimpleNamespace

import pytest
from brute import all_classes, plain, random_class
from test_definitions import CALLS

from cexsearch import ConceptClass
from cexsearch.definitions import REGISTRY
from cexsearch.encoders import names, separability
from cexsearch.encoders.amounts import Arithmetic
from cexsearch.encoders.circuit import TRUE, Circuit
from cexsearch.encoders.registry import LITERALS
from cexsearch.encoders.universes import Listed, Matrix
from cexsearch.search.solving import Solving

rng = random.Random(0)
FEW = sorted(rng.sample(range(64), 7))


def listed(n, masks):
    c = Circuit()
    U = Listed(c, n, {h: c.fresh() for h in masks}, len(masks))
    return U, lambda H: [member if h in H.masks else -member for member, h in U.rows]


def matrix(n, m, budget=None):
    c = Circuit()
    U = Matrix(c, n, [(TRUE, tuple(c.fresh() for _ in range(n))) for _ in range(m)])
    U.budget = U.budget if budget is None else budget
    return U, lambda H: [
        v if x in h else -v
        for (_, row), h in zip(U.lines, H.concepts * m, strict=False)
        for x, v in enumerate(row)
    ]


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


def agree(U, fix, classes, literal, truth):
    """With the class fixed, the literal can be true exactly when it should be, and false likewise. One solver
    sees all the classes, so a refinement clause that excludes too much shows on a later one."""
    c = U.c
    switches = {claim: c.fresh() for claim in (True, False)}
    c.add([-switches[True], literal])
    c.add([-switches[False], -literal])
    solving = Solving(SimpleNamespace(c=c))
    for H in classes:
        for claim, switch in switches.items():
            assert solving.solve([*fix(H), switch, -switches[not claim]]) == (truth(H) == claim), (H, claim)


@pytest.mark.parametrize("universe", UNIVERSES)
@pytest.mark.parametrize("name", [name for name in REGISTRY if name not in ("contains", "within")])
def test_encoding(name, universe):
    make, classes = UNIVERSES[universe]
    if "compression" in name:
        classes = classes[:3] if "6" in universe or "wide" in universe else classes[::3]
    for args in [args for called, args in CALLS if called == name]:
        U, fix = make()
        if REGISTRY[name].kind == "bool":
            agree(
                U, fix, classes, names.holds(U, name, args), lambda H, args=args: plain(name, H, args).value
            )
            continue
        if name == "exterior_mass" and not U.budget:
            continue
        amount = Arithmetic(U.c).amount(names.value(U, name))
        assert {plain(name, H).value for H in classes} <= set(amount.values)
        for k in amount.values[:8]:
            agree(U, fix, classes, amount.at_least(k), lambda H, k=k: plain(name, H).value >= k)


@pytest.mark.parametrize("name", ["vc", "ldim", "td_min", "star"])
def test_a_name_with_no_encoding_is_refined(name, monkeypatch):
    monkeypatch.delitem(LITERALS, name)
    U, fix = listed(3, range(8))
    literal = Arithmetic(U.c).at_least(names.value(U, name), 2)
    agree(U, fix, all_classes(3), literal, lambda H: plain(name, H).value >= 2)
    assert U.c.lemmas


def test_separability_on_five_points_where_fractions_matter():
    pairs = [h for h in range(32) if h & 1 and h.bit_count() in (3, 4)]
    classes = [ConceptClass.from_masks(rng.sample(pairs, rng.randint(2, 8)), 5) for _ in range(60)]
    for name, args in CALLS:
        if name in ("des", "ues", "fes"):
            U, fix = listed(5, range(32))
            agree(
                U,
                fix,
                classes,
                names.holds(U, name, args),
                lambda H, c=(name, args): plain(c[0], H, c[1]).value,
            )
    masses = {plain("exterior_mass", H).value for H in classes}
    assert len(masses) > 3 and masses <= set(separability.masses(U))
