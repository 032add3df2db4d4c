"""At which points an expression looks at a concept, and which members of a set a test lets pass."""

from collections.abc import Iterable
from functools import reduce
from itertools import starmap

from cexsearch.language.operators.classes import Domain, Given
from cexsearch.language.operators.logic import And, If, Iff, Not, Or
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Loop
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.operators.sets import (
    Difference,
    In,
    Inhabited,
    Intersection,
    Joined,
    Listed,
    SetAlgebra,
    Subset,
    Subsets,
    SymmetricDifference,
    Union,
)
from cexsearch.language.operators.words import Cell, Cells, PointsOf
from cexsearch.language.scope import Scope
from cexsearch.language.tree import TRUE, Node, Var
from cexsearch.language.types import CLASS, POINTS
from cexsearch.passes.algebra import NO_POINTS
from cexsearch.passes.shapes import tests_of


def is_concept(node: Node, scope: Scope) -> bool:
    """Whether it is a variable that runs over the concepts of some class."""
    over = scope.range_of(node)
    return over is not None and node.type == POINTS and not isinstance(over, Subsets)


def _is_window(node: Node, scope: Scope) -> bool:
    """A set that is worth taking the trace on. One made of concepts is as varied as they are, and gains nothing."""
    if node.may_fail or node.is_costly or isinstance(node, Domain):
        return False
    return not any(is_concept(part, scope) for part in node.walk())


def passing(test: Node, variable: Var, over: Node, scope: Scope) -> Node | None:
    """The members of `over` that pass the test, as a set that does not mention the variable."""
    if variable.type == POINTS and (sample := _sample(test, variable)) and _is_window(sample[0], scope):
        return Given(over, *sample)
    return _by_membership(test, variable, over) if variable.type != CLASS else None


def _sample(test: Node, h: Var) -> tuple[Node, Node] | None:
    """(A, p), if the test says that `h & A == p`."""
    window, pattern = _as_sample(test, h) or (h, h)
    return None if h.id in window.free | pattern.free else (window, pattern)


def _as_sample(test: Node, h: Var) -> tuple[Node, Node] | None:
    match test:
        case In(x, concept) if concept == h:
            return Listed(x), Listed(x)
        case Not(In(x, concept)) if concept == h:
            return Listed(x), NO_POINTS
        case Subset(window, concept) if concept == h:
            return window, window
        case Equal(a, b):
            for side, pattern in ((a, b), (b, a)):
                if isinstance(side, Intersection) and (beside := _beside(side, h)):
                    return beside, pattern
        case Not(Exists() as differing):
            return _point_by_point(differing, h)
        case Not(Inhabited(Intersection(a, b))):
            for inner, window in map(_on_cells, (a, b), (b, a)):
                if inner == h:
                    return window, NO_POINTS
                if isinstance(inner, SymmetricDifference) and (g := _beside(inner, h)):
                    return window, Intersection(g, window)
        case Iff(a, b) | Not(Iff(a, b)):
            for label, other in ((a, b), (b, a)):
                if isinstance(label, In) and label.container == h:
                    x = Listed(label.item)
                    held: Node = If(other, x, NO_POINTS)
                    if isinstance(other, In) and other.item == label.item:
                        held = Intersection(other.container, x)
                    return x, held if isinstance(test, Iff) else Difference(x, held)
    return None


def _on_cells(inner: Node, window: Node) -> tuple[Node, Node]:
    """To look at the points of some cells through a window is to look at the cells through the window's cells."""
    return (inner.cells, Cells(window, label=inner.label)) if isinstance(inner, PointsOf) else (inner, window)


def _point_by_point(differing: Exists, h: Var) -> tuple[Node, Node] | None:
    """For `any(h[x] != y for x in A)`, where the label y may depend on x: the sample that its denial says h shows."""
    match differing.loops, tests_of(differing):
        case [Loop(x, A, _)], [Not(Equal() as same)]:
            match _as_sample(same, h):
                case Cells(Listed([point])) as window, Cell(at, _) as cell if point == at == x:
                    return Cells(A, label=window.label), Joined(Collect(cell, Loop(x, A, TRUE)))
    return None


def _where_words_agree(test: Node, x: Var, over: Node) -> Node | None:
    """For `g[x] == h[x]`, or its denial."""
    match test.part if isinstance(test, Not) else test:
        case Equal(Intersection(g, Cells(Listed([point])) as window), Intersection(h, other)):
            if point == x and other == window and x.id not in g.free | h.free:
                differ = PointsOf(SymmetricDifference(g, h), label=window.label)
                return Intersection(over, differ) if isinstance(test, Not) else Difference(over, differ)
    return None


def _beside(node: SetAlgebra, h: Var) -> Node | None:
    """The other operand, if h is one."""
    return node.right if node.left == h else node.left if node.right == h else None


def _by_membership(test: Node, x: Var, over: Node) -> Node | None:
    """For a test made of `x in S`, with `not`, `and`, `or` and `==`."""

    def set_in(part: Node) -> Node | None:
        if isinstance(part, In) and part.item == x and x.id not in part.container.free:
            return part.container
        return None

    match test:
        case In() if held := set_in(test):
            return Intersection(over, held)
        case Not(In() as part) if held := set_in(part):
            return Difference(over, held)
        case Iff(a, b) | Not(Iff(a, b)) if (left := set_in(a)) and (right := set_in(b)):
            differ = SymmetricDifference(left, right)
            return Difference(over, differ) if isinstance(test, Iff) else Intersection(over, differ)
        case And(parts) | Or(parts):
            sets = [passed for part in parts if (passed := _by_membership(part, x, over))]
            if len(sets) == len(parts):
                return reduce(Intersection if isinstance(test, And) else Union, sets)
    return _where_words_agree(test, x, over)


def looked_at(uses: Iterable[Node], h: Var, scope: Scope) -> Node | None:
    """A window A such that these have the same values with `h & A` in place of h."""
    found: list[Node] = []
    if not all(_note_windows(use, h, found) for use in uses) or not found:
        return None
    windows = list(dict.fromkeys(found))
    return reduce(Union, windows) if all(_is_window(window, scope) for window in windows) else None


def _note_windows(node: Node, h: Var, found: list[Node]) -> bool:
    """Add the windows through which the node sees h. False if it sees more."""
    if h.id not in node.free:
        return True
    seen: list[tuple[Node, Node]] = []
    match node:
        case Intersection(a, b):
            seen = [(a, b), (b, a)]
        case Difference(window, inner) | Subset(window, inner):
            seen = [(inner, window)]
        case In(x, inner):
            seen = [(inner, Listed(x))]
        case Aggregate():
            return _note_in_loops(node, h, found)
    for inner, window in starmap(_on_cells, seen):
        if h.id not in window.free and _is_pointwise(inner, h):
            found.append(window)
            return True
    return node != h and all(_note_windows(arg, h, found) for arg in node.args)


def _is_pointwise(node: Node, h: Var) -> bool:
    """Whether it holds a point depends on h only through whether h holds that point."""
    if node == h or h.id not in node.free:
        return node.type == POINTS
    return isinstance(node, SetAlgebra) and all(_is_pointwise(arg, h) for arg in node.args)


def _note_in_loops(node: Aggregate, h: Var, found: list[Node]) -> bool:
    """A window that changes with an inner loop gives way to one that holds all its values."""
    inner: list[Node] = []
    if not _note_windows(node.body, h, inner):
        return False
    for loop in reversed(node.loops):
        if not _note_windows(loop.condition, h, inner):
            return False
        for i, window in enumerate(inner):
            if (wider := _over_the_loop(window, loop)) is None:
                return False
            inner[i] = wider
        if not _note_windows(loop.over, h, inner) or any(h.id in window.free for window in inner):
            return False
    found += inner
    return True


def _over_the_loop(window: Node, loop: Loop) -> Node | None:
    """A window that holds this one at every turn."""
    if loop.variable.id not in window.free:
        return window
    if isinstance(window, Cells):
        if isinstance(rest := window.points, Difference) and loop.variable.id not in rest.left.free:
            return window.with_args([rest.left])
        return (points := _over_the_loop(window.points, loop)) and window.with_args([points])
    if window == Listed(loop.variable):
        return loop.over
    return loop.over.part if window == loop.variable and isinstance(loop.over, Subsets) else None
