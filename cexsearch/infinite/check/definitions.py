"""The value of a first-order question on a family, by asking a decider for models. Either decider will do."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from cexsearch.infinite.check.chosen import is_saved_as, shown
from cexsearch.infinite.check.deciding import Model
from cexsearch.language.operators.calls import Call
from cexsearch.language.operators.logic import Not
from cexsearch.language.operators.loops import Exists, Extreme
from cexsearch.language.operators.numbers import Equal
from cexsearch.language.presburger import hollow, levels, sizes
from cexsearch.language.presburger.amounts import NotFirstOrder
from cexsearch.language.presburger.hazards import NO_VALUE, undefined
from cexsearch.language.presburger.levels import Level, Steps
from cexsearch.language.presburger.lowering import Lowering, Turn, blamed_on
from cexsearch.language.presburger.questions import (
    exactly,
    largest_set,
    possibly,
    question_for,
    refusing,
    unfolded,
)
from cexsearch.language.presburger.sets import Class
from cexsearch.language.presburger.shapes import Dimension, counted_by, dimension, flattened, with_default
from cexsearch.language.presburger.values import Set, Value, equal
from cexsearch.language.presburger.work import fresh
from cexsearch.language.tree import Const, H, Node, number
from cexsearch.language.types import BOOL
from cexsearch.model.errors import Undecided
from cexsearch.model.family import Family
from cexsearch.model.findings import INFINITE, Finding
from cexsearch.model.formulas import (
    FALSE,
    TRUE,
    Formula,
    Term,
    TooManyAtoms,
    atom,
    both,
    negate,
    never,
    operands,
)

#: Values of the variables that satisfy the formula, or None. Raises Undecided.
Solve = Callable[[Sequence[str], Formula], Model | None]

#: The largest dimension, and the largest count, that is looked for.
MAX_DIMENSION, MAX_COUNT = 40, 500
#: The most sizes in a row that fail, while a larger one stays possible, before the search is given up.
MAX_GAP = 3
#: Once a number has reached this, it may well be infinite.
SUSPICIOUS = 3
#: The lengths of the progressions that suggest steps, one after another. A longer one misleads less.
SUGGESTING = (5, 5, 10, 10, 24)
#: Up to here a number is raised by one at a time, since the formulas grow quickly with it.
CAREFUL = 8


class Asking:
    """One question on one family."""

    def __init__(self, family: Family, name: str, args: tuple[Any, ...], solve: Solve) -> None:
        self.family, self._solve, self.lowering = family, solve, Lowering()
        self.question, self._known = question_for(name, args)
        #: What the number has been shown to reach so far.
        self._reached: int | None = None

    def finding(self) -> Finding:
        try:
            with refusing(self.question):
                node = self._begin()
                with blamed_on(node):
                    return self._statement(node) if node.type == BOOL else self._number(node)
        except Undecided as why:
            if self._reached is None:
                raise
            raise Undecided(f"it is at least {self._reached}; beyond that, {why}") from None

    @property
    def may_run_on(self) -> bool:
        """Whether a number is being raised with no end in sight."""
        return self.question.enough == INFINITE and self._reached is not None and self._reached >= SUSPICIOUS

    def confirms(self, value: Any, saved: dict[str, Any]) -> bool:
        """Whether the choices of a saved certificate do what `finding` says of them."""
        with refusing(self.question):
            node = self._begin()
            if node.type == BOOL:
                statement = node.part if isinstance(node, Not) else node
                turns = self._turns(statement) if isinstance(statement, Exists) else []
            elif value == "infinite":
                largest = largest_set(node)
                turns = self._turns(exactly(largest[0], SUSPICIOUS)) if largest else []
            else:
                reaching = _reaching(node, Fraction(value))
                turns = self._turns(reaching) if reaching else []
            for turn, chosen in turns:
                if saved.keys() <= chosen.keys():
                    same = (is_saved_as(chosen[name], item) for name, item in saved.items())
                    if self.solve(turn.variables, both(turn.condition, *same)) is not None:
                        return True
            return False

    def _begin(self) -> Node:
        node, env = self.question.node, self.question.environment(self.family, self._known)
        for step, formula in undefined(self.lowering, node, env):
            if self.holds(formula):
                raise self._no_value(step)
        node, self.env = unfolded(self.lowering, node, env)
        return node

    def _no_value(self, step: Node) -> Exception:
        return step.place.error(f"this has no value: {NO_VALUE}; that happens on the class {self.family}")

    def solve(self, names: Sequence[str], formula: Formula) -> Model | None:
        if formula in (TRUE, FALSE):
            return dict.fromkeys(names, 0) if formula == TRUE else None
        return self._solve(names, formula)

    def holds(self, sentence: Formula) -> bool:
        return self.solve((), sentence) is not None

    def _turns(self, statement: Exists) -> list[tuple[Turn, dict[str, Value]]]:
        """The turns at which the body holds, each with the values of the variables by name."""
        statement, found = flattened(statement), []
        for turn in self.lowering.turns(statement, self.env):
            chosen: dict[str, Value] = {}
            for loop in statement.loops:
                name = loop.variable.name
                while name in chosen:
                    name += "_"
                chosen[name] = turn.env[loop.variable.id]
            condition = both(turn.condition, self.lowering.truth(statement.body, turn.env))
            found.append((turn._replace(condition=condition), chosen))
        return found

    def _choices(self, statement: Exists) -> dict[str, Any] | None:
        """Values that make it true, as far as they can be written out. None if it is false."""
        for turn, chosen in self._turns(statement):
            if (model := self.solve(turn.variables, turn.condition)) is not None:
                found = {}
                for name, value in chosen.items():
                    with suppress(TooManyAtoms):
                        if name.isidentifier() and (item := shown(value, model)) is not None:
                            found[name] = item
                return found
        return None

    def _finding(self, value: Any, words: str, choices: dict[str, Any] | None) -> Finding:
        """With the library's own sentence, if it has one for these choices."""
        if not choices:
            return Finding(value)
        sentence = f"{words} " + ", ".join(f"{name} = {{{name}}}" for name in choices)
        node = self.question.node
        remark = node.definition.remark("reason") if isinstance(node, Call) and node.type == BOOL else None
        if remark and (own := remark.keywords.get("yes" if value else "no")):
            sentence = ast.literal_eval(own)
        return Finding(value, sentence, **choices)

    def _statement(self, node: Node) -> Finding:
        is_all = isinstance(node, Not)
        statement = node.part if isinstance(node, Not) else node
        if not isinstance(statement, Exists):
            return Finding(self.holds(self.lowering.truth(node, self.env)))
        if (choices := self._choices(statement)) is None:
            names = ", ".join(loop.variable.name for loop in flattened(statement).loops)
            return Finding(is_all, f"it {'holds' if is_all else 'fails'} for every choice of {names}")
        return self._finding(not is_all, "it fails at" if is_all else "it holds at", choices)

    def _number(self, node: Node) -> Finding:
        if largest := largest_set(node):
            return self._largest(node, *largest)
        if (counted := counted_by(node)) is not None:
            return self._count(self.lowering.set(counted, self.env))
        value = self._value(levels.level(self.lowering.number(node, self.env)))
        if value == INFINITE:
            return Finding(value, "it passes every bound")
        if value == -INFINITE or value >= self.question.enough or not (reaching := _reaching(node, value)):
            return Finding(value)
        try:
            return self._finding(value, "it is reached at", self._choices(reaching))
        except (Undecided, TooManyAtoms):  # the value stands without an example
            return Finding(value)

    def _largest(self, node: Node, found: Dimension, default: Const | None) -> Finding:
        """A size may fail though a larger one does not. So the search ends only when no larger one is possible."""
        best = None
        least, most = self.lowering.stated_sizes(found, self.env)
        for size in range(1, MAX_DIMENSION + 1):
            if size > most:
                break
            if (choices := self._choices(exactly(found, size))) is not None:
                best, self._reached = self._finding(size, "it is reached at", choices), size
                if size >= self.question.enough:
                    return best
            elif not self._may_reach(found, size):
                break
            elif size > max(least, best.value if best else 0) + MAX_GAP:
                raise Undecided(_NO_END)
            if size == SUSPICIOUS and self._is_endless(
                levels.level(self.lowering.number(found.node, self.env))
            ):
                words = f"{_ENDLESS}; already {size} is reached at"
                return self._finding(INFINITE, words, choices) if choices else Finding(INFINITE, _ENDLESS)
        else:
            raise Undecided(_NO_END)
        if best is None and (choices := self._choices(exactly(found, 0))) is not None:
            best = self._finding(0, "it is reached at", choices)
        if best is None and default is None:
            raise self._no_value(node)
        return best or Finding(default and default.value, "no set will do")

    def _may_reach(self, found: Dimension, size: int) -> bool:
        """No set of this size has the property. False proves that no larger one has."""
        node, cls = self.question.node, self.env.get(H.id)
        is_hollow = (
            isinstance(node, Call) and node.definition.in_library and node.definition.name == "hollow_star"
        )
        if is_hollow and isinstance(cls, Class) and size >= hollow.FEWEST:
            return self.holds(hollow.may_have_hollow_star(cls, size))
        larger = possibly(found, size)
        return larger is not None and self.holds(self.lowering.truth(larger, self.env))

    def _count(self, whole: Set) -> Finding:
        """The members of a finite set are found one by one."""
        if whole.candidates() is not None:
            return Finding(self._value(levels.level(sizes.size(whole))))
        if self.holds(levels.level(sizes.size(whole)).is_infinite()):
            return Finding(INFINITE, "beyond any finitely many there is one more")
        old: list[tuple[Value, tuple[str, ...], Formula]] = []
        for place in range(len(whole.members())):
            while len(old) < self.question.enough:
                value, variables, condition = whole.members()[place]
                others = (never(names, pinned, equal(value, member)) for member, names, pinned in old)
                if (model := self.solve(variables, both(condition, *others))) is None:
                    break
                old.append((value, variables, both(*(atom("==", {v: 1, "": -model[v]}) for v in variables))))
                if len(old) > MAX_COUNT:
                    raise Undecided(f"it is finite, and above the limit of {MAX_COUNT} for counting")
        return Finding(len(old))

    def _value(self, level: Level) -> Any:
        """The greatest multiple of 1/scale that it reaches."""

        def reaches(k: int) -> bool:
            return self.holds(level.at_least({"": Fraction(k, level.scale)}))

        is_bounded = False
        with suppress(NotFirstOrder, TooManyAtoms):
            is_infinite = level.is_infinite()
            # That it is small is often much easier to decide.
            if reaches(SUSPICIOUS * level.scale) and self.holds(is_infinite):
                return INFINITE
            is_bounded = True
        low = 0
        if not reaches(low):
            t, lowest = fresh(), float(-MAX_DIMENSION * level.scale)
            with suppress(NotFirstOrder):
                if self.holds(never([t], level.at_least({t: -1}))):
                    return -INFINITE
                lowest = -INFINITE
            low = -1
            while not reaches(low):
                if 2 * low < lowest:
                    raise Undecided(f"it is below {Fraction(low, level.scale)}, and no lower bound was found")
                low *= 2
        step = 1
        while low < self.question.enough * level.scale:
            if reaches(low + step):
                low += step
                self._reached = low // level.scale
                if not is_bounded and low == SUSPICIOUS * level.scale and self._is_endless(level):
                    return INFINITE
                if not is_bounded and low > MAX_DIMENSION * level.scale:
                    raise Undecided(_NO_END)
                step = 2 * step if is_bounded and abs(low) > CAREFUL else 1
            elif step == 1:
                break
            else:
                step = 1
        value = Fraction(low, level.scale)
        return int(value) if value.denominator == 1 else value

    def _is_endless(self, level: Level) -> bool:
        """Whether some steps give, for every n, a progression that makes it reach n. False proves nothing."""
        if self.question.enough <= SUSPICIOUS + 1:
            return False
        with suppress(NotFirstOrder, TooManyAtoms, Undecided):
            n = fresh()
            level.reaches({n: 1}, [{"": 1}])  # which raises at once if no progression can be stated
            for steps in self._suggested(level):
                if any(
                    self.holds(never([n], negate(way)))
                    for way in operands("or", level.reaches({n: 1}, steps))
                ):
                    return True
        return False

    def _suggested(self, level: Level) -> Iterator[Steps]:
        """The steps of short progressions: first of those that only go up, and then of any."""
        width = max(self.family.dimension, *(len(part.parameters) for part in self.family.parts))
        up, down = [fresh() for _ in range(width)], [fresh() for _ in range(width)]
        upward: list[Term] = [{u: 1} for u in up]
        anyhow: list[Term] = [{u: 1, d: -1} for u, d in zip(up, down, strict=True)]
        for steps in (upward, anyhow) if width > 1 else (upward,):
            tried: list[Formula] = []
            for length in SUGGESTING:
                ways = operands("or", level.reaches({"": length}, steps))
                models = (self.solve([*up, *down], both(way, *tried)) for way in ways)
                if (model := next(filter(None, models), None)) is None:
                    break
                sizes = [sum(c * model[v] for v, c in step.items()) for step in steps]
                yield [{"": size} for size in sizes]
                same = (atom("==", {**step, "": -size}) for step, size in zip(steps, sizes, strict=True))
                tried.append(negate(both(*same)))


_ENDLESS = "progressions of any length will do"
_NO_END = "neither a bound nor an endless progression was found"


def _reaching(node: Node, value: Any) -> Exists | None:
    """The statement that a `min` or `max` has this value at some turn."""
    extreme = parts[0] if (parts := with_default(node)) else node
    if not isinstance(extreme, Extreme):
        return None
    if found := dimension(extreme):
        return exactly(found, value)
    return Exists(Equal(extreme.body, number(value)), *extreme.loops)
