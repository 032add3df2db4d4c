"""One result as a part of a page. All text is escaped."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from html import escape

from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass
from cexsearch.show import drawings, forks, latex, notebook, runs, text
from cexsearch.show.figures import as_svg
from cexsearch.show.scenes import Scene

#: A witness this small gets a deepest shattered tree, whether or not its query asks for one.
TREE_POINTS, TREE_SIZE = 10, 64


def badges(result: Result) -> str:
    marks: list[tuple[str, str]] = [(result.status, result.status)]
    if shortfall := runs.shortfall(result):
        marks.append(("unknown", shortfall))
    if disappointment := runs.disappointment(result):
        marks.append(("bad", disappointment))
    return " ".join(f'<span class="badge {kind}">{escape(words)}</span>' for kind, words in marks)


def card(result: Result, title: str, anchor: str, file: str) -> str:
    headline = text.headline(result).partition(": ")[2]
    asked = [f"refute {result.claim}" if result.claim else f"find {result.query}"]
    asked += [f"{result.objective.sense} {result.objective.expression}"] if result.objective else []
    asked += [] if result.kind.is_binary else [f"  among {result.kind}"]
    asked += [f"  where {name} = {value}" for name, value in (result.params | result.definitions).items()]
    lines = [headline, *text.facts(result), *result.notes]
    made = [file, f"{result.seconds:g} s", f"seed {result.seed}", result.date]
    made += [f"{name} {version}" for name, version in result.versions.items()]
    parts = [
        f"<h3>{escape(title)} {badges(result)}</h3>",
        '<pre class="query">' + escape("\n".join(asked)) + "</pre>",
        f"<p>{'<br>'.join(map(escape, lines))}</p>",
        *(_witness(result, result.witness) if result.witness else ()),
        f'<p class="soft"><small>{escape(" · ".join(filter(None, made)))}</small></p>',
    ]
    return f'<article id="{anchor}">{"".join(parts)}</article>'


def _witness(result: Result, H: FiniteClass | Family) -> Iterator[str]:
    if isinstance(H, Family):
        figures = [("The family, and its first concepts", notebook.matrix(H))]
    else:
        figures = [
            ("Matrix", notebook.matrix(H)),
            ("One-inclusion graph", _drawn(partial(drawings.graph, H))),
        ]
        figures += _trees(result, H)
    drawn = (
        f"<figure><figcaption>{escape(what)}</figcaption><div>{how}</div></figure>" for what, how in figures
    )
    yield f'<div class="figures">{"".join(drawn)}</div>'
    values = notebook.choices_block(result.choices) + notebook.value_table(result.values, result.reasons)
    yield f'<div class="values wide">{notebook.structure_block(H, result.structure)}{values}</div>'
    with suppress(InputError):  # too large for a table
        source = latex.table(H) if isinstance(H, FiniteClass) else rf"\texttt{{{latex.escape(str(H))}}}"
        code = f'<pre class="latex">{escape(source)}</pre>'
        yield f"<details><summary>LaTeX (one click on it selects it all)</summary>{code}</details>"


def _drawn(scene: Callable[[], Scene]) -> str:
    try:
        return as_svg(scene())
    except InputError as why:
        return f'<p class="soft">Not drawn: {escape(str(why))}.</p>'


def _trees(result: Result, H: FiniteClass) -> list[tuple[str, str]]:
    trees = [
        (f"The tree of {label}", _drawn(partial(drawings.tree, H, forks.of_tree(part["tree"]))))
        for label, part in result.certificates.items()
        if isinstance(H, ConceptClass) and isinstance(part, dict) and part.get("tree") and "leaves" in part
    ]
    if not trees and H.points <= TREE_POINTS and 1 < len(H) <= TREE_SIZE:
        return [("A deepest shattered tree", _drawn(partial(drawings.deepest_tree, H)))]
    return trees
