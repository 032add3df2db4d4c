"""A long run of random queries, each answered by cexsearch and by Python itself.

    python benchmarks/campaign.py [--seeds A..B] [--seconds S] [--points N] [--forms TOPIC ...]

Disagreements, crashes, refusals and unsettled searches are shrunk, and printed in groups. Any of them makes the
exit status 1. On 4 points the queries bound the size of the class, so that Python can try every witness.
"""

import argparse
import sys
import textwrap
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "fuzz"))

from comparison import first_fault, report, telling_case
from forms import TOPICS


def seed_range(text):
    first, _, last = text.partition("..")
    return range(int(first), int(last or first) + 1)


def read_options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=seed_range, default="1000..1000000", metavar="A..B")
    parser.add_argument("--seconds", type=float, default=60, help="start no query after this long")
    parser.add_argument("--points", type=int, choices=[1, 2, 3, 4], default=3, help="the most points")
    parser.add_argument(
        "--forms",
        nargs="+",
        choices=TOPICS,
        default=list(TOPICS),
        metavar="TOPIC",
        help=f"use only these, and the plain operators: {', '.join(TOPICS)}",
    )
    parser.add_argument("--steps", type=int, default=2_000_000, help="turns of loops that Python may take")
    parser.add_argument("--timeout", type=float, default=20, help="seconds for one call of cexsearch")
    return parser.parse_args()


def main():
    options = read_options()
    limits = {"steps": options.steps, "timeout": options.timeout}
    deadline = time.monotonic() + options.seconds
    agreed, groups = Counter(), defaultdict(list)
    with suppress(KeyboardInterrupt):
        for seed in options.seeds:
            if time.monotonic() > deadline:
                break
            case = telling_case(seed, most_points=options.points, topics=options.forms)
            fault, n = first_fault(case, **limits)
            if fault:
                print(f"seed {seed}: {fault.kind}: {fault.heading}", file=sys.stderr, flush=True)
                groups[fault.kind, fault.heading].append(f"seed {seed}\n{report(case, fault, n, **limits)}")
            else:
                agreed[n] += 1

    for (kind, heading), reports in sorted(groups.items()):
        print(f"{kind}: {heading} ({len(reports)})")
        for text in sorted(reports, key=len):
            print(textwrap.indent(text, "    "), end="\n\n")
    for n, total in sorted(agreed.items()):
        print(f"{total} agreed on up to {n} points" if n else f"{total} were too slow for Python")
    return 1 if groups else 0


if __name__ == "__main__":
    sys.exit(main())
