"""What a statement about a set A still says once A is cut down to a nonempty part B.

`weakened` gives a statement that holds of every such B if the given one holds of A. Where that is the given
statement itself, in other words, a set of k or more members has it exactly when a set of k members does.

Along with A, each subset p of A that a loop has chosen is cut down to p ∩ B, and each order or map on A is
restricted to B. Whatever is not seen to survive this is replaced by a constant, and noted as lost.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from enum import Enum, auto
from itertools import product

from cexsearch.language.operators import sets
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.operators.classes import Given, Nonempty, On
from cexsearch.language.operators.logic import And, Connective, If, Iff, Not, Or, conjuncts
from cexsearch.language.operators.loops import Aggregate, Collect, Exists, Loop, inside
from cexsearch.language.operators.numbers import AtMost, Comparison, Equal, Less, Power
from cexsearch.language.operators.sets import Apply, Bare, In, Inhabited, Len, Listed, Subset, Subsets
from cexsearch.language.operators.spaces import Maps, Orders
from cexsearch.language.presburger.shapes import counted_by, flattened
from cexsearch.language.tree import FALSE, TRUE, Node, Var, VarId, number

#: The most sets in one expression whose every way to hold a point is tried.
MAX_LEAVES = 10


class Role(Enum):
    #: A, or a subset of it that is cut down with it.
    CUT = auto()
    #: A member of B.
    KEPT = auto()
    #: A subset of B, which is the same subset of A.
    PART = auto()
    ORDER = auto()
    MAP = auto()


Roles = Mapping[VarId, Role]


def weakened(statement: Node, A: Var, granted: Collection[Node] = ()) -> tuple[Node, bool]:
    """The statement for B, and whether nothing was lost. The `granted` statements hold of both A and B."""
    cutting = _Cutting(A, granted)
    return cutting.statement(statement, True, {A.id: Role.CUT}), not cutting.lost


class _Cutting:
    def __init__(self, A: Var, granted: Collection[Node]) -> None:
        self.A, self.granted, self.lost = A, {Inhabited(A), *granted}, False

    def statement(self, node: Node, forward: bool, roles: Roles) -> Node:
        """Forward: a statement of B that follows from this one of A. Backward: one that implies it."""
        if node in self.granted or self._is_unmoved(node, roles):
            return node
        if (same := _reworded(node)) is not None and not self._is_pointwise(node, roles):
            return self.statement(same, forward, roles)
        match node:
            case Not(part):
                return Not(self.statement(part, not forward, roles))
            case Connective():
                return node.map(lambda part: self.statement(part, forward, roles))
            case Exists():
                if (loop := self._exists(flattened(node), forward, roles)) is not None:
                    return loop
            case _ if self._survives(node, forward, roles):
                return node
        self.lost = True
        return TRUE if forward else FALSE

    def _exists(self, node: Exists, forward: bool, roles: Roles) -> Node | None:
        first = node.loops[0]
        variable, over = first.variable, _unwrapped(first.over)
        rest: Node = And(first.condition, inside(node.loops[1:], node.body))
        if isinstance(over, Given) and not self._is_unmoved(over, roles):
            shows = Equal(sets.Intersection(variable, over.window), over.pattern)
            return self._exists(Exists(And(shows, rest), Loop(variable, over.cls, TRUE)), forward, roles)
        inner = {id: role for id, role in roles.items() if id != variable.id}
        if _is_kept_list(over, roles):
            inner[variable.id] = Role.KEPT
        elif self._is_cut(over, roles):
            if forward:  # the member that was chosen may be gone
                return None
            inner[variable.id] = Role.KEPT
        elif isinstance(over, Subsets) and self._is_cut(over.part, roles):
            if over.size is not None and (forward or not self._is_unmoved(over.size, roles)):
                return None
            inner[variable.id] = Role.CUT if forward else Role.PART
        elif isinstance(over, Orders) and self._is_cut(over.keys, roles):
            inner[variable.id] = Role.ORDER
        elif isinstance(over, Maps) and self._is_cut(over.keys, roles):
            if not (forward and self._is_unmoved(over.targets, roles)):
                return None
            inner[variable.id] = Role.MAP
        elif not self._is_unmoved(over, roles):
            return None
        elif isinstance(over, Subsets) and _is_kept_list(over.part, roles):
            inner[variable.id] = Role.PART
        elif not forward and In(variable, self.A) in conjuncts(rest):
            inner[variable.id] = Role.KEPT
        return Exists(self.statement(rest, forward, inner), Loop(variable, over, TRUE))

    def _is_unmoved(self, node: Node, roles: Roles) -> bool:
        """Whether its value is the same for B as for A."""

        def applies(part: Node, role: Role) -> bool:
            return (
                isinstance(part, Apply)
                and _has(part.function, role, roles)
                and _has(part.key, Role.KEPT, roles)
            )

        if all(roles.get(id, Role.KEPT) in (Role.KEPT, Role.PART) for id in node.free) or applies(
            node, Role.MAP
        ):
            return True
        match node:
            case Var():
                return False
            case Comparison(left, right) if applies(left, Role.ORDER) and applies(right, Role.ORDER):
                return left.args[0] == right.args[0]
            case In(item, container) if _has(item, Role.KEPT, roles) and self._leaves(container, roles):
                return True
            case sets.Intersection(left, right) if any(_is_kept_list(side, roles) for side in node.args):
                return bool(self._leaves(left, roles) and self._leaves(right, roles))
            case Aggregate():
                hidden = {loop.variable.id for loop in node.loops}
                if not hidden.isdisjoint(roles):
                    return False
        return all(self._is_unmoved(arg, roles) for arg in node.args)

    def _is_cut_leaf(self, node: Node, roles: Roles) -> bool:
        """A cut variable, or the members of a cut set that pass a test which the cut leaves alone."""
        if isinstance(node, Collect) and len(node.loops) == 1 and node.body == node.loops[0].variable:
            (loop,) = node.loops
            inner = {**roles, loop.variable.id: Role.KEPT}
            return self._is_cut(loop.over, roles) and self._is_unmoved(loop.condition, inner)
        return _has(node, Role.CUT, roles)

    def _leaves(self, node: Node, roles: Roles) -> set[Node] | None:
        """The sets that `&`, `|`, `-` and `^` make it from, if each is cut or unmoved."""
        if isinstance(node, sets.SetAlgebra):
            left, right = self._leaves(node.left, roles), self._leaves(node.right, roles)
            return left | right if left and right and len(left | right) <= MAX_LEAVES else None
        return {node} if self._is_cut_leaf(node, roles) or self._is_unmoved(node, roles) else None

    def _dropped(self, node: Node, roles: Roles) -> Iterator[tuple[bool, bool]]:
        """For each way that its leaves can hold a point of A outside B: whether it does, before and after."""
        leaves = [leaf for leaf in self._leaves(node, roles) or () if not _is_kept_list(leaf, roles)]
        cut = {leaf for leaf in leaves if self._is_cut_leaf(leaf, roles)}
        for truths in product((False, True), repeat=len(leaves)):
            holding = {leaf for leaf, truth in zip(leaves, truths, strict=True) if truth}
            yield _holds(node, holding | {self.A}), _holds(node, holding - cut)

    def _is_cut(self, node: Node, roles: Roles) -> bool:
        """Whether it is a subset of A, and after the cut its own part in B. Outside A no cut leaf holds a point,
        so it is enough that it holds none where they do not."""
        leaves = self._leaves(node, roles)
        if not leaves or not any(self._is_cut_leaf(leaf, roles) for leaf in leaves):
            return False
        return not any(after for _, after in self._dropped(node, roles))

    def _is_pointwise(self, node: Node, roles: Roles) -> bool:
        is_about_sets = isinstance(node, Subset | Equal | Inhabited) and node.args[0].type.is_set
        return is_about_sets and all(self._leaves(arg, roles) for arg in node.args)

    def _survives(self, node: Node, forward: bool, roles: Roles) -> bool:
        def gains_nothing(part: Node) -> bool:
            return bool(self._leaves(part, roles)) and all(
                before or not after for before, after in self._dropped(part, roles)
            )

        def shrinks(part: Node) -> bool:
            return (counted := counted_by(part)) is not None and gains_nothing(counted)

        match node:
            case Inhabited(part) | In(_, part):
                is_fixed = isinstance(node, Inhabited) or self._is_unmoved(node.args[0], roles)
                return not forward and is_fixed and gains_nothing(part)
            case Subset(left, right):
                return forward and gains_nothing(sets.Difference(left, right))
            case Equal(left, right) if left.type.is_set:
                return forward and gains_nothing(sets.SymmetricDifference(left, right))
            case Equal(left, right) | AtMost(right, left) if forward and self._shows_all(left, right, roles):
                return True
            case Equal(left, right):
                return forward and self._shows_all(right, left, roles)
            case Less(left, right) | AtMost(left, right):
                small, large = (left, right) if forward else (right, left)
                return shrinks(small) and self._is_unmoved(large, roles)
        return False

    def _shows_all(self, patterns: Node, count: Node, roles: Roles) -> bool:
        """For `len({h & A for h in C})` and `2 ** len(A)`: a part of a shattered set is shattered."""
        match patterns:
            case Len(Collect(sets.Intersection() as pattern, (Loop(h, over, condition),))):
                return (
                    count == Power(number(2), Len(self.A))
                    and set(pattern.args) == {h, self.A}
                    and self._is_unmoved(over, roles)
                    and self._is_unmoved(condition, {id: role for id, role in roles.items() if id != h.id})
                )
        return False


def _has(node: Node, role: Role, roles: Roles) -> bool:
    return isinstance(node, Var) and roles.get(node.id) == role


def _is_kept_list(node: Node, roles: Roles) -> bool:
    """Whether it is a subset of B that the cut leaves alone."""
    if _has(node, Role.PART, roles):
        return True
    return isinstance(node, Listed) and all(_has(item, Role.KEPT, roles) for item in node.args)


def _holds(node: Node, holding: Collection[Node]) -> bool:
    """Whether it holds a point that just these of its leaves hold."""
    if not isinstance(node, sets.SetAlgebra):
        return node in holding
    left, right = (frozenset([0] if _holds(side, holding) else []) for side in node.args)
    return bool(node.compute(left, right))


def _unwrapped(node: Node) -> Node:
    """The same collection, without the word on its points."""
    return _unwrapped(node.args[0]) if isinstance(node, On | Bare | Nonempty) else node


def _reworded(node: Node) -> Node | None:
    """The same statement in terms of `not`, `and`, `or` and `any`, if there is such a way to put it."""

    def some(whole: Node, claim: Callable[[Node], Node]) -> Node:
        taken = {part.id for part in node.walk() if isinstance(part, Var)}
        member = Var("member#", whole.type.member).apart_from(taken)
        return Exists(claim(member), Loop(member, _unwrapped(whole), TRUE))

    match node:
        case Applied(part):
            return part
        case Call() if not node.definition.is_recursive:
            return node.unfolded if is_textual(node) else None
        case Iff(a, b):
            return Or(And(a, b), And(Not(a), Not(b)))
        case If(condition, yes, no):
            return Or(And(condition, yes), And(Not(condition), no))
        case Inhabited(whole):
            return some(whole, lambda _: TRUE)
        case Less(zero, Len(whole)) if zero == number(0) and isinstance(whole, Given | Collect):
            return Inhabited(whole)
        case AtMost(one, Len(whole)) if one == number(1) and isinstance(whole, Given | Collect):
            return Inhabited(whole)
        case In(item, Subsets(whole) as container) if container.size is None:
            return Subset(item, whole)
        case In(item, container) if isinstance(_unwrapped(container), Collect | Given):
            return some(container, lambda member: Equal(member, item))
        case Subset(small, large):
            return Not(some(small, lambda member: Not(In(member, large))))
        case Equal(a, b) if a.type.is_set:
            return And(Subset(a, b), Subset(b, a))
    return None


def is_textual(call: Call) -> bool:
    """Whether its text means on an infinite class what the name does. The texts for separability take a finite
    class for granted."""
    definition = call.definition
    return getattr(definition, "topic", "") != "separability" or definition.name == "singleton_closed"
