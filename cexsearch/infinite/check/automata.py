"""Presburger arithmetic over the naturals, decided with finite automata (Büchi's method).

An automaton reads the binary digits of its variables together, highest first: bit i of a letter is the
digit of variable i. It accepts a word exactly when the numbers satisfy its formula, however many zeros
lead them. `and` and `or` are products, `not` swaps the accepting states, and `exists` erases a variable
and determinises. Every automaton is minimal, and state 0 is the start.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import add, itemgetter, or_
from typing import Any, NamedTuple

from cexsearch.model.classes import points_of
from cexsearch.model.errors import Undecided
from cexsearch.model.formulas import Atom, Formula, Quantified

#: Work is counted in table entries, so that the same question always gets the same answer.
BUDGET = 30_000_000
MAX_VARIABLES = 12
STATE_COST = 24

Row = tuple[int, ...]


class Automaton(NamedTuple):
    variables: tuple[str, ...]
    #: For each state, the next state on each letter.
    rows: tuple[Row, ...]
    accepting: tuple[bool, ...]

    def __invert__(self) -> Automaton:
        return Automaton(self.variables, self.rows, tuple([not yes for yes in self.accepting]))

    @property
    def satisfiable(self) -> bool:
        return any(self.accepting)

    def renamed(self, names: Mapping[str, str]) -> Automaton:
        """The new names must be distinct."""
        return Automaton(tuple([names.get(v, v) for v in self.variables]), self.rows, self.accepting)

    def example(self) -> dict[str, int]:
        """A solution with the fewest binary digits."""
        return next(values for (yes,), values in Logic().outcomes([self]) if yes)


ALWAYS, NEVER = Automaton((), ((0,),), (True,)), Automaton((), ((0,),), (False,))


class _Numbering(dict[Any, int]):
    """Numbers its keys in the order in which they are first looked up."""

    def __init__(self, first: Hashable) -> None:
        self[first] = 0
        self.order: list[Any] = [first]

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self.order)
        self.order.append(key)
        return number


def _picker(positions: Sequence[int]) -> Callable[[Sequence[Any]], Row]:
    return itemgetter(*positions) if len(positions) > 1 else lambda row: (row[positions[0]],)


@lru_cache(maxsize=4096)
def _reader(own: tuple[str, ...], wider: tuple[str, ...], ones: str = "") -> Callable[[Sequence[Any]], Row]:
    """Takes a row over the letters of `own` to one over those of `wider`. Of the variables that `wider`
    lacks, the one named `ones` reads 1 and the rest read 0."""
    letters = [1 << own.index(ones) if ones else 0]
    for name in wider:
        bit = 1 << own.index(name) if name in own else 0
        letters += [letter | bit for letter in letters]
    return _picker(letters)


def _minimal(variables: tuple[str, ...], rows: list[Row], accepting: list[bool]) -> Automaton:
    """Moore's refinement: split the states until those of one block agree on every letter."""
    if all(accepting) or not any(accepting):
        return ALWAYS if accepting[0] else NEVER
    successors = [itemgetter(state, *row) for state, row in enumerate(rows)]
    blocks: list[int] = list(accepting)
    count = 0
    while True:
        signatures: dict[Row, int] = {}
        refined = [signatures.setdefault(of(blocks), len(signatures)) for of in successors]
        if len(signatures) == count:
            verdicts = dict(zip(blocks, accepting, strict=True))
            return Automaton(variables, tuple([row[1:] for row in signatures]), tuple(verdicts.values()))
        blocks, count = refined, len(signatures)


class Logic:
    """The operations that cost work. They raise Undecided when the budget is spent."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.left = budget
        self._formulas: dict[Formula, Automaton] = {}

    def _spend(self, variables: Sequence[str], rows: int) -> None:
        self.left -= rows * (STATE_COST + (1 << len(variables)))
        if self.left < 0 or len(variables) > MAX_VARIABLES:
            raise Undecided("the automata that would decide this are past the checker's limit on work")

    def formula(self, formula: Formula) -> Automaton:
        """Of a formula with no quantifier."""
        assert not isinstance(formula, Quantified)
        if formula not in self._formulas:
            if isinstance(formula, Atom):
                automaton, work = _atom(formula)
                self._spend(automaton.variables, work)
            else:
                automaton = (self.all if formula.op == "and" else self.any)(map(self.formula, formula.parts))
            self._formulas[formula] = automaton
        return self._formulas[formula]

    def all(self, automata: Iterable[Automaton]) -> Automaton:
        result = ALWAYS
        for automaton in automata:
            if not (result := self.both(result, automaton)).satisfiable:
                break
        return result

    def any(self, automata: Iterable[Automaton]) -> Automaton:
        return ~self.all(~automaton for automaton in automata)

    def both(self, a: Automaton, b: Automaton) -> Automaton:
        for constant, other in ((a, b), (b, a)):
            if len(constant.rows) == 1:
                return other if constant.accepting[0] else NEVER
        variables = a.variables + tuple([v for v in b.variables if v not in a.variables])
        self._spend(variables, len(a.rows) + len(b.rows))
        # The pair (p, q) is the number p * width + q.
        width, widen_a, widen_b = (
            len(b.rows),
            _reader(a.variables, variables),
            _reader(b.variables, variables),
        )
        left = [widen_a([p * width for p in row]) for row in a.rows]
        right = [widen_b(row) for row in b.rows]
        dead_a, dead_b = _trap(a, False), _trap(b, False)
        pairs, rows, accepting = _Numbering(0), list[Row](), []
        for pair in pairs.order:
            p, q = divmod(pair, width)
            accepting.append(a.accepting[p] and b.accepting[q])
            if p == dead_a or q == dead_b:
                rows.append((len(rows),) * len(left[0]))
            else:
                rows.append(tuple(map(pairs.__getitem__, map(add, left[p], right[q]))))
            self._spend(variables, 1)
        return _minimal(variables, rows, accepting)

    def exists(self, names: Iterable[str], *automata: Automaton) -> Automaton:
        """That some values of the named variables satisfy all the automata."""
        result = self.all(automata)
        for name in names:
            if name in result.variables:
                result = self._erase(name, result)
        return result

    def _erase(self, name: str, a: Automaton) -> Automaton:
        variables = tuple([v for v in a.variables if v != name])
        if not variables:
            return ALWAYS if a.satisfiable else NEVER
        self._spend(a.variables, len(a.rows) * (1 + len(a.rows) // 1000))
        # Sets of states are bit masks, without the state that never accepts.
        dead, sure = _trap(a, False), _trap(a, True)
        bits = [(state != dead) << state for state in range(len(a.rows))]
        on_0, on_1 = _reader(a.variables, variables), _reader(a.variables, variables, name)
        steps = [tuple(map(or_, on_0(row), on_1(row))) for row in (itemgetter(*r)(bits) for r in a.rows)]
        final = sum(bit for bit, yes in zip(bits, a.accepting, strict=True) if yes)
        # The erased number may have more digits than the others, which meanwhile read zeros.
        first, grown = 0, 1
        while grown != first:
            first = grown
            for state in points_of(first):
                grown |= steps[state][0]
        sets, rows = _Numbering(first), list[Row]()
        for states in sets.order:
            self._spend(variables, (1 + states.bit_count() // 2) * (1 + len(bits) // 1000))
            if not states or (sure is not None and states >> sure & 1):
                rows.append((len(rows),) * len(steps[0]))
                continue
            row: Sequence[int] = ()
            for state in points_of(states):
                row = list(map(or_, row, steps[state])) if row else steps[state]
            rows.append(tuple(map(sets.__getitem__, row)))
        return _minimal(variables, rows, [bool(states & final) for states in sets.order])

    def outcomes(self, automata: Sequence[Automaton]) -> Iterator[tuple[tuple[bool, ...], dict[str, int]]]:
        """Each list of verdicts that the automata can give together, once, with values that give it."""
        variables = tuple(dict.fromkeys(v for a in automata for v in a.variables))
        self._spend(variables, sum(len(a.rows) for a in automata))
        rows: list[Row] = []
        accepting: list[bool] = []
        start = []
        for a in automata:  # one table for all of them
            start.append(first := len(rows))
            rows += [_reader(a.variables, variables)([first + state for state in row]) for row in a.rows]
            accepting += a.accepting
        queue, reached, given = [(tuple(start), list[int]())], {tuple(start)}, set()
        for states, word in queue:
            self._spend(variables, 1 + len(states) // 8)
            pick = _picker(states)
            if (verdicts := tuple(map(bool, pick(accepting)))) not in given:
                given.add(verdicts)
                numbers = (
                    sum((c >> i & 1) << at for at, c in enumerate(word)) for i in range(len(variables))
                )
                yield verdicts, dict(zip(variables, numbers, strict=True))
            for letter, following in enumerate(zip(*pick(rows), strict=True)):
                if following not in reached:
                    reached.add(following)
                    queue.append((following, [letter, *word]))


def _trap(a: Automaton, verdict: bool) -> int | None:
    """The state, if there is one, that gives this verdict whatever follows."""
    for state, row in enumerate(a.rows):
        if row[-1] == state and a.accepting[state] == verdict and row.count(state) == len(row):
            return state
    return None


@lru_cache(maxsize=1024)
def _atom(atom: Atom) -> tuple[Automaton, int]:
    """The automaton, and the number of states that it took."""
    variables = tuple(name for name, _ in atom.coefficients)
    limit = Logic(BUDGET // 10)
    limit._spend(variables, 1)
    sums = [0]  # what each letter adds
    for _, coefficient in atom.coefficients:
        sums += [total + coefficient for total in sums]

    def explore(
        first: Hashable, step: Callable[[Any, int], Hashable], cost: int
    ) -> tuple[list[Any], list[Row]]:
        states, rows = _Numbering(first), []
        for state in states.order:
            limit._spend(variables, cost)
            rows.append(tuple([states[step(state, letter)] for letter in range(len(sums))]))
        return states.order, rows

    if atom.modulus:  # a state is the remainder so far
        states, rows = explore(0, lambda r, letter: (2 * r + sums[letter]) % atom.modulus, 2)
        accepting = [(r + atom.constant) % atom.modulus == 0 for r in states]
    else:
        # From the lowest digit up, the state is a carry, or None once an equation has failed.
        def carry(c: int | None, letter: int) -> int | None:
            if c is None or (atom.relation != ">=" and (c + sums[letter]) % 2):
                return None
            return (c + sums[letter]) // 2

        carries, upwards = explore(atom.constant, carry, 2)
        # From the highest digit down, the state says which carries would make the atom true.
        last = tuple(c is not None and (c >= 0 if atom.relation == ">=" else c == 0) for c in carries)
        back = [_picker(column) for column in zip(*upwards, strict=True)]
        states, rows = explore(last, lambda good, letter: back[letter](good), 2 + len(carries) // 8)
        accepting = [good[0] for good in states]
    automaton = _minimal(variables, rows, accepting)
    return ~automaton if atom.relation == "!=" else automaton, len(rows)
