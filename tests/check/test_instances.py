"""The instances behind refinement clauses: true ones are confirmed, and no other one adds a false clause."""

import io
import json
import random
import subprocess
import sys
from functools import cache, partial

import pytest
from api.test_verify import edit, forge, proved, verdict
from brute import all_classes, parsed, plain, samples, truths
from formulas import CONFLICTS, listed, literal_of, matrix
from textbook import DEFINE

import cexsearch as cex
from cexsearch.api import questions
from cexsearch.check import checker
from cexsearch.check.claims import No
from cexsearch.check.instances import FalseInstance
from cexsearch.encoders import judges, quantifiers, refinement
from cexsearch.encoders.solving import Refining
from cexsearch.model.errors import InternalError, Undecided
from cexsearch.model.results import Result
from cexsearch.search import complete, recheck, solving
from cexsearch.search.confirming import Confirmed
from cexsearch.search.problem import Problem
from cexsearch.solve.sat import Sat, certify

ON_THREE = partial(listed, 3, range(8)), [H for H in all_classes(3) if len(H) <= 5][::5]
FEW_ON_THREE = ON_THREE[0], [H for H in all_classes(3) if len(H) <= 3][::3]
ROWS = partial(matrix, 3, 4), samples(12, 3, 4)
WIDE = partial(matrix, 7, 5, 40), [H for H in samples(30, 7, 5) if len(H) >= 3][:10]
ABOVE_A_POINT = (
    partial(listed, 4, range(1, 16, 2)),
    [cex.ConceptClass.from_masks([2 * h + 1 for h in H.masks], 4) for H in all_classes(3) if len(H) <= 3],
)
HALVES = "any(2 * size(G) == size and ample(G) and ample(H - G | {X}) for G in subclasses(H))"

#: Each kind: a statement, a universe with classes to try, and words that one of its instances has.
KINDS = {
    "grown": ("no_clash(1)", FEW_ON_THREE, '"smaller","moves":[[['),
    "shrunk": ("any(min_degree(G) >= 1 and size(G) == 3 for G in subclasses(H))", ON_THREE, '"larger"'),
    "a name": ("positive_nctd >= 2", ON_THREE, '"smaller"'),
    "by hand": ("unlabeled_compression >= 2", ON_THREE, '"smaller"'),
    "alone": (
        "any(all(sum(w[x] for x in h) == 1/2 for h in H) or size == 3 for w in distributions(X))",
        ON_THREE,
        '"alone"',
    ),
    "values": (
        "any(any(all(sum(w[x] for x in h) == 1/2 for h in H if h <= A) for w in distributions(A))"
        " for A in {g | {0} for g in H})",
        ROWS,
        '"true"',
    ),
    "a subclass": (HALVES, ON_THREE, '"example":{'),
    "rows": (HALVES, ROWS, '"example":{'),
    "a map": (
        "any(all(f[h] in H and len(f[h] ^ h) == 1 for h in H) for f in maps(H, subsets(X)))",
        FEW_ON_THREE,
        '"example":[',
    ),
    "an order": (
        "any(all(len(g ^ h) == 1 for g in H for h in H if r[g] + 1 == r[h]) for r in orders(H))",
        FEW_ON_THREE,
        '"example":[',
    ),
    "a submatrix": ("threshold >= 3", WIDE, '"rows"'),
    "weights": ("des(3/5)", ABOVE_A_POINT, '"weights":[['),
    "chances": ("des(3/5)", ABOVE_A_POINT, '"chances":[[2,'),
}


@pytest.fixture(autouse=True)
def no_space_is_short(monkeypatch):
    monkeypatch.setattr(quantifiers, "SHORT", 0)


class Trial:
    """A formula in which a statement can be claimed true or false, of any class."""

    def __init__(self, kind):
        text, (universe, self.classes), _ = KINDS[kind]
        (U, self._fix), self.setting = universe(), solving.new_setting(plain)
        self.c, literal = U.c, literal_of(parsed(text, DEFINE), U, self.setting)
        self._switches = {claim: self.c.fresh() for claim in (True, False)}
        self.c.add([-self._switches[True], literal])
        self.c.add([-self._switches[False], -literal])
        self.confirmed = Confirmed(self.c, self.setting)

    def claiming(self, H, claim):
        return [*self._fix(H), self._switches[claim], -self._switches[not claim]]


@cache
def searched(kind):
    """The circuit once every class has been tried, and the lines of its instances."""
    trial, again = Trial(kind), Trial(kind).confirmed
    solver = Refining(trial.c)
    for H in trial.classes:
        for claim in (True, False):
            solver.solve(trial.claiming(H, claim), CONFLICTS)
    for literal, instance in trial.c.instances:
        again.add_found(literal, instance, certify)
    return trial.c, again.lines


def replayed(kind, lines):
    trial = Trial(kind)
    for line in lines:
        trial.confirmed.add_kept(line)
    return trial


@pytest.mark.parametrize("kind", KINDS)
def test_the_instances_alone_give_the_same_clauses(kind):
    c, lines = searched(kind)
    assert any(KINDS[kind][2] in line for line in lines)
    assert replayed(kind, lines).c.clauses == c.clauses


def mutated(record, rng):
    """With one part changed a little."""
    holder, key = record, rng.choice([key for key in record if key != "solved"])
    while isinstance(holder[key], list | dict) and holder[key] and rng.random() < 0.8:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    old = holder[key]
    if isinstance(old, list):
        options = [old[1:], old[:-1], [*old, rng.randrange(10)], []]
    elif isinstance(old, int):
        options = [old + 1, old - 1, old ^ 2, -old, 0]
    else:
        options = ["alone", "larger", "smaller", "1/7", "1/2", "2", None]
    holder[key] = rng.choice(options)
    return record


@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_instance_is_rejected_or_excludes_nothing_true(kind):
    rng, (_, lines), rejected = random.Random(0), searched(kind), 0
    text, (_, classes), words = KINDS[kind]
    wanted = truths(parsed(text, DEFINE), classes)
    places = [i for i, line in enumerate(lines) if words in line][:3]
    for _ in range(15):
        i = rng.choice(places)
        try:
            trial = replayed(kind, [*lines[:i], json.dumps(mutated(json.loads(lines[i]), rng))])
        except FalseInstance:
            rejected += 1
            continue
        sat = Sat(trial.c.clauses)
        assert all(sat.solve(trial.claiming(H, wanted[H])) for H in classes)
    assert rejected


@pytest.mark.parametrize(
    ("kind", "change", "fault"),
    [
        ("grown", lambda old: {"classes": [list(range(8))]}, "right on its class"),
        ("grown", lambda old: {"classes": [old["classes"][0], list(range(8))]}, "no image"),
        ("grown", lambda old: {"classes": [[8]]}, "not on the points"),
        ("grown", lambda old: {"classes": [[]]}, "empty class"),
        ("grown", lambda old: {"reach": "larger"}, "direction"),
        ("grown", lambda old: {"literal": -old["literal"]}, "no statement"),
        ("grown", lambda old: {"classes": None}, "malformed"),
        ("shrunk", lambda old: {"classes": [old["classes"][0][1:]]}, "right on its class"),
        ("shrunk", lambda old: {"reach": "smaller"}, "direction"),
        ("a name", lambda old: {"moves": [[[0, 1, 2], 1]]}, "may change the statement"),
        ("alone", lambda old: {"reach": "larger"}, "direction"),
        ("alone", lambda old: {"reach": "smaller"}, "direction"),
        ("alone", lambda old: {"literal": -old["literal"]}, "right on its class"),
        ("values", lambda old: {"literal": -old["literal"]}, "right at its values"),
        ("a subclass", lambda old: {"example": {"points": 3, "concepts": []}}, "range"),
        ("a subclass", lambda old: {"example": old["example"] | {"points": 4}}, "range"),
        ("a subclass", lambda old: {"example": {"points": 3, "concepts": list(range(8))}}, "range"),
        ("a map", lambda old: {"example": old["example"][1:]}, "range"),
        ("a map", lambda old: {"example": [[h, [5]] for h, _ in old["example"]]}, "range"),
        ("a map", lambda old: {"example": [[h, h] for h, _ in old["example"]]}, "does not make"),
        ("an order", lambda old: {"example": [[h, 7] for h, _ in old["example"]]}, "range"),
        ("a submatrix", lambda old: {"concepts": [0] * len(old["rows"])}, "false on its submatrix"),
        ("a submatrix", lambda old: {"rows": [0] * len(old["rows"])}, "rows"),
        ("a submatrix", lambda old: {"rows": old["rows"][1:]}, "rows"),
        ("a submatrix", lambda old: {"points": 8}, "points"),
        ("weights", lambda old: {"weights": [[1, 1], [2, 1]]}, "no distribution"),
        ("weights", lambda old: {"weights": [[1, 2], [2, -1]]}, "no distribution"),
        ("chances", lambda old: {"chances": old["chances"][1:]}, "no distribution"),
        ("chances", lambda old: {"chances": [[old["chances"][0][0], 1]]}, "not thin"),
    ],
)
def test_each_fault_is_named(kind, change, fault):
    _, lines = searched(kind)
    i = next(i for i, line in enumerate(lines) if KINDS[kind][2] in line)
    old = json.loads(lines[i])
    with pytest.raises(FalseInstance, match=fault):
        replayed(kind, [*lines[:i], json.dumps(old | change(old))])


def prove_here(text, n):
    """In this process, which planted faults reach."""
    problem = Problem(parsed(text), n, prove=True).renewed({})
    return complete.conquer(problem, 0, (), CONFLICTS, False)


def with_the_cube(U, masks, *_):
    return [frozenset(masks), frozenset(U.members)]


@pytest.mark.parametrize(
    ("where", "name", "fault"),
    [
        (judges.Judge, "grow", lambda judge, masks: set(range(8))),
        (refinement, "_copies", with_the_cube),
    ],
)
def test_a_fault_in_the_search_gives_no_proof(where, name, fault, monkeypatch):
    assert prove_here("nctd >= 2 and size <= 4", 3).closed
    monkeypatch.setattr(where, name, fault)
    with pytest.raises(InternalError, match="rejects a refinement instance"):
        prove_here("nctd >= 2 and size <= 4", 3)


def test_what_the_checker_cannot_decide_is_counted_as_given(monkeypatch):
    def past_a_limit(*_):
        raise Undecided("too large")

    assert prove_here("nctd >= 3", 4).record["refinement_clauses"] == 0
    monkeypatch.setattr(checker, "plain", past_a_limit)
    record = prove_here("nctd >= 3", 4).record
    assert record["refinement_clauses"] and not record["instances"]
    result = Result(
        "nctd >= 3", "none", none_on=[4], refutations=[{"claim": {"points": 4}, "cases": [[record]]}]
    )
    questions._note_proofs(result)
    assert result.proof is None and "Not marked as proved" in result.notes[0]


def test_the_clause_for_an_example_takes_no_value_from_the_quick_evaluator():
    _, lines = searched("a subclass")
    trial = Trial("a subclass")
    trial.setting.evaluator = None
    for line in lines:
        trial.confirmed.add_kept(line)
    assert trial.c.lemmas > len(lines)


def test_cubes_that_were_refined_apart_and_together_are_verified():
    result = Result("nctd >= 2 and vc <= 1")
    about = {"query": result.digest, "points": 4}
    problem = Problem(parsed(result.query), 4, prove=True, keep_proofs=True)
    one, other = problem.renewed(about), problem.renewed(about)
    a, b = complete.workspace(one).formula(0).unknowns[3:5]
    pieces = [(one, (-a, -b)), (one, (a,)), (other, (-a, b))]
    outcomes = [complete.conquer(worker, 0, cube, CONFLICTS, False) for worker, cube in pieces]
    assert len({outcome.record["instances"] for outcome in outcomes}) > 1
    files = {outcome.record["cnf"]: outcome.files for outcome in outcomes}

    def opened(digest, extension):
        return io.BytesIO(files[digest][extension == "lrat"])

    record = {"cases": [[outcome.record for outcome in outcomes]]}
    assert recheck.replay(result, No(4), record, opened) == 0


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda old: old | {"classes": [list(range(16))]}, "rejects a refinement instance"),
        (lambda old: old | {"classes": old["classes"][:1]}, "not the formula of the query"),
        (lambda old: old | {"solved": {key: {"model": []} for key in old["solved"]}}, "certificate"),
        (lambda old: "__import__('os')", "malformed"),
    ],
)
def test_an_edited_instance_fails(change, why, tmp_path):
    path = proved(tmp_path, "labeled_compression >= 2 and vc <= 1", 4)
    forge(path, rewrite=lambda line: json.dumps(change(json.loads(line))))
    assert verdict(path).outcome == "failed" and why in verdict(path).why
    edit(path, versions={"cexsearch": "0.0.1"})
    assert verdict(path).outcome == "unchecked"


def test_instances_are_verified_with_no_solver(tmp_path):
    path = proved(tmp_path, "labeled_compression > vc", 4)
    assert not any("refinement" in line for line in json.loads(path.read_text())["rests_on"])
    assert any('"model"' in file.read_text() for file in path.with_suffix(".proofs").glob("*.cnf"))
    script = "import sys; sys.modules.update(pysat=None, z3=None, numpy=None); import cexsearch.__main__"
    done = subprocess.run([sys.executable, "-c", script, "verify", path], capture_output=True, text=True)
    assert "1 verified" in done.stdout
