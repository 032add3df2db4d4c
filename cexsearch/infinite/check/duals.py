"""Several tuples may name one point of a dual. Where a short formula picks the first of them, the others go."""

from contextlib import suppress

from cexsearch.infinite.check.automata import BUDGET
from cexsearch.infinite.check.deciding import Deciding
from cexsearch.language.presburger.sets import Points
from cexsearch.language.presburger.work import writing
from cexsearch.model.errors import Undecided
from cexsearch.model.family import Family
from cexsearch.model.formulas import TRUE, Formula, TooManyAtoms, atom, both, either, iff, negate

#: The work that the automata may do on one dual.
WORK = BUDGET // 100
#: The points are guessed from so many numbers. The guess is then proved.
SAMPLE = 96


def _is_a_point(dual: Family) -> Formula:
    with writing():
        return Points(dual).is_a_point([{x: 1} for x in dual.coordinates])


def _may_repeat(dual: Family) -> bool:
    """Whether some of the named tuples may not be the first for their point."""
    with suppress(Undecided, TooManyAtoms):
        return Deciding(WORK).formula(both(dual.named or TRUE, negate(_is_a_point(dual)))).satisfiable
    return True


def without_repeats(dual: Family) -> Family:
    """The same class, in which no concept holds a number that is no point. Failing that, it is marked."""
    dual.may_repeat = _may_repeat(dual)
    if dual.dimension > 1 or not dual.may_repeat:
        return dual
    with suppress(Undecided, TooManyAtoms):
        deciding, is_a_point = Deciding(WORK), _is_a_point(dual)
        points = deciding.formula(is_a_point)
        guess = _periodic(
            [deciding.both(points, deciding.formula(_is(n))).satisfiable for n in range(SAMPLE)]
        )
        if not deciding.formula(negate(iff(guess, is_a_point))).satisfiable:
            parts = [part._replace(member=both(guess, part.member)) for part in dual.parts]
            return Family.of(dual.text, parts, dual.signed, guess)
    return dual


def _is(n: int) -> Formula:
    return atom("==", {".x": 1, "": -n})


def _periodic(sample: list[bool]) -> Formula:
    """A formula for the sample, which repeats from as early on and as often as it can."""

    def start_for(period: int) -> int:
        return max((n + 1 for n in range(len(sample) - period) if sample[n] != sample[n + period]), default=0)

    period = min(range(1, len(sample)), key=lambda period: start_for(period) + 2 * period)
    start = start_for(period)
    early = (_is(n) for n in range(start) if sample[n])
    late = (atom("==", {".x": 1, "": -n}, period) for n in range(start, start + period) if sample[n])
    return either(*early, both(atom(">=", {".x": 1, "": -start}), either(*late)))
