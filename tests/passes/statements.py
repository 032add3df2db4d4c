"""Random statements of the kinds that the rules about traces speak of, and the promise that a bound makes."""

import random
import re
from functools import cache
from itertools import combinations
from math import inf

from brute import plain

from cexsearch.check.evaluate import Evaluator
from cexsearch.language.limits import least_points
from cexsearch.language.parse import parse_query
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.operators import trace
from cexsearch.passes.traces.bound import smallest_witness
from cexsearch.search.solving import new_setting

#: `<kind>` is a hole. `$kind` binds a new variable, which `$` repeats, and which holes may take if they are marked
#: with `+`.
GRAMMAR = {
    "truth": [
        *("not <truth>", "(<truth> and <truth>)", "(<truth> or <truth>)", "iff(<truth>, <truth>)"),
        *("(<truth> if <truth> else <truth>)", "<number> <= <small>", "<number> >= <small>"),
        *("<number> < <number>", "<number> <= <number>", "<number> == <small>", "<point> in <set>"),
        *("<set> in <sets>", "<set> <= <set>", "<set> == <set>", "<sets> <= <sets>", "<point> == <point>"),
        *("len(<set>) > 0", "len(<sets>) > 0", "len({h & $set for h in <sets>}) == 2 ** len($)"),
        "(<point>, <set>) in <pairs>",
        *(
            f"{quantifier}(<truth+> for {loop})"
            for quantifier in ("any", "all")
            for loop in (
                *("$point in <set>", "$point in X", "$set in <sets>", "$set in H", "$set in subsets(<set>)"),
                *("$set in subsets(X, <small>)", "$class in subclasses(H)", "$order in orders(X)"),
                *(
                    "$tuple in maps(range(2), <set>)",
                    "$list in maps(range(2), <sets>)",
                    "$small in range(points)",
                ),
                *(
                    "$colouring in maps(X, range(2))",
                    "$choice in maps(X, H)",
                    "$lesson in maps(H, subsets(X, 1))",
                ),
                *("$function in maps(X, X)", "$pair in <pairs>"),
            )
        ),
    ],
    "number": [
        *("<small>", "size", "points", "len(<set>)", "len(<sets>)", "len(<pairs>)", "(<number> + <number>)"),
        *(
            "(<number> - <number>)",
            "<number> * <number>",
            "min(<number>, <number>)",
            "max(<number>, <number>)",
        ),
        *("<number> / 2", "<number> % 2", "(<number> if <truth> else <number>)", "(<truth>) * 2"),
        *(
            f"{aggregate}((<number+> for {loop} if <truth+>){default})"
            for aggregate, default in (("max", ", default=0"), ("min", ", default=2"), ("sum", ""))
            for loop in ("$point in X", "$set in <sets>", "$set in subsets(X)")
        ),
        *("sum(<truth+> for $point in <set>)", "sum(<truth+> for $set in <sets>)"),
        "max(($ for $small in range(points + 1) if <truth+>), default=0)",
        "max((len($) for $set in subsets(X) if <truth+>), default=0)",
        *(f"{name}(<class>)" for name in ("vc", "ldim", "star", "td", "td_min", "rtd", "eluder", "diameter")),
        *("vc(dual(H))", "diameter(dual(H))", "td_min(dual(H))", "size(dual(H))", "projected(<number>)"),
    ],
    "small": ["0", "1", "1", "2", "2", "3", "3/2"],
    "point": ["0"],
    "set": [
        *(
            "X",
            "X",
            "set()",
            "{<point>}",
            "(<set> & <set>)",
            "(<set> | <set>)",
            "(<set> - <set>)",
            "(<set> ^ <set>)",
        ),
        *("{$ for $point in <set> if <truth+>}", "(<set> if <truth> else <set>)"),
    ],
    "sets": [
        *(
            "H",
            "H",
            "<class>",
            "given(H, <set>, <set>)",
            "{<set+> for $set in <sets>}",
            "{<set+> for $point in X}",
        ),
        *(
            "{$ for $set in <sets> if <truth+>}",
            "(<sets> & <sets>)",
            "(<sets> | <sets>)",
            "(<sets> - <sets>)",
        ),
        *("(<sets> ^ <sets>)", "{<set>, <set>}", "subsets(<set>)", "subsets(X, <small>)"),
    ],
    "class": [
        "H",
        "H",
        "H",
        "flip(H, <set>)",
        "intersections(H)",
        "unions(H)",
        "complement(H)",
        "(H | {<set>})",
    ],
    "pairs": ["{($, <set+>) for $point in X}", "{(<point+>, $) for $set in H}"],
}
LEAVES = {
    "truth": [
        "<point> in <set>",
        "<set> in <sets>",
        "<set> <= <set>",
        "<set> == <set>",
        "<number> <= <number>",
    ],
    "number": ["<small>", "len(<set>)", "len(<sets>)"],
    "sets": ["H", "given(H, <set>, <set>)"],
    "set": ["X", "set()", "{<point>}"],
    "class": ["H"],
    **{kind: GRAMMAR[kind] for kind in ("small", "point", "pairs")},
}
#: What a variable of each kind can be used as.
USES = {
    **{kind: [(kind, "{}")] for kind in ("point", "set", "small")},
    "class": [("class", "{}"), ("sets", "{}")],
    "order": [("truth", "{0}[<point>] < {0}[<point>]"), ("number", "{}[<point>]")],
    "tuple": [("point", "{}[0]"), ("point", "{}[1]")],
    "list": [("set", "{}[0]"), ("set", "{}[1]")],
    "colouring": [("number", "{}[<point>]")],
    "choice": [("set", "{}[<point>]")],
    "lesson": [("set", "{}[<set>]")],
    "function": [("point", "{}[<point>]")],
    "pair": [("point", "{}[0]"), ("set", "{}[1]")],
}
OUTERMOST = [("point", "X"), ("set", "H"), ("set", "H"), ("set", "subsets(X)"), ("set", "subsets(X, 2)")]


def expression(rng, kind, depth, variables=()):
    def can_be_filled(form):
        """A point is seldom named."""
        return "<point>" not in form or has_a_point or rng.random() < 0.1

    has_a_point = any(used == "point" for _, own in variables for used, _ in USES[own])
    known = [form.format(name) for name, own in variables for used, form in USES[own] if used == kind]
    if known and depth > -3 and (kind == "point" or rng.random() < (0.9 if depth <= 0 else 0.45)):
        form = rng.choice(known)
    else:
        form = rng.choice(list(filter(can_be_filled, (GRAMMAR if depth > 0 else LEAVES)[kind])))
    name, inner = f"v{len(variables)}", variables
    if bound := re.search(r"\$(\w+)", form):
        if "for $" in form:
            inner = (*variables, (name, bound[1]))
        else:  # it only stands twice
            name = expression(rng, bound[1], depth - 1, variables)
        form = re.sub(r"\$\w*", lambda _: name, form)

    def filled(hole):
        return expression(rng, hole[1], depth - 1, inner if hole[2] else variables)

    return re.sub(r"<([a-z]+)(\+?)>", filled, form)


def query(rng):
    variables, loops = [], []
    for kind, over in rng.choices(OUTERMOST, k=rng.randint(0, 3)):
        variables.append((f"v{len(variables)}", kind))
        loops.append(f"for {variables[-1][0]} in {over}")
    text = expression(rng, "truth", rng.randint(1, 3 - len(loops) // 2), variables)
    for loop in reversed(loops):
        text = f"{rng.choice(['any', 'all'])}({text} {loop})"
    return rng.choice(
        [text, text, f"not ({text})", f"not ({text})", f"size <= {rng.randint(2, 4)} and ({text})"]
    )


@cache
def classes(n, count):
    """Few concepts and many, sparse and dense."""
    rng = random.Random(n)

    def one():
        chance, size = rng.choice([0.2, 0.5, 0.5, 0.8]), rng.choice([1, 2, 2, 3, 3, 4, 4, 5, 7])
        return ConceptClass(({x for x in range(n) if rng.random() < chance} for _ in range(size)), n)

    return [one() for _ in range(count)]


def bound_of(node):
    return smallest_witness(new_setting().facts, node).points


def assert_the_promise(node, bound, witnesses):
    """In each witness there are that many points, such that the trace on every set that holds them is a witness.
    Gives how many witnesses put that to the test."""
    evaluator, named, tested = Evaluator(plain), least_points(node, 99), 0

    @cache
    def holds(H):
        try:
            return bool(evaluator.value(node, H))
        except InputError:  # nothing is promised where it has no value
            return None

    for H in witnesses:
        if H.points <= max(bound, named) or not holds(H):
            continue
        sets = [frozenset(A) for k in range(1, H.points + 1) for A in combinations(range(H.points), k)]
        broken = [A for A in sets if len(A) >= named and holds(trace(H, A)) is False]
        kept = (K for K in sets if len(K) == max(bound, named))
        assert any(not any(A >= K for A in broken) for K in kept), (node.place.text, bound, H)
        tested += 1
    return tested


def try_a_random_query(seed, witnesses):
    """How many witnesses its bound was tested on."""
    try:
        node = parse_query(query(random.Random(seed)))
    except InputError:
        return 0
    return 0 if (bound := bound_of(node)) == inf else assert_the_promise(node, bound, witnesses)
