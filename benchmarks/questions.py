"""The benchmark questions, each as a query and as a call of a model in plain.py."""

from dataclasses import dataclass
from math import comb


@dataclass(frozen=True)
class Question:
    name: str
    #: A format string, filled in with the numbers.
    query: str
    model: str
    #: The number of points, and then the numbers of the query and of the model. Easiest first.
    sizes: list[tuple[int, ...]]
    #: The size, if any, at which the yardstick script's model of the same name is timed too.
    yardstick: tuple[int, ...] | None = None
    count: bool = False

    def text(self, size: tuple[int, ...]) -> str:
        return self.query.format(*size[1:])

    def command(self, size: tuple[int, ...]) -> list[str]:
        """The arguments of `cexsearch`."""
        words = [self.text(size), "--points", str(size[0])]
        return ["enumerate", *words, "--up-to", "nothing", "--count"] if self.count else ["find", *words]


TEACHING = "vc <= {} and td_min >= {}"
COMPRESSION = "vc <= {} and unlabeled_compression > {}"

QUESTIONS = [
    Question("teaching", TEACHING, "teaching", [(n, 2, 4) for n in (7, 8, 9)], yardstick=(9, 2, 4)),
    Question("teaching-found", TEACHING, "teaching", [(n, 3, 4) for n in (7, 8)]),
    Question(
        "littlestone-teaching",
        "ldim <= {} and td_min >= {}",
        "littlestone_teaching",
        [(n, 3, 4) for n in (9, 10)],
    ),
    Question(
        "littlestone-depth", "vc <= {} and ldim >= {}", "littlestone_depth", [(n, 1, 4) for n in (7, 8, 9)]
    ),
    Question(
        "separability", "ues(1/{0}, {0}) and not fes({1})", "separability", [(n, 3, 2) for n in (8, 9, 10)]
    ),
    Question("compression", COMPRESSION, "compression", [(n, 1, 1) for n in (5, 6, 7)]),
    Question("compression-found", COMPRESSION, "compression", [(5, 2, 2)]),
    Question("corners", "vc <= {} and ample and corners == 0", "corners", [(6, 3), (7, 3)], yardstick=(7, 3)),
    Question(
        "uniform",
        "vc <= 2 and uniform(3) and size >= {1}",
        "uniform",
        [(n, 2, comb(n - 1, 2) + 2) for n in (7, 8)],
        yardstick=(8, 2, 23),
    ),
    Question(
        "frankl",
        "size >= {} and all(a | b in H for a in H for b in H)"
        " and all(2 * sum(x in h for h in H) < size for x in X)",
        "frankl",
        [(6, 2)],
    ),
    Question("sperner", "antichain and size >= {}", "sperner", [(n, comb(n, n // 2) + 1) for n in (7, 9)]),
    Question(
        "code", "all(a == b or len(a ^ b) >= {} for a in H for b in H) and size >= {}", "code", [(8, 3, 20)]
    ),
    Question("closure-systems", "intersection_closed and X in H", "closure_systems", [(4,)], count=True),
]
