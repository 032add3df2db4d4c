"""The outcome of a search, and its JSON form (docs/results.md)."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal

from cexsearch.model import display
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE, Number, to_json
from cexsearch.model.words import BINARY, FiniteClass, Kind, WordClass, as_kind, kind_of

FORMAT = 1

Status = Literal["found", "none", "unknown"]


class Displayed:
    """Prints for a person, in a terminal and in a notebook."""

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)


@dataclass
class Objective:
    value: Number
    optimal: bool
    expression: str = ""
    sense: str = ""
    #: No witness on these points does better than this. It equals the value when that is optimal.
    bound: Number | None = None

    def __post_init__(self) -> None:
        if self.optimal and self.bound is None:
            self.bound = self.value


@dataclass(repr=False)
class Result(Displayed):
    query: str
    status: Status = "unknown"
    witness: FiniteClass | Family | None = None
    #: The point counts shown to have no witness.
    none_on: list[int] = field(default_factory=list)
    objective: Objective | None = None
    proof: str | None = None
    #: For `refute`, the claim; the query is its negation.
    claim: str | None = None
    #: What was to be searched: "points", a list, and "families", a description of the grammar; and
    #: "labels" and "partial", if a kind of class was named.
    scope: dict[str, Any] = field(default_factory=dict)
    #: Why the search stopped early, if it did.
    cause: str | None = None
    notes: list[str] = field(default_factory=list)
    #: A sentence for each thing, beyond the definitions, that the answer took on trust.
    rests_on: list[str] = field(default_factory=list)
    #: What the outermost `any`s of the query chose on the witness, by variable name.
    choices: dict[str, Any] = field(default_factory=dict)
    #: For each name in the query: its value on the witness, the reason in words, and the reason as data.
    values: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    certificates: dict[str, Any] = field(default_factory=dict)
    #: Models and LRAT proofs for the formulas that the checker's definitions state, by their hashes.
    solved: dict[str, Any] = field(default_factory=dict)
    #: One record for each "no" that was proved.
    refutations: list[dict[str, Any]] = field(default_factory=list)
    #: The folder, beside the result's file, in which the formulas and proofs were kept.
    proof_folder: str | None = None
    definitions: dict[str, str] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)
    #: The class in each file that the query loads.
    files: dict[str, Any] = field(default_factory=dict)
    #: Each Python predicate, with the invariances that were assumed of it.
    assumptions: dict[str, list[str]] = field(default_factory=dict)
    seed: int = 0
    timeout: float | None = None
    #: The time of all the legs of a resumed search, and of those before the last.
    seconds: float = 0.0
    earlier_seconds: float = 0.0
    date: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    #: Ties the answer to the code that found it: see `comparing.checksum`.
    checksum: str = ""
    #: Whether `none` holds for every number of points, and if so why, in a sentence.
    every_size: bool = False
    argument: str = ""
    #: The witness's symmetry, factors and name: see `model.structure`.
    structure: dict[str, Any] = field(default_factory=dict)
    #: Any other keys, such as those of a question file.
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return kind_of(self.scope.get("labels"), self.scope.get("partial", False))

    @property
    def settled(self) -> bool:
        """Whether more time would add nothing."""
        is_best = self.objective is None or self.objective.optimal
        return self.status != "unknown" and is_best and not self.left_open

    @property
    def left_open(self) -> list[int]:
        """The counts of points in the scope, below the witness's, that may have a witness too."""
        if not isinstance(self.witness, FiniteClass):
            return []
        return [n for n in self.scope.get("points", ()) if n < self.witness.points and n not in self.none_on]

    @property
    def digest(self) -> str:
        """Stands for the meaning of the query."""
        meaning = to_json([self.query, self.definitions, self.params, self.files])
        if not self.kind.is_binary:
            meaning.append(self.kind._asdict())
        return hashlib.sha256(json.dumps(meaning, sort_keys=True).encode()).hexdigest()

    def to_json(self) -> dict[str, Any]:
        data = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "extra"}
        data["objective"] = self.objective and vars(self.objective)
        if isinstance(self.witness, ConceptClass) and "labels" in self.scope:
            data["witness"] = with_words(self.witness)
        saved: dict[str, Any] = to_json({"format": FORMAT, **data, **self.extra})
        return saved

    @staticmethod
    def from_json(data: Any) -> Result:
        if not isinstance(data, dict) or "format" not in data:
            raise InputError('this is not a cexsearch result: it has no "format"')
        if data["format"] != FORMAT:
            raise InputError(
                f"this result has format {data['format']!r}, and this release reads format {FORMAT}"
            )
        if not isinstance(data.get("query"), str) or data.get("status") not in ("found", "none", "unknown"):
            raise InputError('a result needs a "query", and a "status" of "found", "none" or "unknown"')
        result = Result(data["query"])
        for key, value in data.items():
            if key == "extra" or key not in vars(result):
                result.extra |= {} if key == "format" else {key: value}
            elif value is not None:
                if not isinstance(value, _JSON_TYPES.get(key) or type(getattr(result, key))):
                    raise InputError(f'the result\'s "{key}" has the wrong type')
                setattr(result, key, value)
        try:
            kind = result.kind
            result.witness = data.get("witness") and _witness_from_json(data["witness"], kind)
            result.files = {path: class_from_json(item, kind) for path, item in result.files.items()}
            result.params = {
                k: class_from_json(v, kind) if isinstance(v, dict) else v for k, v in result.params.items()
            }
            result.choices = {  # a concept of a family stays as it was saved
                name: class_from_json(item, kind)
                if isinstance(item, dict) and item.keys() & {"points", "family"}
                else item
                for name, item in result.choices.items()
            }
            if goal := data.get("objective"):
                expression, sense = (str(goal.get(key, "")) for key in ("expression", "sense"))
                bound = None if goal.get("bound") is None else number_from_json(goal["bound"])
                result.objective = Objective(
                    number_from_json(goal["value"]), goal["optimal"] is True, expression, sense, bound
                )
            _expect(result.none_on, int)
            _expect([*result.notes, *result.rests_on], str)
            _expect([*result.reasons.values(), *result.definitions.values()], str)
            _expect(result.assumptions.values(), list)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            raise InputError(f"the result is malformed: {error!r}") from None
        if (result.status == "found") != bool(result.witness):
            raise InputError('a result has a witness exactly when its status is "found"')
        return result


_JSON_TYPES: dict[str, Any] = {
    **dict.fromkeys(("witness", "objective"), dict),
    **dict.fromkeys(("proof", "claim", "cause", "proof_folder"), str),
    **dict.fromkeys(("timeout", "seconds", "earlier_seconds"), int | float),
}


def _expect(items: Any, kind: type) -> None:
    for item in items:
        if not isinstance(item, kind):
            raise TypeError(f"{item!r:.40} should be of type {kind.__name__}")


def number_from_json(value: Any) -> Any:
    if value in ("infinite", "-infinite"):
        return INFINITE if value == "infinite" else -INFINITE
    return value if isinstance(value, int) else Fraction(*map(int, str(value).split("/")))


def with_words(H: FiniteClass) -> dict[str, Any]:
    """The JSON of a class, for someone who named its labels. A binary class then has both of its forms."""
    return H.to_json() | WordClass(H.words).to_json() if isinstance(H, ConceptClass) else H.to_json()


def class_from_json(data: Any, kind: Kind = BINARY) -> FiniteClass | Family:
    """Words that are all defined do not show whether their class is partial, so `kind` says that."""
    if "family" in data:
        return Family(data["family"])
    if "words" not in data:
        return ConceptClass(data["concepts"], data["points"])
    H = WordClass(data["words"], data["labels"], kind.partial)
    if H.points != data["points"]:
        raise InputError(f'"points" is {data["points"]!r:.40}, but the words have {H.points}')
    if "concepts" not in data:
        return H
    binary = ConceptClass(data["concepts"], data["points"])
    check_one_class(binary, H)
    return binary


def check_one_class(concepts: ConceptClass, words: WordClass) -> None:
    if words.labels != 2 or words.members != set(concepts.words):
        raise InputError('the "words" and the "concepts" are not the same class')


def _witness_from_json(data: Any, kind: Kind) -> FiniteClass | Family:
    H = class_from_json(data, kind)
    own = H.kind if isinstance(H, WordClass) else BINARY
    if own != kind:
        raise InputError(f"the result is about {kind}, but its witness is among the {own}")
    return as_kind(H) if isinstance(H, WordClass) else H


@dataclass(repr=False)
class Analysis(Displayed):
    """The values of some expressions on one class. A value is None where it is undecided."""

    subject: FiniteClass | Family
    values: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    certificates: dict[str, Any] = field(default_factory=dict)
    #: Of a family: the expressions whose values rest on the solver alone.
    unchecked: list[str] = field(default_factory=list)
    #: A sentence for each rule about families that the values took on trust.
    rests_on: list[str] = field(default_factory=list)
    #: With no expressions given: the names that took too long.
    left_out: list[str] = field(default_factory=list)
    cause: str | None = None
    #: The class's symmetry, factors and name: see `model.structure`.
    structure: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        data = dict(vars(self))
        H = data.pop("subject")
        if isinstance(H, FiniteClass):
            small = sum(map(len, H)) <= 100_000
            shape = {"points": H.points} | (H.kind._asdict() if isinstance(H, WordClass) else {})
            data["class"] = (
                shape
                | (H.to_json() if small else {})
                | {
                    "size": len(H),
                    "merged": H.merged,
                }
            )
        saved: dict[str, Any] = to_json({"format": FORMAT, "class": H, **data})
        return saved
