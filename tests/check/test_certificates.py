"""Every certificate that a result can hold is accepted, and a false one is not."""

import random

import pytest

import cexsearch as cex

WITH_PARAMETERS = [
    "shatters({0, 1})",
    "shatters_tree([0, [1, None, None], None])",
    "uniform(2)",
    "contains({{0}, {1}})",
    "within({{0}, {1}, {0, 1}})",
    "fes(2)",
    "des(1/3)",
    "ues(1/2, 2)",
    "vc(dual(H))",
]


def as_result(H, *expressions):
    analysis = cex.analyze(H, *expressions).to_json()
    described = {key: analysis[key] for key in ("values", "certificates")}
    return {
        "format": 1,
        "query": "True",
        "status": "found",
        "witness": cex.class_of(H).to_json(),
        **described,
    }


def test_the_certificates_of_every_name_are_accepted():
    rng = random.Random(0)
    names = [*cex.analyze("cube(1)").values, *WITH_PARAMETERS]
    for _ in range(30):
        H = cex.ConceptClass.from_masks(rng.sample(range(8), rng.randint(1, 6)), 3)
        checked = cex.verify(as_result(H, *names))
        assert checked.verified, (H, checked)


@pytest.mark.parametrize("family", ["H_tail", "H_spr"])
def test_the_certificates_of_a_family_are_accepted(family):
    names = ["vc", "dual_vc", "ldim", "threshold", "fes", "ues", "ees", "shatters({1})", "shatters({0, 1})"]
    checked = cex.verify(as_result(family, *names))
    assert checked.verified, checked


#: Its concepts are {}, {0}, {0, 1} and {0, 1, 2}.
CHAIN = "{{}, {0}, {0, 1}, {0, 1, 2}}"
TAUGHT = [[[], [0]], [[0], [1]], [[0, 1], [2]], [[0, 1, 2], []]]
FORK = "{{0, 1}, {0, 2}}"
SPREAD = "{{0, a + 1} for a in N}"


@pytest.mark.parametrize(
    ("H", "name", "false"),
    [
        ("{{}, {0}, {1}, {0, 1}, {2}}", "vc", {"shattered": [0, 2]}),
        (CHAIN, "vc", {"shattered": []}),
        (CHAIN, "vc", {"shattered": [7]}),
        (CHAIN, "vc", {"shattered": "0"}),
        (CHAIN, "dual_vc", {"concepts": [[]]}),
        (FORK, "closure_vc", {"shattered": [0]}),
        (CHAIN, "ldim", {"tree": [0, [1, None, None], [2, None, None]]}),
        (CHAIN, "ldim", {"tree": [0, None, None], "leaves": [[], [0]]}),
        (CHAIN, "ldim", {"leaves": [[], [], [], []]}),
        (CHAIN, "threshold", {"ladder": [[2, [0, 1, 2]], [1, [0, 1]], [0, [0]]]}),
        (CHAIN, "star", {"points": [0, 1], "centre": []}),
        (CHAIN, "hollow_star", {"points": [0, 1], "centre": [0]}),
        (CHAIN, "eluder", {"start": [], "sequence": [[0, [0]], [1, [0, 1]], [2, [0, 1, 2]]]}),
        (CHAIN, "td", {"teaching_sets": TAUGHT}),
        (CHAIN, "td", {"hardest": []}),
        (CHAIN, "td_min", {"concept": [0], "points": [0]}),
        (CHAIN, "rtd", {"order": TAUGHT[::-1]}),
        (CHAIN, "rtd", {"order": TAUGHT[1:]}),
        (CHAIN, "rtd", {"core": 1}),
        (CHAIN, "nctd", {"teacher": [[h, [0]] for h, _ in TAUGHT]}),
        (CHAIN, "positive_nctd", {"teacher": TAUGHT}),
        (
            CHAIN,
            "unlabeled_compression",
            {"reconstruction": [[[], []], [[0], [0]], [[1], [0, 1]], [[2], [2]]]},
        ),
        (CHAIN, "labeled_compression", {"reconstruction": [[[[], []], []]]}),
        (CHAIN, "max_degree", {"concept": []}),
        (CHAIN, "degeneracy", {"core": [[], [0, 1]]}),
        (CHAIN, "corners", {"corners": [[], [0]]}),
        (CHAIN, "maximum", {"bound": 5}),
        (CHAIN, "ample", {"count": 5}),
        (FORK, "maximal", {"concept": [0, 1]}),
        (CHAIN, "antichain", {"a": [0], "b": []}),
        (FORK, "union_closed", {"missing": [0]}),
        (FORK, "ees", {"F": [1]}),
        (FORK, "singleton_closed", {"closure": [1]}),
        (FORK, "exterior_mass", {"distribution": [[[0, 1], 1]]}),
        (FORK, "des(1/3)", {"weights": [[1, 1]]}),
        (FORK, "ues(1/2, 2)", {"lists": [[[0], [[[0, 1], 2]]]]}),
        (FORK, "ues(1/2, 2)", {"lists": []}),
        (FORK, "ues(1/3, 3)", {"S": [1]}),
        (SPREAD, "vc", {"shattered": [0]}),
        (SPREAD, "ldim", {"leaves": [{"part": 0, "parameters": [50]}] * 2}),
        (SPREAD, "ees", {"S": [1]}),
        (SPREAD, "fes", {"example": {"part": 0, "parameters": [0]}}),
        ("H_tail", "threshold", {"v": 0}),
    ],
    ids=lambda item: item if isinstance(item, str) else "+".join(item),
)
def test_a_false_certificate_fails(H, name, false):
    saved = as_result(H, name)
    assert cex.verify(saved).verified and false.keys() <= saved["certificates"][name].keys()
    saved["certificates"][name] |= false
    assert f"the certificate for {name} is false" in cex.verify(saved).failed["result 1"]


def test_a_certificate_with_no_check_is_not_called_verified():
    saved = as_result(CHAIN, "vc")
    assert cex.verify(saved | {"certificates": {"vc": {"novel": 1}}}).unchecked
    assert cex.verify(saved | {"values": {}}).failed
