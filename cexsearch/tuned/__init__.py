"""Hand-written encodings of library entries, where `benchmarks/overrides.py` shows that they beat the text.

Each module lists its own in `OVERRIDES`. No entry needs one.
The tests compare each with its entry's oracle, in both polarities.
"""

import os
from importlib import import_module

from cexsearch.encoders.setting import Override
from cexsearch.model.words import Kind
from cexsearch.tuned import words

OVERRIDES: dict[str, Override] = {}
for _file in sorted(os.listdir(__path__[0])):
    if _file.endswith(".py") and _file[0].isalpha():
        _module = import_module(f"{__name__}.{_file.removesuffix('.py')}")
        OVERRIDES |= getattr(_module, "OVERRIDES", {})

#: On a binary class, each of these names of words equals another.
WHEN_BINARY = {
    **dict.fromkeys(("natarajan", "ds", "graph_dimension", "pseudo_dimension", "disambiguation_vc"), "vc"),
    **dict.fromkeys(("bandit_ldim", "disambiguation_ldim"), "ldim"),
}


def for_words(name: str, kind: Kind) -> Override:
    if not kind.is_binary:
        return words.override(name, kind.labels)
    if name not in WHEN_BINARY:
        return Override()
    same = WHEN_BINARY[name]
    return Override(OVERRIDES[same].literal, relies=f"on a binary class, `{name}` is `{same}`")
