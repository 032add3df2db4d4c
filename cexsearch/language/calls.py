"""The built-in names: properties, class operators, constructions and functions of numbers."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from cexsearch.definitions import REGISTRY, Property
from cexsearch.definitions.operators import OPERATORS
from cexsearch.language import kinds
from cexsearch.model.constructions import CONSTRUCTIONS
from cexsearch.model.errors import InputError, Place
from cexsearch.model.query import Kind, Node, number, statement

MAX_PARAMETER = 10_000


def _same_truth(a: Node, b: Node, place: Place) -> Node:
    return kinds.compare(
        "==", statement("not", kinds.condition(a)), statement("not", kinds.condition(b)), place
    )


def _floor(a: Node, place: Place) -> Node:
    return kinds.arithmetic("//", a, number(1), place)


def negative(a: Node, place: Place) -> Node:
    return kinds.arithmetic("-", number(0), a, place)


#: Each takes its arguments, then the place.
FUNCTIONS: dict[str, Callable[..., Node]] = {
    "implies": lambda a, b, place: statement("or", statement("not", kinds.condition(a)), kinds.condition(b)),
    "iff": _same_truth,
    "len": lambda A, place: kinds.length(A),
    "comb": lambda n, k, place: kinds.arithmetic("comb", n, k, place),
    "abs": lambda a, place: kinds.arithmetic("max", a, negative(a, place), place),
    "floor": _floor,
    "ceil": lambda a, place: negative(_floor(negative(a, place), place), place),
}
BUILT_IN = (*REGISTRY, *CONSTRUCTIONS, *OPERATORS, "complement", "subsets", *FUNCTIONS, "min", "max")


def need(args: list[Node], count: int, usage: str, place: Place) -> None:
    if len(args) != count:
        raise place.error(f"this takes {count} argument{'s' * (count != 1)}, not {len(args)}: `{usage}`")


def call(name: str, args: list[Node], current: Node | None, place: Place) -> Node:
    """`current` is the class that H stands for here."""
    if name in REGISTRY:
        return _property(REGISTRY[name], args, current, place)
    if name in CONSTRUCTIONS:
        return _construction(name, args, place)
    if name in FUNCTIONS:
        names = list(inspect.signature(FUNCTIONS[name]).parameters)[:-1]
        need(args, len(names), f"{name}({', '.join(names)})", place)
        return replace(FUNCTIONS[name](*args, place), place=place)
    if name in ("min", "max"):
        if len(args) < 2:
            raise place.error(f"`{name}` takes two or more numbers, or a loop: `{name}(len(h) for h in H)`")
        halves = [args[: len(args) // 2], args[len(args) // 2 :]]
        parts = [half[0] if len(half) == 1 else call(name, half, current, place) for half in halves]
        return reduce(lambda a, b: kinds.arithmetic(name, a, b, place), parts)
    if name == "subsets":
        need(args, 2 if len(args) > 1 else 1, "subsets(A) or subsets(A, k)", place)
        sizes = [kinds.expect(k, "number") for k in args[1:]]
        return Node(name, "class", (kinds.expect(args[0], "set"), *sizes), None, place)
    with_set = name in ("trace", "flip")
    need(args, 1 + with_set, f"{name}(H, A)" if with_set else f"{name}(H)", place)
    cls = kinds.as_class(kinds.expect(args[0], "class"), current)
    if name == "complement":
        return Node("flip", "class", (cls, kinds.domain(cls)), None, place)
    return Node(name, "class", (cls, *(kinds.expect(A, "set") for A in args[1:])), None, place)


def subject(args: list[Node], takes: int, current: Node | None, place: Place) -> tuple[Node, list[Node]]:
    """The class that a name is applied to, given first or last, and the other arguments."""
    if len(args) > takes:
        for cls, rest in ((args[0], args[1:]), (args[-1], args[:-1])):
            if cls.kind in ("class", "family"):
                return kinds.as_class(cls, current), rest
    if current is None:
        raise place.error("this needs a class to be applied to, as in `vc(warmuth)`")
    return current, args


def _property(entry: Property, args: list[Node], current: Node | None, place: Place) -> Node:
    cls, args = subject(args, sum(kind == "class" for _, kind in entry.parameters), current, place)
    if args or not entry.bare:
        need(args, len(entry.parameters), entry.signature, place)
    values = [_parameter(arg, *parameter) for arg, parameter in zip(args, entry.parameters, strict=False)]
    return Node("property", entry.kind, (cls, *values), entry.name, place)


def _parameter(arg: Node, name: str, wanted: str) -> Node:
    if wanted == "tree":
        if arg.kind != "tree":
            raise arg.place.error("a tree is `None` or `[point, subtree_if_0, subtree_if_1]`")
        return arg
    kind: Kind = "set" if wanted == "set" else "class" if wanted == "class" else "number"
    arg = kinds.expect(arg, kind)
    if arg.op == "const" and kind == "number":
        check_parameter(arg.value, name, wanted, arg.place)
    return arg


def check_parameter(value: object, name: str, wanted: str, place: Place) -> None:
    if wanted == "fraction" and value < 0:  # type: ignore[operator]
        raise place.error(f"{name} is a chance, and cannot be negative")
    least = int(wanted == "length")
    if wanted in ("count", "length") and not (isinstance(value, int) and least <= value <= MAX_PARAMETER):
        raise place.error(f"{name} must be a whole number from {least} to {MAX_PARAMETER:,}, not {value}")


def _construction(name: str, args: list[Node], place: Place) -> Node:
    parameters = inspect.signature(CONSTRUCTIONS[name]).parameters
    need(args, len(parameters), f"{name}({', '.join(parameters)})" if parameters else name, place)
    args = [
        kinds.as_class(kinds.expect(arg, "class"), None)
        if "Class" in str(p.annotation)
        else kinds.expect(arg, "number")
        for arg, p in zip(args, parameters.values(), strict=True)
    ]
    for arg in args:
        if arg.kind == "number" and arg.op == "const" and not isinstance(arg.value, int):
            raise arg.place.error("this must be a whole number")
    if any(arg.free or arg.uses_class for arg in args):
        raise place.error(f"`{name}` takes fixed arguments, which do not depend on H or on a loop")
    if any(arg.op != "const" for arg in args):
        return Node("construct", "class", tuple(args), name, place)
    try:
        return Node("const", "class", (), CONSTRUCTIONS[name](*(arg.value for arg in args)), place)
    except InputError as error:
        raise place.error(str(error)) from None
