"""Query text to a Python syntax tree, which is never executed."""

import ast
import re
import warnings

from cexsearch.model.errors import InputError, Place

MAX_LENGTH = 200_000
MAX_DEPTH = 120

#: Slips that Python's parser rejects, each with the right spelling.
SLIPS = {
    r"<=>|<->|⇔|↔": "write `iff(a, b)`",
    r"==?>|->|⇒|→|⟹": "write `implies(a, b)` for an implication, and `>=` for at least",
    r"=<|≤|⩽|⊆": "write `<=`",
    r"≥|⩾|⊇": "write `>=`",
    r"≠|<>|/=|~=": "write `!=`",
    r"&&|∧|\b(AND|And)\b": "write `and`",
    r"\|\||∨|\b(OR|Or)\b": "write `or`",
    r"!(?!=)|¬|\b(NOT|Not)\b": "write `not`",
    r"===|(?<![<>=!])=(?!=)": "write `==` to compare",
    r"∈": "write `in`",
    r"∉": "write `not in`",
    r"∪": "write `|`",
    r"∩": "write `&`",
    r"∅": "write `{}`",
    r"[−–]": "write `-`",
    r"[×·]": "write `*`",
    r"[²³]": "write powers with `**`",
    r"(?<![\w.])\d+(?=[a-df-zA-DF-Z(]|e[a-z])": "write `*` for a product, as in `2*vc`",
    r"\b(implies|iff)\b(?!\s*\()": "write it as a function: `implies(a, b)`, `iff(a, b)`",
}
QUOTED = r"\"[^\"]*\"|'[^']*'"


class Source:
    """One expression, on one line."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f'an expression is text, such as "vc <= 2", not {type(text).__name__}')
        if len(text) > MAX_LENGTH:
            raise InputError(
                f'an expression has at most {MAX_LENGTH:,} characters; use load("file") for a class'
            )
        # Outside quotes, comments go and each run of white space becomes one blank.
        self.line = re.sub(rf"({QUOTED})|(?:\s|#.*)+", lambda m: m[1] or " ", text).strip()
        if not self.line:
            raise InputError('the expression is empty; try "rtd > vc"')
        self.tree = self._parse()
        level: list[ast.AST] = [self.tree]
        self.depth = self.terms = 0
        while level:
            self.depth, self.terms = self.depth + 1, self.terms + len(level)
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if self.depth > MAX_DEPTH:
            raise too_deep()

    def _parse(self) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.line, mode="eval").body
        except (RecursionError, MemoryError):
            raise too_deep() from None
        except (SyntaxError, ValueError) as error:
            bare = re.sub(QUOTED, lambda m: "_" * len(m[0]), self.line)
            for pattern, fix in SLIPS.items():
                if slip := re.search(pattern, bare):
                    raise Place(self.line, *slip.span()).error(
                        f"`{slip[0]}` cannot stand here; {fix}"
                    ) from None
            at = min(getattr(error, "offset", 0) or len(self.line), len(self.line)) - 1
            raise Place(self.line, at, at + 1).error(f"cannot read this: {error.args[0]}") from None

    def place(self, node: ast.expr) -> Place:
        start, end = node.col_offset, node.end_col_offset or 0
        if not self.line.isascii():  # Python counts bytes
            start, end = (len(self.line.encode()[:offset].decode()) for offset in (start, end))
        return Place(self.line, start, end)


def too_deep() -> InputError:
    return InputError(f"the expression is nested too deeply; the limit is {MAX_DEPTH} levels")
