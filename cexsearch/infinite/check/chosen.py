"""The concepts and points that a loop chose: as people read them, and back from a saved result."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from cexsearch.infinite.text import Member
from cexsearch.language.presburger.amounts import Amount
from cexsearch.language.presburger.lowering import literal
from cexsearch.language.presburger.sets import Class, Concept, Listed
from cexsearch.language.presburger.values import Items, Point, Set, Value, equal
from cexsearch.model.formulas import FALSE, Formula, Term, both, either, holds, quantifier_free


def _number(term: Term, model: Mapping[str, int]) -> Any:
    total = Fraction(sum(c * model.get(name, 0) if name else c for name, c in term.items()))
    return int(total) if total.denominator == 1 else total


def shown(value: Value, model: Mapping[str, int]) -> Any:
    """None for a map, and for a set that is neither a concept nor a list."""
    match value:
        case Point():
            return value.family.point([_number(code, model) for code in value.codes])
        case Concept():
            part = _number(value.part, model)
            parameters = value.parameters[: len(value.family.parts[part].parameters)]
            return Member(value.family, part, tuple(_number(term, model) for term in parameters))
        case Amount():
            return next(
                _number(term, model) for case, term in value.cases if holds(quantifier_free(case), model)
            )
        case Class():
            return shown(value.concepts, model)
        case Items(parts) | Listed(parts):
            members = [shown(part, model) for part in parts]
            if not any(member is None for member in members):
                return tuple(members) if isinstance(value, Items) else frozenset(members)
    return None


def is_saved_as(value: Value, saved: Any) -> Formula:
    """That the value is the one that a result holds in this form."""
    if isinstance(value, Class):
        return is_saved_as(value.concepts, saved)
    if isinstance(value, Concept) and isinstance(saved, dict):
        part, parameters = saved["part"], saved["parameters"]
        if not all(isinstance(n, int) and n >= 0 for n in (part, *parameters)):
            return FALSE
        if len(parameters) != len(value.family.parts[part].parameters):
            return FALSE
        concept = Concept(value.family, {"": part}, tuple({"": n} for n in parameters))
        return both(concept.exists, equal(value, concept))
    if isinstance(value, Items) and isinstance(saved, list) and len(saved) == len(value.items):
        return both(*map(is_saved_as, value.items, saved))
    if isinstance(value, Listed) and isinstance(saved, list):
        pairs = [[is_saved_as(member, item) for item in saved] for member in value.values]
        columns = ([row[i] for row in pairs] for i in range(len(saved)))
        return both(*(either(*line) for line in (*pairs, *columns)))
    if isinstance(value, Set) or isinstance(saved, dict):
        return FALSE
    return equal(value, literal(tuple(saved) if isinstance(saved, list) else Fraction(saved)))
