"""Proper learning from positive examples only: the learners that exist, and adversaries for those that do not.

The constructions follow Ben-David, Mansouri, Mehrotra and Zampetakis, "Surprises in Proper Positive-Only
Learning" (arXiv:2606.28309). docs/learning.md describes them.
"""

from cexsearch.learn.adversaries import (
    Defeat,
    defeat_des,
    defeat_deterministic,
    defeat_erm,
    defeat_fes,
    defeat_nonuniform,
    defeat_stable,
)
from cexsearch.learn.learners import (
    closure,
    closure_learner,
    concept,
    consistent_learner,
    deterministic_learner,
    few_bits_learner,
    first_fit,
    nonuniform_learner,
    randomized_learner,
)
from cexsearch.learn.lists import ShortList, distribution, short_list
from cexsearch.learn.regions import Region
from cexsearch.learn.surveys import Survey, survey
from cexsearch.learn.trials import error, errors
from cexsearch.learn.verdicts import NoLearner, Violation, violation

__all__ = [
    "Defeat",
    "NoLearner",
    "Region",
    "ShortList",
    "Survey",
    "Violation",
    "closure",
    "closure_learner",
    "concept",
    "consistent_learner",
    "defeat_des",
    "defeat_deterministic",
    "defeat_erm",
    "defeat_fes",
    "defeat_nonuniform",
    "defeat_stable",
    "deterministic_learner",
    "distribution",
    "error",
    "errors",
    "few_bits_learner",
    "first_fit",
    "nonuniform_learner",
    "randomized_learner",
    "short_list",
    "survey",
    "violation",
]
