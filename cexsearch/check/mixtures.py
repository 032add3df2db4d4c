"""Confirms the instances about thin mixtures.

The statement is that some distribution on the concepts that contain a set S covers each other point with a
chance that is `thin`. Whatever is below a thin chance is thin too. Sets are bit masks.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from cexsearch.check.instances import Instance, require
from cexsearch.model.results import number_from_json

Thin = Callable[[Fraction | int], bool]


def shares(pairs: Any) -> dict[int, Fraction]:
    return {key: number_from_json(share) for key, share in pairs}


def confirm_weights(instance: Instance, thin: Thin) -> None:
    """The `weights` of the points add up to 1 at most. Under a thin distribution the mean weight of a concept
    outside S is then thin, and so is the weight of some concept."""
    weights = shares(instance["weights"]).values()
    require(thin(0) and all(w >= 0 for w in weights) and sum(weights) <= 1, "its weights are no distribution")


def confirm_chances(instance: Instance, S: int, points: int, thin: Thin) -> None:
    """The `chances` are a thin distribution on sets outside S. So the statement holds if each of those sets has a
    concept that contains S, and besides only points of that set."""
    chances = shares(instance["chances"])
    require(all(0 <= part < 1 << points and not part & S for part in chances), "a set is not outside S")
    is_a_distribution = all(chance >= 0 for chance in chances.values()) and sum(chances.values()) == 1
    require(is_a_distribution, "its chances are no distribution")
    for x in range(points):
        covered = sum(chance for part, chance in chances.items() if part >> x & 1)
        require(thin(covered), "its distribution is not thin")
