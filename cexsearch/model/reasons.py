"""A finding in words."""

import re
from typing import Any

from cexsearch.model.findings import INFINITE, Finding, rank
from cexsearch.model.trees import Tree

#: The most members of a set or list, and the most lines of a table or tree, that are written out.
MAX_ITEMS, MAX_LINES = 40, 64


def text_of(value: Any) -> str:
    """As the query language writes it."""
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "undecided"}[value]
    if isinstance(value, set | frozenset):
        ordered = sorted(value, key=rank)
        return "{" + text_of(ordered) + "}"
    if isinstance(value, tuple):
        return "(" + text_of(list(value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, list):
        items = [_part_text(item) for item in value[:MAX_ITEMS]]
        if len(value) > MAX_ITEMS:
            items.append(f"... ({len(value)} in all)")
        return ", ".join(items)
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(
                f"{_part_text(key)}: {_part_text(item)}" for key, item in list(value.items())[:MAX_ITEMS]
            )
            + "}"
        )
    if isinstance(value, float) and abs(value) == INFINITE:
        return "infinite" if value > 0 else "-infinite"
    return str(value)


def _part_text(value: Any) -> str:
    """Inside a value, None is where a word is undefined."""
    return "None" if value is None else text_of(value)


def explain_choices(choices: dict[str, Any]) -> str:
    """A line for each variable, and one more for each key of a map."""
    lines = []
    for name, value in choices.items():
        if isinstance(value, dict) and value:
            entries = [
                f"  {text_of(key)}: {text_of(item)}" for key, item in list(value.items())[: MAX_LINES + 1]
            ]
            lines += [f"{name} maps", *_cut(entries)]
        else:
            lines.append(f"{name} = {_part_text(value)}")
    return "\n".join(lines)


def explain(finding: Finding) -> str:
    """The sentence, then one line for each entry of a table and each node of a tree."""
    parts = finding.certificate
    lines = [
        re.sub(
            r"\{(\w+)\}",
            lambda name: text_of(parts[name[1]]) if name[1] in parts else name[0],
            finding.sentence,
        )
    ]
    for name, part in parts.items():
        if f"{{{name}}}" in finding.sentence:
            continue
        if isinstance(part, Tree):
            lines += _cut(_draw(part, list(parts.get("leaves", ())), ""))
        elif isinstance(part, dict) and part:
            entries = [
                f"  {text_of(key)}: {text_of(item)}" for key, item in list(part.items())[: MAX_LINES + 1]
            ]
            lines += [name.replace("_", " "), *_cut(entries)]
    return "\n".join(lines)


def _cut(lines: list[str]) -> list[str]:
    if len(lines) > MAX_LINES:
        return [*lines[:MAX_LINES], "  ... (--json has the rest)"]
    return lines


def _draw(tree: Tree | None, leaves: list[Any], indent: str) -> list[str]:
    """Takes the leaves off their list as it reaches them."""
    if tree is None:
        return ["leaf" if not leaves else "NO CONCEPT" if (leaf := leaves.pop(0)) is None else text_of(leaf)]
    lines = [f"point {text_of(tree.point)}"]
    for corner, child, below in (("├─0─ ", tree.if_0, "│    "), ("└─1─ ", tree.if_1, "     ")):
        first, *rest = _draw(child, leaves, indent + below)
        lines += [indent + corner + first, *rest]
    return lines
