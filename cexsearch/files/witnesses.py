"""A class as JSON: a witness object, alone or inside a saved result."""

import json
from typing import Any

from cexsearch.files import limits
from cexsearch.files.rows import fault
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family
from cexsearch.model.results import check_one_class
from cexsearch.model.words import FiniteClass, WordClass

_KEYS = ("concepts", "words", "points", "family", "witness", "status")
_SHAPE = 'a class in JSON looks like {"points": 3, "concepts": [[0], [0, 2]]}'
_WORDS = 'a class of words in JSON looks like {"points": 2, "labels": 3, "words": [[0, 1], [2, null]]}'


def is_witness(text: str) -> bool:
    """Whether a text has the keys of a witness or a result, and so is no bare list or dict."""
    return any(f'"{key}"' in text for key in _KEYS) and "{" in text


def read(text: str) -> FiniteClass | Family:
    limits.ONES.check(text.count(","))
    limits.LINES.check(text.count("[") + text.count("{"))
    try:
        witness = json.loads(text)
    except json.JSONDecodeError as error:
        raise fault(error.lineno, f"not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"nested too deeply, or a number is too long; {_SHAPE}") from None
    scope = witness
    if isinstance(witness, dict) and ("witness" in witness or "status" in witness):
        scope, witness = witness.get("scope"), witness.get("witness")
        if witness is None:
            raise InputError("this result has no witness, so there is no class to read")
    if isinstance(witness, dict) and isinstance(witness.get("family"), str):
        return Family(witness["family"])
    if isinstance(witness, dict) and "words" in witness:
        words = _of_words(witness, partial=isinstance(scope, dict) and scope.get("partial") is True)
        if "concepts" not in witness:
            return words
    if not isinstance(witness, dict) or not isinstance(concepts := witness.get("concepts"), list):
        raise InputError(f'no list of "concepts"; {_SHAPE}')
    for i, h in enumerate(concepts):
        if not isinstance(h, list) or any(type(x) is not int for x in h) or len(set(h)) < len(h):
            raise InputError(f"concepts[{i}] is not a list of distinct points; {_SHAPE}")
    if type(witness.get("points", 0)) is not int:
        raise InputError(f'"points" is not a whole number; {_SHAPE}')
    H = ConceptClass(concepts, witness.get("points"), concept_names=_names(witness, "concept", len(concepts)))
    H.point_names = _names(witness, "point", H.points)
    if "words" in witness:
        check_one_class(H, words)
    return H


def _of_words(witness: dict[str, Any], partial: bool) -> WordClass:
    if not isinstance(words := witness["words"], list):
        raise InputError(f'no list of "words"; {_WORDS}')
    for i, word in enumerate(words):
        if not isinstance(word, list) or any(type(y) is not int and y is not None for y in word):
            raise InputError(f"words[{i}] is not a list of labels; {_WORDS}")
    H = WordClass(words, witness.get("labels"), partial, concept_names=_names(witness, "concept", len(words)))
    if witness.get("points", H.points) != H.points:
        raise InputError(f'"points" is not {H.points}, the length of the words; {_WORDS}')
    H.point_names = _names(witness, "point", H.points)
    return H


def _names(witness: dict[str, Any], kind: str, count: int) -> tuple[str, ...] | None:
    names = witness.get(f"{kind}_names")
    if names is None:
        return None
    if not isinstance(names, list) or len(names) != count or not all(isinstance(s, str) for s in names):
        raise InputError(f'"{kind}_names" must be a list of {count} strings')
    return tuple(name.encode(errors="replace").decode() for name in names)


def write(H: FiniteClass | Family) -> str:
    witness = H.to_json()
    if isinstance(H, WordClass) and H.partial and not any(None in word for word in H):
        witness["partial"] = True  # which the words do not show
    if isinstance(H, FiniteClass):
        names = {"point_names": H.point_names, "concept_names": H.concept_names}
        witness |= {key: value for key, value in names.items() if value}
    return json.dumps(witness) + "\n"
