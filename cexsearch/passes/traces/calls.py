"""The need of a call: by the text of its definition, or by a declared fact where that gives less."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from math import ceil, floor, inf
from typing import TYPE_CHECKING, Any

from cexsearch.language.definitions import VALUE
from cexsearch.language.extents import UNKNOWN
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.numbers import AtMost, Less
from cexsearch.language.scope import Binding, Scope
from cexsearch.language.tree import FALLS, RISES, Const, H, Node
from cexsearch.language.types import CLASS
from cexsearch.passes.spans import declared_span
from cexsearch.passes.traces.links import Around, Link, times

if TYPE_CHECKING:
    from cexsearch.passes.traces.rules import Rules

#: A need, and the sentence for the fact that gives it.
ByFact = tuple[Any, str]


def of_statement(rules: Rules, call: Call, truth: bool, at: Around) -> Any:
    need = _by_the_text(rules, call, ("is", truth), lambda body, inner: rules.need(body, truth, inner), at)
    if truth and call.definition.facts.hereditary == "X" and _subject(rules, call, at).is_cut:
        return _least(rules, need, [(0, call.definition.trust("hereditary", "X"))])
    return need


def of_number(rules: Rules, call: Call, way: int, at: Around) -> Any:
    """That it moves only this way, whatever its value."""

    def of_body(body: Node, inner: Around) -> Any:
        return rules.never_falls(body, inf, inner) if way == RISES else rules.never_rises(body, inner)

    need = _by_the_text(rules, call, ("moves", way), of_body, at)
    return _least(rules, need, _one_way_by_fact(call, way, _subject(rules, call, at)))


def of_comparison(rules: Rules, node: Less | AtMost, at: Around) -> Any:
    """Of a call with a constant. In the text the constant moves inward, and so a recursion comes to an end."""
    way = RISES if isinstance(node.left, Const) else FALLS
    bound, call = node.args if way == RISES else node.args[::-1]
    assert isinstance(call, Call) and isinstance(bound, Const)
    if (whatever_it_is := of_number(rules, call, way, at)) == 0:
        return 0
    claim = node.replace(call, VALUE)

    def of_body(body: Node, inner: Around) -> Any:
        return rules.need(rules.facts.simplify(claim.substitute({VALUE.id: body}), inner.scope), True, inner)

    need = min(whatever_it_is, _by_the_text(rules, call, claim, of_body, at))
    if not at.scope.extent(call).whole or abs(bound.value) == inf:
        return need
    if way == RISES:
        k = floor(bound.value) + 1 if isinstance(node, Less) else ceil(bound.value)
    else:
        k = ceil(bound.value) - 1 if isinstance(node, Less) else floor(bound.value)
    return _least(rules, need, _bound_by_fact(call, way, k, _subject(rules, call, at), at))


def _by_the_text(
    rules: Rules, call: Call, claim: Hashable, of_body: Callable[[Node, Around], Any], at: Around
) -> Any:
    """The parameters are linked as the arguments are. A constant is written in."""
    definition, facts = call.definition, rules.facts
    if call.cls.type != CLASS:
        return inf
    given = dict(zip((variable.id for variable in definition.variables), call.args, strict=True))
    constants = {id: arg for id, arg in given.items() if isinstance(arg, Const) and not arg.type.has_points}
    links = {id: rules.link(arg, at) for id, arg in given.items() if id not in constants}
    concepts = facts.within(definition).extent(H)._replace(high=max(1, at.scope.extent(call.cls).high))
    scope = Scope(facts.sizes, {**dict.fromkeys(links, Binding(UNKNOWN)), H.id: Binding(concepts)})

    def work() -> Any:
        body = facts.simplify(facts.body(definition).substitute(constants), scope)
        return of_body(body, Around(scope, links, {}))

    return rules.by_induction((definition, claim, concepts, *constants.items(), *links.items()), work)


def _subject(rules: Rules, call: Call, at: Around) -> Link:
    """The link of its class, where declared facts speak of the call: it has a concept, and no other argument."""
    has_a_concept = not call.definition.allows_empty or at.scope.extent(call.cls).low >= 1
    is_plain = len(call.args) == 1 and call.cls.type == CLASS
    return rules.link(call.cls, at) if call.definition.facts and has_a_concept and is_plain else Link()


def _one_way_by_fact(call: Call, way: int, cls: Link) -> Iterator[ByFact]:
    definition = call.definition
    if way == FALLS and cls.is_cut and (span := definition.facts.span):
        yield 0, definition.trust("span", span.place.text)
    if way == FALLS and cls.is_cut and definition.facts.hereditary == "X":
        yield 0, definition.trust("traces")
    if way == RISES and cls.is_cut and cls.apart and definition.facts.taught:
        yield 0, definition.trust("taught")


def _bound_by_fact(call: Call, way: int, k: int, cls: Link, at: Around) -> Iterator[ByFact]:
    """That a whole number stays at least k, or at most k."""
    definition, trusted = call.definition, set[str]()
    if way == RISES and cls.is_cut and k >= 1 and (span := declared_span(definition, trusted)):
        yield max(1, span(k)), trusted.pop()
    if way == FALLS and cls.is_cut and cls.apart and definition.facts.taught:
        size = at.scope.extent(call.cls).high
        yield max(1, times(size, k) + size - 1), definition.trust("taught")


def _least(rules: Rules, need: Any, by_facts: Iterable[ByFact]) -> Any:
    for points, sentence in by_facts:
        if points < need:
            need = ceil(points)
            rules.trusted.add(sentence)
    return need
