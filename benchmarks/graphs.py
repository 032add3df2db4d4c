"""Time `vc` of graphs, read as closed neighbourhoods, beside a baseline script.

    python benchmarks/graphs.py [--baseline SCRIPT] EDGELIST...

The baseline is run as `python SCRIPT EDGELIST`, and prints the value. Each run is a whole process on one
core, start-up and reading included, and the table gives the best of the repeats.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

OURS = """
import sys
from cexsearch.files.classes import load
from cexsearch.measure import measure
print(measure("vc", load(sys.argv[1], format="edges")).value)
"""


def best_run(arguments: list[str], repeats: int) -> tuple[str, float, float]:
    """The output, wall seconds and CPU seconds of the quickest run."""
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, text=True, check=False)
        output = "failed" if done.returncode else done.stdout.strip()
        runs.append((output, time.perf_counter() - wall, sum(os.times()[2:4]) - cpu))
    return min(runs, key=lambda run: run[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graphs", nargs="+", metavar="EDGELIST")
    parser.add_argument("--baseline", metavar="SCRIPT")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| graph | vc | wall s | CPU s | baseline's vc | wall s | CPU s | ratio of CPU times |")
    print("| --- " * 8 + "|")
    for graph in options.graphs:
        value, wall, cpu = best_run(["-c", OURS, graph], options.repeats)
        cells = [Path(graph).name.partition(".")[0], value, f"{wall:.2f}", f"{cpu:.2f}", "", "", "", ""]
        if options.baseline:
            theirs, wall, their_cpu = best_run([options.baseline, graph], options.repeats)
            ratio = f"{their_cpu / cpu:.1f}" if theirs == value != "failed" else ""
            cells[4:] = theirs, f"{wall:.2f}", f"{their_cpu:.2f}", ratio
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
