"""Users' names and text in a Lean file, where they can neither be code nor hide a name of Lean's or of ours."""

import re
import textwrap
from collections.abc import Container

WIDTH = 110
#: Starts the name of each of the user's definitions, and nothing else.
USERS = "my_"


def _spelled(name: str) -> str:
    """In ASCII letters, digits and underscores."""
    return re.sub(r"[^A-Za-z0-9_]", lambda match: f"u{ord(match[0]):x}", name)


def _apart(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "'"
    return name


def variable_name(typed: str, taken: Container[str]) -> str:
    """No keyword, and no name that the file uses, is a single letter with digits or ends in an underscore."""
    name = _spelled("_".join(re.findall(r"[^\s,()\[\]]+", typed)))
    if not re.match(r"[A-Za-z]", name) or name.startswith(USERS):
        name = f"v_{name}"
    return _apart(name if re.fullmatch(r"[A-Za-z]\d*", name) else f"{name}_", taken)


def definition_name(name: str, in_library: bool, taken: Container[str]) -> str:
    return _apart(name if in_library else USERS + _spelled(name), taken)


def comment(text: str) -> str:
    """Each line is a comment of its own, which nothing in the text can end."""
    lines = []
    for line in text.splitlines():
        shown = "".join(character if character.isprintable() else " " for character in line)
        lines += textwrap.wrap(shown, WIDTH - 3, break_on_hyphens=False) or [""]
    return "\n".join(f"-- {line}".rstrip() for line in lines)


def wrapped(code: str, indent: int = 0) -> str:
    """Code in lines. Those after the first are indented further, and no list of numbers is broken."""
    lines = textwrap.fill(
        re.sub(r"\[[\d, ]{1,80}\]", lambda match: match[0].replace(" ", "\0"), code),
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + 4),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace("\0", " ")
