"""Hand-written encodings of library entries, where `benchmarks/overrides.py` shows that they beat the text.

No entry needs one. The tests compare each with its entry's oracle, in both polarities.
"""

from cexsearch.encoders.setting import Override
from cexsearch.tuned import separability, shattering, structure, teaching

OVERRIDES = {
    "vc": Override(of_dual=shattering.dual_vc),
    "closure_vc": Override(shattering.closure_vc),
    "ldim": Override(shattering.ldim),
    "threshold": Override(shattering.threshold),
    "star": Override(shattering.star),
    "hollow_star": Override(shattering.hollow_star),
    "eluder": Override(shattering.eluder),
    "td": Override(teaching.td),
    "td_min": Override(teaching.td_min),
    "min_degree": Override(structure.min_degree),
    "max_degree": Override(structure.max_degree),
    "corners": Override(as_sum=structure.corners),
    "ample": Override(structure.ample),
    "maximum": Override(structure.maximum),
    "maximal": Override(structure.maximal),
    "ees": Override(separability.ees),
    "fes": Override(separability.fes),
    "des": Override(separability.des),
    "ues": Override(separability.ues),
    "exterior_mass": Override(separability.exterior_mass, values=separability.masses),
}
