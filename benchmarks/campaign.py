"""A differential campaign: random queries, answered in ways that must agree.

    python benchmarks/campaign.py [--seed N] [--seconds S] [--points 3 5]

On 3 points or fewer, the encodings, symmetries, trends and counts are compared with brute force. On any number,
the plain formula is compared with the symmetry breaks, the rewrites, the cubes and the matrix universe, at the
size where witnesses run out. Each disagreement is printed with its query, and makes the exit status 1.
"""

import argparse
import random
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from brute import NUMBERS, all_classes, plain, random_query, value
from grammar import defined_query
from test_encodings import agree, listed, matrix

from cexsearch.check.lrat import covers
from cexsearch.encoders.formula import Formula
from cexsearch.encoders.moves import move_class, simple_moves
from cexsearch.encoders.queries import Encoder
from cexsearch.encoders.symmetry import Invariance
from cexsearch.encoders.trends import trend
from cexsearch.language.parse import parse_query
from cexsearch.search.complete import _split, check_defined
from cexsearch.search.enumeration import batches
from cexsearch.search.narrow import widen
from cexsearch.search.rewrite import cases
from cexsearch.search.simplify import simplify
from cexsearch.search.solving import Solving, fast_lookup

#: A query that takes more CPU seconds than this, or one solve more conflicts, is given up.
PATIENCE, CONFLICTS = 2, 10_000
QUICK = [name for name in NUMBERS if "compression" not in name]


class GivenUp(BaseException):
    pass


def give_up(*_):
    raise GivenUp


def as_matrix():
    return patch("cexsearch.encoders.formula.NARROW_POINTS", 0)


def against_brute_force(text, n, rng):
    query = parse_query(text)
    witnesses = {frozenset(H.masks) for H in all_classes(n) if value(query, H)}
    simple = simplify(query, n, plain)
    for move in filter(Invariance(simple, n).allows, simple_moves(n, True)):
        assert {move_class(masks, move) for masks in witnesses} == witnesses, "symmetry"
    if (direction := trend(simple)) is not None:
        grown = (masks | {h} for masks in witnesses for h in range(1 << n) if direction >= 0)
        shrunk = (masks - {h} for masks in witnesses for h in masks if direction <= 0)
        assert witnesses.issuperset(filter(None, [*grown, *shrunk])), "trend"
    for (U, fix), most in ((listed(n, range(1 << n)), 1 << n), (matrix(n, 3, rng.choice([None, 0])), 3)):
        classes = rng.choices([H for H in all_classes(n) if len(H) <= most], k=25)
        literal = Encoder(U, plain).literal(simple, {})
        agree(U, fix, classes, literal, lambda H: frozenset(H.masks) in witnesses)
    assert sum(batches(query, n, "nothing", True)) == len(witnesses), "count"
    with as_matrix(), patch("cexsearch.search.enumeration.MAX_TABLE_POINTS", 0):
        counted = sum(batches(parse_query(f"({text}) and size <= 2"), n, "nothing", True))
    assert counted == sum(len(masks) <= 2 for masks in witnesses), "count on a matrix"


def against_the_plain_formula(text, n, rng):
    """Most random queries have many witnesses, so ask for ever smaller or larger ones until there is none."""
    check_defined(parse_query(text), n)
    lookup, beyond, bound = fast_lookup(), rng.choice("<>"), "True"

    def solve(solving, cube=()):
        if (answer := solving.solve(cube, CONFLICTS)) is None:
            raise GivenUp
        assert not answer or value(query, widen(solving.witness(), n)), f"wrong witness, with {bound}"
        return answer

    def in_cubes(solving):
        cubes = [
            leaf for i, cube in enumerate(_split(solving, ())) for leaf in _split_again(solving, cube, i)
        ]
        assert covers(cubes), "cubes"
        return any(solve(solving, cube) for cube in cubes)

    asked = []
    while True:
        query = parse_query(f"({text}) and {bound}")
        baseline = Solving(Formula(simplify(query, n, lookup), n, lookup, None))
        if not solve(baseline):
            break
        size = len(baseline.witness())
        asked, bound = [(f"size {beyond}= {size}", True)], f"size {beyond} {size}"

    asked.append((bound, False))
    for bound, expected in asked:
        query = parse_query(f"({text}) and {bound}")
        simple = simplify(query, n, lookup)
        split = cases(simple, n, lookup)
        answers = {
            "patterns": solve(Solving(Formula(simple, n, lookup, "patterns"))),
            "concepts": solve(Solving(Formula(simple, n, lookup, "concepts"))),
            "rewrites": any(solve(Solving(Formula(*case, lookup, None))) for case in split),
            "cubes": any(in_cubes(Solving(Formula(*case, lookup))) for case in split),
        }
        if bound in [f"size {op} {k}" for op in ("<", "<=") for k in range(6)]:
            with as_matrix():
                answers["matrix"] = solve(Solving(Formula(simple, n, lookup)))
        assert set(answers.values()) == {expected}, f"with {bound}, expected {expected}: {answers}"


def _split_again(solving, cube, i):
    """The first cubes are split once more."""
    return _split(solving, cube) if i < 2 else [cube]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--points", type=int, nargs="+", default=[3, 5])
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, give_up)
    tally, spent = Counter(), dict.fromkeys(options.points, 0.0)
    while sum(spent.values()) < options.seconds:
        n, began = min(spent, key=spent.get), time.process_time()
        rng = random.Random(f"{options.seed} {n} {sum(k for (m, _), k in tally.items() if m == n)}")
        pins = min(n, rng.choice([0, 0, 2]))
        if rng.random() < (0.8 if n <= 3 else 0.4):
            text = defined_query(rng, pins, rng.choice([2, 3, 3, 4] if n <= 3 else [2, 3]))
        else:
            text = random_query(rng, pinned=pins > 1, numbers=QUICK)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
            try:
                for compare in [against_brute_force] * (n <= 3) + [against_the_plain_formula]:
                    compare(text, n, rng)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            tally[n, "agreed"] += 1
        except GivenUp:
            tally[n, "given up"] += 1
        except Exception:
            tally[n, "FAILED"] += 1
            print(f"on {n} points: {text}\n{traceback.format_exc(limit=-2)}", flush=True)
        plain.cache_clear()
        spent[n] += time.process_time() - began
    for (n, outcome), k in sorted(tally.items()):
        print(f"{n} points: {k} {outcome}")
    return any(outcome == "FAILED" for _, outcome in tally)


if __name__ == "__main__":
    sys.exit(main())
