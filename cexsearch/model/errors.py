"""The errors that cexsearch raises on purpose."""

from typing import Any, NamedTuple


class InputError(ValueError):
    """The user's query, class, file or option is wrong or past a limit (exit status 2)."""


class InternalError(RuntimeError):
    """The checker rejected an answer from a solver. This is a bug, and never a result."""


class Undecided(Exception):
    """A value cannot be had by the means at hand. The message says why."""


class Place(NamedTuple):
    """A stretch of one line of query text, in characters."""

    line: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    def error(self, message: str) -> InputError:
        """An error that points at this place."""
        left = max(0, self.start - 60)
        shown = self.line[left : left + 120]
        width = max(1, min(self.end, left + 120) - self.start)
        return InputError(f"{message}\n    {shown}\n    {' ' * (self.start - left)}{'^' * width}")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` holds what was settled by then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class NotSaved(InputError):
    """A result could not be written. `result` holds it, so that nothing is lost."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result
