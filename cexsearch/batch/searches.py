"""One search of a question file, and what an earlier result means for it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cexsearch.api.questions import Question
from cexsearch.batch import sweeps
from cexsearch.model.findings import Number
from cexsearch.model.query import Node, statement
from cexsearch.model.results import Result

LABELS = ("name", "sweep", "description", "expect", "expect_value")


@dataclass
class Search:
    file: str
    question: Question
    keeps_proofs: bool
    #: What the file says about it that has no bearing on the answer: see `LABELS`.
    labels: dict[str, Any]

    @property
    def label(self) -> str:
        return sweeps.label(self.labels["name"], self.labels["sweep"])

    @property
    def whole(self) -> Node:
        """The query, with the objective in it."""
        query, *goals = self.question.nodes
        return statement("and", query, statement("==", goals[0], goals[0])) if goals else query

    @cached_property
    def fingerprint(self) -> str:
        """Stands for what is asked, and not for how or for how long it is searched."""
        q = self.question
        grammar = vars(q.grammar) if q.open_ended or not q.counts else None
        asked = [q.blank().digest, q.counts, q.open_ended, q.objective and q.objective[:2], grammar]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:32]

    @property
    def settings(self) -> dict[str, Any]:
        return {"group": self.question.group, "proof": self.question.proof, "keep_proofs": self.keeps_proofs}

    def stamp(self, result: Result) -> None:
        """Mark a new result as this search's."""
        ran_out = not result.settled and result.timeout and result.seconds >= round(result.timeout, 3)
        marks = {"fingerprint": self.fingerprint, "settings": self.settings}
        result.extra = self.labels | marks | ({"too_short": result.timeout} if ran_out else {})

    def relabel(self, result: Result) -> bool:
        """Bring an earlier result's labels up to date, and say whether any changed."""
        before = result.extra
        result.extra = self.labels | {key: value for key, value in before.items() if key not in LABELS}
        return result.extra != before

    def is_about(self, result: Result) -> bool:
        return (
            result.extra.get("fingerprint") == self.fingerprint
            and result.digest == self.question.blank().digest
        )

    def is_answered_by(self, old: Result) -> bool:
        """Whether searching again would add nothing to an earlier result."""
        was, now, timeout = old.extra.get("settings"), self.settings, self.question.timeout
        if not (self.is_about(old) and isinstance(was, dict)):
            return False
        if (old.seed, was.get("group")) != (self.question.seed, now["group"]):
            return False
        if not old.settled:
            tried = old.extra.get("too_short")
            return was == now and isinstance(tried, int | float) and timeout is not None and timeout <= tried
        return all(was.get(key) or not now[key] for key in ("proof", "keep_proofs"))


def worth(result: Result) -> tuple[bool, bool, Number, int, Any]:
    """Of two results of one search, the greater says more."""
    goal = result.objective
    value = (goal.value if goal.sense == "maximize" else -goal.value) if goal else 0
    atoms = result.scope.get("atoms_searched")
    return (
        result.settled,
        bool(result.witness),
        value,
        len(result.none_on),
        atoms if isinstance(atoms, int) else 0,
    )
