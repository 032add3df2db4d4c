"""The commands and their flags. Each names its handler as "module:function" in this package."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

import cexsearch

#: The numbers of `Grammar`, each a flag. They are spelt out so that `--help` imports nothing.
GRAMMAR = {
    "atoms": "the most atoms in a formula (4)",
    "constant": "the largest constant (2)",
    "offset": "the largest c in a + c (1)",
    "coefficient": "the largest k in k*a (2)",
    "modulus": "the largest modulus (2)",
    "parameters": "the number of parameters (1)",
    "guards": "the most atoms in a guard on the parameters (1)",
    "concepts": "the most finite concepts beside the family (2)",
}


def parse(words: Sequence[str]) -> Namespace:
    """A command's options may stand anywhere among its other words."""
    main = parser()
    args, left_over = main.parse_known_args(words)
    if not left_over:
        return args
    if words[0] != args.command:
        main.error(f"unrecognized arguments: {' '.join(left_over)}")
    own_parser: ArgumentParser = args.parser
    return own_parser.parse_intermixed_args(words[1:], Namespace(command=args.command))


def parser() -> ArgumentParser:
    main = ArgumentParser(
        "cexsearch",
        description="A counterexample finder for learning theory.",
        epilog='Try: cexsearch find "rtd > vc" --minimize size',
    )
    main.add_argument("--version", action="version", version=f"cexsearch {cexsearch.__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, handler: str, purpose: str, *flags: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(handler=handler, parser=sub)
        for flag in flags:
            _SHARED[flag](sub)
        return sub

    for name, subject, purpose in (
        ("find", "QUERY", "search for a class that satisfies a query"),
        ("refute", "CLAIM", "search for a class on which a claim is false"),
    ):
        sub = command(name, "searching:find", purpose, "kind", "names", "timeout", "jobs", "json")
        sub.add_argument("query", metavar=subject)
        _search_flags(sub)

    sub = command(
        "table",
        "campaigns:table",
        "the optimum for each number of points",
        "names",
        "timeout",
        "jobs",
        "json",
    )
    sub.add_argument("query", metavar="QUERY")
    sub.add_argument("--points", required=True, metavar="A..B")
    sub.add_argument("--labels", metavar="K|A..B", help="classes with so many labels (2); a column for each")
    _partial(sub)
    _objective_flags(sub)
    sub.add_argument(
        "--sweep", action="append", default=[], metavar="NAME=A..B", help="a column for each value of a name"
    )
    sub.add_argument("--out", metavar="FILE.tex|.csv", help="also write the table there")
    sub.add_argument(
        "--save", metavar="DIR", help="keep each cell's result; the same command resumes from there"
    )
    _proof_and_seed(sub)
    _hints(sub)

    sub = command(
        "compare",
        "campaigns:compare",
        "which numbers are at most which",
        "kind",
        "names",
        "timeout",
        "jobs",
        "json",
    )
    sub.add_argument("expressions", nargs="+", metavar="EXPR", help="one alone is compared with the library")
    sub.add_argument("--where", metavar="QUERY", help="only on the classes that satisfy this")
    sub.add_argument("--points", metavar="N|A..B", help="how many points, fewest first (1..5)")
    sub.add_argument("--out", metavar="DIR", help="keep the results and a report; the same command resumes")
    _proof_and_seed(sub)

    sub = command(
        "enumerate",
        "searching:enumerate_classes",
        "list or count the classes that satisfy a query",
        "kind",
        "names",
        "timeout",
        "json",
    )
    sub.add_argument("query", metavar="QUERY")
    sub.add_argument("--points", required=True, metavar="N")
    sub.add_argument(
        "--up-to", choices=("nothing", "renaming", "flips"), default="renaming", help="(renaming)"
    )
    sub.add_argument("--count", action="store_true", help="print only how many there are")

    sub = command(
        "analyze",
        "inspecting:analyze",
        "the values of expressions on a class",
        "class",
        "kind",
        "names",
        "timeout",
        "json",
    )
    sub.add_argument(
        "expressions", nargs="*", metavar="EXPR", help="by default, every value that comes quickly"
    )

    sub = command(
        "convert",
        "converting:convert",
        "write a class to a file or as a LaTeX table, draw it, or state a result in Lean",
        "class",
        "kind",
    )
    sub.add_argument("file", metavar="FILE", help="its extension chooses the format")
    sub.add_argument(
        "--figure",
        choices=("matrix", "graph", "tree"),
        help="for .svg, .tikz and .dot: the matrix, the one-inclusion graph (the default for .dot) or a shattered tree",
    )

    sub = command("verify", "inspecting:verify", "check saved results again", "timeout", "json")
    sub.add_argument("paths", nargs="+", metavar="PATH", help="result files, or folders of them")
    sub.add_argument(
        "--search", action="store_true", help='also run again each search whose "no" has no kept proof'
    )

    sub = command("run", "batches:run", "run a file of questions", "jobs", "json")
    sub.add_argument("file", metavar="FILE.toml")
    sub.add_argument("--out", metavar="DIR", help="where the results go (runs/NAME)")

    sub = command("report", "batches:report", "write one HTML page for a folder of results")
    sub.add_argument("folder", metavar="DIR")
    sub.add_argument("--out", metavar="FILE", help="(DIR/report.html)")

    sub = command(
        "export",
        "searching:export",
        "print a query as a formula for an outside solver",
        "kind",
        "names",
        "timeout",
    )
    sub.add_argument("query", metavar="QUERY")
    sub.add_argument("--points", required=True, metavar="N")
    sub.add_argument("--format", choices=("dimacs", "smt2"), default="dimacs", help="(dimacs)")
    sub.add_argument("--all-witnesses", action="store_true", help="do not break symmetry")
    sub.add_argument(
        "--decode", metavar="FILE", help="instead, check and show the class in a solver's output"
    )

    sub = command(
        "learn",
        "learning:learn",
        "which positive-only learners exist, and how they do",
        "class",
        "timeout",
        "json",
    )
    sub.add_argument("--plot", metavar="FILE", help="draw the error curves")
    sub.add_argument("--seed", type=int, default=0, metavar="N")

    sub = command("properties", "inspecting:properties", "every name, with its definition", "kind", "json")
    sub.add_argument(
        "words", nargs="*", metavar="WORD", help="only those with it in their name, definition or topic"
    )
    return main


def _search_flags(sub: ArgumentParser) -> None:
    sub.add_argument("--points", metavar="N|A..B|any", help="how many points, fewest first (1..6)")
    sub.add_argument("--infinite", action="store_true", help="search infinite classes instead")
    _objective_flags(sub)
    _proof_and_seed(sub)
    _hints(sub)
    sub.add_argument("--expect", choices=("found", "none"), help="exit with status 1 on the other outcome")
    sub.add_argument("--save", metavar="FILE", help="write the result; a long search resumes from beside it")
    grammar = sub.add_argument_group("the grammar of infinite classes")
    for name, purpose in GRAMMAR.items():
        grammar.add_argument(f"--{name}", type=int, metavar="N", help=purpose)
    grammar.add_argument(
        "--sketch",
        metavar="FAMILY",
        help="search the families that fill each `...` of this one; implies --infinite",
    )


def _objective_flags(sub: ArgumentParser) -> None:
    sub.add_argument("--minimize", "--minimise", metavar="EXPR", help="make this least")
    sub.add_argument("--maximize", "--maximise", metavar="EXPR", help="make this greatest")


def _proof_and_seed(sub: ArgumentParser) -> None:
    sub.add_argument("--proof", action="store_true", help='replay an LRAT proof of every "no"')
    sub.add_argument(
        "--no-proof-files", action="store_true", help="of the proofs of saved results, keep only the hashes"
    )
    sub.add_argument("--seed", type=int, default=0, metavar="N")


def _hints(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--group", metavar="GENERATORS", help='try classes with this symmetry first, as in "rotate; reflect"'
    )
    sub.add_argument("--start", metavar="CLASS", help="try to improve on this class first")


def _names(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--define", action="append", default=[], metavar="NAME=EXPR", help="a definition of your own"
    )
    sub.add_argument(
        "--use",
        action="append",
        default=[],
        metavar="FILE.py",
        help="a file of definitions, which is never executed",
    )
    sub.add_argument("--param", action="append", default=[], metavar="NAME=NUMBER")


def _kind(sub: ArgumentParser) -> None:
    sub.add_argument("--labels", type=int, metavar="K", help="classes with the labels 0..K-1 (2)")
    _partial(sub)


def _partial(sub: ArgumentParser) -> None:
    sub.add_argument("--partial", action="store_true", help="classes whose words may be undefined at a point")


def _class(sub: ArgumentParser) -> None:
    sub.add_argument(
        "subject", metavar="CLASS", help='a file, or an expression such as "{{0}, {0, 1}}" or warmuth'
    )
    sub.add_argument("--format", choices=("matrix", "sets", "edges", "masks"), help="how to read the file")


def _jobs(sub: ArgumentParser) -> None:
    sub.add_argument("--jobs", type=int, metavar="N", help="how many workers (one for each core)")
    sub.add_argument("--scheduler", metavar="ADDRESS", help="send the work to this Dask scheduler")


_SHARED: dict[str, Callable[[ArgumentParser], object]] = {
    "kind": _kind,
    "names": _names,
    "class": _class,
    "jobs": _jobs,
    "timeout": lambda sub: sub.add_argument("--timeout", type=float, metavar="SECONDS"),
    "json": lambda sub: sub.add_argument("--json", action="store_true", help="print one JSON object"),
}
