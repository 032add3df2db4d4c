"""Standard streams that may be full or closed."""

import os
import sys
from typing import TextIO


def give_up(stream: TextIO) -> None:
    """Discard what is left to write, and all that follows."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def note(text: str, end: str = "\n") -> None:
    """Write to standard error. A full log neither stops the work nor changes its exit status."""
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:
        give_up(sys.stderr)
