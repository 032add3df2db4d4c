"""Spot checks of what users declare, of their definitions and of their Python predicates.

A wrong declaration can give a false `none`, so each is tried on random classes, and named in the result.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, pairwise
from typing import Any

from cexsearch.language.definitions import POINTS, SIZE, VALUE, Declared, Definition
from cexsearch.language.needs import declares_facts
from cexsearch.language.operators.calls import Call
from cexsearch.language.scope import arithmetic
from cexsearch.language.tree import ANYHOW, FALLS, RISES, Node, Undefined
from cexsearch.language.types import NUMBER
from cexsearch.language.values import Concepts
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.moves import move_class
from cexsearch.model.operators import flip, trace
from cexsearch.model.reasons import text_of
from cexsearch.model.word_moves import relabelling, renaming
from cexsearch.model.words import FiniteClass, Kind, WordClass, from_cells

SPOT_CHECKS = 40
#: Definitions are tried on at most this many points.
MOST_POINTS = 5

Value = Callable[[ConceptClass], Any]


def random_class(rng: random.Random, n: int) -> ConceptClass:
    size = rng.randint(1, 1 << rng.randint(1, min(n, 5)))
    return ConceptClass.from_masks((rng.getrandbits(n) for _ in range(size)), n)


def related(invariance: str, H: ConceptClass, rng: random.Random) -> ConceptClass:
    """A class on which a value with this invariance is the same, or for "subclasses" no greater."""
    n, x = H.points, rng.randrange(H.points)
    if invariance == "renaming":
        images = rng.sample(range(n), n)
        return ConceptClass(({images[x] for x in h} for h in H), n)
    if invariance == "flips":
        return flip(H, frozenset({x}))
    if invariance == "repeats":
        return ConceptClass((h | {n} if x in h else h for h in H), n + 1)
    return ConceptClass(rng.sample(H.concepts, rng.randint(1, len(H))), n)


def random_pair(invariance: str, n: int, kind: Kind, rng: random.Random) -> tuple[FiniteClass, FiniteClass]:
    """A class of this kind on n points, and a related one."""
    if kind.is_binary:
        return (H := random_class(rng, n)), related(invariance, H, rng)
    k, labels = kind.labels, [*range(kind.labels), *([None] if kind.partial else [])]
    words = WordClass(
        (rng.choices(labels, k=n) for _ in range(rng.randint(1, 1 << rng.randint(1, 5)))), *kind
    )
    if invariance == "renaming":
        move = renaming(rng.sample(range(n), n), k)
    elif invariance == "flips":
        move = relabelling(rng.sample(range(k), k), n, [rng.randrange(n)])
    else:
        return words, from_cells(related(invariance, words.cells, rng), kind)
    return words, from_cells(ConceptClass.from_masks(move_class(words.cells.masks, move), k * n), kind)


def breaches(
    definition: Definition, value: Callable[..., Any], H: ConceptClass, rng: random.Random
) -> Iterator[str]:
    """The declared facts that fail on this class. `value(H, *arguments)` is the definition's."""
    facts = definition.facts
    args: list[Any] = [
        rng.randint(0, 3)
        if parameter.type == NUMBER
        else frozenset(x for x in H.domain if rng.random() < 0.6)
        for parameter in definition.parameters
    ]
    here = value(H, *args)
    for fact, is_declared in (("flips", facts.flips), ("repeats", facts.repeats)):
        if is_declared and value(other := related(fact, H, rng), *args) != here:
            yield f"@{fact}, but it differs on {H} and {other}"
    if facts.trend != ANYHOW:
        yield from _breaches_of_trend(facts.trend, lambda C: value(C, *args), H, rng)
    for position, parameter in enumerate(definition.parameters):
        if parameter.name == facts.hereditary and here:
            for x in args[position]:
                if not value(H, *args[:position], args[position] - {x}, *args[position + 1 :]):
                    yield f"@hereditary, but on {H} it holds of {text_of(args[position])} and not without {x}"
    if facts.hereditary == "X" and not args and here and H.points > 1:
        for T in (trace(H, H.domain - {x}) for x in H.domain):
            if not value(T):
                yield f"@hereditary(X), but it holds of {H} and not of its trace {T}"
    for claim in facts.bounds:
        if not arithmetic(claim, {VALUE.id: here, POINTS.id: H.points, SIZE.id: len(H)}):
            yield f"@bound({claim.place.text}), but it is {text_of(here)} on {H}"
    if facts.span or facts.taught:
        yield from _breaches_in_traces(facts, value, H, here)


def _breaches_of_trend(trend: int, value: Value, H: ConceptClass, rng: random.Random) -> Iterator[str]:
    """H is built up one concept at a time, since a long step would hide a small move the wrong way."""
    concepts = rng.sample(H.concepts, len(H))
    chain = [ConceptClass(concepts[:size], H.points) for size in range(1, len(H) + 1)]
    for smaller, larger in pairwise(chain):
        if trend == RISES and value(larger) < value(smaller):
            yield f"@grows, but it does not from {smaller} to {larger}"
        if trend == FALLS and value(larger) > value(smaller):
            yield f"@shrinks, but it does not from {smaller} to {larger}"


def _breaches_in_traces(facts: Declared, value: Value, H: ConceptClass, here: Any) -> Iterator[str]:
    sizes = range(1, H.points + 1)
    traces = [trace(H, frozenset(A)) for k in sizes for A in combinations(range(H.points), k)]
    if span := facts.span:

        def is_shown(k: Any) -> bool:
            enough = max(1, arithmetic(span, {VALUE.id: k}))
            return any(value(T) >= k for T in traces if T.points <= enough)

        # A search asks for whole numbers below the value too.
        smaller = [k for k in range(1, MOST_POINTS + 1) if k < here]
        if any(value(T) > here for T in traces) or not all(map(is_shown, [here, *smaller])):
            yield f"@span({span.place.text}), but the traces of {H} do not bear that out"
    if facts.taught:
        apart = [T for T in traces if len(T) == len(H)]
        enough = max(1, len(H) * here + len(H) - 1)
        is_kept = any(value(T) == here for T in apart if T.points <= enough)
        if not is_kept or any(value(T) < here for T in apart):
            yield f"@taught, but the traces of {H} do not bear that out"


def spot_check(definition: Definition, value: Callable[..., Any], counts: list[int]) -> None:
    rng = random.Random(0)
    most = min(MOST_POINTS, max(counts))
    for _ in range(SPOT_CHECKS):
        H, breach = random_class(rng, rng.randint(max(1, most - 2), most)), None
        with suppress(InputError, Undefined):  # a fact speaks only of where there is a value
            breach = next(breaches(definition, value, H, rng), None)
        if breach:
            raise InputError(f"`{definition.name}` is declared {breach} (on {H.points} points)")


def check_declared(query: Node, counts: list[int]) -> None:
    """Runs in a worker."""
    from cexsearch.search.lookups import fast_evaluator

    evaluator = fast_evaluator()
    for call in {node.definition: node for node in declares_facts(query)}.values():

        def value(H: ConceptClass, *args: Any, call: Call = call) -> Any:
            return evaluator.call(call, Concepts.of(H), *args)

        spot_check(call.definition, value, counts)
