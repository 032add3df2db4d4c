"""A family's loops and names mean what Python makes of them."""

import ast
import random
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from cexsearch.infinite.check import families as checker
from cexsearch.infinite.smt import decide
from cexsearch.infinite.text import Member
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE
from cexsearch.model.formulas import holds
from cexsearch.show.families import picture

POINTS = range(7)


class Exact(ast.NodeTransformer):
    """Makes `/` give fractions, so that Python does not round."""

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            return ast.Call(ast.Name("Fraction", ast.Load()), [node.left, node.right], [])
        return node


def run(text, **names):
    tree = ast.fix_missing_locations(Exact().visit(ast.parse(text, mode="eval")))
    return eval(compile(tree, "family", "eval"), {"Fraction": Fraction, **names})


def random_term(rng, names):
    v, w, c = rng.choice(names), rng.choice(names), rng.randint(1, 3)
    plain = [v, f"-{v}", f"{v} - {c}", f"{c} - {v}", f"2*{v}", f"{v} / 2", f"{v} + {w}", f"{v} - {w}"]
    split = [f"{v} // 2", f"{v} % 2", f"abs({v})", f"min({v}, {c})", f"({v} if {w} < 0 else {v} / 3)"]
    return rng.choice(plain * 2 + split)


def random_loops(rng, names, depth):
    """The text of one or two loops, and the names in scope after them. Names are often used again."""
    text = ""
    for name in rng.sample(["a", "k", "x"], rng.choice([1, 1, 2])):
        text += f" for {name} in {random_set(rng, names, depth)}"
        names = [*names, name]
        if rng.random() < 0.2:
            text += f" if {random_term(rng, names)} {rng.choice(['<', '>=', '!='])} {rng.randint(-1, 2)}"
        elif rng.random() < 0.1:
            text += f" if {random_term(rng, names)} not in {random_set(rng, names, 0)}"
    return text, names


def random_set(rng, names, depth):
    """N comes with a bound, so that Python can list the set in full."""
    kind = rng.random()
    if depth and kind < 0.6:
        loops, inner = random_loops(rng, names, depth - 1)
        return f"{{{random_term(rng, inner)}{loops}}}"
    if depth and kind < 0.75:
        return f"({random_set(rng, names, depth - 1)} {rng.choice('|&-^')} {random_set(rng, names, 0)})"
    if names and rng.random() < 0.4:
        return f"{{{random_term(rng, names)}, {rng.randint(0, 3)}}}"
    if rng.random() < 0.4:
        return f"set(range({rng.randint(-3, 0)}, {rng.randint(1, 4)}, {rng.randint(1, 2)}))"
    return f"{{{random_term(rng, ['n'])} for n in N if n <= {rng.randint(1, 4)}}}"


def traces(family):
    """By trying values of the parameters, or if there are two or more, by the automata."""
    if any(len(part.parameters) > 1 for part in family.parts):
        return set(checker.truncate(family, len(POINTS)).members)
    found = set()
    for i, part in enumerate(family.parts):
        for values in product(range(300), repeat=len(part.parameters)):
            if holds(part.guard, dict(zip(part.parameters, values, strict=True))):
                formula = Member(family, i, values).formula
                found.add(frozenset(x for x in POINTS if holds(formula, {".x": x})))
    return found


def agrees_with_python(seed):
    """False if the text is refused for a good reason."""
    rng = random.Random(seed)
    loops, names = random_loops(rng, ["k"], 1)
    concept = random_set(rng, names, 2)
    text = f"{{{concept}{loops}}}"
    try:
        family = Family(text, {"k": 1})
    except InputError as error:
        if "has no concept" in str(error):
            with suppress(NameError):
                assert not run(f"[0{loops}]", N=range(6), k=1), text
        else:
            assert any(why in str(error) for why in ("past the limit", "not in N")), text
        return False
    try:
        concepts = run(f"[{concept}{loops}]", N=range(6), k=1)
    except (
        NameError
    ):  # a name is used before a later loop takes it, and the parser gives it the outer meaning
        return False
    assert traces(family) == {frozenset(h & set(POINTS)) for h in concepts}, text
    return True


def test_random_families_are_what_python_makes_of_them():
    assert sum(map(agrees_with_python, range(120))) >= 70


@pytest.mark.parametrize(
    "concept",
    [
        "{0} | {a + d for d in {-k - 1 for k in N}}",
        "{2 * y for y in {a / 2}}",
        "{abs(d) for d in {a - 3 * k for k in N}}",
        "{3 * y + 4 for y in {z / 3 for z in {k - a for k in N}}}",
        "{x for x in N if x / 2 - a in {d + 1 for d in {-k / 2 for k in N}}}",
        "{x for x in range(-2, a) for x in {x + 1, -x}}",
    ],
)
def test_endless_loops_over_negative_and_fractional_values(concept):
    family = Family(f"{{{concept} for a in N}}")
    for a in range(8):
        formula = Member(family, 0, (a,)).formula
        expected = run(concept, N=range(40), a=a) & set(POINTS)
        assert {x for x in POINTS if holds(formula, {".x": x})} == expected


def test_values_that_need_such_loops():
    below = Family("{{0} | {a + d for d in {-k - 1 for k in N}} for a in N}")
    assert decide.checked(below, "ldim")[0].value == INFINITE
    assert decide.checked(Family("{{2 * y for y in {a / 2}} for a in N}"), "shatters", ({1},))[0].value
    even = Family("{{0, a} for a in {2*k for k in N}}")
    assert checker.truncate(even, 5) == ConceptClass([{0}, {0, 2}, {0, 4}], 5)


def test_a_parameter_is_named_for_what_it_holds():
    family = Family("{{2 * d + 3} for d in {-1/2, 3/2}}")
    rows = [row.split() for row in picture(family).splitlines()[1:]]
    assert [(row[0], row[-1]) for row in rows] == [("2*d=3", "{6}"), ("-2*d=1", "{2}")]


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("{{k} for k in N}", "{{k} for k in N}"),
        ("{{k} for k in range(k)}", "{{k} for k in range(1)}"),
        ("{{k} | {k for k in N if k > a} for a in N}", "{{1} | {k for k in N if k > a} for a in N}"),
    ],
)
def test_a_loop_hides_a_parameter(text, spelt):
    assert str(Family(text, {"k": 1})) == spelt


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{a} for a in N if a > b for b in N}", "unknown name `b`"),
        ("{{a + b + c + d + e} " + " ".join(f"for {v} in {{-1, 1}}" for v in "abcde") + "}", "count twice"),
    ],
)
def test_what_python_refuses_or_is_too_large_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Family(text, {"k": 1})


def test_deep_nesting_is_read_or_refused_at_once():
    plain, signed = "N", "{0}"
    for _ in range(20):
        plain = f"{{x + 1 for x in {plain}}}"
        signed = f"{{0 for x in {{-1, 1}} if 0 in {signed}}}"
    assert str(Member(Family(f"{{{plain}}}"), 0, ())) == "{20, 21, 22, ...}"
    with pytest.raises(InputError, match="past the limit"):
        Family(f"{{{signed}}}")
