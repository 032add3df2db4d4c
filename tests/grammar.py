"""Random queries of the kind that users define: sets, nested loops, class operators, literals and guards.

Every query is defined on every class, since each step that could fail comes with a guard.
"""

from dataclasses import dataclass, replace
from random import Random

NUMBERS = [
    *("size", "size", "size", "vc", "vc", "points", "dual_vc", "ldim", "threshold", "star", "hollow_star"),
    *("eluder", "closure_vc", "td", "td_min", "rtd", "min_degree", "max_degree", "degeneracy", "corners"),
    *("nctd", "positive_nctd", "exterior_mass"),
]
TRUTHS = [
    *("maximum", "maximal", "ample", "intersection_closed", "union_closed", "antichain", "ees"),
    "singleton_closed",
]
COMPARISONS = ["<", "<=", "<=", "==", "!=", ">", ">=", ">="]


@dataclass(frozen=True)
class Grammar:
    rng: Random
    #: Literals name the points below this.
    pins: int = 0
    depth: int = 3
    #: The loop variables in scope, as (kind, name).
    scope: tuple[tuple[str, str], ...] = ()

    def pick(self, leaves, branches):
        """Fill in a form. `<kind>` is an expression, `<kind1>` the same one each time, and `<for>` a loop."""
        form = self.rng.choice(branches if self.depth > 0 and self.rng.random() < 0.75 else leaves)
        outer = inner = replace(self, depth=self.depth - 1)
        if "<for>" in form:
            inner, loops = outer.loop()
            if self.rng.random() < 0.25:
                inner, more = inner.loop()
                loops += " " + more
            form = form.replace("<for>", loops)
        for kind in ("truth", "number", "set", "sets", "cls"):
            if f"<{kind}1>" in form:
                form = form.replace(f"<{kind}1>", getattr(outer, kind)())
            while f"<{kind}>" in form:
                form = form.replace(f"<{kind}>", getattr(inner, kind)(), 1)
        return form

    def named(self, kind):
        return [name for k, name in self.scope if k == kind]

    def points(self):
        return [*self.named("point"), *map(str, range(self.pins))]

    def literal(self):
        return "{" + ", ".join(str(x) for x in range(self.pins) if self.rng.random() < 0.5) + "}"

    def loop(self):
        name, small = f"v{len(self.scope)}", replace(self, depth=min(1, self.depth))
        kind, over = self.rng.choice(
            [
                *[("set", "H")] * 3,
                *[("point", "X")] * 2,
                ("set", small.sets()),
                ("point", small.set()),
                ("number", self.rng.choice(["range(3)", "range(vc + 1)", "range(td_min, points)"])),
            ]
        )
        inner = replace(self, scope=(*self.scope, (kind, name)))
        condition = f" if {replace(inner, depth=small.depth).truth()}" if self.rng.random() < 0.3 else ""
        return inner, f"for {name} in {over}{condition}"

    def set(self):
        leaves = ["X", self.literal(), *self.named("set") * 4, *(f"{{{x}}}" for x in self.named("point") * 2)]
        x = f"x{self.depth}_{len(self.scope)}"
        inner = replace(self, depth=min(1, self.depth - 1), scope=(*self.scope, ("point", x)))
        chosen = [f"{{{x} for {x} in <set> if {inner.truth()}}}"] if self.depth > 0 else []
        pairs = [f"(<set> {op} <set>)" for op in "&|^^-"]
        return self.pick(leaves, [*leaves, *pairs, *chosen, "(<set> if <truth> else <set>)"])

    def sets(self):
        """A collection, which may be empty."""
        leaves = ["H", "H", "subsets(X, 2)", f"{{{self.literal()}, {self.literal()}}}"]
        branches = ["<cls>", "<cls>", "{<set> <for>}", "{<set> <for>}", "subsets(<set>)", "{<set>, <set>}"]
        pairs = [f"(<sets> {op} <sets>)" for op in "&|^-"]
        return self.pick(leaves, [*branches, *pairs, "subsets(<set>, <number>)"])

    def cls(self):
        unary = [f"{op}(<cls>)" for op in ("dual", "complement", "intersections", "unions")]
        traces = [f"trace(<cls>, <set> | {{{x}}})" for x in self.points()[:2]]
        traces += [f"trace(H, {A} if {A} else X)" for A in self.named("set")]
        return self.pick(["H"], ["H", *unary, *traces, "flip(<cls>, <set>)", "(<sets> | {<set>})"])

    def number(self):
        name = self.rng.choice(NUMBERS)
        leaves = [name, name, self.rng.choice(["0", "1", "2", "3", "1/2"]), *self.named("number")]
        leaves += [f"len({A})" for A in self.named("set")]
        arithmetic = [
            *("(<number> + <number>)", "(<number> - <number>)", "(<number> * <number>)", "(<number> / 2)"),
            *("(-2 * <number>)", "min(<number>, <number>)", "max(<number>, <number>)", "(<number> % 2)"),
            *("(<number> / (<number1> - vc) if <number1> != vc else 0)", "(<number> // (1 + abs(<number>)))"),
            *("(<number> ** 2)", "comb(floor(<number>), 2)", "(<number> if <truth> else <number>)"),
        ]
        loops = ["sum(<number> <for>)", "sum(<truth> <for>)"]
        loops += [f"({best}(<number> <for>) if any(True <for>) else 0)" for best in ("min", "max")]
        applied = [f"{name}(<cls>)"] * 4 + [f"({name}(<sets1>) if <sets1> else 0)"]
        return self.pick(leaves, [*arithmetic, *loops * 2, *applied, "len(<set>)", "len(<sets>)"])

    def truth(self):
        name, op = self.rng.choice(TRUTHS), self.rng.choice(COMPARISONS)
        points, sets = self.points(), self.named("set")
        leaves = [name, f"{self.rng.choice(NUMBERS)} {op} {self.rng.randint(1, 3)}"]
        leaves += [f"{x} in {A}" for x in points for A in sets]
        leaves += [f"{x} != {y}" for x in self.named("point") for y in points if x != y]
        leaves += [f"{A} {op} {B}" for A in sets for B in sets if A != B]
        leaves += [form for A in sets for form in (f"{A} in H", f"len({A}) {op} 1", f"shatters({A})")]
        logic = ["<truth> and <truth>", "<truth> or <truth>", "not <truth>", "iff(<truth>, <truth>)"]
        compared = [f"<number> {op} <number>", f"<number> {op} {self.rng.randint(0, 5)}"] * 3
        compared += [f"<set> {op} <set>", f"<sets> {op} <sets>", "<set> in <sets>"]
        applied = [f"{name}(<cls>)", "shatters(<cls>, <set>)", "contains(<sets>)", "within(<sets>)"]
        applied += ["<number1> >= 1 and uniform(floor(<number1>) % 4)", "fes(<cls>, 1)", "des(<cls>, 1/2)"]
        loops = ["all(<truth> <for>)", "any(<truth> <for>)"] * 3
        return f"({self.pick(leaves, [*logic, *compared, *applied, *loops])})"


def defined_query(rng, pins=0, depth=3):
    """Half of them come with a bound, which is what the rewrites and the choice of a universe look for."""
    bounds = ["vc <= 1", "vc <= 2", "size <= 4", "size >= 3", "rtd >= 2", "uniform(2)", "nctd >= 2"]
    parts = [Grammar(rng, pins, depth).truth(), *rng.sample(bounds, rng.choice([0, 0, 1, 2]))]
    return " and ".join(rng.sample(parts, len(parts)))
