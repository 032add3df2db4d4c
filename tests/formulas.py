"""Universes whose class can be fixed from outside, to compare a literal with the truth."""

from brute import parsed, plain, truths

from cexsearch.check.evaluate import Evaluator
from cexsearch.encoders.circuit import TRUE, Circuit
from cexsearch.encoders.expressions import Encoder
from cexsearch.encoders.setting import Setting
from cexsearch.encoders.solving import Refining
from cexsearch.encoders.universes import Listed, Matrix
from cexsearch.language.tree import H as THE_CLASS
from cexsearch.search.solving import new_setting

#: Ample for a fixed class. A refinement that goes on for longer fails its test, and does not hang it.
CONFLICTS = 10_000


def by_the_text():
    """A setting with no hand-written encoding."""
    return Setting(Evaluator(plain, solver=new_setting(plain).evaluator.solver), {})


def listed(n, masks):
    """The universe, and what gives the literals that fix its class."""
    c = Circuit()
    U = Listed(c, n, {h: c.fresh() for h in masks}, len(masks))
    c.require(c.any(U.members.values()))
    U.has_a_concept = True
    return U, lambda H: [member if h in H.masks else -member for member, h in U.rows]


def matrix(n, m, budget=None):
    c = Circuit()
    U = Matrix(c, n, [(TRUE, tuple(c.fresh() for _ in range(n))) for _ in range(m)])
    U.budget, U.has_a_concept = U.budget if budget is None else budget, True
    return U, lambda H: [
        v if x in h else -v
        for (_, row), h in zip(U.lines, H.concepts * m, strict=False)
        for x, v in enumerate(row)
    ]


def literal_of(statement, U, setting):
    return Encoder(U.c, setting).literal(setting.facts.simple(statement, U.n), {THE_CLASS.id: U})


def agree(U, fix, classes, literal, truth):
    """With the class fixed, the literal can be true exactly when it should be, and false likewise. One solver
    sees all the classes, so a refinement clause that excludes too much shows on a later one."""
    c = U.c
    switches = {claim: c.fresh() for claim in (True, False)}
    c.add([-switches[True], literal])
    c.add([-switches[False], -literal])
    solving = Refining(c)
    for H in classes:
        for claim, switch in switches.items():
            is_possible = solving.solve([*fix(H), switch, -switches[not claim]], CONFLICTS)
            assert is_possible == (truth(H) == claim), (H, claim)


def assert_encoded(text, universe, classes, define=None):
    """Against running its loops. Gives the truth values that were met."""
    (U, fix), node = universe, parsed(text, define)
    wanted = truths(node, classes)
    agree(U, fix, classes, literal_of(node, U, new_setting(plain)), wanted.get)
    return set(wanted.values())


def models(solving):
    """The class of each model of a formula."""
    while solving.solve():
        yield solving.witness()
        solving.sat.add([[-v if solving.model[v] else v for v in solving.formula.unknowns]])
