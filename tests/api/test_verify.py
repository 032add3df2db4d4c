"""`verify` claims only what it checked."""

import hashlib
import json
import shutil
from functools import partial

import pytest

import cexsearch as cex
from cexsearch.check.proofs import INSTANCE, dimacs, kept_formula
from cexsearch.files.results import open_proof, proof_file

#: A formula with no model, and its proof.
CONTRADICTION, PROOF = [[1], [-1]], b"3 0 1 2 0\n"


def proved(folder, query, points, **options):
    assert cex.find(query, points, proof=True, save=folder / "r.json", **options).proof == "checked"
    return folder / "r.json"


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def forge(path, change=None, rewrite=lambda line: line, **record):
    """Rewrite each kept formula under its own first line. `change` takes the clauses, and gives new ones and
    their proof. `rewrite` takes the line of an instance, and gives a new one or None."""
    refutations, folder = json.loads(path.read_text())["refutations"], path.with_suffix(".proofs")
    for part in (part for no in refutations for case in no["cases"] for part in case):
        first, instances, clauses = kept_formula(part, partial(open_proof, folder))
        proof = proof_file(folder, part["cnf"], "lrat").read_bytes()
        if change:
            clauses, proof = change(clauses)
        lines = [INSTANCE + line for line in map(rewrite, instances) if line]
        files = {"cnf": dimacs(clauses, [first.removeprefix("c "), *lines]), "lrat": proof}
        part.update({kind: hashlib.sha256(text).hexdigest() for kind, text in files.items()}, **record)
        for kind, text in files.items():
            (folder / f"{part['cnf'][:16]}.{kind}").write_bytes(text)
    edit(path, refutations=refutations)


def with_a_false_lemma(clauses):
    *rest, switch = clauses
    forged = [*CONTRADICTION, *rest, switch]
    return forged, b"%d 0 1 2 0\n" % (len(forged) + 1)


def verdict(*saved, **options):
    (only,) = cex.verify(*saved, **options).verdicts.values()
    return only


@pytest.mark.parametrize(
    ("query", "points", "options"),
    [
        ("rtd <= vc", "1..4", {"refute": True}),
        ("vc <= d and wide", 4, {"maximize": "size / 3", "params": {"d": 1}, "define": {"wide": "size > 2"}}),
        ("size <= 3 and vc >= 2", 20, {}),
        ("all(len(a ^ b) >= 3 for a in H for b in H if a != b)", 4, {"maximize": "sum(len(h) for h in H)"}),
    ],
)
def test_kept_formulas_are_rebuilt_and_a_hand_written_one_fails(query, points, options, tmp_path):
    path = proved(tmp_path, query, points, **options)
    assert verdict(path).outcome == "verified"
    forge(path, lambda _: (CONTRADICTION, PROOF))
    assert verdict(path).outcome == "failed" and "not the formula of the query" in verdict(path).why


def test_a_result_whose_proofs_are_gone_fails(tmp_path, command):
    path = proved(tmp_path, "rtd > vc", 3)
    shutil.rmtree(path.with_suffix(".proofs"))
    done = command("verify", path)
    assert done.status == 1 and "proofs are gone" in done.out
    # Away from its file, a result cannot know where its proofs are.
    assert verdict(json.loads(path.read_text())).outcome == "unchecked"


def test_a_formula_from_other_code_counts_only_if_it_can_be_rebuilt(tmp_path):
    path = proved(tmp_path, "rtd > vc", 3)
    edit(path, versions={"cexsearch": "0.1.0"})
    assert verdict(path).outcome == "verified"
    forge(path, lambda _: (CONTRADICTION, PROOF))
    assert verdict(path).outcome == "unchecked" and "other code" in verdict(path).why
    forge(path, lambda _: ([[1], [1]], PROOF))
    assert verdict(path).outcome == "failed"


def test_a_query_with_no_refinement_may_have_no_refinement_clause(tmp_path):
    path = proved(tmp_path, "rtd > vc", 4)
    forge(path, with_a_false_lemma, refinement_clauses=2)
    assert verdict(path).outcome == "failed"


def test_a_refinement_clause_with_no_instance_is_never_verified(tmp_path):
    path = proved(tmp_path, "nctd > vc", 4)
    assert verdict(path).outcome == "verified"
    forge(path, with_a_false_lemma)
    assert verdict(path).outcome == "failed"


def test_the_refinement_clauses_of_an_earlier_release_are_taken_as_given(tmp_path):
    path = proved(tmp_path, "nctd > vc", 4)
    forge(path, with_a_false_lemma, lambda _: None, refinement_clauses=2)
    assert verdict(path).outcome == "unchecked" and "refinement clauses as given" in verdict(path).why
    assert verdict(path, search=True).outcome == "verified"
    forge(path, with_a_false_lemma, refinement_clauses=0)
    assert verdict(path).outcome == "failed"


def test_an_unproved_no_is_never_called_verified(tmp_path, command):
    cex.find("rtd > vc", save=tmp_path / "none_on.json")
    cex.find("vc <= 1", 3, maximize="size", save=tmp_path / "optimum.json")
    for size in range(1, 7):
        cex.find(f"size == {size}", 3, save=tmp_path / f"{size}.json")
    assert command("verify", tmp_path).out.replace(f"{tmp_path}/", "").splitlines() == [
        "not re-checked none_on.json: the witness satisfies the query;"
        " for `none` on 1..4 points, there is no kept proof",
        "not re-checked optimum.json: the witness satisfies the query; for the optimum, there is no kept proof",
        "6 verified, 0 failed, 2 not re-checked",
    ]
    assert command("verify", tmp_path, "--search", "--json").json["verified"] == 8


def test_a_new_search_refutes_a_false_no():
    none = cex.find("rtd > vc", 4).to_json() | {"none_on": [4, 5], "scope": {"points": [4, 5]}}
    best = cex.find("vc <= 1 and size <= 3", 3, maximize="size").to_json() | {"query": "vc <= 1"}
    families = cex.find("ues and not fes", infinite=True, grammar=cex.Grammar(atoms=1)).to_json()
    assert verdict(families, search=True).outcome == "verified"
    for saved in (none, best, families | {"query": "vc == 1"}):
        assert verdict(saved).outcome == "unchecked"
        assert "a new search refutes" in verdict(saved, search=True).why


def test_a_new_search_needs_only_the_result_and_its_predicates(tmp_path):
    cex.save(cex.class_of("singletons(3)"), file := tmp_path / "c.txt")
    define = {"large": lambda H: len(H) > 3}
    result = cex.find(f"within(load('{file}')) and large", 3, define=define)
    file.unlink()
    assert verdict(result, search=True).outcome == "unchecked"
    assert verdict(result, search=True, define=define).outcome == "verified"
    assert verdict(result, search=True, define={"large": lambda H: len(H) > 2}).outcome == "failed"


def test_a_timeout_leaves_a_search_or_a_witness_unchecked(tmp_path, command):
    hard = {"query": "vc <= 2 and rtd >= 4", "status": "none", "none_on": [11], "scope": {"points": [11]}}
    slow = {"query": "ldim >= 0 and threshold >= 12", "status": "found"}
    slow["witness"] = cex.class_of("cube(12)").to_json()
    for saved in (hard, slow):
        (tmp_path / "r.json").write_text(json.dumps({"format": 1, **saved}))
        done = command("verify", tmp_path, "--search", "--timeout", 0.2, "--json")
        assert (done.status, done.json["unchecked"]) == (3, 1) and "timeout" in done.json["cause"]


def test_a_witness_is_judged_the_same_under_a_timeout():
    define = {"pair": lambda H: len(H) == 2}
    saved = cex.find("pair and vc == 1", 2, define=define).to_json()
    assert verdict(saved, define=define, timeout=60).outcome == "verified"
    assert verdict(saved | {"query": "vc == 2"}, define=define, timeout=60).outcome == "failed"


def test_a_value_that_the_query_did_not_need_is_checked():
    saved = cex.find("size == 2 or ldim == 3", 1).to_json()
    assert saved["values"] == {"size": 2, "ldim": 1} and cex.verify(saved).verified
    assert "value of ldim" in verdict(saved | {"values": {"size": 2, "ldim": 3}}).why


@pytest.mark.parametrize(
    "query", ["H and size > 2", "len(H) > 2 and X", "some and ample + 1 > 1", "many > 2"]
)
def test_a_value_is_read_as_the_query_used_it(query):
    define = {"some": "{h for h in H if h}", "many": len}
    assert cex.verify(cex.find(query, 2, define=define), define=define).verified


def test_what_the_solver_gave_the_checker_is_checked():
    saved = cex.find("contains(warmuth) and size == 10 and unlabeled_compression >= 2", 5).to_json()
    assert saved["solved"] and cex.verify(saved).verified
    for key in saved["solved"]:
        for false in ({"model": []}, {"lrat": "1 0 1 0"}):
            assert not cex.verify(saved | {"solved": saved["solved"] | {key: false}})
