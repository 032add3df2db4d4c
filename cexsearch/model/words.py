"""Classes with more than two labels, and partial ones.

A word gives each point a label, or None. As a function it is a set of pairs (point, label), its cells. With k labels
the cell (x, y) has the number k·x + y, and so a class of words on n points is also a class of sets on k·n.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import pairwise
from math import inf
from numbers import Integral
from typing import Any, NamedTuple

from cexsearch.model import display
from cexsearch.model.classes import MAX_POINTS, Concept, ConceptClass
from cexsearch.model.errors import InputError

Label = int | None
Word = tuple[Label, ...]

MAX_LABELS = 1_000
#: The most words, or concepts, that a search chooses from.
MAX_WORDS = 1 << 14


class Kind(NamedTuple):
    """Which words a class may have."""

    labels: int = 2
    partial: bool = False

    @property
    def is_binary(self) -> bool:
        """Such a class is a `ConceptClass`, and has every name."""
        return self == BINARY

    @property
    def cells_per_point(self) -> int:
        """How many points of the search stand for one of the class."""
        return 1 if self.is_binary else self.labels

    @property
    def options(self) -> tuple[int | None, bool]:
        """The `labels` and `partial` that ask for it. A binary class needs neither."""
        return None if self.is_binary else self.labels, self.partial

    def word_count(self, points: Any) -> Any:
        """How many words there are on so many points; `inf` if that is too many to be of use."""
        return (self.labels + self.partial) ** points if points <= 1024 else inf

    def __str__(self) -> str:
        labels = "1 label" if self.labels == 1 else f"{self.labels} labels"
        return f"{'partial classes' if self.partial else 'classes'} with {labels}"

    def cells(self, word: Word) -> Concept:
        return frozenset(self.labels * x + y for x, y in enumerate(word) if y is not None)

    def word(self, cells: Iterable[int], points: int) -> Word:
        labels = dict(divmod(cell, self.labels) for cell in cells)
        return tuple(map(labels.get, range(points)))


BINARY = Kind()


def kind_of(labels: Any = None, partial: Any = False) -> Kind:
    """From the options `labels` and `partial`."""
    if not isinstance(partial, bool):
        raise InputError(f"partial must be true or false, not {partial!r:.40}")
    if labels is None:
        return Kind(2, partial)
    if isinstance(labels, bool) or not hasattr(labels, "__index__") or not 1 <= labels <= MAX_LABELS:
        raise InputError(f"labels must be a whole number from 1 to {MAX_LABELS:,}, not {labels!r:.40}")
    return Kind(operator.index(labels), partial)


def word_text(word: Word) -> str:
    """As a literal of the query language."""
    return repr(word)


class WordClass:
    """A nonempty set of distinct words of one length.

    `words` is a sorted tuple of tuples, with None where a word is undefined. The labels are from 0 to `labels` - 1:
    by default up to the largest that is used, and two at least. The class is `partial` if it is said to be, or has
    an undefined word. `point_names`, `concept_names` and `merged` are as for a `ConceptClass`. Equality looks at the
    words and at `labels`.
    """

    def __init__(
        self,
        words: Iterable[Iterable[Label]],
        labels: int | None = None,
        partial: bool = False,
        *,
        point_names: Sequence[str] | None = None,
        concept_names: Sequence[str] | None = None,
    ) -> None:
        try:
            rows = [tuple(None if y is None else operator.index(y) for y in word) for word in words]
        except TypeError as error:
            raise InputError(
                f"a class of words is a list of tuples of labels, like [(0, 1), (2, None)]: {error}"
            ) from None
        if not rows:
            raise InputError("a class needs at least one word")
        self.points = len(rows[0])
        if other := next((row for row in rows if len(row) != self.points), None):
            raise InputError(f"words must have one length, and these have {self.points} and {len(other)}")
        if not (all(rows) and self.points <= MAX_POINTS):
            raise InputError(f"a word has from 1 to {MAX_POINTS:,} points")
        used = {y for row in rows for y in row if y is not None}
        self.kind = kind_of(max([1, *used]) + 1 if labels is None else labels, partial)
        if outside := [y for y in used if not 0 <= y < self.labels]:
            raise InputError(f"the label {min(outside)} is outside the labels 0..{self.labels - 1}")
        if any(None in row for row in rows):
            self.kind = self.kind._replace(partial=True)
        self.words: tuple[Word, ...] = tuple(sorted(set(rows), key=self._rank))
        self.merged = len(rows) - len(self.words)
        self.point_names = None if point_names is None else tuple(point_names)
        self.concept_names: tuple[str, ...] | None = None
        if concept_names is not None:
            first_name = dict(zip(reversed(rows), reversed(concept_names), strict=True))
            self.concept_names = tuple(first_name[word] for word in self.words)

    def _rank(self, word: Word) -> list[int]:
        return [self.kind.labels if y is None else y for y in word]

    @property
    def labels(self) -> int:
        return self.kind.labels

    @property
    def partial(self) -> bool:
        return self.kind.partial

    @classmethod
    def from_cells(cls, cells: ConceptClass, kind: Kind) -> WordClass:
        points = cells.points // kind.labels
        return cls((kind.word(h, points) for h in cells), *kind)

    @cached_property
    def cells(self) -> ConceptClass:
        """The class of the sets of cells of its words."""
        return ConceptClass(map(self.kind.cells, self.words), self.points * self.labels)

    def padded(self, points: int) -> WordClass:
        """On more points, with the label 0 at the new ones."""
        return WordClass((word + (0,) * (points - self.points) for word in self), *self.kind)

    @cached_property
    def members(self) -> frozenset[Word]:
        return frozenset(self.words)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: Iterable[Label]) -> bool:
        return tuple(word) in self.members

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordClass) and (self.labels, self.words) == (other.labels, other.words)

    def __hash__(self) -> int:
        return hash(self.members)

    def __str__(self) -> str:
        """The class as a literal of the query language."""
        return "{" + ", ".join(map(word_text, self.words)) + "}"

    def __repr__(self) -> str:
        shown = ", ".join(map(word_text, self.words[:50])) + (", ..." if len(self) > 50 else "")
        return f"WordClass([{shown}], labels={self.labels}{', partial=True' if self.partial else ''})"

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def to_json(self) -> dict[str, Any]:
        return {"points": self.points, "labels": self.labels, "words": [list(word) for word in self.words]}


FiniteClass = ConceptClass | WordClass


def class_of_members(members: Any) -> FiniteClass:
    """From sets, or from tuples of one length. Increasing tuples could be either, as `combinations` gives such."""
    rows = list(members) if isinstance(members, Iterable) else members
    are_tuples = isinstance(rows, list) and all(isinstance(row, tuple) for row in rows)
    if not are_tuples or len(set(map(len, rows))) != 1:
        return ConceptClass(rows)
    has_numbers_only = all(isinstance(y, Integral) for row in rows for y in row)
    if not (has_numbers_only and all(a < b for row in rows for a, b in pairwise(row))):
        return as_kind(WordClass(rows))
    if isinstance(members, Set) and rows != [()]:
        raise InputError(
            "these tuples could be words, or sets of points; give `labels`, or make each a frozenset"
        )
    return ConceptClass(rows)


def kind_of_class(H: object) -> Kind:
    return H.kind if isinstance(H, WordClass) else BINARY


def cells_of(H: FiniteClass) -> ConceptClass:
    """The class as a search has it."""
    return H.cells if isinstance(H, WordClass) else H


def from_cells(cells: ConceptClass, kind: Kind) -> FiniteClass:
    """A search's class as the user has it."""
    return cells if kind.is_binary else WordClass.from_cells(cells, kind)


def as_kind(H: FiniteClass, kind: Kind | None = None) -> FiniteClass:
    """The same words as a class of this kind, or else of their own. A total binary class is a `ConceptClass`."""
    own = kind_of_class(H)
    if (kind := kind or own) == own and kind.is_binary == isinstance(H, ConceptClass):
        return H
    names: dict[str, Any] = {"point_names": H.point_names, "concept_names": H.concept_names}
    same: FiniteClass = WordClass(H.words, *kind, **names)
    if isinstance(same, WordClass) and same.kind != kind:
        raise InputError("this class has a word that is undefined somewhere, so it needs `--partial`")
    if kind.is_binary:
        same = ConceptClass(([x for x, y in enumerate(word) if y] for word in H.words), H.points, **names)
    same.merged = H.merged
    return same
