"""A bound on `hollow_star`, which its text does not give: a part of a hollow star is not hollow."""

from collections.abc import Sequence

from cexsearch.language.presburger import amounts, levels, sizes
from cexsearch.language.presburger.sets import Class, subsets
from cexsearch.language.presburger.values import Value, a_set, some
from cexsearch.language.presburger.work import fresh
from cexsearch.model.formulas import Formula, both, either, exists, negate

#: Of fewer concepts, "all but one" can both hold a point and lack it.
FEWEST = 3


def may_have_hollow_star(cls: Class, size: int) -> Formula:
    """A sentence that follows from a hollow star on at least so many points, for a size of FEWEST or more.

    Take the concepts that show `size` of its flips. At each point of the star, all of them but at most one have the
    label of the missing pattern. So on a box around the star, no concept follows every such vote.
    """
    bound = fresh()
    box = sizes.box(cls.points, bound)

    def all_but_one(claims: Sequence[Formula]) -> Formula:
        return levels.at_most(levels.tally([negate(claim) for claim in claims]), amounts.constant(1))

    def is_outvoted(h: Value, voters: Sequence[Value], x: Value) -> Formula:
        label, votes = a_set(h).has(x), [a_set(voter).has(x) for voter in voters]
        return either(
            both(negate(label), all_but_one(votes)),
            both(label, all_but_one([negate(vote) for vote in votes])),
        )

    def none_follows(chosen: Value) -> Formula:
        voters = a_set(chosen).candidates() or ()
        return negate(
            some(cls.members(), lambda h: negate(some(box.members(), lambda x: is_outvoted(h, voters, x))))
        )

    return exists([bound], some(subsets(cls, size), none_follows))
