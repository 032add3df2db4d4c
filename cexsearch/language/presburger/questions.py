"""An expression about an infinite class, split into questions that a decider takes whole.

What joins them, such as `and` or `+`, is left to the evaluator. A question is a name of the library on the family,
or a first-order statement or number.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from cexsearch.language import entries
from cexsearch.language.coercion import folded
from cexsearch.language.definitions import Declared, Definition
from cexsearch.language.limits import ASKED, has_a_rule, is_asked
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.operators.classes import Domain, Dual, Flip, Nonempty, home
from cexsearch.language.operators.logic import If, Not, Or
from cexsearch.language.operators.loops import Aggregate, Exists, Greatest, Least, Loop, after_loop
from cexsearch.language.operators.numbers import Comparison, Equal, Subtract
from cexsearch.language.operators.sets import Len, Tuple
from cexsearch.language.presburger import levels, sets
from cexsearch.language.presburger.amounts import NotFirstOrder
from cexsearch.language.presburger.hazards import undefined
from cexsearch.language.presburger.heredity import weakened
from cexsearch.language.presburger.lowering import Lowering, blamed_on, literal
from cexsearch.language.presburger.shapes import Dimension, dimension, with_default
from cexsearch.language.presburger.values import Env, WrongPoints
from cexsearch.language.presburger.work import writing
from cexsearch.language.tree import Const, H, Node, Var, number
from cexsearch.language.types import BOOL, FAMILY, NUMBER, Type
from cexsearch.model.errors import InputError, Place, Undecided
from cexsearch.model.family import RULED_NAMES, Family
from cexsearch.model.formulas import TooManyAtoms

#: The types of the two arguments that go with ASKED: a `Question`, and the values of its known variables.
QUESTION, KNOWN = Type("question"), Type("tuple")


class Question(NamedTuple):
    """A statement or a number about H."""

    node: Node
    #: The variables that stand in it for values which are found first.
    known: tuple[Var, ...] = ()
    #: Any value from this on is as good as the true one.
    enough: float = math.inf

    def environment(self, family: Family, values: Sequence[Any]) -> Env:
        env = {variable.id: literal(value) for variable, value in zip(self.known, values, strict=True)}
        return {**env, H.id: sets.class_of(family)}


class _Asked(Definition):
    """What a call of a decider on a `Question` is labelled with. Nothing is known of its value but the type."""

    in_library = may_be_infinite = True
    facts = Declared()

    def __init__(self, kind: Type) -> None:
        super().__init__(ASKED, (), kind, key=(ASKED, kind))
        self.body = Var("answer#", kind)

    @property
    def variables(self) -> tuple[Var, ...]:
        return H, Var("question#", QUESTION), Var("known#", KNOWN)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Asked, (self.type,)


class OfFamily(Node):
    """`dual` or `complement`, whichever is its label, of an infinite class."""

    total = True

    @property
    def type(self) -> Type:
        return FAMILY

    def compute(self, *values: Any) -> Any:
        return values[0].dual() if self.label == "dual" else values[0].complement()


def question_for(name: str, args: tuple[Any, ...]) -> tuple[Question, tuple[Any, ...]]:
    """What a decider is asked under a name with no rule of its own, and the values of its known variables."""
    if name == ASKED:
        return args[0], args[1]
    entry = entries.entry(name, len(args))
    given = (Const(value, parameter.type) for value, parameter in zip(args, entry.parameters, strict=True))
    return Question(Call(H, *given, label=entry)), ()


def of_family(node: Node, family: Node) -> Node:
    """An expression about H, asked of a fixed family."""

    def fixed(part: Node) -> Node:
        part = family if part == H else part.map(fixed)
        return folded(part) if isinstance(part, OfFamily) else part

    return fixed(split(node))


def split(node: Node) -> Node:
    """The same expression for when H is a family. Raises InputError for a part that cannot be decided."""
    return _split(node, node.place)


@lru_cache(maxsize=256)
def _split(node: Node, place: Place) -> Node:
    """The place is there for the cache, since equal nodes may have been typed in different places."""
    if H.id not in node.free or is_asked(node):
        return node
    for part in node.walk():
        if isinstance(part, Call) and part.definition.is_of_words and H.id in part.free:
            raise part.place.error(f"`{part.definition.name}` is for finite classes")
    if family := _family(node):
        return family
    if node.type not in (BOOL, NUMBER):
        raise node.place.error("of an infinite class, only a number or a yes or no can be asked")
    if isinstance(node, Call) and node.definition.in_library and (family := _family(node.cls)):
        fixed = node.args[1:]
        is_fixed = not any(arg.free or arg.type == FAMILY for arg in fixed)
        if has_a_rule(node.definition.name, fixed) and not any(
            arg.free and arg.type != NUMBER for arg in fixed
        ):
            return node.with_args((family, *map(split, fixed)))
        if isinstance(node.definition.body, Call) and not node.definition.parameters:
            return split(node.unfolded.at(node.place))
        if node.definition.name == "eluder":  # a star or a ladder of any size is such a sequence too
            below = (Call(node.cls, label=entries.entry(name)).at(place) for name in ("threshold", "star"))
            is_endless = Or(*(Equal(split(each), number(math.inf)) for each in below))
            return If(is_endless, number(math.inf), _asked(node))
        if node.definition.name == "distinguishing_range":  # finitely many points show finitely many patterns
            size = Call(node.cls, label=entries.entry("size")).at(place)
            return If(Equal(split(size), number(math.inf)), number(math.inf), _asked(node))
        if is_fixed:
            _try_out(Question(node.with_args((H, *fixed))))
            return node.with_args((family, *fixed))
    if isinstance(node, Least) and isinstance(node.body, Subtract) and node.body.left == number(0):
        # Only a `max` can be shown to pass every bound.
        largest = Greatest(node.body.right, *node.loops, place=node.place)
        return node.body.with_args((number(0), split(largest)))
    if isinstance(node, Comparison):
        for position, (side, other) in enumerate((node.args, node.args[::-1])):
            if _is_searched(side) and isinstance(other, Const) and abs(other.value) != math.inf:
                capped = _asked(side, enough=math.floor(other.value) + 1)
                return node.with_args((other, capped) if position else (capped, other))
    is_whole = isinstance(node, Aggregate | Applied) or with_default(node) or _is_all(node)
    if not is_whole and node.args and all(arg.type in (BOOL, NUMBER) for arg in node.args):
        return node.map(split)
    return _asked(node)


def _is_all(node: Node) -> bool:
    return isinstance(node, Not) and isinstance(node.part, Exists)


def _is_searched(node: Node) -> bool:
    """Whether it is a number that is found by trying one value after another."""
    if node.type != NUMBER or H.id not in node.free or is_asked(node):
        return False
    if isinstance(node, Call) and node.definition.in_library:
        return node.definition.name not in RULED_NAMES and not isinstance(node.definition.body, Call)
    return isinstance(node, Aggregate | Len) or bool(with_default(node))


def _family(node: Node) -> Node | None:
    """For H, and what `dual` and `complement` make of it."""
    match node:
        case Nonempty(cls):
            return _family(cls)
        case Dual(cls) | Flip(cls, _) if inner := _family(cls):
            if isinstance(node, Dual):
                return OfFamily(inner, label="dual")
            return OfFamily(inner, label="complement") if node.args[1] == Domain(home(cls)) else None
    return node if node == H or isinstance(node, OfFamily) else None


def _asked(node: Node, enough: float = math.inf) -> Node:
    found: dict[Node, Var] = {}

    def hoisted(part: Node) -> Node:
        if part is not node and _is_found_first(part):
            return found.setdefault(part, Var(f"known#{len(found)}", part.type, part.place))
        return part.map(hoisted)

    question = Question(hoisted(node), tuple(found.values()), enough)
    _try_out(question, [math.inf if _is_named(part, "points") else 1 for part in found])
    return Call(
        H, Const(question, QUESTION), Tuple(*map(split, found)), label=_Asked(node.type), place=node.place
    )


def _is_named(node: Node, *names: str) -> bool:
    return isinstance(node, Call) and node.definition.in_library and node.definition.name in names


def _is_found_first(node: Node) -> bool:
    """A name that has one value throughout, and a better way to it than its text."""
    if not (isinstance(node, Call) and node.is_closed and node.type in (BOOL, NUMBER)):
        return False
    if not node.free:
        return node.definition.in_library and not node.may_fail
    is_plain = not any(arg.free or arg.may_fail for arg in node.args[1:])
    return is_plain and _family(node.cls) is not None and _is_named(node, *RULED_NAMES, "points", "size")


@cache
def _sample() -> Family:
    return Family("{{x for x in N if x <= a} for a in N}")


def _try_out(question: Question, values: Sequence[Any] = ()) -> None:
    """Write its first formulas, for some family, to see whether there are any."""
    lowering, node = Lowering(), question.node
    with suppress(WrongPoints, Undecided), refusing(question):
        env = question.environment(_sample(), values)
        list(undefined(lowering, node, env))
        node, env = unfolded(lowering, node, env)
        if node.type == BOOL:
            lowering.truth(node, env)
        elif largest := largest_set(node):
            lowering.truth(exactly(largest[0], 2), env)
        else:
            with blamed_on(node):
                levels.level(lowering.number(node, env)).at_least({"": 2})


@contextmanager
def refusing(question: Question) -> Iterator[None]:
    """Around the lowering of a question."""
    try:
        with writing():
            yield
    except TooManyAtoms:
        raise Undecided("the sentence that would decide this is past the limit on its length") from None
    except NotFirstOrder as why:
        node = question.node
        name = node.definition.name if isinstance(node, Call) else ""
        whole, part = node.place.text or name, why.place or node.place
        message = f"`{whole[:80]}` cannot be decided on an infinite class: "
        message += f"it {why}" if part.text in ("", whole) else f"`{part.text[:80]}` {why}"
        place = part if part.line == node.place.line else node.place
        raise (place.error(message) if place.line else InputError(message)) from None


def unfolded(lowering: Lowering, node: Node, env: Env) -> tuple[Node, Env]:
    """The text that a call stands for, with its variables."""
    while isinstance(node, Call) and not node.definition.is_recursive:
        env = lowering.arguments(node, env)
        node = node.definition.body
    return node, env


def largest_set(node: Node) -> tuple[Dimension, Const | None] | None:
    """For the size of a largest set with some property: its loops, and its value if there is no such set."""
    extreme, default = with_default(node) or (node, None)
    found = dimension(extreme)
    if found and isinstance(found.node, Greatest) and isinstance(default, Const | None):
        return found, default
    return None


def exactly(found: Dimension, size: int) -> Exists:
    """That a set of this size has the property."""
    return Exists(Equal(Len(found.variable), number(size)), *found.node.loops)


def possibly(found: Dimension, size: int) -> Exists | None:
    """A statement that follows if a set of at least this size has the property. None if `exactly` is one."""
    statement, is_exact = _weakened(found)
    if is_exact:
        return None
    loop = found.node.loops[found.position]
    of_size = Loop(loop.variable, loop.over, Equal(Len(loop.variable), number(size)))
    return Exists(statement, *found.node.loops[: found.position], of_size)


@lru_cache(maxsize=64)
def _weakened(found: Dimension) -> tuple[Node, bool]:
    return weakened(after_loop(found.node.has_a_turn, found.position), found.variable)
