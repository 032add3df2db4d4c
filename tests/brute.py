"""Brute force over small classes, and random queries to compare with it."""

import random
from functools import cache
from itertools import permutations

from cexsearch.check.evaluate import Evaluator, evaluate
from cexsearch.check.plain import plain as plain_finding
from cexsearch.language.context import Context
from cexsearch.language.entries import entries, entry
from cexsearch.language.operators.calls import Call
from cexsearch.language.parse import parse
from cexsearch.language.types import BOOL, NUMBER
from cexsearch.language.values import Concepts
from cexsearch.model.classes import ConceptClass, points_of
from cexsearch.solve.sat import model_of


@cache
def all_classes(n):
    return [ConceptClass.from_masks(points_of(word), n) for word in range(1, 1 << (1 << n))]


@cache
def tables(n, flips):
    renamed = [[sum(1 << p[x] for x in points_of(h)) for h in range(1 << n)] for p in permutations(range(n))]
    return [[h ^ f for h in table] for table in renamed for f in range(1 << n if flips else 1)]


def orbit(H, flips=False):
    """As words, with bit h for the concept h."""
    return {sum(1 << table[h] for h in H.masks) for table in tables(H.points, flips)}


@cache
def up_to_renaming(n):
    """One class of each kind, with the number of its kind."""
    met, found = set(), {}
    for word in range(1, 1 << (1 << n)):
        if word not in met:
            H = ConceptClass.from_masks(points_of(word), n)
            met |= (words := orbit(H))
            found[H] = len(words)
    return found


def random_class(rng, n, most=None):
    size = rng.randint(1, min(most or 1 << n, 1 << n))
    return ConceptClass.from_masks(rng.sample(range(1 << n), size), n)


@cache
def plain(name, H, args=()):
    """The finding of a name's plain evaluator, or None if it has only its text."""
    return plain_finding(name, H, args, model_of)


@cache
def value_of(name, H, args=()):
    """By the plain evaluator if there is one, and else by the text."""
    return called(Evaluator(plain), entry(name, len(args)), H, args)


def call_of(definition):
    """The definition, applied to H and to its own parameters."""
    return Call(*definition.variables, label=definition)


def called(evaluator, definition, H, args=()):
    return evaluator.call(call_of(definition), Concepts.of(H), *args)


def value(node, H):
    return evaluate(node, H, plain)


def parsed(text, define=None):
    return parse(text, Context(define))


def truths(node, classes):
    """The value on each class, with every loop run."""
    evaluator = Evaluator(plain)
    return {H: evaluator.value(node, H) for H in classes}


def samples(count, n, most=None):
    rng = random.Random(n)
    return [random_class(rng, n, most) for _ in range(count)]


NUMBERS = [each.name for each in entries() if each.type == NUMBER and not each.parameters]
TRUTHS = [
    *(each.name for each in entries() if each.type == BOOL and not each.parameters),
    *("fes(1)", "fes(2)", "des(1/2)", "des(1/3)", "des(0.6)", "ues(1/2, 2)", "ues(2/3, 3)", "ues(1/2, 3)"),
    *("uniform(1)", "uniform(2)", "uniform(vc)", "fes(vc)", "des(1/(vc + 1))", "X in H", "{} in H"),
    "all(a | b in H for a in H for b in H if a & b)",
    "all(len(a ^ b) != 1 for a in H for b in H)",
    "all(a ^ b ^ c in H for a in H for b in H for c in H)",
    "any(all(x in h for h in H) for x in X)",
    "all(2 * sum(x in h for h in H) <= size for x in X)",
    "any(shatters(A) and A in H for A in subsets(X, 2))",
    "all(A in H for h in H for A in subsets(h))",
    "H == complement(H)",
    "H <= unions(intersections(H)) - {X}",
    "any(len({h & A for h in H}) == 3 for A in subsets(X, vc))",
    "all(x == y or any((x in h) != (y in h) for h in H) for x in X for y in X)",
    "any(flip(H, {x}) == H for x in X)",
    "within(subsets(X, 1) | {{}})",
]
OWN_NUMBERS = [
    "max(len(h) for h in H)",
    "min(len(a - b) + len(b) for a in H for b in H)",
    "sum(len(h) for h in H)",
    "len({x for x in X if any(x in h for h in H)})",
    "max(td_min(trace(H, A)) for A in subsets(X) if len(A) > 0)",
    "sum(comb(points, i) for i in range(vc + 1))",
    "min(sum(h ^ {x} in H for x in X) for h in H)",
    "max(vc({g for g in H if g <= h}) for h in H)",
    "(vc if ample else size)",
    "sum(1 for h in dual(H) if len(h) == 1)",
    "len(H ^ complement(H))",
]
OPERANDS = ["dual(H)", "complement(H)", "intersections(H)", "unions(H)", "trace(H, X)", "H | {{}}"]
#: These need two points, and pin them.
PINNED = [
    *("shatters({0})", "shatters({0, 1})", "shatters_tree([1, [0, None, None], None])", "{0} in H"),
    *("contains({{0}, {1}})", "within({{}, {0}, {1}, {0, 1}})", "contains({{1}})", "any(0 in h for h in H)"),
    *("vc(trace(H, {0, 1})) == 1", "antichain(flip(H, {1}))", "shatters(dual(H), {0})", "H <= flip(H, {0})"),
    *("any(h in H for h in trace(H, {1}))", "any(x in h for x in X for h in dual(H) if len(h) == 1)"),
]


def random_number(rng, depth=1, numbers=NUMBERS):
    kind = rng.random()
    if kind < 0.6 or not depth:
        return rng.choice(numbers)
    if kind < 0.7:
        return rng.choice(OWN_NUMBERS)
    if kind < 0.8:
        return (
            f"{rng.choice([name for name in numbers if 'compression' not in name])}({rng.choice(OPERANDS)})"
        )
    a, b = random_number(rng, depth - 1, numbers), random_number(rng, depth - 1, numbers)
    whole = "size" if "exterior_mass" in b else b
    forms = [f"({a} + {b})", f"({a} - {b})", f"{a} * {b}", f"2 * {a}", f"{a} / 2", f"({a} + 1)", f"(3 - {a})"]
    forms += [f"min({a}, {b})", f"max({a}, 2)", f"2 ** {whole}", f"({a} % 2)", f"({a} // ({b} + 1))"]
    return rng.choice([*forms, f"abs({a} - 2)", f"comb({whole}, 2)", f"{a} ** 2"])


def random_query(rng, depth=2, pinned=False, numbers=NUMBERS):
    kind = rng.random()
    if depth and kind < 0.75:
        a, b = (random_query(rng, depth - 1, pinned, numbers) for _ in range(2))
        return rng.choice(
            [*[f"({a} and {b})"] * 5, f"({a} or {b})", f"(not implies({a}, {b}))", f"iff({a}, {b})"]
        )
    if pinned and rng.random() < 0.4:
        return rng.choice(["", "not "]) + rng.choice(PINNED)
    if rng.random() < 0.3:
        return rng.choice(["", "not "]) + rng.choice(TRUTHS)
    right = (
        random_number(rng, 1, numbers)
        if rng.random() < 0.5
        else rng.choice(["0", "1", "1", "2", "2", "3", "1/2"])
    )
    return f"{random_number(rng, 1, numbers)} {rng.choice(['<', '<=', '==', '!=', '>', '>='])} {right}"


def queries(seed, count, **choices):
    rng = random.Random(seed)
    return [random_query(rng, **choices) for _ in range(count)]
