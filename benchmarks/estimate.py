"""Estimate what a complete search would cost, by random walks down its tree of cubes (Knuth's method).

    python benchmarks/estimate.py "vc <= 2 and rtd >= 4" 11 --seconds 200

A cube's time counts once for each cube that the walk could have reached in its place. The times are heavy-tailed,
so a short run tends to come out low. The hunt for witnesses, and proofs, are not included.
"""

import argparse
import random
import statistics
import time
from functools import cache

from cexsearch.language.parse import parse_query
from cexsearch.search import schedule
from cexsearch.search.complete import conquer, survey
from cexsearch.search.problem import Problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("query")
    parser.add_argument("points", type=int)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    args = parser.parse_args()
    problem, rng = Problem(parse_query(args.query), args.points).renewed({}), random.Random(0)

    @cache
    def solve(case, cube):
        start = time.process_time()
        outcome = conquer(problem, case, cube, schedule.SLICE if cube else schedule.OPENING, True)
        if outcome.witness:
            raise SystemExit("there is a witness")
        return time.process_time() - start, outcome.cubes

    def walk(case):
        total, weight, cubes = 0.0, 1, [()]
        while cubes:
            weight *= len(cubes)
            seconds, cubes = solve(case, rng.choice(cubes))
            total += weight * seconds
        return total

    walks, cases = [], range(len(survey(problem).cases))
    while len(walks) < 2 or (time.process_time() < args.seconds and len(walks) < 10_000):
        walks.append(sum(map(walk, cases)))
    error = statistics.stdev(walks) / len(walks) ** 0.5
    print(f"{statistics.mean(walks):,.0f} s of CPU, standard error {error:,.0f} s, from {len(walks)} walks")


if __name__ == "__main__":
    main()
