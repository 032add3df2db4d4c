"""Reads and validates a question file (docs/batches.md)."""

import difflib
import hashlib
import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any

from cexsearch.api.names import Names
from cexsearch.api.questions import Question
from cexsearch.batch import sweeps
from cexsearch.batch.searches import Search
from cexsearch.infinite.grammar import Grammar
from cexsearch.language.operators.loops import Loop
from cexsearch.language.parse import parse
from cexsearch.language.written import Written
from cexsearch.model.errors import InputError, Undecided
from cexsearch.model.findings import to_json
from cexsearch.search import tasks
from cexsearch.workers.crew import Crew

MAX_BYTES, MAX_NAME_BYTES = 5_000_000, 200
#: Every question without loops fits in a universe on this many points.
ALWAYS_FITS = 14

GRAMMAR = [option.name for option in fields(Grammar) if option.name != "sketch"]
#: What each key of a question holds. `object` is checked by whatever uses it.
KEYS: dict[str, type] = {
    **dict.fromkeys(
        (
            "name",
            "description",
            "find",
            "refute",
            "minimize",
            "maximize",
            "group",
            "start",
            "sketch",
            "expect",
        ),
        str,
    ),
    **dict.fromkeys(("infinite", "partial", "proof", "keep_proofs"), bool),
    **dict.fromkeys(("define", "params", "grammar", "sweep"), dict),
    **dict.fromkeys(("points", "labels", "timeout", "seed", "expect_value", "use"), object),
}
DEFAULTS = {key: kind for key, kind in KEYS.items() if key not in ("name", "find", "refute")}
SECTIONS: dict[str, type] = {
    "description": str,
    "define": dict,
    "params": dict,
    "use": object,
    "defaults": dict,
    "question": list,
}
_OF_FINITE_SEARCHES = (
    "points",
    "labels",
    "partial",
    "minimize",
    "maximize",
    "group",
    "start",
    "expect_value",
)
#: A question's own key, and the defaults that it sets aside.
OVERRIDES = {
    **dict.fromkeys(("infinite", "sketch"), _OF_FINITE_SEARCHES),
    **dict.fromkeys(("points", "labels", "partial"), ("infinite", "sketch")),
    "minimize": ("maximize", "infinite", "sketch"),
    "maximize": ("minimize", "infinite", "sketch"),
}
PASSED_ON = (
    "infinite",
    "sketch",
    "minimize",
    "maximize",
    "proof",
    "timeout",
    "seed",
    "group",
    "start",
    "use",
)
KINDS = {str: "text in quotes", bool: "true or false", dict: "a table", list: "written [[question]]"}


def read(path: Path) -> list[Search]:
    """Every search of the file. Any fault in it raises InputError."""
    with _within(str(path)):
        data = _toml(path)
        if misplaced := [key for key in data if key in DEFAULTS and key not in SECTIONS]:
            raise InputError(f"`{misplaced[0]}` belongs in a [[question]], or under [defaults]")
        _check_keys(data, SECTIONS)
        if not data.get("question"):
            raise InputError("there is no [[question]] in it")
        with _within("[defaults]"):
            _check_keys(defaults := data.get("defaults", {}), DEFAULTS)
        shared = {key: data.get(key, {}) for key in ("define", "params")}
        defaults = _merged({**shared, "use": data.get("use", [])}, defaults)
        tables = [_table(i, own, defaults) for i, own in enumerate(data["question"], 1)]
        sweeps.check_total(sum(table.count for table in tables))
        searches = [search for table in tables for search in table.searches(path.parent)]
        _check_names([table.keys["name"] for table in tables], "two questions are named")
        _check_names([search.file for search in searches], "two searches would be saved as")
        _check_unused(defaults["define"], tables, searches, path.parent)
        check_sizes(searches)
    return searches


@contextmanager
def _within(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            if len(text := file.read(MAX_BYTES + 1)) <= MAX_BYTES:
                data = tomllib.loads(text.decode("utf-8-sig"))
                repr(data)  # which refuses a number too long to print, as the parser does only in decimal
                return data
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not TOML in UTF-8: {error}") from None
    raise InputError(f"it is past the limit of {MAX_BYTES // 10**6} MB for a question file")


def _check_keys(table: dict[str, Any], kinds: dict[str, type]) -> None:
    for key, value in table.items():
        if key not in kinds:
            close = ["grammar"] if key in GRAMMAR else difflib.get_close_matches(key.lower(), kinds, 1)
            hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(kinds)}"
            raise InputError(f"unknown key {key[:40]!r}; {hint}")
        if not isinstance(value, kinds[key]):
            raise InputError(f"`{key}` must be {KINDS[kinds[key]]}, not {value!r:.40}")


def _merged(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    dropped = {other for key, others in OVERRIDES.items() if own.get(key) for other in others}
    joined = {key: defaults.get(key, {}) | own.get(key, {}) for key in ("define", "params", "grammar")}
    files = [each for keys in (defaults, own) for each in _files(keys.get("use", []))]
    return (
        {key: value for key, value in defaults.items() if key not in dropped} | own | joined | {"use": files}
    )


def _files(use: Any) -> list[str]:
    files = [use] if isinstance(use, str) else use
    if not (isinstance(files, list) and all(isinstance(file, str) for file in files)):
        raise InputError(
            f'`use` names a file of definitions, or a list of them, as in use = "mine.py"; not {use!r:.40}'
        )
    return files


def _table(position: int, own: Any, defaults: dict[str, Any]) -> "Table":
    name = own.get("name") if isinstance(own, dict) else None
    with _within(f"question {name[:60]!r}" if isinstance(name, str) else f"question {position}"):
        if not isinstance(own, dict):
            raise InputError(f"a question is {KINDS[list]}")
        _check_keys(own, KEYS)
        if name is None:
            raise InputError('it needs a name, as in name = "teaching-gap"')
        if not (re.fullmatch(r"[^./\\ ][^/\\]*", name) and name.isprintable()):
            raise InputError(
                "a name is also a file's: it cannot be empty, start with . or a space, or hold / or \\"
            )
        if ("find" in own) == ("refute" in own):
            raise InputError('it needs one of find = "QUERY" and refute = "CLAIM"')
        keys = _merged(defaults, own)
        if keys.get("expect") not in (None, "found", "none"):
            raise InputError(f'`expect` is "found" or "none", not {keys["expect"][:40]!r}')
        if "expect_value" in keys and not keys.keys() & {"minimize", "maximize"}:
            raise InputError(
                "`expect_value` is the value of an objective, and needs `minimize` or `maximize`"
            )
        if keys.get("keep_proofs") and "proof" not in keys:
            keys["proof"] = True
        with _within("grammar"):
            _check_keys(keys["grammar"], dict.fromkeys(GRAMMAR, object))
        return Table(keys, sweeps.axes(keys.get("sweep", {})))


@dataclass
class Table:
    """A [[question]], with its defaults filled in."""

    keys: dict[str, Any]
    axes: dict[str, list[Any]]

    @property
    def count(self) -> int:
        return sweeps.count(self.axes)

    def searches(self, folder: Path) -> Iterator[Search]:
        for values in sweeps.combinations(self.axes):
            with _within(f"question {sweeps.label(self.keys['name'], values)[:100]!r}"):
                yield self._search(values, folder)

    def _search(self, values: dict[str, Any], folder: Path) -> Search:
        keys = self.keys | {name: value for name, value in values.items() if name in sweeps.OPTIONS}
        define, params = sweeps.names(values, keys)
        text = keys["find" if "find" in keys else "refute"]
        options = {key: keys[key] for key in PASSED_ON if key in keys}
        options |= {"refute": "refute" in keys, "grammar": Grammar(**keys["grammar"]), "folder": folder}
        points = sweeps.points(keys.get("points"), params)
        # With only the names that it uses, a search is not redone when another name is edited.
        used, defined = words_used(text, keys | {"define": define}, folder)
        options |= sweeps.kind(keys, values, params, used - defined)
        texts, numbers = ({name: names[name] for name in names if name in used} for names in (define, params))
        try:
            question = Question(text, points, define=texts, params=numbers, **options)
        except InputError:  # with every name, to suggest from
            question = Question(text, points, define=define, params=params, **options)
        labels = {
            "name": keys["name"],
            "sweep": values,
            **{k: keys.get(k) for k in ("description", "expect")},
        }
        if "expect_value" in keys:
            labels["expect_value"] = sweeps.number("expect_value", keys["expect_value"], params)
        keeps = question.proof and keys.get("keep_proofs", False)
        return Search(file_name(keys["name"], values), question, keeps, to_json(labels))


def words_used(query: str, keys: dict[str, Any], folder: Path) -> tuple[set[str], set[str]]:
    """The words of a query, its objective, its sketch and the definitions that they lead to; and the defined names."""
    filed = Names(None, None, folder, keys["use"]).context.definitions if keys.get("use") else {}
    define = {name: each.text for name, each in filed.items() if isinstance(each, Written)} | keys["define"]
    texts = [
        str(text) for text in (query, keys.get("minimize"), keys.get("maximize"), keys.get("sketch")) if text
    ]
    used: set[str] = set()
    while texts:
        new = set(re.findall(r"[^\W\d]\w*", texts.pop())) - used
        used |= new
        texts += [str(define[word]) for word in new if word in define]
    return used, set(define)


def file_name(name: str, values: dict[str, Any]) -> str:
    for key, value in values.items():
        text = sweeps.text(value)
        if not re.fullmatch(r"[\w.-]{1,40}|-?\d+/\d+", text):
            text = re.sub(r"\W+", "-", text)[:30] + hashlib.sha256(text.encode()).hexdigest()[:6]
        name += f"_{key}={text.replace('/', '_')}"
    if len(name.encode()) > MAX_NAME_BYTES:
        raise InputError(f"with its sweep values, the name is past {MAX_NAME_BYTES} bytes; shorten it")
    return name + ".json"


def _check_names(names: Collection[str], fault: str) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (key := unicodedata.normalize("NFC", name).casefold()) in seen:
            clash = repr(seen[key])
            if name != seen[key]:
                clash += f" and {name!r}, which some disks take for one name"
            raise InputError(f"{fault} {clash}; change one")
        seen[key] = name


def _check_unused(define: dict[str, Any], tables: list[Table], searches: list[Search], folder: Path) -> None:
    """A definition that no question uses must still make sense, with the names and the kind of some question."""
    kinds = dict.fromkeys(search.question.kind for search in searches)
    used = {name for search in searches for name in search.question.definitions}
    for name in (name for name in define if name not in used):
        faults = []
        for table, kind in product(tables, kinds):
            names = sweeps.names(next(sweeps.combinations(table.axes)), table.keys)
            try:
                context = Names(*names, folder, table.keys["use"], kind).context
                if (
                    not isinstance(meaning := context.definitions.get(name), Written)
                    or not meaning.parameters
                ):
                    parse(name, context)
                break
            except InputError as error:
                faults.append(error)
        else:
            raise InputError(f"the definition of `{name}`: {faults[0]}")


def check_sizes(searches: list[Search]) -> None:
    """Refuse a search that is past a limit, before any is begun."""
    with Crew(1) as crew:
        for search in searches:
            question = search.question
            loops = any(isinstance(part, Loop) for node in question.nodes for part in node.walk())
            cells = max(question.counts, default=0) * question.kind.cells_per_point
            if cells and (loops or cells > ALWAYS_FITS):
                # What cannot be decided here is left for the search to report.
                with _within(f"question {search.label[:100]!r}"), suppress(Undecided):
                    crew.timeout = question.timeout and crew.elapsed + question.timeout
                    crew.call(tasks.defined.check_size, search.whole, cells)
                crew.cancel()
