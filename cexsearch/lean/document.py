"""The Lean file of a result."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.check.claims import context_of
from cexsearch.check.evaluate import environment
from cexsearch.language.context import Context
from cexsearch.language.costs import check_class
from cexsearch.language.parse import parse
from cexsearch.language.source import Source
from cexsearch.language.types import CLASS
from cexsearch.lean.definitions import Definitions, constant
from cexsearch.lean.printing import statement
from cexsearch.lean.proving import Prover, Site, Unproved
from cexsearch.lean.reading import read
from cexsearch.lean.steps import BY_COMPILER, Steps
from cexsearch.lean.terms import Unstatable, literal
from cexsearch.lean.words import comment, wrapped
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.results import Result
from cexsearch.solve.sat import certify
from cexsearch.workers.caller import ask

OPTIONS = """\
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option linter.unusedSectionVars false
set_option maxRecDepth 1000000
set_option maxHeartbeats 0
set_option synthInstance.maxHeartbeats 0
set_option synthInstance.maxSize 100000
set_option exponentiation.threshold 100000
set_option Elab.async false  -- one theorem at a time, which saves memory

namespace Cexsearch"""
#: Only in our own fixed text may a type variable go undeclared.
HEADINGS = (
    "/-! ## 1. Finite sets, classes and numbers -/\nset_option autoImplicit true",
    "/-! ## 2. The definitions that the query uses -/\nset_option autoImplicit false",
    "/-! ## 3. The query and the witness -/",
    "/-! ## 4. The proof, which Lean checks and a reader may skip -/\nset_option autoImplicit true",
    "/-! ## 5. The theorem -/",
)
GUIDE = (
    "Written by cexsearch for Lean 4.33, with no Mathlib. Parts 1 to 3 say what the theorem at the end means."
)
KERNEL_ALONE = "Lean's kernel checks every step."
WITH_COMPILER = (
    "Some steps are too long for Lean's kernel and use `native_decide`, so they also trust Lean's compiler."
    " Each is marked."
)
DECLARED = re.compile(
    r"^(?:noncomputable )?(?:def|abbrev|theorem|class|structure|inductive|macro\S*) \"?([\w']+)", re.M
)
CONDITION = "-- with: "


class Export(NamedTuple):
    text: str
    #: What a user should know before citing it.
    remarks: list[str]
    #: How long Lean is expected to evaluate.
    seconds: float


def witness_of(result: Result) -> ConceptClass:
    if not result.witness:
        raise InputError(
            f"the Lean export states that a witness satisfies its query, and this result is `{result.status}`"
        )
    if not isinstance(result.witness, ConceptClass):
        raise Unstatable("a class of words" if hasattr(result.witness, "words") else "an infinite class")
    return result.witness


def export(result: Result) -> Export:
    document = Document(witness_of(result), context_of(result), result.solved)
    try:
        document.add("query", "witness_satisfies_query", result.query)
    except RecursionError:
        raise Unstatable("a query that is so long, or nested so deeply") from None
    if (goal := result.objective) and goal.expression:
        try:
            number = (
                goal.expression if goal.expression.isidentifier() else f"({Source(goal.expression).line})"
            )
            document.add("objective", "witness_reaches_objective", f"{number} == {goal.value}")
        except (Unstatable, Unproved) as error:
            document.remarks.append(f"The value of the objective is left out: {error}.")
    numbers = [
        f"{name} = {value}" for name, value in result.params.items() if not isinstance(value, ConceptClass)
    ]
    return document.finished(", with ".join([f"A witness for: {result.query}", *numbers]))


class Document:
    """Theorems about one class."""

    def __init__(self, H: ConceptClass, context: Context, solved: dict[str, Any]) -> None:
        """`solved` holds the models and proofs that were saved for the checker."""
        self.H, self.context = H, context
        self.remarks: list[str] = []
        self._checker = Checker(Certificates(solved, certify), ask)
        self._definitions, self._steps = Definitions(context), Steps(literal(H, CLASS))
        self._prover = Prover(self._definitions, self._checker, self._steps)
        self._statements: list[str] = []
        self._theorems: list[str] = []

    def add(self, name: str, theorem: str, text: str) -> None:
        """Define the text as a property with this name, and prove it of the class."""
        claim = read(text, self.context)
        said = statement(claim, self._definitions.scope("H")).text
        check_class(exact := parse(text, self.context), self.H)
        if not self._checker.value(exact, self.H):
            raise InputError(f"the witness of this result does not satisfy `{text}`")
        proof = self._prover.prove(claim, Site(self._definitions.scope("witness"), environment(self.H)))
        self._statements.append(f"{comment(text)}\ndef {name} (H : Class) : Prop :=\n{wrapped(said, 2)}")
        self._theorems.append(f"theorem {theorem} : {name} witness :=\n  by rewrite [{name}]; exact {proof}")

    def finished(self, title: str) -> Export:
        statements = [*self._statements, constant("witness", literal(self.H, CLASS))]
        proof = [*_blocks("lemmas.lean"), *self._steps.texts]
        parts = _needed(
            [[*_blocks("vocabulary.lean")], self._definitions.texts, statements, proof, self._theorems]
        )
        is_compiled = any(BY_COMPILER in block for block in parts[3])
        remarks = [*self.remarks, WITH_COMPILER] if is_compiled else self.remarks
        about = [title, "", GUIDE, *remarks]
        blocks = [comment("\n".join(about if is_compiled else [*about, KERNEL_ALONE])), OPTIONS]
        for heading, part in zip(HEADINGS, parts, strict=True):
            blocks += [heading, *part]
        return Export("\n\n".join([*blocks, "end Cexsearch\n"]), remarks, self._steps.seconds)


@cache
def _blocks(name: str) -> tuple[str, ...]:
    """Those of a Lean file of this package, where two empty lines end a block."""
    return tuple(files("cexsearch.lean").joinpath(name).read_text(encoding="utf-8").strip().split("\n\n\n"))


def _words(block: str) -> set[str]:
    code = re.sub(r"^--.*$|^/--(?s:.*?)-/", "", block, flags=re.M)
    return set(re.findall(r"(?<![.\w])[\w']+|∆", code))


def _needed(parts: list[list[str]]) -> list[list[str]]:
    """The blocks that the last part leads to. A block is needed if it declares a word in use or, where it starts with
    CONDITION, if all the words after that are in use."""
    waiting = {block: set(DECLARED.findall(block)) for part in parts for block in part}
    used, new = set[str](), parts[-1]
    while new:
        for block in new:
            used |= _words(block)
            del waiting[block]
        new = [block for block, declared in waiting.items() if _is_called_for(block, declared, used)]
    return [[_without_condition(block) for block in part if block not in waiting] for part in parts]


def _is_called_for(block: str, declared: set[str], used: set[str]) -> bool:
    if block in _conditional():
        return used.issuperset(block.partition("\n")[0].removeprefix(CONDITION).split())
    return not used.isdisjoint(declared)


def _without_condition(block: str) -> str:
    return block.partition("\n")[2] if block in _conditional() else block


@cache
def _conditional() -> set[str]:
    return {
        block
        for name in ("vocabulary.lean", "lemmas.lean")
        for block in _blocks(name)
        if block.startswith(CONDITION)
    }
