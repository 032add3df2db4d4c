"""A witness comes in its plainest form, and with its structure."""

import json

import pytest
from brute import parsed

import cexsearch as cex
from cexsearch.model import constructions
from cexsearch.model.classes import ConceptClass
from cexsearch.model.moves import Move, move_class
from cexsearch.model.structure import structure_of
from cexsearch.search.witness import finish, made_plain

WARMUTH = constructions.warmuth()
DISGUISED = ConceptClass.from_masks(move_class(WARMUTH.masks, Move((2, 0, 1, 4, 3), 0b00110)), 5)


def plain(query, H, gain=None):
    return [checked.witness for checked in made_plain(parsed(query), H, gain and parsed(gain))]


def test_only_the_moves_that_the_query_and_the_objective_allow():
    assert plain("rtd > vc", DISGUISED) == [WARMUTH]
    assert plain("rtd > vc", WARMUTH) == []
    sizes = sorted(map(len, DISGUISED))
    for query, gain in (("rtd > vc and not uniform(2)", None), ("rtd > vc", "max(len(h) for h in H)")):
        (renamed,) = plain(query, DISGUISED, gain)
        assert sorted(map(len, renamed)) == sizes
    assert plain("rtd > vc and any(h & {0, 1, 3} == {1} for h in H)", DISGUISED) == []


def test_choices_reasons_and_certificates_are_those_of_the_class_that_is_shown(tmp_path):
    query = "rtd > vc and any(len(a ^ b) == 4 for a in H for b in H)"
    result = cex.find(query, points=5, minimize="size", jobs=1, save=tmp_path / "r.json")
    assert result.witness == WARMUTH and result.structure["name"] == "warmuth"
    assert result.choices["a"] in WARMUTH and result.choices["b"] in WARMUTH
    assert result.objective.optimal and not cex.verify(tmp_path / "r.json").failed
    assert [file.name for file in tmp_path.iterdir()] == ["r.json"]
    saved = json.loads((tmp_path / "r.json").read_text())
    saved["structure"]["with_flips"]["order"] += 1
    (tmp_path / "r.json").write_text(json.dumps(saved))
    assert cex.verify(tmp_path / "r.json").failed


def test_a_class_to_start_from_is_not_renamed():
    assert cex.find("rtd > vc", points=5, start=DISGUISED, jobs=1).witness == DISGUISED


@pytest.mark.parametrize(("least", "size", "orbits"), [(20, 21, 3), (9, 9, None)])
def test_shrinking_keeps_a_symmetry_unless_few_concepts_are_left(least, size, orbits):
    starts = ({0}, {0, 1}, {0, 1, 3}, {0, 1, 2}, {0, 1, 2, 3, 5})
    H = ConceptClass({(x + i) % 7 for x in h} for h in starts for i in range(7))
    *_, last = finish(parsed(f"size >= {least}"), H, None)
    assert len(last.witness) == size
    assert orbits is None or len(structure_of(last.witness)["renamings"]["orbits"]) <= orbits


def test_a_large_class_reads_as_its_orbits(command):
    done = command("analyze", "chen_cheng_tang", "automorphisms", "automorphisms_with_flips")
    assert "orbit of 60" in done.out and "automorphisms_with_flips = 240" in done.out
    assert len(done.out.splitlines()) < 20
    assert (
        command("analyze", "chen_cheng_tang", "size", "--json").json["structure"]["renamings"]["order"] == 24
    )


def test_words_have_a_structure_too():
    hexagon = cex.find("natarajan <= 1 and ds >= 2", points=2, labels=3, minimize="size", jobs=1)
    assert hexagon.structure["with_flips"]["order"] == 12 and "orbit of 6" in str(hexagon)


def test_the_names_in_a_search():
    assert cex.find("automorphisms == 5", points="1..4", jobs=1).status == "none"
    assert cex.find("automorphisms == 1 and vc <= 1", points=8, jobs=1).structure["renamings"]["order"] == 1
