"""Random typed queries about words, and what Python computes from their text. Nothing here comes from cexsearch."""

import ast
import random
from itertools import combinations, product

from words.word_oracles import ORACLES

#: For each sort of expression, its forms. `<sort>` is an expression, and `<sort:v>` binds a new variable of a sort,
#: which the later parts may use as `$v` or by chance.
FORMS = {
    "truth": [
        *["any(<truth> for <word:> in <words>)", "all(<truth> for <word:> in <words>)"] * 3,
        *["any(<truth> for <point:> in <points>)", "all(<truth> for <point:> in <points>)"] * 3,
        *["any(<truth> for <label:> in Y)", "all(<truth> for <label:> in Y)"] * 2,
        "all(<truth> for <label:> in Y for <point:> in X)",
        "any(<truth> for <points:> in subsets(X))",
        "all(<truth> for <points:> in subsets(X, 1))",
        "any(<truth> for <map:> in maps(X, Y))",
        "all(<truth> for <map:> in maps(X, Y))",
        "all(<truth> for <word:> in words(X))",
        "any(<truth> for <words:> in subclasses(H))",
        *["(<truth> and <truth>)", "(<truth> or <truth>)", "(not <truth>)"] * 2,
        *["<label> == <label>", "<label> != <label>", "<label> in <labels>"] * 2,
        "<word>[<point:x>] == <word>[$x]",
        "all(<word>[$x] == <map>[$x] for <point:x> in <points>)",
        "any(<word>[$x] != <word>[$x] for <point:x> in <points>)",
        "<word> & <points:A> == <word> & $A",
        "len(given(<words>, <points>, <map>)) >= 1",
        "<word> in <words>",
        "<label> is None",
        *["<number> <= <number>", "<number> == <number>", "<number> > <number>"],
        "<ordered truth>",
    ],
    "ordered truth": [
        "<label> == 0",
        "<label> in {1, None}",
        "<label> == <number>",
        "ranked(<label>) < ranked(<label>)",
    ],
    "number": [
        *["1", "2", "size", "len(<points>)", "len(<labels>)", "len(<words>)", "natarajan", "ds", "ldim"],
        "sum(<truth> for <word:> in <words>)",
        "sum(<truth> for <point:> in X)",
        "len({$h & <points> for <word:h> in <words>})",
        "max(<number> for <point:> in X)",
        "min(<number> for <label:> in Y)",
        "depth",
        "min(natarajan(trace(H, {$x})) for <point:x> in X)",
    ],
    "words": ["H", "H", "{$h for <word:h> in H if <truth>}", "(<words> - {<word>})"],
    "points": ["X", "X", "(<word> ^ <word>)", "{$x for <point:x> in X if <truth>}", "(X - {<point>})", "{0}"],
    "labels": [
        "{$h[<point>] for <word:h> in <words>}",
        "{<word>[$x] for <point:x> in <points>}",
        "(Y - {<label>})",
    ],
    "label": ["<word>[<point>]"] * 3 + ["<map>[<point>]", "(<label> if <truth> else <label>)"],
    "comparison": ["<label> == <label>", "<label> != <label>", "<label> in <labels>", "len(<labels>) == 2"],
    "point": ["1"],
    "word": [],
    "map": [],
}
DEFINITIONS = {
    "ranked": "lambda y: -1 if y is None else y + 0",
    "depth": "def depth(H):\n"
    "    parts = {(x, y) for x in X for y in Y if 0 < sum(h[x] == y for h in H) < size}\n"
    "    return max((1 + depth({h for h in H if h[x] == y}) for x, y in parts), default=0)",
}


class Stuck(Exception):
    """No variable of the sort is in scope."""


def _parts(form):
    head, *rest = (
        form.replace("<=", "≤").replace(">=", "≥").replace(" < ", " ⋖ ").replace(" > ", " ⋗ ").split("<")
    )
    return head, [piece.split(">", 1) for piece in rest]


def expression(rng, sort, scope, depth, counter):
    variables = [name for name, its_sort in scope.items() if its_sort == sort]
    if variables and (sort in ("word", "map", "point") or rng.random() < 0.5) and rng.random() < 0.97:
        return rng.choice(variables[-2:] + variables)
    forms = [form for form in FORMS[sort] if depth > 0 or "<truth>" not in form]
    if not forms or depth < -3:
        raise Stuck
    for _ in range(6):
        try:
            return _filled(rng, rng.choice(forms), scope, depth, counter)
        except Stuck:
            continue
    raise Stuck


def _filled(rng, form, scope, depth, counter):
    """What follows `in` does not see the variables that the form binds."""
    head, holes = _parts(form)
    inner, named, text = dict(scope), {}, head
    is_bound = [" in " in after[:4] for _, after in holes]
    for i, (hole, _) in enumerate(holes):
        if ":" in hole:
            sort, tag = hole.split(":")
            if is_bound[i]:
                inner[name := f"{sort[0]}{next(counter)}"] = sort
            else:
                name = expression(rng, sort, scope, depth - 1, counter)
            named[i] = named[tag] = name
    for i, (hole, after) in enumerate(holes):
        is_a_range = i > 0 and is_bound[i - 1] and holes[i - 1][1] == " in " and ":" in holes[i - 1][0]
        text += named.get(i) or expression(rng, hole, scope if is_a_range else inner, depth - 1, counter)
        text += after
    for tag, name in named.items():
        text = text.replace(f"${tag}", name) if isinstance(tag, str) and tag else text
    text = text.replace("≤", "<=").replace("≥", ">=").replace("⋖", "<").replace("⋗", ">")
    return f"({text})" if " " in form else text


def about_labels(seed):
    """A few loops around one comparison of labels, which mostly decides what symmetry there is."""
    rng, counter = random.Random(seed), iter(range(10**6))
    ranges = {"word": "H", "point": "X", "label": "Y", "map": "maps(X, Y)"}
    sorts = ["word", "point", *rng.choices(list(ranges), [3, 4, 3, 1], k=rng.randint(1, 3))]
    rng.shuffle(sorts)
    scope = {f"{sort[0]}{next(counter)}": sort for sort in sorts}
    tests = [expression(rng, "comparison", scope, 1, counter) for _ in range(rng.randint(1, 2))]
    text, loops = rng.choice([" and ", " or "]).join(tests), ""
    for position, (name, sort) in enumerate(reversed(scope.items()), 1):
        loops = f" for {name} in {ranges[sort]}{loops}"
        if position == len(scope) or rng.random() < 0.7:
            text, loops = rng.choice(["any({})", "all({})", "(sum({}) % 2 == 1)"]).format(text + loops), ""
    return text


def query(seed):
    rng = random.Random(seed)
    while True:
        try:
            return expression(rng, "truth", {}, rng.choice([2, 3, 3, 4]), iter(range(10**6)))
        except Stuck:
            continue


class Word(tuple):
    def __and__(self, A):
        return Word(y if x in A else None for x, y in enumerate(self))

    def __xor__(self, other):
        return frozenset(x for x in range(len(self)) if self[x] != other[x])


def _subsets(A, size=None):
    sizes = range(len(A) + 1) if size is None else [size]
    return [frozenset(B) for each in sizes for B in combinations(A, each)]


class _Frozen(ast.NodeTransformer):
    def visit_Set(self, node):
        return ast.Call(ast.Name("frozenset", ast.Load()), [self.generic_visit(node)], [])

    visit_SetComp = visit_Set


def in_python(text, k, n):
    """A function from a set of tuples to the value of the text."""
    code = compile(
        ast.fix_missing_locations(_Frozen().visit(ast.parse(text, mode="eval"))), "<query>", "eval"
    )
    X, Y = frozenset(range(n)), frozenset(range(k))

    def depth(H):
        parts = (frozenset(h for h in H if h[x] == y) for x in X for y in Y)
        return max((1 + depth(V) for V in parts if V and V != H), default=0)

    class Natarajan(int):
        def __call__(self, G):
            return ORACLES["natarajan"](G, k)

    functions = {
        **{"X": X, "Y": Y, "subsets": _subsets, "subclasses": lambda H: _subsets(H)[1:]},
        "words": lambda A: list(map(Word, product(Y, repeat=n))),
        "maps": lambda A, B: list(product(B, repeat=n)),
        "given": lambda H, A, f: frozenset(h for h in H if all(h[x] == f[x] for x in A)),
        "trace": lambda H, A: frozenset(tuple(h[x] for x in sorted(A)) for h in H),
        "ranked": lambda y: -1 if y is None else y,
    }

    def value(words):
        H = frozenset(map(Word, words))
        named = {name: ORACLES[name](H, k) for name in ("size", "ds", "ldim")}
        named |= {"natarajan": Natarajan(ORACLES["natarajan"](H, k)), "depth": "depth" in text and depth(H)}
        return eval(code, {**functions, **named, "H": H})

    return value
