"""What the earlier legs of a search have settled."""

from dataclasses import dataclass, field
from typing import Any

from cexsearch.model.results import number_from_json
from cexsearch.model.words import FiniteClass
from cexsearch.search.problem import Limit


@dataclass
class Known:
    #: The best witness on each number of points. It goes through the checker like any other.
    witnesses: dict[int, FiniteClass] = field(default_factory=dict)
    #: Each "no", as in `Result.refutations`: its "claim", and its "cases" if the search wants proofs.
    noes: list[dict[str, Any]] = field(default_factory=list)
    #: What those noes took on trust.
    rests_on: list[str] = field(default_factory=list)

    def refutation(self, claim: dict[str, Any]) -> dict[str, Any] | None:
        return next((record for record in self.noes if record["claim"] == claim), None)

    def limits(self, n: int, expression: str, sense: str) -> list[Limit]:
        """Its bounds on an objective."""
        sign, found = 1 if sense == "maximize" else -1, []
        for record in self.noes:
            claim = record["claim"]
            if claim["points"] == n and claim.get("beyond", [])[:2] == [sense, expression]:
                gain = sign * number_from_json(claim["beyond"][2])
                found.append(Limit(gain, frozenset(self.rests_on), record.get("linear")))
        return found
