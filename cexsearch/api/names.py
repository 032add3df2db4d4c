"""The user's own names: definitions, parameters, loaded files and Python predicates."""

import math
import os
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from cexsearch.definitions.operators import flip
from cexsearch.language.context import Context
from cexsearch.language.source import Source
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.query import Node, Predicate

Function = Callable[[ConceptClass], Any]
Definitions = Mapping[str, str | Function]

SPOT_CHECKS = 40


@dataclass(frozen=True)
class Declared:
    function: Function
    renaming: bool
    flips: bool
    trend: int

    def __call__(self, H: ConceptClass) -> Any:
        return self.function(H)


def predicate(
    function: Function | None = None,
    *,
    renaming: bool = False,
    flips: bool = False,
    subclasses: bool = False,
    superclasses: bool = False,
) -> Any:
    """Declare a Python function's invariances, so that it is searched faster. Also works as a decorator.

    `renaming`: renaming the points does not change it. `flips`: nor does flipping one. `subclasses`: it stays
    true when concepts are removed. `superclasses`: the same when they are added.
    A wrong declaration can give a false `none`, so they are spot-checked, and recorded in the result.
    """
    if subclasses and superclasses:
        raise InputError(
            "a predicate that survives both removing and adding concepts is constant; declare one"
        )

    def declare(function: Function) -> Declared:
        return Declared(function, renaming or flips, flips, superclasses - subclasses)

    return declare(function) if function else declare


class Names:
    def __init__(
        self,
        define: Definitions | None,
        params: Mapping[str, Any] | None,
        folder: str | os.PathLike[str] = "",
    ) -> None:
        """`load` looks for its files in `folder`."""
        for option, value in (("define", define), ("params", params)):
            if not isinstance(value, Mapping | None):
                raise InputError(f"{option} must be a dict from names to their meanings, not {value!r}")
        self.folder, self.files = folder, dict[str, ConceptClass | Family]()
        self.texts: dict[str, str] = {}
        self.functions: dict[str, Declared] = {}
        for name, meaning in (define or {}).items():
            if callable(meaning):
                self.functions[name] = meaning if isinstance(meaning, Declared) else predicate(meaning)
            else:
                self.texts[name] = Source(meaning).line
        declared = {name: Predicate(name, f.renaming, f.flips, f.trend) for name, f in self.functions.items()}
        self.context = Context({**self.texts, **declared}, params or {}, self._read)

    def _read(self, path: str) -> ConceptClass | Family:
        from cexsearch.files.classes import load

        if path not in self.files:
            self.files[path] = load(os.path.join(self.folder, os.path.expanduser(path)))
        return self.files[path]

    def answer(self, name: str, H: ConceptClass) -> Any:
        """A predicate's value, as a truth or an exact number."""
        value = self.functions[name](H)
        if isinstance(value, bool) or not isinstance(value, Real):
            return bool(value)
        if not isinstance(value, Rational) and not math.isfinite(value):
            raise InputError(f"`{name}` gave {value} for {H}; it must give a truth or a finite number")
        return int(value) if isinstance(value, Integral) else Fraction(str(value))

    def assumptions(self, nodes: list[Node], counts: list[int]) -> dict[str, list[str]]:
        """What is declared of each predicate in use, after a spot check on these numbers of points."""
        assumed = {}
        for node in dict.fromkeys(part for root in nodes for part in root.walk() if part.op == "python"):
            f = self.functions[name := node.value.name]
            declared = {
                "renaming": f.renaming,
                "flips": f.flips,
                "subclasses": f.trend < 0,
                "superclasses": f.trend > 0,
            }
            assumed[name] = [invariance for invariance, holds in declared.items() if holds]
            rng = random.Random(0)
            for invariance in assumed[name] * SPOT_CHECKS if counts else ():
                self._spot_check(node, invariance, rng.choice(counts[-3:]), rng)
        return assumed

    def _spot_check(self, node: Node, invariance: str, n: int, rng: random.Random) -> None:
        size = rng.randint(1, 1 << rng.randint(1, min(n, 5)))
        before = ConceptClass.from_masks((rng.getrandbits(n) for _ in range(size)), n)
        if invariance == "renaming":
            images = rng.sample(range(n), n)
            after = ConceptClass(({images[x] for x in h} for h in before), n)
        elif invariance == "flips":
            after = flip(before, frozenset({rng.randrange(n)}))
        else:
            after = ConceptClass(rng.sample(before.concepts, rng.randint(1, len(before))), n)
            before, after = (before, after) if invariance == "subclasses" else (after, before)
        a, b = (self.answer(node.value.name, H) for H in (before, after))
        if not (a == b or (invariance.endswith("classes") and (b or not a))):
            raise InputError(
                f"`{node.value.name}` is declared to survive {invariance}, but on {n} points it is {a} for {before}"
                f" and {b} for {after}"
            )
