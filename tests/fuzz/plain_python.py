"""What Python itself computes from the text of a query. Nothing here comes from cexsearch.

The text is executed, so give it only what the generator wrote.
"""

import ast
import itertools
import math
from fractions import Fraction
from functools import cache

#: No loop runs over more things than this.
MOST_ITEMS = 70_000


class Undefined(Exception):
    """The text has no value on this class."""


class TooSlow(Exception):
    """Running the text would take too long."""


class Class(frozenset):
    """A set of concepts that knows its points."""

    def __new__(cls, concepts, X):
        self = super().__new__(cls, concepts)
        self.X = frozenset(X)
        return self


def _afford(items):
    if items > MOST_ITEMS:
        raise TooSlow


def subsets(A, k=None):
    _afford(2 ** len(A) if k is None else math.comb(len(A), k))
    sizes = range(len(A) + 1) if k is None else [k]
    return frozenset(frozenset(B) for size in sizes for B in itertools.combinations(A, size))


@cache
def classes(X):
    return tuple(Class(G, X) for G in subsets(subsets(X)) if G)


def maps(A, B):
    _afford(len(set(B)) ** len(set(A)))
    return (
        dict(zip(set(A), images, strict=True)) for images in itertools.product(set(B), repeat=len(set(A)))
    )


def orders(A):
    _afford(math.factorial(len(A)))
    return ({a: place for place, a in enumerate(listing)} for listing in itertools.permutations(A))


def distributions(A, X):
    """Enough of them to hold a best strategy for any game with payoffs 0 and 1, where one player picks from X.

    Some best strategy is a vertex: its k <= len(X) positive weights give equal sums on k independent 0/1 rows.
    For k <= 3 those rows are all the singletons or all the pairs, so the weights are equal. For k = 4, by
    Cramer's rule, the weights are in the ratio of 0/1 determinants of order 4, which are at most 3.
    """
    if len(X) > 4:
        raise TooSlow
    for k in range(1, len(X) + 1):
        for support in itertools.combinations(A, k):
            for shares in itertools.product([1, 2, 3] if k == 4 else [1], repeat=k):
                weights = {a: Fraction(share, sum(shares)) for a, share in zip(support, shares, strict=True)}
                yield dict.fromkeys(A, 0) | weights


# The library, word for word. Each takes the concepts and the points.

LIBRARY = {}
ON_EMPTY_CLASSES = {"size", "points", "given", "subclasses"}


def name(function):
    LIBRARY[function.__name__] = function
    return cache(function)


@name
def size(H, X):
    return len(H)


@name
def points(H, X):
    return len(X)


@name
def shatters(H, X, A):
    return len({h & A for h in H}) == 2 ** len(A)


@name
def vc(H, X):
    possible = [k for k in range(len(X) + 1) if 2**k <= len(H)]
    return max(k for k in possible if any(shatters(H, X, A) for A in subsets(X, k)))


@name
def dual_vc(H, X):
    columns = dual(H, X)
    return vc(columns, columns.X)


@name
def ldim(H, X):
    splits = [frozenset(h for h in H if x in h) for x in X]
    return max((1 + min(ldim(G, X), ldim(H - G, X)) for G in splits if G and G != H), default=0)


def _teaching(H, X, h):
    for k in itertools.count():
        if any(all((g ^ h) & A for g in H - {h}) for A in subsets(X, k)):
            return k


@name
def td(H, X):
    return max(_teaching(H, X, h) for h in H)


@name
def td_min(H, X):
    return min(_teaching(H, X, h) for h in H)


@name
def rtd(H, X):
    if len(H) > 10:
        raise TooSlow
    return max(td_min(G, X) for G in subsets(H) if G)


@name
def nctd(H, X):
    if len(H) > 10:
        raise TooSlow

    def completes(T, choices):
        h = next((h for h in H if h not in T), None)
        if h is None:
            return True
        fitting = (S for S in choices if all((g ^ h) & (T[g] | S) for g in T))
        return any(completes(T | {h: S}, choices) for S in fitting)

    return next(k for k in itertools.count() if completes({}, subsets(X, k)))


@name
def star(H, X):
    def is_star(h, A):
        return all(any((g ^ h) & A == {x} for g in H) for x in A)

    return max(len(A) for A in subsets(X) if any(is_star(h, A) for h in H))


@name
def min_degree(H, X):
    return min(sum(h ^ {x} in H for x in X) for h in H)


@name
def max_degree(H, X):
    return max(sum(h ^ {x} in H for x in X) for h in H)


@name
def ample(H, X):
    return len(H) == sum(shatters(H, X, A) for A in subsets(X))


@name
def maximum(H, X):
    return len(H) == sum(math.comb(len(X), i) for i in range(vc(H, X) + 1))


@name
def maximal(H, X):
    return all(vc(H | {c}, X) > vc(H, X) for c in subsets(X) - H)


@name
def intersection_closed(H, X):
    return all(g & h in H for g in H for h in H)


@name
def union_closed(H, X):
    return all(g | h in H for g in H for h in H)


@name
def antichain(H, X):
    return not any(g < h for g in H for h in H)


@name
def uniform(H, X, k):
    return all(len(h) == k for h in H)


@name
def contains(H, X, C):
    return C <= H


@name
def within(H, X, C):
    return H <= C


@name
def trace(H, X, A):
    if not A:
        raise Undefined
    return Class((frozenset(sorted(A).index(x) for x in h & A) for h in H), range(len(A)))


@name
def dual(H, X):
    return Class((frozenset(i for i, h in enumerate(H) if x in h) for x in X), range(len(H)))


@name
def flip(H, X, A):
    return Class((h ^ A for h in H), X)


@name
def complement(H, X):
    return flip(H, X, X)


@name
def intersections(H, X):
    more = H | {g & h for g in H for h in H}
    return Class(H, X) if more == H else intersections(more, X)


@name
def unions(H, X):
    more = H | {g | h for g in H for h in H}
    return Class(H, X) if more == H else unions(more, X)


@name
def given(H, X, A, p):
    return Class((h for h in H if h & A == p), X)


@name
def subclasses(H, X):
    return tuple(Class(G, X) for G in subsets(H) if G)


def product(A, B):
    shift = len(A.X)
    return Class((a | {x + shift for x in b} for a in A for b in B), range(shift + len(B.X)))


def on(concepts, X):
    """A collection as a class. The generator makes collections only from classes on the points X."""
    return concepts if isinstance(concepts, Class) else Class(concepts, X)


def exactly(value):
    """Python makes a float of `2 ** -1` and of `1 / 2`, unless one side is a Fraction."""
    return value if isinstance(value, float) else Fraction(value)


def subtract(a, b):
    if a == b == math.inf:
        raise Undefined
    return a - b


def extreme(best):
    def choose(*arguments, **default):
        values = list(arguments[0] if len(arguments) == 1 else arguments)
        if not values and not default:
            raise Undefined
        return best(values, **default)

    return choose


FUNCTIONS = {
    **{
        f.__name__: f for f in (subsets, classes, maps, orders, distributions, product, on, exactly, subtract)
    },
    **{f.__name__: f for f in (frozenset, len, sum, range, abs, math.floor, math.ceil, math.comb, Fraction)},
    "min": extreme(min),
    "max": extreme(max),
    "set": frozenset,
    "inf": math.inf,
    "iff": lambda a, b: bool(a) == bool(b),
    "cube": lambda n: Class(subsets(range(n)), range(n)),
    "singletons": lambda n: Class(subsets(range(n), 1), range(n)),
}


def _call(function, *arguments):
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])


def _read(text):
    return ast.parse(text, mode="eval").body


class _ToPython(ast.NodeTransformer):
    """Sets are frozen, numbers are exact, and a name is applied to the class at hand unless it is given one."""

    def __init__(self, names):
        self.names = names

    def visit_Set(self, node):
        return _call("frozenset", self.generic_visit(node))

    visit_SetComp = visit_Dict = visit_Set

    def visit_Constant(self, node):
        return _read(f"Fraction('{node.value}')") if isinstance(node.value, float) else node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            return _call("subtract", node.left, node.right)
        if isinstance(node.op, ast.Div) or (
            isinstance(node.op, ast.Pow) and isinstance(node.right, ast.UnaryOp)
        ):
            node.left = _call("exactly", node.left)
        return node

    def visit_comprehension(self, node):
        self.generic_visit(node)
        node.ifs.insert(0, _call("step"))
        return node

    def visit_Name(self, node):
        return self._applied(node.id, []) if node.id in self.names else node

    def visit_Call(self, node):
        if node.func.id in self.names:
            return self._applied(node.func.id, [self.visit(argument) for argument in node.args])
        self.generic_visit(node)
        match node.func.id:
            case "implies":
                return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), node.args[0]), node.args[1]])
            case "product":
                node.args = [_call("on", argument, _read("X")) for argument in node.args]
            case "distributions":
                node.args.append(_read("X"))
        return node

    def visit_FunctionDef(self, node):
        self.generic_visit(node)
        node.body[:0] = ast.parse(f"H = {node.args.args[0].arg}; X = H.X").body
        return node

    def _applied(self, name, arguments):
        return _call("apply", ast.Constant(name), _read("H"), *arguments)


def _as_def(name, text):
    """A definition that is an expression, or a lambda, sees the class as H."""
    if text.startswith("def "):
        return text
    body, parameters = _read(text), ["H"]
    if isinstance(body, ast.Lambda):
        body, parameters = body.body, ["H", *(parameter.arg for parameter in body.args.args)]
    return f"def {name}({', '.join(parameters)}):\n    return {ast.unparse(body)}"


_remembered = cache(lambda name, H, X, *arguments: LIBRARY[name](H, X, *arguments))


class Program:
    """An expression with its definitions, to be called on classes.

    It raises TooSlow after `steps` turns of loops in all. With `thorough`, `any` and `all` look at every item.
    """

    def __init__(self, expression, definitions, steps, thorough=False):
        self.steps, self.calls = steps, {}
        self.scope = {"__builtins__": {}, **FUNCTIONS, "apply": self._apply, "step": self._step}
        self.scope["any"] = (lambda items: any(list(items))) if thorough else any
        self.scope["all"] = (lambda items: all(list(items))) if thorough else all
        texts = [_as_def(*definition) for definition in (definitions | {"main": expression}).items()]
        tree = _ToPython({*LIBRARY, *definitions}).visit(ast.parse("\n".join(texts)))
        exec(compile(ast.fix_missing_locations(tree), "<query>", "exec"), self.scope)

    def __call__(self, H):
        try:
            return self.scope["main"](H)
        except (ZeroDivisionError, KeyError) as error:
            raise Undefined from error

    def _step(self):
        self.steps -= 1
        if self.steps < 0:
            raise TooSlow
        return True

    def _apply(self, name, H, *arguments):
        if name in LIBRARY:
            parameters = LIBRARY[name].__code__.co_argcount - 2
        else:
            parameters = self.scope[name].__code__.co_argcount - 1
        if len(arguments) > parameters:
            H, arguments = on(arguments[0], H.X), arguments[1:]
        if name in LIBRARY:
            if not H and name not in ON_EMPTY_CLASSES:
                raise Undefined
            return _remembered(name, H, H.X, *arguments)
        call = (name, H, H.X, arguments)
        if call not in self.calls:
            self.calls[call] = self.scope[name](H, *arguments)
        return self.calls[call]


def orbits(witnesses, X, flips):
    """The number of orbits under renamings, and flips if asked; None if an orbit is only partly there."""
    flipped = subsets(X) if flips else [frozenset()]
    moves = [
        {h: frozenset(images[x] for x in h ^ A) for h in subsets(X)}
        for images in itertools.permutations(X)
        for A in flipped
    ]
    left, total = set(witnesses), 0
    while left:
        H = next(iter(left))
        orbit = {frozenset(move[h] for h in H) for move in moves}
        if not orbit <= left:
            return None
        left -= orbit
        total += 1
    return total
