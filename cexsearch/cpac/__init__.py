"""The constructions of "Find a witness or shatter: the landscape of computable PAC learning".

The paper is by Delle Rose, Kozachinskiy, Rojas and Steifer (COLT 2023). Points are natural numbers, a
hypothesis is its finite support, and a sample is a list of (point, label) pairs.
"""

from cexsearch.cpac.blocks import BlockClass, block, in_range
from cexsearch.cpac.diagonal import DiagonalClass
from cexsearch.cpac.good import erm, good_class, is_good
from cexsearch.cpac.learners import asymptotic_erm, witness_from_learner
from cexsearch.cpac.samples import empirical_error
from cexsearch.cpac.witnesses import Refutation, refute_witness, witness_or_shatter

__all__ = [
    "BlockClass",
    "DiagonalClass",
    "Refutation",
    "asymptotic_erm",
    "block",
    "empirical_error",
    "erm",
    "good_class",
    "in_range",
    "is_good",
    "refute_witness",
    "witness_from_learner",
    "witness_or_shatter",
]
