"""Checks certificates about a family, by automata. Parts that only spell a set out in words are not read."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from cexsearch.infinite.check import dimensions
from cexsearch.infinite.check.automata import BUDGET
from cexsearch.infinite.check.deciding import Deciding
from cexsearch.infinite.check.definitions import Asking
from cexsearch.infinite.check.sentences import Concept, Sentences, variables
from cexsearch.infinite.check.separability import refutes
from cexsearch.language.limits import has_a_rule
from cexsearch.model.errors import Undecided
from cexsearch.model.findings import to_json
from cexsearch.model.trees import Tree, paths

if TYPE_CHECKING:
    from cexsearch.check.evidence import Call

#: The keys that hold a lower bound on a dimension.
LOWER_BOUNDS = {"shattered", "concepts", "ladder", "tree", "u"}
#: These only repeat a figure from the deciding of the value, and offer no evidence for it.
REMARKS = {"more", "modulus", "k"}


def holds(call: Call, certificate: dict[str, Any]) -> bool:
    if not has_a_rule(call.name, call.args):
        return Asking(call.H, call.name, call.args, Deciding(BUDGET).model).confirms(call.value, certificate)
    say, keys = Sentences(call.H, BUDGET), certificate.keys()
    if keys <= REMARKS:
        return True
    if call.name in dimensions.AT_LEAST and keys & LOWER_BOUNDS:
        shown = dimensions.lower_bound(say, call.name, certificate)
        return to_json(shown) == call.value and _names_right_concepts(say, certificate)
    if call.name == "shatters":
        return _patterns(say, call, certificate)
    if call.name == "shatters_tree":
        return certificate["tree"] == to_json(call.args[0]) and _names_right_concepts(say, certificate)
    if "S" in keys and call.value is False:
        name = "ues" if call.name == "des" else call.name
        return refutes(say, name, call.args[0] if call.args else None, certificate)
    if "S" in keys and call.value is True:
        return _examples(say, certificate)
    raise Undecided(f"there is no check for `{call.name}` with the keys {', '.join(keys)}")


def _concept(say: Sentences, member: Any) -> Concept:
    if not all(isinstance(a, int) and a >= 0 for a in (member["part"], *member["parameters"])):
        raise ValueError("the part and the parameters of a concept are natural numbers")
    return Concept(say.family.parts[member["part"]], tuple(member["parameters"]))


def _tree(tree: Any) -> Tree | None:
    return None if tree is None else Tree(tree[0], *map(_tree, tree[1:]))


def _fits(say: Sentences, member: Any, labels: Sequence[tuple[Any, bool]]) -> bool:
    """Whether the member is a concept that gives the points these labels. None says that there is no such."""
    points = [(say.family.locate(x), label) for x, label in labels]
    if member is None:
        return not dimensions.labelled(say, points).satisfiable
    c = _concept(say, member)
    agreements = (say.has(c, x) if label else ~say.has(c, x) for x, label in points)
    return say.all(chain([say.contains(c)], agreements)).satisfiable


def _names_right_concepts(say: Sentences, certificate: dict[str, Any]) -> bool:
    """`lower_bound` shows that suitable concepts exist. The certificate also says which they are."""
    if "leaves" in certificate:
        leaves = zip(certificate["leaves"], paths(_tree(certificate["tree"])), strict=True)
        return all(_fits(say, member, path) for member, path in leaves)
    if "ladder" in certificate:
        ladder = certificate["ladder"]
        return all(
            _fits(say, member, [(x, i <= j) for i, (x, _) in enumerate(ladder)])
            for j, (_, member) in enumerate(ladder)
        )
    if "points" in certificate:
        concepts, points = certificate["concepts"], certificate["points"]
        patterns = {tuple(_fits(say, member, [(x, True)]) for member in concepts) for x in points}
        named = all(say.is_point(say.family.locate(x)).satisfiable for x in points)
        return named and len(patterns) == 1 << len(concepts)
    return True


def _patterns(say: Sentences, call: Call, certificate: dict[str, Any]) -> bool:
    A = certificate["A"]
    if to_json(call.args[0]) != A:
        return False
    if "pattern" in certificate:
        return _fits(say, None, [(x, x in certificate["pattern"]) for x in A])
    if "concepts" in certificate:
        shown = {tuple(x in pattern for x in A): member for pattern, member in certificate["concepts"]}
        right = all(_fits(say, member, list(zip(A, labels, strict=True))) for labels, member in shown.items())
        return right and len(shown) == 1 << len(A)
    return True


def _examples(say: Sentences, certificate: dict[str, Any]) -> bool:
    """A property that holds for every S is only illustrated, by concepts that contain one S."""
    example, S = certificate.get("example"), certificate["S"]
    members = [example] if example else certificate.get("spread", [])
    if not all(_fits(say, member, [(x, True) for x in S]) for member in members):
        return False
    if not example:
        return True
    x = say.point("x")
    exterior = say.pattern([say.family.locate(s) for s in S], [x])
    near = say.box(x, int(certificate["bound"]))
    return not say.exists(variables(x), say.has(_concept(say, example), x), exterior, near).satisfiable
