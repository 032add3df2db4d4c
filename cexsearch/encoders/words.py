"""The encodings of the operators on words. With k labels, the cells of the point x are the bits from k·x on."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Literal, Unencodable
from cexsearch.encoders.universes import Bits, Mask, Universe, bit, bits_of, collect, width
from cexsearch.encoders.values import Choice
from cexsearch.language.operators import words
from cexsearch.language.operators.words import UNDEFINED
from cexsearch.language.tree import Node
from cexsearch.language.types import LABEL, NUMBER, POINT
from cexsearch.model.classes import mask_of, points_of
from cexsearch.model.words import Kind

if TYPE_CHECKING:
    from cexsearch.encoders.expressions import Encoder

#: The most words that are listed for a formula.
MAX_LISTED_WORDS = 1 << 17


@cache
def cells(k: int, A: Mask) -> Mask:
    """All those of some points."""
    return sum(((1 << k) - 1) << k * x for x in points_of(A))


@cache
def words_on(kind: Kind, A: Mask) -> list[Mask]:
    """Those that are undefined outside A, in increasing order."""
    nothing = [0] if kind.partial else []
    at_each = ([*nothing, *(1 << kind.labels * x + y for y in range(kind.labels))] for x in points_of(A))
    return sorted(map(sum, product(*at_each)))


def operation(encoder: Encoder, node: Node) -> Callable[..., Any] | None:
    if isinstance(node, words.AsNumber):
        return partial(_number, encoder, node)
    if not isinstance(node, words.WordOperator):
        return None
    c, k = encoder.c, node.k
    match node:
        case words.Named():
            return lambda value: value
        case words.AreWords():
            return partial(_are_words, node.label)
        case words.Cells():
            return partial(_cells, k)
        case words.PointsOf():
            return partial(_points_of, c, k)
        case words.Cell():
            return partial(_cell, encoder, k)
        case words.LabelAt():
            return partial(_label, c, k)
        case words.Words():
            return partial(_words, c, node.label)
    return None


def is_a_word(c: Circuit, kind: Kind, n: int, h: Bits) -> Literal:
    """Of the n cells, h has at most one at each point; and at least one, unless the kind is partial."""
    k = kind.labels
    if isinstance(h, int):
        points = {cell // k for cell in points_of(h)}
        return TRUE if len(points) == h.bit_count() and (kind.partial or k * len(points) == n) else FALSE
    at_each = [[bit(h, cell) for cell in range(first, first + k)] for first in range(0, n, k)]
    at_most_one = [[-a, -b] for labels in at_each for a, b in combinations(labels, 2)]
    return c.every(at_most_one if kind.partial else [*at_most_one, *at_each])


def _are_words(kind: Kind, U: Universe) -> Literal:
    return U.c.every([-guard, is_a_word(U.c, kind, U.n, h)] for guard, h in U.lines)


def _cells(k: int, A: Bits) -> Bits:
    return cells(k, A) if isinstance(A, int) else tuple(literal for literal in A for _ in range(k))


def _points_of(c: Circuit, k: int, S: Bits) -> Bits:
    if isinstance(S, int):
        return mask_of({cell // k for cell in points_of(S)})
    return bits_of(c.any(S[first : first + k]) for first in range(0, len(S), k))


def _cell(encoder: Encoder, k: int, x: Any, y: Any) -> Bits:
    if isinstance(x, int) and isinstance(y, int):
        return 0 if y == UNDEFINED else 1 << k * x + y
    ways = encoder.together([encoder.cases(POINT, x), encoder.cases(LABEL, y)])
    held = {k * point + label: literal for literal, (point, label) in ways if label != UNDEFINED}
    return bits_of(held.get(cell, FALSE) for cell in range(max(held, default=-1) + 1))


def _label(c: Circuit, k: int, word: Bits, _point: Any) -> Any:
    """The word has one cell at most."""
    if isinstance(word, int):
        return (word.bit_length() - 1) % k if word else UNDEFINED
    cases = [(c.any(word[y::k]), y) for y in range(min(k, width(word)))]
    return Choice([case for case in (*cases, (-c.any(word), UNDEFINED)) if case[0] != FALSE])


def _number(encoder: Encoder, node: Node, label: Any) -> Any:
    """No class gets as far as the None of a partial word. That of a total word is left to the checker to refuse."""
    if label == UNDEFINED and not node.may_fail:
        raise Unencodable
    cases = encoder.cases(LABEL, label)
    return encoder.either(NUMBER, [(literal, y) for literal, y in cases if y != UNDEFINED])


def _words(c: Circuit, kind: Kind, A: Bits) -> Universe:
    if not isinstance(A, int) or kind.word_count(A.bit_count()) > MAX_LISTED_WORDS:
        raise Unencodable
    if (key := (_words, kind, A)) not in c.shared:
        c.shared[key] = collect(c, kind.labels * A.bit_length(), [(TRUE, h) for h in words_on(kind, A)])
    universe: Universe = c.shared[key]
    return universe
