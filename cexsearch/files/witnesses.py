"""A class as JSON: a witness object, alone or inside a saved result."""

import json
from typing import Any

from cexsearch.files import limits
from cexsearch.files.rows import fault
from cexsearch.model.classes import ConceptClass
from cexsearch.model.errors import InputError
from cexsearch.model.family import Family

_KEYS = ("concepts", "points", "family", "witness", "status")
_SHAPE = 'a class in JSON looks like {"points": 3, "concepts": [[0], [0, 2]]}'


def is_witness(text: str) -> bool:
    """Whether a text has the keys of a witness or a result, and so is no bare list or dict."""
    return any(f'"{key}"' in text for key in _KEYS) and "{" in text


def read(text: str) -> ConceptClass | Family:
    limits.ONES.check(text.count(","))
    limits.LINES.check(text.count("[") + text.count("{"))
    try:
        witness = json.loads(text)
    except json.JSONDecodeError as error:
        raise fault(error.lineno, f"not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"nested too deeply, or a number is too long; {_SHAPE}") from None
    if isinstance(witness, dict) and ("witness" in witness or "status" in witness):
        witness = witness.get("witness")
        if witness is None:
            raise InputError("this result has no witness, so there is no class to read")
    if isinstance(witness, dict) and isinstance(witness.get("family"), str):
        return Family(witness["family"])
    if not isinstance(witness, dict) or not isinstance(concepts := witness.get("concepts"), list):
        raise InputError(f'no list of "concepts"; {_SHAPE}')
    for i, h in enumerate(concepts):
        if not isinstance(h, list) or any(type(x) is not int for x in h) or len(set(h)) < len(h):
            raise InputError(f"concepts[{i}] is not a list of distinct points; {_SHAPE}")
    if type(witness.get("points", 0)) is not int:
        raise InputError(f'"points" is not a whole number; {_SHAPE}')
    H = ConceptClass(concepts, witness.get("points"), concept_names=_names(witness, "concept", len(concepts)))
    H.point_names = _names(witness, "point", H.points)
    return H


def _names(witness: dict[str, Any], kind: str, count: int) -> tuple[str, ...] | None:
    names = witness.get(f"{kind}_names")
    if names is None:
        return None
    if not isinstance(names, list) or len(names) != count or not all(isinstance(s, str) for s in names):
        raise InputError(f'"{kind}_names" must be a list of {count} strings')
    return tuple(name.encode(errors="replace").decode() for name in names)


def write(H: ConceptClass | Family) -> str:
    witness = H.to_json()
    if isinstance(H, ConceptClass):
        names = {"point_names": H.point_names, "concept_names": H.concept_names}
        witness |= {key: value for key, value in names.items() if value}
    return json.dumps(witness) + "\n"
