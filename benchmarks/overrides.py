"""Each hand-written encoding against the entry's own text. One that gains nothing should go.

    python benchmarks/overrides.py [NAME ...]

The figures are CPU seconds to encode and solve, in this process. `>` marks a search that was cut off.
"""

import signal
import sys
import time

from timing import header, row

from cexsearch.encoders.formula import Formula
from cexsearch.encoders.setting import Setting
from cexsearch.language.parse import parse_query
from cexsearch.passes.cases import cases
from cexsearch.search.solving import TO_REFUTE, Solving, new_setting
from cexsearch.tuned import OVERRIDES

LIMIT, CONFLICTS = 5, 500
QUESTIONS = {
    "vc": ("dual_vc <= 1 and vc >= 4", 8),
    "closure_vc": ("closure_vc <= 2 and td_min >= 3", 8),
    "ldim": ("ldim <= 3 and td_min >= 4", 9),
    "threshold": ("threshold <= 2 and vc >= 3", 8),
    "star": ("star <= 3 and vc >= 4", 9),
    "hollow_star": ("hollow_star >= 5 and vc <= 1", 8),
    "eluder": ("eluder <= 3 and vc >= 4", 8),
    "threshold_from_empty": ("threshold_from_empty <= 3 and vc >= 4", 7),
    "path_dimension": ("path_dimension <= 3 and vc >= 4", 7),
    "order_vc_min": ("order_vc_min >= 3 and vc <= 2", 6),
    "antipodal_vc": ("dual_antipodal_vc <= 2 and vc >= 4", 6),
    "radon_number": ("radon_number <= 3 and hollow_star >= 4", 5),
    "td": ("td <= 2 and vc >= 3", 8),
    "td_min": ("vc <= 2 and td_min >= 4", 8),
    "antichain_td": ("antichain_td <= 1 and size >= 11", 5),
    "repetition_free_rtd": ("repetition_free_rtd <= 2 and size >= 17", 5),
    "unlabeled_compression": ("unlabeled_compression <= 3 and vc >= 4", 5),
    "labeled_compression": ("labeled_compression <= 1 and size >= 14", 6),
    "proper_labeled_compression": ("proper_labeled_compression <= 1 and size >= 12", 5),
    "proper_unlabeled_compression": ("proper_unlabeled_compression <= 2 and size >= 17", 5),
    "stable_labeled_compression": ("stable_labeled_compression <= 2 and vc >= 5", 5),
    "stable_unlabeled_compression": ("stable_unlabeled_compression <= 3 and vc >= 4", 5),
    "proper_stable_labeled_compression": ("proper_stable_labeled_compression <= 2 and vc >= 5", 5),
    "proper_stable_unlabeled_compression": ("proper_stable_unlabeled_compression <= 3 and vc >= 4", 5),
    "order_compression": ("order_compression <= 3 and vc >= 4", 5),
    "proper_order_compression": ("proper_order_compression <= 3 and vc >= 4", 5),
    "partial_equivalence_queries": ("partial_equivalence_queries >= 4 and vc <= 2", 5),
    "worst_order_mistakes": ("worst_order_mistakes >= 4 and vc <= 2", 5),
    "best_order_mistakes": ("best_order_mistakes <= 2 and ldim >= 4", 5),
    "reported_mistakes": ("reported_mistakes <= 3 and ldim >= 4", 5),
    "dual_ldim": ("dual_ldim <= 1 and td_min >= 3", 7),
    "min_degree": ("min_degree >= 3 and vc <= 2", 7),
    "max_degree": ("max_degree <= 1 and vc >= 5", 9),
    "automorphisms": ("automorphisms == 3", 5),
    "automorphisms_with_flips": ("automorphisms_with_flips == 5", 4),
    "corners": ("vc <= 2 and ample and corners == 0", 6),
    "ample": ("vc <= 2 and ample and size >= 20", 7),
    "maximum": ("vc <= 2 and maximum and td_min >= 2", 7),
    "maximal": ("vc <= 2 and maximal and size <= 20", 6),
    "ees": ("ees and vc <= 2 and td_min >= 3", 8),
    "fes": ("fes(2) and not fes(3)", 8),
    "des": ("des(1/2) and not fes(1)", 9),
    "ues": ("des(1/2) and not ues(1/2, 2)", 6),
    "exterior_mass": ("exterior_mass == 2/5", 6),
}


def stop(*_):
    raise TimeoutError


def seconds(query, points, overrides):
    start, setting = time.process_time(), Setting(new_setting().evaluator, overrides)
    signal.setitimer(signal.ITIMER_VIRTUAL, LIMIT)
    try:
        for case in cases(setting.facts, setting.facts.simple(parse_query(query), points), points):
            solving = Solving(Formula(*case, setting), TO_REFUTE)
            while (found := solving.solve((), CONFLICTS)) is None:  # the timer rings only between slices
                pass
            if found:
                break
    except TimeoutError:
        return f"> {LIMIT}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return f"{time.process_time() - start:.2f}"


def main():
    signal.signal(signal.SIGVTALRM, stop)
    sys.setrecursionlimit(20_000)
    print(header("name", "query", "points", "by hand", "from the text"))
    for name in sys.argv[1:] or OVERRIDES:
        query, points = QUESTIONS[name]
        others = {other: override for other, override in OVERRIDES.items() if other != name}
        times = [seconds(query, points, overrides) for overrides in (OVERRIDES, others)]
        print(row([f"`{name}`", f"`{query}`", points, *times]), flush=True)


if __name__ == "__main__":
    main()
