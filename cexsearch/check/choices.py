"""The values of variables that show why an expression has its value."""

import ast
from collections.abc import Iterator
from typing import Any

from cexsearch.check.evaluate import Evaluator, arguments
from cexsearch.check.turns import BEST, Env, Nest
from cexsearch.language import entries
from cexsearch.language.limits import about, is_asked
from cexsearch.language.operators.calls import Applied, Call
from cexsearch.language.operators.logic import And, Connective, If, Not
from cexsearch.language.operators.loops import Aggregate, Exists, Extreme
from cexsearch.language.tree import H, Node
from cexsearch.language.values import Concepts, Map, in_order
from cexsearch.model.findings import Finding


def choices(evaluator: Evaluator, node: Node, env: Env, truth: bool = True) -> dict[str, Any]:
    """What the outermost `any`s chose, by variable name, given that the statement has this truth. A name that
    comes again is given a prime."""
    return _by_name(_chosen(evaluator, about(node, env.get(H.id)), env, truth))


def _chosen(evaluator: Evaluator, node: Node, env: Env, truth: bool) -> Iterator[tuple[str, Any]]:
    match node:
        case Not(part):
            yield from _chosen(evaluator, part, env, not truth)
        case Connective(parts):
            needs_all = isinstance(node, And) == truth
            for part in parts:
                if needs_all or evaluator.compiled(part)(env) == truth:
                    yield from _chosen(evaluator, part, env, truth)
                    if not needs_all:
                        return
        case If(condition, yes, no):
            yield from _chosen(evaluator, yes if evaluator.compiled(condition)(env) else no, env, truth)
        case Call() if is_asked(node):  # a loop over an infinite class, which its decider has run
            yield from finding_of(evaluator, node, env).certificate.items()
        case Exists(body) if truth:
            turn = next(Nest(evaluator, node).turns(env))
            yield from _variables(node, turn)
            yield from _chosen(evaluator, body, turn, True)


def _variables(node: Aggregate, turn: Env) -> Iterator[tuple[str, Any]]:
    for loop in node.loops:
        variable, value = loop.variable, turn[loop.variable.id]
        if variable.spelling:
            value = variable.spelling.of(value, turn[H.id].points if turn.get(H.id) is not None else 0)
        yield from _taken_apart(ast.parse(variable.name, mode="eval").body, value)


def _taken_apart(target: ast.expr, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(target, ast.Tuple):
        for part, item in zip(target.elts, value, strict=True):
            yield from _taken_apart(part, item)
    else:
        yield ast.unparse(target), shown(value)


def shown(value: Any) -> Any:
    """With classes as `ConceptClass`es, and maps as dicts in order."""
    if isinstance(value, Concepts) and value:
        return value.as_class
    if isinstance(value, Map):
        return {shown(key): shown(value[key]) for key in in_order(value)}
    return tuple(map(shown, value)) if isinstance(value, tuple) else value


def _by_name(chosen: Iterator[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in chosen:
        while name in found:
            name += "'"
        found[name] = value
    return found


def finding_of(evaluator: Evaluator, call: Call | Applied, env: Env) -> Finding:
    """The value of a call with its reason: from its evaluator, or by filling in the sentence of its `@reason`."""
    if isinstance(call, Applied):
        assert isinstance(call.part, Extreme)
        (reason,) = entries.written_out(call.label).decorators
        best = evaluator.best_turn(Nest(evaluator, call.part), env)
        return Finding(
            best[BEST.id], ast.literal_eval(reason.args[0]), **_by_name(_variables(call.part, best))
        )
    values = [evaluator.compiled(arg)(env) for arg in call.args]
    if (finding := evaluator.finding(call, *values)) is not None:
        return finding
    value, body = evaluator.call(call, *values), call.definition.body
    if not (remark := call.definition.remark("reason")):
        return Finding(value)
    inner = arguments(call.definition, values)
    if isinstance(body, Extreme):
        best = evaluator.best_turn(Nest(evaluator, body), inner)
        return Finding(value, call.definition.remarked("reason"), **_by_name(_variables(body, best)))
    if sentence := remark.keywords.get("yes" if value else "no"):
        return Finding(value, ast.literal_eval(sentence), **choices(evaluator, body, inner, value))
    return Finding(value)
