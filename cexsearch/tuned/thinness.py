"""The check that some distribution on the concepts that contain a set is thin outside it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from cexsearch.check.evaluate import Evaluator
from cexsearch.check.instances import Instance
from cexsearch.check.mixtures import confirm_chances, confirm_weights, shares
from cexsearch.check.plain.covering import thinnest_mixture
from cexsearch.encoders.circuit import Literal, Model
from cexsearch.encoders.refinement import literals_in, with_check
from cexsearch.encoders.universes import Listed, Mask
from cexsearch.model.classes import Concept, mask_of, points_of
from cexsearch.model.findings import to_json


def exterior_parts(S: Mask, masks: list[Mask]) -> list[Concept]:
    """What the concepts that contain S hold besides."""
    return [frozenset(points_of(h ^ S)) for h in masks if h & S == S]


@dataclass
class Thinness:
    """No point outside S is covered with a chance above eta, which is positive; or, `strictly`, of eta or more."""

    U: Listed
    S: Mask
    eta: Fraction
    strictly: bool

    def literal(self) -> Literal:
        return with_check(self.U.c, partial(literals_in, self.U), self)

    def _thin(self, mass: Fraction | int) -> bool:
        return mass < self.eta if self.strictly else mass <= self.eta

    def objections(self, claim: bool, model: Model) -> list[Instance]:
        if model[self.U.member(self.S)]:
            return [] if claim else [{"chances": [[0, 1]]}]
        if not (parts := exterior_parts(self.S, self.U.decode(model))):
            return [{"weights": []}] if claim else []
        mixture = thinnest_mixture(parts)
        if self._thin(mixture.mass) == claim:
            return []
        if claim:
            return [{"weights": to_json(list(mixture.weights.items()))}]
        return [{"chances": [[mask_of(part), to_json(chance)] for part, chance in mixture.chances.items()]}]

    def confirm(self, claim: bool, instance: Instance, checker: Evaluator) -> None:
        if claim:
            confirm_weights(instance, self._thin)
        else:
            confirm_chances(instance, self.S, self.U.n, self._thin)

    def clauses(self, claim: bool, instance: Instance) -> list[list[Literal]]:
        U, S = self.U, self.S
        if claim:  # it needs a concept that is light under these weights
            weights = shares(instance["weights"])
            weight = {h: sum(weights.get(x, 0) for x in points_of(h ^ S)) for h in U.members if h & S == S}
            return [[U.member(h) for h in weight if self._thin(weight[h])]]
        # It must lose a concept of this distribution, and every smaller one that could take its place.
        return [[-U.seen(U.full ^ part, S) for part in shares(instance["chances"])]]
