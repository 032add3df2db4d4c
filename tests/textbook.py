"""Definitions as a user would type them, with nothing declared, and random queries of the same kind."""

from functools import cache

from comparison import telling_case
from forms import TOPICS, UNDEFINED
from generator import FORMS

QUERIES = '''def queries(H):
    """The membership queries that it takes to identify a concept."""
    splitting = {x for x in X if 0 < sum(x in h for h in H) < size}
    if not splitting:
        return 0
    return 1 + min(max(queries(given(H, {x}, {})), queries(given(H, {x}, {x}))) for x in splitting)'''

MISTAKES = """def mistakes(H):
    splitting = {x for x in X if given(H, {x}, {}) and given(H, {x}, {x})}
    if not splitting:
        return 0
    return 1 + max(min(mistakes(given(H, {x}, {})), mistakes(given(H, {x}, {x}))) for x in splitting)"""

DEFINE = {
    "my_vc": "max(len(A) for A in subsets(X) if len({h & A for h in H}) == 2 ** len(A))",
    "vc_by_patterns": "max(len(A) for A in subsets(X) if all(any(h & A == p for h in H) for p in subsets(A)))",
    "lesson": "lambda h: min(len(A) for A in subsets(X) if all(g == h or (g ^ h) & A for g in H))",
    "my_td": "max(lesson(h) for h in H)",
    "my_td_min": "min(lesson(h) for h in H)",
    "my_rtd": "max(my_td_min(G) for G in subclasses(H))",
    "no_clash": "lambda k: any(all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H)"
    " for T in maps(H, subsets(X, k)))",
    "diameter": "max(len(g ^ h) for g in H for h in H)",
    "heaviest": "max(len(h) for h in H)",
    "chain": "any(a < b and b < c for a in H for b in H for c in H)",
    "separated": "all(x == y or any((x in h) != (y in h) for h in H) for x in X for y in X)",
    "queries": QUERIES,
    "mistakes": MISTAKES,
}

DEFINED_TOPICS = tuple(topic for topic in TOPICS if topic not in UNDEFINED)


@cache
def random_cases(step, topics=DEFINED_TOPICS):
    """As (text, definitions): one for each `step` forms of these topics. Each has a value on every class."""
    forms = sum(form.topic in topics for form in FORMS)
    cases = (telling_case(seed, topics=topics) for seed in range(forms, 2 * forms, step))
    return [(case.query.expression(), case.definitions()) for case in cases if case.points[-1] >= 3]
