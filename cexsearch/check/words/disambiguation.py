"""The least `vc`, or `ldim`, of a total binary class that extends a partial one."""

from collections.abc import Callable
from functools import cache
from itertools import count

from cexsearch.check.plain import shattering
from cexsearch.check.plain.sets import subsets
from cexsearch.model.classes import Concept, ConceptClass
from cexsearch.model.findings import Finding
from cexsearch.model.words import Word, WordClass


def _extensions(word: Word) -> list[Concept]:
    ones = frozenset(x for x, y in enumerate(word) if y == 1)
    return [ones | more for more in subsets(x for x, y in enumerate(word) if y is None)]


def _least(H: WordClass, measure: Callable[[ConceptClass], Finding]) -> Finding:
    """The measure never falls when concepts are added, so a class is built up word by word."""
    extensions = list(map(_extensions, H))

    @cache
    def value(concepts: frozenset[Concept]) -> int:
        return int(measure(ConceptClass(concepts, H.points)).value) if concepts else 0

    def completed(most: int) -> frozenset[Concept] | None:
        todo, met = [frozenset[Concept]()], set()
        while todo:
            chosen = todo.pop()
            unserved = [options for options in extensions if chosen.isdisjoint(options)]
            if not unserved:
                return chosen
            # The word with the fewest extensions that still fit goes next.
            fitting = ([chosen | {h} for h in options if value(chosen | {h}) <= most] for options in unserved)
            todo += (larger for larger in min(fitting, key=len) if larger not in met)
            met.update(todo)
        return None

    most, found = next((most, found) for most in count() if (found := completed(most)) is not None)
    words = frozenset(ConceptClass(found, H.points).words)
    return Finding(most, "each word has an extension in {total}, and no such class has less", total=words)


EVALUATORS: dict[str, Callable[..., Finding]] = {
    "disambiguation_vc": lambda H: _least(H, shattering.vc),
    "disambiguation_ldim": lambda H: _least(H, shattering.ldim),
}
