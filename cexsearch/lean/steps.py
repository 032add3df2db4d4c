"""The theorems of a proof, each a claim about known values, and the time that Lean may spend on them."""

from collections.abc import Callable
from math import ceil
from typing import Any

from cexsearch.language.types import Type
from cexsearch.lean.costs import KERNEL_SPEED, NATIVE_SPEED, TURN
from cexsearch.lean.definitions import constant
from cexsearch.lean.terms import ATOM, Term, literal
from cexsearch.lean.words import wrapped
from cexsearch.model.errors import InputError, Undecided

#: Seconds for the whole file. The kernel is given up first, and then the export.
KERNEL_SECONDS, ALL_SECONDS = 90, 240
#: The most steps of one evaluation by the kernel. It keeps all that it computes, some 100 MB for each second.
KERNEL_STEPS = 6 * KERNEL_SPEED
#: What Lean spends on a theorem, whatever it says.
SECONDS_TO_STATE = 0.05
#: A value with a longer text gets a name.
MAX_UNNAMED = 30

BY_KERNEL = "by decide +kernel"
BY_COMPILER = "by native_decide"


class TooLong(Exception):
    """This way of proving would take Lean too long."""


class Steps:
    def __init__(self, witness: Term) -> None:
        """`witness` is the text of the class that has that name."""
        self._witness = witness
        self._names: dict[Term, str] = {}
        self._theorems: list[str] = []
        #: The name of the theorem for each claim.
        self.proved: dict[str, str] = {}
        self.seconds, self.limit = 0.0, float(KERNEL_SECONDS)

    def spend(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > self.limit:
            raise TooLong

    def attempt(self, way: Callable[[], str], seconds: float) -> str | None:
        """The proof that this way gives within so many seconds. If there is none, nothing is left of it."""
        texts, proved, spent, limit = len(self._theorems), dict(self.proved), self.seconds, self.limit
        self.limit = min(limit, spent + seconds)
        try:
            return way()
        except (TooLong, InputError, Undecided):  # the last two: a value is past the checker's limits
            self._theorems[texts:], self.proved, self.seconds = [], proved, spent
            return None
        finally:
            self.limit = limit

    def theorem(self, claim: str, proof: str) -> str:
        """Its name."""
        if claim not in self.proved:
            self.spend(SECONDS_TO_STATE)
            self.proved[claim] = name = f"step{len(self.proved) + 1}"
            text = f"{wrapped(f'theorem {name} : {claim} :=')}\n  {proof}"
            if BY_COMPILER in proof:
                text = f"-- Too long for the kernel, so this step trusts Lean's compiler.\n{text}"
            self._theorems.append(text)
        return self.proved[claim]

    def by_kernel(self, steps: float) -> str:
        if steps > KERNEL_STEPS:
            raise TooLong
        self.spend(steps / KERNEL_SPEED)
        return BY_KERNEL

    def by_compiler(self, steps: float) -> str:
        self.spend(steps / NATIVE_SPEED)
        return BY_COMPILER

    def by_hands(self, name: str, over: Term, claim: str, steps: float, count: float, listing: float) -> str:
        """A proof of `∀ name ∈ over, claim` by the kernel, a part at a time. `steps` are those of the whole, and
        `listing` those that it takes to list the `count` members."""
        if steps <= KERNEL_STEPS:
            return self.by_kernel(steps)
        dealing = listing + 2 * TURN * count
        if dealing > KERNEL_STEPS / 2 or steps > min(count * KERNEL_STEPS / 2, self.limit * KERNEL_SPEED):
            raise TooLong
        n = ceil(steps / (KERNEL_STEPS - dealing))
        hands = [
            self.theorem(
                f"∀ {name} ∈ hand {over.within(ATOM)} {n} {i}, {claim}", self.by_kernel(steps / n + dealing)
            )
            for i in range(n)
        ]
        every_hand = f"forall_of_cases (S := List.range {n}) {list(range(n))} (by decide) {all_of(hands)}"
        return f"forall_of_hands (S := {over.text}) {n - 1} ({every_hand})"

    def named(self, value: Any, kind: Type) -> Term:
        written = literal(value, kind)
        if len(written.text) <= MAX_UNNAMED:
            return written
        return Term("witness", kind) if written == self._witness else self.define(written)

    def define(self, value: Term) -> Term:
        """A name for it, which stays even if the attempt that asked for it fails."""
        name = self._names.setdefault(value, f"chosen{len(self._names) + 1}")
        return Term(name, value.kind)

    @property
    def texts(self) -> list[str]:
        """The `def`s and theorems, each after those that it uses."""
        return [*(constant(name, value) for value, name in self._names.items()), *self._theorems]


def all_of(proofs: list[str]) -> str:
    """The last argument of `forall_of_cases`."""
    return f"⟨{', '.join([*proofs, 'trivial'])}⟩" if proofs else "trivial"
