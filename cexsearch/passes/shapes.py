"""Two nodes have the same shape when they differ only in the names of bound variables and in orders that do not
matter. They then have the same value wherever both are defined."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from types import MappingProxyType

from cexsearch.language.operators.logic import And, If, Iff, Not, conjuncts
from cexsearch.language.operators.loops import Aggregate, Exists, Loop
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.operators.sets import Listed, Subsets
from cexsearch.language.tree import TRUE, Node, Var, VarId

Names = Mapping[VarId, Hashable]
NO_NAMES: Names = MappingProxyType({})


def shape(node: Node, names: Names = NO_NAMES, depth: int = 0) -> Hashable:
    """`names` stands in for some of the free variables."""
    match node:
        case Var(id):
            return names.get(id, id)
        case Not(Not(part)):
            return shape(part, names, depth)
        case Iff():
            return _shape_of_iff(node, False, names, depth)
        case Not(Iff() as part):
            return _shape_of_iff(part, True, names, depth)
        case If(Not(condition), yes, no):
            return shape(If(condition, no, yes), names, depth)
        case Aggregate():
            ranges, tests, body = parts_of(node, names, depth)
            return type(node).__name__, ranges, tests, body
    if node.commutes:
        operands = Counter(shape(arg, names, depth) for arg in _operands(node))
        return type(node).__name__, frozenset(operands.items())
    return type(node).__name__, node.label, *(shape(arg, names, depth) for arg in node.args)


def _shape_of_iff(node: Iff, is_negated: bool, names: Names, depth: int) -> Hashable:
    """A `not` on either side is a `not` on the whole."""
    sides = set()
    for side in node.args:
        while isinstance(side, Not):
            side, is_negated = side.part, not is_negated
        sides.add(shape(side, names, depth))
    return Iff.__name__, is_negated, frozenset(sides)


def _operands(node: Node) -> Iterator[Node]:
    """`a + (b + c)` has three."""
    associative = not isinstance(node, Equal | Listed)
    for arg in node.args:
        if associative and type(arg) is type(node):
            yield from _operands(arg)
        else:
            yield arg


def tests_of(node: Aggregate) -> list[Node]:
    """What a turn must pass: the conditions of the loops and, for `any`, the body."""
    statements = [loop.condition for loop in node.loops]
    if isinstance(node, Exists):
        statements.append(node.body)
    return [test for statement in statements for test in conjuncts(statement) if test != TRUE]


def parts_of(
    node: Aggregate, names: Names = NO_NAMES, depth: int = 0
) -> tuple[Hashable, frozenset[Hashable], Hashable]:
    """The shapes of what its loops run over, of its tests, and of any other body."""
    ranges, inner = [], dict(names)
    for loop in node.loops:
        ranges.append(shape(loop.over, inner, depth))
        inner[loop.variable.id] = depth = depth + 1
    tests = frozenset(shape(test, inner, depth) for test in tests_of(node))
    return tuple(ranges), tests, None if isinstance(node, Exists) else shape(node.body, inner, depth)


def alike(a: Node, b: Node) -> bool:
    return a == b or (type(a) is type(b) and a.free == b.free and shape(a) == shape(b))


def implies(a: Node, b: Node) -> bool:
    """Whether both are an `any` over the same loops, and the first asks for all that the second does."""
    if not (isinstance(a, Exists) and isinstance(b, Exists)):
        return False
    (ranges, tests, _), (other_ranges, other_tests, _) = parts_of(_of_any_size(a)), parts_of(b)
    return ranges == other_ranges and tests >= other_tests


def _of_any_size(node: Exists) -> Exists:
    """A statement that it implies: with `for A in subsets(S)` in place of `for k in ... for A in subsets(S, k)`."""
    for position, (sizes, loop) in enumerate(pairwise(node.loops)):
        k, later = sizes.variable, node.loops[position + 2 :]
        is_by_size = (
            isinstance(loop.over, Subsets) and loop.over.size == k and k.id not in loop.over.part.free
        )
        if is_by_size and not any(k.id in each.over.free for each in later):
            loops = [*node.loops[:position], Loop(loop.variable, Subsets(loop.over.args[0]), TRUE), *later]
            tests = [test for test in tests_of(node) if k.id not in test.free]
            return Exists(And(*tests), *(Loop(each.variable, each.over, TRUE) for each in loops))
    return node


def may_swap(node: Exists, first: int, second: int) -> bool:
    """Whether exchanging the values of two of its loops' variables changes nothing."""
    a, b = node.loops[first], node.loops[second]
    bound = {loop.variable.id for loop in node.loops}
    if a.over != b.over or any(not bound.isdisjoint(loop.over.free) for loop in node.loops):
        return False
    swapped = {a.variable.id: b.variable.id, b.variable.id: a.variable.id}
    tests = tests_of(node)
    return {shape(test) for test in tests} == {shape(test, swapped) for test in tests}
