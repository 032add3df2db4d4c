"""What a query may use besides the built-in names."""

import keyword
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import inf
from numbers import Integral, Real
from typing import Any

from cexsearch.language.operators.calls import Predicate
from cexsearch.language.written import Written, written
from cexsearch.model.arithmetic import TooLarge, exact
from cexsearch.model.errors import InputError
from cexsearch.model.family import NAMED_FAMILIES, Family
from cexsearch.model.words import BINARY, FiniteClass, Kind, WordClass

#: These mean the same in every query and saved result. A user's definition wins over any other built-in name.
FIXED_NAMES = frozenset(
    """
    H X N all any sum min max len comb abs floor ceil implies iff range set subsets load truncate
    trace dual flip complement intersections unions product
    cube singletons thresholds intervals hamming_ball warmuth chen_cheng_tang
    points size shatters vc dual_vc closure_vc shatters_tree ldim threshold star hollow_star eluder
    td td_min rtd nctd positive_nctd unlabeled_compression labeled_compression
    min_degree max_degree degeneracy corners maximum maximal ample
    intersection_closed union_closed antichain uniform contains within
    ees singleton_closed fes exterior_mass des ues nonuniform
    """.split()  # noqa: SIM905
).union(NAMED_FAMILIES)


class Context:
    def __init__(
        self,
        definitions: Mapping[str, str | Written | Predicate] | None = None,
        params: Mapping[str, Any] | None = None,
        read: Callable[[str], FiniteClass | Family] | None = None,
        kind: Kind = BINARY,
    ) -> None:
        """`params` are numbers and classes, and `read` reads the file of a `load`. H is of this `kind`."""
        definitions, params = definitions or {}, params or {}
        for name in (*definitions, *params):
            if not (isinstance(name, str) and name.isidentifier()) or keyword.iskeyword(name):
                raise InputError(f"{name!r} cannot be a name; use letters, digits and underscores")
            if name in FIXED_NAMES:
                raise InputError(f"`{name}` already has a meaning; choose another name")
            if name in definitions and name in params:
                raise InputError(f"`{name}` is both a definition and a parameter")
        self.definitions = {
            name: meaning if isinstance(meaning, Written | Predicate) else written(name, meaning)
            for name, meaning in definitions.items()
        }
        self.params = {name: _parameter(name, value) for name, value in params.items()}
        self.read, self.kind = read, kind

    def leads_to(self, words: Iterable[str], avoiding: Iterable[str] = ()) -> set[str]:
        """These words, and those of the definitions that they lead to."""
        found, todo = set[str](), list(words)
        closed = set(avoiding)
        while todo:
            if (word := todo.pop()) not in found:
                found.add(word)
                if isinstance(meaning := self.definitions.get(word), Written) and word not in closed:
                    todo += meaning.words
        return found


def _parameter(name: str, value: Any) -> Any:
    if isinstance(value, bool | FiniteClass | Family):
        return value
    if isinstance(value, set | frozenset) and value and all(isinstance(word, tuple) for word in value):
        return WordClass(value)
    if isinstance(value, str | float) and value in ("inf", "infinite", inf):
        return inf
    try:
        if isinstance(value, Integral):
            return exact("/", int(value), 1)
        if isinstance(value, Real) or (isinstance(value, str) and "e" not in value.lower()):
            return exact("/", Fraction(str(value)), 1)  # 0.1 is one tenth
    except TooLarge as error:
        raise InputError(f"the parameter {name}: {error}") from None
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(
        f'the parameter {name} must be a number, a fraction such as "1/3", or a class, not {value!r:.40}'
    )
