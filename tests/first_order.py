"""Seeded random families, and random first-order statements and numbers about H."""

from contextlib import suppress

from brute import plain

from cexsearch.check.evaluate import evaluate
from cexsearch.infinite.check import families as checker
from cexsearch.infinite.smt import decide
from cexsearch.language.parse import parse
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.family import Family

NO_VALUE = "no value"


def random_condition(rng, forms, names, size):
    if size > 1:
        left = rng.randrange(1, size)
        parts = (random_condition(rng, forms, names, n) for n in (left, size - left))
        return "(" + rng.choice([" and ", " or "]).join(parts) + ")"
    a = rng.choice(names)
    term = rng.choice([str(rng.randrange(3)), a, a, f"{a} + 1", f"2*{a}"])
    if rng.random() < 0.2:
        return f"({rng.choice(forms)}) % 2 == ({term}) % 2"
    return f"{rng.choice(forms)} {rng.choice(['<=', '>=', '==', '==', '!='])} {term}"


def infinite_family(rng):
    points, parameters = rng.choice(["N", "N", "Z"]), rng.choice(["N", "N", "Z"])
    if rng.random() < 0.15:
        concept = f"{{(x, y) for x in N for y in N if {random_condition(rng, ['x', 'y', 'x + y'], 'a', 2)}}}"
        return Family(f"{{{concept} for a in N}}")
    concept = f"{{x for x in {points} if {random_condition(rng, 'x', 'a', rng.randint(1, 3))}}}"
    text = f"{{{concept} for a in {parameters}}}" + rng.choice(["", "", " | {{1}, {0, 2}}"])
    return Family(rng.choice(["{}", "{}", "{}", "complement({})", "dual({})"]).format(text))


def finite_family(rng):
    """A family with finitely many points, which takes a dual, and the same as a finite class."""
    concept = f"{{x for x in {rng.choice('NNZ')} if {random_condition(rng, 'x', 'a', rng.randint(1, 3))}}}"
    text = f"dual({{{concept} for a in range({rng.randint(3, 5)})}})"
    family = Family(rng.choice(["{}", "{}", "complement({})"]).format(text))
    return family, checker.truncate(family, 5)


class Texts:
    """Each method takes the variables in scope: `points`, and `sets` of points."""

    def __init__(self, rng):
        self.rng, self.count = rng, 0

    def name(self, letter):
        self.count += 1
        return f"{letter}{self.count}"

    def set(self, points, sets, depth=1):
        rng = self.rng
        if depth and rng.random() < 0.5:
            left, right = self.set(points, sets, depth - 1), self.set(points, sets, 0)
            return f"({left} {rng.choice('&&|-^')} {right})"
        return rng.choice([*sets, *sets, *sets, *(f"{{{x}}}" for x in points), "X"])

    def atom(self, points, sets):
        rng = self.rng
        a, b, c = (self.set(points, sets) for _ in range(3))
        k = rng.randrange(3)
        options = [
            f"{a} <= {b}",
            f"{a} == {b}",
            f"{a} < {b}",
            f"{a} in H",
            f"not {a}",
            f"given(H, {a}, {b} & {c})",
        ]
        options += [f"len({a}) {rng.choice(['<=', '==', '>'])} {k}", f"len({a}) + len({b}) >= {k + 1}"]
        options += [f"sum(y in {a} for y in {b}) {rng.choice(['<=', '>'])} {k}"]
        options += [f"{x} in {a}" for x in points] * 2
        return "(" + rng.choice(options) + ")"

    def loop(self, points, sets, over_subsets=()):
        """Its text, and the variables in scope after it."""
        rng, kind = self.rng, self.rng.random()
        if over_subsets and kind < 0.3:
            p = self.name("p")
            return f"for {p} in subsets({rng.choice(over_subsets)})", points, [*sets, p]
        if kind < 0.6 or not sets:
            h = self.name("h")
            over = rng.choice(["H"] * 6 + ["complement(H)", "subsets(X, 1)", "subsets(X, 2)"])
            return f"for {h} in {over}", points, [*sets, h]
        x = self.name("x")
        return f"for {x} in {self.set(points, sets)}", [*points, x], sets

    def statement(self, points=(), sets=(), depth=3, over_subsets=()):
        rng = self.rng
        if sets and (not depth or rng.random() < 0.15):
            return self.atom(points, sets)
        if sets and rng.random() < 0.3:
            a, b = (self.statement(points, sets, depth - 1, over_subsets) for _ in range(2))
            return rng.choice(["({} and {})", "({} or {})", "implies({}, {})", "iff({}, {})"]).format(a, b)
        loop, points, sets = self.loop(points, sets, over_subsets)
        test = f" if {self.atom(points, sets)}" if rng.random() < 0.25 else ""
        body = self.statement(points, sets, depth - 1, over_subsets)
        return f"{rng.choice(['any', 'all', 'not any'])}({body} {loop}{test})"

    def about_a_set(self):
        """A statement about the set A, which often survives cutting A down."""
        rng = self.rng
        near = rng.choice(["h & A", "A - h", "(h ^ g) & A", "h & A", "h"])
        target = rng.choice(["{x}", "A - {x}", "(g & A) ^ {x}", "g & A", "A", "(g - {x}) & A"])
        flips = (
            f"all(any({near} {rng.choice(['==', '==', '<=', '>=', '!='])} {target} for h in H) for x in A)"
        )
        shaped = f"{rng.choice(['any', 'any', 'all'])}({flips} for g in H)"
        free = self.statement([], ["A", "A"], 2, ["A"])
        return rng.choice([shaped, shaped, free, free, f"{shaped} and {free}", f"shatters(A) or {free}"])

    def number(self):
        rng, kind = self.rng, self.rng.random()
        if kind < 0.4:
            return (
                f"max((len(A) for A in subsets(X) if {self.about_a_set()}), default={rng.choice([0, 0, -1])})"
            )
        if kind < 0.45:
            return f"max(d for d in range(len(X) + 1) if any(len(A) == d and {self.about_a_set()} for A in subsets(X)))"
        if kind < 0.5:
            return f"max(d for d in range(points + 1) if any({self.about_a_set()} for A in subsets(X, d)))"
        loop, points, sets = self.loop([], [])
        if kind < 0.65:
            return f"sum({self.statement(points, sets, 1)} {loop})"
        inner, points, sets = self.loop(points, sets)
        size = rng.choice(["len({})", "len({})", "2 - len({})", "len({}) / 2"]).format(self.set(points, sets))
        return f"{rng.choice(['max', 'min'])}({rng.choice(['max', 'min'])}({size} {inner}) {loop})"


def value_by(decider, text, subject):
    """None if it is undecided or refused."""

    def lookup(name, cls, args):
        return decider(cls, name, args) if isinstance(cls, Family) else plain(name, cls, args)

    with suppress(Undecided):
        try:
            return evaluate(parse(text), subject, lookup)
        except InputError as error:
            return None if "cannot be decided" in str(error) else NO_VALUE
    return None


def by_automata(text, subject, budget=2_000_000):
    return value_by(lambda *question: checker.value(*question, budget=budget), text, subject)


def by_z3(text, subject):
    return value_by(decide.value, text, subject)
