"""The user's own names: definitions, parameters, loaded files and Python predicates."""

import math
import os
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from cexsearch.language.context import Context
from cexsearch.language.needs import predicates_in
from cexsearch.language.operators.calls import Predicate
from cexsearch.language.tree import Node
from cexsearch.language.written import Written, definitions_in, written
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.words import BINARY, FiniteClass, Kind, cells_of, from_cells

Function = Callable[[Any], Any]
Definitions = Mapping[str, str | Function]

#: One file of definitions, or several.
Files = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

MAX_FILE_BYTES = 2_000_000


@dataclass(frozen=True)
class Declared:
    function: Function
    renaming: bool
    flips: bool
    trend: int

    def __call__(self, H: FiniteClass) -> Any:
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

    `renaming`: renaming the points does not change it. `flips`: nor does flipping one, or
    permuting its labels. `subclasses`: it stays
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
        use: Files | None = None,
        kind: Kind = BINARY,
    ) -> None:
        """`load` and `use` look for their files in `folder`."""
        for option, value in (("define", define), ("params", params)):
            if not isinstance(value, Mapping | None):
                raise InputError(f"{option} must be a dict from names to their meanings, not {value!r}")
        self.folder, self.files = folder, dict[str, FiniteClass | Family]()
        self.functions: dict[str, Declared] = {}
        self.used = [use] if isinstance(use, str | os.PathLike) else list(use or ())
        #: The definitions from files. Only those that a query needs go into its result.
        self._filed: dict[str, Written] = {}
        for path in self.used:
            self._read_definitions(path)
        self._typed: dict[str, Written] = {}
        for name, meaning in (define or {}).items():
            if name in self._filed:
                raise InputError(f"`{name}` is defined twice: in a file, and again beside it")
            if callable(meaning):
                self.functions[name] = meaning if isinstance(meaning, Declared) else predicate(meaning)
            else:
                self._typed[name] = written(name, meaning)
        declared = {name: Predicate(name, f.renaming, f.flips, f.trend) for name, f in self.functions.items()}
        # A parameter takes the place of a file's `name = ...`, which is then its default.
        filed = {name: each for name, each in self._filed.items() if name not in (params or ())}
        self.context = Context({**filed, **self._typed, **declared}, params or {}, self._read, kind)

    def _read_definitions(self, path: str | os.PathLike[str]) -> None:
        try:
            with open(os.path.join(self.folder, os.path.expanduser(path)), "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise InputError(
                    f"it is past the limit of {MAX_FILE_BYTES // 10**6} MB for a file of definitions"
                )
            for definition in definitions_in(data.decode("utf-8-sig")):
                if definition.name in self._filed and self._filed[definition.name].text != definition.text:
                    raise InputError(f"`{definition.name}` is defined twice")
                self._filed[definition.name] = definition
        except UnicodeDecodeError:
            raise InputError(f"{path}: not UTF-8 text; save the file as UTF-8") from None
        except (OSError, TypeError, ValueError) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None

    def needed(self, *texts: str) -> dict[str, str]:
        """The text of each definition that was given directly, and of each in a file that these texts lead to."""
        words = self.context.leads_to(word for text in texts for word in Written("", text).words)
        filed = {
            name: each
            for name, each in self._filed.items()
            if name in words and name in self.context.definitions
        }
        return {name: each.text for name, each in (filed | self._typed).items()}

    def _read(self, path: str) -> FiniteClass | Family:
        from cexsearch.files.classes import load

        if path not in self.files:
            self.files[path] = load(
                os.path.join(self.folder, os.path.expanduser(path)), None, *self.context.kind.options
            )
        return self.files[path]

    def answer(self, name: str, H: ConceptClass) -> Any:
        """A predicate's value, as a truth or an exact number. A class of words comes as its cells."""
        value = self.functions[name](shown := from_cells(H, self.context.kind))
        if isinstance(value, bool) or not isinstance(value, Real):
            return bool(value)
        if not isinstance(value, Rational) and not math.isfinite(value):
            raise InputError(f"`{name}` gave {value} for {shown}; it must give a truth or a finite number")
        return int(value) if isinstance(value, Integral) else Fraction(str(value))

    def assumptions(self, nodes: list[Node], counts: list[int]) -> dict[str, list[str]]:
        """What is declared of each predicate in use, after a spot check on these numbers of points."""
        assumed = {}
        for name in dict.fromkeys(node.predicate.name for node in predicates_in(nodes)):
            f = self.functions[name]
            declared = {
                "renaming": f.renaming,
                "flips": f.flips,
                "subclasses": f.trend < 0,
                "superclasses": f.trend > 0,
            }
            assumed[name] = [invariance for invariance, holds in declared.items() if holds]
            for invariance in assumed[name] if counts else ():
                self._spot_check(name, invariance, counts[-3:])
        return assumed

    def _spot_check(self, name: str, invariance: str, counts: list[int]) -> None:
        from cexsearch.search.declared import SPOT_CHECKS, random_pair

        rng = random.Random(0)
        for _ in range(SPOT_CHECKS):
            before, after = random_pair(invariance, n := rng.choice(counts), self.context.kind, rng)
            if invariance == "superclasses":
                before, after = after, before
            a, b = (self.answer(name, cells_of(H)) for H in (before, after))
            if not (a == b or (invariance.endswith("classes") and (b or not a))):
                raise InputError(
                    f"`{name}` is declared to survive {invariance}, but on {n} points it is {a} for {before}"
                    f" and {b} for {after}"
                )
