"""Confirms the instances behind refinement clauses.

A literal with no clauses stands for a statement. A model may `claim` it wrongly, as true or as false, and an
instance shows where: it is JSON data that speaks of classes and values. Each function here raises `FalseInstance`
unless the statement, by the checker, has the other truth there.

The statement, its trend and its moves never come from an instance. The caller derives them from the query.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cexsearch.check.evaluate import Evaluator
from cexsearch.check.turns import Env
from cexsearch.language.operators.loops import Exists, after_loop
from cexsearch.language.operators.sets import Subsets
from cexsearch.language.operators.spaces import Maps, Orders, Subclasses
from cexsearch.language.tree import FALLS, RISES, Node, Var
from cexsearch.language.types import BOOL, CLASS, NUMBER, Type
from cexsearch.language.values import Concepts, Map, in_order
from cexsearch.model.classes import mask_of, points_of
from cexsearch.model.errors import InputError
from cexsearch.model.findings import to_json
from cexsearch.model.moves import Move
from cexsearch.model.results import number_from_json

Instance = dict[str, Any]
Truth = Callable[[Concepts], bool]

#: What an instance excludes with each of its classes: nothing, its superclasses, or its subclasses.
ALONE, LARGER, SMALLER = "alone", "larger", "smaller"


class FalseInstance(InputError):
    """An instance does not justify its clauses."""


@dataclass(frozen=True)
class OfClass:
    """A statement as a function of one class, where its other variables have these values."""

    evaluator: Evaluator
    node: Node
    cls: Var
    others: Env

    def __call__(self, concepts: Concepts) -> bool:
        return bool(self.evaluator.compiled(self.node)({**self.others, self.cls.id: concepts}))

    def by(self, checker: Evaluator) -> Truth:
        return replace(self, evaluator=checker)


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise FalseInstance(fault)


def confirm_classes(
    instance: Instance,
    points: int,
    claim: bool,
    truth: Truth,
    trend: int | None,
    moves: Callable[[], Sequence[Move]],
) -> None:
    """The claim is wrong on the first of `classes`. Each later one is the image of an earlier one under one of
    `moves`, which leave the statement unchanged. By the trend, the claim stays wrong as far as `reach` says."""
    first, *copies = (frozenset(_masks(masks, points)) for masks in instance["classes"])
    if instance["reach"] != ALONE:
        # A true statement that rises stays true in superclasses, and so does the denial of one that falls.
        towards_truth, towards_falsity = (SMALLER, LARGER) if trend == FALLS else (LARGER, SMALLER)
        reach = towards_falsity if claim else towards_truth
        require(
            trend in (RISES, FALLS) and instance["reach"] == reach, "its direction is not the statement's"
        )
        require(bool(first), "a direction says nothing of the empty class")
    used = [Move(tuple(images), flips) for images, flips in instance["moves"]]
    require(all(move in moves() for move in used), "one of its moves may change the statement")
    images: set[frozenset[int]] = set()
    for earlier, copy in zip([first, *copies], copies, strict=False):
        images |= {frozenset(map(move.concept, earlier)) for move in used}
        require(copy in images, "one of its copies is no image of an earlier class")
    require(truth(_class_of(first, points)) != claim, "the claim is right on its class")


def confirm_submatrix(instance: Instance, rows: int, points: int, claim: bool, truth: Truth) -> None:
    """For a statement that holds of a matrix if it holds of a submatrix. It is denied, and holds of these
    `concepts` on so many `points`. They stood in these `rows`."""
    require(not claim, "a submatrix cannot show that the statement is false")
    width, place = instance["points"], instance["rows"]
    require(type(width) is int and 1 <= width <= points, "its points do not fit the matrix")
    concepts = _masks(instance["concepts"], width)
    is_a_place = all(type(row) is int and 0 <= row < rows for row in place)
    require(
        is_a_place and 0 < len(concepts) == len(place) == len(set(place)), "its rows do not fit the matrix"
    )
    require(truth(_class_of(frozenset(concepts), width)), "the statement is false on its submatrix")


def confirm_values(checker: Evaluator, statement: Node, values: Env, claim: bool) -> None:
    """The claim is wrong at these values of the statement's variables."""
    require(bool(checker.compiled(statement)(values)) != claim, "the claim is right at its values")


def confirm_example(checker: Evaluator, statement: Exists, values: Env, claim: bool, example: Any) -> None:
    """An `any` is denied, and at these values the example, for its first loop, makes it true."""
    require(not claim, "an example cannot show that the statement is false")
    first = statement.loops[0]
    require(_is_member(checker, example, first.over, values), "its example is not in the loop's range")
    rest = checker.compiled(after_loop(statement, 0))
    require(
        bool(rest({**values, first.variable.id: example})), "its example does not make the statement true"
    )


def _is_member(checker: Evaluator, value: Any, over: Node, env: Env) -> bool:
    """The sets that are too large to list are not listed."""

    def of(node: Node) -> Any:
        return checker.compiled(node)(env)

    match over:
        case Subclasses(cls):
            return bool(value and value <= of(cls) and value.points == of(cls).points)
        case Subsets(whole):
            return value <= of(whole) and (over.size is None or len(value) == of(over.size))
        case Maps(keys, targets):
            has_targets = all(_is_member(checker, image, targets, env) for image in value.values())
            return set(value) == set(of(keys)) and has_targets
        case Orders(keys):
            return set(value) == set(of(keys)) and sorted(value.values()) == list(range(len(value)))
    return value in of(over)


def _masks(masks: Any, points: int) -> list[int]:
    fit = all(type(h) is int and h >= 0 and h.bit_length() <= points for h in masks)
    require(fit, "a concept is not on the points")
    return list(masks)


def _class_of(masks: frozenset[int], points: int) -> Concepts:
    return Concepts((frozenset(points_of(h)) for h in sorted(masks)), points)


def can_be_written(kind: Type) -> bool:
    """Whether `written` and `read` take values of this type."""
    return all(map(can_be_written, kind.parts)) and kind.name not in ("tree", "family")


def written(kind: Type, value: Any) -> Any:
    """As JSON data. A set is a list, a map is a list of pairs, and a class has its concepts as bit masks."""
    if kind == CLASS:
        return {"points": value.points, "concepts": sorted(map(mask_of, value))}
    if kind.is_set:
        return [written(kind.member, member) for member in in_order(value)]
    if kind.name == "tuple":
        return list(map(written, kind.parts, value))
    if kind.name == "map":
        return [list(map(written, kind.parts, pair)) for pair in value.items()]
    return to_json(value)


def read(kind: Type, data: Any) -> Any:
    """The value that was `written`."""
    if kind == CLASS:
        return _class_of(frozenset(_masks(data["concepts"], data["points"])), data["points"])
    if kind.is_set:
        return frozenset(read(kind.member, member) for member in data)
    if kind.name == "tuple":
        return tuple(read(part, item) for part, item in zip(kind.parts, data, strict=True))
    if kind.name == "map":
        keys, images = kind.parts
        return Map((read(keys, key), read(images, image)) for key, image in data)
    if kind == NUMBER:
        return number_from_json(data)
    return bool(data) if kind == BOOL else int(data)
