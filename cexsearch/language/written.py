"""Definitions as they are written: an expression, a `lambda` or a `def`. Their text is never executed."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from cexsearch.language.source import MAX_LENGTH, Source, too_deep
from cexsearch.model.errors import InputError, Place

RESERVED = ("H", "X", "N")
#: A file may import from these, so that it reads as Python too. The import does nothing.
HARMLESS_MODULES = ("__future__", "math", "fractions")
BODY = "a body is a docstring, assignments, `if` and `return`"


class Lines:
    """Python text of any number of lines."""

    def __init__(self, text: str) -> None:
        if len(text) > 10 * MAX_LENGTH:
            raise InputError(f"definitions have at most {10 * MAX_LENGTH:,} characters")
        self.lines = re.split(r"\r\n|\r|\n", text)
        try:
            with warnings.catch_warnings(action="ignore"):
                self.statements = ast.parse(text).body
        except (RecursionError, MemoryError):
            raise too_deep() from None
        except (SyntaxError, ValueError) as error:
            row = min(getattr(error, "lineno", None) or 1, len(self.lines))
            column = max(0, (getattr(error, "offset", None) or 1) - 1)
            place = Place(self.lines[row - 1], column, column + 1)
            raise place.error(f"line {row}: cannot read this: {error.args[0]}") from None

    def text(self, node: ast.expr) -> str:
        rows = [
            line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]
        ]  # Python counts bytes
        rows[-1] = rows[-1][: node.end_col_offset]
        rows[0] = rows[0][node.col_offset :]
        return b"\n".join(rows).decode().replace("\\\n", " ")

    def source(self, node: ast.expr) -> Source:
        return Source(self.text(node))

    def error(self, node: ast.stmt | ast.expr, message: str) -> InputError:
        line = self.lines[node.lineno - 1].strip()
        return Place(line, 0, len(line)).error(f"line {node.lineno}: {message}")

    def whole(self, function: ast.FunctionDef) -> str:
        first = min([function.lineno, *(part.lineno for part in function.decorator_list)])
        return "\n".join(self.lines[first - 1 : function.end_lineno])


class Decorator(NamedTuple):
    name: str
    #: The text of each argument, and of each keyword's.
    args: list[str]
    keywords: dict[str, str]


class Written:
    """A definition by an expression, or by a `lambda` with the parameters that follow the class."""

    #: The name by which its body calls the class.
    subject = "H"
    parameters: tuple[str, ...] = ()
    decorators: tuple[Decorator, ...] = ()

    def __init__(self, name: str, text: str) -> None:
        self.name, self.source = name, Source(text)
        self.expression = self.source.tree
        if isinstance(self.expression, ast.Lambda):
            self.parameters = _parameters(self.expression.args, self.source.place(self.expression))
            self.expression = self.expression.body

    @property
    def text(self) -> str:
        return self.source.line

    @property
    def syntax(self) -> ast.AST:
        return self.expression

    @cached_property
    def words(self) -> frozenset[str]:
        """The names that it uses."""
        names = {part.id for part in ast.walk(self.syntax) if isinstance(part, ast.Name)}
        return frozenset(names).difference(self.parameters)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name


class Function(Written):
    """A definition by `def`."""

    def __init__(self, lines: Lines, function: ast.FunctionDef) -> None:
        self.name, self.lines, self.function = function.name, lines, function
        header = lines.lines[function.lineno - 1]
        if not function.args.args:
            raise lines.error(function, f"the first parameter is the class: write `def {self.name}(H)`")
        self.subject = function.args.args[0].arg
        if self.subject in ("X", "N"):
            raise lines.error(function, "the first parameter is the class; call it `H`")
        self.parameters = _parameters(function.args, Place(header, 0, len(header)), skip=1)

    @property
    def text(self) -> str:
        return self.lines.whole(self.function)

    @property
    def syntax(self) -> ast.AST:
        return ast.Module(self.function.body, [])

    @property
    def meaning(self) -> str:
        """The first paragraph of its docstring."""
        return " ".join((ast.get_docstring(self.function) or "").split("\n\n")[0].split())

    @cached_property
    def annotations(self) -> list[str]:
        """Those of the parameters after the class, and then that of the value."""
        notes = [*(argument.annotation for argument in self.function.args.args[1:]), self.function.returns]
        return [self.lines.text(note) if note else "" for note in notes]

    @cached_property
    def decorators(self) -> tuple[Decorator, ...]:  # type: ignore[override]
        return tuple(map(self._decorator, self.function.decorator_list))

    def _decorator(self, tree: ast.expr) -> Decorator:
        match tree:
            case ast.Name(name):
                return Decorator(name, [], {})
            case ast.Call(ast.Name(name), args, keywords):
                named = {str(keyword.arg): self.lines.text(keyword.value) for keyword in keywords}
                return Decorator(name, [self.lines.text(arg) for arg in args], named)
        raise self.lines.error(tree, "this is not a fact that can be declared")


def _parameters(arguments: ast.arguments, place: Place, skip: int = 0) -> tuple[str, ...]:
    if any(
        (arguments.posonlyargs, arguments.vararg, arguments.kwonlyargs, arguments.kwarg, arguments.defaults)
    ):
        raise place.error("a definition takes plain parameters, with no `*` and no default values")
    names = tuple(argument.arg for argument in arguments.args)
    if set(names[skip:]) & set(RESERVED):
        raise place.error("`H`, `X` and `N` are reserved; a definition sees H by itself")
    if len(set(names)) < len(names):
        raise place.error("two parameters have the same name")
    return names[skip:]


def definitions_in(text: str) -> Iterator[Written]:
    """Those of a file: each `def`, and each `name = expression`."""
    lines = Lines(text)
    for statement in lines.statements:
        match statement:
            case ast.FunctionDef():
                yield Function(lines, statement)
            case ast.Assign([ast.Name(name)], value):
                yield Written(name, lines.text(value))
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.ImportFrom(module, names) if module in HARMLESS_MODULES and not any(
                n.asname for n in names
            ):
                pass
            case _:
                raise lines.error(
                    statement, "a file of definitions holds only `def` and `name = ...`; it is never executed"
                )


def written(name: str, text: str) -> Written:
    """One definition, from its text."""
    if not (isinstance(text, str) and re.match(r"(\s|#.*+)*+(def\s|@)", text)):
        return Written(name, text)
    found = list(definitions_in(textwrap.dedent(text)))
    if [each.name for each in found] != [name]:
        raise InputError(f"the text given for `{name}` must be one `def` of that name")
    return found[0]
