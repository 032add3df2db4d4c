"""One search of a question file, and what an earlier result means for it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cexsearch.api.questions import Question
from cexsearch.batch import sweeps
from cexsearch.language.needs import with_objective
from cexsearch.language.tree import Node
from cexsearch.model.comparing import is_only_a_witness, written_by_this_code
from cexsearch.model.results import Result

LABELS = ("name", "sweep", "description", "expect", "expect_value", "compare")


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]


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
        return with_objective(query, goals[0] if goals else None)

    @cached_property
    def fingerprint(self) -> str:
        """Stands for what is asked, and not for how or for how long it is searched."""
        q = self.question
        grammar = q.grammar.stated if q.open_ended or not q.counts else None
        asked = [q.blank().digest, q.counts, q.open_ended, q.objective and q.objective[:2], grammar]
        return digest(asked)

    @property
    def settings(self) -> dict[str, Any]:
        question = self.question
        settings = {"group": question.group, "proof": question.proof, "keep_proofs": self.keeps_proofs}
        if question.starts:
            return settings | {"start": digest([H.to_json() for H in question.starts])}
        return settings

    def stamp(self, result: Result) -> None:
        """Mark a new result as this search's."""
        result.extra = self.labels | {"fingerprint": self.fingerprint, "settings": self.settings}
        last_leg = round(result.seconds - result.earlier_seconds, 3)
        if not result.settled and result.timeout and last_leg >= round(result.timeout, 3):
            result.extra["too_short"] = result.timeout

    def relabel(self, result: Result) -> bool:
        """Bring an earlier result's labels up to date, and say whether any changed."""
        before = result.extra
        result.extra = self.labels | {key: value for key, value in before.items() if key not in LABELS}
        return result.extra != before

    def is_about(self, result: Result) -> bool:
        searched = result.scope.get("grammar")
        if searched is not None and not result.witness and searched != vars(self.question.grammar):
            return False  # a `none` among fewer families says less
        return (
            result.extra.get("fingerprint") == self.fingerprint
            and result.digest == self.question.blank().digest
        )

    def is_answered_by(self, old: Result) -> bool:
        """Whether searching again would add nothing to an earlier result, given that its witness is true."""
        was, now, timeout = old.extra.get("settings"), self.settings, self.question.timeout
        if not (self.is_about(old) and isinstance(was, dict)):
            return False
        if self.question.assumptions:  # a Python predicate may have changed since
            return False
        if not (written_by_this_code(old) or is_only_a_witness(old)):
            return False
        if (old.seed, was.get("group")) != (self.question.seed, now["group"]):
            return False
        if not old.settled:
            tried = old.extra.get("too_short")
            return was == now and isinstance(tried, int | float) and timeout is not None and timeout <= tried
        return all(was.get(key) or not now[key] for key in ("proof", "keep_proofs"))
