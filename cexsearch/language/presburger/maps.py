"""Maps and orders on listed keys."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations, product

from cexsearch.language.presburger import amounts, sets, sizes
from cexsearch.language.presburger.amounts import NotFirstOrder
from cexsearch.language.presburger.sets import Listed
from cexsearch.language.presburger.values import (
    Branch,
    Map,
    Set,
    Value,
    equal,
)
from cexsearch.language.presburger.work import spend
from cexsearch.model.formulas import TRUE, both

#: The most keys whose orders are all written out.
MAX_ORDERED = 7


def _keys(keys: Set, most: int) -> Sequence[Value]:
    if not (isinstance(keys, Listed) and keys.distinct):
        listed = keys.candidates()
        if listed is None or sizes.firsts(keys, listed).count(TRUE) < len(listed):
            raise NotFirstOrder("is not first order: a map or an order needs a fixed number of keys")
    if len(listed := keys.candidates() or ()) > most:
        raise NotFirstOrder(f"has more than the {most} keys that can be written out")
    return listed


def _map(keys: Sequence[Value], images: Sequence[Value]) -> Map:
    def apply(key: Value) -> Value:
        if not keys:
            raise NotFirstOrder("has no value: the map has no key")
        value = images[-1]
        for other, its_image in zip(keys[:-1], images, strict=False):
            value = sets.choose(equal(key, other), its_image, value)
        return value

    return Map(Listed(tuple(keys), distinct=True), apply)


def all_maps(keys: Set, targets: Set) -> list[Branch]:
    listed, found = _keys(keys, sets.MAX_CANDIDATES), []
    for images in product(*(targets.members() for _ in listed)):
        spend()
        variables = tuple(name for each in images for name in each.variables)
        condition = both(*(each.condition for each in images))
        found.append(Branch(_map(listed, [each.value for each in images]), variables, condition))
    return found


def all_orders(keys: Set, loose: bool) -> list[Branch]:
    """With `loose`, only the order in which the keys come, and its reverse."""
    if loose and isinstance(keys, sizes.Progression):
        return Listed(tuple(Map(keys, place) for place in keys.places())).members()
    listed = _keys(keys, sizes.MAX_COUNTED if loose else MAX_ORDERED)
    places = [amounts.constant(i) for i in range(len(listed))]
    ways = [places, places[::-1]] if loose else permutations(places)
    return Listed(tuple(_map(listed, way) for way in ways)).members()
