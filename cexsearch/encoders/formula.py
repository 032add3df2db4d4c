"""A whole formula: the universe that suits a query, the query's clauses, and symmetry breaking."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from math import comb
from typing import Literal

from cexsearch.check.evaluate import Lookup, evaluate, members
from cexsearch.encoders.circuit import FALSE, TRUE, Circuit, Model
from cexsearch.encoders.moves import Move
from cexsearch.encoders.queries import Encoder
from cexsearch.encoders.symmetry import Invariance, lex_leader
from cexsearch.encoders.universes import Listed, Matrix, Universe, bit, submasks
from cexsearch.model.classes import ConceptClass, mask_of, points_of
from cexsearch.model.errors import InputError
from cexsearch.model.query import H, Node, conjuncts, measured

MAX_CANDIDATES = 1 << 14
MAX_WIDE_POINTS, MAX_WIDE_SIZE = 256, 64
#: Past this many points, a class of so few concepts is better off as a matrix.
NARROW_POINTS, FEW_CONCEPTS = 10, 12

Order = Literal["patterns", "concepts"] | None


def upper_bound(query: Node, name: str) -> int | None:
    """The least k for which `name <= k` is a conjunct."""
    bounds = (part.args for part in conjuncts(query) if part.op == "<=")
    return min(
        (int(k.value) for number, k in bounds if number == measured(name) and k.op == "const"), default=None
    )


def _fixed(query: Node, name: str, n: int, lookup: Lookup) -> list[object]:
    """The argument of each conjunct `name(...)` about H, where it does not depend on H."""
    calls = (part.args for part in conjuncts(query) if part.op == "property" and part.value == name)
    blank = ConceptClass([()], n)
    return [evaluate(arg, blank, lookup) for cls, arg in calls if cls == H and not arg.uses_class]


def candidates(query: Node, n: int, lookup: Lookup) -> list[int] | None:
    """The concepts that the query's conjuncts leave possible, or None if the class is to be a matrix."""
    sizes, size = _fixed(query, "uniform", n, lookup), upper_bound(query, "size")
    if bounds := [set(map(mask_of, members(C))) for C in _fixed(query, "within", n, lookup)]:
        masks = set.intersection(*bounds)
        if len(masks) <= MAX_CANDIDATES:
            return sorted(h for h in masks if not h >> n and all(h.bit_count() == k for k in sizes))
    if n > NARROW_POINTS and size is not None and size <= FEW_CONCEPTS and n <= MAX_WIDE_POINTS:
        return None
    for k in sizes:
        if isinstance(k, int) and k >= 0 and n <= MAX_WIDE_POINTS and comb(n, k) <= MAX_CANDIDATES:
            return sorted(map(mask_of, combinations(range(n), k)))
    if 1 << n <= MAX_CANDIDATES:
        return list(range(1 << n))
    if size is not None and size <= MAX_WIDE_SIZE and n <= MAX_WIDE_POINTS:
        return None
    raise InputError(
        f"{n} points are too many for this query. Use at most {MAX_CANDIDATES.bit_length() - 1} points; or add"
        f" `size <= m`, with m up to {MAX_WIDE_SIZE}, for up to {MAX_WIDE_POINTS} points; or list the possible"
        " concepts with `within(...)`"
    )


class Formula:
    """Its models are the classes on n points that satisfy a simplified query: at least one of each orbit, or
    with a `group` just those that the group fixes."""

    def __init__(
        self, query: Node, n: int, lookup: Lookup, order: Order = "patterns", group: Sequence[Move] = ()
    ) -> None:
        self.query, self.n, self.c = query, n, Circuit()
        self.U = self._universe(lookup, group)
        #: The variables that make up the class.
        self.unknowns = list(range(TRUE + 1, self._last_unknown + 1))
        encoder = Encoder(self.U, lookup)
        self.c.require(literal := self.c.any(guard for guard, _ in self.U.rows))
        # Bounds come first, as what they settle need not be built for the rest.
        for part in sorted(
            conjuncts(query), key=lambda part: part.op != "<=" or part.args[0] != measured("vc")
        ):
            if literal != FALSE:
                self.c.require(literal := encoder.literal(part, {}))
        #: The literals that symmetry is broken on, most significant first.
        self.order: list[int] = []
        if order and not group and literal != FALSE:
            self.break_symmetry(order)
        self._encoded = len(self.c.clauses)

    @cached_property
    def digest(self) -> str:
        """The hash of the clauses before any refinement."""
        return hashlib.sha256(repr(self.c.clauses[: self._encoded]).encode()).hexdigest()

    def _universe(self, lookup: Lookup, group: Sequence[Move]) -> Universe:
        c, n, size = self.c, self.n, upper_bound(self.query, "size")
        masks = candidates(self.query, n, lookup)
        if masks is None:
            rows = [tuple(c.fresh() for _ in range(n)) for _ in range(max(1, size or 0))]
            self._last_unknown = c.variables
            for upper, lower in pairwise(rows):
                lex_leader(c, upper, lower, None)
            return Matrix(c, n, [(TRUE, row) for row in rows])
        literals = {mask_of(h): TRUE for C in _fixed(self.query, "contains", n, lookup) for h in members(C)}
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
        U, invariance = self.U, Invariance(self.query, self.n)
        invariance.flips &= flips
        if isinstance(U, Matrix):
            self._sort_columns(U, invariance.allows)
            return
        assert isinstance(U, Listed)
        # Solvers branch on which patterns are missing, so that is where an order prunes most, unless there
        # are no more concepts to choose from than sets to miss a pattern on.
        d = upper_bound(self.query, "vc") if order == "patterns" else None
        on_patterns = d is not None and 0 <= d < U.n and comb(U.n, d + 1) < min(len(U.members), 100_000 >> d)
        samples = (
            [(A, p) for A in sorted(U.all_sets(d + 1), key=points_of) for p in submasks(A)[::-1]]
            if d is not None and on_patterns
            else []
        )
        samples += [(U.full, h) for h in U.members]

        def word(move: Move | None) -> list[int]:
            images = (move.sample(*sample) for sample in samples) if move else samples
            return [U.seen(A, p) for A, p in images]

        self.order = word(None)
        for move in invariance.moves():
            lex_leader(self.c, self.order, word(move))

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
