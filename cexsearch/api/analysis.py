"""`analyze`: values on a given class."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any

from cexsearch.api import options
from cexsearch.api.names import Definitions, Files, Names
from cexsearch.infinite import trust
from cexsearch.language.costs import check_class
from cexsearch.language.entries import Entry, entries
from cexsearch.language.parse import parse, parse_class
from cexsearch.language.tree import Const, Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Interrupted, Undecided
from cexsearch.model.family import FAMILY_NAMES, Family
from cexsearch.model.results import Analysis
from cexsearch.search import tasks
from cexsearch.workers.crew import Crew

#: With no expressions given: the seconds that one name may take, and all of them together.
QUICKLY, QUICKLY_ON_FAMILIES, ALL_QUICKLY = 1.0, 4.0, 10.0
#: The names that come first then.
FIRST = ("points", "size", "vc")


def class_of(
    subject: Any, format: str | None = None, names: Names | None = None, crew: Crew | None = None
) -> ConceptClass | Family:
    """A class, from itself, a file, a class expression, a 0/1 array or a list of sets."""
    if isinstance(subject, ConceptClass | Family):
        return subject
    if hasattr(subject, "__array__"):
        from cexsearch.files.arrays import from_numpy

        return from_numpy(subject)
    if not isinstance(subject, str | os.PathLike):
        return ConceptClass(subject)
    if (
        not isinstance(subject, str)
        or format
        or os.path.isfile(subject)
        or re.fullmatch(r"[^{}()]*[./][^{}()]*", subject)
    ):
        from cexsearch.files.classes import load

        return load(subject, format)
    names = names or Names(None, None)
    node = parse_class(subject, names.context)
    if isinstance(node, Const):
        return node.value  # type: ignore[no-any-return]
    with nullcontext(crew) if crew else Crew(1, 60, names.answer) as builder:
        try:
            return builder.call(tasks.values.build, node)  # type: ignore[no-any-return]
        except Undecided as why:
            raise Undecided(f"the class could not be built: {why}") from None


def analyze(
    subject: Any,
    *expressions: str,
    format: str | None = None,
    timeout: float | None = None,
    params: Mapping[str, Any] | None = None,
    define: Definitions | None = None,
    use: Files | None = None,
    progress: Callable[[str], None] | None = None,
) -> Analysis:
    """The value of each expression on a class, with its reason. With none: every value that comes quickly."""
    names, doing = Names(define, params, use=use), [""]
    with Crew(1, options.seconds(timeout), names.answer, progress and (lambda: progress(doing[0]))) as crew:
        H = class_of(subject, format, names, crew)
        nodes = {text: parse(text, names.context) for text in expressions or _every_name(H)}
        for node in nodes.values():
            check_class(node, H)
        analysis = Analysis(H, dict.fromkeys(expressions))
        asked = dict(nodes)
        try:
            while nodes:
                _go_on(analysis, nodes, crew, doing, hurry=not expressions)
        except Undecided as why:
            analysis.cause = str(why)
        except KeyboardInterrupt:
            analysis.cause = "interrupted"
            raise Interrupted(analysis) from None
        finally:
            analysis.left_out += [] if expressions else nodes
            decided = [asked[text] for text, value in analysis.values.items() if value is not None]
            of_families = trust.asked_of_families(decided, unknown_is_family=isinstance(H, Family))
            analysis.rests_on = trust.rests_on(of_families)
    return analysis


def _every_name(H: ConceptClass | Family) -> list[str]:
    plain = [entry for entry in entries() if not entry.parameters]
    if isinstance(H, Family):
        return [entry.name for entry in plain if entry.name in FAMILY_NAMES]

    def rank(entry: Entry) -> tuple[bool, bool]:
        """Those that search for a map are the slowest."""
        return entry.name not in FIRST, "maps" in entry.written.words

    return [entry.name for entry in sorted(plain, key=rank)]


def _go_on(analysis: Analysis, nodes: dict[str, Node], crew: Crew, doing: list[str], hurry: bool) -> None:
    """Evaluate nodes and take them off, until none is left, or in a hurry one takes too long."""
    H = analysis.subject
    limit = QUICKLY if isinstance(H, ConceptClass) else QUICKLY_ON_FAMILIES
    crew.start(None, tasks.values.values, H, nodes)
    since = None
    while True:
        doing[0] = next(iter(nodes), "")
        if event := crew.next():
            if event.last:
                return
            since = crew.elapsed
            if event.value:
                _record(analysis, event.value, hurry)
                del nodes[event.value[0]]
        elif (
            hurry
            and nodes
            and since
            and crew.elapsed - since > limit * (1 if since < ALL_QUICKLY * limit else 0.2)
        ):
            crew.cancel()
            analysis.left_out.append(doing[0])
            del nodes[doing[0]]
            return


def _record(analysis: Analysis, item: Any, hurry: bool) -> None:
    label, value, reason, certificate, unchecked = item
    if value is None and hurry and isinstance(analysis.subject, ConceptClass):
        analysis.left_out.append(label)
        return
    analysis.values[label] = value
    if reason:
        analysis.reasons[label], analysis.certificates[label] = reason, certificate
    if unchecked:
        analysis.unchecked.append(label)
