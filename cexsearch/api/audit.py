"""The checking of one result: what is confirmed, what is false, and what is left open."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import cexsearch
from cexsearch.api import every_size, options
from cexsearch.api.names import Names
from cexsearch.check.claims import No, Refuted, check_consistent, noes
from cexsearch.check.instances import FalseInstance
from cexsearch.check.results import MALFORMED, check_witness
from cexsearch.files.results import open_proof
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.release import code_digest
from cexsearch.model.results import Result
from cexsearch.model.structure import structure_of
from cexsearch.search import tasks
from cexsearch.show.text import on_points, summary
from cexsearch.workers.caller import ask

if TYPE_CHECKING:
    from cexsearch.workers.crew import Crew

NO_PROOF = "there is no kept proof"


class Verdict(NamedTuple):
    #: "verified" only if all that the result claims was checked.
    outcome: Literal["verified", "failed", "unchecked"]
    why: str


@dataclass
class Means:
    """What the checks of one call share."""

    names: Names
    timeout: float | None
    tick: Callable[[], None]
    #: Why some check was given up, if one was.
    cause: str | None = None

    def __post_init__(self) -> None:
        self._started = time.monotonic()

    @contextmanager
    def crew(self) -> Iterator["Crew"]:
        """Workers for one check, with the time that is left. Raises `Undecided` if they do not finish."""
        from cexsearch.workers.crew import Crew, TimeUp

        left = None if self.timeout is None else self._started + self.timeout - time.monotonic()
        try:
            with Crew(None, left, self.names.answer, self.tick) as crew:
                crew.check_time()
                yield crew
        except Undecided as why:
            self.cause = f"the timeout of {self.timeout:g} s ran out" if isinstance(why, TimeUp) else str(why)
            raise Undecided(self.cause) from None


class Audit:
    def __init__(self, result: Result, folder: Path | None, means: Means) -> None:
        """`folder` holds the result's file, if it came from one."""
        self.result, self._folder, self._means = result, folder, means
        self._fault: str | None = None
        self._confirmed: list[str] = []
        self._gaps: list[str] = []
        #: Each "no" that is not confirmed, with the reason. None stands for the one about infinite classes.
        self._open: dict[No | None, str] = {}

    def verdict(self) -> Verdict:
        if self._fault is not None:
            return Verdict("failed", self._fault)
        gaps = list(self._gaps)
        for reason in dict.fromkeys(self._open.values()):
            left = [no for no in self._open if self._open[no] == reason]
            gaps.append(f"for {self._in_words(left)}, {reason}")
        return Verdict("unchecked" if gaps else "verified", "; ".join([*self._confirmed, *gaps]))

    def check_evidence(self) -> None:
        """Check all that needs no search."""
        result = self.result
        with self._judging():
            self._means.names.context.kind = result.kind  # for its Python predicates
            check_consistent(result)
            if result.none_on:
                options.point_counts(result.none_on)
            proofs = self._proof_folder()
            if missing := sorted(set(result.assumptions) - set(self._means.names.functions)):
                self._gaps.append(f"the Python predicate `{missing[0]}` was not supplied again")
                return
            self._open = dict.fromkeys(noes(result), NO_PROOF)
            if result.witness:
                self._check_witness()
            elif result.status == "unknown":
                self._gaps.append("the search was not finished")
            elif "families" in result.scope:
                self._open[None] = NO_PROOF
            elif not result.none_on:
                self._gaps.append("it says `none`, but not where")
            if result.every_size or result.structure:
                self._check_derived()
            if not result.assumptions:  # what a predicate said cannot be replayed
                self._check_proofs(proofs)
            if result.proof_folder and not self._folder:
                for no in set(noes(result)).intersection(self._open):
                    self._open[no] = "the proofs are beside the result's file, so verify that"

    def search_again(self) -> None:
        """Run the search behind each "no" that is still open."""
        if self._fault is not None or not self._open:
            return
        from cexsearch.search import recheck

        agreed = []
        self._means.names.context.kind = self.result.kind
        with self._judging():
            for no in list(self._open):
                try:
                    with self._means.crew() as crew:
                        if no is None:
                            again = recheck.search_families_again(self.result, crew)
                        else:
                            again = recheck.search_again(self.result, no, crew)
                except Undecided as why:
                    self._open[no] = f"a new search did not finish: {why}"
                    continue
                if again.witness:
                    raise Refuted(
                        f"a new search refutes {self._in_words([no])}: it finds {summary(again.witness)}"
                    )
                del self._open[no]
                agreed.append(no)
        if agreed:
            self._confirmed.append(f"a new search confirms {self._in_words(agreed)}")

    @contextmanager
    def _judging(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._fault = str(error)
        except MALFORMED as error:
            self._fault = f"the result is malformed: {error}"

    def _check_witness(self) -> None:
        if self._means.timeout is None:
            self._gaps += check_witness(self.result, self._means.names.answer)
        else:
            try:
                with self._means.crew() as crew:  # only a worker can be stopped
                    self._gaps += crew.call(check_witness, self.result, ask)
            except Undecided as why:
                self._gaps.append(f"the witness was not checked: {why}")
                return
        self._confirmed.append("the witness satisfies the query")

    def _check_derived(self) -> None:
        """The step to every size, and the witness's structure, are worked out again."""
        result, fault = self.result, None
        if result.structure and result.structure != structure_of(result.witness):
            fault = "the structure is not the one that is found for the witness"
        elif result.every_size:
            try:
                with self._means.crew() as crew:
                    fault = every_size.fault_in(result, crew)
            except Undecided as why:
                self._gaps.append(f"the step to every size was not checked: {why}")
                return
            if not fault:
                self._confirmed.append("the bound on a smallest witness is derived again")
        if fault and not _from_other_code(result):
            raise Refuted(fault)
        if fault:
            self._gaps.append(f"other code wrote it, and here {fault}")

    def _proof_folder(self) -> Path | None:
        if not self._folder or not self.result.proof_folder:
            return None
        proofs = self._folder / Path(self.result.proof_folder).name
        if not os.path.isdir(proofs):
            raise Refuted(f"its proofs are gone: there is no folder {proofs}")
        return proofs

    def _check_proofs(self, proofs: Path | None) -> None:
        """With no folder of proofs, only the linear certificates can be checked. The result itself holds those."""
        replayed = []
        for no in noes(self.result):
            records = [record for record in self.result.refutations if record["claim"] == no.to_json()]
            if not (proofs or any("linear" in record for record in records)):
                continue
            if not records:
                if self.result.proof == "checked":
                    raise Refuted(f"it is marked as proved, but has no proof of {self._in_words([no])}")
            elif reason := self._doubt(no, records[0], proofs):
                self._open[no] = reason
            else:
                del self._open[no]
                replayed.append(no)
        if replayed and self._open:
            self._confirmed.append(f"the proofs of {self._in_words(replayed)} replay")
        elif replayed:
            self._confirmed.append("its proofs replay")

    def _doubt(self, no: No, record: Any, proofs: Path | None) -> str | None:
        """Why a kept proof does not settle a "no", if it does not."""
        opened = partial(
            open_proof, (proofs or Path()).absolute()
        )  # a worker stays in the folder that it started in
        try:
            with self._means.crew() as crew:
                given = crew.call(tasks.recheck.replay, self.result, no, record, opened)
        except Undecided as why:
            return f"the proof was not replayed: {why}"
        except FalseInstance as fault:
            if not _from_other_code(self.result):
                raise Refuted(f"for {self._in_words([no])}, {fault}") from None
            given = None  # there its literal may have stood for another statement
        if given is None and "linear" in record:
            if _from_other_code(self.result):
                return "other code wrote the linear certificate, which does not fit the query's formula here"
            raise Refuted(f"the linear certificate for {self._in_words([no])} is false")
        if given is None and _from_other_code(self.result):
            return (
                "the proof replays, but other code wrote its formula, which cannot be rebuilt from the query"
            )
        if given is None:
            raise Refuted(f"the kept formula for {self._in_words([no])} is not the formula of the query")
        if given:
            return "the proof replays, but takes refinement clauses as given"
        return None

    def _in_words(self, claims: Sequence[No | None]) -> str:
        parts = []
        if counts := [no.points for no in claims if no and not no.beyond]:
            parts.append(f"`none` {on_points(counts)}")
        if any(no and no.beyond for no in claims):
            parts.append("the optimum" if (goal := self.result.objective) and goal.optimal else "the bound")
        if None in claims:
            parts.append("`none` among infinite classes")
        return " and ".join(parts)


def _from_other_code(result: Result) -> bool:
    writer = result.versions.get("cexsearch"), result.versions.get("code")
    return bool(result.versions) and writer != (cexsearch.__version__, code_digest())
