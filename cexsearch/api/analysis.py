"""`analyze`: values on a given class."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import nullcontext
from typing import Any

from cexsearch.api import options
from cexsearch.api.names import Definitions, Files, Names
from cexsearch.infinite import trust
from cexsearch.language.costs import check_class
from cexsearch.language.entries import entries
from cexsearch.language.parse import parse, parse_class
from cexsearch.language.tree import Const, Node
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError, Interrupted, Undecided
from cexsearch.model.family import FAMILY_NAMES, Family
from cexsearch.model.results import Analysis
from cexsearch.model.structure import structure_of
from cexsearch.model.words import FiniteClass, WordClass, as_kind, class_of_members, kind_of, kind_of_class
from cexsearch.search import tasks
from cexsearch.workers.crew import Crew

#: With no expressions given: the seconds after which no slow name is tried again.
ALL_QUICKLY = 4.0
#: The topics of the best-known names, which go before their many variants.
MAIN_TOPICS = ("shattering", "teaching", "compression", "graph", "structure", "separability", "words")
#: The seconds of processor time that a name has in its first round, and in later ones: of those topics, and any other.
MAIN_LIMITS, OTHER_LIMITS = (0.25, 1.0), (0.015, 0.1, 0.6)
#: The workers among which the names are dealt out.
SURVEYORS = 2
#: On a family: the seconds that one name may take.
QUICKLY_ON_FAMILIES = 4.0
#: The names that come first then.
FIRST = ("points", "size", "vc")


def class_of(
    subject: Any,
    format: str | None = None,
    names: Names | None = None,
    crew: Crew | None = None,
    *,
    labels: int | None = None,
    partial: bool = False,
) -> FiniteClass | Family:
    """A class, from itself, a file, a class expression, an array, or a list of sets or of words.

    Without `labels` and `partial` it is binary, unless it is plainly of another kind. `names` is then for its kind.
    """
    names, kind = names or Names(None, None), kind_of(labels, partial)
    names.context.kind = kind
    H = _as_given(subject, format, names, crew, is_named=labels is not None or partial)
    if isinstance(H, Family):
        if not kind.is_binary:
            raise InputError("an infinite class is binary and total; leave out `labels` and `partial`")
        return H
    if labels is None and partial and isinstance(H, WordClass):
        kind = kind._replace(labels=H.labels)
    H = as_kind(H, kind if labels is not None or partial else None)
    names.context.kind = kind_of_class(H)
    return H


def binary_class_of(
    subject: Any, format: str | None = None, crew: Crew | None = None
) -> ConceptClass | Family:
    if isinstance(H := class_of(subject, format, crew=crew), WordClass):
        raise InputError(f"this is only for binary classes, and not for {H.kind}")
    return H


def _as_given(
    subject: Any, format: str | None, names: Names, crew: Crew | None, is_named: bool
) -> FiniteClass | Family:
    """`is_named` says whether the caller has named the kind that the names are for."""
    kind = names.context.kind
    if isinstance(subject, FiniteClass | Family):
        return subject
    if hasattr(subject, "__array__"):
        from cexsearch.files.arrays import from_numpy

        return from_numpy(subject, *kind.options)
    if not isinstance(subject, str | os.PathLike):
        rows = list(subject) if is_named and isinstance(subject, Iterable) else []
        if rows and not any(isinstance(row, Set) for row in rows):
            return WordClass(rows, *kind)
        return class_of_members(rows or subject)
    if (
        not isinstance(subject, str)
        or format
        or os.path.isfile(subject)
        or re.fullmatch(r"[^{}()]*[./][^{}()]*", subject)
    ):
        from cexsearch.files.classes import load

        return load(subject, format, *kind.options)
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
    labels: int | None = None,
    partial: bool = False,
    timeout: float | None = None,
    params: Mapping[str, Any] | None = None,
    define: Definitions | None = None,
    use: Files | None = None,
    progress: Callable[[str], None] | None = None,
) -> Analysis:
    """The value of each expression on a class, with its reason. With none: every value that comes quickly."""
    names, doing = Names(define, params, use=use), [""]
    with Crew(1, options.seconds(timeout), names.answer, progress and (lambda: progress(doing[0]))) as crew:
        H = class_of(subject, format, names, crew, labels=labels, partial=partial)
        library = [] if expressions else _every_name(H, names)
        is_a_survey = bool(library) and isinstance(H, FiniteClass)
        asked = {} if is_a_survey else {text: parse(text, names.context) for text in expressions or library}
        for node in asked.values():
            check_class(node, H)
        analysis, nodes = Analysis(H, dict.fromkeys(expressions)), dict(asked)
        try:
            analysis.structure = structure_of(H)
            if is_a_survey:
                _survey(analysis, library, crew, doing)
            while nodes:
                _go_on(analysis, nodes, crew, doing, hurry=not expressions)
        except Undecided as why:
            analysis.cause = str(why)
        except KeyboardInterrupt:
            analysis.cause = "interrupted"
            raise Interrupted(analysis) from None
        finally:
            analysis.left_out = [name for name in library if name not in analysis.values]
            in_order = (text for text in expressions or library if text in analysis.values)
            analysis.values = {text: analysis.values[text] for text in in_order}
            decided = [node for text, node in asked.items() if analysis.values.get(text) is not None]
            of_families = trust.asked_of_families(decided, unknown_is_family=isinstance(H, Family))
            analysis.rests_on = trust.rests_on(of_families)
    return analysis


def _every_name(H: FiniteClass | Family, names: Names) -> list[str]:
    """Those of the library that take no parameters, and that the user has not given another meaning."""
    taken = {*names.context.definitions, *names.context.params}
    plain = [
        entry.name
        for entry in entries(names.context.kind)
        if not entry.parameters and entry.name not in taken
    ]
    if isinstance(H, Family):
        return [name for name in plain if name in FAMILY_NAMES]
    return sorted(plain, key=lambda name: name not in FIRST)


def _survey(analysis: Analysis, library: list[str], crew: Crew, doing: list[str]) -> None:
    """Every name has its first round. The main ones have each of their rounds before the others do."""
    H = analysis.subject
    assert isinstance(H, FiniteClass)
    of_main_topics = {entry.name for entry in entries(kind_of_class(H)) if entry.topic in MAIN_TOPICS}
    for worker in range(SURVEYORS):
        share = library[worker::SURVEYORS]
        main = [name for name in share if name in of_main_topics]
        others = [name for name in share if name not in of_main_topics]
        first = [(MAIN_LIMITS[0], main), (OTHER_LIMITS[0], others)]
        later = [(limit, main) for limit in MAIN_LIMITS[1:]] + [(limit, others) for limit in OTHER_LIMITS[1:]]
        crew.start(None, tasks.values.quick_values, H, first, later, ALL_QUICKLY)
    while crew.running:
        doing[0] = f"{len(analysis.values)} of {len(library)} names"
        event = crew.next()
        if event and not event.last and event.value[1] is not None:
            _record(analysis, event.value)


def _go_on(analysis: Analysis, nodes: dict[str, Node], crew: Crew, doing: list[str], hurry: bool) -> None:
    """Evaluate nodes and take them off, until none is left, or in a hurry one takes too long."""
    crew.start(None, tasks.values.values, analysis.subject, nodes)
    since = None
    while True:
        doing[0] = next(iter(nodes), "")
        if event := crew.next():
            if event.last:
                return
            since = crew.elapsed
            if event.value:
                _record(analysis, event.value)
                del nodes[event.value[0]]
        elif hurry and nodes and since and crew.elapsed - since > QUICKLY_ON_FAMILIES:
            crew.cancel()
            del nodes[doing[0]]
            return


def _record(analysis: Analysis, item: Any) -> None:
    label, value, reason, certificate, unchecked = item
    analysis.values[label] = value
    if reason:
        analysis.reasons[label], analysis.certificates[label] = reason, certificate
    if unchecked:
        analysis.unchecked.append(label)
