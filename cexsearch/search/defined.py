"""Refusing a question that is too large, or undefined on some class. These run in a worker."""

from collections.abc import Iterator
from functools import cache

from cexsearch.encoders.formula import MAX_CANDIDATES, Formula, candidates, chooses_the_universe
from cexsearch.language.costs import MAX_ENCODED_STEPS, check_loops
from cexsearch.language.definitions import Definition
from cexsearch.language.extents import counting, of_class
from cexsearch.language.needs import kind_asked
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.classes import Domain, X
from cexsearch.language.operators.logic import And, Not, Or, conjuncts
from cexsearch.language.operators.loops import Loop
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.operators.words import AreWords
from cexsearch.language.scope import Binding, Scope
from cexsearch.language.tree import FALSE, Const, H, Node
from cexsearch.language.values import Concepts
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.words import from_cells
from cexsearch.passes.bounds import SIZE, upper_bound
from cexsearch.passes.cases import cases
from cexsearch.passes.hazards import Hazards, one_step
from cexsearch.passes.narrow import widen
from cexsearch.search.solving import Solving, new_setting


def check_size(query: Node, n: int) -> None:
    """Refuse a question that no universe can hold."""
    setting = new_setting()
    for part in _fixed_parts(query):  # before they are evaluated
        check_loops(part, setting.facts.on(n), MAX_ENCODED_STEPS)
    simple = setting.facts.simple(query, n)
    for branch in simple.args if isinstance(simple, Or) else [simple]:
        if branch == FALSE:
            continue
        if (masks := candidates(branch, n, setting)) is None:
            size, widest = upper_bound(branch, SIZE) or 1, n
        else:
            size, widest = len(masks), max(map(int.bit_count, masks), default=0)
        concepts = of_class(1, max(1, size), (n, n))._replace(inner=counting(0, widest))
        check_loops(branch, Scope(setting.facts.sizes, {H.id: Binding(concepts)}, n), MAX_ENCODED_STEPS)


def _fixed_parts(node: Node) -> Iterator[Node]:
    if node.is_fixed:
        yield node
    else:
        yield from (part for arg in node.args for part in _fixed_parts(arg))


def check_defined(query: Node, n: int) -> None:
    """Raise the error of a query that is undefined on some class."""
    setting = new_setting()
    facts, kind = setting.facts, kind_asked(query)
    points = n // kind.cells_per_point
    of_the_kind = [part for part in conjuncts(query) if isinstance(part, AreWords)]

    def example(statement: Node) -> ConceptClass | None:
        if (simple := facts.simple(And(*of_the_kind, statement), n)) != FALSE:
            for case in cases(facts, simple, n):
                if (solving := Solving(Formula(*case, setting))).solve():
                    return widen(solving.witness(), n)
        return None

    @cache
    def always_ends(definition: Definition, nonempty: bool) -> bool:
        """On every class of the kind on these points, or every nonempty one."""
        if (hazards := one_step(definition, query, nonempty)) is None or kind.word_count(
            points
        ) > MAX_CANDIDATES:
            return False
        try:
            if not nonempty and any(setting.evaluator.value(hazard, Concepts((), n)) for hazard in hazards):
                return False
        except InputError:
            return False
        return not any(map(example, hazards))

    def of_call(call: Call) -> list[Node] | None:
        elsewhere = Not(Equal(Domain(call.cls), X))
        if facts.simple(elsewhere, n) != FALSE or id(call) not in at_the_top:
            return None
        if not (kind.is_binary or call.definition.keeps_the_kind):
            return None
        if always_ends(call.definition, False):
            return []
        return [] if call.cls == H and always_ends(call.definition, True) else None

    def worked_out(node: Node) -> Node:
        """With its value in place of each part that does not depend on the concepts, and has one."""
        if not node.may_fail:
            return node
        is_fixed = node.is_fixed and not isinstance(node, Loop)
        return (
            value if is_fixed and isinstance(value := facts.simple(node, n), Const) else node.map(worked_out)
        )

    rest = worked_out(query)
    # Inside a definition H is another class, perhaps on other points.
    at_the_top = set(map(id, rest.walk()))
    # These conjuncts choose the universe. A class outside it is no witness, whatever else holds of it.
    bounds = list(filter(chooses_the_universe, conjuncts(facts.simple(query, n))))
    for hazard in Hazards(query, of_call).of(rest):
        if witness := example(And(*bounds, hazard)):
            where = f"{from_cells(witness, kind)}, on {points} point{'' if points == 1 else 's'}"
            try:
                setting.evaluator.value(query, witness)
            except InputError as error:
                raise InputError(f"{error}\nThat happens on the class {where}.") from None
            raise hazard.place.error("this is undefined for some of the values in its loops")
