"""Definitions typed from a textbook, beside the built-in names; and the time to encode loops over concepts.

    python benchmarks/typed.py

Each search is a whole process, and each figure the best wall time of three runs.
"""

import gc
import time
from pathlib import Path

from timing import header, row, time_cexsearch, time_python

from cexsearch.encoders.formula import Formula
from cexsearch.language.parse import parse_query
from cexsearch.search.solving import new_setting

USE = ["--use", str(Path(__file__).with_name("textbook.py"))]
RUNS, TIMEOUT = 3, 60

#: A built-in query and its points, with the same question typed in other ways.
SEARCHES = {
    ("vc <= 2 and td_min >= 4", 8): [
        "vc_by_counting <= 2 and td_min_by_pairs >= 4",
        "vc_by_patterns <= 2 and td_min_by_differences >= 4",
        "vc_by_size <= 2 and td_min_by_counting >= 4",
        "vc_by_labels <= 2 and td_min_by_labels >= 4",
        "vc_by_counting <= 2 and rtd_by_subclasses >= 4",
    ],
    ("vc <= 3 and td_min >= 4", 8): ["vc_by_counting <= 3 and td_min_by_pairs >= 4"],
    ("vc <= 3 and td_min >= 5", 12): ["vc_by_counting <= 3 and td_min_by_pairs >= 5"],
    ("ldim <= 3 and td_min >= 4", 9): [
        "ldim_by_given <= 3 and td_min >= 4",
        "ldim_by_filters <= 3 and td_min >= 4",
        "not has_tree(4) and td_min >= 4",
    ],
    ("vc <= 1 and ldim >= 4", 9): ["vc <= 1 and ldim_by_given >= 4"],
    ("nctd > vc", 5): ["nctd_by_maps > vc", "nctd_by_size > vc_by_counting"],
    ("star <= 3 and vc >= 4", 9): ["star_by_flips <= 3 and vc >= 4"],
}
DISJOINT = "len({a, b, c, d}) == 4 and len(a | b | c | d) == len(a) + len(b) + len(c) + len(d)"
LOOPS = [
    (f"not any({DISJOINT} for a in H for b in H for c in H for d in H)", 9),
    ("all(a & b for a in H for b in H)", 10),
    ("all(a == b or len(a ^ b) >= 3 for a in H for b in H)", 10),
    ("all(a | b in H for a in H for b in H)", 10),
]
COMMANDS = [["analyze", "chen_cheng_tang", "queries"], ["find", "queries < ldim", "--points", "5"]]


def search(query, points):
    arguments = ["find", query, "--points", str(points), *USE]
    return min((time_cexsearch(arguments, TIMEOUT) for _ in range(RUNS)), key=lambda run: run.seconds)


def encoding(query, points):
    start, setting = time.perf_counter(), new_setting()
    formula = Formula(setting.facts.simple(parse_query(query), points), points, setting)
    return time.perf_counter() - start, len(formula.c.clauses)


def main():
    print(header("query", "points", "answer", "seconds", "typed / built in"))
    for (query, points), spellings in SEARCHES.items():
        built_in = search(query, points)
        print(row([f"**`{query}`**", points, built_in.answer, built_in, ""]))
        for spelling in spellings:
            typed = search(spelling, points)
            ratio = f"{typed.seconds / built_in.seconds:.1f}"
            print(row([f"`{spelling}`", points, typed.answer, typed, ratio]), flush=True)
    print("\n" + header("loop", "points", "clauses", "seconds to encode"))
    gc.set_threshold(50_000, 5, 5)  # as in a worker
    for query, points in LOOPS:
        seconds, clauses = min(encoding(query, points) for _ in range(RUNS))
        print(row([f"`{query}`", points, f"{clauses:,}", f"{seconds:.2f}"]))
    print("\n" + header("command", "seconds"))
    for words in COMMANDS:
        runs = (time_python(["-m", "cexsearch", *words, *USE], TIMEOUT) for _ in range(RUNS))
        print(row([f"`{' '.join(words)}`", min(runs, key=lambda run: run.seconds)]))


if __name__ == "__main__":
    main()
