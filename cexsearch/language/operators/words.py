"""Operators on classes of words, in which a word is the set of its cells (see `model.words`).

A set of cells is a set of points to every other operator, so those serve for words as they are. The points that a
query speaks of are numbered from 0 too. The parser keeps the two apart, and only the operators here lead from one to
the other. None of them `renames`: they commute only with the moves that keep the cells of a point together.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import ceil, inf
from typing import Any

from cexsearch.language.extents import Extent, counting
from cexsearch.language.operators.classes import Domain
from cexsearch.language.operators.logic import Not
from cexsearch.language.operators.numbers import Equal, Number
from cexsearch.language.operators.sets import In, Range, check_members
from cexsearch.language.tree import FALLS, RISES, Const, Node, Undefined, number
from cexsearch.language.types import BOOL, COLLECTION, LABEL, POINTS, Type
from cexsearch.model.reasons import text_of
from cexsearch.model.words import Kind

#: The value of the label `None`.
UNDEFINED = -1
NO_LABEL = Const(UNDEFINED, LABEL)


class WordOperator(Node):
    """Its label is the `Kind` of the words."""

    total = True

    @cached_property
    def words(self) -> Kind | None:
        kind: Kind = self.label
        return kind

    @property
    def k(self) -> int:
        labels: int = self.label.labels
        return labels

    @property
    def type(self) -> Type:
        return POINTS


class AreWords(WordOperator):
    """Each concept is a word of the kind. Every query about such classes begins with this."""

    __match_args__ = ("cls",)
    cls: Node
    signs = (FALLS,)

    @property
    def type(self) -> Type:
        return BOOL

    def compute(self, *values: Any) -> bool:
        (concepts,) = values
        points, is_partial = concepts.points // self.k, self.label.partial
        return all(
            len({cell // self.k for cell in h}) == len(h) and (is_partial or len(h) == points)
            for h in concepts
        )


class Named(WordOperator):
    """A fixed value that is made of points, and not of cells."""

    __match_args__ = ("part",)
    part: Node

    @property
    def type(self) -> Type:
        return self.part.type

    def compute(self, *values: Any) -> Any:
        return values[0]

    def extent(self, *extents: Extent) -> Extent:
        return extents[0]


class Cells(WordOperator):
    """All the cells of some points."""

    __match_args__ = ("points",)
    points: Node
    signs = (RISES,)

    def compute(self, *values: Any) -> Any:
        k = self.k
        return frozenset([k * x + y for x in values[0] for y in range(k)])

    def extent(self, *extents: Extent) -> Extent:
        points = extents[0].length
        return counting(self.k * points.low, self.k * points.high)


class PointsOf(WordOperator):
    """The points that some cells belong to."""

    __match_args__ = ("cells",)
    cells: Node
    signs = (RISES,)

    def compute(self, *values: Any) -> Any:
        k = self.k
        return frozenset([cell // k for cell in values[0]])

    def extent(self, *extents: Extent) -> Extent:
        cells = extents[0].length
        has_whole_points = isinstance(self.cells, Domain) and cells.high < inf
        return counting(ceil(cells.low / self.k), cells.high // self.k if has_whole_points else cells.high)


class Cell(WordOperator):
    """The word that has this label at this point, and is undefined elsewhere."""

    __match_args__ = ("point", "value")
    point: Node
    value: Node

    def compute(self, *values: Any) -> Any:
        x, y = values
        return frozenset() if y == UNDEFINED else frozenset({self.k * x + y})

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, 1)


class LabelAt(WordOperator):
    """The label of a word that is undefined at all other points than this."""

    __match_args__ = ("word", "point")
    word: Node
    point: Node

    @property
    def type(self) -> Type:
        return LABEL

    def compute(self, *values: Any) -> Any:
        return min(values[0]) % self.k if values[0] else UNDEFINED


class Words(WordOperator):
    """The words that are undefined outside these points. Unless the kind is partial, each is defined on them all."""

    __match_args__ = ("points",)
    points: Node

    @property
    def type(self) -> Type:
        return COLLECTION

    def compute(self, *values: Any) -> Any:
        check_members(self.label.word_count(len(values[0])))
        at_each = [[{self.k * x + y} for y in range(self.k)] for x in values[0]]
        if self.label.partial:
            at_each = [[*cells, set()] for cells in at_each]
        return frozenset(frozenset[int]().union(*cells) for cells in product(*at_each))

    def extent(self, *extents: Extent) -> Extent:
        points = extents[0].length
        return counting(1, self.label.word_count(points.high), counting(0, points.high))


class AsNumber(Number):
    """A label as a number, which can be ordered and added. Its own label says whether that one is of a partial word.
    That of a total word is None only beyond the word's length, which is not looked for beforehand."""

    __match_args__ = ("part",)
    part: Node
    renames = counts = True

    def compute(self, *values: Any) -> Any:
        if values[0] == UNDEFINED:
            raise Undefined("None is no number; test `h[x] is not None` first")
        return values[0]

    def hazards(self) -> Iterator[Node]:
        if self.label:
            yield Equal(self.part, NO_LABEL)

    def extent(self, *extents: Extent) -> Extent:
        return counting(0, inf)


class AsLabel(Node):
    """A number as a label. Its own label says how many of those there are."""

    __match_args__ = ("part",)
    part: Node
    renames = True

    @property
    def type(self) -> Type:
        return LABEL

    def compute(self, *values: Any) -> Any:
        if values[0] not in range(self.label):
            raise Undefined(no_such_label(values[0], self.label))
        return values[0]

    def hazards(self) -> Iterator[Node]:
        yield Not(In(self.part, Range(number(0), number(self.label))))


def no_such_label(y: Any, labels: int) -> str:
    return f"there is no label {text_of(y)}: the labels are 0..{labels - 1}"


class Typed(Node):
    """Its argument, read as the type that is its label. Only the parser sees one."""

    __match_args__ = ("part",)
    part: Node
    total = True

    @property
    def type(self) -> Type:
        kind: Type = self.label
        return kind
