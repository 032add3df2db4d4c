"""The checker's formulas for long loops, against running those loops."""

import pytest
from brute import parsed, samples, truths, up_to_renaming
from textbook import DEFINE, random_cases

from cexsearch.check import grounding, turns
from cexsearch.check.certificates import Certificates
from cexsearch.check.checker import Checker
from cexsearch.solve.sat import model_of

CLASSES = [*[H for H in up_to_renaming(3) if len(H) <= 4][::3], *samples(5, 4, 3)]


class BySolver(Certificates):
    """Takes the solver's word, which is quicker than its proof."""

    def solve(self, clauses):
        return model_of(clauses)


def assert_grounded(text, define, classes, monkeypatch):
    node = parsed(text, define)
    wanted = truths(node, classes)
    with monkeypatch.context() as patch:
        patch.setattr(turns, "MAX_RUN", 0)
        # At 0, each loop inside a solved one is put off and corrected, and is not written out.
        for written_out in (grounding.MAX_WRITTEN_OUT, 0):
            patch.setattr(grounding, "MAX_WRITTEN_OUT", written_out)
            checker = Checker(BySolver({}), None)
            assert {H: checker.value(node, H) for H in classes} == wanted
    return set(wanted.values())


@pytest.mark.parametrize(
    "text",
    [
        "no_clash(1) and not no_clash(0)",
        "my_rtd",
        "max(size(G) for G in subclasses(H) if not chain(G))",
        "min(size(G) for G in subclasses(H) if vc(G) == vc and mistakes(G) == mistakes)",
        "max(len({h & {0, 1} for h in G} - {h & {1, 2} for h in H - G}) for G in subclasses(H))",
        "any(size(trace(flip(G, {0}), {0, 2})) == 2 and size(G) == 3 for G in subclasses(H))",
        "min(max(sum(r[x] for x in h) for h in H) for r in orders(X))",
        "max(sum(r[x] < r[y] for h in H for x in h for y in X - h) for r in orders(X))",
        "min(len({f[h] for h in H}) for f in maps(H, X) if all(f[h] in h for h in H if h))",
        "any(all(f[h] != h and f[f[h]] == h for h in H) for f in maps(H, H))",
        "max(sum(len(f[h] ^ h) for h in H) for f in maps(H, subsets(X, 1)))",
        "any(all(any(f[x] <= r[x] for x in h) for r in orders(X) for h in H) and f[0] == 1 for f in maps(X, range(2)))",
        "all(any(size(F) == size(G) - 1 and ample(F) for F in subclasses(G)) for G in subclasses(H) if size(G) == 3)",
    ],
)
def test_against_exhaustion(text, monkeypatch, spy):
    solved = spy(grounding.Grounding, "solve")
    assert len(assert_grounded(text, DEFINE, CLASSES, monkeypatch)) > 1
    assert solved


@pytest.mark.parametrize(
    ("text", "define"),
    random_cases(1, ("subclasses", "classes", "maps", "orders")),
    ids=lambda each: str(each)[:30],
)
def test_random_queries(text, define, monkeypatch):
    assert_grounded(text, define, samples(5, 3, 3), monkeypatch)
