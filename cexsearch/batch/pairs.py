"""The searches of a comparison, and a pair's result from those on single numbers of points."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from cexsearch.api import options
from cexsearch.api.names import Names
from cexsearch.api.questions import Question
from cexsearch.batch import questions, sweeps
from cexsearch.batch.searches import Search, digest
from cexsearch.language import entries
from cexsearch.language.parse import parse_objective, parse_query
from cexsearch.language.source import Source
from cexsearch.language.tree import Node
from cexsearch.language.types import NUMBER
from cexsearch.model.comparing import checksum
from cexsearch.model.errors import InternalError
from cexsearch.model.results import Result
from cexsearch.model.words import BINARY, FiniteClass, Kind, kind_of
from cexsearch.show.orders import exceeding

#: The argument of a library name that must have one. It is the least at which most differ from a plainer name.
ARGUMENT = "2"

Sides = tuple[str, str]


def kind_asked_in(choices: Mapping[str, Any]) -> Kind:
    return kind_of(choices.get("labels"), choices.get("partial", False))


def library_numbers(kind: Kind = BINARY) -> list[str]:
    """Each name for this kind of class whose value is a number, as an expression."""
    numbers = []
    for name in entries.names(kind):
        forms = entries.forms(name, kind)
        entry = forms[min(forms)]
        if entry.type == NUMBER and all(parameter.type == NUMBER for parameter in entry.parameters):
            arguments = ", ".join(ARGUMENT for _ in entry.parameters)
            numbers.append(f"{name}({arguments})" if arguments else name)
    return numbers


class Pairs:
    """What is compared with what, parsed and validated."""

    def __init__(
        self,
        expressions: Sequence[str],
        where: str | None,
        points: options.Points,
        choices: Mapping[str, Any],
        keeps_proofs: bool,
    ) -> None:
        counts = options.point_counts(points)
        self._points, self._choices, self._keeps_proofs = points, choices, keeps_proofs
        kind = kind_asked_in(choices)
        names = Names(choices.get("define"), choices.get("params"), use=choices.get("use"), kind=kind)
        self.own = list(dict.fromkeys(Source(text).line for text in expressions))
        self.where = None if where is None else Source(where).line
        self.condition = parse_query(self.where or "True", names.context)
        self.partners = []
        if len(self.own) == 1:
            taken = {*names.context.definitions, *names.context.params}
            numbers = (text for text in library_numbers(kind) if text.partition("(")[0] not in taken)
            self.partners = [text for text in numbers if text not in self.own]
        sweeps.check_total(len(self.own) * (len(self.own) - 1))
        self.nodes: dict[str, Node] = {
            text: parse_objective(text, names.context) for text in [*self.own, *self.partners]
        }
        # This tells the results of one comparison from those of another in the same folder.
        meanings = [self.question(text, text).blank().digest for text in self.own]
        self._id = digest([meanings, counts])

    def asked(self) -> list[Sides]:
        if len(self.own) > 1:
            return list(permutations(self.own, 2))
        (own,) = self.own
        return [sides for other in self.partners for sides in ((own, other), (other, own))]

    def question(self, left: str, right: str) -> Question:
        query = exceeding(left, right)
        if self.where is not None:
            query = f"({self.where}) and {query}"
        return Question(query, self._points, **self._choices)

    def search(self, left: str, right: str) -> Search:
        question, sides = self.question(left, right), {"left": left, "right": right}
        about = sides | {"expressions": self.own, "where": self.where, "id": self._id}
        labels = {"name": exceeding(left, right), "sweep": {}, "compare": about}
        return Search(
            questions.file_name("pair", sides), question, self._keeps_proofs and question.proof, labels
        )


def joined(old: Result, part: Result) -> Result:
    """What is known of a pair, with what a search of the same query on some of its counts of points has shown."""
    has_the_witness = part.witness and (not old.witness or points_of(part) <= points_of(old))
    is_proved = all(each.proof for each in (old, part) if each.none_on)
    new = replace(
        part if has_the_witness else old,
        scope=old.scope,
        none_on=sorted({*old.none_on, *part.none_on}),
        rests_on=list(dict.fromkeys([*old.rests_on, *part.rests_on])),
        notes=list(dict.fromkeys([*old.notes, *part.notes])),
        refutations=[*old.refutations, *part.refutations],
        proof=(old.proof or part.proof) if is_proved else None,
        proof_folder=old.proof_folder or part.proof_folder,
        seconds=round(old.seconds + part.seconds - part.earlier_seconds, 3),
        earlier_seconds=old.earlier_seconds,
        cause=None,
    )
    if new.witness and points_of(new) in new.none_on:
        raise InternalError(f"{new.query} has both the witness {new.witness} and none; please report this")
    if not new.witness and set(new.scope["points"]) <= set(new.none_on):
        new.status = "none"
    new.checksum = checksum(new)
    return new


def points_of(result: Result) -> int:
    """Of its witness."""
    assert isinstance(result.witness, FiniteClass)
    return result.witness.points
