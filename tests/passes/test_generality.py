"""The passes go by what operators state, and by no name."""

import ast
from pathlib import Path

import pytest
from brute import plain

import cexsearch
from cexsearch.language.entries import entries
from cexsearch.language.extents import UNKNOWN
from cexsearch.language.operators.numbers import AtMost
from cexsearch.language.tree import TRUE, H, Node, number
from cexsearch.language.types import NUMBER
from cexsearch.model.moves import simple_moves
from cexsearch.passes.hazards import Hazards
from cexsearch.passes.spans import repeats
from cexsearch.passes.symmetry import Invariance
from cexsearch.passes.trends import trend
from cexsearch.search.solving import new_setting

NAMES = {entry.name for entry in entries()}


def library_names_in(source):
    found, nodes = set(), list(ast.walk(ast.parse(source)))
    # "points" is also a key in saved results, where it is not the library's name.
    keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
    keys += [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    for node in nodes:
        if isinstance(node, ast.Constant) and not (node.value == "points" and node in keys):
            found.add(node.value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            found |= {part for alias in node.names for part in alias.name.split(".")}
    return found & NAMES


@pytest.mark.parametrize("package", ["passes", "encoders", "search"])
def test_no_library_name_is_known(package):
    files = sorted((Path(cexsearch.__file__).parent / package).rglob("*.py"))
    found = {path.name: library_names_in(path.read_text(encoding="utf-8")) for path in files}
    assert len(files) > 5 and not {name: names for name, names in found.items() if names}


def test_a_library_name_would_be_seen():
    assert library_names_in("from a import ldim as b\nif name == 'vc': rtd = 1") == {"ldim", "vc"}


class Silent(Node):
    """An operator that states its type and its value, and nothing more."""

    type = NUMBER

    def compute(self, cls):
        return len(cls)


def test_an_operator_that_states_nothing_is_taken_at_its_safest():
    facts, query = new_setting(plain).facts, AtMost(number(2), Silent(H))
    assert facts.simple(query, 3) == query
    invariance = Invariance(facts, query, 3)
    assert not invariance.moves() and not any(map(invariance.allows, simple_moves(3, True)))
    assert trend(facts, query, facts.on(3)) is None
    assert facts.on(3).extent(Silent(H)) == UNKNOWN
    assert not repeats(facts, query, facts.on(3), set())
    assert query.may_fail and [facts.simple(hazard, 3) for hazard in Hazards(query).of(query)] == [TRUE]
