"""Reading, writing, truncating and drawing families."""

import pickle
from fractions import Fraction
from itertools import product

import pytest

from cexsearch.infinite.check.families import truncate
from cexsearch.infinite.text import Member
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import NAMED_FAMILIES, Family
from cexsearch.model.formulas import holds
from cexsearch.show.families import picture

CONCEPTS = [
    "{x for x in N if a <= x < b}",
    "{0} | {x for x in N if x >= a and x % 2 == a % 2}",
    "{2*x for x in N if x <= a} | {b // 2}",
    "{3*x + a for x in N if x != b}",
    "{x for x in N if x // 3 == a or (x + b) % 4 > 1}",
    "{x for x in N if a // 2 < x // 3 <= b}",
    "{x for x in N if (x - a) // 2 != b - 3 and not x % -3 == -1}",
    "{x for x in N if x // 2 + x % 3 == a + b}",
    "{x for x in N if (x // 2) % 2 == (a // 3) % 2}",
    "{x // 2 for x in range(a, b)}",
    "{x % 4 + a for x in N if x <= b}",
    "{2*x + 5*y for x in N for y in N if x <= a and y != b}",
    "{x - a for x in N if x % 2 == 0}",
    "{x for x in N if abs(x - a) <= min(b, 2) or x == max(a, b, 4)}",
    "{x for x in N if x >= a / 2 and x not in {b, b + 1}}",
    "{x if x < a else x + b for x in range(5)}",
    "set(range(a, 12, 3)) ^ ({1, 2, b} & {a, 2})",
    "{x for x in range(a - 2, a + 2)} - {b}",
    "{a for a in N if a < b}",
    "{a + d for d in {-1, 1}}",
    "{x + 1 for x in {2*y for y in N if y >= a}}",
]


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_concept_is_what_python_makes_of_it(concept):
    family = Family(f"{{{concept} for a in N for b in N}}")
    code = compile(concept, "concept", "eval")
    for a, b in product(range(6), repeat=2):
        expected = {x for x in eval(code, {"N": range(30), "a": a, "b": b}) if 0 <= x < 15}
        formula = Member(family, 0, (a, b)).formula
        assert {x for x in range(15) if holds(formula, {".x": x})} == expected
    assert Family(str(family)).parts == family.parts


def test_pairs_and_their_images():
    family = Family("{{(0, 1)} | {(x + y, 2*y) for x in N for y in N if x <= a} for a in N}")
    formula = Member(family, 0, (1,)).formula
    points = {(x, y) for x, y in product(range(5), repeat=2) if holds(formula, {".x": x, ".y": y})}
    assert points == {(0, 1), (0, 0), (1, 0), (1, 2), (2, 2), (2, 4), (3, 4)}


def test_the_text_is_self_contained():
    family = Family("H_pairs | {{a, k} for a in N if a >= q}", {"k": 7, "q": Fraction(3, 2), "a": 9})
    assert str(family) == "{{1, a} for a in N if a >= 2} | {{a, 7} for a in N if a >= 3 / 2}"
    assert family == Family(family.to_json()["family"]) == pickle.loads(pickle.dumps(family))
    assert len({Family(name) for name in NAMED_FAMILIES}) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{x for x in N if x*a > 3} for a in N}", r"`x\*a` is not a linear term"),
        ("{{2**a} for a in N}", r"`2\*\*a` is not a linear term"),
        ("{{x for x in N if x % a == 0} for a in N}", "`x % a` is not a linear term"),
        ("{{a // 0} for a in N}", "division by zero"),
        ("{{a // k} for a in N for k in range(3)}", "not a linear term"),
        ("{{a // k for k in {0, 1}} for a in N}", "can have no value"),
        ("{{b} for a in N}", "unknown name `b`"),
        ("{a for a in N}", "not a class"),
        ("{{a, (a, a)} for a in N}", "a tuple of 2 items, where a number is needed"),
        ("{{(a, a, a, a)} for a in N}", "a number, a pair or a triple"),
        ("{{-1, a} for a in N}", "not in N"),
        ("{{a} for a in N if a % 2}", "where yes or no is needed"),
        ("{{a} for a in N if 2*a == 7}", "no concept"),
        ("{{a} for a in N for b in N if a > b > a}", "no concept"),
        ("{{a % 1000000} for a in N}", "past the limit"),
        ("{{a + 10**60} for a in N}", "at most"),
        ("{{print(a)} for a in N}", "unknown name `print`"),
        ("{{x for x in N if ...} for a in N}", "not part of the query language"),
        ("{{a} for a in N", "cannot read"),
        ("{{" + "a + " * 500 + "a} for a in N}", "levels"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        Family(text)


def test_truncation_has_every_trace():
    assert truncate(Family("H_pairs"), 4) == ConceptClass([{1}, {1, 2}, {1, 3}], 4)
    far = Family("{{a - 10**9} for a in N if a >= 10**9 and a % 2 == 1}")
    assert truncate(far, 4) == ConceptClass([set(), {1}, {3}], 4)
    columns = Family("{{(x, y) for x in N for y in N if x == a} for a in N}")
    assert truncate(columns, 2) == ConceptClass([set(), {0, 1}, {2, 3}], 4)
    with pytest.raises(InputError):
        truncate(columns, 1000)
    with pytest.raises(InputError, match="takes a Family"):
        truncate(ConceptClass([{0}]), 2)


@pytest.mark.parametrize(
    ("concept", "text"),
    [
        ("{0} | {x for x in N if x >= 5 and x % 2 == 1}", "{0, 5, 7, 9, ...}"),
        ("{x for x in N if x <= 1000 and x % 3 == 0}", "{0, 3, 6, ..., 999}"),
        ("{x for x in N if x <= 3 or x >= 2}", "{0, 1, 2, ...}"),
        ("{}", "{}"),
        ("{(x, y) for x in N for y in N if x + 1 <= 2*y}", "{(x, y) : x + 1 <= 2*y}"),
    ],
)
def test_concepts_written_out(concept, text):
    assert str(Member(Family(f"{{{concept}}}"), 0, ())) == text


def test_pictures():
    rows = picture(Family("H_spr")).splitlines()
    assert rows[3].split()[:6] == ["a=3", ".", "#", "#", "#", "."]
    assert rows[-1] == "..."
    assert picture(Family("{{1}, N}")).endswith("{0, 1, 2, ...}")
    assert "a=1000000" in picture(Family("{{a} for a in N if a >= 10**6}"))
    grid = picture(Family("{{(a, 0)} for a in N}")).splitlines()
    assert [line.count("#") for line in grid[1:9]] == [0] * 7 + [4]


@pytest.mark.parametrize(
    "concept",
    [
        "{x for x in Z if a <= x < 2 or x % 3 == a % 3}",
        "Z - {a, -2} - range(a // 2, 3)",
        "N ^ {a - 2 * k for k in N}",
        "{(x, y) for x in Z for y in N if x + y <= a} | {(-1, 0)}",
        "{(x, a, y - x) for x in Z for y in Z if abs(y) <= 1}",
    ],
)
def test_a_concept_on_z_is_what_python_makes_of_it(concept):
    family = Family(f"{{{concept} for a in Z}}")
    near = list(product(*(range(-3 if signed else 0, 4) for signed in family.signed)))
    names = {"N": set(range(20)), "Z": set(range(-20, 20)), "range": lambda *ends: set(range(*ends))}
    for a, sample in product(range(-3, 4), (family, family.complement())):
        formula = Member(sample, int(a < 0), (abs(a),)).formula
        expected = {x if family.dimension > 1 else (x,) for x in eval(concept, {**names, "a": a})}
        held = {
            x for x in near if holds(formula, dict(zip(family.coordinates, family.locate(x), strict=True)))
        }
        assert held == (set(near) & expected if sample is family else set(near) - expected)


def test_the_dual_has_one_point_for_each_concept():
    family = Family("dual({{0}, {1}} | {{a // 2, 1} for a in N if a < 6})")
    assert truncate(family, 12) == ConceptClass([{0, 1}, {1, 2, 3}, {3}, set()], 4)
    assert Family(str(family)).parts == family.parts
