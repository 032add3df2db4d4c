"""Standard streams that may be full or closed."""

import os
import sys
from typing import TextIO

USUAL_SIZE = os.terminal_size((80, 24))


def give_up(stream: TextIO) -> None:
    """Discard what is left to write, and all that follows."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def terminal_size() -> os.terminal_size:
    """Of standard error. The terminal may have closed, or not know its size."""
    try:
        columns, rows = os.get_terminal_size(sys.stderr.fileno())
    except OSError:
        return USUAL_SIZE
    return os.terminal_size((columns or USUAL_SIZE.columns, rows or USUAL_SIZE.lines))


def note(text: str, end: str = "\n") -> None:
    """Write to standard error. A full log neither stops the work nor changes its exit status."""
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:
        give_up(sys.stderr)
