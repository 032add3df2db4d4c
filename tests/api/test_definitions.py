"""Definitions as papers state them, from the outside."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from brute import all_classes, value_of
from textbook import MISTAKES, QUERIES

import cexsearch as cex

NO_CLASH = "any(all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H) for T in maps(H, subsets(X, 2)))"
NO_EXTENSION = "not any(H <= G and ample(G) and vc(G) == vc for G in classes(X))"
TWO_CLASSES = "any(vc(H | G) > vc + vc(G) for G in classes(X))"
FILE = f'"""Mine."""\n\n{QUERIES}\n\n\n{MISTAKES}\n\n\ngap = queries - vc\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(FILE)


def one_value(cls, text, **options):
    (value,) = cex.analyze(cls, text, **options).values.values()
    return value


def saved(path):
    return json.loads(Path(path).read_text())


def verified_with_no_solver(path):
    script = "import sys; sys.modules.update(pysat=None, z3=None, numpy=None); import cexsearch.__main__"
    done = subprocess.run([sys.executable, "-c", script, "verify", path], capture_output=True, text=True)
    return done.returncode == 0 and "the witness satisfies the query" in done.stdout


def test_rtd_by_subclasses():
    rtd = "max(td_min(G) for G in subclasses(H))"
    assert one_value("warmuth", rtd) == 3
    assert cex.find(f"{rtd} != rtd", "1..4").status == "none"
    result = cex.find(f"{rtd} > vc", minimize="size")
    assert (result.none_on, len(result.witness)) == ([1, 2, 3, 4], 10) and cex.verify(result)


def test_nctd_by_maps():
    assert one_value("warmuth", NO_CLASH) is True and one_value("cube(5)", NO_CLASH) is False
    assert cex.find(f"not {NO_CLASH}", "2..4").status == "none"
    assert cex.count(NO_CLASH.replace("X, 2", "X, 1"), 3) == cex.count("nctd <= 1", 3)


def test_an_ample_extension():
    ample = [G for G in all_classes(3) if value_of("ample", G)]
    without = [
        H
        for H in all_classes(3)
        if not any(H.members <= G.members and value_of("vc", G) == value_of("vc", H) for G in ample)
    ]
    assert cex.count(NO_EXTENSION, 3, up_to="nothing") == len(without)
    assert cex.find(f"vc == 1 and {NO_EXTENSION}", 4).status == "none"


def test_a_question_about_two_classes():
    result = cex.find(TWO_CLASSES, 3)
    H, G = result.witness, result.choices["G"]
    both = cex.ConceptClass(H.members | G.members, 3)
    assert value_of("vc", both) > value_of("vc", H) + value_of("vc", G) and cex.verify(result)


@pytest.mark.parametrize(
    ("cls", "text", "expected"),
    [
        ("cube(3)", "size(given(H, {0, 1}, {1})) + points(given(H, {0, 1}, {1}))", 5),
        ("singletons(3)", "len(given(H, {0, 1}, {0, 1}))", 0),
        ("singletons(3)", "sum(1 for G in subclasses(H))", 7),
        ("cube(2)", "sum(1 for G in classes(X))", 15),
        ("cube(2)", "sum(1 for f in maps({(x, h) for h in H for x in h}, X))", 16),
        ("thresholds(3)", "min(sum(r[x] for h in H for x in h) for r in orders(X))", 4),
        ("singletons(4)", "4 * max(min(sum(w[x] for x in h) for h in H) for w in distributions(X))", 1),
        ("singletons(3)", "vc(product(H, H))", 2),
        ("cube(1)", "size < inf and min(inf, 3) == 3 and set() == {} and set() in H", True),
        (
            "{{(i + j) % 7 for j in {1, 2, 4}} for i in range(7)}",
            "size == points == 7 and uniform(3) and vc == 2",
            True,
        ),
    ],
)
def test_each_form(cls, text, expected):
    assert one_value(cls, text) == expected


def test_forms_in_a_search():
    assert cex.find("vc(product(H, H)) != 2 * vc", "1..3").status == "none"
    assert cex.find("all(size(given(H, {x}, {x})) == 1 for x in X)", 3, maximize="size").objective.value == 4
    spread = "any(all(2 * sum(w[x] for x in h) < 1 for h in H) for w in distributions(X))"
    assert cex.find(spread, 3, maximize="size").objective.value == 4
    assert cex.find("any(all(2 * w[x] <= 1 for x in X) for w in distributions(X))", "1..2").none_on == [1]


def test_a_recursive_definition_from_a_file(command):
    assert one_value("warmuth", "mistakes == ldim", use="mine.py") is True
    assert one_value("singletons(5)", "queries", use=Path("mine.py")) == 4
    assert cex.find("queries < ldim", "1..4", use=["mine.py"]).status == "none"
    assert cex.count("mistakes == 2", 3, use="mine.py") == cex.count("ldim == 2", 3)
    done = command("find", "gap >= 2", "--use", "mine.py", "--minimize", "size", "--json")
    assert (done.json["status"], done.json["objective"]["value"]) == ("found", 4)


def test_several_files(command):
    Path("more.py").write_text("def wide(H, k):\n    return gap >= k\n")
    done = command("analyze", "singletons(4)", "wide(2)", "--use", "mine.py", "--use", "more.py", "--json")
    assert done.json["values"] == {"wide(2)": True}
    Path("more.py").write_text("gap = 1\n")
    with pytest.raises(cex.InputError, match="defined twice"):
        cex.find("gap > 0", use=["mine.py", "more.py"])


def test_a_question_file_uses_a_file_beside_it():
    Path("folder").mkdir()
    Path("mine.py").rename("folder/x.py")
    Path("folder/q.toml").write_text(
        '[[question]]\nname = "a"\nfind = "gap >= 2"\nuse = "x.py"\npoints = 3\n'
    )
    cex.run("folder/q.toml", "out")
    assert saved("out/a.json")["status"] == "found"
    Path("folder/x.py").write_text(FILE.replace("queries - vc", "vc - queries"))
    cex.run("folder/q.toml", "out")
    assert saved("out/a.json")["status"] == "none"


def test_a_result_holds_the_definitions_that_it_needs_and_stands_alone():
    cex.find("gap >= 2", 3, use="mine.py", save="r.json")
    assert saved("r.json")["definitions"] == {"queries": QUERIES, "gap": "queries - vc"}
    Path("mine.py").unlink()
    assert verified_with_no_solver("r.json")


def test_a_solved_loop_is_verified_with_no_solver():
    query = f"contains(warmuth) and {NO_CLASH} and not {NO_CLASH.replace('X, 2', 'X, 1')}"
    assert cex.find(query, 5, save="r.json").status == "found"
    assert verified_with_no_solver("r.json")


@pytest.mark.parametrize(
    "text",
    [
        "open('ran', 'w')\nf = 1",
        "import pathlib\nf = 1",
        "f = open('ran', 'w')",
        "def f(H):\n    open('ran', 'w')\n    return 1",
        "def f(H, k=open('ran', 'w')):\n    return 1",
        "@open('ran', 'w')\ndef f(H):\n    return 1",
        "def f(H):\n    while True:\n        pass",
        "def f(H):\n    for h in H:\n        return 1",
        "def f(H):\n    if vc > 1:\n        return 1",
        "class f:\n    open('ran', 'w')",
        "def f():\n    return 1",
        "def f(H:\n",
    ],
)
def test_a_file_is_refused_and_never_executed(text, command):
    Path("bad.py").write_text(text)
    done = command("find", "f > 0", "--use", "bad.py", "--points", 2)
    assert done.status == 2 and done.err and "Traceback" not in done.err
    assert not Path("ran").exists()


def test_a_file_that_cannot_be_read():
    Path("latin.py").write_bytes(b"f = 1  # \xe9\n")
    for name, message in (("missing.py", "missing.py"), ("latin.py", "UTF-8")):
        with pytest.raises(cex.InputError, match=message):
            cex.find("f > 0", use=name)


def test_choices_are_shown_saved_and_verified(command):
    query = f"{TWO_CLASSES} and any(x in h and len(h) == 1 for h in H for x in X) and all(y in X for y in X)"
    out = command("find", query, "--points", 3, "--save", "r.json").out
    result = saved("r.json")
    choices = result["choices"]
    assert choices.keys() == {"G", "h", "x"} and choices["h"] == [choices["x"]]
    assert choices["G"].keys() == result["witness"].keys() and choices["G"]["points"] == 3
    assert f"x = {choices['x']}" in out and f"h = {{{choices['x']}}}" in out and "G = " in out
    assert verified_with_no_solver("r.json")
    assert not cex.verify(result | {"choices": choices | {"x": (choices["x"] + 1) % 3}})


def test_a_chosen_map_does_what_it_was_chosen_for():
    result = cex.find(f"size >= 12 and {NO_CLASH}", 4)
    T, H = result.choices["T"], result.witness
    assert T.keys() == H.members and all(len(lesson) == 2 for lesson in T.values())
    assert all(g == h or (g ^ h) & (T[g] | T[h]) for g in H for h in H)
    assert cex.verify(json.loads(json.dumps(result.to_json())))


@pytest.mark.parametrize(
    ("define", "call"),
    [
        ({"f": "def f(H):\n    return 1 + f(H)"}, "f(H)"),
        ({"f": "def f(H):\n    return 0 if size == 1 else f(complement(H))"}, "f(complement(H))"),
        ({"f": "g(0)", "g": "def g(H, k):\n    return 0 if k < 0 else g(H, k + 1)"}, "g(H, k + 1)"),
        ({"f": "def f(H):\n    return max(f(G) for G in subclasses(H))"}, "f(G)"),
    ],
)
def test_an_endless_recursion_is_refused_with_the_call(define, call):
    for ask in (
        lambda: cex.find("f > 5", 2, define=define),
        lambda: cex.analyze("cube(2)", "f", define=define),
    ):
        with pytest.raises(cex.InputError, match="a smaller class or a smaller whole number") as error:
            ask()
        lines = str(error.value).split("\n")
        row = next(i for i, line in enumerate(lines) if set(line.strip()) == {"^"})
        assert "".join(c for c, mark in zip(lines[row - 1], lines[row], strict=False) if mark == "^") == call


def test_recursion_on_a_number_and_through_another_definition():
    define = {
        "even": "def even(H, k):\n    return k == 0 or odd(k - 1)",
        "odd": "def odd(H, k):\n    return k > 0 and even(k - 1)",
    }
    assert cex.count("even(size)", 3, up_to="nothing", define=define) == 127


@pytest.mark.parametrize("name", ["given", "maps", "inf", "orders", "classes", "subclasses", "distributions"])
def test_a_users_name_wins_over_a_newer_built_in_one(name):
    result = cex.find(f"{name} == 3 and ldim == 1 and nctd == 1", 2, define={name: "size"})
    assert len(result.witness) == 3 and cex.verify(result)
    assert len(cex.find(f"size == {name}", 2, params={name: 2}).witness) == 2
    assert one_value("cube(2)", f"{name}(1)", define={name: "lambda k: size + k"}) == 5


#: Nothing can be derived of this, although it is the size.
OPAQUE_SIZE = "def f(H):\n    return sum(len(h) + 1 for h in H) - sum(len(h) for h in H)"


@pytest.mark.parametrize(
    ("fact", "query", "sentence"),
    [
        ("@flips", "f == 3 and vc >= 2", "does not change when a point is flipped"),
        ("@grows", "f <= 3 and rtd >= 2", "never falls when concepts are added"),
        ("@bound(f <= size)", "f >= 4 and size <= 3", "satisfies `f <= size`"),
        ("@repeats", "f == 2 and size <= 2 and vc == 0", "does not change when a point is repeated"),
    ],
)
def test_a_declared_fact_that_is_used_is_listed(fact, query, sentence, command):
    body = (
        OPAQUE_SIZE
        if "bound" not in fact
        else "def f(H):\n    return len({(h, len(g)) for h in H for g in H if g == h})"
    )
    Path("f.py").write_text(f"{fact}\n{body}\n")
    listed = f"a declared fact, only spot-checked: `f` {sentence}"
    result = cex.find(query, 5, use="f.py")
    assert result.status == "none" and listed in result.rests_on and listed in result.to_json()["rests_on"]
    assert f"rests on: {listed}" in command("find", query, "--points", 5, "--use", "f.py").out
    assert not any("declared" in each for each in cex.find(query, 5, define={"f": body}).rests_on)


@pytest.mark.parametrize(
    ("fact", "body"),
    [
        ("@flips", "max(len(h) for h in H)"),
        ("@grows", "td_min"),
        ("@grows", "min(len(h) for h in H)"),
        ("@shrinks", "vc"),
        ("@repeats", "max(len(h) for h in H)"),
        ("@bound(2**f <= size)", "star"),
        ("@span(k - 1)", "vc"),
        ("@taught", "vc"),
        ("@fast", "vc"),
    ],
)
def test_a_false_declaration_is_refused(fact, body):
    with pytest.raises(cex.InputError, match="declared") as error:
        cex.find("f >= 9", 4, define={"f": f"{fact}\ndef f(H):\n    return {body}"})
    assert fact in str(error.value)


def test_a_built_in_bound_is_listed(command):
    out = command("refute", "2**vc <= size", "--proof").out
    assert "proof: checked" in out and "rests on: a built-in theorem: `vc` satisfies `2**vc <= size`" in out
