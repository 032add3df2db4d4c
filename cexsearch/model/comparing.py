"""Which of two results says more, and whether a saved one can be taken at its word."""

import hashlib
import json
from typing import NamedTuple

from cexsearch.model.findings import INFINITE, Number
from cexsearch.model.release import code_digest
from cexsearch.model.results import Result
from cexsearch.model.words import FiniteClass

#: The keys that a checksum covers, besides the meaning of the query.
ANSWER = ("status", "witness", "none_on", "every_size", "objective", "scope", "proof", "refutations")


def checksum(result: Result) -> str:
    """Of the answer, and of the code that is running. It shows an edit, and is no guard against a forger."""
    saved = result.to_json()
    signed = [code_digest(), result.digest, *(saved[key] for key in ANSWER)]
    return hashlib.sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()[:16]


def written_by_this_code(result: Result) -> bool:
    """Only then do its noes count, as other code may have had a bug that is mended by now."""
    return result.versions.get("code") == code_digest() and result.checksum == checksum(result)


def is_only_a_witness(result: Result) -> bool:
    """Whether the checker can confirm all that the result says."""
    return bool(result.witness) and not (result.none_on or result.objective or _atoms(result))


def _has_the_grammar(new: Result, old: Result) -> bool:
    """A result that names no `guards` or `concepts` searched none, so any number of them takes in its families."""
    wide, narrow = (result.scope.get("grammar") or {} for result in (new, old))
    if not (isinstance(wide, dict) and isinstance(narrow, dict)):
        return False
    return bool(wide.items() >= narrow.items() and wide.get("sketch") == narrow.get("sketch"))


def covers(new: Result, old: Result) -> bool:
    """Whether `new` says all that `old` does."""
    if (new.digest, new.assumptions) != (old.digest, old.assumptions):
        return False
    if not set(old.none_on) <= set(new.none_on) or old.every_size > new.every_size:
        return False
    if _atoms(old) and (not _has_the_grammar(new, old) or _atoms(new) < _atoms(old)):
        return False
    if (old.refutations and not new.refutations) or (old.proof_folder and not new.proof_folder):
        return False
    return not old.witness or _covers_witness(new, old)


def _covers_witness(new: Result, old: Result) -> bool:
    if not (isinstance(new.witness, FiniteClass) and isinstance(old.witness, FiniteClass)):
        return new.witness == old.witness
    if new.witness.points != old.witness.points:
        return False
    if not old.objective:
        return _has_the_witness(new, old) or len(new.witness) < len(old.witness)
    if not new.objective or _goal(new) != _goal(old):
        return False
    if old.objective.optimal and not new.objective.optimal:
        return False
    if _bound(new) > _bound(old):
        return False
    if _gain(new) == _gain(old):
        return _has_the_witness(new, old)
    return _gain(new) > _gain(old) and not old.objective.optimal


def _has_the_witness(new: Result, old: Result) -> bool:
    """A search ends by renaming its witness, which it may have saved before."""
    if new.witness == old.witness or (new.date, new.seed) != (old.date, old.seed):
        return new.witness == old.witness
    from cexsearch.model.structure import are_alike

    return are_alike(new.witness, old.witness)


class Rank(NamedTuple):
    """How far a result has come with its question. The first field matters most."""

    has_witness: bool
    #: Minus the points of a finite witness, and minus the bound on the gain.
    few_points: int
    gain: Number
    settled: bool
    low_bound: Number | float
    counts_refuted: int
    atoms: int
    proved: bool
    proofs_kept: bool


def _rank(result: Result) -> Rank:
    return Rank(
        has_witness=bool(result.witness),
        few_points=-result.witness.points if isinstance(result.witness, FiniteClass) else 0,
        gain=_gain(result),
        settled=result.settled,
        low_bound=-_bound(result),
        counts_refuted=len(result.none_on),
        atoms=_atoms(result),
        proved=bool(result.refutations),
        proofs_kept=bool(result.proof_folder),
    )


def outranks(old: Result, new: Result) -> bool:
    """Whether `old` is the better answer to the question of `new`."""
    if not _same_question(old, new):
        return False
    was, now = _rank(old), _rank(new)
    if not new.settled:
        return was > now
    # Only its proofs can put a result ahead of a settled one. Any other difference is a contradiction.
    agree = was._replace(proved=now.proved, proofs_kept=now.proofs_kept) == now
    return agree and was > now and written_by_this_code(old)


def _same_question(a: Result, b: Result) -> bool:
    """A result names its objective only once it has a witness, and its grammar once it has come to families."""
    if a.digest != b.digest or a.scope.get("points") != b.scope.get("points"):
        return False
    if a.witness and b.witness and _goal(a) != _goal(b):
        return False
    if "grammar" in a.scope and "grammar" in b.scope:
        return bool(a.scope["grammar"] == b.scope["grammar"])
    return True


def _goal(result: Result) -> tuple[str, str] | None:
    return (result.objective.sense, result.objective.expression) if result.objective else None


def _gain(result: Result) -> Number:
    """The value of the objective, signed so that more is better."""
    if not result.objective:
        return 0
    return result.objective.value if result.objective.sense == "maximize" else -result.objective.value


def _bound(result: Result) -> Number | float:
    """On the gain."""
    if not result.objective or result.objective.bound is None:
        return INFINITE
    return result.objective.bound if result.objective.sense == "maximize" else -result.objective.bound


def _atoms(result: Result) -> int:
    atoms = result.scope.get("atoms_searched")
    return atoms if isinstance(atoms, int) else 0
