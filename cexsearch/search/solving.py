"""The quickest evaluator, and a formula with its solver."""

from collections.abc import Mapping
from typing import Any

from cexsearch.check.evaluate import Evaluator, Lookup
from cexsearch.check.turns import Env
from cexsearch.encoders.circuit import Circuit, Unencodable
from cexsearch.encoders.expressions import Encoder
from cexsearch.encoders.formula import Formula
from cexsearch.encoders.quantifiers import value_for
from cexsearch.encoders.setting import Setting
from cexsearch.encoders.solving import Refining
from cexsearch.language.operators.loops import Exists
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import Undecided
from cexsearch.search.lookups import fast_lookup
from cexsearch.tuned import OVERRIDES, for_words
from cexsearch.workers.caller import ask

#: CaDiCaL's options, for formulas that have a model and for hard ones that have none. The first starts from
#: the empty class and stays near its best assignment; the second restarts often and forgets much.
TO_FIND = {"stabilizeonly": 1, "phase": 0}
TO_REFUTE = {"stabilize": 0, "chrono": 0, "reduceint": 100, "reducetarget": 90}


def new_setting(lookup: Lookup = fast_lookup, conflicts: int | None = None) -> Setting:
    """Its evaluator uses the fast evaluators of names, and the encoder for loops that are too long to run.
    A loop that takes more than so many `conflicts` is `Undecided`."""

    def solver(statement: Exists, env: Env) -> Any:
        try:
            return value_for(Encoder(Circuit(), setting), statement, env, conflicts)
        except Unencodable:
            raise Undecided(f"`{statement.loops[0].over.place.text}` is too large to be solved for") from None

    setting = Setting(Evaluator(lookup, ask, solver), OVERRIDES, for_words)
    return setting


def seeded(seed: int) -> dict[str, int]:
    """CaDiCaL's seed does little unless it also shuffles."""
    return {"seed": seed % 2_000_000_000, "shuffle": 1, "shufflerandom": 1} if seed else {}


class Solving(Refining):
    def __init__(self, formula: Formula, options: Mapping[str, int] | None = None) -> None:
        super().__init__(formula.c, options)
        self.formula = formula

    def witness(self) -> ConceptClass:
        return self.formula.decode(self.model)
