"""Few concepts need few points.

Take a query about at most m concepts that does not change when a point is repeated. From a witness, keep m - 1
points that tell its concepts apart, and for each of the query's measures the points that stop it from moving the
wrong way. What is left is a witness again, and repeating one of its points gives back any larger number.
"""

from collections.abc import Iterator
from math import inf
from typing import Any

from cexsearch.language.extents import of_class
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import Connective, If, Iff, Not, conjuncts
from cexsearch.language.operators.numbers import Arithmetic, AtMost, Comparison, Indicator
from cexsearch.language.scope import Binding
from cexsearch.language.tree import FALLS, RISES, Const, H, Node
from cexsearch.model.classes import ConceptClass
from cexsearch.passes.bounds import SIZE, upper_bound
from cexsearch.passes.facts import Facts
from cexsearch.passes.renaming import pinned
from cexsearch.passes.spans import is_largest_set, repeats, span_of, span_of_statement
from cexsearch.passes.symmetry import Invariance
from cexsearch.passes.trends import trend


def enough_points(facts: Facts, query: Node, n: int) -> int:
    """A number of points, at most n, on which the query has a witness exactly if it has one on n."""
    m, trusted = upper_bound(query, SIZE), set[str]()
    if m is None or m < 1 or not repeats(facts, query, facts.on(n), trusted):
        return n
    to_tell_apart = m - 1
    for_the_measures = sum(
        _kept(facts, part, measure, n, m, trusted)
        for part in conjuncts(query)
        for measure in set(_measures(part))
    )
    enough = min(n, to_tell_apart + for_the_measures)
    if m < n and 2 ** (m - 1) < enough:
        enough = min(enough, _columns(facts, query, n, m))
    if (enough := int(max(1, enough))) < n:
        facts.trusted |= trusted
    return enough


def _columns(facts: Facts, query: Node, n: int, m: int) -> Any:
    """One copy of each column will do, or with flips of each pair of opposite columns, provided that it does not
    matter where the copies stand."""
    if pinned(facts, query, n) != set():
        return inf
    return 2 ** (m - 1) if Invariance(facts, query, n).flips else 2**m


def _measures(node: Node) -> Iterator[Node]:
    """The parts that look at the class, of which the rest is made by logic and arithmetic."""
    is_logic = isinstance(node, Not | Connective | Iff | If | Comparison | Arithmetic | Indicator)
    if is_logic and not any(arg.type.has_points for arg in node.args):
        for arg in node.args:
            yield from _measures(arg)
    elif node.free:
        yield node


def _kept(facts: Facts, part: Node, measure: Node, n: int, m: int, trusted: set[str]) -> Any:
    """How many points keep this measure from making this conjunct false."""
    if measure == SIZE:
        return 0
    scope = facts.on(n)
    wanted = trend(facts, part, scope, measure)
    if (points := span_of_statement(facts, measure, scope)) is not None:
        return 0 if wanted == FALLS else points

    def value() -> Any:
        return _value_to_keep(facts, part, measure, n, m, trusted)

    # With fewer points these numbers can only fall.
    if is_largest_set(facts, measure, scope):
        return 0 if wanted == FALLS else value()
    if not (isinstance(measure, Call) and measure.args == (H,)):
        return inf
    if span := span_of(facts, measure.definition, trusted):
        if wanted == FALLS:
            return 0
        return inf if (k := value()) == inf else span(k)
    # With fewer points these can only rise.
    if measure.definition.facts.taught:
        trusted.add(measure.definition.trust("taught"))
        return 0 if wanted == RISES else m * value()
    return inf


def _value_to_keep(facts: Facts, part: Node, measure: Node, n: int, m: int, trusted: set[str]) -> Any:
    """The bound that the conjunct sets, or else the most that the measure can be."""
    if isinstance(part, AtMost) and measure in part.args:
        for bound in part.args:
            if isinstance(bound, Const) and isinstance(bound.value, int):
                return bound.value if 0 <= bound.value <= max(n, m) else inf
    extent, sentences = facts.declared_extent(measure, {H.id: Binding(of_class(1, m, (n, n)))})
    trusted |= sentences
    return extent.high if extent.whole and extent.low >= 0 else inf


def widen(narrow: ConceptClass, n: int) -> ConceptClass:
    """The class on n points, with the new ones copies of point 0."""
    new = frozenset(range(narrow.points, n))
    return ConceptClass((h | new if 0 in h else h for h in narrow), n)
