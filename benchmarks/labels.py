"""Classes of words: some questions by built-in names, and by typed definitions.

    python benchmarks/labels.py

Each search is a whole process, and each figure the best wall time of three runs.
"""

from pathlib import Path

from timing import header, row, time_cexsearch

USE = ["--use", str(Path(__file__).with_name("multiclass.py"))]
RUNS, TIMEOUT = 3, 60

SEARCHES = [
    ("natarajan < ds", "--labels 3 --minimize size"),
    ("natarajan <= 1 and ds >= 3", "--points 3 --labels 6"),
    ("natarajan <= 1 and pseudo_cube", "--points 3 --labels 6"),
    ("natarajan_by_words <= 1 and pseudo_cube", "--points 3 --labels 6"),
    ("natarajan_by_maps <= 1 and pseudo_cube", "--points 3 --labels 6"),
    ("natarajan <= 1 and ds >= 3", "--points 3 --labels 7"),
    ("disambiguation_vc > vc", "--partial --minimize size"),
    ("natarajan <= 1", "--points 2 --labels 8 --maximize size"),
    ("natarajan_by_words <= 1", "--points 2 --labels 8 --maximize size"),
    ("natarajan <= 1", "--points 2 --labels 9 --maximize size"),
    ("ldim <= 1 and natarajan < ds", "--points 3 --labels 4"),
    ("ldim_by_parts <= 1 and natarajan < ds", "--points 3 --labels 4"),
]


def main():
    print(header("query", "options", "answer", "seconds"))
    for query, options in SEARCHES:
        runs = (time_cexsearch(["find", query, *options.split(), *USE], TIMEOUT) for _ in range(RUNS))
        best = min(runs, key=lambda run: run.seconds)
        print(row([f"`{query}`", f"`{options}`", best.answer, best]), flush=True)


if __name__ == "__main__":
    main()
