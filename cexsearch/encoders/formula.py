"""A whole formula: the universe that suits a query, the query's clauses, and symmetry breaking."""

import hashlib
import typing
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import comb

from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Literal, Model
from cexsearch.encoders.expressions import Encoder
from cexsearch.encoders.sets import subsets_of
from cexsearch.encoders.setting import Setting
from cexsearch.encoders.symmetry import lex_leader
from cexsearch.encoders.universes import Listed, Mask, Matrix, Universe, bit, submasks
from cexsearch.encoders.words import cells, words_on
from cexsearch.language.needs import kind_asked
from cexsearch.language.operators.logic import And, Not, conjuncts
from cexsearch.language.operators.loops import Exists
from cexsearch.language.operators.sets import In, Len, Subset
from cexsearch.language.operators.words import AreWords
from cexsearch.language.tree import FALLS, Const, H, Node, number
from cexsearch.language.tree import FALSE as NEVER
from cexsearch.model.classes import ConceptClass, mask_of, points_of
from cexsearch.model.errors import InputError
from cexsearch.model.moves import Move
from cexsearch.model.words import MAX_WORDS, Kind
from cexsearch.passes.bounds import SIZE, upper_bound
from cexsearch.passes.shapes import tests_of
from cexsearch.passes.symmetry import Invariance
from cexsearch.passes.trends import trend

MAX_CANDIDATES = MAX_WORDS
MAX_WIDE_POINTS, MAX_WIDE_SIZE = 256, 64
#: Past this many points, a class of so few concepts is better off as a matrix.
NARROW_POINTS, FEW_CONCEPTS = 10, 12

#: The most patterns that symmetry is broken on.
MAX_SAMPLES = 200_000

Order = typing.Literal["patterns", "concepts"] | None


def chooses_the_universe(part: Node) -> bool:
    """Whether this conjunct is one that `candidates` looks at."""
    if isinstance(part, AreWords):
        return True
    return upper_bound(part, SIZE) is not None or _around(part) is not None or _on_sizes(part) is not None


def _around(part: Node) -> set[Mask] | None:
    """C, for the conjunct `H <= C`."""
    match part:
        case Subset(inner, Const(concepts)) if inner == H:
            return set(map(mask_of, concepts))
    return None


def _inside(query: Node) -> Iterator[Mask]:
    """The concepts that a conjunct puts in H."""
    for part in conjuncts(query):
        match part:
            case Subset(Const(concepts), outer) if outer == H:
                yield from map(mask_of, concepts)
            case In(Const(concept), outer) if outer == H:
                yield mask_of(concept)


def _on_sizes(part: Node) -> Callable[[int], Node] | None:
    """For a conjunct that speaks only of the size of each concept: the statement that a size is ruled out."""
    if not (isinstance(part, Not) and isinstance(some := part.part, Exists) and len(some.loops) == 1):
        return None
    loop, ruled_out = some.loops[0], And(*tests_of(some))
    if loop.over != H or ruled_out.replace(Len(loop.variable), number(0)).free or ruled_out.may_fail:
        return None
    return lambda size: ruled_out.replace(Len(loop.variable), number(size))


def candidates(query: Node, n: int, setting: Setting) -> list[Mask] | None:
    """The concepts that the query's conjuncts leave possible, or None if the class is to be a matrix."""
    parts, size = conjuncts(query), upper_bound(query, SIZE)
    if query == NEVER:
        return [0]
    if not (kind := kind_asked(query)).is_binary:
        return _possible_words(query, kind, n)
    rules = [rule for part in parts if (rule := _on_sizes(part))]
    sizes = [k for k in range(n + 1) if not any(setting.evaluator.value(rule(k), None) for rule in rules)]
    if bounds := [masks for part in parts if (masks := _around(part)) is not None]:
        masks = set.intersection(*bounds)
        if len(masks) <= MAX_CANDIDATES:
            return sorted(h for h in masks if not h >> n and h.bit_count() in sizes)
    if NARROW_POINTS < n <= MAX_WIDE_POINTS and size is not None and size <= FEW_CONCEPTS:
        return None
    if not rules and 1 << n <= MAX_CANDIDATES:
        return list(range(1 << n))
    if n <= MAX_WIDE_POINTS and sum(comb(n, k) for k in sizes) <= MAX_CANDIDATES:
        return sorted(h for k in sizes for h in subsets_of((1 << n) - 1, k))
    if size is not None and size <= MAX_WIDE_SIZE and n <= MAX_WIDE_POINTS:
        return None
    raise InputError(
        f"{n} points are too many for this query. Use at most {MAX_CANDIDATES.bit_length() - 1} points; or add"
        f" `size <= m`, with m up to {MAX_WIDE_SIZE}, for up to {MAX_WIDE_POINTS} points; or list the possible"
        " concepts with `within(...)`"
    )


def _possible_words(query: Node, kind: Kind, n: int) -> list[Mask] | None:
    points, size = n // kind.labels, upper_bound(query, SIZE)
    if bounds := [masks for part in conjuncts(query) if (masks := _around(part)) is not None]:
        return sorted(h for h in set.intersection(*bounds) if not h >> n)
    has_few = size is not None and size <= FEW_CONCEPTS and kind.word_count(points) > 1 << NARROW_POINTS
    if kind.word_count(points) <= MAX_CANDIDATES and not has_few:
        return words_on(kind, (1 << points) - 1)
    if size is not None and size <= MAX_WIDE_SIZE and n <= MAX_WIDE_POINTS:
        return None
    most, widest = (
        max(m for m in range(points) if kind.word_count(m) <= MAX_CANDIDATES),
        MAX_WIDE_POINTS // kind.labels,
    )
    with_few = (
        f" or add `size <= m`, with m up to {MAX_WIDE_SIZE}, for up to {widest} points;"
        if widest > most
        else ""
    )
    raise InputError(
        f"{points} points are too many for {kind}: there may be {MAX_CANDIDATES:,} words to choose from. Use at"
        f" most {most} point{'s' if most > 1 else ''};{with_few} or list the possible words with `within(...)`"
    )


class Formula:
    """Its models are the classes on n points that satisfy a simplified query: at least one of each orbit, or
    with a `group` just those that the group fixes. With `rows`, they are just those of at most so many concepts."""

    def __init__(
        self,
        query: Node,
        n: int,
        setting: Setting,
        order: Order = "patterns",
        group: Sequence[Move] = (),
        encoder: Encoder | None = None,
        rows: int | None = None,
    ) -> None:
        encoder = encoder or Encoder(Circuit(), setting)
        self.query, self.n, self.c, self.facts = query, n, encoder.c, setting.facts
        self.U = U = self._universe(setting, group, rows)
        #: The variables that make up the class.
        self.unknowns = list(range(TRUE + 1, self._last_unknown + 1))
        scope = self.facts.on(n)
        self.c.require(literal := self.c.any(guard for guard, _ in U.rows))
        U.has_a_concept = True
        #: The sizes of the sets on which the query's upper limits forbid patterns.
        self._forbidding: list[int] = []
        # Upper limits on the trace come first, as what they settle need not be built for the rest.
        parts = conjuncts(query)
        limits = [part for part in parts if part.is_costly and trend(self.facts, part, scope) == FALLS]
        for part in sorted(parts, key=lambda part: part.may_fail or part not in limits):
            if literal != FALSE:
                self.c.require(literal := encoder.literal(part, {H.id: U}))
                if isinstance(U, Listed):
                    self._note_sizes(U, is_a_limit=part in limits)
        #: The literals that symmetry is broken on, most significant first.
        self.order: list[Literal] = []
        if order and not group and literal != FALSE:
            self.break_symmetry(order)
        self._encoded = len(self.c.clauses)

    def _note_sizes(self, U: Listed, is_a_limit: bool) -> None:
        sizes = {A.bit_count() for A in U.asked} - {0}
        if is_a_limit and sizes and max(sizes) < U.n:
            self._forbidding.append(max(sizes))
        U.asked.clear()

    @cached_property
    def digest(self) -> str:
        """The hash of the clauses before any refinement."""
        return hashlib.sha256(repr(self.c.clauses[: self._encoded]).encode()).hexdigest()

    def _universe(self, setting: Setting, group: Sequence[Move], most: int | None) -> Universe:
        c, n, size = self.c, self.n, upper_bound(self.query, SIZE)
        masks = None if most else candidates(self.query, n, setting)
        if masks is None:
            rows = [tuple(c.fresh() for _ in range(n)) for _ in range(most or max(1, size or 0))]
            self._last_unknown = c.variables
            for upper, lower in pairwise(rows):
                lex_leader(c, upper, lower, None)
            return Matrix(c, n, [(TRUE, row) for row in rows])
        literals = dict.fromkeys(_inside(self.query), TRUE)
        for h in masks:
            if h not in literals:
                literals |= dict.fromkeys({h, *(move.concept(h) for move in group)}, c.fresh())
        self._last_unknown = c.variables
        c.concepts = {literals[h]: h for h in masks} if not group else {}
        return Listed(
            c, n, {h: literals[h] for h in masks}, len(masks) if size is None else max(1, size), group
        )

    def break_symmetry(self, order: Order, flips: bool = True) -> None:
        """Once for a formula at most: two orders together can exclude a whole orbit."""
        assert not self.order
        U, invariance = self.U, Invariance(self.facts, self.query, self.n)
        if isinstance(U, Matrix):
            # Of words, to exchange two columns is to exchange two labels, which counts as a flip.
            if flips or not invariance.labels:
                self._sort_columns(U, lambda move: (flips or not move.flips) and invariance.allows(move))
            return
        assert isinstance(U, Listed)
        # Solvers branch on which patterns are missing, so that is where an order prunes most, unless there
        # are no more concepts to choose from than sets to miss a pattern on.
        k = min(self._forbidding, default=0) if order == "patterns" else 0
        samples = self._patterns(U, k) if k else []
        samples += [(U.full, h) for h in U.members]

        self.order = [U.seen(A, p) for A, p in samples]
        for move in invariance.moves(flips):
            lex_leader(self.c, self.order, (U.seen(*move.sample(A, p)) for A, p in samples))

    def _patterns(self, U: Listed, size: int) -> list[tuple[Mask, Mask]]:
        """Those on the sets of this size, if they are few enough. Of words, those on as many whole points."""
        if (kind := kind_asked(self.query)).is_binary:
            if comb(U.n, size) >= min(len(U.members), MAX_SAMPLES >> size):
                return []
            return [(A, p) for A in sorted(U.all_sets(size), key=points_of) for p in submasks(A)[::-1]]
        n, d = U.n // kind.labels, size // kind.labels
        if not d or comb(n, d) >= min(len(U.members), MAX_SAMPLES // kind.word_count(d)):
            return []
        windows = subsets_of((1 << n) - 1, d)[::-1]
        return [
            (cells(kind.labels, A), p) for A in windows for p in words_on(kind._replace(partial=False), A)
        ]

    def _sort_columns(self, U: Matrix, allows: Callable[[Move], bool]) -> None:
        """The order is row by row, as it is for sorting the rows."""
        columns = [[bit(row, x) for _, row in U.lines] for x in range(U.n)]
        self.order = [bit(row, x) for _, row in U.lines for x in range(U.n)]
        for x in range(U.n):
            if allows(Move.swap(U.n, x, x, 1 << x)):
                self.c.add([columns[x][0]])
            if y := next((y for y in range(x + 1, U.n) if allows(Move.swap(U.n, x, y))), None):
                lex_leader(self.c, columns[x], columns[y], None)

    def decode(self, model: Model) -> ConceptClass:
        return ConceptClass.from_masks(self.U.decode(model), self.n)
