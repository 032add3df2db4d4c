"""From the conjuncts of a query to a bound on the points of a smallest witness, with the argument in words."""

import re
from collections.abc import Iterator
from math import floor, inf
from typing import Any, NamedTuple

from cexsearch.language.operators.calls import reached
from cexsearch.language.operators.classes import X
from cexsearch.language.operators.logic import And, Connective, Not, Or, conjuncts
from cexsearch.language.operators.numbers import AtMost, Equal, Less
from cexsearch.language.operators.sets import Len
from cexsearch.language.tree import FALSE, TRUE, Const, H, Node
from cexsearch.language.types import NUMBER
from cexsearch.model.classes import MAX_POINTS
from cexsearch.model.errors import Undecided
from cexsearch.model.smallest import Bound, points_text
from cexsearch.passes.bounds import SIZE
from cexsearch.passes.facts import Facts
from cexsearch.passes.renaming import pinned
from cexsearch.passes.shapes import shape
from cexsearch.passes.spans import repeats
from cexsearch.passes.traces.links import CUT, Around, any_class
from cexsearch.passes.traces.rules import Rules

#: With more concepts than this, one point for each column is too many to be of use.
MAX_ROWS = 32


class Part(NamedTuple):
    node: Node
    is_denied: bool = False

    @property
    def statement(self) -> Node:
        return Not(self.node) if self.is_denied else self.node

    def __str__(self) -> str:
        if not (text := " ".join(self.node.place.text.split())):
            return "a part of the query"
        if not self.is_denied:
            return f"`{text}`"
        return f"`not {text}`" if text.isidentifier() else f"`not ({text})`"


def smallest_witness(facts: Facts, query: Node) -> Bound:
    """The query is as it was parsed, and the facts are new."""
    if any(node.words for node in reached(query)):
        return Bound(
            inf, "the argument is made for classes of sets, and this query speaks of labels or words"
        )
    bounds = []
    for branch in _split(Part(query), Or):
        bounds.append(min(_arguments(facts, _split(branch, And)), key=lambda bound: bound.points))
        if bounds[-1].points == inf:
            return bounds[-1]
    trusted = frozenset(facts.trusted).union(*(bound.trusted for bound in bounds))
    arguments = "; in another case, ".join(dict.fromkeys(bound.argument for bound in bounds))
    return Bound(max(1, *(bound.points for bound in bounds)), arguments, trusted)


def _split(part: Part, into: type[Connective]) -> list[Part]:
    """Parts whose `and`, or whose `or`, is this one. Each was typed as an expression of its own."""
    node, is_denied = part
    if isinstance(node, Not) and re.match(r"not\b|$", node.place.text):
        return _split(Part(node.part, not is_denied), into)
    is_a_chain = any(arg.place == node.place for arg in node.args)  # such as `1 <= vc <= 2`
    if isinstance(node, Connective) and isinstance(node, into) != is_denied and not is_a_chain:
        return [each for arg in node.args for each in _split(Part(arg, is_denied), into)]
    return [part]


def _arguments(facts: Facts, parts: list[Part]) -> Iterator[Bound]:
    """Each of these is a bound for the `and` of the parts."""
    scope = any_class(facts.sizes)
    simple = [facts.simplify(part.statement, scope) for part in parts]
    if facts.simplify(And(*simple), scope) == FALSE:
        yield Bound(1, "what is searched for is a contradiction on every finite class")
        return
    ceilings = _ceilings(facts, parts)
    size, points = (ceilings.get(shape(count), inf) for count in (SIZE, Len(X)))
    if points < inf:
        yield Bound(points, f"the query allows at most {points_text(max(0, points))}")
    size = max(1, size)
    at = Around(any_class(facts.sizes, size), {H.id: CUT}, ceilings)
    if size < inf:
        # One point at a time splits a group of concepts that still look alike.
        apart = at._replace(links={H.id: CUT._replace(apart=True)})
        yield _by_a_trace(facts, parts, simple, apart, size - 1, "to tell its concepts apart")
    if size <= MAX_ROWS:
        # With one point for each column, the witness is its trace with points repeated.
        trusted = set[str]()
        alike = [_ignores_repeats(facts, part, trusted) for part in simple]
        simple_rest = [TRUE if is_alike else part for part, is_alike in zip(simple, alike, strict=True)]
        bound = _by_a_trace(facts, parts, simple_rest, apart, 2**size, "for its different columns")
        yield bound._replace(trusted=bound.trusted | trusted)
    yield _by_a_trace(facts, parts, simple, at, 0, "")


def _ignores_repeats(facts: Facts, part: Node, trusted: set[str]) -> bool:
    used = set[str]()
    if pinned(facts, part, MAX_POINTS) != set() or not repeats(facts, part, any_class(facts.sizes), used):
        return False
    trusted |= used
    return True


def _ceilings(facts: Facts, parts: list[Part]) -> dict[Any, Any]:
    """The most that each whole number can be, by the conjuncts that compare it with a constant."""
    scope, found = any_class(facts.sizes), dict[Any, Any]()
    for statement in conjuncts(And(*(part.statement for part in parts))):
        match statement:
            case AtMost(a, b) | Not(Less(b, a)):
                below = [(a, b, False)]
            case Less(a, b) | Not(AtMost(b, a)):
                below = [(a, b, True)]
            case Equal(a, b) if a.type == NUMBER:
                below = [(a, b, False), (b, a, False)]
            case _:
                below = []
        for left, right, is_strict in below:
            measure, limit = facts.simplify(left, scope), facts.simplify(right, scope)
            if isinstance(limit, Const) and abs(limit.value) < inf and scope.extent(measure).whole:
                most = floor(limit.value)
                if is_strict and most == limit.value:
                    most -= 1
                found[shape(measure)] = min(most, found.get(shape(measure), inf))
    return found


def _by_a_trace(
    facts: Facts, parts: list[Part], simple: list[Node], at: Around, first: int, why: str
) -> Bound:
    """`first` points are kept in any case, and `why` says what for."""
    rules, needs = Rules(facts), []
    for part, statement in zip(parts, simple, strict=True):
        try:
            needs.append(rules.need(statement, True, at))
        except Undecided as fault:
            return Bound(inf, f"{part} {fault}")
        if needs[-1] == inf:
            return Bound(inf, f"{part} is not known to survive in a trace on a bounded number of points")
    kept = [f"{points_text(first)} {why}"] if first else []
    if rules.named:
        kept.append(f"the {points_text(rules.named)} up to the last that the query names")
    kept += [f"{points_text(need)} for {part}" for part, need in zip(parts, needs, strict=True) if need]
    surviving = [str(part) for part, need in zip(parts, needs, strict=True) if not need]
    argument = f"from any witness keep {_listed(kept or ['one point'])}, and the trace on "
    argument += "them" if first + rules.named + sum(needs) > 1 else "it"
    argument += " is a witness too"
    if surviving:
        argument += (
            f", since {_listed(surviving)} {'survives' if len(surviving) == 1 else 'survive'} passing to it"
        )
    return Bound(first + rules.named + sum(needs), argument, frozenset(rules.trusted))


def _listed(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
