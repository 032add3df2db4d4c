"""Whether renaming the points of H leaves a query unchanged, as long as the renaming keeps its constants.

Each value is made of the points of one home: H, or a `dual` or `trace`, which number their points by position.
A renaming of H acts on each home in its own way, and an operator that `renames` commutes with it as long as all
its arguments have the same home.
"""

from typing import NamedTuple

from cexsearch.language.definitions import Definition
from cexsearch.language.limits import points_in
from cexsearch.language.operators.calls import Call, Python
from cexsearch.language.operators.classes import Domain, On, Renumbering
from cexsearch.language.operators.loops import Aggregate
from cexsearch.language.operators.sets import Union
from cexsearch.language.operators.words import Cells, Named, PointsOf, WordOperator
from cexsearch.language.tree import Const, H, Node, Var, VarId
from cexsearch.language.types import CLASS, FAMILY
from cexsearch.passes.facts import Facts


class Broken(Exception):
    """No renaming is known to be safe."""


class Origin(NamedTuple):
    #: None for a value with no point in it.
    home: Node | None = None
    #: Whether the set is all the points of its home, or the class lives on all of them.
    covers: bool = False


Homes = dict[VarId, Origin]


def pinned(facts: Facts, query: Node, n: int, of_words: bool = False) -> set[Const | Named] | None:
    """The constants that a renaming must keep. None if no renaming is known to be safe.

    With `of_words`, a renaming moves the cells of each point together, with their labels as they are.
    """
    reader = _Origins(facts, n, of_words)
    try:
        reader.of(query, {H.id: Origin(H, True)})
    except Broken:
        return None
    return reader.constants


class _Origins:
    def __init__(self, facts: Facts, n: int | None, of_words: bool) -> None:
        """In the body of a definition the number of points is not known, and no point may be named."""
        self.facts, self.n, self.of_words, self.constants = facts, n, of_words, set[Const | Named]()

    def of(self, node: Node, homes: Homes) -> Origin:
        match node:
            case Var(id):
                return homes[id]
            case Const():
                return self._of_constant(node)
            case Named():
                return self._of_named(node)
            case Aggregate():
                return self._of_loops(node, homes)
        origins = [self.of(arg, homes) for arg in node.args]
        home = _one_home(origins)
        if node.reads_points and not all(
            o.covers for o, arg in zip(origins, node.args, strict=True) if arg.type == CLASS
        ):
            raise Broken
        if isinstance(node, Call):
            commutes = _renames(self.facts, node.definition, self.of_words)
        elif isinstance(node, WordOperator):
            commutes = self.of_words
        else:
            commutes = node.predicate.renaming if isinstance(node, Python) else node.renames
        if not commutes or (isinstance(node, On) and not origins[1].covers):
            raise Broken
        if isinstance(node, Renumbering):
            return Origin(node, True)
        if not node.type.has_points:
            return Origin()
        is_everything = isinstance(node, Domain) or (
            isinstance(node, Union) and node.type.member.name == "point" and any(o.covers for o in origins)
        )
        if isinstance(node, Cells | PointsOf):
            is_everything = origins[0].covers
        return Origin(home, is_everything or node.type == CLASS)

    def _of_constant(self, node: Const) -> Origin:
        if node.type == FAMILY:
            raise Broken
        points = set(points_in(node.value, node.type))
        covers = node.type == CLASS and node.value.points == self.n
        if points:
            if self.n is None or not all(isinstance(x, int) and x < self.n for x in points):
                raise Broken
            self.constants.add(node)
        return Origin(H if points or covers else None, covers)

    def _of_named(self, node: Named) -> Origin:
        if not (self.of_words and self.n and isinstance(node.part, Const)):
            raise Broken
        if any(x >= self.n // node.k for x in points_in(node.part.value, node.type)):
            raise Broken
        self.constants.add(node)
        return Origin(H)

    def _of_loops(self, node: Aggregate, homes: Homes) -> Origin:
        homes = dict(homes)
        for loop in node.loops:
            # A class gets into a set only by an operator that has asked it to cover its home.
            homes[loop.variable.id] = Origin(self.of(loop.over, homes).home, loop.variable.type == CLASS)
            self.of(loop.condition, homes)
        body = self.of(node.body, homes)
        if not node.type.has_points:
            return Origin()
        # Sets that are collected from a loop over traces come from a different trace each time.
        if (body.home is not None and not body.home.free <= node.free | H.free) or (
            node.body.type == CLASS and not body.covers
        ):
            raise Broken
        return Origin(body.home)


def _one_home(origins: list[Origin]) -> Node | None:
    homes = {origin.home for origin in origins} - {None}
    if len(homes) > 1:
        raise Broken
    return next(iter(homes), None)


def _renames(facts: Facts, definition: Definition, of_words: bool) -> bool:
    """Whether it commutes with a renaming of its class and its arguments together."""

    def verify() -> bool:
        homes = {
            v.id: Origin(H if v.type.has_points else None, v.type == CLASS) for v in definition.variables
        }
        try:
            value = _Origins(facts, None, of_words).of(facts.body(definition), homes)
        except Broken:
            return False
        return value.home in (H, None) and (value.covers or definition.type != CLASS)

    return bool(facts.supposing(("renames", definition, of_words), [True], verify, False))
