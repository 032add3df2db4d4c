"""What the formulas of one search have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from cexsearch.check.evaluate import Evaluator
from cexsearch.encoders.amounts import Sum
from cexsearch.encoders.circuit import Literal
from cexsearch.encoders.universes import Universe
from cexsearch.language.definitions import Definition
from cexsearch.model.words import Kind
from cexsearch.passes.facts import Facts


class Override(NamedTuple):
    """A hand-written encoding of a library entry. It raises `Unencodable` to leave a case to refinement."""

    #: For yes or no: (universe, parameters...) to its literal. For a number: (universe, k, parameters...) to
    #: "at least k".
    literal: Callable[..., Literal] | None = None
    #: For a whole number: (universe, k) to a literal that can be true exactly when the number is at most k, and
    #: says nothing when it is false. Lower bounds are then refined, with this encoding to judge the candidates.
    at_most: Callable[[Universe, int], Literal] | None = None
    #: A number as a sum.
    as_sum: Callable[[Universe], Sum] | None = None
    #: Every value of a number that is not whole.
    values: Callable[[Universe], Sequence[Any]] | None = None
    #: (universe, k) to "it is at least k of the dual class".
    of_dual: Callable[[Universe, int], Literal] | None = None
    #: The theorem by which it is right, if the entry does not name one.
    relies: str = ""

    @property
    def replaces_the_text(self) -> bool:
        return bool(self.literal or self.at_most or self.as_sum)


#: The override of an entry of words, by its name and kind.
ForWords = Callable[[str, Kind], Override]


class Setting:
    def __init__(
        self, evaluator: Evaluator, overrides: Mapping[str, Override], for_words: ForWords | None = None
    ) -> None:
        self.evaluator, self._overrides, self._for_words = evaluator, overrides, for_words
        self.facts = Facts(evaluator, lambda definition: self.override(definition).replaces_the_text)
        #: The solvers that judge candidates, by what they decide.
        self.trials: dict[Any, Any] = {}

    def override(self, definition: Definition) -> Override:
        if definition.is_of_words:
            return self._for_words(definition.name, definition.kind) if self._for_words else Override()
        return self._overrides.get(definition.name, Override()) if definition.in_library else Override()
