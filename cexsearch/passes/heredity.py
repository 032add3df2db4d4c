"""Statements about the trace on a set A that stay true on every part of A.

Let B be a part of A, and cut every pattern p on A down to `p & B`. A concept that shows p on A shows `p & B` on B.
So a statement passes from A to B if all that it says is that certain patterns are shown, where those are made
point by point from patterns that it chooses, and from points and subsets of A that it asks this of all of.
"""

from cexsearch.language.operators.classes import AllPatterns, Given, Patterns
from cexsearch.language.operators.logic import Connective, Not
from cexsearch.language.operators.loops import Exists
from cexsearch.language.operators.sets import Inhabited, Listed, SetAlgebra, Subsets
from cexsearch.language.tree import Node, Var
from cexsearch.passes.algebra import NO_POINTS
from cexsearch.passes.shapes import tests_of


def passes_to_parts(statement: Node, A: Var, inside: frozenset[Var] = frozenset()) -> bool:
    """`inside` holds the variables that run over points or subsets of A."""
    changing = {A.id, *(variable.id for variable in inside)}
    if changing.isdisjoint(statement.free):
        return True
    match statement:
        case Connective(parts):
            return all(passes_to_parts(part, A, inside) for part in parts)
        case AllPatterns(cls, window):
            return window == A and changing.isdisjoint(cls.free)
        case Inhabited(Given(cls, window, pattern)):
            return window == A and changing.isdisjoint(cls.free) and _is_pointwise(pattern, A, inside)
        case Exists(_, loops):  # the pattern that is chosen is cut down
            chooses_patterns = all(_is_patterns_on(loop.over, A, changing) for loop in loops)
            return chooses_patterns and _all_pass(statement, tests_of(statement), A, inside)
        case Not(Exists(_, loops) as counterexample):  # the points and subsets of B are among those of A
            tests = tests_of(counterexample)
            demands = [test.part for test in tests if isinstance(test, Not)]
            over_all = all(loop.over in (A, Subsets(A)) for loop in loops)
            return over_all and len(demands) == len(tests) and _all_pass(counterexample, demands, A, inside)
    return False


def _all_pass(node: Exists, statements: list[Node], A: Var, inside: frozenset[Var]) -> bool:
    variables = [loop.variable for loop in node.loops]
    hides_one = not node.free.isdisjoint(variable.id for variable in variables) or A in variables
    return not hides_one and all(passes_to_parts(each, A, inside.union(variables)) for each in statements)


def _is_patterns_on(over: Node, A: Var, changing: set[str]) -> bool:
    if isinstance(over, Patterns):
        return over.window == A and changing.isdisjoint(over.cls.free)
    return over == Subsets(A)


def _is_pointwise(pattern: Node, A: Var, inside: frozenset[Var]) -> bool:
    if isinstance(pattern, SetAlgebra | Listed):
        return all(_is_pointwise(arg, A, inside) for arg in pattern.args)
    return pattern in (A, NO_POINTS) or pattern in inside
