"""Time two counts above a million, and compare them with the OEIS. The exit status is 1 unless both match."""

import argparse
import sys

from timing import header, row, time_cexsearch

#: The query, the points, the equivalence, the published count and its source.
COUNTS = [
    ("True", 5, "flips", 1_228_157, "A000616, less one for the empty class"),
    ("intersection_closed and X in H", 5, "nothing", 1_385_552, "A102896"),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="for each count (600)")
    timeout, right = parser.parse_args().timeout, True
    print(header("query", "points", "up to", "count", "wall s", "OEIS", "source"))
    for query, points, up_to, published, source in COUNTS:
        run = time_cexsearch(
            ["enumerate", query, "--points", str(points), "--up-to", up_to, "--count"], timeout
        )
        print(row([f"`{query}`", points, up_to, run.answer or "", run, published, source]), flush=True)
        right &= run.answer == str(published)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
