"""Whether permuting the labels leaves a query about words unchanged. It must be one that renamings leave unchanged.

Every operator that takes a label asks only which labels are equal, but for `AsNumber` and `AsLabel`. Without those
two, one permutation at all the points changes nothing, as long as it keeps the constants.

Each point may have its own permutation if every label belongs to one point, and meets only labels of that point.
`h[x]` belongs to x, and so does `f[x]` for a map f from points to labels. A loop over Y runs through the same labels
under any permutation, so its variable belongs to whichever point it is used at, if that is one point for the whole
loop.
"""

from __future__ import annotations

from enum import IntEnum

from cexsearch.language.definitions import Definition
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.loops import Aggregate, Loop
from cexsearch.language.operators.sets import Apply
from cexsearch.language.operators.spaces import Maps
from cexsearch.language.operators.words import AsLabel, AsNumber, Cell, LabelAt
from cexsearch.language.tree import Const, Node, Var, VarId
from cexsearch.language.types import LABEL, POINT, Type
from cexsearch.passes.facts import Facts


class Freedom(IntEnum):
    """Which permutations of the labels change nothing."""

    NONE = 0
    #: One for all the points.
    TOGETHER = 1
    #: One for each point.
    APART = 2


def freedom(facts: Facts, query: Node) -> tuple[Freedom, set[Const]]:
    """Also the constants that each of the permutations must keep."""
    constants, least = set[Const](), Freedom.APART
    todo, met = [query], set[Definition]()
    while todo:
        root = todo.pop()
        if not _Owners().agree_in(root):
            least = min(least, Freedom.TOGETHER)
        for node in root.walk():
            if isinstance(node, AsNumber | AsLabel) or (
                isinstance(node, Python) and not node.predicate.flips
            ):
                return Freedom.NONE, set()
            if isinstance(node, Const) and node.type.has_labels:
                constants.add(node)
            if isinstance(node, Call) and (definition := node.definition) not in met:
                met.add(definition)
                if definition.facts.flips and not definition.kind.is_binary:
                    facts.trusted.add(definition.trust("relabels"))
                else:
                    todo.append(facts.body(definition))
    return least, constants


def _is_by_point(kind: Type) -> bool:
    """Whether it is a map whose keys are points, so that the labels in each value belong to its key."""
    return kind.name == "map" and kind.parts[0] == POINT


def _has_loose_labels(kind: Type) -> bool:
    return kind == LABEL or (not _is_by_point(kind) and any(map(_has_loose_labels, kind.parts)))


class _Owner:
    """The point that some labels belong to, once that is known. Owners that must be equal are merged."""

    def __init__(self, point: Node | None = None) -> None:
        self.point, self._same_as = point, self

    @property
    def root(self) -> _Owner:
        return self if self._same_as is self else self._same_as.root

    def merge(self, other: _Owner) -> bool:
        """False if they are known to be different expressions."""
        mine, theirs = self.root, other.root
        if mine.point and theirs.point and mine.point != theirs.point:
            return False
        mine.point, theirs._same_as = mine.point or theirs.point, mine
        return True


class _Owners:
    def __init__(self) -> None:
        self._agree = True
        #: Owners, each with the variables that its point must not depend on.
        self._scoped: list[tuple[_Owner, set[VarId]]] = []

    def agree_in(self, root: Node) -> bool:
        self._of(root, {})
        points = ((owner.root.point, changing) for owner, changing in self._scoped)
        return self._agree and all(not point or point.free.isdisjoint(changing) for point, changing in points)

    def _require(self, condition: bool) -> None:
        if not condition:
            self._agree = False

    def _of(self, node: Node, owners: dict[VarId, _Owner]) -> _Owner:
        """The owner of the loose labels in its value. If it has none, that is a new one."""
        if isinstance(node, Var) and _has_loose_labels(node.type):
            self._require(node.id in owners)  # nothing is known of a parameter
            return owners.get(node.id, _Owner())
        if isinstance(node, Aggregate):
            return self._of_loops(node, owners)
        merged = _Owner()
        for arg in node.args:
            self._require(merged.merge(self._of(arg, owners)))
        match node:
            case Cell(x, _) | LabelAt(_, x):
                self._require(merged.merge(_Owner(x)))
            case Apply(function, x) if _is_by_point(function.type):
                self._require(merged.merge(_Owner(x)))
            case Maps(_, targets) if _is_by_point(node.type.member) and targets.type.has_labels:
                # The targets serve every key, so they must be the same under any permutation.
                self._require(not targets.free or not _touches_labels(targets))
            case Call():
                self._require(not any(_has_loose_labels(each.type) for each in (node, *node.args)))
        return merged if _has_loose_labels(node.type) else _Owner()

    def _of_loops(self, node: Aggregate, owners: dict[VarId, _Owner]) -> _Owner:
        owners = dict(owners)
        for position, loop in enumerate(node.loops):
            owner = owners[loop.variable.id] = self._of(loop.over, owners)
            self._scoped.append((owner, _changing_within(node, position)))
            self._of(loop.condition, owners)
        body = self._of(node.body, owners)
        if not _has_loose_labels(node.type):
            return _Owner()
        self._scoped.append((body, {loop.variable.id for loop in node.loops}))
        return body


def _touches_labels(node: Node) -> bool:
    """Whether any label in it comes from a word or a variable, and not from a constant."""
    return any(isinstance(part, Var | LabelAt | Call) and part.type.has_labels for part in node.walk())


def _changing_within(node: Aggregate, position: int) -> set[VarId]:
    """The variables that change while this loop's stays as it is. A later loop of the same aggregate could as well
    come first, if its range depends on none of these loops."""
    loops = node.loops[position:]
    ids = [loop.variable.id for loop in loops]
    bound_inside = [
        part.variable.id
        for root in (node.body, *(arg for loop in loops for arg in (loop.over, loop.condition)))
        for part in root.walk()
        if isinstance(part, Loop)
    ]
    is_plain = len(set(ids)) == len(ids) and node.free.isdisjoint(ids)
    hides = {loop.variable.id for loop in node.loops[:position]}
    stays_after = [
        loop.variable.id
        for loop in loops[1:]
        if not (is_plain and loop.over.free.isdisjoint(ids)) or loop.variable.id in hides
    ]
    return {ids[0], *stays_after, *bound_inside}
