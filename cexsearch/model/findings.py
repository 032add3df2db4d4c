"""The value of a name on one class, with the evidence for it."""

import math
from fractions import Fraction
from typing import Any

Number = int | Fraction
INFINITE = math.inf


class Finding:
    """A value, a sentence that says why, and the certificate that the sentence speaks of.

    `Finding(2, "{A} is shattered", A=frozenset({0, 1}))`. The sentence is a fixed template. Parts of
    the certificate that it does not name are shown under it: a dict as one line for each entry, and a
    `Tree` drawn (with the concept at each leaf, if there is a list named `leaves`).
    """

    __slots__ = ("certificate", "sentence", "value")

    def __init__(self, value: Any, sentence: str = "", /, **certificate: Any) -> None:
        self.value = value
        self.sentence = sentence
        self.certificate = certificate


def rank(value: Any) -> Any:
    """A key that puts any values of one type in order. Sets compare as their sorted lists."""
    if value is None:  # in a partial word
        return INFINITE
    if isinstance(value, set | frozenset):
        return sorted(map(rank, value)), getattr(value, "points", 0)
    if isinstance(value, dict):
        return sorted(map(rank, value.items()))
    return tuple(map(rank, value)) if isinstance(value, tuple) else value


def to_json(value: Any) -> Any:
    """A value or certificate in the form that results hold. Sets are sorted lists, and maps lists of pairs."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    if isinstance(value, float) and abs(value) == INFINITE:
        return "infinite" if value > 0 else "-infinite"
    if isinstance(value, set | frozenset):
        return [to_json(item) for item in sorted(value, key=rank)]
    if isinstance(value, dict):
        if all(isinstance(key, str) for key in value):
            return {key: to_json(item) for key, item in value.items()}
        return [to_json(pair) for pair in value.items()]
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value.to_json() if hasattr(value, "to_json") else value
